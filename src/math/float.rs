//! Small operations on floats: quick forms of the standard ones, and a transform whose rounding is fixed.
//!
//! Adding a large constant to a float pushes out the fraction bits that are not wanted, and so rounds it. The integer is
//! then in the float's low bits. That is faster than `round() as i32`, and the compiler can vectorise it. The
//! `round_` functions work so.

use std::ops::RangeInclusive;

use glam::{Affine3A, Vec3};

/// The lowest bit of an `f32` of this size is worth 1.
pub const F32_ROUNDER: f32 = (1 << 23) as f32;

/// Transforms a point. It adds in the same order as the eight-lane form, so both give the same bits.
#[inline]
pub fn transformed(point: Vec3, transform: &Affine3A) -> Vec3 {
    let matrix = &transform.matrix3;
    let turned = matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis * point.z;
    (turned + transform.translation).into()
}

/// Clamps a value to a range, and replaces NaN with `default`.
#[inline]
pub fn clamp_or(value: f32, range: RangeInclusive<f32>, default: f32) -> f32 {
    if value.is_nan() { default } else { value.clamp(*range.start(), *range.end()) }
}

/// `a.max(b)` for a `b` that is not NaN. It is one instruction, where `max` is several, or a call in WebAssembly.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Rounds a screen coordinate, clamped to 0..=16,384. The result is the first pixel whose centre is past it.
#[inline(always)]
pub fn round_to_pixel(position: f32) -> u16 {
    (position.clamp(0.0, 16_384.0) + F32_ROUNDER).to_bits() as u16
}

/// [`round_to_pixel`], for four coordinates that are already within its range.
#[inline(always)]
pub fn round_to_pixels(positions: glam::Vec4) -> [u16; 4] {
    (positions + F32_ROUNDER).to_array().map(|rounded| rounded.to_bits() as u16)
}

/// Rounds a number from 0 to eight million. A half goes to the even neighbour.
#[inline(always)]
pub fn round_small(value: f32) -> f32 {
    (value + F32_ROUNDER) - F32_ROUNDER
}

/// Rounds to fixed point with 32 whole bits and 16 bits of fraction.
#[inline(always)]
pub fn round_to_q16(value: f32) -> i64 {
    /// The lowest bit of an `f64` of this size is worth 2⁻¹⁶. It is 1.5 times 2³⁶, so a negative value keeps it so.
    const ROUNDER: f64 = (3i64 << 35) as f64;
    let bits = (f64::from(value) + ROUNDER).to_bits() as i64;
    // Shifting up and down replaces the top 16 bits with the sign of the other 48.
    (bits << 16) >> 16
}

/// The whole part of a number that is not negative. One that is a millionth short of a whole number counts as that.
#[inline(always)]
pub fn round_down(value: f64) -> u32 {
    round_wrapping(value - 0.499_999)
}

/// Rounds to an integer, modulo 2³².
#[inline(always)]
pub fn round_wrapping(value: f64) -> u32 {
    /// The lowest bit of an `f64` of this size is worth 1. It is 1.5 times 2⁵², so a negative value keeps it so.
    const ROUNDER: f64 = (3i64 << 51) as f64;
    (value + ROUNDER).to_bits() as u32
}
