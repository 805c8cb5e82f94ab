//! Text, pictures and lines over finished pixels. These are true colours, and not the palette's.

use glam::{I64Vec2, IVec2, Vec2};
use image::RgbaImage;

use super::{Frame, SizeError};
use crate::palette::Texture;

/// A picture in true colour. It comes from [`load::picture`](crate::load::picture), or from a function.
#[derive(Clone)]
#[doc(alias("image", "bitmap"))]
pub struct Picture(pub(crate) RgbaImage);

impl Picture {
    /// A picture in which each pixel has the red, green, blue and alpha that `pixel` gives for its `[x, y]`.
    ///
    /// # Errors
    /// If a side is 0 or over [`Frame::MAX_SIDE`].
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut([usize; 2]) -> [u8; 4],
    ) -> Result<Self, SizeError> {
        SizeError::check("picture", width, height)?;
        let rgba = |x, y| pixel([x as usize, y as usize]).into();
        Ok(Self(RgbaImage::from_fn(width as u32, height as u32, rgba)))
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.0.width() as usize, self.0.height() as usize]
    }

    /// Row by row from the top.
    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.0.as_raw().as_chunks().0
    }

    pub(crate) fn to_texture(&self) -> Texture {
        Texture::from_rgba(self.size()[0], self.size()[1], self.pixels())
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}x{})", self.0.width(), self.0.height())
    }
}

/// A 2D drawing surface for overlays, on the pixels of a [`Frame`], a window or your own buffer. Drawing is clipped.
///
/// ```
/// let mut frame = finesine::Frame::new(320, 200)?;
/// let mut canvas = frame.canvas();
/// canvas.darken([0, 0], [320, 24]);
/// canvas.text("Score 7", [4, 4], 2, 0xff_d0_40);
/// assert!(frame.pixels().contains(&0xff_d0_40));
/// # Ok::<(), finesine::SizeError>(())
/// ```
#[doc(alias("overlay", "HUD", "surface"))]
pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    size: [i32; 2],
}

impl<'a> Canvas<'a> {
    /// The width and height of a character at scale 1, in pixels.
    pub const LETTER: i32 = 8;

    /// A canvas on `0x00RRGGBB` pixels, row by row from the top.
    ///
    /// # Errors
    /// If they are not whole rows of that width, or no [`Frame`] could have their size.
    pub fn new(pixels: &'a mut [u32], width: usize) -> Result<Self, SizeError> {
        let height = SizeError::rows(pixels.len(), width)?;
        Ok(Self { pixels, size: [width as i32, height as i32] })
    }

    /// Its width and height.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// Calls `change` on each pixel of a rectangle, clipped to the canvas.
    fn each(&mut self, corner: impl Into<I64Vec2>, size: impl Into<I64Vec2>, change: impl Fn(&mut u32)) {
        let (corner, limit) = (corner.into(), IVec2::from(self.size).as_i64vec2());
        let corners = [corner, corner + size.into().max(I64Vec2::ZERO)];
        let [min, max] = corners.map(|corner| corner.clamp(I64Vec2::ZERO, limit));
        let columns = min.x as usize..max.x as usize;
        for y in min.y as usize..max.y as usize {
            self.pixels[y * limit.x as usize..][columns.clone()].iter_mut().for_each(&change);
        }
    }

    /// Fills a rectangle, given by its top left corner and its size.
    pub fn fill(&mut self, corner: [i32; 2], size: [i32; 2], colour: u32) {
        self.each(corner.map(i64::from), size.map(i64::from), |pixel| *pixel = colour);
    }

    /// Copies in rows of pixels, which must fit.
    pub(crate) fn paste(&mut self, pixels: &[u32], width: usize, [left, top]: [usize; 2]) {
        for (row, own) in pixels.chunks(width).zip(self.pixels.chunks_mut(self.size[0] as usize).skip(top)) {
            own[left..][..width].copy_from_slice(row);
        }
    }

    /// Dims a rectangle to a quarter, so that anything bright can be read against it.
    pub fn darken(&mut self, corner: [i32; 2], size: [i32; 2]) {
        self.each(corner.map(i64::from), size.map(i64::from), |pixel| *pixel = *pixel >> 2 & 0x3f_3f_3f);
    }

    /// Writes lines of ASCII from a top left corner, `scale` times their own size. Other letters show as `?`.
    pub fn text(&mut self, text: &str, corner: [i32; 2], scale: u16, colour: u32) {
        let (glyphs, side) = (&font8x8::legacy::BASIC_LEGACY, i64::from(Self::LETTER));
        let (corner, scale) = (IVec2::from(corner).as_i64vec2(), i64::from(scale));
        for (row, line) in (0..).zip(text.lines()) {
            for (column, letter) in (0..).zip(line.chars()) {
                let glyph = glyphs.get(letter as usize).unwrap_or(&glyphs[usize::from(b'?')]);
                for (y, mut dots) in (0..).zip(glyph.map(u32::from)) {
                    // Each run of set bits is one rectangle.
                    while dots != 0 {
                        let (x, length) =
                            (dots.trailing_zeros(), (dots >> dots.trailing_zeros()).trailing_ones());
                        let offset = I64Vec2::new(column * side + i64::from(x), row * (side + 2) + y);
                        self.each(corner + offset * scale, [i64::from(length) * scale, scale], |pixel| {
                            *pixel = colour
                        });
                        dots &= u32::MAX << (x + length);
                    }
                }
            }
        }
    }

    /// Draws a picture from a top left corner, `scale` times its own size, blended by its alpha.
    pub fn picture(&mut self, picture: &Picture, corner: [i32; 2], scale: u16) {
        let (corner, scale) = (IVec2::from(corner).as_i64vec2(), i64::from(scale));
        let pixels = picture.0.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        for (x, y, &image::Rgba([red, green, blue, alpha])) in pixels {
            let mix = |old: u8, new: u8| {
                ((u32::from(old) * u32::from(!alpha) + u32::from(new) * u32::from(alpha) + 127) / 255) as u8
            };
            self.each(corner + I64Vec2::new(x.into(), y.into()) * scale, [scale; 2], |pixel| {
                let [_, old @ ..] = pixel.to_be_bytes();
                *pixel = u32::from_be_bytes([0, mix(old[0], red), mix(old[1], green), mix(old[2], blue)]);
            });
        }
    }

    /// Draws a line, `width` pixels thick.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], width: u16, colour: u32) {
        // It steps along the longer axis, over the part of it that is on the canvas.
        let (from, to, width) = (Vec2::from(from), Vec2::from(to), i64::from(width));
        let axis = (to - from).abs().max_position();
        let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
        for step in low.ceil().max(0.0) as i32..self.size[axis].min((high + 1.0) as i32) {
            let at = from.lerp(to, (step as f32 - from[axis]) / (to[axis] - from[axis])).round();
            if at.is_finite() {
                self.each(at.as_ivec2().as_i64vec2() - width / 2, [width; 2], |pixel| *pixel = colour);
            }
        }
    }
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Canvas({}x{})", self.size[0], self.size[1])
    }
}

impl Frame {
    /// A canvas for drawing over the frame's pixels.
    pub fn canvas(&mut self) -> Canvas<'_> {
        Canvas { size: [self.width as i32, self.height as i32], pixels: self.parts().0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_enlarged_blended_and_cut_off() {
        let picture = Picture::from_fn(2, 1, |[x, _]| [[255, 0, 0, 255], [0, 0, 255, 51]][x]).unwrap();
        let mut pixels = [0x00_64_00; 8];
        let mut canvas = Canvas::new(&mut pixels, 4).unwrap();
        canvas.picture(&picture, [-1, 1], 2);
        canvas.text("far away", [i32::MAX, i32::MIN], u16::MAX, 1);
        canvas.line([f32::NAN, 0.0], [1e30, -1e30], 3, 1);
        assert_eq!(pixels[3..], [0x00_64_00, 0xff_00_00, 0x00_50_33, 0x00_50_33, 0x00_64_00]);
    }
}
