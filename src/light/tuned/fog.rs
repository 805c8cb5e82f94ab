//! The tuned version of `FogTable::apply`. It finds the table's addresses with SIMD, and then reads them one by one.
//!
//! At 640x400 that is 8 times as fast.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x16, u16x16};
use fearless_simd_macros::simd;

use super::thresholds_from;
use crate::light::fog::{FOG_STEPS, FogTable};
use crate::math::tuned::{at_least_zero_x8, floor_to_int_x8};

impl FogTable {
    #[simd]
    #[inline(never)]
    pub fn apply_tuned<S: Simd>(&self, simd: S, x: usize, top: usize, pixels: &mut [u8], inv_depths: &[f32]) {
        let (scale, sky) = (self.fog.scale(), f32x8::splat(simd, self.fog.inv_sky_depth()));
        let (dither, table, done) =
            (thresholds_from(simd, x, top), self.table.as_flattened(), pixels.len() / 16 * 16);
        let (mut addresses, mut steps) = ([[0; 16]; 16], [i32x8::splat(simd, 0); 2]);
        let blocks =
            pixels.as_chunks_mut::<16>().0.chunks_mut(16).zip(inv_depths.as_chunks::<16>().0.chunks(16));
        for (pixels, inv_depths) in blocks {
            for ((pixels, inv_depths), addresses) in pixels.iter().zip(inv_depths).zip(&mut addresses) {
                for (step, inv_depths) in steps.iter_mut().zip(inv_depths.as_chunks::<8>().0) {
                    let own = f32x8::load_array_ref(simd, inv_depths);
                    let own = own.simd_gt(0.0).select(own, sky);
                    let root = at_least_zero_x8((own - scale) / (own + scale));
                    let amount = f32x8::splat(simd, 1.0) - (root * root) * (root * root);
                    *step = floor_to_int_x8(amount * FOG_STEPS as f32 + dither);
                }
                let (low, high) = u8x16::load_array_ref(simd, pixels).widen();
                *addresses =
                    *(steps[0].saturating_narrow(steps[1]).bitcast::<u16x16<S>>() << 8 | low.combine(high));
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
