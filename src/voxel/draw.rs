//! A ray for every pixel that a voxel prop may cover.
//!
//! The prop is never moved. The eye and the rays go into its own space instead,
//! which is what makes any rotation and scale free. A ray's direction is one
//! unit long along the view axis, so its distance to a hit is the depth.

use fearless_simd::dispatch;
use glam::{Affine3A, Mat3, Vec3};

use super::ray::Ray;
use super::{Tile, Volume};
use crate::frame::{Strip, Twin};
use crate::math::transformed;
use crate::palette::{LightTable, Lighting, dithered};
use crate::view::{Projection, Rect, View};

/// The depth given to a voxel that the eye is inside.
pub const LEAST_DEPTH: f32 = 1e-6;

/// A volume as it stands in one frame. Vectors are in its own cells unless they say otherwise.
pub struct Instance<'a> {
    pub(super) volume: &'a Volume,
    pub(super) table: &'a LightTable,
    pub(super) lighting: Lighting<'a>,
    pub(super) eye: Vec3,
    /// Takes an offset from the eye to the screen, as a [`Projection`] does.
    pub(super) lens: Mat3,
    /// Takes a pixel's `(x, y, 1)` to its ray.
    pub(super) rays: Mat3,
    /// Takes an offset from the eye to a point in the world.
    pub(super) to_world: Affine3A,
    /// In the world, the unit normal of the faces that look up each axis.
    pub(super) normals: [Vec3; 3],
    /// The daylight on the faces that look up each axis, and on those that look down it.
    pub(super) daylight: [[f32; 2]; 3],
    /// How many pixels rounding can put between a ray and its projection.
    pub(super) slack: f32,
}

impl<'a> Instance<'a> {
    pub fn new(
        volume: &'a Volume,
        table: &'a LightTable,
        to_world: &Affine3A,
        view: &View,
        lighting: Lighting<'a>,
    ) -> Self {
        let (lens, turn) =
            (Mat3::from(Projection::new(view, to_world).0.matrix3), Mat3::from(to_world.matrix3));
        let back = turn.as_dmat3().inverse();
        let eye = back * (view.eye.as_dvec3() - to_world.translation.as_dvec3()) + volume.base().as_dvec3();
        let mut rays = lens.as_dmat3().inverse();
        rays.z_axis += (rays.x_axis + rays.y_axis) / 2.0;
        let normals = [0, 1, 2].map(|axis| back.row(axis).normalize_or_zero().as_vec3());
        Self {
            volume,
            table,
            lighting,
            eye: eye.as_vec3(),
            lens,
            rays: rays.as_mat3(),
            to_world: Affine3A::from_mat3_translation(turn, view.eye),
            normals,
            daylight: normals.map(|normal| [lighting.daylight(normal), lighting.daylight(-normal)]),
            slack: Projection::SLACK + view.focal.max_element() * 2e-6,
        }
    }

    /// The ray through row 0 of a column.
    #[inline(always)]
    pub(super) fn top_ray(&self, x: usize) -> Vec3 {
        self.rays.z_axis + self.rays.x_axis * x as i32 as f32
    }
}

/// Draws a volume within `window`. No part of it is nearer than `nearness`.
#[inline(never)]
pub fn draw_voxels(
    twin: Twin,
    instance: &Instance,
    window: &Rect,
    nearness: f32,
    tile: &mut Tile,
    strip: &mut Strip,
) {
    match twin {
        Twin::Plain => draw_plain(instance, window, strip),
        Twin::Tuned(level) => {
            dispatch!(level, simd => super::tile::draw_tiles(simd, instance, window, nearness, tile, strip))
        }
    }
}

fn draw_plain(instance: &Instance, window: &Rect, strip: &mut Strip) {
    for x in window.columns.clone() {
        let (pixels, stored) = strip.column(x);
        for y in window.rows.clone() {
            let direction = instance.top_ray(x) + instance.rays.y_axis * y as f32;
            let Some(hit) = Ray::new(instance.eye, direction).cast(&instance.volume.tree) else { continue };
            let depth = hit.distance.max(LEAST_DEPTH);
            if depth.recip() > stored[y] {
                let axis = hit.normal.iter().position(|&part| part != 0).unwrap_or_default();
                let daylight = instance.daylight[axis][usize::from(hit.normal[axis] < 0)];
                let place = transformed(direction * depth, &instance.to_world);
                let lamplight =
                    instance.lighting.lamps.light(place, instance.normals[axis] * hit.normal[axis] as f32);
                let shade = instance.lighting.shade(daylight, lamplight, depth.recip());
                (pixels[y], stored[y]) =
                    (instance.table[dithered(shade, x, y)][usize::from(hit.number)], depth.recip());
            }
        }
    }
}
