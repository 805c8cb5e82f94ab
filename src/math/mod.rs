//! The arithmetic of the era: fixed point, binary angles, tables and tricks.
//!
//! A 386 had no floating-point unit, and a 486 took as long over one square
//! root as over eighty additions. So games counted in fractions of 1/65536
//! ([`Fixed`]), measured turns in 2³² parts ([`Angle`]), and looked up what
//! they could not afford to compute.
//!
//! ```
//! use finesine::math::{Fixed, point_to_angle, point_to_dist};
//!
//! let (dx, dy) = (Fixed::from_num(300), Fixed::from_num(400));
//! assert_eq!(point_to_dist(dx, dy).round(), 500);
//! assert_eq!(point_to_angle(dx, dy).to_degrees().round(), 53.0);
//! ```

mod aabb;
mod angle;
mod box_tree;
mod distance;
mod inv_sqrt;
mod point;
mod rect;
mod sphere;
mod tables;
pub(crate) mod tuned;

use std::ops::RangeInclusive;

use glam::{Affine3A, Vec3};

pub(crate) use aabb::Aabb;
pub use angle::{Angle, fine_sine, point_to_angle};
pub(crate) use box_tree::{Box2, BoxTree};
pub use distance::{approx_distance, point_to_dist};
pub use inv_sqrt::{LOMONT_MAGIC, QUAKE_MAGIC, inv_sqrt, inv_sqrt_with};
pub(crate) use point::{Point, crossing, nearest_on};
pub(crate) use rect::{Rect, overlap, union};
pub(crate) use sphere::Sphere;

/// A Q16.16 number: 16 bits of whole units and 16 of fraction.
///
/// Its range is ±32,768, in steps of 1/65536. The square of anything over 181
/// does not fit, so widen before multiplying two lengths.
#[doc(alias = "fixed_t")]
pub type Fixed = fixed::types::I16F16;

/// The same as `to_num::<f32>()`, which takes twenty instructions where this takes two.
#[inline(always)]
pub(crate) fn to_f32(value: Fixed) -> f32 {
    value.to_bits() as f32 / 65_536.0
}

/// Transforms a point. It adds in the same order as the eight-lane form, so both give the same bits.
#[inline]
pub(crate) fn transformed(point: Vec3, by: &Affine3A) -> Vec3 {
    let matrix = &by.matrix3;
    (matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis * point.z + by.translation).into()
}

/// Clamps a value to a range, and replaces NaN with `default`.
pub(crate) fn clamp_or(value: f32, range: RangeInclusive<f32>, default: f32) -> f32 {
    if value.is_nan() { default } else { value.clamp(*range.start(), *range.end()) }
}

/// `a.max(b)` for a `b` that is not NaN. It is one instruction, where `max` is several, or a call in WebAssembly.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `a.min(b)` for a `b` that is not NaN.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// `value` modulo `size`. The two common cases need no division.
#[inline(always)]
pub(crate) fn wrap(value: i64, size: i64) -> i64 {
    if size & (size - 1) == 0 {
        value & (size - 1)
    } else if (0..size).contains(&value) {
        value
    } else {
        value.rem_euclid(size)
    }
}

// Adding a large constant to a float pushes out the fraction bits that are not wanted, and so rounds it. The integer
// is then in the float's low bits. That is faster than `round() as i32`, and the compiler can vectorise it.

/// Rounds a screen coordinate, clamped to 0..=16,384. The result is the first pixel whose centre is past it.
#[inline(always)]
pub(crate) fn round_to_pixel(position: f32) -> u16 {
    (position.clamp(0.0, 16_384.0) + (1 << 23) as f32).to_bits() as u16
}

/// Rounds to fixed point with 32 whole bits and 16 bits of fraction.
#[inline(always)]
pub(crate) fn round_to_q16(value: f32) -> i64 {
    ((f64::from(value) + (3i64 << 35) as f64).to_bits() as i64) << 16 >> 16
}

/// Rounds to an integer, modulo 2³².
#[inline(always)]
pub(crate) fn round_wrapping(value: f64) -> u32 {
    (value + (3i64 << 51) as f64).to_bits() as u32
}
