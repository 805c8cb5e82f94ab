//! How much light a point gets, as a **shade**: a row of the colormap, from 0 for full light to 31 for darkness.
//!
//! Three things decide it:
//!
//! - The **sector** has a light level, and whatever is in it gets darker with distance. Doom calls that light diminishing.
//! - The **sun** is a directional light, which lights props by their normals.
//! - **Point lights** add to both, within their radius.
//!
//! Walls and floors use whole shades, and so show banding, as in Doom. Props and point lights give fractions of a shade,
//! which an ordered dither spreads over neighbouring pixels.
//!
//! [`colour`], [`shadow`] and [`fog`] each add one thing to that, and a first reading can skip them.

mod colour;
mod dither;
mod fog;
mod point;
mod shadow;
pub(crate) mod tuned;

use glam::Vec3;

pub(crate) use colour::{BLACK, PropColours, channel_shades, hue_of};
pub(crate) use dither::{dither, ordered_dither, threshold};
pub use fog::Fog;
pub(crate) use fog::FogTable;
pub(crate) use point::{PointLight, PointLights, falloff};
pub(crate) use shadow::ShadowVolume;

use crate::palette::SHADES;

pub const DARKEST: f32 = (SHADES - 1) as f32;

/// Doom's light diminishing: a surface at depth `z` is `DIMINISHING / z` shades brighter than a distant one.
pub const DIMINISHING: f32 = 1280.0;
/// The most shades by which that brightens anything but a floor or a ceiling.
pub const MAX_DIMINISHING: f32 = 23.5;

/// All the light on one prop.
#[derive(Clone, Copy, Debug)]
pub struct Lighting<'a> {
    /// A unit vector towards the sun, in world space.
    pub sun: Vec3,
    /// The light on a face that is turned away from the sun, from 0 to 1.
    pub ambient: f32,
    /// The shade of a distant surface in the prop's sector; 0 where there is no map.
    pub base_shade: f32,
    pub lights: PointLights<'a>,
}

impl Lighting<'_> {
    /// The light from the sun, by Lambert's cosine law. It runs from `ambient` to 1.
    pub fn diffuse(&self, normal: Vec3) -> f32 {
        normal.dot(self.sun).max(0.0) * (1.0 - self.ambient) + self.ambient
    }

    /// Dims `sunlight` as the sector dims a wall at this depth, adds `point_light`, and turns the sum into a shade.
    pub fn shade(&self, sunlight: f32, point_light: f32, inv_depth: f32) -> f32 {
        let sector_shade =
            (self.base_shade - (inv_depth * DIMINISHING).min(MAX_DIMINISHING)).clamp(0.0, DARKEST);
        let light = sunlight * (1.0 - sector_shade * (1.0 / SHADES as f32)) + point_light;
        (1.0 - light).max(0.0) * DARKEST
    }
}
