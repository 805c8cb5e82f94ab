//! The tuned version of `light_pixel`, for a column at a time.
//!
//! Columns and spans are cheap because each has one shade, but a point light gives each pixel its own. So a lit surface
//! is first drawn with the identity colormap, which leaves its texels in the strip. They are then lit in place.

use std::ops::Range;

use fearless_simd::{f32x8, i16x16, i32x8, prelude::*, u8x16, u8x32, u16x16};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::lit_area::lit_rect;
use crate::light::BLACK;
use crate::light::tuned::{falloff_x8, thresholds_from};
use crate::math::tuned::{LANES, at_least_zero_x8, floor_to_int_x8, inv_sqrt_x8};
use crate::math::{Rect, greater, overlap, union};
use crate::palette::tuned::{first_lanes, shuffle};
use crate::palette::{Colormap, Filter, Hue, SHADES};
use crate::sector::features::lights::shadow::SurfaceShadows;
use crate::sector::features::lights::surface::{ColumnLight, SurfaceLights};
use crate::sector::frame::SectorFrame;
use crate::view::CameraView;

/// The shades of a column's rows, before point lights.
#[derive(Clone, Copy)]
pub enum RowShades<'a> {
    Wall {
        shade: f32,
    },
    /// Each list has a value for every row.
    Flat {
        depths: &'a [[f32; 8]],
        shades: &'a [[f32; 8]],
    },
}

/// One light that reaches a column.
struct LightInRange {
    light: ColumnLight,
    /// The rows from the first that the light reaches to the last.
    rows: Range<usize>,
    /// Whether a shadow has shortened those rows or falls among them.
    is_shadowed: bool,
    /// Whether a shadow falls among them.
    has_gaps: bool,
}

/// The point lights that are in range of one column of a surface.
#[derive(Default)]
pub struct ColumnLights {
    x: usize,
    lights: Vec<LightInRange>,
    /// The hue of the surface's sector.
    tint: Hue,
    /// Each channel's share of that hue.
    tint_shares: Vec3,
    /// Whether all the light on the surface is white, and it has no shadows. Then finding each light's rows does not pay.
    is_simple: bool,
    shadows: SurfaceShadows,
    /// For each pixel, its shade times 256 plus its texel.
    addresses: Vec<[u16; 16]>,
    /// In coloured light, the number of each pixel's hue.
    hues: Vec<[u16; 16]>,
    /// For each block of eight pixels, the shades of each channel. White light has only one channel.
    shades: Vec<[f32; 8]>,
    /// For each pixel, the strength of one light, which is 0 in its shadows.
    strengths: Vec<[f32; 8]>,
    /// The numbers 0, 1, 2 and so on.
    row_numbers: Vec<[f32; 8]>,
}

impl ColumnLights {
    /// Call this for a surface before any of its columns, all of which are within `rect`.
    pub fn begin(&mut self, surface: &SurfaceLights, view: &CameraView, rect: &Rect) {
        self.tint = surface.tint;
        self.tint_shares = surface.tint.shares();
        self.shadows.find(view, surface, |light| lit_rect(surface, view, light).intersect(rect));
        let is_white =
            surface.tint == Hue::WHITE && surface.lights.iter().all(|light| light.colour == Vec3::ONE);
        self.is_simple = is_white && self.shadows.is_empty();

        let blocks = view.height / 8 + 4;
        if self.row_numbers.len() < blocks {
            self.row_numbers =
                (0..blocks as i32).map(|block| LANES.map(|lane| (8 * block + lane) as f32)).collect();
            self.shades = vec![[0.0; 8]; 3 * blocks];
            self.strengths = vec![[0.0; 8]; blocks];
            self.addresses = vec![[0; 16]; blocks];
            self.hues = vec![[0; 16]; blocks];
        }
    }

    /// Finds the lights that reach some `rows` of column `x`, and returns whether there are any.
    #[inline(always)]
    pub fn set_up(
        &mut self,
        surface: &SurfaceLights,
        view: &CameraView,
        x: usize,
        rows: &Range<usize>,
        depth: f32,
        row_shades: RowShades,
    ) -> bool {
        self.x = x;
        self.lights.clear();
        for light in surface.in_column(view, x, depth) {
            let mut in_range =
                LightInRange { light, rows: rows.clone(), is_shadowed: false, has_gaps: false };
            if !self.is_simple {
                in_range.rows = rows_in_range(&light, row_shades, rows);
                for shadow in self.shadows.rows(view, light.number, x) {
                    if in_range.rows.is_empty() {
                        break;
                    }
                    in_range.add_shadow(&shadow);
                }
            }
            if !in_range.rows.is_empty() {
                self.lights.push(in_range);
            }
        }
        !self.lights.is_empty()
    }

    /// Turns the texels in some `rows` of the column into palette indices.
    #[simd]
    #[inline(never)]
    pub fn light<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        colormap: &Colormap,
        pixels: &mut [u8],
        rows: Range<usize>,
        row_shades: RowShades,
    ) {
        // Only the rows that coloured light reaches need three channels.
        let mut coloured = 0..0;
        let is_white = |in_range: &LightInRange| in_range.light.colour == Vec3::ONE;
        if !self.is_simple && (self.tint != Hue::WHITE || !self.lights.iter().all(is_white)) {
            for in_range in &self.lights {
                coloured = union(&coloured, &in_range.rows);
            }
        }
        if !coloured.is_empty() {
            self.light_channels::<S, 3>(simd, frame, colormap, pixels, coloured.clone(), row_shades);
            self.lights.clear();
        }
        for outside in [0..coloured.start, coloured.end..usize::MAX] {
            let rows = overlap(&outside, &rows);
            if rows.is_empty() {
                continue;
            }
            self.light_channels::<S, 1>(simd, frame, colormap, pixels, rows.clone(), row_shades);
            if self.tint != Hue::WHITE {
                apply_filter(simd, frame.palette.filter(self.tint), pixels, rows);
            }
        }
    }

    /// Finds the shades of many rows with SIMD, and then looks up their colours one by one.
    ///
    /// Each step has a loop of its own. The CPU can overlap the turns of a short loop, but not those of a long one.
    #[inline(always)]
    fn light_channels<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        colormap: &Colormap,
        pixels: &mut [u8],
        rows: Range<usize>,
        row_shades: RowShades,
    ) {
        // The blocks of eight rows are rounded up to an even number, since they are rounded in pairs.
        let first_block = rows.start / 8;
        let block_count = (rows.end - 8 * first_block).div_ceil(16) * 2;
        let blocks = first_block..first_block + block_count;
        self.start_shades::<S, CHANNELS>(simd, blocks.clone(), row_shades);
        self.add_lights::<S, CHANNELS>(simd, frame.view, blocks, row_shades);
        self.round_shades::<S, CHANNELS>(simd, block_count, &pixels[8 * first_block..]);
        self.look_up_colours::<CHANNELS>(frame, colormap, pixels, rows);
    }

    /// Gives each channel of some `blocks` of rows the shade of the sector's own light.
    #[inline(always)]
    fn start_shades<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        blocks: Range<usize>,
        row_shades: RowShades,
    ) {
        let black = f32x8::splat(simd, BLACK);
        let tint = self.tint_shares;
        let (all_shades, _) = self.shades.as_chunks_mut::<CHANNELS>();
        for (block, channels) in blocks.clone().zip(&mut all_shades[..blocks.len()]) {
            let shade = match row_shades {
                RowShades::Wall { shade } => f32x8::splat(simd, shade),
                RowShades::Flat { shades, .. } => f32x8::load_array_ref(simd, &shades[block]),
            };
            for channel in 0..CHANNELS {
                let tinted = if CHANNELS == 1 { shade } else { black - (black - shade) * tint[channel] };
                channels[channel] = *tinted;
            }
        }
    }

    /// Brightens the shades of some `blocks` of rows by each light in turn.
    #[inline(always)]
    fn add_lights<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        view: &CameraView,
        blocks: Range<usize>,
        row_shades: RowShades,
    ) {
        let all_shades = &mut self.shades.as_chunks_mut::<CHANNELS>().0[..blocks.len()];
        // This is the `t` of a `ColumnLight`.
        let places = match row_shades {
            RowShades::Wall { .. } => &self.row_numbers,
            RowShades::Flat { depths, .. } => depths,
        };
        for &LightInRange { light, ref rows, is_shadowed, has_gaps } in &self.lights {
            let lit_blocks = rows.start / 8..rows.end.div_ceil(8);
            let lit_shades = &mut all_shades[lit_blocks.start - blocks.start..];
            let places_and_shades = places[lit_blocks.clone()].iter().zip(lit_shades);
            if !is_shadowed {
                for (places, shades) in places_and_shades {
                    add_light(&light, places, f32x8::splat(simd, light.strength), shades);
                }
                continue;
            }

            self.strengths[lit_blocks.clone()].fill([light.strength; 8]);
            let strengths = self.strengths.as_flattened_mut();
            strengths[8 * lit_blocks.start..rows.start].fill(0.0);
            strengths[rows.end..8 * lit_blocks.end].fill(0.0);
            if has_gaps {
                for shadow in self.shadows.rows(view, light.number, self.x) {
                    let gap = overlap(&shadow, rows);
                    if !gap.is_empty() {
                        strengths[gap].fill(0.0);
                    }
                }
            }
            for ((places, shades), strengths) in places_and_shades.zip(&self.strengths[lit_blocks]) {
                add_light(&light, places, f32x8::load_array_ref(simd, strengths), shades);
            }
        }
    }

    /// Dithers the shades, sixteen rows at a time, and finds each pixel's address in the colormap and its hue.
    #[inline(always)]
    fn round_shades<S: Simd, const CHANNELS: usize>(&mut self, simd: S, block_count: usize, texels: &[u8]) {
        let thresholds = thresholds_from(simd, self.x, 0);
        let all_shades = &self.shades.as_chunks::<CHANNELS>().0[..block_count];
        let inputs = all_shades.as_chunks::<2>().0.iter().zip(texels.as_chunks::<16>().0);
        let outputs = self.addresses.iter_mut().zip(&mut self.hues);
        for (([upper, lower], texels), (addresses, hues)) in inputs.zip(outputs) {
            let upper = RoundedLight::new(upper, thresholds);
            let lower = RoundedLight::new(lower, thresholds);
            let shades = upper.shade.saturating_narrow(lower.shade).max(0).min(SHADES as i16 - 1);
            let (low, high) = u8x16::load_array_ref(simd, texels).widen();
            *addresses = *(shades.bitcast::<u16x16<S>>() << 8 | low.combine(high));
            if CHANNELS > 1 {
                let mut hue = i16x16::splat(simd, 0);
                for (channel, weight) in Hue::WEIGHTS.into_iter().enumerate() {
                    // Clamping matters only in lanes past the end of the column, whose numbers are left over from another.
                    let steps = upper.hue_steps[channel].saturating_narrow(lower.hue_steps[channel]);
                    hue += steps.max(0).min(Hue::STEPS as i16) * weight as i16;
                }
                *hues = *hue.bitcast::<u16x16<S>>();
            }
        }
    }

    /// Writes the colours of some `rows`. It does eight at a time, past the end, and then restores those bytes.
    #[inline(always)]
    fn look_up_colours<const CHANNELS: usize>(
        &self,
        frame: &SectorFrame,
        colormap: &Colormap,
        pixels: &mut [u8],
        rows: Range<usize>,
    ) {
        let colormap = colormap.as_flattened();
        let filters = if CHANNELS > 1 { frame.palette.filters() } else { &[] };
        let pixels = &mut pixels[rows.start..rows.end + 8];
        let saved: [u8; 8] = pixels[rows.len()..].as_chunks().0[0];
        let (addresses, _) = self.addresses.as_flattened()[rows.start % 8..].as_chunks::<8>();
        let (hues, _) = self.hues.as_flattened()[rows.start % 8..].as_chunks::<8>();
        let blocks = &mut pixels.as_chunks_mut::<8>().0[..rows.len().div_ceil(8)];
        for ((block, addresses), hues) in blocks.iter_mut().zip(addresses).zip(hues) {
            for lane in 0..8 {
                let index = colormap[usize::from(addresses[lane]) % (256 * SHADES)];
                block[lane] =
                    if CHANNELS > 1 { filters[usize::from(hues[lane])][usize::from(index)] } else { index };
            }
        }
        pixels[rows.len()..].as_chunks_mut().0[0] = saved;
    }
}

impl LightInRange {
    #[inline(always)]
    fn add_shadow(&mut self, shadow: &Range<usize>) {
        let dark = overlap(shadow, &self.rows);
        if dark.is_empty() {
            return;
        }
        self.is_shadowed = true;
        if dark.start == self.rows.start {
            self.rows.start = dark.end;
        } else if dark.end == self.rows.end {
            self.rows.end = dark.start;
        } else {
            self.has_gaps = true;
        }
    }
}

/// Adds one light to the shades of eight pixels, which are at these `places` in their column.
#[inline(always)]
fn add_light<S: Simd, const CHANNELS: usize>(
    light: &ColumnLight,
    places: &[f32; 8],
    strength: f32x8<S>,
    shades: &mut [[f32; 8]; CHANNELS],
) {
    let simd = strength.simd;
    let along = f32x8::load_array_ref(simd, places) * light.step + light.start;
    let inv_distance = inv_sqrt_x8(simd, along * along + light.min_distance_squared);
    let brighter = falloff_x8(f32x8::splat(simd, 1.0), inv_distance, light.inv_radius) * strength;
    for (channel, shade) in shades.iter_mut().enumerate() {
        let brighter = if CHANNELS == 1 { brighter } else { brighter * light.colour[channel] };
        *shade = *(f32x8::load_array_ref(simd, shade) - brighter);
    }
}

/// Those of some `rows` that may be within a light's radius.
#[inline(always)]
fn rows_in_range(light: &ColumnLight, row_shades: RowShades, rows: &Range<usize>) -> Range<usize> {
    let radius = 1.01 / light.inv_radius;
    let half_chord = (radius * radius - light.min_distance_squared).sqrt();
    // These are where the column's line enters the light's sphere and where it leaves, as a `ColumnLight`'s `t`.
    let mut entry = (-half_chord - light.start) / light.step;
    let mut exit = (half_chord - light.start) / light.step;
    if let RowShades::Flat { depths, .. } = row_shades {
        // Turn those depths into rows. 1 / depth is linear in the row.
        let depths = depths.as_flattened();
        let first = depths[rows.start].recip();
        let last = depths[rows.end - 1].recip();
        if rows.len() <= 16 || first == last {
            return rows.clone();
        }
        let rows_per_unit = (rows.len() - 1) as f32 / (last - first);
        let row_at = |depth: f32| rows.start as f32 + (greater(depth, 1e-6).recip() - first) * rows_per_unit;
        entry = row_at(entry);
        exit = row_at(exit);
    }
    let top = if entry < exit { entry } else { exit };
    let bottom = if entry < exit { exit } else { entry };
    overlap(rows, &((top - 1.0) as usize..(bottom + 2.0) as usize))
}

/// The light on eight pixels, dithered to whole numbers. None of them is clamped yet.
struct RoundedLight<S: Simd> {
    shade: i32x8<S>,
    /// The steps of red, green and blue in the light's hue.
    hue_steps: [i32x8<S>; 3],
}

impl<S: Simd> RoundedLight<S> {
    #[inline(always)]
    fn new<const CHANNELS: usize>(shades: &[[f32; 8]; CHANNELS], thresholds: f32x8<S>) -> Self {
        let simd = thresholds.simd;
        if CHANNELS == 1 {
            let shade = (f32x8::load_array_ref(simd, &shades[0]) + thresholds).to_int();
            return Self { shade, hue_steps: [i32x8::splat(simd, 0); 3] };
        }
        // A shade under 0 is as bright as 0. The bits of the others, as integers, are in the same order as they are.
        // `map` is not used here, because the compiler may not inline it, and then each SIMD operation in it is a call.
        let red = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[0]));
        let green = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[1]));
        let blue = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[2]));
        let least_bits =
            red.bitcast::<i32x8<S>>().min(green.bitcast::<i32x8<S>>()).min(blue.bitcast::<i32x8<S>>());
        let brightest: f32x8<S> = least_bits.bitcast();

        let black = f32x8::splat(simd, BLACK);
        let scale = f32x8::splat(simd, Hue::STEPS.into()) / (black - brightest);
        let hue_steps = [
            floor_to_int_x8((black - red) * scale + thresholds),
            floor_to_int_x8((black - green) * scale + thresholds),
            floor_to_int_x8((black - blue) * scale + thresholds),
        ];
        Self { shade: floor_to_int_x8(brightest + thresholds), hue_steps }
    }
}

/// Filters some `rows` of a column of palette indices.
#[simd]
#[inline(never)]
pub fn apply_filter<S: Simd>(simd: S, filter: &Filter, pixels: &mut [u8], rows: Range<usize>) {
    for y in rows.clone().step_by(32) {
        let block = &mut pixels[y..y + 32];
        let indices = u8x32::from_slice(simd, block);
        let filtered = shuffle(filter, 256, indices);
        first_lanes(simd, rows.end - y).select(filtered, indices).store_slice(block);
    }
}
