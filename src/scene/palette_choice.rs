//! Choosing a scene's 256 colours: those of its art, at every shade of white light.

use super::model::{Model, Shape};
use super::world::Scene;
use crate::palette::{Palette, WeightedColour};

impl Scene {
    pub(super) fn choose_palette(&self) -> Palette {
        let mut swatches = Vec::new();
        for (index, texture) in self.map.textures.iter().enumerate() {
            // A sky is drawn in true colour.
            if self.map.skies.iter().all(|sky| sky.texture as usize != index) {
                swatches.extend_from_slice(&texture.swatches);
            }
        }
        for model in &self.models {
            swatches.extend(swatches_of(model));
        }
        Palette::for_swatches(swatches.into_iter(), self.background)
    }
}

/// A model's colours, weighted so that together they count for as much in the palette as one texture of the map.
fn swatches_of(model: &Model) -> Vec<WeightedColour> {
    let mut swatches = Vec::new();
    match &model.shape {
        Shape::Voxels(frames) => {
            for swatch in frames.iter().flat_map(|frame| frame.volume.swatches()) {
                swatches.push(WeightedColour { share: swatch.share / frames.len() as f32, ..swatch });
            }
        }
        Shape::Mesh(mesh) => {
            let total: f32 = mesh.shares.iter().map(|share| share.sqrt()).sum();
            for (texture, material_share) in mesh.materials.iter().zip(&mesh.shares) {
                for swatch in &texture.swatches {
                    swatches.push(WeightedColour {
                        share: swatch.share * material_share.sqrt() / total,
                        ..*swatch
                    });
                }
            }
        }
    }
    swatches
}
