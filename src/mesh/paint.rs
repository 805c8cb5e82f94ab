//! From a covered pixel to its colour: the depth test, the texel and the shade.

use crate::frame::Strip;
use crate::palette::{LightTable, Palette, SHADES, Texture, dithered};

/// A material in the colours of one scene.
#[derive(Clone, Debug)]
pub enum Paint {
    /// One colour at every shade.
    Plain([u8; SHADES]),
    Picture(Box<LightTable>),
}

impl Paint {
    pub fn new(material: &Texture, palette: &Palette) -> Self {
        if material.swatches.len() == 1 && material.hole.is_none() {
            Self::Plain(palette.ramp(material.swatches[0].colour))
        } else {
            Self::Picture(palette.light_table(&material.swatches))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub texture: &'a Texture,
    pub paint: &'a Paint,
}

impl Brush<'_> {
    /// Draws one pixel, unless something nearer is there or the texture has a hole.
    #[inline(always)]
    pub fn plot(self, strip: &mut Strip, x: usize, y: usize, [nearness, shade, u, v]: [f32; 4]) {
        let (pixel, stored) = strip.pixel(x, y);
        if nearness <= *stored {
            return;
        }
        let depth = nearness.recip();
        let shade = dithered(shade * depth, x, y);
        *pixel = match self.paint {
            Paint::Plain(ramp) => ramp[shade % SHADES],
            Paint::Picture(table) => {
                let index = |at: f32, size: usize| (((at - at.floor()) * size as f32) as usize).min(size - 1);
                let texel = self.texture.column(index(u * depth, self.texture.width))
                    [index(v * depth, self.texture.height)];
                if Some(texel) == self.texture.hole {
                    return;
                }
                table[shade][usize::from(texel)]
            }
        };
        *stored = nearness;
    }
}
