//! A mesh in the shape that one prop gives it. Drawing, ray casts and collision all read triangles through this.

use glam::Vec3;

use super::animation::{MeshPose, MeshVertex};
use super::model::{BvhNode, Mesh};
use crate::math::Aabb;

#[derive(Clone, Copy)]
pub struct PosedMesh<'a> {
    /// The mesh at rest, which also has the texture coordinates and the colours.
    pub mesh: &'a Mesh,
    /// How it has moved, if it has.
    pub pose: Option<&'a MeshPose>,
    /// The nodes of the BVH that fits it now.
    nodes: &'a [BvhNode],
}

impl<'a> PosedMesh<'a> {
    pub fn new(mesh: &'a Mesh, pose: Option<&'a MeshPose>) -> Self {
        let nodes = pose.map_or(&mesh.nodes, |pose| &pose.nodes);
        Self { mesh, pose, nodes }
    }

    /// The box around all its triangles, in model space.
    pub fn bounds(&self) -> Aabb {
        self.nodes[0].bounds
    }

    #[inline]
    pub(super) fn node(&self, index: u32) -> &'a BvhNode {
        &self.nodes[index as usize]
    }

    /// The vertices of a triangle, in model space.
    #[inline]
    pub(super) fn triangle(&self, triangle: usize) -> [MeshVertex; 3] {
        if let Some(pose) = self.pose {
            return pose.triangle(triangle);
        }
        [0, 1, 2].map(|corner| MeshVertex {
            position: self.mesh.position(triangle, corner),
            normal: self.mesh.normal(triangle, corner),
        })
    }

    /// The positions of a triangle's three corners.
    pub(super) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        match self.pose {
            Some(pose) => pose.triangle(triangle).map(|vertex| vertex.position),
            None => [0, 1, 2].map(|corner| self.mesh.position(triangle, corner)),
        }
    }
}
