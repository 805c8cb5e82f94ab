//! The SIMD version of `Paint::pixel`, for sixteen pixels.

use fearless_simd::{f32x8, f32x16, i32x16, prelude::*, u8x16, u32x8, u32x16};
use glam::Vec3;

use crate::light::colour::Paint;
use crate::light::fog::DepthFog;
use crate::light::shade::DARKEST;
use crate::math::tuned::{Vec3x8, Vec3x16, floor_to_int_x16};
use crate::palette::tuned::{look_up_bytes, look_up_channels};
use crate::palette::{ColourTable, TRANSPARENCY_SHIFT};

/// The fog at sixteen depths. A flat has the same in every column.
#[derive(Clone, Copy)]
pub struct FogLanes<S: Simd> {
    /// The share of its own colour that each pixel keeps.
    pub kept: f32x16<S>,
    /// The colour that the fog adds.
    pub added: Vec3x16<S>,
}

impl<S: Simd> FogLanes<S> {
    #[inline(always)]
    pub fn new(fog: &DepthFog, inv_depth: f32x16<S>) -> Self {
        let simd = inv_depth.simd;
        let one = f32x16::splat(simd, 1.0);
        if fog.scale == 0.0 {
            return Self { kept: one, added: Vec3x16::splat(simd, Vec3::ZERO) };
        }
        let inv_depth = inv_depth.max(DepthFog::MIN_INV_DEPTH);
        let root = ((inv_depth - fog.scale) / (inv_depth + fog.scale)).max(0.0);
        let kept = (root * root) * (root * root);
        Self { kept, added: Vec3x16::splat(simd, fog.colour) * (one - kept) }
    }
}

/// The red, green and blue of sixteen texels, from 0 to 255.
#[inline(always)]
pub fn look_up_colours<S: Simd>(table: &ColourTable, texels: u8x16<S>) -> Vec3x16<S> {
    let [red, green, blue] = look_up_channels(table, texels);
    Vec3x16 { x: red.to_float(), y: green.to_float(), z: blue.to_float() }
}

impl Paint<'_> {
    /// `colours` are those of the `texels`.
    #[inline(always)]
    pub fn pixels_x16<S: Simd>(
        &self,
        texels: u8x16<S>,
        colours: Vec3x16<S>,
        mut light: Vec3x16<S>,
        offset: Option<Vec3x16<S>>,
        fog: FogLanes<S>,
    ) -> u32x16<S> {
        let simd = texels.simd;
        if self.colours.has_glow {
            let glow = look_up_bytes(&self.colours.glows, texels).to_float::<f32x16<S>>() * (1.0 / 255.0);
            light = at_least(light, glow);
        }
        let mut lit = colours.times(at_most(light, 1.0));
        if let Some(offset) = offset {
            lit = at_most(at_least(lit + offset, f32x16::splat(simd, 0.0)), 255.0);
        }
        let fogged = lit * fog.kept + fog.added;

        let red = floor_to_int_x16(fogged.x + 0.5);
        let green = floor_to_int_x16(fogged.y + 0.5);
        let blue = floor_to_int_x16(fogged.z + 0.5);
        let mut pixels: i32x16<S> = red << 16 | green << 8 | blue;
        if self.is_translucent {
            pixels |= look_up_bytes(&self.colours.transparencies, texels) << TRANSPARENCY_SHIFT;
        }
        pixels.bitcast()
    }

    /// Eight pixels of a prop, from the `shades` of each channel. Only the low eight `texels` are used.
    #[inline(always)]
    pub fn prop_pixels_x8<S: Simd>(
        &self,
        texels: u8x16<S>,
        colours: Vec3x16<S>,
        shades: Vec3x8<S>,
        inv_depth: f32x8<S>,
    ) -> u32x8<S> {
        let simd = texels.simd;
        let darkest = Vec3x16::splat(simd, Vec3::splat(DARKEST));
        let light = (darkest - shades.doubled()) * f32x16::splat(simd, 1.0 / DARKEST);
        // Rounding can take an interpolated shade past the darkest.
        let light = at_least(light, f32x16::splat(simd, 0.0));
        let fog = FogLanes::new(&self.fog, inv_depth.combine(inv_depth));
        let (pixels, _) = self.pixels_x16(texels, colours, light, None, fog).split();
        pixels
    }
}

#[inline(always)]
fn at_least<S: Simd>(colours: Vec3x16<S>, least: f32x16<S>) -> Vec3x16<S> {
    Vec3x16 { x: colours.x.max(least), y: colours.y.max(least), z: colours.z.max(least) }
}

#[inline(always)]
fn at_most<S: Simd>(colours: Vec3x16<S>, most: f32) -> Vec3x16<S> {
    Vec3x16 { x: colours.x.min(most), y: colours.y.min(most), z: colours.z.min(most) }
}
