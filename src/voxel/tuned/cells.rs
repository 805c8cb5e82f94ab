//! A chunk of 32x32x32 cells, unpacked from the octree.

use std::ops::Range;

use glam::{USizeVec3, UVec3};

use crate::voxel::brick::{self, Brick};
use crate::voxel::octree::{Cube, NodeKind, Octree, OctreeNode};

/// A chunk's side in cells. A row of its cells is then one `u32`.
pub const CHUNK_SIDE: u32 = 32;
pub const SIDE: usize = CHUNK_SIDE as usize;

/// The cells of a chunk. Those outside it count as empty, so a chunk never depends on its neighbours.
///
/// Along each axis the chunk is a stack of layers. A layer's columns are counted along the next axis, and its rows along
/// the axis after that.
pub struct ChunkCells {
    /// The colour numbers, as `[z][y][x]`.
    numbers: [[[u8; SIDE]; SIDE]; SIDE],
    /// `solid[axis][layer + 1][row]` has a bit for each column whose cell is solid. The first and last layers are empty.
    solid: [[[u32; SIDE]; SIDE + 2]; 3],
}

impl ChunkCells {
    /// Unpacks a `chunk`, whose contents are `node`.
    pub fn new(tree: &Octree, node: OctreeNode, chunk: Cube) -> Box<Self> {
        let mut cells = Box::new(Self { numbers: [[[0; _]; _]; _], solid: [[[0; _]; _]; _] });
        cells.fill(tree, node, chunk);

        // Only the layers along z have been filled. The others have the same bits.
        let [along_x, along_y, along_z] = &mut cells.solid;
        for y in 0..SIDE {
            let x_by_z: [u32; SIDE] = std::array::from_fn(|z| along_z[z + 1][y]);
            if x_by_z != [0; SIDE] {
                along_y[y + 1] = transposed(x_by_z);
            }
        }
        for z in 0..SIDE {
            if along_z[z + 1] != [0; SIDE] {
                for (x, row) in transposed(along_z[z + 1]).into_iter().enumerate() {
                    along_x[x + 1][z] = row;
                }
            }
        }
        cells
    }

    /// Unpacks one `cube` of the chunk, whose contents are `node`.
    fn fill(&mut self, tree: &Octree, node: OctreeNode, cube: Cube) {
        let USizeVec3 { x, y, z } = (cube.corner % CHUNK_SIDE).as_usizevec3();
        let side = cube.side as usize;
        match node.kind() {
            NodeKind::Uniform(0) => {}
            NodeKind::Uniform(number) => {
                for z in z..z + side {
                    for y in y..y + side {
                        self.numbers[z][y][x..x + side].fill(number);
                        self.solid[2][z + 1][y] |= bits_of(x..x + side);
                    }
                }
            }
            NodeKind::Brick(form, offset) => self.fill_brick(tree.brick(form, offset), x, y, z),
            NodeKind::Branch(_) | NodeKind::Dense => {
                for octant in 0..8 {
                    self.fill(tree, tree.child(node, cube, octant), cube.child(octant));
                }
            }
        }
    }

    /// Unpacks the brick whose lowest corner is at `(x, y, z)`.
    fn fill_brick(&mut self, brick: Brick, x: usize, y: usize, z: usize) {
        let cells = brick.cells();
        let solid = brick.solid();
        for layer in 0..brick::SIDE {
            for row in 0..brick::SIDE {
                // In Morton order, a row is two pairs of cells that are eight apart.
                let first = brick::number(UVec3::new(0, row, layer));
                let numbers = [cells[first], cells[first + 1], cells[first + 8], cells[first + 9]];
                let bits = ((solid >> first) & 0b0011) | ((solid >> (first + 6)) & 0b1100);
                let y = y + row as usize;
                let z = z + layer as usize;
                self.numbers[z][y][x..x + 4].copy_from_slice(&numbers);
                self.solid[2][z + 1][y] |= (bits as u32) << x;
            }
        }
    }

    #[inline]
    pub fn number(&self, [x, y, z]: [usize; 3]) -> u8 {
        self.numbers[z][y][x]
    }

    /// For each row of a layer, the solid cells that have an empty one next to them in a direction.
    #[inline]
    pub fn exposed(&self, direction: usize, layer: usize) -> [u32; SIDE] {
        let layers = &self.solid[direction / 2];
        let solid = &layers[layer + 1];
        let solid_in_front = &layers[if direction.is_multiple_of(2) { layer + 2 } else { layer }];
        std::array::from_fn(|row| solid[row] & !solid_in_front[row])
    }

    /// The solid cells of a row that have an empty one next to them in any direction.
    #[inline]
    pub fn surface(&self, axis: usize, layer: usize, row: usize) -> u32 {
        let layers = &self.solid[axis];
        let solid = layers[layer + 1][row];
        if row == 0 || row == SIDE - 1 {
            return solid;
        }
        let is_between_columns = (solid << 1) & (solid >> 1);
        let is_between_rows = layers[layer + 1][row - 1] & layers[layer + 1][row + 1];
        let is_between_layers = layers[layer][row] & layers[layer + 2][row];
        solid & !(is_between_columns & is_between_rows & is_between_layers)
    }
}

/// The x, y and z of a place in one of the layers along an axis.
#[inline]
pub fn point_in_layer(axis: usize, layer: usize, column: usize, row: usize) -> [usize; 3] {
    match axis {
        0 => [layer, column, row],
        1 => [row, layer, column],
        _ => [column, row, layer],
    }
}

/// A bit for each of some columns. There must be at least one.
#[inline]
pub fn bits_of(columns: Range<usize>) -> u32 {
    (u32::MAX >> (SIDE - (columns.end - columns.start))) << columns.start
}

/// Swaps the rows and the columns of a square of bits. It swaps the square's quarters, then theirs, and so on.
#[inline(never)]
fn transposed(mut rows: [u32; SIDE]) -> [u32; SIDE] {
    let mut size = SIDE / 2;
    let mut low_columns = u32::MAX >> size;
    while size > 0 {
        for both_halves in rows.chunks_exact_mut(2 * size) {
            let (upper_rows, lower_rows) = both_halves.split_at_mut(size);
            for (upper, lower) in upper_rows.iter_mut().zip(lower_rows) {
                let differences = ((*upper >> size) ^ *lower) & low_columns;
                *upper ^= differences << size;
                *lower ^= differences;
            }
        }
        size /= 2;
        low_columns ^= low_columns << size;
    }
    rows
}
