//! The tuned version of `SurfaceLights::brighten`.
//!
//! Columns and spans are cheap because each has one shade, but a point light gives each pixel its own. So a lit surface
//! is first drawn with the identity colormap, which leaves its texels in the strip. A second pass then lights them in place.

use std::ops::Range;

use fearless_simd::{f32x8, i16x16, i32x8, prelude::*, u8x16, u8x32, u16x16};
use fearless_simd_macros::simd;
use glam::Vec3;

use crate::light::BLACK;
use crate::light::tuned::{falloff_x8, thresholds_from};
use crate::math::tuned::{LANES, at_least_zero_x8, floor_to_int_x8, inv_sqrt_x8};
use crate::math::{Rect, greater, overlap, union};
use crate::palette::tuned::{first_lanes, shuffle};
use crate::palette::{Colormap, Filter, Hue, SHADES};
use crate::sector::frame::SectorFrame;
use crate::sector::lights::{ColumnLight, SurfaceLights};
use crate::sector::shadow::SurfaceShadows;
use crate::view::View;

/// The shades of a column's rows, before point lights.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Wall {
        shade: f32,
    },
    /// Each list has a value for every row.
    Plane {
        depths: &'a [[f32; 8]],
        shades: &'a [[f32; 8]],
    },
}

/// One light, and the rows from the first that it reaches to the last.
struct Reach {
    light: ColumnLight,
    rows: Range<usize>,
    /// Whether a shadow has shortened those rows or falls among them, and whether one falls among them.
    is_shadowed: bool,
    has_gaps: bool,
}

/// The point lights that are in range of one column of a surface.
#[derive(Default)]
pub struct ColumnLights {
    x: usize,
    lights: Vec<Reach>,
    /// The surface's tint, and each channel's share of it.
    tint: (Hue, Vec3),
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
    row_numbers: Vec<[f32; 8]>,
}

impl ColumnLights {
    /// Call this for a surface before any of its columns, all of which are within `rect`.
    pub fn begin(&mut self, surface: &SurfaceLights, view: &View, rect: &Rect) {
        self.tint = (surface.tint, surface.tint.shares());
        surface.find_shadows(view, rect, &mut self.shadows);
        self.is_simple = surface.is_white() && self.shadows.is_empty();
        if self.row_numbers.len() < view.height / 8 + 4 {
            let blocks = view.height / 8 + 4;
            self.row_numbers =
                Vec::from_iter((0..blocks).map(|block| LANES.map(|row| (8 * block as i32 + row) as f32)));
            (self.shades, self.strengths) = (vec![[0.0; 8]; 3 * blocks], vec![[0.0; 8]; blocks]);
            (self.addresses, self.hues) = (vec![[0; 16]; blocks], vec![[0; 16]; blocks]);
        }
    }

    /// Returns whether any light reaches some `rows` of column `x`.
    #[inline(always)]
    pub fn set_up(
        &mut self,
        surface: &SurfaceLights,
        view: &View,
        (x, rows): (usize, &Range<usize>),
        depth: f32,
        by_row: Rows,
    ) -> bool {
        self.x = x;
        self.lights.clear();
        for light in surface.in_column(view, x, depth) {
            let mut reach = Reach { light, rows: rows.clone(), is_shadowed: false, has_gaps: false };
            if !self.is_simple {
                reach.rows = rows_in_range(&light, by_row, rows);
                for dark in self.shadows.rows(view, light.number, x) {
                    let (dark, lit) = (overlap(&dark, &reach.rows), &mut reach.rows);
                    match (dark.is_empty(), dark.start == lit.start, dark.end == lit.end) {
                        _ if Range::is_empty(lit) => break,
                        (true, ..) => continue,
                        (_, true, _) => lit.start = dark.end,
                        (_, _, true) => lit.end = dark.start,
                        _ => reach.has_gaps = true,
                    }
                    reach.is_shadowed = true;
                }
            }
            if !reach.rows.is_empty() {
                self.lights.push(reach);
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
        by_row: Rows,
    ) {
        if self.is_simple {
            return self.light_channels::<S, 1>(simd, frame, colormap, pixels, rows, by_row);
        }
        // Only the rows that coloured light reaches need three channels.
        let (tint, _) = self.tint;
        let is_white = tint == Hue::WHITE && self.lights.iter().all(|own| own.light.colour == Vec3::ONE);
        let coloured = self.lights.iter().filter(|_| !is_white).fold(0..0, |all, own| union(&all, &own.rows));
        if !coloured.is_empty() {
            self.light_channels::<S, 3>(simd, frame, colormap, pixels, coloured.clone(), by_row);
            self.lights.clear();
        }
        for others in [0..coloured.start, coloured.end..usize::MAX].map(|others| overlap(&others, &rows)) {
            if !others.is_empty() {
                self.light_channels::<S, 1>(simd, frame, colormap, pixels, others.clone(), by_row);
                if tint != Hue::WHITE {
                    apply_filter(simd, frame.palette.filter(tint), pixels, others);
                }
            }
        }
    }

    /// It finds the shades of many rows with SIMD, and then looks up their colours one by one.
    #[inline(always)]
    fn light_channels<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        colormap: &Colormap,
        pixels: &mut [u8],
        rows: Range<usize>,
        by_row: Rows,
    ) {
        let blocks = rows.start / 8..rows.start / 8 + (rows.end - rows.start / 8 * 8).div_ceil(16) * 2;
        // Each step has a loop of its own. The CPU can overlap the turns of a short loop, but not those of a long one.
        let (shades, tint, black) = (
            &mut self.shades.as_chunks_mut::<CHANNELS>().0[..blocks.len()],
            self.tint.1,
            f32x8::splat(simd, BLACK),
        );
        for (block, shades) in blocks.clone().zip(&mut *shades) {
            let own = match by_row {
                Rows::Wall { shade } => f32x8::splat(simd, shade),
                Rows::Plane { shades, .. } => f32x8::load_array_ref(simd, &shades[block]),
            };
            for channel in 0..CHANNELS {
                shades[channel] = *if CHANNELS == 1 { own } else { black - (black - own) * tint[channel] };
            }
        }
        let ts = if let Rows::Plane { depths, .. } = by_row { depths } else { &self.row_numbers };
        for &Reach { light, rows: ref lit, is_shadowed, has_gaps } in &self.lights {
            let own = lit.start / 8..lit.end.div_ceil(8);
            let blocks = ts[own.clone()].iter().zip(&mut shades[own.start - blocks.start..]);
            if !is_shadowed {
                for (t, shades) in blocks {
                    add_light(&light, t, f32x8::splat(simd, light.strength), shades);
                }
                continue;
            }
            self.strengths[own.clone()].fill([light.strength; 8]);
            let strengths = self.strengths.as_flattened_mut();
            strengths[8 * own.start..lit.start].fill(0.0);
            strengths[lit.end..8 * own.end].fill(0.0);
            if has_gaps {
                let gaps =
                    self.shadows.rows(frame.view, light.number, self.x).map(|dark| overlap(&dark, lit));
                gaps.filter(|dark| !dark.is_empty()).for_each(|dark| strengths[dark].fill(0.0));
            }
            for ((t, shades), strengths) in blocks.zip(&self.strengths[own]) {
                add_light(&light, t, f32x8::load_array_ref(simd, strengths), shades);
            }
        }
        let (dither, texels) =
            (thresholds_from(simd, self.x, 0), pixels[8 * blocks.start..].as_chunks::<16>().0);
        for ((([upper, lower], texels), addresses), hues) in
            shades.as_chunks().0.iter().zip(texels).zip(&mut self.addresses).zip(&mut self.hues)
        {
            let (upper, lower) =
                (round_x8::<S, CHANNELS>(upper, dither), round_x8::<S, CHANNELS>(lower, dither));
            let shades = upper[0].saturating_narrow(lower[0]).max(0).min(SHADES as i16 - 1);
            let (low, high) = u8x16::load_array_ref(simd, texels).widen();
            *addresses = *(shades.bitcast::<u16x16<S>>() << 8 | low.combine(high));
            if CHANNELS > 1 {
                let mut sum = i16x16::splat(simd, 0);
                for (channel, weight) in (1..).zip(Hue::WEIGHTS) {
                    // Clamping matters only in lanes past the end of the column, whose numbers are left over from another.
                    let steps = upper[channel].saturating_narrow(lower[channel]);
                    sum += steps.max(0).min(Hue::STEPS as i16) * weight as i16;
                }
                *hues = *sum.bitcast::<u16x16<S>>();
            }
        }
        // Eight at a time, past the end, and then those bytes are restored.
        let (colormap, pixels) = (colormap.as_flattened(), &mut pixels[rows.start..rows.end + 8]);
        let (saved, filters): ([u8; 8], _) =
            (pixels[rows.len()..].as_chunks().0[0], if CHANNELS > 1 { frame.palette.filters() } else { &[] });
        let [addresses, hues] = [&self.addresses, &self.hues]
            .map(|list| list.as_flattened()[rows.start % 8..].as_chunks::<8>().0);
        for ((pixels, addresses), hues) in
            pixels.as_chunks_mut::<8>().0[..rows.len().div_ceil(8)].iter_mut().zip(addresses).zip(hues)
        {
            for ((pixel, &address), &hue) in pixels.iter_mut().zip(addresses).zip(hues) {
                let index = colormap[usize::from(address) % (256 * SHADES)];
                *pixel = if CHANNELS > 1 { filters[usize::from(hue)][usize::from(index)] } else { index };
            }
        }
        pixels[rows.len()..].as_chunks_mut().0[0] = saved;
    }
}

/// Adds one light to the shades of eight pixels.
#[inline(always)]
fn add_light<S: Simd, const CHANNELS: usize>(
    light: &ColumnLight,
    t: &[f32; 8],
    strength: f32x8<S>,
    shades: &mut [[f32; 8]; CHANNELS],
) {
    let simd = strength.simd;
    let along = f32x8::load_array_ref(simd, t) * light.step + light.start;
    let inv_distance = inv_sqrt_x8(simd, along * along + light.min_distance_squared);
    let added = falloff_x8(f32x8::splat(simd, 1.0), inv_distance, light.inv_radius) * strength;
    for (channel, shade) in shades.iter_mut().enumerate() {
        let added = if CHANNELS == 1 { added } else { added * light.colour[channel] };
        *shade = *(f32x8::load_array_ref(simd, shade) - added);
    }
}

/// Those of some `rows` that may be within a light's radius.
#[inline(always)]
fn rows_in_range(light: &ColumnLight, by_row: Rows, rows: &Range<usize>) -> Range<usize> {
    let radius = 1.01 / light.inv_radius;
    let half_chord = (radius * radius - light.min_distance_squared).sqrt();
    let mut ends = [-half_chord, half_chord].map(|along| (along - light.start) / light.step);
    if let Rows::Plane { depths, .. } = by_row {
        // 1 / depth is linear in the row.
        let [first, last] = [rows.start, rows.end - 1].map(|y| depths.as_flattened()[y].recip());
        if rows.len() <= 16 || first == last {
            return rows.clone();
        }
        let rows_per_unit = (rows.len() - 1) as f32 / (last - first);
        ends = ends.map(|depth| rows.start as f32 + (greater(depth, 1e-6).recip() - first) * rows_per_unit);
    }
    let [top, bottom] = if ends[0] < ends[1] { ends } else { [ends[1], ends[0]] };
    overlap(rows, &((top - 1.0) as usize..(bottom + 2.0) as usize))
}

/// For eight pixels with these `shades`: the dithered shade, and the steps of each channel of the hue. None is yet clamped.
#[inline(always)]
fn round_x8<S: Simd, const CHANNELS: usize>(
    shades: &[[f32; 8]; CHANNELS],
    dither: f32x8<S>,
) -> [i32x8<S>; 4] {
    let (simd, black) = (dither.simd, f32x8::splat(dither.simd, BLACK));
    if CHANNELS == 1 {
        return [(f32x8::load_array_ref(simd, &shades[0]) + dither).to_int(); 4];
    }
    // A shade under 0 is as bright as 0. The bits of the others, as integers, are in the same order as they are.
    // `map` is not used here, because the compiler may not inline it, and then each SIMD operation in it is a call.
    let red = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[0]));
    let green = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[1]));
    let blue = at_least_zero_x8(f32x8::load_array_ref(simd, &shades[2]));
    let shade: f32x8<S> =
        red.bitcast::<i32x8<S>>().min(green.bitcast::<i32x8<S>>()).min(blue.bitcast::<i32x8<S>>()).bitcast();
    let scale = f32x8::splat(simd, Hue::STEPS.into()) / (black - shade);
    [
        floor_to_int_x8(shade + dither),
        floor_to_int_x8((black - red) * scale + dither),
        floor_to_int_x8((black - green) * scale + dither),
        floor_to_int_x8((black - blue) * scale + dither),
    ]
}

/// Filters some `rows` of a column of palette indices.
#[inline(always)]
pub fn apply_filter<S: Simd>(simd: S, filter: &Filter, pixels: &mut [u8], rows: Range<usize>) {
    for row in rows.clone().step_by(32) {
        let block = &mut pixels[row..row + 32];
        let indices = u8x32::from_slice(simd, block);
        first_lanes(simd, rows.end - row).select(shuffle(filter, 256, indices), indices).store_slice(block);
    }
}
