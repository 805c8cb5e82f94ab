//! Operations that are slow in their usual form where vectors have only four lanes, as in WebAssembly.
//!
//! In Chromium, these make the lighting of the built-in scene's walls and flats about 1.2 times as fast.

use fearless_simd::{i32x16, mask32x16, prelude::*};

/// `min` and `max` for lanes that are not NaN.
///
/// WebAssembly's own must pass on any NaN and put -0 before 0, which takes eight instructions on x86-64. Its pseudo-minimum
/// and pseudo-maximum are a plain comparison, and take one.
pub trait Limits<S: Simd>: SimdFloat<S, Element = f32> {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return by_fours(least.simd_into(self.token()), self, std::arch::wasm32::f32x4_pmax);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.max(least)
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return by_fours(most.simd_into(self.token()), self, std::arch::wasm32::f32x4_pmin);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.min(most)
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Limits<S> for V {}

/// Applies one of WebAssembly's instructions to each four lanes of two vectors.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn by_fours<S: Simd, V: SimdFloat<S, Element = f32>>(
    mut first: V,
    second: V,
    instruction: fn(std::arch::wasm32::v128, std::arch::wasm32::v128) -> std::arch::wasm32::v128,
) -> V {
    use fearless_simd::f32x4;
    let simd = first.token();
    for lane in (0..V::LEN).step_by(4) {
        let first_four = f32x4::from_slice(simd, &first.as_slice()[lane..lane + 4]);
        let second_four = f32x4::from_slice(simd, &second.as_slice()[lane..lane + 4]);
        let result = f32x4::simd_from(simd, instruction(first_four.into(), second_four.into()));
        result.store_slice(&mut first.as_mut_slice()[lane..lane + 4]);
    }
    first
}

/// For each value of eight bits, a lane for each bit that is -1 or 0.
static LANES_OF_BYTE: [[i32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut place = 0;
    while place < 256 * 8 {
        let byte = place / 8;
        let bit = place % 8;
        table[byte][bit] = -((byte >> bit & 1) as i32);
        place += 1;
    }
    table
};

/// The mask that has a lane for each bit. Narrow vectors load it from a table, since each four lanes would take six
/// instructions to compute.
#[inline(always)]
pub fn mask_of_bits<S: Simd>(simd: S, bits: u16) -> mask32x16<S> {
    if const { S::i32s::LEN > 4 } {
        return mask32x16::from_bitmask(simd, bits.into());
    }
    let [low, high] = bits.to_le_bytes();
    let lanes = [LANES_OF_BYTE[usize::from(low)], LANES_OF_BYTE[usize::from(high)]];
    mask32x16::from_vector(i32x16::from_slice(simd, lanes.as_flattened()))
}
