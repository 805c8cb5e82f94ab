//! The surface of a chunk of 32x32x32 cells, as rectangles.
//!
//! A ray can only hit a face that has an empty cell in front of it. Neighbouring faces of one colour are merged into a
//! rectangle, which is called greedy meshing.

use std::ops::Range;

use glam::USizeVec3;

use crate::voxel::octree::{Cube, Octree, OctreeNode};

/// A chunk's side in cells. A row of its cells is then one `u32`.
pub const CHUNK_SIDE: u32 = 32;
const SIDE: usize = CHUNK_SIDE as usize;

/// A box within a chunk, in cells. It is a face if it has no thickness.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct VoxelFace {
    /// The lowest corner.
    pub low: [u8; 3],
    /// The direction of the normal, numbered +x, -x, +y, -y, +z, -z.
    pub direction: u8,
    /// The highest corner.
    pub high: [u8; 3],
    /// The colour number.
    pub number: u8,
}

impl VoxelFace {
    /// The lowest corner and then the direction, from the low byte up.
    #[inline(always)]
    pub fn low_word(self) -> u32 {
        let [low, _]: [u32; 2] = bytemuck::cast(self);
        u32::from_le(low)
    }

    /// The highest corner and then the colour number, from the low byte up.
    #[inline(always)]
    pub fn high_word(self) -> u32 {
        let [_, high]: [u32; 2] = bytemuck::cast(self);
        u32::from_le(high)
    }

    /// The axis of the normal. The compiler can see that it is under 4.
    #[inline(always)]
    pub fn axis(self) -> usize {
        usize::from(self.direction / 2 % 4)
    }

    /// Whether the normal points up its axis.
    #[inline(always)]
    pub fn faces_up(self) -> bool {
        self.direction.is_multiple_of(2)
    }

    /// The face's coordinate along its axis.
    #[inline(always)]
    pub fn plane(self) -> i32 {
        i32::from((self.low_word() >> (8 * self.axis())) as u8)
    }

    /// The six faces of a cube of side 1.
    #[inline]
    pub fn of_unit_cube(number: u8) -> [Self; 6] {
        std::array::from_fn(|direction| {
            let mut face = Self { low: [0; 3], direction: direction as u8, high: [1; 3], number };
            if face.faces_up() {
                face.low[direction / 2] = 1;
            } else {
                face.high[direction / 2] = 0;
            }
            face
        })
    }
}

/// The exposed faces of a chunk. Cells outside it count as empty, so a chunk never depends on its neighbours.
pub fn merged_faces(tree: &Octree, node: OctreeNode, chunk: Cube) -> Vec<VoxelFace> {
    let mut cells = ChunkCells { numbers: vec![[[0; SIDE]; SIDE]; SIDE], solid: [[[0; SIDE]; SIDE + 2]; 3] };
    tree.each_solid_in(node, chunk, &mut |cube, number| {
        cells.fill((cube.corner - chunk.corner).as_usizevec3(), cube.side as usize, number);
    });
    let mut faces = Vec::new();
    for direction in 0..6 {
        for layer in 0..SIDE {
            cells.merge_layer(direction, layer, &mut faces);
        }
    }
    faces
}

/// The cells of a chunk, unpacked.
///
/// Along each axis the chunk is a stack of layers. A layer's columns are counted along the next axis, and its rows along
/// the axis after that.
struct ChunkCells {
    /// The colour numbers, as `[x][y][z]`.
    numbers: Vec<[[u8; SIDE]; SIDE]>,
    /// `solid[axis][layer + 1][row]` has a bit for each column whose cell is solid. The first and last layers are empty.
    solid: [[[u32; SIDE]; SIDE + 2]; 3],
}

impl ChunkCells {
    /// Makes a cube solid.
    #[inline]
    fn fill(&mut self, corner: USizeVec3, side: usize, number: u8) {
        for i in 0..side {
            for j in 0..side {
                self.numbers[corner.x + i][corner.y + j][corner.z..][..side].fill(number);
                for (axis, layers) in self.solid.iter_mut().enumerate() {
                    let layer = corner[axis] + i;
                    let left = corner[(axis + 1) % 3];
                    let row = corner[(axis + 2) % 3] + j;
                    layers[layer + 1][row] |= bits_of(left..left + side);
                }
            }
        }
    }

    /// Appends the rectangles of one layer's faces that look in one direction.
    fn merge_layer(&self, direction: u8, layer: usize, faces: &mut Vec<VoxelFace>) {
        let axis = usize::from(direction / 2);
        let faces_up = direction.is_multiple_of(2);
        let plane = if faces_up { layer + 1 } else { layer };
        let solid = &self.solid[axis][layer + 1];
        let solid_in_front = &self.solid[axis][if faces_up { layer + 2 } else { layer }];
        let mut exposed: [u32; SIDE] = std::array::from_fn(|row| solid[row] & !solid_in_front[row]);
        let number_at = |column: usize, row: usize| {
            let [x, y, z] = point_in_layer(axis, layer, column, row);
            self.numbers[x][y][z]
        };

        for top in 0..SIDE {
            while exposed[top] != 0 {
                // Take the first exposed cell, and grow a rectangle from it: along its row, and then by whole rows.
                let left = exposed[top].trailing_zeros() as usize;
                let number = number_at(left, top);
                let fits = |column: usize, row: usize| {
                    (exposed[row] >> column) & 1 == 1 && number_at(column, row) == number
                };
                let mut right = left + 1;
                while right < SIDE && fits(right, top) {
                    right += 1;
                }
                let mut bottom = top + 1;
                while bottom < SIDE && (left..right).all(|column| fits(column, bottom)) {
                    bottom += 1;
                }

                for row in &mut exposed[top..bottom] {
                    *row &= !bits_of(left..right);
                }
                let low = point_in_layer(axis, plane, left, top).map(|part| part as u8);
                let high = point_in_layer(axis, plane, right, bottom).map(|part| part as u8);
                faces.push(VoxelFace { low, direction, high, number });
            }
        }
    }
}

/// The x, y and z of a place in one of the layers along an axis.
#[inline]
fn point_in_layer(axis: usize, layer: usize, column: usize, row: usize) -> [usize; 3] {
    match axis {
        0 => [layer, column, row],
        1 => [row, layer, column],
        _ => [column, row, layer],
    }
}

/// A bit for each of some columns. There must be at least one.
#[inline]
fn bits_of(columns: Range<usize>) -> u32 {
    (u32::MAX >> (SIDE - (columns.end - columns.start))) << columns.start
}
