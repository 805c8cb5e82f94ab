//! Copying the triangles of every node into one soup, in the scene's space.

use std::collections::BTreeSet;

use glam::{DMat3, DMat4, DVec2, DVec3, Vec2, Vec3};

use super::accessors;
use super::file::GltfFile;
use super::json::{GltfNode, GltfSkin, Primitive, item};
use super::materials::{BaseMaterial, PictureMapping};
use super::totals::GeometryCounts;
use crate::load::bytes::Cause;
use crate::load::mesh::normals::NO_NORMAL;
use crate::load::mesh::{MAX_COORDINATE, to_z_up};
use crate::mesh::{Face, Soup};

/// The triangles of the whole scene.
///
/// A vertex has the same index in the soup's positions, normals, texture coordinates and colours.
#[derive(Default)]
pub struct SceneGeometry {
    pub soup: Soup,
    /// What the file has and the soup lacks, for a warning.
    pub left_out: BTreeSet<&'static str>,
}

/// `transforms` has each node's transform to the scene's space, if it is in the scene.
pub fn build(
    file: &GltfFile,
    materials: &[BaseMaterial],
    transforms: &[Option<DMat4>],
    counts: GeometryCounts,
) -> Result<SceneGeometry, Cause> {
    let mut geometry = SceneGeometry::default();
    let no_memory = |_| format!("there is not enough memory for its {} triangles", counts.triangles);
    geometry.soup.faces.try_reserve_exact(counts.triangles).map_err(no_memory)?;
    geometry.soup.positions.try_reserve_exact(counts.vertices).map_err(no_memory)?;
    geometry.soup.normals.try_reserve_exact(counts.vertices).map_err(no_memory)?;

    let mut builder = GeometryBuilder { file, materials, transforms, geometry };
    for (index, node) in file.json.nodes.iter().enumerate() {
        if let Some(transform) = transforms[index] {
            builder.add_node(node, transform).map_err(|cause| format!("node {index}: {cause}"))?;
        }
    }
    Ok(builder.geometry)
}

/// The transforms from a mesh's space to the scene's.
struct MeshPose {
    /// The transform of the node that shows the mesh.
    node: DMat4,
    /// The transform of each joint, if the mesh is skinned.
    joints: Vec<DMat4>,
}

impl MeshPose {
    /// A skinned vertex follows a weighted sum of its joints, and not its node.
    fn blend_joints(&self, joint_indices: &[f64; 4], weights: &[f64; 4]) -> DMat4 {
        let mut sum = DMat4::ZERO;
        for (&joint_index, &weight) in joint_indices.iter().zip(weights) {
            if let Some(&joint) = self.joints.get(joint_index as usize) {
                sum += joint * weight;
            }
        }
        sum
    }

    /// Whether the mesh is reflected, which reverses the winding of its triangles.
    fn is_mirrored(&self) -> bool {
        self.joints.first().unwrap_or(&self.node).determinant() < 0.0
    }
}

/// The inverse transpose of a transform, which keeps normals at right angles to a surface that is stretched.
fn for_normals(transform: DMat4) -> DMat3 {
    DMat3::from_mat4(transform).inverse().transpose()
}

/// The vertices of one primitive.
#[derive(Clone, Copy)]
struct PrimitiveVertices<'a> {
    file: &'a GltfFile<'a>,
    primitive: &'a Primitive,
    /// The index in the soup of the first vertex.
    first: usize,
    count: usize,
}

impl PrimitiveVertices<'_> {
    /// The values of a vertex attribute. The list is empty if the primitive lacks it, and never longer than `count`.
    fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, Cause> {
        match self.primitive.attribute(name) {
            Some(accessor) => accessors::read(self.file, accessor, self.count),
            None => Ok(Vec::new()),
        }
    }

    /// The index in the soup of each vertex that the primitive joins into triangles.
    fn indices(&self, index_count: usize) -> Result<Vec<u32>, Cause> {
        let Some(accessor) = self.primitive.indices else {
            return Ok((self.first as u32..(self.first + self.count) as u32).collect());
        };
        let mut indices = Vec::with_capacity(index_count);
        for [index] in accessors::read(self.file, accessor, index_count)? {
            let index = index as usize;
            if index >= self.count {
                return Err(format!("it has the index {index}, but only {} vertices", self.count));
            }
            indices.push((self.first + index) as u32);
        }
        Ok(indices)
    }
}

struct GeometryBuilder<'a> {
    file: &'a GltfFile<'a>,
    /// The file's materials, and last the one for primitives that name none.
    materials: &'a [BaseMaterial],
    transforms: &'a [Option<DMat4>],
    geometry: SceneGeometry,
}

impl GeometryBuilder<'_> {
    fn add_node(&mut self, node: &GltfNode, transform: DMat4) -> Result<(), Cause> {
        let json = &self.file.json;
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mut pose = MeshPose { node: transform, joints: Vec::new() };
        if let Some(skin) = node.skin {
            self.geometry.left_out.insert("the motion of skins, which stand in their rest pose");
            pose.joints = self.joint_transforms(item(&json.skins, "skin", skin)?)?;
        }
        for primitive in &item(&json.meshes, "mesh", mesh)?.primitives {
            self.add_primitive(primitive, &pose).map_err(|cause| format!("mesh {mesh}: {cause}"))?;
        }
        Ok(())
    }

    fn joint_transforms(&self, skin: &GltfSkin) -> Result<Vec<DMat4>, Cause> {
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => accessors::read::<16>(self.file, accessor, skin.joints.len())?,
            None => Vec::new(),
        };
        let mut joints = Vec::new();
        for (joint, &node) in skin.joints.iter().enumerate() {
            let joint_to_scene =
                self.transforms.get(node as usize).copied().flatten().unwrap_or(DMat4::IDENTITY);
            let mesh_to_joint = inverse_binds.get(joint).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
            joints.push(joint_to_scene * mesh_to_joint);
        }
        Ok(joints)
    }

    fn add_primitive(&mut self, primitive: &Primitive, pose: &MeshPose) -> Result<(), Cause> {
        let Some(topology) = primitive.topology() else { return Ok(()) };
        let counts = GeometryCounts::of_primitive(&self.file.json, primitive)?;
        if counts.triangles == 0 {
            return Ok(());
        }
        let material = primitive.material.unwrap_or(self.materials.len() as u32 - 1);
        let mapping = self.materials[material as usize].picture.as_ref();

        let first = self.geometry.soup.positions.len();
        let vertices = PrimitiveVertices { file: self.file, primitive, first, count: counts.vertices };
        self.add_positions_and_normals(vertices, pose)?;
        if let Some(mapping) = mapping {
            self.add_uvs(vertices, mapping)?;
        }
        let colours = vertices.attribute::<4>("COLOR_0")?;
        self.materials[material as usize].add_vertex_colours(&colours, first, &mut self.geometry.soup);

        let indices = vertices.indices(counts.indices)?;
        let is_mirrored = pose.is_mirrored();
        let soup = &mut self.geometry.soup;
        for triangle in 0..counts.triangles {
            let mut corners = topology.corners(triangle).map(|place| indices[place]);
            if is_mirrored {
                corners.swap(1, 2);
            }
            let has_normals = corners.iter().all(|&corner| soup.normals[corner as usize] != Vec3::ZERO);
            let normals = if has_normals { corners } else { [NO_NORMAL; 3] };
            let uvs = if mapping.is_some() { corners } else { [0; 3] };
            soup.faces.push(Face { positions: corners, normals, uvs, material });
        }
        Ok(())
    }

    /// A vertex that has no normal gets a zero one.
    fn add_positions_and_normals(
        &mut self,
        vertices: PrimitiveVertices,
        pose: &MeshPose,
    ) -> Result<(), Cause> {
        let positions = vertices.attribute::<3>("POSITION")?;
        let normals = vertices.attribute::<3>("NORMAL")?;
        let is_skinned = !pose.joints.is_empty();
        let joint_indices = if is_skinned { vertices.attribute::<4>("JOINTS_0")? } else { Vec::new() };
        let weights = if is_skinned { vertices.attribute::<4>("WEIGHTS_0")? } else { Vec::new() };
        let node_for_normals = for_normals(pose.node);

        for (vertex, &position) in positions.iter().enumerate() {
            let mut transform = pose.node;
            let mut normal_transform = node_for_normals;
            if let Some(joint_indices) = joint_indices.get(vertex)
                && let Some(weights) = weights.get(vertex)
            {
                transform = pose.blend_joints(joint_indices, weights);
                normal_transform = for_normals(transform);
            }

            let position = (transform * DVec3::from(position).extend(1.0)).truncate();
            if !position.abs().cmple(DVec3::splat(MAX_COORDINATE.into())).all() {
                return Err(format!("vertex {vertex} is NaN or beyond ±1e9"));
            }
            let stored_normal = DVec3::from(normals.get(vertex).copied().unwrap_or_default());
            let normal = (normal_transform * stored_normal).normalize_or_zero();
            self.geometry.soup.positions.push(to_z_up(position.as_vec3().into()));
            self.geometry.soup.normals.push(to_z_up(normal.as_vec3().into()));
        }
        Ok(())
    }

    fn add_uvs(&mut self, vertices: PrimitiveVertices, mapping: &PictureMapping) -> Result<(), Cause> {
        let mut stored_uvs = vertices.attribute::<2>(&format!("TEXCOORD_{}", mapping.uv_set))?;
        stored_uvs.resize(vertices.count, [0.0; 2]);
        let uvs = &mut self.geometry.soup.uvs;
        uvs.resize(vertices.first, Vec2::ZERO);
        uvs.extend(stored_uvs.into_iter().map(|stored| mapping.uv(DVec2::from(stored).as_vec2())));
        Ok(())
    }
}
