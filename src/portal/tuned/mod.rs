//! The tuned version of `walk` and `next_wall` in `sector/plain.rs`: whole runs of columns go through the portals together.
//!
//! Neighbouring columns mostly meet the same walls. So each region's walls are projected once, and two walls are
//! compared only at the ends of the run of columns that they share.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{ProjectedWall, Rays, SectorPair, SectorStack};
use crate::map::{Map, WallId};
use crate::math::Point;

impl ProjectedWall {
    /// Those of `columns`, which are not empty, where this wall is in front of the other.
    ///
    /// Two straight walls swap order at most once, so a binary search is needed only if the two ends disagree.
    #[inline]
    fn in_front_of(&self, other: &Self, columns: Range<usize>) -> Range<usize> {
        let (mut low, mut high) = (columns.start, columns.end - 1);
        let starts_in_front = self.is_nearer_at(low, other);
        if starts_in_front == self.is_nearer_at(high, other) {
            return if starts_in_front { columns } else { 0..0 };
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if self.is_nearer_at(middle, other) == starts_in_front { &mut low } else { &mut high } = middle;
        }
        if starts_in_front { columns.start..high } else { high..columns.end }
    }
}

/// An index into a [`PortalTraversal`]'s walls.
pub type WallIndex = u32;
const NO_WALL: WallIndex = WallIndex::MAX;

struct RegionWall {
    projected: ProjectedWall,
    /// The depth of its far end on a logarithmic scale, from 0 to 2,047.
    far: u32,
    /// The region that it was projected for.
    region: u32,
}

/// Columns up to `end` in which one wall is the nearest so far.
#[derive(Clone, Copy)]
struct NearestRun {
    end: usize,
    wall: WallIndex,
}

#[derive(Default)]
pub struct PortalTraversal {
    columns: Range<usize>,
    walls: Vec<RegionWall>,
    /// The columns that each of `walls` covers. They are stored separately so that scanning them is fast.
    extents: Vec<Range<u16>>,
    /// For each region, the number of the walk that last projected it, and the range of its `walls`.
    regions: Vec<(u64, Range<u32>)>,
    walks: u64,
    /// Runs still to be drawn, packed as far depth, wall, first column and end, in 11, 25, 14 and 14 bits.
    queue: BinaryHeap<Reverse<u64>>,
    nearest: Vec<NearestRun>,
}

impl PortalTraversal {
    pub fn start(&mut self, map: &Map, rays: &Rays, columns: Range<usize>) {
        self.walks += 1;
        self.columns = columns.clone();
        self.walls.clear();
        self.extents.clear();
        self.queue.clear();
        self.regions.resize(map.regions.count(), (0, 0..0));
        if let Some(projected) = rays.entry {
            self.walls.push(RegionWall { projected, far: 0, region: rays.region as u32 });
            self.extents.push(0..0);
        }
        self.visit_region(map, rays, rays.region, if rays.entry.is_some() { 0 } else { NO_WALL }, columns);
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
        let unpack = |run: u64| {
            ((run >> 28) as WallIndex % (1 << 25), (run >> 14) as usize % (1 << 14)..run as usize % (1 << 14))
        };
        let (wall, mut columns) = unpack(self.queue.pop()?.0);
        while let Some((next, more)) = self.queue.peek().map(|run| unpack(run.0))
            && (next, more.start) == (wall, columns.end)
        {
            columns.end = more.end;
            self.queue.pop();
        }
        Some((wall, columns))
    }

    pub fn visit_behind(&mut self, map: &Map, rays: &Rays, portal: WallIndex, columns: Range<usize>) {
        let RegionWall { projected, region, .. } = &self.walls[portal as usize];
        self.visit_region(map, rays, map.region_behind(projected.id, *region as usize), portal, columns);
    }

    /// Queues the nearest wall of a region in each column, among those beyond `entry`.
    fn visit_region(
        &mut self,
        map: &Map,
        rays: &Rays,
        region: usize,
        entry: WallIndex,
        columns: Range<usize>,
    ) {
        self.nearest.clear();
        self.nearest.push(NearestRun { end: columns.end, wall: NO_WALL });
        for id in self.project(map, rays, region) {
            let extent = &self.extents[id as usize];
            let mut shared = columns.start.max(extent.start.into())..columns.end.min(extent.end.into());
            if !shared.is_empty() && entry != NO_WALL {
                shared = self.walls[entry as usize]
                    .projected
                    .in_front_of(&self.walls[id as usize].projected, shared);
            }
            if !shared.is_empty() {
                self.insert_nearest(id, columns.start, shared);
            }
        }
        let mut start = columns.start;
        for &NearestRun { end, wall } in &self.nearest {
            if wall != NO_WALL {
                let far = u64::from(self.walls[wall as usize].far);
                self.queue.push(Reverse(far << 53 | u64::from(wall) << 28 | (start << 14 | end) as u64));
            }
            start = end;
        }
    }

    /// Records a wall in those of its `columns` where it is the nearest so far. The first run starts at column `first`.
    fn insert_nearest(&mut self, id: WallIndex, first: usize, columns: Range<usize>) {
        let mut at = self.nearest.partition_point(|run| run.end <= columns.start);
        let mut start = if at == 0 { first } else { self.nearest[at - 1].end };
        while start < columns.end {
            let NearestRun { end, wall: previous } = self.nearest[at];
            let mut nearer = start.max(columns.start)..end.min(columns.end);
            if previous != NO_WALL {
                nearer = self.walls[id as usize]
                    .projected
                    .in_front_of(&self.walls[previous as usize].projected, nearer);
            }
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
            (at, start) = (at + 1, end);
        }
    }

    /// The walls of a region that face the eye and cover a column, worked out on the first visit.
    fn project(&mut self, map: &Map, rays: &Rays, region: usize) -> Range<WallIndex> {
        if self.regions[region].0 != self.walks {
            let first = self.walls.len() as WallIndex;
            // This is `walls_in`, with the common case as a simple loop.
            let fixed = map.regions.walls(region);
            for &wall in fixed {
                self.project_wall(map, rays, region, wall);
            }
            if !map.polyobjects.is_empty() {
                map.walls_in(region)
                    .skip(fixed.len())
                    .for_each(|wall| self.project_wall(map, rays, region, wall));
            }
            self.regions[region] = (self.walks, first..self.walls.len() as WallIndex);
        }
        self.regions[region].1.clone()
    }

    #[inline(always)]
    fn project_wall(&mut self, map: &Map, rays: &Rays, region: usize, wall: WallId) {
        let Some(projected) = ProjectedWall::new(map, rays, wall) else { return };
        let columns = projected.covers(self.columns.clone());
        if !columns.is_empty() {
            let [left, right] = map.regions.ends(wall).map(|end| end - rays.eye);
            let far =
                rays.forward.dot(left).max(rays.forward.dot(right)) / (Rays::LENGTH as i64 * Point::LATTICE);
            self.walls.push(RegionWall {
                projected,
                far: ((far.max(1) as f32).to_bits() - 1f32.to_bits()) >> 16 & 2047,
                region: region as u32,
            });
            self.extents.push(columns.start as u16..columns.end as u16);
        }
    }
}

/// The sector stack of each column of a strip.
#[derive(Default)]
pub struct ColumnStacks {
    first: usize,
    stacks: Vec<SectorStack>,
}

impl ColumnStacks {
    pub fn start(&mut self, map: &Map, rays: &Rays, columns: Range<usize>) {
        self.first = columns.start;
        self.stacks.clear();
        if !map.polyobjects.is_empty() {
            self.stacks.extend(columns.map(|x| rays.sectors_at(map, x)));
        }
    }

    /// Takes the leading `columns` that have equal stacks through a wall. They are removed from `columns` and returned.
    #[inline(always)]
    pub fn pass(
        &mut self,
        map: &Map,
        wall: WallId,
        columns: &mut Range<usize>,
    ) -> (Range<usize>, Option<SectorPair>) {
        if self.stacks.is_empty() {
            return (std::mem::take(columns), SectorPair::of_fixed(map, wall));
        }
        let rest = &mut self.stacks[columns.start - self.first..columns.end - self.first];
        let mut stack = rest[0];
        let alike = rest.iter().take_while(|&&other| other == stack).count();
        let sectors = stack.pass_through(map, wall);
        rest[..alike].fill(stack);
        columns.start += alike;
        (columns.start - alike..columns.start, sectors)
    }
}
