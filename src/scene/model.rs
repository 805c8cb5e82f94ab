//! Models: the shapes that props show.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::stamp::FileStamp;
use crate::math::{Aabb, Sphere};
use crate::mesh::animation::{Clip, Rig, RiggedMesh};
use crate::mesh::{Mesh, PosedMesh, Soup};
use crate::palette::{Opacity, Texture};
use crate::voxel::Volume;

/// A mesh or a voxel model. It comes from [`load::model`](crate::load::model), [`Model::from_vertices`] or a [`Volume`].
#[derive(Clone)]
pub struct Model {
    pub(crate) shape: Shape,
    /// If it is a glTF or an MD2, its nodes and its animations. Its shape is then that of frame 0.
    pub(crate) rigged: Option<Arc<RiggedMesh>>,
    /// Whether its format says that a unit is a metre.
    pub(crate) is_in_metres: bool,
    /// The name of its file, if it came from one.
    pub(crate) file_name: Option<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) sources: Vec<FileStamp>,
}

#[derive(Clone)]
pub enum Shape {
    Mesh(Mesh),
    /// At least one frame.
    Voxels(Vec<VoxelFrame>),
}

#[derive(Clone)]
pub struct VoxelFrame {
    pub volume: Volume,
    /// The offset in cells of the middle of its base from that of the first frame that has voxels.
    pub offset: Vec3,
    /// If it has glass, the parts of the volume that are drawn in its place.
    pub layers: Vec<(Volume, Opacity)>,
}

impl Shape {
    /// Makes every material or voxel opaque.
    pub fn make_opaque(&mut self) {
        match self {
            Self::Mesh(mesh) => mesh.make_opaque(),
            Self::Voxels(frames) => {
                for frame in frames {
                    frame.layers.clear();
                }
            }
        }
    }

    /// The opacity of each part of a frame that is drawn in a pass of its own.
    pub fn opacities(&self, frame: usize) -> impl Iterator<Item = Opacity> {
        let mut mesh_layers = &[][..];
        let mut voxel_layers = &[][..];
        match self {
            Self::Mesh(mesh) => mesh_layers = &mesh.layers,
            Self::Voxels(frames) => voxel_layers = &frames[frame % frames.len()].layers,
        }
        let is_whole = mesh_layers.is_empty() && voxel_layers.is_empty();
        let of_whole = if is_whole { Some(Opacity::OPAQUE) } else { None };
        let of_mesh = mesh_layers.iter().map(|layer| layer.opacity);
        let of_voxels = voxel_layers.iter().map(|&(_, opacity)| opacity);
        of_mesh.chain(of_voxels).chain(of_whole)
    }
}

impl Model {
    pub(crate) fn new(shape: Shape, warnings: Vec<String>) -> Self {
        Self { shape, rigged: None, is_in_metres: false, file_name: None, warnings, sources: Vec::new() }
    }

    /// A mesh that can move. The `soup` is the rig at rest, relative to `origin`.
    pub(crate) fn with_rig(rig: Rig, soup: Soup, origin: Vec3, warnings: Vec<String>) -> Self {
        let (mut mesh, rigged) = RiggedMesh::new(rig, soup);
        mesh.origin = origin;
        Self { rigged: Some(Arc::new(rigged)), ..Self::new(Shape::Mesh(mesh), warnings) }
    }

    /// The voxels of a voxel model's first frame.
    pub fn volume(&self) -> Option<&Volume> {
        match &self.shape {
            Shape::Mesh(_) => None,
            Shape::Voxels(frames) => Some(&frames[0].volume),
        }
    }

    /// The number of frames that a [`Prop`](super::Prop) can choose among. A mesh has one, unless it has animations.
    ///
    /// An MD2's frames are its key frames. A glTF's frame 0 is its shape at rest, and then each animation is divided into
    /// about ten frames a second.
    pub fn frames(&self) -> usize {
        match &self.shape {
            Shape::Mesh(_) => self.rigged.as_ref().map_or(1, |rigged| rigged.rig.frame_count()),
            Shape::Voxels(frames) => frames.len(),
        }
    }

    /// The name and the frames of each animation of a glTF or an MD2. One that has no name goes by its number, from 0.
    ///
    /// [`Scene::play_animation`](super::Scene::play_animation) plays one as time passes, and
    /// [`Prop::animated`](super::Prop::animated) shows one moment of it.
    #[doc(alias = "clips")]
    pub fn animations(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.clips().iter().map(|clip| (clip.name.as_str(), clip.frames.clone()))
    }

    /// The frames of the animation with this name, in any letter case, or else with this number.
    pub fn animation(&self, name: &str) -> Option<Range<usize>> {
        Some(self.clip_named(name)?.frames.clone())
    }

    /// How long one round of an [animation](Self::animation) takes.
    #[doc(alias = "duration")]
    pub fn animation_seconds(&self, name: &str) -> Option<f32> {
        Some(self.clip_named(name)?.seconds)
    }

    /// The names of a glTF's nodes, which are its parts and its bones.
    #[doc(alias = "bones", alias = "joints")]
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        let nodes = self.rigged.iter().flat_map(|rigged| &rigged.rig.skeleton.nodes);
        nodes.map(|node| node.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The scale that a glTF needs among rooms, if it is in metres as the format says, and so too small to see there.
    pub fn suggested_scale(&self) -> Option<f32> {
        /// The walker is 56 units tall.
        const UNITS_PER_METRE: f32 = 32.0;
        /// No model that is meant for rooms as it is would be under this many units each way.
        const LEAST_SIZE: f32 = 12.0;
        let is_too_small = self.is_in_metres && self.bounds(0).size().max_element() < LEAST_SIZE;
        if is_too_small { Some(UNITS_PER_METRE) } else { None }
    }

    pub(crate) fn clips(&self) -> &[Clip] {
        self.rigged.as_ref().map_or(&[], |rigged| &rigged.rig.clips)
    }

    pub(crate) fn clip_named(&self, name: &str) -> Option<&Clip> {
        let clips = self.clips();
        let index = position_of_name(clips.iter().map(|clip| clip.name.as_str()), name);
        clips.get(index.or_else(|| name.parse().ok())?)
    }

    /// The index in the skeleton of the node with this name, in any letter case.
    pub(crate) fn node_named(&self, name: &str) -> Option<usize> {
        if name.is_empty() {
            return None;
        }
        let nodes = &self.rigged.as_ref()?.rig.skeleton.nodes;
        position_of_name(nodes.iter().map(|node| node.name.as_str()), name)
    }

    pub(crate) fn textures(&self) -> &[Texture] {
        if let Shape::Mesh(mesh) = &self.shape { &mesh.materials } else { &[] }
    }

    /// Whether it glows, or has anything else that palette indices cannot show.
    pub(crate) fn needs_true_colour(&self) -> bool {
        match &self.shape {
            Shape::Mesh(mesh) => {
                mesh.needs_true_colour() || mesh.materials.iter().any(|texture| texture.has_glow)
            }
            Shape::Voxels(frames) => frames.iter().any(|frame| frame.volume.has_glow()),
        }
    }

    /// The number of a mesh's triangles; 0 for a voxel model.
    pub fn triangles(&self) -> usize {
        if let Shape::Mesh(mesh) = &self.shape { mesh.triangles } else { 0 }
    }

    /// Visits the corners of each of a mesh's triangles, which run counter-clockwise as seen from the front.
    pub fn for_each_triangle(&self, mut visit: impl FnMut([[f32; 3]; 3])) {
        if let Shape::Mesh(mesh) = &self.shape {
            PosedMesh::new(mesh, None).search(&mut |_| true, &mut |corners| {
                visit(corners.map(|corner| (corner + mesh.origin).into()))
            });
        }
    }

    /// The total area of a mesh's triangles; 0 for a voxel model.
    pub fn area(&self) -> f64 {
        if let Shape::Mesh(mesh) = &self.shape { mesh.area } else { 0.0 }
    }

    /// The bounding box in model space. A mesh's is that of its shape at rest. A voxel frame's is relative to the middle
    /// of its own base.
    pub(crate) fn bounds(&self, frame: usize) -> Aabb {
        match &self.shape {
            Shape::Mesh(mesh) => mesh.bounds(),
            Shape::Voxels(frames) => frames[frame % frames.len()].volume.bounds(),
        }
    }

    /// The bounding sphere of the same shape.
    pub(crate) fn sphere(&self, frame: usize) -> Sphere {
        match &self.shape {
            Shape::Mesh(mesh) => mesh.sphere(),
            Shape::Voxels(_) => self.bounds(frame).sphere(),
        }
    }
}

/// The place of the first name that is the one `wanted`, or else that differs from it only in letter case.
fn position_of_name<'a>(mut names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| names.position(|name| name.eq_ignore_ascii_case(wanted)))
}

impl From<Volume> for Model {
    fn from(volume: Volume) -> Self {
        let frame = VoxelFrame { volume, offset: Vec3::ZERO, layers: Vec::new() };
        Self::new(Shape::Voxels(vec![frame]), Vec::new())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.volume() {
            Some(volume) => write!(out, "Model({:?} voxels, {} frames)", volume.size(), self.frames()),
            None => write!(out, "Model({} triangles)", self.triangles()),
        }
    }
}
