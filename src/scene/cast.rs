//! Casting a ray: where it meets props, sprites and the walker, and how it goes on through mirrors and portals.
//!
//! `cast_map.rs` finds where it meets the map. Nothing here is shared with drawing, so the tests check each by the other.

use glam::{DVec3, IVec3, Mat3, Vec2, Vec3};

use super::cast_map::{MapHit, RaySegment};
use super::{Cylinder, Hit, Ray, Scene, Shape, Target};
use crate::map::{FlatPortal, Island, Islands, Link, PropInLink};
use crate::math::{Point, Sphere, clamp_or, nearest_on};
use crate::view::Camera;

/// No two points of a map are farther apart than this.
const MAX_DISTANCE: f64 = 131_072.0;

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
    /// sprite, or the walker.
    ///
    /// A ray passes through masked walls and the backs of triangles, and out of a walker that it starts in. One that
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
        const MAX_SETBACK: f32 = 1e6;

        let backwards = -Vec3::from(Ray::from_camera(camera).direction);
        let mut distance = clamp_or(distance, 0.0..=MAX_SETBACK, 0.0);
        let ray = Ray {
            range: distance + CLEARANCE,
            through_portals: false,
            reflects: false,
            ..Ray::new(camera.position, backwards.into())
        };
        if let Some(hit) = self.cast_ray(ray, |target| self.blocks_sight(target)) {
            distance = (hit.distance - CLEARANCE).max(0.0);
        }
        let position = Vec3::from(camera.position) + backwards * distance;
        Camera { position: position.into(), ..*camera }
    }

    /// Follows a ray through mirrors and portals, until it hits something.
    fn first_hit(&self, mut ray: Ray, can_hit: &dyn Fn(Target) -> bool) -> Option<Hit> {
        let mut travelled = 0.0;
        let mut last_exit = None;
        for links_left in (0..=Link::MAX_DEPTH).rev() {
            if links_left == 0 {
                ray.reflects = false;
                ray.through_portals = false;
            }
            let MapHit { hit, link, flat_portal } = self.straight_hit(ray, last_exit, can_hit)?;
            travelled += hit.distance;
            ray = match (link, flat_portal) {
                (Some(link), _) => self.ray_beyond(link, ray, hit)?,
                (None, Some(portal)) => ray_beyond_flat(portal, ray, hit),
                (None, None) => return Some(Hit { distance: travelled, ..hit }),
            };
            last_exit = link.map(|link| self.map.exit_of(link));
        }
        None
    }

    /// The rest of a ray that goes into a link at `hit`. `None` if there is no sector in front of the exit.
    fn ray_beyond(&self, link: &Link, ray: Ray, hit: Hit) -> Option<Ray> {
        const STEP: f64 = 1.0 / 128.0;
        const MAX_STEPS: u32 = 64;

        let transform = self.map.transform_through(link);
        let exit = self.map.exit_of(link);
        let arrival = transform.point(Vec3::from(hit.position).as_dvec3());

        // The ray starts again just in front of the exit, so that it cannot hit that.
        let first_place = nearest_on(exit.ends(), arrival.truncate()) + exit.normal * STEP;
        let mut places = (0..MAX_STEPS).map(|steps| first_place + exit.normal * f64::from(steps) * STEP);
        let place = places.find(|&place| self.map.sector_at(Point::nearest(place)).is_some())?;
        Some(Ray {
            origin: place.extend(arrival.z).as_vec3().into(),
            direction: transform.direction(ray.direction.into()).into(),
            view_axis: ray.view_axis.map(|axis| transform.direction(axis)),
            range: ray.range - hit.distance,
            ..ray
        })
    }

    /// The first thing on a ray as far as it runs straight. That may be a link for it to go through.
    ///
    /// `exit` is the link that the ray has just come out of, if any.
    fn straight_hit(
        &self,
        ray: Ray,
        exit: Option<&Link>,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<MapHit<'_>> {
        let origin = Vec3::from(ray.origin);
        let is_valid = origin.is_finite() && ray.range >= 0.0;
        if !is_valid {
            return None;
        }
        let mut segment = RaySegment {
            origin: origin.as_dvec3(),
            direction: Vec3::from(ray.direction).as_dvec3().try_normalize()?,
            length: f64::from(ray.range).min(MAX_DISTANCE),
        };
        let direction = segment.direction.as_vec3();

        // No prop, slab or sprite need be looked for beyond the wall or the flat that stops the ray.
        let map_hit = self.cast_at_map(&ray, segment, can_hit);
        if let Some(map_hit) = map_hit {
            segment.length = map_hit.hit.distance.into();
        }

        // Of two hits at one distance, the one that is offered first wins.
        let mut nearest: Option<MapHit> = None;
        let island = self.map.island_at(segment.origin.truncate());
        let mut offer = |candidate| {
            let MapHit { hit, .. } = candidate;
            if island.is_some() && Islands::are_apart(island, self.island_of(hit.target)) {
                return;
            }
            let is_walkers_body = self.avatar.contains(&Some(hit.target));
            let counts = hit.distance <= ray.range
                && !is_walkers_body
                && (candidate.leads_on() || can_hit(hit.target));
            if counts && nearest.is_none_or(|nearest| hit.distance.total_cmp(&nearest.hit.distance).is_lt()) {
                nearest = Some(candidate);
            }
        };
        let range = map_hit.map_or(ray.range, |map_hit| map_hit.hit.distance);
        self.cast_at_props(origin, direction, range, |hit| offer(hit.into()));
        self.cast_at_slabs(segment, |hit| offer(hit.into()));
        if let Some(exit) = exit {
            self.cast_at_cut_slabs(exit, segment.origin, |hit| offer(hit.into()));
        }
        if let Some(map_hit) = map_hit {
            offer(map_hit);
        }
        let sprite_reach = 2.0 * f64::from(self.map.max_sprite_radius);
        for index in self.map.things_within(segment.bounds(sprite_reach)) {
            if let Some(hit) = self.cast_at_sprite(index, &ray, direction)
                && let Some(hit) = self.limit_sprite_hit(index, hit, exit, map_hit)
            {
                offer(hit.into());
            }
        }
        if let Some(walker) = self.walker
            && let Some(hit) = cast_at_walker(walker, origin, direction)
        {
            offer(hit.into());
        }

        let mut nearest = nearest?;
        nearest.hit.position = (origin + direction * nearest.hit.distance).into();
        Some(nearest)
    }

    /// The island of a prop, a sprite or a slab, if it is on one.
    fn island_of(&self, target: Target) -> Option<Island> {
        let position = match target {
            Target::Prop(id) => self.prop(id).position,
            Target::Sprite(id) => self.sprite(id)?.position,
            Target::Slab(id) => return self.map.islands.of_slab(id.0),
            _ => return None,
        };
        self.map.island_at(Vec3::from(position).truncate().as_dvec2())
    }

    /// A link does not cut a sprite: it is drawn whole, on the side where its origin is. So this drops a hit that is
    /// behind the ray, unless the sprite overhangs the `exit` that the ray came out of. And it brings a hit forward to the
    /// link in `map_hit`, if the sprite overhangs that.
    fn limit_sprite_hit(
        &self,
        index: usize,
        hit: Hit,
        exit: Option<&Link>,
        map_hit: Option<MapHit>,
    ) -> Option<Hit> {
        let place = self.map.things[index].position.to_dvec2();
        let overhangs = |link: &Link| link.is_near(place, self.map.max_sprite_radius.into());
        if exit.is_some_and(|exit| exit.distance_in_front(place) < 0.0) {
            return None;
        }
        if hit.distance <= 0.0 {
            return if exit.is_some_and(overhangs) { Some(Hit { distance: 0.0, ..hit }) } else { None };
        }
        match map_hit {
            Some(MapHit { hit: wall, link: Some(link), .. }) if overhangs(link) => {
                Some(Hit { distance: hit.distance.min(wall.distance.next_down()), ..hit })
            }
            _ => Some(hit),
        }
    }

    /// A sprite is a rectangle that faces the ray, or the camera that the ray came from. In a map it stays upright.
    /// The hit may be behind the ray's origin.
    fn cast_at_sprite(&self, index: usize, ray: &Ray, direction: Vec3) -> Option<Hit> {
        let map = &self.map;
        let thing = &map.things[index];
        let origin = Vec3::from(ray.origin);

        let mut forward = ray.view_axis.unwrap_or(direction);
        if self.has_sectors() {
            forward = forward.with_z(0.0).try_normalize()?;
        }
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        let up = right.cross(forward);

        // Find where the ray meets the sprite's plane.
        let feet = thing.position.to_vec2().extend(thing.feet(map));
        let distance = (feet - origin).dot(forward) / direction.dot(forward);
        let from_feet = origin + direction * distance - feet;

        // Find the texel there.
        let view = thing.view_from(map, Point::nearest(origin.truncate()));
        let texture = &map.textures[map.shown[view.texture as usize] as usize];
        let texels_from_feet = Vec2::new(from_feet.dot(right), -from_feet.dot(up)) * thing.density(map, view);
        let u = texels_from_feet.x + f32::from(view.left);
        let v = texels_from_feet.y + f32::from(view.top);
        let is_within = (0.0..texture.width as f32).contains(&u) && (0.0..texture.height as f32).contains(&v);
        if !is_within {
            return None;
        }
        let column = if view.mirrored { texture.width - 1 - u as usize } else { u as usize };
        if ray.through_holes && texture.is_see_through(texture.texel(column, v as usize)) {
            return None;
        }
        Some(Hit::new(Target::Sprite(self.sprite_id(index)), distance, -forward))
    }

    /// Offers the hit on each prop that may be within `range`. One that reaches into a linked portal is cut off there, and
    /// goes on at the other end.
    fn cast_at_props(&self, origin: Vec3, direction: Vec3, range: f32, mut offer: impl FnMut(Hit)) {
        let in_portals: Vec<PropInLink> = self.props_in_links().collect();
        for (index, &sphere) in self.spheres.iter().enumerate() {
            if !may_reach(sphere, origin, direction, range) {
                continue;
            }
            let Some(hit) = self.cast_at_prop(index, origin, direction) else { continue };
            let point = origin + direction * hit.distance;
            let is_cut_off =
                in_portals.iter().any(|cut| cut.prop == index && !cut.original_clip.keeps(point));
            if !is_cut_off {
                offer(hit);
            }
        }
        for cut in &in_portals {
            if let Some(hit) = self.cast_at_copy(cut, origin, direction) {
                offer(hit);
            }
        }
    }

    /// Casts a ray at the part of a prop that reaches out of a linked portal's other end.
    fn cast_at_copy(&self, cut: &PropInLink, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let to_original = cut.transform.inverse();
        let moved_origin = to_original.point(origin.as_dvec3()).as_vec3();
        let moved_direction = to_original.direction(direction);
        if !may_reach(self.spheres[cut.prop], moved_origin, moved_direction, f32::INFINITY) {
            return None;
        }
        let hit = self.cast_at_prop(cut.prop, moved_origin, moved_direction)?;
        if !cut.copy_clip.keeps(origin + direction * hit.distance) {
            return None;
        }
        Some(Hit { normal: cut.transform.direction(hit.normal.into()).into(), ..hit })
    }

    /// Transforms the ray to model space. Its direction is not normalised there, so distances stay in world units.
    fn cast_at_prop(&self, index: usize, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let instance = &self.props[index];
        let to_model = Mat3::from(instance.to_world.matrix3).as_dmat3().inverse();
        let from_prop = origin - Vec3::from(instance.to_world.translation);
        let model_origin = (to_model * from_prop.as_dvec3()).as_vec3();
        let model_direction = (to_model * direction.as_dvec3()).as_vec3();
        let hit_at = |distance: f32, model_normal: DVec3| {
            let normal = (to_model.transpose() * model_normal).normalize_or_zero().as_vec3();
            Hit::new(Target::Prop(self.prop_id(index)), distance, normal)
        };

        match self.shape_of(index) {
            Shape::Mesh(mesh) => {
                let mesh = self.posed(index, mesh);
                let (distance, normal) = mesh.cast(model_origin, model_direction, instance.prop.two_sided)?;
                Some(hit_at(distance, normal.as_dvec3()))
            }
            Shape::Voxels(frames) => {
                let volume = &frames[instance.prop.frame % frames.len()].volume;
                let voxel = volume.cast((model_origin + volume.base()).into(), model_direction.into())?;
                let normal = IVec3::from(voxel.normal).as_dvec3();
                Some(Hit { cell: Some(voxel.cell), ..hit_at(voxel.distance, normal) })
            }
        }
    }
}

/// Whether a ray comes to a bounding sphere within its `range`.
#[inline]
fn may_reach(sphere: Sphere, origin: Vec3, direction: Vec3, range: f32) -> bool {
    /// The sphere is enlarged by this factor, to allow for rounding.
    const MARGIN: f32 = 1.01;

    let radius = sphere.radius * MARGIN;
    let to_centre = sphere.centre - origin;
    let distance_along = to_centre.dot(direction);
    let is_in_range = distance_along + radius >= 0.0 && distance_along - radius <= range * MARGIN;
    is_in_range && to_centre.cross(direction).length() <= radius
}

fn is_scenery(target: Target) -> bool {
    !matches!(target, Target::Sprite(_) | Target::Visitor)
}

/// The ray is inside the walker's cylinder where it is both within the circle and between the two caps.
fn cast_at_walker(cylinder: Cylinder, origin: Vec3, direction: Vec3) -> Option<Hit> {
    let Cylinder { base, radius, height } = cylinder;

    // Find the distances at which the ray enters and leaves the circle, seen from above.
    let from_axis = (origin - base).truncate();
    let heading = direction.truncate();
    let heading_squared = heading.length_squared().max(1e-12);
    let to_closest = -from_axis.dot(heading) / heading_squared;
    let closest_squared = (from_axis + heading * to_closest).length_squared();
    let half_chord = ((radius * radius - closest_squared) / heading_squared).sqrt();
    if half_chord.is_nan() {
        return None;
    }
    let enters_circle = to_closest - half_chord;
    let leaves_circle = to_closest + half_chord;

    // Find the distances at which it passes the heights of the two caps.
    let to_bottom = (base.z - origin.z) / direction.z;
    let to_top = (base.z + height - origin.z) / direction.z;
    let enters_caps = to_bottom.min(to_top);
    let leaves_caps = to_bottom.max(to_top);

    let enters = enters_circle.max(enters_caps);
    let leaves = leaves_circle.min(leaves_caps);
    if !(0.0..=leaves).contains(&enters) {
        return None;
    }
    let normal = if enters_circle > enters_caps {
        ((from_axis + heading * enters_circle) / radius).extend(0.0)
    } else {
        Vec3::Z * -direction.z.signum()
    };
    Some(Hit::new(Target::Visitor, enters, normal))
}

/// The rest of a ray that goes into the portal of a floor or a ceiling at `hit`.
fn ray_beyond_flat(portal: FlatPortal, ray: Ray, hit: Hit) -> Ray {
    /// The ray starts again this far past the flat, in map units, so that it is clearly in the room there.
    const STEP: f32 = 1.0 / 32.0;
    let past_flat = Vec3::from(hit.position) - Vec3::Z * STEP.copysign(hit.normal[2]);
    Ray { origin: (past_flat + portal.offset.as_vec3()).into(), range: ray.range - hit.distance, ..ray }
}
