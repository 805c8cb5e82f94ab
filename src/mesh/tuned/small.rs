//! Finds the columns of small triangles.
//!
//! A loop over the columns of one such triangle would be too short to fill a vector, or for the CPU to predict. So the
//! columns of a whole vector of triangles are laid end to end, and each lane takes one of them:
//!
//! ```text
//! triangle   A A A B C C C C C D D E E E F F
//! column     0 1 2 0 0 1 2 3 4 0 1 0 1 2 0 1
//! ```
//!
//! A lane finds its triangle by a binary search in the running totals of the widths. Shuffles then fetch that triangle's
//! edges and gradients.

use fearless_simd::prelude::*;

use super::columns::{CoveredRows, STEEP_SLOPE};
use super::set_up::{EdgeFunctions, ScreenTriangles};
use crate::math::tuned::{LaneChoice, lane_numbers, running_totals};

/// One edge of the triangle in each lane, solved for y. In column `x` of the bounding box, it is at row
/// `(across * x + offset) * scale`. The triangle is above the edge if `scale` is positive, and otherwise below it.
#[derive(Clone, Copy)]
pub struct EdgeLine<S: Simd> {
    across: S::f32s,
    offset: S::f32s,
    scale: S::f32s,
}

impl<S: Simd> EdgeLine<S> {
    /// An edge function is a whole number, so its zero is moved by a half, to where no pixel centre can be. In a small
    /// triangle, a float's rounding errors are less than that.
    #[inline(always)]
    pub fn new(simd: S, edge: EdgeFunctions<S>) -> Self {
        let is_vertical = edge.down.simd_eq(0);
        let scale = -edge.down.to_float::<S::f32s>().recip();
        Self {
            across: edge.across.to_float(),
            offset: edge.first.to_float::<S::f32s>() + 0.5,
            scale: is_vertical.select(S::f32s::splat(simd, -STEEP_SLOPE), scale),
        }
    }
}

/// The columns of some triangles, laid end to end.
pub struct ColumnSequence<S: Simd> {
    /// The index of each triangle's first column.
    starts: S::i32s,
    pub length: i32,
}

impl<S: Simd> ColumnSequence<S> {
    /// A triangle that is not to be drawn has a width of 0.
    #[inline(always)]
    pub fn new(widths: S::i32s) -> Self {
        let ends = running_totals::<S>(widths);
        Self { starts: ends - widths, length: ends[S::i32s::LEN - 1] }
    }

    /// The triangle and the covered rows of each column of one vector, from index `first` of the sequence.
    #[inline(always)]
    pub fn columns_from(
        &self,
        simd: S,
        first: i32,
        triangles: &ScreenTriangles<S>,
        edges: &[EdgeLine<S>; 3],
    ) -> (LaneChoice<S>, CoveredRows<S>) {
        let indices = lane_numbers(simd) + first;
        let triangle = LaneChoice::last_at_most(simd, self.starts, indices);
        let column = indices - triangle.pick(self.starts);

        let height: S::f32s = triangle.pick(triangles.height).to_float();
        let mut top = S::f32s::splat(simd, 0.0);
        let mut bottom = height;
        for edge in edges {
            // The product is exact, so it makes no difference whether it is fused with the addition.
            let value =
                triangle.pick(edge.across).mul_add(column.to_float::<S::f32s>(), triangle.pick(edge.offset));
            let scale = triangle.pick(edge.scale);
            let row = value * scale;
            let is_bottom_edge = scale.simd_gt(0.0);
            top = is_bottom_edge.select(top, top.max(row));
            bottom = is_bottom_edge.select(bottom.min(row), bottom);
        }
        let top: S::i32s = top.min(height).ceil().to_int();
        let bottom: S::i32s = bottom.max(0.0).ceil().to_int();

        let is_in_sequence = indices.simd_lt(self.length).to_vector();
        let rows = CoveredRows {
            x: column + triangle.pick(triangles.left),
            top: top + triangle.pick(triangles.top),
            length: (bottom - top) & is_in_sequence,
        };
        (triangle, rows)
    }
}
