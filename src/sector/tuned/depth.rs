//! The depths of the pieces, after they are drawn. A frame of walls needs none, so the tuned kernels store depth only
//! where a prop, a slab or something translucent may need it.
//!
//! Down any column of a piece, 1 / depth follows one formula. So sixteen rows are done at once, and the ends of a column
//! are masked. An opaque slab's depths are never stored off the screen: they go straight into the depth test.
//! With [`drop_hidden_sides`], that makes 800 overlapping slabs 1.9 times as fast at 1920x1080.

use std::ops::Range;

use fearless_simd::{f32x16, i8x16, i32x16, mask32x16, prelude::*, u8x16, u32x16};
use fearless_simd_macros::simd;
use glam::Vec4;

use crate::frame::{DEPTH_BIAS, Strip};
use crate::math::tuned::Limits;
use crate::math::{Rect, greater, overlap, to_f32};
use crate::palette::Pixel;
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, ScreenArea};
use crate::sector::setup::WallSetup;

/// What is done with the depths.
#[derive(Clone, Copy)]
pub enum DepthUse<'a> {
    /// They replace those in the z-buffer.
    Store,
    /// The pieces were drawn off the screen, with these palette indices or colours. Those that are nearer than the
    /// z-buffer are copied into the strip.
    Merge { indices: &'a [u8], colours: &'a [Pixel] },
}

/// How 1 / depth varies over a piece.
#[derive(Clone, Copy)]
pub(super) enum PieceDepth {
    Sky,
    Wall(WallSetup),
    Level { growth_per_row: f32 },
    Slope(Horizon),
}

/// 1 / depth down one column: `(y + row_0_below_horizon) * growth_per_row`, but at least `least`.
#[derive(Clone, Copy)]
pub(super) struct ColumnDepth {
    row_0_below_horizon: f32,
    growth_per_row: f32,
    least: f32,
    /// Clearing the sign bit of the product gives its absolute value, which a level flat takes.
    kept_bits: u32,
}

impl PieceDepth {
    #[inline(always)]
    pub fn in_column(&self, frame: &SectorFrame, x: usize) -> ColumnDepth {
        let none =
            ColumnDepth { row_0_below_horizon: 0.0, growth_per_row: 0.0, least: 0.0, kept_bits: u32::MAX };
        match *self {
            Self::Sky => none,
            Self::Wall(setup) => ColumnDepth { least: setup.inv_depth_at(frame.view, x), ..none },
            Self::Level { growth_per_row } => ColumnDepth {
                row_0_below_horizon: 0.5 - frame.view.centre.y,
                growth_per_row,
                kept_bits: u32::MAX >> 1,
                ..none
            },
            Self::Slope(horizon) => ColumnDepth {
                row_0_below_horizon: horizon.row_0_below_horizon(x),
                growth_per_row: horizon.growth_per_row,
                least: Horizon::MIN_INV_DEPTH,
                ..none
            },
        }
    }
}

impl ColumnDepth {
    /// [`Self::at`], for one row.
    #[inline(always)]
    pub fn at_row(self, y: usize) -> f32 {
        let product = (y as i32 as f32 + self.row_0_below_horizon) * self.growth_per_row;
        greater(f32::from_bits(product.to_bits() & self.kept_bits), self.least)
    }

    #[inline(always)]
    fn at<S: Simd>(self, rows: f32x16<S>) -> f32x16<S> {
        let product = (rows + self.row_0_below_horizon) * self.growth_per_row;
        (product.bitcast::<u32x16<S>>() & self.kept_bits).bitcast::<f32x16<S>>().at_least(self.least)
    }
}

/// A [`ColumnDepth`] with a lane for each corner of a rectangle: the top and the bottom on the left, and then on the right.
pub(super) struct CornerDepths {
    row_0_below_horizon: Vec4,
    growth_per_row: f32,
    least: Vec4,
}

impl CornerDepths {
    pub fn new(frame: &SectorFrame, depth: &PieceDepth, columns: &Range<usize>) -> Self {
        let left = depth.in_column(frame, columns.start);
        let right = depth.in_column(frame, columns.end - 1);
        let corners = [left, left, right, right];
        Self {
            row_0_below_horizon: corners.map(|corner| corner.row_0_below_horizon).into(),
            growth_per_row: left.growth_per_row,
            least: corners.map(|corner| corner.least).into(),
        }
    }

    /// Whether the piece is no nearer than some 1 / depth, in all these `rows`. A plane is nearest at one of the corners.
    #[inline(always)]
    pub fn are_behind(&self, rows: &Range<usize>, inv_depth: f32) -> bool {
        let top = rows.start as i32 as f32;
        let bottom = (rows.end - 1) as i32 as f32;
        let product = (Vec4::new(top, bottom, top, bottom) + self.row_0_below_horizon) * self.growth_per_row;
        product.abs().max(self.least).cmple(Vec4::splat(inv_depth)).all()
    }
}

/// Works out 1 / depth of the pieces within `rect`, and uses it.
#[inline(always)]
pub fn apply_depth<S: Simd>(
    simd: S,
    frame: &SectorFrame,
    pieces: &Pieces,
    rect: &Rect,
    depth_use: DepthUse,
    strip: &mut Strip,
) {
    for_each_piece(frame, pieces, rect, &mut |area, depth| {
        apply_to_piece(simd, frame, pieces, area, depth, rect, depth_use, strip);
    });
}

/// Calls `take` with each piece that has any of the columns of `rect`.
#[inline(never)]
pub(super) fn for_each_piece(
    frame: &SectorFrame,
    pieces: &Pieces,
    rect: &Rect,
    take: &mut dyn FnMut(&ScreenArea, &PieceDepth),
) {
    let is_in_rect = |area: &ScreenArea| !overlap(&area.columns, &rect.columns).is_empty();
    for area in pieces.skies_and_gaps().filter(|area| is_in_rect(area)) {
        take(area, &PieceDepth::Sky);
    }
    for wall in pieces.walls.iter().filter(|wall| is_in_rect(&wall.area)) {
        take(&wall.area, &PieceDepth::Wall(pieces.drawsegs[wall.drawseg].setup));
    }
    for flat in pieces.flats.iter().filter(|flat| is_in_rect(&flat.area)) {
        let below_eye = frame.view.eye.z - to_f32(flat.visplane.plane.height);
        take(&flat.area, &PieceDepth::Level { growth_per_row: (below_eye * frame.view.focal.y).recip() });
    }
    for slope in pieces.slopes.iter().filter(|slope| is_in_rect(&slope.area)) {
        take(&slope.area, &PieceDepth::Slope(Horizon::new(frame, slope.visplane.plane)));
    }
}

#[simd]
#[inline(never)]
#[expect(clippy::too_many_arguments, reason = "they have nothing in common")]
fn apply_to_piece<S: Simd>(
    simd: S,
    frame: &SectorFrame,
    pieces: &Pieces,
    area: &ScreenArea,
    depth: &PieceDepth,
    rect: &Rect,
    depth_use: DepthUse,
    strip: &mut Strip,
) {
    let windows = pieces.windows_of(area);
    let lanes = i32x16::from_fn(simd, |lane| lane as i32);
    let is_true_colour = strip.is_true_colour;
    let (z_buffer, _) = strip.z_buffer.as_chunks_mut::<16>();
    let (strip_indices, _) = strip.pixels.as_chunks_mut::<16>();
    let (strip_colours, _) = strip.colours.as_chunks_mut::<16>();
    let pitch = strip.pitch / 16;
    let left = strip.columns.start;
    for x in overlap(&area.columns, &rect.columns) {
        let rows = overlap(&windows.rows_at(x), &rect.rows);
        if rows.is_empty() {
            continue;
        }
        let depth = depth.in_column(frame, x);
        let first_block = (x - left) * pitch + rows.start / 16;
        let end_block = (x - left) * pitch + rows.end.div_ceil(16);
        let blocks = &mut z_buffer[first_block..end_block];
        let DepthUse::Merge { indices, colours } = depth_use else {
            store_column(simd, depth, rows, blocks);
            continue;
        };

        let mut y = lanes + (rows.start / 16 * 16) as i32;
        for (block, stored) in (first_block..).zip(blocks) {
            let is_in_piece = y.simd_ge(rows.start as i32) & y.simd_lt(rows.end as i32);
            let inv_depths = depth.at(y.to_float());
            y += 16;
            let before = f32x16::load_array_ref(simd, stored);
            let biased = inv_depths * DEPTH_BIAS;
            let passes = is_in_piece & biased.simd_gt(before);
            passes.select(biased, before).store_array(stored);
            if is_true_colour {
                let drawn = u32x16::load_array_ref(simd, &colours.as_chunks().0[block]);
                let stored = &mut strip_colours[block];
                passes.select(drawn, u32x16::load_array_ref(simd, stored)).store_array(stored);
            } else {
                let drawn = u8x16::load_array_ref(simd, &indices.as_chunks().0[block]);
                let stored = &mut strip_indices[block];
                narrowed(passes)
                    .simd_lt(0)
                    .select(drawn, u8x16::load_array_ref(simd, stored))
                    .store_array(stored);
            }
        }
    }
}

/// Stores the depths of some `rows`, which are in these `blocks`. Whole blocks are filled, and the two ends are then mended.
#[inline(always)]
fn store_column<S: Simd>(simd: S, depth: ColumnDepth, rows: Range<usize>, blocks: &mut [[f32; 16]]) {
    let last = blocks.len() - 1;
    let first_before = f32x16::load_array_ref(simd, &blocks[0]);
    let last_before = f32x16::load_array_ref(simd, &blocks[last]);
    let first_rows = f32x16::from_fn(simd, |lane| lane as f32) + (rows.start / 16 * 16) as i32 as f32;
    let mut next_rows = first_rows;
    for block in &mut *blocks {
        depth.at(next_rows).store_array(block);
        next_rows += 16.0;
    }

    let is_above = first_rows.simd_lt(rows.start as i32 as f32);
    is_above.select(first_before, f32x16::load_array_ref(simd, &blocks[0])).store_array(&mut blocks[0]);
    let is_below = (next_rows - 16.0).simd_ge(rows.end as i32 as f32);
    is_below.select(last_before, f32x16::load_array_ref(simd, &blocks[last])).store_array(&mut blocks[last]);
}

/// A byte for each lane of a mask, which is -1 or 0.
#[inline(always)]
fn narrowed<S: Simd>(mask: mask32x16<S>) -> i8x16<S> {
    let (low, high) = mask.to_vector().split();
    let (low, high) = low.relaxed_narrow(high).split();
    low.relaxed_narrow(high)
}

/// Leaves out a slab's side in those `columns` where the z-buffer hides all of it. `rows` has the four lists of
/// `Trapezoid::rows_at`.
///
/// Where slabs of one height overlap, their tops are at the very depth of the z-buffer, but their sides are hidden.
#[simd]
#[inline(never)]
pub fn drop_hidden_sides<S: Simd>(
    simd: S,
    frame: &SectorFrame,
    side: &WallSetup,
    columns: Range<usize>,
    [tops, side_tops, side_bottoms, bottoms]: [&mut [u16]; 4],
    strip: &Strip,
) {
    /// The side is taken to be nearer by this factor, which is more than the bias of the depth test.
    const MARGIN: f32 = 1.0 + 1.0 / 1024.0;
    let lanes = i32x16::from_fn(simd, |lane| lane as i32);
    for (index, x) in columns.enumerate() {
        let inv_depth = side.inv_depth_at(frame.view, x) * MARGIN;
        let z_buffer = &strip.z_buffer[strip.span_of(x)];
        let side_top = side_tops[index];
        let side_bottom = side_bottoms[index];
        let mut y = usize::from(side_top);
        while y < usize::from(side_bottom) {
            let is_open = f32x16::from_slice(simd, &z_buffer[y..y + 16]).simd_le(inv_depth);
            if (is_open & lanes.simd_lt(i32::from(side_bottom) - y as i32)).any_true() {
                break;
            }
            y += 16;
        }
        if y < usize::from(side_bottom) {
            continue;
        }

        // The rows that are left must be one range, so a side between two faces stays.
        if side_bottom == bottoms[index] {
            side_bottoms[index] = side_top;
            bottoms[index] = side_top;
        } else if side_top == tops[index] {
            tops[index] = side_bottom;
            side_tops[index] = side_bottom;
        }
    }
}
