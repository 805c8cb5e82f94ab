//! The tuned twin of `Brush::plot`: blocks of eight pixels wait in a queue to be coloured.
//!
//! From a pixel's nearness to its colour is one long chain: a division, an
//! address, a texel, a shade. A processor cannot see far enough ahead to overlap
//! two such chains. Taking a queue of blocks through one link at a time lets it,
//! and joining the queue needs no branch that could be guessed wrong.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u8x16};
use fearless_simd_macros::simd;

use super::paint::{Brush, Paint, wrapped_x8};
use super::triangle::Surface;
use crate::frame::{Strip, blend};

use crate::palette::{LightTable, SHADES, Texture, dithered_x8, lookup};

const CAPACITY: usize = 64;

/// Eight pixels, one above the other.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Waiting {
    /// As a [`Surface`] gives them. Nearness is 0 at a pixel that is not to be drawn.
    values: [[f32; 8]; 4],
    /// The shade, and the texel's address.
    indices: [[i32; 8]; 2],
    colours: [u8; 16],
}

pub struct Queue {
    waiting: Box<[Waiting; CAPACITY]>,
    /// Each one's column, and its block of the strip.
    places: [[u32; 2]; CAPACITY],
    count: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { waiting: Box::new([Waiting::default(); CAPACITY]), places: [[0; 2]; CAPACITY], count: 0 }
    }
}

/// Where one cluster's pixels go.
pub struct Output<'a, 'b, const TEXTURED: bool> {
    pub brush: Brush<'a>,
    pub strip: &'a mut Strip<'b>,
    pub queue: &'a mut Queue,
}

/// A triangle's values down one column of the screen.
pub struct Slice<S: Simd> {
    x: usize,
    origin_row: f32,
    level_with_origin: [f32x8<S>; 4],
    down: [f32; 4],
}

impl<S: Simd> Slice<S> {
    #[inline(always)]
    pub fn new(simd: S, surface: &Surface, x: usize) -> Self {
        let offset = f32x8::splat(simd, x as i32 as f32) - surface.origin.x;
        let (mut level_with_origin, mut down) = ([offset; 4], [0.0; 4]);
        for (part, gradient) in surface.gradients.iter().enumerate() {
            (level_with_origin[part], down[part]) =
                (offset * gradient.across + gradient.first, gradient.down);
        }
        Self { x, origin_row: surface.origin.y, level_with_origin, down }
    }

    #[inline(always)]
    pub fn nearness(&self, rows: i32x8<S>) -> f32x8<S> {
        self.level_with_origin[0] + (rows.to_float::<f32x8<S>>() - self.origin_row) * self.down[0]
    }
}

impl<const TEXTURED: bool> Output<'_, '_, TEXTURED> {
    /// The most blocks in a batch.
    pub const MOST: usize = CAPACITY - 1;

    /// Tests the depth of the `covered` ones of eight `rows`, which are block `at` of the strip, and queues those that pass.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        count: &mut usize,
        slice: &Slice<S>,
        at: usize,
        rows: i32x8<S>,
        covered: mask32x8<S>,
    ) {
        let (simd, offset) = (rows.simd, rows.to_float::<f32x8<S>>() - slice.origin_row);
        let stored = &mut self.strip.nearness.as_chunks_mut().0[at];
        let (nearness, before) = (slice.nearness(rows), f32x8::load_array(simd, *stored));
        let chosen = covered & nearness.simd_gt(before);
        let (nearness, waiting) =
            (chosen.select(nearness, f32x8::splat(simd, 0.0)), &mut self.queue.waiting[*count % CAPACITY]);
        // Where there may be holes, only the texel can tell whether the pixel is drawn.
        if !TEXTURED || self.brush.texture.hole.is_none() {
            nearness.max(before).store_array(stored);
        }
        nearness.store_array(&mut waiting.values[0]);
        for part in 1..if TEXTURED { 4 } else { 2 } {
            (slice.level_with_origin[part] + offset * slice.down[part])
                .store_array(&mut waiting.values[part]);
        }
        self.queue.places[*count % CAPACITY] = [slice.x as u32, at as u32];
        *count += usize::from(chosen.any_true());
    }

    /// Counts how many of some `blocks` down a column are hidden, before the first that is not, and moves `rows` past them.
    #[inline(always)]
    pub fn hidden_blocks<S: Simd>(
        &self,
        slice: &Slice<S>,
        blocks: Range<usize>,
        rows: &mut i32x8<S>,
    ) -> usize {
        /// Under this many, looking first costs more than it saves.
        const LEAST: usize = 6;
        if blocks.len() < LEAST {
            return 0;
        }
        // Nearness is linear down the column, so it is greatest at one end.
        let most = slice.nearness(*rows)[0].max(slice.nearness(*rows + (8 * blocks.len() as i32 - 1))[0]);
        let stored = &self.strip.nearness.as_chunks::<8>().0[blocks];
        let hidden = stored
            .iter()
            .take_while(|stored| f32x8::load_array_ref(rows.simd, stored).simd_ge(most).all_true())
            .count();
        *rows += 8 * hidden as i32;
        hidden
    }

    /// Makes room for so many blocks, and runs `pushing` with the queue's count in a register.
    #[inline(always)]
    pub fn batch<S: Simd>(&mut self, simd: S, blocks: usize, pushing: impl FnOnce(&mut Self, &mut usize)) {
        if self.queue.count + blocks > Self::MOST {
            self.flush(simd);
        }
        let mut count = self.queue.count;
        pushing(self, &mut count);
        self.queue.count = count;
    }

    /// Colours all that is waiting, in order, so that a nearer pixel still covers a farther one.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S) {
        let count = std::mem::take(&mut self.queue.count);
        let (waiting, places) = (&mut self.queue.waiting[..count], &self.queue.places[..count]);
        match self.brush.paint {
            _ if count == 0 => {}
            Paint::Plain(ramp) => colour_plainly(simd, waiting, places, ramp, self.strip),
            Paint::Picture(table) => {
                colour_by_texture(simd, waiting, places, self.brush.texture, table, self.strip)
            }
        }
    }
}

/// All 32 shades of a plain colour fit in two registers, so lighting is a byte shuffle.
#[simd]
#[inline(never)]
fn colour_plainly<S: Simd>(
    simd: S,
    waiting: &mut [Waiting],
    places: &[[u32; 2]],
    ramp: &[u8; SHADES],
    strip: &mut Strip,
) {
    for (Waiting { values, indices, .. }, [x, _]) in waiting.iter_mut().zip(places) {
        let depth = f32x8::load_array(simd, values[0]).recip();
        dithered_x8(f32x8::load_array(simd, values[1]) * depth, *x as usize).store_array(&mut indices[0]);
    }
    let (light, dark, pixels) = (
        u8x16::from_slice(simd, &ramp[..16]),
        u8x16::from_slice(simd, &ramp[16..]),
        strip.pixels.as_chunks_mut().0,
    );
    for (Waiting { values, indices, .. }, [_, at]) in waiting.iter().zip(places) {
        let (low, high) = i32x8::load_array(simd, indices[0]).split();
        let words = low.saturating_narrow(high);
        let colours = light.concat_swizzle_dyn(dark, words.saturating_narrow(words).bitcast::<u8x16<S>>());
        blend(&mut pixels[*at as usize], f32x8::load_array(simd, values[0]).simd_gt(0.0), colours);
    }
}

#[simd]
#[inline(never)]
fn colour_by_texture<S: Simd>(
    simd: S,
    waiting: &mut [Waiting],
    places: &[[u32; 2]],
    texture: &Texture,
    table: &LightTable,
    strip: &mut Strip,
) {
    let (width, height) = (texture.width, texture.height);
    for (Waiting { values, indices, .. }, [x, _]) in waiting.iter_mut().zip(places) {
        let depth = f32x8::load_array(simd, values[0]).recip();
        (dithered_x8(f32x8::load_array(simd, values[1]) * depth, *x as usize) << 8)
            .store_array(&mut indices[0]);
        let (u, v) = (f32x8::load_array(simd, values[2]) * depth, f32x8::load_array(simd, values[3]) * depth);
        let (x, y) = (wrapped_x8(u, width), wrapped_x8(v, height));
        let address =
            if height.is_power_of_two() { x << height.trailing_zeros() } else { x * height as i32 } + y;
        address.store_array(&mut indices[1]);
    }
    let (texels, table) = (lookup::Table::new(simd, &texture.texels), table.as_flattened());
    for Waiting { indices: [rows, addresses], colours, values } in &mut *waiting {
        let addresses = i32x8::load_array(simd, *addresses).bitcast();
        if let Some(hole) = texture.hole {
            texels.each(addresses, |lane, texel| values[0][lane] *= f32::from(texel != hole));
        }
        texels.each(addresses, |lane, texel| {
            colours[lane] = table[(rows[lane] as usize + usize::from(texel)) % (SHADES * 256)]
        });
    }
    for (Waiting { values, colours, .. }, [_, at]) in waiting.iter().zip(places) {
        let (nearness, colours, mut block) = (
            f32x8::load_array(simd, values[0]),
            u8x16::load_array(simd, *colours),
            strip.block_at(*at as usize),
        );
        match texture.hole {
            Some(_) => block.write(block.is_behind(nearness), colours, nearness),
            None => blend(block.pixels, nearness.simd_gt(0.0), colours),
        }
    }
}
