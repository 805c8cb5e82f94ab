//! Choosing a scene's 256 colours: those of its art at every shade, in its coloured light, in its fog and through its glass.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{Model, Scene, Shape};
use crate::map::{FlatTexture, Sector, TextureId};
use crate::math::{Fixed, Point};
use crate::palette::{Hue, Opacity, Palette, Rgb, Swatch, dimmed, mix};

/// A texture of the map or a model, by its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Art {
    Texture(TextureId),
    Model(usize),
}

impl Scene {
    pub(super) fn choose_palette(&self) -> Palette {
        let map = self.map_or_empty();
        let sky = map.skies.first().map(|sky| sky.texture as usize);
        let lit = map.textures.iter().enumerate().filter(|&(index, _)| Some(index) != sky);
        let lit = lit.flat_map(|(_, texture)| texture.swatches.iter().copied());
        let mut lit = Vec::from_iter(lit.chain(self.models.iter().flat_map(swatches)));
        let total = |all: &[Swatch]| all.iter().map(|own| own.share).sum::<f32>().max(f32::MIN_POSITIVE);
        let in_white = total(&lit);
        lit.extend(self.coloured_swatches());

        let fog = self.fog.filter(|fog| fog.distance > 0.0);
        let fogged =
            |colour, inv_depth| fog.map_or(colour, |fog| mix(colour, fog.colour, fog.amount(inv_depth)));
        let sky = sky.map_or(&[][..], |sky| &map.textures[sky].swatches).iter();
        // The sky keeps its part of the palette, however many more colours the light and the fog need.
        let filters = self.translucent_colours();
        let weight = total(&lit) / in_white * if fog.is_some() || !filters.is_empty() { 2.0 } else { 1.0 };
        let sky = Vec::from_iter(
            sky.map(|own| Swatch { colour: fogged(own.colour, 0.0), share: own.share * weight }),
        );

        // Each sample has a variant, which is seen through one translucent surface or from some way off in the fog.
        let mut count = 0usize;
        let variant = |colour, shade| {
            count += 1;
            // Steps of 13 in 37 go through all the depths, from 64 to about 1,500, in a scattered order.
            let (colour, depth) = (dimmed(colour, shade), 64.0 + (count * 13 % 37).pow(2) as f32 * 1.1);
            let filter = filters
                .get(count / 2 % filters.len().max(1))
                .filter(|_| fog.is_none() || count.is_multiple_of(4));
            let through = filter.map(|&(front, opacity)| mix(colour, dimmed(front, shade), opacity.share()));
            through.or(fog.map(|_| fogged(colour, 1.0 / depth)))
        };
        Palette::for_swatches(lit.into_iter(), &sky, fogged(self.background, 0.0), variant)
    }

    /// The colours of the art that is in a tinted room or near a coloured light, as they look there.
    fn coloured_swatches(&self) -> impl Iterator<Item = Swatch> {
        /// Each hue counts for this much of what its art does in white light.
        const WEIGHT: f32 = 0.3;
        const MAX_PAIRS: usize = 1000;
        let (map, mut pairs) = (self.map_or_empty(), BTreeSet::new());
        let of_line = |line: usize| {
            map.lines[line].sides.iter().flatten().flat_map(|side| {
                let sector = map.sectors.get(side.sector);
                let flats = sector
                    .into_iter()
                    .flat_map(|own| [own.floor_flat, own.ceiling_flat])
                    .map(FlatTexture::texture);
                flats
                    .chain([side.middle, side.lower])
                    .flatten()
                    .map(move |texture| (Art::Texture(texture), sector))
            })
        };
        for (art, sector) in (0..map.lines.len()).flat_map(of_line) {
            pairs.extend(
                sector
                    .filter(|own| own.tint != [255; 3])
                    .map(|Sector { tint, .. }| (art, Hue::of_colour(*tint))),
            );
        }
        for light in self.lights.iter().filter(|light| light.colour != [255; 3]).take(MAX_PAIRS) {
            let (position, reach) = (Vec3::from(light.position), light.radius * 0.6);
            if !position.is_finite() || !(0.0..1e9).contains(&reach) {
                continue;
            }
            let lines =
                map.lines_near(Point::nearest(position.truncate()), Fixed::saturating_from_num(reach));
            let props = self
                .props
                .iter()
                .zip(&self.spheres)
                .filter(|(_, own)| own.centre.distance(position) < reach + own.radius);
            let near = lines
                .flat_map(of_line)
                .map(|own| own.0)
                .chain(props.map(|(own, _)| Art::Model(own.prop.model.0)));
            // Most of a lamp's light is mixed with some white.
            let hues = [0.5, 0.9].map(|amount| Hue::of_colour(mix([255; 3], light.colour, amount)));
            pairs.extend(near.flat_map(|art| hues.map(|hue| (art, hue))));
        }
        pairs.into_iter().take(MAX_PAIRS).flat_map(|(art, hue)| {
            let own = match art {
                Art::Texture(id) => map.textures[id as usize].swatches.clone(),
                Art::Model(index) => swatches(&self.models[index]),
            };
            own.into_iter()
                .map(move |own| Swatch { colour: hue.applied_to(own.colour), share: own.share * WEIGHT })
        })
    }

    /// The mean colour and the opacity of each translucent fence, slab, sprite and prop.
    pub(super) fn translucent_colours(&self) -> Vec<(Rgb, Opacity)> {
        let map = self.map_or_empty();
        let fences =
            map.lines.iter().filter_map(|line| Some((line.sides[0].as_ref()?.middle?, line.opacity)));
        let slabs = map
            .slabs
            .iter()
            .filter_map(|slab| Some((slab.sectors.get(map).ceiling_flat.texture()?, slab.opacity)));
        let shown = map.things.iter().filter(|thing| thing.is_visible);
        let sprites = shown.map(|thing| (thing.current_frame(map).views[0].texture, thing.opacity));
        let mean = |texture: TextureId| Swatch::mean(&map.textures[texture as usize].swatches);
        let textures = fences.chain(slabs).chain(sprites).filter(|own| !own.1.is_opaque());
        let props = self.props.iter().map(|placed| (placed.prop.model, Opacity::new(placed.prop.opacity)));
        let props = props
            .filter(|own| !own.1.is_opaque())
            .map(|own| (Swatch::mean(&swatches(self.model(own.0))), own.1));
        let parts = self.models.iter().flat_map(parts_of).filter(|own| !own.1.is_opaque());
        textures
            .map(|(texture, opacity)| (mean(texture), opacity))
            .chain(props)
            .chain(parts)
            .take(4096)
            .collect()
    }
}

/// The mean colour and the opacity of each material or layer of a model that has an opacity of its own.
fn parts_of(model: &Model) -> Vec<(Rgb, Opacity)> {
    match &model.shape {
        Shape::Mesh(mesh) => mesh
            .materials
            .iter()
            .zip(&mesh.finishes)
            .map(|(own, finish)| (Swatch::mean(&own.swatches), finish.opacity))
            .collect(),
        Shape::Voxels(frames) => {
            frames[0].layers.iter().map(|(own, opacity)| (Swatch::mean(&own.swatches()), *opacity)).collect()
        }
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
