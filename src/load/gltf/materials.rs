//! A glTF material's base colour and its picture, its alpha mode, and whether it is two-sided.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Image, Index};
use image::RgbaImage;

use super::file::File;
use crate::load::bytes::Cause;
use crate::load::error::Warnings;
use crate::load::obj::{texture_as_used, tinted, to_rgb, to_srgb};
use crate::load::{Error, picture};
use crate::mesh::{Finish, Soup};
use crate::palette::{Opacity, Texture};

pub struct Material {
    /// In sRGB.
    pub colour: Vec3,
    alpha: f32,
    /// A texel is a hole if its alpha, out of 255, is under this. With `None`, its alpha is blended.
    cutoff: Option<u16>,
    pub is_two_sided: bool,
    pub picture: Option<Mapping>,
}

/// How a picture lies on a mesh.
pub struct Mapping {
    image: Index<Image>,
    /// Which set of texture coordinates it uses.
    pub set: u32,
    transform: Affine2,
    is_clamped: [bool; 2],
}

impl Mapping {
    fn new(file: &File, info: &Info) -> Result<Self, Cause> {
        let (texture, own) = (
            file.get("texture", info.index)?,
            info.extensions.as_ref().and_then(|own| own.texture_transform.as_ref()),
        );
        let sampler = texture.sampler.map(|index| file.get("sampler", index)).transpose()?;
        Ok(Self {
            image: texture.source,
            set: own.and_then(|own| own.tex_coord).unwrap_or(info.tex_coord),
            transform: own.map_or(Affine2::IDENTITY, |own| {
                Affine2::from_scale_angle_translation(
                    own.scale.0.into(),
                    -own.rotation.0,
                    own.offset.0.into(),
                )
            }),
            is_clamped: sampler.map_or([false; 2], |own| {
                [own.wrap_s, own.wrap_t].map(|mode| mode == Valid(WrappingMode::ClampToEdge))
            }),
        })
    }

    /// Our textures always repeat, so clamping is done at the vertices.
    pub fn uv(&self, stored: Vec2) -> Vec2 {
        let uv =
            Some(self.transform.transform_point2(stored)).filter(|uv| uv.is_finite()).unwrap_or_default();
        Vec2::select(
            self.is_clamped.into(),
            uv.clamp(Vec2::splat(1e-4), Vec2::splat(1.0 - 1e-4)),
            uv.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)),
        )
    }
}

impl Material {
    pub fn new(file: &File, own: &gltf_json::Material) -> Result<Self, Cause> {
        let (usual, glossy) = (
            &own.pbr_metallic_roughness,
            own.extensions.as_ref().and_then(|own| own.pbr_specular_glossiness.as_ref()),
        );
        let (factor, info) = glossy.map_or((usual.base_color_factor.0, &usual.base_color_texture), |own| {
            (own.diffuse_factor.0, &own.diffuse_texture)
        });
        let factor = Vec4::from(factor).clamp(Vec4::ZERO, Vec4::ONE);
        let cutoff = match own.alpha_mode {
            Valid(AlphaMode::Blend) => None,
            Valid(AlphaMode::Mask) => {
                Some((own.alpha_cutoff.map_or(0.5, |own| own.0) / factor.w * 255.0).ceil() as u16)
            }
            _ => Some(0),
        };
        let picture = info.as_ref().map(|info| Mapping::new(file, info)).transpose()?;
        Ok(Self {
            colour: factor.truncate().map(to_srgb),
            alpha: factor.w,
            cutoff,
            is_two_sided: own.double_sided,
            picture,
        })
    }

    /// `of_picture` is the mean alpha of its picture, from 0 to 1.
    fn finish(&self, of_picture: f32) -> Finish {
        let opacity = self.cutoff.map_or(self.alpha * of_picture, |cutoff| f32::from(cutoff <= 255));
        Finish { opacity: Opacity::new(opacity), is_two_sided: self.is_two_sided }
    }
}

/// Gives the soup a texture and a finish for each material. A picture that cannot be read is only a warning.
pub fn apply(file: &File, materials: &[Material], soup: &mut Soup, warnings: &mut Warnings) {
    soup.materials.extend(materials.iter().map(|own| Texture::plain(to_rgb(own.colour))));
    soup.finishes.extend(materials.iter().map(|own| own.finish(1.0)));
    // Materials that have the same picture and the same holes share their texels.
    let mut sharing: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, face) in soup.faces.iter().enumerate() {
        let material = &materials[face.material as usize];
        material
            .picture
            .as_ref()
            .inspect(|own| sharing.entry((own.image, material.cutoff)).or_default().push(index));
    }
    let mut texels = 0;
    for ((image, cutoff), faces) in sharing {
        let loaded = if texels > picture::MAX_TEXELS {
            Err("the pictures are past the limit of 268 million texels".into())
        } else {
            decode(file, image)
        };
        let Ok(mut picture) =
            loaded.map_err(|cause| warnings.add(Error::at(file.path, format!("image {image}"), cause)))
        else {
            continue;
        };
        texels += picture.len() / 4;
        let alpha = cut_holes(&mut picture, cutoff);
        let texture = texture_as_used(soup, faces.iter().map(|&face| &soup.faces[face]), &picture);
        for user in std::collections::BTreeSet::from_iter(
            faces.iter().map(|&face| soup.faces[face].material as usize),
        ) {
            (soup.materials[user], soup.finishes[user]) =
                (tinted(texture.clone(), materials[user].colour), materials[user].finish(alpha));
        }
    }
}

fn decode(file: &File, index: Index<Image>) -> Result<RgbaImage, Cause> {
    let bytes = match file.get("image", index)? {
        Image { buffer_view: Some(view), .. } => file.view(*view)?.into(),
        Image { uri, .. } => file.fetch(uri.as_deref().ok_or("it has no data")?)?,
    };
    picture::decode_exactly(&bytes, None).map_err(|cause| format!("it {cause}"))
}

/// Makes each texel opaque or a hole, and returns the mean alpha that the opaque ones had.
///
/// A material has one opacity. So a blended picture gets holes where it is under half its greatest alpha, and one
/// that is then nearly opaque, as leaves are, counts as opaque.
fn cut_holes(picture: &mut RgbaImage, cutoff: Option<u16>) -> f32 {
    let cutoff = cutoff
        .unwrap_or_else(|| u16::from(picture.pixels().map(|pixel| pixel[3]).max().unwrap_or(0)).div_ceil(2));
    let (mut sum, mut count) = (0u64, 0u64);
    for pixel in picture.pixels_mut() {
        let is_kept = u16::from(pixel[3]) >= cutoff;
        (sum, count) = (sum + u64::from(is_kept) * u64::from(pixel[3]), count + u64::from(is_kept));
        pixel[3] = if is_kept { 255 } else { 0 };
    }
    Some(sum as f32 / count.max(1) as f32 / 255.0).filter(|&mean| mean < 0.85).unwrap_or(1.0)
}
