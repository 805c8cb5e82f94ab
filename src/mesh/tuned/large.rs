//! Large or clipped triangles. The plain code clips them and sets them up, and then they are filled column by column.

use fearless_simd::{f32x8, f64x8, i32x8, prelude::*};
use fearless_simd_macros::simd;

use super::shader::{BlockShader, STEEP_SLOPE, TriangleColumn};
use super::solid::SolidShader;
use super::textured::{PixelQueue, TexturedShader};
use super::true_colour::TrueColourShader;
use super::uniform::uniform_shade;
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::{Material, MeshSurface};
use crate::mesh::plain::{clip, inward_normal, is_top_left, set_up, transform_and_light};
use crate::mesh::triangle::{SUBPIXEL_BITS, Triangle};

/// Draws the part of triangle number `index` that is within `window`.
#[inline(never)]
pub fn draw(
    level: SimdLevel,
    instance: &MeshInstance,
    index: usize,
    surface: MeshSurface,
    window: &Rect,
    queue: &mut PixelQueue,
    strip: &mut Strip,
) {
    let polygon = clip(transform_and_light(instance, index, surface.flags), instance.near);
    for vertices in polygon.triangles() {
        if let Some(triangle) = set_up(vertices, window, instance.overrides) {
            let large = LargeTriangle::new(&triangle, surface);
            dispatch!(level, simd => fill_large(simd, &large, surface, queue, strip));
        }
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
    fn rows_at<S: Simd>(self, columns: f64x8<S>) -> f64x8<S> {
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
    /// The shade of a solid triangle that has only one.
    uniform_shade: Option<f32>,
}

impl<'a> LargeTriangle<'a> {
    fn new(triangle: &'a Triangle, surface: MeshSurface) -> Self {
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
        let is_one_ramp = !surface.is_textured() && surface.paint.is_none();
        let uniform_shade = if is_one_ramp { uniform_shade(triangle) } else { None };
        Self { triangle, top_edges, bottom_edges, uniform_shade }
    }

    /// The first covered row and the one after the last, in the eight columns from `left`.
    #[inline(always)]
    fn covered_rows<S: Simd>(&self, simd: S, left: usize) -> ([i32; 8], [i32; 8]) {
        let columns = f64x8::from_fn(simd, |lane| lane as f64) + f64::from(left as i32);
        let first_row = f64::from(self.triangle.rect.rows.start as i32);
        let end_row = f64::from(self.triangle.rect.rows.end as i32);

        let top = self.top_edges[0].rows_at(columns).max(self.top_edges[1].rows_at(columns));
        let bottom = self.bottom_edges[0].rows_at(columns).min(self.bottom_edges[1].rows_at(columns));
        let top = top.max(first_row).min(end_row).ceil();
        let bottom = bottom.min(end_row).ceil().max(top);

        let (tops, bottoms): (f32x8<S>, f32x8<S>) = top.narrow(bottom).split();
        (tops.to_int::<i32x8<S>>().to_array(), bottoms.to_int::<i32x8<S>>().to_array())
    }
}

#[simd]
#[inline(never)]
fn fill_large<S: Simd>(
    simd: S,
    large: &LargeTriangle,
    surface: MeshSurface,
    queue: &mut PixelQueue,
    strip: &mut Strip,
) {
    match (surface.paint, surface.material) {
        (Some(paint), _) => fill_with(simd, large, TrueColourShader::new(surface, paint, strip)),
        (None, Material::Solid(ramp)) => fill_with(simd, large, SolidShader::new(ramp, strip)),
        (None, Material::Textured(colormap)) => {
            fill_with(simd, large, TexturedShader::new(surface.texture, colormap, queue, strip));
        }
    }
}

#[inline(always)]
fn fill_with<S: Simd>(simd: S, large: &LargeTriangle, mut shader: impl BlockShader) {
    // This copy cannot be changed by a store to the strip, so the compiler need not load it again for each column.
    let gradients = large.triangle.gradients;
    let columns = large.triangle.rect.columns.clone();
    for left in columns.clone().step_by(8) {
        let (tops, bottoms) = large.covered_rows(simd, left);
        for (x, (&top, &bottom)) in (left..columns.end).zip(tops.iter().zip(&bottoms)) {
            let column = TriangleColumn {
                gradients: &gradients,
                uniform_shade: large.uniform_shade,
                x,
                rows: top..bottom,
            };
            shader.draw_column(simd, column);
        }
    }
    shader.finish();
}
