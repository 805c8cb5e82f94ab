//! The tuned version of `draw_column` and `draw_masked_column`, for columns of one shade.
//!
//! A byte shuffle is a table look-up for 32 pixels at once. A short column takes its texels as one table and its row of
//! the colormap as another, so it has no loop over pixels. A tall column is magnified, so its texels are lit first, and
//! each 32 pixels then need a single shuffle.
//!
//! The method for short columns makes the walls of Freedoom's maps 1.8 times as fast at 320x200.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{i16x16, prelude::*, u8x16, u8x32, u32x8};
use fearless_simd_macros::simd;

use crate::frame::Strip;
use crate::math::{Rect, overlap};
use crate::palette::tuned::{Positions, first_lanes, shuffle};
use crate::palette::{SHADES, Texture};
use crate::sector::texturing::Column;

/// Draws columns. It caches the last texture column that it lit, because a near wall repeats each one many times.
pub struct ColumnDrawer {
    /// The addresses of the colormap row and of the texture column that `lit` came from.
    cache_key: [usize; 2],
    /// The lit column, and then its first 32 texels again.
    lit: Box<[u8; Texture::MAX_SIDE + 64]>,
}

impl Default for ColumnDrawer {
    fn default() -> Self {
        Self { cache_key: [0; 2], lit: Box::new([0; _]) }
    }
}

impl ColumnDrawer {
    /// An address identifies a colormap row only while that row is borrowed and unchanged. So call this for each
    /// strip, and after changing a colormap.
    pub fn invalidate_cache(&mut self) {
        self.cache_key = [0; 2];
    }

    /// [`Self::draw`] for a column with no holes. It is compiled once, for all callers that can afford a call.
    #[simd]
    #[inline(never)]
    pub fn draw_solid<S: Simd>(&mut self, simd: S, strip: &mut Strip, column: &Column) {
        self.draw::<S, false>(simd, strip, column.clone());
    }

    /// Chooses the fastest loop for a column. A `MASKED` column must not run past the bottom of its texture.
    #[inline(always)]
    pub fn draw<S: Simd, const MASKED: bool>(&mut self, simd: S, strip: &mut Strip, column: Column) {
        const MAX_SHORT: usize = 128;
        /// Past this step, 16 pixels need more than 32 texels.
        const MAX_STEP: u32 = 2 << 16;
        let pixels = strip.pixels(column.x);
        let length = column.rows.len();
        let height = column.texture.height;
        let first = column.v as usize >> 16;
        let last = (column.v as usize + column.step as usize * length.saturating_sub(1)) >> 16;

        let is_magnified = column.step < MAX_STEP;
        let fits_a_table = last < height && last - first < 256;
        let repeats_by_mask = height.is_power_of_two() && height <= 256;
        let suits_short = fits_a_table || repeats_by_mask;
        if is_magnified && length > if suits_short { MAX_SHORT } else { 32 } {
            self.draw_magnified::<S, MASKED>(simd, pixels, column);
        } else if fits_a_table {
            draw_short::<S, MASKED>(simd, pixels, &column, first..last + 1, u8::MAX);
        } else if repeats_by_mask {
            draw_short::<S, MASKED>(simd, pixels, &column, 0..height, (height - 1) as u8);
        } else if MASKED {
            draw_masked_singly(pixels, column);
        } else {
            draw_solid_singly(pixels, column);
        }
    }

    /// Neighbouring pixels take neighbouring texels, so one load of 32 texels and one byte shuffle make up to 32 pixels.
    #[inline(always)]
    fn draw_magnified<S: Simd, const MASKED: bool>(&mut self, simd: S, pixels: &mut [u8], column: Column) {
        let unlit = column.texture.column(column.u);
        let cache_key = [colormap_row(&column).as_ptr().addr(), unlit.as_ptr().addr()];
        if cache_key != self.cache_key {
            self.cache_key = cache_key;
            self.light(simd, &column);
        }

        // Lane `i` is `i * step` ahead. That is the whole part of the product, plus one if the fractions carry.
        // A 32-bit word holds the bytes of four lanes, `a` to `d`, so the four are computed apart and shifted into place.
        let a = u32x8::from_fn(simd, |word| 4 * word as u32) * column.step;
        let b = a + column.step;
        let c = a + 2 * column.step;
        let d = a + 3 * column.step;
        let wholes: u8x32<S> = (a >> 16 | b >> 8 & 0xff00 | c & 0xff_0000 | d >> 16 << 24).bitcast();
        // These are the greatest fractions that can be added without a carry. With the top bits flipped, a signed
        // comparison gives the result of an unsigned one.
        let room_in_even_lanes: i16x16<S> = ((a & 0xffff | c << 16) ^ 0x7fff_7fff).bitcast();
        let room_in_odd_lanes: i16x16<S> = ((b & 0xffff | d << 16) ^ 0x7fff_7fff).bitcast();

        // A lane that is over 31 texels ahead comes out wrong, and the next block overwrites it.
        let valid_lanes = if column.step <= 1 << 16 { 32 } else { 16 };
        let is_valid = u8x32::from_fn(simd, |lane| lane as u8).simd_lt(valid_lanes as u8);
        let height = (column.texture.height as u32) << 16;
        let mut stride = column.step * valid_lanes as u32;
        if stride >= height {
            stride %= height;
        }
        // A near wall needs only 16 texels, and a shuffle within 16 bytes is the cheaper kind.
        let needs_only_16 = column.step < (15 << 16) / 31;
        let hole = hole_of(&column);

        // The last block runs past the column's end, so the pixels there are put back afterwards.
        let end = column.rows.end;
        let saved = u8x32::from_slice(simd, &pixels[end..][..32]);
        let mut v = column.v;
        let mut y = column.rows.start;
        while y < end {
            let first = (v >> 16) as usize % Texture::MAX_SIDE;
            let fraction = i16x16::splat(simd, v as i16 ^ i16::MIN);
            let even_carries = fraction.simd_gt(room_in_even_lanes).to_vector() & 1;
            let odd_carries = fraction.simd_gt(room_in_odd_lanes).to_vector() & 256;
            let indices = wholes + (even_carries | odd_carries).bitcast::<u8x32<S>>();

            let lit = &self.lit[first..][..32];
            let block = &mut pixels[y..][..32];
            let mut colours = if needs_only_16 {
                u8x32::block_splat(u8x16::from_slice(simd, &lit[..16])).swizzle_dyn_within_blocks(indices)
            } else {
                u8x32::from_slice(simd, lit).swizzle_dyn(indices)
            };
            if MASKED {
                let texels = u8x32::from_slice(simd, &unlit[first..][..32]).swizzle_dyn(indices);
                let is_drawn = texels.simd_ne(hole) & is_valid;
                colours = is_drawn.select(colours, u8x32::from_slice(simd, block));
            }
            colours.store_slice(block);

            // If `v` is under the height, the subtraction wraps round to a large number, so `v` stays.
            v += stride;
            v = v.min(v.wrapping_sub(height));
            y += valid_lanes;
        }
        saved.store_slice(&mut pixels[end..][..32]);
    }

    /// Puts a whole column of the texture through the colormap, into the cache.
    #[inline(always)]
    fn light<S: Simd>(&mut self, simd: S, column: &Column) {
        let texture = column.texture;
        let height = texture.height;
        let colours = colormap_row(column);
        let (texel_blocks, _) = texture.column(column.u).as_chunks::<32>();
        let (lit_blocks, _) = self.lit.as_chunks_mut::<32>();
        for (texels, lit) in texel_blocks[..height.div_ceil(32)].iter().zip(lit_blocks) {
            shuffle(colours, texture.colours, u8x32::from_slice(simd, texels)).store_slice(lit);
        }
        if height >= 32 {
            self.lit.copy_within(..32, height);
        } else {
            for row in 0..32 {
                self.lit[height + row] = self.lit[row];
            }
        }
    }
}

/// Draws a column of a sprite or a masked wall. It stores `inv_depth` only within `depth_rect`.
#[simd]
#[inline(never)]
pub fn draw_masked_column<S: Simd>(
    simd: S,
    drawer: &mut ColumnDrawer,
    strip: &mut Strip,
    column: &Column,
    inv_depth: f32,
    depth_rect: &Rect,
) {
    let rows = overlap(&column.rows, &depth_rect.rows);
    if depth_rect.columns.contains(&column.x) && !rows.is_empty() {
        let texels = texels_of(column);
        let hole = hole_of(column);
        let mut v = column.v + column.step * (rows.start - column.rows.start) as u32;
        let (_, z_buffer) = strip.column(column.x);
        for stored in &mut z_buffer[rows] {
            *stored = if texels[(v >> 16) as usize] == hole { *stored } else { inv_depth };
            v += column.step;
        }
    }
    drawer.draw::<S, true>(simd, strip, column.clone());
}

/// Draws the texels of a sprite's or a masked wall's column, holes included. It stores `inv_depth` only within `depth_rect`.
#[simd]
#[inline(never)]
pub fn draw_texel_column<S: Simd>(
    simd: S,
    drawer: &mut ColumnDrawer,
    strip: &mut Strip,
    column: &Column,
    inv_depth: f32,
    depth_rect: &Rect,
) {
    drawer.draw_solid(simd, strip, column);
    let rows = overlap(&column.rows, &depth_rect.rows);
    if depth_rect.columns.contains(&column.x) && !rows.is_empty() {
        let hole = hole_of(column);
        let (texels, z_buffer) = strip.column(column.x);
        for (stored, &texel) in z_buffer[rows.clone()].iter_mut().zip(&texels[rows]) {
            *stored = select_unpredictable(texel == hole, *stored, inv_depth);
        }
    }
}

#[inline(always)]
fn texels_of<'a>(column: &Column<'a>) -> &'a [u8] {
    &column.texture.column(column.u)[..column.texture.height]
}

#[inline(always)]
fn colormap_row<'a>(column: &Column<'a>) -> &'a [u8; 256] {
    &column.colormap[column.shade % SHADES]
}

/// The texel that stands for a hole. If the texture has none, this is a number that no texel has.
#[inline(always)]
fn hole_of(column: &Column) -> u8 {
    column.texture.hole.unwrap_or(u8::MAX)
}

/// Draws a column that shows only the texture's rows `within`, which are at most 256. A row's number is ANDed with `mask`.
#[inline(always)]
fn draw_short<S: Simd, const MASKED: bool>(
    simd: S,
    pixels: &mut [u8],
    column: &Column,
    within: Range<usize>,
    mask: u8,
) {
    let texture = column.texture;
    let colormap_row = colormap_row(column);
    let table = texture.column(column.u)[within.start..].first_chunk().expect("textures are padded");
    // These shifts put the number of a row of the table into the top byte.
    let first = column.v - ((within.start as u32) << 16);
    let mut positions = Positions::new(simd, first << 8, column.step << 8);
    let mut y = column.rows.start;
    while y < column.rows.end {
        let block = &mut pixels[y..y + 32];
        let texels = shuffle(table, within.len(), positions.top_bytes() & mask);
        let colours = shuffle(colormap_row, texture.colours, texels);
        let mut is_drawn = first_lanes(simd, column.rows.end - y);
        if MASKED {
            is_drawn &= texels.simd_ne(hole_of(column));
        }
        is_drawn.select(colours, u8x32::from_slice(simd, block)).store_slice(block);
        positions.advance(column.step << 13);
        y += 32;
    }
}

/// Draws a column with no holes, a pixel at a time.
#[inline(always)]
fn draw_solid_singly(pixels: &mut [u8], column: Column) {
    let texels = texels_of(&column);
    let colormap_row = colormap_row(&column);
    let height = (texels.len() as u32) << 16;
    let mut v = column.v;
    for pixel in &mut pixels[column.rows] {
        *pixel = colormap_row[usize::from(texels[(v >> 16) as usize])];
        v += column.step;
        if v >= height {
            v -= height;
        }
    }
}

/// Draws a masked column without branching on its holes, because that branch would often be mispredicted.
#[inline(always)]
fn draw_masked_singly(pixels: &mut [u8], column: Column) {
    let texels = texels_of(&column);
    let colormap_row = colormap_row(&column);
    let hole = hole_of(&column);
    let mut v = column.v;
    for pixel in &mut pixels[column.rows] {
        let texel = texels[(v >> 16) as usize];
        *pixel = select_unpredictable(texel == hole, *pixel, colormap_row[usize::from(texel)]);
        v = v.wrapping_add(column.step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::KernelSet;
    use crate::math::tuned::dispatch;
    use crate::sector::plain;

    const PITCH: usize = 288;

    /// Draws a solid column and a masked one beside it.
    fn draw(kernels: KernelSet, solid: &Column, masked: &Column) -> [u8; 2 * PITCH] {
        let mut pixels = [7; 2 * PITCH];
        let strip = &mut Strip {
            columns: 0..2,
            height: 240,
            pitch: PITCH,
            pixels: &mut pixels,
            is_true_colour: false,
            colours: &mut [],
            z_buffer: &mut [0.0; 2 * PITCH],
            overrides: &Default::default(),
            trace: &mut Default::default(),
        };
        match kernels {
            KernelSet::Plain => {
                plain::draw_column(solid, 0.0, strip);
                plain::draw_masked_column(masked, 0.0, strip);
            }
            KernelSet::Tuned(level) => {
                let drawer = &mut ColumnDrawer::default();
                dispatch!(level, simd => drawer.draw_solid(simd, strip, solid));
                dispatch!(level, simd => draw_masked_column(simd, drawer, strip, masked, 0.0, &Rect::default()));
            }
        }
        pixels
    }

    #[test]
    fn tuned_matches_plain_at_any_height_step_and_length() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut colormap = [[0; 256]; _];
        random.fill(&mut colormap[0]);
        for _ in 0..20_000 {
            let height = [1, 7, 32, 72, 128, 256, 300][random.usize(..7)];
            let colours = random.u8(1..);
            let mut cells = Vec::new();
            for _ in 0..height {
                let is_hole = random.u8(..4) == 0;
                cells.push(if is_hole { None } else { Some(random.u8(..colours)) });
            }
            let texture = &Texture::from_palette_indices(1, height as usize, &cells);

            let steps = [random.u32(..3 << 16), 1 << 16, (2 << 16) - 1, random.u32(..999)];
            let step = steps[random.usize(..4)] % (height << 16);
            let v = random.u32(..height << 16);
            let start = random.usize(..40);
            let length = random.usize(..200);
            let solid = Column {
                x: 0,
                rows: start..start + length,
                texture,
                colormap: &colormap,
                shade: 0,
                u: 0,
                v,
                step,
            };
            let to_the_bottom = ((height << 16) - v).div_ceil(step.max(1)) as usize;
            let masked = Column { x: 1, rows: start..start + length.min(to_the_bottom), ..solid.clone() };

            let expected = draw(KernelSet::Plain, &solid, &masked);
            for kernels in KernelSet::all_tuned() {
                let case = format!("{kernels:?}, height {height}, step {step}, {length} rows");
                assert_eq!(draw(kernels, &solid, &masked), expected, "{case}");
            }
        }
    }
}
