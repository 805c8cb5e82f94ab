//! Where a ray meets each kind of surface: walls, floors, meshes, voxels, sprites and the visitor.

use glam::{DVec2, DVec3, Mat3, Vec2, Vec3};

use super::{Cylinder, Hit, Ray, Scene, SectorId, Shape, Target};
use crate::map::{FlatTexture, Map, Sector, WallId, box_around};
use crate::math::{Point, crossing};

/// No two points of a map are farther apart than this.
const MAX_DISTANCE: f64 = 131_072.0;

impl Scene {
    pub(super) fn first_hit(&self, ray: Ray, can_hit: &dyn Fn(Target) -> bool) -> Option<Hit> {
        let origin = Some(Vec3::from(ray.origin)).filter(|origin| origin.is_finite() && ray.range >= 0.0)?;
        let exact = Vec3::from(ray.direction).as_dvec3().try_normalize()?;
        let (direction, length) = (exact.as_vec3(), f64::from(ray.range).min(MAX_DISTANCE));
        let of_map = self
            .map
            .as_ref()
            .and_then(|map| self.cast_at_map(map, origin.as_dvec3(), exact, length, can_hit));
        let of_props = (0..self.props.len()).filter_map(|index| self.cast_at_prop(index, origin, direction));
        let of_visitor = self.visitor.and_then(|visitor| cast_at_visitor(visitor, origin, direction));

        let (map, length) = (self.map_or_empty(), of_map.map_or(length, |hit| hit.distance.into()));
        let things =
            map.things_within(area_along(origin.as_dvec3(), exact * length, map.max_sprite_radius.into()));
        let of_sprites = things.filter_map(|index| self.cast_at_sprite(index, &ray, direction));

        let hits = of_props.chain(of_map).chain(of_sprites).chain(of_visitor);
        let hits = hits.filter(|hit| {
            hit.distance <= ray.range && !self.avatar.contains(&Some(hit.target)) && can_hit(hit.target)
        });
        let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(Hit { position: (origin + direction * hit.distance).into(), ..hit })
    }

    /// A sprite is a rectangle that faces the ray, or the camera that the ray came from. In a map it stays upright.
    fn cast_at_sprite(&self, index: usize, ray: &Ray, direction: Vec3) -> Option<Hit> {
        let (map, origin) = (self.map_or_empty(), Vec3::from(ray.origin));
        let (thing, forward) = (&map.things[index], ray.view_axis.unwrap_or(direction));
        let forward = if self.map.is_some() { forward.with_z(0.0).try_normalize()? } else { forward };
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        let feet = thing.position.to_vec2().extend(thing.feet(map));
        let distance = Some((feet - origin).dot(forward) / direction.dot(forward)).filter(|&at| at > 0.0)?;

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
            Shape::Mesh(mesh) => {
                mesh.cast(origin, direction).map(|(distance, normal)| (distance, normal, None))?
            }
            Shape::Voxels(frames) => {
                let volume = &frames[placed.prop.frame % frames.len()].volume;
                let hit = volume.cast((origin + volume.base()).into(), direction.into())?;
                (hit.distance, glam::IVec3::from(hit.normal).as_vec3(), Some(hit.cell))
            }
        };
        let normal = (to_model.transpose() * normal.as_dvec3()).normalize_or_zero().as_vec3();
        Some(Hit { cell, ..Hit::new(Target::Prop(self.prop_id(index)), distance, normal) })
    }

    /// The map's lines cut the ray into segments, each within one sector. The ray stops where it is no longer between a
    /// sector's floor and ceiling.
    fn cast_at_map(
        &self,
        map: &Map,
        origin: DVec3,
        direction: DVec3,
        length: f64,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<Hit> {
        let path = [origin, origin + direction * length].map(DVec3::truncate);
        let cut = |line: usize| {
            let (fraction, is_front) = crossing(map.lines[line].ends.map(Point::to_dvec2), path)?;
            Some((fraction * length, Some(WallId::new(line, usize::from(!is_front)))))
        };
        let mut cuts =
            Vec::from_iter(map.lines_within(area_along(origin, direction * length, 1.0)).filter_map(cut));
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        cuts.dedup_by(|next, kept| next.0 - kept.0 < 1.0 / 32.0);

        let (mut start, mut before) = ((0.0, None), None::<(SectorId, Sector)>);
        // Whether the ray has left the last segment's room through a floor or a ceiling that it may not hit.
        let mut has_left = false;
        for end in cuts.into_iter().chain([(length, None)]) {
            let room = map.room_at(Point::nearest((origin + direction * end.0.midpoint(start.0)).truncate()));
            let (room, height) =
                (room.map(|(index, room)| (SectorId(index), room)), origin.z + direction.z * start.0);
            let is_inside = room.is_some_and(|(_, room)| {
                height >= room.floor && (height <= room.ceiling || room.ceiling_flat == FlatTexture::Sky)
            });
            if let Some(((id, front), wall)) = before.zip(start.1).filter(|_| !is_inside) {
                let ([left, right], target) = (map.ends(wall), Target::Wall(id, room.map(|room| room.0)));
                let normal = (left.to_dvec2() - right.to_dvec2()).perp().normalize().extend(0.0).as_vec3();
                if front.ceiling_flat == FlatTexture::Sky && height > front.ceiling {
                    return None;
                } else if !has_left && can_hit(target) {
                    return Some(Hit {
                        wall: self.wall_id(wall),
                        ..Hit::new(target, start.0 as f32, normal)
                    });
                }
            }
            if let Some((id, room)) = room.filter(|_| is_inside) {
                let (target, level, surface) = if direction.z < 0.0 {
                    (Target::Floor(id), room.floor, room.floor_flat)
                } else {
                    (Target::Ceiling(id), room.ceiling, room.ceiling_flat)
                };
                let distance = (level.to_num::<f64>() - origin.z) / direction.z;
                has_left = surface != FlatTexture::Sky && (start.0..=end.0).contains(&distance);
                if has_left && can_hit(target) {
                    return Some(Hit::new(target, distance as f32, Vec3::Z * -direction.z.signum() as f32));
                }
            }
            (start, before) = (end, room.filter(|_| is_inside));
        }
        None
    }
}

/// The box on the lattice around a segment of a ray, with a `margin` in map units.
fn area_along(origin: DVec3, along: DVec3, margin: f64) -> [glam::I64Vec2; 2] {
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
