//! Fixed-point numbers.

use super::float::round_wrapping;

/// A Q16.16 number: 16 bits of whole units and 16 of fraction.
///
/// Its range is ±32,768, in steps of 1/65536. The square of anything over 181
/// does not fit, so widen before multiplying two lengths.
#[doc(alias = "fixed_t")]
pub type Fixed = fixed::types::I16F16;

/// The same as `to_num::<f32>()`, which takes twenty instructions where this takes two.
#[inline(always)]
pub fn to_f32(value: Fixed) -> f32 {
    value.to_bits() as f32 / 65_536.0
}

/// The same as `to_num::<f64>()`, and as quick as [`to_f32`].
#[inline(always)]
pub fn to_f64(value: Fixed) -> f64 {
    f64::from(value.to_bits()) / 65_536.0
}

/// The same as `Fixed::saturating_from_num`, which takes the float apart bit by bit. NaN gives 0.
#[inline]
pub fn nearest_fixed(value: f64) -> Fixed {
    let steps = (value * 65_536.0).clamp(i32::MIN.into(), i32::MAX.into());
    Fixed::from_bits(round_wrapping(steps) as i32)
}

#[test]
fn the_quick_conversions_agree_with_the_general_ones() {
    let half_step = 0.5 / 65_536.0;
    for size in
        [0.0, half_step, 3.0 * half_step, 0.1, 12_345.678_9, 32_768.0 - half_step, 1e30, f64::INFINITY]
    {
        for value in [size, -size] {
            let expected = Fixed::saturating_from_num(value);
            assert_eq!(nearest_fixed(value), expected, "{value}");
            assert_eq!(to_f64(expected), expected.to_num::<f64>());
            assert_eq!(to_f32(expected), expected.to_num::<f32>());
        }
    }
}
