//! Finding the slabs at a point, and the seams in which two bodies of water meet.

use glam::{DVec2, DVec3, I64Vec2, Vec3};

use crate::map::data::MapSector;
use crate::map::indexed::Map;
use crate::map::regions::to_box2;
use crate::map::slab::MapSlab;
use crate::math::{Point, nearest_on};

impl MapSlab {
    /// The slab's bounds, with a margin for a neighbour whose corners are not quite on its edges.
    fn padded_bounds(&self) -> [I64Vec2; 2] {
        let margin = (Map::IN_LINE * Point::LATTICE as f64) as i64;
        let [min, max] = self.bounds;
        [min - margin, max + margin]
    }

    /// Whether a point is inside the slab. A point of its top is not.
    pub fn contains(&self, map: &Map, point: DVec3) -> bool {
        let MapSector { floor, ceiling, .. } = self.heights_at(map, point.truncate());
        floor <= point.z && point.z < ceiling && self.covers(map, point.truncate())
    }

    /// Whether a point of the plan is within the slab's outline.
    pub fn covers(&self, map: &Map, point: DVec2) -> bool {
        let wall = map.regions.wall_to_the_west_among(Point::nearest(point).on_lattice(), self.lines.clone());
        // A slab's lines have no side on the inside.
        wall.is_some_and(|wall| map.side(wall).is_none())
    }

    /// The ends of each of the slab's lines.
    pub fn edges(&self, map: &Map) -> impl Iterator<Item = [DVec2; 2]> {
        map.lines[self.lines.clone()].iter().map(|line| line.ends.map(Point::to_dvec2))
    }

    /// The point within the slab's outline that is nearest to `point`.
    pub fn nearest(&self, map: &Map, point: DVec2) -> DVec2 {
        if self.covers(map, point) {
            return point;
        }
        let distance = |candidate: &DVec2| candidate.distance_squared(point);
        let on_edges = self.edges(map).map(|ends| nearest_on(ends, point));
        on_edges.min_by(|first, second| distance(first).total_cmp(&distance(second))).unwrap_or(point)
    }

    /// The slab's bottom and top over a point, as the floor and the ceiling of a level sector.
    pub fn heights_at(&self, map: &Map, point: DVec2) -> MapSector {
        map.levelled(map.sectors[self.sector], point)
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
    pub fn water_at(&self, point: Vec3) -> Option<&MapSlab> {
        if self.slabs.is_empty() || !point.is_finite() {
            return None;
        }
        self.slabs_at(point.as_dvec3()).map(|index| &self.slabs[index]).find(|slab| slab.is_water())
    }

    /// Whether two slabs are bodies of water that are alike, and whose boxes touch.
    pub fn may_share_seam(&self, first: usize, second: usize) -> bool {
        let slab = &self.slabs[first];
        let neighbour = &self.slabs[second];
        let [min, max] = slab.padded_bounds();
        let [neighbour_min, neighbour_max] = neighbour.bounds;
        let do_touch = min.cmple(neighbour_max).all() && max.cmpge(neighbour_min).all();
        first != second && slab.is_water() && slab.is_like(neighbour) && do_touch
    }

    /// The indices of the slabs that may share a seam with a slab.
    pub fn waters_beside(&self, index: usize) -> impl Iterator<Item = usize> {
        let slab = &self.slabs[index];
        let near = if slab.is_water() { Some(self.slabs_within(slab.padded_bounds())) } else { None };
        near.into_iter().flatten().filter(move |&neighbour| self.may_share_seam(index, neighbour))
    }

    /// Whether a point of a slab's face is in a **seam**, where the face is left out. That is so if there is other water
    /// just outside the face, or if an earlier body of water has a face in the same place.
    pub fn is_seam(&self, index: usize, point: DVec3, outwards: DVec3) -> bool {
        let outside = point + outwards * MapSlab::SEAM_WIDTH;
        let inside = point - outwards * MapSlab::SEAM_WIDTH;
        self.waters_beside(index).any(|neighbour| {
            let water = &self.slabs[neighbour];
            water.contains(self, outside) || (neighbour < index && water.contains(self, inside))
        })
    }
}
