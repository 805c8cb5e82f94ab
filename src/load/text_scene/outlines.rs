//! Turning outlines into line segments, each with the outline that lies on either side of it.
//!
//! Every edge is split wherever another outline has a corner on it. Segments that two outlines share then coincide
//! exactly, and are merged. Each side of a segment belongs to the smallest outline that contains it.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec2;

use super::format::Outline;
use super::polygon::{OutlinePolygon, TOLERANCE, box_of, just_left_of};
use super::source::SceneText;
use crate::load::Error;
use crate::map::cross;
use crate::math::{BoxTree, Fixed, Point, nearest_on, sort_by, sort_by_key};

/// The limit on the pieces that edges are split into.
const MAX_PIECES: usize = 200_000;

pub struct Segment {
    pub ends: [Point; 2],
    /// The closed outline on its right and on its left.
    pub sides: [Option<usize>; 2],
    /// The open outline, which is a masked wall's path, that runs along it.
    pub path: Option<usize>,
    /// Where the text has the corner that its edge starts at.
    pub span: Range<usize>,
}

pub struct OutlineLayout {
    pub segments: Vec<Segment>,
    polygons: Vec<OutlinePolygon>,
    /// The indices of the closed outlines, from the largest to the smallest. A place in this list is a rank.
    by_size: Vec<usize>,
    /// The outlines' bounding boxes, by rank.
    boxes: BoxTree,
}

/// A closed outline, and the smallest one that contains it.
pub struct NestedOutline {
    pub index: usize,
    pub outer: Option<usize>,
}

impl OutlineLayout {
    /// The smallest closed outline that contains a point.
    pub fn outline_at(&self, point: DVec2) -> Option<usize> {
        self.smallest_before_rank(self.by_size.len(), point)
    }

    /// The closed outlines, largest first.
    pub fn nesting(&self) -> impl Iterator<Item = NestedOutline> {
        self.by_size.iter().enumerate().map(|(rank, &index)| NestedOutline {
            index,
            outer: self.smallest_before_rank(rank, self.polygons[index].point_inside()),
        })
    }

    /// The smallest outline that contains a point, among those that rank before `end`.
    fn smallest_before_rank(&self, end: usize, point: DVec2) -> Option<usize> {
        let rank =
            self.boxes.last(point, |rank| rank < end && self.polygons[self.by_size[rank]].contains(point))?;
        Some(self.by_size[rank])
    }
}

/// The corners of some outlines, with an index for finding those near an edge.
pub struct Corners {
    points: Vec<Point>,
    boxes: BoxTree,
}

impl Corners {
    pub fn of<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Self {
        let points: Vec<Point> =
            outlines.flat_map(Outline::get_ref).map(|corner| corner.get_ref().0).collect();
        let boxes = BoxTree::new(points.iter().map(|point| [point.to_dvec2(); 2]));
        Self { points, boxes }
    }

    /// The corners that lie on an edge, away from its ends.
    fn on_edge(&self, ends: [DVec2; 2]) -> impl Iterator<Item = Point> {
        let near = self.boxes.touching(box_of(ends, TOLERANCE)).map(|index| self.points[index]);
        near.filter(move |corner| {
            let nearest = nearest_on(ends, corner.to_dvec2());
            let is_on_edge = nearest.distance(corner.to_dvec2()) <= TOLERANCE;
            is_on_edge && ends.iter().all(|end| end.distance(nearest) > TOLERANCE)
        })
    }
}

/// Lays out some `closed` outlines and some `open` ones. Edges are split at the `extra` corners too.
pub fn lay_out(
    source: &SceneText,
    closed: &[&Outline],
    open: &[&Outline],
    extra: &Corners,
) -> Result<OutlineLayout, Error> {
    let corners = Corners::of(closed.iter().chain(open).copied());
    let mut splitter =
        EdgeSplitter { source, corners: [&corners, extra], segments: BTreeMap::new(), piece_count: 0 };
    let mut polygons = Vec::new();
    for outline in closed {
        polygons.push(OutlinePolygon::new(splitter.add_outline(outline, None)?));
    }
    for (path, outline) in open.iter().enumerate() {
        if splitter.add_outline(outline, Some(path))?.is_empty() {
            return source.reject(outline, "a path needs two or more different points");
        }
    }

    let segments: Vec<Segment> = splitter.segments.into_values().collect();
    reject_crossings(source, &segments)?;
    if let Some(index) = polygons.iter().position(|polygon| polygon.area() == 0.0) {
        return source.reject(closed[index], "an outline needs three or more points that are not in a line");
    }

    // The sort is stable, so of two outlines with equal area, the later counts as the inner one.
    let mut by_size: Vec<usize> = (0..polygons.len()).collect();
    sort_by(&mut by_size, |&first, &second| polygons[second].area().total_cmp(&polygons[first].area()));
    let boxes = BoxTree::new(by_size.iter().map(|&index| polygons[index].bounds));

    let mut layout = OutlineLayout { segments, polygons, by_size, boxes };
    for index in 0..layout.segments.len() {
        let [from, to] = layout.segments[index].ends.map(Point::to_dvec2);
        let on_right = layout.outline_at(just_left_of(to, from));
        let on_left = layout.outline_at(just_left_of(from, to));
        layout.segments[index].sides = [on_right, on_left];
    }
    Ok(layout)
}

/// Splits the edges of outlines into segments, and merges the segments that coincide.
struct EdgeSplitter<'a> {
    source: &'a SceneText<'a>,
    corners: [&'a Corners; 2],
    /// The segments, by the coordinates of their ends.
    segments: BTreeMap<[[Fixed; 2]; 2], Segment>,
    piece_count: usize,
}

impl EdgeSplitter<'_> {
    /// Adds a closed outline, or the open one with the index `path`. Returns the start of each of its pieces.
    fn add_outline(&mut self, outline: &Outline, path: Option<usize>) -> Result<Vec<DVec2>, Error> {
        let corners = outline.get_ref();
        let edge_count = if path.is_some() { corners.len().saturating_sub(1) } else { corners.len() };

        let mut starts = Vec::new();
        for index in 0..edge_count {
            let from = &corners[index];
            let to = &corners[(index + 1) % corners.len()];
            for piece in self.split(from.get_ref().0, to.get_ref().0).windows(2) {
                let mut ends = [piece[0], piece[1]];
                if coordinates(ends[0]) > coordinates(ends[1]) {
                    ends.reverse();
                }
                let new_segment = Segment { ends, sides: [None; 2], path, span: from.span() };
                let segment = self.segments.entry(ends.map(coordinates)).or_insert(new_segment);
                segment.path = path.or(segment.path);
                starts.push(piece[0].to_dvec2());
                self.piece_count += 1;
            }
            if self.piece_count > MAX_PIECES {
                let cause =
                    format!("the scene's edges split into over {MAX_PIECES} pieces, which is the limit");
                return self.source.reject(from, cause);
            }
        }
        Ok(starts)
    }

    /// An edge's ends and the corners that lie on it, in order along the edge.
    fn split(&self, from: Point, to: Point) -> Vec<Point> {
        let ends = [from.to_dvec2(), to.to_dvec2()];
        let mut points = vec![from, to];
        for corners in self.corners {
            points.extend(corners.on_edge(ends));
        }
        let along = |point: Point| (point.to_dvec2() - ends[0]).dot(ends[1] - ends[0]);
        sort_by(&mut points, |&first, &second| {
            along(first).total_cmp(&along(second)).then(coordinates(first).cmp(&coordinates(second)))
        });
        points.dedup();
        points
    }
}

/// A point in a form that has an order.
fn coordinates(point: Point) -> [Fixed; 2] {
    [point.x, point.y]
}

fn reject_crossings(source: &SceneText, segments: &[Segment]) -> Result<(), Error> {
    let on_lattice = |segment: &Segment| segment.ends.map(Point::on_lattice);
    let bounds = |segment: &Segment| box_of(segment.ends.map(Point::to_dvec2), 0.0);
    let boxes = BoxTree::new(segments.iter().map(bounds));

    for segment in segments {
        let mut near = boxes.touching(bounds(segment)).map(|index| &segments[index]);
        let Some(crossed) = near.find(|candidate| cross(on_lattice(segment), on_lattice(candidate))) else {
            continue;
        };
        let mut spans = [segment.span.clone(), crossed.span.clone()];
        sort_by_key(&mut spans, |span| span.start);
        let [earlier, later] = spans;
        let place = source.place_of(earlier.clone(), later.clone());
        let point = source.text_at(earlier).unwrap_or_default();
        let cause = format!(
            "the wall from this point crosses the one from {point} on {place}; \
             outlines may touch or nest, but not cross"
        );
        return Err(source.error(later, cause));
    }
    Ok(())
}
