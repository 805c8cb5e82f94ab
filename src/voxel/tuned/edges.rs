//! The four edges of eight faces on the screen, and the rows between them.
//!
//! A ray with direction `d` meets the plane at offset `p` on axis `a`. It does so beyond offset `q` on axis `b` if
//! `p * d[b] - q * d[a]` has the sign of `p`. That is linear in the pixel, so it needs no division by depth and no clipping.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

use super::boxes::{FaceAxes, FacesX8};
use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3x8};
use crate::voxel::instance::VoxelInstance;

/// A bound on the rounding errors, here and in `ray_aabb`, relative to the sizes of the terms.
const RELATIVE_ERROR: f32 = 6.0 * f32::EPSILON;

/// A vertical edge is treated as a very steep one, whose change per row is this fraction of the rounding error.
const LEAST_CHANGE_PER_ROW: f32 = 1e-5;

/// A ray this many rows from an edge is always in doubt.
const LEAST_MARGIN: f32 = 0.001;

/// The part of the rays' directions along one axis for each of eight faces. It is linear in the pixel.
#[derive(Clone, Copy)]
struct DirectionParts<S: Simd> {
    /// The change per column.
    across: f32x8<S>,
    /// The change per row.
    down: f32x8<S>,
    /// The value at pixel `(0, 0)`.
    first: f32x8<S>,
    /// The largest rounding error at any pixel of the window.
    error: f32x8<S>,
}

impl<S: Simd> DirectionParts<S> {
    /// The parts along the axis that is some `turns` after each face's axis.
    #[inline(always)]
    fn new(simd: S, instance: &VoxelInstance, error: Vec3, axes: FaceAxes<S>, turns: usize) -> Self {
        Self {
            across: axes.part(Vec3x8::splat(simd, instance.rays.x_axis), turns),
            down: axes.part(Vec3x8::splat(simd, instance.rays.y_axis), turns),
            first: axes.part(Vec3x8::splat(simd, instance.rays.z_axis), turns),
            error: axes.part(Vec3x8::splat(simd, error), turns),
        }
    }
}

/// One edge of each of eight faces. In column `x`, it is at row `slope * x + start`.
///
/// The last four fields are what to add to that row, for each field of [`FaceRows`]. They are infinite for the two that
/// this edge does not limit.
#[derive(Clone, Copy)]
struct FaceEdge {
    slope: [f32; 8],
    start: [f32; 8],
    to_possible_top: [f32; 8],
    to_sure_top: [f32; 8],
    to_sure_bottom: [f32; 8],
    to_possible_bottom: [f32; 8],
}

impl FaceEdge {
    /// `p` is positive. `d_a` and `d_b` are `d[a]` and `d[b]`, and an edge `is_upper` if the face lies before `q`.
    #[inline(always)]
    fn new<S: Simd>(
        p: f32x8<S>,
        q: f32x8<S>,
        d_a: DirectionParts<S>,
        d_b: DirectionParts<S>,
        is_upper: bool,
    ) -> Self {
        let across = p * d_b.across - q * d_a.across;
        let down = p * d_b.down - q * d_a.down;
        let first = p * d_b.first - q * d_a.first;
        let error = p * d_b.error + q.abs() * d_a.error;

        // Solve `first + across * x + down * y = 0` for y.
        let scale = -down.abs().max(error * LEAST_CHANGE_PER_ROW).copysign(down).recip();
        let margin = error * scale.abs() + LEAST_MARGIN;
        let is_top = if is_upper { scale.simd_gt(0.0) } else { scale.simd_lt(0.0) };
        let infinity = f32x8::splat(p.simd, f32::INFINITY);
        Self {
            slope: (across * scale).to_array(),
            // Adding 1 makes truncation round up.
            start: (first * scale + 1.0).to_array(),
            to_possible_top: is_top.select(-margin, -infinity).to_array(),
            to_sure_top: is_top.select(margin, -infinity).to_array(),
            to_sure_bottom: is_top.select(infinity, -margin).to_array(),
            to_possible_bottom: is_top.select(infinity, margin).to_array(),
        }
    }
}

/// The rows of one face in eight columns. Rays in `sure_top..sure_bottom` hit the face, and those outside
/// `possible_top..possible_bottom` miss it. The rest pass too close to an edge to tell.
pub struct FaceRows<S: Simd> {
    pub possible_top: i32x8<S>,
    pub sure_top: i32x8<S>,
    pub sure_bottom: i32x8<S>,
    pub possible_bottom: i32x8<S>,
}

impl<S: Simd> FaceRows<S> {
    /// Whether any ray passes too close to an edge to tell.
    #[inline(always)]
    pub fn has_doubt(&self) -> bool {
        let differs =
            self.possible_top.simd_ne(self.sure_top) | self.sure_bottom.simd_ne(self.possible_bottom);
        (differs & self.possible_top.simd_lt(self.possible_bottom)).any_true()
    }
}

/// The edges of eight faces.
pub struct FaceEdges([FaceEdge; 4]);

impl FaceEdges {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, instance: &VoxelInstance, faces: &FacesX8<S>, window: &Rect) -> Self {
        let FacesX8 { boxes, axes, .. } = *faces;
        let last_pixel = Vec3::new(window.columns.end as i32 as f32, window.rows.end as i32 as f32, 1.0);
        let error = instance.rays.abs() * last_pixel * RELATIVE_ERROR;
        let along_normal = DirectionParts::new(simd, instance, error, axes, 0);
        let along_second = DirectionParts::new(simd, instance, error, axes, 1);
        let along_third = DirectionParts::new(simd, instance, error, axes, 2);

        // Multiplying both `p` and `q` by the sign of `p` makes every face's test look for a positive result.
        let plane = axes.part(boxes.low, 0);
        let sign = f32x8::splat(simd, 1.0).copysign(plane);
        let p = plane.abs();
        Self([
            FaceEdge::new(p, axes.part(boxes.low, 1) * sign, along_normal, along_second, false),
            FaceEdge::new(p, axes.part(boxes.high, 1) * sign, along_normal, along_second, true),
            FaceEdge::new(p, axes.part(boxes.low, 2) * sign, along_normal, along_third, false),
            FaceEdge::new(p, axes.part(boxes.high, 2) * sign, along_normal, along_third, true),
        ])
    }

    /// The rows of the face in one `lane`, in the eight columns from `left`. They are clipped to `rect`.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, lane: usize, left: usize, rect: &Rect) -> FaceRows<S> {
        let columns = (i32x8::load_array(simd, LANES) + left as i32).to_float::<f32x8<S>>();
        let top = f32x8::splat(simd, rect.rows.start as i32 as f32);
        let bottom = f32x8::splat(simd, rect.rows.end as i32 as f32);
        let mut possible_top = top;
        let mut sure_top = top;
        let mut sure_bottom = bottom;
        let mut possible_bottom = bottom;
        for edge in &self.0 {
            let row = columns.mul_add(edge.slope[lane], edge.start[lane]);
            possible_top = possible_top.max(row + edge.to_possible_top[lane]);
            sure_top = sure_top.max(row + edge.to_sure_top[lane]);
            sure_bottom = sure_bottom.min(row + edge.to_sure_bottom[lane]);
            possible_bottom = possible_bottom.min(row + edge.to_possible_bottom[lane]);
        }
        FaceRows {
            possible_top: possible_top.min(bottom).to_int(),
            sure_top: sure_top.min(bottom).to_int(),
            sure_bottom: sure_bottom.max(top).to_int(),
            possible_bottom: possible_bottom.max(top).to_int(),
        }
    }
}
