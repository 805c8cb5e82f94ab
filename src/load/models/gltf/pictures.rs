//! Turning the pictures of a glTF's materials into textures. A picture that cannot be read is only a warning.

use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

use super::file::GltfFile;
use super::json::{GltfImage, ItemIndex};
use super::materials::{AlphaMode, BaseMaterial};
use super::mixing::{Maps, WHITE, mean_colour};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings};
use crate::load::mesh::colours::flag_vertex_colours;
use crate::load::mesh::textures::{cut_holes, texture_as_used};
use crate::load::picture;
use crate::mesh::{Face, Soup, Wrap};
use crate::palette::Texture;

/// Texture coordinates that are no further than this outside a picture are meant to be on its edge.
const EDGE_TOLERANCE: f32 = 1e-3;
/// How far inside the picture such coordinates are put, so that they never repeat to the opposite edge.
const EDGE_MARGIN: f32 = 1e-4;

/// Materials that have the same pictures and the same holes, and so share their texels.
pub struct SharedPicture<'a> {
    images: Maps<Option<ListedImage<'a>>>,
    materials: Vec<usize>,
}

#[derive(Clone, Copy)]
struct ListedImage<'a> {
    /// The image, which is `None` if it does not exist.
    image: Option<&'a GltfImage>,
    /// The image's index, for a warning.
    index: ItemIndex,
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
    let image_at = |index: ItemIndex| file.json.images.get(index as usize);

    for &material_index in used {
        let material = &materials[material_index as usize];
        if material.picture.is_none() {
            continue;
        }
        let images = material.images.map(&mut |index| index.map(image_at));
        if images.all().iter().any(|image| matches!(image, Some(None))) {
            warnings.add(Error::at(
                file.path,
                format!("material {material_index}"),
                "its image does not exist",
            ));
        }

        // Where pictures are mixed, the factors go into the texels.
        let factors = if material.mixes_pictures() { material.factors.bits() } else { Vec::new() };
        let place = *place_of_picture.entry((images, material.alpha_mode, factors)).or_insert(pictures.len());
        if place == pictures.len() {
            let images = material.images.map(&mut |index| index.map(|index| ListedImage::new(file, index)));
            let shared = SharedPicture { images, materials: Vec::new() };
            budget.spend(shared.size())?;
            pictures.push(shared);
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
    let white = Texture::plain(WHITE);
    for material in materials {
        soup.materials.push(material.factors.mix_swatches(&white, WHITE));
        soup.material_flags.push(material.flags());
    }
    flag_vertex_colours(soup);
    for (material, flags) in materials.iter().zip(&mut soup.material_flags) {
        if flags.has_vertex_alpha {
            flags.alpha_cutoff = material.alpha_cutoff();
        }
    }
    drop_needless_wraps(soup);

    for (shared, face_indices) in pictures.iter().zip(faces_by_picture(soup, pictures)) {
        let material = &materials[shared.materials[0]];
        let mut decoded = shared.decode(file, warnings);
        // Where the vertices have alpha too, only a pixel can tell whether it is a hole.
        let is_tested_later =
            shared.materials.iter().any(|&index| soup.material_flags[index].alpha_cutoff > 0);
        if is_tested_later {
            for &index in &shared.materials {
                soup.material_flags[index].alpha_cutoff = material.alpha_cutoff();
            }
        } else if let AlphaMode::Mask { cutoff } = material.alpha_mode {
            cut_holes(&mut decoded.base, cutoff);
        }

        let faces: Vec<&Face> = face_indices.into_iter().map(|index| &soup.faces[index]).collect();
        let mean = mean_colour(&decoded.base);
        if material.mixes_pictures() {
            let mixed = material.factors.mix_pictures(&decoded, shared.size(), mean);
            let texture = texture_as_used(soup, &faces, mixed.picture, &mixed.glows);
            for &index in &shared.materials {
                soup.materials[index] = texture.clone();
            }
        } else {
            let texture = texture_as_used(soup, &faces, decoded.base, &[]);
            for &index in &shared.materials {
                soup.materials[index] = materials[index].factors.mix_swatches(&texture, mean);
            }
        }
    }
}

/// Most materials that clamp or mirror never reach outside their pictures. They can repeat instead, which is faster.
fn drop_needless_wraps(soup: &mut Soup) {
    let Soup { faces, uvs, material_flags, .. } = soup;
    if material_flags.iter().all(|flags| flags.repeats()) {
        return;
    }
    // For each material, how far from the middle of its picture its coordinates reach.
    let mut reaches = vec![Vec2::ZERO; material_flags.len()];
    for face in faces.iter().filter(|face| !material_flags[face.material as usize].repeats()) {
        let reach = &mut reaches[face.material as usize];
        for corner in face.uvs {
            *reach = reach.max((uvs[corner as usize] - 0.5).abs());
        }
    }

    for axis in 0..2 {
        let is_needless =
            |material: usize, wrap| wrap != Wrap::Repeat && reaches[material][axis] <= 0.5 + EDGE_TOLERANCE;
        for face in faces.iter() {
            let material = face.material as usize;
            if is_needless(material, material_flags[material].wraps[axis]) {
                for corner in face.uvs {
                    let coordinate = &mut uvs[corner as usize][axis];
                    *coordinate = coordinate.clamp(EDGE_MARGIN, 1.0 - EDGE_MARGIN);
                }
            }
        }
        for (material, flags) in material_flags.iter_mut().enumerate() {
            if is_needless(material, flags.wraps[axis]) {
                flags.wraps[axis] = Wrap::Repeat;
            }
        }
    }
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

impl SharedPicture<'_> {
    /// The size of the texture, which keeps the detail of every picture that can be read.
    fn size(&self) -> UVec2 {
        let sizes = self.images.all().into_iter().flatten().filter_map(|listed| listed.size);
        sizes.filter(|&size| picture::check_size(size).is_ok()).fold(UVec2::ONE, UVec2::max)
    }

    /// A picture that the materials lack is one white pixel. So is one that cannot be read, except that a picture which
    /// adds to the colour is then black.
    fn decode(&self, file: &GltfFile, warnings: &mut Warnings) -> Maps<RgbaImage> {
        let white = Rgba([255; 4]);
        let black = Rgba([0, 0, 0, 255]);
        let mut decode_or = |listed: Option<ListedImage>, fallback| match listed {
            Some(listed) => {
                listed.decode(file, warnings).unwrap_or_else(|| RgbaImage::from_pixel(1, 1, fallback))
            }
            None => RgbaImage::from_pixel(1, 1, white),
        };
        Maps {
            base: decode_or(self.images.base, white),
            specular: decode_or(self.images.specular, black),
            emissive: decode_or(self.images.emissive, black),
            transmission: decode_or(self.images.transmission, white),
            metallic: decode_or(self.images.metallic, black),
        }
    }
}

impl<'a> ListedImage<'a> {
    fn new(file: &'a GltfFile, index: ItemIndex) -> Self {
        let image = file.json.images.get(index as usize);
        let size_of = |image| picture::size_by_header(&|length| file.read_image(image, length).ok(), None);
        Self { image, index, size: image.and_then(size_of) }
    }

    fn decode(self, file: &GltfFile, warnings: &mut Warnings) -> Option<RgbaImage> {
        match decode(file, self.image?, self.size) {
            Ok(picture) => Some(picture),
            Err(cause) => {
                warnings.add(Error::at(file.path, format!("image {}", self.index), cause));
                None
            }
        }
    }
}

fn decode(file: &GltfFile, image: &GltfImage, size: Option<UVec2>) -> Result<RgbaImage, Cause> {
    let with_subject = |cause| format!("it {cause}");
    if let Some(size) = size {
        picture::check_size(size).map_err(with_subject)?;
    }
    let bytes = match image.buffer_view {
        Some(view) => file.view(view)?,
        None => &file.read_image(image, u64::MAX)?,
    };
    picture::decode_exactly(bytes, None).map_err(with_subject)
}
