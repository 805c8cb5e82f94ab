//! Fog. A surface keeps half its colour for each `distance` of its depth, and the rest is the fog's.
//!
//! Each sector has a fog, which is the scene's unless it has its own. A surface is fogged by that of the sector that it is
//! in, as in Hexen. There the fog was part of the colormap, so a light cut a hole in it. Here it comes after the light.

use crate::math::{clamp_or, greater};
use crate::palette::{Pixel, Rgb, pack, weighted_sum};
use crate::probe::{Overrides, SwitchId};

/// Fog that fills a whole scene, except for sectors that have their own.
///
/// ```
/// let mut scene = finesine::load::built_in();
/// scene.set_fog(Some(finesine::Fog::new([176, 192, 208], 400.0)));
/// ```
#[doc(alias = "haze", alias = "mist")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The red, green and blue of the fog.
    pub colour: [u8; 3],
    /// The depth at which a surface has kept half its colour, in world units. There is no fog unless it is over 0.
    pub distance: f32,
    /// The depth that the sky and the background count as having. By default it is 4,096, so they show through a faint fog.
    pub sky_distance: f32,
}

impl Fog {
    /// Fog with the default `sky_distance`.
    pub fn new(colour: [u8; 3], distance: f32) -> Self {
        Self { colour, distance, sky_distance: 4096.0 }
    }
}

/// The fog on one surface, ready for its pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct DepthFog {
    pub colour: Rgb,
    /// The factor that turns a depth into the x of [`Self::kept`]. It is 0 where there is no fog.
    pub scale: f32,
    /// 1 / the depth that the sky counts as having.
    pub inv_sky_depth: f32,
}

impl DepthFog {
    /// Any smaller 1 / depth counts as this one, so that no fog at no end of depth is not 0 / 0.
    pub const MIN_INV_DEPTH: f32 = 1e-30;

    pub fn new(fog: Option<Fog>, overrides: &Overrides) -> Self {
        let Some(fog) = fog else { return Self::default() };
        let is_on = fog.distance > 0.0 && !overrides.is_flipped(SwitchId::Fog);
        if !is_on {
            return Self::default();
        }
        Self {
            colour: fog.colour,
            // The share that is kept is `exp(-8x)`, and this makes that a half at the fog's distance.
            scale: std::f32::consts::LN_2 / 8.0 / fog.distance.clamp(1e-12, 1e12),
            inv_sky_depth: clamp_or(fog.sky_distance.recip(), 0.0..=1e12, 0.0),
        }
    }

    /// The share of its own colour that a pixel with this 1 / depth keeps, from 0 to 1.
    ///
    /// For a small x, `(1 - x) / (1 + x)` is very nearly `exp(-2x)`. Its fourth power is then within 1% of the true
    /// law, and needs no exponential.
    #[inline(always)]
    pub fn kept(&self, inv_depth: f32) -> f32 {
        let inv_depth = greater(inv_depth, Self::MIN_INV_DEPTH);
        let root = greater((inv_depth - self.scale) / (inv_depth + self.scale), 0.0);
        (root * root) * (root * root)
    }

    /// A pixel that has no light of its own to add up, as it looks at this 1 / depth.
    #[inline(always)]
    pub fn applied_to(&self, pixel: Pixel, inv_depth: f32) -> Pixel {
        let kept = (self.kept(inv_depth) * 256.0 + 0.5) as u32;
        weighted_sum(pixel, kept, pack(self.colour), 256 - kept)
    }
}
