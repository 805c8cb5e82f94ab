//! The tuned version of `resolve_plain`.
//!
//! It takes a tile of 32 columns and 16 rows at a time, and transposes that while it is still one byte a pixel.
//!
//! A byte shuffle looks up 32 pixels at once, but only in a table of 16 entries. So the palette is cut into 16 groups of
//! 16 colours, with a table for each group's red, green and blue. Neighbouring pixels have similar colours, and a tile
//! uses only two to four of the groups on average. The others are skipped.
//!
//! On Freedoom's maps this is twice as fast at 1920x1080 as loading colours from a table, and 1.5 times at 320x200.

use fearless_simd::{prelude::*, u8x16, u8x32, u64x4};
use fearless_simd_macros::simd;

use super::stream::PixelStream;
use super::transpose::{interleave, interleave_four};
use crate::frame::resolve::ResolveTarget;
use crate::frame::strip::{Strip, TILE};
use crate::math::set_bits;
use crate::palette::Palette;
use crate::palette::tuned::in_both_halves;

/// The width of a tile here, which is two squares side by side.
const WIDTH: usize = 2 * TILE;
/// The number of tiles that are transposed before any is coloured.
const BATCH: usize = 10;

/// A tile of palette indices that has been turned into rows.
#[derive(Clone, Copy)]
struct TransposedTile<S: Simd> {
    /// A bit for each group of the palette that the tile uses.
    used_groups: u16,
    /// The 16 rows, in fours.
    lines: [[u8x32<S>; 4]; 4],
}

/// Chooses between this file's method and that of `wide_resolve.rs`.
#[inline(always)]
pub fn resolve_indices<S: Simd>(simd: S, strip: &Strip, target: ResolveTarget) {
    #[cfg(target_arch = "x86_64")]
    if const { S::u8s::LEN == 64 } {
        let avx512 = simd.level().as_avx512().expect("only AVX-512 has vectors of 64 bytes");
        return super::wide_resolve::resolve_wide(avx512, strip, target);
    }
    resolve_tuned(simd, strip, target);
}

#[simd]
#[inline(never)]
fn resolve_tuned<S: Simd>(simd: S, strip: &Strip, target: ResolveTarget) {
    let ResolveTarget { rows, palette, drawn, background, is_large } = target;
    let left = strip.columns.start;
    let width = strip.columns.len();
    let stream = &mut PixelStream::new(is_large);

    // Columns are read in pieces of one tile's height. The cast tells the compiler that no index into them overflows.
    let (columns, _) = strip.pixels.as_chunks::<TILE>();
    let pitch = usize::from((strip.pitch / TILE) as u16);

    let mut all_groups = [ColourGroup::new(simd, 0, palette); 16];
    for (number, group) in all_groups.iter_mut().enumerate() {
        *group = ColourGroup::new(simd, number, palette);
    }
    let mut groups = all_groups;
    let mut tiles = [TransposedTile { used_groups: 0, lines: [[u8x32::splat(simd, 0); 4]; 4] }; BATCH];

    for (band, rows) in rows.chunks_mut(TILE).enumerate() {
        let shown = stream.fill_around(simd, rows, band, &drawn, left, background);

        // Several tiles are transposed before any is coloured, so that the branch on their groups need not wait.
        for first in shown.clone().step_by(BATCH * WIDTH) {
            let lefts = (first..shown.end).step_by(WIDTH);
            for (x, tile) in lefts.clone().zip(&mut tiles) {
                tile.used_groups = load_tile(simd, &columns[x * pitch + band..], pitch, &mut tile.lines);
            }
            for (x, tile) in lefts.zip(&tiles) {
                let lines = tile.lines.as_flattened();
                let is_whole = x + WIDTH <= width;
                let mut group_numbers = set_bits(tile.used_groups.into());
                let mut next = || all_groups[group_numbers.next().unwrap_or(0) % 16];
                // With a constant number of groups, their tables stay in registers.
                match tile.used_groups.count_ones() {
                    1 if is_whole => draw_tile(&[next()], lines, rows, x, stream),
                    2 if is_whole => draw_tile(&[next(), next()], lines, rows, x, stream),
                    3 if is_whole => draw_tile(&[next(), next(), next()], lines, rows, x, stream),
                    4 if is_whole => draw_tile(&[next(), next(), next(), next()], lines, rows, x, stream),
                    count => {
                        let groups = &mut groups[..count as usize];
                        groups.fill_with(next);
                        draw_any_tile(groups, lines, rows, x, stream);
                    }
                }
            }
        }
    }
}

/// Transposes 16 rows of 32 columns into `lines`, and returns a bit for each group of the palette that they use.
#[inline(always)]
fn load_tile<S: Simd>(simd: S, columns: &[[u8; TILE]], pitch: usize, lines: &mut [[u8x32<S>; 4]; 4]) -> u16 {
    // The calls are written out, so that the vectors stay in registers. With loops they would go through memory.
    let mut used = UsedGroups { low_bytes: u8x32::splat(simd, 0), high_bytes: u8x32::splat(simd, 0) };
    let a = interleave_four(load_columns(simd, columns, pitch, 0, &mut used));
    let b = interleave_four(load_columns(simd, columns, pitch, 1, &mut used));
    let c = interleave_four(load_columns(simd, columns, pitch, 2, &mut used));
    let d = interleave_four(load_columns(simd, columns, pitch, 3, &mut used));
    lines[0] = interleave_four([a[0], b[0], c[0], d[0]]);
    lines[1] = interleave_four([a[1], b[1], c[1], d[1]]);
    lines[2] = interleave_four([a[2], b[2], c[2], d[2]]);
    lines[3] = interleave_four([a[3], b[3], c[3], d[3]]);
    union_of_lanes(used.low_bytes, used.high_bytes)
}

/// Loads a tile's column `first` and every fourth one after it, in pairs, and adds their groups to `used`.
#[inline(always)]
fn load_columns<S: Simd>(
    simd: S,
    columns: &[[u8; TILE]],
    pitch: usize,
    first: usize,
    used: &mut UsedGroups<S>,
) -> [u8x32<S>; 4] {
    // The columns are paired in the order that undoes the interleaving in `colours`.
    let columns = &columns[..=(WIDTH - 1) * pitch];
    let mut pairs = [u8x32::splat(simd, 0); 4];
    for (index, pair) in pairs.iter_mut().enumerate() {
        let x = first + 8 * index;
        let left = u8x16::load_array_ref(simd, &columns[x * pitch]);
        let right = u8x16::load_array_ref(simd, &columns[(x + 4) * pitch]);
        *pair = left.combine(right);
        used.add(*pair);
    }
    pairs
}

/// For each lane, 16 bits that say which groups of the palette it has met.
struct UsedGroups<S: Simd> {
    low_bytes: u8x32<S>,
    high_bytes: u8x32<S>,
}

impl<S: Simd> UsedGroups<S> {
    #[inline(always)]
    fn add(&mut self, indices: u8x32<S>) {
        // A group's number is the top four bits of an index. These tables give the low and the high byte of `1 << number`.
        let low_bits = in_both_halves(indices.simd, &[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let high_bits = in_both_halves(indices.simd, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]);
        let group_numbers = indices >> 4;
        self.low_bytes |= low_bits.swizzle_dyn_within_blocks(group_numbers);
        self.high_bytes |= high_bits.swizzle_dyn_within_blocks(group_numbers);
    }
}

/// Joins each lane's low and high byte into 16 bits, and returns the bitwise or of all lanes. Each step halves the bits.
#[inline(always)]
fn union_of_lanes<S: Simd>(low_bytes: u8x32<S>, high_bytes: u8x32<S>) -> u16 {
    let [first, second] = interleave(low_bytes, high_bytes);
    let (low_128, high_128) = (first | second).bitcast::<u64x4<S>>().split();
    let [low_64, high_64] = (low_128 | high_128).to_array();
    let bits_64 = low_64 | high_64;
    let bits_32 = bits_64 >> 32 | bits_64;
    (bits_32 >> 16 | bits_32) as u16
}

/// Draws a whole tile, whose left edge is at column `x` of the `rows`.
#[inline(always)]
fn draw_tile<S: Simd>(
    groups: &[ColourGroup<S>],
    lines: &[u8x32<S>],
    rows: &mut [&mut [u32]],
    x: usize,
    stream: &mut PixelStream,
) {
    for (row, &line) in rows.iter_mut().zip(lines) {
        let [channels] = channels(groups, [line]);
        let (pixels, _) = row[x..x + WIDTH].as_chunks_mut();
        stream.write(line.simd, &mut pixels[0], colours(channels));
    }
}

/// Draws a tile that has many groups, or that the strip's edge cuts. Each table is loaded once for two rows.
#[inline(always)]
fn draw_any_tile<S: Simd>(
    groups: &[ColourGroup<S>],
    lines: &[u8x32<S>],
    rows: &mut [&mut [u32]],
    x: usize,
    stream: &mut PixelStream,
) {
    for (rows, &lines) in rows.chunks_mut(2).zip(lines.as_chunks::<2>().0) {
        for (index, &channels) in channels(groups, lines).iter().enumerate() {
            let Some(row) = rows.get_mut(index) else { return };
            stream.write_from(lines[0].simd, &mut row[x..], colours(channels));
        }
    }
}

/// Sixteen colours of the palette.
#[derive(Clone, Copy)]
struct ColourGroup<S: Simd> {
    /// The index of the first colour, in every lane.
    first: u8x32<S>,
    /// The red, green and blue of the colours, in both halves.
    channels: [u8x32<S>; 3],
}

impl<S: Simd> ColourGroup<S> {
    #[inline(always)]
    fn new(simd: S, number: usize, palette: &Palette) -> Self {
        let [red, green, blue, _] =
            palette.table.channels.each_ref().map(|channel| &channel.as_chunks().0[number]);
        let channels = [in_both_halves(simd, red), in_both_halves(simd, green), in_both_halves(simd, blue)];
        Self { first: u8x32::splat(simd, 16 * number as u8), channels }
    }

    /// One channel of the pixels that are in this group, and 0 for the others.
    #[inline(always)]
    fn look_up(&self, channel: usize, pixels: u8x32<S>) -> u8x32<S> {
        let table = self.channels[channel];
        let indices = pixels - self.first;
        #[cfg(target_arch = "x86_64")]
        if pixels.simd.level().as_avx2().is_some() {
            // This shuffle gives 0 where an index has its top bit set, and otherwise reads only its low four bits.
            return table.swizzle_dyn_within_blocks(indices.saturating_add(0x70));
        }
        let (table, _) = table.split();
        let (low, high) = indices.split();
        table.swizzle_dyn_precise(low).combine(table.swizzle_dyn_precise(high))
    }
}

/// The red, green and blue of some rows of a tile.
#[inline(always)]
fn channels<S: Simd, const ROWS: usize>(
    groups: &[ColourGroup<S>],
    lines: [u8x32<S>; ROWS],
) -> [[u8x32<S>; 3]; ROWS] {
    let mut found = [[u8x32::splat(lines[0].simd, 0); 3]; ROWS];
    for group in groups {
        for (found, line) in found.iter_mut().zip(&lines) {
            for (channel, found) in found.iter_mut().enumerate() {
                *found |= group.look_up(channel, *line);
            }
        }
    }
    found
}

/// Packs a row's channels into 32-bit pixels.
#[inline(always)]
fn colours<S: Simd>([red, green, blue]: [u8x32<S>; 3]) -> [u32; WIDTH] {
    let zero = u8x32::splat(red.simd, 0);
    let [first, second, third, fourth] = interleave_four([blue, green, red, zero]);
    bytemuck::cast([*first, *second, *third, *fourth])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{KernelSet, resolve};
    use crate::math::Rect;

    #[test]
    fn tuned_matches_plain_at_odd_sizes() {
        let palette_colours: Vec<[u8; 3]> = (0..=255).map(|index| [index, !index, index / 2]).collect();
        let palette = Palette::new(&palette_colours);
        let mut random = fastrand::Rng::with_seed(4);
        for (width, height, first) in [(1, 1, 0), (15, 17, 0), (33, 64, 32), (130, 50, 32), (130, 50, 0)] {
            let pitch = Strip::pitch_for(height);
            let mut indices = vec![0; 160 * pitch];
            random.fill(&mut indices[..40 * pitch]);
            let mut true_colours: Vec<u32> = indices.iter().map(|_| random.u32(..1 << 24)).collect();
            let mut resolved = |kernels, is_large, is_true_colour| {
                let mut colours = vec![0; width * height];
                let strip = Strip {
                    columns: 32..32 + width,
                    height,
                    pitch,
                    pixels: &mut indices,
                    is_true_colour,
                    colours: &mut true_colours,
                    z_buffer: &mut [],
                    overrides: &Default::default(),
                    trace: &mut Default::default(),
                };
                let drawn = Rect { columns: 32 + first..32 + width, rows: first..height.min(48) };
                let rows = &mut colours.chunks_mut(width).collect::<Vec<_>>();
                let target = ResolveTarget { rows, palette: &palette, drawn, background: 9, is_large };
                resolve(kernels, &strip, target);
                colours
            };
            for kernels in KernelSet::all_tuned() {
                for (is_large, is_true_colour) in [(false, false), (true, false), (false, true), (true, true)]
                {
                    let tuned = resolved(kernels, is_large, is_true_colour);
                    let plain = resolved(KernelSet::Plain, false, is_true_colour);
                    assert_eq!(tuned, plain, "{kernels:?} at {width}x{height}");
                }
            }
        }
    }
}
