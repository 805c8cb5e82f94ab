//! The SIMD version of `set_up`, for a vector of triangles that were kept.
//!
//! Only triangles whose edge functions fit 32 bits are set up here.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::cull::KeptTriangles;
use super::lighting::corner_shades;
use crate::math::Rect;
use crate::math::tuned::{lane_numbers, load};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::triangle::{Gradient, Gradients, SUBPIXEL_BITS, SUBPIXELS};

/// One edge function of the triangle in each lane, in whole pixels. It is negative at the pixels that the edge excludes.
#[derive(Clone, Copy)]
pub struct EdgeFunctions<S: Simd> {
    /// The value at the first pixel of the bounding box.
    pub first: S::i32s,
    /// The change per pixel to the right.
    pub across: S::i32s,
    /// The change per pixel down.
    pub down: S::i32s,
}

/// A vector of triangles on the screen. Only the lanes of small ones hold meaningful numbers.
pub struct ScreenTriangles<S: Simd> {
    /// The index of the first triangle among those that were kept.
    first: usize,
    /// The screen x of each corner, in subpixels.
    x: [S::i32s; 3],
    /// The screen y of each corner, in subpixels.
    y: [S::i32s; 3],
    /// Twice each triangle's area.
    area: S::i32s,
    /// The first column of each bounding box.
    pub left: S::i32s,
    /// The first row of each bounding box.
    pub top: S::i32s,
    /// The number of columns in each bounding box.
    pub width: S::i32s,
    /// The number of rows in each bounding box.
    pub height: S::i32s,
    /// The lanes with a small triangle that faces the eye.
    pub is_small: S::mask32s,
    /// A bit for each lane with a triangle that is large or must be clipped.
    pub large: u64,
}

impl<S: Simd> ScreenTriangles<S> {
    #[inline(always)]
    pub fn new(simd: S, kept: &KeptTriangles, first: usize, window: &Rect) -> Self {
        let mut x = [S::i32s::splat(simd, 0); 3];
        let mut y = [S::i32s::splat(simd, 0); 3];
        for (corner, lists) in kept.corners.iter().enumerate() {
            x[corner] = load::<S, S::f32s>(simd, &lists.x, first).to_int();
            y[corner] = load::<S, S::f32s>(simd, &lists.y, first).to_int();
        }
        let left = first_pixel::<S>(x, &window.columns);
        let top = first_pixel::<S>(y, &window.rows);
        let width = end_pixel::<S>(x, &window.columns) - left;
        let height = end_pixel::<S>(y, &window.rows) - top;
        let area = (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0]);

        let is_in_use = lane_numbers(simd).simd_lt((kept.count - first) as i32);
        let is_large = load::<S, S::i32s>(simd, &kept.numbers, first).simd_lt(0);
        let large = (is_large & is_in_use).to_bitmask();
        let is_small = area.simd_gt(0) & is_in_use & !is_large;
        Self { first, x, y, area, left, top, width, height, is_small, large }
    }

    /// The three edge functions of `covers`.
    #[inline(always)]
    pub fn edges(&self) -> [EdgeFunctions<S>; 3] {
        [self.edge(0, 1), self.edge(1, 2), self.edge(2, 0)]
    }

    #[inline(always)]
    fn edge(&self, from: usize, to: usize) -> EdgeFunctions<S> {
        let across = self.y[to] - self.y[from];
        let down = self.x[from] - self.x[to];
        let to_left = (self.left << SUBPIXEL_BITS) - self.x[from];
        let to_top = (self.top << SUBPIXEL_BITS) - self.y[from];
        // A true lane is -1. Adding it makes a point on the edge negative, where the fill rule excludes that.
        let is_top_left = across.simd_gt(0) | (across.simd_eq(0) & down.simd_gt(0));
        let first = across * to_left + down * to_top + (!is_top_left).to_vector();
        // From pixel to pixel the function changes by multiples of 256, so dropping its low bits changes no sign.
        EdgeFunctions { first: first >> SUBPIXEL_BITS, across, down }
    }

    /// Lights the corners, and finds the gradients. Those that the `surface` has no use for are zero.
    #[inline(always)]
    pub fn gradients(
        &self,
        simd: S,
        instance: &MeshInstance,
        kept: &KeptTriangles,
        surface: MeshSurface,
    ) -> Gradients<S::f32s> {
        let zero = S::f32s::splat(simd, 0.0);
        let [a, b, c] = corner_shades(simd, instance, kept, self.first, surface.flags);
        let mut inv_depths = [zero; 3];
        for (inv_depth, lists) in inv_depths.iter_mut().zip(&kept.corners) {
            *inv_depth = load(simd, &lists.inv_depth, self.first);
        }

        let sides = TriangleSides::new(simd, self);
        let unused = Gradient { first: zero, across: zero, down: zero };
        let mut gradients = Gradients {
            origin_x: self.x[0].to_float::<S::f32s>() * SUBPIXELS.recip(),
            origin_y: self.y[0].to_float::<S::f32s>() * SUBPIXELS.recip(),
            inv_depth: sides.gradient(inv_depths),
            shades_over_depth: [sides.gradient(over_depth::<S>([a.x, b.x, c.x], inv_depths)), unused, unused],
            transparency_over_depth: unused,
            u_over_depth: unused,
            v_over_depth: unused,
        };
        if surface.has_coloured_light {
            gradients.shades_over_depth[1] = sides.gradient(over_depth::<S>([a.y, b.y, c.y], inv_depths));
            gradients.shades_over_depth[2] = sides.gradient(over_depth::<S>([a.z, b.z, c.z], inv_depths));
        }
        if surface.flags.has_vertex_alpha {
            let mut transparencies = [zero; 3];
            for (transparency, corner) in transparencies.iter_mut().zip(instance.winding) {
                let [list] = &kept.transparencies[corner];
                *transparency = load(simd, list, self.first);
            }
            gradients.transparency_over_depth = sides.gradient(over_depth::<S>(transparencies, inv_depths));
        }
        if surface.is_textured() {
            let mut u = [zero; 3];
            let mut v = [zero; 3];
            for corner in 0..3 {
                let [u_list, v_list] = &kept.uvs[instance.winding[corner]];
                u[corner] = load(simd, u_list, self.first);
                v[corner] = load(simd, v_list, self.first);
            }
            gradients.u_over_depth = sides.gradient(over_depth::<S>(u, inv_depths));
            gradients.v_over_depth = sides.gradient(over_depth::<S>(v, inv_depths));
        }
        gradients
    }
}

/// The first of some `pixels` whose centre is not before all three corners.
#[inline(always)]
fn first_pixel<S: Simd>([a, b, c]: [S::i32s; 3], pixels: &Range<usize>) -> S::i32s {
    const ALMOST_A_PIXEL: i32 = (1 << SUBPIXEL_BITS) - 1;
    let low = a.min(b).min(c);
    ((low + ALMOST_A_PIXEL) >> SUBPIXEL_BITS).max(pixels.start as i32)
}

/// The first pixel whose centre is past all three corners, or else the end of `pixels`.
#[inline(always)]
fn end_pixel<S: Simd>([a, b, c]: [S::i32s; 3], pixels: &Range<usize>) -> S::i32s {
    let high = a.max(b).max(c);
    ((high >> SUBPIXEL_BITS) + 1).min(pixels.end as i32)
}

/// Divides the value at each corner by the corner's depth.
#[inline(always)]
fn over_depth<S: Simd>(values: [S::f32s; 3], inv_depths: [S::f32s; 3]) -> [S::f32s; 3] {
    [values[0] * inv_depths[0], values[1] * inv_depths[1], values[2] * inv_depths[2]]
}

/// What all the gradients of some triangles share: the sides from corner `a` to corners `b` and `c`, in subpixels.
struct TriangleSides<S: Simd> {
    to_b_x: S::f32s,
    to_b_y: S::f32s,
    to_c_x: S::f32s,
    to_c_y: S::f32s,
    /// The subpixels in a pixel, over twice the area.
    scale: S::f32s,
}

impl<S: Simd> TriangleSides<S> {
    #[inline(always)]
    fn new(simd: S, triangles: &ScreenTriangles<S>) -> Self {
        Self {
            to_b_x: (triangles.x[1] - triangles.x[0]).to_float(),
            to_b_y: (triangles.y[1] - triangles.y[0]).to_float(),
            to_c_x: (triangles.x[2] - triangles.x[0]).to_float(),
            to_c_y: (triangles.y[2] - triangles.y[0]).to_float(),
            scale: S::f32s::splat(simd, SUBPIXELS) / triangles.area.to_float::<S::f32s>(),
        }
    }

    /// The SIMD version of `gradient` in `plain.rs`.
    #[inline(always)]
    fn gradient(&self, [at_a, at_b, at_c]: [S::f32s; 3]) -> Gradient<S::f32s> {
        let change_to_b = at_b - at_a;
        let change_to_c = at_c - at_a;
        let across = (change_to_c * self.to_b_y - change_to_b * self.to_c_y) * self.scale;
        let down = (change_to_b * self.to_c_x - change_to_c * self.to_b_x) * self.scale;
        Gradient { first: at_a, across, down }
    }
}
