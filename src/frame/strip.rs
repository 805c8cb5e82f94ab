//! The columns of a frame that one thread is drawing.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*, u8x16, u64x2};

use super::Twin;
use crate::view::{Footprint, Rect};

pub struct Strip<'a> {
    /// In the frame's numbering, which every method here uses too.
    pub columns: Range<usize>,
    pub height: usize,
    pub pitch: usize,
    pub pixels: &'a mut [u8],
    /// Laid out like `pixels`, but filled in only where a prop may need it.
    pub nearness: &'a mut [f32],
}

impl Strip<'_> {
    /// Spare rows at the foot of every column.
    pub const OVERRUN: usize = 32;

    pub fn rect(&self) -> Rect {
        Rect { columns: self.columns.clone(), rows: 0..self.height }
    }

    #[inline(always)]
    fn span_of(&self, x: usize) -> Range<usize> {
        let start = (x - self.columns.start) * self.pitch;
        start..start + self.pitch
    }

    /// One column's palette indices and nearness, spare rows included.
    #[inline(always)]
    pub fn column(&mut self, x: usize) -> (&mut [u8], &mut [f32]) {
        let span = self.span_of(x);
        (&mut self.pixels[span.clone()], &mut self.nearness[span])
    }

    /// One column's palette indices, spare rows included.
    #[inline(always)]
    pub fn pixels(&mut self, x: usize) -> &mut [u8] {
        let span = self.span_of(x);
        &mut self.pixels[span]
    }

    /// Rows `8 * block` and the seven below it, in one column.
    #[inline(always)]
    pub fn block(&mut self, x: usize, block: usize) -> Block<'_> {
        let at = (x - self.columns.start) * (self.pitch / 8) + block;
        Block {
            pixels: &mut self.pixels.as_chunks_mut().0[at],
            nearness: &mut self.nearness.as_chunks_mut().0[at],
        }
    }

    /// Some blocks of eight rows in one column.
    #[inline(always)]
    pub fn blocks(&mut self, x: usize, blocks: Range<usize>) -> impl Iterator<Item = Block<'_>> {
        let start = (x - self.columns.start) * self.pitch / 8;
        let span = start + blocks.start..start + blocks.end;
        let pixels = &mut self.pixels.as_chunks_mut().0[span.clone()];
        let nearness = &mut self.nearness.as_chunks_mut().0[span];
        pixels.iter_mut().zip(nearness).map(|(pixels, nearness)| Block { pixels, nearness })
    }

    pub fn clear_depth(&mut self, rect: &Rect) {
        for x in rect.columns.clone() {
            self.column(x).1[rect.rows.clone()].fill(0.0);
        }
    }

    /// Whether every pixel of a footprint already shows something nearer. The plain path never asks.
    ///
    /// This reads the depth buffer itself. It stops at the first open pixel, and
    /// at worst costs far less than drawing there would, so no coarse copy is kept.
    #[inline]
    pub fn hides(&self, twin: Twin, footprint: &Footprint) -> bool {
        let Twin::Tuned(level) = twin else { return false };
        dispatch!(level, simd => self.is_nearer_than(simd, &footprint.rect, footprint.nearness))
    }

    #[inline(always)]
    fn is_nearer_than<S: Simd>(&self, simd: S, rect: &Rect, nearness: f32) -> bool {
        let (whole, rest) = (rect.rows.len() / 8, rect.rows.len() % 8);
        for x in rect.columns.clone() {
            let start = self.span_of(x).start + rect.rows.start;
            let blocks = self.nearness[start..start + whole * 8 + 8].as_chunks::<8>().0;
            let mut open =
                f32x8::from_slice(simd, &blocks[whole]).simd_le(nearness).to_bitmask() & ((1 << rest) - 1);
            for block in &blocks[..whole] {
                open |= f32x8::from_slice(simd, block).simd_le(nearness).to_bitmask();
            }
            if open != 0 {
                return false;
            }
        }
        true
    }
}

/// Eight pixels, one above the other.
pub struct Block<'a> {
    pub pixels: &'a mut [u8; 8],
    pub nearness: &'a mut [f32; 8],
}

impl Block<'_> {
    /// The depth test.
    #[inline(always)]
    pub fn is_behind<S: Simd>(&self, nearness: f32x8<S>) -> mask32x8<S> {
        nearness.simd_gt(f32x8::from_slice(nearness.simd, self.nearness))
    }

    /// Replaces the `chosen` pixels. The first byte of `colours` is its lowest.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, chosen: mask32x8<S>, colours: u64, nearness: f32x8<S>) {
        let simd = nearness.simd;
        chosen.select(nearness, f32x8::from_slice(simd, self.nearness)).store_slice(self.nearness);
        let (low, high) = chosen.to_vector().split();
        let words = low.saturating_narrow(high);
        let bytes = words.saturating_narrow(words).bitcast::<u8x16<S>>().bitcast::<u64x2<S>>()[0];
        *self.pixels = (colours & bytes | u64::from_le_bytes(*self.pixels) & !bytes).to_le_bytes();
    }
}
