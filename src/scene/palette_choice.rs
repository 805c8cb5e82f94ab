//! Choosing a scene's 256 colours: those of its art at every shade, and of what shows through whatever is translucent.

use super::{Model, Scene, Shape};
use crate::map::{FlatTexture, TextureId};
use crate::palette::{Opacity, Palette, Rgb, Swatch, dimmed, mix};

impl Scene {
    pub(super) fn choose_palette(&self) -> Palette {
        let map = self.map_or_empty();
        let sky = map.sky.as_ref().map(|sky| sky.texture as usize);
        let lit = map.textures.iter().enumerate().filter(|&(index, _)| Some(index) != sky);
        let lit = lit.flat_map(|(_, texture)| texture.swatches.iter().copied());
        let sky = sky.map_or(&[][..], |sky| &map.textures[sky].swatches);
        // Each sample is also seen through one translucent surface. The samples take those in turn.
        let filters = self.translucent_colours();
        let mut filters = filters.iter().cycle();
        let variant = |colour, shade| {
            filters
                .next()
                .map(|&(front, opacity)| mix(dimmed(colour, shade), dimmed(front, shade), opacity.share()))
        };
        Palette::for_swatches(lit.chain(self.models.iter().flat_map(swatches)), sky, self.background, variant)
    }

    /// The mean colour and the opacity of each translucent fence, slab, sprite and prop.
    fn translucent_colours(&self) -> Vec<(Rgb, Opacity)> {
        let map = self.map_or_empty();
        let fences =
            map.lines.iter().filter_map(|line| Some((line.sides[0].as_ref()?.middle?, line.opacity)));
        let slabs = map.slabs.iter().filter_map(|slab| match slab.sectors.get(map).ceiling_flat {
            FlatTexture::Flat(top) => Some((top, slab.opacity)),
            _ => None,
        });
        let shown = map.things.iter().filter(|thing| thing.is_visible);
        let sprites = shown.map(|thing| (thing.current_frame(map).views[0].texture, thing.opacity));
        let mean = |texture: TextureId| Swatch::mean(&map.textures[texture as usize].swatches);
        let textures = fences.chain(slabs).chain(sprites).filter(|own| !own.1.is_opaque());
        let props = self.props.iter().map(|placed| (placed.prop.model, Opacity::new(placed.prop.opacity)));
        let props = props
            .filter(|own| !own.1.is_opaque())
            .map(|own| (Swatch::mean(&swatches(self.model(own.0))), own.1));
        textures.map(|(texture, opacity)| (mean(texture), opacity)).chain(props).take(4096).collect()
    }
}

/// A model's colours, weighted so that together they count for as much in the palette as one texture of the map.
fn swatches(model: &Model) -> Vec<Swatch> {
    match &model.shape {
        Shape::Voxels(frames) => {
            let all = frames.iter().flat_map(|frame| frame.volume.swatches());
            all.map(|swatch| Swatch { share: swatch.share / frames.len() as f32, ..swatch }).collect()
        }
        Shape::Mesh(mesh) => {
            let total: f32 = mesh.shares.iter().map(|share| share.sqrt()).sum();
            let mut all = Vec::new();
            for (texture, share) in mesh.materials.iter().zip(&mesh.shares) {
                let scaled =
                    |swatch: &Swatch| Swatch { share: swatch.share * share.sqrt() / total, ..*swatch };
                all.extend(texture.swatches.iter().map(scaled));
            }
            all
        }
    }
}
