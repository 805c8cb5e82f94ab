//! The block shader for textures.
//!
//! SIMD finds each pixel's texel and shade, but it cannot look them up. So the pixels that pass the depth test are packed
//! into a queue, and one simple loop colours them. It does no work for a pixel that is hidden or outside its triangle.
//!
//! Inside a textured room, this is 1.3 times as fast as colouring whole blocks of eight.

use fearless_simd::{f32x8, f32x16, i32x8, prelude::*, u32x8};

use super::shader::{BlockShader, ColumnStepper, TriangleColumn};
use crate::frame::Strip;
use crate::light::tuned::thresholds_from;
use crate::light::{DARKEST, ordered_dither};
use crate::math::tuned::LANES;
use crate::mesh::plain::{MAX_TEXEL, texel_at};
use crate::mesh::triangle::Interpolants;
use crate::palette::{Colormap, SHADES, Texture};

/// The queue is emptied when it holds this many pixels.
const CAPACITY: usize = 512;

/// The number of bits that a shade takes.
const SHADE_BITS: u32 = SHADES.ilog2();

/// The pixels that are waiting for their colours. Each list has room for a vector to overrun its end.
pub struct PixelQueue {
    /// Each pixel's index in the strip.
    places: [u32; CAPACITY + 8],
    /// The index of each pixel's texel, followed by the bits of its shade.
    codes: [u32; CAPACITY + 8],
    /// Each pixel's 1 / depth, if the texture is masked.
    inv_depths: [f32; CAPACITY + 8],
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

    /// Depth-tests eight pixels, and queues those that pass.
    ///
    /// In a column that `is_long`, a branch on the test is easy to predict, so blocks that wholly pass or fail go quicker.
    #[inline(always)]
    fn push<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<f32x8<S>>,
        thresholds: f32x8<S>,
        is_long: bool,
    ) {
        let simd = thresholds.simd;
        let inv_depth = interpolants.inv_depth;
        let stored = &mut self.strip.z_buffer[place..place + 8];
        let before = f32x8::from_slice(simd, stored);
        let passes = inv_depth.simd_gt(before);
        if is_long && !passes.any_true() {
            return;
        }

        // The remainder tells the compiler that the stores need no bounds check.
        let end = self.count % CAPACITY;
        if self.is_opaque {
            inv_depth.max(before).store_slice(stored);
        } else {
            // With a masked texture, the depth write must wait until the texel is known.
            inv_depth.compress(passes).store_slice(&mut self.queue.inv_depths[end..end + 8]);
        }

        let depth = inv_depth.recip();
        let dithered = interpolants.shades_over_depth[0] * depth + thresholds;
        let shades = dithered.min(DARKEST).to_int::<i32x8<S>>().max(0);
        let texels = texel_indices(
            self.width,
            self.height,
            interpolants.u_over_depth * depth,
            interpolants.v_over_depth * depth,
        );

        let mut places: u32x8<S> = (i32x8::load_array(simd, LANES) + place as i32).bitcast();
        let mut codes: u32x8<S> = ((texels << SHADE_BITS) | shades).bitcast();
        if is_long && passes.all_true() {
            self.count += 8;
        } else {
            places = places.compress(passes);
            codes = codes.compress(passes);
            self.count += passes.to_bitmask().count_ones() as usize;
        }
        places.store_slice(&mut self.queue.places[end..end + 8]);
        codes.store_slice(&mut self.queue.codes[end..end + 8]);
        if self.count >= CAPACITY {
            self.finish();
        }
    }
}

/// The SIMD version of `texel_at`. It gives indices into the texels of a texture of this size.
#[inline(always)]
pub fn texel_indices<S: Simd>(width: i32, height: i32, u: f32x8<S>, v: f32x8<S>) -> i32x8<S> {
    if is_power_of_two(width) & is_power_of_two(height) {
        let columns = wrapped_by_mask(u, width);
        (columns << height.trailing_zeros()) | wrapped_by_mask(v, height)
    } else {
        wrapped(u, width) * height + wrapped(v, height)
    }
}

impl BlockShader for TexturedShader<'_> {
    #[inline(always)]
    fn draw_pixel<S: Simd>(&mut self, _: S, x: usize, y: usize, interpolants: Interpolants) {
        let inv_depth = interpolants.inv_depth;
        let (pixel, stored) = self.strip.pixel(x, y);
        if inv_depth > *stored {
            let depth = inv_depth.recip();
            let u = interpolants.u_over_depth * depth;
            let v = interpolants.v_over_depth * depth;
            let texel = texel_at(self.texture, u, v);
            if !texel.is_hole {
                let shade = ordered_dither(interpolants.shades_over_depth[0] * depth, x, y);
                *pixel = self.colormap[shade][usize::from(texel.number)];
                *stored = inv_depth;
            }
        }
    }

    #[inline(always)]
    fn draw_block<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<f32x8<S>>,
        thresholds: f32x8<S>,
    ) {
        self.push(place, interpolants, thresholds, false);
    }

    #[inline(always)]
    fn draw_column<S: Simd>(&mut self, simd: S, mut column: TriangleColumn) {
        let column_place = 8 * self.strip.number_of(column.x, 0);
        skip_occluded_rows(simd, &self.strip.z_buffer[column_place..], &mut column);

        let first_row = column.rows.start as usize;
        let thresholds = thresholds_from(simd, column.x, first_row);
        let mut stepper = ColumnStepper::new(simd, &column);
        for block in 0..column.rows.len().div_ceil(8) {
            self.push(column_place + first_row + 8 * block, stepper.next_block(), thresholds, true);
        }
    }

    #[inline(always)]
    fn finish(&mut self) {
        let count = std::mem::take(&mut self.count);
        let strip = &mut self.strip;
        colour_pixels(self.queue, count, self.texture, self.colormap, strip.pixels, strip.z_buffer);
    }
}

/// Drops the leading rows of a column in which the triangle is occluded, 32 at a time.
#[inline(always)]
pub fn skip_occluded_rows<S: Simd>(simd: S, z_buffer: &[f32], column: &mut TriangleColumn) {
    let rows = &mut column.rows;
    if rows.len() < 32 {
        return;
    }
    // 1 / depth is linear down the column, so it is greatest at one end.
    let at_top = column.gradients.at(column.x, rows.start as usize).inv_depth;
    let at_bottom = column.gradients.at(column.x, (rows.end - 1) as usize).inv_depth;
    let nearest = at_top.max(at_bottom);
    while rows.start + 32 <= rows.end {
        let (upper, lower) = z_buffer[rows.start as usize..][..32].split_at(16);
        let farthest_stored = f32x16::from_slice(simd, upper).min(f32x16::from_slice(simd, lower));
        if !farthest_stored.simd_ge(nearest).all_true() {
            break;
        }
        rows.start += 32;
    }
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
fn wrapped<S: Simd>(coordinates: f32x8<S>, side: i32) -> i32x8<S> {
    if is_power_of_two(side) {
        return wrapped_by_mask(coordinates, side);
    }
    let fractions = coordinates - coordinates.floor();
    (fractions * side as f32).to_int::<i32x8<S>>().min(side - 1).max(0)
}

/// [`wrapped`] for a side that is a power of two.
#[inline(always)]
fn wrapped_by_mask<S: Simd>(coordinates: f32x8<S>, side: i32) -> i32x8<S> {
    let texels = (coordinates * side as f32).floor().min(MAX_TEXEL).to_int::<i32x8<S>>();
    texels & (side - 1)
}
