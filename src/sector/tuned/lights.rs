//! The tuned version of `light_area`, in tiles of 16x16 pixels.
//!
//! What a light needs for each column is worked out for sixteen columns at once, and so are its shadows, which become a bit
//! for each pixel. Each tile then lists the lights that reach it. A column of a tile is one vector, so its light is summed in
//! registers, and its pixels are written once.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u8x16, u16x16, u32x16};
use fearless_simd_macros::simd;
use glam::Vec3;

use crate::frame::{Strip, TILE};
use crate::light::tuned::{FogLanes, look_up_colours};
use crate::light::{DARKEST, DIMINISHING, MAX_DIMINISHING, PointLight, undiminished};
use crate::math::tuned::{Vec3x16, at_least_zero_x16, floor_to_int_x16, inv_sqrt_x16};
use crate::math::{overlap, set_bits};
use crate::palette::tuned::widened;
use crate::palette::{Colormap, SHADES};
use crate::sector::features::lights::near::{SurfaceLight, SurfaceLights};
use crate::sector::features::lights::shadow::Shadow;
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane};
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::features::slope::spans::BAND_TOLERANCE;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;
use crate::sector::setup::WallSetup;
use crate::view::CameraView;

/// A bit for each pixel of a tile. Each lane is a column, and its low sixteen bits are the rows.
type TileBits = [i32; TILE];

/// One light along sixteen columns. `strength_at` explains the names.
#[derive(Clone, Copy)]
struct LightColumns {
    nearest_t: [f32; TILE],
    least_squared_distance: [f32; TILE],
    colour: Vec3,
    inv_radius: f32,
}

/// A light that reaches some of the sixteen columns.
struct LightInBand {
    columns: LightColumns,
    /// The tiles that it may reach, counted from the top of the frame.
    tiles: Range<usize>,
    /// Where those tiles start in [`LightDrawer::unshadowed`].
    first_bits: usize,
}

/// A light that reaches some pixels of the current tile.
struct LightInTile {
    /// An index into [`LightDrawer::in_band`].
    light: usize,
    pixels: TileBits,
}

#[derive(Default)]
pub struct LightDrawer {
    in_band: Vec<LightInBand>,
    /// For each tile of each of those lights, the pixels that are in no shadow.
    unshadowed: Vec<TileBits>,
    in_tile: Vec<LightInTile>,
}

/// Sixteen neighbouring columns of a surface.
struct Band<S: Simd> {
    left: usize,
    /// How far each column is to the right of the middle of the frame.
    offsets: f32x16<S>,
    tops: i32x16<S>,
    bottoms: i32x16<S>,
    /// The rows from the highest top to the lowest bottom.
    rows: Range<usize>,
    /// The 1 / depth of each column of an upright surface.
    inv_depths: f32x16<S>,
    /// On a flat, how far row 0 is below the horizon in each column.
    below_horizon: f32x16<S>,
}

/// The light and the fog that the sector gives to sixteen pixels.
#[derive(Clone, Copy)]
struct SectorLanes<S: Simd> {
    shades: f32x16<S>,
    light: Vec3x16<S>,
    fog: FogLanes<S>,
}

impl LightDrawer {
    #[simd]
    #[inline(never)]
    pub fn light_area<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        surface: &LitSurface,
        lights: &SurfaceLights,
        area: ColumnRows,
        strip: &mut Strip,
    ) {
        for first in (0..area.tops.len()).step_by(TILE) {
            let band = Band::new(simd, frame.view, surface, area, first);
            if band.rows.is_empty() {
                continue;
            }
            let mut squared_steps = f32x16::splat(simd, 0.0);
            self.in_band.clear();
            if !lights.list.is_empty() {
                squared_steps = self.set_up_lights(frame.view, surface, lights, &band);
            }
            self.draw_band(simd, frame, surface, &band, squared_steps, strip);
        }
    }

    /// Lists the lights that reach a band. Returns the squared length of each column's direction.
    #[inline(always)]
    fn set_up_lights<S: Simd>(
        &mut self,
        view: &CameraView,
        surface: &LitSurface,
        lights: &SurfaceLights,
        band: &Band<S>,
    ) -> f32x16<S> {
        let simd = band.offsets.simd;
        self.unshadowed.clear();
        let (origins, directions) = band.lines(view, surface);
        let squared_steps = directions.dot(directions);
        let scales = f32x16::splat(simd, -1.0) / squared_steps;

        for light in &lights.list {
            let rows = overlap(&light.rect.rows, &band.rows);
            if rows.is_empty() || !band.overlaps(&light.rect.columns) {
                continue;
            }
            let offsets = origins - Vec3x16::splat(simd, light.position);
            let nearest_t = offsets.dot(directions) * scales;
            let nearest = offsets + directions * nearest_t;
            let least_squared_distance = nearest.dot(nearest);
            if !least_squared_distance.simd_lt(squared_range(light.inv_radius)).any_true() {
                continue;
            }

            let tiles = rows.start / TILE..rows.end.div_ceil(TILE);
            let first_bits = self.unshadowed.len();
            self.unshadowed.resize(first_bits + tiles.len(), [-1; TILE]);
            for shadow in &lights.shadows[light.shadows.clone()] {
                if band.overlaps(&shadow.columns) {
                    band.cut_out(shadow, &tiles, &mut self.unshadowed[first_bits..]);
                }
            }
            let SurfaceLight { colour, inv_radius, .. } = *light;
            let columns = LightColumns {
                nearest_t: *nearest_t,
                least_squared_distance: *least_squared_distance,
                colour,
                inv_radius,
            };
            self.in_band.push(LightInBand { columns, tiles, first_bits });
        }
        squared_steps
    }

    #[simd]
    #[inline(never)]
    fn draw_band<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        surface: &LitSurface,
        band: &Band<S>,
        squared_steps: f32x16<S>,
        strip: &mut Strip,
    ) {
        let pitch = strip.pitch / TILE;
        let first_block = (band.left - strip.columns.start) * pitch;
        let (all_texels, _) = strip.pixels.as_chunks::<TILE>();
        let (all_colours, _) = strip.colours.as_chunks_mut::<TILE>();
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        let paint = surface.paint;

        // An upright surface has the sector's light once for each column, and a level flat once for each row.
        let mut shared = SectorLanes::of_columns(surface, band.inv_depths);
        for tile in band.rows.start / TILE..band.rows.end.div_ceil(TILE) {
            let covered = bits_between(band.tops, band.bottoms, tile);
            let rows = lanes + (tile * TILE) as i32 as f32;
            if !self.in_band.is_empty() {
                self.list_lights(surface, band, squared_steps, tile, covered);
            } else {
                self.in_tile.clear();
            }
            let mut shared_t = rows;
            if let SurfacePlane::Flat(horizon) = surface.plane {
                (shared_t, shared) =
                    SectorLanes::of_rows(surface, inv_depths_on(&horizon, rows + band.below_horizon[0]));
            }

            for column in set_bits(covered.simd_ne(0).to_bitmask()) {
                let column = column % TILE;
                let (t, sector) = match surface.plane {
                    SurfacePlane::Upright(_) => (rows, shared.lane(column)),
                    SurfacePlane::Flat(horizon) if horizon.is_level() => (shared_t, shared),
                    SurfacePlane::Flat(horizon) => SectorLanes::of_rows(
                        surface,
                        inv_depths_on(&horizon, rows + band.below_horizon[column]),
                    ),
                };

                let mut light = sector.light;
                for LightInTile { light: index, pixels } in &self.in_tile {
                    let point_light = &self.in_band[*index].columns;
                    let strength = point_light.strength(column, t, squared_steps[column], surface.is_masked);
                    let strength = mask_of(simd, pixels[column]).select(strength, f32x16::splat(simd, 0.0));
                    light = light + Vec3x16::splat(simd, point_light.colour) * strength;
                }

                let block = first_block + column * pitch + tile;
                let texels = u8x16::load_array_ref(simd, &all_texels[block]);
                let colours = look_up_colours(paint.colours, texels);
                let mut offset = None;
                if let Some(colormap) = surface.colormap {
                    let shaded =
                        look_up_colours(&frame.palette.table, through(colormap, sector.shades, texels));
                    let exact = colours * brightness_of(sector.shades);
                    offset = Some((shaded - exact).times(Vec3x16::splat(simd, surface.tint)));
                }
                let pixels = paint.pixels_x16(texels, colours, light, offset, sector.fog);

                let mut is_drawn = mask_of(simd, covered[column]);
                if let Some(hole) = surface.hole {
                    is_drawn &= widened(texels).simd_ne(i32::from(hole));
                }
                let stored = &mut all_colours[block];
                is_drawn.select(pixels, u32x16::load_array_ref(simd, stored)).store_array(stored);
            }
        }
    }

    /// Lists the lights that reach some of the `covered` pixels of a tile.
    #[inline(always)]
    fn list_lights<S: Simd>(
        &mut self,
        surface: &LitSurface,
        band: &Band<S>,
        squared_steps: f32x16<S>,
        tile: usize,
        covered: i32x16<S>,
    ) {
        let simd = covered.simd;
        let mut first_t = f32x16::splat(simd, (tile * TILE) as i32 as f32);
        let mut last_t = first_t + (TILE - 1) as f32;
        if let SurfacePlane::Flat(horizon) = surface.plane {
            first_t = inv_depths_on(&horizon, first_t + band.below_horizon).recip();
            last_t = inv_depths_on(&horizon, last_t + band.below_horizon).recip();
        }
        let least_t = first_t.min(last_t);
        let greatest_t = first_t.max(last_t);

        self.in_tile.clear();
        for (index, LightInBand { columns, tiles, first_bits }) in self.in_band.iter().enumerate() {
            if !tiles.contains(&tile) {
                continue;
            }
            let nearest_t = f32x16::load_array_ref(simd, &columns.nearest_t);
            let along = nearest_t.max(least_t).min(greatest_t) - nearest_t;
            let squared_distance =
                along * along * squared_steps + f32x16::load_array_ref(simd, &columns.least_squared_distance);
            let is_in_range = squared_distance.simd_lt(squared_range(columns.inv_radius)).to_vector();
            let unshadowed = i32x16::load_array_ref(simd, &self.unshadowed[first_bits + tile - tiles.start]);
            let pixels = covered & unshadowed & is_in_range;
            if pixels.simd_ne(0).any_true() {
                self.in_tile.push(LightInTile { light: index, pixels: *pixels });
            }
        }
    }
}

impl LightColumns {
    /// `strength_at` for sixteen places `t` of one column.
    #[inline(always)]
    fn strength<S: Simd>(
        &self,
        column: usize,
        t: f32x16<S>,
        squared_step: f32,
        is_masked: bool,
    ) -> f32x16<S> {
        let along = t - self.nearest_t[column];
        let squared_distance = along * along * squared_step + self.least_squared_distance[column];
        let inv_distance = inv_sqrt_x16(t.simd, squared_distance);
        if is_masked {
            at_least_zero_x16(f32x16::splat(t.simd, 1.0) - squared_distance * inv_distance * self.inv_radius)
        } else {
            at_least_zero_x16(inv_distance - self.inv_radius)
        }
    }
}

impl<S: Simd> Band<S> {
    /// The columns of an area from its `first`.
    #[inline(always)]
    fn new(simd: S, view: &CameraView, surface: &LitSurface, area: ColumnRows, first: usize) -> Self {
        let left = area.left + first;
        let tops = load_rows(simd, &area.tops[first..]);
        let bottoms = load_rows(simd, &area.bottoms[first..]);
        let columns = (i32x16::from_fn(simd, |lane| lane as i32) + left as i32).to_float::<f32x16<S>>();
        let offsets = columns + (0.5 - view.centre.x);

        let mut inv_depths = f32x16::splat(simd, 1.0);
        let mut below_horizon = [0.0; TILE];
        match surface.plane {
            SurfacePlane::Upright(inv_depth) => {
                inv_depths = offsets * inv_depth.step + inv_depth.middle;
                inv_depths = inv_depths.max(WallSetup::MIN_INV_DEPTH).min(WallSetup::MAX_INV_DEPTH);
            }
            SurfacePlane::Flat(horizon) => {
                for (lane, rows) in below_horizon.iter_mut().enumerate() {
                    *rows = horizon.row_0_below_horizon(left + lane);
                }
            }
        }
        let below_horizon = f32x16::load_array(simd, below_horizon);
        Self { left, offsets, tops, bottoms, rows: rows_spanned(tops, bottoms), inv_depths, below_horizon }
    }

    #[inline(always)]
    fn overlaps(&self, columns: &Range<usize>) -> bool {
        columns.start < self.left + TILE && self.left < columns.end
    }

    /// `line_in_column` for each column.
    #[inline(always)]
    fn lines(&self, view: &CameraView, surface: &LitSurface) -> (Vec3x16<S>, Vec3x16<S>) {
        let simd = self.offsets.simd;
        let level_rays = Vec3x16::splat(simd, view.forward)
            + Vec3x16::splat(simd, view.right) * (self.offsets / view.focal.x);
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

    /// Clears the bits of the pixels that a shadow covers, in some `tiles`.
    #[inline(always)]
    fn cut_out(&self, shadow: &Shadow, tiles: &Range<usize>, bits: &mut [TileBits]) {
        const MAX_ROW: f32 = 16_384.0;
        let simd = self.offsets.simd;
        let mut tops = f32x16::splat(simd, 0.0);
        for edge in shadow.upper_edges() {
            tops = (self.offsets * edge.step + edge.middle).max(tops);
        }
        let mut bottoms = f32x16::splat(simd, MAX_ROW);
        for edge in shadow.lower_edges() {
            bottoms = (self.offsets * edge.step + edge.middle).min(bottoms);
        }
        let columns = i32x16::from_fn(simd, |lane| lane as i32) + self.left as i32;
        let is_in_columns =
            columns.simd_ge(shadow.columns.start as i32) & columns.simd_lt(shadow.columns.end as i32);
        let tops = tops.min(MAX_ROW).round_ties_even().to_int::<i32x16<S>>();
        let bottoms = bottoms.max(0.0).round_ties_even().to_int::<i32x16<S>>() & is_in_columns.to_vector();

        let rows = rows_spanned(tops, bottoms);
        for tile in overlap(&(rows.start / TILE..rows.end.div_ceil(TILE)), tiles) {
            let bits = &mut bits[tile - tiles.start];
            (i32x16::load_array_ref(simd, bits) & !bits_between(tops, bottoms, tile)).store_array(bits);
        }
    }
}

impl<S: Simd> SectorLanes<S> {
    #[inline(always)]
    fn new(surface: &LitSurface, brighter: f32x16<S>, inv_depths: f32x16<S>) -> Self {
        let simd = inv_depths.simd;
        let mut shades = (f32x16::splat(simd, surface.base_shade as f32) - brighter).max(0.0).min(DARKEST);
        if !surface.has_diminishing {
            shades = f32x16::splat(simd, undiminished(surface.base_shade));
        }
        let light = Vec3x16::splat(simd, surface.tint) * brightness_of(shades);
        Self { shades, light, fog: FogLanes::new(&surface.paint.fog, inv_depths) }
    }

    /// For sixteen columns of an upright surface, as in `column_shade`.
    #[inline(always)]
    fn of_columns(surface: &LitSurface, inv_depths: f32x16<S>) -> Self {
        let brighter = (inv_depths * DIMINISHING).min(MAX_DIMINISHING);
        let whole_shades = ((brighter * 65_536.0).round_ties_even() * (1.0 / 65_536.0)).floor();
        Self::new(surface, whole_shades, inv_depths)
    }

    /// For sixteen rows of a flat, as in `slope_shade`. It also returns their depths.
    #[inline(always)]
    fn of_rows(surface: &LitSurface, inv_depths: f32x16<S>) -> (f32x16<S>, Self) {
        let depths = inv_depths.recip();
        let bands = ((depths + BAND_TOLERANCE) * (1.0 / 16.0)).floor();
        let brighter = (f32x16::splat(depths.simd, DIMINISHING / 16.0) / (bands + 1.0)).floor();
        (depths, Self::new(surface, brighter, inv_depths))
    }

    /// The values of one lane, in all of them.
    #[inline(always)]
    fn lane(&self, lane: usize) -> Self {
        let simd = self.shades.simd;
        let FogLanes { kept, added } = &self.fog;
        Self {
            shades: f32x16::splat(simd, self.shades[lane]),
            light: Vec3x16::splat(
                simd,
                Vec3::new(self.light.x[lane], self.light.y[lane], self.light.z[lane]),
            ),
            fog: FogLanes {
                kept: f32x16::splat(simd, kept[lane]),
                added: Vec3x16::splat(simd, Vec3::new(added.x[lane], added.y[lane], added.z[lane])),
            },
        }
    }
}

#[inline(always)]
fn squared_range(inv_radius: f32) -> f32 {
    let range = PointLight::RANGE_FACTOR / inv_radius;
    range * range
}

#[inline(always)]
fn brightness_of<S: Simd>(shades: f32x16<S>) -> f32x16<S> {
    (f32x16::splat(shades.simd, DARKEST) - shades) * (1.0 / DARKEST)
}

/// The 1 / depths of a flat at pixels that are this far below its horizon.
#[inline(always)]
fn inv_depths_on<S: Simd>(horizon: &Horizon, below_horizon: f32x16<S>) -> f32x16<S> {
    (below_horizon * horizon.growth_per_row).max(Horizon::MIN_INV_DEPTH)
}

/// The palette indices that a colormap gives.
#[inline(always)]
fn through<S: Simd>(colormap: &Colormap, shades: f32x16<S>, texels: u8x16<S>) -> u8x16<S> {
    let addresses = floor_to_int_x16(shades + 0.5) << 8 | widened(texels);
    let mut indices = [0; TILE];
    for (index, address) in indices.iter_mut().zip(*addresses) {
        *index = colormap.as_flattened()[address as usize % (256 * SHADES)];
    }
    u8x16::load_array(shades.simd, indices)
}

/// The first sixteen of some row numbers. Any that are missing are 0.
#[inline(always)]
fn load_rows<S: Simd>(simd: S, rows: &[u16]) -> i32x16<S> {
    let mut padded = [0; TILE];
    match rows.first_chunk() {
        Some(whole) => padded = *whole,
        None => padded[..rows.len()].copy_from_slice(rows),
    }
    let (low, high) = u16x16::load_array(simd, padded).widen();
    low.combine(high).bitcast()
}

/// The rows from the highest top to the lowest bottom, of the columns that have any.
#[inline(always)]
fn rows_spanned<S: Simd>(tops: i32x16<S>, bottoms: i32x16<S>) -> Range<usize> {
    let has_rows = tops.simd_lt(bottoms);
    let top = has_rows.select(tops, i32x16::splat(tops.simd, i32::MAX)).reduce_min();
    let bottom = (bottoms & has_rows.to_vector()).reduce_max();
    top as usize..bottom as usize
}

/// For each column, a bit for each row of a tile that is from its top to before its bottom.
#[inline(always)]
fn bits_between<S: Simd>(tops: i32x16<S>, bottoms: i32x16<S>, tile: usize) -> i32x16<S> {
    let first_row = (tile * TILE) as i32;
    let ones = i32x16::splat(tops.simd, -1);
    let from_top = ones << (tops - first_row).max(0).min(TILE as i32);
    let from_bottom = ones << (bottoms - first_row).max(0).min(TILE as i32);
    from_top & !from_bottom
}

/// The rows of a tile's column, as a mask.
#[inline(always)]
fn mask_of<S: Simd>(simd: S, bits: i32) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, u64::from(bits as u16))
}
