//! The tuned version of `draw_cube_column`.

use super::walls::WallDrawer;
use crate::frame::Strip;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::sector::features::cube_sky::{CapColumn, CubeColumn, SKY_SHADE};

pub fn draw_cube_column(level: SimdLevel, walls: &mut WallDrawer, column: &CubeColumn, strip: &mut Strip) {
    if !column.side.rows.is_empty() {
        walls.draw_column(level, &column.side, strip);
    }
    for cap in &column.caps {
        if !cap.rows.is_empty() {
            dispatch!(level, _simd => draw_cap(cap, strip.pixels(column.side.x)));
        }
    }
}

/// The places of a run of texels are found first, so that the compiler can vectorise the loop that divides.
#[inline(always)]
fn draw_cap(cap: &CapColumn, pixels: &mut [u8]) {
    const RUN: usize = 64;

    let texels = &cap.texture.texels[..];
    let height = cap.texture.height as u32;
    let indices = &cap.colormap[SKY_SHADE];
    let mut offsets = [0; RUN];
    for (run, top) in pixels[cap.rows.clone()].chunks_mut(RUN).zip(cap.rows.clone().step_by(RUN)) {
        for (row, offset) in offsets.iter_mut().enumerate() {
            let [u, v] = cap.place_at(top + row);
            *offset = u32::from(u) * height + u32::from(v);
        }
        for (pixel, &offset) in run.iter_mut().zip(&offsets) {
            *pixel = indices[usize::from(texels[offset as usize])];
        }
    }
}
