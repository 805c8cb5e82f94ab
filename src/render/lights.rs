//! Listing the point lights of a frame, and choosing those of a strip or a prop.

use std::ops::Range;

use glam::Vec3;

use crate::light::{NearLights, PointLight};
use crate::map::{Map, WallNumber};
use crate::math::Sphere;
use crate::portal::{FrameLight, FrameLights};
use crate::probe::{Overrides, SwitchId};
use crate::scene::{Light, Scene};
use crate::view::{CameraView, Frustum};

/// Lists the scene's lights, and a copy of each that reaches a linked portal, placed behind the other end.
pub fn list_lights(scene: &Scene, overrides: &Overrides, lights: &mut FrameLights) {
    let map = &scene.map;
    lights.list.clear();
    for light in &scene.lights {
        lights.list.extend(frame_light(light, light.position.into(), None, overrides));
    }
    for link in map.portals() {
        let transform = map.transform_through(link);
        for light in &scene.lights {
            let position = Vec3::from(light.position).as_dvec3();
            if link.is_near(position.truncate(), light.radius.into()) {
                lights.list.extend(frame_light(
                    light,
                    transform.point(position).as_vec3(),
                    Some(link.exit),
                    overrides,
                ));
            }
        }
    }
    lights.reset_shadows();
}

/// `None` for a light that is off.
fn frame_light(
    light: &Light,
    position: Vec3,
    exit: Option<WallNumber>,
    overrides: &Overrides,
) -> Option<FrameLight> {
    // These limits keep the lighting arithmetic from overflowing a float.
    const MAX_LENGTH: f32 = 1e15;
    const MIN_RADIUS: f32 = 1e-12;
    const MAX_BRIGHTNESS: f32 = 1e6;
    let is_in_range = position.abs().cmple(Vec3::splat(MAX_LENGTH)).all();
    if !(light.brightness > 0.0 && light.radius > MIN_RADIUS && is_in_range) {
        return None;
    }
    let radius = light.radius.min(MAX_LENGTH);
    let brightness = light.brightness.min(MAX_BRIGHTNESS);
    let colour = Vec3::from(overrides.colour(light.colour).map(f32::from)) / 255.0;
    Some(FrameLight {
        light: PointLight { position, radius, brightness, colour },
        has_shadows: light.shadows && !overrides.is_flipped(SwitchId::Shadows),
        exit,
    })
}

/// Lists the numbers of the lights whose spheres may touch the frustum of some `columns`.
pub fn cull_lights(lights: &FrameLights, view: &CameraView, columns: Range<usize>, kept: &mut Vec<usize>) {
    kept.clear();
    if lights.list.is_empty() {
        return;
    }
    let frustum = Frustum::new(view, columns);
    for (number, FrameLight { light, .. }) in lights.list.iter().enumerate() {
        if !frustum.rejects(Sphere { centre: light.position, radius: light.range() }) {
            kept.push(number);
        }
    }
}

/// Finds the lights that reach a prop's bounding sphere. One that is outside the frustum counts too, because a vertex out
/// there lends its light to pixels that show.
pub fn find_prop_lights(lights: &FrameLights, map: &Map, sphere: Sphere, near: &mut NearLights) {
    near.clear();
    for (number, FrameLight { light, .. }) in lights.list.iter().enumerate() {
        near.add(*light, sphere, |hull| lights.volumes(map, number).towards(hull));
    }
}
