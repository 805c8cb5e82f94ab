//! Several 3-D vectors at once, with one SIMD register per axis.
//!
//! Floating-point addition depends on its order. Each operation here adds in
//! the order of its scalar version, so that both give the same bits.

mod lanes;
mod level;
mod narrow;

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x16, prelude::*};
use glam::{Affine3A, Vec3};

use super::inv_sqrt::QUAKE_MAGIC;
pub use lanes::{LaneChoice, lane_numbers, load, store, store_kept};
pub use level::SimdLevel;
pub(crate) use level::dispatch;
pub use narrow::{Limits, mask_of_bits};

/// The numbers of a vector's lanes.
pub const LANES: [i32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Marks a branch that is seldom taken. A loop with a call in such a branch can still keep its vectors in registers.
#[cold]
#[inline]
pub fn rarely() {}

/// Some vectors or colours, with one in each lane.
#[derive(Clone, Copy)]
pub struct Vec3Lanes<V> {
    pub x: V,
    pub y: V,
    pub z: V,
}

pub type Vec3x16<S> = Vec3Lanes<f32x16<S>>;
/// As many vectors as one register has lanes: 4, 8 or 16.
pub type Vec3s<S> = Vec3Lanes<<S as Simd>::f32s>;

impl<V: Copy + Add<Output = V> + Mul<Output = V>> Vec3Lanes<V> {
    #[inline(always)]
    pub fn splat<S: Simd>(simd: S, vector: Vec3) -> Self
    where
        V: SimdBase<S, Element = f32>,
    {
        Self { x: V::splat(simd, vector.x), y: V::splat(simd, vector.y), z: V::splat(simd, vector.z) }
    }

    /// The same values on all three axes.
    #[inline(always)]
    pub fn uniform(values: V) -> Self {
        Self { x: values, y: values, z: values }
    }

    #[inline(always)]
    pub fn dot(self, second: Self) -> V {
        self.x * second.x + self.y * second.y + self.z * second.z
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Vec3Lanes<V> {
    /// Loads the vectors from index `first` of a list for each axis.
    #[inline(always)]
    pub fn load<const LENGTH: usize>(simd: S, [x, y, z]: &[[f32; LENGTH]; 3], first: usize) -> Self {
        Self { x: load(simd, x, first), y: load(simd, y, first), z: load(simd, z, first) }
    }

    /// Stores the vectors from index `first` of a list for each axis.
    #[inline(always)]
    pub fn store<const LENGTH: usize>(self, [x, y, z]: &mut [[f32; LENGTH]; 3], first: usize) {
        store(self.x, x, first);
        store(self.y, y, first);
        store(self.z, z, first);
    }

    #[inline(always)]
    pub fn cross(self, second: Self) -> Self {
        Self {
            x: self.y * second.z - second.y * self.z,
            y: self.z * second.x - second.z * self.x,
            z: self.x * second.y - second.x * self.y,
        }
    }

    #[inline(always)]
    pub fn normalised(self) -> Self {
        self * inv_sqrt_lanes(self.x.token(), self.dot(self))
    }

    #[inline(always)]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let matrix = &transform.matrix3;
        let shift = transform.translation;
        Self {
            x: self.x * matrix.x_axis.x + self.y * matrix.y_axis.x + self.z * matrix.z_axis.x + shift.x,
            y: self.x * matrix.x_axis.y + self.y * matrix.y_axis.y + self.z * matrix.z_axis.y + shift.y,
            z: self.x * matrix.x_axis.z + self.y * matrix.y_axis.z + self.z * matrix.z_axis.z + shift.z,
        }
    }
}

impl<V: Add<Output = V>> Add for Vec3Lanes<V> {
    type Output = Self;
    #[inline(always)]
    fn add(self, second: Self) -> Self {
        Self { x: self.x + second.x, y: self.y + second.y, z: self.z + second.z }
    }
}

impl<V: Sub<Output = V>> Sub for Vec3Lanes<V> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, second: Self) -> Self {
        Self { x: self.x - second.x, y: self.y - second.y, z: self.z - second.z }
    }
}

impl<V: Copy + Mul<Output = V>> Mul<V> for Vec3Lanes<V> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// [`inv_sqrt`](crate::math::inv_sqrt()) of each lane, bit for bit.
#[inline(always)]
pub fn inv_sqrt_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, x: V) -> V {
    let halved_bits = x.to_bits() >> 1;
    let guess = V::from_bits(V::Bits::splat(simd, QUAKE_MAGIC) - halved_bits);
    guess * (V::splat(simd, 1.5) - x * 0.5 * guess * guess)
}

#[cfg(test)]
mod tests {
    use fearless_simd::f32x8;

    use super::*;
    use crate::math::inv_sqrt;

    #[test]
    fn eight_at_once_give_the_same_bits() {
        let inputs = [0.0, 1e-30, 0.3, 1.0, 2.0, 77.7, 1.1e9, 3e38];
        for level in SimdLevel::available() {
            let found = dispatch!(level, simd => *inv_sqrt_lanes(simd, f32x8::from_slice(simd, &inputs)));
            assert_eq!(found, inputs.map(inv_sqrt));
        }
    }
}
