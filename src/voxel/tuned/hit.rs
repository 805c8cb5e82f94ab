//! What a ray hit, in one word, and the SIMD version of the lighting in `shade_pixel`.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x32};
use glam::Vec3;

use super::boxes::FaceAxes;
use crate::light::NearLights;
use crate::light::tuned::ordered_dither_x8;
use crate::math::tuned::{Vec3x8, rows_of};
use crate::voxel::instance::{ByFace, MIN_DEPTH, VoxelInstance};
use crate::voxel::plain::MIN_DIRECTION;

/// What a ray hit: the face's plane times 2¹⁶, plus its direction times 2⁸, plus its colour number. It is never 0.
pub type HitCode = u32;

#[inline(always)]
pub fn hit_code(plane: u32, direction: usize, number: u8) -> HitCode {
    (plane << 16) | ((direction as u32) << 8) | u32::from(number)
}

/// The direction of the face that was hit, numbered +x, -x, +y, -y, +z, -z. The compiler can see that it is under 8.
#[inline(always)]
pub fn direction_of(code: HitCode) -> usize {
    (code as usize >> 8) % 8
}

/// The colour number of the face that was hit.
#[inline(always)]
pub fn number_of(code: HitCode) -> usize {
    code as usize % 256
}

/// 1 / direction along one axis, as in `VoxelRay::new`.
#[inline(always)]
pub fn inverse<S: Simd>(directions: f32x8<S>) -> f32x8<S> {
    let is_tiny = directions.abs().simd_lt(MIN_DIRECTION);
    is_tiny.select(f32x8::splat(directions.simd, MIN_DIRECTION), directions).recip()
}

/// Eight hits, one above the other.
#[derive(Clone, Copy)]
pub struct EightHits<S: Simd> {
    pub inv_depths: f32x8<S>,
    /// Where they are in model space, measured from the eye.
    offsets: Vec3x8<S>,
    /// For direction `n`, a byte shuffle by these indices takes the bytes `4 * n` to `4 * n + 3`, which are one float.
    face_bytes: u8x32<S>,
}

impl<S: Simd> EightHits<S> {
    /// The hits with these `codes` in column `x`, from row `8 * block` down.
    #[inline(always)]
    pub fn new(instance: &VoxelInstance, codes: i32x8<S>, x: usize, block: usize) -> Self {
        let simd = codes.simd;
        let planes = (codes >> 16).to_float::<f32x8<S>>();
        let directions = (codes >> 8) & 7;
        let axes = FaceAxes::of_directions(directions);

        // The distance to the face's plane, with the same arithmetic as `ray_aabb`.
        let rows = rows_of(simd, block).to_float();
        let rays =
            Vec3x8::splat(simd, instance.top_ray(x)) + Vec3x8::splat(simd, instance.rays.y_axis) * rows;
        let offsets = planes - axes.part(Vec3x8::splat(simd, instance.eye), 0);
        let depths = (offsets * inverse(axes.part(rays, 0))).max(MIN_DEPTH);
        let face_bytes = (directions * 0x0404_0404 + 0x0302_0100).bitcast();
        Self { inv_depths: depths.recip(), offsets: rays * depths, face_bytes }
    }

    /// The dithered shades of hits in column `x`, in white light.
    #[inline(always)]
    pub fn white_shades(&self, instance: &VoxelInstance, x: usize) -> i32x8<S> {
        let exact_shades = match &instance.constant_shades {
            Some(shades) => by_face(self.face_bytes, shades),
            None => instance
                .lighting
                .white_shade_lanes(by_face(self.face_bytes, &instance.diffuse), self.inv_depths),
        };
        ordered_dither_x8(exact_shades, x)
    }

    #[inline(always)]
    pub fn positions(&self, instance: &VoxelInstance) -> Vec3x8<S> {
        self.offsets.transformed(&instance.to_world)
    }

    /// The shade of each channel, under these `lights`.
    #[inline(always)]
    pub fn shades(&self, instance: &VoxelInstance, lights: &NearLights) -> Vec3x8<S> {
        let simd = self.inv_depths.simd;
        let mut point_light = Vec3x8::splat(simd, Vec3::ZERO);
        if !lights.is_empty() {
            let normals = Vec3x8 {
                x: by_face(self.face_bytes, &instance.normals[0]),
                y: by_face(self.face_bytes, &instance.normals[1]),
                z: by_face(self.face_bytes, &instance.normals[2]),
            };
            point_light = lights.on_prop_lanes(simd, self.positions(instance), normals);
        }
        instance.lighting.shades_lanes(
            by_face(self.face_bytes, &instance.diffuse),
            point_light,
            self.inv_depths,
        )
    }
}

/// Looks up a value for the face of each lane.
#[inline(always)]
fn by_face<S: Simd>(face_bytes: u8x32<S>, values: &ByFace) -> f32x8<S> {
    f32x8::load_array_ref(face_bytes.simd, values).swizzle_dyn(face_bytes)
}
