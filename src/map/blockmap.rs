//! A uniform grid in which each cell lists the segments that pass through it. Doom's name is the blockmap.
//!
//! Drawing needs it only to locate the camera.

use std::ops::RangeInclusive;

use glam::I64Vec2;

#[derive(Clone, Debug)]
pub struct Blockmap {
    origin: I64Vec2,
    /// A cell is `1 << shift` lattice steps wide.
    shift: u32,
    size: I64Vec2,
    /// Where each cell's list starts in `members`, and where the last one ends.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Blockmap {
    /// Cells are at least 64 units wide. They are made larger until the grid's size is linear in the number of segments.
    pub fn new(segments: &[[I64Vec2; 2]]) -> Self {
        let points = || segments.iter().flatten().copied();
        let origin = points().reduce(I64Vec2::min).unwrap_or_default();
        let extent = points().reduce(I64Vec2::max).unwrap_or_default() - origin;
        let total_length: i64 = segments.iter().map(|[a, b]| (b - a).abs().element_sum()).sum();
        let budget = 4 * segments.len() as i64 + 64;
        let fits = |&shift: &u32| {
            ((extent >> shift) + 1i64).element_product() <= budget && total_length >> shift <= budget
        };
        let shift = (14..32).find(fits).unwrap_or(32);
        let mut blockmap =
            Self { origin, shift, size: (extent >> shift) + 1, starts: Vec::new(), members: Vec::new() };

        let mut entries = Vec::new();
        for (number, &segment) in segments.iter().enumerate() {
            entries.extend(blockmap.cells_along(segment).map(|cell| (cell as u32, number as u32)));
        }
        entries.sort_unstable();
        let start = |cell| entries.partition_point(|entry| entry.0 < cell) as u32;
        blockmap.starts = (0..=blockmap.size.element_product() as u32).map(start).collect();
        blockmap.members = entries.into_iter().map(|(_, number)| number).collect();
        blockmap
    }

    fn cell_of(&self, point: I64Vec2) -> I64Vec2 {
        (point - self.origin) >> self.shift
    }

    /// The cells that a segment passes through. In each row, they run from where it enters the row to where it leaves.
    fn cells_along(&self, [a, b]: [I64Vec2; 2]) -> impl Iterator<Item = i64> {
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let (first, last) = (self.cell_of(a.min(b)), self.cell_of(a.max(b)));
        (first.y..=last.y).flat_map(move |row| {
            let x_at = |row: i64| {
                let y = (self.origin.y + (row << self.shift)).clamp(low.y, high.y);
                low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y)
            };
            let (enters, leaves) = if a.y == b.y { (a.x, b.x) } else { (x_at(row), x_at(row + 1)) };
            // A margin of one lattice step on each side allows for the rounding of the division.
            let column =
                |x: i64| ((x - self.origin.x) >> self.shift).clamp(first.x, last.x) + row * self.size.x;
            column(enters.min(leaves) - 1)..=column(enters.max(leaves) + 1)
        })
    }

    fn members_of(&self, row: i64, columns: RangeInclusive<i64>) -> &[u32] {
        let start = |column: i64| self.starts[(row * self.size.x + column) as usize] as usize;
        if columns.is_empty() {
            &[]
        } else {
            &self.members[start(*columns.start())..start(columns.end() + 1)]
        }
    }

    /// The members of all cells that touch a box, once for each cell.
    pub fn within(&self, min: I64Vec2, max: I64Vec2) -> impl Iterator<Item = usize> {
        let (first, last) = (self.cell_of(min).max(I64Vec2::ZERO), self.cell_of(max).min(self.size - 1));
        (first.y..=last.y)
            .flat_map(move |row| self.members_of(row, first.x..=last.x))
            .map(|&number| number as usize)
    }

    /// The cells from a point westwards, each with the x of its west edge.
    pub fn westwards(&self, point: I64Vec2) -> impl Iterator<Item = (i64, &[u32])> {
        let cell = self.cell_of(point);
        let count = if (0..self.size.y).contains(&cell.y) { (cell.x + 1).min(self.size.x) } else { 0 };
        (0..count).rev().map(move |x| (self.origin.x + (x << self.shift), self.members_of(cell.y, x..=x)))
    }
}
