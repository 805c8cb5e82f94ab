//! An orbit camera, for a scene that is a single model with no floor to walk on.

use glam::{Vec2, Vec3};

use crate::play::Controls;
use crate::scene::Scene;
use crate::view::Camera;

/// The centre of the scene's bounding box, in world space. `None` if the scene has a map.
pub fn pivot(scene: &Scene) -> Option<Vec3> {
    scene.bounds().filter(|_| scene.map.is_none()).map(|[low, high]| Vec3::from(low).midpoint(high.into()))
}

/// The pivot that a visit starts with. Only a single model is orbited without being asked for.
pub fn first_pivot(scene: &Scene) -> Option<Vec3> {
    pivot(scene).filter(|_| scene.props.len() == 1)
}

/// Turning rotates the camera about the pivot. Moving forward shortens the distance by a fraction, so it suits any scale.
pub fn step(camera: Camera, pivot: Vec3, controls: &Controls, wheel: f32, seconds: f32) -> Camera {
    let yaw = camera.yaw + controls.turn + controls.right * 90.0 * seconds;
    let pitch = (camera.pitch + controls.look - controls.up * 60.0 * seconds).clamp(-89.0, 89.0);
    let distance =
        pivot.distance(camera.position.into()) * (-controls.forward * 1.2 * seconds - wheel * 0.12).exp();
    let [heading, rise] = [yaw, pitch].map(|degrees| Vec2::from_angle(degrees.to_radians()));
    let distance = distance.clamp(pivot.length() * 1e-5 + 1e-15, 1e14);
    Camera { position: (pivot - (heading * rise.x).extend(rise.y) * distance).into(), yaw, pitch, ..camera }
}
