//! Where the eye is among the planes of the grid, so that integers can tell which side of a face it is on.

use glam::Vec3;

use super::faces::VoxelFace;
use crate::voxel::octree::Cube;

/// An eye is treated as no farther away than this many cells, which is beyond every model.
const MAX_DISTANCE: f32 = 1e6;

/// The planes of the grid that are nearest to the eye, in the coordinates of some faces.
#[derive(Clone, Copy)]
pub struct EyeCell {
    /// For each direction, the greatest [`VoxelFace::height`] that the eye is in front of. Two more entries pad the list,
    /// so that three bits can index it with no bounds check.
    heights: [i32; 8],
}

impl EyeCell {
    /// The faces' coordinates start at the corner of `unit`, and count in its sides.
    pub fn new(eye: Vec3, unit: Cube) -> Self {
        let eye = eye.clamp(Vec3::splat(-MAX_DISTANCE), Vec3::splat(MAX_DISTANCE));
        let plane_below = (eye.ceil() - 1.0).as_ivec3() - unit.corner.as_ivec3();
        let plane_above = (eye.floor() + 1.0).as_ivec3() - unit.corner.as_ivec3();
        let up = plane_below >> unit.side.ilog2();
        let down = -plane_above >> unit.side.ilog2();
        Self { heights: [up.x, down.x, up.y, down.y, up.z, down.z, 0, 0] }
    }

    /// Whether the eye is in front of a face.
    #[inline(always)]
    pub fn sees(&self, face: VoxelFace) -> bool {
        self.is_in_front(face.direction, face.height())
    }

    /// Whether the eye is in front of the faces that have this `direction` and [`VoxelFace::height`].
    #[inline(always)]
    pub fn is_in_front(&self, direction: u8, height: i8) -> bool {
        i32::from(height) <= self.heights[usize::from(direction % 8)]
    }
}
