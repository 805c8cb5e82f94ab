//! A strip as blocks of eight pixels, one above the other, for the tuned kernels to test and write at once.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, mask32x8, prelude::*, u8x16, u64x2};

use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::math::tuned::dispatch;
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

    /// Occlusion culling: a part of the bounds that holds all the pixels which show nothing nearer. It is empty if there
    /// are none. The plain kernels skip this.
    ///
    /// It reads the z-buffer directly, as far as the first column with such a pixel. That costs far less than drawing there
    /// would, so no hierarchical z-buffer is kept. If it `shrinks`, it reads on to make a small rectangle smaller, which
    /// gains 10% on a crowd of 8,000 meshes.
    #[inline]
    pub fn unoccluded(
        &self,
        kernels: KernelSet,
        ScreenBounds { rect, inv_depth }: &ScreenBounds,
        shrinks: bool,
    ) -> Rect {
        match kernels {
            KernelSet::Tuned(level) if !self.z_buffer.is_empty() && !rect.is_empty() => {
                dispatch!(level, simd => self.around_farther(simd, rect, *inv_depth, shrinks))
            }
            _ => rect.clone(),
        }
    }

    #[inline(always)]
    fn around_farther<S: Simd>(
        &self,
        simd: S,
        Rect { columns, rows }: &Rect,
        inv_depth: f32,
        shrinks: bool,
    ) -> Rect {
        let (blocks, Range { start: mut left, end: mut right }) = (rows.len().div_ceil(8), columns.clone());
        let in_last = 255 >> (8 * blocks - rows.len());
        let column =
            |x: usize| self.z_buffer[self.span_of(x).start + rows.start..][..8 * blocks].as_chunks::<8>().0;
        while left < right && !has_farther(simd, column(left), in_last, inv_depth) {
            left += 1;
        }
        if left == right || !shrinks || rows.len() > 64 {
            return Rect { columns: left..right, rows: rows.clone() };
        }
        while !has_farther(simd, column(right - 1), in_last, inv_depth) {
            right -= 1;
        }
        let (all, mut in_rows) =
            (&self.z_buffer[self.span_of(left).start + rows.start..self.span_of(right - 1).end], 0);
        for top in (0..rows.len()).step_by(16) {
            let mut farthest = f32x16::splat(simd, f32::INFINITY);
            for column in all[top..].chunks(self.pitch) {
                farthest = farthest.min(f32x16::from_slice(simd, &column[..16]));
            }
            in_rows |= farthest.simd_le(inv_depth).to_bitmask() << top;
        }
        in_rows &= u64::MAX >> (64 - rows.len());
        let (top, bottom) = (in_rows.trailing_zeros() as usize, 64 - in_rows.leading_zeros() as usize);
        Rect { columns: left..right, rows: rows.start + top..rows.start + bottom }
    }
}

/// Whether some blocks of the z-buffer have a pixel that is not nearer than `inv_depth`. `in_last` masks the last block.
#[inline(always)]
fn has_farther<S: Simd>(simd: S, blocks: &[[f32; 8]], in_last: u64, inv_depth: f32) -> bool {
    let Some((last, whole)) = blocks.split_last() else { return false };
    let mut farther = f32x8::load_array_ref(simd, last).simd_le(inv_depth).to_bitmask() & in_last;
    for block in whole {
        farther |= f32x8::load_array_ref(simd, block).simd_le(inv_depth).to_bitmask();
    }
    farther != 0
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
