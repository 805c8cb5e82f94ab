//! Wireframe: the edges of each triangle that faces the eye, one pixel thick.

use glam::{Vec2, Vec4};

use super::instance::{MeshInstance, Shading};
use super::material::Surface;
use super::plain::{clip, project, shade_pixel, transform_and_light};
use super::triangle::{SUBPIXELS, TextureMapping, Vertex};
use crate::frame::Strip;
use crate::math::{Aabb, Rect};
use crate::view::{Projection, ScreenBounds};

impl Shading {
    /// The pixels of a `window` that the triangles in a box may cover. A line is drawn in the pixels nearest to it, so a
    /// wireframe covers one more on each side.
    #[inline]
    pub(crate) fn screen_bounds(self, projection: &Projection, bounds: Aabb, window: &Rect) -> ScreenBounds {
        if self != Self::Wireframe {
            return projection.screen_bounds(bounds, window);
        }
        let unlimited = Rect { columns: 0..usize::MAX - 1, rows: 0..usize::MAX - 1 };
        let ScreenBounds { rect, inv_depth } = projection.screen_bounds(bounds, &unlimited);
        let columns = rect.columns.start.saturating_sub(1)..rect.columns.end + 1;
        let rows = rect.rows.start.saturating_sub(1)..rect.rows.end + 1;
        ScreenBounds { rect: Rect { columns, rows }.intersect(window), inv_depth }
    }
}

pub fn draw(instance: &MeshInstance, triangle: usize, surface: Surface, window: &Rect, strip: &mut Strip) {
    let polygon = clip(transform_and_light(instance, triangle), instance.near);
    if polygon.edges().map(|(from, to)| project(to).perp_dot(project(from))).sum::<i64>() > 0 {
        polygon.edges().for_each(|(from, to)| draw_line([from, to], surface, window, strip));
    }
}

/// A DDA line: one step for each pixel centre along the major axis.
fn draw_line(ends: [&Vertex; 2], surface: Surface, window: &Rect, strip: &mut Strip) {
    let mut ends = ends.map(|end| {
        (project(end).as_vec2() / SUBPIXELS, Vec4::new(1.0, end.shade, end.uv.x, end.uv.y) / end.position.z)
    });
    let axis = (ends[1].0 - ends[0].0).abs().max_position();
    // Sort the ends, so that two triangles draw the same pixels for a shared edge.
    ends.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let [(from, first), (to, last)] = ends;
    let steps = [&window.columns, &window.rows][axis];
    for step in steps.start.max(from[axis].ceil() as usize)..steps.end.min(to[axis].ceil() as usize) {
        let fraction = (step as f32 - from[axis]) / (to[axis] - from[axis]);
        let pixel = from.lerp(to, fraction).round();
        let (x, y) = (pixel.x as usize, pixel.y as usize);
        if pixel.cmpge(Vec2::ZERO).all() && window.columns.contains(&x) && window.rows.contains(&y) {
            shade_pixel(surface, TextureMapping::Perspective, first.lerp(last, fraction).into(), x, y, strip);
        }
    }
}
