//! Collision with slabs.
//!
//! A slab that a body can step onto is a floor. Any other is a ceiling, and if that is too low, its edges are walls.

use super::body::Body;
use super::clearance::{Clearance, ClearanceFace, touching_distance};
use super::colliders::{Collider, ColliderOwner};
use crate::map::Map;
use crate::math::Fixed;
use crate::scene::{SlabId, Target};

/// The indices of the solid slabs whose bounding boxes are near a body.
pub fn near(map: &Map, body: &Body) -> Vec<usize> {
    let area = body.place.square(Fixed::from_num(2.0 * body.radius));
    map.slabs_within(area).filter(|&index| map.slabs[index].is_solid()).collect()
}

/// A slab, at the point of it that is nearest to a body.
struct SlabContact {
    /// The distance on the plan from the body's centre. It is 0 if the slab is under or over the centre.
    distance: f64,
    bottom: Fixed,
    top: Fixed,
    /// Whether the body can step onto the top.
    is_floor: bool,
}

impl SlabContact {
    fn new(map: &Map, index: usize, body: &Body) -> Self {
        let slab = &map.slabs[index];
        let nearest = slab.nearest(map, body.place.to_dvec2());
        let heights = slab.heights_at(map, nearest);
        // A slope has risen by a little more than it had where the body last stood, even if the body climbs no steps.
        let slack = if map.sectors[slab.sector].is_level() { 0.0 } else { body.radius / 2.0 };
        Self {
            distance: nearest.distance(body.place.to_dvec2()),
            bottom: heights.floor,
            top: heights.ceiling,
            is_floor: heights.ceiling.saturating_sub(body.feet) <= body.step_height.max(slack),
        }
    }
}

/// Raises a clearance's floor to the tops of the `slabs` that a body touches, and lowers its ceiling to their bottoms.
pub fn narrow(clearance: &mut Clearance, map: &Map, slabs: &[usize], body: &Body) {
    // The slabs that are under or over its centre come first, and then those that only its rim touches.
    for is_at_rim in [false, true] {
        for &index in slabs {
            let contact = SlabContact::new(map, index, body);
            if is_at_rim == (contact.distance > 0.0) && contact.distance < touching_distance(body) {
                narrow_by_slab(clearance, map, index, contact);
            }
        }
    }
}

fn narrow_by_slab(clearance: &mut Clearance, map: &Map, index: usize, contact: SlabContact) {
    let sector = map.sectors[map.slabs[index].sector];
    let face =
        |plane| ClearanceFace { owner: Some(Target::Slab(SlabId(index))), gradient: map.gradient(plane) };
    // At the top of a ramp, a body follows the ramp and does not hang from the edge by its rim.
    let is_on_ramp = contact.distance > 0.0
        && clearance.floor_face.is_sloped()
        && contact.top.saturating_sub(clearance.floor) <= contact.distance;

    if contact.is_floor && contact.top > clearance.floor && !is_on_ramp {
        clearance.floor = contact.top;
        clearance.floor_face = face(sector.ceiling_plane());
    } else if !contact.is_floor && contact.bottom < clearance.ceiling {
        clearance.ceiling = contact.bottom;
        clearance.ceiling_face = face(sector.floor_plane());
    }
}

/// The walls that a slab has for a body, if the body can pass neither over it nor under it.
pub fn outline(map: &Map, index: usize, body: &Body) -> Vec<Collider> {
    let contact = SlabContact::new(map, index, body);
    let passes_under = contact.bottom.saturating_sub(body.feet) >= body.present_height();
    let is_inside = contact.distance == 0.0;
    if contact.is_floor || passes_under || is_inside {
        return Vec::new();
    }

    let owner = ColliderOwner::Object(Target::Slab(SlabId(index)));
    let edges = map.slabs[index].edges(map).map(|ends| Collider { ends, radius: 0.0, pushes: false, owner });
    edges.filter(|edge| edge.distance(body.place.to_dvec2()) < 2.0 * f64::from(body.radius)).collect()
}
