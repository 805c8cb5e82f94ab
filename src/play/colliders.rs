//! Colliders, which are 2D segments seen from above, and those of the map's lines.

use glam::DVec2;

use crate::map::{LEVEL, Line, Map, Sector, SlopeId};
use crate::math::{Fixed, Point, crossing, nearest_on};
use crate::scene::Target;

/// A 2D capsule: a segment with a radius, in map units. A round obstacle is a segment of zero length.
#[derive(Clone, Copy)]
pub struct Collider {
    pub ends: [DVec2; 2],
    pub radius: f64,
    /// Whether it can move, and so push a body.
    pub pushes: bool,
    pub owner: Owner,
}

/// What a collider is part of.
#[derive(Clone, Copy)]
pub enum Owner {
    Line(usize),
    /// A slab, a prop, a sprite or the visitor.
    Object(Target),
}

impl Collider {
    /// The signed distance from a point to its surface, which is negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        nearest_on(self.ends, point).distance(point) - self.radius
    }
}

/// The distance from a point to the nearest point of a line, in map units.
pub fn distance_to_line(line: &Line, point: Point) -> f64 {
    nearest_on(line.ends.map(Point::to_dvec2), point.to_dvec2()).distance(point.to_dvec2())
}

/// The indices of the lines that touch a circle. Some may be repeated.
pub fn lines_touched(map: &Map, centre: Point, radius: f32) -> impl Iterator<Item = usize> {
    let touches = move |&line: &usize| distance_to_line(&map.lines[line], centre) <= f64::from(radius);
    map.lines_near(centre, Fixed::from_num(radius)).filter(touches)
}

/// The sectors in front of a line and behind it. `None` if it has only one side, or is a polyobject's outer edge.
pub fn sectors_beside(map: &Map, line: usize) -> Option<[Sector; 2]> {
    let [Some(front), Some(back)] = &map.lines[line].sides else { return None };
    Some([*map.sectors.get(front.sector)?, *map.sectors.get(back.sector)?])
}

/// A part of a line that has the same two sectors all along it.
pub struct CollisionSegment {
    pub collider: Collider,
    /// The sectors on its two sides, made level at the heights that they have here. `None` if one side is solid.
    pub sectors: Option<[Sector; 2]>,
    pub is_blocking: bool,
    /// If it is a fence that stands in the air, the height of its bottom edge.
    pub foot: Option<Fixed>,
}

/// The segments within `range` of a point, and perhaps some beyond it.
pub fn edges_near(map: &Map, point: Point, range: Fixed) -> Vec<CollisionSegment> {
    let ends_of = |line: usize| map.lines[line].ends.map(Point::to_dvec2);
    let has_length = |&line: &usize| map.lines[line].ends[0] != map.lines[line].ends[1];
    let lines = lines_touched(map, point, range.to_num()).filter(has_length);
    let edge = |line: usize, ends, sectors: Option<[Sector; 2]>| CollisionSegment {
        collider: Collider { ends, radius: 0.0, pushes: map.is_moving(line), owner: Owner::Line(line) },
        sectors: sectors.map(|both| levelled(map, both, nearest_on(ends, point.to_dvec2()))),
        is_blocking: map.lines[line].is_blocking,
        foot: map.lines[line].sides[0].as_ref().and_then(|side| side.anchor),
    };
    if map.polyobjects_within(point.square(range)).next().is_none() {
        // Doom lets a player through any line that has two sides, even one that lacks the flag and is drawn solid.
        return lines.map(|line| edge(line, ends_of(line), sectors_beside(map, line))).collect();
    }

    // Fixed and moving lines can cross. So split each line at the crossings, and look up the sectors beside each piece.
    let (lines, mut edges) = (Vec::from_iter(lines), Vec::new());
    for &line in &lines {
        let [from, to] = ends_of(line);
        let (length, foot) = (from.distance(to), nearest_on([from, to], point.to_dvec2()).distance(from));
        let reach = [-1.0, 1.0].map(|way| ((foot + way * range.to_num::<f64>()) / length).clamp(0.0, 1.0));
        let crossings = lines.iter().filter_map(|&other| Some(crossing(ends_of(other), [from, to])?.0));
        let mut cuts: Vec<f64> = crossings.map(|part| part.clamp(reach[0], reach[1])).chain(reach).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|next, kept| (*next - *kept) * length < 1.0 / 16.0);
        for pair in cuts.windows(2) {
            let ends = [from.lerp(to, pair[0]), from.lerp(to, pair[1])];
            let (middle, aside) = (ends[0].midpoint(ends[1]), (to - from).perp() / length / 64.0);
            match [aside, -aside].map(|aside| Some(map.sloped_room_at(Point::nearest(middle + aside))?.1)) {
                [None, None] => {}
                [left, right] => edges.push(edge(line, ends, left.zip(right).map(Into::into))),
            }
        }
    }
    edges
}

/// The two sectors beside a line, made level at a point of it. Where a slope meets another plane with no step, the line
/// limits nothing: a body there follows the plane that its centre is over.
fn levelled(map: &Map, sectors: [Sector; 2], point: DVec2) -> [Sector; 2] {
    let [a, b] = sectors.map(|sector| map.levelled(sector, point));
    let meets = |slope: fn(&Sector) -> SlopeId, a: Fixed, b: Fixed| {
        sectors.iter().any(|sector| slope(sector) != LEVEL) && a.saturating_dist(b) < 1
    };
    let floors_meet = meets(|sector| sector.floor_slope, a.floor, b.floor);
    let ceilings_meet = meets(|sector| sector.ceiling_slope, a.ceiling, b.ceiling);
    [a, b].map(|sector| Sector {
        floor: if floors_meet { Fixed::MIN } else { sector.floor },
        ceiling: if ceilings_meet { Fixed::MAX } else { sector.ceiling },
        ..sector
    })
}

/// The lines that a path crosses, in order. Each has the fraction of the path at which it is crossed, and whether from
/// its front.
pub fn lines_crossed(map: &Map, from: Point, to: Point) -> Vec<(usize, f64, bool)> {
    let path = [from, to].map(Point::to_dvec2);
    let near = map.lines_near(from, Fixed::saturating_from_num(from.distance_to(to) + 2.0));
    let crossed = |line: usize| {
        crossing(map.lines[line].ends.map(Point::to_dvec2), path)
            .map(|(fraction, is_front)| (line, fraction, is_front))
    };
    let mut lines: Vec<_> = near.filter_map(crossed).collect();
    lines.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    lines.dedup_by_key(|line| line.0);
    lines
}
