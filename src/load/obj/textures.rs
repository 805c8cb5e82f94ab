//! Combining a material's `map_Kd` and `map_d` into one texture. Materials with the same maps share its texels.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::materials::{Material, TextureMap, to_rgb};
use crate::load::error::Warnings;
use crate::load::{Error, Files, picture};
use crate::mesh::{Face, Soup};
use crate::palette::Texture;

impl Material {
    /// The scale and offset that transform a `vt` into the UV space of the material's texture, if it has one.
    ///
    /// If the two maps have different transforms, the texture covers the longer of their two periods.
    pub fn uv_transform(&self) -> Option<[Vec2; 2]> {
        match &self.maps {
            [Some(a), Some(b)] if (a.scale, a.offset) != (b.scale, b.offset) => {
                Some([a.scale.abs().min(b.scale.abs()).clamp(Vec2::splat(1e-6), Vec2::ONE), Vec2::ZERO])
            }
            [a, b] => a.as_ref().or(b.as_ref()).map(|map| [map.scale, map.offset]),
        }
    }

    /// The material's maps, with their transforms made relative to the combined texture's UV space.
    fn layers(&self) -> [Option<TextureMap>; 2] {
        self.maps.clone().map(|map| {
            let (map, transform) = (map?, self.uv_transform()?);
            let is_own = transform == [map.scale, map.offset];
            let [scale, offset] =
                if is_own { [Vec2::ONE, Vec2::ZERO] } else { [map.scale / transform[0], map.offset] };
            Some(TextureMap { scale, offset, ..map })
        })
    }
}

/// Returns each material's texture, or `None` if the material is unused or has no readable picture.
pub fn load(
    files: &dyn Files,
    soup: &Soup,
    materials: &[Material],
    warnings: &mut Warnings,
) -> Vec<Option<Texture>> {
    let mut faces = vec![Vec::new(); materials.len()];
    let is_textured = |face: &&Face| materials[face.material as usize].maps.iter().any(Option::is_some);
    for face in soup.faces.iter().filter(is_textured) {
        faces[face.material as usize].push(face);
    }
    let mut sharing: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, material) in materials.iter().enumerate().filter(|&(index, _)| !faces[index].is_empty()) {
        let key = |map: TextureMap| {
            (map.path, map.channel, [map.scale, map.offset].map(|pair| pair.to_array().map(f32::to_bits)))
        };
        sharing.entry(material.layers().map(|map| map.map(key))).or_default().push(index);
    }

    let (mut textures, mut texels) = (vec![None; materials.len()], 0);
    for users in sharing.into_values() {
        let [colours, alpha_map] = materials[users[0]].layers().map(|map| {
            let map = map?;
            Some((picture::read(files, &map.path).map_err(|error| warnings.add(error)).ok()?, map))
        });
        let has_colours = colours.is_some();
        let path = colours.as_ref().or(alpha_map.as_ref()).map(|layer| layer.1.path.clone());
        let Some((picture, path)) = combine(colours, alpha_map).zip(path) else { continue };
        texels += picture.len() / 4;
        if texels > picture::MAX_TEXELS {
            let cause = "the model's pictures are past the limit of 268 million texels, so this and later ones are left out";
            warnings.add(Error::new(&path, cause));
            break;
        }
        let texture =
            texture_as_used(soup, users.iter().flat_map(|&user| faces[user].iter().copied()), &picture);
        for user in users {
            let material = &materials[user];
            let tint = material.colour.filter(|_| !(has_colours && material.picture_replaces_colour));
            textures[user] = Some(tinted(texture.clone(), tint.unwrap_or(Vec3::ONE)));
        }
    }
    textures
}

/// A texture in which the colours that some `faces` show have priority.
pub fn texture_as_used<'a>(
    soup: &Soup,
    faces: impl Iterator<Item = &'a Face> + Clone,
    picture: &RgbaImage,
) -> Texture {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    Texture::from_rgba_as_used(
        width,
        height,
        picture.as_raw().as_chunks().0,
        &texel_usage(soup, faces, picture),
    )
}

/// Multiplies a texture's colours by a `tint`, whose channels are from 0 to 1.
pub fn tinted(mut texture: Texture, tint: Vec3) -> Texture {
    for swatch in &mut texture.swatches {
        swatch.colour = to_rgb(Vec3::from(swatch.colour.map(f32::from)) / 255.0 * tint);
    }
    texture
}

type Layer = (RgbaImage, TextureMap);

/// Merges a colour map and an alpha map, at a size that keeps the detail of both.
fn combine(colours: Option<Layer>, alpha_map: Option<Layer>) -> Option<RgbaImage> {
    /// Tiling never makes the result larger than this, though a source picture may be larger.
    const MAX_SIDE: u32 = 2048;
    let Some(mask) = alpha_map else { return Some(colours?.0) };
    let colours =
        colours.unwrap_or_else(|| (RgbaImage::from_pixel(1, 1, [255; 4].into()), TextureMap::default()));
    // Opacity comes from the alpha channel if there is one, and otherwise from green, as a measure of brightness.
    let has_alpha = colours.1.path == mask.1.path || mask.0.pixels().any(|pixel| pixel[3] < 255);
    let channel = mask.1.channel.unwrap_or(if has_alpha { 3 } else { 1 });

    let size_of = |layer: &Layer| UVec2::from(layer.0.dimensions());
    let [width, height] = [0, 1].map(|axis| {
        let [a, b] = [&colours, &mask]
            .map(|layer| ((size_of(layer)[axis] as f32 * layer.1.scale[axis].abs()) as u32).max(1));
        let (small, large) = (a.min(b), a.max(b));
        let common_multiple = (large..=MAX_SIDE).step_by(large as usize).find(|side| side % small == 0);
        let limit = MAX_SIDE.max(size_of(&colours)[axis]).max(size_of(&mask)[axis]);
        common_multiple.unwrap_or(large).min(limit)
    });
    Some(RgbaImage::from_fn(width, height, |x, y| {
        // In OBJ, v = 0 is the bottom of the picture.
        let uv = (UVec2::new(x, height - 1 - y).as_vec2() + 0.5) / UVec2::new(width, height).as_vec2();
        let [Rgba([red, green, blue, _]), mask] = [&colours, &mask].map(|(picture, map)| {
            let at = texel_at(picture, uv * map.scale + map.offset);
            picture[(at.x, picture.height() - 1 - at.y)]
        });
        Rgba([red, green, blue, mask[channel]])
    }))
}

/// The texel at `uv`, with wrapping. The picture spans 0 to 1 on each axis.
fn texel_at(picture: &RgbaImage, uv: Vec2) -> UVec2 {
    let size = UVec2::from(picture.dimensions());
    ((uv - uv.floor()) * size.as_vec2()).as_uvec2().min(size - 1)
}

/// Samples the texels that the faces use. Returns pairs of a texel index and a weight proportional to surface area.
///
/// A low-polygon model may use three colours of a texture that has hundreds. Only those should affect the palette.
fn texel_usage<'a>(
    soup: &Soup,
    faces: impl Iterator<Item = &'a Face> + Clone,
    picture: &RgbaImage,
) -> Vec<(usize, u64)> {
    /// The R2 low-discrepancy sequence: multiples of this, modulo 1, cover the unit square evenly.
    const STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let budget = picture.len().min(1 << 16) as f64;
    let total: f64 = faces.clone().map(|face| soup.area_vector(face).length()).sum();
    let (mut samples, mut point) = (Vec::new(), Vec2::ZERO);
    for face in faces {
        let share = soup.area_vector(face).length() / total;
        let [a, b, c] = face.uvs.map(|uv| soup.uvs[uv as usize]);
        let count = (share * budget).ceil();
        for _ in 0..count as usize {
            point = (point + STEP).fract();
            let weights = if point.element_sum() > 1.0 { 1.0 - point } else { point };
            let at = texel_at(picture, a + (b - a) * weights.x + (c - a) * weights.y);
            samples.push(((at.y * picture.width() + at.x) as usize, (share / count * 1e9) as u64 + 1));
        }
    }
    samples
}
