//! Draws the figures of the docs into `docs/figures`.
//!
//! Run it from the project's root with `cargo run --release -p figures`.

mod output;
mod plots;
mod scenes;
mod views;
mod weeks;

use live_figures::LiveFigure;

use output::{Outcome, save};

fn main() -> Outcome<()> {
    for week in 1..=13 {
        save(&format!("live-{week:02}"), &LiveFigure::new(week).still())?;
        weeks::save_right_and_wrong(week)?;
    }
    views::save_all()?;
    plots::save_all()?;
    scenes::save_all()
}
