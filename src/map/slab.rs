//! Slabs: blocks in the air, such as bridges, balconies and bodies of water. ZDoom's name is 3D floors.
//!
//! A slab is stored as a sector that is solid where a room is empty. Its floor is the slab's bottom, its ceiling is the
//! slab's top, and its lines face outwards. Those lines are in no region, so a slab can cross any rooms.
//!
//! `sector/features/slab/` draws these.

use std::ops::Range;

use glam::{DVec2, DVec3, I64Vec2, Vec3};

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
    /// Two faces that are closer than this, in map units, are in one place.
    pub const SEAM_WIDTH: f64 = 1.0 / 16.0;

    /// Whether two slabs look like one body where they meet: both are water or solid, and both are opaque, translucent
    /// or invisible.
    pub fn is_like(&self, neighbour: &Self) -> bool {
        self.is_water == neighbour.is_water
            && self.opacity.is_opaque() == neighbour.opacity.is_opaque()
            && (self.opacity.step() == 0) == (neighbour.opacity.step() == 0)
    }

    /// Its bounds, with room for a neighbour whose corners are not quite on its edges.
    fn padded_bounds(&self) -> [I64Vec2; 2] {
        let margin = (Map::IN_LINE * Point::LATTICE as f64) as i64;
        [self.bounds[0] - margin, self.bounds[1] + margin]
    }

    /// Whether a point is inside it. A point of its top is not.
    pub fn contains(&self, map: &Map, point: DVec3) -> bool {
        let Sector { floor, ceiling, .. } = self.heights_at(map, point.truncate());
        floor <= point.z && point.z < ceiling && self.covers(map, point.truncate())
    }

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

    /// The indices of the slabs whose outlines hold a point of the plan.
    pub fn slabs_over(&self, place: DVec2) -> impl Iterator<Item = usize> {
        let near = self.slabs_within([Point::nearest(place).on_lattice(); 2]);
        near.filter(move |&index| self.slabs[index].covers(self, place))
    }

    /// The indices of the slabs that a point is inside.
    pub fn slabs_at(&self, point: DVec3) -> impl Iterator<Item = usize> {
        let near = self.slabs_within([Point::nearest(point.truncate()).on_lattice(); 2]);
        near.filter(move |&index| self.slabs[index].contains(self, point))
    }

    /// The water that a point is in, if any.
    pub fn water_at(&self, point: Vec3) -> Option<&Slab> {
        if self.slabs.is_empty() || !point.is_finite() {
            return None;
        }
        self.slabs_at(point.as_dvec3()).map(|index| &self.slabs[index]).find(|slab| slab.is_water)
    }

    /// Whether two slabs are bodies of water that are alike, and whose boxes touch.
    pub fn may_share_seam(&self, first: usize, second: usize) -> bool {
        let [slab, neighbour] = [first, second].map(|index| &self.slabs[index]);
        let [low, high] = slab.padded_bounds();
        let do_touch = low.cmple(neighbour.bounds[1]).all() && high.cmpge(neighbour.bounds[0]).all();
        first != second && slab.is_water && slab.is_like(neighbour) && do_touch
    }

    /// The indices of the slabs that may share a seam with a slab.
    pub fn waters_beside(&self, index: usize) -> impl Iterator<Item = usize> {
        let slab = &self.slabs[index];
        let near = slab.is_water.then(|| self.slabs_within(slab.padded_bounds()));
        near.into_iter().flatten().filter(move |&neighbour| self.may_share_seam(index, neighbour))
    }

    /// Whether a point of a slab's face is in a **seam**, where the face is left out. That is so if there is other water
    /// just outside the face, or if an earlier body of water has a face in the same place.
    pub fn is_seam(&self, index: usize, point: DVec3, outwards: DVec3) -> bool {
        let outside = point + outwards * Slab::SEAM_WIDTH;
        let inside = point - outwards * Slab::SEAM_WIDTH;
        self.waters_beside(index).any(|neighbour| {
            let water = &self.slabs[neighbour];
            water.contains(self, outside) || (neighbour < index && water.contains(self, inside))
        })
    }
}
