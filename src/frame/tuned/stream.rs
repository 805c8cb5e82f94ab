//! Non-temporal stores, which write pixels without caching them.
//!
//! An ordinary store first reads its cache line from memory, and pushes another
//! line out to make room. For a frame that is larger than the cache, and every byte of
//! which is replaced, both are waste. A *streaming* store does neither.
//!
//! Another core may have written those lines in the last frame, and taking them from its cache is slower still.
//!
//! With a cache of 32 MB, this makes a frame of 3840x2160 1.15 times as fast. At 1920x1080 the gain depends on what else
//! uses the cache: it was from 0.8 to 1.2 times on two threads, and from 0.9 to 1.15 on one.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "Rust has no safe streaming store"))]
#![cfg_attr(not(target_arch = "x86_64"), expect(unused, reason = "only x86-64 streams"))]

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use crate::frame::strip::TILE;
use crate::math::Rect;

/// Writes pixels. They must not be touched again until it is dropped, when a fence makes the writes visible.
///
/// It must not be leaked, nor sent to another thread.
pub struct PixelStream {
    /// Whether streaming stores are used.
    is_on: bool,
    /// A raw pointer cannot be sent to another thread, and so neither can the stream.
    not_send: PhantomData<*mut ()>,
}

impl PixelStream {
    /// Unless it `is_on`, it uses ordinary stores.
    pub fn new(is_on: bool) -> Self {
        Self { is_on, not_send: PhantomData }
    }

    /// Writes two cache lines' worth of pixels. They are streamed only if they start on a line.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, simd: S, to: &mut [u32; 32], pixels: [u32; 32]) {
        #[cfg(target_arch = "x86_64")]
        if self.is_on && to.as_ptr().addr().is_multiple_of(64) && simd.level().as_avx2().is_some() {
            use std::arch::x86_64::{__m256i, _mm256_stream_si256};
            let (destinations, _) = to.as_chunks_mut::<8>();
            let vectors: [__m256i; 4] = bytemuck::cast(pixels);
            for (destination, vector) in destinations.iter_mut().zip(vectors) {
                // SAFETY: the processor has AVX2, and the reference is valid and has been checked to be aligned.
                // The two callers, which resolve a strip, write each pixel once, read none, and drop this before they return.
                unsafe { _mm256_stream_si256(destination.as_mut_ptr().cast(), vector) };
            }
            return;
        }
        *to = pixels;
    }

    /// Writes as many of the `pixels` as there is room for.
    #[inline(always)]
    pub fn write_from<S: Simd>(&mut self, simd: S, to: &mut [u32], pixels: [u32; 32]) {
        match to.first_chunk_mut() {
            Some(whole) => self.write(simd, whole, pixels),
            None => {
                // `copy_from_slice` would be a call, and the loops round this would then keep less in registers.
                for (to, pixel) in to.iter_mut().zip(pixels) {
                    *to = pixel;
                }
            }
        }
    }

    /// Fills what is outside `drawn` in the `rows` of one band of tiles, which start at column `left` of the frame. Returns
    /// the part of each row that is left.
    #[inline(always)]
    pub fn fill_around<S: Simd>(
        &mut self,
        simd: S,
        rows: &mut [&mut [u32]],
        band: usize,
        drawn: &Rect,
        left: usize,
        background: u32,
    ) -> Range<usize> {
        let is_drawn = drawn.rows.contains(&(band * TILE)) && !drawn.is_empty();
        let shown = if is_drawn { drawn.columns.start - left..drawn.columns.end - left } else { 0..0 };
        if shown.len() < rows[0].len() {
            for row in rows {
                self.fill(simd, &mut row[..shown.start], background);
                self.fill(simd, &mut row[shown.end..], background);
            }
        }
        shown
    }

    /// Gives some pixels one colour.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, pixels: &mut [u32], colour: u32) {
        // Built from vectors, so that it is stored as vectors.
        let filled_run = bytemuck::cast([*u32x16::splat(simd, colour); 2]);
        let (runs, rest) = pixels.as_chunks_mut();
        for run in runs {
            self.write(simd, run, filled_run);
        }
        rest.fill(colour);
    }
}

impl Drop for PixelStream {
    fn drop(&mut self) {
        // SAFETY: every x86-64 processor has SSE.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
