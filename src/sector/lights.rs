//! Point lights on walls and floors.
//!
//! A screen column meets a flat surface in a straight line. Along that line, the squared distance to a light is a
//! parabola, so a pixel needs no 3D position of its own.

use std::ops::Range;

use glam::{DVec2, Vec3};

use super::frame::SectorFrame;
use super::shadow::SurfaceShadows;
use crate::light::{DARKEST, PointLight, PointLights, channel_shades, dither, falloff, hue_of, threshold};
use crate::map::{Slope, WallId};
use crate::math::{Point, Rect, nearest_on};
use crate::palette::{Filter, Hue};
use crate::probe::Trace;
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
    /// The hue of its sector's own light.
    pub tint: Hue,
}

/// One light, along the line in which a column meets a surface.
///
/// At `t`, which is the screen row on a wall and the depth on a floor, its squared distance is
/// `(step * t + start)² + min_distance_squared`.
#[derive(Clone, Copy)]
pub struct ColumnLight {
    /// Its number in the frame.
    pub number: usize,
    pub colour: Vec3,
    pub step: f32,
    pub start: f32,
    pub min_distance_squared: f32,
    pub inv_radius: f32,
    /// Its brightness in shades, times its height over the surface. That height divided by the distance is Lambert's cosine.
    pub strength: f32,
}

impl<'a> SurfaceLights<'a> {
    fn new(lights: PointLights<'a>, point: Vec3, normal: Vec3, tint: Hue) -> Self {
        let lights =
            lights.only(|light| (0.0..light.range()).contains(&(light.position - point).dot(normal)));
        Self { lights, point, normal, rows: 0..if lights.is_empty() { 0 } else { usize::MAX }, tint }
    }

    /// Finds the shadows that fall on the surface within a rectangle of the screen.
    #[inline]
    pub fn find_shadows(&self, view: &View, rect: &Rect, shadows: &mut SurfaceShadows) {
        shadows.find(view, self.lights, [self.point, self.normal], |light| {
            self.lit_rect(view, light).intersect(rect)
        });
    }

    /// The shadows that fall on the surface within `columns` and `rows`.
    pub fn shadows(&self, view: &View, columns: Range<usize>, rows: Range<usize>) -> SurfaceShadows {
        let mut shadows = SurfaceShadows::default();
        self.find_shadows(view, &Rect { columns, rows }, &mut shadows);
        shadows
    }

    pub fn on_wall(frame: &SectorFrame, lights: PointLights<'a>, wall: WallId, tint: Hue) -> Self {
        let ends = frame.map.lines[wall.line()].ends.map(Point::to_dvec2);
        let [left, right] = wall.left_and_right(&ends).map(|end| end.as_vec2());
        let is_near = |light: &PointLight| {
            let position = light.position.truncate().as_dvec2();
            nearest_on(ends, position).distance(position) < f64::from(light.range())
        };
        let normal = (left - right).perp().normalize_or_zero();
        Self::new(lights.only(is_near), left.extend(0.0), normal.extend(0.0), tint)
    }

    /// `height` is that of the plane under the eye.
    #[inline]
    pub fn on_plane(view: &View, lights: PointLights<'a>, height: f32, gradient: DVec2, tint: Hue) -> Self {
        let up = if gradient == DVec2::ZERO { Vec3::Z } else { Slope::normal(gradient) };
        Self::new(lights, view.eye.with_z(height), up * (view.eye.z - height).signum(), tint)
    }

    /// Keeps only the lights that may shine on the surface within a rectangle of the screen, and only their rows.
    pub fn narrow_to(&mut self, view: &View, rect: &Rect) {
        let mut all = Rect::default();
        self.lights = self.lights.only(|light| {
            let lit = self.lit_rect(view, light).intersect(rect);
            all = all.clone().merge(lit.clone());
            !lit.is_empty()
        });
        self.rows = if all.is_empty() { 0..0 } else { all.rows };
    }

    /// A light covers a disc of the surface's plane. This holds the bounding box of that disc, on the screen.
    fn lit_rect(&self, view: &View, light: &PointLight) -> Rect {
        /// The box is this much larger each way, in map units. The walk rounds the eye's position, and limits a wall's
        /// depth. So a pixel can be a little off the plane, and an eye that is on the plane still sees the disc.
        const MARGIN: f32 = 1.0;
        let above = (light.position - self.point).dot(self.normal);
        let middle = light.position - self.normal * above - view.eye;
        let radius = (light.range() * light.range() - above * above).max(0.0).sqrt();
        let [ahead, sideways, downwards] = [view.forward, view.right, Vec3::NEG_Z].map(|axis| {
            let extent = radius * axis.reject_from_normalized(self.normal).length() + MARGIN;
            [middle.dot(axis) - extent, middle.dot(axis) + extent]
        });
        if ahead[1] <= 0.0 {
            return Rect::default();
        }
        let [near, far] = [ahead[0].max(1e-6), ahead[1]];
        let project = |[low, high]: [f32; 2], axis: usize| {
            let (low, high) =
                (low / if low < 0.0 { near } else { far }, high / if high > 0.0 { near } else { far });
            let [low, high] = [low, high].map(|slope| view.centre[axis] + slope * view.focal[axis]);
            (low - 1.0) as usize..(high + 1.0) as usize
        };
        Rect { columns: project(sideways, 0), rows: project(downwards, 1) }
    }

    /// Whether its tint and all its lights are white.
    pub fn is_white(&self) -> bool {
        self.tint == Hue::WHITE && self.lights.iter().all(|light| light.colour == Vec3::ONE)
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
        self.lights.numbered().filter_map(move |(number, light)| {
            let (offset, height) = (origin - light.position, (light.position - self.point).dot(self.normal));
            let start = offset.dot(direction);
            let min_distance_squared = (offset - direction * start).length_squared();
            let (inv_radius, strength) = (light.radius.recip(), height * light.brightness * DARKEST);
            let in_column = ColumnLight {
                number,
                colour: light.colour,
                step,
                start,
                min_distance_squared,
                inv_radius,
                strength,
            };
            (min_distance_squared < light.radius * light.radius).then_some(in_column)
        })
    }

    /// Adds the point lights to the `shade` of pixel `(x, y)` of the surface, which is at `depth`. Returns the new shade,
    /// and the filter for the light's hue.
    pub fn brighten<'f>(
        &self,
        frame: &SectorFrame<'f>,
        shadows: &SurfaceShadows,
        shade: usize,
        [x, y]: [usize; 2],
        depth: f32,
        trace: &mut Trace,
    ) -> (usize, &'f Filter) {
        let (mut shades, mut blocked) = (channel_shades(shade as f32, self.tint), 0);
        let lights = self.rows.contains(&y).then(|| self.in_column(frame.view, x, depth));
        for light in lights.into_iter().flatten() {
            let along = if self.is_wall() { y as f32 } else { depth } * light.step + light.start;
            let inv_distance = frame.overrides.inv_sqrt(along * along + light.min_distance_squared);
            let added = falloff(1.0, inv_distance, light.inv_radius) * light.strength;
            if shadows.rows(frame.view, light.number, x).any(|rows| rows.contains(&y)) {
                blocked += u8::from(added > 0.0);
            } else {
                shades -= light.colour * added;
            }
        }
        let hue = hue_of(shades, threshold(x, y));
        trace.note(|notes| (notes.hue, notes.shadows) = (hue.colour(), blocked));
        (dither(shades.min_element(), x, y, frame.overrides), frame.palette.filter(hue))
    }
}
