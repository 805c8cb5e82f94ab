//! The shader for textures.
//!
//! SIMD finds each pixel's texel and shade, but it cannot look them up. So the pixels that pass the depth test are packed
//! into a queue, and one simple loop colours them. It does no work for a pixel that is hidden or outside its triangle.
//!
//! Inside a textured room, this is 1.3 times as fast as colouring whole blocks.

use fearless_simd::prelude::*;

use super::shader::{ColumnShader, PixelBlock, TriangleColumn};
use crate::frame::Strip;
use crate::light::DARKEST;
use crate::math::tuned::{LaneChoice, lane_numbers, rarely, store};
use crate::mesh::model::PACKET_SIZE;
use crate::mesh::plain::MAX_TEXEL;
use crate::palette::{Colormap, SHADES, Texture};

/// The queue is emptied when it holds this many pixels.
const CAPACITY: usize = 512;

/// The number of bits that a shade takes.
const SHADE_BITS: u32 = SHADES.ilog2();

/// The pixels that are waiting for their colours. Each list has room for a vector to overrun its end.
pub struct PixelQueue {
    /// Each pixel's index in the strip.
    places: [u32; CAPACITY + PACKET_SIZE],
    /// The index of each pixel's texel, followed by the bits of its shade.
    codes: [u32; CAPACITY + PACKET_SIZE],
    /// Each pixel's 1 / depth, if the texture is masked.
    inv_depths: [f32; CAPACITY + PACKET_SIZE],
}

impl Default for PixelQueue {
    fn default() -> Self {
        Self { places: [0; _], codes: [0; _], inv_depths: [0.0; _] }
    }
}

pub struct TexturedShader<'a> {
    texture: &'a Texture,
    colormap: &'a Colormap,
    strip: Strip<'a>,
    queue: &'a mut PixelQueue,
    /// The number of pixels in the queue.
    count: usize,
    /// The texture's width. The compiler can keep this copy in a register, and likewise the next two.
    width: i32,
    height: i32,
    /// Whether the texture has no holes.
    is_opaque: bool,
}

impl<'a> TexturedShader<'a> {
    #[inline(always)]
    pub fn new(
        texture: &'a Texture,
        colormap: &'a Colormap,
        queue: &'a mut PixelQueue,
        strip: &'a mut Strip,
    ) -> Self {
        Self {
            texture,
            colormap,
            strip: strip.borrowed(),
            queue,
            count: 0,
            width: texture.width as i32,
            height: texture.height as i32,
            is_opaque: texture.hole.is_none(),
        }
    }

    /// Colours the pixels that are in the queue.
    #[inline(always)]
    pub fn empty_queue(&mut self) {
        let count = std::mem::take(&mut self.count);
        let strip = &mut self.strip;
        colour_pixels(self.queue, count, self.texture, self.colormap, strip.pixels, strip.z_buffer);
    }

    /// Depth-tests a block, and queues the pixels that pass.
    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, block: PixelBlock<S>, thresholds: S::f32s, is_long: bool) {
        let simd = thresholds.token();
        let PixelBlock { interpolants, tested_inv_depth: inv_depth, .. } = block;
        let place = block.places.start;
        let stored = &mut self.strip.z_buffer[block.places];
        let before = S::f32s::from_slice(simd, stored);
        let passes = inv_depth.simd_gt(before);
        let passing_count = passes.to_bitmask().count_ones() as usize;
        if is_long && passing_count == 0 {
            return;
        }

        // The remainder tells the compiler that the stores need no bounds check.
        let end = self.count % CAPACITY;
        let passing = LaneChoice::packed(simd, passes);
        if self.is_opaque {
            inv_depth.max(before).store_slice(stored);
        } else {
            // With a masked texture, the depth write must wait until the texel is known.
            store(passing.pick(inv_depth), &mut self.queue.inv_depths, end);
        }

        let depth = interpolants.inv_depth.recip();
        let dithered = interpolants.shades_over_depth[0] * depth + thresholds;
        let shades = dithered.min(DARKEST).to_int::<S::i32s>().max(0);
        let u = interpolants.u_over_depth * depth;
        let v = interpolants.v_over_depth * depth;
        let texels = texel_indices::<S>(self.width, self.height, u, v);

        let places: S::u32s = (lane_numbers(simd) + place as i32).bitcast();
        let codes: S::u32s = ((texels << SHADE_BITS) | shades).bitcast();
        store(passing.pick(places), &mut self.queue.places, end);
        store(passing.pick(codes), &mut self.queue.codes, end);
        self.count += passing_count;
        if self.count >= CAPACITY {
            rarely();
            self.empty_queue();
        }
    }
}

impl<S: Simd> ColumnShader<S> for TexturedShader<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        let is_long = column.is_long();
        column.skip_hidden(self.strip.z_buffer);
        loop {
            self.draw_block(column.next_block(), column.thresholds, is_long);
            if column.is_done() {
                break;
            }
        }
    }
}

/// The SIMD version of `texel_at`. It gives indices into the texels of a texture of this size.
#[inline(always)]
pub fn texel_indices<S: Simd>(width: i32, height: i32, u: S::f32s, v: S::f32s) -> S::i32s {
    if is_power_of_two(width) & is_power_of_two(height) {
        texel_indices_by_mask::<S>(width, height, u, v)
    } else {
        wrapped::<S>(u, width) * height + wrapped::<S>(v, height)
    }
}

/// [`texel_indices`] for sides that are powers of two.
#[inline(always)]
pub fn texel_indices_by_mask<S: Simd>(width: i32, height: i32, u: S::f32s, v: S::f32s) -> S::i32s {
    let columns = wrapped_by_mask::<S>(u, width);
    (columns << height.trailing_zeros()) | wrapped_by_mask::<S>(v, height)
}

/// Colours the first `count` pixels of the queue. They go in order, so that a nearer one still covers a farther one.
#[inline(never)]
fn colour_pixels(
    queue: &PixelQueue,
    count: usize,
    texture: &Texture,
    colormap: &Colormap,
    pixels: &mut [u8],
    z_buffer: &mut [f32],
) {
    let places = &queue.places[..count];
    let codes = &queue.codes[..count];
    let texels = &texture.texels[..];
    let texel_of = |code: u32| texels[code as usize >> SHADE_BITS];
    let colour_of = |code: u32| colormap[code as usize % SHADES][usize::from(texel_of(code))];

    if let Some(hole) = texture.hole {
        for ((&place, &code), &inv_depth) in places.iter().zip(codes).zip(&queue.inv_depths) {
            let place = place as usize;
            if texel_of(code) != hole && inv_depth > z_buffer[place] {
                pixels[place] = colour_of(code);
                z_buffer[place] = inv_depth;
            }
        }
        return;
    }

    // Taking the pixels in eights makes the compiler unroll the loop.
    let (place_eights, last_places) = places.as_chunks::<8>();
    let (code_eights, last_codes) = codes.as_chunks::<8>();
    for (places, codes) in place_eights.iter().zip(code_eights) {
        for (&place, &code) in places.iter().zip(codes) {
            pixels[place as usize] = colour_of(code);
        }
    }
    for (&place, &code) in last_places.iter().zip(last_codes) {
        pixels[place as usize] = colour_of(code);
    }
}

#[inline(always)]
fn is_power_of_two(side: i32) -> bool {
    side & (side - 1) == 0
}

/// The SIMD version of `wrapped` in `plain.rs`.
#[inline(always)]
fn wrapped<S: Simd>(coordinates: S::f32s, side: i32) -> S::i32s {
    if is_power_of_two(side) {
        return wrapped_by_mask::<S>(coordinates, side);
    }
    let fractions = coordinates - coordinates.floor();
    (fractions * side as f32).to_int::<S::i32s>().min(side - 1).max(0)
}

/// [`wrapped`] for a side that is a power of two.
#[inline(always)]
fn wrapped_by_mask<S: Simd>(coordinates: S::f32s, side: i32) -> S::i32s {
    let texels = (coordinates * side as f32).floor().min(MAX_TEXEL).to_int::<S::i32s>();
    texels & (side - 1)
}
