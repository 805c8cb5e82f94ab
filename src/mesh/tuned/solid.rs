//! The block shader for solid colours. All 32 shades of a colour fit in two registers, so lighting is a byte shuffle.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, i8x32, i32x8, prelude::*, u8x32, u32x8};

use super::shader::{BlockShader, ColumnStepper, TriangleColumn};
use crate::frame::Strip;
use crate::light::ordered_dither;
use crate::light::tuned::thresholds_from;
use crate::math::greater;
use crate::mesh::triangle::Interpolants;
use crate::palette::SHADES;

const DARKEST: i8 = SHADES as i8 - 1;

pub struct SolidShader<'a> {
    /// The palette index of the colour at each shade.
    ramp: [u8; SHADES],
    strip: Strip<'a>,
}

impl<'a> SolidShader<'a> {
    #[inline(always)]
    pub fn new(ramp: &'a [u8; SHADES], strip: &'a mut Strip) -> Self {
        Self { ramp: *ramp, strip: strip.borrowed() }
    }

    /// Draws a column 32 rows at a time, which fills a vector of bytes.
    #[inline(always)]
    fn draw_rows<S: Simd>(&mut self, simd: S, column: &TriangleColumn, uniform_shade: Option<f32>) {
        let ramp = u8x32::load_array(simd, self.ramp);
        let thresholds = thresholds_from(simd, column.x, column.rows.start as usize);
        let mut stepper = ColumnStepper::new(simd, column);

        // The last run reaches into the rows below the triangle, where the depth test fails.
        let rows = column.rows.start as usize..column.rows.end as usize + 31;
        let (pixels, z_buffer) = self.strip.column(column.x);
        let (pixel_runs, _) = pixels[rows.clone()].as_chunks_mut::<32>();
        let (depth_runs, _) = z_buffer[rows].as_chunks_mut::<32>();
        for (pixels, stored) in pixel_runs.iter_mut().zip(depth_runs) {
            let (stored_blocks, _) = stored.as_chunks_mut::<8>();
            let mut blocks = [i32x8::splat(simd, 0); 4];
            for (shades, stored) in blocks.iter_mut().zip(stored_blocks) {
                let interpolants = stepper.next_block();
                let exact_shades = match uniform_shade {
                    Some(shade) => f32x8::splat(simd, shade),
                    None => exact_shades(interpolants),
                };
                *shades = test_depth(stored, interpolants.inv_depth, exact_shades + thresholds);
            }

            let upper_half = blocks[0].saturating_narrow(blocks[1]);
            let lower_half = blocks[2].saturating_narrow(blocks[3]);
            let shades: i8x32<S> = upper_half.saturating_narrow(lower_half);
            let colours = ramp.swizzle_dyn(shades.min(DARKEST).bitcast::<u8x32<S>>());
            let is_hidden = shades.simd_lt(0);
            is_hidden.select(u8x32::load_array(simd, *pixels), colours).store_array(pixels);
        }
    }
}

impl BlockShader for SolidShader<'_> {
    #[inline(always)]
    fn draw_pixel<S: Simd>(&mut self, _: S, x: usize, y: usize, interpolants: Interpolants) {
        let inv_depth = interpolants.inv_depth;
        let shade = ordered_dither(interpolants.shades_over_depth[0] * inv_depth.recip(), x, y);
        let colour = self.ramp[shade % SHADES];

        // A branch on the depth test would often be mispredicted, so select the result without one.
        let (pixel, stored) = self.strip.pixel(x, y);
        *pixel = select_unpredictable(inv_depth > *stored, colour, *pixel);
        *stored = greater(inv_depth, *stored);
    }

    #[inline(always)]
    fn draw_block<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<f32x8<S>>,
        thresholds: f32x8<S>,
    ) {
        let simd = thresholds.simd;
        let shades =
            (exact_shades(interpolants) + thresholds).to_int::<i32x8<S>>().max(0).min(i32::from(DARKEST));
        // Only the low byte of each lane is used, and then only the low eight bytes.
        let colours = u8x32::load_array(simd, self.ramp).swizzle_dyn(shades.bitcast::<u8x32<S>>());
        let (upper_half, lower_half) = colours.bitcast::<u32x8<S>>().split();
        let words = upper_half.narrow(lower_half);
        self.strip.block_from(place).keep_nearer(words.narrow(words), interpolants.inv_depth);
    }

    #[inline(always)]
    fn draw_column<S: Simd>(&mut self, simd: S, column: TriangleColumn) {
        // Each call is compiled as a loop of its own, with no test of the option inside it.
        if let Some(shade) = column.uniform_shade {
            self.draw_rows(simd, &column, Some(shade));
        } else {
            self.draw_rows(simd, &column, None);
        }
    }

    #[inline(always)]
    fn finish(&mut self) {}
}

/// The perspective-correct shades of eight pixels, before the dither.
#[inline(always)]
fn exact_shades<S: Simd>(interpolants: Interpolants<f32x8<S>>) -> f32x8<S> {
    interpolants.shades_over_depth[0] * interpolants.inv_depth.recip()
}

/// The depth test and the depth write. Returns the whole `shades` of the pixels that pass, and -1 for the others.
#[inline(always)]
fn test_depth<S: Simd>(stored: &mut [f32], inv_depth: f32x8<S>, shades: f32x8<S>) -> i32x8<S> {
    let before = f32x8::from_slice(inv_depth.simd, stored);
    inv_depth.max(before).store_slice(stored);
    let is_hidden = !inv_depth.simd_gt(before);
    shades.to_int::<i32x8<S>>().max(0) | is_hidden.to_vector()
}
