//! The surface of a chunk of 32x32x32 cells, as rectangles.
//!
//! A ray can only hit a face that has an empty cell in front of it. Neighbouring faces of one colour are merged into a
//! rectangle, which is called greedy meshing.

use glam::U8Vec3;

use super::cells::{ChunkCells, SIDE, bits_of, point_in_layer};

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
    /// The bounding box of some faces.
    pub fn around(faces: &[Self]) -> Self {
        let mut low = U8Vec3::MAX;
        let mut high = U8Vec3::MIN;
        for face in faces {
            low = low.min(face.low.into());
            high = high.max(face.high.into());
        }
        Self { low: low.into(), high: high.into(), ..Self::default() }
    }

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

    /// The axis of the normal.
    #[inline]
    pub fn axis(self) -> usize {
        usize::from(self.direction / 2)
    }

    /// Whether the normal points up its axis.
    #[inline(always)]
    pub fn faces_up(self) -> bool {
        self.direction.is_multiple_of(2)
    }

    /// How far the face's plane is from the chunk's corner, in the direction of its normal.
    #[inline]
    pub fn height(self) -> i8 {
        let position = self.low[self.axis()].cast_signed();
        if self.faces_up() { position } else { -position }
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

/// The exposed faces of a chunk.
pub fn merged_faces(cells: &ChunkCells) -> Vec<VoxelFace> {
    let mut faces = Vec::new();
    for direction in 0..6 {
        for layer in 0..SIDE {
            merge_layer(cells, direction, layer, &mut faces);
        }
    }
    faces
}

/// Appends the rectangles of one layer's faces that look in one direction.
fn merge_layer(cells: &ChunkCells, direction: usize, layer: usize, faces: &mut Vec<VoxelFace>) {
    let axis = direction / 2;
    let plane = if direction.is_multiple_of(2) { layer + 1 } else { layer };
    let mut exposed = cells.exposed(direction, layer);
    let number_at = |column: usize, row: usize| cells.number(point_in_layer(axis, layer, column, row));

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
            faces.push(VoxelFace { low, direction: direction as u8, high, number });
        }
    }
}
