//! The parts of glTF's JSON that are read. Each struct is an object of the specification, and `serde` skips every key
//! that is not named here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::animation_json::{GltfAnimation, GltfMorphTarget, InstanceAttributes, NodeExtensions};
use crate::load::bytes::Cause;

/// The place of an item in one of the [`GltfDocument`]'s lists.
pub type ItemIndex = u32;

/// Looks up an item. `kind` says what the list holds, for the error.
pub fn item<'a, T>(list: &'a [T], kind: &str, index: ItemIndex) -> Result<&'a T, Cause> {
    list.get(index as usize).ok_or_else(|| format!("{kind} {index} does not exist"))
}

/// What can be read of any version of the format.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preamble {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asset {
    /// A string since glTF 2. Earlier files may have a number, or no version.
    pub version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GltfDocument {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    /// The scene to show.
    pub scene: Option<ItemIndex>,
    pub scenes: Vec<GltfScene>,
    pub nodes: Vec<GltfNode>,
    pub skins: Vec<GltfSkin>,
    pub animations: Vec<GltfAnimation>,
    pub meshes: Vec<GltfMesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<GltfBuffer>,
    pub materials: Vec<GltfMaterial>,
    pub textures: Vec<GltfTexture>,
    pub samplers: Vec<GltfSampler>,
    pub images: Vec<GltfImage>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfScene {
    /// The roots of the scene's trees.
    pub nodes: Vec<ItemIndex>,
}

/// A node has either a `matrix`, or a scale, a rotation and a translation.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfNode {
    pub name: String,
    pub children: Vec<ItemIndex>,
    pub mesh: Option<ItemIndex>,
    pub skin: Option<ItemIndex>,
    /// The transform to the parent's space, column by column. The box keeps a node that has none small.
    pub matrix: Option<Box<[f64; 16]>>,
    pub scale: Option<[f64; 3]>,
    /// A unit quaternion, as x, y, z and w.
    pub rotation: Option<[f64; 4]>,
    pub translation: Option<[f64; 3]>,
    /// The weights of its mesh's morph targets, in place of the mesh's own.
    pub weights: Vec<f32>,
    extensions: Option<Box<NodeExtensions>>,
}

impl GltfNode {
    pub fn is_visible(&self) -> bool {
        let visibility = self.extensions.as_ref().and_then(|extensions| extensions.visibility.as_ref());
        visibility.is_none_or(|visibility| visibility.visible != Some(false))
    }

    /// What places the copies of its mesh, if it has several. A skinned mesh has only one.
    pub fn instances(&self) -> Option<&InstanceAttributes> {
        let instancing = self.extensions.as_ref()?.instancing.as_ref()?;
        if self.skin.is_none() { Some(&instancing.attributes) } else { None }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GltfSkin {
    /// The nodes that move the vertices.
    pub joints: Vec<ItemIndex>,
    /// An accessor with a matrix for each joint, from the mesh's space to the joint's.
    pub inverse_bind_matrices: Option<ItemIndex>,
}

#[derive(Deserialize)]
pub struct GltfMesh {
    pub primitives: Vec<Primitive>,
    /// The weights of its morph targets at rest.
    #[serde(default)]
    pub weights: Vec<f32>,
}

/// The part of a mesh that has one material.
#[derive(Deserialize)]
pub struct Primitive {
    /// The accessor of each vertex attribute, under a name such as `POSITION` or `TEXCOORD_0`.
    pub attributes: BTreeMap<String, ItemIndex>,
    #[serde(default)]
    pub targets: Vec<GltfMorphTarget>,
    /// An accessor of vertex indices. With none, the vertices are used in order.
    pub indices: Option<ItemIndex>,
    pub material: Option<ItemIndex>,
    /// OpenGL's number for how the vertices are joined.
    pub mode: Option<u32>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<DracoExtension>>,
}

/// Where a primitive's compressed triangles are.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DracoExtension {
    pub buffer_view: ItemIndex,
    /// The number that each vertex attribute has in the compressed data, under the attribute's name.
    pub attributes: BTreeMap<String, u32>,
}

/// How a list of vertices is joined into triangles.
#[derive(Clone, Copy)]
pub enum Topology {
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Primitive {
    /// The accessor of a vertex attribute.
    pub fn attribute(&self, name: &str) -> Option<ItemIndex> {
        self.attributes.get(name).copied()
    }

    /// How many sets of four joints and four weights each vertex has.
    pub fn joint_set_count(&self) -> usize {
        let has_set = |set: &usize| {
            self.attribute(&format!("JOINTS_{set}")).is_some()
                && self.attribute(&format!("WEIGHTS_{set}")).is_some()
        };
        (0..).take_while(has_set).count()
    }

    /// `None` for points and lines.
    pub fn topology(&self) -> Option<Topology> {
        match self.mode {
            None | Some(4) => Some(Topology::Triangles),
            Some(5) => Some(Topology::TriangleStrip),
            Some(6) => Some(Topology::TriangleFan),
            Some(_) => None,
        }
    }
}

impl Topology {
    pub fn triangle_count(self, index_count: usize) -> usize {
        match self {
            Self::Triangles => index_count / 3,
            Self::TriangleStrip | Self::TriangleFan => index_count.saturating_sub(2),
        }
    }

    /// The places of a triangle's corners in the list of indices, counter-clockwise.
    pub fn corners(self, triangle: usize) -> [usize; 3] {
        match self {
            Self::Triangles => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Self::TriangleStrip if triangle.is_multiple_of(2) => [triangle, triangle + 1, triangle + 2],
            Self::TriangleStrip => [triangle, triangle + 2, triangle + 1],
            Self::TriangleFan => [triangle + 1, triangle + 2, 0],
        }
    }
}

/// A typed array in a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    /// With no buffer view, every element is zero.
    pub buffer_view: Option<ItemIndex>,
    #[serde(default)]
    pub byte_offset: u64,
    /// The number of elements.
    pub count: u64,
    /// OpenGL's number for the type of each component.
    pub component_type: u32,
    /// The shape of an element, such as `VEC3`.
    #[serde(rename = "type")]
    pub shape: String,
    /// Whether the greatest integer of the type stands for 1.
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Sparse>,
}

/// Values that replace some elements of an accessor.
#[derive(Deserialize)]
pub struct Sparse {
    pub count: u64,
    pub indices: SparseArray,
    pub values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseArray {
    pub buffer_view: ItemIndex,
    #[serde(default)]
    pub byte_offset: u64,
    /// Only the indices have a type. The values have that of their accessor.
    #[serde(default)]
    pub component_type: u32,
}

/// A range of a buffer.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: ItemIndex,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    /// The distance from one element to the next, or 0 if they are packed.
    #[serde(default)]
    pub byte_stride: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GltfBuffer {
    /// With no URI, the buffer is the binary chunk of a GLB.
    pub uri: Option<String>,
    pub byte_length: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GltfMaterial {
    pub pbr_metallic_roughness: BaseColour,
    /// `OPAQUE`, `MASK` or `BLEND`.
    pub alpha_mode: String,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    /// Red, green and blue in linear light.
    pub emissive_factor: Option<Vec<f32>>,
    pub emissive_texture: Option<Box<TextureInfo>>,
    pub extensions: Option<Box<MaterialExtensions>>,
}

#[derive(Default, Deserialize)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<BaseColour>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: Option<EmissiveStrength>,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Option<Transmission>,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,

    // The rest are only named in a warning.
    #[serde(rename = "KHR_materials_volume")]
    pub volume: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_diffuse_transmission")]
    pub diffuse_transmission: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_sheen")]
    pub sheen: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_iridescence")]
    pub iridescence: Option<IgnoredAny>,
    #[serde(rename = "KHR_techniques_webgl")]
    pub techniques: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Transmission {
    pub transmission_factor: Option<f32>,
    pub transmission_texture: Option<Box<TextureInfo>>,
}

/// The colour of a material, which the specular-glossiness model calls diffuse, and what says whether it is a metal.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BaseColour {
    /// Red, green and blue in linear light, and alpha.
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    pub texture: Option<Box<TextureInfo>>,
    pub metallic_factor: Option<f32>,
    pub metallic_roughness_texture: Option<Box<TextureInfo>>,
    pub specular_factor: Option<Vec<f32>>,
    pub specular_glossiness_texture: Option<Box<TextureInfo>>,
}

/// A material's use of a texture.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    /// The texture.
    pub index: ItemIndex,
    /// The set of texture coordinates.
    #[serde(default)]
    pub tex_coord: u32,
    pub extensions: Option<TextureInfoExtensions>,
}

#[derive(Deserialize)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: [f32; 2],
    /// The angle in radians.
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    /// A set of texture coordinates that overrides the [`TextureInfo`]'s.
    pub tex_coord: Option<u32>,
}

#[derive(Deserialize)]
pub struct GltfTexture {
    /// The image.
    pub source: Option<ItemIndex>,
    pub sampler: Option<ItemIndex>,
    #[serde(default)]
    extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<WebpExtension>,
}

#[derive(Deserialize)]
struct WebpExtension {
    source: Option<ItemIndex>,
}

impl GltfTexture {
    /// The WebP image if there is one. `source` is then only for programs that cannot read it.
    pub fn image(&self) -> Option<ItemIndex> {
        self.extensions.webp.as_ref().and_then(|webp| webp.source).or(self.source)
    }
}

/// OpenGL's numbers for how a texture wraps, across and down.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GltfSampler {
    pub wrap_s: Option<u32>,
    pub wrap_t: Option<u32>,
}

/// Where a picture's bytes are. Two images that are equal are the same picture.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
pub struct GltfImage {
    pub buffer_view: Option<ItemIndex>,
    pub uri: Option<String>,
}
