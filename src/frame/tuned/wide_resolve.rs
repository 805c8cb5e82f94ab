//! The version of `resolve.rs` for AVX-512.
//!
//! One of its shuffles looks up 64 pixels in a table of 128 entries. So the palette needs no groups, and a tile takes the
//! same time whatever its colours are. A tile is 64 rows high, so that each of its columns is one cache line.

use std::arch::x86_64::{__m512i, _mm512_unpackhi_epi8, _mm512_unpacklo_epi8};

use fearless_simd::{Avx512, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::stream::PixelStream;
use crate::frame::resolve::ResolveTarget;
use crate::frame::strip::{Strip, TILE};
use crate::palette::tuned::shuffle_x64;

/// The number of columns in a tile.
const WIDTH: usize = 2 * TILE;
/// The number of rows in a tile.
const HEIGHT: usize = 4 * TILE;

type Bytes = u8x64<Avx512>;

#[simd]
#[inline(never)]
pub fn resolve_wide(simd: Avx512, strip: &Strip, target: ResolveTarget) {
    let ResolveTarget { rows, palette, drawn, background, is_large } = target;
    let stream = &mut PixelStream::new(is_large);
    let left = strip.columns.start;
    // This copy cannot be changed by a store to the frame, so it stays in registers.
    let channels = palette.table.channels;
    let upper_order = two_rows(simd, 0);
    let lower_order = two_rows(simd, 2);

    // The cast tells the compiler that no index into the columns overflows.
    let (columns, _) = strip.pixels.as_chunks::<HEIGHT>();
    let pitch = usize::from((strip.pitch / HEIGHT) as u16);
    let mut halves = [[Bytes::splat(simd, 0); TILE]; 2];

    for (band, rows) in rows.chunks_mut(TILE).enumerate() {
        stream.fill_around(simd, rows, band, &drawn, left, background);
    }
    if drawn.is_empty() {
 return;
 }
    for band in drawn.rows.start / HEIGHT..drawn.rows.end.div_ceil(HEIGHT) {
        for x in (drawn.columns.start - left..drawn.columns.end - left).step_by(WIDTH) {
            for (half, lines) in halves.iter_mut().enumerate() {
                transpose(simd, &columns[(x + half * TILE) * pitch + band..], pitch, lines);
            }
            for (quarter, order) in [(0, upper_order), (2, lower_order)] {
                let top = band * HEIGHT + quarter * TILE;
                let shows_first = drawn.rows.contains(&top);
                let shows_second = drawn.rows.contains(&(top + TILE));
                if !shows_first && !shows_second {
                    continue;
                }
                for line in 0..TILE {
                    let indices = halves[0][line].concat_swizzle_dyn(halves[1][line], order);
                    let [first, second] = colours(&channels, indices);
                    if shows_first && let Some(row) = rows.get_mut(top + line) {
                        stream.write_from(simd, &mut row[x..], first);
                    }
                    if shows_second && let Some(row) = rows.get_mut(top + TILE + line) {
                        stream.write_from(simd, &mut row[x..], second);
                    }
                }
            }
        }
    }
}

/// Transposes sixteen columns, in the way that `transpose.rs` explains. Each quarter of a vector is transposed by itself,
/// so line `y` gets rows `y`, `y + 16`, `y + 32` and `y + 48`.
#[inline(always)]
fn transpose(simd: Avx512, columns: &[[u8; HEIGHT]], pitch: usize, lines: &mut [Bytes; TILE]) {
    let columns = &columns[..=(TILE - 1) * pitch];
    // The calls are written out, so that the vectors stay in registers.
    let a = interleave_four(every_fourth(simd, columns, pitch, 0));
    let b = interleave_four(every_fourth(simd, columns, pitch, 1));
    let c = interleave_four(every_fourth(simd, columns, pitch, 2));
    let d = interleave_four(every_fourth(simd, columns, pitch, 3));
    let (fours, _) = lines.as_chunks_mut();
    fours[0] = interleave_four([a[0], b[0], c[0], d[0]]);
    fours[1] = interleave_four([a[1], b[1], c[1], d[1]]);
    fours[2] = interleave_four([a[2], b[2], c[2], d[2]]);
    fours[3] = interleave_four([a[3], b[3], c[3], d[3]]);
}

#[inline(always)]
fn every_fourth(simd: Avx512, columns: &[[u8; HEIGHT]], pitch: usize, first: usize) -> [Bytes; 4] {
    [
        Bytes::load_array_ref(simd, &columns[first * pitch]),
        Bytes::load_array_ref(simd, &columns[(first + 4) * pitch]),
        Bytes::load_array_ref(simd, &columns[(first + 8) * pitch]),
        Bytes::load_array_ref(simd, &columns[(first + 12) * pitch]),
    ]
}

/// The shuffle that takes two quarters, from number `first`, of a line of the left half and of the right half. It puts
/// their pixels in the order that undoes the interleaving in [`colours`].
#[inline(always)]
fn two_rows(simd: Avx512, first: usize) -> Bytes {
    Bytes::from_fn(simd, |lane| {
        let quarter = first + lane / 8 % 2;
        let half = lane / 4 % 2;
        let column = lane / 16 * 4 + lane % 4;
        (64 * half + 16 * quarter + column) as u8
    })
}

/// The pixels of two rows of a tile.
#[inline(always)]
fn colours([red, green, blue, _]: &[[u8; 256]; 4], indices: Bytes) -> [[u32; WIDTH]; 2] {
    let [blue_red_first, blue_red_second] = interleave(shuffle_x64(blue, indices), shuffle_x64(red, indices));
    let [green_first, green_second] = interleave(shuffle_x64(green, indices), Bytes::splat(indices.simd, 0));
    let [first_left, first_right] = interleave(blue_red_first, green_first);
    let [second_left, second_right] = interleave(blue_red_second, green_second);
    bytemuck::cast([*first_left, *first_right, *second_left, *second_right])
}

#[inline(always)]
fn interleave_four([first, second, third, fourth]: [Bytes; 4]) -> [Bytes; 4] {
    let [even_low, even_high] = interleave(first, third);
    let [odd_low, odd_high] = interleave(second, fourth);
    let [line_0, line_1] = interleave(even_low, odd_low);
    let [line_2, line_3] = interleave(even_high, odd_high);
    [line_0, line_1, line_2, line_3]
}

/// Interleaves the bytes of two vectors, within each quarter.
#[inline(always)]
fn interleave(a: Bytes, b: Bytes) -> [Bytes; 2] {
    fearless_simd::kernel!(
        #[inline(always)]
        fn unpack(avx512: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
    );
    let [low, high] = unpack(a.simd, a.into(), b.into());
    [low.simd_into(a.simd), high.simd_into(a.simd)]
}
