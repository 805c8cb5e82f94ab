//! The functions of `light` for eight points at once. Each gives the same bits as the one without `_x8` in its name.

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::light::dither::BAYER;
use crate::light::point::PointLights;
use crate::light::shade::{DARKEST, DIMINISHING, Lighting, MAX_DIMINISHING};
use crate::math::tuned::{Vec3x8, at_least_zero_x8, inv_sqrt_x8};
use crate::palette::SHADES;

#[inline(always)]
pub fn falloff_x8<S: Simd>(scaled_distance: f32x8<S>, scale: f32x8<S>, inv_radius: f32) -> f32x8<S> {
    at_least_zero_x8(scale - scaled_distance * inv_radius)
}

impl PointLights<'_> {
    #[inline(always)]
    pub fn on_surface_x8<S: Simd>(self, simd: S, position: Vec3x8<S>, normal: Vec3x8<S>) -> f32x8<S> {
        let one = f32x8::splat(simd, 1.0);
        let mut sum = f32x8::splat(simd, 0.0);
        for light in self.iter() {
            let offset = Vec3x8::splat(simd, light.position) - position;
            let squared_distance = offset.dot(offset);
            let inv_distance = inv_sqrt_x8(simd, squared_distance);
            let distance = squared_distance * inv_distance;

            let attenuation = falloff_x8(distance, one, light.radius.recip());
            let cosine = (offset.dot(normal) * inv_distance).max(0.0);
            sum += attenuation * cosine * light.brightness;
        }
        sum
    }
}

impl Lighting<'_> {
    #[inline(always)]
    pub fn diffuse_x8<S: Simd>(&self, simd: S, normal: Vec3x8<S>) -> f32x8<S> {
        normal.dot(Vec3x8::splat(simd, self.sun)).max(0.0) * (1.0 - self.ambient) + self.ambient
    }

    #[inline(always)]
    pub fn shade_x8<S: Simd>(
        &self,
        sunlight: f32x8<S>,
        point_light: f32x8<S>,
        inv_depth: f32x8<S>,
    ) -> f32x8<S> {
        let one = f32x8::splat(sunlight.simd, 1.0);
        let base_shade = f32x8::splat(sunlight.simd, self.base_shade);
        let diminishing = (inv_depth * DIMINISHING).min(MAX_DIMINISHING);
        let sector_shade = (base_shade - diminishing).max(0.0).min(DARKEST);
        let sector_light = one - sector_shade * (1.0 / SHADES as f32);

        let light = sunlight * sector_light + point_light;
        (one - light).max(0.0) * DARKEST
    }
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
