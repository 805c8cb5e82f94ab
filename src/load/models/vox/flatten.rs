//! Flattening the scene graph, in two steps.
//!
//! A small graph can show a large model very many times. So the models of every frame are first only arranged, and
//! held to the limits. Then each frame's are merged into one volume.

use glam::{I64Vec3, IVec3, UVec3};

use super::file::{NUMBER, VoxFile, VoxModel};
use super::graph::{GridTransform, VoxNode};
use crate::load::bytes::Cause;
use crate::palette::Rgb;
use crate::voxel::{OctreeBuilder, Volume};

const ROOT_NODE: i32 = 0;
const MAX_DEPTH: usize = 256;
/// The limit on visits to nodes, summed over all frames.
const MAX_NODES: usize = 1 << 20;
/// The limit on voxels, summed over all frames.
const MAX_VOXELS: usize = 1 << 27;

/// A model that has voxels, at one place in the scene.
struct ModelInstance<'a> {
    model: &'a VoxModel<'a>,
    transform: GridTransform,
}

impl ModelInstance<'_> {
    /// Where a cell of the model is in the scene. The model rotates about its centre.
    fn cell_in_scene(&self, cell: IVec3) -> I64Vec3 {
        let from_centre = cell.as_i64vec3() - (self.model.size / 2).as_i64vec3();
        // Doubling makes the centre of a cell a whole number.
        let doubled = self.transform.rotate(from_centre * 2 + 1);
        (doubled >> 1) + self.transform.translation
    }
}

/// The models of one frame, and the box around them.
pub struct Arrangement<'a> {
    instances: Vec<ModelInstance<'a>>,
    /// The lowest corner of the box, in the scene.
    pub low_corner: I64Vec3,
    size: UVec3,
}

/// Returns the arrangement at each time, or `None` where there are no voxels.
pub fn arrange<'a>(file: &'a VoxFile<'a>, times: &[i32]) -> Result<Vec<Option<Arrangement<'a>>>, Cause> {
    let mut traversal =
        GraphTraversal { file, instances: Vec::new(), ancestors: Vec::new(), node_count: 0, voxel_count: 0 };
    let mut arrangements = Vec::new();
    for &time in times {
        if file.nodes.is_empty() {
            traversal.place(time, GridTransform::IDENTITY)?;
        } else {
            traversal.visit(ROOT_NODE, GridTransform::IDENTITY, time)?;
        }
        arrangements.push(Arrangement::new(std::mem::take(&mut traversal.instances))?);
    }
    Ok(arrangements)
}

impl<'a> Arrangement<'a> {
    fn new(instances: Vec<ModelInstance<'a>>) -> Result<Option<Self>, Cause> {
        if instances.is_empty() {
            return Ok(None);
        }
        let mut low_corner = I64Vec3::MAX;
        let mut high_corner = I64Vec3::MIN;
        for instance in &instances {
            for &corner in instance.model.extent.iter().flatten() {
                let corner = instance.cell_in_scene(corner);
                low_corner = low_corner.min(corner);
                high_corner = high_corner.max(corner);
            }
        }

        let size = high_corner - low_corner + 1;
        if size.max_element() > i64::from(Volume::MAX_SIDE) {
            return Err(format!("it is {}x{}x{} voxels; the limit is 4,096 a side", size.x, size.y, size.z));
        }
        Ok(Some(Self { instances, low_corner, size: size.as_uvec3() }))
    }

    /// Merges the models into one volume. Where they overlap, the later wins.
    pub fn merge(&self, colours: [Rgb; 256]) -> Result<Volume, Cause> {
        let mut builder = OctreeBuilder::new(self.size);
        let mut is_used = [false; 256];
        for instance in &self.instances {
            let origin = (instance.cell_in_scene(IVec3::ZERO) - self.low_corner).as_ivec3();
            // Each of the volume's axes is one of the model's, forwards or backwards.
            let model_axes = instance.transform.rows.map(|row| row.abs().max_position());
            let directions = instance.transform.rows.map(IVec3::element_sum);

            for voxel in instance.model.voxels.iter().filter(|voxel| voxel[NUMBER] != 0) {
                // The remainder changes nothing, but spares a bounds check.
                let along =
                    |axis: usize| origin[axis] + i32::from(voxel[model_axes[axis] % 4]) * directions[axis];
                builder.set(IVec3::new(along(0), along(1), along(2)).as_uvec3(), voxel[NUMBER]);
                is_used[usize::from(voxel[NUMBER])] = true;
            }
            if builder.is_overfull() {
                return Err("its voxels are spread over more than the limit of 2 million 4x4x4 bricks".into());
            }
        }
        Ok(Volume::from_builder(builder, colours, is_used))
    }
}

/// A depth-first traversal of the scene graph, which lists the models that it meets.
struct GraphTraversal<'a> {
    file: &'a VoxFile<'a>,
    instances: Vec<ModelInstance<'a>>,
    /// The ids of the nodes from the root to the current one.
    ancestors: Vec<i32>,
    /// The visits to nodes, in all frames so far.
    node_count: usize,
    /// The voxels placed, in all frames so far.
    voxel_count: usize,
}

impl GraphTraversal<'_> {
    fn visit(&mut self, id: i32, transform: GridTransform, time: i32) -> Result<(), Cause> {
        self.node_count += 1;
        if self.ancestors.contains(&id) {
            return Err(format!("node {id} contains itself"));
        }
        if self.ancestors.len() == MAX_DEPTH || self.node_count > MAX_NODES {
            return Err(format!("it is past the limit of {MAX_DEPTH} levels or {MAX_NODES} nodes"));
        }

        self.ancestors.push(id);
        match self.file.nodes.get(&id).ok_or_else(|| format!("node {id} does not exist"))? {
            VoxNode::Transform { is_hidden, child, layer, transforms } => {
                if !is_hidden && !self.file.hidden_layers.contains(layer) {
                    let to_parent = transforms.at(time).unwrap_or(GridTransform::IDENTITY);
                    self.visit(*child, transform.compose(&to_parent), time)?;
                }
            }
            VoxNode::Group { children } => {
                for &child in children {
                    self.visit(child, transform, time)?;
                }
            }
            VoxNode::Shape { model_indices } => {
                if let Some(model_index) = model_indices.at(time) {
                    self.place(model_index, transform)?;
                }
            }
        }
        self.ancestors.pop();
        Ok(())
    }

    fn place(&mut self, model_index: i32, transform: GridTransform) -> Result<(), Cause> {
        let model = self.file.models.get(model_index as usize);
        let model = model.ok_or_else(|| format!("model {model_index} does not exist"))?;
        self.voxel_count += model.voxels.len();
        if self.voxel_count > MAX_VOXELS {
            return Err(format!("it has over {MAX_VOXELS} voxels, which is the limit"));
        }
        if model.extent.is_some() {
            self.instances.push(ModelInstance { model, transform });
        }
        Ok(())
    }
}
