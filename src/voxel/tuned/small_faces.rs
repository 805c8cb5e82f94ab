//! Faces that cover only a pixel or two each. Finding their edges would cost more than testing their rays.
//!
//! So the open rays near a few dozen such faces are packed into vectors, and each is tested against every face, with the
//! same arithmetic as `ray_aabb`. The nearest hit wins, so the faces need no order, and the loops have no branch.
//!
//! This makes a distant model 2.3 times as fast at 320x200.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;

use super::Traversal;
use super::faces::{BspNode, Face};
use super::project::Faces;
use super::rays::inverse;
use crate::math::Rect;
use crate::math::tuned::Vec3x8;
use crate::voxel::octree::Cube;

pub const MAX_FACES: usize = 64;
pub const MAX_RAYS: usize = 256;

/// Working memory. Each list has room for a vector to overrun its end.
pub struct SmallFaces {
    words: [[u32; MAX_FACES + 8]; 2],
    /// Each face's offset from the eye along its own axis, and its two ends along each of the next two axes.
    offsets: [[f32; MAX_FACES]; 5],
    codes: [u32; MAX_FACES],
    /// The open rays, each as `x << 16 | y`.
    rays: [u32; MAX_RAYS + 8],
    /// The rays that have hit a face, and their codes.
    hits: [[u32; MAX_RAYS + 8]; 2],
}

impl Default for SmallFaces {
    fn default() -> Self {
        Self { words: [[0; _]; 2], offsets: [[0.0; _]; 5], codes: [0; _], rays: [0; _], hits: [[0; _]; 2] }
    }
}

impl Traversal<'_, '_> {
    /// `nodes` has at most [`MAX_FACES`], and `rect` has at most [`MAX_RAYS`] open rays.
    #[simd]
    #[inline(never)]
    pub(super) fn draw_small_faces<S: Simd>(
        &mut self,
        simd: S,
        nodes: &[BspNode],
        origin: Cube,
        rect: &Rect,
    ) {
        let (instance, SmallFaces { words, offsets, codes, rays, hits }, mut count) =
            (self.instance, &mut *self.small, 0);
        for BspNode { face, .. } in nodes {
            [words[0][count % MAX_FACES], words[1][count % MAX_FACES]] = Face::words(*face);
            count += usize::from(self.eye.side_of(face).1);
        }
        self.strip.trace.work.leaves += count;
        for at in (0..count).step_by(8) {
            let words = [
                u32x8::from_slice(simd, &words[0][at..at + 8]),
                u32x8::from_slice(simd, &words[1][at..at + 8]),
            ];
            let Faces { boxes: [low, high], axes, codes: own } = Faces::new(words, origin, instance.eye);
            let all = [
                axes.part(low, 0),
                axes.part(low, 1),
                axes.part(high, 1),
                axes.part(low, 2),
                axes.part(high, 2),
            ];
            for (list, values) in offsets.iter_mut().zip(all) {
                values.store_slice(&mut list[at..at + 8]);
            }
            own.store_slice(&mut codes[at..at + 8]);
        }

        let (ray_count, mut hit_count) = (self.rays.list_open(simd, rect, rays), 0);
        for at in (0..ray_count).step_by(8) {
            let pixels = i32x8::from_slice(simd, bytemuck::cast_slice(&rays[at..at + 8]));
            let Vec3x8 { x, y, z } = Vec3x8::splat(simd, instance.rays.z_axis)
                + Vec3x8::splat(simd, instance.rays.x_axis) * (pixels >> 16).to_float()
                + Vec3x8::splat(simd, instance.rays.y_axis) * (pixels & 0xffff).to_float();
            let (x, y, z) = (inverse(x), inverse(y), inverse(z));
            let inverses = [x, y, z, x, y, z];
            // As unsigned integers, positive floats keep their order, and negative ones are greater than all of those.
            let mut nearest = f32x8::splat(simd, f32::INFINITY).bitcast::<u32x8<S>>();
            let (mut code, mut margin) = (u32x8::splat(simd, 0), f32x8::splat(simd, 1.0));
            for face in 0..count.min(MAX_FACES) {
                let axis = codes[face] as usize >> 9 & 3;
                let (distance, second, third) =
                    (inverses[axis] * offsets[0][face], inverses[axis + 1], inverses[axis + 2]);
                // Each product is negative if the ray meets the face's plane while it is within that slab.
                let outside = ((distance - second * offsets[1][face])
                    * (distance - second * offsets[2][face]))
                    .max((distance - third * offsets[3][face]) * (distance - third * offsets[4][face]));
                let distance =
                    distance.bitcast::<u32x8<S>>() | outside.simd_gt(0.0).to_vector().bitcast::<u32x8<S>>();
                nearest = nearest.min(distance);
                let is_nearest = nearest.simd_eq(distance);
                (code, margin) = (
                    is_nearest.select(u32x8::splat(simd, codes[face]), code),
                    is_nearest.select(outside, margin),
                );
            }
            // A ray that is exactly on an edge gets the code 0, and is traced alone.
            let is_hit = margin.simd_le(0.0)
                & (i32x8::from_fn(simd, |lane| lane as i32) + at as i32).simd_lt(ray_count as i32);
            let code = code & margin.simd_lt(0.0).to_vector().bitcast::<u32x8<S>>();
            pixels.bitcast::<u32x8<S>>().compress(is_hit).store_slice(&mut hits[0][hit_count..][..8]);
            code.compress(is_hit).store_slice(&mut hits[1][hit_count..][..8]);
            hit_count += is_hit.to_bitmask().count_ones() as usize;
        }
        for (&pixel, &code) in hits[0][..hit_count].iter().zip(&hits[1]) {
            self.rays.close(
                simd,
                instance,
                [pixel as usize >> 16, pixel as usize & 0xffff],
                code,
                self.strip,
            );
        }
    }
}
