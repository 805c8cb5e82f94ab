//! The tuned versions of `expand` and of `resolve_plain`, for a strip in true colour.

use fearless_simd::{prelude::*, u32x4, u32x16};
use fearless_simd_macros::simd;

use super::stream::PixelStream;
use crate::frame::resolve::ResolveTarget;
use crate::frame::strip::{Strip, TILE};
use crate::math::Rect;
use crate::palette::Palette;
use crate::palette::tuned::look_up_pixels;

#[simd]
#[inline(never)]
pub fn expand_tuned<S: Simd>(simd: S, strip: &mut Strip, rect: &Rect, palette: &Palette) {
    for x in rect.columns.clone() {
        let top = strip.span_of(x).start;
        let runs = (top + rect.rows.start) / 64..(top + rect.rows.end).div_ceil(64);
        let indices = &strip.pixels.as_chunks::<TILE>().0.as_chunks::<4>().0[runs.clone()];
        let colours = &mut strip.colours.as_chunks_mut::<TILE>().0.as_chunks_mut::<4>().0[runs];
        for (colours, indices) in colours.iter_mut().zip(indices) {
            look_up_pixels(simd, &palette.table, indices.each_ref(), colours);
        }
    }
}

/// Transposes the strip's columns into rows, two tiles at a time.
#[simd]
#[inline(never)]
pub fn resolve_colours<S: Simd>(simd: S, strip: &Strip, target: ResolveTarget) {
    let ResolveTarget { rows, drawn, background, is_large, .. } = target;
    let stream = &mut PixelStream::new(is_large);
    let (columns, _) = strip.colours.as_chunks::<TILE>();
    let pitch = usize::from((strip.pitch / TILE) as u16);
    let mut tiles = [[u32x16::splat(simd, 0); TILE]; 2];

    for (band, rows) in rows.chunks_mut(TILE).enumerate() {
        let shown = stream.fill_around(simd, rows, band, &drawn, strip.columns.start, background);
        for left in shown.step_by(2 * TILE) {
            for (half, tile) in tiles.iter_mut().enumerate() {
                transpose(simd, &columns[(left + half * TILE) * pitch + band..], pitch, tile);
            }
            for (row, (first, second)) in rows.iter_mut().zip(tiles[0].iter().zip(&tiles[1])) {
                stream.write_from(simd, &mut row[left..], bytemuck::cast([**first, **second]));
            }
        }
    }
}

/// Turns sixteen `columns` of a tile into its `rows`, in the way that `transpose.rs` explains.
#[inline(always)]
fn transpose<S: Simd>(simd: S, columns: &[[u32; TILE]], pitch: usize, rows: &mut [u32x16<S>; TILE]) {
    let columns = &columns[..=(TILE - 1) * pitch];
    if const { S::u32s::LEN == 4 } {
        return transpose_by_fours(simd, columns, pitch, rows);
    }
    // The calls are written out, so that the vectors stay in registers.
    let a = interleave_four(every_fourth(simd, columns, pitch, 0));
    let b = interleave_four(every_fourth(simd, columns, pitch, 1));
    let c = interleave_four(every_fourth(simd, columns, pitch, 2));
    let d = interleave_four(every_fourth(simd, columns, pitch, 3));
    let (fours, _) = rows.as_chunks_mut();
    fours[0] = interleave_four([a[0], b[0], c[0], d[0]]);
    fours[1] = interleave_four([a[1], b[1], c[1], d[1]]);
    fours[2] = interleave_four([a[2], b[2], c[2], d[2]]);
    fours[3] = interleave_four([a[3], b[3], c[3], d[3]]);
}

/// Where registers have four lanes, a tile would fill them four times over, so it is turned in squares of 4x4. That makes
/// this stage about 1.2 times as fast in Chromium.
#[inline(always)]
fn transpose_by_fours<S: Simd>(simd: S, columns: &[[u32; TILE]], pitch: usize, rows: &mut [u32x16<S>; TILE]) {
    for left in (0..TILE).step_by(4) {
        let four_columns: [_; 4] = std::array::from_fn(|x| &columns[(left + x) * pitch]);
        for top in (0..TILE).step_by(4) {
            let square = four_columns.map(|column| u32x4::from_slice(simd, &column[top..top + 4]));
            for (row, line) in rows[top..top + 4].iter_mut().zip(interleave_four(square)) {
                line.store_slice(&mut row.as_mut_slice()[left..left + 4]);
            }
        }
    }
}

#[inline(always)]
fn every_fourth<S: Simd>(simd: S, columns: &[[u32; TILE]], pitch: usize, first: usize) -> [u32x16<S>; 4] {
    [
        u32x16::load_array_ref(simd, &columns[first * pitch]),
        u32x16::load_array_ref(simd, &columns[(first + 4) * pitch]),
        u32x16::load_array_ref(simd, &columns[(first + 8) * pitch]),
        u32x16::load_array_ref(simd, &columns[(first + 12) * pitch]),
    ]
}

#[inline(always)]
fn interleave_four<S: Simd, V: SimdBase<S>>([first, second, third, fourth]: [V; 4]) -> [V; 4] {
    let (even_low, even_high) = first.interleave(third);
    let (odd_low, odd_high) = second.interleave(fourth);
    let (line_0, line_1) = even_low.interleave(odd_low);
    let (line_2, line_3) = even_high.interleave(odd_high);
    [line_0, line_1, line_2, line_3]
}
