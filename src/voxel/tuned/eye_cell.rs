//! Where the eye is among the planes of the grid, so that integers can tell which side of a face it is on.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::faces::VoxelFace;
use crate::voxel::octree::Cube;

/// An eye is treated as no farther away than this many cells, which is beyond every model.
const MAX_DISTANCE: f32 = 1e6;

/// The planes of the grid that are nearest to the eye, in the coordinates of some faces. A fourth axis pads each list, so
/// that two bits can index it with no bounds check.
#[derive(Clone, Copy, Default)]
pub struct EyeCell {
    /// The highest plane below the eye, on each axis.
    below: [i32; 4],
    /// The lowest plane above the eye, on each axis.
    above: [i32; 4],
}

impl EyeCell {
    /// The faces' coordinates start at the corner of `unit`, and count in its sides.
    pub fn new(eye: Vec3, unit: Cube) -> Self {
        let eye = eye.clamp(Vec3::splat(-MAX_DISTANCE), Vec3::splat(MAX_DISTANCE));
        let cells_below = (eye.ceil() - 1.0).as_ivec3() - unit.corner.as_ivec3();
        let cells_above = (eye.floor() + 1.0).as_ivec3() - unit.corner.as_ivec3();
        // A shift rounds down, and negating before and after it rounds up.
        let below = cells_below >> unit.side.ilog2();
        let above = -(-cells_above >> unit.side.ilog2());
        Self { below: below.extend(0).to_array(), above: above.extend(0).to_array() }
    }

    /// Whether the eye is above a face's plane.
    #[inline(always)]
    pub fn is_above(&self, face: VoxelFace) -> bool {
        face.plane() <= self.below[face.axis()]
    }

    /// Whether the eye is in front of a face, and that is a real one, with a colour.
    #[inline(always)]
    pub fn sees(&self, face: VoxelFace) -> bool {
        let is_below = face.plane() >= self.above[face.axis()];
        let is_in_front = select_unpredictable(face.faces_up(), self.is_above(face), is_below);
        is_in_front & (face.number != 0)
    }
}
