//! Slabs: blocks in the air, such as bridges, balconies and bodies of water. ZDoom's name is 3D floors.
//!
//! A slab is stored as a sector that is solid where a room is empty. Its floor is the slab's bottom, its ceiling is the
//! slab's top, and its lines face outwards. Those lines are in no region, so a slab can cross any rooms.
//!
//! `sector/slab.rs` draws these.

use std::ops::Range;

use glam::{DVec2, I64Vec2, Vec3};

use super::{LayeredSector, Map, Sector, to_box2};
use crate::math::{Point, nearest_on};
use crate::palette::{Opacity, Rgb};

#[derive(Clone, Debug)]
pub struct Slab {
    /// Its own sector, and the room whose light it takes if it has none of its own.
    pub sectors: LayeredSector,
    /// Its lines, which come after those of all rooms and polyobjects. Each has a side only on the outside.
    pub lines: Range<usize>,
    /// The lowest and highest corner of the box around it, on the lattice.
    pub bounds: [I64Vec2; 2],
    /// Its outline cut into triangles, for its shadows.
    pub triangles: Vec<[DVec2; 3]>,
    pub opacity: Opacity,
    /// Whether bodies pass through it, at half speed.
    pub is_water: bool,
    /// The colour that is blended into the screen while the eye is in its water.
    pub tint: Rgb,
}

impl Slab {
    /// Whether a point of the plan is within its outline.
    pub fn covers(&self, map: &Map, point: DVec2) -> bool {
        let wall = map.regions.wall_to_the_west_among(Point::nearest(point).on_lattice(), self.lines.clone());
        wall.is_some_and(|wall| map.side(wall).is_none())
    }

    /// The ends of each of its lines.
    pub fn edges(&self, map: &Map) -> impl Iterator<Item = [DVec2; 2]> {
        map.lines[self.lines.clone()].iter().map(|line| line.ends.map(Point::to_dvec2))
    }

    /// The point within its outline that is nearest to `point`.
    pub fn nearest(&self, map: &Map, point: DVec2) -> DVec2 {
        let on_edges = self.edges(map).map(|ends| nearest_on(ends, point));
        let nearest = on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        nearest.filter(|_| !self.covers(map, point)).unwrap_or(point)
    }

    /// Its bottom and its top over a point, as the floor and the ceiling of a level sector.
    pub fn heights_at(&self, map: &Map, point: DVec2) -> Sector {
        map.levelled(self.sectors.get(map), point)
    }
}

impl Map {
    /// The indices of the slabs whose bounds touch a box on the lattice.
    pub fn slabs_within(&self, area: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        self.slab_boxes.touching(to_box2(area))
    }

    /// The index of the slab that a line belongs to, if any.
    pub fn slab_of_line(&self, line: usize) -> Option<usize> {
        self.slabs.partition_point(|slab| slab.lines.start <= line).checked_sub(1)
    }

    /// The water that a point is in, if any.
    pub fn water_at(&self, point: Vec3) -> Option<&Slab> {
        let place =
            Some(point).filter(|point| !self.slabs.is_empty() && point.is_finite())?.truncate().as_dvec2();
        let near = self.slabs_within([Point::nearest(place).on_lattice(); 2]).map(|index| &self.slabs[index]);
        near.filter(|slab| slab.is_water).find(|slab| {
            let Sector { floor, ceiling, .. } = slab.heights_at(self, place);
            floor <= point.z && point.z < ceiling && slab.covers(self, place)
        })
    }
}
