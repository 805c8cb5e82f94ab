//! Collision with slabs.
//!
//! A slab that a body can step onto is a floor. Any other is a ceiling, and if that is too low, its edges are walls.

use glam::DVec2;

use super::body::Body;
use super::colliders::{Collider, Owner};
use super::collision::{Face, Opening, TOLERANCE};
use crate::map::{Map, Sector, Slab};
use crate::math::Fixed;
use crate::scene::{SlabId, Target};

/// The indices of the solid slabs whose bounding boxes are near a body.
pub fn near(map: &Map, body: &Body) -> impl Iterator<Item = usize> {
    map.slabs_within(body.place.square(Fixed::from_num(2.0 * body.radius)))
        .filter(|&index| !map.slabs[index].is_water)
}

/// The point of a slab that is nearest to a body, the slab's heights there, and whether the body can step onto it.
fn nearest(map: &Map, slab: &Slab, body: &Body) -> (DVec2, Sector, bool) {
    let point = slab.nearest(map, body.place.to_dvec2());
    let heights = slab.heights_at(map, point);
    // A slope has risen by a little more than it had where the body last stood, even if the body climbs no steps.
    let slack = if slab.sectors.get(map).is_level() { 0.0 } else { body.radius / 2.0 };
    (point, heights, heights.ceiling.saturating_sub(body.feet) <= body.step_height.max(slack))
}

/// Raises an opening's floor to the tops of the `slabs` that a body touches, and lowers its ceiling to their bottoms.
pub fn narrow(opening: &mut Opening, map: &Map, slabs: &[usize], body: &Body) {
    // The slabs that are under or over its centre come first, and then those that only its rim touches.
    for (is_rim, &index) in
        [false, true].into_iter().flat_map(|is_rim| slabs.iter().map(move |index| (is_rim, index)))
    {
        let ((point, heights, is_floor), own) =
            (nearest(map, &map.slabs[index], body), map.slabs[index].sectors.get(map));
        let distance = point.distance(body.place.to_dvec2());
        if is_rim != (distance > 0.0) || distance >= f64::from(body.radius) - 2.0 * TOLERANCE {
            continue;
        }
        let face = |plane| Face { owner: Some(Target::Slab(SlabId(index))), gradient: map.gradient(plane) };
        // At the top of a ramp, a body follows the ramp and does not hang from the edge by its rim.
        let is_on_ramp = is_rim
            && opening.floor_face.is_sloped()
            && heights.ceiling.saturating_sub(opening.floor) <= distance;
        if is_floor && heights.ceiling > opening.floor && !is_on_ramp {
            (opening.floor, opening.floor_face) = (heights.ceiling, face(own.ceiling_plane()));
        } else if !is_floor && heights.floor < opening.ceiling {
            (opening.ceiling, opening.ceiling_face) = (heights.floor, face(own.floor_plane()));
        }
    }
}

/// The walls that a slab has for a body, if the body can pass neither over it nor under it.
pub fn outline(map: &Map, index: usize, body: &Body) -> impl Iterator<Item = Collider> {
    let (slab, place) = (&map.slabs[index], body.place.to_dvec2());
    let (point, heights, is_floor) = nearest(map, slab, body);
    let blocks =
        !is_floor && heights.floor.saturating_sub(body.feet) < body.present_height() && point != place;
    let owner = Owner::Object(Target::Slab(SlabId(index)));
    let edges = slab.edges(map).filter(move |_| blocks).map(move |ends| Collider {
        ends,
        radius: 0.0,
        pushes: false,
        owner,
    });
    edges.filter(move |edge| edge.distance(place) < 2.0 * f64::from(body.radius))
}
