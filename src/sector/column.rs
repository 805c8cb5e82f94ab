//! The inner loop of walls, sprites and sky: one column of one texture.
//!
//! An upright surface has one depth all down a screen column. So the column
//! has one shade, and steps through its texels by one constant, in Q16.16.
//! Doom's counterpart is `R_DrawColumn`.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16, u32x8};
use fearless_simd_macros::simd;

use crate::frame::Twin;
use crate::palette::Texture;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    /// From [`Texture::column`].
    pub texels: &'a [u8],
    /// The texture's height, at which it repeats.
    pub height: u32,
    /// A row of the light table.
    pub light: &'a [u8; 256],
    /// The texel row at the first pixel, in Q16.16, less than `height`.
    pub position: u32,
    /// Texel rows a pixel, in Q16.16, less than `height`.
    pub step: u32,
}

fn draw_plain(pixels: &mut [u8], Column { texels, height, light, mut position, step }: Column) {
    for pixel in pixels {
        *pixel = light[usize::from(texels[(position >> 16) as usize])];
        position += step;
        if position >= height << 16 {
            position -= height << 16;
        }
    }
}

/// Draws columns. The tuned kernel keeps the last texture column that it lit,
/// because a near wall shows the same one many times over.
pub struct Brush {
    /// The addresses of the texels and of the light row that `lit` came from.
    source: (usize, usize),
    /// The lit column, and then its first 32 texels again.
    lit: Box<[u8; Texture::MAX_SIDE + 64]>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { source: (0, 0), lit: Box::new([0; _]) }
    }
}

impl Brush {
    /// Addresses identify a texture only while it is borrowed, so each strip starts afresh.
    pub fn forget(&mut self) {
        self.source = (0, 0);
    }

    /// Draws `rows` of a column of the strip, which must include its spare rows.
    #[inline(always)]
    pub fn draw(&mut self, twin: Twin, pixels: &mut [u8], rows: Range<usize>, column: Column) {
        /// Under these, a shuffle serves too few pixels to pay for its set-up.
        const LEAST_ROWS: usize = 12;
        const MOST_STEP: u32 = 2 << 16;
        let Twin::Tuned(level) = twin else { return draw_plain(&mut pixels[rows], column) };
        let source = (column.texels.as_ptr().addr(), column.light.as_ptr().addr());
        // Lighting a texel by shuffles costs a third of lighting a pixel one at a time.
        let pays = source == self.source || column.height as usize <= 3 * rows.len() || column.step < 1 << 14;
        if pays && rows.len() >= LEAST_ROWS && column.step < MOST_STEP {
            fearless_simd::dispatch!(level, simd => self.draw_by_shuffles(simd, pixels, rows, column, source));
        } else if column.height.is_power_of_two() {
            draw_masking(&mut pixels[rows], column);
        } else {
            draw_plain(&mut pixels[rows], column);
        }
    }

    /// Neighbouring pixels take neighbouring texels, so one load of 32 texels
    /// and one byte shuffle make up to 32 pixels.
    #[simd]
    fn draw_by_shuffles<S: Simd>(
        &mut self,
        simd: S,
        pixels: &mut [u8],
        rows: Range<usize>,
        column: Column,
        source: (usize, usize),
    ) {
        if std::mem::replace(&mut self.source, source) != source {
            self.light(simd, column);
        }
        // Lane `i` is `i * step` ahead: so many whole texels, and one more if the fractions carry.
        let lanes = u32x8::from_fn(simd, |lane| lane as u32) * column.step;
        let eight = 8 * column.step;
        let [a, b, c, d] = [lanes, lanes + eight, lanes + 2 * eight, lanes + 3 * eight];
        let wholes = (a >> 16).relaxed_narrow(b >> 16).relaxed_narrow((c >> 16).relaxed_narrow(d >> 16));
        let room_before_carry = [!a.narrow(b), !c.narrow(d)];

        // A lane that is over 31 texels ahead comes out wrong, and the next block overwrites it.
        let good_lanes = if column.step <= 1 << 16 { 32 } else { 16 };
        let wrap = column.height << 16;
        let mut stride = column.step * good_lanes as u32;
        if stride >= wrap {
            stride %= wrap;
        }
        let beyond = u8x32::from_slice(simd, &pixels[rows.end..][..32]);
        let (mut position, mut row) = (column.position, rows.start);
        while row < rows.end {
            let fraction = u16x16::splat(simd, position as u16);
            let carries =
                fraction.simd_gt(room_before_carry[0]).narrow(fraction.simd_gt(room_before_carry[1]));
            let texels =
                u8x32::from_slice(simd, &self.lit[(position >> 16) as usize % Texture::MAX_SIDE..][..32]);
            texels
                .swizzle_dyn(wholes - carries.to_vector().bitcast::<u8x32<S>>())
                .store_slice(&mut pixels[row..][..32]);
            position += stride;
            position = position.min(position.wrapping_sub(wrap));
            row += good_lanes;
        }
        beyond.store_slice(&mut pixels[rows.end..][..32]);
    }

    #[inline(always)]
    fn light<S: Simd>(&mut self, simd: S, column: Column) {
        let height = column.height as usize;
        let texels = &column.texels.as_chunks::<32>().0[..height.div_ceil(32)];
        for (texels, lit) in texels.iter().zip(self.lit.as_chunks_mut::<32>().0) {
            look_up_x32(simd, column.light, u8x32::from_slice(simd, texels)).store_slice(lit);
        }
        if height >= 32 {
            self.lit.copy_within(..32, height);
        } else {
            (0..32).for_each(|row| self.lit[height + row] = self.lit[row]);
        }
    }
}

/// Where the height is a power of two, a mask does the wrapping and the bounds check.
#[inline(always)]
fn draw_masking(pixels: &mut [u8], Column { texels, height, light, mut position, step }: Column) {
    let texels = &texels[..height as usize];
    for pixel in pixels {
        *pixel = light[usize::from(texels[(position >> 16) as usize & (texels.len() - 1)])];
        position = position.wrapping_add(step);
    }
}

/// `table[index]` in 32 lanes. A shuffle looks up 16 entries by an index's low
/// four bits, and its high four choose among 16 such look-ups.
#[inline(always)]
pub fn look_up_x32<S: Simd>(simd: S, table: &[u8; 256], indices: u8x32<S>) -> u8x32<S> {
    let low = indices & 15;
    let mut found = [low; 16];
    for (found, entries) in found.iter_mut().zip(table.as_chunks::<16>().0) {
        *found = u8x32::block_splat(u8x16::from_slice(simd, entries)).swizzle_dyn_within_blocks(low);
    }
    for bit in 4..8 {
        let is_set = (indices & 1 << bit).simd_eq(1 << bit);
        for pair in 0..128 >> bit {
            found[pair] = is_set.select(found[2 * pair + 1], found[2 * pair]);
        }
    }
    found[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuned_matches_plain_at_any_height_step_and_length() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut texels, mut light) = ([0; 300], [0; 256]);
        random.fill(&mut texels);
        random.fill(&mut light);
        for _ in 0..20_000 {
            let height = [1, 7, 32, 72, 128, 255][random.usize(..6)];
            let step = [random.u32(..3 << 16), 1 << 16, (2 << 16) - 1, random.u32(..999)][random.usize(..4)];
            let (position, step) = (random.u32(..height << 16), step % (height << 16));
            let start = random.usize(..40);
            let rows = start..start + random.usize(..150);
            let drawn = |twin| {
                let (mut pixels, column) =
                    ([7; 224], Column { texels: &texels, height, light: &light, position, step });
                Brush::default().draw(twin, &mut pixels, rows.clone(), column);
                pixels
            };
            for twin in Twin::all_tuned() {
                assert_eq!(
                    drawn(twin),
                    drawn(Twin::Plain),
                    "{twin:?}, height {height}, step {step}, {rows:?}"
                );
            }
        }
    }
}
