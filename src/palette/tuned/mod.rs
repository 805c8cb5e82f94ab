//! Table look-ups for many pixels at once.
//!
//! Every textured pixel needs two look-ups: one in the texture and one in the colormap. SIMD is poor at this, and a
//! hardware gather is slower than single loads on many processors. So a large table is read a byte at a time, at
//! addresses that were computed in a vector, and a small table is read by byte shuffles.

use fearless_simd::{i32x16, prelude::*, u8x16, u8x32, u32x8};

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
}

/// A table of 16 entries in each half of a vector, since a byte shuffle works within halves.
#[inline(always)]
pub fn in_both_halves<S: Simd>(simd: S, entries: &[u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array_ref(simd, entries))
}

/// How many entries of a table one byte shuffle can look up: 64 with AVX-512, and otherwise 16.
pub const fn entries_per_shuffle<S: Simd>() -> usize {
    if S::u8s::LEN == 64 { 64 } else { 16 }
}

/// `entries[index]` in every lane, by one shuffle. Only the low bits of the indices count.
#[inline(always)]
pub fn shuffle_once<S: Simd>(simd: S, entries: &[u8], indices: S::u8s) -> S::u8s {
    if const { entries_per_shuffle::<S>() == 64 } {
        S::u8s::from_slice(simd, &entries[..64]).swizzle_dyn(indices & 63)
    } else {
        S::u8s::block_splat(u8x16::from_slice(simd, &entries[..16])).swizzle_dyn_within_blocks(indices & 15)
    }
}

/// `table[index]` in every lane, for indices under `count`.
///
/// One shuffle looks up a part of the table by the low bits of the indices, and each higher bit chooses between two
/// results. So the cost is proportional to `count`. Most of Doom's pictures have under 64 colours.
#[inline(always)]
pub fn shuffle<S: Simd>(simd: S, table: &[u8; 256], count: usize, indices: S::u8s) -> S::u8s {
    #[cfg(target_arch = "x86_64")]
    if const { S::u8s::LEN == 16 } {
        let found = look_up_singly(table, u8x16::from_slice(simd, indices.as_slice()).to_array());
        return S::u8s::from_slice(simd, &found);
    }
    if const { entries_per_shuffle::<S>() == 64 } {
        if count <= 64 {
            return shuffle_once(simd, table, indices);
        }
    } else if count <= 16 {
        return shuffle_once(simd, table, indices);
    } else if count <= 32 {
        return among_32(simd, table, indices);
    } else if count <= 64 {
        return among_64(simd, table, indices);
    }
    let lower = among_128(simd, table, indices);
    if count <= 128 { lower } else { by_bit::<S>(indices, 7, among_128(simd, &table[128..], indices), lower) }
}

/// [`shuffle`] for SSE2, which has no byte shuffle.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn look_up_singly(table: &[u8; 256], indices: [u8; 16]) -> [u8; 16] {
    indices.map(|index| table[usize::from(index)])
}

/// Looks up each index by its low five bits, where a shuffle has 16 entries.
#[inline(always)]
fn among_32<S: Simd>(simd: S, entries: &[u8], indices: S::u8s) -> S::u8s {
    by_bit::<S>(indices, 4, shuffle_once(simd, &entries[16..], indices), shuffle_once(simd, entries, indices))
}

/// Looks up each index by its low six bits, likewise.
#[inline(always)]
fn among_64<S: Simd>(simd: S, entries: &[u8], indices: S::u8s) -> S::u8s {
    by_bit::<S>(indices, 5, among_32(simd, &entries[32..], indices), among_32(simd, entries, indices))
}

/// Looks up each index by its low seven bits. AVX-512 does that in one shuffle of two vectors.
#[inline(always)]
fn among_128<S: Simd>(simd: S, entries: &[u8], indices: S::u8s) -> S::u8s {
    if const { entries_per_shuffle::<S>() == 64 } {
        let lower = S::u8s::from_slice(simd, &entries[..64]);
        let upper = S::u8s::from_slice(simd, &entries[64..128]);
        lower.concat_swizzle_dyn(upper, indices & 127)
    } else {
        by_bit::<S>(indices, 6, among_64(simd, &entries[64..], indices), among_64(simd, entries, indices))
    }
}

/// Chooses between two results by one `bit` of each index.
#[inline(always)]
fn by_bit<S: Simd>(indices: S::u8s, bit: u32, if_set: S::u8s, if_clear: S::u8s) -> S::u8s {
    // Shifting the bit to the top of its byte makes it the sign. There is no shift of bytes, so whole words are shifted.
    let shifted = indices.bitcast::<S::u32s>() << (7 - bit);
    shifted.bitcast::<S::i8s>().simd_lt(0).select(if_set, if_clear)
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

/// Fixed-point positions that are a constant step apart, one for each lane of a vector of bytes. Vector `j` holds those
/// of lanes `j`, `j + 4`, and so on.
#[derive(Clone, Copy)]
pub struct Positions<S: Simd>([S::u32s; 4]);

impl<S: Simd> Positions<S> {
    #[inline(always)]
    pub fn new(simd: S, first: u32, step: u32) -> Self {
        let lanes = S::u32s::from_fn(simd, |word| 4 * word as u32);
        Self::from_every_fourth(simd, lanes * step + first, step)
    }

    /// `start` has the positions of lanes 0, 4, 8 and so on.
    #[inline(always)]
    pub fn from_every_fourth(simd: S, start: S::u32s, step: u32) -> Self {
        let step = S::u32s::splat(simd, step);
        Self([start, start + step, start + step + step, start + step + step + step])
    }

    /// Moves on by as many steps as there are lanes.
    #[inline(always)]
    pub fn advance(&mut self, step: u32) {
        for positions in &mut self.0 {
            *positions += step.wrapping_mul(S::u8s::LEN as u32);
        }
    }

    /// The top byte of each position, in the order of the lanes.
    #[inline(always)]
    pub fn top_bytes(self) -> S::u8s {
        let [first, second, third, fourth] = self.0;
        // Gather the top halves of two positions in each word, and then the top bytes of four.
        let even = (first >> 16) | (third & 0xffff_0000);
        let odd = (second >> 16) | (fourth & 0xffff_0000);
        (((even >> 8) & 0x00ff_00ff) | (odd & 0xff00_ff00)).bitcast()
    }
}

/// A mask of the first `count` lanes of a vector of bytes.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> S::mask8s {
    S::i8s::from_fn(simd, |lane| lane as i8).simd_lt(count.min(S::u8s::LEN) as i8)
}

/// How many columns there are from one patch to the next. Patches of either size then take four bytes for each texel.
pub const fn patch_spacing(side: usize) -> usize {
    side / 4
}

impl Texture {
    /// A copy in which any square patch of texels, of a `side` of 4 or 8, is in neighbouring bytes. `None` unless the
    /// texture's sides are powers of two, from that to 512.
    ///
    /// A patch can start at any row, and at every [`patch_spacing`] columns. Entry `n * (height + side) + v` has `side`
    /// bytes. They are row `v` of the columns of the `n`th such start, each at its number modulo `side`.
    #[inline]
    pub fn patches(&self, side: usize) -> Option<&[u8]> {
        let suits = |length: usize| length.is_power_of_two() && (side..=512).contains(&length);
        if !suits(self.width) || !suits(self.height) {
            return None;
        }
        Some(self.patches[side / 8].get_or_init(|| self.make_patches(side).into()))
    }

    fn make_patches(&self, side: usize) -> Vec<u8> {
        let column_length = (self.height + side) * side;
        let mut patches = vec![0; self.width / patch_spacing(side) * column_length];
        for (u, entries) in (0..).step_by(patch_spacing(side)).zip(patches.chunks_exact_mut(column_length)) {
            for column in u..u + side {
                let texels = self.column(column % self.width)[..self.height].iter().cycle();
                for (byte, &texel) in entries[column % side..].iter_mut().step_by(side).zip(texels) {
                    *byte = texel;
                }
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
            let mut found = [0; 8];
            dispatch!(level, simd => {
                let table = ByteTable::new(simd, &[10, 11, 12]);
                table.each(u32x8::load_array(simd, indices), |lane, entry| found[lane] = entry);
            });
            assert_eq!(found, [10, 12, 11, 12, 12, 12, 12, 12]);
        }
    }
}
