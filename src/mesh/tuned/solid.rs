//! The block shader for solid colours. All 32 shades of a colour fit in two registers, so lighting is a byte shuffle.

use fearless_simd::{i8x16, prelude::*, u8x16};

use super::columns::BlockShader;
use crate::frame::Strip;
use crate::light::DARKEST;
use crate::math::tuned::load;
use crate::mesh::triangle::Interpolants;
use crate::palette::SHADES;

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
}

impl BlockShader for SolidShader<'_> {
    #[inline(always)]
    fn draw_block<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<S::f32s>,
        thresholds: S::f32s,
        _: bool,
    ) {
        let simd = thresholds.token();
        let rows = S::f32s::LEN;
        let inv_depth = interpolants.inv_depth;
        let stored = &mut self.strip.z_buffer[place..place + rows];
        let before = S::f32s::from_slice(simd, stored);
        inv_depth.max(before).store_slice(stored);

        // A pixel that fails the depth test gets the shade -1.
        let dithered = interpolants.shades_over_depth[0] * inv_depth.recip() + thresholds;
        let shades = dithered.min(DARKEST).to_int::<S::i32s>().max(0);
        let shades = low_bytes(simd, inv_depth.simd_gt(before).select(shades, S::i32s::splat(simd, -1)));
        let lighter_half: u8x16<S> = load(simd, &self.ramp, 0);
        let darker_half: u8x16<S> = load(simd, &self.ramp, 16);
        let colours = lighter_half.concat_swizzle_dyn(darker_half, shades);

        let pixels = &mut self.strip.pixels[place..place + rows];
        let mut old = u8x16::splat(simd, 0);
        old.as_mut_slice()[..rows].copy_from_slice(pixels);
        let is_hidden = shades.bitcast::<i8x16<S>>().simd_lt(0);
        pixels.copy_from_slice(&is_hidden.select(old, colours).as_slice()[..rows]);
    }
}

/// The low byte of each lane. They repeat if there are fewer than sixteen.
#[inline(always)]
fn low_bytes<S: Simd>(simd: S, values: S::i32s) -> u8x16<S> {
    let low_byte = if cfg!(target_endian = "little") { 0 } else { 3 };
    let indices = S::u8s::from_fn(simd, |lane| ((4 * lane + low_byte) % S::u8s::LEN) as u8);
    load(simd, values.bitcast::<S::u8s>().swizzle_dyn(indices).as_slice(), 0)
}
