//! The stage that fogs a strip. `light/fog.rs` has the law.

use super::view_frame::ViewFrame;
use crate::frame::{Compositor, KernelSet, Strip};
use crate::light::FogTable;
use crate::math::Rect;
use crate::math::tuned::dispatch;

/// Fogs each pixel of `window` by its depth, and each translucent fragment by its own.
pub fn draw_fog(
    frame: &ViewFrame,
    fog: &FogTable,
    window: &Rect,
    compositor: &mut Compositor,
    strip: &mut Strip,
) {
    let fog_column = |x, top, pixels: &mut [u8], inv_depths: &[f32]| match frame.shared.kernels {
        KernelSet::Plain => fog.apply(x, top, pixels, inv_depths),
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => fog.apply_tuned(simd, x, top, pixels, inv_depths))
        }
    };
    for x in window.columns.clone() {
        let rows = frame.rows_of_column(x);
        let (pixels, z_buffer) = strip.column(x);
        fog_column(x, rows.start, &mut pixels[rows.clone()], &z_buffer[rows]);
    }
    compositor.translucent.for_each_run(fog_column);
}
