//! Materials: a solid colour or a texture, with the table that lights it.

use crate::light::PropColours;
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
}

impl MeshSurface<'_> {
    #[inline]
    pub fn is_textured(self) -> bool {
        matches!(self.material, Material::Textured(_))
    }
}

/// Working memory for the materials of a mesh in coloured light.
#[derive(Default)]
pub struct FilteredMaterials {
    solid: Option<Material>,
    textured: Option<Material>,
    /// The index of the material that `textured` was last made from, while one mesh is being drawn.
    textured_index: Option<usize>,
}

impl FilteredMaterials {
    /// Forgets the materials of the mesh that was drawn before.
    #[inline]
    pub fn start_mesh(&mut self) {
        self.textured_index = None;
    }

    /// A mesh's material number `index`, as it is in coloured light.
    pub fn material(&mut self, colours: &PropColours, index: usize, surface: MeshSurface) -> &Material {
        match surface.material {
            Material::Solid(ramp) => self.solid.insert(Material::Solid(colours.ramp(ramp))),
            Material::Textured(colormap) => {
                let filtered = self.textured.get_or_insert_with(|| surface.material.clone());
                if self.textured_index != Some(index)
                    && let Material::Textured(filtered_colormap) = filtered
                {
                    colours.colormap(colormap, surface.texture.colours, filtered_colormap);
                    self.textured_index = Some(index);
                }
                filtered
            }
        }
    }
}
