//! Drawing slabs: bridges, balconies and water.
//!
//! A slab can be in the middle of a column, with something showing both above and below it. So it cannot be cut off a
//! clip window. Its faces are drawn off the screen, by the kernels for walls and floors, and then pass a depth test.
//!
//! `trapezoid.rs` finds the rows of the faces, and `seams.rs` leaves out those between two bodies of water.

use std::cmp::Ordering;
use std::ops::Range;

use super::SectorRenderer;
use super::drawseg::{ColumnRange, DrawSeg};
use super::frame::SectorFrame;
use super::plain::Piece;
use super::seams;
use super::trapezoid::{SlabEdge, SlabPart, Trapezoid, planes_to_draw};
use crate::frame::{Compositor, KernelSet, Strip};
use crate::map::{Slab, WallId};
use crate::math::{Point, Rect, Sphere};
use crate::portal::{Fill, ProjectedWall, SectorPair, WallPart};
use crate::view::{Frustum, ScreenBounds};

#[derive(Default)]
pub struct Slabs {
    trapezoids: Vec<Trapezoid>,
    /// The parts of water that may have a seam, even those that show no face.
    waters: Vec<SlabPart>,
    /// The edges of one slab with their columns, those that one column meets, and the columns at which those change.
    edges: Vec<(ProjectedWall, Range<usize>)>,
    crossed: Vec<ProjectedWall>,
    corners: Vec<usize>,
    /// The rows of the parts that have been drawn off the screen.
    drawn: Vec<ColumnRange>,
}

impl Slabs {
    /// Finds the edges of a slab that the rays of some `columns` cross, and the columns of their ends.
    fn find_edges(&mut self, frame: &SectorFrame, slab: &Slab, columns: Range<usize>) {
        self.edges.clear();
        self.corners.clear();
        for id in slab.lines.clone().flat_map(|line| [0, 1].map(|side| WallId::new(line, side))) {
            let Some(wall) = ProjectedWall::new(frame.map, &frame.rays, id) else { continue };
            let mut columns = wall.covers(columns.clone());
            if let Some(entry) = &frame.rays.entry {
                // A subview's rays start at a link, so they cross no edge that is in it or behind it.
                if columns.is_empty() || frame.map.are_in_line(entry.id, id) {
                    continue;
                }
                columns = entry.columns_nearer_than(&wall, columns);
            }
            if !columns.is_empty() {
                self.corners.extend([columns.start, columns.end]);
                self.edges.push((wall, columns));
            }
        }
        self.corners.sort_unstable();
        self.corners.dedup();
    }

    /// Adds the trapezoids that a slab has in some `columns`.
    fn cut_up(&mut self, frame: &SectorFrame, index: usize, columns: Range<usize>) {
        let map = frame.map;
        self.find_edges(frame, &map.slabs[index], columns);
        if self.edges.is_empty() {
            return;
        }
        let [top, bottom] = planes_to_draw(frame, index);
        let may_have_seams = map.waters_beside(index).next().is_some();

        for pair in self.corners.windows(2) {
            self.crossed.clear();
            self.crossed
                .extend(self.edges.iter().filter(|edge| edge.1.contains(&pair[0])).map(|edge| edge.0));
            self.crossed.sort_unstable_by(|a, b| match a.is_nearer_at(pair[0], b) {
                true => Ordering::Less,
                false if a.id == b.id => Ordering::Equal,
                false => Ordering::Greater,
            });
            // Only the outside of an edge has a side, so a ray leaves by the edges that have none.
            let parts = self.crossed.split_inclusive(|edge| map.side(edge.id).is_none());
            for (rank, edges) in parts.enumerate() {
                let Some((far, nearer)) = edges.split_last() else { continue };
                // A ray that starts inside the slab, at a link, meets the face that the link has cut.
                let near = nearer.last().or(frame.rays.entry.as_ref());
                let part = SlabPart {
                    slab: index,
                    rank,
                    columns: pair[0]..pair[1],
                    near: near.map(|wall| SlabEdge::new(frame, wall)),
                    far: SlabEdge::new(frame, far),
                    top,
                    bottom,
                };
                self.trapezoids.extend(Trapezoid::outside(frame, &part));
                self.trapezoids.extend(Trapezoid::underside(frame, &part));
                if may_have_seams {
                    self.waters.push(part);
                }
            }
        }
    }
}

/// Trapezoids with equal keys do not overlap on the screen, and are drawn together.
fn layer_of(trapezoid: &Trapezoid) -> impl Ord + use<> {
    (trapezoid.part.slab, trapezoid.part.rank, trapezoid.is_underside)
}

impl SectorRenderer {
    /// Finds the parts of slabs that the strip may show. Returns their bounding rectangle, which is often empty.
    pub fn find_slabs(&mut self, frame: &SectorFrame, strip: &mut Strip, window: &Rect) -> Rect {
        self.slabs.trapezoids.clear();
        self.slabs.waters.clear();
        if frame.map.slabs.is_empty() {
            return Rect::default();
        }
        let frustum = Frustum::new(frame.view, window.columns.clone());
        for (index, Slab { bounds, .. }) in frame.map.slabs.iter().enumerate() {
            let [low, high] = bounds.map(|corner| corner.as_vec2() / Point::LATTICE as f32);
            let circle =
                Sphere { centre: low.midpoint(high).extend(0.0), radius: low.distance(high) / 2.0 + 1.0 };
            if !frustum.rejects_on_plan(circle) {
                self.slabs.cut_up(frame, index, window.columns.clone());
            }
        }
        let (mut trapezoids, mut all) = (std::mem::take(&mut self.slabs.trapezoids), Rect::default());
        trapezoids.retain(|trapezoid| {
            let ScreenBounds { rect, inv_depth } = trapezoid.screen_bounds(frame);
            let bounds = ScreenBounds { rect: rect.intersect(window), inv_depth };
            let shows = !bounds.rect.is_empty() && !self.is_occluded(frame, strip, &bounds);
            all = all.clone().merge(if shows { bounds.rect } else { Rect::default() });
            shows
        });
        trapezoids.sort_unstable_by_key(|trapezoid| (layer_of(trapezoid), trapezoid.part.columns.start));
        self.slabs.trapezoids = trapezoids;
        all
    }

    /// Draws the slabs. It forgets what the walk found, so it must come after the sprites.
    #[inline(never)]
    pub fn draw_slabs(&mut self, frame: &SectorFrame, strip: &mut Strip, compositor: &mut Compositor) {
        let trapezoids = std::mem::take(&mut self.slabs.trapezoids);
        for layer in trapezoids.chunk_by(|a, b| layer_of(a) == layer_of(b)) {
            let slab = layer[0].part.slab;
            self.drawsegs.clear(strip.columns.clone());
            self.pieces.clear();
            self.tuned.forget_pieces();
            self.slabs.drawn.clear();
            for trapezoid in layer {
                self.add_faces(frame, trapezoid);
            }
            self.drawsegs.pad();

            strip.trace.log.iter_mut().for_each(|log| log.slab = Some(slab));
            let offscreen = &mut compositor.begin(strip, &Rect::default());
            self.draw_flats(frame, offscreen);
            self.draw_walls(frame, offscreen);
            self.store_depth(frame, offscreen, &offscreen.rect());
            for trapezoid in layer {
                seams::erase(frame, trapezoid, &self.slabs.waters, offscreen);
            }
            strip.trace.log.iter_mut().for_each(|log| log.slab = None);
            let columns = self.slabs.drawn.iter().flat_map(|range| self.drawsegs.rows(range));
            compositor.merge(frame.kernels, strip, frame.map.slabs[slab].opacity, columns, |_| f32::INFINITY);
        }
        self.slabs.trapezoids = trapezoids;
    }

    /// Makes pieces of a trapezoid's three faces, like those that the walk makes.
    fn add_faces(&mut self, frame: &SectorFrame, trapezoid: &Trapezoid) {
        let map = frame.map;
        let part = &trapezoid.part;
        let layered = map.slabs[part.slab].sectors;
        let columns = part.columns.clone();
        let lists = [0, 1, 2, 3].map(|_| self.drawsegs.push_rows(columns.clone().map(|_| 0)));
        for (at, x) in columns.clone().enumerate() {
            let rows = trapezoid.rows_at(frame, x);
            for (list, row) in lists.into_iter().zip(rows) {
                self.drawsegs.clip_rows[list + at / 8][at % 8] = row;
            }
        }
        let between = |top: usize, bottom: usize| ColumnRange {
            columns: columns.clone(),
            top: lists[top],
            bottom: lists[bottom],
        };
        let (sector, drawseg) = (layered.get(map), self.drawsegs.list.len());
        let side = part.near.and_then(|SlabEdge { wall, setup }| {
            let sectors = SectorPair { front: layered, back: None, zone: None };
            self.drawsegs.list.push(DrawSeg { wall, sectors, setup, window: between(1, 2) });
            // A face that a link has cut takes the texture of the slab's far side.
            let is_cut = frame.rays.entry.is_some_and(|entry| entry.id == wall);
            let textured = if is_cut { WallId::new(part.far.wall.line(), 0) } else { wall };
            Some(Fill::Wall(WallPart::Middle, map.side(textured)?.middle?))
        });
        let top = Fill::of_flat(map, sector.ceiling_flat, part.top, &sector);
        let bottom = Fill::of_flat(map, sector.floor_flat, part.bottom, &sector);
        for (face, fill) in [Some(top), side, Some(bottom)].into_iter().enumerate() {
            let range = between(face, face + 1);
            let mut pieces = self.drawsegs.rows(&range).filter(|(_, rows)| !rows.is_empty()).peekable();
            match (frame.kernels, fill.filter(|_| pieces.peek().is_some())) {
                (_, None) => {}
                (KernelSet::Plain, Some(fill)) => {
                    self.pieces.extend(pieces.map(|(x, rows)| Piece { x, rows, fill, drawseg }))
                }
                (KernelSet::Tuned(_), Some(fill)) => self.tuned.add_piece(drawseg, range.clone(), fill),
            }
        }
        self.slabs.drawn.push(between(0, 3));
    }
}
