//! The SIMD versions of `light_vertex` and `set_up`, for a packet of eight triangles that were kept.
//!
//! Only triangles whose edge functions fit 32 bits are set up here.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::{Vec2, Vec3};

use super::cull::{Kept, List};
use crate::math::Rect;
use crate::math::tuned::Vec3x8;
use crate::mesh::instance::{Instance, Shading};
use crate::mesh::model::CLUSTER;
use crate::mesh::triangle::{Gradient, Interpolants, SUBPIXEL_BITS, SUBPIXELS};

/// Three edge functions, each as its step in x, its step in y, and its value at the bounding box's first pixel.
pub type Edges<S> = [[i32x8<S>; 3]; 3];

/// A packet on the screen. Only its `small` lanes hold meaningful numbers.
pub struct Projected<S: Simd> {
    /// Screen positions in 256ths of a pixel, as `[axis][corner]`.
    snapped: [[i32x8<S>; 3]; 2],
    area: i32x8<S>,
    /// The first pixel to visit, and the one after the last, by axis.
    pub first: [i32x8<S>; 2],
    pub end: [i32x8<S>; 2],
    /// Bit masks of the triangles to draw.
    pub small: u64,
    pub large: u64,
}

/// The values of packet number `packet` of a list.
#[inline(always)]
fn load<S: Simd>(simd: S, list: &List, packet: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &list[8 * packet % CLUSTER..][..8])
}

#[inline(always)]
fn load_vectors<S: Simd>(simd: S, [x, y, z]: &[List; 3], packet: usize) -> Vec3x8<S> {
    Vec3x8 { x: load(simd, x, packet), y: load(simd, y, packet), z: load(simd, z, packet) }
}

impl<S: Simd> Projected<S> {
    #[inline(always)]
    pub fn new(simd: S, kept: &Kept, packet: usize, window: &Rect) -> Self {
        let nothing = i32x8::splat(simd, 0);
        let (mut snapped, mut first, mut end) = ([[nothing; 3]; 2], [nothing; 2], [nothing; 2]);
        for (axis, pixels) in [&window.columns, &window.rows].into_iter().enumerate() {
            for (own, corner) in snapped[axis].iter_mut().zip(&kept.projected) {
                *own = load(simd, &corner[axis], packet).to_int();
            }
            let [a, b, c] = snapped[axis];
            first[axis] = ((a.min(b).min(c) + 255) >> SUBPIXEL_BITS).max(pixels.start as i32);
            end[axis] = ((a.max(b).max(c) >> SUBPIXEL_BITS) + 1).min(pixels.end as i32);
        }
        let ([x, y], present) = (snapped, (1 << (kept.count - 8 * packet).min(8)) - 1);
        let area = (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0]);
        let large =
            i32x8::from_slice(simd, &kept.numbers[8 * packet..][..8]).simd_lt(0).to_bitmask() & present;
        Self { snapped, area, first, end, small: area.simd_gt(0).to_bitmask() & present & !large, large }
    }

    /// The edge functions of `covers`, in whole pixels.
    #[inline(always)]
    pub fn edges(&self) -> Edges<S> {
        let [x, y] = self.snapped;
        let mut edges = [[x[0]; 3]; 3];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (across, down) = (y[to] - y[from], x[from] - x[to]);
            let is_top_left = across.simd_gt(0) | across.simd_eq(0) & down.simd_gt(0);
            let offset = across * ((self.first[0] << SUBPIXEL_BITS) - x[from])
                + down * ((self.first[1] << SUBPIXEL_BITS) - y[from])
                + (!is_top_left).to_vector();
            edges[from] = [across, down, offset >> SUBPIXEL_BITS];
        }
        edges
    }
}

/// The [`Interpolants`] of eight triangles, one in each lane.
pub struct InterpolantsX8<S: Simd> {
    pub origin: [f32x8<S>; 2],
    pub gradients: [Gradient<f32x8<S>>; 4],
}

impl<S: Simd> InterpolantsX8<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        instance: &Instance,
        kept: &Kept,
        packet: usize,
        projected: &Projected<S>,
        is_textured: bool,
    ) -> Self {
        let ([x, y], zero) = (projected.snapped, f32x8::splat(simd, 0.0));
        let mut values = [[zero; 3]; 4];
        let mut normals = [Vec3x8::splat(simd, Vec3::ZERO); 3];
        for (normal, corner) in normals.iter_mut().zip(instance.winding) {
            *normal = model_normal(simd, instance, kept, packet, corner);
        }
        let ([a, b, c], to_world) = (normals, &instance.normals_to_world);
        let [a, b, c] = [a.transformed(to_world), b.transformed(to_world), c.transformed(to_world)];
        let normals = [a.normalised(), b.normalised(), c.normalised()];
        let (mut sunlight, mut point_light) = ([zero; 3], [zero; 3]);
        for (sunlight, normal) in sunlight.iter_mut().zip(normals) {
            *sunlight = instance.lighting.diffuse_x8(simd, normal);
        }
        if instance.specular > 0.0 || !instance.lighting.lights.is_empty() {
            for (from, corner) in instance.winding.into_iter().enumerate() {
                let position =
                    load_vectors(simd, &kept.positions[corner], packet).transformed(&instance.to_world);
                point_light[from] = instance.lighting.lights.on_surface_x8(simd, position, normals[from]);
                if instance.specular > 0.0 {
                    sunlight[from] += specular(instance, position, normals[from]) * instance.specular;
                }
            }
        }
        for from in 0..3 {
            let (corner, inv_depth) = (instance.winding[from], load(simd, &kept.projected[from][2], packet));
            let shade = instance.lighting.shade_x8(sunlight[from], point_light[from], inv_depth);
            (values[0][from], values[1][from]) = (inv_depth, shade * inv_depth);
            if is_textured {
                values[2][from] = load(simd, &kept.uvs[corner][0], packet) * inv_depth;
                values[3][from] = load(simd, &kept.uvs[corner][1], packet) * inv_depth;
            }
        }

        let to_b: [f32x8<S>; 2] = [(x[1] - x[0]).to_float(), (y[1] - y[0]).to_float()];
        let to_c: [f32x8<S>; 2] = [(x[2] - x[0]).to_float(), (y[2] - y[0]).to_float()];
        let scale = f32x8::splat(simd, SUBPIXELS) / projected.area.to_float::<f32x8<S>>();
        let mut gradients = [Gradient { first: zero, across: zero, down: zero }; 4];
        for part in 0..if is_textured { 4 } else { 2 } {
            let first = values[part][0];
            let (at_b, at_c) = (values[part][1] - first, values[part][2] - first);
            let (across, down) = (at_c * to_b[1] - at_b * to_c[1], at_b * to_c[0] - at_c * to_b[0]);
            gradients[part] = Gradient { first, across: across * scale, down: down * scale };
        }
        let origin = [
            x[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
            y[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
        ];
        Self { origin, gradients }
    }

    #[inline(always)]
    pub fn of(&self, lane: usize) -> Interpolants {
        let mut gradients = [Gradient::default(); 4];
        for (gradient, part) in gradients.iter_mut().zip(&self.gradients) {
            *gradient =
                Gradient { first: part.first[lane], across: part.across[lane], down: part.down[lane] };
        }
        Interpolants { origin: Vec2::new(self.origin[0][lane], self.origin[1][lane]), gradients }
    }
}

#[inline(always)]
fn model_normal<S: Simd>(
    simd: S,
    instance: &Instance,
    kept: &Kept,
    packet: usize,
    corner: usize,
) -> Vec3x8<S> {
    if instance.shading != Shading::Flat {
        return load_vectors(simd, &kept.normals[corner], packet);
    }
    let [a, b, c] = &kept.positions;
    let first = load_vectors(simd, a, packet);
    (load_vectors(simd, b, packet) - first)
        .normalised()
        .cross((load_vectors(simd, c, packet) - first).normalised())
}

#[inline(always)]
fn specular<S: Simd>(instance: &Instance, position: Vec3x8<S>, normal: Vec3x8<S>) -> f32x8<S> {
    let to_eye = (Vec3x8::splat(normal.x.simd, instance.eye) - position).normalised();
    let mut power =
        normal.dot((to_eye + Vec3x8::splat(normal.x.simd, instance.lighting.sun)).normalised()).max(0.0);
    for _ in 0..4 {
        power *= power;
    }
    power
}
