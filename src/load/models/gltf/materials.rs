//! A glTF material's base colour and how its picture lies, its alpha mode, and whether it is two-sided.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{Affine2, BVec2, DVec4, Vec2, Vec3, Vec4};

use super::json::{GltfDocument, GltfMaterial, ItemIndex, TextureInfo, item};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::mesh::colours::to_srgb;
use crate::mesh::{MaterialFlags, Soup};
use crate::palette::Opacity;

/// OpenGL's number for a texture that does not repeat.
const CLAMP_TO_EDGE: u32 = 33_071;
/// How far inside the picture a clamped texture coordinate stays, so that it never wraps to the opposite edge.
const CLAMP_MARGIN: f32 = 1e-4;
const MAX_UV: f32 = 1e6;
const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;
/// Vertex colours are ignored if no channel of any is under this. Many exporters write white for every vertex.
const NEARLY_WHITE: f64 = 0.99;

/// The parts of a material that are drawn.
pub struct BaseMaterial {
    /// The base colour, in sRGB.
    pub colour: Vec3,
    alpha: f32,
    pub alpha_mode: AlphaMode,
    pub is_two_sided: bool,
    pub picture: Option<PictureMapping>,
    /// What the material has that is not drawn, for a warning.
    left_out: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AlphaMode {
    Blend,
    /// A texel is a hole if its alpha, out of 255, is under the cutoff. An opaque material has a cutoff of 0.
    Mask {
        cutoff: u16,
    },
}

/// Returns the file's materials, and last the one for primitives that name none.
pub fn read_all(json: &GltfDocument) -> Result<Vec<BaseMaterial>, Cause> {
    let mut materials = Vec::new();
    for (index, material) in json.materials.iter().chain([&GltfMaterial::default()]).enumerate() {
        materials
            .push(BaseMaterial::new(json, material).map_err(|cause| format!("material {index}: {cause}"))?);
    }
    Ok(materials)
}

pub fn add_warnings(json: &GltfDocument, path: &Path, warnings: &mut Warnings) {
    for (index, material) in json.materials.iter().enumerate() {
        if !matches!(material.alpha_mode.as_str(), "" | "OPAQUE" | "MASK" | "BLEND") {
            let mode = excerpt(&material.alpha_mode);
            let cause = format!("its alphaMode `{mode}` is not OPAQUE, MASK or BLEND, so it is drawn opaque");
            warnings.add(Error::at(path, format!("material {index}"), cause));
        }
    }
}

/// What the `used` materials have that is not drawn.
pub fn left_out(materials: &[BaseMaterial], used: &BTreeSet<ItemIndex>) -> Vec<&'static str> {
    used.iter().flat_map(|&index| &materials[index as usize].left_out).copied().collect()
}

impl BaseMaterial {
    fn new(json: &GltfDocument, material: &GltfMaterial) -> Result<Self, Cause> {
        let diffuse =
            material.extensions.as_ref().and_then(|extensions| extensions.specular_glossiness.as_ref());
        let base_colour = diffuse.unwrap_or(&material.pbr_metallic_roughness);
        let factor = base_colour.factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);

        let alpha_mode = match material.alpha_mode.as_str() {
            "BLEND" => AlphaMode::Blend,
            "MASK" => {
                // The file's cutoff applies to the product of the factor's alpha and the texel's.
                let texel_cutoff = material.alpha_cutoff.unwrap_or(DEFAULT_ALPHA_CUTOFF) / factor.w;
                AlphaMode::Mask { cutoff: (texel_cutoff * 255.0).ceil() as u16 }
            }
            _ => AlphaMode::Mask { cutoff: 0 },
        };
        let picture = match &base_colour.texture {
            Some(info) => Some(PictureMapping::new(json, info)?),
            None => None,
        };
        let colour = factor.truncate().map(to_srgb);
        Ok(Self {
            colour,
            alpha: factor.w,
            alpha_mode,
            is_two_sided: material.double_sided,
            picture,
            left_out: Vec::new(),
        })
    }

    /// Adds the `COLOR_0` of a primitive that has this material, and whose vertices start at `first_vertex`.
    pub fn add_vertex_colours(&self, stored: &[[f64; 4]], first_vertex: usize, soup: &mut Soup) {
        if !stored.as_flattened().iter().any(|&channel| channel < NEARLY_WHITE) {
            return;
        }
        soup.colours.resize(first_vertex, Vec4::ONE);
        for &colour in stored {
            let linear = DVec4::from(colour).as_vec4().max(Vec4::ZERO).min(Vec4::ONE);
            soup.colours.push(linear.truncate().map(to_srgb).extend(linear.w));
        }
    }

    /// `picture_alpha` is the mean alpha of the material's picture, from 0 to 1.
    pub fn flags(&self, picture_alpha: f32) -> MaterialFlags {
        let opacity = match self.alpha_mode {
            AlphaMode::Blend => self.alpha * picture_alpha,
            AlphaMode::Mask { cutoff: ..=255 } => 1.0,
            AlphaMode::Mask { .. } => 0.0,
        };
        MaterialFlags { opacity: Opacity::new(opacity), is_two_sided: self.is_two_sided }
    }
}

/// How a picture lies on a mesh.
pub struct PictureMapping {
    /// The picture, which a texture may lack if an extension supplies it.
    pub image: Option<ItemIndex>,
    /// Which set of texture coordinates it uses.
    pub uv_set: u32,
    transform: Affine2,
    /// Whether the picture is clamped, across and down.
    is_clamped: BVec2,
}

impl PictureMapping {
    fn new(json: &GltfDocument, info: &TextureInfo) -> Result<Self, Cause> {
        let texture = item(&json.textures, "texture", info.index)?;
        let mut mapping = Self {
            image: texture.image(),
            uv_set: info.tex_coord,
            transform: Affine2::IDENTITY,
            is_clamped: BVec2::FALSE,
        };
        if let Some(sampler) = texture.sampler {
            let sampler = item(&json.samplers, "sampler", sampler)?;
            mapping.is_clamped.x = sampler.wrap_s == Some(CLAMP_TO_EDGE);
            mapping.is_clamped.y = sampler.wrap_t == Some(CLAMP_TO_EDGE);
        }
        if let Some(transform) = info.extensions.as_ref().and_then(|extensions| extensions.transform.as_ref())
        {
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            let offset = transform.offset.into();
            mapping.transform = Affine2::from_scale_angle_translation(scale, -transform.rotation, offset);
            mapping.uv_set = transform.tex_coord.unwrap_or(info.tex_coord);
        }
        Ok(mapping)
    }

    /// The texture coordinates of a vertex. Our textures always repeat, so clamping is done here.
    pub fn uv(&self, stored: Vec2) -> Vec2 {
        let transformed = self.transform.transform_point2(stored);
        let uv = if transformed.is_finite() { transformed } else { Vec2::ZERO };
        let clamped = uv.clamp(Vec2::splat(CLAMP_MARGIN), Vec2::splat(1.0 - CLAMP_MARGIN));
        let repeating = uv.clamp(Vec2::splat(-MAX_UV), Vec2::splat(MAX_UV));
        Vec2::select(self.is_clamped, clamped, repeating)
    }
}
