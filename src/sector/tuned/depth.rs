//! Filling in the z-buffer after the map is drawn. A frame of walls needs none, so the tuned kernels store depth only
//! where a prop, a slab or something translucent may need it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::frame::Strip;
use crate::math::{Rect, overlap, to_f32};
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, ScreenArea};
use crate::sector::texturing::inv_depth_of_row;

/// Stores 1 / depth of the pieces, within `rect`.
#[simd]
#[inline(never)]
pub fn store_depth<S: Simd>(_: S, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip, rect: &Rect) {
    let view = frame.view;
    for area in pieces.skies_and_gaps() {
        for x in overlap(&area.columns, &rect.columns) {
            let rows = rows_within(pieces, area, x, rect);
            let (_, z_buffer) = strip.column(x);
            z_buffer[rows].fill(0.0);
        }
    }
    for wall in &pieces.walls {
        for x in overlap(&wall.area.columns, &rect.columns) {
            let rows = rows_within(pieces, &wall.area, x, rect);
            let (_, z_buffer) = strip.column(x);
            z_buffer[rows].fill(pieces.drawsegs[wall.drawseg].setup.inv_depth_at(view, x));
        }
    }
    for flat in &pieces.flats {
        let below_eye = view.eye.z - to_f32(flat.visplane.plane.height);
        let growth_per_row = (below_eye * view.focal.y).recip();
        let horizon = view.centre.y;
        for x in overlap(&flat.area.columns, &rect.columns) {
            let rows = rows_within(pieces, &flat.area, x, rect);
            let (_, z_buffer) = strip.column(x);
            fill_by_row(z_buffer, rows, |y| inv_depth_of_row(growth_per_row, horizon, y));
        }
    }
    for slope in &pieces.slopes {
        if overlap(&slope.area.columns, &rect.columns).is_empty() {
            continue;
        }
        let horizon = Horizon::new(frame, slope.visplane.plane);
        for x in overlap(&slope.area.columns, &rect.columns) {
            let rows = rows_within(pieces, &slope.area, x, rect);
            let (_, z_buffer) = strip.column(x);
            fill_by_row(z_buffer, rows, move |y| horizon.inv_depth_at(x, y));
        }
    }
}

/// The rows that an area has in column `x`, within `rect`. They may be empty, but never end before they start.
#[inline(always)]
fn rows_within(pieces: &Pieces, area: &ScreenArea, x: usize, rect: &Rect) -> Range<usize> {
    let rows = overlap(&pieces.rows_at(area, x), &rect.rows);
    rows.start.min(rows.end)..rows.end
}

/// Fills some rows of a column. The rows are counted in 32 bits, so that the compiler can vectorise the loop.
#[inline(always)]
fn fill_by_row(column: &mut [f32], rows: Range<usize>, value_at: impl Fn(usize) -> f32) {
    for (y, stored) in (rows.start as i32..).zip(&mut column[rows]) {
        *stored = value_at(y as usize);
    }
}
