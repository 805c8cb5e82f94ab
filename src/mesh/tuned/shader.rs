//! The SIMD version of `shade_pixel`, for blocks of eight pixels. There is one for solid colours and one for textures.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::frame::Strip;
use crate::mesh::triangle::{Interpolants, Triangle};

pub trait BlockShader {
    /// How many of a triangle's interpolants it uses.
    const INTERPOLANTS: usize;

    fn strip(&self) -> &Strip<'_>;

    /// The same shader by value, so that a loop can keep its parts in registers. Call `finish` on it after the loop.
    fn borrowed(&mut self) -> impl BlockShader;

    /// One pixel of a tiny triangle.
    fn draw_pixel(&mut self, x: usize, y: usize, values: [f32; 4]);

    /// Eight pixels, from index `at` of the strip down. 1 / depth is negative at those that are not covered.
    fn draw_block<S: Simd>(&mut self, at: usize, values: [f32x8<S>; 4], dither: f32x8<S>);

    /// One column of a large triangle.
    fn draw_column<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        uniform: Option<f32>,
        x: usize,
        rows: Range<i32>,
    );

    /// Draws any pixels that are still queued.
    fn finish<S: Simd>(&mut self, simd: S);
}

/// Steps down one column of a large triangle, eight rows at a time.
pub struct ColumnValues<S: Simd> {
    /// Each interpolant at the row of the triangle's first corner, and its change per row.
    start: [f32x8<S>; 4],
    down: [f32x8<S>; 4],
    /// The next eight rows, and the last one, as offsets from that corner. Stepping them by whole pixels is exact.
    dy: f32x8<S>,
    last: f32x8<S>,
}

impl<S: Simd> ColumnValues<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        Interpolants { origin, gradients }: &Interpolants,
        x: usize,
        rows: &Range<i32>,
    ) -> Self {
        let dy = f32x8::from_fn(simd, |row| row as f32) + rows.start as f32 - origin.y;
        let (dx, mut start, mut down) = (f32x8::splat(simd, x as i32 as f32 - origin.x), [dy; 4], [dy; 4]);
        for (part, gradient) in gradients.iter().enumerate() {
            (start[part], down[part]) =
                (dx * gradient.across + gradient.first, f32x8::splat(simd, gradient.down));
        }
        Self { start, down, dy, last: f32x8::splat(simd, (rows.end - 1) as f32 - origin.y) }
    }

    /// The values of the next eight rows. 1 / depth is negative past the last row, so the depth test fails there.
    #[inline(always)]
    pub fn next(&mut self) -> [f32x8<S>; 4] {
        let mut values = self.start;
        for (value, down) in values.iter_mut().zip(self.down) {
            *value += self.dy * down;
        }
        let outside = (self.last - self.dy).bitcast::<i32x8<S>>() & i32::MIN;
        (values[0], self.dy) = ((values[0].bitcast::<i32x8<S>>() | outside).bitcast(), self.dy + 8.0);
        values
    }
}
