//! The shader for short columns of a texture.
//!
//! SIMD finds each visible pixel's texel and shade, but it cannot look them up. One simple loop does that afterwards.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::deferred::{VisiblePixels, find_visible};
use super::texels::TextureSize;
use crate::frame::Strip;
use crate::light::DARKEST;
use crate::math::tuned::Limits;
use crate::mesh::triangle::Interpolants;
use crate::palette::{Colormap, SHADES, Texture};

/// The number of bits that a shade takes.
const SHADE_BITS: u32 = SHADES.ilog2();

/// The index of each pixel's texel, and its dithered shade.
#[inline(always)]
pub fn texels_and_shades<S: Simd>(
    size: TextureSize,
    interpolants: &Interpolants<S::f32s>,
    thresholds: S::f32s,
) -> (S::u32s, S::i32s) {
    let depth = interpolants.inv_depth.recip();
    let dithered = interpolants.shades_over_depth[0] * depth + thresholds;
    let shades = dithered.at_most(DARKEST).to_int::<S::i32s>().max(0);
    let indices = size.indices::<S>(interpolants.u_over_depth * depth, interpolants.v_over_depth * depth);
    (indices, shades)
}

#[simd]
#[inline(never)]
pub fn draw_textured_pixels<S: Simd>(
    simd: S,
    list: &ColumnList,
    texture: &Texture,
    colormap: &Colormap,
    visible: &mut VisiblePixels,
    strip: &mut Strip,
) {
    let is_solid = texture.hole.is_none();
    let size = TextureSize::of(texture);
    find_visible(simd, list, is_solid, strip.z_buffer, visible);
    let count = visible.shade(
        simd,
        list,
        is_solid,
        #[inline(always)]
        |pixels| {
            let (indices, shades) = texels_and_shades::<S>(size, &pixels.interpolants, pixels.thresholds);
            (indices << SHADE_BITS) | shades.bitcast::<S::u32s>()
        },
    );
    colour_pixels(visible, count, texture, colormap, strip.pixels, strip.z_buffer);
}

/// Colours the first `count` pixels. They go in order, so that a nearer one still covers a farther one.
#[inline(never)]
fn colour_pixels(
    visible: &VisiblePixels,
    count: usize,
    texture: &Texture,
    colormap: &Colormap,
    pixels: &mut [u8],
    z_buffer: &mut [f32],
) {
    let places = &visible.places[..count];
    let codes = &visible.results[..count];
    let texels = &texture.texels[..];
    let texel_of = |code: u32| texels[code as usize >> SHADE_BITS];
    let colour_of = |code: u32| colormap[code as usize % SHADES][usize::from(texel_of(code))];

    if let Some(hole) = texture.hole {
        for ((&place, &code), &inv_depth) in places.iter().zip(codes).zip(&visible.inv_depths) {
            let place = place as usize;
            if texel_of(code) != hole && inv_depth > z_buffer[place] {
                pixels[place] = colour_of(code);
                z_buffer[place] = inv_depth;
            }
        }
        return;
    }

    // Taking the pixels in eights makes the compiler unroll the loop.
    let (place_eights, last_places) = places.as_chunks::<8>();
    let (code_eights, last_codes) = codes.as_chunks::<8>();
    for (places, codes) in place_eights.iter().zip(code_eights) {
        for (&place, &code) in places.iter().zip(codes) {
            pixels[place as usize] = colour_of(code);
        }
    }
    for (&place, &code) in last_places.iter().zip(last_codes) {
        pixels[place as usize] = colour_of(code);
    }
}
