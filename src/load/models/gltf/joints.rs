//! Which joints move a node's mesh: those of its skin, or else the node itself, once for each instance.

use glam::{DAffine3, DMat4};

use super::accessors;
use super::animation_json::InstanceAttributes;
use super::file::GltfFile;
use super::json::{GltfSkin, ItemIndex};
use super::primitive::JointSet;
use crate::load::bytes::Cause;
use crate::mesh::animation::{Joint, JointWeight, LocalTransform};

/// The joints of one copy of a mesh. Each is added to the rig when a vertex first needs it.
pub struct MeshJoints {
    /// The joint of a vertex that has no joints of its own.
    rigid: Joint,
    of_skin: Vec<Joint>,
    /// The number in the rig of each of the skin's joints, and last that of the rigid one.
    numbers: Vec<Option<u32>>,
}

impl MeshJoints {
    /// `part` is the index in the skeleton of the node that shows the mesh. `placement` is in that node's space.
    pub fn rigid(part: usize, placement: DAffine3) -> Self {
        Self {
            rigid: Joint { node: part, part, inverse_bind: placement },
            of_skin: Vec::new(),
            numbers: vec![None],
        }
    }

    /// `places` has the index in the skeleton of each of the file's nodes. A joint that is not there stays at the root.
    pub fn skinned(
        file: &GltfFile,
        skin: &GltfSkin,
        part: usize,
        places: &[Option<usize>],
    ) -> Result<Self, Cause> {
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => accessors::read::<16>(file, accessor, skin.joints.len())?,
            None => Vec::new(),
        };
        let mut joints = Self::rigid(part, DAffine3::IDENTITY);
        for (index, &node) in skin.joints.iter().enumerate() {
            let node = places.get(node as usize).copied().flatten().unwrap_or(0);
            let inverse_bind = inverse_binds.get(index).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
            joints.of_skin.push(Joint { node, part, inverse_bind: DAffine3::from_mat4(inverse_bind) });
            joints.numbers.push(None);
        }
        Ok(joints)
    }

    pub fn is_skinned(&self) -> bool {
        !self.of_skin.is_empty()
    }

    /// Whether the mesh is reflected at rest, given each node's transform to model space.
    pub fn is_mirrored(&self, rest_matrices: &[DAffine3]) -> bool {
        let joint = self.of_skin.first().unwrap_or(&self.rigid);
        (rest_matrices[joint.node].matrix3 * joint.inverse_bind.matrix3).determinant() < 0.0
    }

    /// Fills `weights` for one vertex. They add up to 1, whatever those of the file add up to.
    ///
    /// A weight that is NaN or negative, or whose joint does not exist, counts as 0. If all do, the vertex follows its first
    /// joint.
    pub fn weigh(
        &mut self,
        sets: &[JointSet],
        vertex: usize,
        rig_joints: &mut Vec<Joint>,
        weights: &mut Vec<JointWeight>,
    ) {
        /// Past this, a sum of weights could overflow.
        const MAX_WEIGHT: f32 = 1e30;

        weights.clear();
        for set in sets {
            for (index, weight) in set.joints[vertex].into_iter().zip(set.weights[vertex]) {
                let index = index as usize;
                let weight = weight as f32;
                if weight > 0.0 && weight < MAX_WEIGHT && index < self.of_skin.len() {
                    add_weight(weights, self.number_of(index, rig_joints), weight);
                }
            }
        }
        if weights.is_empty() {
            let first_index = sets.first().map_or(usize::MAX, |set| set.joints[vertex][0] as usize);
            add_weight(weights, self.number_of(first_index, rig_joints), 1.0);
        }

        let total: f32 = weights.iter().map(|weight| weight.weight).sum();
        for weight in weights {
            weight.weight /= total;
        }
    }

    /// The number in the rig of one of the skin's joints. Any other index gives the rigid joint.
    fn number_of(&mut self, index: usize, rig_joints: &mut Vec<Joint>) -> u32 {
        let joint = *self.of_skin.get(index).unwrap_or(&self.rigid);
        *self.numbers[index.min(self.of_skin.len())].get_or_insert_with(|| {
            rig_joints.push(joint);
            rig_joints.len() as u32 - 1
        })
    }
}

/// Keeps the weights in the order of their joints, with each joint once.
fn add_weight(weights: &mut Vec<JointWeight>, joint: u32, weight: f32) {
    let place = weights.partition_point(|known| known.joint < joint);
    match weights.get_mut(place) {
        Some(known) if known.joint == joint => known.weight += weight,
        _ => weights.insert(place, JointWeight { joint, weight }),
    }
}

/// Where each of `count` instances is in its node's space.
pub fn instance_placements(
    file: &GltfFile,
    attributes: &InstanceAttributes,
    count: usize,
) -> Result<Vec<DAffine3>, Cause> {
    let scales = read_or(file, attributes.scale, count, [1.0; 3])?;
    let rotations = read_or(file, attributes.rotation, count, [0.0, 0.0, 0.0, 1.0])?;
    let translations = read_or(file, attributes.translation, count, [0.0; 3])?;
    let placement =
        |index: usize| LocalTransform::new(scales[index], rotations[index], translations[index]).matrix();
    Ok((0..count).map(placement).collect())
}

fn read_or<const N: usize>(
    file: &GltfFile,
    accessor: Option<ItemIndex>,
    count: usize,
    default: [f64; N],
) -> Result<Vec<[f64; N]>, Cause> {
    match accessor {
        Some(accessor) => accessors::read(file, accessor, count),
        None => Ok(vec![default; count]),
    }
}
