//! Transposing tiles of 16x16 bytes, two at a time.

use fearless_simd::{prelude::*, u8x32};

use crate::frame::TILE;

/// Transposes two tiles: one in the low halves of the vectors, and one in the high halves.
///
/// Interleaving the first eight lines with the last eight rotates each byte's
/// 8-bit address by one place. Doing that four times swaps its row and its column.
#[inline(always)]
pub fn transposed<S: Simd>(lines: [u8x32<S>; TILE]) -> [u8x32<S>; TILE] {
    interleave_lines(interleave_lines(interleave_lines(interleave_lines(lines))))
}

#[inline(always)]
fn interleave_lines<S: Simd>(before: [u8x32<S>; TILE]) -> [u8x32<S>; TILE] {
    let mut after = before;
    for i in 0..TILE / 2 {
        [after[2 * i], after[2 * i + 1]] = interleave(before[i], before[i + TILE / 2]);
    }
    after
}

/// Interleaves the bytes of two vectors, within each half. Moving bytes between the halves would be slower.
#[inline(always)]
pub fn interleave<S: Simd>(a: u8x32<S>, b: u8x32<S>) -> [u8x32<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_unpackhi_epi8, _mm256_unpacklo_epi8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
                [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
            }
        );
        let [low, high] = unpack(avx2, bytemuck::cast(*a), bytemuck::cast(*b));
        return [
            u8x32::load_array(a.simd, bytemuck::cast(low)),
            u8x32::load_array(a.simd, bytemuck::cast(high)),
        ];
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
    [low.0.combine(high.0), low.1.combine(high.1)]
}
