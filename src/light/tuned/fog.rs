//! The tuned version of `FogTable::apply`. It finds the table's addresses with SIMD, and then reads them one by one.
//!
//! At 640x400 that is 8 times as fast.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x16, u16x16};
use fearless_simd_macros::simd;

use super::shade::thresholds_from;
use crate::light::fog::{FOG_STEPS, FogTable};
use crate::math::tuned::{at_least_zero_x8, floor_to_int_x8};

/// The number of blocks of 16 pixels whose addresses are found before any is read.
const BATCH: usize = 16;

impl FogTable {
    #[simd]
    #[inline(never)]
    pub fn apply_tuned<S: Simd>(&self, simd: S, x: usize, top: usize, pixels: &mut [u8], inv_depths: &[f32]) {
        let scale = self.fog.scale();
        let inv_sky_depth = f32x8::splat(simd, self.fog.inv_sky_depth());
        let dither = thresholds_from(simd, x, top);
        let table = self.table.as_flattened();
        let done = pixels.len() / 16 * 16;

        let (pixel_blocks, _) = pixels.as_chunks_mut::<16>();
        let (depth_blocks, _) = inv_depths.as_chunks::<16>();
        let mut addresses = [[0; 16]; BATCH];
        let mut steps = [i32x8::splat(simd, 0); 2];
        for (pixels, inv_depths) in pixel_blocks.chunks_mut(BATCH).zip(depth_blocks.chunks(BATCH)) {
            for ((pixels, inv_depths), addresses) in pixels.iter().zip(inv_depths).zip(&mut addresses) {
                for (step, inv_depths) in steps.iter_mut().zip(inv_depths.as_chunks::<8>().0) {
                    let stored = f32x8::load_array_ref(simd, inv_depths);
                    let inv_depth = stored.simd_gt(0.0).select(stored, inv_sky_depth);
                    let root = at_least_zero_x8((inv_depth - scale) / (inv_depth + scale));
                    let amount = f32x8::splat(simd, 1.0) - (root * root) * (root * root);
                    *step = floor_to_int_x8(amount * FOG_STEPS as f32 + dither);
                }

                // An address has the step in its high byte, and the palette index in its low byte.
                let table_rows = steps[0].saturating_narrow(steps[1]).bitcast::<u16x16<S>>();
                let (low, high) = u8x16::load_array_ref(simd, pixels).widen();
                *addresses = *(table_rows << 8 | low.combine(high));
            }
            for (pixels, addresses) in pixels.iter_mut().zip(&addresses) {
                for (pixel, &address) in pixels.iter_mut().zip(addresses) {
                    *pixel = table[usize::from(address) % (256 * (FOG_STEPS + 1))];
                }
            }
        }
        self.apply(x, top + done, &mut pixels[done..], &inv_depths[done..]);
    }
}
