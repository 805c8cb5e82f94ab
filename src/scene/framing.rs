//! The box around a scene's props, and a camera that shows it.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::model::Shape;
use super::prop::{Prop, PropInstance};
use super::world::Scene;
use crate::math::Aabb;
use crate::view::Camera;

impl Scene {
    /// The starting camera: at the map's start, or else placed so that all the props are in view.
    pub fn start(&self) -> Camera {
        let lens = Camera { fov: 60.0, ..Camera::new([0.0; 3], 0.0) };
        self.start.unwrap_or_else(|| self.framing(&lens, 16.0 / 9.0))
    }

    /// A copy of the camera `lens`, moved and turned to show all the props from the front, a little above and to the
    /// right. `shape` is the picture's aspect ratio: its width over its height.
    #[doc(alias = "zoom to fit")]
    pub fn framing(&self, lens: &Camera, shape: f32) -> Camera {
        let mut yaw = 120.0;
        let mut pitch = -20.0;
        if self.flat_mesh_front().is_some_and(|front| direction_of(yaw, pitch).dot(front) > 0.0) {
            yaw += 180.0;
            pitch = -pitch;
        }

        // From this distance, the sphere around the props just fits the narrower angle of view.
        let bounds = self.bounds_in_motion().unwrap_or(Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let radius = bounds.size().length().max(1e-12) / 2.0;
        let edge_slope = (lens.fov.to_radians() / 2.0).tan() * (lens.pixel_aspect / shape).min(1.0);
        let distance = radius / edge_slope.atan().sin();
        let position = bounds.centre() - direction_of(yaw, pitch) * distance;
        Camera { position: position.into(), yaw, pitch, ..*lens }
    }

    /// If the only prop is a flat mesh, which can be seen from one side only, the direction that it faces.
    fn flat_mesh_front(&self) -> Option<Vec3> {
        let [only_prop] = &self.props[..] else { return None };
        let Shape::Mesh(mesh) = &self.models.first()?.shape else { return None };
        let is_flat = mesh.front.length() > 0.7;
        is_flat.then(|| only_prop.rotation * mesh.front)
    }

    /// The lowest and highest corner of a box around all visible props, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.prop_bounds().map(|bounds| [bounds.min.into(), bounds.max.into()])
    }

    fn prop_bounds(&self) -> Option<Aabb> {
        let mut bounds: Option<Aabb> = None;
        // The last prop that was measured, and its box. The props of a crowd often have the same pose.
        let mut measured: Option<(&PropInstance, Aabb)> = None;
        for instance in self.props.iter().filter(|instance| instance.is_shown) {
            let in_model = match measured {
                Some((earlier, in_model)) if earlier.has_shape_of(instance) => in_model,
                _ => self.tight_bounds(instance),
            };
            measured = Some((instance, in_model));
            let placed = in_model.placed(&instance.to_world);
            bounds = Some(bounds.map_or(placed, |bounds| bounds.merge(placed)));
        }
        bounds
    }

    /// The smallest box around a prop in model space. It takes a pass over a posed mesh's vertices.
    fn tight_bounds(&self, instance: &PropInstance) -> Aabb {
        let model = self.model(instance.prop.model);
        let Some(rigged) = instance.rig_in_use(model) else { return model.bounds(instance.prop.frame) };
        rigged.rig.bounds(&instance.samples(&rigged.rig), &instance.rig_state.hidden_nodes)
    }

    /// The box around the props, and around a few moments of each animation that they are playing.
    fn bounds_in_motion(&self) -> Option<Aabb> {
        let mut bounds = self.prop_bounds()?;
        let mut bounds_of_clips = HashMap::new();
        for index in self.script.playing.indices() {
            let instance = &self.props[index];
            let Prop { model, frame, .. } = instance.prop;
            if instance.is_shown
                && let Some(rigged) = &self.model(model).rigged
                && let Some(clip) = rigged.rig.clip_at(frame)
            {
                let in_model =
                    bounds_of_clips.entry([model.0, clip]).or_insert_with(|| rigged.rig.bounds_of_clip(clip));
                bounds = bounds.merge(in_model.placed(&instance.to_world));
            }
        }
        Some(bounds)
    }
}

/// The unit vector with a yaw and a pitch in degrees.
fn direction_of(yaw: f32, pitch: f32) -> Vec3 {
    let heading = Vec2::from_angle(yaw.to_radians());
    (heading * pitch.to_radians().cos()).extend(pitch.to_radians().sin())
}
