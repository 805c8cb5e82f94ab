//! The block shader for textures.
//!
//! SIMD finds each pixel's texel and shade, but it cannot look them up. So the pixels that pass the depth test are packed
//! into a queue, and one simple loop colours them. It does no work for a pixel that is hidden or outside its triangle.
//!
//! Inside a textured room, this is 1.3 times as fast as colouring whole blocks of eight.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, i32x8, prelude::*};

use super::shader::{BlockShader, ColumnValues};
use crate::frame::Strip;
use crate::light::tuned::thresholds_from;
use crate::light::{DARKEST, ordered_dither};
use crate::math::tuned::LANES;
use crate::mesh::plain::{MAX_TEXEL, texel_at};
use crate::mesh::triangle::Triangle;
use crate::palette::{Colormap, Texture};

const CAPACITY: usize = 512;

/// For each pixel: its index in the strip; its texel's index times 32, plus its shade; and the bits of its 1 / depth.
pub struct Queue([[i32; CAPACITY + 8]; 3]);

impl Default for Queue {
    fn default() -> Self {
        Self([[0; _]; 3])
    }
}

pub struct Textured<'a> {
    texture: &'a Texture,
    colormap: &'a Colormap,
    strip: Strip<'a>,
    queue: &'a mut Queue,
    count: usize,
    /// Copies from the texture, which the compiler can keep in registers.
    size: [i32; 2],
    is_opaque: bool,
}

impl<'a> Textured<'a> {
    #[inline(always)]
    pub fn new(texture: &'a Texture, colormap: &'a Colormap, strip: Strip<'a>, queue: &'a mut Queue) -> Self {
        let (size, is_opaque) = ([texture.width as i32, texture.height as i32], texture.hole.is_none());
        Self { texture, colormap, strip, queue, count: 0, size, is_opaque }
    }

    /// Depth-tests eight pixels, and queues those that pass. In a long column, a branch on that is easy to predict.
    #[inline(always)]
    fn push<S: Simd>(
        &mut self,
        at: usize,
        [inv_depth, shade, u, v]: [f32x8<S>; 4],
        dither: f32x8<S>,
        is_long: bool,
    ) {
        let (simd, stored, [width, height]) = (dither.simd, &mut self.strip.z_buffer[at..at + 8], self.size);
        let before = f32x8::from_slice(simd, stored);
        let (passes, count, [places, codes, inv_depths]) =
            (inv_depth.simd_gt(before), self.count % CAPACITY, &mut self.queue.0);
        if is_long && !passes.any_true() {
            return;
        }
        // With a masked texture, the depth write must wait until the texel is known.
        if self.is_opaque {
            inv_depth.max(before).store_slice(stored);
        } else {
            inv_depth.bitcast::<i32x8<S>>().compress(passes).store_slice(&mut inv_depths[count..count + 8]);
        }
        let depth = inv_depth.recip();
        let shades = (shade * depth + dither).min(DARKEST).to_int::<i32x8<S>>().max(0);
        let texels = if width & (width - 1) | height & (height - 1) == 0 {
            masked(u * depth, width) << height.trailing_zeros() | masked(v * depth, height)
        } else {
            wrapped(u * depth, width) * height + wrapped(v * depth, height)
        };
        let (mut own_places, mut own_codes) =
            (i32x8::load_array(simd, LANES) + at as i32, texels << 5 | shades);
        if is_long && passes.all_true() {
            self.count += 8;
        } else {
            (own_places, own_codes) = (own_places.compress(passes), own_codes.compress(passes));
            self.count += passes.to_bitmask().count_ones() as usize;
        }
        own_places.store_slice(&mut places[count..count + 8]);
        own_codes.store_slice(&mut codes[count..count + 8]);
        if self.count >= CAPACITY {
            self.finish(simd);
        }
    }
}

impl BlockShader for Textured<'_> {
    const INTERPOLANTS: usize = 4;

    #[inline(always)]
    fn strip(&self) -> &Strip<'_> {
        &self.strip
    }

    #[inline(always)]
    fn borrowed(&mut self) -> impl BlockShader {
        Textured::new(self.texture, self.colormap, self.strip.borrowed(), self.queue)
    }

    #[inline(always)]
    fn draw_pixel(&mut self, x: usize, y: usize, [inv_depth, shade, u, v]: [f32; 4]) {
        let (pixel, stored) = self.strip.pixel(x, y);
        if inv_depth > *stored {
            let depth = inv_depth.recip();
            let texel = texel_at(self.texture, u * depth, v * depth);
            if !texel.is_hole {
                (*pixel, *stored) = (
                    self.colormap[ordered_dither(shade * depth, x, y)][usize::from(texel.number)],
                    inv_depth,
                );
            }
        }
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, at: usize, values: [f32x8<S>; 4], dither: f32x8<S>) {
        self.push(at, values, dither, false);
    }

    #[inline(always)]
    fn draw_column<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        _: Option<f32>,
        x: usize,
        rows: Range<i32>,
    ) {
        let top = 8 * self.strip.number_of(x, 0);
        let rows = unoccluded(simd, &self.strip.z_buffer[top..], triangle, x, rows);
        let (mut values, dither) = (
            ColumnValues::new(simd, &triangle.interpolants, x, &rows),
            thresholds_from(simd, x, rows.start as usize),
        );
        for block in 0..(rows.len() + 7) >> 3 {
            self.push(top + rows.start as usize + 8 * block, values.next(), dither, true);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, _: S) {
        let count = std::mem::take(&mut self.count);
        colour(self.queue, count, self.texture, self.colormap, self.strip.pixels, self.strip.z_buffer);
    }
}

/// Some `rows` of a triangle in column `x`, without the leading ones in which it is occluded. They go 32 at a time.
#[inline(always)]
fn unoccluded<S: Simd>(
    simd: S,
    z_buffer: &[f32],
    triangle: &Triangle,
    x: usize,
    mut rows: Range<i32>,
) -> Range<i32> {
    if rows.len() < 32 {
        return rows;
    }
    // 1 / depth is linear down the column, so it is greatest at one end.
    let at = |y: i32| triangle.interpolants.at(x, y as usize)[0];
    let nearest = at(rows.start).max(at(rows.end - 1));
    while rows.start + 32 <= rows.end {
        let (upper, lower) = z_buffer[rows.start as usize..][..32].split_at(16);
        if !f32x16::from_slice(simd, upper).min(f32x16::from_slice(simd, lower)).simd_ge(nearest).all_true() {
            break;
        }
        rows.start += 32;
    }
    rows
}

/// Pixels are coloured in order, so that a nearer one still covers a farther one.
#[inline(never)]
fn colour(
    queue: &Queue,
    count: usize,
    texture: &Texture,
    colormap: &Colormap,
    pixels: &mut [u8],
    z_buffer: &mut [f32],
) {
    let ([places, codes, inv_depths], texels) =
        (queue.0.each_ref().map(|list| bytemuck::cast_slice::<_, u32>(list)), &texture.texels[..]);
    let (places, codes) = (&places[..count], &codes[..count]);
    let texel_of = |code: u32| texels[code as usize >> 5];
    let colour_of = |code: u32| colormap[code as usize % 32][usize::from(texel_of(code))];
    if let Some(hole) = texture.hole {
        for ((&at, &code), &inv_depth) in places.iter().zip(codes).zip(inv_depths) {
            let (inv_depth, at) = (f32::from_bits(inv_depth), at as usize);
            if texel_of(code) != hole && inv_depth > z_buffer[at] {
                (pixels[at], z_buffer[at]) = (colour_of(code), inv_depth);
            }
        }
        return;
    }
    let ((places, last_places), (codes, last_codes)) = (places.as_chunks::<8>(), codes.as_chunks::<8>());
    for (places, codes) in places.iter().zip(codes) {
        places.iter().zip(codes).for_each(|(&at, &code)| pixels[at as usize] = colour_of(code));
    }
    last_places.iter().zip(last_codes).for_each(|(&at, &code)| pixels[at as usize] = colour_of(code));
}

/// The SIMD version of `wrapped` in `plain.rs`.
#[inline(always)]
fn wrapped<S: Simd>(at: f32x8<S>, side: i32) -> i32x8<S> {
    if side & (side - 1) == 0 {
        masked(at, side)
    } else {
        ((at - at.floor()) * side as f32).to_int::<i32x8<S>>().min(side - 1).max(0)
    }
}

/// The same for a side that is a power of two.
#[inline(always)]
fn masked<S: Simd>(at: f32x8<S>, side: i32) -> i32x8<S> {
    (at * side as f32).floor().min(MAX_TEXEL).to_int::<i32x8<S>>() & (side - 1)
}
