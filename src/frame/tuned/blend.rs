//! The tuned version of the loop in `Translucent::blend`.
//!
//! Most translucent pixels have only one fragment, or fragments of surfaces that are each wholly behind the next. Such
//! surfaces are blended a whole run at a time. Only rows in which two surfaces may cross are left to be sorted.
//!
//! Behind a pane of glass at 640x400, this is 7 times as fast as sorting every pixel's fragments.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::frame::translucent::{Fragments, Run};
use crate::frame::{KernelSet, Strip};
use crate::math::{overlap, union};
use crate::palette::Palette;

/// Blends the runs of one column, except in the rows that it returns.
pub fn blend_ordered_rows(
    kernels: KernelSet,
    runs: &[Run],
    fragments: &Fragments,
    palette: &Palette,
    strip: &mut Strip,
) -> Range<usize> {
    const MAX_RUNS: usize = 64;
    if runs.len() > MAX_RUNS {
        return 0..strip.height;
    }
    kernels.vectorise(
        #[inline(always)]
        || {
            // Each entry has a run's least and greatest 1 / depth, as bits, and its index.
            let mut order = [(0, 0, 0); MAX_RUNS];
            let (order, mut unordered) = (&mut order[..runs.len()], 0..0);
            for (index, run) in runs.iter().enumerate().filter(|_| runs.len() > 1) {
                // Subtracting 1 turns a hole into the greatest number, so that it is never the least.
                let bits =
                    fragments.inv_depths[run.first..][..run.rows.len()].iter().map(|own| own.to_bits());
                let least = bits.clone().map(|own| own.wrapping_sub(1)).fold(u32::MAX, u32::min);
                order[index] = (least, bits.fold(0, u32::max), index);
            }
            order.sort_unstable();
            for (place, &(_, greatest, index)) in order.iter().enumerate() {
                for &(.., other) in order[place + 1..].iter().take_while(|nearer| nearer.0 < greatest) {
                    unordered = union(&unordered, &overlap(&runs[index].rows, &runs[other].rows));
                }
            }
            let (pixels, z_buffer) = strip.column(runs[0].x);
            for run in order.iter().map(|entry| &runs[entry.2]) {
                let table = palette.blend_table(run.opacity);
                for rows in [0..unordered.start, unordered.end..usize::MAX] {
                    let rows = Some(overlap(&rows, &run.rows)).filter(|rows| !rows.is_empty());
                    let Some(rows) = rows else { continue };
                    let first = run.first + rows.start - run.rows.start;
                    let own = fragments.indices[first..].iter().zip(&fragments.inv_depths[first..]);
                    let behind = pixels[rows.clone()].iter_mut().zip(&z_buffer[rows]);
                    for ((pixel, stored), (&index, inv_depth)) in behind.zip(own) {
                        let blended = table[usize::from(index)][usize::from(*pixel)];
                        *pixel = select_unpredictable(inv_depth > stored, blended, *pixel);
                    }
                }
            }
            unordered
        },
    )
}
