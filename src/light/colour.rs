//! The colour of a pixel in true colour. Walls, floors, sprites, meshes and voxels all get theirs from [`Paint::pixel`]:
//!
//! ```text
//! lit    = the texel's own colour * min(light, 1)
//! fogged = lit * kept + the fog's colour * (1 - kept)
//! ```
//!
//! Each of red, green and blue has its own light, and nothing is rounded until the end.
//!
//! # Adding an effect of light
//!
//! Write it in [`Paint::pixel`], and look at it with `--kernels plain`. It shows on everything, in any scene that is in
//! true colour. The tuned kernels, which run by default, show it once `pixels_x16` in `tuned/colour.rs` does the same for
//! sixteen pixels. The tests compare the two.

use glam::Vec3;

use super::fog::DepthFog;
use super::shade::DARKEST;
use crate::palette::{ColourTable, Pixel, Rgb, TRANSPARENCY_SHIFT, pack, to_vec3};
use crate::probe::TrueColour;

/// What all pixels of one surface share.
#[derive(Clone, Copy)]
pub struct Paint<'a> {
    /// The colours of the surface's texture.
    pub colours: &'a ColourTable,
    pub fog: DepthFog,
    /// Whether the surface is translucent, so that its pixels take the transparency of their texels.
    pub is_translucent: bool,
}

impl Paint<'_> {
    /// The pixel that shows a `texel` in some `light`. `offset` is added to its colour before the fog.
    #[inline]
    pub fn pixel(&self, texel: u8, light: Vec3, offset: Vec3, inv_depth: f32) -> Pixel {
        // A texel that glows is never darker than its glow.
        let glow = f32::from(self.colours.glows[usize::from(texel)]) * (1.0 / 255.0);
        let light = light.max(Vec3::splat(glow)).min(Vec3::ONE);
        let lit = (self.colours.colour(texel) * light + offset).max(Vec3::ZERO).min(Vec3::splat(255.0));

        let kept = self.fog.kept(inv_depth);
        let fogged = lit * kept + self.fog.colour * (1.0 - kept);

        let rounded = (fogged + 0.5).to_array().map(|channel| channel as u8);
        let transparency =
            if self.is_translucent { self.colours.transparencies[usize::from(texel)] } else { 0 };
        pack(rounded) | u32::from(transparency) << TRANSPARENCY_SHIFT
    }

    /// A `pixel`, with what the X-ray tells of how it came about.
    pub fn explained(&self, pixel: Pixel, texel: u8, shade: f32, light: Vec3, inv_depth: f32) -> TrueColour {
        let light = light.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        let glow = self.colours.glows[usize::from(texel)];
        TrueColour { pixel, shade: shade.round() as u8, light, glow, fog: 1.0 - self.fog.kept(inv_depth) }
    }

    /// The pixel of a mesh or a voxel model, whose light is a shade for each channel.
    #[inline]
    pub fn prop_pixel(&self, texel: u8, shades: Vec3, inv_depth: f32) -> TrueColour {
        let light = shades.map(brightness_of);
        let pixel = self.pixel(texel, light, Vec3::ZERO, inv_depth);
        self.explained(pixel, texel, shades.min_element(), light, inv_depth)
    }
}

/// The light that a shade stands for, from 0 to 1.
#[inline(always)]
pub fn brightness_of(shade: f32) -> f32 {
    (DARKEST - shade) * (1.0 / DARKEST)
}

/// Each channel's share of the light in a sector with this tint. The greatest is 1, and black counts as white.
pub fn tint_shares(tint: Rgb) -> Vec3 {
    let channels = to_vec3(tint);
    if channels == Vec3::ZERO { Vec3::ONE } else { channels / channels.max_element() }
}
