//! The surface of a chunk as rows of bits, which is the form that [`march`](super::march) reads.

use super::cells::{ChunkCells, SIDE, point_in_layer};
use crate::math::set_bits;

/// The number of rows in a chunk.
pub const ROW_COUNT: usize = SIDE * SIDE;

/// The solid cells of a chunk that are next to an empty one, as rows that all run in one direction.
///
/// The rows are numbered `32 * v + u`. `u` is counted along the axis after that of the rows, and `v` along the third.
#[derive(Clone, Debug)]
pub struct CellRows {
    /// A bit for each cell of each row. A ray that goes in the rows' direction meets bit 0 first.
    pub bits: [u32; ROW_COUNT],
    /// Where each row starts in `numbers`.
    starts: [u16; ROW_COUNT],
    /// The colour number of each set bit.
    numbers: Vec<u8>,
}

impl CellRows {
    /// The `direction` is numbered +x, -x, +y, -y, +z, -z.
    pub fn new(cells: &ChunkCells, direction: usize) -> Self {
        let layer_axis = (direction / 2 + 2) % 3;
        let runs_up = direction.is_multiple_of(2);
        let mut rows = Self { bits: [0; _], starts: [0; _], numbers: Vec::new() };
        for v in 0..SIDE {
            for u in 0..SIDE {
                let surface = cells.surface(layer_axis, v, u);
                let bits = if runs_up { surface } else { surface.reverse_bits() };
                rows.bits[SIDE * v + u] = bits;
                rows.starts[SIDE * v + u] = rows.numbers.len() as u16;
                for bit in set_bits(bits.into()) {
                    let column = if runs_up { bit } else { SIDE - 1 - bit };
                    rows.numbers.push(cells.number(point_in_layer(layer_axis, v, column, u)));
                }
            }
        }
        rows
    }

    /// The colour number of a cell, which is given as its row and a word with only its bit set.
    #[inline(always)]
    pub fn number(&self, row: usize, cell_bit: u32) -> u8 {
        let cells_before = self.bits[row] & (cell_bit - 1);
        self.numbers[usize::from(self.starts[row]) + cells_before.count_ones() as usize]
    }
}
