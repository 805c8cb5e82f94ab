//! The tuned version of `draw_column` and `draw_masked_column`, for columns of one shade.
//!
//! A byte shuffle is a table look-up for 32 pixels at once. A short column takes its texels as one table and its row of
//! the colormap as another, so it has no loop over pixels. A tall column is magnified, so its texels are lit first, and
//! each 32 pixels then need a single shuffle.
//!
//! The method for short columns makes the walls of Freedoom's maps 1.8 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{i16x16, prelude::*, u8x16, u8x32, u32x8};

use crate::frame::Strip;
use crate::palette::Texture;
use crate::palette::tuned::{Positions, first_lanes, shuffle};
use crate::sector::column::{Column, draw_texels};

/// Draws columns. It caches the last texture column that it lit, because a near wall repeats each one many times.
pub struct ColumnDrawer {
    /// The addresses of the colormap row and of the texture column that `lit` came from.
    key: (usize, usize),
    /// The lit column, and then its first 32 texels again.
    lit: Box<[u8; Texture::MAX_SIDE + 64]>,
}

impl Default for ColumnDrawer {
    fn default() -> Self {
        Self { key: (0, 0), lit: Box::new([0; _]) }
    }
}

impl ColumnDrawer {
    /// An address identifies a colormap row only while that row is borrowed, so the cache is cleared for each strip.
    pub fn invalidate_cache(&mut self) {
        self.key = (0, 0);
    }

    /// A `MASKED` column must not run past the bottom of its texture.
    #[inline(always)]
    pub fn draw<S: Simd, const MASKED: bool>(&mut self, simd: S, strip: &mut Strip, column: Column) {
        const MAX_SHORT: usize = 128;
        /// Past this step, 16 pixels need more than 32 texels.
        const MAX_STEP: u32 = 2 << 16;
        let (pixels, rows, height) = (strip.pixels(column.x), column.rows.clone(), column.texture.height);
        let first = column.position as usize >> 16;
        let last = (column.position as usize + column.step as usize * rows.len().saturating_sub(1)) >> 16;
        if rows.len() > MAX_SHORT && column.step < MAX_STEP {
            self.draw_magnified::<S, MASKED>(simd, pixels, rows, column);
        } else if last < height && last - first < 256 {
            draw_short::<S, MASKED>(simd, pixels, &column, first..last + 1, u8::MAX);
        } else if height.is_power_of_two() && height <= 256 {
            draw_short::<S, MASKED>(simd, pixels, &column, 0..height, (height - 1) as u8);
        } else if column.step < MAX_STEP && rows.len() > 32 {
            self.draw_magnified::<S, MASKED>(simd, pixels, rows, column);
        } else if MASKED {
            draw_branchless(&mut pixels[rows], column);
        } else {
            draw_texels(&mut pixels[rows], column.texels(), column.light(), column.position, column.step);
        }
    }

    /// Neighbouring pixels take neighbouring texels, so one load of 32 texels
    /// and one byte shuffle make up to 32 pixels.
    #[inline(always)]
    fn draw_magnified<S: Simd, const MASKED: bool>(
        &mut self,
        simd: S,
        pixels: &mut [u8],
        rows: Range<usize>,
        column: Column,
    ) {
        if std::mem::replace(&mut self.key, cache_key(&column)) != self.key {
            self.light(simd, &column);
        }
        // Lane `i` is `i * step` ahead. That is the whole part of the product, plus one if the fractions carry.
        // A 32-bit word holds the bytes of four lanes, so the four are computed separately and shifted into place.
        let a = u32x8::from_fn(simd, |word| 4 * word as u32) * column.step;
        let (b, c, d) = (a + column.step, a + 2 * column.step, a + 3 * column.step);
        let wholes: u8x32<S> = (a >> 16 | b >> 8 & 0xff00 | c & 0xff_0000 | d >> 16 << 24).bitcast();
        // With the top bits flipped, a signed comparison gives the result of an unsigned one.
        let room_before_carry: [i16x16<S>; 2] = [
            ((a & 0xffff | c << 16) ^ 0x7fff_7fff).bitcast(),
            ((b & 0xffff | d << 16) ^ 0x7fff_7fff).bitcast(),
        ];

        // A lane that is over 31 texels ahead comes out wrong, and the next block overwrites it.
        let valid_lanes = if column.step <= 1 << 16 { 32 } else { 16 };
        let is_valid = u8x32::from_fn(simd, |lane| lane as u8).simd_lt(valid_lanes as u8);
        let wrap = (column.texture.height as u32) << 16;
        let mut stride = column.step * valid_lanes as u32;
        if stride >= wrap {
            stride %= wrap;
        }
        let (unlit, hole) = (column.texture.column(column.u), column.texture.hole.unwrap_or(u8::MAX));
        let saved = u8x32::from_slice(simd, &pixels[rows.end..][..32]);
        let (mut position, mut row) = (column.position, rows.start);
        while row < rows.end {
            let (first, fraction) = (
                (position >> 16) as usize % Texture::MAX_SIDE,
                i16x16::splat(simd, position as i16 ^ i16::MIN),
            );
            let carries = fraction.simd_gt(room_before_carry[0]).to_vector() & 1
                | fraction.simd_gt(room_before_carry[1]).to_vector() & 256;
            let (indices, lit, block) =
                (wholes + carries.bitcast::<u8x32<S>>(), &self.lit[first..][..32], &mut pixels[row..][..32]);
            // A near wall needs only 16 texels, and a shuffle within 16 bytes is the cheaper kind.
            let mut colours = if column.step < (15 << 16) / 31 {
                u8x32::block_splat(u8x16::from_slice(simd, &lit[..16])).swizzle_dyn_within_blocks(indices)
            } else {
                u8x32::from_slice(simd, lit).swizzle_dyn(indices)
            };
            if MASKED {
                let is_opaque =
                    u8x32::from_slice(simd, &unlit[first..][..32]).swizzle_dyn(indices).simd_ne(hole);
                colours = (is_opaque & is_valid).select(colours, u8x32::from_slice(simd, block));
            }
            colours.store_slice(block);
            position += stride;
            position = position.min(position.wrapping_sub(wrap));
            row += valid_lanes;
        }
        saved.store_slice(&mut pixels[rows.end..][..32]);
    }

    #[inline(always)]
    fn light<S: Simd>(&mut self, simd: S, column: &Column) {
        let (texture, u, light, height) = (column.texture, column.u, column.light(), column.texture.height);
        let texels = &texture.column(u).as_chunks::<32>().0[..height.div_ceil(32)];
        for (texels, lit) in texels.iter().zip(self.lit.as_chunks_mut::<32>().0) {
            shuffle(light, texture.colours, u8x32::from_slice(simd, texels)).store_slice(lit);
        }
        if height >= 32 {
            self.lit.copy_within(..32, height);
        } else {
            (0..32).for_each(|row| self.lit[height + row] = self.lit[row]);
        }
    }
}

#[inline(always)]
fn cache_key(column: &Column) -> (usize, usize) {
    (column.light().as_ptr().addr(), column.texture.column(column.u).as_ptr().addr())
}

/// Draws a column that shows only the texel rows `within`, which are at most 256. `wrap` is a mask for a row's number.
#[inline(always)]
fn draw_short<S: Simd, const MASKED: bool>(
    simd: S,
    pixels: &mut [u8],
    column: &Column,
    within: Range<usize>,
    wrap: u8,
) {
    let (texture, light, rows) = (column.texture, column.light(), &column.rows);
    let table = texture.column(column.u)[within.start..].first_chunk().expect("textures are padded");
    let mut positions =
        Positions::new(simd, (column.position - ((within.start as u32) << 16)) << 8, column.step << 8);
    let mut row = rows.start;
    while row < rows.end {
        let (block, texels) =
            (&mut pixels[row..row + 32], shuffle(table, within.len(), positions.top_bytes() & wrap));
        let mut is_drawn = first_lanes(simd, rows.end - row);
        if MASKED {
            is_drawn &= texels.simd_ne(texture.hole.unwrap_or(u8::MAX));
        }
        is_drawn
            .select(shuffle(light, texture.colours, texels), u8x32::from_slice(simd, block))
            .store_slice(block);
        positions.advance(column.step << 13);
        row += 32;
    }
}

/// Draws a masked column without branching on its holes, because that branch would often be mispredicted.
#[inline(always)]
fn draw_branchless(pixels: &mut [u8], column: Column) {
    let (light, mut position, step) = (column.light(), column.position, column.step);
    let (texels, hole) = (column.texels(), column.texture.hole.unwrap_or(u8::MAX));
    for pixel in pixels {
        let texel = texels[(position >> 16) as usize];
        *pixel = std::hint::select_unpredictable(texel == hole, *pixel, light[usize::from(texel)]);
        position = position.wrapping_add(step);
    }
}

#[cfg(test)]
mod tests {
    use crate::math::tuned::dispatch;

    use super::*;
    use crate::frame::KernelSet;
    use crate::sector::plain::draw_masked_column;

    #[test]
    fn tuned_matches_plain_at_any_height_step_and_length() {
        let (mut random, mut colormap) = (fastrand::Rng::with_seed(5), [[0; 256]; _]);
        random.fill(&mut colormap[0]);
        for _ in 0..20_000 {
            let (height, colours) = ([1, 7, 32, 72, 128, 256, 300][random.usize(..7)], random.u8(1..));
            let cells: Vec<_> =
                (0..height).map(|_| (random.u8(..4) > 0).then(|| random.u8(..colours))).collect();
            let (texture, colormap) = (&Texture::from_palette_indices(1, height as usize, &cells), &colormap);
            let step = [random.u32(..3 << 16), 1 << 16, (2 << 16) - 1, random.u32(..999)][random.usize(..4)]
                % (height << 16);
            let (position, start, length) =
                (random.u32(..height << 16), random.usize(..40), random.usize(..200));
            let rows = start..start + length;
            let solid = Column { x: 0, rows, texture, colormap, shade: 0, u: 0, position, step };
            let to_the_bottom = ((height << 16) - position).div_ceil(step.max(1)) as usize;
            let masked = Column { x: 1, rows: start..start + length.min(to_the_bottom), ..solid.clone() };
            let draw = |kernels| {
                let (mut drawn, z_buffer) = ([7; 2 * 288], &mut [0.0; 2 * 288]);
                let (pixels, overrides, trace) = (&mut drawn, &Default::default(), &mut Default::default());
                let (columns, height, pitch) = (0..2, 240, 288);
                let strip = &mut Strip { columns, height, pitch, pixels, z_buffer, overrides, trace };
                if let KernelSet::Tuned(level) = kernels {
                    dispatch!(level, simd => ColumnDrawer::default().draw::<_, false>(simd, strip, solid.clone()));
                    dispatch!(level, simd => ColumnDrawer::default().draw::<_, true>(simd, strip, masked.clone()));
                } else {
                    let pixels = &mut strip.pixels[solid.rows.clone()];
                    draw_texels(pixels, solid.texels(), solid.light(), position, step);
                    draw_masked_column(strip, masked.clone(), 0.0);
                }
                drawn
            };
            for kernels in KernelSet::all_tuned() {
                let case = format!("{kernels:?}, height {height}, step {step}, {length} rows");
                assert_eq!(draw(kernels), draw(KernelSet::Plain), "{case}");
            }
        }
    }
}
