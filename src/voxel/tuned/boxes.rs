//! Several faces or boxes at once, with one in each lane.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::faces::VoxelFace;
use super::hit::plane_codes;
use crate::math::tuned::{Vec3Lanes, Vec3s, load};
use crate::voxel::octree::Cube;

/// The most boxes in a list. Each has a bit of a `u64`.
pub const MAX_BOXES: usize = 64;

/// The length of a list, which has room for a vector to overrun its end.
const LIST_LENGTH: usize = MAX_BOXES + 16;

/// A value for each box of a list.
pub type ByBox<T> = [T; MAX_BOXES];

/// Some faces, or some bounding boxes.
#[repr(C, align(64))]
pub struct BoxList {
    /// The [`VoxelFace::low_word`] of each box.
    pub low_words: [u32; LIST_LENGTH],
    /// The [`VoxelFace::high_word`] of each box.
    pub high_words: [u32; LIST_LENGTH],
    pub count: usize,
    /// The unit of the boxes' coordinates. They start at this cube's corner, and count in its sides.
    pub unit: Cube,
    /// Whether these are faces that are seen from behind, by an eye inside their cube.
    pub is_inside: bool,
}

impl BoxList {
    #[inline]
    pub fn new(unit: Cube) -> Self {
        Self { low_words: [0; _], high_words: [0; _], count: 0, unit, is_inside: false }
    }

    /// Adds a box to a list that is not full.
    #[inline]
    pub fn push(&mut self, face: VoxelFace) {
        self.low_words[self.count % MAX_BOXES] = face.low_word();
        self.high_words[self.count % MAX_BOXES] = face.high_word();
        self.count += 1;
    }

    /// Unpacks a vector of boxes, from the one at index `first`.
    #[inline(always)]
    pub fn unpack<S: Simd>(&self, simd: S, first: usize, eye: Vec3) -> BoxLanes<S> {
        let low_words: S::u32s = load(simd, &self.low_words, first);
        let high_words: S::u32s = load(simd, &self.high_words, first);
        let directions = low_words >> 24;
        let numbers = high_words >> 24;
        let axes = FaceAxes::of_directions(directions.cast_signed());
        let low = corners(simd, low_words.cast_signed(), self.unit);
        let high = corners(simd, high_words.cast_signed(), self.unit);
        let codes = plane_codes::<S>(axes.part(low, 0)) | (directions << 8) | numbers;

        let eye = Vec3Lanes::splat(simd, eye);
        if self.is_inside {
            // A ray hits a face on the opposite side of the eye where it would have hit the original backwards.
            BoxLanes { low: eye - high, high: eye - low, axes, codes }
        } else {
            BoxLanes { low: low - eye, high: high - eye, axes, codes }
        }
    }
}

/// A vector of boxes, as offsets from the eye in model space.
pub struct BoxLanes<S: Simd> {
    /// The lowest corner of each box.
    pub low: Vec3s<S>,
    /// The highest corner of each box.
    pub high: Vec3s<S>,
    /// The axis of each box that is a face.
    pub axes: FaceAxes<S::mask32s>,
    /// The [`HitCode`](super::hit::HitCode) of each box that is a face.
    pub codes: S::u32s,
}

/// The axis of the face in each lane, as masks. A lane that is neither x nor y is z.
#[derive(Clone, Copy)]
pub struct FaceAxes<M> {
    is_x: M,
    is_y: M,
}

impl<M: Copy> FaceAxes<M> {
    /// The directions are numbered +x, -x, +y, -y, +z, -z.
    #[inline(always)]
    pub fn of_directions<S: Simd, V: SimdInt<S, Element = i32, Mask = M>>(directions: V) -> Self {
        let axes = directions >> 1;
        Self { is_x: axes.simd_eq(0), is_y: axes.simd_eq(1) }
    }

    /// The part of each vector along its face's axis, or along the axis that is one or two `turns` after that.
    #[inline(always)]
    pub fn part<S: Simd, V: SimdBase<S>>(self, Vec3Lanes { x, y, z }: Vec3Lanes<V>, turns: usize) -> V
    where
        M: Select<V>,
    {
        let cycle = [x, y, z, x, y];
        let unless_x = self.is_y.select(cycle[turns + 1], cycle[turns + 2]);
        self.is_x.select(cycle[turns], unless_x)
    }
}

/// The points in model space whose coordinates are the low three bytes of some words.
#[inline(always)]
fn corners<S: Simd>(simd: S, words: S::i32s, unit: Cube) -> Vec3s<S> {
    let x = (words & 255).to_float();
    let y = ((words >> 8) & 255).to_float();
    let z = ((words >> 16) & 255).to_float();
    let side = S::f32s::splat(simd, unit.side as i32 as f32);
    let origin = Vec3Lanes::splat(simd, unit.corner.as_ivec3().as_vec3());
    Vec3Lanes { x, y, z } * side + origin
}
