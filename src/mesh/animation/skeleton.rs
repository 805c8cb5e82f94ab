//! A skeleton: a tree of nodes, each of which is placed relative to its parent. A shoulder that turns thus takes the whole
//! arm with it.
//!
//! The arithmetic is in 64 bits, because a file may put its nodes at the coordinates of a map of the world.

use glam::{DAffine3, DQuat, DVec3};

use super::clip::{ClipSample, Property};
use super::keys::unit_quaternion;
use super::plain::MorphTarget;

/// Where a node is in its parent's space. It is scaled, rotated and translated, in that order.
///
/// Two of these can be blended. Blending two matrices would shrink whatever turns.
#[derive(Clone, Copy)]
pub struct LocalTransform {
    pub scale: DVec3,
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl LocalTransform {
    /// The rotation is a quaternion of any length, as x, y, z and w.
    pub fn new(scale: [f64; 3], rotation: [f64; 4], translation: [f64; 3]) -> Self {
        Self { scale: scale.into(), rotation: unit_quaternion(rotation), translation: translation.into() }
    }

    /// The nearest to a matrix, which may also shear or flatten.
    pub fn from_matrix(matrix: DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self::new(scale.into(), rotation.into(), translation.into())
    }

    pub fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    fn blend(self, to: Self, share: f64) -> Self {
        Self {
            scale: self.scale.lerp(to.scale, share),
            rotation: self.rotation.slerp(to.rotation, share),
            translation: self.translation.lerp(to.translation, share),
        }
    }
}

pub struct SkeletonNode {
    /// The name that the file gives it, which may be empty.
    pub name: String,
    /// The index of its parent, which is less than its own. The root is node 0, and its own parent.
    pub parent: usize,
    /// The transform to its parent's space while no clip moves it.
    pub rest_matrix: DAffine3,
    /// The same transform, in the parts that a clip replaces.
    pub rest: LocalTransform,
    /// The weight of each of its mesh's morph targets while no clip changes it.
    pub rest_weights: Vec<f32>,
    /// The morph targets, each with the index of its weight. Several parts of the mesh can share a weight.
    pub morph_targets: Vec<(usize, MorphTarget)>,
}

impl SkeletonNode {
    /// A node with no name and no morph targets.
    pub fn new(parent: usize, rest_matrix: DAffine3) -> Self {
        Self {
            name: String::new(),
            parent,
            rest_matrix,
            rest: LocalTransform::from_matrix(rest_matrix),
            rest_weights: Vec::new(),
            morph_targets: Vec::new(),
        }
    }
}

/// The nodes, each after its parent. The root is the transform from the file's space to model space, and never moves.
pub struct Skeleton {
    pub nodes: Vec<SkeletonNode>,
}

impl Skeleton {
    /// Each node's transform to model space.
    pub fn matrices(&self, samples: &[ClipSample]) -> Vec<DAffine3> {
        let mut matrices = Vec::with_capacity(self.nodes.len());
        matrices.push(self.nodes[0].rest_matrix);
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            matrices.push(matrices[node.parent] * self.local_matrix(index, samples));
        }
        matrices
    }

    /// One node's transform to model space, for which only its ancestors need to be sampled.
    pub fn matrix_of(&self, mut node: usize, samples: &[ClipSample]) -> DAffine3 {
        let mut matrix = self.local_matrix(node, samples);
        while node != 0 {
            node = self.nodes[node].parent;
            matrix = self.local_matrix(node, samples) * matrix;
        }
        matrix
    }

    fn local_matrix(&self, index: usize, samples: &[ClipSample]) -> DAffine3 {
        let node = &self.nodes[index];
        let mut is_moved = false;
        let mut blended = node.rest;
        for sample in samples {
            let mut sampled = node.rest;
            for channel in sample.channels_of(index) {
                match channel.property {
                    Property::Translation => sampled.translation = channel.keys.vector_at(sample.seconds),
                    Property::Rotation => sampled.rotation = channel.keys.rotation_at(sample.seconds),
                    Property::Scale => sampled.scale = channel.keys.vector_at(sample.seconds),
                    Property::Weights => continue,
                }
                is_moved = true;
            }
            blended = if sample.share < 1.0 { blended.blend(sampled, sample.share.into()) } else { sampled };
        }
        if is_moved { blended.matrix() } else { node.rest_matrix }
    }

    /// The weights of a node's morph targets.
    pub fn morph_weights(&self, index: usize, samples: &[ClipSample]) -> Vec<f32> {
        let rest_weights = &self.nodes[index].rest_weights;
        let mut weights = rest_weights.clone();
        for sample in samples {
            let channel = sample.channels_of(index).find(|channel| channel.property == Property::Weights);
            let place = channel.map(|channel| (&channel.keys, channel.keys.interval_at(sample.seconds)));
            for (target, weight) in weights.iter_mut().enumerate() {
                let sampled = match place {
                    Some((keys, interval)) => keys.component(interval, target) as f32,
                    None => rest_weights[target],
                };
                *weight = *weight * (1.0 - sample.share) + sampled * sample.share;
            }
        }
        weights
    }
}
