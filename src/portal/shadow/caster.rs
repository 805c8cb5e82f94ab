//! One light in a map: which walls it reaches, and the shadow volume behind a piece of one.

use glam::{DVec2, DVec3, I64Vec2};

use crate::light::{PointLight, ShadowVolume, pseudo_angle};
use crate::map::{Link, Map, MapSlab, Plane, Transform, WallNumber};
use crate::math::{Point, crossing, nearest_on};

/// A face that is turned towards the light by less than this is edge-on, and casts no shadow. The planes of its volume
/// would be made of rounding errors.
pub const EDGE_ON: f64 = 1e-6;

/// The side of an edge that is solid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolidSide {
    /// As with a step.
    Below,
    /// As with a lintel.
    Above,
}

/// The edge in which a floor or a ceiling meets a wall.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ShadowEdge {
    pub plane: Plane,
    pub solid_side: SolidSide,
}

impl ShadowEdge {
    pub fn solid_below(plane: Plane) -> Self {
        Self { plane, solid_side: SolidSide::Below }
    }

    pub fn solid_above(plane: Plane) -> Self {
        Self { plane, solid_side: SolidSide::Above }
    }

    /// The top edge and the bottom edge of a slab.
    pub fn of_slab(map: &Map, slab: &MapSlab) -> [Self; 2] {
        let sector = map.sectors[slab.sector];
        [Self::solid_below(sector.ceiling_plane()), Self::solid_above(sector.floor_plane())]
    }

    /// How far a point is on the solid side of the edge's plane. It is negative on the open side.
    pub fn depth_of(self, map: &Map, point: DVec3) -> f64 {
        let height_over_plane = point.z - map.height_at(self.plane, point.truncate());
        match self.solid_side {
            SolidSide::Below => -height_over_plane,
            SolidSide::Above => height_over_plane,
        }
    }
}

/// One light in a map.
pub struct Caster<'a> {
    pub map: &'a Map,
    /// The position of the light.
    pub position: DVec3,
    /// The distance that the light reaches.
    pub range: f64,
    /// If the light shines through a link, that link. Only what is in front of it can be in the way.
    pub link: Option<&'a Link>,
    /// The motion that takes the volumes to the link's exit, if they are needed there.
    transform: Option<Transform>,
}

impl<'a> Caster<'a> {
    /// A light that casts its shadows from `position`.
    pub fn new(map: &'a Map, position: DVec3, light: &PointLight) -> Self {
        Self { map, position, range: light.range().into(), link: None, transform: None }
    }

    /// The same light, for only the rays that go into a link, or come out of it.
    pub fn through(self, link: &'a Link) -> Self {
        Self { link: Some(link), ..self }
    }

    /// The same light, whose volumes are for a copy of it that has been moved.
    pub fn moved_by(self, transform: Transform) -> Self {
        Self { transform: Some(transform), ..self }
    }

    /// The light's place on the plan.
    pub fn place(&self) -> DVec2 {
        self.position.truncate()
    }

    /// A box on the lattice that holds all that the light reaches.
    pub fn bounds(&self) -> [I64Vec2; 2] {
        square_around(self.place(), self.range)
    }

    /// The distance on the plan from the light to a segment.
    pub fn distance_to(&self, ends: [DVec2; 2]) -> f64 {
        nearest_on(ends, self.place()).distance(self.place())
    }

    /// The pseudo-angle of a point, as seen from the light. Of a wall that faces the light, the right end comes first.
    pub fn angle_of(&self, point: DVec2) -> f32 {
        pseudo_angle((point - self.place()).as_vec2())
    }

    /// Whether the light is in front of a segment.
    pub fn is_in_front_of(&self, ends: [DVec2; 2]) -> bool {
        side_of(ends, self.place()) > EDGE_ON
    }

    /// The ends of the part of a wall that the light's rays can meet. `None` if there is none, or the wall faces away.
    #[inline]
    pub fn facing_part(&self, wall: WallNumber) -> Option<[DVec2; 2]> {
        let ends = ends_on_lattice(self.map, wall);
        if !self.is_in_front_of(ends) {
            return None;
        }
        match self.link {
            Some(link) => self.part_in_line_with(link, ends),
            None => Some(ends),
        }
    }

    /// The part of a segment that is in front of a link, and on the rays that go through it.
    fn part_in_line_with(&self, link: &Link, ends: [DVec2; 2]) -> Option<[DVec2; 2]> {
        let is_in_front = ends.iter().any(|&end| link.distance_in_front(end) > Link::TOLERANCE);
        if !is_in_front {
            return None;
        }

        let [left, right] = link.ends();
        let [first, last] = if self.is_in_front_of([left, right]) { [left, right] } else { [right, left] };
        let ends = part_in_front_of([left, right], ends)?;
        let ends = part_in_front_of([self.place(), first], ends)?;
        part_in_front_of([last, self.place()], ends).filter(|&part| self.is_in_front_of(part))
    }

    /// A point of the plan at a height, measured from the light.
    fn relative(&self, point: DVec2, height: f64) -> DVec3 {
        let point = point.extend(height);
        match self.transform {
            Some(transform) => transform.point(point) - transform.point(self.position),
            None => point - self.position,
        }
    }

    /// A point of the plan at the light's height, measured from the light.
    pub fn level_with_light(&self, point: DVec2) -> DVec3 {
        self.relative(point, self.position.z)
    }

    /// A point of the plan on a floor or a ceiling, measured from the light.
    pub fn on_plane(&self, plane: Plane, point: DVec2) -> DVec3 {
        self.relative(point, self.map.height_at(plane, point))
    }

    /// The space behind the piece of wall that is on the solid side of some `edges`. With none, it has all heights.
    pub fn behind(&self, ends: [DVec2; 2], edges: &[ShadowEdge]) -> ShadowVolume {
        let [left, right] = ends.map(|end| self.level_with_light(end));
        let mut volume = ShadowVolume::behind_wall(left, right);
        for edge in edges {
            let [left, right] = ends.map(|end| self.on_plane(edge.plane, end));
            let inside = match edge.solid_side {
                SolidSide::Below => DVec3::NEG_Z,
                SolidSide::Above => DVec3::Z,
            };
            volume = volume.within(left, right, inside);
        }
        volume
    }
}

/// A wall's left and right end, as it is drawn: between points of the lattice. [`side_of`] is exact for such points.
pub fn ends_on_lattice(map: &Map, wall: WallNumber) -> [DVec2; 2] {
    map.regions.ends(wall).map(|end| end.as_dvec2() / Point::LATTICE as f64)
}

/// A box on the lattice that holds every point within a `distance` of a place.
pub fn square_around(place: DVec2, distance: f64) -> [I64Vec2; 2] {
    [place - distance, place + distance].map(|corner| Point::nearest(corner).on_lattice())
}

/// The indices of the lines of sectors and of slabs within a box on the lattice. It may include others, and repeat some.
pub fn lines_within(map: &Map, area: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
    let slab_lines = map.slabs_within(area).flat_map(|slab| map.slabs[slab].lines.clone());
    map.lines_within(area).chain(slab_lines)
}

/// The stretches that some `lines` cut a segment into. `cuts` is the memory for the fractions at which they do so.
pub fn cut_by_lines(
    map: &Map,
    [start, end]: [DVec2; 2],
    lines: impl Iterator<Item = usize>,
    cuts: &mut Vec<f64>,
) -> impl Iterator<Item = [DVec2; 2]> {
    /// Cuts that are closer than this many map units count as one.
    const MIN_STRETCH: f64 = 1.0 / 256.0;

    cuts.clear();
    cuts.extend([0.0, 1.0]);
    for line in lines {
        if let Some((fraction, _)) = crossing(ends_on_lattice(map, WallNumber::new(line, 0)), [start, end]) {
            cuts.push(fraction);
        }
    }
    cuts.sort_unstable_by(f64::total_cmp);

    let min_fraction = MIN_STRETCH / start.distance(end);
    cuts.dedup_by(|next, kept| *next - *kept < min_fraction);
    cuts.windows(2).map(move |pair| [start.lerp(end, pair[0]), start.lerp(end, pair[1])])
}

/// A number that is positive for a point in front of a wall's line, and grows with its distance from the line.
pub fn side_of([left, right]: [DVec2; 2], point: DVec2) -> f64 {
    (point - left).perp_dot(right - left)
}

/// The part of a segment that is in front of a line, if any.
fn part_in_front_of(line: [DVec2; 2], [start, end]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let start_side = side_of(line, start);
    let end_side = side_of(line, end);
    if start_side <= 0.0 && end_side <= 0.0 {
        return None;
    }

    let cut = start.lerp(end, start_side / (start_side - end_side));
    let new_start = if start_side < 0.0 { cut } else { start };
    let new_end = if end_side < 0.0 { cut } else { end };
    Some([new_start, new_end])
}
