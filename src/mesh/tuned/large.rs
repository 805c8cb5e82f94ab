//! Finds the columns of large or clipped triangles. The plain code clips them and sets them up.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::{CoveredRows, STEEP_SLOPE};
use super::shading::PendingColumns;
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{SimdLevel, dispatch, lane_numbers};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::plain::{clip, inward_normal, is_top_left, set_up, transform_and_light};
use crate::mesh::triangle::{ClipPlane, SUBPIXEL_BITS, Triangle};

/// Lists the columns of the part of triangle number `index` that is within `window`.
#[inline(never)]
pub fn rasterise(
    level: SimdLevel,
    instance: &MeshInstance,
    index: usize,
    surface: &MeshSurface,
    window: &Rect,
    pending: &mut PendingColumns,
    strip: &mut Strip,
) {
    let mut add = |vertices| {
        if let Some(triangle) = set_up(vertices, window, instance.overrides) {
            let large = LargeTriangle::new(&triangle);
            dispatch!(level, simd => add_large(simd, &large, surface, pending, strip));
        }
    };
    let vertices = transform_and_light(instance, index, surface.flags);
    if vertices
        .iter()
        .all(|vertex| ClipPlane::ALL.iter().all(|plane| plane.has_inside(vertex, instance.near)))
    {
        add(vertices);
    } else {
        clip(vertices, instance.near).triangles().for_each(add);
    }
}

/// An edge solved for y. In column `x`, it is at row `slope * x + start`.
#[derive(Clone, Copy)]
struct SolvedEdge {
    slope: f64,
    start: f64,
}

impl SolvedEdge {
    const ABOVE_THE_FRAME: Self = Self { slope: 0.0, start: -0.5 };
    const BELOW_THE_FRAME: Self = Self { slope: 0.0, start: 1e9 };

    #[inline(always)]
    fn rows_at<S: Simd>(self, columns: S::f64s) -> S::f64s {
        columns * self.slope + self.start
    }
}

/// A triangle with what is worked out once for all its columns.
struct LargeTriangle<'a> {
    triangle: &'a Triangle,
    /// The covered rows are below both of these edges.
    top_edges: [SolvedEdge; 2],
    /// The covered rows are above both of these edges.
    bottom_edges: [SolvedEdge; 2],
}

impl<'a> LargeTriangle<'a> {
    fn new(triangle: &'a Triangle) -> Self {
        let mut top_edges = [SolvedEdge::ABOVE_THE_FRAME; 2];
        let mut bottom_edges = [SolvedEdge::BELOW_THE_FRAME; 2];
        let mut top_count = 0;
        let mut bottom_count = 0;
        let [a, b, c] = triangle.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            // At covered pixels, `normal · (x, y) + offset` is not negative. Dropping the offset's fraction changes no sign.
            let normal = inward_normal(from, to);
            let fill_rule_bias = if is_top_left(normal) { 0 } else { -1 };
            let offset = (fill_rule_bias - normal.dot(from)) >> SUBPIXEL_BITS;

            // That sum is a whole number, so its zero is moved by a half, to where no pixel centre can be. Rounding errors
            // are far smaller than that.
            let scale = if normal.y == 0 { -f64::from(STEEP_SLOPE) } else { -1.0 / normal.y as f64 };
            let edge = SolvedEdge { slope: normal.x as f64 * scale, start: (offset as f64 + 0.5) * scale };
            if normal.y < 0 {
                bottom_edges[bottom_count] = edge;
                bottom_count += 1;
            } else {
                top_edges[top_count] = edge;
                top_count += 1;
            }
        }
        Self { triangle, top_edges, bottom_edges }
    }

    /// The first covered row of some `columns`, and the one after the last.
    #[inline(always)]
    fn tops_and_bottoms<S: Simd>(&self, columns: S::f64s) -> [S::f64s; 2] {
        let first_row = f64::from(self.triangle.rect.rows.start as i32);
        let end_row = f64::from(self.triangle.rect.rows.end as i32);
        let top = self.top_edges[0].rows_at::<S>(columns).max(self.top_edges[1].rows_at::<S>(columns));
        let bottom =
            self.bottom_edges[0].rows_at::<S>(columns).min(self.bottom_edges[1].rows_at::<S>(columns));
        let top = top.max(first_row).min(end_row).ceil();
        let bottom = bottom.min(end_row).ceil().max(top);
        [top, bottom]
    }

    /// The rows of a vector of columns from `left`. A vector holds only half as many 64-bit floats.
    #[inline(always)]
    fn covered_rows<S: Simd>(&self, simd: S, left: usize) -> CoveredRows<S> {
        let x = lane_numbers(simd) + left as i32;
        let (left_half, right_half) = x.to_float::<S::f32s>().widen();
        let [left_tops, left_bottoms] = self.tops_and_bottoms::<S>(left_half);
        let [right_tops, right_bottoms] = self.tops_and_bottoms::<S>(right_half);
        let top: S::i32s = left_tops.narrow(right_tops).to_int();
        let bottom: S::i32s = left_bottoms.narrow(right_bottoms).to_int();
        let is_in_box = x.simd_lt(self.triangle.rect.columns.end as i32).to_vector();
        CoveredRows { x, top, length: (bottom - top) & is_in_box }
    }
}

#[simd]
#[inline(never)]
fn add_large<S: Simd>(
    simd: S,
    large: &LargeTriangle,
    surface: &MeshSurface,
    pending: &mut PendingColumns,
    strip: &mut Strip,
) {
    let triangle = large.triangle;
    for left in triangle.rect.columns.clone().step_by(S::f32s::LEN) {
        pending.make_room(simd, surface, strip);
        pending.list.add(
            large.covered_rows(simd, left),
            &triangle.gradients,
            #[inline(always)]
            |value| S::f32s::splat(simd, *value),
            *surface,
            strip,
        );
    }
}
