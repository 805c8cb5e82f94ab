//! Fog. A surface keeps half its colour for each `distance` of its depth, and the rest is the fog's.
//!
//! Each sector has a fog, which is the scene's unless it has its own. A surface is fogged by that of the sector that it is
//! in, as in Hexen. There the fog was part of the colormap, so a light cut a hole in it. Here it comes after the light.
//!
//! A sector of a WAD can have Hexen's own law in place of that one. Its surfaces **fade** to the fog's colour by as much
//! as they would otherwise have darkened.

use super::shade::{DARKEST, DIMINISHING, MAX_DIMINISHING};
use crate::math::{clamp_or, greater};
use crate::palette::{Pixel, Rgb, SHADES, pack, weighted_sum};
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

/// How the share that a surface keeps of its own colour falls with depth.
#[derive(Clone, Copy, Debug, Default)]
pub enum FogLaw {
    #[default]
    Clear,
    /// It halves at equal steps. `scale` turns a depth into the x of [`DepthFog::kept`].
    Exponential { scale: f32 },
    /// Each shade of light diminishing takes a 32nd. `base_shade` is that of a distant surface, and `diminishing` is
    /// [`DIMINISHING`] or 0.
    Fade { base_shade: f32, diminishing: f32 },
}

/// The fog on one surface, ready for its pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct DepthFog {
    pub colour: Rgb,
    pub law: FogLaw,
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
            law: FogLaw::Exponential {
                scale: std::f32::consts::LN_2 / 8.0 / fog.distance.clamp(1e-12, 1e12),
            },
            inv_sky_depth: clamp_or(fog.sky_distance.recip(), 0.0..=1e12, 0.0),
        }
    }

    /// The fog in a sector that fades to a `colour`.
    pub fn fading_to(colour: Rgb, base_shade: i32) -> Self {
        // Light diminishing takes whole shades, and so half a shade less than this law does, on average.
        let base_shade = base_shade as f32 + 0.5;
        Self { colour, law: FogLaw::Fade { base_shade, diminishing: DIMINISHING }, inv_sky_depth: 0.0 }
    }

    /// The same fog, but a fade is as thick at every depth as it is far away.
    pub fn without_diminishing(mut self) -> Self {
        if let FogLaw::Fade { diminishing, .. } = &mut self.law {
            *diminishing = 0.0;
        }
        self
    }

    #[inline(always)]
    pub fn is_clear(&self) -> bool {
        matches!(self.law, FogLaw::Clear)
    }

    /// The share of its own colour that a pixel with this 1 / depth keeps, from 0 to 1.
    ///
    /// For a small x, `(1 - x) / (1 + x)` is very nearly `exp(-2x)`. Its fourth power is then within 1% of the true
    /// law, and needs no exponential.
    #[inline(always)]
    pub fn kept(&self, inv_depth: f32) -> f32 {
        match self.law {
            FogLaw::Clear => 1.0,
            FogLaw::Exponential { scale } => {
                let inv_depth = greater(inv_depth, Self::MIN_INV_DEPTH);
                let root = greater((inv_depth - scale) / (inv_depth + scale), 0.0);
                (root * root) * (root * root)
            }
            FogLaw::Fade { base_shade, diminishing } => {
                let brighter = (inv_depth * diminishing).min(MAX_DIMINISHING);
                let shade = (base_shade - brighter).clamp(0.0, DARKEST);
                1.0 - shade * (1.0 / SHADES as f32)
            }
        }
    }

    /// A pixel that has no light of its own to add up, as it looks at this 1 / depth.
    #[inline(always)]
    pub fn applied_to(&self, pixel: Pixel, inv_depth: f32) -> Pixel {
        let kept = (self.kept(inv_depth) * 256.0 + 0.5) as u32;
        weighted_sum(pixel, kept, pack(self.colour), 256 - kept)
    }
}
