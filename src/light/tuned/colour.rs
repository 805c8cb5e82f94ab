//! The SIMD version of `Paint::pixel`, for a pixel in each lane.
//!
//! It has two steps. The first finds the weights, in floats, and neighbouring columns can share those. The second multiplies
//! the texels' colours by them. Each half of a pixel is a number of 16 bits there, so one product serves red and blue.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::light::colour::Paint;
use crate::light::fog::{DepthFog, FogLaw};
use crate::light::shade::{DARKEST, MAX_DIMINISHING};
use crate::math::F32_ROUNDER;
use crate::math::tuned::{Limits, Vec3Lanes};
use crate::palette::{SHADES, TRANSPARENCY_SHIFT, pack};

/// A vector with a float for each pixel.
pub trait PixelLanes<S: Simd>: SimdFloat<S, Element = f32> {
    /// A vector of the same size, with two numbers for each pixel.
    type Halves: SimdInt<S, Element = u16, ByteVector = Self::ByteVector>;
}

impl<S: Simd, V> PixelLanes<S> for V
where
    V: SimdFloat<S, Element = f32>,
    V::Bits: SimdNarrow<S, Narrowed: SimdInt<S, Element = u16, ByteVector = V::ByteVector>>,
{
    type Halves = <V::Bits as SimdNarrow<S>>::Narrowed;
}

/// All of `Paint::pixel` that does not depend on the texel's colour.
#[derive(Clone, Copy)]
pub struct Weights<S: Simd, V: PixelLanes<S>> {
    red_and_blue: V::Halves,
    green: V::Halves,
    /// The fog's colour times its weight, and a half for rounding.
    added_red_and_blue: V::Halves,
    added_green: V::Halves,
    /// The top byte of each pixel.
    transparency: V::Bits,
}

impl DepthFog {
    #[inline(always)]
    pub fn kept_lanes<S: Simd, V: PixelLanes<S>>(&self, simd: S, inv_depth: V) -> V {
        let one = V::splat(simd, 1.0);
        match self.law {
            FogLaw::Clear => one,
            FogLaw::Exponential { scale } => {
                let inv_depth = inv_depth.at_least(Self::MIN_INV_DEPTH);
                let root = ((inv_depth - scale) / (inv_depth + scale)).at_least(0.0);
                (root * root) * (root * root)
            }
            FogLaw::Fade { base_shade, diminishing } => {
                let brighter = (inv_depth * diminishing).at_most(MAX_DIMINISHING);
                let shade = (V::splat(simd, base_shade) - brighter).at_least(0.0).at_most(DARKEST);
                one - shade * (1.0 / SHADES as f32)
            }
        }
    }
}

impl Paint<'_> {
    /// Whether texels can have weights of their own, because they glow or have soft alpha.
    #[inline(always)]
    pub fn varies_by_texel(&self) -> bool {
        self.colours.has_glow || self.opacity.has_soft_alpha()
    }

    /// The weights of texels that do not. The `light` must not be negative.
    #[inline(always)]
    pub fn weights<S: Simd, V: PixelLanes<S>>(&self, simd: S, light: Vec3Lanes<V>, kept: V) -> Weights<S, V> {
        self.weights_for(simd, light, kept, V::splat(simd, self.opacity.drawn_share()))
    }

    /// The weights of some `texels`, whose packed colours are `entries`. `vertex_alpha` is 1 except on a mesh.
    #[inline(always)]
    pub fn weights_by_texel<S: Simd, V: PixelLanes<S>>(
        &self,
        simd: S,
        texels: &[u8],
        entries: V::Bits,
        mut light: Vec3Lanes<V>,
        vertex_alpha: V,
        kept: V,
    ) -> Weights<S, V> {
        if self.colours.has_glow {
            let mut glows = V::Bits::splat(simd, 0);
            for (lane, &texel) in texels.iter().enumerate() {
                glows[lane] = self.colours.glows[usize::from(texel)];
            }
            light.x = light.x.at_least(to_float::<S, V>(glows >> 16) * (1.0 / 255.0));
            light.y = light.y.at_least(to_float::<S, V>(glows >> 8 & 0xff) * (1.0 / 255.0));
            light.z = light.z.at_least(to_float::<S, V>(glows & 0xff) * (1.0 / 255.0));
        }
        let mut alpha = V::splat(simd, self.opacity.drawn_share());
        if self.opacity.has_soft_alpha() {
            alpha *= vertex_alpha;
            alpha *= to_float::<S, V>(!entries >> TRANSPARENCY_SHIFT) * (1.0 / 255.0);
        }
        self.weights_for(simd, light, kept, alpha)
    }

    #[inline(always)]
    fn weights_for<S: Simd, V: PixelLanes<S>>(
        &self,
        simd: S,
        light: Vec3Lanes<V>,
        kept: V,
        alpha: V,
    ) -> Weights<S, V> {
        let one = V::splat(simd, 1.0);
        let hiding = if self.opacity.is_additive() { V::splat(simd, 0.0) } else { alpha };
        let scale = kept * alpha * 256.0;
        let red = rounded(light.x.at_most(1.0) * scale);
        let green = rounded(light.y.at_most(1.0) * scale);
        let blue = rounded(light.z.at_most(1.0) * scale);

        let mut added_red_and_blue = V::Halves::splat(simd, 128);
        let mut added_green = added_red_and_blue;
        if !self.fog.is_clear() {
            let fog = rounded((one - kept) * hiding * 256.0);
            let fog_weights: V::Halves = (fog << 16 | fog & 0xffff).bitcast();
            let fog_colour: V::Halves = V::Bits::splat(simd, pack(self.fog.colour)).bitcast();
            added_red_and_blue += (fog_colour & 0xff) * fog_weights;
            added_green += (fog_colour >> 8) * fog_weights;
        }
        Weights {
            red_and_blue: (red << 16 | blue & 0xffff).bitcast(),
            green: green.bitcast(),
            added_red_and_blue,
            added_green,
            transparency: rounded((one - hiding) * 255.0) << TRANSPARENCY_SHIFT,
        }
    }

    /// Some pixels of a prop, from the `shades` of each channel.
    #[inline(always)]
    pub fn prop_pixels<S: Simd, V: PixelLanes<S>>(
        &self,
        texels: &[u8],
        entries: V::Bits,
        shades: Vec3Lanes<V>,
        vertex_alpha: V,
        inv_depth: V,
    ) -> V::Bits {
        let simd = inv_depth.token();
        let light = (Vec3Lanes::splat(simd, Vec3::splat(DARKEST)) - shades) * V::splat(simd, 1.0 / DARKEST);
        // Rounding can take an interpolated shade past the darkest.
        let light = at_least(light, V::splat(simd, 0.0));
        let kept = self.fog.kept_lanes(simd, inv_depth);
        if self.varies_by_texel() {
            self.weights_by_texel(simd, texels, entries, light, vertex_alpha, kept).pixels(entries)
        } else {
            self.weights(simd, light, kept).pixels(entries)
        }
    }
}

impl<S: Simd, V: PixelLanes<S>> Weights<S, V> {
    /// The pixels of texels whose packed colours are `entries`.
    #[inline(always)]
    pub fn pixels(&self, entries: V::Bits) -> V::Bits {
        let entries: V::Halves = entries.bitcast();
        let red_and_blue =
            ((entries & 0xff) * self.red_and_blue).saturating_add(self.added_red_and_blue) >> 8;
        let green = ((entries >> 8) * self.green).saturating_add(self.added_green);
        red_and_blue.bitcast::<V::Bits>() | green.bitcast::<V::Bits>() & 0xff00 | self.transparency
    }
}

/// Rounds small numbers that are not negative. Only the low 16 bits of each lane are right.
#[inline(always)]
fn rounded<S: Simd, V: PixelLanes<S>>(values: V) -> V::Bits {
    (values + F32_ROUNDER).to_bits()
}

#[inline(always)]
fn to_float<S: Simd, V: PixelLanes<S>>(bytes: V::Bits) -> V {
    (bytes | F32_ROUNDER.to_bits()).bitcast::<V>() - F32_ROUNDER
}

#[inline(always)]
fn at_least<S: Simd, V: PixelLanes<S>>(colours: Vec3Lanes<V>, least: V) -> Vec3Lanes<V> {
    Vec3Lanes { x: colours.x.at_least(least), y: colours.y.at_least(least), z: colours.z.at_least(least) }
}
