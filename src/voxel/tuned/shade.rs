//! The SIMD version of `shade_pixel`, for the hits of a prop that is drawn with a z-buffer.
//!
//! A vector holds some rows of one column. Those with a hit that passes the depth test are queued, and other loops then
//! light and colour them. Several short loops pipeline better than one long one.
//!
//! A shadow's edge crosses few of a prop's pixels. So where there are shadows, each block of rays is coloured by itself,
//! with only the lights and the shadow volumes that come near its hits.

use fearless_simd::{mask8x16, prelude::*, u8x16, u32x8};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::boxes::FaceAxes;
use super::hit::{self, HitCode};
use super::rays::{BLOCK_HEIGHT, BLOCK_WIDTH, OpenRays, RayBlock, blocks_of};
use crate::frame::Strip;
use crate::light::tuned::ordered_dither_lanes;
use crate::light::{NearLights, Paint};
use crate::math::tuned::{Limits, Vec3s, lane_numbers, load, store};
use crate::math::{Aabb, Rect, Sphere, set_bits};
use crate::voxel::instance::{ByFace, MIN_DEPTH, VoxelInstance};

/// The most pixels in the queue.
const QUEUE_LENGTH: usize = 4 * BLOCK_WIDTH * BLOCK_HEIGHT;

/// The fewest lanes that a vector has on any processor.
const MIN_LANES: usize = 4;

/// A vector of pixels in the queue.
#[derive(Clone, Copy, Default)]
struct QueuedVector {
    x: u32,
    /// The row of its first pixel.
    y: u32,
    /// The index of that pixel in the strip.
    place: u32,
    /// A bit for each pixel that has passed the depth test.
    passes: u32,
}

/// Working memory.
#[repr(C, align(64))]
pub struct HitShader {
    vectors: [QueuedVector; QUEUE_LENGTH / MIN_LANES],
    /// What each of their pixels hit. In the palette's colours, this then becomes an index into the whole colormap.
    codes: [HitCode; QUEUE_LENGTH],
    /// The depth of each of their pixels.
    depths: [f32; QUEUE_LENGTH],
    inv_depths: [f32; QUEUE_LENGTH],
    /// The number of vectors in the queue.
    count: usize,
    /// The lights that reach the hits in the queue.
    near_lights: NearLights,
}

impl Default for HitShader {
    fn default() -> Self {
        Self {
            vectors: [QueuedVector::default(); _],
            count: 0,
            codes: [0; _],
            depths: [0.0; _],
            inv_depths: [0.0; _],
            near_lights: NearLights::default(),
        }
    }
}

impl HitShader {
    /// Lights the hits of the `rays` in `window`, and writes those that pass the depth test.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(
        &mut self,
        simd: S,
        rays: &OpenRays,
        window: &Rect,
        instance: &VoxelInstance,
        strip: &mut Strip,
    ) {
        let blocks = blocks_of(window);
        let has_shadows = instance.lighting.lights.has_shadows();
        let most_waiting = if has_shadows { 0 } else { QUEUE_LENGTH - BLOCK_WIDTH * BLOCK_HEIGHT };
        for across in blocks.columns {
            for down in blocks.rows.clone() {
                self.test_depths(simd, rays, RayBlock { across, down }, instance, strip);
                if self.count * S::f32s::LEN > most_waiting {
                    self.colour(simd, instance, strip);
                }
            }
        }
        self.colour(simd, instance, strip);
    }

    /// Queues those hits of a block that pass the depth test, and writes their depths.
    #[inline(always)]
    fn test_depths<S: Simd>(
        &mut self,
        simd: S,
        rays: &OpenRays,
        block: RayBlock,
        instance: &VoxelInstance,
        strip: &mut Strip,
    ) {
        let lanes = S::f32s::LEN;
        let hits = rays.hits(simd, block);
        let hit_words = hits.to_array();
        let mut count = self.count;
        for number in set_bits(vectors_with_hits(hits)) {
            let column = number % BLOCK_WIDTH;
            let row = number / BLOCK_WIDTH * lanes % BLOCK_HEIGHT;
            let x = BLOCK_WIDTH * block.across + column;
            let y = BLOCK_HEIGHT * block.down + row;
            let codes: S::u32s = load(simd, rays.codes(x, block.down), row);

            // The distance to the face's plane, with the same arithmetic as `ray_aabb`.
            let axes = FaceAxes::of_directions(hit::directions::<S>(codes));
            let planes: S::f32s = (codes >> 16).cast_signed().to_float();
            let offsets = planes - axes.part(Vec3s::<S>::splat(simd, instance.eye), 0);
            let directions = axes.part(ray_directions(simd, instance, x as u32, y as u32), 0);
            let depths = (offsets * hit::not_tiny(simd, directions).recip()).at_least(MIN_DEPTH);
            let inv_depths = depths.recip();

            let place = strip.span_of(x).start + y;
            let is_hit = S::mask32s::from_bitmask(simd, (hit_words[column] >> row).into());
            let inv_depths_of_hits = is_hit.select(inv_depths, S::f32s::splat(simd, 0.0));
            let before: S::f32s = load(simd, strip.z_buffer, place);
            store(inv_depths_of_hits.at_least(before), strip.z_buffer, place);
            let passes = inv_depths_of_hits.simd_gt(before).to_bitmask() as u32;

            let first = count * lanes % QUEUE_LENGTH;
            self.vectors[first / lanes] =
                QueuedVector { x: x as u32, y: y as u32, place: place as u32, passes };
            store(codes, &mut self.codes, first);
            store(depths, &mut self.depths, first);
            store(inv_depths, &mut self.inv_depths, first);
            count += usize::from(passes != 0);
        }
        self.count = count;
    }

    /// Colours the pixels in the queue, and empties it.
    #[inline(always)]
    fn colour<S: Simd>(&mut self, simd: S, instance: &VoxelInstance, strip: &mut Strip) {
        match &instance.paint {
            Some(paint) => self.paint(simd, instance, paint, strip),
            None => self.look_up_colours(simd, instance, strip),
        }
        self.count = 0;
    }

    /// Colours the queued pixels from the colormap.
    #[simd]
    #[inline(never)]
    fn look_up_colours<S: Simd>(&mut self, simd: S, instance: &VoxelInstance, strip: &mut Strip) {
        let lanes = S::f32s::LEN;
        let vectors = &self.vectors[..self.count.min(QUEUE_LENGTH / lanes)];
        for (index, vector) in vectors.iter().enumerate() {
            let codes: S::u32s = load(simd, &self.codes, index * lanes);
            let exact_shades = if let Some(shades) = &instance.constant_shades {
                by_face(simd, codes, shades)
            } else {
                let inv_depths = load(simd, &self.inv_depths, index * lanes);
                instance.lighting.white_shade_lanes(by_face(simd, codes, &instance.diffuse), inv_depths)
            };
            let shades = ordered_dither_lanes(simd, exact_shades, vector.x as usize).cast_unsigned();
            store((shades << 8) | (codes & 0xff), &mut self.codes, index * lanes);
        }

        let colormap = instance.colormap.as_flattened();
        for (vector, indices) in vectors.iter().zip(self.codes.chunks_exact(lanes)) {
            let pixels = &mut strip.pixels[vector.place as usize..][..lanes];
            let mut old = u8x16::splat(simd, 0);
            old.as_mut_slice()[..lanes].copy_from_slice(pixels);
            let mut new = u8x16::splat(simd, 0);
            for (lane, &index) in indices.iter().enumerate() {
                new[lane] = colormap[index as usize % colormap.len()];
            }
            let passes = mask8x16::from_bitmask(simd, vector.passes.into());
            pixels.copy_from_slice(&passes.select(new, old).as_slice()[..lanes]);
        }
    }

    /// Colours the queued pixels in true colour.
    #[simd]
    #[inline(never)]
    fn paint<S: Simd>(&mut self, simd: S, instance: &VoxelInstance, paint: &Paint, strip: &mut Strip) {
        let mut lights = instance.lighting.lights;
        if lights.has_shadows() && self.count > 0 {
            let sphere = self.bounding_sphere(simd, instance);
            self.near_lights.clear();
            for (light, volumes) in lights.iter() {
                self.near_lights.add(*light, sphere, |_| volumes.iter());
            }
            lights = &self.near_lights;
        }

        let lanes = S::f32s::LEN;
        for index in 0..self.count.min(QUEUE_LENGTH / lanes) {
            let vector = self.vectors[index];
            let codes: S::u32s = load(simd, &self.codes, index * lanes);
            let inv_depths: S::f32s = load(simd, &self.inv_depths, index * lanes);
            let mut point_light = Vec3s::<S>::splat(simd, Vec3::ZERO);
            if !lights.is_empty() {
                let [x, y, z] = &instance.normals;
                let normals = Vec3s::<S> {
                    x: by_face(simd, codes, x),
                    y: by_face(simd, codes, y),
                    z: by_face(simd, codes, z),
                };
                point_light = lights.on_prop_lanes(simd, self.positions(simd, instance, index), normals);
            }
            let sunlight = by_face(simd, codes, &instance.diffuse);
            let shades = instance.lighting.shades_lanes(sunlight, point_light, inv_depths);

            let mut numbers = [0; BLOCK_HEIGHT];
            let mut entries = S::u32s::splat(simd, 0);
            for lane in 0..lanes {
                numbers[lane] = self.codes[index * lanes + lane] as u8;
                entries[lane] = paint.colours.pixels[usize::from(numbers[lane])];
            }
            let pixels =
                paint.prop_pixels(&numbers[..lanes], entries, shades, S::f32s::splat(simd, 1.0), inv_depths);
            let before: S::u32s = load(simd, strip.colours, vector.place as usize);
            let passes = S::mask32s::from_bitmask(simd, vector.passes.into());
            store(passes.select(pixels, before), strip.colours, vector.place as usize);
        }
    }

    /// Where the hits of one of the queued vectors are in world space.
    #[inline(always)]
    fn positions<S: Simd>(&self, simd: S, instance: &VoxelInstance, index: usize) -> Vec3s<S> {
        let QueuedVector { x, y, .. } = self.vectors[index];
        let depths: S::f32s = load(simd, &self.depths, index * S::f32s::LEN);
        (ray_directions(simd, instance, x, y) * depths).transformed(&instance.to_world)
    }

    /// A sphere around the queued hits, in world space.
    #[inline(always)]
    fn bounding_sphere<S: Simd>(&self, simd: S, instance: &VoxelInstance) -> Sphere {
        let mut low = Vec3s::<S>::splat(simd, Vec3::MAX);
        let mut high = Vec3s::<S>::splat(simd, Vec3::MIN);
        for index in 0..self.count {
            let passes = S::mask32s::from_bitmask(simd, self.vectors[index].passes.into());
            let Vec3s::<S> { x, y, z } = self.positions(simd, instance, index);
            low.x = passes.select(x.at_most(low.x), low.x);
            low.y = passes.select(y.at_most(low.y), low.y);
            low.z = passes.select(z.at_most(low.z), low.z);
            high.x = passes.select(x.at_least(high.x), high.x);
            high.y = passes.select(y.at_least(high.y), high.y);
            high.z = passes.select(z.at_least(high.z), high.z);
        }
        let min = Vec3::new(low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min());
        let max = Vec3::new(high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max());
        Aabb { min, max }.sphere()
    }
}

/// A bit for each vector of a block that has any of the `hits`. The vectors are numbered across the block, and then down.
#[inline(always)]
fn vectors_with_hits<S: Simd>(hits: u32x8<S>) -> u64 {
    let lanes = S::f32s::LEN;
    let mut vectors = 0;
    for part in 0..BLOCK_HEIGHT / lanes {
        let rows = ((1 << lanes) - 1) << (part * lanes);
        vectors |= (hits & rows).simd_ne(0).to_bitmask() << (part * BLOCK_WIDTH);
    }
    vectors
}

/// [`VoxelInstance::ray_direction`] in column `x`, from row `y` down.
#[inline(always)]
fn ray_directions<S: Simd>(simd: S, instance: &VoxelInstance, x: u32, y: u32) -> Vec3s<S> {
    let columns: S::f32s = S::i32s::splat(simd, x as i32).to_float();
    let rows: S::f32s = (lane_numbers(simd) + y as i32).to_float();
    Vec3s::<S>::splat(simd, instance.rays.z_axis)
        + Vec3s::<S>::splat(simd, instance.rays.x_axis) * columns
        + Vec3s::<S>::splat(simd, instance.rays.y_axis) * rows
}

/// Looks up a value for the face that each lane has hit.
#[inline(always)]
fn by_face<S: Simd>(simd: S, codes: S::u32s, values: &ByFace) -> S::f32s {
    let directions = hit::directions::<S>(codes);
    let axes = FaceAxes::of_directions(directions);
    let facing_up = axes.part(Vec3s::<S>::splat(simd, Vec3::new(values[0], values[2], values[4])), 0);
    let facing_down = axes.part(Vec3s::<S>::splat(simd, Vec3::new(values[1], values[3], values[5])), 0);
    (directions & 1).simd_eq(0).select(facing_up, facing_down)
}
