//! One screen column of a wall, a sprite or the sky, ready to draw.

use std::ops::Range;

use crate::palette::{Colormap, SHADES, Texture};

#[derive(Clone)]
pub struct Column<'a> {
    /// The screen column, and the screen rows to draw.
    pub x: usize,
    pub rows: Range<usize>,
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// The row of the colormap, before point lights.
    pub shade: usize,
    /// The column of the texture.
    pub u: usize,
    /// The texel row at the first pixel, in Q16.16. It is less than the texture's height.
    pub position: u32,
    /// Texel rows per pixel, in Q16.16. It is less than the texture's height.
    pub step: u32,
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn texels(&self) -> &'a [u8] {
        &self.texture.column(self.u)[..self.texture.height]
    }

    /// Its row of the colormap.
    #[inline(always)]
    pub fn light(&self) -> &'a [u8; 256] {
        &self.colormap[self.shade % SHADES]
    }
}

/// A column of one shade, with no z-buffer. `light` is its row of the colormap.
#[inline(always)]
pub fn draw_texels(pixels: &mut [u8], texels: &[u8], light: &[u8; 256], mut position: u32, step: u32) {
    let height = (texels.len() as u32) << 16;
    for pixel in pixels {
        *pixel = light[usize::from(texels[(position >> 16) as usize])];
        position += step;
        if position >= height {
            position -= height;
        }
    }
}
