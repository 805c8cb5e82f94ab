//! Makes the figures of the docs, and brings their listings up to date.
//!
//! Run it from the project's root with `cargo run --release --example figures`.

mod listings;
#[path = "../web/src/figures/mod.rs"]
#[expect(dead_code, reason = "a still picture needs no dragging")]
mod live;
#[path = "../course/weeks/marking.rs"]
#[expect(dead_code, reason = "the figures need only a part of it")]
mod marking;
#[path = "../course/weeks/mistakes.rs"]
mod mistakes;
mod plots;
mod scenes;
mod views;
mod weeks;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    let stills = (1..=13).map(|week| (format!("live-{week:02}"), live::LiveFigure::new(week).still()));
    let fixed = views::all()?.into_iter().chain(plots::all()?).map(|(name, frame)| (name.into(), frame));
    for (name, frame) in stills.chain(fixed).chain(weeks::all()?).chain(scenes::all()?) {
        finesine::save::picture(&frame, format!("docs/figures/{name}.png"))?;
    }
    for page in listings::pages(".".as_ref())? {
        let fresh = listings::refreshed(".".as_ref(), &std::fs::read_to_string(&page)?)
            .map_err(|cause| format!("{}: {cause}", page.display()))?;
        std::fs::write(page, fresh)?;
    }
    Ok(())
}
