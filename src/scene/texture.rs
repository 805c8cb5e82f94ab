//! Textures that a program adds or redraws, and the walls that show them.

use super::{ModelId, Scene, Shape};
use crate::frame::{Picture, SizeError};
use crate::map::{self, Side};
use crate::mesh::Material;
use crate::palette::Opacity;

/// A handle to a texture in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub(crate) TextureOwner);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOwner {
    Map(map::TextureId),
    /// The first material of this model.
    Mesh(usize),
}

/// A handle to a wall in one [`Scene`]: a `[[wall]]` or the like of its text, or else one side of one line of its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WallId(pub(crate) map::WallId);

impl Scene {
    /// Makes a texture for walls from a picture, at one world unit a pixel.
    pub fn add_texture(&mut self, picture: &Picture) -> TextureId {
        let id = self.map_or_empty_mut().add_texture(picture.to_texture(), 1.0);
        self.update_colormaps(None);
        TextureId(TextureOwner::Map(id))
    }

    /// The texture that the scene's text calls `name`, if the scene has loaded it.
    ///
    /// A scene loads the textures that it shows. If any `[[wall]]` has a `name`, it loads every `[texture.NAME]` too.
    pub fn texture_named(&self, name: &str) -> Option<TextureId> {
        self.names.textures.get(name).copied()
    }

    /// The texture of a mesh, or its first if it has several. `None` if the model has no texture.
    pub fn texture_of(&self, model: ModelId) -> Option<TextureId> {
        let Shape::Mesh(mesh) = &self.model(model).shape else { return None };
        mesh.is_textured().then_some(TextureId(TextureOwner::Mesh(model.0)))
    }

    /// A texture's width and height in pixels. `None` for an id of another scene.
    pub fn texture_size(&self, id: TextureId) -> Option<[usize; 2]> {
        let texture = match id.0 {
            TextureOwner::Map(index) => self.map_or_empty().textures.get(index as usize),
            TextureOwner::Mesh(model) => match &self.models.get(model)?.shape {
                Shape::Mesh(mesh) => mesh.materials.first(),
                Shape::Voxels(_) => None,
            },
        };
        texture.map(|texture| [texture.width, texture.height])
    }

    /// Replaces a texture's pixels, on every wall, floor, ceiling or mesh that shows it. This is quick enough to do in
    /// every frame.
    ///
    /// It never changes the palette: each pixel gets the nearest colour that is there. So give the texture's first
    /// picture the colours that the later ones will need.
    ///
    /// # Errors
    /// If the picture is not the same [size](Scene::texture_size) as the texture.
    #[doc(alias = "dynamic texture", alias = "video")]
    pub fn set_texture(&mut self, id: TextureId, picture: &Picture) -> Result<(), SizeError> {
        let [width, height] = picture.size();
        let palette = &self.colormaps().palette;
        let texture = palette.texture(width, height, picture.pixels());
        let colormap = palette.narrowed(&texture.palette_indices);
        let stored = match id.0 {
            TextureOwner::Map(index) => self.map_or_empty_mut().textures.get_mut(index as usize),
            TextureOwner::Mesh(model) => match self.models.get_mut(model).map(|model| &mut model.shape) {
                Some(Shape::Mesh(mesh)) if mesh.is_textured() => mesh.materials.first_mut(),
                _ => None,
            },
        };
        let Some(stored) = stored else { return Ok(()) };
        if [stored.width, stored.height] != [width, height] {
            let size = format!("{}x{}", stored.width, stored.height);
            return Err(SizeError(format!(
                "a picture of {width}x{height} cannot replace a texture of {size}"
            )));
        }
        *stored = texture;
        match (id.0, self.colormaps.get_mut()) {
            (TextureOwner::Map(index), Some(all)) => all.map_textures[index as usize] = colormap,
            (TextureOwner::Mesh(model), Some(all)) => {
                all.models[model].materials[0] = Material::Textured(colormap)
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Sets whether far textures and voxel models are drawn from smaller copies, which stops them shimmering.
    #[doc(alias = "level of detail", alias = "LOD")]
    pub fn set_mipmaps(&mut self, is_on: bool) {
        self.has_mipmaps = is_on;
    }

    /// The `[[wall]]`, `[[fence]]` or `[[mirror]]` that has this `name`. For a `[[portal]]`, it is the end `a`.
    pub fn wall_named(&self, name: &str) -> Option<WallId> {
        self.names.walls.get(name).copied()
    }

    /// Shows a texture on a wall: on all of a solid one, or above and below an opening. A mesh's texture has no effect.
    pub fn set_wall_texture(&mut self, wall: WallId, texture: TextureId) {
        let (sides, TextureOwner::Map(texture)) = (self.sides_of(wall), texture.0) else { return };
        let map = self.map_or_empty_mut();
        for id in sides.into_iter().filter(|_| (texture as usize) < map.data.textures.len()) {
            let line = &mut map.data.lines[id.line()];
            line.sides[id.side()].iter_mut().for_each(|side| side.show(texture, line.is_portal));
        }
    }

    /// Sets the opacity of a `[[fence]]`, from 0 to 1. NaN counts as 1. A solid wall is always opaque.
    #[doc(alias = "alpha", alias = "glass")]
    pub fn set_fence_opacity(&mut self, fence: WallId, opacity: f32) {
        for side in self.sides_of(fence) {
            self.map_or_empty_mut().lines[side.line()].opacity = Opacity::new(opacity);
        }
    }

    /// The sides of the map's lines that make up a wall.
    pub(super) fn sides_of(&self, wall: WallId) -> Vec<map::WallId> {
        let all = (0..2 * self.map_or_empty().lines.len() as u32).map(map::WallId);
        all.filter(|&side| self.wall_id(side) == Some(wall)).collect()
    }

    /// The public id of one side of a line.
    pub(crate) fn wall_id(&self, wall: map::WallId) -> Option<WallId> {
        self.map.as_ref()?.side(wall).map(|Side { leader, .. }| WallId(leader.unwrap_or(wall)))
    }
}
