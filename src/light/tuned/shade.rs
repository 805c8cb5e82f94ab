//! The functions of `light` for eight points at once. Each gives the same bits as the one without `_x8` in its name.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

use crate::light::dither::BAYER;
use crate::light::point::NearLights;
use crate::light::shade::{DARKEST, Lighting, MAX_DIMINISHING};
use crate::light::shadow::ShadowVolume;
use crate::math::tuned::{Vec3x8, inv_sqrt_x8};
use crate::palette::SHADES;

impl NearLights {
    #[inline(always)]
    pub fn on_prop_x8<S: Simd>(&self, simd: S, position: Vec3x8<S>, normal: Vec3x8<S>) -> Vec3x8<S> {
        let one = f32x8::splat(simd, 1.0);
        let mut sum = Vec3x8::splat(simd, Vec3::ZERO);
        for (light, volumes) in self.iter() {
            let offset = Vec3x8::splat(simd, light.position) - position;
            let squared_distance = offset.dot(offset);
            let inv_distance = inv_sqrt_x8(simd, squared_distance);
            let distance = squared_distance * inv_distance;

            let attenuation = (one - distance * light.radius.recip()).max(0.0);
            let cosine = (offset.dot(normal) * inv_distance).max(0.0);
            let mut strength = attenuation * cosine;
            if !volumes.is_empty() && strength.simd_gt(0.0).any_true() {
                let mut visibility = one;
                for volume in volumes {
                    visibility -= volume.darkness_at_x8(position - Vec3x8::splat(simd, light.position));
                }
                strength *= visibility.max(0.0);
            }
            sum = sum + Vec3x8::splat(simd, light.colour * light.brightness) * strength;
        }
        sum
    }
}

impl ShadowVolume {
    #[inline(always)]
    fn darkness_at_x8<S: Simd>(&self, points: Vec3x8<S>) -> f32x8<S> {
        let simd = points.x.simd;
        let [face, edges @ ..] = &self.planes;
        let mut depth = f32x8::splat(simd, f32::MAX);
        for plane in edges {
            depth = depth.min(points.dot(Vec3x8::splat(simd, plane.truncate())) + plane.w);
        }
        let darkness = (depth * (0.5 / Self::PENUMBRA) + 0.5).max(0.0).min(1.0);
        let behind_face = points.dot(Vec3x8::splat(simd, face.truncate())) + face.w;
        behind_face.simd_lt(0.0).select(f32x8::splat(simd, 0.0), darkness)
    }
}

impl Lighting<'_> {
    #[inline(always)]
    pub fn diffuse_x8<S: Simd>(&self, simd: S, normal: Vec3x8<S>) -> f32x8<S> {
        normal.dot(Vec3x8::splat(simd, self.sun)).max(0.0) * (1.0 - self.ambient) + self.ambient
    }

    /// The sunlight, as the sector dims it.
    #[inline(always)]
    fn dimmed_x8<S: Simd>(&self, sunlight: f32x8<S>, inv_depth: f32x8<S>) -> f32x8<S> {
        let one = f32x8::splat(sunlight.simd, 1.0);
        let base_shade = f32x8::splat(sunlight.simd, self.base_shade);
        let diminishing = (inv_depth * self.diminishing).min(MAX_DIMINISHING);
        let sector_shade = (base_shade - diminishing).max(0.0).min(DARKEST);
        sunlight * (one - sector_shade * (1.0 / SHADES as f32))
    }

    /// One channel of [`Self::shades_x8`], for a prop that has no point light and no tint.
    #[inline(always)]
    pub fn white_shade_x8<S: Simd>(&self, sunlight: f32x8<S>, inv_depth: f32x8<S>) -> f32x8<S> {
        shade_of(self.dimmed_x8(sunlight, inv_depth))
    }

    #[inline(always)]
    pub fn shades_x8<S: Simd>(
        &self,
        sunlight: f32x8<S>,
        point_light: Vec3x8<S>,
        inv_depth: f32x8<S>,
    ) -> Vec3x8<S> {
        let light =
            Vec3x8::splat(sunlight.simd, self.tint) * self.dimmed_x8(sunlight, inv_depth) + point_light;
        Vec3x8 { x: shade_of(light.x), y: shade_of(light.y), z: shade_of(light.z) }
    }
}

#[inline(always)]
fn shade_of<S: Simd>(light: f32x8<S>) -> f32x8<S> {
    (f32x8::splat(light.simd, 1.0) - light).max(0.0) * DARKEST
}

/// The dither's thresholds for eight rows of column `x`, from row `y` down.
#[inline(always)]
pub fn thresholds_from<S: Simd>(simd: S, x: usize, y: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &BAYER[x % 4][y % 4..][..8])
}

/// Dithers eight rows of column `x`, starting at a multiple of four.
#[inline(always)]
pub fn ordered_dither_x8<S: Simd>(shade: f32x8<S>, x: usize) -> i32x8<S> {
    (shade + thresholds_from(shade.simd, x, 0)).min(DARKEST).to_int::<i32x8<S>>().max(0)
}
