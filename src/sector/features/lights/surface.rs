//! The point lights of one wall or one flat.
//!
//! A screen column meets a plane in a straight line. Along that line, the squared distance to a light is a parabola,
//! so a pixel needs no 3D position of its own.

use glam::{DVec2, Vec3};

use crate::light::{DARKEST, PointLight, PointLights, falloff};
use crate::map::{Slope, WallNumber};
use crate::math::{Point, nearest_on};
use crate::palette::Hue;
use crate::probe::Overrides;
use crate::sector::frame::SectorFrame;
use crate::sector::texturing::FlatTexturing;
use crate::view::CameraView;

/// A wall, a floor or a ceiling, and the point lights that are in front of it and near enough.
#[derive(Clone)]
pub struct SurfaceLights<'a> {
    pub lights: PointLights<'a>,
    /// Any point of the surface, in world space.
    pub point: Vec3,
    /// The surface's unit normal, in world space.
    pub normal: Vec3,
    /// The hue of the sector's own light.
    pub tint: Hue,
}

/// One light, along the line in which a column meets a surface.
///
/// At `t`, which is the screen row on a wall and the depth on a flat, its squared distance is
/// `(step * t + start)² + min_distance_squared`.
#[derive(Clone, Copy)]
pub struct ColumnLight {
    /// The light's number in the frame.
    pub number: usize,
    pub colour: Vec3,
    pub step: f32,
    pub start: f32,
    pub min_distance_squared: f32,
    pub inv_radius: f32,
    /// The light's brightness in shades, times its height over the surface. That height divided by the distance is
    /// Lambert's cosine.
    pub strength: f32,
}

impl ColumnLight {
    /// The number of shades by which the light brightens the surface at `t`.
    pub fn shades_at(&self, t: f32, overrides: &Overrides) -> f32 {
        let along = t * self.step + self.start;
        let inv_distance = overrides.inv_sqrt(along * along + self.min_distance_squared);
        falloff(1.0, inv_distance, self.inv_radius) * self.strength
    }
}

impl<'a> SurfaceLights<'a> {
    fn new(lights: PointLights<'a>, point: Vec3, normal: Vec3, tint: Hue) -> Self {
        let is_in_front = |light: &PointLight| {
            let height = (light.position - point).dot(normal);
            (0.0..light.range()).contains(&height)
        };
        Self { lights: lights.only(is_in_front), point, normal, tint }
    }

    pub fn on_wall(frame: &SectorFrame, lights: PointLights<'a>, wall: WallNumber, tint: Hue) -> Self {
        let ends = frame.map.lines[wall.line()].ends.map(Point::to_dvec2);
        let [left, right] = wall.left_and_right(&ends).map(|end| end.as_vec2());
        let is_near = |light: &PointLight| {
            let position = light.position.truncate().as_dvec2();
            nearest_on(ends, position).distance(position) < f64::from(light.range())
        };
        let normal = (left - right).perp().normalize_or_zero();
        Self::new(lights.only(is_near), left.extend(0.0), normal.extend(0.0), tint)
    }

    pub fn on_flat(frame: &SectorFrame, lights: PointLights<'a>, texturing: &FlatTexturing) -> Self {
        let eye = frame.view.eye;
        let gradient = frame.map.gradient(texturing.visplane.plane);
        let up = if gradient == DVec2::ZERO { Vec3::Z } else { Slope::normal(gradient) };
        let towards_eye = up * (eye.z - texturing.height).signum();
        Self::new(lights, eye.with_z(texturing.height), towards_eye, frame.tint(texturing.visplane.tint))
    }

    /// Whether the surface has any light but its sector's white one.
    pub fn changes_colours(&self) -> bool {
        self.tint != Hue::WHITE || !self.lights.is_empty()
    }

    pub fn is_wall(&self) -> bool {
        self.normal.z == 0.0
    }

    /// The lights that come near column `x`. `depth` is a wall's depth there, and is not used for a flat.
    #[inline]
    pub fn in_column(&self, view: &CameraView, x: usize, depth: f32) -> impl Iterator<Item = ColumnLight> {
        let line = self.line_in_column(view, x, depth);
        self.lights.numbered().filter_map(move |(number, light)| {
            let offset = line.origin - light.position;
            let start = offset.dot(line.direction);
            let min_distance_squared = (offset - line.direction * start).length_squared();
            let height = (light.position - self.point).dot(self.normal);
            let is_in_range = min_distance_squared < light.radius * light.radius;
            is_in_range.then(|| ColumnLight {
                number,
                colour: light.colour,
                step: line.step,
                start,
                min_distance_squared,
                inv_radius: light.radius.recip(),
                strength: height * light.brightness * DARKEST,
            })
        })
    }

    #[inline]
    fn line_in_column(&self, view: &CameraView, x: usize, depth: f32) -> ColumnLine {
        let level_ray = view.column_ray(x);
        if self.is_wall() {
            let ray_of_row_0 = level_ray.with_z((view.centre.y - 0.5) / view.focal.y);
            ColumnLine {
                origin: view.eye + ray_of_row_0 * depth,
                direction: Vec3::NEG_Z,
                step: depth / view.focal.y,
            }
        } else {
            let along_flat = level_ray.with_z(-level_ray.dot(self.normal) / self.normal.z);
            ColumnLine { origin: self.point, direction: along_flat.normalize(), step: along_flat.length() }
        }
    }
}

/// The line in which a screen column meets a surface. Its point at `t` is `origin + direction * step * t`.
#[derive(Clone, Copy)]
struct ColumnLine {
    origin: Vec3,
    /// A unit vector.
    direction: Vec3,
    step: f32,
}
