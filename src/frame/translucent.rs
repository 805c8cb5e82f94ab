//! Translucent surfaces, blended in the right order.
//!
//! Blending must go from far to near. Sorting whole objects is not enough, because a prop can stand half in water. So
//! every translucent fragment is kept until all that is opaque has been drawn. Each pixel then sorts its own fragments
//! and blends them. This is an A-buffer, which is one kind of order-independent transparency.

use std::ops::Range;

use super::{KernelSet, Strip, tuned};
use crate::palette::{Opacity, Palette};

/// The fragments that one surface has in some rows of one column.
pub struct Run {
    pub x: usize,
    pub rows: Range<usize>,
    pub opacity: Opacity,
    /// Where its fragments start in the lists of [`Fragments`].
    pub first: usize,
}

#[derive(Default)]
pub struct Fragments {
    pub indices: Vec<u8>,
    /// A hole has 0.
    pub inv_depths: Vec<f32>,
}

/// The translucent fragments of a strip.
#[derive(Default)]
pub struct Translucent {
    runs: Vec<Run>,
    fragments: Fragments,
    /// The fragments of one pixel: the 1 / depth, the palette index and the opacity of each.
    pixel: Vec<(f32, u8, Opacity)>,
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
        self.runs.push(Run { x, rows, opacity, first: self.fragments.indices.len() });
        self.fragments.indices.extend_from_slice(indices);
        let visible = inv_depths.zip(z_buffer).map(|(own, &stored)| if own > stored { own } else { 0.0 });
        self.fragments.inv_depths.extend(visible);
    }

    /// Visits each run's column, its first row, its palette indices and its 1 / depths.
    pub fn for_each_run(&mut self, mut visit: impl FnMut(usize, usize, &mut [u8], &[f32])) {
        for Run { x, rows, first, .. } in &self.runs {
            let own = *first..first + rows.len();
            visit(*x, rows.start, &mut self.fragments.indices[own.clone()], &self.fragments.inv_depths[own]);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Blends all the fragments into the strip, and forgets them.
    #[inline(never)]
    pub fn blend(&mut self, kernels: KernelSet, palette: &Palette, strip: &mut Strip) {
        self.runs.sort_unstable_by_key(|run| (run.x, run.first));
        for runs in self.runs.chunk_by(|a, b| a.x == b.x) {
            let rows = match kernels {
                KernelSet::Plain => 0..strip.height,
                KernelSet::Tuned(_) => {
                    tuned::blend_ordered_rows(kernels, runs, &self.fragments, palette, strip)
                }
            };
            let (pixels, z_buffer) = strip.column(runs[0].x);
            for y in rows {
                self.pixel.clear();
                for run in runs.iter().filter(|run| run.rows.contains(&y)) {
                    let at = run.first + y - run.rows.start;
                    let fragment = (self.fragments.inv_depths[at], self.fragments.indices[at], run.opacity);
                    self.pixel.extend(Some(fragment).filter(|fragment| fragment.0 > z_buffer[y]));
                }
                self.pixel.sort_by(|a, b| a.0.total_cmp(&b.0));
                for &(_, index, opacity) in &self.pixel {
                    pixels[y] = palette.blend_table(opacity)[usize::from(index)][usize::from(pixels[y])];
                }
            }
        }
        self.runs.clear();
        self.fragments.indices.clear();
        self.fragments.inv_depths.clear();
    }
}
