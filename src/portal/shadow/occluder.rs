//! Occluders: the parts of walls that cast shadows. Neighbours are joined where one volume can do for both.
//!
//! That is so for two that are in line. It is also so for two faces of a pillar: the chord between their far ends casts
//! the same shadow, apart from the triangle between the three, which is solid.

use glam::DVec2;

use super::caster::{Caster, ShadowEdge, ends_on_lattice, side_of};
use crate::light::ShadowVolume;
use crate::map::Map;

/// Which way the visible face of an occluder is turned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaceTurned {
    ToLight,
    /// As where a floor steps down.
    Away,
}

/// A part of a wall that casts a shadow.
#[derive(Clone, Copy)]
pub struct Occluder {
    /// The part's left and right end.
    pub ends: [DVec2; 2],
    /// The edge that the part ends at, or `None` if it has all heights.
    pub edge: Option<ShadowEdge>,
    pub face: FaceTurned,
    /// The region behind the part, if that is known to be solid.
    pub solid_region: Option<usize>,
}

impl Occluder {
    /// A sort key that puts together the occluders that may be joined, each from right to left.
    fn order(&self, caster: &Caster) -> impl Ord + use<> {
        let edge = self.edge.map(|edge| (edge.solid_side, edge.plane.height, edge.plane.slope));
        (edge, self.face, self.solid_region, caster.angle_of(self.ends[1]).to_bits())
    }

    /// Whether this occluder can be stretched to the left end of the `next` one, and stand for both.
    fn can_join(&self, caster: &Caster, next: &Self) -> bool {
        let [corner, right] = self.ends;
        let [left, next_right] = next.ends;
        let are_alike =
            self.edge == next.edge && self.face == next.face && self.solid_region == next.solid_region;
        if next_right != corner || !are_alike || !caster.is_in_front_of([left, right]) {
            return false;
        }

        let bulge = side_of([left, right], corner);
        let is_solid = |region| is_solid_triangle(caster.map, region, [left, corner, right]);
        bulge == 0.0 || (bulge > 0.0 && self.solid_region.is_some_and(is_solid))
    }
}

/// Turns some occluders into volumes, and empties their list.
pub fn add_volumes(caster: &Caster, occluders: &mut Vec<Occluder>, volumes: &mut Vec<ShadowVolume>) {
    occluders.sort_unstable_by_key(|occluder| occluder.order(caster));
    occluders.dedup_by(|next, kept| {
        let is_joined = kept.can_join(caster, next);
        if is_joined {
            kept.ends[0] = next.ends[0];
        }
        is_joined
    });
    for occluder in occluders.drain(..) {
        let volume = caster.behind(occluder.ends, occluder.edge.as_slice());
        volumes.push(match occluder.face {
            FaceTurned::ToLight => volume,
            FaceTurned::Away => volume.without_bias(),
        });
    }
}

/// Whether the triangle behind two neighbouring walls is all in their solid `region`. It is if it has none of the
/// region's other corners in it.
fn is_solid_triangle(map: &Map, region: usize, [left, corner, right]: [DVec2; 3]) -> bool {
    /// A region with more walls than this would take too long to search.
    const MAX_WALLS: usize = 64;

    let walls = map.regions.walls(region);
    if walls.len() > MAX_WALLS {
        return false;
    }
    let sides = [[left, corner], [corner, right], [right, left]];
    let is_in_triangle = |point: &DVec2| sides.iter().all(|&side| side_of(side, *point) <= 0.0);
    let corners = walls.iter().map(|&wall| ends_on_lattice(map, wall)[0]);
    corners.filter(is_in_triangle).count() == sides.len()
}
