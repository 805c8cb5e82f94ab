//! The tuned version of `draw_span`.
//!
//! A strip is stored in columns, so a span's pixels lie far apart in it. Spans are therefore drawn into a buffer of
//! rows, and the buffer is transposed into the strip afterwards.
//!
//! Most of a floor is magnified, so that several neighbouring pixels lie within a 4x4 patch of texels. One load and one
//! byte shuffle then serve them all. Only the far rows look up their texels one by one.
//!
//! Patches make the flats of Freedoom's maps 1.9 times as fast at 1920x1080.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32, u32x8, u64x2};
use fearless_simd_macros::simd;

use crate::frame::tuned::interleave_four;
use crate::frame::{Strip, TILE};
use crate::palette::tuned::{Positions, Table, first_lanes, shuffle};
use crate::palette::{IDENTITY_COLORMAP, Palette, SHADES, Texture};
use crate::sector::visplane::{PlaneProjection, Span};

/// A row of one plane, from column `start` up to `end`.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub y: u16,
    pub start: u16,
    pub end: u16,
}

#[derive(Default)]
pub struct SpanBuffer {
    rows: Vec<[u8; TILE]>,
    /// The distance from one row to the next, in tiles.
    pitch: usize,
    first_column: usize,
    /// For each sixteen rows, the columns that were drawn in.
    touched: Vec<Range<usize>>,
}

impl SpanBuffer {
    const UNTOUCHED: Range<usize> = Range { start: usize::MAX, end: 0 };

    pub fn fit(&mut self, strip: &Strip) {
        // An odd pitch avoids cache conflicts down a column. The two spare tiles are for writes past a span's end.
        (self.pitch, self.first_column) = ((strip.columns.len().div_ceil(TILE) + 2) | 1, strip.columns.start);
        self.rows.resize(self.rows.len().max(self.pitch * strip.height.next_multiple_of(TILE)), [0; TILE]);
        self.touched.clear();
        self.touched.resize(strip.height.div_ceil(TILE), Self::UNTOUCHED);
    }

    /// Rows that point lights may reach are left as texels.
    #[simd]
    #[inline(never)]
    pub fn draw_spans<S: Simd>(
        &mut self,
        simd: S,
        palette: &Palette,
        plane: &PlaneProjection,
        runs: &[Run],
        spans: &[Span],
    ) {
        let (colormap, lit_rows) = (plane.colormap, plane.lights.rows.clone());
        let (rows, pitch, first_column) =
            (self.rows.as_flattened_mut(), self.pitch * TILE, self.first_column);
        let of_level = |level: u16| {
            let texture = plane.texture.level(level.into(), palette);
            // The limits are three texels along each axis, in texture space. Pixels that are no further apart share a patch.
            (
                level,
                texture,
                texture.patches(),
                [texture.width, texture.height].map(|side| 3u64 << 32 >> side.ilog2()),
            )
        };
        let (mut level, mut texture, mut patches, mut limits) = of_level(0);
        for (run, span) in runs.iter().zip(spans) {
            if span.level != level {
                (level, texture, patches, limits) = of_level(span.level);
            }
            let (y, start, end) = (
                usize::from(run.y),
                usize::from(run.start) - first_column,
                usize::from(run.end) - first_column,
            );
            let touched = &mut self.touched[y / TILE];
            *touched = touched.start.min(start)..touched.end.max(end);
            let pixels = &mut rows[y * pitch + start..y * pitch + end + 32];
            let light = (!lit_rows.contains(&y)).then(|| &colormap[usize::from(span.shade) % SHADES]);
            let [u, v] = span.step.map(|step| u64::from(step.cast_signed().unsigned_abs()));
            let fits = |steps: u64| u * steps <= limits[0] && v * steps <= limits[1];
            match patches {
                Some(patches) if end - start > 16 && fits(3) => match (fits(7), fits(15)) {
                    (_, true) => draw_by_patches::<S, 1>(simd, pixels, texture, patches, light, span),
                    (true, _) => draw_by_patches::<S, 2>(simd, pixels, texture, patches, light, span),
                    _ => draw_by_patches::<S, 4>(simd, pixels, texture, patches, light, span),
                },
                _ => draw_singly(simd, pixels, texture, light.unwrap_or(&IDENTITY_COLORMAP[0]), span),
            }
        }
    }

    /// Overwrites whole tiles of the strip, so everything but flats must be drawn afterwards.
    #[simd]
    #[inline(never)]
    pub fn transpose_into<S: Simd>(&self, simd: S, strip: &mut Strip) {
        let (pitch, row_pitch) = (usize::from((strip.pitch / TILE) as u16), usize::from(self.pitch as u16));
        let columns = strip.pixels.as_chunks_mut::<TILE>().0;
        for (y, touched) in self.touched.iter().enumerate() {
            for x in (touched.start / (2 * TILE)..touched.end.div_ceil(2 * TILE)).map(|x| 2 * x) {
                let from = &self.rows[y * TILE * row_pitch + x..][..=(TILE - 1) * row_pitch + 1];
                let (to, mut halfway) = (
                    &mut columns[x * TILE * pitch + y..][..=(2 * TILE - 1) * pitch],
                    [[u8x32::splat(simd, 0); 4]; 4],
                );
                for (first, four) in halfway.iter_mut().enumerate() {
                    for (index, line) in four.iter_mut().enumerate() {
                        *line = u8x32::from_slice(
                            simd,
                            from[(first + 4 * index) * row_pitch..][..2].as_flattened(),
                        );
                    }
                    *four = interleave_four(*four);
                }
                let [a, b, c, d] = &halfway;
                for first in 0..4 {
                    let four = [a[first], b[first], c[first], d[first]];
                    for (column, line) in (4 * first..).zip(interleave_four(four)) {
                        let (low, high): (u8x16<S>, _) = line.split();
                        (to[column * pitch], to[(column + TILE) * pitch]) = (*low, *high);
                    }
                }
            }
        }
    }
}

/// Draws a span, with `PATCHES` patches for each 16 pixels. `pixels` ends in 32 more, which stay as they are.
#[inline(always)]
fn draw_by_patches<S: Simd, const PATCHES: usize>(
    simd: S,
    pixels: &mut [u8],
    texture: &Texture,
    patches: &[[u8; 4]],
    light: Option<&[u8; 256]>,
    &Span { position, step, .. }: &Span,
) {
    let (bits, size) =
        ([texture.width.trailing_zeros(), texture.height.trailing_zeros()], 16 / PATCHES as u32);
    // These shifts leave the low two bits of a texel's coordinate at the top.
    let (u_step, v_step) = (step[0] << (bits[0] - 2), step[1] << (bits[1] - 2));
    let mut u = Positions::new(simd, position[0] << (bits[0] - 2), u_step);
    let mut v = Positions::new(simd, position[1] << (bits[1] - 2), v_step);
    // A patch starts at the least coordinates of its pixels, which are those of the first or of the last.
    let least = |axis: usize| if step[axis].cast_signed() < 0 { size - 1 } else { 0 };
    let firsts = u32x8::from_fn(simd, |patch| patch as u32 * size);
    let (mut patch_u, mut patch_v) =
        ((firsts + least(0)) * step[0] + position[0], (firsts + least(1)) * step[1] + position[1]);
    let lane_of_least =
        u8x32::from_fn(simd, |lane| lane as u8 % 16 / size as u8 * size as u8) + least(1) as u8;
    let (length, mut x) = (pixels.len() - 32, 0);
    while x < length {
        let starts = ((patch_u >> (32 - bits[0])) * (texture.height as u32 + 4)
            + (patch_v >> (32 - bits[1])))
            .to_array();
        let rows = v.top_bytes() >> 4 & 12;
        let indices = (rows - rows.swizzle_dyn_within_blocks(lane_of_least)) & 12 | u.top_bytes() >> 6;
        let mut texels = indices;
        for patch in 0..PATCHES {
            let of = |half: usize| {
                let start = starts[half * PATCHES + patch] as usize;
                patches[start..start + 4].as_flattened()
            };
            let found = u8x16::from_slice(simd, of(0))
                .combine(u8x16::from_slice(simd, of(1)))
                .swizzle_dyn_within_blocks(indices);
            texels = u8x32::from_fn(simd, |lane| (lane % 16 / size as usize) as u8)
                .simd_eq(patch as u8)
                .select(found, texels);
        }
        let (block, mut colours) = (&mut pixels[x..x + 32], texels);
        if let Some(light) = light {
            colours = shuffle(light, texture.colours, texels);
        }
        first_lanes(simd, length - x).select(colours, u8x32::from_slice(simd, block)).store_slice(block);
        u.advance(u_step << 5);
        v.advance(v_step << 5);
        (patch_u, patch_v, x) = (patch_u + (step[0] << 5), patch_v + (step[1] << 5), x + 32);
    }
}

/// Draws a span of any texture. It writes eight pixels at a time, past the end, and then restores those bytes.
#[inline(always)]
fn draw_singly<S: Simd>(
    simd: S,
    pixels: &mut [u8],
    texture: &Texture,
    light: &[u8; 256],
    &Span { position, step, .. }: &Span,
) {
    let (width, height, lanes) =
        (texture.width as u32, texture.height as u32, u32x8::from_fn(simd, |lane| lane as u32));
    let (mut u, mut v) = (lanes * step[0] + position[0], lanes * step[1] + position[1]);
    let (length, texels) = (pixels.len() - 32, Table::new(simd, &texture.texels));
    let saved: [u8; 8] = pixels[length..].as_chunks().0[0];
    let eights = &mut pixels.as_chunks_mut::<8>().0[..length.div_ceil(8)];
    if let ((64, 64), Some(texels)) = ((width, height), texture.texels.first_chunk::<4096>()) {
        // Doom's size needs no multiplication and no bounds check, and four of its addresses fit one register.
        for pixels in eights {
            let (low, high) = ((u >> 26) << 6 | v >> 26).split();
            for (pixels, four) in pixels
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .zip(*low.saturating_narrow(high).bitcast::<u64x2<S>>())
            {
                *pixels =
                    [0, 16, 32, 48].map(|shift| light[usize::from(texels[(four >> shift) as usize % 4096])]);
            }
            (u, v) = (u + (step[0] << 3), v + (step[1] << 3));
        }
    } else {
        for pixels in eights {
            let addresses = (((u >> 16) * width) >> 16) * height + (((v >> 16) * height) >> 16);
            texels.each(addresses, |lane, texel| pixels[lane] = light[usize::from(texel)]);
            (u, v) = (u + (step[0] << 3), v + (step[1] << 3));
        }
    }
    pixels[length..].as_chunks_mut().0[0] = saved;
}
