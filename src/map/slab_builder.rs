//! Making a slab from its walls. Every loader does so here.
//!
//! The walls can come in any order, as those of a WAD's sectors do. They are joined into rings, which are cut into
//! triangles for the shadows of the slab's top and bottom. A wall has the slab on its left, so a ring runs
//! counter-clockwise around a piece of the slab, and clockwise around a hole.

use std::collections::HashMap;

use glam::DVec2;

use super::{FlatTexture, Line, MapData, MapSlab, Side, SlabKind, box_around};
use crate::math::{BoxTree, Point};
use crate::palette::{Opacity, Rgb};

/// A slab with more walls than this gets no triangles, so only its walls cast shadows. The time to cut up an outline
/// can grow with the square of its walls.
const MAX_WALLS_TO_TRIANGULATE: usize = 8192;

/// A slab as a loader describes it. [`MapSlab`] explains the fields.
pub struct NewSlab {
    pub sector: usize,
    pub walls: Vec<SlabWall>,
    pub opacity: Opacity,
    pub kind: SlabKind,
    pub tint: Option<Rgb>,
}

/// A wall of a slab, which faces outwards.
pub struct SlabWall {
    /// The wall's left and right end, as seen from outside the slab.
    pub ends: [Point; 2],
    pub side: Side,
}

impl MapData {
    /// Adds a slab and its lines. Call this after the lines of all sectors and polyobjects have been added.
    pub fn add_slab(&mut self, slab: NewSlab) {
        let NewSlab { sector, walls, opacity, kind, tint } = slab;
        let edges: Vec<[Point; 2]> = walls.iter().map(|wall| wall.ends).collect();
        let bounds = box_around(edges.iter().flatten().map(|corner| corner.on_lattice()));
        let triangles = triangulate(&edges);

        let first_line = self.lines.len();
        for SlabWall { ends, side } in walls {
            self.lines.push(Line { ends, sides: [Some(side), None], ..Line::default() });
        }
        let lines = first_line..self.lines.len();
        self.slabs.push(MapSlab { sector, lines, bounds, triangles, opacity, kind, tint });
        self.update_soft_alpha(self.slabs.len() - 1);
    }

    /// Makes slab number `index` translucent if any of its textures has soft alpha. Call this when those have changed.
    pub fn update_soft_alpha(&mut self, index: usize) {
        let slab = &self.slabs[index];
        let sector = &self.sectors[slab.sector];
        let flats = [sector.floor_flat, sector.ceiling_flat].into_iter().filter_map(FlatTexture::texture);
        let walls = self.lines[slab.lines.clone()].iter().filter_map(|line| line.sides[0].as_ref()?.middle);
        let has_soft_alpha = flats.chain(walls).any(|texture| self.textures[texture as usize].has_soft_alpha);
        self.slabs[index].opacity = slab.opacity.with_soft_alpha(has_soft_alpha);
    }
}

/// A closed chain of edges.
struct OutlineRing {
    corners: Vec<DVec2>,
    /// The area within the ring, which is negative if the ring runs clockwise.
    signed_area: f64,
}

impl OutlineRing {
    fn new(corners: Vec<DVec2>) -> Self {
        let mut ring = Self { corners, signed_area: 0.0 };
        // This is the shoelace formula.
        ring.signed_area = ring.edges().map(|[from, to]| from.perp_dot(to) / 2.0).sum();
        ring
    }

    fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next_corners = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next_corners).map(|(&from, &to)| [from, to])
    }

    /// The lowest and the highest corner of the ring's bounding box.
    fn bounds(&self) -> [DVec2; 2] {
        let corners = self.corners.iter().copied();
        [corners.clone().fold(DVec2::MAX, DVec2::min), corners.fold(DVec2::MIN, DVec2::max)]
    }

    /// A point is inside if a ray from it to the east crosses an odd number of edges.
    fn contains(&self, point: DVec2) -> bool {
        let is_crossed = |&[from, to]: &[DVec2; 2]| {
            let fraction = (point.y - from.y) / (to.y - from.y);
            (from.y > point.y) != (to.y > point.y) && from.lerp(to, fraction).x > point.x
        };
        self.edges().filter(is_crossed).count() % 2 == 1
    }
}

/// Cuts the area to the left of some edges into triangles.
fn triangulate(edges: &[[Point; 2]]) -> Vec<[DVec2; 3]> {
    if edges.len() > MAX_WALLS_TO_TRIANGULATE {
        return Vec::new();
    }
    let mut pieces = Vec::new();
    let mut holes = Vec::new();
    for ring in join_into_rings(edges) {
        if ring.signed_area > 0.0 {
            pieces.push(ring);
        } else if ring.signed_area < 0.0 {
            holes.push(ring);
        }
    }

    let mut triangles = Vec::new();
    let mut earcut = earcut::Earcut::new();
    let mut indices: Vec<usize> = Vec::new();
    for (piece, piece_holes) in pieces.iter().zip(holes_by_piece(&pieces, holes)) {
        let mut corners = piece.corners.clone();
        let mut hole_starts = Vec::new();
        for hole in piece_holes {
            hole_starts.push(corners.len());
            corners.extend(hole.corners);
        }
        earcut.earcut(corners.iter().map(DVec2::to_array), &hole_starts, &mut indices);
        for triangle in indices.as_chunks::<3>().0 {
            triangles.push(triangle.map(|index| corners[index]));
        }
    }
    triangles
}

/// Gives each hole to the smallest piece that is around it.
fn holes_by_piece(pieces: &[OutlineRing], holes: Vec<OutlineRing>) -> Vec<Vec<OutlineRing>> {
    let boxes = BoxTree::new(pieces.iter().map(OutlineRing::bounds));
    let mut by_piece: Vec<Vec<OutlineRing>> = pieces.iter().map(|_| Vec::new()).collect();
    for hole in holes {
        // A corner of the hole may touch the piece's ring, but the middle of an edge does not.
        let point = hole.corners[0].midpoint(hole.corners[1]);
        let around = boxes.touching([point; 2]).filter(|&piece| pieces[piece].contains(point));
        let smallest = around.min_by(|&a, &b| pieces[a].signed_area.total_cmp(&pieces[b].signed_area));
        if let Some(piece) = smallest {
            by_piece[piece].push(hole);
        }
    }
    by_piece
}

/// Follows the edges from end to start. A chain that does not close, as in a faulty map, gives no ring.
fn join_into_rings(edges: &[[Point; 2]]) -> Vec<OutlineRing> {
    let key_of = |corner: Point| corner.on_lattice().to_array();
    // For each corner, the far ends of the edges that start there and have not been followed yet.
    let mut ways_on: HashMap<[i64; 2], Vec<Point>> = HashMap::new();
    for &[from, to] in edges {
        ways_on.entry(key_of(from)).or_default().push(to);
    }

    let mut rings = Vec::new();
    for &[start, _] in edges {
        let mut corners = Vec::new();
        let mut corner = start;
        let mut heading = DVec2::X;
        while let Some(next) =
            ways_on.get_mut(&key_of(corner)).and_then(|ends| take_leftmost(ends, corner, heading))
        {
            corners.push(corner.to_dvec2());
            heading = next.to_dvec2() - corner.to_dvec2();
            corner = next;
            if key_of(corner) == key_of(start) {
                rings.push(OutlineRing::new(corners));
                break;
            }
        }
    }
    rings
}

/// Removes the way on from a corner that turns most to the left, and returns its far end. So where two pieces of a slab
/// touch at a corner, a ring stays with its own piece.
fn take_leftmost(ends: &mut Vec<Point>, corner: Point, heading: DVec2) -> Option<Point> {
    let turn = |way: usize| heading.angle_to(ends[way].to_dvec2() - corner.to_dvec2());
    let leftmost = (0..ends.len()).max_by(|&a, &b| turn(a).total_cmp(&turn(b)))?;
    Some(ends.swap_remove(leftmost))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edges of a square, counter-clockwise.
    fn square(low: f64, high: f64) -> Vec<[Point; 2]> {
        let corners = [[low, low], [high, low], [high, high], [low, high]];
        let corners = corners.map(|corner| Point::nearest(DVec2::from(corner)));
        (0..4).map(|index| [corners[index], corners[(index + 1) % 4]]).collect()
    }

    fn square_hole(low: f64, high: f64) -> Vec<[Point; 2]> {
        square(low, high).into_iter().map(|[from, to]| [to, from]).collect()
    }

    /// Checks the area of the triangles, with the edges in many orders.
    fn assert_area(mut edges: Vec<[Point; 2]>, expected: f64) {
        for seed in 0..50 {
            fastrand::Rng::with_seed(seed).shuffle(&mut edges);
            let triangles = triangulate(&edges);
            let area: f64 = triangles.iter().map(|&[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
            assert_eq!(area, expected, "{edges:?}");
        }
    }

    #[test]
    fn holes_are_left_open_and_islands_in_them_are_covered() {
        let rings = [square(0.0, 10.0), square_hole(1.0, 9.0), square(2.0, 8.0), square_hole(4.0, 6.0)];
        assert_area(rings.concat(), 100.0 - 64.0 + 36.0 - 4.0);
    }

    #[test]
    fn pieces_and_holes_may_touch_at_a_corner() {
        assert_area([square(0.0, 2.0), square(2.0, 5.0)].concat(), 4.0 + 9.0);
        assert_area(
            [square(0.0, 10.0), square_hole(1.0, 3.0), square_hole(3.0, 6.0)].concat(),
            100.0 - 4.0 - 9.0,
        );
    }

    #[test]
    fn a_chain_that_does_not_close_is_left_out() {
        assert_area([&square(0.0, 2.0)[..3], &square(4.0, 7.0)].concat(), 9.0);
    }

    #[test]
    fn an_outline_past_the_limit_gets_no_triangles() {
        let squares = |count: usize| -> Vec<[Point; 2]> {
            (0..count).flat_map(|index| square(2.0 * index as f64, 2.0 * index as f64 + 1.0)).collect()
        };
        let most = MAX_WALLS_TO_TRIANGULATE / 4;
        assert_eq!(triangulate(&squares(most)).len(), 2 * most);
        assert_eq!(triangulate(&squares(most + 1)).len(), 0);
    }
}
