//! The rule that turns the light on a point into a shade: a row of the colormap, from 0 for full light to 31 for darkness.

use glam::Vec3;

use super::point::PointLights;
use crate::palette::SHADES;

/// The last row of a colormap.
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
    /// The point lights that reach the prop.
    pub lights: PointLights<'a>,
}

impl Lighting<'_> {
    /// The light from the sun, by Lambert's cosine law. It runs from `ambient` to 1.
    pub fn diffuse(&self, normal: Vec3) -> f32 {
        normal.dot(self.sun).max(0.0) * (1.0 - self.ambient) + self.ambient
    }

    /// Dims `sunlight` as the sector dims a wall at this depth, adds `point_light`, and turns the sum into a shade.
    pub fn shade(&self, sunlight: f32, point_light: f32, inv_depth: f32) -> f32 {
        let diminishing = (inv_depth * DIMINISHING).min(MAX_DIMINISHING);
        let sector_shade = (self.base_shade - diminishing).clamp(0.0, DARKEST);
        let sector_light = 1.0 - sector_shade * (1.0 / SHADES as f32);

        let light = sunlight * sector_light + point_light;
        (1.0 - light).max(0.0) * DARKEST
    }
}
