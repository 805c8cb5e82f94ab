//! Bodies in linked portals.
//!
//! To collision, a portal is an opening like that between two rooms, and the walls beyond its exit are brought round to
//! this side. When the centre of a body crosses the portal, the whole body is moved to the exit.

use glam::DVec2;

use super::body::Body;
use super::colliders::{CollisionSegment, Owner, edges_near};
use super::collision::Opening;
use super::solid_slabs;
use crate::map::{Link, Map, Sector};
use crate::math::{Fixed, Point, nearest_on};

/// A body's centre keeps this far from the line of a portal, in map units, so that it is always clearly in a room.
const MARGIN: f64 = 1.0 / 32.0;

/// The portal that a segment of a line is part of, if a point is in front of it.
fn portal_of<'a>(map: &'a Map, edge: &CollisionSegment, point: DVec2) -> Option<&'a Link> {
    let Owner::Line(line) = edge.collider.owner else { return None };
    let links = map.lines[line].sides.iter().flatten().filter_map(|side| map.links.get(&side.link?));
    links.into_iter().find(|link| !link.is_mirror() && link.distance_in_front(point) > -0.25)
}

/// Turns the portals among the `edges` near a body into openings, and adds the edges that are beyond them.
pub fn open_portals(map: &Map, edges: &mut Vec<CollisionSegment>, body: &Body, range: Fixed) {
    let (place, mut portals) = (body.place.to_dvec2(), Vec::<&Link>::new());
    for edge in edges.iter_mut().filter(|_| !map.links.is_empty()) {
        let Some(link) = portal_of(map, edge, place) else { continue };
        let nearest = nearest_on(edge.collider.ends, place);
        // The opening of the exit, seen from the other side, is this side's.
        let (transform, mut arrived) = (map.transform_through(link), *body);
        let (there, rise) = (transform.place(nearest), transform.rise());
        (arrived.place, arrived.feet) = (Point::nearest(there), body.feet.saturating_add(rise));
        let front = map.opening_behind(map.exit_of(link), there).map(|room| {
            let mut opening = Opening::among([room]);
            solid_slabs::narrow(
                &mut opening,
                map,
                &Vec::from_iter(solid_slabs::near(map, &arrived)),
                &arrived,
            );
            Sector { floor: opening.floor, ceiling: opening.ceiling, ..room }
        });
        edge.sectors =
            front.map(|front| raised(front, -rise)).zip(map.opening_behind(link, nearest)).map(Into::into);
        edge.is_blocking = false;
        portals.extend(Some(link).filter(|link| portals.iter().all(|other| other.walls != link.walls)));
    }
    // What is behind a portal is out of reach, and what is in front of its exit takes its place.
    for link in portals
        .into_iter()
        .filter(|link| (place - link.middle.truncate()).perp_dot(link.normal).abs() < link.length / 2.0)
    {
        let (exit, transform) = (map.exit_of(link), map.transform_through(link));
        edges.retain(|edge| edge.collider.ends.iter().any(|&end| link.distance_in_front(end) > -0.5));
        let (back, beyond) =
            (transform.inverse(), edges_near(map, Point::nearest(transform.place(place)), range));
        for mut edge in beyond
            .into_iter()
            .filter(|edge| edge.collider.ends.iter().any(|&end| exit.distance_in_front(end) > 0.5))
        {
            edge.collider.ends = edge.collider.ends.map(|end| back.place(end));
            edge.sectors = edge.sectors.map(|both| both.map(|sector| raised(sector, back.rise())));
            edges.push(edge);
        }
    }
}

fn raised(sector: Sector, by: Fixed) -> Sector {
    Sector { floor: sector.floor.saturating_add(by), ceiling: sector.ceiling.saturating_add(by), ..sector }
}

/// If a body that was at `from` has reached one of the portals among `edges`, the same body at that portal's exit.
pub fn pass_through(map: &Map, edges: &[CollisionSegment], from: DVec2, body: &Body) -> Option<Body> {
    let to = body.place.to_dvec2();
    let (edge, link) = edges.iter().filter(|_| !map.links.is_empty()).find_map(|edge| {
        let link = portal_of(map, edge, from)?;
        let [left, right] = edge.collider.ends;
        let is_beside = (0.0..=(right - left).length_squared()).contains(&(to - left).dot(right - left));
        let in_front = (to - nearest_on(edge.collider.ends, to)).dot(link.normal);
        (is_beside && in_front < MARGIN && (to - from).dot(link.normal) < 0.0).then_some((edge, link))
    })?;
    let (transform, on_line) = (map.transform_through(link), nearest_on(edge.collider.ends, to));
    let depth = (on_line - to).dot(link.normal);
    let places = (1..16)
        .map(|steps| transform.place(on_line - link.normal * depth.max(f64::from(steps) * 2.0 * MARGIN)));
    let mut moved = *body;
    moved.place = places.map(Point::nearest).find(|&place| map.sector_at(place).is_some())?;
    moved.feet = body.feet.saturating_add(transform.rise());
    moved.velocity = transform.direction(body.velocity.into()).into();
    moved.portal_turn = Some(body.portal_turn.unwrap_or_default() + transform.turn());
    Some(moved)
}
