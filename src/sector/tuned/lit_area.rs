//! The part of the screen in which a point light can reach a surface. The tuned kernels light only that.

use std::ops::Range;

use glam::Vec3;

use crate::light::PointLight;
use crate::math::Rect;
use crate::sector::features::lights::surface::SurfaceLights;
use crate::view::CameraView;

/// Keeps only the lights that may shine on a surface within `rect`. Returns the rows that they may reach.
pub fn narrow_to(surface: &mut SurfaceLights, view: &CameraView, rect: &Rect) -> Range<usize> {
    let mut all_lit = Rect::default();
    let lights = surface.lights.only(|light| {
        let lit = lit_rect(surface, view, light).intersect(rect);
        all_lit = all_lit.clone().merge(lit.clone());
        !lit.is_empty()
    });
    surface.lights = lights;
    if all_lit.is_empty() { 0..0 } else { all_lit.rows }
}

/// A light covers a disc of the surface's plane. This rectangle of the screen holds the bounding box of that disc.
pub fn lit_rect(surface: &SurfaceLights, view: &CameraView, light: &PointLight) -> Rect {
    /// The box is this much larger each way, in map units. The walk rounds the eye's position, and limits a wall's
    /// depth. So a pixel can be a little off the plane, and an eye that is on the plane still sees the disc.
    const MARGIN: f32 = 1.0;
    let height = (light.position - surface.point).dot(surface.normal);
    let middle = light.position - surface.normal * height - view.eye;
    let radius = (light.range() * light.range() - height * height).max(0.0).sqrt();
    let extent_along = |axis: Vec3| {
        let half = radius * axis.reject_from_normalized(surface.normal).length() + MARGIN;
        middle.dot(axis) - half..middle.dot(axis) + half
    };

    let depths = extent_along(view.forward);
    if depths.end <= 0.0 {
        return Rect::default();
    }
    let near = depths.start.max(1e-6);
    let far = depths.end;
    // Each side of the box is projected from the depth at which it is farthest out on the screen.
    let project = |extent: Range<f32>, centre: f32, focal: f32| {
        let low = extent.start / if extent.start < 0.0 { near } else { far };
        let high = extent.end / if extent.end > 0.0 { near } else { far };
        (centre + low * focal - 1.0) as usize..(centre + high * focal + 1.0) as usize
    };
    Rect {
        columns: project(extent_along(view.right), view.centre.x, view.focal.x),
        rows: project(extent_along(Vec3::NEG_Z), view.centre.y, view.focal.y),
    }
}
