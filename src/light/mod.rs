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

use crate::math::{round_to_q16, round_wrapping};
use crate::palette::SHADES;

pub const DARKEST: f32 = (SHADES - 1) as f32;

/// Doom's light diminishing: a surface at depth `z` is `DIMINISHING / z` shades brighter than a distant one.
const DIMINISHING: f32 = 1280.0;
/// The most shades by which that brightens anything but a floor or a ceiling.
const MAX_DIMINISHING: f32 = 23.5;

/// On a slope, a depth that is this close to the start of a band of shade is in that band. With round heights, a whole
/// row can be at that very depth, and rounding must not break it in two.
const BAND_TOLERANCE: f32 = 1.0 / 64.0;

/// The shade of a distant surface in a sector of this light level. It can be over 31.
///
/// `contrast` is added to the light, in sixteenths of full light.
pub fn base_shade(light: u8, contrast: i32) -> i32 {
    4 * (15 - (i32::from(light / 16) + contrast).clamp(0, 15))
}

/// The shade of a column of a wall or a sprite.
#[inline(always)]
pub fn column_shade(base_shade: i32, inv_depth: f32) -> usize {
    let brighter = round_to_q16((inv_depth * DIMINISHING).min(MAX_DIMINISHING)) >> 16;
    (base_shade - brighter as i32).clamp(0, SHADES as i32 - 1) as usize
}

/// The shade of a span of a floor or a ceiling. Doom rounds its depth up to a multiple of 16, which gives the bands.
#[inline(always)]
pub fn span_shade(base_shade: i32, depth: f64) -> usize {
    static BRIGHTER: [u8; 128] = {
        let (mut table, mut band) = ([0; 128], 0);
        while band < 128 {
            table[band] = (DIMINISHING as usize / 16 / (band + 1)) as u8;
            band += 1;
        }
        table
    };
    let band = round_wrapping(if depth < 2040.0 { depth } else { 2040.0 } - 0.499_999) / 16;
    (base_shade - i32::from(BRIGHTER[band as usize % 128])).clamp(0, SHADES as i32 - 1) as usize
}

/// [`span_shade`] for one pixel of a slope. It needs no table, so it can be worked out for many pixels at once.
#[inline(always)]
pub fn slope_shade(base_shade: i32, depth: f32) -> f32 {
    let band = ((depth + BAND_TOLERANCE) / 16.0).floor();
    (base_shade as f32 - (DIMINISHING / 16.0 / (band + 1.0)).floor()).clamp(0.0, DARKEST)
}

/// The depth up to which a floor or a ceiling is at least this many shades brighter than a distant one.
#[inline(always)]
pub fn band_edge(brighter: i32) -> f32 {
    16.0 * (DIMINISHING / 16.0 / brighter as f32).floor() - BAND_TOLERANCE
}

/// All the light on one prop.
#[derive(Clone, Copy, Debug)]
pub struct Lighting<'a> {
    /// A unit vector towards the sun, in world space.
    pub sun: Vec3,
    /// The light on a face that is turned away from the sun, from 0 to 1.
    pub ambient: f32,
    /// The [`base_shade`] of the prop's sector; 0 where there is no map.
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
