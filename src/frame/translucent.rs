//! Translucent surfaces, blended in the right order.
//!
//! Blending must go from far to near. Sorting whole objects is not enough, because a prop can stand half in water. So
//! every translucent fragment is kept until all that is opaque has been drawn. Each pixel then sorts its own fragments
//! and blends them. This is an A-buffer, which is one kind of order-independent transparency.
//!
//! So surfaces can cross, and props blend truly and not by a dither pattern. The price is the memory for every fragment.
//! Sprites and masked walls mostly escape it. They come last, and are in order among themselves. So wherever nothing else
//! is waiting, they are blended at once.

use super::fragments::{BLOCK_ROWS, FragmentBlock, FragmentLists, OffscreenColumn};
use super::kernels::KernelSet;
use super::strip::Strip;
use super::tuned;
use crate::math::sort_by;
use crate::math::tuned::dispatch;
use crate::palette::{CLEAR, Pixel, over};

/// The translucent fragments of a strip.
#[derive(Default)]
pub struct Translucent {
    /// A running total of the sizes of the fragments that have been blended.
    pub blended_bytes: usize,
    lists: FragmentLists,
    /// The tuned kernel's memory for sorting the fragments of one block.
    sorted: Vec<FragmentBlock>,
}

impl Translucent {
    /// Takes the fragments of a `column` that are in front of what is opaque. `colours` and `inv_depths` are those of the
    /// offscreen strip. For a sprite or a masked wall, `strip` must be in true colour.
    pub fn add(
        &mut self,
        kernels: KernelSet,
        column: &OffscreenColumn,
        colours: &[Pixel],
        inv_depths: &[f32],
        strip: &mut Strip,
    ) {
        if let KernelSet::Tuned(level) = kernels {
            dispatch!(level, simd => tuned::add_fragments(simd, &mut self.lists, column, colours, inv_depths, strip));
            return;
        }
        let top = strip.span_of(column.x).start;
        let places = top + column.rows.start..top + column.rows.end;
        for block in places.start / BLOCK_ROWS..places.end.div_ceil(BLOCK_ROWS) {
            let mut fragments = FragmentBlock { colours: [CLEAR; _], inv_depths: [0.0; _] };
            for (row, place) in (block * BLOCK_ROWS..).take(BLOCK_ROWS).enumerate() {
                fragments.inv_depths[row] = column.tested(inv_depths[place]);
                if places.contains(&place) && fragments.inv_depths[row] > strip.z_buffer[place] {
                    fragments.colours[row] = colours[place];
                }
            }

            if column.inv_depth.is_some() && !self.lists.has_any_at(block) {
                for (pixel, colour) in strip.colours[block * BLOCK_ROWS..].iter_mut().zip(fragments.colours) {
                    *pixel = over(colour, *pixel);
                }
            } else if fragments.colours != [CLEAR; _] {
                self.lists.push(block, fragments);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lists.covered.is_empty()
    }

    /// Blends all the fragments into the strip, which must be in true colour, and forgets them.
    #[inline(never)]
    pub fn blend(&mut self, kernels: KernelSet, strip: &mut Strip) {
        match kernels {
            KernelSet::Plain => self.blend_pixels(strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => tuned::blend_blocks(simd, &self.lists, &mut self.sorted, strip))
            }
        }
        self.blended_bytes += size_of_val(&self.lists.blocks[..]);
        self.lists.clear();
    }

    /// Lays each pixel's fragments over it, from far to near. Of two at one depth, the later one is on top.
    fn blend_pixels(&self, strip: &mut Strip) {
        for &block in &self.lists.covered {
            for (row, place) in (block * BLOCK_ROWS..).take(BLOCK_ROWS).enumerate() {
                let mut layers: Vec<&FragmentBlock> = self.lists.at(block).collect();
                layers.retain(|layer| layer.inv_depths[row] > strip.z_buffer[place]);
                sort_by(&mut layers, |a, b| b.inv_depths[row].total_cmp(&a.inv_depths[row]));
                for layer in layers.iter().rev() {
                    strip.colours[place] = over(layer.colours[row], strip.colours[place]);
                }
            }
        }
    }
}
