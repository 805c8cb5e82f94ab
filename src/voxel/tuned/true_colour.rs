//! The SIMD version of `shade_pixel` in true colour.
//!
//! A shadow's edge crosses few of a prop's pixels. So each block of rays first keeps only the lights and the shadow volumes
//! that come near its own hits.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::hit::EightHits;
use super::rays::{BLOCK_WIDTH, HitQuarter, OpenRays};
use crate::frame::Strip;
use crate::light::{NearLights, Paint};
use crate::math::tuned::Vec3x8;
use crate::math::{Aabb, Sphere};
use crate::voxel::instance::VoxelInstance;

/// Eight hits, of which some have passed the depth test.
#[derive(Clone, Copy)]
struct VisibleHits<S: Simd> {
    /// The number of their block of eight pixels in the strip.
    strip_block: usize,
    hits: EightHits<S>,
    codes: i32x8<S>,
    passes: mask32x8<S>,
}

#[simd]
#[inline(never)]
pub fn shade<S: Simd>(
    simd: S,
    rays: &OpenRays,
    instance: &VoxelInstance,
    paint: &Paint,
    near: &mut NearLights,
    strip: &mut Strip,
) {
    let mut queue: [Option<VisibleHits<S>>; 4 * BLOCK_WIDTH] = [None; _];
    for block in rays.blocks() {
        let mut count = 0;
        for number in block.quarters_with_hits(simd) {
            let HitQuarter { x, eight_rows, codes, is_hit } = block.quarter(simd, number);
            let hits = EightHits::new(instance, codes, x, eight_rows);
            let strip_block = strip.number_of(x, eight_rows);
            let stored = &mut strip.z_buffer.as_chunks_mut().0[strip_block];
            let before = f32x8::load_array_ref(simd, stored);
            let passes = is_hit & hits.inv_depths.simd_gt(before);
            passes.select(hits.inv_depths, before).store_array(stored);
            queue[count % queue.len()] = Some(VisibleHits { strip_block, hits, codes, passes });
            count += usize::from(passes.any_true());
        }
        let visible = &queue[..count];

        let mut lights = instance.lighting.lights;
        if lights.has_shadows() && count > 0 {
            let sphere = sphere_around(simd, instance, visible);
            near.clear();
            for (light, volumes) in lights.iter() {
                near.add(*light, sphere, |_| volumes.iter());
            }
            lights = near;
        }

        for VisibleHits { strip_block, hits, codes, passes } in visible.iter().flatten() {
            let numbers = codes.map(|code| code as u8);
            let entries = u32x8::from_fn(simd, |lane| paint.colours.pixels[usize::from(numbers[lane])]);
            let pixels = paint.prop_pixels(
                &numbers,
                entries,
                hits.shades(instance, lights),
                f32x8::splat(simd, 1.0),
                hits.inv_depths,
            );
            let stored = &mut strip.colours.as_chunks_mut().0[*strip_block];
            passes.select(pixels, u32x8::load_array_ref(simd, stored)).store_array(stored);
        }
    }
}

/// A bounding sphere of the hits that have passed, in world space.
#[inline(always)]
fn sphere_around<S: Simd>(simd: S, instance: &VoxelInstance, visible: &[Option<VisibleHits<S>>]) -> Sphere {
    let mut low = Vec3x8::splat(simd, Vec3::MAX);
    let mut high = Vec3x8::splat(simd, Vec3::MIN);
    for VisibleHits { hits, passes, .. } in visible.iter().flatten() {
        let Vec3x8 { x, y, z } = hits.positions(instance);
        low = Vec3x8 {
            x: passes.select(x.min(low.x), low.x),
            y: passes.select(y.min(low.y), low.y),
            z: passes.select(z.min(low.z), low.z),
        };
        high = Vec3x8 {
            x: passes.select(x.max(high.x), high.x),
            y: passes.select(y.max(high.y), high.y),
            z: passes.select(z.max(high.z), high.z),
        };
    }
    let min = Vec3::new(low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min());
    let max = Vec3::new(high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max());
    Aabb { min, max }.sphere()
}
