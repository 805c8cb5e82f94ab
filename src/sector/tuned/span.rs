//! The tuned version of `draw_span`.
//!
//! A strip is stored in columns, so a span's pixels lie far apart in it. Spans are therefore drawn into a buffer of
//! rows, and the buffer is transposed into the strip afterwards.
//!
//! On most of a floor, several neighbouring pixels lie within a small square **patch** of texels. One load and one byte
//! shuffle then serve them all. A patch is 4x4 texels, or 8x8 with AVX-512. Only the far rows look up their texels one
//! by one.
//!
//! Patches of 4x4 make the flats of Freedoom's maps 1.9 times as fast at 1920x1080.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::{i32x8, prelude::*, u8x16, u8x32, u32x8, u64x2, u64x8};
use fearless_simd_macros::simd;

use super::outline::{SpanExtent, unpack_extent};
use crate::frame::tuned::interleave_four;
use crate::frame::{Strip, TILE};
use crate::palette::tuned::{
    ByteTable, Positions, entries_per_shuffle, first_lanes, patch_spacing, shuffle, shuffle_once,
};
use crate::palette::{IDENTITY_COLORMAP, Palette, SHADES, Texture};
use crate::sector::frame::SectorFrame;
use crate::sector::texturing::{FlatTexturing, Span};

/// How many pixels past a span's end its loops may write. They leave those as they were.
const OVERRUN: usize = 64;

/// The fields of eight [`Span`]s that start at column 0, and the mip levels that they are drawn from.
#[derive(Clone, Copy, Default)]
pub struct SpanBlock {
    pub u: [u32; 8],
    pub v: [u32; 8],
    pub u_step: [u32; 8],
    pub v_step: [u32; 8],
    pub shade: [u32; 8],
    pub level: [u32; 8],
}

impl SpanBlock {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, span: Span, level: usize) {
        self.u[lane] = span.u;
        self.v[lane] = span.v;
        self.u_step[lane] = span.u_step;
        self.v_step[lane] = span.v_step;
        self.shade[lane] = span.shade.into();
        self.level[lane] = level as u32;
    }
}

/// Up to eight extents. Any lanes that are left over get the last one.
#[inline(always)]
pub fn load_extents<S: Simd>(simd: S, extents: &[SpanExtent]) -> u64x8<S> {
    match extents.first_chunk() {
        Some(eight) => u64x8::load_array_ref(simd, eight),
        None => u64x8::from_fn(simd, |lane| extents[lane.min(extents.len() - 1)]),
    }
}

/// Where eight spans are drawn, and by which loop.
struct SpanPlaces {
    /// Where each span starts in the buffer of rows.
    place: [u32; 8],
    length: [u32; 8],
    /// The position of its first pixel in texture space.
    u: [u32; 8],
    v: [u32; 8],
    /// The greater of its two steps, in texels of its mip level, in Q16.16.
    step: [u32; 8],
}

impl SpanPlaces {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        buffer: &SpanBuffer,
        texture: &Texture,
        extents: &[SpanExtent],
        spans: &SpanBlock,
    ) -> Self {
        let (low, high) = load_extents(simd, extents).split();
        let y_and_start = low.narrow(high);
        let start = y_and_start >> 16;
        let length = (low >> 32).narrow(high >> 32) - start;
        let place =
            (y_and_start & 0xffff) * (buffer.pitch * TILE) as u32 + start - buffer.first_column as u32;

        let u_step = u32x8::load_array_ref(simd, &spans.u_step);
        let v_step = u32x8::load_array_ref(simd, &spans.v_step);
        let across = u_step.bitcast::<i32x8<S>>().unsigned_abs() >> (16 - texture.width.ilog2());
        // If a patch starts only at every second column, it has 6 columns to spare and not 7. Adding 3/16 allows for that.
        let is_spaced = const { patch_spacing(patch_side::<S>()) > 1 };
        let across = if is_spaced { across + (across >> 3) + (across >> 4) } else { across };
        let down = v_step.bitcast::<i32x8<S>>().unsigned_abs() >> (16 - texture.height.ilog2());
        let step = across.max(down) >> u32x8::load_array_ref(simd, &spans.level).min(31);
        Self {
            place: *place,
            length: *length,
            u: *(u_step * start + u32x8::load_array_ref(simd, &spans.u)),
            v: *(v_step * start + u32x8::load_array_ref(simd, &spans.v)),
            step: *step,
        }
    }
}

/// The side of a patch, which has as many texels as one shuffle can look up.
const fn patch_side<S: Simd>() -> usize {
    entries_per_shuffle::<S>().isqrt()
}

/// One mip level of a flat's texture.
struct SpanTexture<'a> {
    level: u32,
    texture: &'a Texture,
    /// The texture's patches. It is empty if there are none.
    patches: &'a [u8],
    /// The base-2 logarithms of the texture's width and height.
    u_bits: u32,
    v_bits: u32,
}

impl<'a> SpanTexture<'a> {
    #[inline(never)]
    fn new(full: &'a Texture, level: u32, patch_side: usize, palette: &Palette) -> Self {
        let texture = full.level(level as usize, palette);
        let patches = texture.patches(patch_side).unwrap_or_default();
        Self { level, texture, patches, u_bits: texture.width.ilog2(), v_bits: texture.height.ilog2() }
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
    touched: Vec<Range<u16>>,
}

impl SpanBuffer {
    const UNTOUCHED: Range<u16> = Range { start: u16::MAX, end: 0 };

    pub fn fit(&mut self, strip: &Strip) {
        // An odd pitch avoids cache conflicts down a column.
        self.pitch = (strip.columns.len().div_ceil(TILE) + OVERRUN / TILE) | 1;
        self.first_column = strip.columns.start;
        let tiles = self.pitch * strip.height.next_multiple_of(TILE);
        self.rows.resize(self.rows.len().max(tiles), [0; TILE]);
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
        spans: &[SpanBlock],
    ) {
        let palette = frame.palette;
        let colormap = texturing.colormap;
        let leaves_texels = std::ptr::eq(colormap, &IDENTITY_COLORMAP);
        let mut mip = SpanTexture::new(texturing.texture, 0, patch_side::<S>(), palette);
        for (extents, block) in extents.chunks(8).zip(spans) {
            let places = &SpanPlaces::new(simd, self, texturing.texture, extents, block);
            for (lane, &extent) in extents.iter().enumerate() {
                let lane = lane % 8;
                if block.level[lane] != mip.level {
                    mip = SpanTexture::new(texturing.texture, block.level[lane], patch_side::<S>(), palette);
                }
                let (y, columns) = unpack_extent(extent);
                let touched = &mut self.touched[y / TILE];
                *touched = touched.start.min(columns.start as u16)..touched.end.max(columns.end as u16);

                let place = places.place[lane] as usize;
                let end = place + places.length[lane] as usize;
                let pixels = &mut self.rows.as_flattened_mut()[place..end + OVERRUN];
                let colours =
                    if leaves_texels { None } else { Some(&colormap[block.shade[lane] as usize % SHADES]) };
                let span = &Span {
                    u: places.u[lane],
                    v: places.v[lane],
                    u_step: block.u_step[lane],
                    v_step: block.v_step[lane],
                    shade: 0,
                };
                let fits_a_patch =
                    |pixels: u32| places.step[lane] < ((patch_side::<S>() as u32 - 1) << 16) / (pixels - 1);
                if !fits_a_patch(4) || mip.patches.is_empty() {
                    draw_singly(simd, pixels, mip.texture, colours.unwrap_or(&IDENTITY_COLORMAP[0]), span);
                } else if fits_a_patch(16) {
                    draw_by_patches::<S, 16>(simd, pixels, &mip, colours, span);
                } else if fits_a_patch(8) {
                    draw_by_patches::<S, 8>(simd, pixels, &mip, colours, span);
                } else {
                    draw_by_patches::<S, 4>(simd, pixels, &mip, colours, span);
                }
            }
        }
    }

    /// Copies the `rows` that were drawn in to the strip's columns. It overwrites whole tiles, so all but flats must be drawn afterwards.
    #[simd]
    #[inline(never)]
    pub fn transpose_into<S: Simd>(&mut self, simd: S, rows: Range<usize>, strip: &mut Strip) {
        // Both pitches are in tiles. Passing them through 16 bits shows the compiler that no index can overflow.
        let column_pitch = usize::from((strip.pitch / TILE) as u16);
        let row_pitch = usize::from(self.pitch as u16);
        let last_pair = strip.columns.len().next_multiple_of(2 * TILE) / TILE - 2;
        let (columns, _) = strip.pixels.as_chunks_mut::<TILE>();
        for tile_y in rows.start / TILE..rows.end.div_ceil(TILE) {
            let touched = std::mem::replace(&mut self.touched[tile_y], Self::UNTOUCHED);
            // Two tiles that are side by side are transposed at once, one in each half of the vectors.
            let left = (usize::from(touched.start) - self.first_column) / TILE;
            let right = usize::from(touched.end).saturating_sub(self.first_column).div_ceil(TILE);
            for tile_x in (left..right).step_by(2) {
                let tile_x = tile_x.min(last_pair);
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

/// Draws a span, with a patch for each `PIXELS` pixels. With no row of `colours`, it leaves the texels.
#[inline(always)]
fn draw_by_patches<S: Simd, const PIXELS: usize>(
    simd: S,
    pixels: &mut [u8],
    mip: &SpanTexture,
    colours: Option<&[u8; 256]>,
    span: &Span,
) {
    let SpanTexture { texture, patches, u_bits, v_bits, .. } = *mip;
    let lanes = S::u8s::LEN;
    let side = const { patch_side::<S>() as u32 };
    let side_bits = side.ilog2();
    let spacing_bits = patch_spacing(side as usize).ilog2();

    // A word of these has the position of every fourth pixel.
    let fourth_pixels = S::u32s::from_fn(simd, |word| 4 * word as u32);
    let fourth_u = fourth_pixels * span.u_step + span.u;
    let fourth_v = fourth_pixels * span.v_step + span.v;

    // These shifts leave a texel's coordinates modulo `side` at the top.
    let u_step = span.u_step << (u_bits - side_bits);
    let v_step = span.v_step << (v_bits - side_bits);
    let mut u = Positions::from_every_fourth(simd, fourth_u << (u_bits - side_bits), u_step);
    let mut v = Positions::from_every_fourth(simd, fourth_v << (v_bits - side_bits), v_step);

    // A patch starts at the least coordinates of its pixels, which are those of the first or of the last.
    let to_least = |step: u32| step.cast_signed().min(0).cast_unsigned().wrapping_mul(PIXELS as u32 - 1);
    let mut patch_u = fourth_u + to_least(span.u_step);
    let mut patch_v = fourth_v + to_least(span.v_step);
    let least_v = if span.v_step.cast_signed() < 0 { PIXELS as u8 - 1 } else { 0 };
    let lane_with_least_v = S::u8s::from_fn(simd, |lane| (lane % 16 / PIXELS * PIXELS) as u8) + least_v;
    let column_length = (texture.height as u32 + side) * side;
    let colour_count = texture.colours;

    let length = pixels.len() - OVERRUN;
    let mut x = 0;
    loop {
        let patch_columns = patch_u >> (32 - u_bits + spacing_bits);
        let patch_rows = patch_v >> (32 - v_bits);
        let starts = patch_columns * column_length + (patch_rows << side_bits);
        // Loading the lanes from memory is faster than taking them out of a register.
        let starts = black_box(&starts).as_slice();

        // A texel's index in its patch is `side` times its row there, plus its column modulo `side`.
        let row_bits = ((side - 1) * side) as u8;
        let rows = v.top_bytes() >> (8 - 2 * side_bits) & row_bits;
        let rows_in_patch = (rows - rows.swizzle_dyn_within_blocks(lane_with_least_v)) & row_bits;
        let indices = rows_in_patch | u.top_bytes() >> (8 - side_bits);

        // The calls are written out, because the compiler would not unroll a loop of sixteen patches.
        let mut texels = look_up_sixteen::<S, PIXELS>(simd, patches, starts, 0, indices);
        if const { S::u8s::LEN > 16 } {
            let second = look_up_sixteen::<S, PIXELS>(simd, patches, starts, 16, indices);
            texels = first_lanes(simd, 16).select(texels, second);
        }
        // A short span that has many patches skips those that it does not reach.
        if const { S::u8s::LEN > 32 } && (PIXELS > 4 || length - x > 32) {
            let third = look_up_sixteen::<S, PIXELS>(simd, patches, starts, 32, indices);
            let fourth = look_up_sixteen::<S, PIXELS>(simd, patches, starts, 48, indices);
            texels = first_lanes(simd, 32).select(texels, first_lanes(simd, 48).select(third, fourth));
        }
        let block = &mut pixels[x..x + lanes];
        let drawn = match colours {
            Some(colours) => shuffle(simd, colours, colour_count, texels),
            None => texels,
        };
        first_lanes(simd, length - x).select(drawn, S::u8s::from_slice(simd, block)).store_slice(block);

        x += lanes;
        if x >= length {
            break;
        }
        u.advance(u_step);
        v.advance(v_step);
        patch_u += span.u_step.wrapping_mul(lanes as u32);
        patch_v += span.v_step.wrapping_mul(lanes as u32);
    }
}

/// The texels of the sixteen lanes from lane `first`. `starts` has the place of a patch for every fourth lane.
#[inline(always)]
fn look_up_sixteen<S: Simd, const PIXELS: usize>(
    simd: S,
    patches: &[u8],
    starts: &[u32],
    first: usize,
    indices: S::u8s,
) -> S::u8s {
    let patch_size = entries_per_shuffle::<S>();
    let last_start = patches.len().checked_sub(patch_size).expect("there is a patch");
    let patch_of_lane = S::u8s::from_fn(simd, |lane| (lane % 16 / PIXELS) as u8);
    let mut texels = indices;
    for patch in 0..16 / PIXELS {
        let start = starts[(first + patch * PIXELS) / 4] as usize;
        assert!(start <= last_start);
        let of_patch = shuffle_once(simd, &patches[start..start + patch_size], indices);
        texels = patch_of_lane.simd_eq(patch as u8).select(of_patch, texels);
    }
    texels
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
