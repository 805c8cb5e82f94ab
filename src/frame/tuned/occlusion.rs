//! The test of `Strip::unoccluded`.
//!
//! It reads the z-buffer itself, and stops at the first column that has an open pixel. That costs far less than drawing
//! there would, so no hierarchical z-buffer is kept.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::frame::strip::Strip;
use crate::math::Rect;
use crate::math::tuned::{Limits, load};
use crate::view::ScreenBounds;

/// The most columns or rows of a rectangle that is shrunk. Each has a bit of a `u64`.
const MAX_SHRUNK_SIDE: usize = 48;

/// The number of columns that are tested together.
const GROUP: usize = 8;

/// A part of the bounds that holds all their open pixels, which are those that show nothing nearer than the bounds.
#[simd]
#[inline(never)]
pub fn unoccluded_part<S: Simd>(simd: S, strip: &Strip, bounds: &ScreenBounds, shrinks: bool) -> Rect {
    let Rect { columns, rows } = bounds.rect.clone();
    if shrinks && columns.len().max(rows.len()) <= MAX_SHRUNK_SIDE {
        return shrunk(simd, strip, bounds);
    }

    // The last group is tested first, since a rectangle that is open at all is mostly so at one end or the other.
    let last_group = columns.end.saturating_sub(GROUP).max(columns.start);
    if has_open(simd, strip, last_group..columns.end, &rows, bounds.inv_depth) {
        return bounds.rect.clone();
    }
    let mut left = columns.start;
    while left < last_group {
        if has_open(simd, strip, left..left + GROUP, &rows, bounds.inv_depth) {
            return Rect { columns: left..last_group, rows };
        }
        left += GROUP;
    }
    Rect::default()
}

/// Whether some rows of up to [`GROUP`] `columns` have a pixel that is not nearer than `inv_depth`.
#[inline(always)]
fn has_open<S: Simd>(
    simd: S,
    strip: &Strip,
    columns: Range<usize>,
    rows: &Range<usize>,
    inv_depth: f32,
) -> bool {
    let mut top = 0;
    while top < rows.len() {
        let mut place = strip.span_of(columns.start).start + rows.start + top;
        let mut farthest = S::f32s::splat(simd, f32::INFINITY);
        for _ in columns.clone() {
            farthest = farthest.at_most(load::<S, S::f32s>(simd, strip.z_buffer, place));
            place += strip.pitch;
        }
        let open_lanes = farthest.simd_le(inv_depth).to_bitmask();
        if open_lanes != 0 {
            return top + (open_lanes.trailing_zeros() as usize) < rows.len();
        }
        top += S::f32s::LEN;
    }
    false
}

/// The least rectangle around the open pixels of small bounds.
#[inline(always)]
fn shrunk<S: Simd>(simd: S, strip: &Strip, bounds: &ScreenBounds) -> Rect {
    let Rect { columns, rows } = &bounds.rect;
    let top_left = strip.span_of(columns.start).start + rows.start;
    let mut open_columns = 0;
    let mut open_rows = 0;
    let mut top = 0;
    while top < rows.len() {
        let lanes_in_use = (1 << (rows.len() - top)) - 1;
        let mut place = top_left + top;
        for column in 0..columns.len() {
            let stored: S::f32s = load(simd, strip.z_buffer, place);
            let open_lanes = stored.simd_le(bounds.inv_depth).to_bitmask() & lanes_in_use;
            open_columns |= u64::from(open_lanes != 0) << column;
            open_rows |= open_lanes << top;
            place += strip.pitch;
        }
        top += S::f32s::LEN;
    }
    if open_rows == 0 {
        return Rect::default();
    }
    Rect { columns: range_of_bits(open_columns, columns.start), rows: range_of_bits(open_rows, rows.start) }
}

/// The range from the lowest set bit to the highest, where bit 0 stands for `first`.
#[inline(always)]
fn range_of_bits(bits: u64, first: usize) -> Range<usize> {
    first + bits.trailing_zeros() as usize..first + bits.ilog2() as usize + 1
}
