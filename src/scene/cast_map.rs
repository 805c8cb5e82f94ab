//! Where a ray meets a map's walls, floors, ceilings and slabs.

use glam::{DVec3, I64Vec2, Vec3};

use super::{Hit, Ray, Scene, SectorId, SlabId, Target};
use crate::map::{
    Backdrop, FlatPortal, FlatTexture, Link, Map, MapSector, Plane, Slope, WallNumber, box_around,
};
use crate::math::{Point, crossing, sort_by};

/// Lines and slabs are looked for this far to each side of a ray, in map units.
const SEARCH_MARGIN: f64 = 1.0;

/// A straight part of a ray, in the precision that a map needs.
#[derive(Clone, Copy)]
pub struct RaySegment {
    pub origin: DVec3,
    /// The ray's direction, as a unit vector.
    pub direction: DVec3,
    pub length: f64,
}

impl RaySegment {
    fn point_at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The box on the lattice around the segment, with a `margin` in map units.
    pub fn bounds(self, margin: f64) -> [I64Vec2; 2] {
        let start = self.origin.truncate();
        let end = self.point_at(self.length).truncate();
        let corners = [start.min(end) - margin, start.max(end) + margin];
        box_around(corners.into_iter().map(|corner| Point::nearest(corner).on_lattice()))
    }
}

/// A hit whose position is not yet filled in.
#[derive(Clone, Copy)]
pub struct MapHit<'a> {
    pub hit: Hit,
    /// The link that the ray goes into there, if any.
    pub link: Option<&'a Link>,
    /// The portal in a floor or a ceiling that it goes into there, if any.
    pub flat_portal: Option<FlatPortal>,
}

impl From<Hit> for MapHit<'_> {
    fn from(hit: Hit) -> Self {
        Self { hit, link: None, flat_portal: None }
    }
}

impl MapHit<'_> {
    /// Whether the ray goes on from here, in another part of the map.
    pub fn leads_on(&self) -> bool {
        self.link.is_some() || self.flat_portal.is_some()
    }
}

/// A place where a ray crosses a line on the plan.
#[derive(Clone, Copy)]
struct WallCut {
    distance: f64,
    /// The side of the line that faces the ray.
    wall: WallNumber,
}

/// A place where a ray meets a floor, a ceiling or a flat face of a slab.
struct PlaneCut {
    distance: f64,
    normal: Vec3,
}

/// The side that a plane is seen from.
#[derive(Clone, Copy)]
enum SeenFrom {
    Above,
    Below,
}

/// The sector that a stretch of a ray is over or under, with any ceiling that it inherits there.
#[derive(Clone, Copy)]
struct SectorOnRay {
    id: SectorId,
    sector: MapSector,
}

impl SectorOnRay {
    fn at(map: &Map, point: DVec3) -> Option<Self> {
        let (index, sector) = map.sloped_sector_at(Point::nearest(point.truncate()))?;
        Some(Self { id: SectorId(index), sector })
    }

    fn has_sky(self) -> bool {
        self.sector.ceiling_flat == FlatTexture::Sky
    }

    fn is_above_ceiling(self, map: &Map, point: DVec3) -> bool {
        point.z > map.height_at(self.sector.ceiling_plane(), point.truncate())
    }

    /// Whether a point is above the height of this sector's sky.
    fn is_in_sky(self, map: &Map, point: DVec3) -> bool {
        self.has_sky() && self.is_above_ceiling(map, point)
    }

    /// Whether a ray that comes to a point from the `previous` sector is in this sector's open space there.
    fn admits(self, map: &Map, point: DVec3, previous: Option<Self>) -> bool {
        let is_above_floor = point.z >= map.height_at(self.sector.floor_plane(), point.truncate());
        // There is no wall between two skies, so a ray can come in above the height of one.
        let is_between_skies = self.has_sky() && previous.is_none_or(Self::has_sky);
        is_above_floor && (is_between_skies || !self.is_above_ceiling(map, point))
    }

    /// A `hit` on the floor or the ceiling, with the portal that the ray goes into there. `None` if it passes the flat by.
    fn meet_flat(
        self,
        map: &Map,
        ray: &Ray,
        hit: Hit,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<MapHit<'static>> {
        let is_floor = matches!(hit.target, Target::Floor(_));
        let flat = if is_floor { self.sector.floor_flat } else { self.sector.ceiling_flat };
        let flat_portal = match flat {
            FlatTexture::Styled(_, style) if ray.through_portals => {
                map.flat_styles[usize::from(style)].portal
            }
            _ => None,
        };
        let map_hit = MapHit { flat_portal, ..hit.into() };
        if map_hit.leads_on() || can_hit(hit.target) { Some(map_hit) } else { None }
    }

    /// The hits on the floor and on the ceiling, from distance `start` to `end` along a ray. The sky is never hit.
    fn cast_at_flats(self, map: &Map, segment: RaySegment, start: f64, end: f64) -> [Option<Hit>; 2] {
        let cast_at_flat = |target: Target, flat: FlatTexture, plane: Plane, seen_from: SeenFrom| {
            let cut = cross_plane(map, plane, seen_from, segment)?;
            let is_hit = flat != FlatTexture::Sky && (start..=end).contains(&cut.distance);
            if is_hit { Some(Hit::new(target, cut.distance as f32, cut.normal)) } else { None }
        };
        let Self { id, sector } = self;
        let floor = cast_at_flat(Target::Floor(id), sector.floor_flat, sector.floor_plane(), SeenFrom::Above);
        let ceiling =
            cast_at_flat(Target::Ceiling(id), sector.ceiling_flat, sector.ceiling_plane(), SeenFrom::Below);
        [floor, ceiling]
    }
}

impl Scene {
    /// The map's lines cut the ray into stretches, each within one sector. The ray stops where it is no longer between a
    /// sector's floor and ceiling.
    pub(super) fn cast_at_map(
        &self,
        ray: &Ray,
        segment: RaySegment,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<MapHit<'_>> {
        let map = self.map_with_sectors()?;
        let mut cuts = WallCuts::new(map, segment);

        // The sector whose open space the last stretch was in.
        let mut previous: Option<SectorOnRay> = None;
        // Whether the ray has left that sector through a floor or a ceiling that it may not hit.
        let mut has_left = false;
        // The cut at which the stretch starts. The first stretch has none.
        let mut entry: Option<WallCut> = None;
        loop {
            let exit = cuts.next();
            let start = entry.map_or(0.0, |cut| cut.distance);
            let end = exit.map_or(segment.length, |cut| cut.distance);
            let point = segment.point_at(start);

            let next = SectorOnRay::at(map, segment.point_at(end.midpoint(start)));
            let entered = next.filter(|next| next.admits(map, point, previous));

            if let Some(front) = previous
                && let Some(WallCut { wall, .. }) = entry
            {
                // A link stops the ray even where a moving sector sticks through it.
                let link = map.link_of(wall);
                let is_stopped = entered.is_none() || link.is_some();

                // A backdrop is not there for a ray that looks through portals. A moving sector may cover it.
                let is_uncovered = next.is_none_or(|next| next.sector.polyobject.is_none());
                let backdrop = map.side(wall).and_then(|side| side.backdrop);
                match backdrop.filter(|_| ray.through_portals && link.is_none() && is_uncovered) {
                    Some(Backdrop::Horizon) => {
                        // If two slopes meet beyond the line, the ceiling goes on, as in the picture.
                        let [floor, ceiling] = front.cast_at_flats(map, segment, start, segment.length);
                        return front.meet_flat(map, ray, ceiling.or(floor)?, can_hit);
                    }
                    Some(Backdrop::Sky(_)) if next.is_none() => return None,
                    _ => {}
                }

                // Above the height of a sky, the sky hides every wall, and also the way in under a higher ceiling.
                let has_ceiling_behind = next.is_some_and(|next| !next.has_sky());
                if front.is_in_sky(map, point) && (is_stopped || has_ceiling_behind) {
                    return None;
                }
                if is_stopped && !has_left {
                    let back = if link.is_some() { None } else { next.map(|next| next.id) };
                    let target = Target::Wall(front.id, back);
                    let link = link.filter(|link| goes_into(map, link, ray, point));
                    if link.is_some() || can_hit(target) {
                        let hit = Hit::new(target, start as f32, normal_of(map, wall));
                        return Some(MapHit {
                            hit: Hit { wall: self.wall_id(wall), ..hit },
                            link,
                            flat_portal: None,
                        });
                    }
                }
            }

            if let Some(sector) = entered {
                let flat_hits = sector.cast_at_flats(map, segment, start, end).into_iter().flatten();
                let flat_hit = flat_hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
                has_left = flat_hit.is_some();
                if let Some(hit) = flat_hit
                    && let Some(map_hit) = sector.meet_flat(map, ray, hit, can_hit)
                {
                    return Some(map_hit);
                }
            }
            previous = entered;
            entry = Some(exit?);
        }
    }

    /// Offers every place at which a ray enters a slab, or meets the surface of water from below.
    pub(super) fn cast_at_slabs(&self, segment: RaySegment, mut offer: impl FnMut(Hit)) {
        let map = &self.map;
        for index in map.slabs_within(segment.bounds(SEARCH_MARGIN)) {
            let slab = &map.slabs[index];
            let sector = map.sectors[slab.sector];
            let top = sector.ceiling_plane();
            let bottom = sector.floor_plane();

            if let Some(hit) = cast_at_slab_flat(map, index, top, SeenFrom::Above, DVec3::Z, segment) {
                offer(hit);
            }
            if let Some(hit) = cast_at_slab_flat(map, index, bottom, SeenFrom::Below, DVec3::NEG_Z, segment) {
                offer(hit);
            }
            // A ray that starts in the surface is above the water.
            if slab.is_water()
                && let Some(hit) = cast_at_slab_flat(map, index, top, SeenFrom::Below, DVec3::Z, segment)
                && hit.distance > 0.0
            {
                offer(hit);
            }
            for line in slab.lines.clone() {
                if let Some(hit) = cast_at_slab_wall(map, index, line, segment) {
                    offer(hit);
                }
            }
        }
    }

    /// Offers the slabs that a ray starts inside as it comes out of a link. It hits the face that the link has cut, unless
    /// it was already in a slab of the same kind.
    pub(super) fn cast_at_cut_slabs(&self, exit: &Link, origin: DVec3, mut offer: impl FnMut(Hit)) {
        let map = &self.map;
        let rise = map.transform_through(exit).rise().to_num::<f64>();
        let entrance = map.place_behind(exit, origin.truncate()).extend(origin.z + rise);
        let normal = -exit.normal.extend(0.0).as_vec3();
        for index in map.slabs_at(origin) {
            let was_in_like_slab =
                map.slabs_at(entrance).any(|earlier| map.slabs[earlier].is_like(&map.slabs[index]));
            if !was_in_like_slab {
                offer(Hit::new(Target::Slab(SlabId(index)), 0.0, normal));
            }
        }
    }
}

/// Casts a ray at the top or the bottom of a slab. `outwards` is the way out of the slab through that face.
fn cast_at_slab_flat(
    map: &Map,
    index: usize,
    plane: Plane,
    seen_from: SeenFrom,
    outwards: DVec3,
    segment: RaySegment,
) -> Option<Hit> {
    let PlaneCut { distance, normal } = cross_plane(map, plane, seen_from, segment)?;
    let point = segment.point_at(distance);
    let is_hit = (0.0..=segment.length).contains(&distance)
        && map.slabs[index].covers(map, point.truncate())
        && !map.is_seam(index, point, outwards);
    if is_hit { Some(Hit::new(Target::Slab(SlabId(index)), distance as f32, normal)) } else { None }
}

/// Casts a ray at the outside of one of a slab's lines.
fn cast_at_slab_wall(map: &Map, index: usize, line: usize, segment: RaySegment) -> Option<Hit> {
    let WallCut { distance, wall } = cross_line(map, line, segment)?;
    let point = segment.point_at(distance);
    let normal = normal_of(map, wall);
    let is_hit = map.side(wall).is_some()
        && is_between_planes(map.slabs[index].heights_at(map, point.truncate()), point.z)
        && !map.is_seam(index, point, normal.as_dvec3());
    if is_hit { Some(Hit::new(Target::Slab(SlabId(index)), distance as f32, normal)) } else { None }
}

/// The places where a ray crosses the lines of sectors, from near to far.
///
/// Most rays stop soon, and the box around a whole ray may hold every line. So the ray is searched a part at a time.
struct WallCuts<'a> {
    map: &'a Map,
    segment: RaySegment,
    /// Every cut that is nearer than this has been found.
    searched: f64,
    /// The cuts that have been found but not yet taken, from far to near.
    found: Vec<WallCut>,
}

impl<'a> WallCuts<'a> {
    fn new(map: &'a Map, segment: RaySegment) -> Self {
        Self { map, segment, searched: 0.0, found: Vec::new() }
    }

    /// Takes the nearest cut that is left.
    fn next(&mut self) -> Option<WallCut> {
        /// Cuts that are closer than this many map units count as one. A link is kept in preference to any other wall.
        const MIN_STRETCH: f64 = 1.0 / 32.0;

        let mut kept = self.take_before(f64::INFINITY)?;
        while let Some(same_cut) = self.take_before(kept.distance + MIN_STRETCH) {
            if self.map.link_of(same_cut.wall).is_some() {
                kept = same_cut;
            }
        }
        Some(kept)
    }

    /// Takes the nearest cut, if it is nearer than `limit`.
    fn take_before(&mut self, limit: f64) -> Option<WallCut> {
        while self.found.is_empty() && self.searched < limit && self.searched <= self.segment.length {
            self.search_further();
        }
        self.found.pop_if(|cut| cut.distance < limit)
    }

    fn search_further(&mut self) {
        /// The least length of a part, in map units.
        const MIN_PART: f64 = 256.0;
        /// A part is at least this share of the ray before it, so that a ray which hits nothing has few parts.
        const GROWTH: f64 = 0.25;

        let Self { map, segment, searched: start, .. } = *self;
        let end = start + MIN_PART.max(start * GROWTH);
        let part = RaySegment {
            origin: segment.point_at(start),
            length: end.min(segment.length) - start,
            ..segment
        };
        for line in map.lines_within(part.bounds(SEARCH_MARGIN)) {
            if let Some(cut) = cross_line(map, line, segment)
                && (start..end).contains(&cut.distance)
            {
                self.found.push(cut);
            }
        }
        sort_by(&mut self.found, |a, b| b.distance.total_cmp(&a.distance).then(b.wall.cmp(&a.wall)));
        self.searched = end;
    }
}

fn cross_line(map: &Map, line: usize, segment: RaySegment) -> Option<WallCut> {
    let path = [segment.origin.truncate(), segment.point_at(segment.length).truncate()];
    // Walls are drawn between lattice points. For a ray that grazes one, even that rounding matters.
    let ends = map.regions.ends(WallNumber::new(line, 0)).map(|end| end.as_dvec2() / Point::LATTICE as f64);
    let (fraction, is_from_front) = crossing(ends, path)?;
    let side = if is_from_front { 0 } else { 1 };
    Some(WallCut { distance: fraction * segment.length, wall: WallNumber::new(line, side) })
}

/// `None` unless the ray heads into the side that the plane is seen from. The distance may be negative.
fn cross_plane(map: &Map, plane: Plane, seen_from: SeenFrom, segment: RaySegment) -> Option<PlaneCut> {
    let RaySegment { origin, direction, .. } = segment;
    let gradient = map.gradient(plane);
    // This is how fast the ray rises above the plane.
    let climb = direction.z - gradient.dot(direction.truncate());
    let normal = match seen_from {
        SeenFrom::Above if climb < 0.0 => Slope::normal(gradient),
        SeenFrom::Below if climb > 0.0 => -Slope::normal(gradient),
        _ => return None,
    };
    let distance = (map.height_at(plane, origin.truncate()) - origin.z) / climb;
    Some(PlaneCut { distance, normal })
}

fn normal_of(map: &Map, wall: WallNumber) -> Vec3 {
    let [left, right] = map.ends(wall).map(Point::to_dvec2);
    (left - right).perp().normalize().extend(0.0).as_vec3()
}

/// Whether a height is from the floor to the ceiling of a level sector.
fn is_between_planes(sector: MapSector, height: f64) -> bool {
    sector.floor <= height && height <= sector.ceiling
}

/// Whether a ray that meets a link's wall at `point` goes into the link.
fn goes_into(map: &Map, link: &Link, ray: &Ray, point: DVec3) -> bool {
    let follows = if link.is_mirror() { ray.reflects } else { ray.through_portals };
    follows
        && map
            .opening_behind(link, point.truncate())
            .is_some_and(|opening| is_between_planes(opening, point.z))
}
