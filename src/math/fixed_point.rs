//! Fixed-point numbers.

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
