//! Choosing the point lights of a view, and finding their shadow volumes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use crate::light::{PointLight, PointLights, ShadowVolume};
use crate::map::{Map, WallNumber};
use crate::math::Sphere;
use crate::portal::ShadowFinder;
use crate::probe::{Overrides, SwitchId};
use crate::scene::{Light, Scene};
use crate::view::{CameraView, Frustum};

/// A light that shines in this frame.
struct SceneLight {
    light: PointLight,
    has_shadows: bool,
    /// If it is the copy of a light that shines through a linked portal, the key of the link that it shines out of.
    exit: Option<WallNumber>,
}

/// All the lights of a frame, whichever views they reach.
#[derive(Default)]
pub struct SceneLights {
    list: Vec<SceneLight>,
    /// A light's volumes are found when the first view needs them, on whichever thread that is.
    shadows: Mutex<ShadowCache>,
}

#[derive(Default)]
struct ShadowCache {
    finder: ShadowFinder,
    /// For each light, where its volumes are in the finder's list, once they have been found.
    by_light: Vec<Option<Range<usize>>>,
}

impl SceneLights {
    /// Lists the scene's lights, and a copy of each that reaches a linked portal, placed behind the other end.
    pub fn find(&mut self, scene: &Scene, overrides: &Overrides) {
        let map = &scene.map;
        self.list.clear();
        for light in scene.lights.iter() {
            self.add(light, light.position.into(), None, overrides);
        }
        for link in map.portals() {
            let transform = map.transform_through(link);
            for light in scene.lights.iter() {
                let position = Vec3::from(light.position).as_dvec3();
                if link.is_near(position.truncate(), light.radius.into()) {
                    self.add(light, transform.point(position).as_vec3(), Some(link.exit), overrides);
                }
            }
        }
        let shadows = self.shadows.get_mut().unwrap_or_else(PoisonError::into_inner);
        shadows.finder.volumes.clear();
        shadows.by_light.clear();
        shadows.by_light.resize(self.list.len(), None);
    }

    fn add(&mut self, light: &Light, position: Vec3, exit: Option<WallNumber>, overrides: &Overrides) {
        // These limits keep the lighting arithmetic from overflowing a float.
        const MAX_LENGTH: f32 = 1e15;
        const MIN_RADIUS: f32 = 1e-12;
        const MAX_BRIGHTNESS: f32 = 1e6;
        let is_in_range = position.abs().cmple(Vec3::splat(MAX_LENGTH)).all();
        if light.brightness > 0.0 && light.radius > MIN_RADIUS && is_in_range {
            let radius = light.radius.min(MAX_LENGTH);
            let brightness = light.brightness.min(MAX_BRIGHTNESS);
            let colour = Vec3::from(overrides.colour(light.colour).map(f32::from)) / 255.0;
            self.list.push(SceneLight {
                light: PointLight { position, radius, brightness, colour, volumes: [0; 2] },
                has_shadows: light.shadows && !overrides.is_flipped(SwitchId::Shadows),
                exit,
            });
        }
    }

    /// Appends the shadow volumes of light number `index` to a list.
    fn copy_volumes(&self, map: &Map, index: usize, volumes: &mut Vec<ShadowVolume>) {
        let SceneLight { light, exit, .. } = &self.list[index];
        let mut shadows = self.shadows.lock().unwrap_or_else(PoisonError::into_inner);
        let ShadowCache { finder, by_light } = &mut *shadows;
        let range =
            by_light[index].get_or_insert_with(|| finder.add(map, light, exit.map(|exit| &map.links[&exit])));
        volumes.extend_from_slice(&finder.volumes[range.clone()]);
    }
}

/// The lights of one view.
#[derive(Default)]
pub struct ViewLights {
    /// The indices of the scene's lights that passed frustum culling.
    kept: Vec<usize>,
    lights: Vec<PointLight>,
    volumes: Vec<ShadowVolume>,
}

impl ViewLights {
    pub fn all(&self) -> PointLights<'_> {
        PointLights::all(&self.lights, &self.volumes)
    }

    /// Keeps the lights whose spheres touch the frustum. Past the limit on their number, it keeps the nearest.
    ///
    /// It uses the view's whole frustum, so that which lights are over the limit does not depend on the strip.
    pub fn cull(&mut self, scene_lights: &SceneLights, map: &Map, view: &CameraView) {
        self.kept.clear();
        self.lights.clear();
        self.volumes.clear();
        if scene_lights.list.is_empty() {
            return;
        }
        let frustum = Frustum::new(view, 0..view.width);
        for (index, SceneLight { light, .. }) in scene_lights.list.iter().enumerate() {
            if !frustum.rejects(Sphere { centre: light.position, radius: light.radius }) {
                self.kept.push(index);
            }
        }
        if self.kept.len() > PointLights::MAX {
            let distance = |index: usize| {
                let light = &scene_lights.list[index].light;
                light.position.distance(view.eye) - light.radius
            };
            self.kept.select_nth_unstable_by(PointLights::MAX, |&a, &b| distance(a).total_cmp(&distance(b)));
            self.kept.truncate(PointLights::MAX);
        }
        for &index in &self.kept {
            let SceneLight { light, has_shadows, .. } = scene_lights.list[index];
            let first_volume = self.volumes.len() as u32;
            if has_shadows {
                scene_lights.copy_volumes(map, index, &mut self.volumes);
            }
            self.lights.push(PointLight { volumes: [first_volume, self.volumes.len() as u32], ..light });
        }
    }
}
