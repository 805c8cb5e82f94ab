//! Eight faces or boxes at once, with one in each lane.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use glam::Vec3;

use crate::math::tuned::Vec3x8;
use crate::voxel::octree::Cube;

/// Eight boxes, as offsets from the eye in model space.
#[derive(Clone, Copy)]
pub struct BoxesX8<S: Simd> {
    /// The lowest corner of each box.
    pub low: Vec3x8<S>,
    /// The highest corner of each box.
    pub high: Vec3x8<S>,
}

impl<S: Simd> BoxesX8<S> {
    /// The boxes on the opposite side of the eye. A ray hits one of these where it would have hit the original backwards.
    #[inline(always)]
    pub fn mirrored_in_eye(self) -> Self {
        let minus_one = f32x8::splat(self.low.x.simd, -1.0);
        Self { low: self.high * minus_one, high: self.low * minus_one }
    }
}

/// The axis of each of eight faces. A lane that is neither x nor y is z.
#[derive(Clone, Copy)]
pub struct FaceAxes<S: Simd> {
    is_x: mask32x8<S>,
    is_y: mask32x8<S>,
}

impl<S: Simd> FaceAxes<S> {
    /// The directions are numbered +x, -x, +y, -y, +z, -z.
    #[inline(always)]
    pub fn of_directions(directions: i32x8<S>) -> Self {
        let axes = directions >> 1;
        Self { is_x: axes.simd_eq(0), is_y: axes.simd_eq(1) }
    }

    /// The part of each vector along its face's axis, or along the axis that is one or two `turns` after that.
    #[inline(always)]
    pub fn part(self, Vec3x8 { x, y, z }: Vec3x8<S>, turns: usize) -> f32x8<S> {
        let cycle = [x, y, z, x, y];
        let unless_x = self.is_y.select(cycle[turns + 1], cycle[turns + 2]);
        self.is_x.select(cycle[turns], unless_x)
    }
}

/// Eight faces, or the bounding boxes of subtrees.
pub struct FacesX8<S: Simd> {
    pub boxes: BoxesX8<S>,
    pub axes: FaceAxes<S>,
    /// The [`HitCode`](super::hit::HitCode) of each face.
    pub codes: u32x8<S>,
}

impl<S: Simd> FacesX8<S> {
    /// Unpacks the two words of eight [`VoxelFace`](super::faces::VoxelFace)s. Their coordinates start at the corner of
    /// `unit`, and count in its sides.
    #[inline(always)]
    pub fn new(low_words: u32x8<S>, high_words: u32x8<S>, unit: Cube, eye: Vec3) -> Self {
        let directions = low_words >> 24;
        let numbers = high_words >> 24;
        let axes = FaceAxes::of_directions(directions.bitcast());
        let low = corners(low_words.bitcast(), unit);
        let high = corners(high_words.bitcast(), unit);

        let planes: u32x8<S> = axes.part(low, 0).to_int::<i32x8<S>>().bitcast();
        let codes = (planes << 16) | (directions << 8) | numbers;
        let eye = Vec3x8::splat(low_words.simd, eye);
        Self { boxes: BoxesX8 { low: low - eye, high: high - eye }, axes, codes }
    }
}

/// The points in model space whose coordinates are the low three bytes of eight words.
#[inline(always)]
fn corners<S: Simd>(words: i32x8<S>, unit: Cube) -> Vec3x8<S> {
    let x = (words & 255).to_float();
    let y = ((words >> 8) & 255).to_float();
    let z = ((words >> 16) & 255).to_float();
    let side = f32x8::splat(words.simd, unit.side as i32 as f32);
    let origin = Vec3x8::splat(words.simd, unit.corner.as_ivec3().as_vec3());
    Vec3x8 { x, y, z } * side + origin
}
