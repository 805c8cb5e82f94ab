//! Turning outlines into line segments, each with the outline that lies on either side of it.
//!
//! Every edge is split wherever another outline has a corner on it. Segments that two outlines share then coincide
//! exactly, and are merged. Each side of a segment belongs to the smallest outline that contains it.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec2;

use super::Source;
use super::format::Outline;
use crate::load::Error;
use crate::map::cross;
use crate::math::{Box2, BoxTree, Point, nearest_on};

pub const MAX_CORNERS: usize = 20_000;
const MAX_CUTS: usize = 200_000;
/// A corner within this many world units of an edge counts as on it, because a point on a diagonal edge can rarely
/// be typed exactly.
pub const TOLERANCE: f64 = 0.125;

pub struct Segment {
    pub ends: [Point; 2],
    /// The closed outline on its right and on its left.
    pub sides: [Option<usize>; 2],
    /// The open outline (a fence's path) that runs along it.
    pub path: Option<usize>,
    span: Range<usize>,
}

pub struct Layout {
    pub segments: Vec<Segment>,
    /// The closed outlines, largest first, each with the smallest outline that contains it.
    pub nesting: Vec<(usize, Option<usize>)>,
    polygons: Vec<Polygon>,
    /// The outlines' bounding boxes, in the order of `nesting`.
    boxes: BoxTree,
}

impl Layout {
    /// The smallest closed outline that contains a point.
    pub fn outline_at(&self, point: DVec2) -> Option<usize> {
        let polygon = |rank: usize| self.nesting[rank].0;
        self.boxes.last(point, |rank| self.polygons[polygon(rank)].contains(point)).map(polygon)
    }
}

pub struct Polygon {
    corners: Vec<DVec2>,
    /// The bounding box of the edge that starts at each corner.
    edge_boxes: BoxTree,
    pub bounds: Box2,
    /// The signed area, which is positive if the corners run counter-clockwise.
    pub area: f64,
}

/// The corners of some outlines, with an index for finding those near an edge.
pub struct Corners(Vec<Point>, BoxTree);

impl Corners {
    pub fn of<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Self {
        let points = Vec::from_iter(outlines.flat_map(Outline::get_ref).map(|corner| corner.get_ref().0));
        let tree = BoxTree::new(points.iter().map(|point| [point.to_dvec2(); 2]));
        Self(points, tree)
    }
}

/// Edges are split at the `extra` corners too.
pub fn lay_out(
    source: &Source,
    closed: &[&Outline],
    open: &[&Outline],
    extra: &Corners,
) -> Result<Layout, Error> {
    let all = || closed.iter().chain(open);
    let corners = Corners::of(all().copied());

    let (mut segments, mut polygons, mut cuts) = (BTreeMap::new(), Vec::new(), 0);
    for (index, outline) in all().enumerate() {
        let (own, path) = (outline.get_ref(), index.checked_sub(closed.len()));
        let mut vertices = Vec::new();
        let edges = own.iter().zip(own.iter().cycle().skip(1));
        for (from, to) in edges.take(own.len().saturating_sub(path.is_some().into())) {
            for pair in split_edge([from.get_ref().0, to.get_ref().0], [&corners, extra]).windows(2) {
                let mut ends = [pair[0], pair[1]];
                ends.sort_by_key(|end| (end.x, end.y));
                let new = || Segment { ends, sides: [None; 2], path, span: from.span() };
                let segment = segments.entry(ends.map(|end| (end.x, end.y))).or_insert_with(new);
                segment.path = path.or(segment.path);
                vertices.push(pair[0].to_dvec2());
            }
            if cuts + vertices.len() > MAX_CUTS {
                let cause =
                    format!("the scene's edges split into over {MAX_CUTS} pieces, which is the limit");
                return source.reject(from, cause);
            }
        }
        cuts += vertices.len();
        if path.is_none() {
            polygons.push(Polygon::new(vertices));
        } else if vertices.is_empty() {
            return source.reject(outline, "a path needs two or more different points");
        }
    }
    let mut segments: Vec<Segment> = segments.into_values().collect();
    reject_crossings(source, &segments)?;
    if let Some(flat) = polygons.iter().position(|polygon| polygon.area == 0.0) {
        return source.reject(closed[flat], "an outline needs three or more points that are not in a line");
    }

    // The sort is stable, so of two outlines with equal area, the later counts as the inner one.
    let mut by_size: Vec<usize> = (0..polygons.len()).collect();
    by_size.sort_by(|&a, &b| polygons[b].area.abs().total_cmp(&polygons[a].area.abs()));
    let boxes = BoxTree::new(by_size.iter().map(|&polygon| polygons[polygon].bounds));
    let smallest = |among: usize, point: DVec2| {
        let rank = boxes.last(point, |rank| rank < among && polygons[by_size[rank]].contains(point))?;
        Some(by_size[rank])
    };
    for segment in &mut segments {
        let [from, to] = segment.ends.map(Point::to_dvec2);
        segment.sides =
            [just_left_of(to, from), just_left_of(from, to)].map(|point| smallest(by_size.len(), point));
    }
    let outer = |rank: usize| smallest(rank, polygons[by_size[rank]].point_inside());
    let nesting = (0..by_size.len()).map(|rank| (by_size[rank], outer(rank)));
    Ok(Layout { nesting: nesting.collect(), segments, polygons, boxes })
}

/// An edge's endpoints and the corners that lie on it, in order along the edge.
fn split_edge([from, to]: [Point; 2], corners: [&Corners; 2]) -> Vec<Point> {
    let ends = [from, to].map(Point::to_dvec2);
    let is_on = |corner: &Point| {
        let nearest = nearest_on(ends, corner.to_dvec2());
        nearest.distance(corner.to_dvec2()) <= TOLERANCE
            && ends.iter().all(|end| end.distance(nearest) > TOLERANCE)
    };
    let near = corners
        .into_iter()
        .flat_map(|Corners(points, tree)| tree.touching(box_of(ends, TOLERANCE)).map(|index| points[index]));
    let mut points: Vec<Point> = near.filter(is_on).chain([from, to]).collect();
    let along = |point: &Point| (point.to_dvec2() - ends[0]).dot(ends[1] - ends[0]);
    points.sort_by(|a, b| along(a).total_cmp(&along(b)).then((a.x, a.y).cmp(&(b.x, b.y))));
    points.dedup();
    points
}

fn reject_crossings(source: &Source, segments: &[Segment]) -> Result<(), Error> {
    let lines: Vec<_> = segments.iter().map(|segment| segment.ends.map(Point::on_lattice)).collect();
    let boxes = || segments.iter().map(|segment| box_of(segment.ends.map(Point::to_dvec2), 0.0));
    let tree = BoxTree::new(boxes());
    for (a, area) in boxes().enumerate() {
        if let Some(b) = tree.touching(area).find(|&b| cross(lines[a], lines[b])) {
            let mut spans = [a, b].map(|index| segments[index].span.clone());
            spans.sort_by_key(|span| span.start);
            let [earlier, later] = spans;
            let (point, line) = (&source.text[earlier.clone()], source.line_of(earlier.start));
            let cause = format!(
                "the wall from this point crosses the one from {point} on line {line}; \
                 outlines may touch or nest, but not cross"
            );
            return Err(source.error(later, cause));
        }
    }
    Ok(())
}

pub fn box_of([a, b]: [DVec2; 2], margin: f64) -> Box2 {
    [a.min(b) - margin, a.max(b) + margin]
}

/// A point very slightly to the left of an edge's midpoint.
fn just_left_of(from: DVec2, to: DVec2) -> DVec2 {
    from.midpoint(to) + (to - from).perp().normalize_or_zero() * 1e-5
}

impl Polygon {
    pub fn of(outline: &Outline) -> Self {
        Self::new(outline.get_ref().iter().map(|corner| corner.get_ref().0.to_dvec2()).collect())
    }

    /// Whether every corner of `other` is inside this polygon or on its boundary.
    pub fn encloses(&self, other: &Self) -> bool {
        let is_on = |point: DVec2| {
            let is_near = |edge| nearest_on(self.edge(edge), point).distance(point) <= TOLERANCE;
            self.edge_boxes.touching(box_of([point; 2], TOLERANCE)).any(is_near)
        };
        (other.bounds[0] + TOLERANCE).cmpge(self.bounds[0]).all()
            && (other.bounds[1] - TOLERANCE).cmple(self.bounds[1]).all()
            && other.corners.iter().all(|&corner| self.contains(corner) || is_on(corner))
    }

    pub fn centroid(&self) -> DVec2 {
        self.edges().map(|(from, to)| (from + to) * from.perp_dot(to)).sum::<DVec2>() / (6.0 * self.area)
    }

    fn new(corners: Vec<DVec2>) -> Self {
        let bounds =
            corners.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
        let mut polygon = Self { corners, edge_boxes: BoxTree::default(), bounds, area: 0.0 };
        polygon.edge_boxes = BoxTree::new(polygon.edges().map(|ends| box_of(ends.into(), 0.0)));
        polygon.area = polygon.edges().map(|(from, to)| from.perp_dot(to)).sum::<f64>() / 2.0;
        polygon
    }

    fn edge(&self, index: usize) -> [DVec2; 2] {
        [self.corners[index], self.corners[(index + 1) % self.corners.len()]]
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// The even-odd rule: a ray from a point inside crosses the outline an odd number of times.
    fn contains(&self, point: DVec2) -> bool {
        let is_crossed = |[a, b]: [DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        let near = self.edge_boxes.touching([point, point.with_x(f64::MAX)]);
        near.filter(|&edge| is_crossed(self.edge(edge))).count() % 2 == 1
    }

    fn point_inside(&self) -> DVec2 {
        let (from, to) = (self.corners[0], self.corners[1]);
        if self.area > 0.0 { just_left_of(from, to) } else { just_left_of(to, from) }
    }
}
