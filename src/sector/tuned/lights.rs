//! The tuned version of `SurfaceLights::brighten`.
//!
//! Columns and spans are cheap because each has one shade, but a point light gives each pixel its own. So a lit surface
//! is first drawn with the identity colormap, which leaves its texels in the strip. A second pass then lights them in place.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u8x16, u16x16};
use fearless_simd_macros::simd;

use crate::light::tuned::{falloff_x8, thresholds_from};
use crate::math::tuned::{LANES, inv_sqrt_x8};
use crate::palette::{Colormap, SHADES};
use crate::sector::lights::{ColumnLight, SurfaceLights};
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

/// The point lights that are in range of one column of a surface.
#[derive(Default)]
pub struct ColumnLights {
    lights: Vec<ColumnLight>,
    /// For each pixel, its shade times 256 plus its texel.
    addresses: Vec<[u16; 16]>,
    shades: Vec<[f32; 8]>,
    row_numbers: Vec<[f32; 8]>,
}

impl ColumnLights {
    /// Returns whether any light comes near enough to column `x`.
    pub fn set_up(&mut self, surface: &SurfaceLights, view: &View, x: usize, depth: f32) -> bool {
        self.lights.clear();
        surface.in_column(view, x, depth).for_each(|light| self.lights.push(light));
        !self.lights.is_empty()
    }

    /// Turns the texels in some `rows` of a column into palette indices. It finds the shades of many rows with SIMD,
    /// and then looks up their colours one by one.
    #[simd]
    #[inline(never)]
    pub fn light<S: Simd>(
        &mut self,
        simd: S,
        colormap: &Colormap,
        pixels: &mut [u8],
        x: usize,
        rows: Range<usize>,
        by_row: Rows,
    ) {
        let blocks = rows.start / 8..rows.start / 8 + (rows.end - rows.start / 8 * 8).div_ceil(16) * 2;
        if self.row_numbers.len() < blocks.end {
            self.row_numbers = Vec::from_iter(
                (0..2 * blocks.end).map(|block| LANES.map(|row| (8 * block as i32 + row) as f32)),
            );
            self.shades.resize(2 * blocks.end, [0.0; 8]);
            self.addresses.resize(blocks.end + 1, [0; 16]);
        }
        // Each step has a loop of its own. The CPU can overlap the turns of a short loop, but not those of a long one.
        let shades = &mut self.shades[..blocks.len()];
        let ts = match by_row {
            Rows::Wall { shade } => {
                shades.fill([shade; 8]);
                &self.row_numbers[blocks.clone()]
            }
            Rows::Plane { depths, shades: own } => {
                shades.iter_mut().zip(&own[blocks.clone()]).for_each(|(shade, own)| *shade = *own);
                &depths[blocks.clone()]
            }
        };
        for light in &self.lights {
            for (t, shade) in ts.iter().zip(&mut *shades) {
                let along = f32x8::load_array_ref(simd, t) * light.step + light.start;
                let inv_distance = inv_sqrt_x8(simd, along * along + light.min_distance_squared);
                let added =
                    falloff_x8(f32x8::splat(simd, 1.0), inv_distance, light.inv_radius) * light.strength;
                *shade = *(f32x8::load_array_ref(simd, shade) - added);
            }
        }
        let (dither, texels) = (thresholds_from(simd, x, 0), pixels[8 * blocks.start..].as_chunks::<16>().0);
        for (([upper, lower], texels), addresses) in
            shades.as_chunks().0.iter().zip(texels).zip(&mut self.addresses)
        {
            let (upper, lower) =
                (f32x8::load_array_ref(simd, upper) + dither, f32x8::load_array_ref(simd, lower) + dither);
            let shades =
                upper.to_int::<i32x8<S>>().saturating_narrow(lower.to_int()).max(0).min(SHADES as i16 - 1);
            let (low, high) = u8x16::load_array_ref(simd, texels).widen();
            *addresses = *(shades.bitcast::<u16x16<S>>() << 8 | low.combine(high));
        }
        // Eight at a time, past the end, and then those bytes are restored.
        let (colormap, pixels) = (colormap.as_flattened(), &mut pixels[rows.start..rows.end + 8]);
        let saved: [u8; 8] = pixels[rows.len()..].as_chunks().0[0];
        let addresses = self.addresses.as_flattened()[rows.start % 8..].as_chunks::<8>().0;
        for (pixels, addresses) in
            pixels.as_chunks_mut::<8>().0[..rows.len().div_ceil(8)].iter_mut().zip(addresses)
        {
            for (pixel, &address) in pixels.iter_mut().zip(addresses) {
                *pixel = colormap[usize::from(address)];
            }
        }
        pixels[rows.len()..].as_chunks_mut().0[0] = saved;
    }
}
