//! Choosing the point lights that reach a part of a surface, and the shadows that fall on it.
//!
//! Whatever is left out here would have changed no pixel. So it does not matter how the surface is cut into parts.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::shadow::Shadow;
use super::surface::LitSurface;
use crate::light::{Hull, NearLights, PointLight};
use crate::math::{Aabb, Rect, Sphere};
use crate::sector::frame::SectorFrame;
use crate::view::CameraView;

/// A light that may reach the surface.
pub struct SurfaceLight {
    pub position: Vec3,
    pub inv_radius: f32,
    /// The light's colour times its brightness, and for a solid surface also times its height over that.
    pub colour: Vec3,
    /// The light reaches no pixel outside this rectangle.
    pub rect: Rect,
    /// Which of the [`SurfaceLights::shadows`] are this light's.
    pub shadows: Range<usize>,
}

#[derive(Default)]
pub struct SurfaceLights {
    pub list: Vec<SurfaceLight>,
    pub shadows: Vec<Shadow>,
    near: NearLights,
}

impl SurfaceLights {
    /// Finds the lights on the part of a surface that is within `rect`.
    #[inline(never)]
    pub fn find(&mut self, frame: &SectorFrame, surface: &LitSurface, rect: &Rect) {
        self.list.clear();
        self.shadows.clear();
        self.near.clear();
        let is_fully_lit = surface.base_shade == 0 && surface.tint == Vec3::ONE;
        if frame.strip_lights.is_empty() || rect.is_empty() || is_fully_lit {
            return;
        }
        let view = frame.view;
        // A ray that is one unit long along the view axis meets the surface where 1 / depth is `ray · to_inv_depth`.
        let to_inv_depth = surface.normal / surface.normal.dot(surface.point - view.eye);
        let bounds = hull_of(view, to_inv_depth, rect).map(|hull| Aabb::around(hull.corners.into_iter()));

        for &number in frame.strip_lights {
            let light = frame.lights.list[number].light;
            let height = (light.position - surface.point).dot(surface.normal);
            let is_behind = height <= 0.0 && !surface.is_masked;
            if is_behind
                || height.abs() > light.range()
                || bounds.is_some_and(|bounds| is_too_far(&light, bounds))
            {
                continue;
            }
            let rect = lit_rect(surface, view, &light, height).intersect(rect);
            if rect.is_empty() {
                continue;
            }

            let whole_range = Sphere { centre: light.position, radius: light.range() };
            let hull = hull_of(view, to_inv_depth, &rect).unwrap_or(whole_range.into());
            let Some(volumes) = self.near.add(light, frame.lights.volumes(frame.map, number), hull) else {
                continue;
            };
            let first_shadow = self.shadows.len();
            if to_inv_depth.is_finite() {
                for volume in volumes {
                    self.shadows.extend(Shadow::project(
                        view,
                        volume,
                        view.eye - light.position,
                        to_inv_depth,
                        &rect,
                    ));
                }
            }

            let strength = if surface.is_masked { light.brightness } else { light.brightness * height };
            self.list.push(SurfaceLight {
                position: light.position,
                inv_radius: light.radius.recip(),
                colour: light.colour * strength,
                rect,
                shadows: first_shadow..self.shadows.len(),
            });
        }
    }

    /// Whether pixel `(x, y)` is in a shadow of one of the lights.
    pub fn is_in_shadow(&self, view: &CameraView, light: &SurfaceLight, x: usize, y: usize) -> bool {
        self.shadows[light.shadows.clone()].iter().any(|shadow| shadow.covers(view, x, y))
    }

    /// How many lights are in range, but have all of this part of the surface in their shadow.
    pub fn hidden_count(&self) -> usize {
        self.near.hidden_count
    }
}

/// The part of a plane that the pixels of `rect` show. `None` if that reaches the plane's horizon.
fn hull_of(view: &CameraView, to_inv_depth: Vec3, rect: &Rect) -> Option<Hull> {
    let first = Vec2::new(rect.columns.start as f32, rect.rows.start as f32) + 0.5;
    let last = Vec2::new(rect.columns.end as f32, rect.rows.end as f32) - 0.5;
    let mut corners = [Vec3::ZERO; 4];
    let mut farthest: f32 = 0.0;
    for (corner, pixel) in corners.iter_mut().zip([first, first.with_x(last.x), last, last.with_x(first.x)]) {
        let ray = view.ray(pixel);
        let depth = ray.dot(to_inv_depth).recip();
        if !(depth > 0.0 && depth < 1e6) {
            return None;
        }
        *corner = view.eye + ray * depth;
        farthest = farthest.max(depth);
    }
    // The radius allows for rounding.
    Some(Hull { corners, radius: 1.0 / 16.0 + farthest / 8192.0 })
}

/// Whether a light is out of range of a box, even if that is a little larger.
fn is_too_far(light: &PointLight, bounds: Aabb) -> bool {
    let nearest = light.position.max(bounds.min).min(bounds.max);
    let reach = light.range() + MARGIN;
    nearest.distance_squared(light.position) > reach * reach
}

/// A light's reach is taken to be this much greater, in map units. The walk rounds the eye's position, and limits a wall's
/// depth. So a pixel can be a little off the plane.
const MARGIN: f32 = 1.0;

/// A light at a `height` over a surface covers a disc of it. This rectangle of the screen holds the box round that disc.
fn lit_rect(surface: &LitSurface, view: &CameraView, light: &PointLight, height: f32) -> Rect {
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
        rows: project(extent_along(-view.up), view.centre.y, view.focal.y),
    }
}
