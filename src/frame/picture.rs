//! A picture in true colour, for overlays and for making textures.

use image::RgbaImage;

use super::framebuffer::SizeError;
use crate::palette::Texture;

/// A picture in true colour. It comes from [`load::picture`](crate::load::picture), or from a function.
#[derive(Clone)]
#[doc(alias("image", "bitmap"))]
pub struct Picture(pub(crate) RgbaImage);

impl Picture {
    /// A picture in which each pixel has the red, green, blue and alpha that `pixel` gives for its `[x, y]`.
    ///
    /// # Errors
    /// If a side is 0 or over [`Frame::MAX_SIDE`](crate::Frame::MAX_SIDE).
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut([usize; 2]) -> [u8; 4],
    ) -> Result<Self, SizeError> {
        SizeError::check("picture", width, height)?;
        let rgba = |x, y| pixel([x as usize, y as usize]).into();
        Ok(Self(RgbaImage::from_fn(width as u32, height as u32, rgba)))
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [usize; 2] {
        [self.0.width() as usize, self.0.height() as usize]
    }

    /// The red, green, blue and alpha of each pixel, row by row from the top.
    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.0.as_raw().as_chunks().0
    }

    pub(crate) fn to_texture(&self) -> Texture {
        let [width, height] = self.size();
        Texture::from_rgba(width, height, self.pixels())
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}x{})", self.0.width(), self.0.height())
    }
}
