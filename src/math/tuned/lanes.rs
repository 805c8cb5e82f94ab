//! Loading, storing and rearranging the lanes of a vector of any width.
//!
//! `S::f32s` and `S::i32s` are as wide as the processor's registers. They have 16 lanes with AVX-512, 8 with AVX2, and 4
//! with any other instruction set.

use fearless_simd::prelude::*;

/// Loads a vector from index `first` of a list.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, list: &[V::Element], first: usize) -> V {
    V::from_slice(simd, &list[first..first + V::LEN])
}

/// Stores a vector from index `first` of a list.
#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(vector: V, list: &mut [V::Element], first: usize) {
    vector.store_slice(&mut list[first..first + V::LEN]);
}

/// Stores the `kept` lanes of a vector one after another, from index `first` of a list. The rest of a vector's length from
/// there is overwritten with anything.
#[inline(always)]
pub fn store_kept<S: Simd, V: SimdBase<S>>(vector: V, kept: V::Mask, list: &mut [V::Element], first: usize) {
    // `compress` is slow across several registers, and with SSE2, which has no byte shuffle.
    let spans_registers = V::ByteVector::LEN > S::u8s::LEN;
    let is_sse2 = cfg!(target_arch = "x86_64") && S::u8s::LEN == 16;
    if !spans_registers && !is_sse2 {
        store(vector.compress(kept), list, first);
        return;
    }
    let space = &mut list[first..first + V::LEN];
    let kept_bits = kept.to_bitmask();
    let mut count = 0;
    for lane in 0..V::LEN {
        space[count % V::LEN] = vector[lane];
        count += (kept_bits >> lane) as usize & 1;
    }
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> S::i32s {
    load(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
}

/// For each lane, the lane of another vector that it is to take its value from.
#[derive(Clone, Copy)]
pub struct LaneChoice<S: Simd> {
    /// The indices of each chosen lane's four bytes, for a byte shuffle.
    bytes: S::i32s,
}

impl<S: Simd> LaneChoice<S> {
    /// Each lane takes the one whose number is in the low bits of `lanes`.
    #[inline(always)]
    pub fn new(simd: S, lanes: S::i32s) -> Self {
        let byte_in_lane = S::u8s::from_fn(simd, |index| index as u8 % 4);
        Self {
            bytes: ((lanes & (S::i32s::LEN as i32 - 1)) * 0x0404_0404) | byte_in_lane.bitcast::<S::i32s>(),
        }
    }

    /// The lanes that are `kept`, packed together at the start. The others are arbitrary.
    ///
    /// To pack several vectors alike, this is faster than `compress` on each. On AMD's processors, that instruction
    /// waits for the last result in its register.
    #[inline(always)]
    pub fn packed(simd: S, kept: S::mask32s) -> Self {
        let unmoved = S::u8s::from_fn(simd, |index| index as u8).bitcast::<S::i32s>();
        let mut packed = unmoved;
        store_kept(unmoved, kept, packed.as_mut_slice(), 0);
        Self { bytes: packed }
    }

    /// Lane `i` takes the lane whose number is `numbers[i] - numbers[0]`, if there is one. `numbers` must have as many
    /// bytes as a vector.
    #[inline(always)]
    pub fn relative_to_first(simd: S, numbers: &[u8]) -> Self {
        let lane_of_byte = S::u8s::from_fn(simd, |index| index as u8 / 4);
        let byte_in_lane = S::u8s::from_fn(simd, |index| index as u8 % 4);
        let lanes = load::<S, S::u8s>(simd, numbers, 0).swizzle_dyn(lane_of_byte) - numbers[0];
        let first_bytes = lanes.bitcast::<S::i32s>() << 2;
        Self { bytes: first_bytes | byte_in_lane.bitcast::<S::i32s>() }
    }

    /// The chosen lanes of some `values`.
    #[inline(always)]
    pub fn pick<V: SimdBase<S, ByteVector = S::u8s>>(self, values: V) -> V {
        #[cfg(target_arch = "x86_64")]
        if values.token().level().as_sse4_2().is_none() {
            // SSE2 has no byte shuffle.
            return V::from_fn(values.token(), |lane| values[self.bytes[lane] as usize / 4 % 4]);
        }
        #[cfg(target_arch = "x86_64")]
        if const { V::LEN == 8 }
            && let Some(avx2) = values.token().level().as_avx2()
        {
            // AVX2 can move words between the halves of a vector, but not bytes.
            use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};
            fearless_simd::kernel!(
                #[inline(always)]
                fn permute(avx2: Avx2, words: __m256i, lanes: __m256i) -> __m256i {
                    _mm256_permutevar8x32_epi32(words, lanes)
                }
            );
            let words = bytemuck::pod_read_unaligned(values.to_bytes().as_slice());
            let lanes = bytemuck::pod_read_unaligned((self.bytes >> 2).to_bytes().as_slice());
            let picked = permute(avx2, words, lanes);
            return V::from_bytes(S::u8s::from_slice(values.token(), bytemuck::bytes_of(&picked)));
        }
        values.swizzle_dyn(self.bytes.bitcast::<S::u8s>())
    }
}
