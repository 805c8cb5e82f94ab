//! One screen column of a wall, a sprite or the sky, ready to draw.

use std::ops::Range;

use crate::frame::Strip;
use crate::palette::{Colormap, Filter, IDENTITY_COLORMAP, SHADES, Texture};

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

    /// If a learner has hooked [`draw_texels`], erases the column and lets their function draw it.
    pub fn redraw_if_hooked<'f>(&self, strip: &mut Strip, light_at: impl Fn(usize) -> (usize, &'f Filter)) {
        let Some(hook) = strip.overrides.hooks.column else { return };
        let pixels = &mut strip.pixels(self.x)[self.rows.clone()];
        pixels.fill(0);
        // A hook takes one shade, so point lights are applied to the texels that it chose.
        let has_one_shade = self.rows.clone().all(|y| light_at(y).0 == self.shade);
        hook(
            pixels,
            self.texels(),
            if has_one_shade { self.light() } else { &IDENTITY_COLORMAP[0] },
            self.position,
            self.step,
        );
        for (y, pixel) in self.rows.clone().zip(pixels) {
            let (shade, filter) = light_at(y);
            *pixel = filter
                [usize::from(if has_one_shade { *pixel } else { self.colormap[shade][usize::from(*pixel)] })];
        }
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
