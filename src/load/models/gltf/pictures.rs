//! Turning the pictures of a glTF's materials into textures. A picture that cannot be read is only a warning.

use std::collections::{BTreeMap, BTreeSet};

use glam::UVec2;
use image::RgbaImage;

use super::file::GltfFile;
use super::json::{GltfImage, ItemIndex};
use super::materials::{AlphaMode, BaseMaterial};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings};
use crate::load::mesh::colours::to_rgb;
use crate::load::mesh::textures::{texture_as_used, tinted};
use crate::load::mesh::vertex_colours;
use crate::load::picture::{self, ALPHA};
use crate::mesh::{Face, MaterialFlags, Soup};
use crate::palette::Texture;

/// A blended picture whose mean alpha is at least this counts as opaque.
const NEARLY_OPAQUE: f32 = 0.85;

/// Materials that have the same picture and the same holes, and so share their texels.
pub struct SharedPicture<'a> {
    image: &'a GltfImage,
    /// The image's index, for a warning.
    image_index: ItemIndex,
    alpha_mode: AlphaMode,
    materials: Vec<usize>,
    /// The size that the picture's header gives, if it can be read.
    size: Option<UVec2>,
}

/// Lists the pictures that the `used` materials show, and holds their sizes to the limit. None is decoded yet.
pub fn list<'a>(
    file: &'a GltfFile,
    materials: &[BaseMaterial],
    used: &BTreeSet<ItemIndex>,
    warnings: &mut Warnings,
) -> Result<Vec<SharedPicture<'a>>, Cause> {
    let mut pictures = Vec::new();
    let mut place_of_picture = BTreeMap::new();
    let mut budget = picture::TexelBudget::default();

    for &material_index in used {
        let material = &materials[material_index as usize];
        let Some(mapping) = &material.picture else { continue };
        let image = mapping.image.and_then(|index| Some((index, file.json.images.get(index as usize)?)));
        let Some((image_index, image)) = image else {
            warnings.add(Error::at(
                file.path,
                format!("material {material_index}"),
                "its image does not exist",
            ));
            continue;
        };

        let alpha_mode = material.alpha_mode;
        let place = *place_of_picture.entry((image, alpha_mode)).or_insert(pictures.len());
        if place == pictures.len() {
            let size = picture::size_by_header(&|length| file.read_image(image, length).ok(), None);
            if let Some(size) = size {
                budget.spend(size)?;
            }
            pictures.push(SharedPicture { image, image_index, alpha_mode, materials: Vec::new(), size });
        }
        pictures[place].materials.push(material_index as usize);
    }
    Ok(pictures)
}

/// Gives the soup a texture and flags for each material.
pub fn apply(
    file: &GltfFile,
    materials: &[BaseMaterial],
    pictures: &[SharedPicture],
    soup: &mut Soup,
    warnings: &mut Warnings,
) {
    for material in materials {
        soup.materials.push(Texture::plain(to_rgb(material.colour)));
        soup.material_flags.push(material.flags(1.0));
    }

    for (shared, face_indices) in pictures.iter().zip(faces_by_picture(soup, pictures)) {
        let mut picture = match decode(file, shared) {
            Ok(picture) => picture,
            Err(cause) => {
                warnings.add(Error::at(file.path, format!("image {}", shared.image_index), cause));
                continue;
            }
        };
        let picture_alpha = cut_holes(&mut picture, shared.alpha_mode);
        let faces: Vec<&Face> = face_indices.into_iter().map(|index| &soup.faces[index]).collect();
        let texture = texture_as_used(soup, &faces, &picture);
        for &index in &shared.materials {
            soup.materials[index] = tinted(texture.clone(), materials[index].colour);
            soup.material_flags[index] = materials[index].flags(picture_alpha);
        }
    }
    bake_vertex_colours(soup, materials);
}

/// Vertex colours show on opaque faces that have no picture.
fn bake_vertex_colours(soup: &mut Soup, materials: &[BaseMaterial]) {
    let mut tints = Vec::new();
    for (material, flags) in materials.iter().zip(&soup.material_flags) {
        let shows_vertex_colours = material.picture.is_none() && flags.opacity.is_opaque();
        tints.push(if shows_vertex_colours { Some(material.colour) } else { None });
    }
    let colours: Vec<_> = soup.colours.iter().map(|colour| Some(colour.truncate())).collect();
    vertex_colours::bake(soup, &colours, &tints);

    // The baked faces share one new material, which is two-sided if any other is.
    let is_two_sided = materials.iter().any(|material| material.is_two_sided);
    soup.material_flags.push(MaterialFlags { is_two_sided, ..MaterialFlags::default() });
}

/// For each picture, the indices of the faces that show it.
fn faces_by_picture(soup: &Soup, pictures: &[SharedPicture]) -> Vec<Vec<usize>> {
    let mut picture_of_material = vec![None; soup.materials.len()];
    for (picture, shared) in pictures.iter().enumerate() {
        for &material in &shared.materials {
            picture_of_material[material] = Some(picture);
        }
    }

    let mut faces = vec![Vec::new(); pictures.len()];
    for (index, face) in soup.faces.iter().enumerate() {
        if let Some(picture) = picture_of_material[face.material as usize] {
            faces[picture].push(index);
        }
    }
    faces
}

fn decode(file: &GltfFile, shared: &SharedPicture) -> Result<RgbaImage, Cause> {
    let with_subject = |cause| format!("it {cause}");
    if let Some(size) = shared.size {
        picture::check_size(size).map_err(with_subject)?;
    }
    let bytes = match shared.image.buffer_view {
        Some(view) => file.view(view)?,
        None => &file.read_image(shared.image, u64::MAX)?,
    };
    picture::decode_exactly(bytes, None).map_err(with_subject)
}

/// Makes each texel opaque or a hole, and returns the mean alpha that the opaque ones had.
///
/// A material has one opacity. So a blended picture gets holes where it is under half its greatest alpha, and one
/// that is then nearly opaque, as leaves are, counts as opaque.
fn cut_holes(picture: &mut RgbaImage, alpha_mode: AlphaMode) -> f32 {
    let cutoff = match alpha_mode {
        AlphaMode::Mask { cutoff } => cutoff,
        AlphaMode::Blend => {
            let greatest_alpha = picture.pixels().map(|pixel| pixel[ALPHA]).max().unwrap_or(0);
            u16::from(greatest_alpha).div_ceil(2)
        }
    };

    let mut alpha_sum = 0u64;
    let mut kept_count = 0u64;
    for pixel in picture.pixels_mut() {
        if u16::from(pixel[ALPHA]) >= cutoff {
            alpha_sum += u64::from(pixel[ALPHA]);
            kept_count += 1;
            pixel[ALPHA] = 255;
        } else {
            pixel[ALPHA] = 0;
        }
    }
    let mean_alpha = alpha_sum as f32 / kept_count.max(1) as f32 / 255.0;
    if mean_alpha < NEARLY_OPAQUE { mean_alpha } else { 1.0 }
}
