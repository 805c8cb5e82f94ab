//! Materials: a solid colour or a texture, with the table that lights it.

use super::flags::MaterialFlags;
use crate::light::Paint;
use crate::palette::{Colormap, Palette, SHADES, Texture};

/// The table from a shade and a texel to an index into the scene's palette.
#[derive(Clone, Debug)]
pub enum Material {
    /// The palette index of one colour at each shade.
    Solid([u8; SHADES]),
    /// The palette index of each of a texture's colours at each shade.
    Textured(Box<Colormap>),
}

impl Material {
    pub fn new(texture: &Texture, palette: &Palette) -> Self {
        if texture.swatches.len() == 1 && texture.hole.is_none() {
            Self::Solid(palette.ramp(texture.swatches[0].colour))
        } else {
            Self::Textured(palette.colormap(&texture.swatches))
        }
    }
}

/// The alphas, out of 255, of the pixels that are drawn. Any other pixel is a hole.
#[derive(Clone, Copy)]
pub struct AlphaTest {
    /// The least alpha that passes.
    pub start: f32,
    /// Every alpha that passes is under this.
    pub end: f32,
}

/// A texture and its material. A solid colour is a texture of one texel.
#[derive(Clone, Copy)]
pub struct MeshSurface<'a> {
    pub texture: &'a Texture,
    pub material: &'a Material,
    pub flags: &'a MaterialFlags,
    /// The test that each pixel's alpha must pass, if there is one.
    pub alpha_test: Option<AlphaTest>,
    /// In true colour, this takes the place of the material's table.
    pub paint: Option<&'a Paint<'a>>,
    /// Whether the three shades may differ. If not, the tuned kernels interpolate only the first.
    pub has_coloured_light: bool,
}

impl MeshSurface<'_> {
    #[inline]
    pub fn is_textured(self) -> bool {
        matches!(self.material, Material::Textured(_))
    }

    /// Whether a pixel is left out, given its texel's number and the alpha that it has from the vertices.
    #[inline]
    pub fn fails_alpha_test(&self, paint: &Paint, texel: u8, vertex_alpha: f32) -> bool {
        let Some(test) = self.alpha_test else { return false };
        let alpha = f32::from(paint.alpha_of(texel)) * vertex_alpha;
        !(test.start..test.end).contains(&alpha)
    }
}
