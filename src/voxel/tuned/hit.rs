//! What a ray hit, in one word.

use fearless_simd::prelude::*;

use crate::voxel::plain::MIN_DIRECTION;

/// What a ray hit: the face's plane times 2¹⁶, plus its direction times 2⁸, plus its colour number.
pub type HitCode = u32;

/// The code of a ray that hits nothing.
pub const MISS: HitCode = 0;

/// The part of their [`HitCode`]s that some faces' `planes` give.
#[inline(always)]
pub fn plane_codes<S: Simd>(planes: S::f32s) -> S::u32s {
    planes.to_int::<S::i32s>().cast_unsigned() << 16
}

#[inline(always)]
pub fn hit_code(plane: u32, direction: usize, number: u8) -> HitCode {
    (plane << 16) | ((direction as u32) << 8) | u32::from(number)
}

/// The direction of the face that was hit, numbered +x, -x, +y, -y, +z, -z. The compiler can see that it is under 8.
#[inline(always)]
pub fn direction_of(code: HitCode) -> usize {
    (code as usize >> 8) % 8
}

/// The colour number of the face that was hit.
#[inline(always)]
pub fn number_of(code: HitCode) -> usize {
    code as usize % 256
}

/// [`direction_of`] each lane.
#[inline(always)]
pub fn directions<S: Simd>(codes: S::u32s) -> S::i32s {
    (codes.cast_signed() >> 8) & 7
}

/// The parts of some rays' directions along one axis, kept away from 0 as in `VoxelRay::new`.
#[inline(always)]
pub fn not_tiny<S: Simd>(simd: S, parts: S::f32s) -> S::f32s {
    parts.abs().simd_lt(MIN_DIRECTION).select(S::f32s::splat(simd, MIN_DIRECTION), parts)
}
