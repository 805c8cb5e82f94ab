//! Translucent surfaces, blended in the right order.
//!
//! Blending must go from far to near. Sorting whole objects is not enough, because a prop can stand half in water. So
//! every translucent fragment is kept until all that is opaque has been drawn. Each pixel then sorts its own fragments
//! and blends them. This is an A-buffer, which is one kind of order-independent transparency.
//!
//! So surfaces can cross, and props blend truly and not by a dither pattern. The price is the memory for every fragment.

use std::ops::Range;

use super::kernels::KernelSet;
use super::runs::{FragmentLists, FragmentRun};
use super::strip::Strip;
use super::tuned;
use crate::math::tuned::dispatch;
use crate::palette::{Opacity, Palette};

/// One of the translucent fragments of a pixel.
struct PixelLayer {
    inv_depth: f32,
    /// The colour, as an index into the palette.
    index: u8,
    opacity: Opacity,
}

/// The translucent fragments of a strip.
#[derive(Default)]
pub struct Translucent {
    runs: Vec<FragmentRun>,
    fragments: FragmentLists,
    /// The fragments of the pixel that is being blended.
    layers: Vec<PixelLayer>,
}

impl Translucent {
    /// Keeps the fragments of some `rows` of column `x`. Those that are behind the `z_buffer` become holes.
    #[inline(always)]
    pub fn add(
        &mut self,
        x: usize,
        rows: Range<usize>,
        opacity: Opacity,
        indices: &[u8],
        inv_depths: impl Iterator<Item = f32>,
        z_buffer: &[f32],
    ) {
        self.runs.push(FragmentRun { x, rows, opacity, first: self.fragments.indices.len() });
        self.fragments.indices.extend_from_slice(indices);
        let visible = inv_depths
            .zip(z_buffer)
            .map(|(inv_depth, &stored)| if inv_depth > stored { inv_depth } else { 0.0 });
        self.fragments.inv_depths.extend(visible);
    }

    /// Visits each run's column, its first row, its palette indices and its 1 / depths.
    pub fn for_each_run(&mut self, mut visit: impl FnMut(usize, usize, &mut [u8], &[f32])) {
        for run in &self.runs {
            let places = run.first..run.first + run.rows.len();
            let indices = &mut self.fragments.indices[places.clone()];
            let inv_depths = &self.fragments.inv_depths[places];
            visit(run.x, run.rows.start, indices, inv_depths);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Blends all the fragments into the strip, and forgets them.
    #[inline(never)]
    pub fn blend(&mut self, kernels: KernelSet, palette: &Palette, strip: &mut Strip) {
        self.runs.sort_unstable_by_key(|run| (run.x, run.first));
        for runs in self.runs.chunk_by(|run, next| run.x == next.x) {
            let rows_to_sort = match kernels {
                KernelSet::Plain => 0..strip.height,
                KernelSet::Tuned(level) => {
                    dispatch!(level, simd => tuned::blend_ordered_rows(simd, runs, &self.fragments, palette, strip))
                }
            };

            let (pixels, z_buffer) = strip.column(runs[0].x);
            for y in rows_to_sort {
                find_layers(runs, &self.fragments, y, z_buffer[y], &mut self.layers);
                for layer in &self.layers {
                    let table = palette.blend_table(layer.opacity);
                    pixels[y] = table[usize::from(layer.index)][usize::from(pixels[y])];
                }
            }
        }

        self.runs.clear();
        self.fragments.indices.clear();
        self.fragments.inv_depths.clear();
    }
}

/// Lists the fragments in row `y` of a column's `runs` that are in front of what is opaque there, from far to near.
fn find_layers(
    runs: &[FragmentRun],
    fragments: &FragmentLists,
    y: usize,
    opaque_inv_depth: f32,
    layers: &mut Vec<PixelLayer>,
) {
    layers.clear();
    for run in runs {
        if !run.rows.contains(&y) {
            continue;
        }
        let place = run.first + y - run.rows.start;
        let inv_depth = fragments.inv_depths[place];
        if inv_depth > opaque_inv_depth {
            layers.push(PixelLayer { inv_depth, index: fragments.indices[place], opacity: run.opacity });
        }
    }
    layers.sort_by(|first, second| first.inv_depth.total_cmp(&second.inv_depth));
}
