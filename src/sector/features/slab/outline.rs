//! Cutting a slab into parts. Between the columns of two corners, all rays cross the same edges in the same order.

use std::cmp::Ordering;
use std::ops::Range;

use super::trapezoid::{SlabEdge, SlabPart, planes_to_draw};
use crate::map::{MapSlab, WallNumber};
use crate::portal::ProjectedWall;
use crate::sector::frame::SectorFrame;

/// An edge of a slab, and the columns whose rays cross it.
struct VisibleEdge {
    wall: ProjectedWall,
    columns: Range<usize>,
}

#[derive(Default)]
pub struct OutlineCutter {
    edges: Vec<VisibleEdge>,
    /// The columns at which an edge starts or ends, from left to right.
    corners: Vec<usize>,
    /// The edges that one column crosses, from near to far.
    crossed: Vec<ProjectedWall>,
}

impl OutlineCutter {
    /// Calls `add` with each part that slab number `slab` has in some `columns`.
    pub fn cut(
        &mut self,
        frame: &SectorFrame,
        slab: usize,
        columns: Range<usize>,
        mut add: impl FnMut(SlabPart),
    ) {
        self.find_edges(frame, &frame.map.slabs[slab], columns);
        if self.edges.is_empty() {
            return;
        }
        let [top, bottom] = planes_to_draw(frame, slab);
        for index in 1..self.corners.len() {
            let columns = self.corners[index - 1]..self.corners[index];
            self.find_crossed(columns.start);
            // Only the outside of an edge has a side, so a ray leaves by the edges that have none.
            let passes = self.crossed.split_inclusive(|edge| frame.map.side(edge.id).is_none());
            for (rank, edges) in passes.enumerate() {
                let Some((far, nearer)) = edges.split_last() else { continue };
                // A ray that starts inside the slab, at a link, meets the face that the link has cut.
                let near = nearer.last().or(frame.rays.entry.as_ref());
                let near = near.map(|wall| SlabEdge::new(frame, wall));
                let far = SlabEdge::new(frame, far);
                add(SlabPart { slab, rank, columns: columns.clone(), near, far, top, bottom });
            }
        }
    }

    /// Finds the edges of a slab that the rays of some `columns` cross, and the columns of their ends.
    fn find_edges(&mut self, frame: &SectorFrame, slab: &MapSlab, columns: Range<usize>) {
        self.edges.clear();
        self.corners.clear();
        for id in slab.lines.clone().flat_map(WallNumber::both_sides) {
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
                self.edges.push(VisibleEdge { wall, columns });
            }
        }
        self.corners.sort_unstable();
        self.corners.dedup();
    }

    /// Lists the edges that column `x` crosses.
    fn find_crossed(&mut self, x: usize) {
        self.crossed.clear();
        for edge in &self.edges {
            if edge.columns.contains(&x) {
                self.crossed.push(edge.wall);
            }
        }
        self.crossed.sort_unstable_by(|a, b| {
            if a.id == b.id {
                Ordering::Equal
            } else if a.is_nearer_at(x, b) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        });
    }
}
