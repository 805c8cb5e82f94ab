//! Choosing a scene's 256 colours: those of its art at every shade, in its coloured light, in its fog and through its glass.

use std::collections::BTreeSet;

use glam::Vec3;

use super::light::Light;
use super::model::{Model, Shape};
use super::world::Scene;
use crate::light::Fog;
use crate::map::{Map, Side, TextureIndex};
use crate::math::{Fixed, Point};
use crate::palette::{Hue, Opacity, Palette, Rgb, WeightedColour, dimmed, mix};

const WHITE: Rgb = [255; 3];

/// A texture of the map or a model, by its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Art {
    Texture(TextureIndex),
    Model(usize),
}

/// Some art, and a hue of light that falls on it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TintedArt {
    art: Art,
    hue: Hue,
}

/// The mean colour of something that can be seen through.
#[derive(Clone, Copy)]
pub struct TranslucentColour {
    pub colour: Rgb,
    pub opacity: Opacity,
}

impl Scene {
    pub(super) fn choose_palette(&self) -> Palette {
        let sky_texture = self.map.skies.first().map(|sky| sky.texture as usize);
        let mut lit = Vec::new();
        for (index, texture) in self.map.textures.iter().enumerate() {
            if Some(index) != sky_texture {
                lit.extend_from_slice(&texture.swatches);
            }
        }
        for model in &self.models {
            lit.extend(swatches_of(model));
        }
        let share_in_white = total_share(&lit);
        lit.extend(self.coloured_swatches());

        let fog = self.fog.filter(|fog| fog.distance > 0.0);
        let translucent = self.translucent_colours();

        // The sky keeps its part of the palette, however many more colours the light and the fog need.
        let has_variants = fog.is_some() || !translucent.is_empty();
        let sky_weight = total_share(&lit) / share_in_white * if has_variants { 2.0 } else { 1.0 };
        let mut sky = Vec::new();
        if let Some(index) = sky_texture {
            for swatch in &self.map.textures[index].swatches {
                sky.push(WeightedColour {
                    colour: fogged(swatch.colour, fog, 0.0),
                    share: swatch.share * sky_weight,
                    ..*swatch
                });
            }
        }

        let mut sample_number = 0;
        let variant = |colour, shade| {
            sample_number += 1;
            let colour = dimmed(colour, shade);
            match filter_for_sample(sample_number, &translucent, fog) {
                Some(filter) => Some(mix(colour, dimmed(filter.colour, shade), filter.opacity.share())),
                None if fog.is_some() => Some(fogged(colour, fog, 1.0 / depth_for_sample(sample_number))),
                None => None,
            }
        };
        Palette::for_swatches(lit.into_iter(), &sky, fogged(self.background, fog, 0.0), variant)
    }

    /// The colours of the art that is in a tinted sector or near a coloured light, as they look there.
    fn coloured_swatches(&self) -> Vec<WeightedColour> {
        /// Each hue counts for this much of what its art does in white light.
        const WEIGHT: f32 = 0.3;
        /// The limit on the lights that are looked at, and on the pairs of art and hue.
        const MAX_COUNT: usize = 1000;

        let map = &self.map;
        let mut tinted = BTreeSet::new();
        for side in map.lines.iter().flat_map(|line| line.sides.iter().flatten()) {
            if let Some(sector) = map.sectors.get(side.sector).filter(|sector| sector.tint != WHITE) {
                let hue = Hue::of_colour(sector.tint);
                tinted.extend(art_at(map, side).map(|art| TintedArt { art, hue }));
            }
        }
        for light in self.lights.iter().filter(|light| light.colour != WHITE).take(MAX_COUNT) {
            // Most of a light's colour is mixed with some white.
            let hues = [0.5, 0.9].map(|amount| Hue::of_colour(mix(WHITE, light.colour, amount)));
            for art in self.art_near(light) {
                tinted.extend(hues.map(|hue| TintedArt { art, hue }));
            }
        }

        let mut coloured = Vec::new();
        for TintedArt { art, hue } in tinted.into_iter().take(MAX_COUNT) {
            let swatches = match art {
                Art::Texture(id) => map.textures[id as usize].swatches.clone(),
                Art::Model(index) => swatches_of(&self.models[index]),
            };
            for swatch in swatches {
                coloured.push(WeightedColour {
                    colour: hue.applied_to(swatch.colour),
                    share: swatch.share * WEIGHT,
                    ..swatch
                });
            }
        }
        coloured
    }

    /// The art that is in the brighter part of a light's range.
    fn art_near(&self, light: &Light) -> Vec<Art> {
        let position = Vec3::from(light.position);
        let reach = light.radius * 0.6;
        let mut art = Vec::new();
        if !position.is_finite() || !(0.0..1e9).contains(&reach) {
            return art;
        }
        for line in
            self.map.lines_near(Point::nearest(position.truncate()), Fixed::saturating_from_num(reach))
        {
            for side in self.map.lines[line].sides.iter().flatten() {
                art.extend(art_at(&self.map, side));
            }
        }
        for (instance, sphere) in self.props.iter().zip(&self.spheres) {
            if sphere.centre.distance(position) < reach + sphere.radius {
                art.push(Art::Model(instance.prop.model.0));
            }
        }
        art
    }

    /// The colour of each translucent masked wall, slab, sprite, prop and part of a model.
    pub(super) fn translucent_colours(&self) -> Vec<TranslucentColour> {
        const MAX_COUNT: usize = 4096;

        let map = &self.map;
        let mut colours = Vec::new();
        let mut add = |opacity: Opacity, mean_colour: &dyn Fn() -> Rgb| {
            if !opacity.is_opaque() && colours.len() < MAX_COUNT {
                colours.push(TranslucentColour { colour: mean_colour(), opacity });
            }
        };
        let mean_of_texture =
            |texture: TextureIndex| WeightedColour::mean(&map.textures[texture as usize].swatches);

        for line in &map.lines {
            if let Some(texture) = line.sides[0].as_ref().and_then(|side| side.middle) {
                add(line.opacity, &|| mean_of_texture(texture));
            }
        }
        for slab in &map.slabs {
            if let Some(texture) = map.sectors[slab.sector].ceiling_flat.texture() {
                add(slab.opacity, &|| mean_of_texture(texture));
            }
        }
        for thing in map.things.iter().filter(|thing| thing.is_visible) {
            add(thing.opacity, &|| mean_of_texture(thing.current_frame(map).views[0].texture));
        }
        for instance in &self.props {
            add(Opacity::new(instance.prop.opacity), &|| {
                WeightedColour::mean(&swatches_of(self.model(instance.prop.model)))
            });
        }
        for model in &self.models {
            match &model.shape {
                Shape::Mesh(mesh) => {
                    for (texture, flags) in mesh.materials.iter().zip(&mesh.material_flags) {
                        add(flags.opacity, &|| WeightedColour::mean(&texture.swatches));
                    }
                }
                Shape::Voxels(frames) => {
                    for (volume, opacity) in &frames[0].layers {
                        add(*opacity, &|| WeightedColour::mean(&volume.swatches()));
                    }
                }
            }
        }
        colours
    }
}

/// Each colour that the palette is chosen for has a variant, which is seen through a translucent surface or from some
/// way off in the fog. This is that surface, if any. With fog, one sample in four has one.
fn filter_for_sample(
    number: usize,
    translucent: &[TranslucentColour],
    fog: Option<Fog>,
) -> Option<TranslucentColour> {
    if translucent.is_empty() || (fog.is_some() && !number.is_multiple_of(4)) {
        return None;
    }
    Some(translucent[number / 2 % translucent.len()])
}

/// Steps of 13 in 37 go through all the depths, from 64 to about 1,500, in a scattered order.
fn depth_for_sample(number: usize) -> f32 {
    64.0 + (number * 13 % 37).pow(2) as f32 * 1.1
}

fn fogged(colour: Rgb, fog: Option<Fog>, inv_depth: f32) -> Rgb {
    fog.map_or(colour, |fog| mix(colour, fog.colour, fog.amount(inv_depth)))
}

/// The sum of some swatches' shares, which is never 0.
fn total_share(swatches: &[WeightedColour]) -> f32 {
    swatches.iter().map(|swatch| swatch.share).sum::<f32>().max(f32::MIN_POSITIVE)
}

/// The textures of a side, and of the floor and the ceiling in front of it.
fn art_at(map: &Map, side: &Side) -> impl Iterator<Item = Art> {
    let sector = map.sectors.get(side.sector);
    let floor = sector.and_then(|sector| sector.floor_flat.texture());
    let ceiling = sector.and_then(|sector| sector.ceiling_flat.texture());
    [floor, ceiling, side.middle, side.lower].into_iter().flatten().map(Art::Texture)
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
