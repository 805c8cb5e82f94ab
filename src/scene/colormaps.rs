//! The scene's palette, a colormap into it for every texture and model, and fades of the whole screen.

use std::sync::Arc;

use glam::Vec3;

use super::{Model, ModelId, Scene, Shape};
use crate::frame::Picture;
use crate::math::clamp_or;
use crate::mesh::Material;
use crate::palette::{Colormap, Palette, Rgb, Texture, mix};

#[derive(Clone)]
pub struct SceneColormaps {
    pub palette: Palette,
    pub background: u8,
    /// One for each of the map's textures.
    pub map_textures: Vec<Box<Colormap>>,
    /// One for each model.
    pub models: Vec<ModelColormaps>,
}

/// A model's colormaps into the scene's palette.
#[derive(Clone, Default)]
pub struct ModelColormaps {
    /// One for each material of a mesh.
    pub materials: Vec<Material>,
    /// One for each frame of a voxel model.
    pub voxel_frames: Vec<Arc<Colormap>>,
}

/// A colour that is blended into the whole screen, by an amount that changes with time.
#[derive(Clone, Copy, Default)]
pub struct Fade {
    colour: Rgb,
    amounts: [f32; 2],
    /// The scene's time at its start, and its length, in seconds.
    start: f64,
    seconds: f32,
}

impl Scene {
    /// Keeps the palette that suits the scene's present art. Art that is added later gets the nearest of its colours.
    ///
    /// Otherwise the scene chooses its 256 colours again whenever art is added, which shifts all the colours on the
    /// screen a little. A WAD's palette is always fixed.
    pub fn fix_palette(&mut self) {
        if self.fixed_palette.is_none() {
            self.fixed_palette = Some(self.colormaps().palette.clone());
        }
    }

    /// Takes a fixed palette from a picture. If the picture has at most 256 colours, those are the palette. Otherwise
    /// the palette is chosen to show the picture at every level of light.
    pub fn set_palette(&mut self, picture: &Picture) {
        if let Some(old) = self.fixed_palette.replace(Palette::from_rgba(picture.pixels())) {
            // A WAD's textures hold only indices into the old palette.
            for texture in self.map_or_empty_mut().textures.iter_mut().filter(|own| own.swatches.is_empty()) {
                texture.swatches = old.swatches(&texture.palette_indices);
            }
        }
        self.colormaps.take();
    }

    /// Flashes or fades the whole screen. The share of `colour` in every pixel goes from `from` to `to`, each from 0 to
    /// 1, over `seconds` of the scene's time. It then stays until the next call. NaN counts as 0.
    ///
    /// ```
    /// # let mut scene = finesine::Scene::new();
    /// scene.fade([255, 0, 0], 0.5, 0.0, 0.3); // A red flash.
    /// scene.fade([0, 0, 0], 0.0, 1.0, 2.0); // A fade to black.
    /// ```
    #[doc(alias = "flash", alias = "tint")]
    pub fn fade(&mut self, colour: [u8; 3], from: f32, to: f32, seconds: f32) {
        let amounts = [from, to].map(|amount| clamp_or(amount, 0.0..=1.0, 0.0));
        self.fade = Fade { colour, amounts, start: self.script.seconds(), seconds };
    }

    /// The colour that is blended into the screen at present, and its amount: the tint of any water that the `eye` is in,
    /// with the fade over that.
    pub(crate) fn screen_blend(&self, eye: Vec3) -> (Rgb, f32) {
        const TINT: f32 = 0.45;
        let Fade { colour, amounts: [from, to], start, seconds } = self.fade;
        let progress =
            if seconds > 0.0 { ((self.script.seconds() - start) as f32 / seconds).min(1.0) } else { 1.0 };
        let fade = from * (1.0 - progress) + to * progress;
        let both = fade + TINT * (1.0 - fade);
        self.map_or_empty()
            .water_at(eye)
            .map_or((colour, fade), |water| (mix(water.tint, colour, fade / both), both))
    }

    pub(crate) fn colormaps(&self) -> &SceneColormaps {
        self.colormaps.get_or_init(|| {
            let palette = self.fixed_palette.clone().unwrap_or_else(|| self.choose_palette());
            // A blend table takes longer than a frame, so those that will be needed are made now.
            self.translucent_colours().into_iter().for_each(|(_, opacity)| _ = palette.blend_table(opacity));
            let background = palette.nearest(self.background);
            let mut all =
                SceneColormaps { palette, background, map_textures: Vec::new(), models: Vec::new() };
            all.add_missing(self);
            all
        })
    }

    /// Call this after adding art, or with a model that has `changed`. With a fixed palette, only that art costs time.
    pub(super) fn update_colormaps(&mut self, changed: Option<ModelId>) {
        if let Some(mut all) = self.colormaps.take().filter(|_| self.fixed_palette.is_some()) {
            all.add_missing(self);
            if let Some(id) = changed {
                all.models[id.0] = ModelColormaps::new(self.model(id), &all.palette);
            }
            self.colormaps = all.into();
        }
    }
}

impl SceneColormaps {
    /// Makes a colormap for each texture and model that has none yet.
    fn add_missing(&mut self, scene: &Scene) {
        // The tiles of one sheet have the same colours, so only the first needs a search of the palette.
        let textures = &scene.map_or_empty().textures[self.map_textures.len()..];
        for run in textures.chunk_by(|a, b| !a.swatches.is_empty() && a.swatches == b.swatches) {
            let Texture { swatches, palette_indices, .. } = &run[0];
            let colormap = if swatches.is_empty() {
                self.palette.narrowed(palette_indices)
            } else {
                self.palette.colormap(swatches)
            };
            self.map_textures.extend(std::iter::repeat_n(colormap, run.len()));
        }
        let models = &scene.models[self.models.len()..];
        self.models.extend(models.iter().map(|model| ModelColormaps::new(model, &self.palette)));
    }
}

impl ModelColormaps {
    fn new(model: &Model, palette: &Palette) -> Self {
        let mut result = Self::default();
        match &model.shape {
            Shape::Mesh(mesh) => {
                result.materials.extend(mesh.materials.iter().map(|texture| Material::new(texture, palette)))
            }
            Shape::Voxels(frames) => {
                // Consecutive frames with the same colours share one colormap.
                for run in frames.chunk_by(|a, b| a.volume.colours == b.volume.colours) {
                    let colormap: Arc<Colormap> = palette.colormap(&run[0].volume.swatches()).into();
                    result.voxel_frames.extend(std::iter::repeat_n(colormap, run.len()));
                }
            }
        }
        result
    }
}
