//! The finished picture, as rows of colours, and the sizes that it can have.

use std::fmt;

use super::strip::{CACHE_LINE, Strip};

/// A framebuffer for a [`Renderer`](crate::Renderer) to draw into. Make it once and reuse it.
#[derive(Clone)]
#[doc(alias("framebuffer", "render target"))]
pub struct Frame {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The z-buffer, laid out like a [`Strip`]'s. It is empty unless the caller asked for depth.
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
        let most_padding = CACHE_LINE / size_of::<u32>() - 1;
        let mut store = vec![0u32; width * height + most_padding];
        let padding = store.as_ptr().align_offset(CACHE_LINE).min(most_padding);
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
        let channels = |pixel: &u32| {
            let [_, red, green, blue] = pixel.to_be_bytes();
            [red, green, blue]
        };
        self.pixels().iter().flat_map(channels).collect()
    }

    /// A pixel's depth along the view axis, in world units; infinite for sky and background.
    ///
    /// `None` outside the frame, or unless it was made [`with_depth`](Self::with_depth).
    pub fn depth(&self, x: usize, y: usize) -> Option<f32> {
        if x >= self.width || y >= self.height || self.z_buffer.is_empty() {
            return None;
        }
        let inv_depth = self.z_buffer[x * Strip::pitch_for(self.height) + y];
        Some(inv_depth.recip())
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Frame({}x{})", self.width, self.height)
    }
}

/// A size that no [`Frame`] can have, or a [`Picture`](crate::Picture) of the wrong size for its use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeError(pub(crate) String);

impl SizeError {
    /// Refuses a side that is 0 or too long. The message calls the thing `what`.
    pub(crate) fn check(what: &str, width: usize, height: usize) -> Result<(), Self> {
        let allowed = 1..=Frame::MAX_SIDE;
        if allowed.contains(&width) && allowed.contains(&height) {
            return Ok(());
        }
        Err(Self(format!("a {what} cannot be {width}x{height}: each side must be 1 to {}", Frame::MAX_SIDE)))
    }

    /// The height of a frame with this many pixels and this width.
    pub(crate) fn rows(pixels: usize, width: usize) -> Result<usize, Self> {
        if !pixels.is_multiple_of(width) {
            return Err(Self(format!("{pixels} pixels are not a whole number of rows of {width}")));
        }
        let height = pixels / width.max(1);
        Self::check("frame", width, height)?;
        Ok(height)
    }
}

impl fmt::Display for SizeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SizeError {}
