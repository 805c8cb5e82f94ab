//! Transposing tiles of 16x16 bytes, two at a time.

use fearless_simd::{prelude::*, u8x32};

/// Half of a transposition: lines `i`, `i + 4`, `i + 8` and `i + 12` of a tile become lines `4 * i` to `4 * i + 3`.
///
/// Doing that to all sixteen lines rotates each byte's 8-bit address by two places, so doing it twice swaps its row and
/// its column. Four lines at a time fit the registers. The two halves of a vector belong to two tiles.
#[inline(always)]
pub fn interleave_four<S: Simd>([first, second, third, fourth]: [u8x32<S>; 4]) -> [u8x32<S>; 4] {
    let [even_low, even_high] = interleave(first, third);
    let [odd_low, odd_high] = interleave(second, fourth);
    let [line_0, line_1] = interleave(even_low, odd_low);
    let [line_2, line_3] = interleave(even_high, odd_high);
    [line_0, line_1, line_2, line_3]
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
    let (a_low, a_high) = a.split();
    let (b_low, b_high) = b.split();
    let (low_first, low_second) = a_low.interleave(b_low);
    let (high_first, high_second) = a_high.interleave(b_high);
    [low_first.combine(high_first), low_second.combine(high_second)]
}
