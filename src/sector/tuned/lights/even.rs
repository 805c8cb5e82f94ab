//! A surface that has the same light all over: no point light reaches it, and neither its shade nor its fog depends on depth.
//!
//! One set of weights then serves every pixel, so the loop can go straight down each column. That is the usual case in a WAD
//! with tints, where the colormap has already given the shades.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use glam::Vec3;

use crate::frame::{Strip, TILE};
use crate::light::brightness_of;
use crate::math::tuned::Vec3x16;
use crate::palette::tuned::look_up_pixels;
use crate::sector::features::lights::near::SurfaceLights;
use crate::sector::features::lights::surface::LitSurface;
use crate::sector::pieces::ColumnRows;

/// The tiles whose colours are looked up at once.
const RUN: usize = 4;

/// The light on a surface, if all its pixels have the same weights.
#[inline(always)]
pub fn even_light(surface: &LitSurface, lights: &SurfaceLights) -> Option<Vec3> {
    let has_one_paint =
        surface.colormap.is_none() && surface.hole.is_none() && !surface.paint.varies_by_texel();
    if !has_one_paint || !surface.paint.fog.is_clear() || !lights.list.is_empty() {
        return None;
    }
    let shade = match surface.uniform_shade {
        Some(shade) => shade,
        None if surface.base_shade == 0 => 0.0,
        None => return None,
    };
    Some(surface.tint * brightness_of(shade))
}

#[simd]
#[inline(never)]
pub fn light_evenly<S: Simd>(
    simd: S,
    surface: &LitSurface,
    light: Vec3,
    area: ColumnRows,
    strip: &mut Strip,
) {
    let paint = &surface.paint;
    let weights = paint.weights(simd, Vec3x16::splat(simd, light), f32x16::splat(simd, 1.0));
    let changes_nothing = light == Vec3::ONE && paint.opacity.is_opaque();
    let lanes = i32x16::from_fn(simd, |lane| lane as i32);
    let mut entries = [[0; TILE]; RUN];

    for (x, rows) in area.iter() {
        if rows.is_empty() {
            continue;
        }
        let span = strip.span_of(x);
        let first_tile = rows.start / TILE;
        let last_tile = (rows.end - 1) / TILE;
        let tiles = first_tile..first_tile + (last_tile + 1 - first_tile).next_multiple_of(RUN);
        let texels = &strip.pixels[span.clone()].as_chunks::<TILE>().0[tiles];
        let colours = &mut strip.colours[span].as_chunks_mut::<TILE>().0[first_tile..=last_tile];

        // Whole tiles are stored, and then the pixels above and below the column are put back.
        let last = colours.len() - 1;
        let old_first = u32x16::load_array_ref(simd, &colours[0]);
        let old_last = u32x16::load_array_ref(simd, &colours[last]);
        for (texels, colours) in texels.as_chunks::<RUN>().0.iter().zip(colours.chunks_mut(RUN)) {
            look_up_pixels(simd, paint.colours, texels.each_ref(), &mut entries);
            for (stored, entries) in colours.iter_mut().zip(&entries) {
                let entries = u32x16::load_array_ref(simd, entries);
                let pixels = if changes_nothing { entries & 0xff_ffff } else { weights.pixels(entries) };
                pixels.store_array(stored);
            }
        }
        let is_above = lanes.simd_lt((rows.start % TILE) as i32);
        is_above.select(old_first, u32x16::load_array_ref(simd, &colours[0])).store_array(&mut colours[0]);
        let is_below = lanes.simd_gt(((rows.end - 1) % TILE) as i32);
        is_below
            .select(old_last, u32x16::load_array_ref(simd, &colours[last]))
            .store_array(&mut colours[last]);
    }
}
