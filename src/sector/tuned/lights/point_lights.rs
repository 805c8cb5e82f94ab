//! The point lights of a band. What each needs is worked out for all sixteen columns at once, and so are its shadows.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::Vec3;

use super::band::{Band, bits_between, inv_depths_on, rows_spanned};
use crate::frame::TILE;
use crate::light::PointLight;
use crate::math::overlap;
use crate::math::tuned::{Limits, Vec3x16, inv_sqrt_lanes, mask_of_bits};
use crate::sector::features::lights::near::SurfaceLights;
use crate::sector::features::lights::shadow::ProjectedEdge;
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane};
use crate::view::CameraView;

/// A bit for each pixel of a tile. Each lane is a column, and its low sixteen bits are the rows.
type TileBits = [i32; TILE];

/// A light that reaches some of the band's columns. `strength_at` explains the names.
struct BandLight {
    nearest_t: [f32; TILE],
    least_squared_distance: [f32; TILE],
    colour: Vec3,
    inv_radius: f32,
    squared_range: f32,
    /// The tiles that it may reach, counted from the top of the frame.
    tiles: Range<usize>,
    /// Where those tiles start in [`BandLights::unshadowed`]. It is 0 if the light has no shadows in the band.
    first_bits: usize,
}

/// A light that reaches some pixels of the current tile.
struct TileLight {
    /// An index into [`BandLights::in_band`].
    light: usize,
    /// An index into [`BandLights::unshadowed`].
    bits: usize,
}

#[derive(Default)]
pub struct BandLights {
    /// The squared length of each column's direction.
    squared_steps: [f32; TILE],
    in_band: Vec<BandLight>,
    /// The pixels that are in no shadow: first a tile that has none, and then each tile of each light that has any.
    unshadowed: Vec<TileBits>,
    in_tile: Vec<TileLight>,
    /// For each of the surface's shadows, a bit for each of sixteen bands that it may fall on.
    shadow_bands: Vec<u16>,
}

impl BandLights {
    /// Finds which of the sixteen bands from column `left` each shadow may fall on. An edge is straight, so within a band it
    /// is highest and lowest at the two ends.
    #[inline(always)]
    pub fn find_shadow_bands<S: Simd>(
        &mut self,
        simd: S,
        view: &CameraView,
        lights: &SurfaceLights,
        columns: Range<usize>,
    ) {
        self.shadow_bands.clear();
        self.shadow_bands.resize(lights.shadows.len(), u16::MAX);
        if columns.len() <= 2 * TILE {
            return;
        }
        let left_offsets =
            f32x16::from_fn(simd, |band| (band * TILE) as f32) + view.column_offset(columns.start);
        let right_offsets = left_offsets + (TILE - 1) as f32;
        for light in &lights.list {
            for shadow in light.shadows.clone() {
                let mut tops = f32x16::splat(simd, light.rect.rows.start as i32 as f32);
                let mut bottoms = f32x16::splat(simd, light.rect.rows.end as i32 as f32);
                for edge in &lights.edges[lights.shadows[shadow].clone()] {
                    let at_left = left_offsets * edge.row.step + edge.row.middle;
                    let at_right = right_offsets * edge.row.step + edge.row.middle;
                    tops = (at_left.at_most(at_right) + edge.added_to_top).at_least(tops);
                    bottoms = (at_left.at_least(at_right) + edge.added_to_bottom).at_most(bottoms);
                }
                self.shadow_bands[shadow] = tops.simd_lt(bottoms).to_bitmask() as u16;
            }
        }
    }

    /// Lists the lights that reach a band, which has this `number` among the sixteen.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        view: &CameraView,
        surface: &LitSurface,
        lights: &SurfaceLights,
        band: &Band<S>,
        number: usize,
    ) {
        self.in_band.clear();
        if lights.list.is_empty() {
            return;
        }
        let simd = band.offsets.simd;
        self.unshadowed.clear();
        self.unshadowed.push([-1; TILE]);
        let (origins, directions) = band.lines(view, surface);
        let squared_steps = directions.dot(directions);
        let scales = f32x16::splat(simd, -1.0) / squared_steps;
        self.squared_steps = *squared_steps;

        for light in &lights.list {
            let rows = overlap(&light.rect.rows, &band.rows);
            if rows.is_empty() || overlap(&light.rect.columns, &(band.left..band.left + TILE)).is_empty() {
                continue;
            }
            let offsets = origins - Vec3x16::splat(simd, light.position);
            let nearest_t = offsets.dot(directions) * scales;
            let nearest = offsets + directions * nearest_t;
            let least_squared_distance = nearest.dot(nearest);
            let squared_range = (PointLight::RANGE_FACTOR / light.inv_radius).powi(2);
            if !least_squared_distance.simd_lt(squared_range).any_true() {
                continue;
            }

            let tiles = rows.start / TILE..rows.end.div_ceil(TILE);
            let mut first_bits = 0;
            let shadow_bands = &self.shadow_bands[light.shadows.clone()];
            for (edges, bands) in lights.shadows[light.shadows.clone()].iter().zip(shadow_bands) {
                if bands >> number & 1 == 0 {
                    continue;
                }
                let (tops, bottoms) = shadow_rows(&lights.edges[edges.clone()], band);
                if !tops.simd_lt(bottoms).any_true() {
                    continue;
                }
                if first_bits == 0 {
                    first_bits = self.unshadowed.len();
                    self.unshadowed.resize(first_bits + tiles.len(), [-1; TILE]);
                }
                let dark = rows_spanned(tops, bottoms);
                for tile in overlap(&(dark.start / TILE..dark.end.div_ceil(TILE)), &tiles) {
                    let bits = &mut self.unshadowed[first_bits + tile - tiles.start];
                    (i32x16::load_array_ref(simd, bits) & !bits_between(tops, bottoms, tile))
                        .store_array(bits);
                }
            }
            self.in_band.push(BandLight {
                nearest_t: *nearest_t,
                least_squared_distance: *least_squared_distance,
                colour: light.colour,
                inv_radius: light.inv_radius,
                squared_range,
                tiles,
                first_bits,
            });
        }
    }

    /// Lists the lights that reach some of the `covered` pixels of a tile. Returns a bit for each column whose shadows
    /// differ from those of the column before it.
    #[inline(always)]
    pub fn start_tile<S: Simd>(
        &mut self,
        surface: &LitSurface,
        band: &Band<S>,
        tile: usize,
        covered: i32x16<S>,
    ) -> u64 {
        self.in_tile.clear();
        if self.in_band.is_empty() {
            return 0;
        }
        let simd = covered.simd;
        let mut first_t = f32x16::splat(simd, (tile * TILE) as i32 as f32);
        let mut last_t = first_t + (TILE - 1) as f32;
        if let SurfacePlane::Flat(_) = surface.plane {
            first_t = inv_depths_on(surface, first_t + band.below_horizon).recip();
            last_t = inv_depths_on(surface, last_t + band.below_horizon).recip();
        }
        let least_t = first_t.at_most(last_t);
        let greatest_t = first_t.at_least(last_t);
        let squared_steps = f32x16::load_array_ref(simd, &self.squared_steps);

        let mut differences = i32x16::splat(simd, 0);
        for (index, light) in self.in_band.iter().enumerate() {
            if !light.tiles.contains(&tile) {
                continue;
            }
            let nearest_t = f32x16::load_array_ref(simd, &light.nearest_t);
            let along = nearest_t.at_least(least_t).at_most(greatest_t) - nearest_t;
            let squared_distance =
                along * along * squared_steps + f32x16::load_array_ref(simd, &light.least_squared_distance);
            let bits = if light.first_bits == 0 { 0 } else { light.first_bits + tile - light.tiles.start };
            let unshadowed = i32x16::load_array_ref(simd, &self.unshadowed[bits]);
            if (squared_distance.simd_lt(light.squared_range) & (covered & unshadowed).simd_ne(0)).any_true()
            {
                self.in_tile.push(TileLight { light: index, bits });
                differences |= unshadowed ^ unshadowed.rotate_elements_right::<1>();
            }
        }
        differences.simd_ne(0).to_bitmask()
    }

    #[inline(always)]
    pub fn reach_tile(&self) -> bool {
        !self.in_tile.is_empty()
    }

    /// Adds the lights to the `sum` of one `column` of the tile, whose pixels are at these places `t`.
    #[inline(always)]
    pub fn add_to<S: Simd>(
        &self,
        mut sum: Vec3x16<S>,
        column: usize,
        t: f32x16<S>,
        is_masked: bool,
    ) -> Vec3x16<S> {
        let simd = t.simd;
        for &TileLight { light, bits } in &self.in_tile {
            let light = &self.in_band[light];
            let along = t - light.nearest_t[column];
            let squared_distance =
                along * along * self.squared_steps[column] + light.least_squared_distance[column];
            let inv_distance = inv_sqrt_lanes(simd, squared_distance);
            let strength = if is_masked {
                f32x16::splat(simd, 1.0) - squared_distance * inv_distance * light.inv_radius
            } else {
                inv_distance - light.inv_radius
            };
            let is_lit = mask_of_bits(simd, self.unshadowed[bits][column] as u16);
            let strength = is_lit.select(strength.at_least(0.0), f32x16::splat(simd, 0.0));
            sum = sum + Vec3x16::splat(simd, light.colour) * strength;
        }
        sum
    }
}

/// In each column of a band, the first of its rows that is in the shadow with these `edges`, and the row after the last.
#[inline(always)]
fn shadow_rows<S: Simd>(edges: &[ProjectedEdge], band: &Band<S>) -> (i32x16<S>, i32x16<S>) {
    let first_rows = band.tops.to_float::<f32x16<S>>();
    let end_rows = band.bottoms.to_float::<f32x16<S>>();
    let mut tops = first_rows;
    let mut bottoms = end_rows;
    for edge in edges {
        let rows = band.offsets * edge.row.step + edge.row.middle;
        tops = (rows + edge.added_to_top).at_least(tops);
        bottoms = (rows + edge.added_to_bottom).at_most(bottoms);
    }
    (
        tops.at_most(end_rows).round_ties_even().to_int(),
        bottoms.at_least(first_rows).round_ties_even().to_int(),
    )
}
