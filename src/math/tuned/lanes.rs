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

/// The prefix sum: each lane, plus all the lanes before it. Each step doubles the number of lanes in a sum.
#[inline(always)]
pub fn running_totals<S: Simd>(values: S::i32s) -> S::i32s {
    let mut totals = values + values.shift_elements_right::<1>(0);
    totals += totals.shift_elements_right::<2>(0);
    if S::i32s::LEN > 4 {
        totals += totals.shift_elements_right::<4>(0);
    }
    if S::i32s::LEN > 8 {
        totals += totals.shift_elements_right::<8>(0);
    }
    totals
}

/// For each lane, the lane of another vector that it is to take its value from.
#[derive(Clone, Copy)]
pub struct LaneChoice<S: Simd> {
    /// The indices of each chosen lane's four bytes, for a byte shuffle.
    bytes: S::i32s,
}

impl<S: Simd> LaneChoice<S> {
    /// What to add to the four indices to move on by one lane.
    const NEXT_LANE: i32 = i32::from_ne_bytes([4; 4]);

    /// Every lane takes lane 0.
    #[inline(always)]
    fn first(simd: S) -> Self {
        Self { bytes: S::i32s::splat(simd, i32::from_ne_bytes([0, 1, 2, 3])) }
    }

    /// A binary search in every lane at once. Each chooses the last lane of `sorted` that is no greater than its key.
    #[inline(always)]
    pub fn last_at_most(simd: S, sorted: S::i32s, keys: S::i32s) -> Self {
        let mut found = Self::first(simd);
        let mut step = S::i32s::LEN as i32 / 2;
        while step > 0 {
            let further = Self { bytes: found.bytes + step * Self::NEXT_LANE };
            found.bytes = further.pick(sorted).simd_le(keys).select(further.bytes, found.bytes);
            step /= 2;
        }
        found
    }

    /// The chosen lanes of some `values`.
    #[inline(always)]
    pub fn pick<V: SimdBase<S, ByteVector = S::u8s>>(self, values: V) -> V {
        #[cfg(target_arch = "x86_64")]
        if values.token().level().as_sse4_2().is_none() {
            // SSE2 has no byte shuffle.
            return V::from_fn(values.token(), |lane| values[self.bytes[lane] as usize / 4 % 4]);
        }
        values.swizzle_dyn(self.bytes.bitcast::<S::u8s>())
    }
}
