//! Where a ray meets meshes, voxels, sprites and the visitor, and how it goes on through mirrors and linked portals.

use glam::{DVec2, DVec3, Mat3, Vec2, Vec3};

use super::cast_map::MapHit;
use super::{Cylinder, Hit, Ray, Scene, Shape, Target};
use crate::map::{Link, PropInPortal, box_around};
use crate::math::{Point, nearest_on};

/// No two points of a map are farther apart than this.
const MAX_DISTANCE: f64 = 131_072.0;

impl Scene {
    pub(super) fn first_hit(&self, mut ray: Ray, can_hit: &dyn Fn(Target) -> bool) -> Option<Hit> {
        let (map, mut travelled) = (&self.map, 0.0);
        let mut last_exit = None;
        for links_left in (0..=Link::MAX_DEPTH).rev() {
            (ray.reflects, ray.through_portals) =
                (ray.reflects && links_left > 0, ray.through_portals && links_left > 0);
            let MapHit { hit, link } = self.straight_hit(ray, last_exit, can_hit)?;
            let Some(link) = link else { return Some(Hit { distance: travelled + hit.distance, ..hit }) };
            // It starts again just in front of the exit, so that it cannot hit that.
            let (transform, exit) = (map.transform_through(link), map.exit_of(link));
            let origin = transform.point(Vec3::from(hit.position).as_dvec3());
            let place = nearest_on(exit.ends(), origin.truncate()) + exit.normal / 128.0;
            let place = (0..64)
                .map(|step| place + exit.normal * f64::from(step) / 128.0)
                .find(|&place| map.sector_at(Point::nearest(place)).is_some())?;
            ray.origin = place.extend(origin.z).as_vec3().into();
            ray.direction = transform.direction(ray.direction.into()).into();
            ray.view_axis = ray.view_axis.map(|axis| transform.direction(axis));
            (ray.range, travelled) = (ray.range - hit.distance, travelled + hit.distance);
            last_exit = Some(exit);
        }
        None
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
        let origin = Some(Vec3::from(ray.origin)).filter(|origin| origin.is_finite() && ray.range >= 0.0)?;
        let exact = Vec3::from(ray.direction).as_dvec3().try_normalize()?;
        let (direction, length) = (exact.as_vec3(), f64::from(ray.range).min(MAX_DISTANCE));
        let of_map = self.cast_at_map(&ray, exact, length, can_hit);
        let in_portals: Vec<PropInPortal> = self.props_in_portals().collect();
        let of_copies = in_portals.iter().filter_map(|source| self.cast_at_copy(source, origin, direction));
        let of_props = (0..self.props.len()).filter_map(|index| {
            let hit = self.cast_at_prop(index, origin, direction)?;
            let point = origin + direction * hit.distance;
            let is_cut_off =
                in_portals.iter().any(|source| source.prop == index && !source.original_clip.keeps(point));
            if is_cut_off { None } else { Some(hit) }
        });
        let of_visitor = self.visitor.and_then(|visitor| cast_at_visitor(visitor, origin, direction));

        let (map, length) = (&self.map, of_map.map_or(length, |own| own.hit.distance.into()));
        let reach = 2.0 * f64::from(map.max_sprite_radius);
        let things = map.things_within(area_along(origin.as_dvec3(), exact * length, reach));
        let of_sprites = things.filter_map(|index| {
            let hit = self.cast_at_sprite(index, &ray, direction)?;
            self.limit_sprite_hit(index, hit, exit, of_map)
        });

        let of_cuts = exit.into_iter().flat_map(|exit| self.cast_at_cut_slabs(exit, origin.as_dvec3()));
        let of_slabs = self.cast_at_slabs(origin.as_dvec3(), exact, length).chain(of_cuts);

        let hits = of_props.chain(of_copies).chain(of_slabs).map(MapHit::from).chain(of_map);
        let hits =
            hits.chain(of_sprites.chain(of_visitor).map(MapHit::from)).filter(|MapHit { hit, link }| {
                hit.distance <= ray.range
                    && !self.avatar.contains(&Some(hit.target))
                    && (link.is_some() || can_hit(hit.target))
            });
        let mut first = hits.min_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance))?;
        first.hit.position = (origin + direction * first.hit.distance).into();
        Some(first)
    }

    /// A link does not cut a sprite: it is drawn whole, on the side where its origin is. So this drops a hit that is
    /// behind the ray, unless the sprite overhangs the `exit` that the ray came out of. And it brings a hit forward to the
    /// link in `of_map`, if the sprite overhangs that.
    fn limit_sprite_hit(
        &self,
        index: usize,
        hit: Hit,
        exit: Option<&Link>,
        of_map: Option<MapHit>,
    ) -> Option<Hit> {
        let map = &self.map;
        let place = map.things[index].position.to_dvec2();
        let overhangs = |link: &Link| link.is_near(place, map.max_sprite_radius.into());
        if exit.is_some_and(|exit| exit.distance_in_front(place) < 0.0) {
            return None;
        }
        if hit.distance <= 0.0 {
            return if exit.is_some_and(overhangs) { Some(Hit { distance: 0.0, ..hit }) } else { None };
        }
        match of_map {
            Some(MapHit { hit: wall, link: Some(link) }) if overhangs(link) => {
                Some(Hit { distance: hit.distance.min(wall.distance.next_down()), ..hit })
            }
            _ => Some(hit),
        }
    }

    /// A sprite is a rectangle that faces the ray, or the camera that the ray came from. In a map it stays upright.
    /// The hit may be behind the ray's origin.
    fn cast_at_sprite(&self, index: usize, ray: &Ray, direction: Vec3) -> Option<Hit> {
        let (map, origin) = (&self.map, Vec3::from(ray.origin));
        let (thing, forward) = (&map.things[index], ray.view_axis.unwrap_or(direction));
        let forward = if self.has_sectors() { forward.with_z(0.0).try_normalize()? } else { forward };
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        let feet = thing.position.to_vec2().extend(thing.feet(map));
        let distance = (feet - origin).dot(forward) / direction.dot(forward);

        let (view, offset) =
            (thing.view_from(map, Point::nearest(origin.truncate())), origin + direction * distance - feet);
        let texture = &map.textures[map.shown[view.texture as usize] as usize];
        let from_feet =
            Vec2::new(offset.dot(right), -offset.dot(right.cross(forward))) * thing.density(map, view);
        let [u, v] = (from_feet + Vec2::new(view.left.into(), view.top.into())).into();
        let is_within = (0.0..texture.width as f32).contains(&u) && (0.0..texture.height as f32).contains(&v);
        let is_hole = || {
            let column = if view.mirrored { texture.width - 1 - u as usize } else { u as usize };
            ray.through_holes && texture.texel(column, v as usize).is_hole
        };
        (is_within && !is_hole()).then(|| Hit::new(Target::Sprite(self.sprite_id(index)), distance, -forward))
    }

    /// Casts a ray at the part of a prop that reaches out of a portal's other end.
    fn cast_at_copy(&self, source: &PropInPortal, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let back = source.transform.inverse();
        let hit = self.cast_at_prop(
            source.prop,
            back.point(origin.as_dvec3()).as_vec3(),
            back.direction(direction),
        )?;
        if !source.copy_clip.keeps(origin + direction * hit.distance) {
            return None;
        }
        Some(Hit { normal: source.transform.direction(hit.normal.into()).into(), ..hit })
    }

    /// Transforms the ray to model space. Its direction is not normalised there, so distances stay in world units.
    fn cast_at_prop(&self, index: usize, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let (placed, sphere) = (&self.props[index], self.spheres[index]);
        if (sphere.centre - origin).cross(direction).length() > sphere.radius * 1.01 {
            return None;
        }
        let to_model = Mat3::from(placed.to_world.matrix3).as_dmat3().inverse();
        let [origin, direction] = [origin - Vec3::from(placed.to_world.translation), direction]
            .map(|vector| (to_model * vector.as_dvec3()).as_vec3());
        let (distance, normal, cell) = match self.shape_of(index) {
            Shape::Mesh(mesh) => mesh
                .cast(origin, direction, placed.prop.two_sided)
                .map(|(distance, normal)| (distance, normal, None))?,
            Shape::Voxels(frames) => {
                let volume = &frames[placed.prop.frame % frames.len()].volume;
                let hit = volume.cast((origin + volume.base()).into(), direction.into())?;
                (hit.distance, glam::IVec3::from(hit.normal).as_vec3(), Some(hit.cell))
            }
        };
        let normal = (to_model.transpose() * normal.as_dvec3()).normalize_or_zero().as_vec3();
        Some(Hit { cell, ..Hit::new(Target::Prop(self.prop_id(index)), distance, normal) })
    }
}

/// The box on the lattice around a segment of a ray, with a `margin` in map units.
pub(super) fn area_along(origin: DVec3, along: DVec3, margin: f64) -> [glam::I64Vec2; 2] {
    let [from, to]: [DVec2; 2] = [origin, origin + along].map(DVec3::truncate);
    box_around(
        [from.min(to) - margin, from.max(to) + margin]
            .into_iter()
            .map(|end| Point::nearest(end).on_lattice()),
    )
}

/// The ray is inside the cylinder where it is both within the circle and between the two caps.
fn cast_at_visitor(
    Cylinder { base, radius, height }: Cylinder,
    origin: Vec3,
    direction: Vec3,
) -> Option<Hit> {
    let (offset, level) = ((origin - base).truncate(), direction.truncate());
    let squared_length = level.length_squared().max(1e-12);
    let nearest = -offset.dot(level) / squared_length;
    let half_chord =
        ((radius * radius - (offset + level * nearest).length_squared()) / squared_length).sqrt();
    let [low, high] = [0.0, height].map(|cap| (base.z + cap - origin.z) / direction.z);
    let (side, cap) = (nearest - half_chord, low.min(high));
    let normal = if side > cap {
        ((offset + level * side) / radius).extend(0.0)
    } else {
        Vec3::Z * -direction.z.signum()
    };
    let is_hit =
        half_chord >= 0.0 && (0.0..=(nearest + half_chord).min(low.max(high))).contains(&side.max(cap));
    is_hit.then(|| Hit::new(Target::Visitor, side.max(cap), normal))
}
