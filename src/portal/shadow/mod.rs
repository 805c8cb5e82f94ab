//! Finding what casts shadows: a walk through the portals, from a light instead of the eye.
//!
//! It starts in the light's region, and takes the walls that face the light from near to far. It skips those that solid
//! walls have already hidden, and goes on into the region behind each wall that light can pass. Nothing is baked, so the
//! light, the doors and the walls can all move. The price is one walk for each light in every frame.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`start`] | Where a light shines from, even if it is on a wall or a floor |
//! | [`caster`] | One light in a map: what it reaches, and the volume behind a piece of wall |
//! | [`solid_segments`] | The directions that solid walls have closed |
//! | [`walls`] | Which parts of a wall cast a shadow |
//! | [`occluder`] | Joins neighbouring parts, so that they need only one volume |
//! | [`slabs`] | The volumes of a slab |
//! | [`links`] | The volumes of a linked portal that a light shines through |

mod caster;
mod links;
mod occluder;
mod slabs;
mod solid_segments;
mod start;
#[cfg(test)]
mod tests;
mod walls;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::light::{PointLight, ShadowVolume};
use crate::map::{Link, Map, WallNumber};
use caster::{Caster, EDGE_ON};
use start::LightStart;
use walls::WallOccluders;

/// A wall that the walk has yet to look at. The nearest one comes first in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WallAhead {
    /// The bits of the wall's distance from the light. Those of positive floats are in the same order as the floats.
    distance_bits: u32,
    wall: WallNumber,
}

/// The working memory for finding the shadow volumes of a light.
#[derive(Default)]
pub struct ShadowFinder {
    /// The volumes of the latest light.
    volumes: Vec<ShadowVolume>,
    /// The regions that the current walk has entered.
    regions: Vec<usize>,
    /// For each region of the map, whether it is in that list.
    is_entered: Vec<bool>,
    walls_ahead: BinaryHeap<Reverse<WallAhead>>,
    occluders: WallOccluders,
    /// The memory for cutting a wall into stretches.
    cuts: Vec<f64>,
}

impl ShadowFinder {
    /// The volumes of a light. If the light shines out of a linked portal, `exit` is that link.
    pub fn find(&mut self, map: &Map, light: &PointLight, exit: Option<&Link>) -> &[ShadowVolume] {
        self.volumes.clear();
        self.is_entered.resize(map.regions.count(), false);
        if let Some(exit) = exit {
            self.add_through_link(map, light, exit);
        } else if let Some(start) = LightStart::near(map, light.position.as_dvec3()) {
            self.walk(&Caster::new(map, start.position, light), [start.region].into_iter());
        } else if !map.sectors.is_empty() {
            // A light that is outside the map, or inside something solid, lights nothing.
            self.volumes.push(ShadowVolume::EVERYWHERE);
        }
        &self.volumes
    }

    /// Adds the volumes of the copy of a light that is behind `exit`. There is one walk from the real light to the link
    /// that leads there, and one onwards from the exit.
    fn add_through_link(&mut self, map: &Map, copy: &PointLight, exit: &Link) {
        let entrance = map.exit_of(exit);
        let transform = map.transform_through(entrance);
        let real_position = transform.inverse().point(copy.position.as_dvec3());
        let start = LightStart::near(map, real_position)
            .filter(|start| entrance.distance_in_front(start.position.truncate()) > EDGE_ON);
        let Some(start) = start else {
            self.volumes.push(ShadowVolume::EVERYWHERE);
            return;
        };

        let before = Caster::new(map, start.position, copy).through(entrance).moved_by(transform);
        links::add_cross_section(&before, entrance, &mut self.cuts, &mut self.volumes);
        self.walk(&before, [start.region].into_iter());

        let after = Caster::new(map, transform.point(start.position), copy).through(exit);
        links::add_surroundings(&after, exit, &mut self.volumes);
        links::add_cross_section(&after, exit, &mut self.cuts, &mut self.volumes);
        self.walk(&after, exit.walls.iter().map(|&wall| map.regions.of_wall(wall)));
    }

    /// Adds the volumes of all that a light reaches from some regions.
    fn walk(&mut self, caster: &Caster, first_regions: impl Iterator<Item = usize>) {
        let map = caster.map;
        self.occluders.solid_segments.clear();
        for region in first_regions {
            self.enter(caster, region);
        }
        // Moving walls are in no region.
        for polyobject in map.polyobjects_within(caster.bounds()) {
            for wall in map.polyobjects[polyobject].lines.clone().flat_map(WallNumber::both_sides) {
                self.meet(caster, wall);
            }
        }

        while let Some(Reverse(WallAhead { wall, .. })) = self.walls_ahead.pop() {
            let is_open = self.occluders.add_wall(caster, wall, &mut self.cuts);
            if is_open && !map.is_moving(wall.line()) {
                self.enter(caster, map.regions.of_wall(wall.twin()));
            }
        }
        for region in self.regions.drain(..) {
            self.is_entered[region] = false;
        }

        occluder::add_volumes(caster, &mut self.occluders.found, &mut self.volumes);
        for slab in map.slabs_within(caster.bounds()) {
            slabs::add_volumes(caster, &map.slabs[slab], &self.occluders.solid_segments, &mut self.volumes);
        }
    }

    /// Meets the walls of a region, unless the walk has been there.
    fn enter(&mut self, caster: &Caster, region: usize) {
        if self.is_entered[region] {
            return;
        }
        self.is_entered[region] = true;
        self.regions.push(region);
        for &wall in caster.map.regions.walls(region) {
            self.meet(caster, wall);
        }
    }

    /// Puts a wall among those ahead, if it faces the light and is within its range.
    fn meet(&mut self, caster: &Caster, wall: WallNumber) {
        let Some(ends) = caster.facing_part(wall) else { return };
        let distance = caster.distance_to(ends);
        if distance < caster.range {
            self.walls_ahead.push(Reverse(WallAhead { distance_bits: (distance as f32).to_bits(), wall }));
        }
    }
}
