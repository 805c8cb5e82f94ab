//! Table look-ups for many pixels at once.
//!
//! Every textured pixel needs two look-ups: one in the texture and one in the colormap. SIMD is poor at this, and a
//! hardware gather is slower than single loads on many processors. So a large table is read a byte at a time, at
//! addresses that were computed in a vector, and a small table is read by byte shuffles.

use fearless_simd::{i8x32, mask8x32, prelude::*, u8x16, u8x32, u32x8};

use super::Texture;

/// A table in which an index past the end reads the last entry, because a lane that is not in use can hold anything.
#[derive(Clone, Copy)]
pub struct Table<'a, S: Simd> {
    entries: &'a [u8],
    /// In every lane, the last index of `entries`.
    last: u32x8<S>,
}

impl<'a, S: Simd> Table<'a, S> {
    /// `entries` must not be empty.
    #[inline(always)]
    pub fn new(simd: S, entries: &'a [u8]) -> Self {
        let last = entries.len().checked_sub(1).expect("tables have entries");
        Self { entries, last: u32x8::splat(simd, last.try_into().unwrap_or(u32::MAX)) }
    }

    /// Calls `take` with each lane's number and entry.
    #[inline(always)]
    pub fn each(self, indices: u32x8<S>, mut take: impl FnMut(usize, u8)) {
        let indices = indices.min(self.last).to_array();
        for (lane, index) in indices.iter().enumerate() {
            take(lane, self.entries[*index as usize]);
        }
    }

    /// The entries, in the low eight lanes.
    #[inline(always)]
    pub fn bytes(self, indices: u32x8<S>) -> u8x16<S> {
        let mut bytes = u8x16::splat(indices.simd, 0);
        self.each(indices, |lane, entry| bytes[lane] = entry);
        bytes
    }
}

#[inline(always)]
pub fn in_both_halves<S: Simd>(simd: S, entries: &[u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array_ref(simd, entries))
}

/// `table[index]` in 32 lanes, for indices under `count`.
///
/// One shuffle looks up 16 entries by the low four bits of the indices, and each higher bit chooses between two results.
/// So the cost is proportional to `count`. Most of Doom's pictures have under 48 colours.
#[inline(always)]
pub fn shuffle<S: Simd>(table: &[u8; 256], count: usize, indices: u8x32<S>) -> u8x32<S> {
    let sixteens = table.as_chunks::<16>().0;
    if count <= 16 {
        return in_both_halves(indices.simd, &sixteens[0]).swizzle_dyn_within_blocks(indices & 15);
    }
    let mut found = among_32(sixteens, indices);
    if count > 32 {
        found = by_bit(indices, 5, among_32(&sixteens[2..], indices), found);
        if count > 64 {
            found = by_bit(indices, 6, among_64(&sixteens[4..], indices), found);
            if count > 128 {
                let upper =
                    by_bit(indices, 6, among_64(&sixteens[12..], indices), among_64(&sixteens[8..], indices));
                found = by_bit(indices, 7, upper, found);
            }
        }
    }
    found
}

/// Looks up each index, by its low five bits, in the first two of some tables of 16 entries.
#[inline(always)]
fn among_32<S: Simd>(sixteens: &[[u8; 16]], indices: u8x32<S>) -> u8x32<S> {
    let (lower, upper) =
        (in_both_halves(indices.simd, &sixteens[0]), in_both_halves(indices.simd, &sixteens[1]));
    by_bit(
        indices,
        4,
        upper.swizzle_dyn_within_blocks(indices & 15),
        lower.swizzle_dyn_within_blocks(indices & 15),
    )
}

#[inline(always)]
fn among_64<S: Simd>(sixteens: &[[u8; 16]], indices: u8x32<S>) -> u8x32<S> {
    by_bit(indices, 5, among_32(&sixteens[2..], indices), among_32(sixteens, indices))
}

#[inline(always)]
fn by_bit<S: Simd>(indices: u8x32<S>, bit: u32, if_set: u8x32<S>, if_clear: u8x32<S>) -> u8x32<S> {
    (indices.bitcast::<u32x8<S>>() << (7 - bit)).bitcast::<i8x32<S>>().simd_lt(0).select(if_set, if_clear)
}

/// 32 fixed-point positions that are a constant step apart. Vector `j` holds those of lanes `j`, `j + 4`, and so on.
#[derive(Clone, Copy)]
pub struct Positions<S: Simd>([u32x8<S>; 4]);

impl<S: Simd> Positions<S> {
    #[inline(always)]
    pub fn new(simd: S, first: u32, step: u32) -> Self {
        let (a, step) =
            (u32x8::from_fn(simd, |word| 4 * word as u32) * step + first, u32x8::splat(simd, step));
        Self([a, a + step, a + step + step, a + step + step + step])
    }

    #[inline(always)]
    pub fn advance(&mut self, by: u32) {
        let [a, b, c, d] = self.0;
        self.0 = [a + by, b + by, c + by, d + by];
    }

    /// The top byte of each.
    #[inline(always)]
    pub fn top_bytes(self) -> u8x32<S> {
        let [a, b, c, d] = self.0;
        let (even, odd) = (a >> 16 | c & 0xffff_0000, b >> 16 | d & 0xffff_0000);
        (even >> 8 & 0x00ff_00ff | odd & 0xff00_ff00).bitcast()
    }
}

/// A mask of the first `count` of 32 lanes.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> mask8x32<S> {
    i8x32::from_fn(simd, |lane| lane as i8).simd_lt(count.min(32) as i8)
}

impl Texture {
    /// A copy in which any 4x4 patch of texels is 16 neighbouring bytes. `None` unless the sides are powers of two, from 4
    /// to 512.
    ///
    /// Entry `u * (height + 4) + v` holds row `v` of columns `u` to `u + 3`, each at its number modulo 4.
    #[inline]
    pub fn patches(&self) -> Option<&[[u8; 4]]> {
        let &Self { width, height, .. } = self;
        let entry = |u: usize, v: usize| {
            [0, 1, 2, 3].map(|slot: usize| self.column((u + slot.wrapping_sub(u) % 4) % width)[v % height])
        };
        let build = || (0..width).flat_map(|u| (0..height + 4).map(move |v| entry(u, v))).collect();
        let suits = [width, height].iter().all(|side| side.is_power_of_two() && (4..=512).contains(side));
        suits.then(|| &**self.patches.get_or_init(build))
    }
}

#[cfg(test)]
mod tests {
    use crate::math::tuned::{SimdLevel, dispatch};

    use super::*;

    #[test]
    fn an_index_past_the_end_reads_the_last_entry() {
        let indices = [0, 2, 1, 3, 255, 1 << 16, 1 << 31, u32::MAX];
        for level in SimdLevel::available() {
            let found = dispatch!(level, simd => *Table::new(simd, &[10, 11, 12]).bytes(u32x8::load_array(simd, indices)));
            assert_eq!(found[..8], [10, 12, 11, 12, 12, 12, 12, 12]);
        }
    }
}
