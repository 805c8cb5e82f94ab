//! A strip's last stage: columns of palette indices become rows of colours.
//!
//! A VGA card did this in hardware, at no cost to the CPU. Here it writes four
//! bytes for every pixel, so it sets a lower limit on the time of any frame.
//!
//! A strip is resolved as soon as it is drawn. So its indices never leave the cache, and threads meet only once a frame.

use super::strip::Strip;
use crate::math::Rect;
use crate::palette::Palette;

/// Where a strip's colours go.
pub struct ResolveTarget<'a, 'b> {
    /// The strip's part of each row of the frame.
    pub rows: &'a mut [&'b mut [u32]],
    pub palette: &'a Palette,
    /// The part of the strip that holds indices, in whole tiles. The rest is `background`.
    pub drawn: Rect,
    /// The palette index that shows outside `drawn`.
    pub background: u8,
    /// Whether the frame is too large to stay in the cache.
    pub is_large: bool,
}

/// Fills what was not drawn with the background, and looks up the colour of every pixel.
#[inline(never)]
pub fn resolve_plain(strip: &mut Strip, target: ResolveTarget) {
    let ResolveTarget { rows, palette, drawn, background, .. } = target;
    for x in strip.columns.clone() {
        let shown = if drawn.columns.contains(&x) { drawn.rows.clone() } else { 0..0 };
        strip.pixels(x)[..shown.start].fill(background);
        strip.pixels(x)[shown.end..].fill(background);
    }
    for (y, row) in rows.iter_mut().enumerate() {
        resolve_row(strip.pixels, strip.pitch, y, &palette.colours, row);
    }
}

/// Fills `row` with the colours of row `y`. Column `x` starts at `columns[x * pitch]`, and runs downwards.
fn resolve_row(columns: &[u8], pitch: usize, y: usize, palette: &[[u8; 3]; 256], row: &mut [u32]) {
    for (x, pixel) in row.iter_mut().enumerate() {
        let index = columns[x * pitch + y];
        let [red, green, blue] = palette[usize::from(index)].map(u32::from);
        *pixel = red << 16 | green << 8 | blue;
    }
}
