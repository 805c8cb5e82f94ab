//! A rigged mesh at one moment.
//!
//! A pose builds no BVH. It keeps the tree of the mesh at rest, and **refits** the boxes. Even that moves no vertex: each
//! cluster knows, for each of its joints, the box around the vertices that the joint pulls on. The joints' matrices carry
//! those few boxes along, and a skinned vertex is a weighted mean of points in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Mat3A, Vec3, Vec3A};

use super::clip::ClipSample;
use super::plain::{JointMatrices, MeshVertex};
use super::reach::sphere_of_all_poses;
use super::rig::{Deformation, Rig};
use super::tuned::{SkinJob, SkinPackets};
use crate::math::{Aabb, Sphere, overlap};
use crate::mesh::model::{BvhKind, BvhNode, Cluster, Mesh, NormalCone};
use crate::mesh::soup::Soup;

/// A rig, and how the triangles of its [`Mesh`] lie on it.
pub struct RiggedMesh {
    pub rig: Rig,
    /// A sphere that holds every pose, in model space.
    pub sphere: Sphere,
    /// For each of the mesh's triangles, the numbers of its vertices in the skin.
    corners: Vec<[u32; 3]>,
    /// For each node of the BVH that is a cluster, what refitting needs. Like `packets`, it is made for the first pose.
    clusters: OnceLock<Vec<BoundCluster>>,
    packets: OnceLock<SkinPackets>,
}

/// A cluster in the bind pose.
#[derive(Default)]
struct BoundCluster {
    /// The numbers of its vertices are within this range.
    vertices: Range<usize>,
    boxes: Vec<JointBox>,
    cone: NormalCone,
}

/// The box around those vertices of a cluster that one joint pulls on.
struct JointBox {
    joint: u32,
    bounds: Aabb,
}

impl RiggedMesh {
    /// The `soup` is the rig at rest. The indices of its positions are the numbers of the skin's vertices.
    pub fn new(rig: Rig, soup: Soup) -> (Mesh, Self) {
        let corners_by_face: Vec<[u32; 3]> = soup.faces.iter().map(|face| face.positions).collect();
        let mut joints = Vec::new();
        if !rig.clips.is_empty() || rig.skin.has_blended_vertices() {
            joints = corners_by_face.iter().map(|corners| rig.skin.main_joint(corners[0] as usize)).collect();
        }
        let (mesh, face_of_triangle) = Mesh::with_joints(soup, &joints);
        let corners = face_of_triangle.into_iter().map(|face| corners_by_face[face as usize]).collect();
        let sphere = if rig.clips.is_empty() { mesh.sphere() } else { sphere_of_all_poses(&rig) };
        (mesh, Self { rig, sphere, corners, clusters: OnceLock::new(), packets: OnceLock::new() })
    }

    /// The numbers of the vertices of a cluster's triangles.
    fn vertices_of(&self, cluster: &Cluster) -> impl Iterator<Item = usize> {
        self.corners[cluster.triangles.clone()].as_flattened().iter().map(|&vertex| vertex as usize)
    }

    fn bind(&self, node: &BvhNode) -> BoundCluster {
        let BvhKind::Cluster(cluster) = &node.kind else { return BoundCluster::default() };
        let position_of = |vertex: usize| self.rig.skin.vertices[vertex].position;
        let normals = self.corners[cluster.triangles.clone()].iter().map(|corners| {
            let [a, b, c] = corners.map(|vertex| position_of(vertex as usize).as_dvec3());
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        });
        let first_vertex = self.vertices_of(cluster).min().unwrap_or(0);
        let last_vertex = self.vertices_of(cluster).max().unwrap_or(0);
        BoundCluster {
            vertices: first_vertex..last_vertex + 1,
            boxes: self.joint_boxes(cluster, &position_of),
            cone: NormalCone::around(normals),
        }
    }

    fn joint_boxes(&self, cluster: &Cluster, position_of: &impl Fn(usize) -> Vec3) -> Vec<JointBox> {
        let mut boxes: Vec<JointBox> = Vec::new();
        for vertex in self.vertices_of(cluster) {
            let position = position_of(vertex);
            for weight in self.rig.skin.weights_of(vertex) {
                match boxes.iter_mut().find(|known| known.joint == weight.joint) {
                    Some(known) => known.bounds.include(position),
                    None => boxes.push(JointBox {
                        joint: weight.joint,
                        bounds: Aabb { min: position, max: position },
                    }),
                }
            }
        }
        boxes
    }
}

pub struct MeshPose {
    rigged: Arc<RiggedMesh>,
    deformation: Deformation,
    /// The refitted BVH. No hidden cluster can be reached from its root.
    pub(in crate::mesh) nodes: Vec<BvhNode>,
}

impl MeshPose {
    /// The `hidden` nodes of the skeleton hide their descendants too.
    #[inline(never)]
    pub fn new(mesh: &Mesh, rigged: &Arc<RiggedMesh>, samples: &[ClipSample], hidden: &[usize]) -> Self {
        let deformation = rigged.rig.deformation(samples, hidden);
        let bound = rigged.clusters.get_or_init(|| mesh.nodes.iter().map(|node| rigged.bind(node)).collect());

        // A node comes before its children, so going backwards refits the children first.
        let mut nodes = mesh.nodes.clone();
        for index in (0..nodes.len()).rev() {
            match &mut nodes[index].kind {
                BvhKind::Cluster(cluster) => {
                    let bounds = refit_cluster(rigged, &deformation, &bound[index], cluster);
                    nodes[index].bounds = bounds;
                }
                &mut BvhKind::Split(children) => refit_branch(&mut nodes, index, children),
            }
            nodes[index].sphere = nodes[index].bounds.sphere();
        }

        if nodes[0].bounds == Aabb::EMPTY {
            // All is hidden, so the root has become one of the clusters, which has no triangles.
            nodes[0].bounds = Aabb { min: Vec3::ZERO, max: Vec3::ZERO };
            nodes[0].sphere = Sphere::default();
        }
        Self { rigged: Arc::clone(rigged), deformation, nodes }
    }

    /// The vertices of one of the mesh's triangles, in model space.
    pub fn triangle(&self, triangle: usize) -> [MeshVertex; 3] {
        let rig = &self.rigged.rig;
        let corners = self.rigged.corners[triangle];
        let [a, b, c] = corners.map(|vertex| rig.vertex(&self.deformation, vertex as usize));
        if !rig.skin.is_flat(corners) {
            return [a, b, c];
        }
        let normal = (b.position - a.position).cross(c.position - a.position);
        [a, b, c].map(|vertex| MeshVertex { normal, ..vertex })
    }

    /// What the tuned kernel needs in order to skin a cluster.
    pub(in crate::mesh) fn skin_job<'a>(&'a self, cluster: &'a Cluster) -> SkinJob<'a> {
        let RiggedMesh { rig, corners, packets, .. } = &*self.rigged;
        let packets = packets.get_or_init(|| SkinPackets::new(&rig.skin, corners));
        SkinJob { cluster, skin: &rig.skin, corners, packets, deformation: &self.deformation }
    }
}

/// Updates a cluster for a pose, and returns its box, which is empty if it is hidden.
fn refit_cluster(
    rigged: &RiggedMesh,
    deformation: &Deformation,
    bound: &BoundCluster,
    cluster: &mut Cluster,
) -> Aabb {
    cluster.is_morphed = !overlap(&deformation.morphed_range, &bound.vertices).is_empty();
    cluster.cone = match &bound.boxes[..] {
        [only] if !cluster.is_morphed => turned_cone(bound.cone, &deformation.joints[only.joint as usize]),
        _ => NormalCone::ALL_DIRECTIONS,
    };

    let bounds = if cluster.is_morphed {
        let position_of = |vertex| deformation.morphed_vertex(&rigged.rig.skin, vertex).position;
        carried_bounds(&rigged.joint_boxes(cluster, &position_of), &deformation.joints)
    } else {
        carried_bounds(&bound.boxes, &deformation.joints)
    };
    if bounds == Aabb::EMPTY {
        cluster.triangles.end = cluster.triangles.start;
    }
    bounds
}

/// The box around some boxes, once their joints have carried them along.
fn carried_bounds(boxes: &[JointBox], joints: &[JointMatrices]) -> Aabb {
    /// A box grows by this share of the numbers that went into it, to allow for rounding.
    const MARGIN: f32 = 4e-6;

    let mut low = Vec3A::INFINITY;
    let mut high = Vec3A::NEG_INFINITY;
    for JointBox { joint, bounds } in boxes {
        let matrices = &joints[*joint as usize];
        if matrices.is_hidden {
            continue;
        }
        let transform = &matrices.for_positions;
        let centre = transform.transform_point3a(bounds.centre().into());
        let half_size = transform.matrix3.abs() * Vec3A::from(bounds.size() / 2.0);
        let margin = (centre.abs() + half_size + transform.translation.abs()).max_element() * MARGIN;
        low = low.min(centre - half_size - margin);
        high = high.max(centre + half_size + margin);
    }
    Aabb { min: low.into(), max: high.into() }
}

/// A joint that keeps angles as they are only turns a cone. Any other could widen it.
fn turned_cone(cone: NormalCone, matrices: &JointMatrices) -> NormalCone {
    /// The cone's own margin covers a distortion of up to this.
    const TOLERANCE: f32 = 1e-3;
    let matrix = matrices.for_normals.matrix3;
    if (matrix.transpose() * matrix).abs_diff_eq(Mat3A::IDENTITY, TOLERANCE) {
        NormalCone { axis: matrix * cone.axis, sine: cone.sine }
    } else {
        NormalCone::ALL_DIRECTIONS
    }
}

/// A branch that has a hidden child is replaced by its other child.
fn refit_branch(nodes: &mut [BvhNode], index: usize, children: [u32; 2]) {
    let [first, second] = children.map(|child| &nodes[child as usize]);
    if first.bounds == Aabb::EMPTY {
        nodes[index] = second.clone();
    } else if second.bounds == Aabb::EMPTY {
        nodes[index] = first.clone();
    } else {
        nodes[index].bounds = first.bounds.merge(second.bounds);
    }
}
