//! Rays. `cast.rs` has the intersection tests.

use glam::{Vec2, Vec3};

use super::{Hit, Scene, Target};
use crate::math::{Point, clamp_or};
use crate::view::{Camera, View};

/// A ray for [`Scene::cast_ray`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts, in world space.
    pub origin: [f32; 3],
    /// It can have any length.
    pub direction: [f32; 3],
    /// How far it goes, in world units. By default there is no limit.
    pub range: f32,
    /// Whether it passes through the transparent pixels of a sprite, as it does by default. If not, it hits the sprite's
    /// whole rectangle.
    pub through_holes: bool,
    /// Whether it goes on through linked portals, as it does by default. If not, it hits their walls.
    pub through_portals: bool,
    /// Whether mirrors reflect it, as they do by default. A bullet should rather hit them.
    pub reflects: bool,
    /// The view axis of the camera that it came from. Sprites face that, as they do on the screen.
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
        let [heading, rise] =
            [camera.yaw, camera.pitch].map(|degrees| Vec2::from_angle(degrees.to_radians()));
        Self::new(camera.position, (heading * rise.x).extend(rise.y).into())
    }
}

impl Scene {
    /// Casts a ray, and returns the first wall, floor, ceiling, slab or visible prop on it. `direction` can have any length.
    ///
    /// A ray passes through sprites, masked walls and the backs of triangles. One that reaches the sky hits nothing.
    /// [`Scene::cast_ray`] can hit sprites too.
    ///
    /// ```
    /// use finesine::Target;
    ///
    /// let scene = finesine::load::built_in();
    /// let hit = scene.cast(scene.start().position, [0.0, 0.0, -1.0]).expect("there is a floor");
    /// assert!(matches!(hit.target, Target::Floor(_)));
    /// assert_eq!(hit.distance, 41.0);
    /// ```
    #[doc(alias = "raycast", alias = "hitscan", alias = "pick")]
    pub fn cast(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<Hit> {
        self.cast_ray(Ray::new(origin, direction), is_scenery)
    }

    /// Returns the first thing on a ray for which `can_hit` is true: a wall, a floor, a ceiling, a slab, a visible prop or
    /// sprite, or the visitor.
    ///
    /// A ray passes through masked walls and the backs of triangles, and out of a visitor that it starts in. One that
    /// reaches the sky hits nothing. Neither does one with a number that is NaN, or with no direction.
    ///
    /// ```
    /// use finesine::{Ray, Target};
    ///
    /// let scene = finesine::load::built_in();
    /// let ray = Ray::from_camera(&scene.start());
    /// let hit = scene.cast_ray(ray, |target| matches!(target, Target::Wall(..))).expect("there is a wall");
    /// assert_eq!(hit.normal[2], 0.0);
    /// ```
    #[doc(alias = "raycast", alias = "hitscan")]
    pub fn cast_ray(&self, ray: Ray, can_hit: impl Fn(Target) -> bool) -> Option<Hit> {
        self.first_hit(ray, &can_hit)
    }

    /// Whether no wall, floor, ceiling, solid slab or [solid](crate::Prop::solid) prop lies between two points. It is false
    /// if a number is not finite. For another rule, use [`Ray::between`] with [`Scene::cast_ray`].
    pub fn line_of_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        let ray = Ray::between(from, to);
        ray.range.is_finite() && self.cast_ray(ray, |target| self.blocks_sight(target)).is_none()
    }

    fn blocks_sight(&self, target: Target) -> bool {
        match target {
            Target::Prop(id) => self.prop(id).solid,
            Target::Slab(id) => self.slab(id).is_some_and(|slab| !slab.water),
            _ => is_scenery(target),
        }
    }

    /// A camera that looks the same way from `distance` further back, or from nearer if something solid is in the way.
    ///
    /// Give it a [`Walker`](crate::play::Walker)'s camera for a third-person view. NaN counts as 0.
    #[doc(alias = "third person", alias = "chase camera", alias = "follow")]
    pub fn camera_behind(&self, camera: &Camera, distance: f32) -> Camera {
        /// How far the camera stays from what is in the way, in world units.
        const CLEARANCE: f32 = 4.0;
        let (back, distance) =
            (-Vec3::from(Ray::from_camera(camera).direction), clamp_or(distance, 0.0..=1e6, 0.0));
        let ray = Ray {
            range: distance + CLEARANCE,
            through_portals: false,
            reflects: false,
            ..Ray::new(camera.position, back.into())
        };
        let hit = self.cast_ray(ray, |target| self.blocks_sight(target));
        let distance = hit.map_or(distance, |hit| (hit.distance - CLEARANCE).max(0.0));
        Camera { position: (Vec3::from(camera.position) + back * distance).into(), ..*camera }
    }

    /// The ray through a point of a camera's picture, which has a `size` in pixels. The top left pixel covers 0 to 1, so
    /// its centre is `[0.5, 0.5]`. The ray's direction is a unit vector. From a third-person camera it
    /// can hit [`Target::Visitor`], so filter that out.
    #[doc(alias = "unproject", alias = "pick")]
    pub fn pixel_ray(&self, camera: &Camera, size: [usize; 2], point: [f32; 2]) -> Ray {
        let view = View::new(camera, size[0], size[1], self.tilt(), &Default::default());
        let direction = view.ray(point.into()).normalize_or_zero();
        let mut eye = view.eye;
        if self.has_sectors() && eye.abs().max_element() < 32_767.0 {
            // A map is drawn from a point of its lattice, so the ray starts there too.
            let place = Point::nearest(eye.truncate()).on_lattice().as_vec2() / Point::LATTICE as f32;
            eye = place.extend(eye.z);
        }
        Ray { view_axis: Some(view.forward), ..Ray::new(eye.into(), direction.into()) }
    }
}

fn is_scenery(target: Target) -> bool {
    !matches!(target, Target::Sprite(_) | Target::Visitor)
}
