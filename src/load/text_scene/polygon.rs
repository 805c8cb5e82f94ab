//! The polygon of an outline: its area, its middle, and what is inside it.

use glam::DVec2;

use super::format::Outline;
use crate::math::{Box2, BoxTree, nearest_on};

/// A corner within this many world units of an edge counts as on it, because a point on a diagonal edge can rarely
/// be typed exactly.
pub const TOLERANCE: f64 = 0.125;

pub struct OutlinePolygon {
    corners: Vec<DVec2>,
    /// The bounding box of the edge that starts at each corner.
    edge_boxes: BoxTree,
    pub bounds: Box2,
    /// The signed area, which is positive if the corners run counter-clockwise.
    signed_area: f64,
}

impl OutlinePolygon {
    pub fn new(corners: Vec<DVec2>) -> Self {
        let min = corners.iter().copied().fold(DVec2::MAX, DVec2::min);
        let max = corners.iter().copied().fold(DVec2::MIN, DVec2::max);
        let edge_boxes = BoxTree::new(edges(&corners).map(|ends| box_of(ends, 0.0)));
        // This is the shoelace formula.
        let signed_area = edges(&corners).map(|[from, to]| from.perp_dot(to)).sum::<f64>() / 2.0;
        Self { corners, edge_boxes, bounds: [min, max], signed_area }
    }

    pub fn of(outline: &Outline) -> Self {
        Self::new(outline.get_ref().iter().map(|corner| corner.get_ref().0.to_dvec2()).collect())
    }

    pub fn area(&self) -> f64 {
        self.signed_area.abs()
    }

    pub fn centroid(&self) -> DVec2 {
        let moment: DVec2 = edges(&self.corners).map(|[from, to]| (from + to) * from.perp_dot(to)).sum();
        moment / (6.0 * self.signed_area)
    }

    /// Whether every corner of an `inner` polygon is inside this one or on its boundary.
    pub fn encloses(&self, inner: &Self) -> bool {
        let [min, max] = self.bounds;
        let [inner_min, inner_max] = inner.bounds;
        let is_within_bounds =
            (inner_min + TOLERANCE).cmpge(min).all() && (inner_max - TOLERANCE).cmple(max).all();
        is_within_bounds
            && inner.corners.iter().all(|&corner| self.contains(corner) || self.has_on_boundary(corner))
    }

    fn has_on_boundary(&self, point: DVec2) -> bool {
        let mut near_edges = self.edge_boxes.touching(box_of([point; 2], TOLERANCE));
        near_edges.any(|index| nearest_on(edge(&self.corners, index), point).distance(point) <= TOLERANCE)
    }

    /// The even-odd rule: a ray to the east from a point inside crosses the outline an odd number of times.
    pub fn contains(&self, point: DVec2) -> bool {
        let mut is_inside = false;
        for index in self.edge_boxes.touching([point, point.with_x(f64::MAX)]) {
            let [from, to] = edge(&self.corners, index);
            let spans_ray = (from.y > point.y) != (to.y > point.y);
            let is_left_of_edge = (to - from).perp_dot(point - from) > 0.0;
            let runs_north = to.y > from.y;
            if spans_ray && is_left_of_edge == runs_north {
                is_inside = !is_inside;
            }
        }
        is_inside
    }

    /// Any point inside it. It must have an area.
    pub fn point_inside(&self) -> DVec2 {
        let [from, to] = edge(&self.corners, 0);
        if self.signed_area > 0.0 { just_left_of(from, to) } else { just_left_of(to, from) }
    }
}

/// The ends of the edge that starts at a corner.
fn edge(corners: &[DVec2], index: usize) -> [DVec2; 2] {
    [corners[index], corners[(index + 1) % corners.len()]]
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..corners.len()).map(|index| edge(corners, index))
}

/// The box around an edge, with a `margin` on every side.
pub fn box_of([from, to]: [DVec2; 2], margin: f64) -> Box2 {
    [from.min(to) - margin, from.max(to) + margin]
}

/// A point very slightly to the left of an edge's midpoint.
pub fn just_left_of(from: DVec2, to: DVec2) -> DVec2 {
    from.midpoint(to) + (to - from).perp().normalize_or_zero() * 1e-5
}
