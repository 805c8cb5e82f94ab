//! Combining a material's `map_Kd` and `map_d` into one texture. Materials with the same maps share its texels.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::materials::ObjMaterial;
use super::mtl::TextureMap;
use crate::load::bytes::Cause;
use crate::load::error::Warnings;
use crate::load::files::Files;
use crate::load::mesh::textures::{cut_holes, texel_at, texture_as_used, tinted};
use crate::load::picture::{self, ALPHA, TexelBudget};
use crate::mesh::{Face, Soup};
use crate::palette::{HALF_ALPHA, Texture};

/// Tiling never makes a combined picture larger than this, though one of its two sources may be larger.
const MAX_TILED_SIDE: u32 = 2048;
const MIN_SCALE: f32 = 1e-6;
/// The index of green among a pixel's channels.
const GREEN: usize = 1;

/// Maps a `vt` to the coordinates of a texture, as `vt * scale + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct UvTransform {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl UvTransform {
    /// The transform for a material's texture, if it has one.
    ///
    /// If its two maps have different transforms, the texture covers the longer of their two periods.
    pub fn of_material(material: &ObjMaterial) -> Option<Self> {
        match (&material.colour_map, &material.alpha_map) {
            (Some(colours), Some(alphas)) if Self::of_map(colours) != Self::of_map(alphas) => {
                let scale = colours.scale.abs().min(alphas.scale.abs());
                Some(Self { scale: scale.clamp(Vec2::splat(MIN_SCALE), Vec2::ONE), offset: Vec2::ZERO })
            }
            (Some(map), _) | (_, Some(map)) => Some(Self::of_map(map)),
            (None, None) => None,
        }
    }

    fn of_map(map: &TextureMap) -> Self {
        Self { scale: map.scale, offset: map.offset }
    }

    /// The same map, for coordinates that have been through this transform.
    fn rebase(self, map: &TextureMap) -> TextureMap {
        if self == Self::of_map(map) {
            TextureMap { scale: Vec2::ONE, offset: Vec2::ZERO, ..map.clone() }
        } else {
            TextureMap { scale: map.scale / self.scale, ..map.clone() }
        }
    }
}

/// One texture, and the materials that have it. The maps' transforms are from the texture's coordinates.
struct SharedTexture {
    colour_map: Option<TextureMap>,
    alpha_map: Option<TextureMap>,
    materials: Vec<usize>,
}

/// A [`TextureMap`] in a form that can be sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MapKey {
    path: PathBuf,
    channel: Option<usize>,
    /// The bits of the scale and the offset.
    transform: [u32; 4],
}

impl MapKey {
    fn new(map: &TextureMap) -> Self {
        let transform = [map.scale.x, map.scale.y, map.offset.x, map.offset.y].map(f32::to_bits);
        Self { path: map.path.clone(), channel: map.channel, transform }
    }
}

/// Returns each material's texture, or `None` if the material is unused or has no readable picture.
pub fn load(
    files: &dyn Files,
    soup: &Soup,
    materials: &[ObjMaterial],
    warnings: &mut Warnings,
) -> Result<Vec<Option<Texture>>, Cause> {
    let faces_by_material = textured_faces(soup, materials);
    let shared_textures = share_textures(materials, &faces_by_material);
    let mut budget = TexelBudget::default();
    for shared in &shared_textures {
        budget.spend(shared.largest_size(files))?;
    }

    let mut textures = vec![None; materials.len()];
    for shared in shared_textures {
        let colours = MapPicture::read(files, shared.colour_map, warnings);
        let alphas = MapPicture::read(files, shared.alpha_map, warnings);
        let has_colours = colours.is_some();
        let picture = match (colours, alphas) {
            (None, None) => continue,
            (Some(mut colours), None) => {
                // Only `map_d` is meant as opacity, so the alpha of `map_Kd` does no more than cut holes.
                cut_holes(&mut colours.picture, HALF_ALPHA.into());
                colours.picture
            }
            (colours, Some(alphas)) => combine(&colours.unwrap_or_else(MapPicture::white), &alphas),
        };

        let faces: Vec<&Face> =
            shared.materials.iter().flat_map(|&index| &faces_by_material[index]).copied().collect();
        let texture = texture_as_used(soup, &faces, picture, &[]);
        for index in shared.materials {
            let material = &materials[index];
            let is_replaced = has_colours && material.picture_replaces_colour;
            let tint = if is_replaced { Vec3::ONE } else { material.colour.unwrap_or(Vec3::ONE) };
            textures[index] = Some(tinted(texture.clone(), tint));
        }
    }
    Ok(textures)
}

/// The faces of each material that has a map.
fn textured_faces<'a>(soup: &'a Soup, materials: &[ObjMaterial]) -> Vec<Vec<&'a Face>> {
    let mut faces_by_material = vec![Vec::new(); materials.len()];
    for face in &soup.faces {
        let material = &materials[face.material as usize];
        if material.colour_map.is_some() || material.alpha_map.is_some() {
            faces_by_material[face.material as usize].push(face);
        }
    }
    faces_by_material
}

fn share_textures(materials: &[ObjMaterial], faces_by_material: &[Vec<&Face>]) -> Vec<SharedTexture> {
    let mut textures = BTreeMap::new();
    for (index, material) in materials.iter().enumerate() {
        let Some(transform) = UvTransform::of_material(material) else { continue };
        if faces_by_material[index].is_empty() {
            continue;
        }
        let colour_map = material.colour_map.as_ref().map(|map| transform.rebase(map));
        let alpha_map = material.alpha_map.as_ref().map(|map| transform.rebase(map));
        let key = [colour_map.as_ref().map(MapKey::new), alpha_map.as_ref().map(MapKey::new)];
        let shared =
            textures.entry(key).or_insert(SharedTexture { colour_map, alpha_map, materials: Vec::new() });
        shared.materials.push(index);
    }
    textures.into_values().collect()
}

impl SharedTexture {
    /// The size of the largest picture that making this texture needs, by the headers of its files.
    fn largest_size(&self, files: &dyn Files) -> UVec2 {
        let tiling_of = |map: &Option<TextureMap>| {
            let map = map.as_ref()?;
            let size = picture::size_of_file(files, &map.path)?;
            picture::check_size(size).ok()?;
            Some(MapTiling { size, scale: map.scale })
        };
        let colours =
            tiling_of(&self.colour_map).unwrap_or(MapTiling { size: UVec2::ONE, scale: Vec2::ZERO });
        let Some(alphas) = tiling_of(&self.alpha_map) else { return colours.size };
        let sizes = [colours.size, alphas.size, combined_size(colours, alphas)];
        sizes.into_iter().max_by_key(|size| size.element_product()).unwrap_or_default()
    }
}

/// A map whose picture has been read.
struct MapPicture {
    picture: RgbaImage,
    map: TextureMap,
}

impl MapPicture {
    /// A picture that cannot be read is only a warning.
    fn read(files: &dyn Files, map: Option<TextureMap>, warnings: &mut Warnings) -> Option<Self> {
        let map = map?;
        match picture::read(files, &map.path) {
            Ok(picture) => Some(Self { picture, map }),
            Err(error) => {
                warnings.add(error);
                None
            }
        }
    }

    fn white() -> Self {
        Self { picture: RgbaImage::from_pixel(1, 1, Rgba([255; 4])), map: TextureMap::default() }
    }

    fn tiling(&self) -> MapTiling {
        MapTiling { size: self.picture.dimensions().into(), scale: self.map.scale }
    }

    /// In OBJ, v = 0 is the bottom of the picture.
    fn sample(&self, uv: Vec2) -> Rgba<u8> {
        let texel = texel_at(&self.picture, uv * self.map.scale + self.map.offset);
        self.picture[(texel.x, self.picture.height() - 1 - texel.y)]
    }
}

/// The size of a map's picture, and how many times it repeats across the combined one.
#[derive(Clone, Copy)]
struct MapTiling {
    size: UVec2,
    scale: Vec2,
}

/// A size that keeps the detail of both maps.
fn combined_size(colours: MapTiling, alphas: MapTiling) -> UVec2 {
    let tiled_size = |map: MapTiling| (map.size.as_vec2() * map.scale.abs()).as_uvec2().max(UVec2::ONE);
    let smaller = tiled_size(colours).min(tiled_size(alphas));
    let larger = tiled_size(colours).max(tiled_size(alphas));

    let mut size = larger;
    for axis in 0..2 {
        let mut multiples = (larger[axis]..=MAX_TILED_SIDE).step_by(larger[axis] as usize);
        if let Some(common_multiple) = multiples.find(|side| side % smaller[axis] == 0) {
            size[axis] = common_multiple;
        }
    }
    let limit = UVec2::splat(MAX_TILED_SIDE).max(colours.size).max(alphas.size);
    size.min(limit)
}

/// Merges a colour map and an alpha map.
fn combine(colours: &MapPicture, alphas: &MapPicture) -> RgbaImage {
    // Opacity comes from the alpha channel if there is one, and otherwise from green, as a measure of brightness.
    let is_same_file = colours.map.path == alphas.map.path;
    let has_alpha = is_same_file || alphas.picture.pixels().any(|pixel| pixel[ALPHA] < 255);
    let channel = alphas.map.channel.unwrap_or(if has_alpha { ALPHA } else { GREEN });

    let size = combined_size(colours.tiling(), alphas.tiling());
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let uv = (UVec2::new(x, size.y - 1 - y).as_vec2() + 0.5) / size.as_vec2();
        let Rgba([red, green, blue, _]) = colours.sample(uv);
        Rgba([red, green, blue, alphas.sample(uv)[channel]])
    })
}
