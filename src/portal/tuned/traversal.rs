//! The tuned version of `walk` and `next_wall` in `sector/plain.rs`: whole runs of columns go through the portals together.
//!
//! Neighbouring columns mostly meet the same walls. So each region's walls are projected once, and two walls are
//! compared only at the ends of the run of columns that they share.
//! `filter.rs` and `sorted.rs` keep most walls from those exact tests.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::filter::{DepthLine, Wedge};
use super::sorted::SortedWalls;
use crate::map::{Map, WallNumber};
use crate::math::tuned::{SimdLevel, dispatch};
use crate::math::{Point, set_bits};
use crate::portal::rays::{ProjectedWall, Rays};

impl ProjectedWall {
    /// The part of `columns`, which are not empty, in which this wall is in front of a `rival`.
    ///
    /// Two straight walls swap order at most once, so a binary search is needed only if the two ends disagree.
    #[inline(always)]
    fn in_front_of(&self, rival: &Self, columns: Range<usize>) -> Range<usize> {
        let mut low = columns.start;
        let mut high = columns.end - 1;
        let starts_in_front = self.is_nearer_at(low, rival);
        if starts_in_front == self.is_nearer_at(high, rival) {
            return if starts_in_front { columns } else { 0..0 };
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.is_nearer_at(middle, rival) == starts_in_front {
                low = middle;
            } else {
                high = middle;
            }
        }
        if starts_in_front { columns.start..high } else { high..columns.end }
    }
}

/// An index into a [`PortalTraversal`]'s walls.
pub type WallIndex = u32;
const NO_WALL: WallIndex = WallIndex::MAX;

/// With more fixed walls in view than this, a region is crowded.
const MAX_UNSORTED_WALLS: usize = 128;

/// A wall that covers some columns of the strip.
struct RegionWall {
    projected: ProjectedWall,
    /// The depth of the far end on a logarithmic scale, from 0 to 2,047.
    far: u32,
    /// The region that the wall was projected for.
    region: u32,
}

/// Columns up to `end` in which one wall is the nearest so far.
#[derive(Clone, Copy)]
struct NearestRun {
    end: usize,
    wall: WallIndex,
}

/// The walls of one region, as a walk has projected them.
#[derive(Clone, Default)]
struct ProjectedRegion {
    /// The number of the walk that last projected the region.
    walk: u64,
    /// The fixed walls, unless they are sorted.
    walls: Range<WallIndex>,
    /// The numbers of its batches in [`PortalTraversal::sorted`].
    sorted: Range<u32>,
}

/// A wall and a run of columns, packed so that one comparison orders two runs.
///
/// From the highest bits down, it holds the wall's far depth, the wall, the first column and the end of the columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueuedRun(u64);

impl QueuedRun {
    const COLUMN_BITS: u32 = 14;
    const WALL_BITS: u32 = 25;
    const FAR_BITS: u32 = 11;

    #[inline(always)]
    fn new(far: u32, wall: WallIndex, columns: Range<usize>) -> Self {
        let mut bits = u64::from(far);
        bits = bits << Self::WALL_BITS | u64::from(wall);
        bits = bits << Self::COLUMN_BITS | columns.start as u64;
        bits = bits << Self::COLUMN_BITS | columns.end as u64;
        Self(bits)
    }

    #[inline(always)]
    fn wall(self) -> WallIndex {
        (self.0 >> (2 * Self::COLUMN_BITS)) as WallIndex % (1 << Self::WALL_BITS)
    }

    #[inline(always)]
    fn columns(self) -> Range<usize> {
        let start = (self.0 >> Self::COLUMN_BITS) as usize % (1 << Self::COLUMN_BITS);
        let end = self.0 as usize % (1 << Self::COLUMN_BITS);
        start..end
    }
}

/// The walk of one strip through the portals. Its memory is used again by the next walk.
#[derive(Default)]
pub struct PortalTraversal {
    /// The columns of the strip.
    columns: Range<usize>,
    /// The part of the plan that their rays cover.
    wedge: Wedge,
    /// The walls that this walk has projected.
    walls: Vec<RegionWall>,
    /// The columns that each of `walls` covers. They are stored separately so that scanning them is fast.
    extents: Vec<Range<u16>>,
    /// Those of `walls` that are sorted by depth, region by region.
    sorted: SortedWalls,
    /// An entry for each region of the map.
    regions: Vec<ProjectedRegion>,
    /// The number of the current walk, counted from 1.
    walk: u64,
    /// The runs that are still to be drawn, with the next one last. They are few, so a sorted list is faster than a heap.
    queue: Vec<QueuedRun>,
    /// The nearest walls of the region that is being visited, from left to right.
    nearest: Vec<NearestRun>,
}

impl PortalTraversal {
    /// Begins a walk, and queues the first wall of each column.
    pub fn start(&mut self, level: SimdLevel, map: &Map, rays: &Rays, columns: Range<usize>) {
        self.walk += 1;
        self.columns = columns.clone();
        self.walls.clear();
        self.extents.clear();
        self.sorted.clear();
        self.queue.clear();
        if columns.is_empty() {
            return;
        }
        self.wedge = Wedge::new(rays, &columns);
        self.regions.resize(map.regions.count(), ProjectedRegion::default());

        let mut entry = NO_WALL;
        if let Some(projected) = rays.entry {
            entry = self.walls.len() as WallIndex;
            self.walls.push(RegionWall { projected, far: 0, region: rays.region as u32 });
            self.extents.push(0..0);
        }
        self.visit_region(level, map, rays, rays.region, entry, columns);
    }

    pub fn wall(&self, id: WallIndex) -> ProjectedWall {
        self.walls[id as usize].projected
    }

    /// The next wall to draw, and a run of columns in which no undrawn wall is in front of it.
    ///
    /// Any order would give the same picture. Taking the wall with the nearest far end first
    /// lets the runs of farther walls collect in the queue, where neighbouring ones can be merged.
    #[inline(always)]
    pub fn next_run(&mut self) -> Option<(WallIndex, Range<usize>)> {
        let run = self.queue.pop()?;
        let wall = run.wall();
        let mut columns = run.columns();
        while let Some(&next) = self.queue.last()
            && next.wall() == wall
            && next.columns().start == columns.end
        {
            columns.end = next.columns().end;
            self.queue.pop();
        }
        Some((wall, columns))
    }

    /// Queues the next wall of each of some `columns`, beyond a portal.
    pub fn visit_behind(
        &mut self,
        level: SimdLevel,
        map: &Map,
        rays: &Rays,
        portal: WallIndex,
        columns: Range<usize>,
    ) {
        let wall = &self.walls[portal as usize];
        let behind = map.region_behind(wall.projected.id, wall.region as usize);
        self.visit_region(level, map, rays, behind, portal, columns);
    }

    /// Queues the nearest wall of a region in each column, among those beyond `entry`.
    fn visit_region(
        &mut self,
        level: SimdLevel,
        map: &Map,
        rays: &Rays,
        region: usize,
        entry: WallIndex,
        columns: Range<usize>,
    ) {
        self.nearest.clear();
        self.nearest.push(NearestRun { end: columns.end, wall: NO_WALL });
        let ProjectedRegion { walls, sorted, .. } = self.project(level, map, rays, region);
        for first in walls.clone().step_by(64) {
            let extents = &self.extents[first as usize..walls.end.min(first + 64) as usize];
            for bit in set_bits(covering(extents.iter(), &columns)) {
                self.offer(first + bit as WallIndex, entry, &columns);
            }
        }
        if !sorted.is_empty() {
            dispatch!(level, simd => self.offer_sorted(simd, sorted, entry, &columns));
        }

        let mut start = columns.start;
        for &NearestRun { end, wall } in &self.nearest {
            if wall != NO_WALL {
                let far = self.walls[wall as usize].far;
                let run = QueuedRun::new(far, wall, start..end);
                enqueue(&mut self.queue, run);
            }
            start = end;
        }
    }

    /// Records a wall in those of the `columns` where it is beyond `entry`, and the nearest so far. It must cover some of them.
    #[inline(always)]
    fn offer(&mut self, id: WallIndex, entry: WallIndex, columns: &Range<usize>) {
        let extent = &self.extents[id as usize];
        let mut shared = columns.start.max(extent.start.into())..columns.end.min(extent.end.into());
        if entry != NO_WALL {
            let entry_wall = &self.walls[entry as usize].projected;
            let wall = &self.walls[id as usize].projected;
            shared = entry_wall.in_front_of(wall, shared);
        }
        if !shared.is_empty() {
            self.insert_nearest(id, columns.start, shared);
        }
    }

    /// Offers those walls of some sorted `batches` that are neither wholly before `entry` nor wholly behind the next wall.
    #[simd]
    #[inline(never)]
    fn offer_sorted<S: Simd>(
        &mut self,
        simd: S,
        batches: Range<u32>,
        entry: WallIndex,
        columns: &Range<usize>,
    ) {
        let entry_line = match self.walls.get(entry as usize) {
            Some(wall) => DepthLine::new(&wall.projected, columns.clone()),
            None => DepthLine::AT_EYE,
        };
        let mut limit = self.farthest_of_nearest(columns.start);
        let batches = batches.start as usize..batches.end as usize;
        for batch in self.sorted.search(simd, batches, &entry_line, columns, &mut limit) {
            let lanes = self.sorted.batches[batch].nearer_than(simd, limit);
            for lane in set_bits(lanes) {
                self.offer_out_of_line(self.sorted.batches[batch].walls[lane], entry, columns);
            }
            // If no one wall closes all the columns, several together may have done so.
            if lanes.count_ones() > 2 {
                limit = limit.max(self.farthest_of_nearest(columns.start));
            }
        }
    }

    /// [`Self::offer`], compiled once for all SIMD levels.
    #[inline(never)]
    fn offer_out_of_line(&mut self, id: WallIndex, entry: WallIndex, columns: &Range<usize>) {
        self.offer(id, entry, columns);
    }

    /// A 1 / depth that no column's nearest wall so far is beyond. The first run starts at column `first`.
    #[inline(never)]
    fn farthest_of_nearest(&self, first: usize) -> f32 {
        let mut farthest = f32::MAX;
        let mut start = first;
        for run in &self.nearest {
            let Some(wall) = self.walls.get(run.wall as usize) else { return 0.0 };
            farthest = farthest.min(DepthLine::new(&wall.projected, start..run.end).farthest());
            start = run.end;
        }
        farthest.max(0.0)
    }

    /// Records a wall in those of its `columns` where it is the nearest so far. The first run starts at column `first`.
    fn insert_nearest(&mut self, id: WallIndex, first: usize, columns: Range<usize>) {
        let mut at = self.nearest.partition_point(|run| run.end <= columns.start);
        let mut start = if at == 0 { first } else { self.nearest[at - 1].end };
        while start < columns.end {
            let NearestRun { end, wall: previous } = self.nearest[at];
            let mut nearer = start.max(columns.start)..end.min(columns.end);
            if previous != NO_WALL {
                let wall = &self.walls[id as usize].projected;
                let previous_wall = &self.walls[previous as usize].projected;
                nearer = wall.in_front_of(previous_wall, nearer);
            }

            // The previous wall keeps what is left of its run on each side.
            if !nearer.is_empty() {
                if nearer.start > start {
                    self.nearest.insert(at, NearestRun { end: nearer.start, wall: previous });
                    at += 1;
                }
                self.nearest[at] = NearestRun { end: nearer.end, wall: id };
                if nearer.end < end {
                    at += 1;
                    self.nearest.insert(at, NearestRun { end, wall: previous });
                }
            }
            at += 1;
            start = end;
        }
    }

    /// The walls of a region that face the eye and cover a column, worked out on the first visit.
    #[inline(always)]
    fn project(&mut self, level: SimdLevel, map: &Map, rays: &Rays, region: usize) -> ProjectedRegion {
        if self.regions[region].walk != self.walk {
            let first = self.walls.len() as WallIndex;
            let all_walls = map.regions.walls(region);
            for start in (0..all_walls.len()).step_by(64) {
                let numbers = start..all_walls.len().min(start + 64);
                for bit in
                    set_bits(dispatch!(level, simd => self.wedge.walls_in_view(simd, map, region, numbers)))
                {
                    self.project_wall(map, rays, region, all_walls[start + bit]);
                }
            }
            // A crowd of fixed walls is sorted together with the moving ones.
            let is_crowded = self.walls.len() - first as usize > MAX_UNSORTED_WALLS;
            let first_sorted = if is_crowded { first } else { self.walls.len() as WallIndex };
            let mut sorted = 0..0;
            if is_crowded || !map.polyobjects.is_empty() {
                sorted = self.project_sorted(map, rays, region, first_sorted as usize);
            }
            self.regions[region] = ProjectedRegion { walk: self.walk, walls: first..first_sorted, sorted };
        }
        self.regions[region].clone()
    }

    /// Projects a region's moving walls, and sorts all the walls from index `first_wall`. Returns their batches.
    #[inline(never)]
    fn project_sorted(&mut self, map: &Map, rays: &Rays, region: usize, first_wall: usize) -> Range<u32> {
        if !map.polyobjects.is_empty() {
            map.moving_walls_in(region).for_each(|wall| self.project_wall(map, rays, region, wall));
        }
        let lines = (first_wall..self.walls.len()).map(|index| {
            let extent = &self.extents[index];
            DepthLine::new(&self.walls[index].projected, extent.start.into()..extent.end.into())
        });
        self.sorted.add_region(first_wall as WallIndex, lines)
    }

    #[inline(always)]
    fn project_wall(&mut self, map: &Map, rays: &Rays, region: usize, wall: WallNumber) {
        let Some(projected) = ProjectedWall::new(map, rays, wall) else { return };
        let columns = projected.covers(self.columns.clone());
        if columns.is_empty() {
            return;
        }

        let [left, right] = map.regions.ends(wall).map(|end| rays.forward.dot(end - rays.eye));
        let far_depth = left.max(right) / (Rays::LENGTH as i64 * Point::LATTICE);
        self.walls.push(RegionWall { projected, far: logarithmic(far_depth), region: region as u32 });
        self.extents.push(columns.start as u16..columns.end as u16);
    }
}

/// Puts a run into its place in the queue. That is usually near the end, where stepping back is faster than a search.
#[inline(always)]
fn enqueue(queue: &mut Vec<QueuedRun>, run: QueuedRun) {
    const MAX_STEPS: usize = 24;
    let mut place = queue.len();
    if place > MAX_STEPS && queue[place - MAX_STEPS] < run {
        queue.insert(queue.partition_point(|&queued| queued > run), run);
        return;
    }
    queue.push(run);
    let queue = &mut queue[..];
    while place > 0 && queue[place - 1] < run {
        queue[place] = queue[place - 1];
        place -= 1;
    }
    queue[place] = run;
}

/// A bit for each of up to 64 `extents` that has any of the `columns`. It has no branch to be mispredicted.
#[inline(always)]
fn covering<'a>(extents: impl DoubleEndedIterator<Item = &'a Range<u16>>, columns: &Range<usize>) -> u64 {
    let mut bits = 0;
    for extent in extents.rev() {
        let covers = extent.start.max(columns.start as u16) < extent.end.min(columns.end as u16);
        bits = bits << 1 | u64::from(covers);
    }
    bits
}

/// About 128 times the base-2 logarithm of a depth. The top 16 bits of a float are its exponent and 7 bits of fraction.
#[inline(always)]
fn logarithmic(depth: i64) -> u32 {
    let bits_above_one = (depth.max(1) as f32).to_bits() - 1f32.to_bits();
    (bits_above_one >> 16) % (1 << QueuedRun::FAR_BITS)
}
