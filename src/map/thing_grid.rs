//! A grid for finding things by position.
//!
//! A program's sprites are things too, so one sprite renderer serves WADs, scenes and games. A scene with no sectors has
//! an empty map for them.

use glam::I64Vec2;

use crate::math::set_bits;

/// The most cells along a side of the grid. Each cell of a row has a bit of a `u64`.
const MAX_CELLS: i64 = 64;
/// The `shift` of the smallest cells, which are 64 map units wide.
const MIN_SHIFT: u32 = 14;
/// The `shift` of cells that are larger than any map.
const MAX_SHIFT: u32 = 32;

/// A uniform grid of at most 64 by 64 cells, in which a thing can be added, moved or removed in constant time.
#[derive(Clone, Debug)]
pub struct ThingGrid {
    /// The lowest corner of the grid, on the lattice.
    origin: I64Vec2,
    /// A cell is `1 << shift` lattice steps wide.
    shift: u32,
    /// The numbers of columns and rows.
    size: I64Vec2,
    /// The first thing of each cell's list.
    firsts: Vec<Option<u32>>,
    /// For each row, a bit for each cell that is not empty.
    occupied: Vec<u64>,
    /// A node for each thing.
    nodes: Vec<GridNode>,
}

/// A thing's cell, and its neighbours in that cell's doubly linked list.
#[derive(Clone, Copy, Debug, Default)]
struct GridNode {
    cell: Option<u32>,
    previous: Option<u32>,
    next: Option<u32>,
}

impl ThingGrid {
    /// A grid over a box on the lattice. A point outside the box belongs to the nearest cell.
    pub fn new([origin, max]: [I64Vec2; 2]) -> Self {
        let extent = (max - origin).max(I64Vec2::ZERO);
        let fits = |&shift: &u32| extent.max_element() >> shift < MAX_CELLS;
        let shift = (MIN_SHIFT..MAX_SHIFT).find(fits).unwrap_or(MAX_SHIFT);
        let size: I64Vec2 = (extent >> shift) + 1;
        Self {
            origin,
            shift,
            size,
            firsts: vec![None; size.element_product() as usize],
            occupied: vec![0; size.y as usize],
            nodes: Vec::new(),
        }
    }

    /// An empty grid with the same cells.
    pub fn emptied(&self) -> Self {
        Self {
            firsts: vec![None; self.firsts.len()],
            occupied: vec![0; self.occupied.len()],
            nodes: Vec::new(),
            ..*self
        }
    }

    /// The column and the row of the cell that a point belongs to.
    fn cell_of(&self, point: I64Vec2) -> I64Vec2 {
        ((point - self.origin) >> self.shift).clamp(I64Vec2::ZERO, self.size - 1)
    }

    /// The things of all cells that touch a box.
    pub fn within(&self, min: I64Vec2, max: I64Vec2) -> impl Iterator<Item = usize> {
        let first = self.cell_of(min);
        let last = self.cell_of(max);
        let from_first_column = u64::MAX << first.x;
        let up_to_last_column = u64::MAX >> (MAX_CELLS - 1 - last.x);
        let columns = from_first_column & up_to_last_column;

        let cells = (first.y..=last.y).flat_map(move |row| {
            let row_start = (row * self.size.x) as usize;
            set_bits(self.occupied[row as usize] & columns).map(move |column| row_start + column)
        });
        cells.flat_map(|cell| self.things_in(cell))
    }

    fn things_in(&self, cell: usize) -> impl Iterator<Item = usize> {
        let list = std::iter::successors(self.firsts[cell], |&thing| self.nodes[thing as usize].next);
        list.map(|thing| thing as usize)
    }

    /// Moves a thing to the cell of `point`, or with `None` takes it out of the grid.
    pub fn set(&mut self, thing: usize, point: Option<I64Vec2>) {
        if self.nodes.len() <= thing {
            self.nodes.resize(thing + 1, GridNode::default());
        }
        let new_cell = point.map(|point| {
            let cell = self.cell_of(point);
            (cell.y * self.size.x + cell.x) as u32
        });
        if new_cell == self.nodes[thing].cell {
            return;
        }

        self.remove(thing);
        if let Some(cell) = new_cell {
            self.insert(thing, cell);
        }
    }

    /// Takes a thing out of its cell's list, if it is in one.
    fn remove(&mut self, thing: usize) {
        let GridNode { cell, previous, next } = std::mem::take(&mut self.nodes[thing]);
        let Some(cell) = cell else { return };
        match previous {
            Some(previous) => self.nodes[previous as usize].next = next,
            None => self.firsts[cell as usize] = next,
        }
        if let Some(next) = next {
            self.nodes[next as usize].previous = previous;
        }
        self.update_occupied(cell as usize);
    }

    /// Puts a thing at the front of a cell's list.
    fn insert(&mut self, thing: usize, cell: u32) {
        let next = self.firsts[cell as usize].replace(thing as u32);
        if let Some(next) = next {
            self.nodes[next as usize].previous = Some(thing as u32);
        }
        self.nodes[thing] = GridNode { cell: Some(cell), previous: None, next };
        self.update_occupied(cell as usize);
    }

    fn update_occupied(&mut self, cell: usize) {
        let row = cell / self.size.x as usize;
        let column = cell % self.size.x as usize;
        if self.firsts[cell].is_some() {
            self.occupied[row] |= 1 << column;
        } else {
            self.occupied[row] &= !(1 << column);
        }
    }
}
