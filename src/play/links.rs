//! Bodies in linked portals.
//!
//! To collision, a linked portal is an opening like that between two sectors, and the walls beyond its exit are brought
//! round to this side. When the centre of a body crosses the link, the whole body is moved to the exit.

use glam::DVec2;

use super::body::Body;
use super::clearance::Clearance;
use super::colliders::{ColliderOwner, CollisionSegment, is_link, segments_near};
use super::solid_slabs;
use crate::map::{Link, Map, MapSector};
use crate::math::{Fixed, Point, nearest_on};

/// A body's centre keeps this far from the line of a link, in map units, so that it is always clearly in a sector.
const MARGIN: f64 = 1.0 / 32.0;

/// The linked portal that a segment of a line is part of, if a point is in front of it.
fn link_of<'a>(map: &'a Map, segment: &CollisionSegment, point: DVec2) -> Option<&'a Link> {
    /// The walls of a link need not be quite straight, so a point on them can be this far behind its line.
    const MAX_DEPTH: f64 = 0.25;

    let ColliderOwner::Line(line) = segment.collider.owner else { return None };
    let mut links = map.lines[line].sides.iter().flatten().filter_map(|side| map.links.get(&side.link?));
    links.find(|link| link.is_passable && !link.is_mirror() && link.distance_in_front(point) > -MAX_DEPTH)
}

/// Turns the linked portals among the `segments` near a body into openings, and adds the segments that are beyond them.
pub fn open_portals(map: &Map, segments: &mut Vec<CollisionSegment>, body: &Body, range: Fixed) {
    let place = body.place.to_dvec2();
    let mut links: Vec<&Link> = Vec::new();
    for segment in segments.iter_mut() {
        let Some(link) = link_of(map, segment, place) else { continue };
        segment.sectors = sectors_at_both_ends(map, link, nearest_on(segment.collider.ends, place), body);
        segment.has_local_heights = true;
        segment.is_blocking = false;
        if links.iter().all(|known| known.walls != link.walls) {
            links.push(link);
        }
    }

    for link in links {
        let distance_from_axis = (place - link.middle.truncate()).perp_dot(link.normal).abs();
        if distance_from_axis < link.length / 2.0 {
            bring_exit_round(map, link, segments, place, range);
        }
    }
}

/// The space on this side of a `point` of a link, and the space beyond it, both with their heights on this side.
fn sectors_at_both_ends(map: &Map, link: &Link, point: DVec2, body: &Body) -> Option<[MapSector; 2]> {
    let transform = map.transform_through(link);
    let point_at_exit = transform.place(point);
    let mut arrived = *body;
    arrived.place = Point::nearest(point_at_exit);
    arrived.feet = body.feet.saturating_add(transform.rise());

    // This side's opening is the one that is behind the exit. The slabs at the exit narrow it too.
    let near = map.opening_behind(map.exit_of(link), point_at_exit)?;
    let mut clearance = Clearance::among([near]);
    solid_slabs::narrow(&mut clearance, map, &solid_slabs::near(map, &arrived), &arrived);
    let near = MapSector { floor: clearance.floor, ceiling: clearance.ceiling, ..near };

    Some([raised(near, -transform.rise()), map.opening_behind(link, point)?])
}

/// What is behind a link is out of reach, and what is in front of its exit takes its place.
fn bring_exit_round(
    map: &Map,
    link: &Link,
    segments: &mut Vec<CollisionSegment>,
    place: DVec2,
    range: Fixed,
) {
    /// A segment that is within this many map units of a link's line counts as on that line.
    const THICKNESS: f64 = 0.5;

    segments
        .retain(|segment| segment.collider.ends.iter().any(|&end| link.distance_in_front(end) > -THICKNESS));

    let exit = map.exit_of(link);
    let is_open =
        |line: usize| is_link(&map.lines[line]) || exit.walls.iter().any(|wall| wall.line() == line);
    let transform = map.transform_through(link);
    let back = transform.inverse();
    for mut segment in segments_near(map, Point::nearest(transform.place(place)), range) {
        let distances = segment.collider.ends.map(|end| exit.distance_in_front(end));
        let is_in_front = distances.iter().any(|&distance| distance > THICKNESS);
        // The entrance may have no wall beside it where the exit has one.
        let is_beside = distances.iter().all(|distance| distance.abs() <= THICKNESS)
            && matches!(segment.collider.owner, ColliderOwner::Line(line) if !is_open(line));
        if is_in_front || is_beside {
            segment.collider.ends = segment.collider.ends.map(|end| back.place(end));
            segment.sectors =
                segment.sectors.map(|sectors| sectors.map(|sector| raised(sector, back.rise())));
            segments.push(segment);
        }
    }
}

fn raised(sector: MapSector, rise: Fixed) -> MapSector {
    MapSector {
        floor: sector.floor.saturating_add(rise),
        ceiling: sector.ceiling.saturating_add(rise),
        ..sector
    }
}

/// If a body that was at `from` has reached a linked portal among the `segments`, the same body at that link's exit.
pub fn pass_through(map: &Map, segments: &[CollisionSegment], from: DVec2, body: &Body) -> Option<Body> {
    let to = body.place.to_dvec2();
    for segment in segments {
        let Some(link) = link_of(map, segment, from) else { continue };
        let [left, right] = segment.collider.ends;
        let along = right - left;
        let on_line = nearest_on(segment.collider.ends, to);

        let is_between_ends = (0.0..=along.length_squared()).contains(&(to - left).dot(along));
        let has_reached = (to - on_line).dot(link.normal) < MARGIN;
        let is_going_in = (to - from).dot(link.normal) < 0.0;
        if is_between_ends && has_reached && is_going_in {
            return moved_to_exit(map, link, on_line, body);
        }
    }
    None
}

/// A body that has crossed a link at `on_line`, as it comes out of the exit.
fn moved_to_exit(map: &Map, link: &Link, on_line: DVec2, body: &Body) -> Option<Body> {
    let transform = map.transform_through(link);
    let depth = (on_line - body.place.to_dvec2()).dot(link.normal);
    // Rounding can leave the body outside the exit's sector, so places a little further on are tried too.
    let depths = (1..16).map(|steps| depth.max(f64::from(steps) * 2.0 * MARGIN));
    let mut places = depths.map(|depth| Point::nearest(transform.place(on_line - link.normal * depth)));

    let mut moved = *body;
    moved.place = places.find(|&place| map.sector_at(place).is_some())?;
    moved.feet = body.feet.saturating_add(transform.rise());
    moved.velocity = transform.direction(body.velocity.into()).into();
    moved.link_turn = Some(body.link_turn.unwrap_or_default() + transform.turn());
    Some(moved)
}
