//! Pixels and depth.
//!
//! A frame is drawn in vertical [`Strip`]s, which fit the cache and can be drawn by different threads. A strip holds
//! palette indices *column by column*, because walls and sprites are drawn as columns, and each is then one run of
//! bytes. While the strip is still in the cache, [`resolve()`] turns it into the rows of colours that a window needs.
//!
//! The z-buffer holds 1 / depth, which the code calls `inv_depth`. Depth is measured along the view axis. Its inverse
//! is linear across any flat surface on the screen, a larger value is nearer, and 0 is the sky.

mod canvas;
mod composite;
mod resolve;
mod settings;
mod strip;
mod translucent;
pub(crate) mod tuned;

use std::fmt;

use crate::math::tuned::{SimdLevel, dispatch};

pub use canvas::{Canvas, Picture};
pub(crate) use composite::{Compositor, Offscreen};
pub(crate) use resolve::ResolveTarget;
pub(crate) use settings::RenderSettings;
pub(crate) use strip::{Fragment, Strip};

/// The side of the squares of pixels that the tuned kernels transpose.
pub(crate) const TILE: usize = 16;

/// Turns a strip's palette indices into colours.
#[inline(never)]
pub(crate) fn resolve(kernels: KernelSet, strip: &mut Strip, target: ResolveTarget) {
    match kernels {
        KernelSet::Plain => resolve::resolve_plain(strip, target),
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::resolve_tuned(simd, strip, target))
        }
    }
}

/// Which inner loops run: the plain ones, or the tuned ones for some level of SIMD instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum KernelSet {
    Plain,
    Tuned(SimdLevel),
}

impl KernelSet {
    /// Runs simple loops. With the tuned kernels, the compiler may use their SIMD instructions in what is inlined here.
    #[inline(always)]
    pub fn vectorise<T>(self, loops: impl FnOnce() -> T) -> T {
        match self {
            Self::Plain => loops(),
            Self::Tuned(level) => dispatch!(level, _simd => loops()),
        }
    }

    /// The tuned kernels at every SIMD level that this processor has.
    #[cfg(test)]
    pub fn all_tuned() -> Vec<Self> {
        SimdLevel::available().into_iter().map(Self::Tuned).collect()
    }
}

/// A framebuffer for a [`Renderer`](crate::Renderer) to draw into. Make it once and reuse it.
#[derive(Clone)]
#[doc(alias("framebuffer", "render target"))]
pub struct Frame {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Laid out like a [`Strip`]'s. Empty unless the caller asked for depth.
    pub(crate) z_buffer: Vec<f32>,
    /// The pixels, preceded by `padding` unused ones so that they start on a cache line.
    store: Vec<u32>,
    padding: usize,
}

impl Frame {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 8192;

    /// A black frame.
    ///
    /// # Errors
    /// If a side is 0 or over [`Frame::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        SizeError::check("frame", width, height)?;
        let mut store = vec![0u32; width * height + 15];
        let padding = store.as_ptr().align_offset(64).min(15);
        store.truncate(padding + width * height);
        Ok(Self { width, height, z_buffer: Vec::new(), store, padding })
    }

    /// The same frame, but one that keeps every pixel's [`depth`](Self::depth), at some cost in speed.
    #[must_use]
    pub fn with_depth(self) -> Self {
        Self { z_buffer: vec![0.0; self.width * Strip::pitch_for(self.height)], ..self }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The picture as `0x00RRGGBB`, row by row from the top.
    pub fn pixels(&self) -> &[u32] {
        &self.store[self.padding..]
    }

    /// The pixels, and the z-buffer, which is empty unless depth is kept.
    pub(crate) fn parts(&mut self) -> (&mut [u32], &mut [f32]) {
        (&mut self.store[self.padding..], &mut self.z_buffer)
    }

    /// The picture as red, green and blue bytes, row by row from the top.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels().iter().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8)).collect()
    }

    /// A pixel's depth along the view axis, in world units; infinite for sky and background.
    ///
    /// `None` outside the frame, or unless it was made [`with_depth`](Self::with_depth).
    pub fn depth(&self, x: usize, y: usize) -> Option<f32> {
        let inside = x < self.width && y < self.height && !self.z_buffer.is_empty();
        inside.then(|| self.z_buffer[x * Strip::pitch_for(self.height) + y].recip())
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Frame({}x{})", self.width, self.height)
    }
}

/// A size that no [`Frame`] can have, or a [`Picture`] of the wrong size for its use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeError(pub(crate) String);

impl SizeError {
    pub(crate) fn check(what: &str, width: usize, height: usize) -> Result<(), Self> {
        let fits = [width, height].iter().all(|side| (1..=Frame::MAX_SIDE).contains(side));
        fits.then_some(()).ok_or_else(|| {
            Self(format!("a {what} cannot be {width}x{height}: each side must be 1 to {}", Frame::MAX_SIDE))
        })
    }

    /// The height of a frame with this many pixels and this width.
    pub(crate) fn rows(pixels: usize, width: usize) -> Result<usize, Self> {
        if !pixels.is_multiple_of(width) {
            return Err(Self(format!("{pixels} pixels are not a whole number of rows of {width}")));
        }
        Self::check("frame", width, pixels / width.max(1)).map(|()| pixels / width)
    }
}

impl fmt::Display for SizeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SizeError {}
