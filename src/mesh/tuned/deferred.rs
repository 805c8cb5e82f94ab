//! Deferred shading, for short columns.
//!
//! A block of a short column has only a few pixels, so shading it would waste most lanes. Here the depth test comes first,
//! for the whole list. The pixels that pass are packed together, and are then shaded in full vectors.
//!
//! At 1920x1080, this makes a crowd of textured characters 1.3 times as fast, and a hall of meshes under point lights 1.4 times.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::{ColumnList, MAX_COLUMNS};
use super::shader::{ColumnShader, Pixels, TriangleColumn};
use crate::math::tuned::{lane_numbers, load, rarely, store, store_kept};
use crate::mesh::model::PACKET_SIZE;

/// The most pixels in a list whose columns are shorter than a block on average.
pub const MAX_PIXELS: usize = MAX_COLUMNS * PACKET_SIZE;

/// The most blocks in such a list: a whole one and a part of one for each column.
const MAX_BLOCKS: usize = 2 * MAX_COLUMNS;

/// A value for each pixel. There is room for a vector to overrun the last.
pub type PixelList<T> = [T; MAX_PIXELS + PACKET_SIZE];

/// The pixels of a list that have passed the depth test.
#[repr(C, align(64))]
pub struct VisiblePixels {
    blocks: [TestedBlock; MAX_BLOCKS],
    /// For each pixel, its column's tag, and above that its row in the column.
    words: PixelList<i32>,
    /// Each pixel's index in the strip.
    pub places: PixelList<u32>,
    /// Each pixel's 1 / depth, if the surface has holes.
    pub inv_depths: PixelList<f32>,
    /// What the shader has made of each pixel.
    pub results: PixelList<u32>,
    count: usize,
}

impl Default for VisiblePixels {
    fn default() -> Self {
        Self {
            blocks: [TestedBlock::default(); _],
            words: [0; _],
            count: 0,
            places: [0; _],
            inv_depths: [0.0; _],
            results: [0; _],
        }
    }
}

impl VisiblePixels {
    /// Calls `shade` for each vector of the pixels, and keeps its results. Returns the number of pixels.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &mut self,
        simd: S,
        list: &ColumnList,
        is_solid: bool,
        mut shade: impl FnMut(&mut Pixels<S>) -> S::u32s,
    ) -> usize {
        let lanes = S::i32s::LEN;
        let mut first = 0;
        while first < self.count {
            // The remainder tells the compiler that the lists need no bounds check.
            first %= MAX_PIXELS;
            let words: S::i32s = load(simd, &self.words, first);
            let first_column = self.words[first] as u8;
            let mut pixels = list.pixels(simd, first_column, words, words >> 16);
            store(shade(&mut pixels), &mut self.results, first);
            store(pixels.places.bitcast::<S::u32s>(), &mut self.places, first);
            if !is_solid {
                store(pixels.interpolants.inv_depth, &mut self.inv_depths, first);
            }

            // A pixel whose column is over a vector further on has come out wrong, and is left for the next turn.
            let is_too_far = (words & 255).simd_ge(i32::from(first_column) + lanes as i32);
            if is_too_far.any_true() {
                rarely();
                first += is_too_far.to_bitmask().trailing_zeros() as usize;
            } else {
                first += lanes;
            }
        }
        self.count
    }
}

/// Finds the `visible` pixels of a list whose columns are shorter than a block on average. It writes their depth only if the
/// surface `is_solid`, with no holes.
#[simd]
#[inline(never)]
pub fn find_visible<S: Simd>(
    simd: S,
    list: &ColumnList,
    is_solid: bool,
    z_buffer: &mut [f32],
    visible: &mut VisiblePixels,
) {
    let mut tester = DepthTester { z_buffer, is_solid, blocks: &mut visible.blocks, count: 0 };
    list.draw(simd, &mut tester);
    let block_count = tester.count;

    // If this were part of the loop above, each depth test would wait for the one before it to be counted.
    let rows = lane_numbers(simd) << 16;
    let mut count = 0;
    for block in &visible.blocks[..block_count] {
        let passes = S::mask32s::from_bitmask(simd, block.passes.into());
        store_kept(rows + block.first_word, passes, &mut visible.words, count % MAX_PIXELS);
        count += block.passes.count_ones() as usize;
    }
    visible.count = count;
}

/// The result of one block's depth test.
#[derive(Clone, Copy, Default)]
struct TestedBlock {
    /// The word of its first pixel.
    first_word: i32,
    /// A bit for each pixel that has passed.
    passes: u16,
}

struct DepthTester<'a> {
    z_buffer: &'a mut [f32],
    is_solid: bool,
    blocks: &'a mut [TestedBlock; MAX_BLOCKS],
    count: usize,
}

impl<S: Simd> ColumnShader<S> for DepthTester<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        let mut first_word = column.tag;
        loop {
            let passes = column.next_block().test_depth(self.z_buffer, self.is_solid).to_bitmask() as u16;
            self.blocks[self.count % MAX_BLOCKS] = TestedBlock { first_word, passes };
            self.count += 1;
            if column.is_done() {
                break;
            }
            first_word += (S::i32s::LEN << 16) as i32;
        }
    }
}
