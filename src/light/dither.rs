//! Ordered dithering: a shade of 7.25 becomes 8 in four pixels of every sixteen, and 7 in the rest.

use super::DARKEST;
use crate::probe::{Overrides, SwitchId};

/// The 4x4 Bayer matrix, as `[x % 4][y % 4]`. Each column is stored three times, so that a vector can start at any row.
pub static BAYER: [[f32; 12]; 4] = {
    let mut matrix = [[0.0; 12]; 4];
    let mut cell = 0;
    while cell < 48 {
        let (x, y) = (cell / 12, cell % 12);
        // The lowest bits of the position are the highest bits of the threshold.
        let rank = ((x ^ y) & 1) << 3 | (y & 1) << 2 | ((x ^ y) & 2) | (y & 2) >> 1;
        matrix[x][y] = (rank as f32 + 0.5) / 16.0;
        cell += 1;
    }
    matrix
};

/// The threshold of pixel `(x, y)`, from 0 to 1.
#[inline(always)]
pub fn threshold(x: usize, y: usize) -> f32 {
    BAYER[x % 4][y % 4]
}

/// Rounds a fractional shade up or down, by the threshold at pixel `(x, y)`.
#[inline]
pub fn ordered_dither(shade: f32, x: usize, y: usize) -> usize {
    (shade + threshold(x, y)).clamp(0.0, DARKEST) as u8 as usize
}

/// [`ordered_dither`], or plain rounding under `dither=off`.
pub fn dither(shade: f32, x: usize, y: usize, overrides: &Overrides) -> usize {
    ordered_dither(if overrides.is_flipped(SwitchId::Dither) { shade.round() } else { shade }, x, y)
}

#[test]
fn a_dithered_tile_averages_to_the_fraction() {
    for sixteenths in 0..=16 {
        let shade = 7.0 + sixteenths as f32 / 16.0;
        assert_eq!(
            (0..16).map(|cell| ordered_dither(shade, cell / 4, cell % 4)).sum::<usize>(),
            112 + sixteenths
        );
    }
}
