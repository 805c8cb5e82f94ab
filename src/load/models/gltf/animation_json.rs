//! The parts of glTF's JSON that describe animations, and the extensions of a node.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfAnimation {
    pub name: String,
    pub channels: Vec<GltfChannel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GltfChannel {
    /// An index into the animation's own samplers.
    pub sampler: u32,
    pub target: ChannelTarget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChannelTarget {
    node: Option<u32>,
    /// The name of the node's property.
    path: String,
    extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pointer: Option<Box<AnimationPointer>>,
}

#[derive(Deserialize)]
struct AnimationPointer {
    /// A path to any value in the JSON, such as `/nodes/3/rotation`.
    pointer: String,
}

impl ChannelTarget {
    /// The index of the node and the name of its property. `None` if the target is no node.
    pub fn node_and_property(&self) -> Option<(u32, &str)> {
        let Some(extension) = &self.extensions.pointer else { return Some((self.node?, &self.path)) };
        let (node, property) = extension.pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some((node.parse().ok()?, property))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AnimationSampler {
    /// The accessor of the keys' times.
    pub input: u32,
    /// The accessor of their values.
    pub output: u32,
    /// `STEP`, `LINEAR` or `CUBICSPLINE`.
    pub interpolation: String,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<NodeVisibility>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: InstanceAttributes,
}

/// The accessors that place each copy of a node's mesh in the node's space.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct InstanceAttributes {
    pub scale: Option<u32>,
    pub rotation: Option<u32>,
    pub translation: Option<u32>,
}

#[derive(Deserialize)]
pub struct NodeVisibility {
    pub visible: Option<bool>,
}

/// The accessors of a morph target's offsets.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct GltfMorphTarget {
    pub position: Option<u32>,
    pub normal: Option<u32>,
}
