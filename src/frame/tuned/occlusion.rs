//! The test of `Strip::unoccluded`.
//!
//! It reads the z-buffer itself, and stops at the first column that has an open pixel. That costs far less than drawing
//! there would, so no hierarchical z-buffer is kept.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::frame::strip::Strip;
use crate::math::Rect;
use crate::view::ScreenBounds;

/// The height of the tallest rectangle that is shrunk. Each of its rows has a bit of a `u64`.
const MAX_SHRUNK_ROWS: usize = 64;

/// A part of the bounds that holds all their open pixels, which are those that show nothing nearer than the bounds.
#[simd]
#[inline(never)]
pub fn unoccluded_part<S: Simd>(simd: S, strip: &Strip, bounds: &ScreenBounds, shrinks: bool) -> Rect {
    let rows = &bounds.rect.rows;
    let mut left = bounds.rect.columns.start;
    let mut right = bounds.rect.columns.end;

    while left < right && !is_column_open(simd, strip, left, rows, bounds.inv_depth) {
        left += 1;
    }
    if left == right || !shrinks || rows.len() > MAX_SHRUNK_ROWS {
        return Rect { columns: left..right, rows: rows.clone() };
    }

    while !is_column_open(simd, strip, right - 1, rows, bounds.inv_depth) {
        right -= 1;
    }
    Rect { columns: left..right, rows: open_rows(simd, strip, left..right, rows, bounds.inv_depth) }
}

/// Whether some rows of column `x` have a pixel that is not nearer than `inv_depth`.
#[inline(always)]
fn is_column_open<S: Simd>(simd: S, strip: &Strip, x: usize, rows: &Range<usize>, inv_depth: f32) -> bool {
    let padded_length = rows.len().div_ceil(8) * 8;
    let top = strip.span_of(x).start + rows.start;
    let (blocks, _) = strip.z_buffer[top..][..padded_length].as_chunks::<8>();
    let Some((last_block, whole_blocks)) = blocks.split_last() else { return false };

    let lanes_in_last: u64 = 0xff >> (padded_length - rows.len());
    let mut open_lanes =
        f32x8::load_array_ref(simd, last_block).simd_le(inv_depth).to_bitmask() & lanes_in_last;
    for block in whole_blocks {
        open_lanes |= f32x8::load_array_ref(simd, block).simd_le(inv_depth).to_bitmask();
    }
    open_lanes != 0
}

/// The rows from the first to the last that have an open pixel in any of the `columns`. There must be one.
#[inline(always)]
fn open_rows<S: Simd>(
    simd: S,
    strip: &Strip,
    columns: Range<usize>,
    rows: &Range<usize>,
    inv_depth: f32,
) -> Range<usize> {
    let top_left = strip.span_of(columns.start).start + rows.start;
    let z_buffer = &strip.z_buffer[top_left..strip.span_of(columns.end - 1).end];

    let mut row_bits = 0;
    for top in (0..rows.len()).step_by(16) {
        let mut farthest = f32x16::splat(simd, f32::INFINITY);
        for column in z_buffer[top..].chunks(strip.pitch) {
            farthest = farthest.min(f32x16::from_slice(simd, &column[..16]));
        }
        row_bits |= farthest.simd_le(inv_depth).to_bitmask() << top;
    }
    row_bits &= u64::MAX >> (MAX_SHRUNK_ROWS - rows.len());

    let top = row_bits.trailing_zeros() as usize;
    let bottom = MAX_SHRUNK_ROWS - row_bits.leading_zeros() as usize;
    rows.start + top..rows.start + bottom
}
