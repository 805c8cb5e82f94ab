//! Models: the shapes that props show.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::stamp::FileStamp;
use crate::math::{Aabb, Sphere};
use crate::mesh::{KeyFrames, Mesh};
use crate::palette::{Opacity, Texture};
use crate::voxel::Volume;

/// A mesh or a voxel model. It comes from [`load::model`](crate::load::model), [`Model::from_vertices`] or a [`Volume`].
#[derive(Clone)]
pub struct Model {
    pub(crate) shape: Shape,
    /// If it is an animated mesh, its frames. Its shape is then the first of them.
    pub(crate) key_frames: Option<Arc<KeyFrames>>,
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
        Self { shape, key_frames: None, file_name: None, warnings, sources: Vec::new() }
    }

    /// The voxels of a voxel model's first frame.
    pub fn volume(&self) -> Option<&Volume> {
        match &self.shape {
            Shape::Mesh(_) => None,
            Shape::Voxels(frames) => Some(&frames[0].volume),
        }
    }

    /// The number of frames that a [`Prop`](super::Prop) can choose among. A mesh has one, unless it is an MD2.
    pub fn frames(&self) -> usize {
        match &self.shape {
            Shape::Mesh(_) => self.key_frames.as_ref().map_or(1, |key_frames| key_frames.frames.len()),
            Shape::Voxels(frames) => frames.len(),
        }
    }

    /// The name and the frames of each animation of an MD2. [`Prop::animated`](super::Prop::animated) plays one.
    pub fn animations(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let animations = self.key_frames.iter().flat_map(|key_frames| &key_frames.animations);
        animations.map(|animation| (animation.name.as_str(), animation.frames.clone()))
    }

    /// The frames of the animation with this name, in any letter case.
    pub fn animation(&self, name: &str) -> Option<Range<usize>> {
        let (_, frames) = self.animations().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(frames)
    }

    pub(crate) fn textures(&self) -> &[Texture] {
        if let Shape::Mesh(mesh) = &self.shape { &mesh.materials } else { &[] }
    }

    /// Whether any of its textures glows.
    pub(crate) fn has_glow(&self) -> bool {
        self.textures().iter().any(|texture| texture.has_glow)
    }

    /// The number of a mesh's triangles; 0 for a voxel model.
    pub fn triangles(&self) -> usize {
        if let Shape::Mesh(mesh) = &self.shape { mesh.triangles } else { 0 }
    }

    /// Visits the corners of each of a mesh's triangles, which run counter-clockwise as seen from the front.
    pub fn for_each_triangle(&self, mut visit: impl FnMut([[f32; 3]; 3])) {
        if let Shape::Mesh(mesh) = &self.shape {
            mesh.search(&mut |_| true, &mut |corners| {
                visit(corners.map(|corner| (corner + mesh.origin).into()))
            });
        }
    }

    /// The total area of a mesh's triangles; 0 for a voxel model.
    pub fn area(&self) -> f64 {
        if let Shape::Mesh(mesh) = &self.shape { mesh.area } else { 0.0 }
    }

    /// The bounding box in model space. A voxel frame's is relative to the middle of its own base.
    pub(crate) fn bounds(&self, frame: usize) -> Aabb {
        match &self.shape {
            Shape::Mesh(mesh) => {
                self.key_frames.as_ref().map_or(mesh.bounds(), |key_frames| key_frames.bounds(frame))
            }
            Shape::Voxels(frames) => frames[frame % frames.len()].volume.bounds(),
        }
    }

    pub(crate) fn sphere(&self, frame: usize) -> Sphere {
        match &self.shape {
            Shape::Mesh(mesh) if self.key_frames.is_none() => mesh.sphere(),
            _ => self.bounds(frame).sphere(),
        }
    }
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
