//! The order in which slabs are drawn. It is the same in every strip.
//!
//! Opaque slabs go from near to far, so that the z-buffer hides as much as it can of the later ones. Translucent slabs
//! follow, from far to near.
//!
//! Where two faces are in one plane, the one that is drawn first shows. That must not change as the eye moves. So a slab
//! that touches an earlier one which looks different is left out of the order by distance, and keeps the map's order.

use glam::Vec2;

use crate::map::{Map, MapSlab};
use crate::math::Point;

/// A slab's place in the order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlabOrder {
    is_translucent: bool,
    turn: SlabTurn,
    slab: usize,
}

/// When a slab is drawn, among those that are opaque or among those that are translucent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SlabTurn {
    /// The slab's distance in map units, which is negative if it is translucent.
    ByDistance(i32),
    InMapOrder,
}

impl SlabOrder {
    /// The place of slab number `index`. The first `alike_count` of the map's slabs all look the same.
    pub fn new(map: &Map, eye: Vec2, index: usize, alike_count: usize) -> Self {
        let slab = &map.slabs[index];
        let is_translucent = !slab.opacity.is_opaque();

        let is_rival = |neighbour: usize| neighbour < index && !look_alike(map, slab, &map.slabs[neighbour]);
        let turn = if index >= alike_count && map.slabs_within(slab.bounds).any(is_rival) {
            SlabTurn::InMapOrder
        } else {
            let [low, high] = slab.bounds.map(|corner| corner.as_vec2() / Point::LATTICE as f32);
            let distance = eye.max(low).min(high).distance(eye) as i32;
            SlabTurn::ByDistance(if is_translucent { -distance } else { distance })
        };
        Self { is_translucent, turn, slab: index }
    }
}

/// How many slabs at the start of the map's list look the same. Those need no search for their neighbours.
pub fn count_alike(map: &Map) -> usize {
    map.slabs.iter().take_while(|slab| look_alike(map, slab, &map.slabs[0])).count()
}

/// Whether two slabs would give the same picture where their faces are in one place.
fn look_alike(map: &Map, first: &MapSlab, second: &MapSlab) -> bool {
    let [first_sector, second_sector] = [first, second].map(|slab| &map.sectors[slab.sector]);
    let wall_texture = |slab: &MapSlab| map.lines[slab.lines.clone()].first()?.sides[0].as_ref()?.middle;

    first.opacity == second.opacity
        && first_sector.ceiling_plane() == second_sector.ceiling_plane()
        && first_sector.floor_plane() == second_sector.floor_plane()
        && first_sector.ceiling_flat == second_sector.ceiling_flat
        && first_sector.floor_flat == second_sector.floor_flat
        && first_sector.inherits_light == second_sector.inherits_light
        && first_sector.light == second_sector.light
        && wall_texture(first) == wall_texture(second)
}
