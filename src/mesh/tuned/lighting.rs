//! The SIMD version of `light_vertex`, for a packet of eight triangles that were kept.

use fearless_simd::{f32x8, prelude::*};

use super::cull::{KeptTriangles, load, load_vectors};
use crate::light::DARKEST;
use crate::math::tuned::Vec3x8;
use crate::mesh::flags::MaterialFlags;
use crate::mesh::instance::{MeshInstance, Shading};

/// The shades at the three corners of packet number `packet`, in winding order, with their vertex colours.
#[inline(always)]
pub fn corner_shades<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    kept: &KeptTriangles,
    packet: usize,
    flags: &MaterialFlags,
) -> [Vec3x8<S>; 3] {
    let full_light = Vec3x8::uniform(f32x8::splat(simd, 0.0));
    let mut shades = if flags.is_unlit { [full_light; 3] } else { lit_corners(simd, instance, kept, packet) };
    if flags.has_vertex_colours {
        let darkest = f32x8::splat(simd, DARKEST);
        for (shade, corner) in shades.iter_mut().zip(instance.winding) {
            let colour = load_vectors(simd, &kept.colours[corner], packet);
            *shade = Vec3x8 {
                x: darkest - (darkest - shade.x) * colour.x,
                y: darkest - (darkest - shade.y) * colour.y,
                z: darkest - (darkest - shade.z) * colour.z,
            };
        }
    }
    shades
}

/// The shades that the light alone gives to the three corners.
///
/// Each step is taken for all three corners before the next, so that the processor can overlap them.
#[inline(always)]
fn lit_corners<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    kept: &KeptTriangles,
    packet: usize,
) -> [Vec3x8<S>; 3] {
    let lighting = &instance.lighting;
    let to_world = &instance.normals_to_world;
    let [a, b, c] = model_normals(simd, instance, kept, packet);
    let [a, b, c] = [a.transformed(to_world), b.transformed(to_world), c.transformed(to_world)];
    let normals = [a.normalised(), b.normalised(), c.normalised()];

    let zero = f32x8::splat(simd, 0.0);
    let mut sunlight = [zero; 3];
    for corner in 0..3 {
        sunlight[corner] = lighting.diffuse_x8(simd, normals[corner]);
    }

    let mut point_light = [Vec3x8::uniform(zero); 3];
    if instance.specular > 0.0 || !lighting.lights.is_empty() {
        for corner in 0..3 {
            let in_model = load_vectors(simd, &kept.positions[instance.winding[corner]], packet);
            let points = in_model.transformed(&instance.to_world);
            point_light[corner] = lighting.lights.on_prop_x8(simd, points, normals[corner]);
            if instance.specular > 0.0 {
                sunlight[corner] += highlight(simd, instance, points, normals[corner]) * instance.specular;
            }
        }
    }

    let mut shades = [Vec3x8::uniform(zero); 3];
    for corner in 0..3 {
        let inv_depth = load(simd, &kept.corners[corner].inv_depth, packet);
        if lighting.is_coloured() {
            shades[corner] = lighting.shades_x8(sunlight[corner], point_light[corner], inv_depth);
        } else {
            shades[corner] = Vec3x8::uniform(lighting.white_shade_x8(sunlight[corner], inv_depth));
        }
    }
    shades
}

/// The normals at the three corners, in model space and in winding order.
#[inline(always)]
fn model_normals<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    kept: &KeptTriangles,
    packet: usize,
) -> [Vec3x8<S>; 3] {
    if instance.shading == Shading::Flat {
        let a = load_vectors(simd, &kept.positions[0], packet);
        let b = load_vectors(simd, &kept.positions[1], packet);
        let c = load_vectors(simd, &kept.positions[2], packet);
        let face_normal = (b - a).normalised().cross((c - a).normalised());
        return [face_normal; 3];
    }
    [
        load_vectors(simd, &kept.normals[instance.winding[0]], packet),
        load_vectors(simd, &kept.normals[instance.winding[1]], packet),
        load_vectors(simd, &kept.normals[instance.winding[2]], packet),
    ]
}

#[inline(always)]
fn highlight<S: Simd>(simd: S, instance: &MeshInstance, points: Vec3x8<S>, normals: Vec3x8<S>) -> f32x8<S> {
    let towards_eye = (Vec3x8::splat(simd, instance.eye) - points).normalised();
    let half_vectors = (towards_eye + Vec3x8::splat(simd, instance.lighting.sun)).normalised();
    let mut brightness = normals.dot(half_vectors).max(0.0);
    for _ in 0..4 {
        brightness *= brightness;
    }
    brightness
}
