//! Choosing the point lights that reach a part of a surface, and the shadows that fall on it.
//!
//! Whatever is left out here would have changed no pixel. So it does not matter how the surface is cut into parts.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::shadow::ProjectedEdge;
use super::surface::{LitSurface, columns_per_sample};
use crate::light::{Hull, PointLight, ShadowVolumes};
use crate::math::{Aabb, Rect, set_bits};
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
    /// Which of the `edges` each shadow has.
    pub shadows: Vec<Range<usize>>,
    pub edges: Vec<ProjectedEdge>,
    /// How many more lights are in range, but have all of this part of the surface in one shadow.
    pub hidden_count: usize,
}

impl SurfaceLights {
    /// Finds the lights on the part of a surface that is within `rect`.
    #[inline(never)]
    pub fn find(&mut self, frame: &SectorFrame, surface: &LitSurface, rect: &Rect) {
        /// On fewer pixels than this, it does not pay to find which of them each light reaches.
        const SMALL: usize = 4096;
        const FEW_LIGHTS: usize = 4;
        self.list.clear();
        self.shadows.clear();
        self.edges.clear();
        self.hidden_count = 0;
        let is_fully_lit = surface.base_shade == 0 && surface.tint == Vec3::ONE;
        if frame.strip_lights.is_empty() || rect.is_empty() || is_fully_lit {
            return;
        }

        let view = frame.view;
        let to_inv_depth = surface.normal / surface.normal.dot(surface.point - view.eye);
        let rect = with_samples(view, rect.clone());
        let whole = hull_of(view, to_inv_depth, &rect);
        let bounds = whole.map(box_around);
        let is_small = rect.columns.len() * rect.rows.len() < SMALL;

        for &number in frame.strip_lights {
            let light = &frame.lights.list[number].light;
            let height = (light.position - surface.point).dot(surface.normal);
            let is_behind = height <= 0.0 && !surface.is_masked;
            if is_behind
                || height.abs() > light.range()
                || bounds.is_some_and(|bounds| is_too_far(light, bounds))
            {
                continue;
            }
            // Near the horizon even a few pixels span the range of many lights, each with its shadows.
            let lit = if is_small && self.list.len() + self.hidden_count < FEW_LIGHTS && whole.is_some() {
                rect.clone()
            } else {
                with_samples(view, lit_rect(surface, view, light, height)).intersect(&rect)
            };
            if lit.is_empty() {
                continue;
            }

            let first_shadow = self.shadows.len();
            let volumes = frame.lights.volumes(frame.map, number);
            if !volumes.list.is_empty() && to_inv_depth.is_finite() {
                let hull = if lit == rect { whole } else { hull_of(view, to_inv_depth, &lit) };
                let whole_range = Hull::of_sphere(light.position, light.range() + MARGIN);
                let hull = hull.unwrap_or(whole_range).seen_from(light.position);
                let may_be_lit = frame.kernels.vectorise(
                    #[inline(always)]
                    || self.add_shadows(view, hull, volumes, view.eye - light.position, to_inv_depth),
                );
                if !may_be_lit {
                    self.shadows.truncate(first_shadow);
                    self.hidden_count += 1;
                    continue;
                }
            }

            let strength = if surface.is_masked { light.brightness } else { light.brightness * height };
            self.list.push(SurfaceLight {
                position: light.position,
                inv_radius: light.radius.recip(),
                colour: light.colour * strength,
                rect: lit,
                shadows: first_shadow..self.shadows.len(),
            });
        }
    }

    /// Adds the shadows that may fall within a `hull`. Returns whether any light may be left there.
    #[inline(always)]
    fn add_shadows(
        &mut self,
        view: &CameraView,
        hull: Hull,
        volumes: &ShadowVolumes,
        eye: Vec3,
        to_inv_depth: Vec3,
    ) -> bool {
        for volume in volumes.towards(&hull) {
            let Some(crossing_planes) = hull.crossing_planes(volume) else { continue };
            if crossing_planes == 0 {
                return false;
            }
            let first_edge = self.edges.len();
            for number in set_bits(crossing_planes) {
                self.edges.push(ProjectedEdge::project(view, volume.planes[number], eye, to_inv_depth));
            }
            self.shadows.push(first_edge..self.edges.len());
        }
        true
    }

    /// Whether pixel `(x, y)` is in a shadow of one of the lights.
    pub fn is_in_shadow(&self, view: &CameraView, light: &SurfaceLight, x: usize, y: usize) -> bool {
        let covers =
            |edges: &Range<usize>| self.edges[edges.clone()].iter().all(|edge| edge.has_inside(view, x, y));
        self.shadows[light.shadows.clone()].iter().any(covers)
    }
}

/// A rectangle, widened to the whole groups of columns that share their light.
fn with_samples(view: &CameraView, rect: Rect) -> Rect {
    let spare = columns_per_sample(view) - 1;
    Rect { columns: rect.columns.start & !spare..rect.columns.end.saturating_add(spare) & !spare, ..rect }
}

/// The part of a plane that a rectangle of pixels shows, in world space. `None` if that reaches the plane's horizon.
#[inline(always)]
fn hull_of(view: &CameraView, to_inv_depth: Vec3, rect: &Rect) -> Option<Hull> {
    let [left, right] = [rect.columns.start, rect.columns.end - 1].map(|x| x as i32 as f32 + 0.5);
    let [top, bottom] = [rect.rows.start, rect.rows.end - 1].map(|y| y as i32 as f32 + 0.5);
    // Each of these has a lane for each corner.
    let across = (Vec4::new(left, right, right, left) - view.centre.x) / view.focal.x;
    let down = (Vec4::new(top, top, bottom, bottom) - view.centre.y) / view.focal.y;
    let rays = |axis: usize| across * view.right[axis] - down * view.up[axis] + view.forward[axis];
    let depths = (rays(0) * to_inv_depth.x + rays(1) * to_inv_depth.y + rays(2) * to_inv_depth.z).recip();
    if !(depths.cmpgt(Vec4::ZERO) & depths.cmplt(Vec4::splat(1e6))).all() {
        return None;
    }
    let coordinates = |axis: usize| rays(axis) * depths + view.eye[axis];
    // The radius allows for rounding.
    Some(Hull {
        x: coordinates(0),
        y: coordinates(1),
        z: coordinates(2),
        radius: 1.0 / 16.0 + depths.max_element() / 8192.0,
    })
}

fn box_around(Hull { x, y, z, .. }: Hull) -> Aabb {
    Aabb {
        min: Vec3::new(x.min_element(), y.min_element(), z.min_element()),
        max: Vec3::new(x.max_element(), y.max_element(), z.max_element()),
    }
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
