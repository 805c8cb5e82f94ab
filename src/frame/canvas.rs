//! Text, pictures and lines over finished pixels. These are true colours, and not the palette's.

use glam::{I64Vec2, IVec2, USizeVec2, Vec2};

use super::font::Font;
use super::framebuffer::{Frame, SizeError};
use super::picture::Picture;
use crate::math::Rect;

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

    /// The distance from one line of text to the next at scale 1, in pixels.
    const LINE_HEIGHT: i64 = Self::LETTER as i64 + 2;

    /// A canvas on `0x00RRGGBB` pixels, row by row from the top.
    ///
    /// # Errors
    /// If they are not whole rows of that width, or no [`Frame`] could have their size.
    pub fn new(pixels: &'a mut [u32], width: usize) -> Result<Self, SizeError> {
        let height = SizeError::rows(pixels.len(), width)?;
        Ok(Self { pixels, size: [width as i32, height as i32] })
    }

    /// The width and height of the canvas.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// Calls `change` on each pixel of a rectangle, clipped to the canvas.
    fn change_rect(
        &mut self,
        corner: impl Into<I64Vec2>,
        size: impl Into<I64Vec2>,
        change: impl Fn(&mut u32),
    ) {
        let corner: I64Vec2 = corner.into();
        let size = size.into().max(I64Vec2::ZERO);
        let canvas_size = IVec2::from(self.size).as_i64vec2();
        let min = corner.clamp(I64Vec2::ZERO, canvas_size);
        let max = (corner + size).clamp(I64Vec2::ZERO, canvas_size);

        for y in min.y as usize..max.y as usize {
            let row = &mut self.pixels[y * canvas_size.x as usize..];
            for pixel in &mut row[min.x as usize..max.x as usize] {
                change(pixel);
            }
        }
    }

    /// Fills a rectangle, given by its top left corner and its size.
    pub fn fill(&mut self, corner: [i32; 2], size: [i32; 2], colour: u32) {
        self.change_rect(corner.map(i64::from), size.map(i64::from), |pixel| *pixel = colour);
    }

    /// Copies in rows of pixels, which must fit.
    pub(crate) fn paste(&mut self, pixels: &[u32], width: usize, [left, top]: [usize; 2]) {
        let canvas_rows = self.pixels.chunks_mut(self.size[0] as usize).skip(top);
        for (row, canvas_row) in pixels.chunks(width).zip(canvas_rows) {
            canvas_row[left..][..width].copy_from_slice(row);
        }
    }

    /// Dims a rectangle to a quarter, so that anything bright can be read against it.
    pub fn darken(&mut self, corner: [i32; 2], size: [i32; 2]) {
        self.change_rect(corner.map(i64::from), size.map(i64::from), |pixel| {
            *pixel = *pixel >> 2 & 0x3f_3f_3f
        });
    }

    /// Writes lines of ASCII from a top left corner, `scale` times their own size. Other letters show as `?`.
    pub fn text(&mut self, text: &str, corner: [i32; 2], scale: u16, colour: u32) {
        let glyphs = &font8x8::legacy::BASIC_LEGACY;
        let corner = IVec2::from(corner).as_i64vec2();
        let scale = i64::from(scale);
        for (row, line) in (0..).zip(text.lines()) {
            for (column, letter) in (0..).zip(line.chars()) {
                let glyph = glyphs.get(letter as usize).unwrap_or(&glyphs[usize::from(b'?')]);
                let offset = I64Vec2::new(column * i64::from(Self::LETTER), row * Self::LINE_HEIGHT);
                self.glyph(*glyph, corner + offset * scale, scale, colour);
            }
        }
    }

    /// Draws one character. It has a byte for each row, whose lowest bit is the leftmost dot.
    fn glyph(&mut self, rows: [u8; 8], corner: I64Vec2, scale: i64, colour: u32) {
        for (y, row) in (0..).zip(rows) {
            // Each run of set bits is one rectangle.
            let mut dots = u32::from(row);
            while dots != 0 {
                let x = dots.trailing_zeros();
                let length = (dots >> x).trailing_ones();
                let run_corner = corner + I64Vec2::new(x.into(), y) * scale;
                let run_size = [i64::from(length) * scale, scale];
                self.change_rect(run_corner, run_size, |pixel| *pixel = colour);
                dots &= u32::MAX << (x + length);
            }
        }
    }

    /// Writes lines of text in a `font` from a top left corner, `scale` times their own size.
    ///
    /// The font's colours are multiplied by `colour`, so `0xff_ff_ff` keeps them. A letter that it lacks is left blank.
    pub fn text_in(&mut self, font: &Font, text: &str, corner: [i32; 2], scale: u16, colour: u32) {
        let corner = IVec2::from(corner).as_i64vec2();
        let cell_size = USizeVec2::from(font.cell_size).as_i64vec2();
        for (row, line) in (0..).zip(text.lines()) {
            for (column, letter) in (0..).zip(line.chars()) {
                let Some(cell) = font.cell_of(letter) else { continue };
                let offset = I64Vec2::new(column, row) * cell_size * i64::from(scale);
                self.blit(&font.picture, &cell, corner + offset, scale, colour);
            }
        }
    }

    /// Draws a picture from a top left corner, `scale` times its own size, blended by its alpha.
    pub fn picture(&mut self, picture: &Picture, corner: [i32; 2], scale: u16) {
        self.picture_part(picture, [0, 0], picture.size(), corner, scale);
    }

    /// As [`Canvas::picture`], for the rectangle of a picture that has its top left pixel at `from`, and this `size`.
    /// Whatever part of that is outside the picture is left out.
    #[doc(alias = "atlas", alias = "blit", alias = "sub-image")]
    pub fn picture_part(
        &mut self,
        picture: &Picture,
        from: [usize; 2],
        size: [usize; 2],
        corner: [i32; 2],
        scale: u16,
    ) {
        const WHITE: u32 = 0xff_ff_ff;
        let range = |axis: usize| from[axis]..from[axis].saturating_add(size[axis]).min(picture.size()[axis]);
        let part = Rect { columns: range(0), rows: range(1) };
        self.blit(picture, &part, IVec2::from(corner).as_i64vec2(), scale, WHITE);
    }

    /// Draws a `part` of a picture, with its colours multiplied by a `tint`.
    fn blit(&mut self, picture: &Picture, part: &Rect, corner: I64Vec2, scale: u16, tint: u32) {
        let scale = i64::from(scale);
        for (row, y) in (0..).zip(part.rows.clone()) {
            for (column, x) in (0..).zip(part.columns.clone()) {
                let Some(rgba @ [.., 1..=u8::MAX]) = picture.pixel([x, y]) else { continue };
                let rgba = tinted(rgba, tint);
                let position = corner + I64Vec2::new(column, row) * scale;
                self.change_rect(position, [scale; 2], |pixel| *pixel = blend_over(*pixel, rgba));
            }
        }
    }

    /// Draws a line, `width` pixels thick.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], width: u16, colour: u32) {
        let from = Vec2::from(from);
        let to = Vec2::from(to);
        let width = i64::from(width);

        // The loop steps along the longer axis, over the part of the line that is on the canvas.
        let axis = (to - from).abs().max_position();
        let low = from[axis].min(to[axis]);
        let high = from[axis].max(to[axis]);
        let first_step = low.ceil().max(0.0) as i32;
        let end_step = self.size[axis].min((high + 1.0) as i32);
        for step in first_step..end_step {
            let fraction = (step as f32 - from[axis]) / (to[axis] - from[axis]);
            let centre = from.lerp(to, fraction).round();
            if centre.is_finite() {
                let corner = centre.as_ivec2().as_i64vec2() - width / 2;
                self.change_rect(corner, [width; 2], |pixel| *pixel = colour);
            }
        }
    }
}

/// Multiplies a colour by a `0x00RRGGBB` tint.
fn tinted([red, green, blue, alpha]: [u8; 4], tint: u32) -> [u8; 4] {
    let multiply = |channel: u8, factor: u8| (u32::from(channel) * u32::from(factor) / 255) as u8;
    let [_, tint_red, tint_green, tint_blue] = tint.to_be_bytes();
    [multiply(red, tint_red), multiply(green, tint_green), multiply(blue, tint_blue), alpha]
}

/// Lays a colour over a `0x00RRGGBB` pixel. Each channel is rounded to the nearest value.
#[inline]
fn blend_over(pixel: u32, [red, green, blue, alpha]: [u8; 4]) -> u32 {
    let mix = |old: u8, new: u8| {
        let sum = u32::from(old) * u32::from(255 - alpha) + u32::from(new) * u32::from(alpha);
        ((sum + 127) / 255) as u8
    };
    let [_, old_red, old_green, old_blue] = pixel.to_be_bytes();
    u32::from_be_bytes([0, mix(old_red, red), mix(old_green, green), mix(old_blue, blue)])
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Canvas({}x{})", self.size[0], self.size[1])
    }
}

impl Frame {
    /// A canvas for drawing over the frame's pixels.
    pub fn canvas(&mut self) -> Canvas<'_> {
        let size = [self.width as i32, self.height as i32];
        let (pixels, _) = self.parts();
        Canvas { pixels, size }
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
