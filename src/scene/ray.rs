//! Rays. `cast.rs` has the intersection tests.

use glam::{Vec2, Vec3};

use super::Scene;
use crate::math::Point;
use crate::probe::Overrides;
use crate::view::{Camera, CameraView};

/// A ray for [`Scene::cast_ray`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The point where the ray starts, in world space.
    pub origin: [f32; 3],
    /// The ray's direction, which can have any length.
    pub direction: [f32; 3],
    /// How far the ray goes, in world units. By default there is no limit.
    pub range: f32,
    /// Whether the ray passes through the transparent pixels of a sprite, as it does by default. If not, it hits the sprite's
    /// whole rectangle.
    pub through_holes: bool,
    /// Whether the ray goes on through portals in walls, floors and ceilings, and past horizons, as it does by default. If
    /// not, it hits them as bodies do.
    pub through_portals: bool,
    /// Whether mirrors reflect the ray, as they do by default. A bullet should rather hit them.
    pub reflects: bool,
    /// The view axis of the camera that the ray came from. Sprites face that, as they do on the screen.
    pub(crate) view_axis: Option<Vec3>,
}

impl Ray {
    /// A ray with no limit to its range.
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        Self {
            origin,
            direction,
            range: f32::INFINITY,
            through_holes: true,
            through_portals: true,
            reflects: true,
            view_axis: None,
        }
    }

    /// A ray that starts at one point and ends at another. Mirrors and linked portals are walls to it.
    pub fn between(from: [f32; 3], to: [f32; 3]) -> Self {
        let direction = Vec3::from(to) - Vec3::from(from);
        Self {
            range: direction.length(),
            through_portals: false,
            reflects: false,
            ..Self::new(from, direction.into())
        }
    }

    /// The ray through the middle of a camera's picture. Its direction is a unit vector.
    #[doc(alias = "forward", alias = "aim", alias = "crosshair")]
    pub fn from_camera(camera: &Camera) -> Self {
        let heading = Vec2::from_angle(camera.yaw.to_radians());
        let [cos_pitch, sin_pitch] = Vec2::from_angle(camera.pitch.to_radians()).to_array();
        let direction = (heading * cos_pitch).extend(sin_pitch);
        Self::new(camera.position, direction.into())
    }
}

impl Scene {
    /// The ray through a point of a camera's picture, which has a `size` in pixels. The top left pixel covers 0 to 1, so
    /// its centre is `[0.5, 0.5]`. The ray's direction is a unit vector. From a third-person camera it
    /// can hit [`Target::Visitor`](super::Target::Visitor), so filter that out.
    #[doc(alias = "unproject", alias = "pick")]
    pub fn pixel_ray(&self, camera: &Camera, size: [usize; 2], point: [f32; 2]) -> Ray {
        /// No point of a map is farther than this from the origin along any axis.
        const MAP_LIMIT: f32 = 32_767.0;

        let [width, height] = size;
        let view = CameraView::new(camera, width, height, self.tilt(), &Overrides::default());
        let direction = view.ray(point.into()).normalize_or_zero();
        let mut eye = view.eye;
        if self.has_sectors() && eye.abs().max_element() < MAP_LIMIT {
            // A map is drawn from a point of its lattice, so the ray starts there too.
            let place = Point::nearest(eye.truncate()).on_lattice().as_vec2() / Point::LATTICE as f32;
            eye = place.extend(eye.z);
        }
        Ray { view_axis: Some(view.forward), ..Ray::new(eye.into(), direction.into()) }
    }
}
