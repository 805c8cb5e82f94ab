//! The rays of one prop: which are still open, and what the others hit.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u8x32, u32x8};
use fearless_simd_macros::simd;

use super::project::Axes;
use super::single_ray;
use crate::frame::Strip;
use crate::light::ordered_dither;
use crate::light::tuned::ordered_dither_x8;
use crate::math::tuned::{LANES, Vec3x8, rows_of};
use crate::math::{Rect, set_bits};
use crate::palette::SHADES;
use crate::palette::tuned::Table;
use crate::voxel::instance::{ByFace, Instance, MIN_DEPTH};
use crate::voxel::plain::MIN_DIRECTION;

/// What a ray hit: the face's plane times 2¹⁶, plus its direction times 2⁸, plus its colour number.
pub type HitCode = u32;

/// The rays are kept in blocks of 8 columns and 32 rows. A block's bits are one vector, with a lane for each column.
#[derive(Default)]
pub struct Rays {
    /// The first block's place in the frame, in blocks, and the number of blocks down.
    left: usize,
    top: usize,
    height: usize,
    /// A bit for each ray that has hit nothing yet.
    pub open: Vec<[u32; 8]>,
    /// A bit for each ray that has a code in `codes`.
    hit: Vec<[u32; 8]>,
    codes: Vec<[[HitCode; 32]; 8]>,
    /// For a strip with no z-buffer: each direction's lighter shade, and the bytes of four rows that the dither darkens.
    dithers: [(usize, [u32; 4]); 8],
}

/// The bits from row `top` up to row `bottom`, in the blocks that are `down` from the top of the frame.
#[inline(always)]
pub fn bits_between<S: Simd>(top: i32x8<S>, bottom: i32x8<S>, down: usize) -> u32x8<S> {
    let (top, bottom) = (top - 32 * down as i32, bottom - 32 * down as i32);
    // A shift by 32 or more has no defined result, so it is only ever applied to zero.
    (top.simd_lt(32).to_vector() << top.max(0) & !(bottom.simd_lt(32).to_vector() << bottom.max(0))).bitcast()
}

/// The bits of a block that are within `rect`.
#[inline(always)]
fn bits_in<S: Simd>(simd: S, rect: &Rect, [across, down]: [usize; 2]) -> u32x8<S> {
    let from = |row: usize| u64::MAX << row.saturating_sub(32 * down).min(32);
    let columns = i32x8::load_array(simd, LANES) + 8 * across as i32;
    let is_in = columns.simd_ge(rect.columns.start as i32) & columns.simd_lt(rect.columns.end as i32);
    is_in.to_vector().bitcast::<u32x8<S>>() & (from(rect.rows.start) & !from(rect.rows.end)) as u32
}

/// The blocks that `rect` touches, across and down.
#[inline(always)]
pub fn blocks_of(rect: &Rect) -> [std::ops::Range<usize>; 2] {
    [rect.columns.start / 8..(rect.columns.end + 7) >> 3, rect.rows.start / 32..(rect.rows.end + 31) >> 5]
}

impl Rays {
    /// Opens the rays of `window` at which the z-buffer is farther than `inv_depth`, the prop's nearest point. Returns
    /// how many there are.
    #[inline(always)]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        instance: &Instance,
        window: &Rect,
        inv_depth: f32,
        strip: &mut Strip,
    ) -> usize {
        let [across, down] = blocks_of(window);
        (self.left, self.top, self.height) = (across.start, down.start, down.len());
        self.open.clear();
        for x in across {
            for y in down.clone() {
                self.open.push(bits_in(simd, window, [x, y]).to_array());
            }
        }
        if let Some(shades) = instance.constant_shades.filter(|_| strip.z_buffer.is_empty()) {
            self.dithers = shades.map(|shade| {
                let darker = |x, y| if ordered_dither(shade, x, y) > shade as usize { 255 } else { 0 };
                (shade as usize, [0, 1, 2, 3].map(|x| u32::from_le_bytes([0, 1, 2, 3].map(|y| darker(x, y)))))
            });
            return window.columns.len() * window.rows.len();
        }
        let mut count = 0;
        for x in window.columns.clone() {
            for y in down.clone() {
                let (index, mut farther) = (self.index([x / 8, y]), 0);
                for (eighth, block) in strip.blocks_down(x, 4 * y..4 * y + 4).enumerate() {
                    farther |= block.is_behind(f32x8::splat(simd, inv_depth)).to_bitmask() << (8 * eighth);
                }
                self.open[index][x % 8] &= farther as u32;
                count += self.open[index][x % 8].count_ones() as usize;
            }
        }
        self.hit.clear();
        self.hit.resize(self.open.len(), [0; 8]);
        self.codes.resize(self.codes.len().max(self.open.len()), [[0; 32]; 8]);
        count
    }

    #[inline(always)]
    pub fn index(&self, [across, down]: [usize; 2]) -> usize {
        (across - self.left) * self.height + down - self.top
    }

    /// The bits of a block's open rays that are within `rect`.
    #[inline(always)]
    pub fn open_in<S: Simd>(&self, simd: S, rect: &Rect, block: [usize; 2]) -> u32x8<S> {
        bits_in(simd, rect, block) & u32x8::load_array(simd, self.open[self.index(block)])
    }

    /// The number of open rays in `rect`. It stops counting once that is over `limit`.
    #[inline(always)]
    pub fn count_open<S: Simd>(&self, simd: S, rect: &Rect, limit: usize) -> usize {
        let ([across, down], mut count) = (blocks_of(rect), 0);
        for x in across {
            for y in down.clone() {
                let open = self.open_in(simd, rect, [x, y]);
                count += if limit == 0 {
                    usize::from(open.simd_ne(0).any_true())
                } else {
                    bytemuck::cast::<_, [u64; 4]>(*open).iter().map(|bits| bits.count_ones() as usize).sum()
                };
            }
            if count > limit {
                break;
            }
        }
        count
    }

    /// Lists the open rays of `rect`, each as `x << 16 | y`, and returns their number.
    #[inline(always)]
    pub fn list_open<S: Simd>(&self, simd: S, rect: &Rect, list: &mut [u32]) -> usize {
        let (mut count, rows) = (0, u32x8::from_fn(simd, |row| row as u32));
        for top in rect.rows.clone().step_by(8) {
            // The eight rows may lie in two blocks.
            let (upper, lower) = (top / 32, (top + 7).min(rect.rows.end - 1) / 32);
            let in_rect = 255 >> (top + 8).saturating_sub(rect.rows.end);
            for x in rect.columns.clone() {
                let word = |down| u64::from(self.open[self.index([x / 8, down])][x % 8]);
                let bits = (word(lower) << 32 | word(upper)) >> (top % 32) & in_rect;
                (rows + (x << 16 | top) as u32)
                    .compress(mask32x8::from_bitmask(simd, bits))
                    .store_slice(&mut list[count..][..8]);
                count += bits.count_ones() as usize;
            }
        }
        count
    }

    /// Closes one ray, and records its hit. If the `code` is 0, the ray is first traced through the whole octree.
    #[inline(always)]
    pub fn close<S: Simd>(
        &mut self,
        simd: S,
        instance: &Instance,
        [x, y]: [usize; 2],
        code: HitCode,
        strip: &mut Strip,
    ) {
        let index = self.index([x / 8, y / 32]);
        self.open[index][x % 8] &= !(1 << (y % 32));
        let code = if code == 0 {
            single_ray::trace(simd, instance, [x, y], &mut strip.trace.work)
        } else {
            Some(code)
        };
        let Some(code) = code else { return };
        if strip.z_buffer.is_empty() {
            let (shade, darker) = &self.dithers[code as usize >> 8 & 7];
            let (shade, at) =
                (shade + (darker[x % 4] >> (y % 4 * 8) & 1) as usize, 8 * strip.number_of(x, 0) + y);
            strip.pixels[at] = instance.colormap[shade % SHADES][code as usize % 256];
        } else {
            self.hit[index][x % 8] |= 1 << (y % 32);
            self.codes[index][x % 8][y % 32] = code;
        }
    }

    /// Records that some rays of a block hit a face. With no z-buffer their colours are known, and are written at once.
    #[inline(always)]
    pub fn record<S: Simd>(
        &mut self,
        instance: &Instance,
        block: [usize; 2],
        rays: u32x8<S>,
        code: HitCode,
        strip: &mut Strip,
    ) {
        let (simd, index, bits) = (rays.simd, self.index(block), rays.to_array());
        let columns = set_bits(rays.simd_ne(0).to_bitmask()).map(|column| column % 8);
        if strip.z_buffer.is_empty() {
            let (shade, darker) = &self.dithers[code as usize >> 8 & 7];
            let colour = |shade: usize| instance.colormap[shade % SHADES][code as usize % 256];
            let (light, difference) =
                (u8x32::splat(simd, colour(*shade)), u8x32::splat(simd, colour(*shade) ^ colour(shade + 1)));
            let (byte_of, bit_of) =
                (u8x32::from_fn(simd, |row| row as u8 / 8), u8x32::from_fn(simd, |row| 1 << (row % 8)));
            let (first, pitch) =
                (strip.number_of(8 * block[0], 0) / 4 + block[1], usize::from((strip.pitch / 32) as u16));
            let all = &mut strip.pixels.as_chunks_mut::<32>().0[first..][..=7 * pitch];
            // Blending all eight columns is faster than a loop over those with hits, whose end would be mispredicted.
            for column in 0..8 {
                let pixels = &mut all[column * pitch];
                let bytes =
                    u32x8::splat(simd, bits[column]).bitcast::<u8x32<S>>().swizzle_dyn_within_blocks(byte_of);
                let colours =
                    light ^ difference & u32x8::splat(simd, darker[column % 4]).bitcast::<u8x32<S>>();
                (bytes & bit_of)
                    .simd_eq(0)
                    .select(u8x32::load_array(simd, *pixels), colours)
                    .store_array(pixels);
            }
            return;
        }
        (u32x8::load_array(simd, self.hit[index]) | rays).store_array(&mut self.hit[index]);
        let codes = &mut self.codes[index];
        for column in columns {
            for (eighth, codes) in codes[column].as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let bit_of = u8x32::from_fn(simd, |byte| 1 << (byte / 4));
                // A select between words would compile to a slow masked store, so this one is between bytes.
                let keeps = (bit_of & bits[column].to_le_bytes()[eighth]).simd_eq(0);
                let (old, new) = (
                    u32x8::load_array(simd, *codes).bitcast::<u8x32<S>>(),
                    u32x8::splat(simd, code).bitcast(),
                );
                *codes = *keeps.select(old, new).bitcast::<u32x8<S>>();
            }
        }
    }

    /// The SIMD version of `shade_pixel`, for all the recorded hits. Two short loops pipeline better than one long one.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(&self, simd: S, instance: &Instance, strip: &mut Strip) {
        let (colormap, mut queue) =
            (Table::new(simd, instance.colormap.as_flattened()), [(0, [0.0; 8], [0; 8]); 32]);
        for (index, (hit, codes)) in self.hit.iter().zip(&self.codes).enumerate() {
            let (left, top) = (8 * (self.left + index / self.height), 4 * (self.top + index % self.height));
            let eights = u32x8::load_array(simd, *hit).bitcast::<u8x32<S>>().simd_ne(0).to_bitmask();
            for (eight, entry) in set_bits(eights).zip(&mut queue) {
                let (column, eighth) = (eight / 4 % 8, eight % 4);
                let codes = u32x8::from_slice(simd, &codes[column][8 * eighth..][..8]).bitcast();
                let (inv_depth, shades) = light(instance, codes, left + column, top + eighth);
                let is_hit = mask32x8::from_bitmask(simd, u64::from(hit[column] >> (8 * eighth)) & 255);
                let inv_depth = is_hit.select(inv_depth, f32x8::splat(simd, 0.0));
                *entry =
                    (strip.number_of(left + column, top + eighth), *inv_depth, *(shades << 8 | codes & 255));
            }
            for &(number, inv_depth, addresses) in &queue[..eights.count_ones() as usize] {
                let colours = colormap.bytes(i32x8::load_array(simd, addresses).bitcast());
                strip.block_at(number).keep_nearer(colours, f32x8::load_array(simd, inv_depth));
            }
        }
    }
}

/// 1 / direction along one axis, as in `Ray::new`.
#[inline(always)]
pub fn inverse<S: Simd>(direction: f32x8<S>) -> f32x8<S> {
    direction
        .abs()
        .simd_lt(MIN_DIRECTION)
        .select(f32x8::splat(direction.simd, MIN_DIRECTION), direction)
        .recip()
}

/// The 1 / depths and the shades of eight hits in column `x`, from row `8 * block` down.
#[inline(always)]
fn light<S: Simd>(instance: &Instance, codes: i32x8<S>, x: usize, block: usize) -> (f32x8<S>, i32x8<S>) {
    let (simd, lighting, face) = (codes.simd, &instance.lighting, codes >> 8 & 7);
    let shuffle: u8x32<S> = (face * 0x0404_0404 + 0x0302_0100).bitcast();
    let axes = Axes::new(face >> 1);

    // The distance to the face's plane, with the same arithmetic as `ray_aabb`.
    let directions = Vec3x8::splat(simd, instance.top_ray(x))
        + Vec3x8::splat(simd, instance.rays.y_axis) * rows_of(simd, block).to_float();
    let offset = (codes >> 16).to_float::<f32x8<S>>() - axes.part(Vec3x8::splat(simd, instance.eye), 0);
    let depth = (offset * inverse(axes.part(directions, 0))).max(MIN_DEPTH);
    let (inv_depth, mut point_light) = (depth.recip(), f32x8::splat(simd, 0.0));
    if let Some(shades) = &instance.constant_shades {
        return (inv_depth, ordered_dither_x8(by_face(shuffle, shades), x));
    }
    if !lighting.lights.is_empty() {
        let [x, y, z] = &instance.normals;
        let normals = Vec3x8 { x: by_face(shuffle, x), y: by_face(shuffle, y), z: by_face(shuffle, z) };
        point_light = lighting.lights.on_surface_x8(
            simd,
            (directions * depth).transformed(&instance.to_world),
            normals,
        );
    }
    (
        inv_depth,
        ordered_dither_x8(lighting.shade_x8(by_face(shuffle, &instance.diffuse), point_light, inv_depth), x),
    )
}

#[inline(always)]
fn by_face<S: Simd>(shuffle: u8x32<S>, values: &ByFace) -> f32x8<S> {
    f32x8::load_array_ref(shuffle.simd, values).swizzle_dyn(shuffle)
}
