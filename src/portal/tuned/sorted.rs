//! Finding the few walls, out of many in a region, that may come next in a run of columns.
//!
//! A ray comes back to the same region after each moving wall that it crosses, and after each platform in a hall. To look
//! at all the walls again would take quadratic time. So moving walls, and the fixed ones of a crowded region, are sorted by
//! depth, and a visit looks only at those from its entry to the first that closes all its columns, sixteen at a time. Among
//! 1,000 polyobjects, the walk is 1.5 times as fast as with the same list and exact tests alone.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::filter::{DepthLine, DepthLines};

/// Up to sixteen walls of one region.
pub struct WallBatch {
    lines: DepthLines,
    /// The traversal's index of each wall.
    pub walls: [u32; 16],
    /// No wall of this batch, or of a later one, has a greater 1 / depth.
    nearest: f32,
    /// What the last search found: the greatest 1 / depth of each wall in its columns.
    found: [f32; 16],
}

impl WallBatch {
    /// A bit for each wall that the last search found, and that may be as near as `limit`.
    #[inline(always)]
    pub fn nearer_than<S: Simd>(&self, simd: S, limit: f32) -> u64 {
        f32x16::load_array_ref(simd, &self.found).simd_ge(limit).to_bitmask()
    }
}

/// The sorted walls that a walk has projected, region by region.
#[derive(Default)]
pub struct SortedWalls {
    pub batches: Vec<WallBatch>,
    /// For each batch, a 1 / depth that no wall of it, or of an earlier one of its region, is beyond.
    farthest_so_far: Vec<f32>,
    /// The lines of the region that is being added.
    lines: Vec<DepthLine>,
    /// For each of those, a key that orders it from near to far, above its index.
    keys: Vec<u64>,
}

impl SortedWalls {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.farthest_so_far.clear();
    }

    /// Adds the walls of a region, whose indices start at `first_wall`. Returns the numbers of their batches.
    pub fn add_region(&mut self, first_wall: u32, lines: impl Iterator<Item = DepthLine>) -> Range<u32> {
        self.lines.clear();
        self.lines.extend(lines);
        self.keys.clear();
        for (index, line) in self.lines.iter().enumerate() {
            // Positive floats are in the order of their bits.
            self.keys.push(u64::from(!line.nearest().to_bits()) << 32 | index as u64);
        }
        self.keys.sort_unstable();

        let first_batch = self.batches.len() as u32;
        let mut farthest_so_far = f32::MAX;
        for keys in self.keys.chunks(16) {
            let mut lines = DepthLines::EMPTY;
            let mut walls = [0; 16];
            for (lane, &key) in keys.iter().enumerate() {
                let line = &self.lines[key as u32 as usize];
                lines.set(lane, line);
                walls[lane] = first_wall + key as u32;
                farthest_so_far = farthest_so_far.min(line.farthest());
            }
            let nearest = self.lines[keys[0] as u32 as usize].nearest();
            self.batches.push(WallBatch { lines, walls, nearest, found: [0.0; 16] });
            self.farthest_so_far.push(farthest_so_far);
        }
        first_batch..self.batches.len() as u32
    }

    /// Searches some `batches` for the walls beyond `entry` in some `columns`, and returns those that it has looked at.
    ///
    /// Each column's next wall has a 1 / depth of at least `limit`. The search raises that as far as it can.
    #[simd]
    #[inline(never)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        batches: Range<usize>,
        entry: &DepthLine,
        columns: &Range<usize>,
        limit: &mut f32,
    ) -> Range<usize> {
        let entry_nearest = entry.nearest();
        let before_entry =
            self.farthest_so_far[batches.clone()].partition_point(|&farthest| farthest > entry_nearest);
        let first = batches.start + before_entry;
        let mut end = first;
        let mut limits = f32x16::splat(simd, *limit);
        for batch in &mut self.batches[first..batches.end] {
            if limits.simd_gt(batch.nearest).any_true() {
                break;
            }
            let [nearest, closed_at] = batch.lines.bounds(simd, entry, columns);
            batch.found = *nearest;
            limits = limits.max(closed_at);
            end += 1;
        }
        *limit = limits.reduce_max();
        first..end
    }
}
