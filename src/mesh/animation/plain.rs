//! Skinning and morph targets, one vertex at a time.
//!
//! A mesh that moves is stored once, in its **bind pose**. Two steps then bend it:
//!
//! 1. **Morph.** A morph target is another shape of the same vertices, such as a smile, stored as offsets. Each target is
//!    added in proportion to its weight. An MD2 has a target for each key frame, and blends two at a time.
//! 2. **Skin.** Each joint of a skeleton has a matrix, which takes a point from the bind pose to where that joint would
//!    carry it. A vertex belongs to a few joints, with weights that add up to 1, and goes to the weighted mean of those
//!    places. This is **linear blend skinning**. Its price is that a sharply twisted limb grows thin.
//!
//! A part that moves without bending, such as a wheel, has one joint with weight 1. The result of both steps is in model
//! space, so `mesh/plain.rs` lights and draws it like any other vertex.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use crate::math::transformed;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeshVertex {
    pub position: Vec3,
    pub normal: Vec3,
}

/// How much one joint pulls on a vertex.
#[derive(Clone, Copy, Debug)]
pub struct JointWeight {
    pub joint: u32,
    pub weight: f32,
}

/// Another shape of some consecutive vertices.
pub struct MorphTarget {
    /// The number of the first vertex that it moves.
    pub first_vertex: usize,
    /// What it adds to each vertex, at weight 1.
    pub offsets: Vec<MeshVertex>,
}

/// Where a joint carries the vertices of the bind pose.
#[derive(Clone, Copy)]
pub struct JointMatrices {
    pub for_positions: Affine3A,
    /// A normal must stay at right angles to a surface that is stretched, so it has a matrix of its own.
    pub for_normals: Affine3A,
    /// Whether its vertices are hidden. Both matrices are then zero, so its triangles shrink to a point.
    pub is_hidden: bool,
}

/// Step 1. Adds a target to some `vertices`, of which the first is number `first_vertex`.
pub fn morph(vertices: &mut [MeshVertex], first_vertex: usize, target: &MorphTarget, weight: f32) {
    let moved = &mut vertices[target.first_vertex - first_vertex..];
    for (vertex, offset) in moved.iter_mut().zip(&target.offsets) {
        vertex.position += offset.position * weight;
        vertex.normal += offset.normal * weight;
    }
}

/// Step 2. The normal is left with whatever length it gets, because lighting makes it a unit vector.
pub fn skin(vertex: MeshVertex, weights: &[JointWeight], joints: &[JointMatrices]) -> MeshVertex {
    let mut position = Vec3::ZERO;
    let mut normal = Vec3::ZERO;
    for &JointWeight { joint, weight } in weights {
        let matrices = &joints[joint as usize];
        position += transformed(vertex.position, &matrices.for_positions) * weight;
        normal += transformed(vertex.normal, &matrices.for_normals) * weight;
    }
    MeshVertex { position, normal }
}

/// The vertices of the bind pose, and the joints that each belongs to.
#[derive(Default)]
pub struct Skin {
    /// A vertex may have a zero normal. Its triangles are then flat shaded, by their own normals once they have moved.
    pub vertices: Vec<MeshVertex>,
    /// The weights of all vertices. Those of one vertex are together, in the order of their joints.
    weights: Vec<JointWeight>,
    /// For each vertex, where its weights are.
    weight_ranges: Vec<Range<u32>>,
}

impl Skin {
    pub fn push(&mut self, vertex: MeshVertex, weights: &[JointWeight]) {
        let start = self.weights.len() as u32;
        self.vertices.push(vertex);
        self.weights.extend(weights);
        self.weight_ranges.push(start..self.weights.len() as u32);
    }

    pub fn weights_of(&self, vertex: usize) -> &[JointWeight] {
        let range = &self.weight_ranges[vertex];
        &self.weights[range.start as usize..range.end as usize]
    }

    /// Whether a triangle with these vertices is flat shaded.
    pub fn is_flat(&self, corners: [u32; 3]) -> bool {
        corners.iter().any(|&vertex| self.vertices[vertex as usize].normal == Vec3::ZERO)
    }

    /// The joint that pulls hardest on a vertex.
    pub fn main_joint(&self, vertex: usize) -> u32 {
        let heaviest =
            self.weights_of(vertex).iter().max_by(|first, second| first.weight.total_cmp(&second.weight));
        heaviest.map_or(0, |weight| weight.joint)
    }

    /// Whether any vertex belongs to several joints.
    pub fn has_blended_vertices(&self) -> bool {
        self.weights.len() > self.vertices.len()
    }
}

impl MorphTarget {
    /// The numbers of the vertices that it moves.
    pub fn vertices(&self) -> Range<usize> {
        self.first_vertex..self.first_vertex + self.offsets.len()
    }
}
