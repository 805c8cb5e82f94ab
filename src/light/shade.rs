//! The rule that turns the light on a point into a shade: a row of the colormap, from 0 for full light to 31 for darkness.

use glam::Vec3;

use super::point::NearLights;
use crate::palette::SHADES;

/// The last row of a colormap.
pub const DARKEST: f32 = (SHADES - 1) as f32;

/// Doom's light diminishing: a surface at depth `z` is `DIMINISHING / z` shades brighter than a distant one.
pub const DIMINISHING: f32 = 1280.0;
/// The most shades by which that brightens anything but a floor or a ceiling.
pub const MAX_DIMINISHING: f32 = 23.5;

/// The shade at every depth in a scene with no diminishing, from a sector's `base_shade`, which is at most 60.
#[inline(always)]
pub fn undiminished(base_shade: i32) -> f32 {
    base_shade as f32 * (DARKEST / 60.0)
}

/// All the light on one prop.
#[derive(Clone, Copy, Debug)]
pub struct Lighting<'a> {
    /// A unit vector towards the sun, in world space.
    pub sun: Vec3,
    /// The light on a face that is turned away from the sun, from 0 to 1.
    pub ambient: f32,
    /// The shade of a distant surface in the prop's sector; 0 where there is no map.
    pub base_shade: f32,
    /// [`DIMINISHING`], or 0 if the scene has none.
    pub diminishing: f32,
    /// Each channel's share of the sector's light.
    pub tint: Vec3,
    /// The point lights that reach the prop.
    pub lights: &'a NearLights,
}

impl Lighting<'_> {
    /// Whether red, green and blue may get other shades than plain white light gives.
    #[inline]
    pub fn is_coloured(&self) -> bool {
        self.tint != Vec3::ONE || !self.lights.is_empty()
    }

    /// The light from the sun, by Lambert's cosine law. It runs from `ambient` to 1.
    pub fn diffuse(&self, normal: Vec3) -> f32 {
        normal.dot(self.sun).max(0.0) * (1.0 - self.ambient) + self.ambient
    }

    /// Dims `sunlight` as the sector dims a wall at this depth, adds `point_light`, and turns the sum into a shade for each
    /// of red, green and blue. In white light the three are equal.
    pub fn shades(&self, sunlight: f32, point_light: Vec3, inv_depth: f32) -> Vec3 {
        let diminishing = (inv_depth * self.diminishing).min(MAX_DIMINISHING);
        let sector_shade = (self.base_shade - diminishing).clamp(0.0, DARKEST);
        // In Doom's colormap, each shade takes a 32nd of the light.
        let sector_light = 1.0 - sector_shade * (1.0 / SHADES as f32);

        let light = self.tint * (sunlight * sector_light) + point_light;
        (1.0 - light).max(Vec3::ZERO) * DARKEST
    }
}
