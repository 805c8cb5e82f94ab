//! Faces that cover only a pixel or two each. Finding their edges would cost more than testing their rays.
//!
//! So the open rays near a few dozen such faces are packed into vectors, and each is tested against every face, with the
//! same arithmetic as `ray_aabb`. The nearest hit wins, so the faces need no order, and the loops have no branch.
//!
//! This makes a distant model 2.3 times as fast at 320x200.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec3;

use super::boxes::FacesX8;
use super::bsp::BspNode;
use super::eye_cell::EyeCell;
use super::hit::{self, HitCode};
use super::rays::OpenRays;
use super::single_ray;
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3x8};
use crate::voxel::instance::VoxelInstance;
use crate::voxel::octree::Cube;

pub const MAX_FACES: usize = 64;
pub const MAX_RAYS: usize = 256;

/// Stands for the hit of a ray that is exactly on an edge. Such a ray is traced alone.
const ON_AN_EDGE: HitCode = 0;

/// Working memory. A list with eight more entries has room for a vector to overrun its end.
pub struct SmallFaces {
    /// The low word of each face that the eye sees.
    low_words: [u32; MAX_FACES + 8],
    /// The high word of each face that the eye sees.
    high_words: [u32; MAX_FACES + 8],
    /// Each face's offset from the eye along the axis of its normal.
    planes: [f32; MAX_FACES],
    /// The offsets of each face's low and high ends along the next axis.
    second_ends: [[f32; MAX_FACES]; 2],
    /// The offsets of each face's low and high ends along the axis after that.
    third_ends: [[f32; MAX_FACES]; 2],
    face_codes: [HitCode; MAX_FACES],
    /// The pixels of the open rays, each as `x << 16 | y`.
    open_pixels: [u32; MAX_RAYS + 8],
    /// The pixels of the rays that have hit a face.
    hit_pixels: [u32; MAX_RAYS + 8],
    /// What each of those rays hit.
    hit_codes: [HitCode; MAX_RAYS + 8],
}

impl Default for SmallFaces {
    fn default() -> Self {
        Self {
            low_words: [0; _],
            high_words: [0; _],
            planes: [0.0; _],
            second_ends: [[0.0; _]; 2],
            third_ends: [[0.0; _]; 2],
            face_codes: [0; _],
            open_pixels: [0; _],
            hit_pixels: [0; _],
            hit_codes: [0; _],
        }
    }
}

/// The nearest face on each of eight rays.
struct NearestFaces<S: Simd> {
    codes: u32x8<S>,
    /// A number that is negative if the ray hits that face, 0 if it is on an edge, and positive if it hits no face.
    outside: f32x8<S>,
}

impl SmallFaces {
    /// Unpacks those of up to [`MAX_FACES`] faces that the eye sees, and returns their number. Their coordinates start at
    /// the corner of `unit`.
    #[inline(always)]
    pub fn load_faces<S: Simd>(
        &mut self,
        simd: S,
        nodes: &[BspNode],
        unit: Cube,
        eye: Vec3,
        eye_cell: &EyeCell,
    ) -> usize {
        // Every face is stored, and the next overwrites one that is not seen. A branch would often be mispredicted.
        let mut count = 0;
        for node in nodes {
            self.low_words[count % MAX_FACES] = node.face.low_word();
            self.high_words[count % MAX_FACES] = node.face.high_word();
            count += usize::from(eye_cell.sees(node.face));
        }
        for start in (0..count).step_by(8) {
            let low_words = u32x8::from_slice(simd, &self.low_words[start..start + 8]);
            let high_words = u32x8::from_slice(simd, &self.high_words[start..start + 8]);
            let FacesX8 { boxes, axes, codes } = FacesX8::new(low_words, high_words, unit, eye);
            axes.part(boxes.low, 0).store_slice(&mut self.planes[start..start + 8]);
            axes.part(boxes.low, 1).store_slice(&mut self.second_ends[0][start..start + 8]);
            axes.part(boxes.high, 1).store_slice(&mut self.second_ends[1][start..start + 8]);
            axes.part(boxes.low, 2).store_slice(&mut self.third_ends[0][start..start + 8]);
            axes.part(boxes.high, 2).store_slice(&mut self.third_ends[1][start..start + 8]);
            codes.store_slice(&mut self.face_codes[start..start + 8]);
        }
        count
    }

    /// Closes the open rays in `rect` that hit one of the faces. There must be at most [`MAX_RAYS`] open rays.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        face_count: usize,
        rect: &Rect,
        rays: &mut OpenRays,
        strip: &mut Strip,
    ) {
        let ray_count = rays.list_open(simd, rect, &mut self.open_pixels);
        let mut hit_count = 0;
        for start in (0..ray_count).step_by(8) {
            let pixels = u32x8::from_slice(simd, &self.open_pixels[start..start + 8]);
            let nearest = self.nearest_faces(simd, instance, face_count, pixels.bitcast());
            let is_a_ray = (i32x8::load_array(simd, LANES) + start as i32).simd_lt(ray_count as i32);
            let is_hit = nearest.outside.simd_le(0.0) & is_a_ray;
            let codes = nearest.outside.simd_lt(0.0).select(nearest.codes, u32x8::splat(simd, ON_AN_EDGE));
            pixels.compress(is_hit).store_slice(&mut self.hit_pixels[hit_count..][..8]);
            codes.compress(is_hit).store_slice(&mut self.hit_codes[hit_count..][..8]);
            hit_count += is_hit.to_bitmask().count_ones() as usize;
        }

        for (&pixel, &code) in self.hit_pixels[..hit_count].iter().zip(&self.hit_codes) {
            let x = pixel as usize >> 16;
            let y = pixel as usize & 0xffff;
            let hit = if code == ON_AN_EDGE {
                single_ray::trace(simd, instance, x, y, &mut strip.trace.work)
            } else {
                Some(code)
            };
            rays.close(instance, x, y, hit, strip);
        }
    }

    /// Tests the rays of eight `pixels` against every face.
    #[inline(always)]
    fn nearest_faces<S: Simd>(
        &self,
        simd: S,
        instance: &VoxelInstance,
        face_count: usize,
        pixels: i32x8<S>,
    ) -> NearestFaces<S> {
        let directions = Vec3x8::splat(simd, instance.rays.z_axis)
            + Vec3x8::splat(simd, instance.rays.x_axis) * (pixels >> 16).to_float()
            + Vec3x8::splat(simd, instance.rays.y_axis) * (pixels & 0xffff).to_float();
        let x = hit::inverse(directions.x);
        let y = hit::inverse(directions.y);
        let z = hit::inverse(directions.z);
        // Listing them twice lets any axis be followed by the next two.
        let inverses = [x, y, z, x, y, z];

        // As unsigned integers, positive floats keep their order, and negative ones are greater than all of those.
        let mut least_distance: u32x8<S> = f32x8::splat(simd, f32::INFINITY).bitcast();
        let mut nearest = NearestFaces { codes: u32x8::splat(simd, 0), outside: f32x8::splat(simd, 1.0) };
        for face in 0..face_count.min(MAX_FACES) {
            let code = self.face_codes[face];
            let axis = hit::direction_of(code) / 2;
            let distance = inverses[axis] * self.planes[face];
            let outside_second = outside_slab(distance, inverses[axis + 1], &self.second_ends, face);
            let outside_third = outside_slab(distance, inverses[axis + 2], &self.third_ends, face);
            let outside = outside_second.max(outside_third);

            // A ray that misses gets the greatest distance, with all bits set.
            let misses: u32x8<S> = outside.simd_gt(0.0).to_vector().bitcast();
            let distance = distance.bitcast::<u32x8<S>>() | misses;
            least_distance = least_distance.min(distance);
            let is_nearest = least_distance.simd_eq(distance);
            nearest.codes = is_nearest.select(u32x8::splat(simd, code), nearest.codes);
            nearest.outside = is_nearest.select(outside, nearest.outside);
        }
        nearest
    }
}

/// A number that is negative if a ray is between a face's two `ends` at this `distance`, and positive if it is not.
#[inline(always)]
fn outside_slab<S: Simd>(
    distance: f32x8<S>,
    inverse: f32x8<S>,
    ends: &[[f32; MAX_FACES]; 2],
    face: usize,
) -> f32x8<S> {
    let to_low_end = inverse * ends[0][face];
    let to_high_end = inverse * ends[1][face];
    (distance - to_low_end) * (distance - to_high_end)
}
