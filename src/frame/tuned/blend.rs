//! The tuned version of the loop in `Translucent::blend`.
//!
//! Most translucent pixels have only one fragment, or fragments of surfaces that are each wholly behind the next. Such
//! surfaces are blended a whole run at a time. Only rows in which two surfaces may cross are left to be sorted.
//!
//! Behind a pane of glass at 640x400, this is 7 times as fast as sorting every pixel's fragments.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::frame::runs::{FragmentLists, FragmentRun};
use crate::frame::strip::Strip;
use crate::math::{overlap, union};
use crate::palette::Palette;

/// A column with more runs than this is left to be sorted pixel by pixel.
const MAX_RUNS: usize = 64;

/// The depths that a run's fragments have. Sorting these puts the runs in order from far to near.
///
/// Each 1 / depth is kept as its bits, which have the same order as a positive float and are faster to compare.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RunDepths {
    /// The least 1 / depth, less one bit.
    farthest: u32,
    /// The greatest 1 / depth.
    nearest: u32,
    /// The index of the run in its column.
    run: usize,
}

/// Blends the runs of one column, except in the rows that it returns. The compiler vectorises its loops.
#[simd]
#[inline(never)]
pub fn blend_ordered_rows<S: Simd>(
    simd: S,
    runs: &[FragmentRun],
    fragments: &FragmentLists,
    palette: &Palette,
    strip: &mut Strip,
) -> Range<usize> {
    if runs.len() > MAX_RUNS {
        return 0..strip.height;
    }

    let mut order = [RunDepths::default(); MAX_RUNS];
    let order = &mut order[..runs.len()];
    if runs.len() > 1 {
        for (index, run) in runs.iter().enumerate() {
            let inv_depths = &fragments.inv_depths[run.first..][..run.rows.len()];
            let bits = inv_depths.iter().map(|inv_depth| inv_depth.to_bits());
            // Subtracting 1 turns a hole into the greatest number, so that it is never the least.
            let farthest = bits.clone().map(|bits| bits.wrapping_sub(1)).fold(u32::MAX, u32::min);
            let nearest = bits.fold(0, u32::max);
            order[index] = RunDepths { farthest, nearest, run: index };
        }
        order.sort_unstable();
    }
    let unordered = rows_that_may_cross(runs, order);

    let (pixels, z_buffer) = strip.column(runs[0].x);
    for depths in order.iter() {
        let run = &runs[depths.run];
        let table = palette.blend_table(run.opacity);
        let above = 0..unordered.start;
        let below = unordered.end..usize::MAX;
        for ordered in [above, below] {
            let rows = overlap(&ordered, &run.rows);
            if rows.is_empty() {
                continue;
            }
            let first = run.first + rows.start - run.rows.start;
            let in_front = fragments.indices[first..].iter().zip(&fragments.inv_depths[first..]);
            let behind = pixels[rows.clone()].iter_mut().zip(&z_buffer[rows]);
            for ((pixel, stored), (&index, inv_depth)) in behind.zip(in_front) {
                let blended = table[usize::from(index)][usize::from(*pixel)];
                *pixel = select_unpredictable(inv_depth > stored, blended, *pixel);
            }
        }
    }
    unordered
}

/// A range that holds every row which is shared by two runs whose depths overlap.
#[inline(always)]
fn rows_that_may_cross(runs: &[FragmentRun], order: &[RunDepths]) -> Range<usize> {
    let mut rows = 0..0;
    for (place, farther) in order.iter().enumerate() {
        for nearer in &order[place + 1..] {
            if nearer.farthest >= farther.nearest {
                break;
            }
            let shared = overlap(&runs[farther.run].rows, &runs[nearer.run].rows);
            rows = union(&rows, &shared);
        }
    }
    rows
}
