//! Shadows on walls and flats.
//!
//! A shadow volume meets a plane in a convex polygon, so on the screen its shadow is one too. Each of the volume's
//! planes gives a straight edge. In any one column, the shadow is then a single range of rows.

use std::ops::Range;

use glam::Vec3;

use crate::light::ShadowVolume;
use crate::math::{Rect, greater, lesser, overlap, round_to_pixel};
use crate::sector::setup::Linear;
use crate::view::CameraView;

/// The shadow of one volume on one surface.
#[derive(Clone)]
pub struct Shadow {
    /// The row of each edge that can limit the shadow. Those that it is below come first.
    edges: [Linear; 5],
    /// How many of the edges the shadow is below.
    upper_count: usize,
    /// How many of the edges are in use.
    count: usize,
    /// The shadow is empty in any other column.
    pub columns: Range<usize>,
}

impl Shadow {
    /// The edges of a volume's shadow. `None` if all of `rect` is outside one of them. `eye` is measured from the light.
    #[inline]
    pub fn project(
        view: &CameraView,
        volume: &ShadowVolume,
        eye: Vec3,
        to_inv_depth: Vec3,
        rect: &Rect,
    ) -> Option<Self> {
        let mut shadow = Self { edges: [Linear::constant(0.0); 5], upper_count: 0, count: 0, columns: 0..0 };
        for plane in volume.planes {
            // This plane is not in use: all of space is on its inner side.
            if plane == ShadowVolume::NO_PLANE {
                continue;
            }
            // The hit is at `eye + ray * depth`. Dividing the plane's equation by depth leaves `ray · inwards ≥ 0`.
            let inwards = plane.truncate() + to_inv_depth * plane.dot(eye.extend(1.0));
            // An edge that is vertical on the screen is tilted very slightly, so that it has a row in every column.
            let least_rise = greater(inwards.length() * 1e-6, 1e-20);
            let upwards = inwards.dot(view.up);
            let rise = greater(upwards.abs(), least_rise).copysign(upwards);
            let ahead = inwards.dot(view.forward) * view.focal.y / rise;
            let sideways = inwards.dot(view.right) * view.focal.y / rise;
            let edge = Linear { middle: view.centre.y + ahead, step: sideways / view.focal.x };
            let is_upper = rise < 0.0;

            let rows_inside = |x: usize| {
                let row = round_to_pixel(edge.at(view.column_offset(x))).into();
                let inner_side = if is_upper { row..usize::MAX } else { 0..row };
                overlap(&inner_side, &rect.rows)
            };
            let at_left = rows_inside(rect.columns.start);
            let at_right = rows_inside(rect.columns.end - 1);
            if at_left.is_empty() && at_right.is_empty() {
                return None;
            }
            if at_left != rect.rows || at_right != rect.rows {
                shadow.add_edge(edge, is_upper);
            }
        }
        shadow.columns = overlap(&shadow.columns_between_edges(view, &rect.rows), &rect.columns);
        if shadow.columns.is_empty() { None } else { Some(shadow) }
    }

    #[inline(always)]
    fn add_edge(&mut self, edge: Linear, is_upper: bool) {
        self.edges[self.count] = edge;
        if is_upper {
            self.edges.swap(self.count, self.upper_count);
            self.upper_count += 1;
        }
        self.count += 1;
    }

    #[inline(always)]
    pub fn upper_edges(&self) -> &[Linear] {
        &self.edges[..self.upper_count]
    }

    #[inline(always)]
    pub fn lower_edges(&self) -> &[Linear] {
        &self.edges[self.upper_count..self.count]
    }

    /// The columns in which every upper edge is above every lower one, with a margin. The ends of `rows` count as edges.
    fn columns_between_edges(&self, view: &CameraView, rows: &Range<usize>) -> Range<usize> {
        let top = Linear::constant(rows.start as f32 - 1.0);
        let bottom = Linear::constant(rows.end as f32 + 1.0);
        let mut left = f32::MIN;
        let mut right = f32::MAX;
        for upper in self.upper_edges().iter().chain([&top]) {
            for lower in self.lower_edges().iter().chain([&bottom]) {
                let gap = lower.middle - upper.middle + 1.0;
                let growth = lower.step - upper.step;
                if growth > 0.0 {
                    left = greater(-gap / growth, left);
                } else if growth < 0.0 {
                    right = lesser(-gap / growth, right);
                }
            }
        }
        (left + view.centre.x - 2.0) as usize..(right + view.centre.x + 2.0) as usize
    }

    pub fn covers(&self, view: &CameraView, x: usize, y: usize) -> bool {
        let offset = view.column_offset(x);
        let mut top = 0.0;
        for edge in self.upper_edges() {
            top = greater(edge.at(offset), top);
        }
        let mut bottom = f32::INFINITY;
        for edge in self.lower_edges() {
            bottom = lesser(edge.at(offset), bottom);
        }
        let rows = round_to_pixel(top)..round_to_pixel(bottom);
        self.columns.contains(&x) && rows.contains(&(y as u16))
    }
}
