//! The shader for long columns of an opaque texture, with AVX-512.
//!
//! `textured.rs` loads a texel, a colour and a place for each pixel, and those loads are most of its time. Here whole blocks
//! are queued, so that sixteen pixels share a place. A shuffle then looks up 64 pixels at once in one row of the colormap.
//! Neighbouring pixels have nearly the same shade, so few rows are needed. Only the texels are still loaded one by one.

use fearless_simd::{Avx512, i8x16, i8x64, i32x16, prelude::*, u8x16, u8x64};
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::shader::{ColumnShader, TriangleColumn, low_bytes};
use super::textured::texel_indices_by_mask;
use crate::frame::Strip;
use crate::light::DARKEST;
use crate::math::tuned::{rarely, store};
use crate::palette::tuned::shuffle_x64;
use crate::palette::{Colormap, SHADES, Texture};

/// The number of pixels in a block.
const ROWS: usize = 16;

/// The queue is emptied when it holds this many blocks.
const CAPACITY: usize = 32;

/// The number of blocks that are lit together. They fill two vectors of bytes.
const GROUP: usize = 8;

/// The shade of a pixel that has failed the depth test.
const HIDDEN: i8 = -1;

/// The blocks that are waiting for their colours.
#[derive(Default)]
#[repr(C, align(64))]
pub struct BlockQueue {
    /// The index of each pixel's texel.
    indices: [[i32; ROWS]; CAPACITY],
    shades: [[i8; ROWS]; CAPACITY],
    /// Each pixel's texel, once it has been loaded.
    texels: [[u8; ROWS]; CAPACITY],
    /// The index in the strip of each block's first pixel.
    places: [usize; CAPACITY],
}

/// Whether this shader can draw a list, and is the faster one for it.
#[inline(always)]
pub fn suits(list: &ColumnList, texture: &Texture) -> bool {
    /// With shorter columns, too many lanes of each block would be wasted.
    const MIN_MEAN_LENGTH: usize = 8;
    let repeats_by_mask = texture.width.is_power_of_two() && texture.height.is_power_of_two();
    texture.hole.is_none() && repeats_by_mask && list.has_mean_length_of(MIN_MEAN_LENGTH)
}

#[simd]
#[inline(never)]
pub fn draw_wide(
    simd: Avx512,
    list: &ColumnList,
    texture: &Texture,
    colormap: &Colormap,
    queue: &mut BlockQueue,
    strip: &mut Strip,
) {
    let mut shader = WideShader {
        avx512: simd,
        texture,
        width: texture.width as i32,
        height: texture.height as i32,
        colormap,
        strip: strip.borrowed(),
        queue,
        count: 0,
    };
    list.draw(simd, &mut shader);
    shader.empty_queue();
}

struct WideShader<'a> {
    avx512: Avx512,
    texture: &'a Texture,
    /// The texture's width. The compiler can keep this copy in a register, and likewise the next.
    width: i32,
    height: i32,
    colormap: &'a Colormap,
    strip: Strip<'a>,
    queue: &'a mut BlockQueue,
    /// The number of blocks in the queue.
    count: usize,
}

impl WideShader<'_> {
    #[inline(always)]
    fn empty_queue(&mut self) {
        let count = std::mem::take(&mut self.count);
        colour_blocks(self.avx512, self.queue, count, self.texture, self.colormap, self.strip.pixels);
    }
}

impl ColumnShader<Avx512> for WideShader<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<Avx512>) {
        let simd = self.avx512;
        column.skip_hidden(self.strip.z_buffer);
        loop {
            let block = column.next_block();
            // The remainder tells the compiler that the stores need no bounds check.
            let end = self.count % CAPACITY;
            self.queue.places[end] = block.places.start;
            let passes = block.test_and_write_depth(self.strip.z_buffer);

            let interpolants = block.interpolants;
            let depth = interpolants.inv_depth.recip();
            let dithered = interpolants.shades_over_depth[0] * depth + column.thresholds;
            let shades = dithered.min(DARKEST).to_int::<i32x16<_>>().max(0);
            let shades = low_bytes(simd, passes.select(shades, i32x16::splat(simd, HIDDEN.into())));
            self.queue.shades[end] = *shades.bitcast::<i8x16<_>>();

            let u = interpolants.u_over_depth * depth;
            let v = interpolants.v_over_depth * depth;
            store(
                texel_indices_by_mask::<Avx512>(self.width, self.height, u, v),
                &mut self.queue.indices[end],
                0,
            );

            // The next block overwrites one that is wholly hidden.
            self.count += usize::from(passes.any_true());
            if self.count == CAPACITY {
                rarely();
                self.empty_queue();
            }
            if column.is_done() {
                break;
            }
        }
    }
}

/// Colours the first `count` blocks of the queue. They go in order, so that a nearer one still covers a farther one.
#[simd]
#[inline(never)]
fn colour_blocks(
    simd: Avx512,
    queue: &mut BlockQueue,
    count: usize,
    texture: &Texture,
    colormap: &Colormap,
    pixels: &mut [u8],
) {
    // The mask changes no index, but it tells the compiler that they need no bounds check.
    let mask = texture.width * texture.height - 1;
    let all_texels = &texture.texels[..=mask];
    for (texels, indices) in queue.texels.iter_mut().zip(&queue.indices[..count]) {
        for (texel, &index) in texels.iter_mut().zip(indices) {
            *texel = all_texels[index as u32 as usize & mask];
        }
    }
    queue.shades[count..count.next_multiple_of(GROUP)].fill([HIDDEN; ROWS]);

    let (texel_groups, _) = queue.texels.as_chunks_mut::<GROUP>();
    let (shade_groups, _) = queue.shades.as_chunks::<GROUP>();
    for (texels, shades) in texel_groups.iter_mut().zip(&shade_groups[..count.div_ceil(GROUP)]) {
        light(simd, texels.as_flattened_mut(), shades.as_flattened(), colormap);
    }

    for ((&place, colours), shades) in queue.places[..count].iter().zip(&queue.texels).zip(&queue.shades) {
        let block = &mut pixels[place..place + ROWS];
        let is_hidden = i8x16::load_array_ref(simd, shades).simd_lt(0);
        is_hidden
            .select(u8x16::from_slice(simd, block), u8x16::load_array_ref(simd, colours))
            .store_slice(block);
    }
}

/// Replaces the `texels` of a group with their colours, one row of the colormap at a time.
#[inline(always)]
fn light(simd: Avx512, texels: &mut [u8], shades: &[i8], colormap: &Colormap) {
    let unlit = [u8x64::from_slice(simd, &texels[..64]), u8x64::from_slice(simd, &texels[64..])];
    let shades = [i8x64::from_slice(simd, &shades[..64]), i8x64::from_slice(simd, &shades[64..])];
    // A hidden pixel has the least shade as a signed number, and the greatest as an unsigned one.
    let darkest = shades[0].max(shades[1]).reduce_max();
    let lightest = shades[0].cast_unsigned().min(shades[1].cast_unsigned()).reduce_min();

    let mut colours = unlit;
    for shade in lightest as i8..darkest + 1 {
        let row = &colormap[shade as usize % SHADES];
        for half in 0..2 {
            colours[half] = shades[half].simd_eq(shade).select(shuffle_x64(row, unlit[half]), colours[half]);
        }
    }
    colours[0].store_slice(&mut texels[..64]);
    colours[1].store_slice(&mut texels[64..]);
}
