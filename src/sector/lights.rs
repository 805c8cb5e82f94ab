//! Point lights on walls and floors.
//!
//! A screen column meets a flat surface in a straight line. Along that line, the squared distance to a light is a
//! parabola, so a pixel needs no 3D position of its own.

use std::ops::Range;

use glam::{DVec2, Vec3};

use super::frame::SectorFrame;
use crate::light::{DARKEST, PointLight, PointLights, dither, falloff};
use crate::map::{Slope, WallId};
use crate::math::{Point, nearest_on};
use crate::view::View;

/// A wall, a floor or a ceiling, and the point lights that are in front of it and near enough.
#[derive(Clone)]
pub struct SurfaceLights<'a> {
    lights: PointLights<'a>,
    /// Any point of the surface, and its unit normal, in world space.
    point: Vec3,
    normal: Vec3,
    /// The screen rows that may be lit.
    pub rows: Range<usize>,
}

/// One light, along the line in which a column meets a surface.
///
/// At `t`, which is the screen row on a wall and the depth on a floor, its squared distance is
/// `(step * t + start)² + min_distance_squared`.
#[derive(Clone, Copy)]
pub struct ColumnLight {
    pub step: f32,
    pub start: f32,
    pub min_distance_squared: f32,
    pub inv_radius: f32,
    /// Its brightness in shades, times its height over the surface. That height divided by the distance is Lambert's cosine.
    pub strength: f32,
}

impl<'a> SurfaceLights<'a> {
    fn new(lights: PointLights<'a>, point: Vec3, normal: Vec3) -> Self {
        let lights =
            lights.only(|light| (0.0..light.range()).contains(&(light.position - point).dot(normal)));
        Self { lights, point, normal, rows: 0..if lights.is_empty() { 0 } else { usize::MAX } }
    }

    pub fn on_wall(frame: &SectorFrame, lights: PointLights<'a>, wall: WallId) -> Self {
        let ends = frame.map.lines[wall.line()].ends.map(Point::to_dvec2);
        let [left, right] = wall.left_and_right(&ends).map(|end| end.as_vec2());
        let is_near = |light: &PointLight| {
            let position = light.position.truncate().as_dvec2();
            nearest_on(ends, position).distance(position) < f64::from(light.range())
        };
        let normal = (left - right).perp().normalize_or_zero();
        Self::new(lights.only(is_near), left.extend(0.0), normal.extend(0.0))
    }

    /// `height` is that of the plane under the eye.
    #[inline]
    pub fn on_plane(view: &View, lights: PointLights<'a>, height: f32, gradient: DVec2) -> Self {
        let up = if gradient == DVec2::ZERO { Vec3::Z } else { Slope::normal(gradient) };
        let mut surface = Self::new(lights, view.eye.with_z(height), up * (view.eye.z - height).signum());
        if !surface.rows.is_empty() {
            // Each light covers a disc of the plane. The bounding boxes of those discs, on the screen, give the rows.
            let [top, bottom] = surface.lights.iter().fold([f32::MAX, f32::MIN], |[top, bottom], light| {
                let above = (light.position - surface.point).dot(up);
                let (middle, radius) = (
                    light.position - up * above - view.eye,
                    (light.range() * light.range() - above * above).max(0.0).sqrt(),
                );
                let [ahead, upwards] = [view.forward, Vec3::Z].map(|axis| {
                    let extent = radius * axis.reject_from_normalized(up).length();
                    [middle.dot(axis) - extent, middle.dot(axis) + extent]
                });
                let rows = [0, 1, 2, 3]
                    .map(|at| view.centre.y - upwards[at / 2] * view.focal.y / ahead[at % 2].max(1e-6));
                [rows.into_iter().fold(top, f32::min), rows.into_iter().fold(bottom, f32::max)]
            });
            surface.rows = (top - 1.0) as usize..(bottom + 1.0) as usize;
        }
        surface
    }

    fn is_wall(&self) -> bool {
        self.normal.z == 0.0
    }

    /// The lights that come near column `x`. `depth` is that of a wall there, and is not used for a plane.
    #[inline]
    pub fn in_column(&self, view: &View, x: usize, depth: f32) -> impl Iterator<Item = ColumnLight> {
        let ray = view.column_ray(x);
        let (origin, direction, step) = if self.is_wall() {
            let at_row_0 = view.eye + ray.with_z((view.centre.y - 0.5) / view.focal.y) * depth;
            (at_row_0, Vec3::NEG_Z, depth / view.focal.y)
        } else {
            let ray = ray.with_z(-ray.dot(self.normal) / self.normal.z);
            (self.point, ray.normalize(), ray.length())
        };
        self.lights.iter().filter_map(move |light| {
            let (offset, height) = (origin - light.position, (light.position - self.point).dot(self.normal));
            let start = offset.dot(direction);
            let min_distance_squared = (offset - direction * start).length_squared();
            let (inv_radius, strength) = (light.radius.recip(), height * light.brightness * DARKEST);
            let in_column = ColumnLight { step, start, min_distance_squared, inv_radius, strength };
            (min_distance_squared < light.radius * light.radius).then_some(in_column)
        })
    }

    /// The shade of pixel `(x, y)` of the surface, which is at `depth`, once the point lights are added to `shade`.
    pub fn brighten(&self, frame: &SectorFrame, shade: usize, x: usize, y: usize, depth: f32) -> usize {
        if !self.rows.contains(&y) {
            return shade;
        }
        let (t, mut shade) = (if self.is_wall() { y as f32 } else { depth }, shade as f32);
        for light in self.in_column(frame.view, x, depth) {
            let along = t * light.step + light.start;
            let inv_distance = frame.overrides.inv_sqrt(along * along + light.min_distance_squared);
            shade -= falloff(1.0, inv_distance, light.inv_radius) * light.strength;
        }
        dither(shade, x, y, frame.overrides)
    }
}
