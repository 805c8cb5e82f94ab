//! Reading one primitive: its triangles, and the attributes, joints and morph targets of its vertices.

use glam::DVec3;

use super::accessors;
use super::animation_json::GltfMorphTarget;
use super::file::GltfFile;
use super::json::{ItemIndex, Primitive, Topology};
use super::totals::GeometryCounts;
use crate::load::bytes::Cause;
use crate::load::mesh::is_in_range;
use crate::mesh::animation::MeshVertex;

pub struct PrimitiveReader<'a> {
    file: &'a GltfFile<'a>,
    primitive: &'a Primitive,
    vertex_count: usize,
    /// Whether the node reflects the primitive. The corners and the normals are then turned round, to keep its front.
    is_mirrored: bool,
    /// The numbers of each triangle's vertices, from 0 in this primitive.
    pub triangles: Vec<[u32; 3]>,
}

/// Four joints of each vertex, as indices into the joints of the node's skin, and their weights.
pub struct JointSet {
    pub joints: Vec<[f64; 4]>,
    pub weights: Vec<[f64; 4]>,
}

impl<'a> PrimitiveReader<'a> {
    pub fn new(
        file: &'a GltfFile,
        primitive: &'a Primitive,
        topology: Topology,
        counts: GeometryCounts,
        is_mirrored: bool,
    ) -> Result<Self, Cause> {
        let indices = read_indices(file, primitive, counts)?;
        let mut triangles = Vec::with_capacity(counts.triangles);
        for triangle in 0..counts.triangles {
            let mut corners = topology.corners(triangle).map(|place| indices[place]);
            if is_mirrored {
                corners.swap(1, 2);
            }
            triangles.push(corners);
        }
        Ok(Self { file, primitive, vertex_count: counts.vertices, is_mirrored, triangles })
    }

    /// The value of an attribute at each vertex. The list is empty if the primitive lacks it.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, Cause> {
        self.read(self.primitive.attribute(name))
    }

    /// An accessor that is too short is padded with zeros.
    fn read<const N: usize>(&self, accessor: Option<ItemIndex>) -> Result<Vec<[f64; N]>, Cause> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let mut values = accessors::read(self.file, accessor, self.vertex_count)?;
        values.resize(self.vertex_count, [0.0; N]);
        Ok(values)
    }

    /// The vertices in the mesh's own space. One that has no normal gets a zero one.
    pub fn vertices(&self) -> Result<Vec<MeshVertex>, Cause> {
        self.read_vertices(self.primitive.attribute("POSITION"), self.primitive.attribute("NORMAL"))
    }

    /// What a morph target adds to each vertex.
    pub fn offsets(&self, target: &GltfMorphTarget) -> Result<Vec<MeshVertex>, Cause> {
        self.read_vertices(target.position, target.normal)
    }

    fn read_vertices(
        &self,
        positions: Option<ItemIndex>,
        normals: Option<ItemIndex>,
    ) -> Result<Vec<MeshVertex>, Cause> {
        let mut vertices = vec![MeshVertex::default(); self.vertex_count];
        for (index, position) in self.read::<3>(positions)?.into_iter().enumerate() {
            vertices[index].position = DVec3::from(position).as_vec3();
            if !is_in_range(vertices[index].position) {
                return Err(format!("vertex {index} is NaN or beyond ±1e9"));
            }
        }
        for (vertex, normal) in vertices.iter_mut().zip(self.read::<3>(normals)?) {
            let normal = DVec3::from(normal).as_vec3();
            if is_in_range(normal) {
                vertex.normal = if self.is_mirrored { -normal } else { normal };
            }
        }
        Ok(vertices)
    }

    pub fn joint_sets(&self) -> Result<Vec<JointSet>, Cause> {
        let mut sets = Vec::new();
        for set in 0..self.primitive.joint_set_count() {
            let joints = self.attribute(&format!("JOINTS_{set}"))?;
            let weights = self.attribute(&format!("WEIGHTS_{set}"))?;
            sets.push(JointSet { joints, weights });
        }
        Ok(sets)
    }
}

/// The vertices that the primitive joins into triangles.
fn read_indices(file: &GltfFile, primitive: &Primitive, counts: GeometryCounts) -> Result<Vec<u32>, Cause> {
    let Some(accessor) = primitive.indices else { return Ok((0..counts.vertices as u32).collect()) };
    let mut indices = Vec::with_capacity(counts.indices);
    for [index] in accessors::read(file, accessor, counts.indices)? {
        let index = index as usize;
        if index >= counts.vertices {
            return Err(format!("it has the index {index}, but only {} vertices", counts.vertices));
        }
        indices.push(index as u32);
    }
    Ok(indices)
}
