//! An orbit camera, for a scene that is a single model with no floor to walk on.

use glam::{Vec2, Vec3};

use crate::play::Controls;
use crate::scene::Scene;
use crate::view::Camera;

/// How fast the keys take the camera round the pivot, and over it, in degrees a second.
const YAW_SPEED: f32 = 90.0;
const PITCH_SPEED: f32 = 60.0;
/// The camera stops this many degrees above or below the pivot, just short of the poles.
const MAX_PITCH: f32 = 89.0;

/// How much the logarithm of the distance falls in a second of moving forward, and for a notch of the wheel.
const APPROACH_PER_SECOND: f32 = 1.2;
const APPROACH_PER_NOTCH: f32 = 0.12;
/// The camera stays this share of the pivot's distance from the origin away from it, or rounding would make them one point.
const MIN_RELATIVE_DISTANCE: f32 = 1e-5;
/// Between these distances, a distance's square fits in an `f32`.
const MIN_DISTANCE: f32 = 1e-15;
const MAX_DISTANCE: f32 = 1e14;

/// The centre of the scene's bounding box, in world space. `None` if the scene has a map.
pub fn pivot(scene: &Scene) -> Option<Vec3> {
    if scene.has_sectors() {
        return None;
    }
    let [low, high] = scene.bounds()?;
    Some(Vec3::from(low).midpoint(high.into()))
}

/// The pivot that the viewer starts with. Only a single model is orbited without being asked for.
pub fn first_pivot(scene: &Scene) -> Option<Vec3> {
    if scene.props.len() == 1 { pivot(scene) } else { None }
}

/// Turning rotates the camera about the pivot. Moving forward shortens the distance by a fraction, so it suits any scale.
pub fn step(camera: Camera, pivot: Vec3, controls: &Controls, wheel: f32, seconds: f32) -> Camera {
    let yaw = camera.yaw + controls.turn + controls.right * YAW_SPEED * seconds;
    let pitch = camera.pitch + controls.look - controls.up * PITCH_SPEED * seconds;
    let pitch = pitch.clamp(-MAX_PITCH, MAX_PITCH);

    let approach = controls.forward * APPROACH_PER_SECOND * seconds + wheel * APPROACH_PER_NOTCH;
    let distance = pivot.distance(camera.position.into()) * (-approach).exp();
    let nearest = pivot.length() * MIN_RELATIVE_DISTANCE + MIN_DISTANCE;
    let distance = distance.clamp(nearest, MAX_DISTANCE);

    let heading = Vec2::from_angle(yaw.to_radians());
    let (sin_pitch, cos_pitch) = pitch.to_radians().sin_cos();
    let forward = (heading * cos_pitch).extend(sin_pitch);
    let position = pivot - forward * distance;
    Camera { position: position.into(), yaw, pitch, ..camera }
}
