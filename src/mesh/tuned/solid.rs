//! The block shader for solid colours. All 32 shades of a colour fit in two registers, so lighting is a byte shuffle.

use std::ops::Range;

use fearless_simd::{f32x8, i8x16, i8x32, i32x8, prelude::*, u8x16, u8x32, u64x2};

use super::shader::{BlockShader, ColumnValues};
use crate::frame::Strip;
use crate::light::ordered_dither;
use crate::light::tuned::thresholds_from;
use crate::mesh::triangle::Triangle;
use crate::palette::SHADES;

pub struct Solid<'a> {
    pub ramp: [u8; SHADES],
    pub strip: Strip<'a>,
}

/// The depth test and the depth write. Returns the whole `shades` of the pixels that pass, and -1 for the others.
#[inline(always)]
fn test_depth<S: Simd>(stored: &mut [f32], inv_depth: f32x8<S>, shades: f32x8<S>) -> i32x8<S> {
    let before = f32x8::from_slice(inv_depth.simd, stored);
    inv_depth.max(before).store_slice(stored);
    shades.to_int::<i32x8<S>>().max(0) | (!inv_depth.simd_gt(before)).to_vector()
}

impl Solid<'_> {
    /// Draws a column 32 rows at a time, which fills a vector of bytes.
    #[inline(always)]
    fn draw_rows<S: Simd>(
        &mut self,
        mut values: ColumnValues<S>,
        x: usize,
        rows: Range<i32>,
        dither: f32x8<S>,
        constant: Option<f32>,
    ) {
        let (simd, (pixels, z_buffer)) = (dither.simd, self.strip.column(x));
        let (ramp, rows) = (u8x32::load_array(simd, self.ramp), rows.start as usize..rows.end as usize + 31);
        for (pixels, stored) in pixels[rows.clone()]
            .as_chunks_mut::<32>()
            .0
            .iter_mut()
            .zip(z_buffer[rows].as_chunks_mut::<32>().0)
        {
            let mut all = [i32x8::splat(simd, 0); 4];
            for (shades, stored) in all.iter_mut().zip(stored.as_chunks_mut::<8>().0) {
                let [inv_depth, shade, ..] = values.next();
                *shades = test_depth(
                    stored,
                    inv_depth,
                    if let Some(shade) = constant {
                        dither + shade
                    } else {
                        shade * inv_depth.recip() + dither
                    },
                );
            }
            let shades: i8x32<S> =
                all[0].saturating_narrow(all[1]).saturating_narrow(all[2].saturating_narrow(all[3]));
            let colours = ramp.swizzle_dyn(shades.min(SHADES as i8 - 1).bitcast::<u8x32<S>>());
            shades.simd_lt(0).select(u8x32::load_array(simd, *pixels), colours).store_array(pixels);
        }
    }
}

impl BlockShader for Solid<'_> {
    const INTERPOLANTS: usize = 2;

    #[inline(always)]
    fn strip(&self) -> &Strip<'_> {
        &self.strip
    }

    #[inline(always)]
    fn borrowed(&mut self) -> impl BlockShader {
        Solid { ramp: self.ramp, strip: self.strip.borrowed() }
    }

    #[inline(always)]
    fn draw_pixel(&mut self, x: usize, y: usize, [inv_depth, shade, ..]: [f32; 4]) {
        let (pixel, stored) = self.strip.pixel(x, y);
        // A branch on the depth test would often be mispredicted, so select the result without one.
        let colour = self.ramp[ordered_dither(shade * inv_depth.recip(), x, y) % SHADES];
        (*pixel, *stored) =
            std::hint::select_unpredictable(inv_depth > *stored, (colour, inv_depth), (*pixel, *stored));
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, at: usize, [inv_depth, shade, ..]: [f32x8<S>; 4], dither: f32x8<S>) {
        let (simd, pixels) = (dither.simd, &mut self.strip.pixels[at..at + 8]);
        let (low, high) =
            test_depth(&mut self.strip.z_buffer[at..at + 8], inv_depth, shade * inv_depth.recip() + dither)
                .split();
        let words = low.saturating_narrow(high);
        let shades: i8x16<S> = words.saturating_narrow(words).min(SHADES as i8 - 1);
        let (light, dark) =
            (u8x16::from_slice(simd, &self.ramp[..16]), u8x16::from_slice(simd, &self.ramp[16..]));
        let entries = shades.bitcast::<u8x16<S>>() & 15;
        let colours = shades.simd_gt(15).select(dark.swizzle_dyn(entries), light.swizzle_dyn(entries));
        let old = u64x2::splat(simd, bytemuck::pod_read_unaligned(pixels));
        pixels.copy_from_slice(
            &shades.simd_lt(0).select(old.bitcast(), colours).bitcast::<u64x2<S>>()[0].to_ne_bytes(),
        );
    }

    #[inline(always)]
    fn draw_column<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        uniform: Option<f32>,
        x: usize,
        rows: Range<i32>,
    ) {
        let (values, dither) = (
            ColumnValues::new(simd, &triangle.interpolants, x, &rows),
            thresholds_from(simd, x, rows.start as usize),
        );
        match uniform {
            Some(shade) => self.draw_rows(values, x, rows, dither, Some(shade)),
            None => self.draw_rows(values, x, rows, dither, None),
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, _: S) {}
}
