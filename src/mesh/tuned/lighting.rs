//! The SIMD version of `light_vertex`, for a vector of triangles that were kept.

use fearless_simd::prelude::*;

use super::cull::KeptTriangles;
use crate::light::DARKEST;
use crate::math::tuned::{Vec3s, load};
use crate::mesh::flags::MaterialFlags;
use crate::mesh::instance::{MeshInstance, Shading};

/// The shades at the three corners of the kept triangles from index `first`, in winding order, with their vertex colours.
#[inline(always)]
pub fn corner_shades<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    kept: &KeptTriangles,
    first: usize,
    flags: &MaterialFlags,
) -> [Vec3s<S>; 3] {
    let full_light = Vec3s::<S>::uniform(S::f32s::splat(simd, 0.0));
    let mut shades = if flags.is_unlit { [full_light; 3] } else { lit_corners(simd, instance, kept, first) };
    if flags.has_vertex_colours {
        let darkest = S::f32s::splat(simd, DARKEST);
        for (shade, corner) in shades.iter_mut().zip(instance.winding) {
            let colour = Vec3s::<S>::load(simd, &kept.colours[corner], first);
            *shade = Vec3s::<S> {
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
    first: usize,
) -> [Vec3s<S>; 3] {
    let lighting = &instance.lighting;
    let to_world = &instance.normals_to_world;
    let [a, b, c] = model_normals(simd, instance, kept, first);
    let [a, b, c] = [a.transformed(to_world), b.transformed(to_world), c.transformed(to_world)];
    let normals = [a.normalised(), b.normalised(), c.normalised()];

    let zero = S::f32s::splat(simd, 0.0);
    let mut sunlight = [zero; 3];
    for corner in 0..3 {
        sunlight[corner] = lighting.diffuse_lanes(simd, normals[corner]);
    }

    let mut point_light = [Vec3s::<S>::uniform(zero); 3];
    if instance.specular > 0.0 || !lighting.lights.is_empty() {
        for corner in 0..3 {
            let in_model = Vec3s::<S>::load(simd, &kept.positions[instance.winding[corner]], first);
            let points = in_model.transformed(&instance.to_world);
            point_light[corner] = lighting.lights.on_prop_lanes(simd, points, normals[corner]);
            if instance.specular > 0.0 {
                sunlight[corner] += highlight(simd, instance, points, normals[corner]) * instance.specular;
            }
        }
    }

    let mut shades = [Vec3s::<S>::uniform(zero); 3];
    for corner in 0..3 {
        let inv_depth = load(simd, &kept.corners[corner].inv_depth, first);
        if lighting.is_coloured() {
            shades[corner] = lighting.shades_lanes(sunlight[corner], point_light[corner], inv_depth);
        } else {
            shades[corner] = Vec3s::<S>::uniform(lighting.white_shade_lanes(sunlight[corner], inv_depth));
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
    first: usize,
) -> [Vec3s<S>; 3] {
    if instance.shading == Shading::Flat {
        let a = Vec3s::<S>::load(simd, &kept.positions[0], first);
        let b = Vec3s::<S>::load(simd, &kept.positions[1], first);
        let c = Vec3s::<S>::load(simd, &kept.positions[2], first);
        let face_normal = (b - a).normalised().cross((c - a).normalised());
        return [face_normal; 3];
    }
    [
        Vec3s::<S>::load(simd, &kept.normals[instance.winding[0]], first),
        Vec3s::<S>::load(simd, &kept.normals[instance.winding[1]], first),
        Vec3s::<S>::load(simd, &kept.normals[instance.winding[2]], first),
    ]
}

#[inline(always)]
fn highlight<S: Simd>(simd: S, instance: &MeshInstance, points: Vec3s<S>, normals: Vec3s<S>) -> S::f32s {
    let towards_eye = (Vec3s::<S>::splat(simd, instance.eye) - points).normalised();
    let half_vectors = (towards_eye + Vec3s::<S>::splat(simd, instance.lighting.sun)).normalised();
    let mut brightness = normals.dot(half_vectors).max(0.0);
    for _ in 0..4 {
        brightness *= brightness;
    }
    brightness
}
