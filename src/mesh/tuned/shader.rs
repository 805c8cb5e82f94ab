//! The SIMD version of `shade_pixel`, for blocks of eight pixels. There is one for solid colours, one for textures, and
//! one for true colour. The first two read only the first of the three shades, and know nothing of alpha or wrap modes.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::mesh::triangle::{Gradient, Gradients, Interpolants};

/// A vertical edge cannot be solved for y, so it is treated as this much steeper than its height.
pub const STEEP_SLOPE: f32 = 1e6;

/// Colours the pixels of one material. A kernel makes its own shader, and so can keep the shader's parts in registers.
pub trait BlockShader {
    /// Draws one pixel of a tiny triangle.
    fn draw_pixel<S: Simd>(&mut self, simd: S, x: usize, y: usize, interpolants: Interpolants);

    /// Draws eight pixels, from index `place` of the strip down, with these `thresholds` of the dither. 1 / depth is
    /// negative at the pixels that are not covered.
    fn draw_block<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<f32x8<S>>,
        thresholds: f32x8<S>,
    );

    /// Draws one column of a large triangle.
    fn draw_column<S: Simd>(&mut self, simd: S, column: TriangleColumn);

    /// Draws any pixels of blocks or columns that are still queued.
    fn finish(&mut self);
}

/// The covered pixels in one column of a large triangle.
pub struct TriangleColumn<'a> {
    pub gradients: &'a Gradients,
    /// The shade of a solid triangle that has only one.
    pub uniform_shade: Option<f32>,
    pub x: usize,
    pub rows: Range<i32>,
}

/// Makes some lanes of 1 / depth negative, so that they fail the depth test.
#[inline(always)]
pub fn with_sign_bits<S: Simd>(inv_depth: f32x8<S>, signs: i32x8<S>) -> f32x8<S> {
    (inv_depth.bitcast::<i32x8<S>>() | signs).bitcast()
}

/// One interpolant down one column. All lanes are alike.
#[derive(Clone, Copy)]
struct ColumnGradient<S: Simd> {
    /// The value at the row of the triangle's first corner.
    start: f32x8<S>,
    /// The value's change per row.
    down: f32x8<S>,
}

impl<S: Simd> ColumnGradient<S> {
    /// `dx` is the column's offset from the triangle's first corner.
    #[inline(always)]
    fn new(gradient: Gradient, dx: f32x8<S>) -> Self {
        Self { start: dx * gradient.across + gradient.first, down: f32x8::splat(dx.simd, gradient.down) }
    }

    #[inline(always)]
    fn at(self, dy: f32x8<S>) -> f32x8<S> {
        self.start + dy * self.down
    }
}

/// Steps down one column of a large triangle, eight rows at a time.
pub struct ColumnStepper<S: Simd> {
    gradients: Interpolants<ColumnGradient<S>>,
    /// The next eight rows, as offsets from the triangle's first corner. Stepping them by whole pixels is exact.
    dy: f32x8<S>,
    /// The offset of the column's last row, in every lane.
    last_dy: f32x8<S>,
}

impl<S: Simd> ColumnStepper<S> {
    #[inline(always)]
    pub fn new(simd: S, column: &TriangleColumn) -> Self {
        let gradients = column.gradients;
        let dx = f32x8::splat(simd, column.x as i32 as f32 - gradients.origin_x);
        let first_rows = f32x8::from_fn(simd, |row| row as f32) + column.rows.start as f32;
        let [red, green, blue] = gradients.shades_over_depth;
        let last_row = (column.rows.end - 1) as f32;
        Self {
            gradients: Interpolants {
                inv_depth: ColumnGradient::new(gradients.inv_depth, dx),
                shades_over_depth: [
                    ColumnGradient::new(red, dx),
                    ColumnGradient::new(green, dx),
                    ColumnGradient::new(blue, dx),
                ],
                transparency_over_depth: ColumnGradient::new(gradients.transparency_over_depth, dx),
                u_over_depth: ColumnGradient::new(gradients.u_over_depth, dx),
                v_over_depth: ColumnGradient::new(gradients.v_over_depth, dx),
            },
            dy: first_rows - gradients.origin_y,
            last_dy: f32x8::splat(simd, last_row - gradients.origin_y),
        }
    }

    /// The interpolants of the next eight rows. 1 / depth is negative past the last row.
    #[inline(always)]
    pub fn next_block(&mut self) -> Interpolants<f32x8<S>> {
        let dy = self.dy;
        self.dy = dy + 8.0;
        let signs = (self.last_dy - dy).bitcast::<i32x8<S>>() & i32::MIN;
        let [red, green, blue] = self.gradients.shades_over_depth;
        Interpolants {
            inv_depth: with_sign_bits(self.gradients.inv_depth.at(dy), signs),
            shades_over_depth: [red.at(dy), green.at(dy), blue.at(dy)],
            transparency_over_depth: self.gradients.transparency_over_depth.at(dy),
            u_over_depth: self.gradients.u_over_depth.at(dy),
            v_over_depth: self.gradients.v_over_depth.at(dy),
        }
    }
}
