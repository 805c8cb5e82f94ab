//! Materials: a solid colour or a texture, with the table that lights it.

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

/// A texture and its material. A solid colour is a texture of one texel.
#[derive(Clone, Copy)]
pub struct MeshSurface<'a> {
    pub texture: &'a Texture,
    pub material: &'a Material,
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
}
