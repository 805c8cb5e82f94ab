//! Wireframe: the edges of each triangle that faces the eye, one pixel thick.

use glam::Vec2;

use super::instance::{MeshInstance, Shading};
use super::material::MeshSurface;
use super::plain::{clip, divide_by_depth, project, shade_pixel, transform_and_light};
use super::triangle::{ClipVertex, Interpolants, SUBPIXELS, TextureMapping};
use crate::frame::Strip;
use crate::math::{Aabb, Rect};
use crate::view::{Projection, ScreenBounds};

impl Shading {
    /// The pixels of a `window` that the triangles in a box may cover. A line is drawn in the pixels nearest to it, so a
    /// wireframe covers one more on each side.
    #[inline(always)]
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

/// Draws the edges of one triangle, unless it faces away from the eye.
pub fn draw(
    instance: &MeshInstance,
    triangle: usize,
    surface: MeshSurface,
    window: &Rect,
    strip: &mut Strip,
) {
    let polygon = clip(transform_and_light(instance, triangle, surface.flags), instance.near);

    // The shoelace formula gives a positive area for a polygon that faces the eye.
    let mut twice_area = 0;
    for (from, to) in polygon.edges() {
        twice_area += project(to).perp_dot(project(from));
    }
    if twice_area <= 0 {
        return;
    }

    for (from, to) in polygon.edges() {
        draw_line(LineEnd::new(from), LineEnd::new(to), surface, window, strip);
    }
}

/// One end of a line on the screen.
struct LineEnd {
    /// The position, in pixels.
    position: Vec2,
    interpolants: Interpolants,
}

impl LineEnd {
    fn new(vertex: &ClipVertex) -> Self {
        Self {
            position: project(vertex).as_vec2() / SUBPIXELS,
            interpolants: divide_by_depth(vertex, TextureMapping::Perspective),
        }
    }
}

/// A DDA line: one step for each pixel centre along the major axis.
fn draw_line(mut from: LineEnd, mut to: LineEnd, surface: MeshSurface, window: &Rect, strip: &mut Strip) {
    let major_axis = (to.position - from.position).abs().max_position();

    // Sort the ends, so that two triangles draw the same pixels for a shared edge.
    if from.position[major_axis] > to.position[major_axis] {
        std::mem::swap(&mut from, &mut to);
    }
    let start = from.position[major_axis];
    let end = to.position[major_axis];

    let visible = if major_axis == 0 { &window.columns } else { &window.rows };
    let first_step = visible.start.max(start.ceil() as usize);
    let end_step = visible.end.min(end.ceil() as usize);
    for step in first_step..end_step {
        let fraction = (step as f32 - start) / (end - start);
        let pixel = from.position.lerp(to.position, fraction).round();
        let x = pixel.x as usize;
        let y = pixel.y as usize;

        let is_in_window =
            pixel.cmpge(Vec2::ZERO).all() && window.columns.contains(&x) && window.rows.contains(&y);
        if is_in_window {
            let interpolants = from.interpolants.lerp(to.interpolants, fraction);
            shade_pixel(surface, TextureMapping::Perspective, interpolants, x, y, strip);
        }
    }
}
