//! Point lights. One adds `brightness * falloff * cos(angle to the normal)` to a surface.

use std::ops::Range;

use glam::Vec3;

use super::hull::Hull;
use super::shadow::ShadowVolume;
use crate::math::{Sphere, greater};
use crate::probe::Overrides;

/// A point light's attenuation, `1 - distance / radius`, and 0 beyond the radius. Everything that is lit uses this law.
#[inline(always)]
pub fn falloff(distance: f32, inv_radius: f32) -> f32 {
    greater(1.0 - distance * inv_radius, 0.0)
}

/// A point light, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub position: Vec3,
    pub radius: f32,
    pub brightness: f32,
    /// Each channel's share of the brightness, from 0 to 1.
    pub colour: Vec3,
}

impl PointLight {
    /// A light reaches a little past its radius, because the fast inverse square root underestimates distances.
    pub const RANGE_FACTOR: f32 = 1.01;

    /// The radius to cull by.
    pub fn range(&self) -> f32 {
        self.radius * Self::RANGE_FACTOR
    }
}

/// One of the [`NearLights`].
#[derive(Clone, Debug)]
struct NearLight {
    light: PointLight,
    /// Which of the volumes are this light's.
    volumes: Range<usize>,
}

/// The point lights that reach one prop, each with those of its shadow volumes that may fall on it.
#[derive(Clone, Debug, Default)]
pub struct NearLights {
    lights: Vec<NearLight>,
    volumes: Vec<ShadowVolume>,
    /// How many more lights are in range, but have all of it in one shadow.
    pub hidden_count: usize,
}

impl NearLights {
    pub fn clear(&mut self) {
        self.lights.clear();
        self.volumes.clear();
        self.hidden_count = 0;
    }

    /// Adds a light if it reaches a bounding `sphere`, with those of its volumes that may touch that. If one of them holds all
    /// of it, the light is left out. `volumes_towards` gives the candidates.
    #[inline]
    pub fn add<'a, Volumes: Iterator<Item = &'a ShadowVolume>>(
        &mut self,
        light: PointLight,
        sphere: Sphere,
        volumes_towards: impl FnOnce(&Hull) -> Volumes,
    ) {
        let reach = light.range() + sphere.radius;
        if light.position.distance_squared(sphere.centre) >= reach * reach {
            return;
        }
        let first_volume = self.volumes.len();
        let hull =
            Hull::of_sphere(sphere.centre - light.position, sphere.radius + 1.01 * ShadowVolume::PENUMBRA);
        for volume in volumes_towards(&hull) {
            match hull.crossing_planes(volume) {
                None => {}
                Some(0) => {
                    self.volumes.truncate(first_volume);
                    self.hidden_count += 1;
                    return;
                }
                Some(_) => self.volumes.push(*volume),
            }
        }
        self.lights.push(NearLight { light, volumes: first_volume..self.volumes.len() });
    }

    pub fn is_empty(&self) -> bool {
        self.lights.is_empty()
    }

    /// Whether any shadow may fall on the prop.
    pub fn has_shadows(&self) -> bool {
        !self.volumes.is_empty()
    }

    /// Each light with its shadow volumes.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&PointLight, &[ShadowVolume])> {
        self.lights.iter().map(|near| (&near.light, &self.volumes[near.volumes.clone()]))
    }

    /// The red, green and blue of all the lights on a point of a prop, which has this unit `normal`.
    pub fn on_prop(&self, position: Vec3, normal: Vec3, overrides: &Overrides) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for (light, volumes) in self.iter() {
            let offset = light.position - position;
            let squared_distance = offset.dot(offset);
            let inv_distance = overrides.inv_sqrt(squared_distance);
            let distance = squared_distance * inv_distance;

            let attenuation = falloff(distance, light.radius.recip());
            let cosine = (offset.dot(normal) * inv_distance).max(0.0);
            sum += light.colour * light.brightness * (attenuation * cosine * visibility(volumes, -offset));
        }
        sum
    }

    /// Each light, dimmed by any shadow that a point is in.
    pub fn seen_from(&self, point: Vec3) -> impl Iterator<Item = PointLight> {
        self.iter().map(move |(light, volumes)| {
            let brightness = light.brightness * visibility(volumes, point - light.position);
            PointLight { brightness, ..*light }
        })
    }

    /// The red, green and blue of all the lights on a particle, which faces every one of them.
    pub fn on_particle(&self, position: Vec3) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for light in self.seen_from(position) {
            sum += light.colour
                * (light.brightness * falloff(light.position.distance(position), light.radius.recip()));
        }
        sum
    }
}

/// The share of a light that its shadow `volumes` let through to a point at this offset from it.
#[inline(always)]
fn visibility(volumes: &[ShadowVolume], from_light: Vec3) -> f32 {
    let mut share = 1.0;
    for volume in volumes {
        share -= volume.darkness_at(from_light);
    }
    greater(share, 0.0)
}

#[test]
fn a_light_fades_with_distance_and_lights_only_what_faces_it() {
    let mut lights = NearLights::default();
    let light = PointLight { position: Vec3::ZERO, radius: 100.0, brightness: 2.0, colour: Vec3::X };
    lights.add(light, Sphere::default(), |_| [].iter());
    let light = |x: f32, normal: Vec3| lights.on_prop(Vec3::X * x, normal, &Overrides::default());
    assert!(light(25.0, Vec3::NEG_X).abs_diff_eq(Vec3::X * 1.5, 0.01));
    assert_eq!([light(101.0, Vec3::NEG_X), light(25.0, Vec3::X), light(0.0, Vec3::X)], [Vec3::ZERO; 3]);
}
