//! Translucent surfaces, blended in the right order.
//!
//! Blending must go from far to near. Sorting whole objects is not enough, because a prop can stand half in water. So
//! every translucent fragment is kept until all that is opaque has been drawn. Each pixel then sorts its own fragments
//! and blends them. This is an A-buffer, which is one kind of order-independent transparency.
//!
//! So surfaces can cross, and props blend truly and not by a dither pattern. The price is the memory for every fragment.

use std::ops::Range;

use super::fragments::{BLOCK_ROWS, FragmentBlock};
use super::kernels::KernelSet;
use super::strip::Strip;
use super::tuned::blend_block;
use crate::math::sort_by;
use crate::math::tuned::dispatch;
use crate::palette::{CLEAR, Opacity, Pixel, over};

/// The translucent fragments of a strip.
#[derive(Default)]
pub struct Translucent {
    /// For each block of the strip's pixels, the fragments of each surface that covers it.
    layers: Vec<Vec<FragmentBlock>>,
    /// The numbers of the blocks that have any.
    covered: Vec<usize>,
}

impl Translucent {
    /// Keeps those fragments at some `places` of an offscreen strip that are in front of the `z_buffer`. It changes the
    /// offscreen `colours` there.
    #[inline(always)]
    pub fn add(
        &mut self,
        places: Range<usize>,
        opacity: Opacity,
        colours: &mut [Pixel],
        inv_depths: &[f32],
        z_buffer: &[f32],
    ) {
        let blocks = places.start / BLOCK_ROWS..places.end.div_ceil(BLOCK_ROWS);
        let whole = blocks.start * BLOCK_ROWS..blocks.end * BLOCK_ROWS;
        let depths = inv_depths[whole.clone()].iter().zip(&z_buffer[whole.clone()]);
        for (colour, (inv_depth, stored)) in colours[whole.clone()].iter_mut().zip(depths) {
            let premultiplied = opacity.premultiply(*colour);
            *colour = if inv_depth > stored { premultiplied } else { CLEAR };
        }
        colours[whole.start..places.start].fill(CLEAR);
        colours[places.end..whole.end].fill(CLEAR);

        if self.layers.len() < blocks.end {
            self.layers.resize_with(blocks.end, Vec::new);
        }
        for block in blocks {
            let colours = colours.as_chunks().0[block];
            if colours == [CLEAR; BLOCK_ROWS] {
                continue;
            }
            if self.layers[block].is_empty() {
                self.covered.push(block);
            }
            self.layers[block].push(FragmentBlock { colours, inv_depths: inv_depths.as_chunks().0[block] });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.covered.is_empty()
    }

    /// Blends all the fragments into the strip, which must be in true colour, and forgets them.
    #[inline(never)]
    pub fn blend(&mut self, kernels: KernelSet, strip: &mut Strip) {
        for block in self.covered.drain(..) {
            let layers = &mut self.layers[block];
            let pixels = &mut strip.colours.as_chunks_mut().0[block];
            let z_buffer = &strip.z_buffer.as_chunks().0[block];
            match kernels {
                KernelSet::Plain => blend_pixels(layers, pixels, z_buffer),
                KernelSet::Tuned(level) => {
                    dispatch!(level, simd => blend_block(simd, layers, pixels, z_buffer))
                }
            }
            layers.clear();
        }
    }
}

/// Lays each pixel's fragments over it, from far to near. Of two at one depth, the later one is on top.
fn blend_pixels(layers: &[FragmentBlock], pixels: &mut [Pixel; BLOCK_ROWS], z_buffer: &[f32; BLOCK_ROWS]) {
    for (row, pixel) in pixels.iter_mut().enumerate() {
        let mut in_front: Vec<_> =
            layers.iter().filter(|layer| layer.inv_depths[row] > z_buffer[row]).collect();
        sort_by(&mut in_front, |first, second| first.inv_depths[row].total_cmp(&second.inv_depths[row]));
        for layer in in_front {
            *pixel = over(layer.colours[row], *pixel);
        }
    }
}
