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

use super::outline::SpanExtent;
use crate::frame::tuned::interleave_four;
use crate::frame::{Strip, TILE};
use crate::palette::tuned::{ByteTable, Positions, first_lanes, shuffle};
use crate::palette::{IDENTITY_COLORMAP, Palette, SHADES, Texture};
use crate::sector::frame::SectorFrame;
use crate::sector::texturing::{FlatTexturing, Span};

/// How many pixels past a span's end its loops may write. They leave those as they were.
const OVERRUN: usize = 32;

/// A span, and the mip level that it is drawn from.
#[derive(Clone, Copy, Default)]
pub struct MipSpan {
    pub span: Span,
    pub level: u16,
}

/// One mip level of a flat's texture.
struct SpanTexture<'a> {
    level: u16,
    texture: &'a Texture,
    patches: Option<&'a [[u8; 4]]>,
    /// Three texels across, in texture space. Pixels that are no further apart than this share a patch.
    u_limit: u64,
    /// Three texels down, likewise.
    v_limit: u64,
}

impl<'a> SpanTexture<'a> {
    #[inline(always)]
    fn new(full: &'a Texture, level: u16, palette: &Palette) -> Self {
        let texture = full.level(level.into(), palette);
        let u_limit = 3 << 32 >> texture.width.ilog2();
        let v_limit = 3 << 32 >> texture.height.ilog2();
        Self { level, texture, patches: texture.patches(), u_limit, v_limit }
    }

    /// Whether any `count` neighbouring pixels of a span are within one patch.
    #[inline(always)]
    fn fits_a_patch(&self, span: &Span, count: u64) -> bool {
        let u_step = u64::from(span.u_step.cast_signed().unsigned_abs());
        let v_step = u64::from(span.v_step.cast_signed().unsigned_abs());
        u_step * (count - 1) <= self.u_limit && v_step * (count - 1) <= self.v_limit
    }
}

/// The flats of a strip, row by row.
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
        // An odd pitch avoids cache conflicts down a column.
        self.pitch = (strip.columns.len().div_ceil(TILE) + OVERRUN / TILE) | 1;
        self.first_column = strip.columns.start;
        let tiles = self.pitch * strip.height.next_multiple_of(TILE);
        self.rows.resize(self.rows.len().max(tiles), [0; TILE]);
        self.touched.clear();
        self.touched.resize(strip.height.div_ceil(TILE), Self::UNTOUCHED);
    }

    /// Draws one span in each of the `extents`.
    #[simd]
    #[inline(never)]
    pub fn draw_spans<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        texturing: &FlatTexturing,
        extents: &[SpanExtent],
        spans: &[MipSpan],
    ) {
        let SectorFrame { palette, is_true_colour, .. } = *frame;
        let colormap = texturing.colormap;
        let rows = self.rows.as_flattened_mut();
        let pitch = self.pitch * TILE;
        let first_column = self.first_column;
        let mut mip = SpanTexture::new(texturing.texture, 0, palette);
        for (extent, MipSpan { span, level }) in extents.iter().zip(spans) {
            if *level != mip.level {
                mip = SpanTexture::new(texturing.texture, *level, palette);
            }
            let y = usize::from(extent.y);
            let start = usize::from(extent.start) - first_column;
            let end = usize::from(extent.end) - first_column;
            let touched = &mut self.touched[y / TILE];
            *touched = touched.start.min(start)..touched.end.max(end);

            let pixels = &mut rows[y * pitch + start..y * pitch + end + OVERRUN];
            let colours =
                if is_true_colour { None } else { Some(&colormap[usize::from(span.shade) % SHADES]) };
            if let Some(patches) = mip.patches
                && end - start > 16
                && mip.fits_a_patch(span, 4)
            {
                if mip.fits_a_patch(span, 16) {
                    draw_by_patches::<S, 1>(simd, pixels, mip.texture, patches, colours, span);
                } else if mip.fits_a_patch(span, 8) {
                    draw_by_patches::<S, 2>(simd, pixels, mip.texture, patches, colours, span);
                } else {
                    draw_by_patches::<S, 4>(simd, pixels, mip.texture, patches, colours, span);
                }
            } else {
                draw_singly(simd, pixels, mip.texture, colours.unwrap_or(&IDENTITY_COLORMAP[0]), span);
            }
        }
    }

    /// Copies the rows into the strip's columns. It overwrites whole tiles, so all but flats must be drawn afterwards.
    #[simd]
    #[inline(never)]
    pub fn transpose_into<S: Simd>(&self, simd: S, strip: &mut Strip) {
        // Both pitches are in tiles. Passing them through 16 bits shows the compiler that no index can overflow.
        let column_pitch = usize::from((strip.pitch / TILE) as u16);
        let row_pitch = usize::from(self.pitch as u16);
        let (columns, _) = strip.pixels.as_chunks_mut::<TILE>();
        // In a small mirror, most rows have nothing.
        let Some(top) = self.touched.iter().position(|touched| !touched.is_empty()) else { return };
        let bottom = self.touched.iter().rposition(|touched| !touched.is_empty()).unwrap_or(top);
        for (tile_y, touched) in (top..).zip(&self.touched[top..=bottom]) {
            // Two tiles that are side by side are transposed at once, one in each half of the vectors.
            for pair in touched.start / (2 * TILE)..touched.end.div_ceil(2 * TILE) {
                let tile_x = 2 * pair;
                let from = &self.rows[tile_y * TILE * row_pitch + tile_x..][..=(TILE - 1) * row_pitch + 1];
                let to =
                    &mut columns[tile_x * TILE * column_pitch + tile_y..][..=(2 * TILE - 1) * column_pitch];

                // The calls are written out, so that the vectors stay in registers. With loops they would go through memory.
                let a = interleave_four(every_fourth_row(simd, from, row_pitch, 0));
                let b = interleave_four(every_fourth_row(simd, from, row_pitch, 1));
                let c = interleave_four(every_fourth_row(simd, from, row_pitch, 2));
                let d = interleave_four(every_fourth_row(simd, from, row_pitch, 3));
                store_columns(to, column_pitch, 0, interleave_four([a[0], b[0], c[0], d[0]]));
                store_columns(to, column_pitch, 4, interleave_four([a[1], b[1], c[1], d[1]]));
                store_columns(to, column_pitch, 8, interleave_four([a[2], b[2], c[2], d[2]]));
                store_columns(to, column_pitch, 12, interleave_four([a[3], b[3], c[3], d[3]]));
            }
        }
    }
}

/// Loads four rows of a pair of tiles: row `first`, and every fourth one after it.
#[inline(always)]
fn every_fourth_row<S: Simd>(simd: S, rows: &[[u8; TILE]], pitch: usize, first: usize) -> [u8x32<S>; 4] {
    let mut four_rows = [u8x32::splat(simd, 0); 4];
    for (index, row) in four_rows.iter_mut().enumerate() {
        let y = first + 4 * index;
        *row = u8x32::from_slice(simd, rows[y * pitch..][..2].as_flattened());
    }
    four_rows
}

/// Stores four columns of each of a pair of tiles, from column `first`.
#[inline(always)]
fn store_columns<S: Simd>(columns: &mut [[u8; TILE]], pitch: usize, first: usize, vectors: [u8x32<S>; 4]) {
    for (index, vector) in vectors.iter().enumerate() {
        let x = first + index;
        let (of_left_tile, of_right_tile): (u8x16<S>, _) = vector.split();
        columns[x * pitch] = *of_left_tile;
        columns[(x + TILE) * pitch] = *of_right_tile;
    }
}

/// Draws a span, with `PATCHES` patches for each 16 pixels. With no row of `colours`, it leaves the texels.
#[inline(always)]
fn draw_by_patches<S: Simd, const PATCHES: usize>(
    simd: S,
    pixels: &mut [u8],
    texture: &Texture,
    patches: &[[u8; 4]],
    colours: Option<&[u8; 256]>,
    span: &Span,
) {
    let u_bits = texture.width.trailing_zeros();
    let v_bits = texture.height.trailing_zeros();
    let pixels_per_patch = 16 / PATCHES as u32;

    // These shifts leave the low two bits of a texel's coordinate at the top.
    let u_step = span.u_step << (u_bits - 2);
    let v_step = span.v_step << (v_bits - 2);
    let mut u = Positions::new(simd, span.u << (u_bits - 2), u_step);
    let mut v = Positions::new(simd, span.v << (v_bits - 2), v_step);

    // A patch starts at the least coordinates of its pixels, which are those of the first or of the last.
    let pixel_with_least = |step: u32| if step.cast_signed() < 0 { pixels_per_patch - 1 } else { 0 };
    let least_u = pixel_with_least(span.u_step);
    let least_v = pixel_with_least(span.v_step);
    let first_pixels = u32x8::from_fn(simd, |patch| patch as u32 * pixels_per_patch);
    let mut patch_u = (first_pixels + least_u) * span.u_step + span.u;
    let mut patch_v = (first_pixels + least_v) * span.v_step + span.v;
    let patch_of_lane = u8x32::from_fn(simd, |lane| (lane % 16 / pixels_per_patch as usize) as u8);
    let first_lane_of_patch =
        u8x32::from_fn(simd, |lane| lane as u8 % 16 / pixels_per_patch as u8 * pixels_per_patch as u8);
    let lane_with_least_v = first_lane_of_patch + least_v as u8;

    let length = pixels.len() - OVERRUN;
    let mut x = 0;
    while x < length {
        let patch_columns = patch_u >> (32 - u_bits);
        let patch_rows = patch_v >> (32 - v_bits);
        let starts = (patch_columns * (texture.height as u32 + 4) + patch_rows).to_array();
        // A texel's index in its patch is 4 times its row there, plus its column modulo 4.
        let rows = v.top_bytes() >> 4 & 12;
        let rows_in_patch = (rows - rows.swizzle_dyn_within_blocks(lane_with_least_v)) & 12;
        let indices = rows_in_patch | u.top_bytes() >> 6;

        let mut texels = indices;
        for patch in 0..PATCHES {
            let patch_of_half = |half: usize| {
                let start = starts[half * PATCHES + patch] as usize;
                patches[start..start + 4].as_flattened()
            };
            let both =
                u8x16::from_slice(simd, patch_of_half(0)).combine(u8x16::from_slice(simd, patch_of_half(1)));
            texels =
                patch_of_lane.simd_eq(patch as u8).select(both.swizzle_dyn_within_blocks(indices), texels);
        }
        let block = &mut pixels[x..x + 32];
        let drawn = match colours {
            Some(colours) => shuffle(colours, texture.colours, texels),
            None => texels,
        };
        first_lanes(simd, length - x).select(drawn, u8x32::from_slice(simd, block)).store_slice(block);

        u.advance(u_step << 5);
        v.advance(v_step << 5);
        patch_u += span.u_step << 5;
        patch_v += span.v_step << 5;
        x += 32;
    }
}

/// Draws a span of any texture. It writes eight pixels at a time, past the end, and then restores those bytes.
#[inline(always)]
fn draw_singly<S: Simd>(simd: S, pixels: &mut [u8], texture: &Texture, colours: &[u8; 256], span: &Span) {
    let width = texture.width as u32;
    let height = texture.height as u32;
    let lanes = u32x8::from_fn(simd, |lane| lane as u32);
    let mut u = lanes * span.u_step + span.u;
    let mut v = lanes * span.v_step + span.v;
    let u_stride = span.u_step << 3;
    let v_stride = span.v_step << 3;

    let length = pixels.len() - OVERRUN;
    let saved: [u8; 8] = pixels[length..].as_chunks().0[0];
    let blocks = &mut pixels.as_chunks_mut::<8>().0[..length.div_ceil(8)];
    if width == 64
        && height == 64
        && let Some(texels) = texture.texels.first_chunk::<4096>()
    {
        // Doom's size needs no multiplication and no bounds check, and four of its addresses fit one register.
        for block in blocks {
            let (low, high) = ((u >> 26) << 6 | v >> 26).split();
            let packed_addresses = *low.saturating_narrow(high).bitcast::<u64x2<S>>();
            let (halves, _) = block.as_chunks_mut::<4>();
            for (half, addresses) in halves.iter_mut().zip(packed_addresses) {
                let colour_of =
                    |shift: u32| colours[usize::from(texels[(addresses >> shift) as usize % 4096])];
                *half = [colour_of(0), colour_of(16), colour_of(32), colour_of(48)];
            }
            u += u_stride;
            v += v_stride;
        }
    } else {
        let texels = ByteTable::new(simd, &texture.texels);
        for block in blocks {
            let columns = ((u >> 16) * width) >> 16;
            let rows = ((v >> 16) * height) >> 16;
            texels.each(columns * height + rows, |lane, texel| block[lane] = colours[usize::from(texel)]);
            u += u_stride;
            v += v_stride;
        }
    }
    pixels[length..].as_chunks_mut().0[0] = saved;
}
