//! A strip as blocks of eight pixels, one above the other, for the tuned kernels to test and write at once.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*, u8x16, u64x2};

use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::view::ScreenBounds;

impl Strip<'_> {
    /// The same strip by value, so that a loop can keep its parts in registers.
    #[inline(always)]
    pub fn borrowed(&mut self) -> Strip<'_> {
        let length = self.pixels.len().min(self.z_buffer.len());
        let (pixels, z_buffer) = (&mut self.pixels[..length], &mut self.z_buffer[..length]);
        let (columns, height, pitch) = (self.columns.clone(), self.height, self.pitch);
        Strip { columns, height, pitch, pixels, z_buffer, overrides: self.overrides, trace: self.trace }
    }

    /// The number, within the strip, of the block that starts at row `8 * block` of column `x`.
    #[inline(always)]
    pub fn number_of(&self, x: usize, block: usize) -> usize {
        (x - self.columns.start) * (self.pitch / 8) + block
    }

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

    /// An occlusion test: whether every pixel of the bounds already shows something nearer. The plain kernels skip it.
    ///
    /// It reads the z-buffer directly, and stops at the first column with a farther pixel. At worst
    /// that costs far less than drawing there would, so no hierarchical z-buffer is kept.
    #[inline]
    pub fn is_occluded(&self, kernels: KernelSet, screen_bounds: &ScreenBounds) -> bool {
        let KernelSet::Tuned(level) = kernels else { return false };
        !self.z_buffer.is_empty()
            && dispatch!(level, simd => self.is_nearer_than(simd, &screen_bounds.rect, screen_bounds.inv_depth))
    }

    #[inline(always)]
    fn is_nearer_than<S: Simd>(&self, simd: S, rect: &Rect, inv_depth: f32) -> bool {
        let (whole, rest) = (rect.rows.len() / 8, rect.rows.len() % 8);
        for x in rect.columns.clone() {
            let start = self.span_of(x).start + rect.rows.start;
            let blocks = self.z_buffer[start..start + whole * 8 + 8].as_chunks::<8>().0;
            let mut visible =
                f32x8::from_slice(simd, &blocks[whole]).simd_le(inv_depth).to_bitmask() & ((1 << rest) - 1);
            for block in &blocks[..whole] {
                visible |= f32x8::from_slice(simd, block).simd_le(inv_depth).to_bitmask();
            }
            if visible != 0 {
                return false;
            }
        }
        true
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
    let (low, high) = colours.simd.split_mask32x8(chosen);
    let (words, old) = (low.narrow(high), u64x2::splat(colours.simd, u64::from_ne_bytes(*pixels)));
    *pixels = words.narrow(words).select(colours, old.bitcast()).bitcast::<u64x2<S>>()[0].to_ne_bytes();
}
