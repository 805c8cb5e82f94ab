//! Copying the triangles of every node into one rig, and one soup that shows the rig at rest.

use glam::{DAffine3, DVec2, Vec2, Vec3};

use super::file::GltfFile;
use super::joints::{MeshJoints, instance_placements};
use super::json::{GltfMesh, GltfNode, Primitive, item};
use super::materials::{BaseMaterial, PictureMapping};
use super::nodes::{self, SceneNode};
use super::primitive::PrimitiveReader;
use super::totals::{GeometryCounts, instance_count};
use crate::load::bytes::Cause;
use crate::load::mesh::clips::morph_target;
use crate::load::mesh::normals::{FLAT_GROUP, NO_NORMAL, fill_in_normals};
use crate::load::mesh::{far_origin, is_in_range};
use crate::math::Aabb;
use crate::mesh::animation::{MeshVertex, Rig, Skin};
use crate::mesh::{Face, Soup};

/// The triangles of the whole scene. A vertex has the same index in the rig's skin and in the soup's positions.
pub struct SceneGeometry {
    pub rig: Rig,
    pub soup: Soup,
    /// The point that the rig's root and the soup's positions are relative to.
    pub origin: Vec3,
    /// For each of the file's nodes, its index in the rig's skeleton, if it is in the scene.
    pub places: Vec<Option<usize>>,
}

pub fn build(
    file: &GltfFile,
    materials: &[BaseMaterial],
    scene_nodes: &[SceneNode],
    counts: GeometryCounts,
) -> Result<SceneGeometry, Cause> {
    let (skeleton, places) = nodes::skeleton(&file.json, scene_nodes);
    let rest_matrices = skeleton.matrices(&[]);
    let rig = Rig { skeleton, joints: Vec::new(), skin: Skin::default(), clips: Vec::new() };
    let mut geometry = SceneGeometry { rig, soup: Soup::default(), origin: Vec3::ZERO, places };
    let no_memory = |_| format!("there is not enough memory for its {} triangles", counts.triangles);
    geometry.soup.faces.try_reserve_exact(counts.triangles).map_err(no_memory)?;
    geometry.rig.skin.vertices.try_reserve_exact(counts.vertices).map_err(no_memory)?;

    let mut builder = GeometryBuilder { file, materials, rest_matrices, geometry };
    for (index, node) in file.json.nodes.iter().enumerate() {
        if let Some(part) = builder.geometry.places[index]
            && scene_nodes[part - 1].is_visible
        {
            builder.add_node(node, part).map_err(|cause| format!("node {index}: {cause}"))?;
        }
    }

    let mut geometry = builder.geometry;
    let bounds = geometry.put_soup_at_rest(scene_nodes)?;
    if let Some(origin) = far_origin(bounds) {
        let root = &mut geometry.rig.skeleton.nodes[0];
        root.rest_matrix.translation = -origin.as_dvec3();
        root.rest.translation = -origin.as_dvec3();
        geometry.origin = origin;
        geometry.put_soup_at_rest(scene_nodes)?;
    }
    let groups = vec![FLAT_GROUP; geometry.soup.faces.len()];
    fill_in_normals(&mut geometry.soup, &groups);
    Ok(geometry)
}

impl SceneGeometry {
    /// Gives the soup its positions and normals, and returns the box around them.
    fn put_soup_at_rest(&mut self, scene_nodes: &[SceneNode]) -> Result<Aabb, Cause> {
        let Self { rig, soup, .. } = self;
        let deformation = rig.deformation(&[], &[]);
        let vertex_count = rig.skin.vertices.len();
        soup.positions = Vec::with_capacity(vertex_count);
        soup.normals = Vec::with_capacity(vertex_count);
        for index in 0..vertex_count {
            let MeshVertex { position, normal } = rig.vertex(&deformation, index);
            let weights = rig.skin.weights_of(index);
            // At rest, only a matrix that is NaN or far too large hides a joint.
            let has_bad_matrix =
                weights.iter().any(|weight| deformation.joints[weight.joint as usize].is_hidden);
            if has_bad_matrix || !is_in_range(position) {
                let node = scene_nodes[rig.joints[weights[0].joint as usize].part - 1].index;
                return Err(format!("node {node}: its place makes a vertex NaN or beyond ±1e9"));
            }
            soup.positions.push(position);
            soup.normals.push(normal.normalize_or_zero());
        }
        Ok(Aabb::around(soup.positions.iter().copied()))
    }
}

struct GeometryBuilder<'a> {
    file: &'a GltfFile<'a>,
    /// The file's materials, and last the one for primitives that name none.
    materials: &'a [BaseMaterial],
    /// The transform to model space of each node of the skeleton, at rest.
    rest_matrices: Vec<DAffine3>,
    geometry: SceneGeometry,
}

impl GeometryBuilder<'_> {
    /// `part` is the node's index in the skeleton.
    fn add_node(&mut self, node: &GltfNode, part: usize) -> Result<(), Cause> {
        let json = &self.file.json;
        let Some(mesh_index) = node.mesh else { return Ok(()) };
        let mesh = item(&json.meshes, "mesh", mesh_index)?;

        let target_count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        let default_weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights };
        let rest_weights = &mut self.geometry.rig.skeleton.nodes[part].rest_weights;
        rest_weights.extend(default_weights.iter().take(target_count));
        rest_weights.resize(target_count, 0.0);

        let in_mesh = |cause| format!("mesh {mesh_index}: {cause}");
        if let Some(skin) = node.skin {
            let joints = MeshJoints::skinned(
                self.file,
                item(&json.skins, "skin", skin)?,
                part,
                &self.geometry.places,
            )?;
            return self.add_mesh(mesh, part, joints).map_err(in_mesh);
        }
        let placements = match node.instances() {
            Some(attributes) => instance_placements(self.file, attributes, instance_count(json, node)?)?,
            None => vec![DAffine3::IDENTITY],
        };
        for placement in placements {
            self.add_mesh(mesh, part, MeshJoints::rigid(part, placement)).map_err(in_mesh)?;
        }
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &GltfMesh, part: usize, mut joints: MeshJoints) -> Result<(), Cause> {
        for primitive in &mesh.primitives {
            self.add_primitive(primitive, part, &mut joints)?;
        }
        Ok(())
    }

    fn add_primitive(
        &mut self,
        primitive: &Primitive,
        part: usize,
        joints: &mut MeshJoints,
    ) -> Result<(), Cause> {
        let Some(topology) = primitive.topology() else { return Ok(()) };
        let counts = GeometryCounts::of_primitive(&self.file.json, primitive)?;
        if counts.triangles == 0 {
            return Ok(());
        }
        let is_mirrored = joints.is_mirrored(&self.rest_matrices);
        let reader = PrimitiveReader::new(self.file, primitive, topology, counts, is_mirrored)?;
        let first = self.geometry.rig.skin.vertices.len();
        let vertices = reader.vertices()?;
        self.add_to_skin(&reader, &vertices, joints)?;

        for (index, target) in primitive.targets.iter().enumerate() {
            let offsets = reader.offsets(target).map_err(|cause| format!("morph target {index}: {cause}"))?;
            if let Some(target) = morph_target(first, &offsets) {
                self.geometry.rig.skeleton.nodes[part].morph_targets.push((index, target));
            }
        }

        let material = primitive.material.unwrap_or(self.materials.len() as u32 - 1);
        let mapping = self.materials[material as usize].picture.as_ref();
        if let Some(mapping) = mapping {
            self.add_uvs(&reader, first, mapping)?;
        }
        let colours = reader.attribute::<4>("COLOR_0")?;
        self.materials[material as usize].add_vertex_colours(&colours, first, &mut self.geometry.soup);

        for triangle in &reader.triangles {
            let corners = triangle.map(|vertex| first as u32 + vertex);
            let has_normals = triangle.iter().all(|&vertex| vertices[vertex as usize].normal != Vec3::ZERO);
            let normals = if has_normals { corners } else { [NO_NORMAL; 3] };
            let uvs = if mapping.is_some() { corners } else { [0; 3] };
            self.geometry.soup.faces.push(Face { positions: corners, normals, uvs, material });
        }
        Ok(())
    }

    fn add_to_skin(
        &mut self,
        reader: &PrimitiveReader,
        vertices: &[MeshVertex],
        joints: &mut MeshJoints,
    ) -> Result<(), Cause> {
        let rig = &mut self.geometry.rig;
        let sets = if joints.is_skinned() { reader.joint_sets()? } else { Vec::new() };
        let mut weights = Vec::new();
        for (index, &vertex) in vertices.iter().enumerate() {
            joints.weigh(&sets, index, &mut rig.joints, &mut weights);
            rig.skin.push(vertex, &weights);
        }
        Ok(())
    }

    /// `first` is the index of the primitive's first vertex. Its vertices are already in the skin.
    fn add_uvs(
        &mut self,
        reader: &PrimitiveReader,
        first: usize,
        mapping: &PictureMapping,
    ) -> Result<(), Cause> {
        let mut stored_uvs = reader.attribute::<2>(&format!("TEXCOORD_{}", mapping.uv_set))?;
        stored_uvs.resize(self.geometry.rig.skin.vertices.len() - first, [0.0; 2]);
        let uvs = &mut self.geometry.soup.uvs;
        uvs.resize(first, Vec2::ZERO);
        uvs.extend(stored_uvs.into_iter().map(|stored| mapping.uv(DVec2::from(stored).as_vec2())));
        Ok(())
    }
}
