//! A surface whose light does not change down a column: a wall or a sprite that no point light reaches, or a flat that has
//! the same light all over. Most flats of a WAD do, because their colormaps have already given them their shades.
//!
//! One set of weights then serves a whole column, so the loop goes straight down it, four tiles at a time.

use std::ops::Range;

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u8x64, u32x16};
use fearless_simd_macros::simd;
use glam::Vec3;

use crate::frame::{Strip, TILE};
use crate::light::brightness_of;
use crate::light::tuned::Weights;
use crate::math::tuned::Vec3x16;
use crate::palette::tuned::{look_up_pixels, shuffle, widened};
use crate::palette::{CLEAR, ColourTable, Pixel};
use crate::sector::features::lights::near::SurfaceLights;
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane, columns_per_sample};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;

/// How many tiles have their colours looked up at once.
const RUN: usize = 4;

/// Whether [`light_columns`] can light a surface.
#[inline(always)]
pub fn is_even_down_columns(surface: &LitSurface, lights: &SurfaceLights) -> bool {
    let is_even = match surface.plane {
        SurfacePlane::Upright(_) => true,
        SurfacePlane::Flat(_) => surface.colormap.is_none() && has_one_set_of_weights(surface),
    };
    is_even && lights.list.is_empty() && !surface.paint.varies_by_texel()
}

/// Whether the weights are the same at every depth. A colormap takes the shade out of them.
#[inline(always)]
fn has_one_set_of_weights(surface: &LitSurface) -> bool {
    let has_one_shade = surface.uniform_shade.is_some() || surface.base_shade == 0;
    surface.paint.fog.is_clear() && (has_one_shade || surface.colormap.is_some())
}

/// What turns the texels of one column into colours.
struct ColumnColouring<'a, S: Simd> {
    /// The row of the colormap that the texels go through first, if any.
    colormap_row: Option<&'a [u8; 256]>,
    colours: &'a ColourTable,
    /// `None` if the colours stay as they are.
    weights: Option<Weights<S, f32x16<S>>>,
}

#[simd]
#[inline(never)]
pub fn light_columns<S: Simd>(
    simd: S,
    frame: &SectorFrame,
    surface: &LitSurface,
    area: ColumnRows,
    strip: &mut Strip,
) {
    let view = frame.view;
    let sample_width = columns_per_sample(view);
    let weights_vary = !has_one_set_of_weights(surface);
    let colours = if surface.colormap.is_some() { &frame.palette.table } else { surface.paint.colours };
    let mut paint = ColumnColouring { colormap_row: None, colours, weights: None };
    let mut weighed_x = None;

    for (x, rows) in area.iter() {
        if rows.is_empty() {
            continue;
        }
        let sample_x = if weights_vary { (x & !(sample_width - 1)) + sample_width / 2 } else { 0 };
        if weighed_x != Some(sample_x) {
            weighed_x = Some(sample_x);
            paint.weights = weights_at(simd, surface, surface.inv_depth_at(view, sample_x, 0));
        }
        if let Some(colormap) = surface.colormap {
            let shade = surface.shade_at(surface.inv_depth_at(view, x, 0));
            paint.colormap_row = Some(&colormap[(shade + 0.5) as usize]);
        }
        let span = strip.span_of(x);
        light_column(simd, surface, &paint, rows, &strip.pixels[span.clone()], &mut strip.colours[span]);
    }
}

#[inline(always)]
fn weights_at<S: Simd>(simd: S, surface: &LitSurface, inv_depth: f32) -> Option<Weights<S, f32x16<S>>> {
    let paint = &surface.paint;
    let mut light = surface.tint;
    if surface.colormap.is_none() {
        light *= brightness_of(surface.shade_at(inv_depth));
    }
    if light == Vec3::ONE && paint.fog.is_clear() && paint.opacity.is_opaque() {
        return None;
    }
    let kept = f32x16::splat(simd, paint.fog.kept(inv_depth));
    Some(paint.weights(simd, Vec3x16::splat(simd, light), kept))
}

/// Stores whole tiles, and then puts back the pixels that are above and below the `rows`.
#[inline(always)]
fn light_column<S: Simd>(
    simd: S,
    surface: &LitSurface,
    paint: &ColumnColouring<S>,
    rows: Range<usize>,
    texels: &[u8],
    colours: &mut [Pixel],
) {
    let tiles = rows.start / TILE..rows.end.div_ceil(TILE);
    let (texel_runs, _) = texels[tiles.start * TILE..].as_chunks::<{ RUN * TILE }>();
    let colours = &mut colours.as_chunks_mut::<TILE>().0[tiles];
    let last = colours.len() - 1;
    let old_first = u32x16::load_array_ref(simd, &colours[0]);
    let old_last = u32x16::load_array_ref(simd, &colours[last]);

    for (texels, colours) in texel_runs.iter().zip(colours.chunks_mut(RUN)) {
        light_run(simd, surface, paint, texels, colours);
    }

    let lanes = i32x16::from_fn(simd, |lane| lane as i32);
    let is_above = lanes.simd_lt((rows.start % TILE) as i32);
    is_above.select(old_first, u32x16::load_array_ref(simd, &colours[0])).store_array(&mut colours[0]);
    let is_below = lanes.simd_gt(((rows.end - 1) % TILE) as i32);
    is_below.select(old_last, u32x16::load_array_ref(simd, &colours[last])).store_array(&mut colours[last]);
}

/// Lights up to four tiles.
#[inline(always)]
fn light_run<S: Simd>(
    simd: S,
    surface: &LitSurface,
    paint: &ColumnColouring<S>,
    texels: &[u8; RUN * TILE],
    colours: &mut [[Pixel; TILE]],
) {
    let is_opaque = surface.paint.opacity.is_opaque();
    if is_opaque
        && surface.hole.is_some_and(|hole| u8x64::load_array_ref(simd, texels).simd_eq(hole).all_true())
    {
        return;
    }
    let mut indices = *texels;
    if let Some(row) = paint.colormap_row {
        for lanes in indices.chunks_exact_mut(S::u8s::LEN) {
            shuffle(simd, row, surface.colour_count, S::u8s::from_slice(simd, lanes)).store_slice(lanes);
        }
    }
    let indices: &[[u8; TILE]; RUN] = bytemuck::cast_ref(&indices);
    let mut entries = [[0; TILE]; RUN];
    look_up_pixels(simd, paint.colours, indices.each_ref(), &mut entries);

    for ((stored, entries), texels) in colours.iter_mut().zip(&entries).zip(texels.as_chunks::<TILE>().0) {
        let entries = u32x16::load_array_ref(simd, entries);
        let mut pixels = match &paint.weights {
            Some(weights) => weights.pixels(entries),
            None => entries & !CLEAR,
        };
        if let Some(hole) = surface.hole {
            let in_holes =
                if is_opaque { u32x16::load_array_ref(simd, stored) } else { u32x16::splat(simd, CLEAR) };
            let is_hole = widened(u8x16::load_array_ref(simd, texels)).simd_eq(i32::from(hole));
            pixels = is_hole.select(in_holes, pixels);
        }
        pixels.store_array(stored);
    }
}
