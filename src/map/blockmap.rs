//! A uniform grid in which each cell lists the segments that pass through it. Doom's name is the blockmap.
//!
//! Drawing needs it only to locate the camera.

use std::ops::RangeInclusive;

use glam::I64Vec2;

/// The `shift` of the smallest cells, which are 64 map units wide.
const MIN_SHIFT: u32 = 14;
/// The `shift` of cells that are larger than any map.
const MAX_SHIFT: u32 = 32;

/// The grid, and the list of each cell.
#[derive(Clone, Debug)]
pub struct Blockmap {
    /// The lowest corner of the grid, on the lattice.
    origin: I64Vec2,
    /// A cell is `1 << shift` lattice steps wide.
    shift: u32,
    /// The numbers of columns and rows.
    size: I64Vec2,
    /// Where each cell's list starts in `members`, and where the last one ends.
    starts: Vec<u32>,
    /// The numbers of the segments, cell after cell.
    members: Vec<u32>,
}

/// One segment's presence in one cell.
struct CellEntry {
    cell: u32,
    segment: u32,
}

impl Blockmap {
    /// Cells are at least 64 units wide. They are made larger until the grid's size is linear in the number of segments.
    pub fn new(segments: &[[I64Vec2; 2]]) -> Self {
        let points = || segments.iter().flatten().copied();
        let origin = points().reduce(I64Vec2::min).unwrap_or_default();
        let extent = points().reduce(I64Vec2::max).unwrap_or_default() - origin;

        let total_length: i64 = segments.iter().map(|[start, end]| (end - start).abs().element_sum()).sum();
        let budget = 4 * segments.len() as i64 + 64;
        let size_for = |shift: u32| -> I64Vec2 { (extent >> shift) + 1 };
        let fits = |&shift: &u32| {
            let cells_crossed = total_length >> shift;
            size_for(shift).element_product() <= budget && cells_crossed <= budget
        };
        let shift = (MIN_SHIFT..MAX_SHIFT).find(fits).unwrap_or(MAX_SHIFT);

        let mut blockmap =
            Self { origin, shift, size: size_for(shift), starts: Vec::new(), members: Vec::new() };
        blockmap.fill(segments);
        blockmap
    }

    /// Makes the list of every cell.
    fn fill(&mut self, segments: &[[I64Vec2; 2]]) {
        let mut entries = Vec::new();
        for (number, &segment) in segments.iter().enumerate() {
            for cell in self.cells_along(segment) {
                entries.push(CellEntry { cell: cell as u32, segment: number as u32 });
            }
        }

        // This is a counting sort. Each cell's start begins at the end of its list, and goes back as the list is filled.
        self.starts = vec![0; self.size.element_product() as usize + 1];
        for entry in &entries {
            self.starts[entry.cell as usize] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.members = vec![0; entries.len()];
        for entry in entries.iter().rev() {
            let start = &mut self.starts[entry.cell as usize];
            *start -= 1;
            self.members[*start as usize] = entry.segment;
        }
    }

    fn cell_of(&self, point: I64Vec2) -> I64Vec2 {
        (point - self.origin) >> self.shift
    }

    /// The cells that a segment passes through. In each row, they run from where it enters the row to where it leaves.
    fn cells_along(&self, [mut low, mut high]: [I64Vec2; 2]) -> impl Iterator<Item = i64> {
        if low.y > high.y {
            std::mem::swap(&mut low, &mut high);
        }
        let first = self.cell_of(low.min(high));
        let last = self.cell_of(low.max(high));

        let x_at_bottom_of = move |row: i64| {
            let y = (self.origin.y + (row << self.shift)).clamp(low.y, high.y);
            low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y)
        };
        let column_of = move |x: i64| ((x - self.origin.x) >> self.shift).clamp(first.x, last.x);
        let is_horizontal = low.y == high.y;

        (first.y..=last.y).flat_map(move |row| {
            let enters = if is_horizontal { low.x } else { x_at_bottom_of(row) };
            let leaves = if is_horizontal { high.x } else { x_at_bottom_of(row + 1) };
            // A margin of one lattice step on each side allows for the rounding of the division.
            let first_column = column_of(enters.min(leaves) - 1);
            let last_column = column_of(enters.max(leaves) + 1);
            let row_start = row * self.size.x;
            row_start + first_column..=row_start + last_column
        })
    }

    /// The lists of some cells of one row, which lie one after another.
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
        let first = self.cell_of(min).max(I64Vec2::ZERO);
        let last = self.cell_of(max).min(self.size - 1);
        (first.y..=last.y)
            .flat_map(move |row| self.members_of(row, first.x..=last.x))
            .map(|&number| number as usize)
    }

    /// The cells from a point westwards, each with the x of its west edge.
    pub fn westwards(&self, point: I64Vec2) -> impl Iterator<Item = (i64, &[u32])> {
        let cell = self.cell_of(point);
        let count = if (0..self.size.y).contains(&cell.y) { (cell.x + 1).min(self.size.x) } else { 0 };
        (0..count).rev().map(move |column| {
            let west_edge = self.origin.x + (column << self.shift);
            (west_edge, self.members_of(cell.y, column..=column))
        })
    }
}
