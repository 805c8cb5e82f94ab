//! Table look-ups for many pixels at once.
//!
//! Every textured pixel needs two look-ups: one in the texture and one in the colormap. SIMD is poor at this, and a
//! hardware gather is slower than single loads on many processors. So a large table is read a byte at a time, at
//! addresses that were computed in a vector, and a small table is read by byte shuffles.

use fearless_simd::{i8x32, i32x16, mask8x32, prelude::*, u8x16, u8x32, u32x8};

use super::table::ColourTable;
use super::texture::Texture;

/// A table in which an index past the end reads the last entry, because a lane that is not in use can hold anything.
#[derive(Clone, Copy)]
pub struct ByteTable<'a, S: Simd> {
    entries: &'a [u8],
    /// The last index of `entries`, in every lane.
    last: u32x8<S>,
}

impl<'a, S: Simd> ByteTable<'a, S> {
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

/// A table of 16 entries in each half of a vector, since a byte shuffle works within halves.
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
    #[cfg(target_arch = "x86_64")]
    if indices.simd.level().as_sse4_2().is_none() {
        return u8x32::load_array(indices.simd, look_up_singly(table, *indices));
    }
    let (sixteens, _) = table.as_chunks::<16>();
    if count <= 16 {
        return in_both_halves(indices.simd, &sixteens[0]).swizzle_dyn_within_blocks(indices & 15);
    }
    let mut found = among_32(sixteens, indices);
    if count > 32 {
        found = by_bit(indices, 5, among_32(&sixteens[2..], indices), found);
        if count > 64 {
            found = by_bit(indices, 6, among_64(&sixteens[4..], indices), found);
            if count > 128 {
                let third_quarter = among_64(&sixteens[8..], indices);
                let fourth_quarter = among_64(&sixteens[12..], indices);
                let upper = by_bit(indices, 6, fourth_quarter, third_quarter);
                found = by_bit(indices, 7, upper, found);
            }
        }
    }
    found
}

/// [`shuffle`] for SSE2, which has no byte shuffle.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn look_up_singly(table: &[u8; 256], indices: [u8; 32]) -> [u8; 32] {
    indices.map(|index| table[usize::from(index)])
}

/// AVX-512 looks up 32 entries in one shuffle, which makes the walls of Freedoom's maps 1.1 times as fast at 320x200.
/// It also has a shuffle of 64 entries, but 64-byte vectors make the flats 10% slower on Intel's Ice Lake.
#[inline(always)]
fn among_32<S: Simd>(sixteens: &[[u8; 16]], indices: u8x32<S>) -> u8x32<S> {
    #[cfg(target_arch = "x86_64")]
    if indices.simd.level().as_avx512().is_some() {
        return u8x32::from_slice(indices.simd, sixteens[..2].as_flattened()).swizzle_dyn(indices & 31);
    }
    by_two_shuffles(sixteens, indices)
}

/// Looks up each index, by its low five bits, in the first two of some tables of 16 entries.
#[inline(always)]
fn by_two_shuffles<S: Simd>(sixteens: &[[u8; 16]], indices: u8x32<S>) -> u8x32<S> {
    let low_bits = indices & 15;
    let from_first = in_both_halves(indices.simd, &sixteens[0]).swizzle_dyn_within_blocks(low_bits);
    let from_second = in_both_halves(indices.simd, &sixteens[1]).swizzle_dyn_within_blocks(low_bits);
    by_bit(indices, 4, from_second, from_first)
}

/// Looks up each index, by its low six bits, in the first four of some tables of 16 entries.
#[inline(always)]
fn among_64<S: Simd>(sixteens: &[[u8; 16]], indices: u8x32<S>) -> u8x32<S> {
    by_bit(indices, 5, among_32(&sixteens[2..], indices), among_32(sixteens, indices))
}

/// Chooses between two results by one `bit` of each index.
#[inline(always)]
fn by_bit<S: Simd>(indices: u8x32<S>, bit: u32, if_set: u8x32<S>, if_clear: u8x32<S>) -> u8x32<S> {
    // Shifting the bit to the top of its byte makes it the sign. There is no shift of bytes, so whole words are shifted.
    let shifted = indices.bitcast::<u32x8<S>>() << (7 - bit);
    shifted.bitcast::<i8x32<S>>().simd_lt(0).select(if_set, if_clear)
}

/// The packed colours of four runs of sixteen texels.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn look_up_pixels<S: Simd>(
    simd: S,
    table: &ColourTable,
    texels: [&[u8; 16]; 4],
    pixels: &mut [[u32; 16]; 4],
) {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        let first_half =
            u8x16::load_array_ref(simd, texels[0]).combine(u8x16::load_array_ref(simd, texels[1]));
        let second_half =
            u8x16::load_array_ref(simd, texels[2]).combine(u8x16::load_array_ref(simd, texels[3]));
        let texels = first_half.combine(second_half);
        let [red, green, blue, transparency] = &table.channels;
        let (blue_red_low, blue_red_high) = shuffle_x64(blue, texels).interleave(shuffle_x64(red, texels));
        let (others_low, others_high) =
            shuffle_x64(green, texels).interleave(shuffle_x64(transparency, texels));
        let (first, second) = blue_red_low.interleave(others_low);
        let (third, fourth) = blue_red_high.interleave(others_high);
        *pixels = bytemuck::cast([*first, *second, *third, *fourth]);
        return;
    }
    for (pixels, texels) in pixels.iter_mut().zip(texels) {
        for (pixel, &texel) in pixels.iter_mut().zip(texels) {
            *pixel = table.pixels[usize::from(texel)];
        }
    }
}

/// `table[index]` in 64 lanes. With AVX-512, one shuffle looks up 128 entries.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn shuffle_x64<S: Simd>(table: &[u8; 256], indices: fearless_simd::u8x64<S>) -> fearless_simd::u8x64<S> {
    use fearless_simd::u8x64;
    let simd = indices.simd;
    let (quarters, _) = table.as_chunks::<64>();
    let in_half = indices & 127;
    let lower = u8x64::load_array_ref(simd, &quarters[0])
        .concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[1]), in_half);
    let upper = u8x64::load_array_ref(simd, &quarters[2])
        .concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[3]), in_half);
    indices.simd_gt(127).select(upper, lower)
}

/// Sixteen bytes, each in a lane of 32 bits.
#[inline(always)]
pub fn widened<S: Simd>(bytes: u8x16<S>) -> i32x16<S> {
    let (low, high) = bytes.widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high).bitcast()
}

/// 32 fixed-point positions that are a constant step apart. Vector `j` holds those of lanes `j`, `j + 4`, and so on.
#[derive(Clone, Copy)]
pub struct Positions<S: Simd>([u32x8<S>; 4]);

impl<S: Simd> Positions<S> {
    #[inline(always)]
    pub fn new(simd: S, first: u32, step: u32) -> Self {
        let lanes = u32x8::from_fn(simd, |word| 4 * word as u32);
        let start = lanes * step + first;
        let step = u32x8::splat(simd, step);
        Self([start, start + step, start + step + step, start + step + step + step])
    }

    #[inline(always)]
    pub fn advance(&mut self, distance: u32) {
        for positions in &mut self.0 {
            *positions += distance;
        }
    }

    /// The top byte of each position, in the order of the lanes.
    #[inline(always)]
    pub fn top_bytes(self) -> u8x32<S> {
        let [first, second, third, fourth] = self.0;
        // Gather the top halves of two positions in each word, and then the top bytes of four.
        let even = (first >> 16) | (third & 0xffff_0000);
        let odd = (second >> 16) | (fourth & 0xffff_0000);
        (((even >> 8) & 0x00ff_00ff) | (odd & 0xff00_ff00)).bitcast()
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
        let suits = |side: usize| side.is_power_of_two() && (4..=512).contains(&side);
        if !suits(self.width) || !suits(self.height) {
            return None;
        }
        Some(self.patches.get_or_init(|| self.make_patches().into()))
    }

    fn make_patches(&self) -> Vec<[u8; 4]> {
        let mut patches = Vec::with_capacity(self.width * (self.height + 4));
        for u in 0..self.width {
            for v in 0..self.height + 4 {
                let mut entry = [0; 4];
                for column in u..u + 4 {
                    entry[column % 4] = self.column(column % self.width)[v % self.height];
                }
                patches.push(entry);
            }
        }
        patches
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::tuned::{SimdLevel, dispatch};

    #[test]
    fn an_index_past_the_end_reads_the_last_entry() {
        let indices = [0, 2, 1, 3, 255, 1 << 16, 1 << 31, u32::MAX];
        for level in SimdLevel::available() {
            let found = dispatch!(level, simd => {
                let table = ByteTable::new(simd, &[10, 11, 12]);
                table.bytes(u32x8::load_array(simd, indices)).to_array()
            });
            assert_eq!(found[..8], [10, 12, 11, 12, 12, 12, 12, 12]);
        }
    }
}
