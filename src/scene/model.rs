//! Models: the shapes that props show.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::Scene;
use crate::math::{Aabb, Sphere};
use crate::mesh::{KeyFrames, Mesh};
use crate::palette::{Opacity, Texture};
use crate::voxel::Volume;

/// A handle to a model in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(pub(crate) usize);

/// A mesh or a voxel model. It comes from [`load::model`](crate::load::model), [`Model::from_vertices`] or a [`Volume`].
#[derive(Clone)]
pub struct Model {
    pub(crate) shape: Shape,
    /// If it is an animated mesh, its frames. Its shape is then the first of them.
    pub(crate) key_frames: Option<Arc<KeyFrames>>,
    /// The name of its file, if it came from one.
    pub(crate) file_name: Option<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) sources: Vec<super::Stamp>,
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
        let (of_mesh, of_voxels) = match self {
            Self::Mesh(mesh) => (&mesh.layers[..], &[][..]),
            Self::Voxels(frames) => (&[][..], &frames[frame % frames.len()].layers[..]),
        };
        let whole = (of_mesh.len() + of_voxels.len() == 0).then_some(Opacity::OPAQUE);
        of_mesh.iter().map(|layer| layer.opacity).chain(of_voxels.iter().map(|layer| layer.1)).chain(whole)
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
            Shape::Mesh(_) => self.key_frames.as_ref().map_or(1, |own| own.frames.len()),
            Shape::Voxels(frames) => frames.len(),
        }
    }

    /// The name and the frames of each animation of an MD2. [`Prop::animated`](super::Prop::animated) plays one.
    pub fn animations(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.key_frames
            .iter()
            .flat_map(|own| &own.animations)
            .map(|own| (own.name.as_str(), own.frames.clone()))
    }

    /// The frames of the animation with this name, in any letter case.
    pub fn animation(&self, name: &str) -> Option<Range<usize>> {
        self.animations().find(|own| own.0.eq_ignore_ascii_case(name)).map(|own| own.1)
    }

    pub(crate) fn textures(&self) -> &[Texture] {
        if let Shape::Mesh(mesh) = &self.shape { &mesh.materials } else { &[] }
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
            Shape::Mesh(mesh) => self.key_frames.as_ref().map_or(mesh.bounds(), |own| own.bounds(frame)),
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

impl Scene {
    /// Makes a model available to props. Unless the palette is [fixed](Scene::fix_palette), the next frame chooses a new
    /// one.
    pub fn add_model(&mut self, mut model: Model) -> ModelId {
        self.warnings.append(&mut model.warnings);
        self.sources.append(&mut model.sources);
        self.models.push(model);
        self.update_colormaps(None);
        ModelId(self.models.len() - 1)
    }

    /// A model that was added or loaded. For an unknown id, it is a voxel model with no voxels.
    pub fn model(&self, id: ModelId) -> &Model {
        static EMPTY: LazyLock<Model> =
            LazyLock::new(|| Volume::new([1; 3]).expect("the size is valid").into());
        self.models.get(id.0).unwrap_or_else(|| &EMPTY)
    }

    /// Replaces a model, and with it the shape of every prop that shows it.
    pub fn set_model(&mut self, id: ModelId, model: Model) {
        if let Some(stored) = self.models.get_mut(id.0) {
            *stored = model;
            self.update_colormaps(Some(id));
            self.place_props_again(id);
        }
    }

    /// Changes a voxel model, or its first frame if it has several, and with it every prop that shows it. Any glass
    /// in that frame becomes opaque.
    ///
    /// Returns what `edit` returns, or `None` if the model is a mesh or the id is unknown.
    pub fn edit_volume<T>(&mut self, id: ModelId, edit: impl FnOnce(&mut Volume) -> T) -> Option<T> {
        let Shape::Voxels(frames) = &mut self.models.get_mut(id.0)?.shape else { return None };
        frames[0].layers.clear();
        let volume = &mut frames[0].volume;
        let (size, swatches) = (volume.size(), volume.swatches());
        let result = edit(volume);
        let (is_resized, is_recoloured) = (volume.size() != size, volume.swatches() != swatches);
        if is_recoloured {
            self.update_colormaps(Some(id));
        }
        if is_resized {
            self.place_props_again(id);
        }
        Some(result)
    }

    fn place_props_again(&mut self, model: ModelId) {
        self.props
            .iter_mut()
            .filter(|placed| placed.prop.model == model)
            .for_each(|placed| placed.pose = None);
        for id in self.props() {
            if self.prop(id).model == model {
                self.set_prop(id, self.prop(id));
            }
        }
    }
}

impl From<Volume> for Model {
    fn from(volume: Volume) -> Self {
        Self::new(
            Shape::Voxels(vec![VoxelFrame { volume, offset: Vec3::ZERO, layers: Vec::new() }]),
            Vec::new(),
        )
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
