//! Fixing and setting the palette, fading the screen, and keeping the colormaps up to date.

use glam::Vec3;

use crate::frame::Picture;
use crate::math::clamp_or;
use crate::palette::{Palette, Rgb, mix};
use crate::scene::colormaps::{ModelColormaps, SceneColormaps};
use crate::scene::fade::Fade;
use crate::scene::ids::ModelId;
use crate::scene::world::Scene;

impl Scene {
    /// Keeps the palette that suits the scene's present art. Art that is added later gets the nearest of its colours.
    ///
    /// Otherwise the scene chooses its 256 colours again whenever art is added, which shifts all the colours on the
    /// screen a little. A WAD's palette is always fixed. A scene with a point light, a tint, fog, glow or a sky is drawn
    /// in true colour, which this does not affect.
    pub fn fix_palette(&mut self) {
        if self.fixed_palette.is_none() {
            self.fixed_palette = Some(self.palette().clone());
            self.placeholder_colormaps.take();
        }
    }

    /// Takes a fixed palette from a picture. If the picture has at most 256 colours, those are the palette. Otherwise
    /// the palette is chosen to show the picture at every level of light.
    pub fn set_palette(&mut self, picture: &Picture) {
        let mut palette = Palette::from_rgba(picture.pixels());
        palette.is_given = true;
        if let Some(old) = self.fixed_palette.replace(palette) {
            // A WAD's textures hold only indices into the old palette.
            for texture in &mut self.map.textures {
                if texture.swatches.is_empty() {
                    texture.swatches = old.swatches(&texture.palette_indices);
                }
            }
        }
        self.placeholder_colormaps.take();
        self.forget_palette();
    }

    /// Sets whether each frame is dithered to one palette of 256 colours, as for a VGA card or a GIF.
    ///
    /// A palette from a WAD or from [`Scene::set_palette`] is used as it is. Otherwise the next frame chooses one for
    /// the scene's art, lights and fog as they are then, which takes some hundredths of a second. That palette stays until
    /// this is called again, or art is added to a scene whose palette is not [fixed](Scene::fix_palette).
    #[doc(alias = "VGA", alias = "dither", alias = "set_256_colors")]
    pub fn set_256_colours(&mut self, is_on: bool) {
        self.has_256_colours = is_on;
        self.dithered_palette.take();
    }

    /// Whether each frame is dithered to [256 colours](Scene::set_256_colours).
    pub fn has_256_colours(&self) -> bool {
        self.has_256_colours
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
        let from = clamp_or(from, 0.0..=1.0, 0.0);
        let to = clamp_or(to, 0.0..=1.0, 0.0);
        self.fade = Fade { colour, from, to, start: self.script.seconds(), seconds };
    }

    /// The colour that is blended into each pixel as it is drawn, and its amount. In the 256-colour mode there is none,
    /// since it is blended into the palette afterwards.
    pub(crate) fn screen_blend(&self, eye: Vec3) -> (Rgb, f32) {
        if self.has_256_colours { (self.fade.colour, 0.0) } else { self.fade_and_tint(eye) }
    }

    /// The colour that is blended into the screen at present, and its amount: the tint of any water that the `eye` is in,
    /// with the fade over that.
    pub(crate) fn fade_and_tint(&self, eye: Vec3) -> (Rgb, f32) {
        /// The share of each pixel that water's tint has.
        const WATER_AMOUNT: f32 = 0.45;

        let fade_amount = self.fade.amount_at(self.script.seconds());
        let Some(tint) = self.map.water_at(eye).and_then(|water| water.tint) else {
            return (self.fade.colour, fade_amount);
        };
        let total_amount = fade_amount + WATER_AMOUNT * (1.0 - fade_amount);
        (mix(tint, self.fade.colour, fade_amount / total_amount), total_amount)
    }

    /// The scene's 256 colours.
    pub(crate) fn palette(&self) -> &Palette {
        self.fixed_palette
            .as_ref()
            .unwrap_or_else(|| self.chosen_palette.get_or_init(|| self.choose_palette()))
    }

    /// The colormaps that the scene is drawn with.
    pub(crate) fn colormaps(&self) -> &SceneColormaps {
        let make_for =
            |palette| SceneColormaps::new(palette, self.background, &self.map.textures, &self.models);
        if self.fixed_palette.is_none() && self.is_true_colour() {
            self.placeholder_colormaps.get_or_init(|| make_for(Palette::placeholder(self.background)))
        } else {
            self.colormaps.get_or_init(|| make_for(self.palette().clone()))
        }
    }

    /// Drops all that was made for the palette, and the palette itself unless it is fixed.
    pub(crate) fn forget_palette(&mut self) {
        self.chosen_palette.take();
        self.colormaps.take();
        self.dithered_palette.take();
    }

    /// Call this after adding art, or with a model that has `changed`. With a fixed palette, or in true colour, only that
    /// art costs time.
    pub(crate) fn update_colormaps(&mut self, changed: Option<ModelId>) {
        if self.fixed_palette.is_none() {
            self.forget_palette();
        }
        for colormaps in [&mut self.colormaps, &mut self.placeholder_colormaps] {
            let Some(colormaps) = colormaps.get_mut() else { continue };
            colormaps.add_missing(&self.map.textures, &self.models);
            if let Some(ModelId(index)) = changed {
                colormaps.models[index] = ModelColormaps::new(&self.models[index], &colormaps.palette);
            }
        }
    }
}
