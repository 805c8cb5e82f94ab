//! The shader for long columns of a texture.
//!
//! Whole blocks are queued, with the index and the shade of each pixel's texel. Simple loops then load the texels, light
//! them, and store them a block at a time.
//!
//! With AVX-512, one shuffle looks up 64 pixels in a row of the colormap. Neighbouring pixels have nearly the same shade,
//! so few rows are needed, and only the texels are loaded one by one. A wall that fills a frame of
//! 1920x1080 is then 1.2 times as fast as with a queue of single pixels.

use fearless_simd::{i8x16, mask8x16, prelude::*, u8x16};
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::shader::{ColumnShader, TriangleColumn, load_block, store_block, to_bytes};
use super::texels::TextureSize;
use super::textured::texels_and_shades;
use crate::frame::Strip;
use crate::math::tuned::{load, rarely, store};
use crate::palette::{Colormap, SHADES, Texture};

/// The queue is emptied when it holds this many pixels.
const CAPACITY: usize = 512;

/// The fewest pixels in a block.
const MIN_BLOCK_ROWS: usize = 4;

/// The shade of a pixel that has failed the depth test.
const HIDDEN: i8 = -1;

/// The blocks that are waiting for their colours, end to end.
#[repr(C, align(64))]
pub struct BlockQueue {
    /// The index of each pixel's texel.
    indices: [u32; CAPACITY],
    /// Each pixel's 1 / depth, if the texture has holes.
    inv_depths: [f32; CAPACITY],
    /// Each pixel's shade, as the shader leaves it.
    wide_shades: [i32; CAPACITY],
    /// The same in a byte.
    shades: [u8; CAPACITY],
    texels: [u8; CAPACITY],
    colours: [u8; CAPACITY],
    /// The index in the strip of each block's first pixel.
    places: [usize; CAPACITY / MIN_BLOCK_ROWS],
}

impl Default for BlockQueue {
    fn default() -> Self {
        Self {
            indices: [0; _],
            inv_depths: [0.0; _],
            wide_shades: [0; _],
            shades: [0; _],
            texels: [0; _],
            colours: [0; _],
            places: [0; _],
        }
    }
}

#[simd]
#[inline(never)]
pub fn draw_textured_blocks<S: Simd>(
    simd: S,
    list: &ColumnList,
    texture: &Texture,
    colormap: &Colormap,
    queue: &mut BlockQueue,
    strip: &mut Strip,
) {
    let size = TextureSize::of(texture);
    let is_solid = texture.hole.is_none();
    let mut shader =
        TexturedShader { texture, size, is_solid, colormap, strip: strip.borrowed(), queue, count: 0 };
    list.draw(simd, &mut shader);
    shader.empty_queue(simd);
}

struct TexturedShader<'a> {
    texture: &'a Texture,
    size: TextureSize,
    /// Whether the texture has no holes.
    is_solid: bool,
    colormap: &'a Colormap,
    strip: Strip<'a>,
    queue: &'a mut BlockQueue,
    /// The number of pixels in the queue.
    count: usize,
}

impl TexturedShader<'_> {
    #[inline(always)]
    fn empty_queue<S: Simd>(&mut self, simd: S) {
        let count = std::mem::take(&mut self.count);
        colour_blocks(
            simd,
            self.queue,
            count,
            self.texture,
            self.colormap,
            self.strip.pixels,
            self.strip.z_buffer,
        );
    }
}

impl<S: Simd> ColumnShader<S> for TexturedShader<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        let simd = column.dy.token();
        let rows = S::f32s::LEN;
        let is_long = column.is_long();
        column.skip_hidden(self.strip.z_buffer);
        loop {
            let block = column.next_block();
            let passes = block.test_depth(self.strip.z_buffer, self.is_solid);
            if !is_long || passes.any_true() {
                let (indices, shades) =
                    texels_and_shades::<S>(self.size, &block.interpolants, column.thresholds);
                let shades = passes.select(shades, S::i32s::splat(simd, HIDDEN.into()));

                // This changes nothing, but it tells the compiler that the stores need no bounds check.
                let end = self.count & (CAPACITY - rows);
                self.queue.places[end / rows] = block.places.start;
                // A hidden pixel reads the first texel, so that it brings no other part of the texture into the cache.
                store(passes.select(indices, S::u32s::splat(simd, 0)), &mut self.queue.indices, end);
                store(shades, &mut self.queue.wide_shades, end);
                if !self.is_solid {
                    store(block.interpolants.inv_depth, &mut self.queue.inv_depths, end);
                }
                self.count += rows;
                if self.count == CAPACITY {
                    rarely();
                    self.empty_queue(simd);
                }
            }
            if column.is_done() {
                break;
            }
        }
    }
}

/// Colours the first `count` pixels of the queue. They go in order, so that a nearer one still covers a farther one.
#[simd]
#[inline(never)]
fn colour_blocks<S: Simd>(
    simd: S,
    queue: &mut BlockQueue,
    count: usize,
    texture: &Texture,
    colormap: &Colormap,
    pixels: &mut [u8],
    z_buffer: &mut [f32],
) {
    let rows = S::f32s::LEN;
    queue.narrow_shades(simd, count);
    queue.look_up(simd, count, texture, colormap);
    for (block, &place) in queue.places[..count / rows].iter().enumerate() {
        let first = block * rows % CAPACITY;
        let mut is_hidden = load_block(simd, &queue.shades, first).bitcast::<i8x16<S>>().simd_lt(0);
        if let Some(hole) = texture.hole {
            // The depth test is made again, since earlier blocks of the queue may have been written here.
            is_hidden |= load_block(simd, &queue.texels, first).simd_eq(hole);
            let inv_depth: S::f32s = load(simd, &queue.inv_depths, first);
            let before: S::f32s = load(simd, z_buffer, place);
            let passes = inv_depth.simd_gt(before) & S::mask32s::from_bitmask(simd, !is_hidden.to_bitmask());
            store(passes.select(inv_depth, before), z_buffer, place);
            is_hidden = mask8x16::from_bitmask(simd, !passes.to_bitmask());
        }
        let colours: u8x16<S> =
            is_hidden.select(load_block(simd, pixels, place), load_block(simd, &queue.colours, first));
        store_block(colours, pixels, place);
    }
}

impl BlockQueue {
    #[inline(always)]
    fn narrow_shades<S: Simd>(&mut self, simd: S, count: usize) {
        let rows = S::i32s::LEN;
        for (bytes, words) in self
            .shades
            .chunks_exact_mut(4 * rows)
            .zip(self.wide_shades.chunks_exact(4 * rows))
            .take(count.div_ceil(4 * rows))
        {
            let blocks = [
                load(simd, words, 0),
                load(simd, words, rows),
                load(simd, words, 2 * rows),
                load(simd, words, 3 * rows),
            ];
            to_bytes::<S>(blocks).cast_unsigned().store_slice(bytes);
        }
    }

    /// Finds the texels and the colours of the first `count` pixels.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn look_up<S: Simd>(&mut self, simd: S, count: usize, texture: &Texture, colormap: &Colormap) {
        #[cfg(target_arch = "x86_64")]
        if const { S::u8s::LEN == 64 } {
            let last = texture.width * texture.height - 1;
            let texels = &texture.texels[..=last];
            if texels.len().is_power_of_two() {
                // The mask changes no index, but it saves a bounds check.
                self.load_texels(count, |index| texels[index & last]);
            } else {
                self.load_texels(count, |index| texels[index]);
            }
            self.light_by_shuffles(simd, count, colormap);
            return;
        }
        self.look_up_singly(count, &texture.texels, colormap);
    }

    #[inline(never)]
    fn look_up_singly(&mut self, count: usize, all_texels: &[u8], colormap: &Colormap) {
        // Taking the pixels in fours makes the compiler unroll the loop.
        for four in 0..count.min(CAPACITY) / MIN_BLOCK_ROWS {
            for pixel in MIN_BLOCK_ROWS * four..MIN_BLOCK_ROWS * four + MIN_BLOCK_ROWS {
                let texel = all_texels[self.indices[pixel] as usize];
                self.texels[pixel] = texel;
                self.colours[pixel] = colormap[usize::from(self.shades[pixel]) % SHADES][usize::from(texel)];
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn load_texels(&mut self, count: usize, texel_at: impl Fn(usize) -> u8) {
        let (texel_blocks, _) = self.texels.as_chunks_mut::<16>();
        let (index_blocks, _) = self.indices[..count].as_chunks::<16>();
        for (texels, indices) in texel_blocks.iter_mut().zip(index_blocks) {
            for (texel, &index) in texels.iter_mut().zip(indices) {
                *texel = texel_at(index as usize);
            }
        }
    }

    /// Lights two vectors of texels at a time, by one row of the colormap after another.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn light_by_shuffles<S: Simd>(&mut self, simd: S, count: usize, colormap: &Colormap) {
        use fearless_simd::u8x64;

        use crate::palette::tuned::shuffle_x64;

        self.shades[count..count.next_multiple_of(128)].fill(HIDDEN as u8);
        for first in (0..count).step_by(128) {
            let texels: [u8x64<S>; 2] =
                [load(simd, &self.texels, first), load(simd, &self.texels, first + 64)];
            let shades: [u8x64<S>; 2] =
                [load(simd, &self.shades, first), load(simd, &self.shades, first + 64)];
            // A hidden pixel has the least shade as a signed number, and the greatest as an unsigned one.
            let darkest = shades[0].cast_signed().max(shades[1].cast_signed()).reduce_max();
            let lightest = shades[0].min(shades[1]).reduce_min();

            let mut colours = texels;
            for shade in lightest..(darkest + 1) as u8 {
                let row = &colormap[usize::from(shade) % SHADES];
                for half in 0..2 {
                    colours[half] =
                        shades[half].simd_eq(shade).select(shuffle_x64(row, texels[half]), colours[half]);
                }
            }
            store(colours[0], &mut self.colours, first);
            store(colours[1], &mut self.colours, first + 64);
        }
    }
}
