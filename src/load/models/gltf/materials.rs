//! What is drawn of a glTF material: its factors, its pictures and how they lie, its alpha mode, and its sides.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{Affine2, DVec4, Vec2, Vec3, Vec4};

use super::json::{GltfDocument, GltfMaterial, ItemIndex, MaterialExtensions, TextureInfo, item};
use super::mixing::{DIELECTRIC_SPECULAR, Factors, Maps};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::mesh::colours::{NEARLY_WHITE, to_srgb};
use crate::mesh::{MaterialFlags, Soup, Wrap};
use crate::palette::Opacity;

/// OpenGL's numbers for the wrap modes that do not simply repeat.
const CLAMP_TO_EDGE: u32 = 33_071;
const MIRRORED_REPEAT: u32 = 33_648;
const MAX_UV: f32 = 1e6;
const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;
/// The limit on an emission, far above what makes the darkest texel white.
const MAX_EMISSION: f32 = 1e6;
/// How much shows through colourless glass. With no reflections and no refraction, it would vanish if all did.
const CLEAR_GLASS_TRANSMISSION: f32 = 0.8;
/// How much shows through glass of a deep colour. Blending cannot tint what is behind, so such glass hides more.
const DEEP_GLASS_TRANSMISSION: f32 = 0.4;
/// The index of an image that a texture lacks, because only an unknown extension supplies it.
const NO_IMAGE: ItemIndex = ItemIndex::MAX;

/// The parts of a material that are drawn.
pub struct BaseMaterial {
    pub factors: Factors,
    /// The alpha of the base colour's factor.
    alpha: f32,
    pub alpha_mode: AlphaMode,
    is_two_sided: bool,
    is_unlit: bool,
    /// The image of each picture that is drawn.
    pub images: Maps<Option<ItemIndex>>,
    /// How all those pictures lie, if there are any.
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

impl AlphaMode {
    const OPAQUE: Self = Self::Mask { cutoff: 0 };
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
        let no_extensions = MaterialExtensions::default();
        let extensions = material.extensions.as_deref().unwrap_or(&no_extensions);
        let base_colour = extensions.specular_glossiness.as_ref().unwrap_or(&material.pbr_metallic_roughness);
        let factor = base_colour.factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);

        let alpha_mode = match material.alpha_mode.as_str() {
            "BLEND" => AlphaMode::Blend,
            "MASK" => {
                // The file's cutoff applies to the product of the factor's alpha and the texel's.
                let texel_cutoff = material.alpha_cutoff.unwrap_or(DEFAULT_ALPHA_CUTOFF) / factor.w;
                AlphaMode::Mask { cutoff: (texel_cutoff * 255.0).ceil() as u16 }
            }
            _ => AlphaMode::OPAQUE,
        };
        let mut drawn = Self {
            factors: Factors { base: factor.truncate().map(to_srgb), ..Factors::default() },
            alpha: factor.w,
            alpha_mode,
            is_two_sided: material.double_sided,
            is_unlit: extensions.unlit.is_some(),
            images: Maps::default(),
            picture: None,
            left_out: Vec::new(),
        };
        if let Some(info) = &base_colour.texture {
            drawn.images.base = drawn.add_picture(json, info)?;
        }
        // An unlit material has only its base colour. The rest is for programs that do not know the extension.
        if !drawn.is_unlit {
            drawn.read_emission(json, material, extensions)?;
            drawn.read_specular(json, extensions)?;
            drawn.read_transmission(json, material, extensions)?;
            drawn.list_left_out(extensions);
        }
        Ok(drawn)
    }

    /// Returns the image of a texture, unless it lies otherwise than the material's first picture. A vertex has only one
    /// pair of texture coordinates.
    fn add_picture(&mut self, json: &GltfDocument, info: &TextureInfo) -> Result<Option<ItemIndex>, Cause> {
        let mapping = PictureMapping::new(json, info)?;
        let first = self.picture.get_or_insert(mapping);
        if first.uv_set != mapping.uv_set || first.transform != mapping.transform {
            self.left_out.push("a material's further pictures with other texture coordinates");
            return Ok(None);
        }
        let texture = item(&json.textures, "texture", info.index)?;
        Ok(Some(texture.image().unwrap_or(NO_IMAGE)))
    }

    fn read_emission(
        &mut self,
        json: &GltfDocument,
        material: &GltfMaterial,
        extensions: &MaterialExtensions,
    ) -> Result<(), Cause> {
        let strength =
            extensions.emissive_strength.as_ref().and_then(|extension| extension.emissive_strength);
        let strength = strength.unwrap_or(1.0).clamp(0.0, MAX_EMISSION);
        let factor = colour_of(&material.emissive_factor).unwrap_or(Vec3::ZERO);
        let emission = factor.clamp(Vec3::ZERO, Vec3::splat(MAX_EMISSION)) * strength;
        if emission != Vec3::ZERO
            && let Some(info) = &material.emissive_texture
        {
            self.images.emissive = self.add_picture(json, info)?;
            if self.images.emissive.is_none() {
                return Ok(());
            }
        }
        self.factors.emission = emission;
        Ok(())
    }

    fn read_specular(&mut self, json: &GltfDocument, extensions: &MaterialExtensions) -> Result<(), Cause> {
        let Some(extension) = &extensions.specular_glossiness else { return Ok(()) };
        let specular =
            colour_of(&extension.specular_factor).unwrap_or(Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE);
        if specular.max_element() > DIELECTRIC_SPECULAR
            && let Some(info) = &extension.specular_glossiness_texture
        {
            self.images.specular = self.add_picture(json, info)?;
            if self.images.specular.is_none() {
                return Ok(());
            }
        }
        self.factors.specular = specular;
        Ok(())
    }

    fn read_transmission(
        &mut self,
        json: &GltfDocument,
        material: &GltfMaterial,
        extensions: &MaterialExtensions,
    ) -> Result<(), Cause> {
        let Some(extension) = &extensions.transmission else { return Ok(()) };
        let clearness = self.factors.base.min_element();
        let most = DEEP_GLASS_TRANSMISSION + (CLEAR_GLASS_TRANSMISSION - DEEP_GLASS_TRANSMISSION) * clearness;
        self.factors.transmission = extension.transmission_factor.unwrap_or(0.0).clamp(0.0, 1.0) * most;
        if self.images.emissive.is_none() {
            // Glass that shines, as a bulb does, outshines what is behind it.
            self.factors.transmission *= 1.0 - self.factors.emission.max_element().min(1.0);
        }
        if self.factors.transmission == 0.0 {
            return Ok(());
        }
        if let Some(info) = &extension.transmission_texture {
            self.images.transmission = self.add_picture(json, info)?;
        }

        let metal = &material.pbr_metallic_roughness;
        let metallic = metal.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0);
        if metallic > 0.0
            && let Some(info) = &metal.metallic_roughness_texture
        {
            self.images.metallic = self.add_picture(json, info)?;
            if self.images.metallic.is_none() {
                return Ok(());
            }
        }
        self.factors.metallic = metallic;
        Ok(())
    }

    /// Lists the extensions that change a surface's colour, and are not drawn.
    fn list_left_out(&mut self, extensions: &MaterialExtensions) {
        for (extension, name) in [
            (extensions.volume, "refraction and the colour inside glass"),
            (extensions.diffuse_transmission, "light that passes through thin surfaces"),
            (extensions.sheen, "sheen"),
            (extensions.iridescence, "iridescence"),
            (extensions.techniques, "custom shaders"),
        ] {
            if extension.is_some() {
                self.left_out.push(name);
            }
        }
    }

    /// Whether it has any picture besides its base colour's.
    pub fn mixes_pictures(&self) -> bool {
        Maps { base: None, ..self.images } != Maps::default()
    }

    /// The cutoff for a test at each pixel, or 0 if alpha is blended or ignored.
    pub fn alpha_cutoff(&self) -> u8 {
        let has_transmission_in_alpha = self.mixes_pictures() && self.factors.transmission > 0.0;
        match self.alpha_mode {
            AlphaMode::Mask { cutoff } if !has_transmission_in_alpha => {
                u8::try_from(cutoff).unwrap_or(u8::MAX)
            }
            _ => 0,
        }
    }

    /// Adds the `COLOR_0` of a primitive that has this material, and whose vertices start at `first_vertex`.
    pub fn add_vertex_colours(&self, stored: &[[f64; 4]], first_vertex: usize, soup: &mut Soup) {
        if !stored.as_flattened().iter().any(|&channel| channel < f64::from(NEARLY_WHITE)) {
            return;
        }
        soup.colours.resize(first_vertex, Vec4::ONE);
        for &colour in stored {
            let linear = DVec4::from(colour).as_vec4().max(Vec4::ZERO).min(Vec4::ONE);
            let alpha = if self.alpha_mode == AlphaMode::OPAQUE { 1.0 } else { linear.w };
            soup.colours.push(linear.truncate().map(to_srgb).extend(alpha));
        }
    }

    /// The flags that do not depend on the vertices.
    pub fn flags(&self) -> MaterialFlags {
        let mut opacity = match self.alpha_mode {
            AlphaMode::Blend => self.alpha,
            AlphaMode::Mask { cutoff: ..=255 } => 1.0,
            AlphaMode::Mask { .. } => 0.0,
        };
        // Mixed pictures have the transmission in their alpha.
        if !self.mixes_pictures() {
            opacity *= self.factors.opacity(u8::MAX, u8::MAX);
        }
        MaterialFlags {
            opacity: Opacity::new(opacity),
            is_two_sided: self.is_two_sided,
            is_unlit: self.is_unlit,
            wraps: self.picture.map(|mapping| mapping.wraps).unwrap_or_default(),
            ..MaterialFlags::default()
        }
    }
}

/// The first three of some numbers. A few exporters add an alpha.
fn colour_of(numbers: &Option<Vec<f32>>) -> Option<Vec3> {
    numbers.as_ref()?.first_chunk().copied().map(Vec3::from_array)
}

fn wrap_of(code: Option<u32>) -> Wrap {
    match code {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

/// How a picture lies on a mesh.
#[derive(Clone, Copy)]
pub struct PictureMapping {
    /// Which set of texture coordinates it uses.
    pub uv_set: u32,
    transform: Affine2,
    /// The wrap modes, across and down.
    wraps: [Wrap; 2],
}

impl PictureMapping {
    fn new(json: &GltfDocument, info: &TextureInfo) -> Result<Self, Cause> {
        let texture = item(&json.textures, "texture", info.index)?;
        let mut mapping =
            Self { uv_set: info.tex_coord, transform: Affine2::IDENTITY, wraps: [Wrap::Repeat; 2] };
        if let Some(sampler) = texture.sampler {
            let sampler = item(&json.samplers, "sampler", sampler)?;
            mapping.wraps = [wrap_of(sampler.wrap_s), wrap_of(sampler.wrap_t)];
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

    /// The texture coordinates of a vertex.
    pub fn uv(&self, stored: Vec2) -> Vec2 {
        let transformed = self.transform.transform_point2(stored);
        let uv = if transformed.is_finite() { transformed } else { Vec2::ZERO };
        uv.clamp(Vec2::splat(-MAX_UV), Vec2::splat(MAX_UV))
    }
}
