//! The tuned version of `wall_column` and of `MaskedSurface::column_at`.
//!
//! Most columns are short, so setting one up costs as much as drawing it. Sixteen are set up at once, in 32 bits where the
//! plain set-up has 64. The few blocks whose numbers are too large for that are left to the plain set-up.
//!
//! That makes the masked walls of Freedoom's E3M7 2.5 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*, u16x16};
use fearless_simd_macros::simd;

use crate::light::{DIMINISHING, MAX_DIMINISHING};
use crate::palette::{Colormap, SHADES, Texture};
use crate::sector::pieces::ColumnWindows;
use crate::sector::setup::{Along, SpriteSetup, WallSetup};
use crate::sector::texturing::{Column, WallTexturing};
use crate::view::CameraView;

/// The fields of up to sixteen neighbouring [`Column`]s, with one in each lane.
#[derive(Default)]
#[repr(align(64))]
pub struct ColumnBlock {
    pub tops: [i32; 16],
    pub bottoms: [i32; 16],
    pub shade: [i32; 16],
    pub u: [i32; 16],
    pub v: [i32; 16],
    pub step: [i32; 16],
    /// The screen column of the first lane.
    pub left: usize,
    /// A bit for each lane that has any rows.
    pub lanes: u64,
}

/// What kind of surface some columns are of.
#[derive(Clone, Copy)]
pub enum ColumnSource<'a> {
    Wall(&'a WallSetup),
    MaskedWall(&'a WallSetup),
    Sprite(&'a SpriteSetup),
}

impl ColumnBlock {
    /// Fills the block with what `column_at` gives for each column that has any rows open.
    #[inline(always)]
    pub fn set_up_singly<'a>(
        &mut self,
        windows: &ColumnWindows,
        mut column_at: impl FnMut(usize, Range<usize>) -> Option<Column<'a>>,
    ) {
        self.left = windows.columns.start;
        self.lanes = 0;
        for x in windows.columns.clone() {
            let rows = windows.rows_at(x);
            if !rows.is_empty()
                && let Some(column) = column_at(x, rows)
            {
                self.set(&column);
            }
        }
    }

    /// Puts a column, which has some rows, into its lane.
    #[inline(always)]
    pub fn set(&mut self, column: &Column) {
        let lane = column.x - self.left;
        self.tops[lane] = column.rows.start as i32;
        self.bottoms[lane] = column.rows.end as i32;
        self.shade[lane] = column.shade as i32;
        self.u[lane] = column.u as i32;
        self.v[lane] = column.v as i32;
        self.step[lane] = column.step as i32;
        self.lanes |= 1 << lane;
    }

    #[inline(always)]
    pub fn rows(&self, lane: usize) -> Range<usize> {
        self.tops[lane] as usize..self.bottoms[lane] as usize
    }

    #[inline(always)]
    pub fn column<'a>(&self, lane: usize, texture: &'a Texture, colormap: &'a Colormap) -> Column<'a> {
        Column {
            x: self.left + lane,
            rows: self.rows(lane),
            texture,
            colormap,
            shade: self.shade[lane] as usize,
            u: self.u[lane] as usize,
            v: self.v[lane] as u32,
            step: self.step[lane] as u32,
        }
    }

    /// Sets up all lanes at once. Returns `false` if the result could differ from the plain one.
    #[simd]
    #[inline(never)]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        view: &CameraView,
        texturing: &WallTexturing,
        source: ColumnSource,
        windows: &ColumnWindows,
    ) -> bool {
        /// No row or column of a texture may be past this, before it repeats.
        const MAX_TEXELS: f32 = 8192.0;
        let texture = texturing.texture;
        let columns = i32x16::from_fn(simd, |lane| lane as i32) + windows.columns.start as i32;
        let Some(ColumnHits { inv_depth, depth, u, unwrapped_u }) =
            ColumnHits::new(view, texturing, source, columns)
        else {
            return false;
        };

        let mut tops = widened(simd, windows.tops);
        let mut bottoms = widened(simd, windows.bottoms);
        let first_v;
        let end_v;
        let is_masked = !matches!(source, ColumnSource::Wall(_));
        if is_masked {
            // A masked column runs from its first opaque texel to its last.
            let extents = i32x16::load_array(simd, opaque_rows(texture, &u));
            let first_rows = extents & 0xffff;
            let end_rows = extents >> 16;
            let pixels_per_row = inv_depth / texturing.row_step;
            tops = tops.max(screen_rows(texturing, first_rows, pixels_per_row));
            bottoms = bottoms.min(screen_rows(texturing, end_rows, pixels_per_row));
            first_v = first_rows << 16;
            end_v = end_rows << 16;
        } else {
            let limits = &texturing.limits;
            if limits.start.abs().max(limits.end.abs()) >= 1 << 30 {
                return false;
            }
            first_v = i32x16::splat(simd, limits.start as i32);
            end_v = i32x16::splat(simd, limits.end as i32);
        }

        let step = depth * texturing.row_step;
        let v = (tops.to_float::<f32x16<S>>() + 0.5 - texturing.horizon) * step + texturing.eye_row;
        let lengths = bottoms - tops;
        let largest = unwrapped_u.abs() + v.abs() + step * lengths.to_float::<f32x16<S>>();
        let mut is_exact = largest.simd_lt(MAX_TEXELS);

        let step = round_to_q16_x16(step);
        let greatest_v = end_v - 1 - step * (lengths - 1);
        if is_masked {
            // Otherwise the plain set-up may shorten the column.
            is_exact &= greatest_v.simd_ge(first_v);
        }
        let v = round_to_q16_x16(v).min(greatest_v).max(first_v);
        let height = (texture.height as i32) << 16;
        *self = Self {
            tops: *tops,
            bottoms: *bottoms,
            shade: *column_shade_x16(texturing.light.base_shade, inv_depth),
            u: *u,
            v: *wrap_x16(v, height),
            step: *wrap_x16(step, height),
            left: windows.columns.start,
            lanes: (tops.simd_lt(bottoms) & columns.simd_lt(windows.columns.end as i32)).to_bitmask(),
        };
        self.lanes & !is_exact.to_bitmask() == 0
    }
}

/// Where the rays of sixteen columns hit a surface.
struct ColumnHits<S: Simd> {
    inv_depth: f32x16<S>,
    depth: f32x16<S>,
    /// The columns of the texture.
    u: i32x16<S>,
    /// The same columns before they repeat.
    unwrapped_u: f32x16<S>,
}

impl<S: Simd> ColumnHits<S> {
    /// `None` for a wall that is set up in Doom's way.
    #[inline(always)]
    fn new(
        view: &CameraView,
        texturing: &WallTexturing,
        source: ColumnSource,
        columns: i32x16<S>,
    ) -> Option<Self> {
        let simd = columns.simd;
        let columns = columns.to_float::<f32x16<S>>();
        let width = texturing.texture.width as i32;
        match source {
            ColumnSource::Wall(setup) | ColumnSource::MaskedWall(setup) => {
                let Along::Steady(along_over_depth) = setup.along else { return None };
                let offsets = columns + (0.5 - view.centre.x);
                let inv_depth = offsets * setup.inv_depth.step + setup.inv_depth.middle;
                let inv_depth = inv_depth.max(WallSetup::MIN_INV_DEPTH).min(WallSetup::MAX_INV_DEPTH);
                let depth = inv_depth.recip();
                let along = (offsets * along_over_depth.step + along_over_depth.middle) * depth;
                let along = along.min(setup.length - WallSetup::END_MARGIN).max(0.0);
                let unwrapped_u = (along + texturing.u_offset) * texturing.density.x;
                let u = wrap_x16(round_to_q16_x16(unwrapped_u) >> 16, width);
                Some(Self { inv_depth, depth, u, unwrapped_u })
            }
            ColumnSource::Sprite(setup) => {
                let unwrapped_u = (columns + 0.5 - setup.left) * setup.u_step;
                let from_left = unwrapped_u.to_int::<i32x16<S>>().max(0).min(width - 1);
                let u = if setup.is_mirrored { -from_left + (width - 1) } else { from_left };
                let inv_depth = f32x16::splat(simd, setup.inv_depth);
                Some(Self { inv_depth, depth: inv_depth.recip(), u, unwrapped_u })
            }
        }
    }
}

/// The opaque rows of sixteen `columns` of a texture. Each has its first row in the low half, and its end in the high.
#[inline(always)]
fn opaque_rows(texture: &Texture, columns: &[i32; 16]) -> [i32; 16] {
    let mut extents = [0; 16];
    for (packed, &u) in extents.iter_mut().zip(columns) {
        if let Some(rows) = texture.extents.get(u as usize) {
            *packed = i32::from(rows.start) | i32::from(rows.end) << 16;
        }
    }
    extents
}

/// The screen rows at which some rows of a texture start, as `round_to_pixel` gives them.
#[inline(always)]
fn screen_rows<S: Simd>(texturing: &WallTexturing, rows: i32x16<S>, pixels_per_row: f32x16<S>) -> i32x16<S> {
    let below_eye = rows.to_float::<f32x16<S>>() - texturing.eye_row;
    (below_eye * pixels_per_row + texturing.horizon).max(0.0).min(16_384.0).round_ties_even().to_int()
}

/// `column_shade` for sixteen columns.
#[inline(always)]
fn column_shade_x16<S: Simd>(base_shade: i32, inv_depth: f32x16<S>) -> i32x16<S> {
    let brighter = round_to_q16_x16((inv_depth * DIMINISHING).min(MAX_DIMINISHING)) >> 16;
    (i32x16::splat(inv_depth.simd, base_shade) - brighter).max(0).min(SHADES as i32 - 1)
}

/// `round_to_q16` of sixteen numbers that are within ±32,767.
#[inline(always)]
fn round_to_q16_x16<S: Simd>(values: f32x16<S>) -> i32x16<S> {
    (values * 65_536.0).round_ties_even().to_int()
}

/// `wrap` of sixteen numbers, which must be less than a million times `size`.
#[inline(always)]
fn wrap_x16<S: Simd>(values: i32x16<S>, size: i32) -> i32x16<S> {
    let is_power_of_two = size & (size - 1) == 0;
    if is_power_of_two {
        return values & (size - 1);
    }
    // Rounding can make this quotient wrong by one either way.
    let quotient = (values.to_float::<f32x16<S>>() * (size as f32).recip()).floor().to_int::<i32x16<S>>();
    let remainder = values - quotient * size;
    let size_if_too_low = remainder.simd_lt(0).to_vector() & size;
    let size_if_too_high = remainder.simd_ge(size).to_vector() & size;
    remainder + size_if_too_low - size_if_too_high
}

#[inline(always)]
fn widened<S: Simd>(simd: S, rows: &[u16]) -> i32x16<S> {
    let (low, high) = u16x16::from_slice(simd, &rows[..16]).widen();
    low.combine(high).bitcast()
}
