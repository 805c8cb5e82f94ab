//! Point lights. One adds `brightness * falloff * cos(angle to the normal)` to a surface.

use glam::Vec3;

use super::shadow::ShadowVolume;
use crate::math::{greater, set_bits};
use crate::probe::Overrides;

/// A point light's attenuation, `1 - distance / radius`, and 0 beyond the radius. Everything that is lit uses this law.
///
/// The distance and the result are both multiplied by `scale`. Pass 1, or pass 1 / distance to avoid a division.
#[inline(always)]
pub fn falloff(scaled_distance: f32, scale: f32, inv_radius: f32) -> f32 {
    greater(scale - scaled_distance * inv_radius, 0.0)
}

/// A point light, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub position: Vec3,
    pub radius: f32,
    pub brightness: f32,
    /// Each channel's share of the brightness, from 0 to 1.
    pub colour: Vec3,
    /// Where the light's shadow volumes start and end, in the list of all lights' volumes.
    pub volumes: [u32; 2],
}

impl PointLight {
    /// The radius to cull by. It is 1% larger, because the fast inverse square root underestimates distances.
    pub fn range(&self) -> f32 {
        self.radius * 1.01
    }

    /// The strength of the light on a surface at `position` that faces it.
    #[inline]
    pub fn strength_at(&self, position: Vec3) -> f32 {
        falloff(self.position.distance(position), 1.0, self.radius.recip()) * self.brightness
    }
}

/// A subset of a frame's point lights.
#[derive(Clone, Copy, Debug, Default)]
pub struct PointLights<'a> {
    /// Every light of the frame.
    all: &'a [PointLight],
    /// The shadow volumes of all those lights.
    volumes: &'a [ShadowVolume],
    /// A bit mask of the lights of `all` that are in the subset.
    chosen: u64,
}

impl<'a> PointLights<'a> {
    /// The greatest number of lights in one frame.
    pub const MAX: usize = 64;

    /// The subset that holds every light.
    pub fn all(all: &'a [PointLight], volumes: &'a [ShadowVolume]) -> Self {
        let unused_bits = Self::MAX.saturating_sub(all.len());
        Self { all, volumes, chosen: u64::MAX.unbounded_shr(unused_bits as u32) }
    }

    /// The lights of this subset for which `keep` is true.
    #[inline]
    pub fn only(self, mut keep: impl FnMut(&PointLight) -> bool) -> Self {
        let mut chosen = 0;
        for (number, light) in self.numbered() {
            if keep(light) {
                chosen |= 1 << number;
            }
        }
        Self { chosen, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.chosen == 0
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = &'a PointLight> {
        set_bits(self.chosen).map(move |index| &self.all[index])
    }

    /// Each light with its number in the frame.
    #[inline(always)]
    pub fn numbered(self) -> impl Iterator<Item = (usize, &'a PointLight)> {
        set_bits(self.chosen).map(move |index| (index, &self.all[index]))
    }

    /// The shadow volumes of one of the lights.
    #[inline]
    pub fn volumes_of(self, light: &PointLight) -> &'a [ShadowVolume] {
        let [start, end] = light.volumes;
        &self.volumes[start as usize..end as usize]
    }

    /// Whether something stands between one of the lights and a point.
    #[inline]
    pub fn is_in_shadow(self, light: &PointLight, point: Vec3) -> bool {
        self.volumes_of(light).iter().any(|volume| volume.contains(point - light.position))
    }

    /// The sum of the lights on a surface at `position` that has this unit `normal`.
    pub fn on_surface(self, position: Vec3, normal: Vec3, overrides: &Overrides) -> f32 {
        let mut sum = 0.0;
        for light in self.iter() {
            let offset = light.position - position;
            let squared_distance = offset.dot(offset);
            let inv_distance = overrides.inv_sqrt(squared_distance);
            let distance = squared_distance * inv_distance;

            let attenuation = falloff(distance, 1.0, light.radius.recip());
            let cosine = (offset.dot(normal) * inv_distance).max(0.0);
            sum += attenuation * cosine * light.brightness;
        }
        sum
    }

    /// The red, green and blue of the lights on a point of a sprite, which has no normal.
    pub fn on_sprite(self, position: Vec3) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for light in self.iter() {
            let strength = light.strength_at(position);
            if strength > 0.0 && !self.is_in_shadow(light, position) {
                sum += light.colour * strength;
            }
        }
        sum
    }
}

#[test]
fn a_light_fades_with_distance_and_lights_only_what_faces_it() {
    let all = [PointLight {
        position: Vec3::ZERO,
        radius: 100.0,
        brightness: 2.0,
        colour: Vec3::ONE,
        volumes: [0; 2],
    }];
    let light = |x: f32, normal: Vec3| {
        PointLights::all(&all, &[]).on_surface(Vec3::X * x, normal, &Overrides::default())
    };
    assert!((light(25.0, Vec3::NEG_X) - 1.5).abs() < 0.01);
    assert_eq!([light(101.0, Vec3::NEG_X), light(25.0, Vec3::X), light(0.0, Vec3::X)], [0.0; 3]);
}
