//! The version of `resolve.rs` for AVX-512.
//!
//! One of its shuffles looks up 64 pixels in a table of 128 entries. So the palette needs no groups, and a tile takes the
//! same time whatever its colours are. On Freedoom's maps at 320x200, that is up to twice as fast.

use std::arch::x86_64::{__m512i, _mm512_unpackhi_epi8, _mm512_unpacklo_epi8};

use fearless_simd::{Avx512, prelude::*, u8x16, u8x64};

use super::stream::PixelStream;
use crate::frame::resolve::ResolveTarget;
use crate::frame::strip::{Strip, TILE};
use crate::palette::tuned::shuffle_x64;

/// The width of a tile here, which is two squares side by side.
const WIDTH: usize = 2 * TILE;

type Bytes = u8x64<Avx512>;

#[fearless_simd_macros::simd]
#[inline(never)]
pub fn resolve_wide(simd: Avx512, strip: &Strip, target: ResolveTarget) {
    let ResolveTarget { rows, palette, drawn, background, is_large } = target;
    let stream = &mut PixelStream::new(is_large);
    let left = strip.columns.start;
    // This copy cannot be changed by a store to the frame, so it stays in registers.
    let channels = palette.table.channels;

    // Columns are read in pieces of one tile's height. The cast tells the compiler that no index into them overflows.
    let (columns, _) = strip.pixels.as_chunks::<TILE>();
    let pitch = usize::from((strip.pitch / TILE) as u16);

    // A cache line of a column has four tiles' rows, so those tiles are taken together. But streaming stores are faster
    // if they go to few rows at a time.
    let bands_together = if is_large { 1 } else { 4 };
    for (group, rows) in rows.chunks_mut(bands_together * TILE).enumerate() {
        let first_band = group * bands_together;
        let mut shown = 0..0;
        for (band, rows) in (first_band..).zip(rows.chunks_mut(TILE)) {
            let unfilled = stream.fill_around(simd, rows, band, &drawn, left, background);
            if !unfilled.is_empty() {
                shown = unfilled;
            }
        }
        for x in shown.step_by(WIDTH) {
            for (band, rows) in (first_band..).zip(rows.chunks_mut(TILE)) {
                if drawn.rows.contains(&(band * TILE)) {
                    let row_pairs = load_tile(simd, &columns[x * pitch + band..], pitch);
                    draw_tile(&row_pairs, &channels, rows, x, stream);
                }
            }
        }
    }
}

/// Draws a tile whose left edge is at column `x` of the `rows`.
#[inline(always)]
fn draw_tile(
    row_pairs: &[Bytes; 8],
    [red, green, blue, _]: &[[u8; 256]; 4],
    rows: &mut [&mut [u32]],
    x: usize,
    stream: &mut PixelStream,
) {
    for (rows, &indices) in rows.chunks_mut(2).zip(row_pairs) {
        let simd = indices.simd;
        let [upper_blue_red, lower_blue_red] =
            interleave_wide(shuffle_x64(blue, indices), shuffle_x64(red, indices));
        let [upper_green, lower_green] = interleave_wide(shuffle_x64(green, indices), Bytes::splat(simd, 0));
        let [upper_left, upper_right] = interleave_wide(upper_blue_red, upper_green);
        let [lower_left, lower_right] = interleave_wide(lower_blue_red, lower_green);
        stream.write_from(simd, &mut rows[0][x..], bytemuck::cast([*upper_left, *upper_right]));
        if let Some(lower_row) = rows.get_mut(1) {
            stream.write_from(simd, &mut lower_row[x..], bytemuck::cast([*lower_left, *lower_right]));
        }
    }
}

/// Transposes 16 rows of 32 columns into eight pairs of rows.
///
/// Each quarter of a vector is transposed by itself, in the way that `transpose.rs` explains. It ends with eight pixels of
/// the upper row, and then the eight below them.
#[inline(always)]
fn load_tile(simd: Avx512, columns: &[[u8; TILE]], pitch: usize) -> [Bytes; 8] {
    let columns = &columns[..=(WIDTH - 1) * pitch];
    // The columns are in the order that undoes the interleaving of the channels.
    let lines = [
        every_fourth(simd, columns, pitch, 0),
        every_fourth(simd, columns, pitch, 1),
        every_fourth(simd, columns, pitch, 2),
        every_fourth(simd, columns, pitch, 3),
        every_fourth(simd, columns, pitch, 16),
        every_fourth(simd, columns, pitch, 17),
        every_fourth(simd, columns, pitch, 18),
        every_fourth(simd, columns, pitch, 19),
    ];
    interleave_eight(interleave_eight(interleave_eight(lines)))
}

/// Loads four columns: number `first`, and every fourth one after it.
#[inline(always)]
fn every_fourth(simd: Avx512, columns: &[[u8; TILE]], pitch: usize, first: usize) -> Bytes {
    let a = u8x16::load_array_ref(simd, &columns[first * pitch]);
    let b = u8x16::load_array_ref(simd, &columns[(first + 4) * pitch]);
    let c = u8x16::load_array_ref(simd, &columns[(first + 8) * pitch]);
    let d = u8x16::load_array_ref(simd, &columns[(first + 12) * pitch]);
    a.combine(b).combine(c.combine(d))
}

/// Interleaves each of the first four lines with one of the last four.
#[inline(always)]
fn interleave_eight(lines: [Bytes; 8]) -> [Bytes; 8] {
    let [a, b] = interleave_wide(lines[0], lines[4]);
    let [c, d] = interleave_wide(lines[1], lines[5]);
    let [e, f] = interleave_wide(lines[2], lines[6]);
    let [g, h] = interleave_wide(lines[3], lines[7]);
    [a, b, c, d, e, f, g, h]
}

/// Interleaves the bytes of two vectors, within each quarter.
#[inline(always)]
fn interleave_wide(a: Bytes, b: Bytes) -> [Bytes; 2] {
    fearless_simd::kernel!(
        #[inline(always)]
        fn unpack(avx512: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
    );
    let [low, high] = unpack(a.simd, a.into(), b.into());
    [low.simd_into(a.simd), high.simd_into(a.simd)]
}
