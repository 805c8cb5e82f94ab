//! Transposing tiles of 16x16 bytes, two at a time.

use fearless_simd::{prelude::*, u8x32};

/// Half of a transposition: lines `i`, `i + 4`, `i + 8` and `i + 12` of a tile become lines `4 * i` to `4 * i + 3`.
///
/// Doing that to all sixteen lines rotates each byte's 8-bit address by two places, so doing it twice swaps its row and
/// its column. Four lines at a time fit the registers. The two halves of a vector belong to two tiles.
#[inline(always)]
pub fn interleave_four<S: Simd>([a, b, c, d]: [u8x32<S>; 4]) -> [u8x32<S>; 4] {
    let ([a, c], [b, d]) = (interleave(a, c), interleave(b, d));
    let ([a, b], [c, d]) = (interleave(a, b), interleave(c, d));
    [a, b, c, d]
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
