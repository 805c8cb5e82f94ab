//! What all the figures share.

use finesine::Frame;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub const WHITE: u32 = 0xff_ff_ff;

pub fn save(name: &str, frame: &Frame) -> Outcome<()> {
    finesine::save::picture(frame, format!("docs/figures/{name}.png"))?;
    Ok(())
}

/// Copies `part` into `whole`, with its top left corner at `[left, top]`. Each pixel becomes a square of side `zoom`.
pub fn paste(whole: &mut Frame, part: &Frame, [left, top]: [i32; 2], zoom: i32) {
    let mut canvas = whole.canvas();
    for (y, row) in (0..).zip(part.pixels().chunks(part.width())) {
        for (x, &pixel) in (0..).zip(row) {
            canvas.fill([left + x * zoom, top + y * zoom], [zoom, zoom], pixel);
        }
    }
}
