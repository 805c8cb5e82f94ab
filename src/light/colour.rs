//! The colour of a pixel in true colour. Walls, floors, sprites, meshes and voxels all get theirs from [`Paint::pixel`]:
//!
//! ```text
//! lit    = the texel's own colour * min(light, 1)
//! fogged = lit * kept + the fog's colour * (1 - kept)
//! pixel  = fogged * alpha
//! ```
//!
//! Each of red, green and blue has its own light. `kept` is the share that the fog leaves, and `alpha` is 1 unless the surface
//! is translucent. So a pixel is a weighted sum of two colours, the texel's and the fog's, and it is rounded only once.
//!
//! # Adding an effect of light
//!
//! Write it in [`Paint::pixel`], and look at it with `--kernels plain`. There it has a pixel's texel, light and depth, which
//! is enough for bands of light, night vision or another law of fog. It shows in any scene that is in true colour, on all
//! but the sky and the background, which are not lit. A WAD's wall comes through twice, as its sector's part and its point
//! lights' part.
//!
//! To have it in the tuned kernels too, which run by default, do the same in `weights_for` in `tuned/colour.rs`. The
//! tests compare the two. What changes a light as a whole, such as flicker, needs neither: a program sets the
//! [`Light`](crate::Light)'s fields in each frame.

use glam::Vec3;

use super::fog::DepthFog;
use super::shade::DARKEST;
use crate::math::round_small;
use crate::palette::{CLEAR, ColourTable, Opacity, Pixel, Rgb, TRANSPARENCY_SHIFT, pack, to_vec3, unpack};
use crate::probe::{Overrides, TrueColour};

/// What all pixels of one surface share.
#[derive(Clone, Copy)]
pub struct Paint<'a> {
    /// The colours of the surface's texture.
    pub colours: &'a ColourTable,
    pub fog: DepthFog,
    pub opacity: Opacity,
}

impl Paint<'_> {
    /// The pixel that shows a `texel` in some `light`. If it is translucent, it is premultiplied.
    #[inline]
    pub fn pixel(&self, texel: u8, light: Vec3, inv_depth: f32) -> Pixel {
        let entry = self.colours.pixels[usize::from(texel)];

        // A texel that glows is never darker than its glow.
        let glow = to_vec3(unpack(self.colours.glows[usize::from(texel)])) * (1.0 / 255.0);
        let light = light.max(glow).min(Vec3::ONE);

        let mut alpha = self.opacity.drawn_share();
        if self.opacity.has_soft_alpha() {
            alpha *= f32::from(self.alpha_of(texel)) * (1.0 / 255.0);
        }
        // What adds its light hides nothing. It only fades in the fog, since what is behind it is foggy already.
        let hiding = if self.opacity.is_additive() { 0.0 } else { alpha };

        // The weights are whole 256ths, so that the tuned kernels can multiply in 16 bits.
        let kept = self.fog.kept(inv_depth);
        let texel_weights = (light * (kept * alpha * 256.0)).map(round_small);
        let fog_weight = round_small((1.0 - kept) * hiding * 256.0);
        let sum = to_vec3(unpack(entry)) * texel_weights + to_vec3(self.fog.colour) * fog_weight;

        let colour = ((sum + 128.0) / 256.0).to_array().map(|channel| channel as u8);
        let transparency = round_small((1.0 - hiding) * 255.0) as u32;
        pack(colour) | transparency << TRANSPARENCY_SHIFT
    }

    /// The alpha of a texel's colour, out of 255.
    #[inline]
    pub fn alpha_of(&self, texel: u8) -> u8 {
        (!self.colours.pixels[usize::from(texel)] >> TRANSPARENCY_SHIFT) as u8
    }

    /// The paint for a pixel that has an alpha from the vertices of a mesh. Like a texel's, it counts only as soft alpha.
    #[inline]
    pub fn faded(&self, vertex_alpha: f32) -> Self {
        if !self.opacity.has_soft_alpha() {
            return *self;
        }
        Self { opacity: self.opacity.of_part(Opacity::new(vertex_alpha).with_soft_alpha(true)), ..*self }
    }

    /// What the X-ray tells of a pixel.
    pub fn explain(&self, texel: u8, shade: f32, light: Vec3, inv_depth: f32) -> TrueColour {
        let mut pixel = Self { opacity: Opacity::OPAQUE, ..*self }.pixel(texel, light, inv_depth);
        if self.opacity.has_soft_alpha() {
            pixel |= self.colours.pixels[usize::from(texel)] & CLEAR;
        }
        let light = light.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        let glow = unpack(self.colours.glows[usize::from(texel)]).into_iter().fold(0, u8::max);
        TrueColour { pixel, shade: shade.round() as u8, light, glow, fog: 1.0 - self.fog.kept(inv_depth) }
    }
}

/// The light that a shade stands for, from 0 to 1.
#[inline(always)]
pub fn brightness_of(shade: f32) -> f32 {
    (DARKEST - shade) * (1.0 / DARKEST)
}

/// The colour of a sector's light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint {
    /// Only the proportions of red, green and blue count, and black counts as white.
    pub hue: Rgb,
    /// The share of the light that the strongest channel keeps, out of 255.
    pub strength: u8,
}

impl Tint {
    pub const WHITE: Self = Self::of_hue([255; 3]);

    /// A tint that takes nothing from its strongest channel.
    pub const fn of_hue(hue: Rgb) -> Self {
        Self { hue, strength: 255 }
    }

    /// A tint that multiplies each channel by that of a colour, so that a dark one darkens.
    pub fn multiplying(colour: Rgb) -> Self {
        Self { hue: colour, strength: colour.into_iter().fold(0, u8::max) }
    }

    /// Each channel's share of the light.
    pub fn shares(self, overrides: &Overrides) -> Vec3 {
        let channels = to_vec3(overrides.colour(self.hue));
        let proportions = if channels == Vec3::ZERO { Vec3::ONE } else { channels / channels.max_element() };
        proportions * (f32::from(self.strength) / 255.0)
    }
}
