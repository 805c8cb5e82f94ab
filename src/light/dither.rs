//! Ordered dithering: a shade of 7.25 becomes 8 in four pixels of every sixteen, and 7 in the rest.

use super::shade::DARKEST;
use crate::probe::{Overrides, SwitchId};

/// The 4x4 Bayer matrix, as `[x % 4][y % 4]`. Each column is stored three times, so that a vector can start at any row.
pub static BAYER: [[f32; 12]; 4] = {
    let mut matrix = [[0.0; 12]; 4];
    let mut cell = 0;
    while cell < 48 {
        let x = cell / 12;
        let y = cell % 12;
        // The lowest bits of the position are the highest bits of the threshold.
        let rank = 4 * rank_in_2x2(x, y) + rank_in_2x2(x / 2, y / 2);
        matrix[x][y] = (rank as f32 + 0.5) / 16.0;
        cell += 1;
    }
    matrix
};

/// The 2x2 Bayer matrix, repeated: the order in which the four pixels of a square turn dark.
const fn rank_in_2x2(x: usize, y: usize) -> usize {
    const RANKS: [[usize; 2]; 2] = [[0, 3], [2, 1]];
    RANKS[x % 2][y % 2]
}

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
    let shade = if overrides.is_flipped(SwitchId::Dither) { shade.round() } else { shade };
    ordered_dither(shade, x, y)
}

#[test]
fn a_dithered_tile_averages_to_the_fraction() {
    for sixteenths in 0..=16 {
        let shade = 7.0 + sixteenths as f32 / 16.0;
        let sum: usize = (0..16).map(|cell| ordered_dither(shade, cell / 4, cell % 4)).sum();
        assert_eq!(sum, 7 * 16 + sixteenths);
    }
}
