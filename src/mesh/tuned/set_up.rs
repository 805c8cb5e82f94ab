//! The SIMD version of `set_up`, with one of the triangles that were kept in each lane.
//!
//! Each step is a loop of its own over all the triangles. The processor can overlap the turns of a short loop, but in a
//! long one it would mostly wait for results.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::STEEP_SLOPE;
use super::cull::{KeptList, KeptTriangles, LARGE_SIDE, LIST_LENGTH, MAX_KEPT};
use super::lighting::corner_shades;
use crate::math::Rect;
use crate::math::tuned::{load, store};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::triangle::{Gradient, Gradients, SUBPIXEL_BITS, SUBPIXELS};

/// One edge of each triangle, solved for y. In column `x` of the bounding box, it is at row
/// `(across * x + offset) * scale`. The triangle is above the edge if `scale` is positive, and otherwise below it.
#[derive(Clone, Copy)]
pub struct EdgeLists {
    pub across: KeptList,
    pub offset: KeptList,
    pub scale: KeptList,
}

/// The triangles that were kept, on the screen. The numbers of large triangles mean nothing.
#[repr(C, align(64))]
pub struct ScreenTriangles {
    /// The first column of each bounding box.
    pub left: [i32; LIST_LENGTH],
    /// The first row of each bounding box.
    pub top: [i32; LIST_LENGTH],
    /// The number of columns in each bounding box.
    pub width: [i32; LIST_LENGTH],
    /// The number of rows in each bounding box. It is 0 if the triangle faces away.
    pub height: KeptList,
    pub edges: [EdgeLists; 3],
    /// Those that the material has no use for are not set.
    pub gradients: Gradients<KeptList>,
    /// The shades of the corners, as `[corner][channel]` in winding order.
    shades: [[KeptList; 3]; 3],
}

impl Default for ScreenTriangles {
    fn default() -> Self {
        let zeros = [0.0; LIST_LENGTH];
        let gradient = Gradient { first: zeros, across: zeros, down: zeros };
        Self {
            left: [0; _],
            top: [0; _],
            width: [0; _],
            height: zeros,
            edges: [EdgeLists { across: zeros, offset: zeros, scale: zeros }; 3],
            gradients: Gradients {
                origin_x: zeros,
                origin_y: zeros,
                inv_depth: gradient,
                shades_over_depth: [gradient; 3],
                transparency_over_depth: gradient,
                u_over_depth: gradient,
                v_over_depth: gradient,
            },
            shades: [[zeros; 3]; 3],
        }
    }
}

/// Sets up all the triangles that were `kept`.
#[simd]
#[inline(never)]
pub fn set_up_kept<S: Simd>(
    simd: S,
    triangles: &mut ScreenTriangles,
    kept: &KeptTriangles,
    instance: &MeshInstance,
    surface: &MeshSurface,
    window: &Rect,
) {
    for first in each_vector::<S>(kept) {
        let shades = corner_shades(simd, instance, kept, first, surface.flags);
        for (shade, lists) in shades.iter().zip(&mut triangles.shades) {
            shade.store(lists, first);
        }
    }
    for first in each_vector::<S>(kept) {
        triangles.find_edges(&ScreenCorners::load(simd, kept, first), first, window);
    }
    for first in each_vector::<S>(kept) {
        triangles.find_gradients(simd, kept, first, instance, surface);
    }
}

/// The index of the first triangle of each vector.
#[inline(always)]
fn each_vector<S: Simd>(kept: &KeptTriangles) -> impl Iterator<Item = usize> + use<S> {
    // The remainder tells the compiler that the lists need no bounds check.
    (0..kept.count.div_ceil(S::f32s::LEN)).map(|vector| vector * S::f32s::LEN % MAX_KEPT)
}

/// The corners of the triangle in each lane, in subpixels.
struct ScreenCorners<S: Simd> {
    x: [S::i32s; 3],
    y: [S::i32s; 3],
}

impl<S: Simd> ScreenCorners<S> {
    #[inline(always)]
    fn load(simd: S, kept: &KeptTriangles, first: usize) -> Self {
        let zeros = [S::i32s::splat(simd, 0); 3];
        let mut corners = Self { x: zeros, y: zeros };
        for (corner, lists) in kept.corners.iter().enumerate() {
            corners.x[corner] = load::<S, S::f32s>(simd, &lists.x, first).to_int();
            corners.y[corner] = load::<S, S::f32s>(simd, &lists.y, first).to_int();
        }
        corners
    }

    /// Twice each triangle's area.
    #[inline(always)]
    fn area(&self) -> S::i32s {
        let Self { x, y } = *self;
        (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0])
    }
}

impl ScreenTriangles {
    /// Finds the bounding boxes, and the three edges of `covers`.
    #[inline(always)]
    fn find_edges<S: Simd>(&mut self, corners: &ScreenCorners<S>, first: usize, window: &Rect) {
        let ScreenCorners { x, y } = *corners;
        let left = first_pixel::<S>(x, &window.columns);
        let top = first_pixel::<S>(y, &window.rows);
        let width = end_pixel::<S>(x, &window.columns) - left;
        let height = (end_pixel::<S>(y, &window.rows) - top) & corners.area().simd_gt(0).to_vector();
        store(left, &mut self.left, first);
        store(top, &mut self.top, first);
        // Only a corner that has overflowed can make a small triangle any wider.
        store(width.min(LARGE_SIDE as i32 + 1), &mut self.width, first);
        store(height.to_float::<S::f32s>(), &mut self.height, first);

        self.edges[0].set(corners, [0, 1], left, top, first);
        self.edges[1].set(corners, [1, 2], left, top, first);
        self.edges[2].set(corners, [2, 0], left, top, first);
    }

    #[inline(always)]
    fn find_gradients<S: Simd>(
        &mut self,
        simd: S,
        kept: &KeptTriangles,
        first: usize,
        instance: &MeshInstance,
        surface: &MeshSurface,
    ) {
        let corners = ScreenCorners::load(simd, kept, first);
        let gradients = &mut self.gradients;
        store(corners.x[0].to_float::<S::f32s>() * SUBPIXELS.recip(), &mut gradients.origin_x, first);
        store(corners.y[0].to_float::<S::f32s>() * SUBPIXELS.recip(), &mut gradients.origin_y, first);

        let sides = TriangleSides::new(simd, &corners, kept, first);
        sides.set_gradient(sides.inv_depths, &mut gradients.inv_depth);
        let channels = if surface.has_coloured_light { 3 } else { 1 };
        for channel in 0..channels {
            let shades = sides.over_depth(&self.shades, [0, 1, 2], channel);
            sides.set_gradient(shades, &mut gradients.shades_over_depth[channel]);
        }
        if surface.flags.has_vertex_alpha {
            let transparencies = sides.over_depth(&kept.transparencies, instance.winding, 0);
            sides.set_gradient(transparencies, &mut gradients.transparency_over_depth);
        }
        if surface.is_textured() {
            sides.set_gradient(sides.over_depth(&kept.uvs, instance.winding, 0), &mut gradients.u_over_depth);
            sides.set_gradient(sides.over_depth(&kept.uvs, instance.winding, 1), &mut gradients.v_over_depth);
        }
    }
}

impl EdgeLists {
    /// Solves the edge between two corners for y, in bounding boxes that start at `left` and `top`.
    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        corners: &ScreenCorners<S>,
        [from, to]: [usize; 2],
        left: S::i32s,
        top: S::i32s,
        first: usize,
    ) {
        // The edge function changes by `across` from column to column, and by `down` from row to row.
        let across = corners.y[to] - corners.y[from];
        let down = corners.x[from] - corners.x[to];
        let to_left = (left << SUBPIXEL_BITS) - corners.x[from];
        let to_top = (top << SUBPIXEL_BITS) - corners.y[from];
        // A true lane is -1. Adding it makes a point on the edge negative, where the fill rule excludes that.
        let is_top_left = across.simd_gt(0) | (across.simd_eq(0) & down.simd_gt(0));
        let in_subpixels = across * to_left + down * to_top + (!is_top_left).to_vector();
        // From pixel to pixel the function changes by multiples of 256, so dropping its low bits changes no sign.
        let at_first_pixel = in_subpixels >> SUBPIXEL_BITS;

        // The function is a whole number, so its zero is moved by a half, to where no pixel centre can be. In a small
        // triangle, a float's rounding errors are less than that.
        let scale = -down.to_float::<S::f32s>().recip();
        let steep = S::f32s::splat(scale.token(), -STEEP_SLOPE);
        store(across.to_float::<S::f32s>(), &mut self.across, first);
        store(at_first_pixel.to_float::<S::f32s>() + 0.5, &mut self.offset, first);
        store(down.simd_eq(0).select(steep, scale), &mut self.scale, first);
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

/// What all the gradients of a vector of triangles share.
struct TriangleSides<S: Simd> {
    /// The index of the first triangle.
    first: usize,
    /// The sides from corner `a` to corners `b` and `c`, in subpixels.
    to_b_x: S::f32s,
    to_b_y: S::f32s,
    to_c_x: S::f32s,
    to_c_y: S::f32s,
    /// The subpixels in a pixel, over twice the area.
    scale: S::f32s,
    /// 1 / depth at each corner.
    inv_depths: [S::f32s; 3],
}

impl<S: Simd> TriangleSides<S> {
    #[inline(always)]
    fn new(simd: S, corners: &ScreenCorners<S>, kept: &KeptTriangles, first: usize) -> Self {
        let [a, b, c] = &kept.corners;
        Self {
            first,
            to_b_x: (corners.x[1] - corners.x[0]).to_float(),
            to_b_y: (corners.y[1] - corners.y[0]).to_float(),
            to_c_x: (corners.x[2] - corners.x[0]).to_float(),
            to_c_y: (corners.y[2] - corners.y[0]).to_float(),
            scale: S::f32s::splat(simd, SUBPIXELS) / corners.area().to_float::<S::f32s>(),
            inv_depths: [
                load(simd, &a.inv_depth, first),
                load(simd, &b.inv_depth, first),
                load(simd, &c.inv_depth, first),
            ],
        }
    }

    /// One `axis` of an attribute at each corner, divided by the corner's depth. The corners are taken in some `order`.
    #[inline(always)]
    fn over_depth<const AXES: usize>(
        &self,
        attribute: &[[KeptList; AXES]; 3],
        order: [usize; 3],
        axis: usize,
    ) -> [S::f32s; 3] {
        let mut values = self.inv_depths;
        for (value, corner) in values.iter_mut().zip(order) {
            *value *= load::<S, S::f32s>(value.token(), &attribute[corner][axis], self.first);
        }
        values
    }

    /// The SIMD version of `gradient` in `plain.rs`.
    #[inline(always)]
    fn set_gradient(&self, [at_a, at_b, at_c]: [S::f32s; 3], lists: &mut Gradient<KeptList>) {
        let change_to_b = at_b - at_a;
        let change_to_c = at_c - at_a;
        let across = (change_to_c * self.to_b_y - change_to_b * self.to_c_y) * self.scale;
        let down = (change_to_b * self.to_c_x - change_to_c * self.to_b_x) * self.scale;
        store(at_a, &mut lists.first, self.first);
        store(across, &mut lists.across, self.first);
        store(down, &mut lists.down, self.first);
    }
}
