//! Sixteen neighbouring columns of a surface, with one in each lane.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*, u16x16};
use glam::Vec3;

use crate::frame::TILE;
use crate::light::{DARKEST, DIMINISHING, MAX_DIMINISHING};
use crate::math::overlap;
use crate::math::tuned::{Limits, Vec3x16};
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane, columns_per_sample};
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::features::slope::spans::BAND_TOLERANCE;
use crate::sector::pieces::ColumnRows;
use crate::sector::setup::WallSetup;
use crate::view::CameraView;

/// A band starts at a multiple of this many columns, so it cuts no sample.
pub const GROUP: usize = 4;

pub struct Band<S: Simd> {
    pub left: usize,
    /// How far each column is to the right of the middle of the frame.
    pub offsets: f32x16<S>,
    /// The same for the column whose light each one shares. The last two fields are for those columns too.
    sample_offsets: f32x16<S>,
    pub tops: i32x16<S>,
    pub bottoms: i32x16<S>,
    /// The rows from the highest top to the lowest bottom.
    pub rows: Range<usize>,
    /// On an upright surface, the 1 / depth of each column.
    pub inv_depths: f32x16<S>,
    /// On a flat, how far row 0 is below the horizon in each column.
    pub below_horizon: f32x16<S>,
}

impl<S: Simd> Band<S> {
    /// The columns of an area from column `left` of the frame. Those that are outside the area have no rows.
    #[inline(always)]
    pub fn new(simd: S, view: &CameraView, surface: &LitSurface, area: ColumnRows, left: usize) -> Self {
        let tops = load_rows(simd, area.tops, area.left, left);
        let bottoms = load_rows(simd, area.bottoms, area.left, left);
        let columns = i32x16::from_fn(simd, |lane| lane as i32) + left as i32;
        let width = columns_per_sample(view) as i32;
        let sample_offsets = ((columns & -width) + width / 2).to_float::<f32x16<S>>() + (0.5 - view.centre.x);
        let offsets = columns.to_float::<f32x16<S>>() + (0.5 - view.centre.x);

        let mut inv_depths = f32x16::splat(simd, 1.0);
        let mut below_horizon = inv_depths;
        match surface.plane {
            SurfacePlane::Upright(inv_depth) => {
                inv_depths = sample_offsets * inv_depth.step + inv_depth.middle;
                inv_depths = inv_depths.at_least(WallSetup::MIN_INV_DEPTH).at_most(WallSetup::MAX_INV_DEPTH);
            }
            SurfacePlane::Flat(Horizon { row, .. }) => {
                below_horizon = f32x16::splat(simd, 0.5) - (sample_offsets * row.step + row.middle);
            }
        }
        Self {
            left,
            offsets,
            sample_offsets,
            tops,
            bottoms,
            rows: rows_spanned(tops, bottoms),
            inv_depths,
            below_horizon,
        }
    }

    /// `line_in_column` for each column.
    #[inline(always)]
    pub fn lines(&self, view: &CameraView, surface: &LitSurface) -> (Vec3x16<S>, Vec3x16<S>) {
        let simd = self.offsets.simd;
        let across = self.sample_offsets / view.focal.x;
        let level_rays = Vec3x16::splat(simd, view.forward) + Vec3x16::splat(simd, view.right) * across;
        match surface.plane {
            SurfacePlane::Upright(_) => {
                let depths = self.inv_depths.recip();
                let rays_of_row_0 =
                    level_rays + Vec3x16::splat(simd, view.up * ((view.centre.y - 0.5) / view.focal.y));
                (
                    Vec3x16::splat(simd, view.eye) + rays_of_row_0 * depths,
                    Vec3x16::splat(simd, view.up) * (depths / -view.focal.y),
                )
            }
            SurfacePlane::Flat(_) => {
                let z = level_rays.dot(Vec3x16::splat(simd, surface.normal)) / -surface.normal.z;
                (Vec3x16::splat(simd, surface.point), Vec3x16 { z, ..level_rays })
            }
        }
    }

    /// The shades of an upright surface, at its very columns and not at their samples.
    #[inline(always)]
    pub fn exact_shades(&self, surface: &LitSurface) -> f32x16<S> {
        let SurfacePlane::Upright(inv_depth) = surface.plane else { return self.inv_depths };
        let inv_depths = self.offsets * inv_depth.step + inv_depth.middle;
        SectorLanes::of_columns(
            surface,
            inv_depths.max(WallSetup::MIN_INV_DEPTH).min(WallSetup::MAX_INV_DEPTH),
        )
        .shades
    }
}

/// What the sector gives to sixteen pixels.
#[derive(Clone, Copy)]
pub struct SectorLanes<S: Simd> {
    /// Each pixel's place along its column's line, as in `strength_at`.
    pub t: f32x16<S>,
    pub shades: f32x16<S>,
    pub light: Vec3x16<S>,
    /// The share of their colours that the fog leaves to the pixels.
    pub kept: f32x16<S>,
}

impl<S: Simd> SectorLanes<S> {
    #[inline(always)]
    fn new(surface: &LitSurface, t: f32x16<S>, brighter: f32x16<S>, inv_depths: f32x16<S>) -> Self {
        let simd = inv_depths.simd;
        let mut shades =
            (f32x16::splat(simd, surface.base_shade as f32) - brighter).at_least(0.0).at_most(DARKEST);
        if let Some(shade) = surface.uniform_shade {
            shades = f32x16::splat(simd, shade);
        }
        let brightness = (f32x16::splat(simd, DARKEST) - shades) * (1.0 / DARKEST);
        let light = Vec3x16::splat(simd, surface.tint) * brightness;
        Self { t, shades, light, kept: surface.paint.fog.kept_lanes(simd, inv_depths) }
    }

    /// For sixteen columns of an upright surface, as in `column_shade`.
    #[inline(always)]
    pub fn of_columns(surface: &LitSurface, inv_depths: f32x16<S>) -> Self {
        let brighter = (inv_depths * DIMINISHING).at_most(MAX_DIMINISHING);
        let whole_shades = ((brighter * 65_536.0).round_ties_even() * (1.0 / 65_536.0)).floor();
        Self::new(surface, inv_depths, whole_shades, inv_depths)
    }

    /// For some `rows` of one of those columns.
    #[inline(always)]
    pub fn lane(&self, lane: usize, rows: f32x16<S>) -> Self {
        let simd = rows.simd;
        let light = Vec3::new(self.light.x[lane], self.light.y[lane], self.light.z[lane]);
        Self {
            t: rows,
            shades: f32x16::splat(simd, self.shades[lane]),
            light: Vec3x16::splat(simd, light),
            kept: f32x16::splat(simd, self.kept[lane]),
        }
    }

    /// For sixteen `rows` of a flat, as in `slope_shade`. In their column, row 0 is this far `below_horizon`.
    #[inline(always)]
    pub fn of_rows(surface: &LitSurface, rows: f32x16<S>, below_horizon: f32) -> Self {
        let inv_depths = inv_depths_on(surface, rows + below_horizon);
        let depths = inv_depths.recip();
        let bands = ((depths + BAND_TOLERANCE) * (1.0 / 16.0)).floor();
        let brighter = (f32x16::splat(depths.simd, DIMINISHING / 16.0) / (bands + 1.0)).floor();
        Self::new(surface, depths, brighter, inv_depths)
    }
}

/// The 1 / depths of a flat at pixels that are this far below its horizon.
#[inline(always)]
pub fn inv_depths_on<S: Simd>(surface: &LitSurface, below_horizon: f32x16<S>) -> f32x16<S> {
    let SurfacePlane::Flat(horizon) = surface.plane else { return below_horizon };
    (below_horizon * horizon.growth_per_row).at_least(Horizon::MIN_INV_DEPTH)
}

/// Sixteen of the `rows` of an area that starts at column `first`, from column `left`. Any that are missing are 0.
#[inline(always)]
fn load_rows<S: Simd>(simd: S, rows: &[u16], first: usize, left: usize) -> i32x16<S> {
    let columns = overlap(&(left..left + TILE), &(first..first + rows.len()));
    let present = &rows[columns.start - first..columns.end - first];
    let mut padded = [0; TILE];
    match present.first_chunk() {
        Some(whole) => padded = *whole,
        None => padded[columns.start - left..columns.end - left].copy_from_slice(present),
    }
    let (low, high) = u16x16::load_array(simd, padded).widen();
    low.combine(high).bitcast()
}

/// The rows from the highest top to the lowest bottom, of the columns that have any.
#[inline(always)]
pub fn rows_spanned<S: Simd>(tops: i32x16<S>, bottoms: i32x16<S>) -> Range<usize> {
    let has_rows = tops.simd_lt(bottoms);
    let top = has_rows.select(tops, i32x16::splat(tops.simd, i32::MAX)).reduce_min();
    let bottom = (bottoms & has_rows.to_vector()).reduce_max();
    top as usize..bottom as usize
}

/// For each column, a bit for each row of a tile that is from its top to before its bottom.
#[inline(always)]
pub fn bits_between<S: Simd>(tops: i32x16<S>, bottoms: i32x16<S>, tile: usize) -> i32x16<S> {
    let first_row = (tile * TILE) as i32;
    let ones = i32x16::splat(tops.simd, -1);
    let from_top = ones << (tops - first_row).max(0).min(TILE as i32);
    let from_bottom = ones << (bottoms - first_row).max(0).min(TILE as i32);
    from_top & !from_bottom
}
