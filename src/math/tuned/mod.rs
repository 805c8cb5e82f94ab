//! Eight 3-D vectors at once, with one SIMD register per axis.
//!
//! Floating-point addition depends on its order. Each operation here adds in
//! the order of its scalar version, so that both give the same bits.

mod level;

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Affine3A, Vec3};

use super::QUAKE_MAGIC;
pub use level::SimdLevel;
pub(crate) use level::dispatch;

/// The numbers of a vector's lanes.
pub const LANES: [i32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The eight row numbers of a block.
#[inline(always)]
pub fn rows_of<S: Simd>(simd: S, block: usize) -> i32x8<S> {
    i32x8::load_array(simd, LANES) + 8 * block as i32
}

#[derive(Clone, Copy)]
pub struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self {
            x: f32x8::splat(simd, vector.x),
            y: f32x8::splat(simd, vector.y),
            z: f32x8::splat(simd, vector.z),
        }
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> Self {
        Self { x: f32x8::from_slice(simd, x), y: f32x8::from_slice(simd, y), z: f32x8::from_slice(simd, z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - other.y * self.z,
            y: self.z * other.x - other.z * self.x,
            z: self.x * other.y - other.x * self.y,
        }
    }

    #[inline(always)]
    pub fn normalised(self) -> Self {
        self * inv_sqrt_x8(self.x.simd, self.dot(self))
    }

    #[inline(always)]
    pub fn transformed(self, by: &Affine3A) -> Self {
        let (m, shift) = (&by.matrix3, by.translation);
        Self {
            x: self.x * m.x_axis.x + self.y * m.y_axis.x + self.z * m.z_axis.x + shift.x,
            y: self.x * m.x_axis.y + self.y * m.y_axis.y + self.z * m.z_axis.y + shift.y,
            z: self.x * m.x_axis.z + self.y * m.y_axis.z + self.z * m.z_axis.z + shift.z,
        }
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// [`inv_sqrt`](super::inv_sqrt()) of eight numbers, bit for bit.
#[inline(always)]
pub fn inv_sqrt_x8<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    let guess: f32x8<S> = (u32x8::splat(simd, QUAKE_MAGIC) - (x.bitcast::<u32x8<S>>() >> 1)).bitcast();
    guess * (f32x8::splat(simd, 1.5) - x * 0.5 * guess * guess)
}

/// `max(0.0)` of eight numbers that are not NaN. A float has the sign of its bits as an integer, and WebAssembly's
/// integer maximum is far faster than its maximum of floats.
#[inline(always)]
pub fn at_least_zero_x8<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    values.bitcast::<i32x8<S>>().max(0).bitcast()
}

/// Rounds down eight numbers from 0 to four million. WebAssembly's own conversion is slow, because it also saturates.
#[inline(always)]
pub fn floor_to_int_x8<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    const SHIFT: f32 = (1 << 23) as f32;
    if cfg!(target_family = "wasm") {
        (values.floor() + SHIFT).bitcast::<i32x8<S>>() - SHIFT.to_bits() as i32
    } else {
        values.to_int()
    }
}

/// `round_to_q16` of eight numbers that are within ±32,767.
#[inline(always)]
pub fn round_to_q16_x8<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    (values * 65_536.0).round_ties_even().to_int()
}

/// `wrap` of eight numbers, which must be less than a million times `size`.
#[inline(always)]
pub fn wrap_x8<S: Simd>(values: i32x8<S>, size: i32) -> i32x8<S> {
    if size & (size - 1) == 0 {
        return values & (size - 1);
    }
    // Rounding can make this quotient wrong by one either way.
    let rest =
        values - (values.to_float::<f32x8<S>>() * (size as f32).recip()).floor().to_int::<i32x8<S>>() * size;
    rest + (rest.simd_lt(0).to_vector() & size) - (rest.simd_ge(size).to_vector() & size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::inv_sqrt;

    #[test]
    fn eight_at_once_give_the_same_bits() {
        let inputs = [0.0, 1e-30, 0.3, 1.0, 2.0, 77.7, 1.1e9, 3e38];
        for level in SimdLevel::available() {
            let found = dispatch!(level, simd => *inv_sqrt_x8(simd, f32x8::from_slice(simd, &inputs)));
            assert_eq!(found, inputs.map(inv_sqrt));
        }
    }
}
