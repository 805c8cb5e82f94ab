//! A mesh as it is stored: clusters of triangles (meshlets) in a bounding volume hierarchy (BVH).
//!
//! A cluster holds neighbouring triangles with similar normals. One test can then cull them all, if they are outside
//! the frustum, occluded or back-facing.
//!
//! No vertex is shared. Each triangle keeps its three corners, and sixteen triangles make a *packet*, stored as a
//! structure of arrays. Transforming a vertex again with SIMD costs less than fetching it through an index. The price
//! is up to 96 bytes a triangle.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::flags::MaterialFlags;
use crate::math::{Aabb, Sphere};
use crate::palette::{Opacity, Texture};

/// The number of triangles in a packet. They fill the widest vector.
pub const PACKET_SIZE: usize = 16;

/// One vertex attribute of a packet's triangles, as `[corner][axis][triangle]`. Each row is one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Packet<const AXES: usize>(pub [[[f32; PACKET_SIZE]; AXES]; 3]);

impl<const AXES: usize> Default for Packet<AXES> {
    fn default() -> Self {
        Self([[[0.0; _]; _]; _])
    }
}

/// The most triangles in a cluster.
pub const MAX_CLUSTER_SIZE: usize = 64;

/// Some neighbouring triangles of one material.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// The numbers of its triangles. They start with a packet, and degenerate ones pad the last packet.
    pub triangles: Range<usize>,
    /// The index of its material.
    pub material: usize,
    pub flags: MaterialFlags,
    /// The number of texels for each unit of model space, on average.
    pub density: f32,
    pub cone: NormalCone,
    /// Whether a pose's morph targets may have moved its vertices.
    pub is_morphed: bool,
}

impl Cluster {
    /// The numbers of its packets.
    #[inline]
    pub fn packets(&self) -> Range<usize> {
        self.triangles.start / PACKET_SIZE..self.triangles.end.div_ceil(PACKET_SIZE)
    }
}

/// A cone that contains the normals of some triangles.
#[derive(Clone, Copy, Debug, Default)]
pub struct NormalCone {
    /// Its axis in model space.
    pub axis: Vec3,
    /// The sine of its half-angle, or over 1 if that exceeds a right angle.
    pub sine: f32,
}

impl NormalCone {
    /// A cone that never culls.
    pub const ALL_DIRECTIONS: Self = Self { axis: Vec3::ZERO, sine: 2.0 };

    /// The cone around some unit normals, with a margin for rounding. A triangle with no area has a zero normal.
    pub fn around(normals: impl Iterator<Item = Vec3> + Clone) -> Self {
        const MARGIN: f32 = 0.01;
        let normals = normals.filter(|&normal| normal != Vec3::ZERO);
        let axis = Aabb::around(normals.clone()).centre().normalize_or_zero();
        let cosine = normals.map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        if cosine > 0.0 {
            Self { axis, sine: (1.0 - cosine * cosine).sqrt() + MARGIN }
        } else {
            Self::ALL_DIRECTIONS
        }
    }

    /// Whether every triangle faces away from `eye`, given that all are within `sphere`. With `is_reversed`, it is whether
    /// all face towards it.
    #[inline]
    pub fn is_backfacing(&self, sphere: Sphere, eye: Vec3, is_reversed: bool) -> bool {
        let from_eye = if is_reversed { eye - sphere.centre } else { sphere.centre - eye };
        from_eye.dot(self.axis) > self.sine * from_eye.length() + sphere.radius
    }
}

#[derive(Clone, Debug)]
pub enum BvhKind {
    /// A branch, with the indices of its two children.
    Split([u32; 2]),
    /// A leaf.
    Cluster(Cluster),
}

#[derive(Clone, Debug)]
pub struct BvhNode {
    /// The bounding sphere in model space, for frustum culling.
    pub sphere: Sphere,
    /// The bounding box in model space, for occlusion culling, which needs a tighter fit than a sphere.
    pub bounds: Aabb,
    pub kind: BvhKind,
}

/// The colours of a mesh's vertices. Each list ends with the last packet whose material has a use for it.
#[derive(Clone, Debug, Default)]
pub struct VertexColours {
    /// Red, green and blue, from 0 to 1.
    pub colours: Vec<Packet<3>>,
    /// 1 minus the alpha.
    pub transparencies: Vec<Packet<1>>,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    /// The nodes of the BVH. The root is the first.
    pub(super) nodes: Vec<BvhNode>,
    pub(super) positions: Vec<Packet<3>>,
    pub(super) normals: Vec<Packet<3>>,
    /// The texture coordinates. There are none if no material is textured.
    pub(super) uvs: Vec<Packet<2>>,
    pub(super) vertex_colours: Box<VertexColours>,
    /// The texture of each material.
    pub materials: Vec<Texture>,
    /// The fraction of the surface area that has each material.
    pub shares: Vec<f32>,
    /// Each different opacity of the materials, with whether any material of that opacity is two-sided. The most opaque
    /// comes first, and each is drawn in a pass of its own.
    pub layers: Vec<MaterialFlags>,
    /// The number of triangles.
    pub triangles: usize,
    /// The area of all the triangles.
    pub area: f64,
    /// The area-weighted mean of the triangles' normals: zero for a closed mesh, and a unit vector for a flat one.
    pub front: Vec3,
    /// The point in model space that `positions` are relative to. It is zero, unless the whole mesh is so far from zero
    /// that it would lose precision.
    pub origin: Vec3,
}

impl Mesh {
    /// Whether the mesh has texture coordinates.
    pub fn is_textured(&self) -> bool {
        !self.uvs.is_empty()
    }

    pub fn sphere(&self) -> Sphere {
        self.nodes[0].sphere
    }

    pub fn bounds(&self) -> Aabb {
        self.nodes[0].bounds
    }

    /// Whether any of its materials can be drawn only in true colour.
    pub fn needs_true_colour(&self) -> bool {
        let needs_it = |node: &BvhNode| match &node.kind {
            BvhKind::Cluster(cluster) => cluster.flags.needs_true_colour(),
            BvhKind::Split(_) => false,
        };
        self.nodes.iter().any(needs_it)
    }

    /// Makes every material opaque, so that the whole mesh is drawn in one pass.
    pub fn make_opaque(&mut self) {
        for node in &mut self.nodes {
            if let BvhKind::Cluster(cluster) = &mut node.kind {
                cluster.flags.opacity = Opacity::OPAQUE;
                cluster.flags.has_opaque_parts = false;
            }
        }
        let is_two_sided = self.layers.iter().any(|layer| layer.is_two_sided);
        self.layers =
            vec![MaterialFlags { opacity: Opacity::OPAQUE, is_two_sided, ..MaterialFlags::default() }];
    }

    #[inline]
    pub(super) fn node(&self, index: u32) -> &BvhNode {
        &self.nodes[index as usize]
    }

    pub(super) fn position(&self, triangle: usize, corner: usize) -> Vec3 {
        attribute(&self.positions, triangle, corner).into()
    }

    pub(super) fn normal(&self, triangle: usize, corner: usize) -> Vec3 {
        attribute(&self.normals, triangle, corner).into()
    }

    /// A corner's texture coordinates, which are zero if the mesh has none.
    pub(super) fn uv(&self, triangle: usize, corner: usize) -> Vec2 {
        attribute(&self.uvs, triangle, corner).into()
    }

    pub(super) fn colour(&self, triangle: usize, corner: usize) -> Vec3 {
        attribute(&self.vertex_colours.colours, triangle, corner).into()
    }

    /// 1 minus a corner's alpha.
    pub(super) fn transparency(&self, triangle: usize, corner: usize) -> f32 {
        let [transparency] = attribute(&self.vertex_colours.transparencies, triangle, corner);
        transparency
    }
}

/// One corner's attribute, out of its packet. It is zero if there is no such packet.
fn attribute<const AXES: usize>(packets: &[Packet<AXES>], triangle: usize, corner: usize) -> [f32; AXES] {
    match packets.get(triangle / PACKET_SIZE) {
        Some(packet) => packet.0[corner].map(|lanes| lanes[triangle % PACKET_SIZE]),
        None => [0.0; AXES],
    }
}
