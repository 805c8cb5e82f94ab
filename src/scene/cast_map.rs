//! Where a ray meets a map's walls, floors, ceilings and slabs.

use glam::{DVec3, Vec3};

use super::cast::area_along;
use super::{Hit, Ray, Scene, SectorId, SlabId, Target};
use crate::map::{FlatTexture, Link, Map, Plane, Sector, Slope, WallId};
use crate::math::{Point, crossing};

/// A hit whose position is not yet filled in.
#[derive(Clone, Copy)]
pub struct MapHit<'a> {
    pub hit: Hit,
    /// The mirror or the linked portal that the ray goes into there, if any.
    pub link: Option<&'a Link>,
}

impl From<Hit> for MapHit<'_> {
    fn from(hit: Hit) -> Self {
        Self { hit, link: None }
    }
}

impl Scene {
    /// The map's lines cut the ray into segments, each within one sector. The ray stops where it is no longer between a
    /// sector's floor and ceiling. `direction` is the ray's, as a unit vector.
    pub(super) fn cast_at_map(
        &self,
        ray: &Ray,
        direction: DVec3,
        length: f64,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<MapHit<'_>> {
        let (map, origin) = (self.map_with_sectors()?, Vec3::from(ray.origin).as_dvec3());
        let lines = map.lines_within(area_along(origin, direction * length, 1.0));
        let cuts = lines.filter_map(|line| cross_line(map, line, origin, direction, length));
        let mut cuts = Vec::from_iter(cuts.map(|(distance, wall)| (distance, Some(wall))));
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        cuts.dedup_by(|next, kept| {
            let is_same_cut = next.0 - kept.0 < 1.0 / 32.0;
            if is_same_cut && next.1.is_some_and(|wall| map.link_of(wall).is_some()) {
                *kept = *next;
            }
            is_same_cut
        });

        let (mut start, mut before) = ((0.0, None), None::<(SectorId, Sector)>);
        // Whether the ray has left the last segment's room through a floor or a ceiling that it may not hit.
        let mut has_left = false;
        for end in cuts.into_iter().chain([(length, None)]) {
            let room =
                map.sloped_room_at(Point::nearest((origin + direction * end.0.midpoint(start.0)).truncate()));
            let (room, point) =
                (room.map(|(index, room)| (SectorId(index), room)), origin + direction * start.0);
            let is_over = |plane| point.z > map.height_at(plane, point.truncate());
            // There is no wall between two skies, so a ray can come in above the height of one.
            let is_under_sky = before.is_none_or(|(_, front)| front.ceiling_flat == FlatTexture::Sky);
            let is_inside = room.is_some_and(|(_, room)| {
                point.z >= map.height_at(room.floor_plane(), point.truncate())
                    && (!is_over(room.ceiling_plane())
                        || room.ceiling_flat == FlatTexture::Sky && is_under_sky)
            });
            // A link stops the ray even where a moving sector sticks through it.
            let is_at_link = start.1.is_some_and(|wall| map.link_of(wall).is_some());
            // Above the height of a sky, the sky also hides the way in under a higher ceiling.
            let is_in_sky = before.is_some_and(|(_, front)| {
                front.ceiling_flat == FlatTexture::Sky && is_over(front.ceiling_plane())
            });
            let has_ceiling = room.is_some_and(|(_, room)| room.ceiling_flat != FlatTexture::Sky);
            let is_stopped = !is_inside || is_at_link || (is_in_sky && has_ceiling);
            if let Some(((id, _), wall)) = before.zip(start.1).filter(|_| is_stopped) {
                let target = Target::Wall(id, if is_at_link { None } else { room.map(|room| room.0) });
                let link = map.link_of(wall).filter(|link| goes_into(map, link, ray, point));
                if is_in_sky {
                    return None;
                } else if !has_left && (link.is_some() || can_hit(target)) {
                    let hit = Hit {
                        wall: self.wall_id(wall),
                        ..Hit::new(target, start.0 as f32, normal_of(map, wall))
                    };
                    return Some(MapHit { hit, link });
                }
            }
            if let Some((id, room)) = room.filter(|_| is_inside) {
                let floor = (Target::Floor(id), room.floor_plane(), 1.0, room.floor_flat);
                let faces = [floor, (Target::Ceiling(id), room.ceiling_plane(), -1.0, room.ceiling_flat)];
                let hits = faces.into_iter().filter(|face| face.3 != FlatTexture::Sky).filter_map(
                    |(target, plane, up, _)| {
                        let (distance, normal) = cross_plane(map, plane, up, origin, direction)?;
                        (start.0..=end.0)
                            .contains(&distance)
                            .then(|| Hit::new(target, distance as f32, normal))
                    },
                );
                let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
                has_left = hit.is_some();
                if let Some(hit) = hit.filter(|hit| can_hit(hit.target)) {
                    return Some(hit.into());
                }
            }
            (start, before) = (end, room.filter(|_| is_inside));
        }
        None
    }

    /// Every place at which a ray enters a slab, or meets the surface of water from below.
    pub(super) fn cast_at_slabs(
        &self,
        origin: DVec3,
        direction: DVec3,
        length: f64,
    ) -> impl Iterator<Item = Hit> {
        let map = &self.map;
        let point_at = move |distance: f64| origin + direction * distance;
        map.slabs_within(area_along(origin, direction * length, 1.0)).flat_map(move |index| {
            let slab = &map.slabs[index];
            let sector = slab.sectors.get(map);
            let hit_at =
                move |distance: f64, normal| Hit::new(Target::Slab(SlabId(index)), distance as f32, normal);

            // `up` is the way that the face is seen from, and `outwards` is the way out of the slab.
            let cast_at_flat = |plane: Plane, up: f32, outwards: DVec3| {
                let (distance, normal) = cross_plane(map, plane, up, origin, direction)?;
                let point = point_at(distance);
                let is_hit = (0.0..=length).contains(&distance)
                    && slab.covers(map, point.truncate())
                    && !map.is_seam(index, point, outwards);
                is_hit.then(|| hit_at(distance, normal))
            };
            let top = cast_at_flat(sector.ceiling_plane(), 1.0, DVec3::Z);
            let bottom = cast_at_flat(sector.floor_plane(), -1.0, DVec3::NEG_Z);
            // A ray that starts in the surface is above the water.
            let underside = cast_at_flat(sector.ceiling_plane(), -1.0, DVec3::Z)
                .filter(|hit| slab.is_water && hit.distance > 0.0);

            let sides = slab.lines.clone().filter_map(move |line| {
                let (distance, wall) = cross_line(map, line, origin, direction, length)?;
                let point = point_at(distance);
                let normal = normal_of(map, wall);
                let Sector { floor, ceiling, .. } = slab.heights_at(map, point.truncate());
                let is_hit = map.side(wall).is_some()
                    && floor <= point.z
                    && point.z <= ceiling
                    && !map.is_seam(index, point, normal.as_dvec3());
                is_hit.then(|| hit_at(distance, normal))
            });
            [top, bottom, underside].into_iter().flatten().chain(sides)
        })
    }

    /// The slabs that a ray starts inside as it comes out of a link. It hits the face that the link has cut, unless it was
    /// already in a slab of the same kind.
    pub(super) fn cast_at_cut_slabs(&self, exit: &Link, origin: DVec3) -> impl Iterator<Item = Hit> {
        let map = &self.map;
        let rise = map.transform_through(exit).rise().to_num::<f64>();
        let before = map.place_behind(exit, origin.truncate()).extend(origin.z + rise);
        let normal = -exit.normal.extend(0.0).as_vec3();
        map.slabs_at(origin)
            .filter(move |&index| {
                !map.slabs_at(before).any(|left| map.slabs[left].is_like(&map.slabs[index]))
            })
            .map(move |index| Hit::new(Target::Slab(SlabId(index)), 0.0, normal))
    }
}

/// The distance at which a ray crosses a line on the plan, and the wall that faces the ray.
fn cross_line(map: &Map, line: usize, origin: DVec3, direction: DVec3, length: f64) -> Option<(f64, WallId)> {
    let path = [origin, origin + direction * length].map(DVec3::truncate);
    // Walls are drawn between lattice points. For a ray that grazes one, even that rounding matters.
    let ends = map.regions.ends(WallId::new(line, 0)).map(|end| end.as_dvec2() / Point::LATTICE as f64);
    let (fraction, is_front) = crossing(ends, path)?;
    Some((fraction * length, WallId::new(line, usize::from(!is_front))))
}

/// The distance at which a ray meets the front of a plane, and the normal there. `up` is 1 if it faces up, or else -1.
fn cross_plane(map: &Map, plane: Plane, up: f32, origin: DVec3, direction: DVec3) -> Option<(f64, Vec3)> {
    // This is how fast the ray rises above the plane.
    let rate = direction.z - map.gradient(plane).dot(direction.truncate());
    let distance = (map.height_at(plane, origin.truncate()) - origin.z) / rate;
    (rate * f64::from(up) < 0.0).then(|| (distance, Slope::normal(map.gradient(plane)) * up))
}

fn normal_of(map: &Map, wall: WallId) -> Vec3 {
    let [left, right] = map.ends(wall).map(Point::to_dvec2);
    (left - right).perp().normalize().extend(0.0).as_vec3()
}

/// Whether a ray that meets a link's wall at `point` goes into the link.
fn goes_into(map: &Map, link: &Link, ray: &Ray, point: DVec3) -> bool {
    let is_open = |opening: Sector| opening.floor <= point.z && point.z <= opening.ceiling;
    let follows = if link.is_mirror() { ray.reflects } else { ray.through_portals };
    follows && map.opening_behind(link, point.truncate()).is_some_and(is_open)
}
