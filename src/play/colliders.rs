//! Colliders, which are 2D segments seen from above, and the colliders of the map's lines.

use glam::DVec2;

use crate::map::{Line, Map, MapSector, WallNumber};
use crate::math::{Fixed, Point, crossing, nearest_on};
use crate::scene::Target;
use crate::scene::mover::SectorPart;

/// In one substep, a body touches nothing that is further from its centre than this many times its radius.
pub const REACH_IN_RADII: f32 = 1.75;

/// A 2D capsule: a segment with a radius, in map units. A round obstacle is a segment of zero length.
#[derive(Clone, Copy)]
pub struct Collider {
    pub ends: [DVec2; 2],
    pub radius: f64,
    /// Whether it can move, and so push a body.
    pub pushes: bool,
    pub owner: ColliderOwner,
}

/// What a collider is part of.
#[derive(Clone, Copy)]
pub enum ColliderOwner {
    Line(usize),
    /// A slab, a prop, a sprite or the walker.
    Object(Target),
}

impl Collider {
    /// The signed distance from a point to its surface, which is negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        nearest_on(self.ends, point).distance(point) - self.radius
    }
}

fn ends_of(line: &Line) -> [DVec2; 2] {
    line.ends.map(Point::to_dvec2)
}

/// Whether a line is part of a mirror or a linked portal.
pub fn is_link(line: &Line) -> bool {
    line.sides.iter().flatten().any(|side| side.link.is_some())
}

/// The distance from a point to the nearest point of a line, in map units.
pub fn distance_to_line(line: &Line, point: Point) -> f64 {
    nearest_on(ends_of(line), point.to_dvec2()).distance(point.to_dvec2())
}

/// The indices of the lines that touch a circle. Some may be repeated.
pub fn lines_touched(map: &Map, centre: Point, radius: f32) -> impl Iterator<Item = usize> {
    let touches = move |&line: &usize| distance_to_line(&map.lines[line], centre) <= f64::from(radius);
    map.lines_near(centre, Fixed::from_num(radius)).filter(touches)
}

/// The sectors in front of a line and behind it. `None` if it has only one side, or is a polyobject's outer edge.
pub fn sectors_beside(map: &Map, line: usize) -> Option<[MapSector; 2]> {
    let [front, back] = map.sectors_beside(WallNumber::new(line, 0));
    Some([*map.sectors.get(front?)?, *map.sectors.get(back?)?])
}

/// A part of a line that has the same two sectors all along it.
pub struct CollisionSegment {
    pub collider: Collider,
    /// The sectors on its two sides, made level at the heights that they have here. `None` if one side is solid.
    pub sectors: Option<[MapSector; 2]>,
    /// Whether those heights hold only for a body that is here, as they do on a slope and in a linked portal.
    pub has_local_heights: bool,
    /// Whether it stops a body even where there is room to pass.
    pub is_blocking: bool,
    /// If it is a masked wall that stands in the air, the height of its bottom edge.
    pub foot: Option<Fixed>,
}

impl CollisionSegment {
    /// The part of a line between two `ends`, for a body at `point`.
    fn new(map: &Map, line: usize, ends: [DVec2; 2], sectors: Option<[MapSector; 2]>, point: Point) -> Self {
        let nearest = nearest_on(ends, point.to_dvec2());
        Self {
            collider: Collider {
                ends,
                radius: 0.0,
                pushes: map.is_moving(line),
                owner: ColliderOwner::Line(line),
            },
            sectors: sectors.map(|sectors| levelled(map, sectors, nearest)),
            has_local_heights: sectors.iter().flatten().any(|sector| !sector.is_level()),
            is_blocking: map.lines[line].is_blocking,
            foot: map.lines[line].anchor_at(nearest),
        }
    }
}

/// The segments within `range` of a point, and perhaps some beyond it.
pub fn segments_near(map: &Map, point: Point, range: Fixed) -> Vec<CollisionSegment> {
    let has_length = |&line: &usize| map.lines[line].ends[0] != map.lines[line].ends[1];
    let lines = lines_touched(map, point, range.to_num()).filter(has_length);

    let is_polyobject_near = map.polyobjects_within(point.square(range)).next().is_some();
    if is_polyobject_near {
        return crossing_segments(map, &lines.collect::<Vec<_>>(), point, range);
    }
    // Doom lets a body through any line that has two sides, even one that lacks the flag and is drawn solid.
    let whole_line =
        |line| CollisionSegment::new(map, line, ends_of(&map.lines[line]), sectors_beside(map, line), point);
    lines.map(whole_line).collect()
}

/// Fixed and moving lines can cross. So this splits each line at the crossings, and looks up the sectors beside each part.
fn crossing_segments(map: &Map, lines: &[usize], point: Point, range: Fixed) -> Vec<CollisionSegment> {
    /// A sector is looked for this far to each side of a segment, in map units.
    const ASIDE: f64 = 1.0 / 64.0;

    let mut segments = Vec::new();
    for &line in lines {
        let [from, to] = ends_of(&map.lines[line]);
        // A moving sector makes no hole in a mirror or a linked portal.
        if is_link(&map.lines[line]) {
            segments.push(CollisionSegment::new(map, line, [from, to], None, point));
            continue;
        }
        for cuts in cuts_along(map, [from, to], lines, point, range).windows(2) {
            let ends = [from.lerp(to, cuts[0]), from.lerp(to, cuts[1])];
            let sectors = match map.sectors_found_beside(ends, ASIDE) {
                [None, None] => continue,
                [Some(right), Some(left)] => Some([left, right]),
                _ => None,
            };
            segments.push(CollisionSegment::new(map, line, ends, sectors, point));
        }
    }
    segments
}

/// The fractions of a line at which it comes within `range` of a point, is crossed by other `lines`, and goes out of
/// range again, in order.
fn cuts_along(map: &Map, [from, to]: [DVec2; 2], lines: &[usize], point: Point, range: Fixed) -> Vec<f64> {
    /// Cuts that are closer than this many map units count as one.
    const MIN_LENGTH: f64 = 1.0 / 16.0;

    let length = from.distance(to);
    let to_nearest = nearest_on([from, to], point.to_dvec2()).distance(from);
    let first = ((to_nearest - range.to_num::<f64>()) / length).clamp(0.0, 1.0);
    let last = ((to_nearest + range.to_num::<f64>()) / length).clamp(0.0, 1.0);

    let mut cuts = vec![first, last];
    for &line in lines {
        if let Some((fraction, _)) = crossing(ends_of(&map.lines[line]), [from, to]) {
            cuts.push(fraction.clamp(first, last));
        }
    }
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| (*next - *kept) * length < MIN_LENGTH);
    cuts
}

/// The two sectors beside a line, made level at a point of it. Where a slope meets another plane with no step, the line
/// limits nothing: a body there follows the plane that its centre is over.
fn levelled(map: &Map, sectors: [MapSector; 2], point: DVec2) -> [MapSector; 2] {
    let mut level = sectors.map(|sector| map.levelled(sector, point));
    let meets_at_slope = |part: SectorPart| {
        let has_slope = sectors.iter().any(|sector| !part.plane(sector).is_level());
        has_slope && part.height(&level[0]).saturating_dist(part.height(&level[1])) < 1
    };
    let floors_meet = meets_at_slope(SectorPart::Floor);
    let ceilings_meet = meets_at_slope(SectorPart::Ceiling);

    for sector in &mut level {
        if floors_meet {
            sector.floor = Fixed::MIN;
        }
        if ceilings_meet {
            sector.ceiling = Fixed::MAX;
        }
    }
    level
}

/// A place where a path crosses a line.
pub struct LineCrossing {
    pub line: usize,
    /// The fraction of the path that comes before it.
    pub fraction: f64,
    pub is_from_front: bool,
}

/// The lines that a path crosses, in order.
pub fn lines_crossed(map: &Map, from: Point, to: Point) -> Vec<LineCrossing> {
    let path = [from.to_dvec2(), to.to_dvec2()];
    let range = Fixed::saturating_from_num(from.distance_to(to) + 2.0);

    let mut crossings = Vec::new();
    for line in map.lines_near(from, range) {
        if let Some((fraction, is_from_front)) = crossing(ends_of(&map.lines[line]), path) {
            crossings.push(LineCrossing { line, fraction, is_from_front });
        }
    }
    crossings.sort_by(|first, second| {
        first.fraction.total_cmp(&second.fraction).then(first.line.cmp(&second.line))
    });
    crossings.dedup_by_key(|crossing| crossing.line);
    crossings
}
