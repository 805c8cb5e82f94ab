//! The functions of `light` for a point in each lane. Each gives the same bits as the one without `_lanes` in its name.

use fearless_simd::{f32x4, prelude::*, u8x16};
use glam::Vec3;

use crate::light::dither::BAYER;
use crate::light::point::NearLights;
use crate::light::shade::{DARKEST, Lighting, MAX_DIMINISHING};
use crate::light::shadow::ShadowVolume;
use crate::math::tuned::{Limits, Vec3Lanes, inv_sqrt_lanes};
use crate::palette::SHADES;

impl NearLights {
    #[inline(always)]
    pub fn on_prop_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        position: Vec3Lanes<V>,
        normal: Vec3Lanes<V>,
    ) -> Vec3Lanes<V> {
        let one = V::splat(simd, 1.0);
        let mut sum = Vec3Lanes::splat(simd, Vec3::ZERO);
        for (light, volumes) in self.iter() {
            let offset = Vec3Lanes::splat(simd, light.position) - position;
            let squared_distance = offset.dot(offset);
            let inv_distance = inv_sqrt_lanes(simd, squared_distance);
            let distance = squared_distance * inv_distance;

            let attenuation = (one - distance * light.radius.recip()).at_least(0.0);
            let cosine = (offset.dot(normal) * inv_distance).at_least(0.0);
            let mut strength = attenuation * cosine;
            if !volumes.is_empty() && strength.simd_gt(0.0).any_true() {
                let mut visibility = one;
                for volume in volumes {
                    visibility -= volume.darkness_at_lanes(position - Vec3Lanes::splat(simd, light.position));
                }
                strength *= visibility.at_least(0.0);
            }
            sum = sum + Vec3Lanes::splat(simd, light.colour * light.brightness) * strength;
        }
        sum
    }
}

impl ShadowVolume {
    #[inline(always)]
    fn darkness_at_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(&self, points: Vec3Lanes<V>) -> V {
        let simd = points.x.token();
        let [face, edges @ ..] = &self.planes;
        let mut depth = V::splat(simd, f32::MAX);
        for plane in edges {
            depth = depth.at_most(points.dot(Vec3Lanes::splat(simd, plane.truncate())) + plane.w);
        }
        let darkness = (depth * (0.5 / Self::PENUMBRA) + 0.5).at_least(0.0).at_most(1.0);
        let behind_face = points.dot(Vec3Lanes::splat(simd, face.truncate())) + face.w;
        behind_face.simd_lt(0.0).select(V::splat(simd, 0.0), darkness)
    }
}

impl Lighting<'_> {
    #[inline(always)]
    pub fn diffuse_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(&self, simd: S, normal: Vec3Lanes<V>) -> V {
        normal.dot(Vec3Lanes::splat(simd, self.sun)).at_least(0.0) * (1.0 - self.ambient) + self.ambient
    }

    /// The sunlight, as the sector dims it.
    #[inline(always)]
    fn dimmed_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(&self, sunlight: V, inv_depth: V) -> V {
        let one = V::splat(sunlight.token(), 1.0);
        let base_shade = V::splat(sunlight.token(), self.base_shade);
        let diminishing = (inv_depth * self.diminishing).at_most(MAX_DIMINISHING);
        let sector_shade = (base_shade - diminishing).at_least(0.0).at_most(DARKEST);
        sunlight * (one - sector_shade * (1.0 / SHADES as f32))
    }

    /// One channel of [`Self::shades_lanes`], for a prop that has no point light and no tint.
    #[inline(always)]
    pub fn white_shade_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(&self, sunlight: V, inv_depth: V) -> V {
        shade_of(self.dimmed_lanes(sunlight, inv_depth))
    }

    #[inline(always)]
    pub fn shades_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        sunlight: V,
        point_light: Vec3Lanes<V>,
        inv_depth: V,
    ) -> Vec3Lanes<V> {
        let light = Vec3Lanes::splat(sunlight.token(), self.tint) * self.dimmed_lanes(sunlight, inv_depth)
            + point_light;
        Vec3Lanes { x: shade_of(light.x), y: shade_of(light.y), z: shade_of(light.z) }
    }
}

#[inline(always)]
fn shade_of<S: Simd, V: SimdFloat<S, Element = f32>>(light: V) -> V {
    (V::splat(light.token(), 1.0) - light).at_least(0.0) * DARKEST
}

/// Dithers some rows of column `x`, starting at a multiple of four.
#[inline(always)]
pub fn ordered_dither_lanes<S: Simd>(simd: S, shade: S::f32s, x: usize) -> S::i32s {
    let thresholds = S::f32s::block_splat(f32x4::from_slice(simd, &BAYER[x % 4][..4]));
    (shade + thresholds).min(DARKEST).to_int::<S::i32s>().max(0)
}

/// The dither's threshold at a pixel in each lane.
#[inline(always)]
pub fn thresholds_at<S: Simd>(simd: S, x: S::i32s, y: S::i32s) -> S::f32s {
    /// Each threshold in 32nds, at index `4 * x + y`.
    static NUMERATORS: [u8; 16] = {
        let mut numerators = [0; 16];
        let mut index = 0;
        while index < 16 {
            numerators[index] = (BAYER[index / 4][index % 4] * 32.0) as u8;
            index += 1;
        }
        numerators
    };
    let table = S::u8s::block_splat(u8x16::load_array_ref(simd, &NUMERATORS));
    let indices = ((x & 3) << 2) | (y & 3);
    let numerators = table.swizzle_dyn_within_blocks(indices.bitcast::<S::u8s>()).bitcast::<S::i32s>() & 255;
    numerators.to_float::<S::f32s>() * (1.0 / 32.0)
}
