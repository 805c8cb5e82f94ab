//! Drawing slabs: bridges, balconies and water.
//!
//! A slab can be in the middle of a column, with something showing both above and below it. So it cannot be cut off a
//! clip window. Its faces are drawn off the screen, by the kernels for walls and floors, and then pass a depth test.
//!
//! A column's ray enters the slab's outline at a near edge and leaves it at a far edge. Those two give four rows:
//!
//! ```text
//!   ----------  the top, at the far edge
//!    top face                                    if the eye is above it
//!   ----------  the top, at the near edge
//!    side
//!   ----------  the bottom, at the near edge
//!    bottom face                                 if the eye is below it
//!   ----------  the bottom, at the far edge
//! ```
//!
//! Neighbouring columns share those edges, so the outline is cut into trapezoids at the columns of its corners.

use std::cmp::Ordering;
use std::ops::Range;

use super::SectorRenderer;
use super::drawseg::{ColumnRange, DrawSeg};
use super::frame::SectorFrame;
use super::plain::{Piece, cut_at};
use super::setup::{Linear, WallSetup};
use super::slope::project_edge;
use crate::frame::{Compositor, KernelSet, Strip};
use crate::map::{Plane, Slab, WallId};
use crate::math::{Point, Rect, Sphere};
use crate::portal::{Fill, ProjectedWall, SectorPair, WallPart};
use crate::view::{Frustum, ScreenBounds};

/// The part of a slab that the rays of some neighbouring columns pass through, between two of its edges.
#[derive(Clone)]
struct Trapezoid {
    slab: usize,
    /// How many parts of the same slab those rays have passed before. Parts of one rank do not overlap on the screen.
    rank: usize,
    /// Whether this is the surface of water, seen from below. It counts as a part of its own.
    is_underside: bool,
    columns: Range<usize>,
    /// `None` if the eye is within the outline.
    near: Option<(WallId, WallSetup)>,
    /// The four rows in the picture above.
    cuts: [Linear; 4],
}

#[derive(Default)]
pub struct Slabs {
    trapezoids: Vec<Trapezoid>,
    /// The edges of one slab with their columns, those that one column meets, and the columns at which those change.
    edges: Vec<(ProjectedWall, Range<usize>)>,
    crossed: Vec<ProjectedWall>,
    corners: Vec<usize>,
    /// The rows of the parts that have been drawn off the screen.
    drawn: Vec<ColumnRange>,
}

impl Slabs {
    /// Adds the trapezoids that a slab has in some `columns`.
    fn cut_up(&mut self, frame: &SectorFrame, index: usize, columns: Range<usize>) {
        let (map, slab) = (frame.map, &frame.map.slabs[index]);
        let walls = slab.lines.clone().flat_map(|line| [0, 1].map(|side| WallId::new(line, side)));
        let walls = walls.filter_map(|wall| ProjectedWall::new(map, &frame.rays, wall));
        self.edges.clear();
        self.edges
            .extend(walls.map(|wall| (wall, wall.covers(columns.clone()))).filter(|edge| !edge.1.is_empty()));
        self.corners.clear();
        self.corners.extend(self.edges.iter().flat_map(|(_, columns)| [columns.start, columns.end]));
        self.corners.sort_unstable();
        self.corners.dedup();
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
                let (near, far) = (edges.len().checked_sub(2).map(|at| &edges[at]), &edges[edges.len() - 1]);
                self.trapezoids.extend(Trapezoid::both(frame, index, rank, pair[0]..pair[1], near, far));
            }
        }
    }
}

impl Trapezoid {
    /// The faces that show from outside, and the underside of the surface if the eye is level with a slab of water.
    fn both(
        frame: &SectorFrame,
        slab: usize,
        rank: usize,
        columns: Range<usize>,
        near: Option<&ProjectedWall>,
        far: &ProjectedWall,
    ) -> impl Iterator<Item = Self> {
        let (own, eye) = (&frame.map.slabs[slab], frame.view.eye);
        let (near, far) =
            (near.map(|wall| (wall.id, WallSetup::new(frame, wall))), WallSetup::new(frame, far));
        let (sector, at_eye) =
            (own.sectors.get(frame.map), own.heights_at(frame.map, eye.truncate().as_dvec2()));
        let (is_above, is_below) = (eye.z > at_eye.ceiling, eye.z < at_eye.floor);
        // A face that passes over or under the eye reaches the top or the bottom of the screen.
        let at_near = |plane: Plane, is_under_eye: bool| match &near {
            Some((_, setup)) => project_edge(frame, setup, plane),
            None => Linear { middle: if is_under_eye { f32::MAX } else { 0.0 }, step: 0.0 },
        };
        let [top, bottom] = [sector.ceiling_plane(), sector.floor_plane()];
        let [near_top, near_bottom] = [at_near(top, is_above), at_near(bottom, !is_below)];
        let [far_top, far_bottom] = [top, bottom].map(|plane| project_edge(frame, &far, plane));
        let cuts = [
            if is_above { far_top } else { near_top },
            near_top,
            near_bottom,
            if is_below { far_bottom } else { near_bottom },
        ];
        let is_level_with = !is_above && !is_below;
        let outside = Self { slab, rank, is_underside: false, columns, near, cuts };
        let cuts = [near_top, far_top, far_top, far_top];
        let underside =
            (own.is_water && is_level_with).then(|| Self { is_underside: true, cuts, ..outside.clone() });
        (near.is_some() || !is_level_with).then_some(outside).into_iter().chain(underside)
    }

    /// The four rows in column `x`, from the top down.
    #[inline(always)]
    fn rows_at(&self, frame: &SectorFrame, x: usize) -> [u16; 4] {
        let Range { start: mut row, end } = frame.window(x);
        self.cuts.map(|cut| {
            row = cut_at(cut.at(frame.view.column_offset(x)), row, end);
            row
        })
    }

    fn screen_bounds(&self, frame: &SectorFrame) -> ScreenBounds {
        let ends = [self.columns.start, self.columns.end - 1];
        let rows = ends.map(|x| {
            self.cuts.map(|cut| cut_at(cut.at(frame.view.column_offset(x)), 0, frame.view.height as u16))
        });
        let rows = rows.as_flattened().iter().map(|&row| usize::from(row));
        let rows = rows.clone().fold(usize::MAX, usize::min)..rows.fold(0, usize::max);
        let inv_depths =
            ends.map(|x| self.near.map_or(f32::INFINITY, |(_, setup)| setup.inv_depth_at(frame.view, x)));
        ScreenBounds {
            rect: Rect { columns: self.columns.clone(), rows },
            inv_depth: inv_depths[0].max(inv_depths[1]) * 1.01,
        }
    }
}

impl SectorRenderer {
    /// Finds the parts of slabs that the strip may show. Returns their bounding rectangle, which is often empty.
    pub fn find_slabs(&mut self, frame: &SectorFrame, strip: &mut Strip, window: &Rect) -> Rect {
        self.slabs.trapezoids.clear();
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
        trapezoids.sort_unstable_by_key(|own| (own.slab, own.rank, own.is_underside, own.columns.start));
        self.slabs.trapezoids = trapezoids;
        all
    }

    /// Draws the slabs. It forgets what the walk found, so it must come after the sprites.
    #[inline(never)]
    pub fn draw_slabs(&mut self, frame: &SectorFrame, strip: &mut Strip, compositor: &mut Compositor) {
        let trapezoids = std::mem::take(&mut self.slabs.trapezoids);
        for parts in
            trapezoids.chunk_by(|a, b| (a.slab, a.rank, a.is_underside) == (b.slab, b.rank, b.is_underside))
        {
            self.drawsegs.clear(strip.columns.clone());
            self.pieces.clear();
            self.tuned.forget_pieces();
            self.slabs.drawn.clear();
            parts.iter().for_each(|part| self.add_faces(frame, part));
            self.drawsegs.pad();

            strip.trace.log.iter_mut().for_each(|log| log.slab = Some(parts[0].slab));
            let offscreen = &mut compositor.begin(strip, &Rect::default());
            self.draw_flats(frame, offscreen);
            self.draw_walls(frame, offscreen);
            self.store_depth(frame, offscreen, &offscreen.rect());
            strip.trace.log.iter_mut().for_each(|log| log.slab = None);
            let columns = self.slabs.drawn.iter().flat_map(|range| self.drawsegs.rows(range));
            compositor.merge(
                frame.kernels,
                strip,
                frame.map.slabs[parts[0].slab].opacity,
                columns,
                frame.near_limit(),
            );
        }
        self.slabs.trapezoids = trapezoids;
    }

    /// Makes pieces of a trapezoid's three faces, like those that the walk makes.
    fn add_faces(&mut self, frame: &SectorFrame, part: &Trapezoid) {
        let (map, near_limit) = (frame.map, frame.near_limit());
        let (layered, columns) = (map.slabs[part.slab].sectors, part.columns.clone());
        // A side that lies in the wall which a subview starts at is left out, so that water goes on through a portal.
        let has_side =
            |x| part.near.is_some_and(|(_, setup)| setup.inv_depth_at(frame.view, x) * 1.004 < near_limit(x));
        let lists = [0, 1, 2, 3].map(|_| self.drawsegs.push_rows(columns.clone().map(|_| 0)));
        for (at, x) in columns.clone().enumerate() {
            let [a, b, c, d] = part.rows_at(frame, x);
            let rows = if has_side(x) {
                [a, b, c, d]
            } else if a < b {
                [a, b, b, b]
            } else {
                [c, c, c, d]
            };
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
        let side = part.near.and_then(|(wall, setup)| {
            let sectors = SectorPair { front: layered, back: None, zone: None };
            self.drawsegs.list.push(DrawSeg { wall, sectors, setup, window: between(1, 2) });
            Some(Fill::Wall(WallPart::Middle, map.side(wall)?.middle?))
        });
        let top = Fill::of_flat(map, sector.ceiling_flat, sector.ceiling_plane(), &sector);
        let bottom = Fill::of_flat(map, sector.floor_flat, sector.floor_plane(), &sector);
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
