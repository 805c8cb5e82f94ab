//! A rig: the skeleton, the skin and the clips of one model. It turns samples of the clips into moved vertices.

use std::ops::Range;

use glam::{Affine3A, DAffine3, DMat3, Vec3};

use super::clip::{Clip, ClipSample};
use super::plain::{JointMatrices, MeshVertex, Skin, morph, skin};
use super::skeleton::Skeleton;
use crate::math::Aabb;

/// A node, in its role of carrying vertices of one part of the mesh.
#[derive(Clone, Copy)]
pub struct Joint {
    /// The node that moves the vertices.
    pub node: usize,
    /// The node that shows the part. Hiding that hides the vertices.
    pub part: usize,
    /// The inverse bind matrix: the transform from the bind pose to the space of the joint's node.
    pub inverse_bind: DAffine3,
}

pub struct Rig {
    pub skeleton: Skeleton,
    pub joints: Vec<Joint>,
    pub skin: Skin,
    /// The clips, in the order of their frames. A frame before the first clip shows the model at rest.
    pub clips: Vec<Clip>,
}

/// All that moves a skin's vertices at one moment.
pub struct Deformation {
    /// The matrices of each joint.
    pub joints: Vec<JointMatrices>,
    /// The numbers of the vertices that are morphed, and of any between them.
    pub morphed_range: Range<usize>,
    /// Those vertices, after morphing.
    morphed: Vec<MeshVertex>,
}

impl Deformation {
    /// A vertex of the bind pose, after morphing.
    #[inline]
    pub fn morphed_vertex(&self, skin: &Skin, vertex: usize) -> MeshVertex {
        if self.morphed_range.contains(&vertex) {
            self.morphed[vertex - self.morphed_range.start]
        } else {
            skin.vertices[vertex]
        }
    }
}

impl Rig {
    /// The number of frames in all clips, and before them.
    pub fn frame_count(&self) -> usize {
        self.clips.last().map_or(1, |clip| clip.frames.end)
    }

    /// The index of the clip that a frame is in.
    pub fn clip_at(&self, frame: usize) -> Option<usize> {
        let index = self.clips.partition_point(|clip| clip.frames.end <= frame);
        if self.clips.get(index)?.frames.contains(&frame) { Some(index) } else { None }
    }

    /// The moment that is some way, from 0 to 1, from a frame to the next. Larger frames wrap round.
    pub fn sample(&self, frame: usize, blend: f32, share: f32) -> ClipSample<'_> {
        let frame = frame % self.frame_count();
        let Some(index) = self.clip_at(frame) else { return ClipSample { clip: None, seconds: 0.0, share } };
        let clip = &self.clips[index];
        let frames_played = (frame - clip.frames.start) as f64 + f64::from(blend);
        let seconds = frames_played / clip.frames.len() as f64 * f64::from(clip.seconds);
        ClipSample { clip: Some(clip), seconds: seconds as f32, share }
    }

    /// The `hidden` nodes hide their descendants too.
    pub fn deformation(&self, samples: &[ClipSample], hidden: &[usize]) -> Deformation {
        let nodes = &self.skeleton.nodes;
        let mut is_hidden = vec![false; nodes.len()];
        for &node in hidden {
            is_hidden[node] = true;
        }
        for (index, node) in nodes.iter().enumerate() {
            is_hidden[index] |= is_hidden[node.parent];
        }

        let node_matrices = self.skeleton.matrices(samples);
        let mut joints = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            if is_hidden[joint.part] {
                joints.push(JointMatrices::HIDDEN);
            } else {
                joints.push(JointMatrices::new(node_matrices[joint.node] * joint.inverse_bind));
            }
        }

        let mut deformation = Deformation { joints, morphed_range: 0..0, morphed: Vec::new() };
        self.apply_morph_targets(samples, &mut deformation);
        deformation
    }

    fn apply_morph_targets(&self, samples: &[ClipSample], deformation: &mut Deformation) {
        let mut active = Vec::new();
        for (index, node) in self.skeleton.nodes.iter().enumerate() {
            if node.morph_targets.is_empty() {
                continue;
            }
            let weights = self.skeleton.morph_weights(index, samples);
            for (weight_index, target) in &node.morph_targets {
                if weights[*weight_index] != 0.0 {
                    active.push((target, weights[*weight_index]));
                }
            }
        }

        let start = active.iter().map(|(target, _)| target.vertices().start).min().unwrap_or(0);
        let end = active.iter().map(|(target, _)| target.vertices().end).max().unwrap_or(0);
        deformation.morphed_range = start..end;
        deformation.morphed = self.skin.vertices[start..end].to_vec();
        for (target, weight) in active {
            morph(&mut deformation.morphed, start, target, weight);
        }
    }

    /// The smallest box around the vertices that are not hidden, in model space. With none, it is the origin.
    pub fn bounds(&self, samples: &[ClipSample], hidden: &[usize]) -> Aabb {
        let deformation = self.deformation(samples, hidden);
        let mut bounds = Aabb::EMPTY;
        for vertex in 0..self.skin.vertices.len() {
            let first_joint = self.skin.weights_of(vertex)[0].joint;
            if !deformation.joints[first_joint as usize].is_hidden {
                bounds.include(self.vertex(&deformation, vertex).position);
            }
        }
        if bounds == Aabb::EMPTY { Aabb { min: Vec3::ZERO, max: Vec3::ZERO } } else { bounds }
    }

    /// The box around a few evenly spaced moments of a clip. The moments between them may stick out a little.
    pub fn bounds_of_clip(&self, index: usize) -> Aabb {
        const INTERVALS: u8 = 8;
        let clip = &self.clips[index];
        let mut bounds = Aabb::EMPTY;
        for moment in 0..=INTERVALS {
            let seconds = clip.seconds * f32::from(moment) / f32::from(INTERVALS);
            bounds = bounds.merge(self.bounds(&[ClipSample { clip: Some(clip), seconds, share: 1.0 }], &[]));
        }
        bounds
    }

    /// A vertex in model space, after morphing and skinning.
    pub fn vertex(&self, deformation: &Deformation, vertex: usize) -> MeshVertex {
        skin(
            deformation.morphed_vertex(&self.skin, vertex),
            self.skin.weights_of(vertex),
            &deformation.joints,
        )
    }
}

impl JointMatrices {
    const HIDDEN: Self = Self { for_positions: Affine3A::ZERO, for_normals: Affine3A::ZERO, is_hidden: true };

    /// A matrix so large that a vertex could overflow a float hides its vertices.
    fn new(matrix: DAffine3) -> Self {
        const MAX_ELEMENT: f64 = 1e10;
        if !matrix.to_cols_array().iter().all(|element| element.abs() <= MAX_ELEMENT) {
            return Self::HIDDEN;
        }

        // A normal is the cross product of two sides of a triangle, so its matrix is made of the axes' cross products.
        let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
        let axes = [y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis)];
        let longest_squared = axes.iter().map(|axis| axis.length_squared()).fold(f64::MIN_POSITIVE, f64::max);
        let for_normals = DMat3::from_cols(axes[0], axes[1], axes[2]) * longest_squared.sqrt().recip();
        Self {
            for_positions: matrix.as_affine3a(),
            for_normals: Affine3A::from_mat3(for_normals.as_mat3()),
            is_hidden: false,
        }
    }
}
