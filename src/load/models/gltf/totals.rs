//! How large the model will be, worked out from the JSON alone.
//!
//! A few bytes of JSON can stand for gigabytes: a mesh is copied for each node that shows it, and an accessor with no
//! buffer view may have any length. So everything is counted, and held to the limits, before anything is built.

use std::collections::BTreeSet;

use super::accessors;
use super::json::{GltfDocument, GltfNode, ItemIndex, Primitive, item};
use super::nodes::SceneNode;
use crate::load::bytes::Cause;
use crate::load::mesh::MAX_TRIANGLES;

const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
const MAX_IMPLICIT_ELEMENTS: usize = 1_000_000;
const MAX_PARTS: usize = 10_000_000;
const MAX_MORPHED_VERTICES: usize = 30_000_000;
const MAX_IMPLICIT_INSTANCES: usize = 1000;
const MAX_JOINT_SETS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct GeometryCounts {
    pub triangles: usize,
    pub vertices: usize,
    /// The indices, or the vertices of a primitive that has no indices.
    pub indices: usize,
    /// The positions and indices that no buffer holds.
    implicit_elements: usize,
    /// The primitives, the morph targets and the joints.
    parts: usize,
    /// The vertices, counted once for each of their morph targets.
    morphed_vertices: usize,
}

impl GeometryCounts {
    /// Points and lines, and a primitive with no whole triangle, count only as a part.
    pub fn of_primitive(json: &GltfDocument, primitive: &Primitive) -> Result<Self, Cause> {
        let parts = 1 + primitive.targets.len();
        let nothing_drawn = Self { parts, ..Self::default() };
        let Some(topology) = primitive.topology() else { return Ok(nothing_drawn) };
        let Some(positions) = primitive.attribute("POSITION") else { return Ok(nothing_drawn) };

        let positions = accessors::count(json, positions)?;
        let mut index_count = positions.total;
        let mut implicit_elements = positions.implicit;
        if let Some(indices) = primitive.indices {
            let indices = accessors::count(json, indices)?;
            index_count = indices.total;
            implicit_elements += indices.implicit;
        }

        let triangles = topology.triangle_count(index_count);
        if triangles == 0 {
            return Ok(nothing_drawn);
        }
        if primitive.joint_set_count() > MAX_JOINT_SETS {
            return Err("it is past the limit of 32 joints for a vertex".into());
        }

        let vertices = positions.total;
        let morphed_vertices = vertices.saturating_mul(primitive.targets.len());
        Ok(Self { triangles, vertices, indices: index_count, implicit_elements, parts, morphed_vertices })
    }

    /// The counts of some instances. Each is a part, even if it shows nothing.
    fn times(self, instances: usize) -> Self {
        Self {
            triangles: self.triangles.saturating_mul(instances),
            vertices: self.vertices.saturating_mul(instances),
            indices: self.indices.saturating_mul(instances),
            implicit_elements: self.implicit_elements.saturating_mul(instances),
            parts: self.parts.max(1).saturating_mul(instances),
            morphed_vertices: self.morphed_vertices.saturating_mul(instances),
        }
    }

    /// Adds to the counts, and fails as soon as one is past its limit.
    fn add(&mut self, more: Self) -> Result<(), Cause> {
        self.triangles = self.triangles.saturating_add(more.triangles);
        self.vertices = self.vertices.saturating_add(more.vertices);
        self.indices = self.indices.saturating_add(more.indices);
        self.implicit_elements = self.implicit_elements.saturating_add(more.implicit_elements);
        self.parts = self.parts.saturating_add(more.parts);
        self.morphed_vertices = self.morphed_vertices.saturating_add(more.morphed_vertices);

        let limit = if self.triangles > MAX_TRIANGLES {
            "20 million triangles"
        } else if self.vertices > MAX_VERTICES {
            "60 million vertices"
        } else if self.implicit_elements > MAX_IMPLICIT_ELEMENTS {
            "a million positions and indices that are in no buffer view"
        } else if self.parts > MAX_PARTS {
            "10 million primitives, morph targets and joints"
        } else if self.morphed_vertices > MAX_MORPHED_VERTICES {
            "30 million vertices in all morph targets"
        } else {
            return Ok(());
        };
        Err(format!("the model is past the limit of {limit}"))
    }
}

/// How many copies of its mesh a node shows.
pub fn instance_count(json: &GltfDocument, node: &GltfNode) -> Result<usize, Cause> {
    let Some(attributes) = node.instances() else { return Ok(1) };
    let mut counts = Vec::new();
    for accessor in [attributes.scale, attributes.rotation, attributes.translation].into_iter().flatten() {
        let count = accessors::count(json, accessor)?;
        if count.implicit > 0 && count.total > MAX_IMPLICIT_INSTANCES {
            return Err("it is past the limit of 1,000 instances whose places are in no buffer view".into());
        }
        counts.push(count.total);
    }
    Ok(counts.into_iter().min().unwrap_or(1))
}

/// What the whole scene holds.
#[derive(Default)]
pub struct SceneTotals {
    pub counts: GeometryCounts,
    /// The materials that some triangle has.
    pub materials: BTreeSet<ItemIndex>,
    pub has_points_or_lines: bool,
    /// The counts of each mesh that has been met, so that a mesh is looked at once however many nodes show it.
    mesh_counts: Vec<Option<GeometryCounts>>,
}

impl SceneTotals {
    pub fn new(json: &GltfDocument, scene_nodes: &[SceneNode]) -> Result<Self, Cause> {
        let mut totals = Self { mesh_counts: vec![None; json.meshes.len()], ..Self::default() };
        for &SceneNode { index, is_visible, .. } in scene_nodes {
            if !is_visible {
                continue;
            }
            let node = &json.nodes[index as usize];
            totals.add_node(json, node).map_err(|cause| format!("node {index}: {cause}"))?;
        }
        Ok(totals)
    }

    fn add_node(&mut self, json: &GltfDocument, node: &GltfNode) -> Result<(), Cause> {
        let Some(mesh_index) = node.mesh else { return Ok(()) };
        let mesh = item(&json.meshes, "mesh", mesh_index)?;
        let mut counts = match self.mesh_counts[mesh_index as usize] {
            Some(counts) => counts,
            None => self
                .count_mesh(json, &mesh.primitives)
                .map_err(|cause| format!("mesh {mesh_index}: {cause}"))?,
        };
        self.mesh_counts[mesh_index as usize] = Some(counts);

        if let Some(skin) = node.skin {
            counts.parts += item(&json.skins, "skin", skin)?.joints.len();
        }
        self.counts.add(counts.times(instance_count(json, node)?))
    }

    fn count_mesh(&mut self, json: &GltfDocument, primitives: &[Primitive]) -> Result<GeometryCounts, Cause> {
        let mut mesh_counts = GeometryCounts::default();
        for primitive in primitives {
            let counts = GeometryCounts::of_primitive(json, primitive)?;
            mesh_counts.add(counts)?;
            self.has_points_or_lines |= primitive.topology().is_none();
            if counts.triangles > 0
                && let Some(material) = primitive.material
            {
                item(&json.materials, "material", material)?;
                self.materials.insert(material);
            }
        }
        Ok(mesh_counts)
    }
}
