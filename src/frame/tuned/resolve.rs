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

use super::stream::Stream;
use super::transpose::{interleave, interleave_four};
use crate::frame::resolve::ResolveTarget;
use crate::frame::{Strip, TILE};
use crate::math::set_bits;
use crate::palette::tuned::in_both_halves;

const WIDTH: usize = 2 * TILE;
const BATCH: usize = 10;

#[simd]
#[inline(never)]
pub fn resolve_tuned<S: Simd>(
    simd: S,
    strip: &Strip,
    ResolveTarget { rows, palette, drawn, background, is_large }: ResolveTarget,
) {
    let (columns, pitch) = (strip.pixels.as_chunks::<TILE>().0, usize::from((strip.pitch / TILE) as u16));
    let stream = &mut Stream::new(is_large);
    let (left, width) = (strip.columns.start, strip.columns.len());
    let mut all_groups = [Group::new(simd, 0, &palette.channels[0]); 16];
    for (number, group) in all_groups.iter_mut().enumerate() {
        *group = Group::new(simd, number, &palette.channels[number]);
    }
    let (mut groups, mut tiles) = (all_groups, [(0, [[u8x32::splat(simd, 0); 4]; 4]); BATCH]);
    for (band, rows) in rows.chunks_mut(TILE).enumerate() {
        let is_drawn = drawn.rows.contains(&(band * TILE)) && !drawn.is_empty();
        let shown = if is_drawn { drawn.columns.start - left..drawn.columns.end - left } else { 0..0 };
        if shown.len() < width {
            for row in &mut *rows {
                stream.fill(simd, &mut row[..shown.start], palette.pixels[usize::from(background)]);
                stream.fill(simd, &mut row[shown.end..], palette.pixels[usize::from(background)]);
            }
        }
        // Several tiles are transposed before any is coloured, so that the branch on their groups need not wait.
        for first in shown.clone().step_by(BATCH * WIDTH) {
            let lefts = (first..shown.end).step_by(WIDTH);
            for (x, (used, lines)) in lefts.clone().zip(&mut tiles) {
                *used = load_tile(simd, &columns[x * pitch + band..], pitch, lines);
            }
            for (x, (used, lines)) in lefts.zip(&tiles) {
                let lines = lines.as_flattened();
                let mut each = set_bits((*used).into());
                let mut next = || all_groups[each.next().unwrap_or(0) % 16];
                // With a constant number of groups, their tables stay in registers.
                match used.count_ones() {
                    1 if x + WIDTH <= width => draw_tile(&[next()], lines, rows, x, stream),
                    2 if x + WIDTH <= width => draw_tile(&[next(), next()], lines, rows, x, stream),
                    3 if x + WIDTH <= width => draw_tile(&[next(), next(), next()], lines, rows, x, stream),
                    4 if x + WIDTH <= width => {
                        draw_tile(&[next(), next(), next(), next()], lines, rows, x, stream)
                    }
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
    let (low_bits, high_bits) = (
        in_both_halves(simd, &[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]),
        in_both_halves(simd, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]),
    );
    let (mut low, mut high, mut halfway) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0), *lines);
    for (first, halfway) in halfway.iter_mut().enumerate() {
        // The columns are paired in the order that undoes the interleaving in `colours`.
        let (columns, mut four) = (&columns[first * pitch..][..=28 * pitch], [low; 4]);
        for (index, line) in four.iter_mut().enumerate() {
            let (left, right) = (&columns[8 * index * pitch], &columns[(8 * index + 4) * pitch]);
            *line = u8x16::load_array_ref(simd, left).combine(u8x16::load_array_ref(simd, right));
            low |= low_bits.swizzle_dyn_within_blocks(*line >> 4);
            high |= high_bits.swizzle_dyn_within_blocks(*line >> 4);
        }
        *halfway = interleave_four(four);
    }
    for (index, lines) in lines.iter_mut().enumerate() {
        *lines =
            interleave_four([halfway[0][index], halfway[1][index], halfway[2][index], halfway[3][index]]);
    }
    let [first, second] = interleave(low, high);
    let (low, high) = (first | second).bitcast::<u64x4<S>>().split();
    let [a, b] = (low | high).to_array();
    let word = (a | b) >> 32 | a | b;
    (word >> 16 | word) as u16
}

#[inline(always)]
fn draw_tile<S: Simd>(
    groups: &[Group<S>],
    lines: &[u8x32<S>],
    rows: &mut [&mut [u32]],
    x: usize,
    stream: &mut Stream,
) {
    for (row, &line) in rows.iter_mut().zip(lines) {
        let [channels] = channels(groups, [line]);
        stream.write(line.simd, &mut row[x..x + WIDTH].as_chunks_mut().0[0], colours(channels));
    }
}

/// Draws a tile that has many groups, or that the strip's edge cuts. Each table is loaded once for two rows.
#[inline(always)]
fn draw_any_tile<S: Simd>(
    groups: &[Group<S>],
    lines: &[u8x32<S>],
    rows: &mut [&mut [u32]],
    x: usize,
    stream: &mut Stream,
) {
    for (rows, &lines) in rows.chunks_mut(2).zip(lines.as_chunks::<2>().0) {
        for (index, &channels) in channels(groups, lines).iter().enumerate() {
            let Some(row) = rows.get_mut(index) else { return };
            match row[x..].first_chunk_mut() {
                Some(pixels) => stream.write(lines[0].simd, pixels, colours(channels)),
                None => row[x..].iter_mut().zip(colours(channels)).for_each(|(to, from)| *to = from),
            }
        }
    }
}

/// Sixteen colours of the palette.
#[derive(Clone, Copy)]
struct Group<S: Simd> {
    /// The index of the first, in every lane.
    first: u8x32<S>,
    /// Their red, green and blue, in both halves.
    channels: [u8x32<S>; 3],
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, number: usize, [red, green, blue]: &[[u8; 16]; 3]) -> Self {
        let channels = [in_both_halves(simd, red), in_both_halves(simd, green), in_both_halves(simd, blue)];
        Self { first: u8x32::splat(simd, 16 * number as u8), channels }
    }

    /// One channel of the pixels that are in this group, and 0 for the others.
    #[inline(always)]
    fn look_up(&self, channel: usize, pixels: u8x32<S>) -> u8x32<S> {
        let (table, indices) = (self.channels[channel], pixels - self.first);
        #[cfg(target_arch = "x86_64")]
        if pixels.simd.level().as_avx2().is_some() {
            // This shuffle gives 0 where an index has its top bit set, and otherwise reads only its low four bits.
            return table.swizzle_dyn_within_blocks(indices.saturating_add(0x70));
        }
        let ((table, _), (low, high)) = (table.split(), indices.split());
        table.swizzle_dyn_precise(low).combine(table.swizzle_dyn_precise(high))
    }
}

/// The red, green and blue of some rows of a tile.
#[inline(always)]
fn channels<S: Simd, const ROWS: usize>(
    groups: &[Group<S>],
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
    let [a, b, c, d] = interleave_four([blue, green, red, zero]);
    bytemuck::cast([*a, *b, *c, *d])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{KernelSet, resolve};
    use crate::math::Rect;
    use crate::palette::Palette;

    #[test]
    fn tuned_matches_plain_at_odd_sizes() {
        let palette = Palette::new(&Vec::from_iter((0..=255).map(|index| [index, !index, index / 2])));
        let mut random = fastrand::Rng::with_seed(4);
        for (width, height, first) in [(1, 1, 0), (15, 17, 0), (33, 64, 32), (130, 50, 32), (130, 50, 0)] {
            let (pitch, mut indices) = (Strip::pitch_for(height), vec![0; 160 * Strip::pitch_for(height)]);
            random.fill(&mut indices[..40 * pitch]);
            let mut resolved = |kernels, is_large| {
                let mut colours = vec![0; width * height];
                let (overrides, trace) = (&Default::default(), &mut Default::default());
                let (columns, pixels, z_buffer) = (32..32 + width, &mut indices, &mut []);
                let mut strip = Strip { columns, height, pitch, pixels, z_buffer, overrides, trace };
                let drawn = Rect { columns: 32 + first..32 + width, rows: first..height.min(48) };
                let rows = &mut Vec::from_iter(colours.chunks_mut(width));
                let target = ResolveTarget { rows, palette: &palette, drawn, background: 9, is_large };
                resolve(kernels, &mut strip, target);
                colours
            };
            for kernels in KernelSet::all_tuned() {
                for is_large in [false, true] {
                    let (tuned, plain) = (resolved(kernels, is_large), resolved(KernelSet::Plain, false));
                    assert_eq!(tuned, plain, "{kernels:?} at {width}x{height}");
                }
            }
        }
    }
}
