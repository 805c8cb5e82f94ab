//! Textures that a program adds or redraws, and the walls that show them.

use crate::frame::{Picture, SizeError};
use crate::map;
use crate::mesh::Material;
use crate::palette::Opacity;
use crate::scene::ids::{ModelId, TextureId, TextureOwner, WallId};
use crate::scene::model::Shape;
use crate::scene::world::Scene;

impl Scene {
    /// Makes a texture for walls from a picture, at one world unit a pixel.
    pub fn add_texture(&mut self, picture: &Picture) -> TextureId {
        let texture = picture.to_texture();
        self.has_had_colour |= texture.has_glow;
        let id = self.map.add_texture(texture, 1.0);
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
            TextureOwner::Map(index) => self.map.textures.get(index as usize),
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
    /// picture the colours that the later ones will need. A picture that has partial alpha, or that glows, keeps its own
    /// colours, and takes several milliseconds.
    ///
    /// # Errors
    /// If the picture is not the same [size](Scene::texture_size) as the texture.
    #[doc(alias = "dynamic texture", alias = "video")]
    pub fn set_texture(&mut self, id: TextureId, picture: &Picture) -> Result<(), SizeError> {
        let [width, height] = picture.size();
        let palette = self.palette();
        let texture = if picture.is_soft() {
            picture.to_texture()
        } else {
            palette.texture(width, height, picture.pixels())
        };
        let colormap = if texture.palette_indices.is_empty() {
            palette.colormap(&texture.swatches)
        } else {
            palette.narrowed(&texture.palette_indices)
        };
        // If the colormaps were made later, they would not have a WAD's own shades for this texture.
        self.colormaps();

        let stored = match id.0 {
            TextureOwner::Map(index) => self.map.textures.get_mut(index as usize),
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
        self.has_had_colour |= texture.has_glow;
        let alpha_has_changed = stored.has_soft_alpha != texture.has_soft_alpha;
        *stored = texture;
        if alpha_has_changed {
            for slab in 0..self.map.slabs.len() {
                self.map.update_soft_alpha(slab);
            }
        }
        for colormaps in [&mut self.colormaps, &mut self.placeholder_colormaps] {
            let Some(colormaps) = colormaps.get_mut() else { continue };
            match id.0 {
                TextureOwner::Map(index) => colormaps.set_map_texture(index as usize, colormap.clone()),
                TextureOwner::Mesh(model) => {
                    colormaps.models[model].materials[0] = Material::Textured(colormap.clone());
                }
            }
        }
        Ok(())
    }

    /// Sets whether far textures and voxel models are drawn from smaller copies, which stops them shimmering.
    #[doc(alias = "level of detail", alias = "LOD")]
    pub fn set_mipmaps(&mut self, is_on: bool) {
        self.settings.has_mipmaps = is_on;
    }

    /// The `[[wall]]`, `[[fence]]` or `[[mirror]]` that has this `name`. For a `[[portal]]`, it is the end `a`.
    pub fn wall_named(&self, name: &str) -> Option<WallId> {
        self.names.walls.get(name).copied()
    }

    /// Shows a texture on a wall: on all of a solid one, or above and below an opening. A mesh's texture has no effect.
    pub fn set_wall_texture(&mut self, wall: WallId, texture: TextureId) {
        let TextureOwner::Map(texture) = texture.0 else { return };
        if texture as usize >= self.map.textures.len() {
            return;
        }
        for id in self.sides_of(wall) {
            let line = &mut self.map.lines[id.line()];
            if let Some(side) = &mut line.sides[id.side()] {
                side.show(texture, line.is_portal);
            }
            if let Some(slab) = self.map.slabs.iter().position(|slab| slab.lines.contains(&id.line())) {
                self.map.update_soft_alpha(slab);
            }
        }
    }

    /// Sets the opacity of a `[[fence]]`, from 0 to 1. NaN counts as 1. A solid wall is always opaque.
    #[doc(alias = "alpha", alias = "glass")]
    pub fn set_fence_opacity(&mut self, fence: WallId, opacity: f32) {
        for side in self.sides_of(fence) {
            self.map.lines[side.line()].opacity = Opacity::new(opacity);
        }
    }

    /// The sides of the map's lines that make up a wall.
    pub(crate) fn sides_of(&self, wall: WallId) -> Vec<map::WallNumber> {
        let sides = (0..2 * self.map.lines.len() as u32).map(map::WallNumber);
        sides.filter(|&side| self.wall_id(side) == Some(wall)).collect()
    }

    /// The public id of one side of a line.
    pub(crate) fn wall_id(&self, wall: map::WallNumber) -> Option<WallId> {
        let first_side = self.map.side(wall)?.first_side.unwrap_or(wall);
        Some(WallId(first_side))
    }
}
