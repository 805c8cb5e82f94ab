//! A picture in true colour, for overlays and for making textures.

use image::RgbaImage;

use super::framebuffer::SizeError;
use crate::palette::{Rgba, Texture, is_opaque};

/// A picture in true colour. It comes from [`load::picture`](crate::load::picture), or from a function.
///
/// As the texture of a sprite, a see-through wall or a mesh, it is blended with what is behind it by its alpha.
///
/// ```
/// use finesine::Picture;
///
/// let house = Picture::from_fn(64, 64, |_| [200, 160, 90, 255])?;
/// let windows = Picture::from_fn(64, 64, |[x, _]| if x % 32 < 8 { [255; 4] } else { [0, 0, 0, 255] })?;
/// let texture = finesine::load::built_in().add_texture(&house.with_glow(&windows)?);
/// # Ok::<(), finesine::SizeError>(())
/// ```
#[derive(Clone)]
#[doc(alias("image", "bitmap"))]
pub struct Picture {
    pub(crate) image: RgbaImage,
    /// The glow of each pixel, row by row from the top. The list is empty if the picture does not glow.
    glows: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn new(image: RgbaImage) -> Self {
        Self { image, glows: Vec::new() }
    }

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
        Ok(Self::new(RgbaImage::from_fn(width as u32, height as u32, rgba)))
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [usize; 2] {
        [self.image.width() as usize, self.image.height() as usize]
    }

    /// The red, green, blue and alpha of the pixel at `[x, y]` from the top left. `None` outside the picture.
    #[doc(alias = "get_pixel")]
    pub fn pixel(&self, [x, y]: [usize; 2]) -> Option<[u8; 4]> {
        let [width, height] = self.size();
        if x < width && y < height { Some(self.pixels()[y * width + x]) } else { None }
    }

    /// The same picture with hard edges: a pixel whose alpha is under a half is a hole, and any other is opaque. Such a
    /// texture is faster to draw.
    #[must_use]
    #[doc(alias = "alpha test", alias = "masked")]
    pub fn cut_out(mut self) -> Self {
        for pixel in self.image.pixels_mut() {
            pixel[3] = if is_opaque(pixel.0) { u8::MAX } else { 0 };
        }
        self
    }

    /// The same picture, which as a texture is at full brightness even in the dark.
    #[must_use]
    #[doc(alias = "emissive", alias = "fullbright")]
    pub fn glowing(self) -> Self {
        Self { glows: vec![[u8::MAX; 3]; self.pixels().len()], ..self }
    }

    /// The same picture, which as a texture glows where a `mask` is white, and not where that is black or transparent.
    /// A pixel's light is at least the mask's brightest channel there.
    ///
    /// # Errors
    /// If the mask is not the same size.
    #[doc(alias = "brightmap", alias = "emission map")]
    pub fn with_glow(self, mask: &Self) -> Result<Self, SizeError> {
        if mask.size() != self.size() {
            let [width, height] = self.size();
            let [mask_width, mask_height] = mask.size();
            return Err(SizeError(format!(
                "a glow mask must be the size of its picture, {width}x{height}, but this is {mask_width}x{mask_height}"
            )));
        }
        let glow_of = |&[red, green, blue, alpha]: &Rgba| {
            let brightest = red.max(green).max(blue);
            [(u16::from(brightest) * u16::from(alpha) / 255) as u8; 3]
        };
        Ok(Self { glows: mask.pixels().iter().map(glow_of).collect(), ..self })
    }

    /// The red, green, blue and alpha of each pixel, row by row from the top.
    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.image.as_raw().as_chunks().0
    }

    /// Whether it has partial alpha, or glows.
    pub(crate) fn is_soft(&self) -> bool {
        Texture::is_soft(self.pixels(), &self.glows)
    }

    pub(crate) fn to_texture(&self) -> Texture {
        let [width, height] = self.size();
        Texture::from_soft_rgba(width, height, self.pixels(), &self.glows, &[])
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}x{})", self.image.width(), self.image.height())
    }
}
