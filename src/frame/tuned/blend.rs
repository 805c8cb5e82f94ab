//! The tuned version of `blend_pixels`. It sorts and blends the sixteen pixels of a block at once.
//!
//! Surfaces arrive roughly from far to near, so an insertion sort has little to do.

use fearless_simd::{f32x16, prelude::*, u8x64, u16x32, u32x16};

use crate::frame::fragments::{BLOCK_ROWS, FragmentBlock};
use crate::palette::{CLEAR, Pixel, TRANSPARENCY_SHIFT};

#[inline(always)]
pub fn blend_block<S: Simd>(
    simd: S,
    layers: &mut [FragmentBlock],
    pixels: &mut [Pixel; BLOCK_ROWS],
    z_buffer: &[f32; BLOCK_ROWS],
) {
    sort(simd, layers, f32x16::load_array_ref(simd, z_buffer));
    let mut blended = u32x16::load_array_ref(simd, pixels);
    for layer in layers {
        blended = over_x16(u32x16::load_array_ref(simd, &layer.colours), blended);
    }
    blended.store_array(pixels);
}

/// Sorts each lane from far to near, and clears the fragments that are behind the `opaque` 1 / depths.
#[inline(always)]
fn sort<S: Simd>(simd: S, layers: &mut [FragmentBlock], opaque: f32x16<S>) {
    let clear = u32x16::splat(simd, CLEAR);
    let mut nearest = opaque;
    for next in 0..layers.len() {
        let colours = u32x16::load_array_ref(simd, &layers[next].colours);
        let inv_depths = f32x16::load_array_ref(simd, &layers[next].inv_depths);
        // A clear fragment can go anywhere, so it gets a depth that leaves it where it is.
        let shows = inv_depths.simd_gt(opaque) & colours.simd_ne(clear);
        let mut colours = shows.select(colours, clear);
        let mut inv_depths = shows.select(inv_depths, nearest);
        nearest = nearest.max(inv_depths);

        let mut place = next;
        while place > 0 {
            let earlier_colours = u32x16::load_array_ref(simd, &layers[place - 1].colours);
            let earlier_inv_depths = f32x16::load_array_ref(simd, &layers[place - 1].inv_depths);
            let swaps = earlier_inv_depths.simd_gt(inv_depths);
            if !swaps.any_true() {
                break;
            }
            swaps.select(earlier_colours, colours).store_array(&mut layers[place].colours);
            earlier_inv_depths.max(inv_depths).store_array(&mut layers[place].inv_depths);
            colours = swaps.select(colours, earlier_colours);
            inv_depths = earlier_inv_depths.min(inv_depths);
            place -= 1;
        }
        colours.store_array(&mut layers[place].colours);
        inv_depths.store_array(&mut layers[place].inv_depths);
    }
}

/// `over` for sixteen pixels. Each half of a pixel is multiplied as a number of 16 bits.
#[inline(always)]
fn over_x16<S: Simd>(front: u32x16<S>, back: u32x16<S>) -> u32x16<S> {
    let transparency = front >> TRANSPARENCY_SHIFT;
    let weight = transparency + (transparency >> 7);
    let weights: u16x32<S> = (weight | weight << 16).bitcast();

    let back: u16x32<S> = back.bitcast();
    let red_and_blue = ((back & 0xff) * weights + 128) >> 8;
    let green = ((back >> 8) * weights + 128) & 0xff00;
    let kept: u8x64<S> = (red_and_blue | green).bitcast();
    kept.saturating_add((front & !CLEAR).bitcast::<u8x64<S>>()).bitcast()
}
