//! The four edges of some faces on the screen, and the rows between them.
//!
//! A ray with direction `d` meets the plane at offset `p` on axis `a`. It does so beyond offset `q` on axis `b` if
//! `p * d[b] - q * d[a]` has the sign of `p`. That is linear in the pixel, so it needs no division by depth and no clipping.

use bytemuck::Zeroable;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

use super::boxes::{BoxLanes, BoxList, ByBox, FaceAxes, MAX_BOXES};
use super::hit::HitCode;
use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3s, store};
use crate::voxel::instance::VoxelInstance;

/// A bound on the rounding errors, here and in `ray_aabb`, relative to the sizes of the terms.
const RELATIVE_ERROR: f32 = 6.0 * f32::EPSILON;

/// A vertical edge is treated as a very steep one, whose change per row is this fraction of the rounding error.
const LEAST_CHANGE_PER_ROW: f32 = 1e-5;

/// A ray this many rows from an edge is always in doubt.
const LEAST_MARGIN: f32 = 0.001;

/// The part of the rays' directions along one axis for the face in each lane. It is linear in the pixel.
#[derive(Clone, Copy)]
struct DirectionParts<S: Simd> {
    /// The change per column.
    across: S::f32s,
    /// The change per row.
    down: S::f32s,
    /// The value at pixel `(0, 0)`.
    first: S::f32s,
    /// The largest rounding error at any pixel of the window.
    error: S::f32s,
}

impl<S: Simd> DirectionParts<S> {
    /// The parts along the axis that is some `turns` after each face's axis.
    #[inline(always)]
    fn new(simd: S, instance: &VoxelInstance, error: Vec3, axes: FaceAxes<S::mask32s>, turns: usize) -> Self {
        Self {
            across: axes.part(Vec3s::<S>::splat(simd, instance.rays.x_axis), turns),
            down: axes.part(Vec3s::<S>::splat(simd, instance.rays.y_axis), turns),
            first: axes.part(Vec3s::<S>::splat(simd, instance.rays.z_axis), turns),
            error: axes.part(Vec3s::<S>::splat(simd, error), turns),
        }
    }
}

/// One edge of each face of a list. In column `x`, it is at row `slope * x + start`.
///
/// An edge limits either the top of its face or the bottom, and its start for the other is infinite. The start is moved
/// outwards by the largest rounding error.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct FaceEdge {
    slope: ByBox<f32>,
    top_start: ByBox<f32>,
    bottom_start: ByBox<f32>,
    /// How many rows inside that a ray must be to be sure of hitting the face.
    doubt: ByBox<f32>,
}

impl FaceEdge {
    /// Finds a vector of edges, from the one at `index`. `p` is positive. `d_a` and `d_b` are `d[a]` and `d[b]`, and an
    /// edge `is_upper` if the face lies before `q`.
    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        index: usize,
        p: S::f32s,
        q: S::f32s,
        d_a: DirectionParts<S>,
        d_b: DirectionParts<S>,
        is_upper: bool,
    ) {
        let across = p * d_b.across - q * d_a.across;
        let down = p * d_b.down - q * d_a.down;
        let first = p * d_b.first - q * d_a.first;
        let error = p * d_b.error + q.abs() * d_a.error;

        // Solve `first + across * x + down * y = 0` for y.
        let scale = -down.abs().max(error * LEAST_CHANGE_PER_ROW).copysign(down).recip();
        let margin = error * scale.abs() + LEAST_MARGIN;
        let is_top = if is_upper { scale.simd_gt(0.0) } else { scale.simd_lt(0.0) };
        let infinity = S::f32s::splat(p.token(), f32::INFINITY);
        // Adding 1 makes truncation round up.
        let top_start = first * scale + (-margin + 1.0);
        let bottom_start = first * scale + (margin + 1.0);

        store(across * scale, &mut self.slope, index);
        store(is_top.select(top_start, -infinity), &mut self.top_start, index);
        store(is_top.select(infinity, bottom_start), &mut self.bottom_start, index);
        store(margin + margin, &mut self.doubt, index);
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

/// The edges of a list of faces.
#[derive(Zeroable)]
pub struct FaceEdges {
    edges: [FaceEdge; 4],
    /// What a ray has hit if it is within each face's edges.
    pub codes: ByBox<HitCode>,
}

impl FaceEdges {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, instance: &VoxelInstance, faces: &BoxList, window: &Rect) {
        let last_pixel = Vec3::new(window.columns.end as i32 as f32, window.rows.end as i32 as f32, 1.0);
        let error = instance.rays.abs() * last_pixel * RELATIVE_ERROR;
        for index in (0..faces.count.min(MAX_BOXES)).step_by(S::f32s::LEN) {
            let BoxLanes { low, high, axes, codes } = faces.unpack(simd, index, instance.eye);
            let along_normal = DirectionParts::new(simd, instance, error, axes, 0);
            let along_second = DirectionParts::new(simd, instance, error, axes, 1);
            let along_third = DirectionParts::new(simd, instance, error, axes, 2);

            // Multiplying both `p` and `q` by the sign of `p` makes every face's test look for a positive result.
            let plane = axes.part(low, 0);
            let sign = S::f32s::splat(simd, 1.0).copysign(plane);
            let p = plane.abs();
            self.edges[0].find(index, p, axes.part(low, 1) * sign, along_normal, along_second, false);
            self.edges[1].find(index, p, axes.part(high, 1) * sign, along_normal, along_second, true);
            self.edges[2].find(index, p, axes.part(low, 2) * sign, along_normal, along_third, false);
            self.edges[3].find(index, p, axes.part(high, 2) * sign, along_normal, along_third, true);
            store(codes, &mut self.codes, index);
        }
    }

    /// The rows of one `face`, in the eight columns from `left`. They are clipped to `rect`.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, face: usize, left: usize, rect: &Rect) -> FaceRows<S> {
        // The rows are compared as integers, which is faster. That misorders only negative ones, which are clipped anyway.
        let columns = (i32x8::load_array(simd, LANES) + left as i32).to_float::<f32x8<S>>();
        let top: i32x8<S> = i32x8::splat(simd, rect.rows.start as i32).to_float::<f32x8<S>>().bitcast();
        let bottom: i32x8<S> = i32x8::splat(simd, rect.rows.end as i32).to_float::<f32x8<S>>().bitcast();
        let mut possible_top = top;
        let mut sure_top = top;
        let mut sure_bottom = bottom;
        let mut possible_bottom = bottom;
        for edge in &self.edges {
            let as_top = columns.mul_add(edge.slope[face], edge.top_start[face]);
            let as_bottom = columns.mul_add(edge.slope[face], edge.bottom_start[face]);
            possible_top = possible_top.max(as_top.bitcast::<i32x8<S>>());
            sure_top = sure_top.max((as_top + edge.doubt[face]).bitcast::<i32x8<S>>());
            sure_bottom = sure_bottom.min((as_bottom - edge.doubt[face]).bitcast::<i32x8<S>>());
            possible_bottom = possible_bottom.min(as_bottom.bitcast::<i32x8<S>>());
        }
        FaceRows {
            possible_top: possible_top.min(bottom).bitcast::<f32x8<S>>().to_int(),
            sure_top: sure_top.min(bottom).bitcast::<f32x8<S>>().to_int(),
            sure_bottom: sure_bottom.max(top).bitcast::<f32x8<S>>().to_int(),
            possible_bottom: possible_bottom.max(top).bitcast::<f32x8<S>>().to_int(),
        }
    }
}
