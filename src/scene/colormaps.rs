//! The scene's palette, and a colormap into it for every texture and model.

use std::sync::Arc;

use super::model::{Model, Shape};
use crate::mesh::Material;
use crate::palette::{Colormap, ColourTable, Palette, Rgb, Texture, UniformColormaps};

#[derive(Clone)]
pub struct SceneColormaps {
    pub palette: Palette,
    /// The palette index of empty space.
    pub background: u8,
    /// A colormap for each of the map's textures.
    pub map_textures: Vec<Box<Colormap>>,
    /// For each of those, the colormaps that have only one of its shades.
    pub uniform: Vec<UniformColormaps>,
    /// The colormaps of each model.
    pub models: Vec<ModelColormaps>,
}

/// A model's colormaps into the scene's palette.
#[derive(Clone, Default)]
pub struct ModelColormaps {
    /// A colormap for each material of a mesh.
    pub materials: Vec<Material>,
    /// The tables for each frame of a voxel model.
    pub voxel_frames: Vec<Arc<VoxelTables>>,
}

/// The colours of a voxel model, for white light and for true colour.
pub struct VoxelTables {
    pub colormap: Box<Colormap>,
    pub colours: ColourTable,
}

impl SceneColormaps {
    pub(super) fn new(palette: Palette, background: Rgb, textures: &[Texture], models: &[Model]) -> Self {
        let background = palette.nearest(background);
        let mut colormaps =
            Self { palette, background, map_textures: Vec::new(), uniform: Vec::new(), models: Vec::new() };
        colormaps.add_missing(textures, models);
        colormaps
    }

    /// Replaces the colormap of the map's texture with this index.
    pub(super) fn set_map_texture(&mut self, index: usize, colormap: Box<Colormap>) {
        self.map_textures[index] = colormap;
        self.uniform[index] = UniformColormaps::default();
    }

    /// Makes a colormap for each texture and model that has none yet.
    pub(super) fn add_missing(&mut self, textures: &[Texture], models: &[Model]) {
        // The tiles of one sheet have the same colours, so only the first needs a search of the palette.
        let have_same_colours = |first: &Texture, second: &Texture| {
            !first.swatches.is_empty() && first.swatches == second.swatches
        };
        for run in textures[self.map_textures.len()..].chunk_by(have_same_colours) {
            let Texture { swatches, palette_indices, .. } = &run[0];
            let colormap = if swatches.is_empty() {
                self.palette.narrowed(palette_indices)
            } else {
                self.palette.colormap(swatches)
            };
            self.map_textures.extend(std::iter::repeat_n(colormap, run.len()));
        }
        self.uniform.resize_with(textures.len(), UniformColormaps::default);

        for model in &models[self.models.len()..] {
            self.models.push(ModelColormaps::new(model, &self.palette));
        }
    }
}

impl ModelColormaps {
    pub(super) fn new(model: &Model, palette: &Palette) -> Self {
        let mut colormaps = Self::default();
        match &model.shape {
            Shape::Mesh(mesh) => {
                colormaps.materials =
                    mesh.materials.iter().map(|texture| Material::new(texture, palette)).collect();
            }
            Shape::Voxels(frames) => {
                // Consecutive frames with the same colours share one colormap.
                for run in frames.chunk_by(|first, second| first.volume.colours == second.volume.colours) {
                    let swatches = run[0].volume.swatches();
                    let tables = VoxelTables {
                        colormap: palette.colormap(&swatches),
                        colours: ColourTable::new(&swatches),
                    };
                    colormaps.voxel_frames.extend(std::iter::repeat_n(Arc::new(tables), run.len()));
                }
            }
        }
        colormaps
    }
}
