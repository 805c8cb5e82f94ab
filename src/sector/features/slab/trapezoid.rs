//! The shape of a slab on the screen.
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

use std::ops::Range;

use super::order::SlabOrder;
use crate::map::{Plane, WallNumber};
use crate::math::{Fixed, Rect};
use crate::portal::ProjectedWall;
use crate::sector::frame::SectorFrame;
use crate::sector::plain::{cut_at, project_edge};
use crate::sector::setup::{Linear, WallSetup};
use crate::view::ScreenBounds;

/// A wall by which rays enter or leave a slab.
#[derive(Clone, Copy)]
pub struct SlabEdge {
    pub wall: WallNumber,
    pub setup: WallSetup,
}

impl SlabEdge {
    pub fn new(frame: &SectorFrame, wall: &ProjectedWall) -> Self {
        Self { wall: wall.id, setup: WallSetup::new(frame, wall) }
    }
}

/// The part of a slab that the rays of some neighbouring columns pass through, between two of its edges.
#[derive(Clone)]
pub struct SlabPart {
    pub slab: usize,
    /// How many parts of the same slab those rays have passed before. Parts of one rank do not overlap on the screen.
    pub rank: usize,
    pub columns: Range<usize>,
    /// `None` if the eye is within the outline. Where a link cuts the slab, it is the wall that the subview starts at.
    pub near: Option<SlabEdge>,
    pub far: SlabEdge,
    /// The slab's two planes, from [`planes_to_draw`].
    pub top: Plane,
    pub bottom: Plane,
}

impl SlabPart {
    /// Where a plane meets the near edge. A plane that passes over or under the eye reaches the edge of the screen.
    pub fn at_near_edge(&self, frame: &SectorFrame, plane: Plane) -> Linear {
        match &self.near {
            Some(near) => project_edge(frame, &near.setup, plane),
            None if eye_height_over(frame, plane) > 0.0 => Linear::constant(f32::MAX),
            None => Linear::constant(0.0),
        }
    }

    /// Where a plane meets the far edge.
    pub fn at_far_edge(&self, frame: &SectorFrame, plane: Plane) -> Linear {
        project_edge(frame, &self.far.setup, plane)
    }
}

/// How far the eye is above a plane. It is negative below it.
fn eye_height_over(frame: &SectorFrame, plane: Plane) -> f64 {
    let eye = frame.view.eye.as_dvec3();
    eye.z - frame.map.height_at(plane, eye.truncate())
}

/// The top and the bottom of a slab.
///
/// A plane that passes through the eye would cover no pixel, and so leave the slab open. It is moved a little, to the
/// side that [`Map::water_at`](crate::map::Map::water_at) agrees with: an eye in the surface is above the water.
pub fn planes_to_draw(frame: &SectorFrame, index: usize) -> [Plane; 2] {
    /// The least height between the eye and a plane, in map units.
    const CLEARANCE: f64 = 1.0 / 64.0;
    let slab = &frame.map.slabs[index];
    let sector = frame.map.sectors[slab.sector];

    let clear_of_eye = |plane: Plane, tie_is_above: bool| {
        let height = eye_height_over(frame, plane);
        if height.abs() >= CLEARANCE {
            return plane;
        }
        let is_above = height > 0.0 || (height == 0.0 && tie_is_above);
        let wanted = if is_above { CLEARANCE } else { -CLEARANCE };
        Plane { height: plane.height.saturating_add(Fixed::from_num(height - wanted)), ..plane }
    };
    [clear_of_eye(sector.ceiling_plane(), true), clear_of_eye(sector.floor_plane(), slab.is_water())]
}

/// The faces of one part of a slab, on the screen.
#[derive(Clone)]
pub struct Trapezoid {
    pub part: SlabPart,
    /// Whether this is the surface of water, seen from below. That is drawn apart from the other faces.
    pub is_underside: bool,
    /// The slab's place in the order of drawing, once the trapezoid is known to show.
    pub order: Option<SlabOrder>,
    /// The four rows in the picture above.
    cuts: [Linear; 4],
}

impl Trapezoid {
    /// The faces that show from outside the slab. `None` if the eye is inside it.
    pub fn outside(frame: &SectorFrame, part: &SlabPart) -> Option<Self> {
        let is_above = eye_height_over(frame, part.top) > 0.0;
        let is_below = eye_height_over(frame, part.bottom) < 0.0;
        if part.near.is_none() && !is_above && !is_below {
            return None;
        }
        let near_top = part.at_near_edge(frame, part.top);
        let near_bottom = part.at_near_edge(frame, part.bottom);
        let highest = if is_above { part.at_far_edge(frame, part.top) } else { near_top };
        let lowest = if is_below { part.at_far_edge(frame, part.bottom) } else { near_bottom };
        Some(Self {
            part: part.clone(),
            is_underside: false,
            order: None,
            cuts: [highest, near_top, near_bottom, lowest],
        })
    }

    /// The surface of water, seen from below. `None` if the water's bottom is in the way, or the eye is above it.
    pub fn underside(frame: &SectorFrame, part: &SlabPart) -> Option<Self> {
        if !frame.map.slabs[part.slab].is_water() || eye_height_over(frame, part.top) > 0.0 {
            return None;
        }
        // An eye that is below the bottom can still look in through a seam.
        let is_below = eye_height_over(frame, part.bottom) < 0.0;
        if is_below && frame.map.waters_beside(part.slab).next().is_none() {
            return None;
        }
        let near_top = part.at_near_edge(frame, part.top);
        let far_top = part.at_far_edge(frame, part.top);
        Some(Self {
            part: part.clone(),
            is_underside: true,
            order: None,
            cuts: [near_top, far_top, far_top, far_top],
        })
    }

    /// The four rows in column `x`, from the top down.
    #[inline(always)]
    pub fn rows_at(&self, frame: &SectorFrame, x: usize) -> [u16; 4] {
        let Range { start: mut row, end } = frame.window(x);
        self.cuts.map(|cut| {
            row = cut_at(cut.at(frame.view.column_offset(x)), &(row..end));
            row
        })
    }

    /// Fills four lists with [`Self::rows_at`] of the columns from `left`. A list at a time, the compiler can vectorise that.
    pub fn fill_rows(&self, frame: &SectorFrame, left: usize, lists: &mut [&mut [u16]; 4]) {
        let first_offset = frame.view.column_offset(left);
        let height = frame.view.height as u16;
        for (list, cut) in lists.iter_mut().zip(self.cuts) {
            for (index, row) in (0..).zip(list.iter_mut()) {
                *row = cut_at(cut.at(first_offset + index as f32), &(0..height));
            }
        }
        // Each row is within a subview's window, and no higher than the row before.
        let windows = frame.windows.get(left..).unwrap_or_default();
        for list in lists.iter_mut() {
            for (row, window) in list.iter_mut().zip(windows) {
                *row = (*row).max(window.start).min(window.end);
            }
        }
        for index in 1..lists.len() {
            let (higher, lower) = lists.split_at_mut(index);
            for (row, &higher_row) in lower[0].iter_mut().zip(&*higher[index - 1]) {
                *row = higher_row.max(*row);
            }
        }
    }

    pub fn screen_bounds(&self, frame: &SectorFrame) -> ScreenBounds {
        let view = frame.view;
        let columns = self.part.columns.clone();
        let mut top = usize::MAX;
        let mut bottom = 0;
        let mut nearest = 0.0f32;
        for x in [columns.start, columns.end - 1] {
            for cut in self.cuts {
                let row = usize::from(cut_at(cut.at(view.column_offset(x)), &(0..view.height as u16)));
                top = top.min(row);
                bottom = bottom.max(row);
            }
            let inv_depth = self.part.near.map_or(f32::INFINITY, |near| near.setup.inv_depth_at(view, x));
            nearest = nearest.max(inv_depth);
        }
        ScreenBounds { rect: Rect { columns, rows: top..bottom }, inv_depth: nearest * 1.01 }
    }
}
