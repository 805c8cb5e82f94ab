//! Shadows on walls and flats.
//!
//! A shadow volume meets a plane in a convex polygon, so on the screen its shadow is one too. Each of the volume's
//! planes gives a straight edge. In any one column, the shadow is then a single range of rows.

use std::hint::select_unpredictable;

use glam::{Vec3, Vec4};

use crate::math::{greater, round_to_pixel};
use crate::sector::setup::Linear;
use crate::view::CameraView;

/// One edge of a shadow.
#[derive(Clone, Copy)]
pub struct ProjectedEdge {
    /// The edge's row in each column.
    pub row: Linear,
    /// This is 0 if the shadow is below the edge, and otherwise minus infinity. So the shadow's top is the greatest of its
    /// edges' rows plus this, which needs no branch.
    pub added_to_top: f32,
    /// This is 0 if the shadow is above the edge, and otherwise infinity.
    pub added_to_bottom: f32,
}

impl ProjectedEdge {
    /// The edge in which one `plane` of a volume meets a surface. `eye` is measured from the light. A ray that is one unit
    /// long along the view axis meets the surface where 1 / depth is `ray · to_inv_depth`.
    #[inline(always)]
    pub fn project(view: &CameraView, plane: Vec4, eye: Vec3, to_inv_depth: Vec3) -> Self {
        // The hit is at `eye + ray * depth`. Dividing the plane's equation by depth leaves `ray · inwards ≥ 0`.
        let inwards = plane.truncate() + to_inv_depth * plane.dot(eye.extend(1.0));
        let ahead = inwards.dot(view.forward);
        let sideways = inwards.dot(view.right);
        let upwards = inwards.dot(view.up);

        // An edge that is vertical on the screen is tilted very slightly, so that it has a row in every column.
        let least_rise = greater((ahead.abs() + sideways.abs()) * 1e-6, 1e-20);
        let rise = greater(upwards.abs(), least_rise).copysign(upwards);
        let scale = view.focal.y / rise;
        let row = Linear { middle: view.centre.y + ahead * scale, step: sideways * scale / view.focal.x };
        let is_upper = rise < 0.0;
        let added_to_top = select_unpredictable(is_upper, 0.0, f32::NEG_INFINITY);
        let added_to_bottom = select_unpredictable(is_upper, f32::INFINITY, 0.0);
        Self { row, added_to_top, added_to_bottom }
    }

    /// Whether pixel `(x, y)` is on the shadow's side of the edge.
    pub fn has_inside(&self, view: &CameraView, x: usize, y: usize) -> bool {
        let is_below = y >= usize::from(round_to_pixel(self.row.at(view.column_offset(x))));
        let is_upper = self.added_to_top == 0.0;
        is_below == is_upper
    }
}
