//! The SIMD version of `set_up`, for a packet of eight triangles that were kept.
//!
//! Only triangles whose edge functions fit 32 bits are set up here.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::cull::{KeptTriangles, load};
use super::lighting::corner_shades;
use crate::math::Rect;
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::triangle::{Gradient, Gradients, SUBPIXEL_BITS, SUBPIXELS};

/// One edge function of each of eight triangles, in whole pixels. It is negative at the pixels that the edge excludes.
#[derive(Clone, Copy)]
pub struct EdgeFunctions<S: Simd> {
    /// The value at the first pixel of the bounding box.
    pub first: i32x8<S>,
    /// The change per pixel to the right.
    pub across: i32x8<S>,
    /// The change per pixel down.
    pub down: i32x8<S>,
}

/// The pixels of one triangle's bounding box.
#[derive(Clone, Copy)]
pub struct PixelBox {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

/// A packet on the screen. Only its `small` lanes hold meaningful numbers.
pub struct ScreenPacket<S: Simd> {
    /// The packet's number among those that were kept.
    number: usize,
    /// The screen x of each corner, in subpixels.
    x: [i32x8<S>; 3],
    /// The screen y of each corner, in subpixels.
    y: [i32x8<S>; 3],
    /// Twice each triangle's area.
    area: i32x8<S>,
    /// The first column of each bounding box.
    pub left: i32x8<S>,
    /// The first row of each bounding box.
    pub top: i32x8<S>,
    /// The number of columns in each bounding box.
    pub width: i32x8<S>,
    /// The number of rows in each bounding box.
    pub height: i32x8<S>,
    /// A bit for each lane with a small triangle that faces the eye.
    pub small: u64,
    /// A bit for each lane with a triangle that is large or must be clipped.
    pub large: u64,
}

impl<S: Simd> ScreenPacket<S> {
    #[inline(always)]
    pub fn new(simd: S, kept: &KeptTriangles, number: usize, window: &Rect) -> Self {
        let mut x = [i32x8::splat(simd, 0); 3];
        let mut y = [i32x8::splat(simd, 0); 3];
        for (corner, lists) in kept.corners.iter().enumerate() {
            x[corner] = load(simd, &lists.x, number).to_int();
            y[corner] = load(simd, &lists.y, number).to_int();
        }
        let left = first_pixel(x, &window.columns);
        let top = first_pixel(y, &window.rows);
        let width = end_pixel(x, &window.columns) - left;
        let height = end_pixel(y, &window.rows) - top;
        let area = (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0]);

        let lanes_in_use = (kept.count - 8 * number).min(8);
        let in_use = (1 << lanes_in_use) - 1;
        let numbers = i32x8::from_slice(simd, &kept.numbers[8 * number..][..8]);
        let large = numbers.simd_lt(0).to_bitmask() & in_use;
        let small = area.simd_gt(0).to_bitmask() & in_use & !large;
        Self { number, x, y, area, left, top, width, height, small, large }
    }

    #[inline(always)]
    pub fn pixel_box(&self, lane: usize) -> PixelBox {
        PixelBox {
            left: self.left[lane],
            top: self.top[lane],
            width: self.width[lane],
            height: self.height[lane],
        }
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
    ) -> Gradients<f32x8<S>> {
        let zero = f32x8::splat(simd, 0.0);
        let [a, b, c] = corner_shades(simd, instance, kept, self.number, surface.flags);
        let mut inv_depths = [zero; 3];
        for (inv_depth, lists) in inv_depths.iter_mut().zip(&kept.corners) {
            *inv_depth = load(simd, &lists.inv_depth, self.number);
        }

        let sides = TriangleSides::new(simd, self);
        let unused = Gradient { first: zero, across: zero, down: zero };
        let mut gradients = Gradients {
            origin_x: self.x[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
            origin_y: self.y[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
            inv_depth: sides.gradient(inv_depths),
            shades_over_depth: [sides.gradient(over_depth([a.x, b.x, c.x], inv_depths)), unused, unused],
            transparency_over_depth: unused,
            u_over_depth: unused,
            v_over_depth: unused,
        };
        if surface.has_coloured_light {
            gradients.shades_over_depth[1] = sides.gradient(over_depth([a.y, b.y, c.y], inv_depths));
            gradients.shades_over_depth[2] = sides.gradient(over_depth([a.z, b.z, c.z], inv_depths));
        }
        if surface.flags.has_vertex_alpha {
            let mut transparencies = [zero; 3];
            for (transparency, corner) in transparencies.iter_mut().zip(instance.winding) {
                let [list] = &kept.transparencies[corner];
                *transparency = load(simd, list, self.number);
            }
            gradients.transparency_over_depth = sides.gradient(over_depth(transparencies, inv_depths));
        }
        if surface.is_textured() {
            let mut u = [zero; 3];
            let mut v = [zero; 3];
            for corner in 0..3 {
                let [u_list, v_list] = &kept.uvs[instance.winding[corner]];
                u[corner] = load(simd, u_list, self.number);
                v[corner] = load(simd, v_list, self.number);
            }
            gradients.u_over_depth = sides.gradient(over_depth(u, inv_depths));
            gradients.v_over_depth = sides.gradient(over_depth(v, inv_depths));
        }
        gradients
    }
}

/// The first of some `pixels` whose centre is not before all three corners.
#[inline(always)]
fn first_pixel<S: Simd>([a, b, c]: [i32x8<S>; 3], pixels: &Range<usize>) -> i32x8<S> {
    const ALMOST_A_PIXEL: i32 = (1 << SUBPIXEL_BITS) - 1;
    let low = a.min(b).min(c);
    ((low + ALMOST_A_PIXEL) >> SUBPIXEL_BITS).max(pixels.start as i32)
}

/// The first pixel whose centre is past all three corners, or else the end of `pixels`.
#[inline(always)]
fn end_pixel<S: Simd>([a, b, c]: [i32x8<S>; 3], pixels: &Range<usize>) -> i32x8<S> {
    let high = a.max(b).max(c);
    ((high >> SUBPIXEL_BITS) + 1).min(pixels.end as i32)
}

/// Divides the value at each corner by the corner's depth.
#[inline(always)]
fn over_depth<S: Simd>(values: [f32x8<S>; 3], inv_depths: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    [values[0] * inv_depths[0], values[1] * inv_depths[1], values[2] * inv_depths[2]]
}

/// What all the gradients of a packet share: the sides from corner `a` to corners `b` and `c`, in subpixels.
struct TriangleSides<S: Simd> {
    to_b_x: f32x8<S>,
    to_b_y: f32x8<S>,
    to_c_x: f32x8<S>,
    to_c_y: f32x8<S>,
    /// The subpixels in a pixel, over twice the area.
    scale: f32x8<S>,
}

impl<S: Simd> TriangleSides<S> {
    #[inline(always)]
    fn new(simd: S, packet: &ScreenPacket<S>) -> Self {
        Self {
            to_b_x: (packet.x[1] - packet.x[0]).to_float(),
            to_b_y: (packet.y[1] - packet.y[0]).to_float(),
            to_c_x: (packet.x[2] - packet.x[0]).to_float(),
            to_c_y: (packet.y[2] - packet.y[0]).to_float(),
            scale: f32x8::splat(simd, SUBPIXELS) / packet.area.to_float::<f32x8<S>>(),
        }
    }

    /// The SIMD version of `gradient` in `plain.rs`.
    #[inline(always)]
    fn gradient(&self, [at_a, at_b, at_c]: [f32x8<S>; 3]) -> Gradient<f32x8<S>> {
        let change_to_b = at_b - at_a;
        let change_to_c = at_c - at_a;
        let across = (change_to_c * self.to_b_y - change_to_b * self.to_c_y) * self.scale;
        let down = (change_to_b * self.to_c_x - change_to_c * self.to_b_x) * self.scale;
        Gradient { first: at_a, across, down }
    }
}

impl<S: Simd> Gradient<f32x8<S>> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Gradient {
        Gradient { first: self.first[lane], across: self.across[lane], down: self.down[lane] }
    }
}

impl<S: Simd> Gradients<f32x8<S>> {
    /// The gradients of one of the eight triangles.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Gradients {
        let [red, green, blue] = &self.shades_over_depth;
        Gradients {
            origin_x: self.origin_x[lane],
            origin_y: self.origin_y[lane],
            inv_depth: self.inv_depth.lane(lane),
            shades_over_depth: [red.lane(lane), green.lane(lane), blue.lane(lane)],
            transparency_over_depth: self.transparency_over_depth.lane(lane),
            u_over_depth: self.u_over_depth.lane(lane),
            v_over_depth: self.v_over_depth.lane(lane),
        }
    }
}
