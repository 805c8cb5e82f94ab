//! A strip's last stage: its columns become rows of colours. If they hold palette indices, those are looked up.
//!
//! A VGA card did this in hardware, at no cost to the CPU. Here it writes four
//! bytes for every pixel, so it sets a lower limit on the time of any frame.
//!
//! A strip is resolved as soon as it is drawn. So its pixels never leave the cache, and threads meet only once a frame.

use super::strip::Strip;
use crate::math::Rect;
use crate::palette::{Palette, Pixel};

/// Where a strip's colours go.
pub struct ResolveTarget<'a, 'b> {
    /// The strip's part of each row of the frame.
    pub rows: &'a mut [&'b mut [u32]],
    pub palette: &'a Palette,
    /// The part of the strip that has been drawn, in whole tiles. The rest is `background`.
    pub drawn: Rect,
    /// The colour that shows outside `drawn`.
    pub background: Pixel,
    /// Whether the frame is too large to stay in the cache.
    pub is_large: bool,
}

#[inline(never)]
pub fn resolve_plain(strip: &Strip, target: ResolveTarget) {
    let ResolveTarget { rows, palette, drawn, background, .. } = target;
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, pixel) in strip.columns.clone().zip(row.iter_mut()) {
            // A column starts at a multiple of the pitch, and runs downwards.
            let place = (x - strip.columns.start) * strip.pitch + y;
            *pixel = if !drawn.columns.contains(&x) || !drawn.rows.contains(&y) {
                background
            } else if strip.is_true_colour {
                strip.colours[place]
            } else {
                palette.table.pixels[usize::from(strip.pixels[place])]
            };
        }
    }
}
