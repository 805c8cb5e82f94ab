//! A strip as blocks of eight pixels, one above the other, for the tuned kernels to test and write at once.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u8x16, u64x2};

use crate::frame::strip::Strip;

impl Strip<'_> {
    /// The same strip by value, so that a loop can keep its parts in registers.
    #[inline(always)]
    pub fn borrowed(&mut self) -> Strip<'_> {
        // With equal lengths, one bounds check serves both slices.
        let length = self.pixels.len().min(self.z_buffer.len());
        Strip {
            columns: self.columns.clone(),
            height: self.height,
            pitch: self.pitch,
            pixels: &mut self.pixels[..length],
            is_true_colour: self.is_true_colour,
            colours: &mut self.colours[..length],
            z_buffer: &mut self.z_buffer[..length],
            overrides: self.overrides,
            trace: self.trace,
        }
    }

    /// The number, within the strip, of the block that starts at row `8 * block` of column `x`.
    #[inline(always)]
    pub fn number_of(&self, x: usize, block: usize) -> usize {
        (x - self.columns.start) * (self.pitch / 8) + block
    }

    /// The block that has a number from [`Self::number_of`].
    #[inline(always)]
    pub fn block_at(&mut self, number: usize) -> Block<'_> {
        Block {
            pixels: &mut self.pixels.as_chunks_mut().0[number],
            z_buffer: &mut self.z_buffer.as_chunks_mut().0[number],
        }
    }

    /// Some blocks of column `x`, counting from its top.
    #[inline(always)]
    pub fn blocks_down(&mut self, x: usize, blocks: Range<usize>) -> impl Iterator<Item = Block<'_>> {
        let span = self.number_of(x, blocks.start)..self.number_of(x, blocks.end);
        let pixels = &mut self.pixels.as_chunks_mut().0[span.clone()];
        let z_buffer = &mut self.z_buffer.as_chunks_mut().0[span];
        pixels.iter_mut().zip(z_buffer).map(|(pixels, z_buffer)| Block { pixels, z_buffer })
    }
}

/// Eight pixels, one above the other.
pub struct Block<'a> {
    pub pixels: &'a mut [u8; 8],
    pub z_buffer: &'a mut [f32; 8],
}

impl Block<'_> {
    /// The depth test: the lanes in which the stored pixel is farther than `inv_depth`.
    #[inline(always)]
    pub fn is_behind<S: Simd>(&self, inv_depth: f32x8<S>) -> mask32x8<S> {
        inv_depth.simd_gt(f32x8::from_slice(inv_depth.simd, self.z_buffer))
    }

    /// Replaces the pixels that pass the depth test.
    #[inline(always)]
    pub fn keep_nearer<S: Simd>(&mut self, colours: u8x16<S>, inv_depth: f32x8<S>) {
        let before = f32x8::from_slice(inv_depth.simd, self.z_buffer);
        inv_depth.max(before).store_slice(self.z_buffer);
        blend(self.pixels, inv_depth.simd_gt(before), colours);
    }
}

/// Replaces the `chosen` pixels with the low eight of `colours`.
#[inline(always)]
fn blend<S: Simd>(pixels: &mut [u8; 8], chosen: mask32x8<S>, colours: u8x16<S>) {
    // The mask has 32 bits for each pixel. Narrowing it twice leaves 8.
    let (low, high) = colours.simd.split_mask32x8(chosen);
    let word_mask = low.narrow(high);
    let byte_mask = word_mask.narrow(word_mask);

    let old = u64x2::splat(colours.simd, u64::from_ne_bytes(*pixels));
    let new = byte_mask.select(colours, old.bitcast());
    *pixels = new.bitcast::<u64x2<S>>()[0].to_ne_bytes();
}
