//! Reading one primitive: its triangles, and the attributes, joints and morph targets of its vertices.

use glam::{DVec3, Vec3};

use super::accessors;
use super::animation_json::GltfMorphTarget;
use super::file::GltfFile;
use super::json::{ItemIndex, Primitive, Topology};
use super::totals::GeometryCounts;
use crate::load::bytes::Cause;
use crate::load::mesh::MAX_COORDINATE;
use crate::load::mesh::clips::vertex_normals;
use crate::mesh::animation::MeshVertex;

pub struct PrimitiveReader<'a> {
    file: &'a GltfFile<'a>,
    primitive: &'a Primitive,
    /// The number of vertices in the file.
    stored_count: usize,
    /// A primitive with no normals is flat shaded, so each corner becomes a vertex of its own. This then has, for each of
    /// those, the vertex in the file.
    unshared: Option<Vec<u32>>,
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

        let mut unshared = None;
        if primitive.attribute("NORMAL").is_none() {
            unshared = Some(triangles.into_flattened());
            triangles = (0..counts.triangles as u32)
                .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))
                .collect();
        }
        Ok(Self { file, primitive, stored_count: counts.vertices, unshared, is_mirrored, triangles })
    }

    /// The value of an attribute at each vertex. The list is empty if the primitive lacks it.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, Cause> {
        self.read(self.primitive.attribute(name))
    }

    /// An accessor that is too short is padded with zeros.
    fn read<const N: usize>(&self, accessor: Option<ItemIndex>) -> Result<Vec<[f64; N]>, Cause> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let mut values = accessors::read(self.file, accessor, self.stored_count)?;
        values.resize(self.stored_count, [0.0; N]);
        match &self.unshared {
            Some(vertices) => Ok(vertices.iter().map(|&vertex| values[vertex as usize]).collect()),
            None => Ok(values),
        }
    }

    fn read_positions(&self, accessor: Option<ItemIndex>) -> Result<Vec<Vec3>, Cause> {
        let mut positions = Vec::new();
        for (vertex, position) in self.read::<3>(accessor)?.into_iter().enumerate() {
            let position = DVec3::from(position).as_vec3();
            if !position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
                let stored = self.unshared.as_ref().map_or(vertex, |vertices| vertices[vertex] as usize);
                return Err(format!("vertex {stored} is NaN or beyond ±1e9"));
            }
            positions.push(position);
        }
        Ok(positions)
    }

    /// Normals, or their offsets. One that is NaN or far too long becomes zero.
    fn read_normals(&self, accessor: Option<ItemIndex>) -> Result<Vec<Vec3>, Cause> {
        let facing = if self.is_mirrored { -1.0 } else { 1.0 };
        let checked = |stored: [f64; 3]| {
            let normal = DVec3::from(stored).as_vec3();
            if normal.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() { normal * facing } else { Vec3::ZERO }
        };
        Ok(self.read(accessor)?.into_iter().map(checked).collect())
    }

    /// The vertices in the mesh's own space. A normal that is missing or zero is computed.
    pub fn vertices(&self) -> Result<Vec<MeshVertex>, Cause> {
        let positions = self.read_positions(self.primitive.attribute("POSITION"))?;
        let mut normals = self.read_normals(self.primitive.attribute("NORMAL"))?;
        if normals.is_empty() {
            normals = vertex_normals(&positions, &self.triangles);
        } else if normals.contains(&Vec3::ZERO) {
            for (normal, computed) in normals.iter_mut().zip(vertex_normals(&positions, &self.triangles)) {
                if *normal == Vec3::ZERO {
                    *normal = computed;
                }
            }
        }
        Ok(positions
            .into_iter()
            .zip(normals)
            .map(|(position, normal)| MeshVertex { position, normal })
            .collect())
    }

    /// What a morph target adds to each of the `vertices`.
    pub fn offsets(
        &self,
        target: &GltfMorphTarget,
        vertices: &[MeshVertex],
    ) -> Result<Vec<MeshVertex>, Cause> {
        let mut positions = self.read_positions(target.position)?;
        positions.resize(vertices.len(), Vec3::ZERO);
        let mut normals = self.read_normals(target.normal)?;
        normals.resize(vertices.len(), Vec3::ZERO);

        if self.unshared.is_some() {
            let morphed: Vec<Vec3> =
                vertices.iter().zip(&positions).map(|(vertex, offset)| vertex.position + offset).collect();
            normals = vertex_normals(&morphed, &self.triangles);
            for (normal, vertex) in normals.iter_mut().zip(vertices) {
                *normal -= vertex.normal;
            }
        }
        Ok(positions
            .into_iter()
            .zip(normals)
            .map(|(position, normal)| MeshVertex { position, normal })
            .collect())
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
