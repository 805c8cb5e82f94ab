//! Builds a [`Mesh`] from a [`Soup`].
//!
//! The faces are split in two, again and again, until each part makes a good cluster. That sorts them into the order of
//! the BVH's leaves. A second pass then packs the clusters, and fits a box and a sphere around every node.

use std::cmp::Reverse;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::flags::MaterialFlags;
use super::model::{
    BvhKind, BvhNode, Cluster, MAX_CLUSTER_SIZE, Mesh, NormalCone, PACKET_SIZE, Packet, VertexColours,
};
use super::soup::{Face, Soup};
use crate::math::{Aabb, Sphere, sort_by_key};
use crate::palette::Opacity;

/// A subtree of more faces than this is built in parallel with its sibling.
const PARALLEL_THRESHOLD: usize = 50_000;

/// Up to this many faces may be split by their materials or their normals. More are always split by position.
const FEW_FACES: usize = 4 * MAX_CLUSTER_SIZE;

/// Up to this many faces may be split by their joints.
const FEW_JOINTED_FACES: usize = 16 * MAX_CLUSTER_SIZE;

/// Faces are split by their normals if those differ by more than this along some axis.
const MAX_NORMAL_SPREAD: f32 = 1.5;

/// What the builder needs to know about one face.
#[derive(Clone, Copy)]
struct FaceInfo {
    /// The face's index in the soup.
    index: u32,
    /// The joint that pulls hardest on it. It is 0 all over a mesh that has no animations or skin.
    joint: u32,
    area: f32,
    /// The centre of its bounding box.
    centre: Vec3,
    /// Its unit normal, which is zero if it has no area.
    normal: Vec3,
}

impl FaceInfo {
    /// What the faces of a cluster are sorted by.
    fn order(&self) -> (u32, u32) {
        (self.joint, self.index)
    }

    fn face<'a>(&self, soup: &'a Soup) -> &'a Face {
        &soup.faces[self.index as usize]
    }
}

/// The shape of the BVH.
enum SplitTree {
    Leaf,
    Branch {
        /// The number of faces in the first subtree.
        middle: usize,
        subtrees: Box<[SplitTree; 2]>,
    },
}

impl Mesh {
    /// The soup must have at least one face.
    pub fn new(soup: Soup) -> Self {
        let (mesh, _) = Self::build(soup, &[]);
        mesh
    }

    /// A mesh whose faces move with some `joints`, one for each. Faces that move together are kept together.
    ///
    /// Also returns, for each of the mesh's triangles, the index of its face in the soup. The padding repeats the face
    /// before it, so it brings no other joints into its packet.
    pub(super) fn with_joints(soup: Soup, joints: &[u32]) -> (Self, Vec<u32>) {
        let (mesh, sorted_faces) = Self::build(soup, joints);
        let mut sorted_faces = sorted_faces.iter();
        let mut face_numbers = Vec::with_capacity(PACKET_SIZE * mesh.positions.len());
        for node in &mesh.nodes {
            let BvhKind::Cluster(cluster) = &node.kind else { continue };
            face_numbers.extend(sorted_faces.by_ref().take(cluster.triangles.len()).map(|face| face.index));
            let last = face_numbers[face_numbers.len() - 1];
            face_numbers.resize(PACKET_SIZE * cluster.packets().end, last);
        }
        (mesh, face_numbers)
    }

    /// Also returns the faces, in the order of the clusters.
    fn build(soup: Soup, joints: &[u32]) -> (Self, Vec<FaceInfo>) {
        let mut material_areas = vec![0.0; soup.materials.len()];
        let mut faces = Vec::with_capacity(soup.faces.len());
        for (index, face) in soup.faces.iter().enumerate() {
            let area_vector = soup.area_vector(face);
            material_areas[face.material as usize] += area_vector.length() / 2.0;
            faces.push(FaceInfo {
                index: index as u32,
                joint: joints.get(index).copied().unwrap_or(0),
                area: area_vector.length() as f32 / 2.0,
                centre: Aabb::around(soup.corners(face).into_iter()).centre(),
                normal: area_vector.normalize_or_zero().as_vec3(),
            });
        }
        let area: f64 = material_areas.iter().sum();
        let shares = material_areas.iter().map(|part| (part / area.max(f64::MIN_POSITIVE)) as f32).collect();
        let normal_sum: DVec3 = faces.iter().map(|face| face.normal.as_dvec3() * f64::from(face.area)).sum();

        let packets = faces.len() / PACKET_SIZE + 1;
        let mut mesh = Self {
            nodes: Vec::new(),
            positions: Vec::with_capacity(packets),
            normals: Vec::with_capacity(packets),
            uvs: Vec::new(),
            vertex_colours: Box::default(),
            materials: Vec::new(),
            shares,
            layers: Vec::new(),
            triangles: faces.len(),
            area,
            front: (normal_sum / area).as_vec3(),
            origin: Vec3::ZERO,
        };
        let tree = sort_into_tree(&soup, area, &mut faces);
        mesh.add_node(&soup, &faces, &tree);
        sort_by_key(&mut mesh.layers, |layer| Reverse(layer.opacity.step()));
        mesh.materials = soup.materials;
        (mesh, faces)
    }

    /// Appends the nodes of a subtree, and returns the index of its root.
    fn add_node(&mut self, soup: &Soup, faces: &[FaceInfo], tree: &SplitTree) -> u32 {
        let index = self.nodes.len();
        match tree {
            SplitTree::Leaf => self.add_cluster(soup, faces),
            SplitTree::Branch { middle, subtrees } => {
                // A placeholder keeps this node ahead of its children.
                let kind = BvhKind::Split([0; 2]);
                self.nodes.push(BvhNode { sphere: Sphere::default(), bounds: Aabb::EMPTY, kind });
                let first = self.add_node(soup, &faces[..*middle], &subtrees[0]);
                let second = self.add_node(soup, &faces[*middle..], &subtrees[1]);
                self.nodes[index] = self.parent_of(first, second);
            }
        }
        index as u32
    }

    fn parent_of(&self, first: u32, second: u32) -> BvhNode {
        let bounds = self.node(first).bounds.merge(self.node(second).bounds);
        let merged = self.node(first).sphere.merge(self.node(second).sphere);
        // Repeated merging makes a sphere too large, so use the box's bounding sphere if that is smaller.
        let sphere = if merged.radius <= bounds.sphere().radius { merged } else { bounds.sphere() };
        BvhNode { sphere, bounds, kind: BvhKind::Split([first, second]) }
    }

    /// Appends a leaf, and the packets of its faces. They all have one material.
    fn add_cluster(&mut self, soup: &Soup, faces: &[FaceInfo]) {
        let material = faces[0].face(soup).material as usize;
        let flags = soup.flags_of(material);
        let first_triangle = PACKET_SIZE * self.positions.len();
        for packet in faces.chunks(PACKET_SIZE) {
            self.add_packet(soup, packet, flags);
        }

        self.add_layer(flags);
        if flags.has_opaque_parts {
            self.add_layer(MaterialFlags { opacity: Opacity::OPAQUE, ..flags });
        }

        let cluster = Cluster {
            triangles: first_triangle..first_triangle + faces.len(),
            material,
            flags,
            density: texel_density(soup, faces, material),
            cone: NormalCone::around(faces.iter().map(|face| face.normal)),
            is_morphed: false,
        };
        let sphere = Sphere::around(corners_of(soup, faces));
        let bounds = Aabb::around(corners_of(soup, faces));
        self.nodes.push(BvhNode { sphere, bounds, kind: BvhKind::Cluster(cluster) });
    }

    /// Appends the vertices of one packet's faces.
    fn add_packet(&mut self, soup: &Soup, faces: &[FaceInfo], flags: MaterialFlags) {
        let lanes = std::array::from_fn(|lane| faces.get(lane).map(|info| info.face(soup)));
        let position =
            |face: &Face, corner: usize| soup.positions[face.positions[corner] as usize].to_array();
        let normal = |face: &Face, corner: usize| soup.normals[face.normals[corner] as usize].to_array();
        let uv = |face: &Face, corner: usize| soup.uvs[face.uvs[corner] as usize].to_array();
        self.positions.push(gather(lanes, position));
        self.normals.push(gather(lanes, normal));
        if !soup.uvs.is_empty() {
            self.uvs.push(gather(lanes, uv));
        }
        self.add_colours(soup, lanes, flags);
    }

    /// Appends the vertex colours of the packet that was added last, if its material has any use for them.
    fn add_colours(&mut self, soup: &Soup, lanes: [Option<&Face>; PACKET_SIZE], flags: MaterialFlags) {
        let earlier_packets = self.positions.len() - 1;
        let VertexColours { colours, transparencies } = &mut *self.vertex_colours;
        let rgba = |face: &Face, corner: usize| soup.colour(face.positions[corner]);
        if flags.has_vertex_colours {
            colours.resize(earlier_packets, Packet::default());
            colours.push(gather(lanes, |face, corner| rgba(face, corner).truncate().to_array()));
        }
        if flags.has_vertex_alpha {
            transparencies.resize(earlier_packets, Packet::default());
            transparencies.push(gather(lanes, |face, corner| [1.0 - rgba(face, corner).w]));
        }
    }

    /// Makes sure that some pass will draw a material.
    fn add_layer(&mut self, material: MaterialFlags) {
        let same_opacity = self.layers.iter_mut().find(|layer| layer.opacity.is_drawn_with(material.opacity));
        match same_opacity {
            Some(layer) => layer.is_two_sided |= material.is_two_sided,
            None => self.layers.push(material),
        }
    }
}

/// Sorts the faces into the order of the BVH's leaves. `mesh_area` is the area of the whole mesh.
fn sort_into_tree(soup: &Soup, mesh_area: f64, faces: &mut [FaceInfo]) -> SplitTree {
    let Some(middle) = split(soup, mesh_area, faces) else {
        faces.sort_unstable_by_key(FaceInfo::order);
        return SplitTree::Leaf;
    };
    let (first_faces, second_faces) = faces.split_at_mut(middle);
    let mut sort_first = || sort_into_tree(soup, mesh_area, first_faces);
    let mut sort_second = || sort_into_tree(soup, mesh_area, second_faces);
    let subtrees = if middle > PARALLEL_THRESHOLD {
        rayon_core::join(sort_first, sort_second).into()
    } else {
        [sort_first(), sort_second()]
    };
    SplitTree::Branch { middle, subtrees: Box::new(subtrees) }
}

/// Partitions the faces by material, joint, normal or position, and returns the index to split them at. Returns `None` if they
/// make a good cluster.
fn split(soup: &Soup, mesh_area: f64, faces: &mut [FaceInfo]) -> Option<usize> {
    if faces.len() <= FEW_FACES && has_several_materials(soup, faces) {
        return Some(split_by_material(soup, faces));
    }
    if faces.len() <= MAX_CLUSTER_SIZE && !is_layered(soup, mesh_area, faces) {
        return None;
    }

    if faces.len() <= FEW_JOINTED_FACES
        && let Some(middle) = split_by_joint(faces)
    {
        return Some(middle);
    }

    // Rounding the first half up keeps clusters and packets full.
    let unit = [MAX_CLUSTER_SIZE, PACKET_SIZE].into_iter().find(|&unit| faces.len() >= 2 * unit).unwrap_or(2);
    let middle = (faces.len() / 2).next_multiple_of(unit);

    let centre_spread = Aabb::around(faces.iter().map(|face| face.centre)).size();
    let normal_spread = Aabb::around(faces.iter().map(|face| face.normal)).size();
    let is_by_normal = faces.len() <= FEW_FACES && normal_spread.max_element() > MAX_NORMAL_SPREAD;
    let axis = if is_by_normal { normal_spread.max_position() } else { centre_spread.max_position() };
    let key = |face: &FaceInfo| if is_by_normal { face.normal[axis] } else { face.centre[axis] };
    faces.select_nth_unstable_by(middle, |first, second| key(first).total_cmp(&key(second)));
    Some(middle)
}

fn has_several_materials(soup: &Soup, faces: &[FaceInfo]) -> bool {
    let first_material = faces[0].face(soup).material;
    faces.iter().any(|info| info.face(soup).material != first_material)
}

/// Sorts faces of several materials, and returns an index at which the material changes.
fn split_by_material(soup: &Soup, faces: &mut [FaceInfo]) -> usize {
    let material_of = |info: &FaceInfo| info.face(soup).material;
    faces.sort_by_key(material_of);
    let lowest = material_of(&faces[0]);
    let median = material_of(&faces[faces.len() / 2]);
    let first_of_second_half = median.max(lowest + 1);
    faces.partition_point(|info| material_of(info) < first_of_second_half)
}

/// Sorts faces of several joints, and returns the index nearest their middle at which the joint changes. `None` if that
/// would leave under a quarter of them on one side.
fn split_by_joint(faces: &mut [FaceInfo]) -> Option<usize> {
    if faces.iter().all(|face| face.joint == faces[0].joint) {
        return None;
    }
    faces.sort_unstable_by_key(FaceInfo::order);
    let count = faces.len();
    let changes =
        (count.div_ceil(4)..=count * 3 / 4).filter(|&index| faces[index - 1].joint != faces[index].joint);
    changes.min_by_key(|index| index.abs_diff(count / 2))
}

/// Whether the faces are large, and overlap in layers. Such faces are split, so that they are drawn from near to far.
fn is_layered(soup: &Soup, mesh_area: f64, faces: &[FaceInfo]) -> bool {
    let area: f32 = faces.iter().map(|face| face.area).sum();
    let is_large = f64::from(area) > mesh_area / 100.0;
    if faces.len() <= 2 || !is_large {
        return false;
    }
    // One layer has hardly more area than three sides of its box.
    let size = Aabb::around(corners_of(soup, faces)).size();
    let three_sides = size.dot(size.yzx());
    area > 1.25 * three_sides
}

fn corners_of(soup: &Soup, faces: &[FaceInfo]) -> impl Iterator<Item = Vec3> + Clone {
    faces.iter().flat_map(|info| soup.corners(info.face(soup)))
}

/// The number of texels for each unit of model space, on average.
fn texel_density(soup: &Soup, faces: &[FaceInfo], material: usize) -> f32 {
    let mut uv_area = 0.0;
    let mut area = 0.0;
    for info in faces {
        let [a, b, c] =
            info.face(soup).uvs.map(|index| soup.uvs.get(index as usize).copied().unwrap_or_default());
        uv_area += (b - a).perp_dot(c - a).abs() / 2.0;
        area += info.area;
    }
    let texture = &soup.materials[material];
    let texels = uv_area * (texture.width * texture.height) as f32;
    let density = (texels / area).sqrt();
    // A part that is shrunk to nothing at rest can still grow. Its texels have no size to go by, so it gets no mipmaps.
    if density.is_finite() { density } else { 0.0 }
}

/// Gathers one attribute of a packet's faces. Unused lanes repeat the first vertex, which makes them degenerate.
fn gather<const AXES: usize>(
    faces: [Option<&Face>; PACKET_SIZE],
    attribute: impl Fn(&Face, usize) -> [f32; AXES],
) -> Packet<AXES> {
    let padding = faces[0].map_or([0.0; AXES], |face| attribute(face, 0));
    let mut packet = Packet::default();
    for (lane, face) in faces.into_iter().enumerate() {
        for (corner, axes) in packet.0.iter_mut().enumerate() {
            let values = face.map_or(padding, |face| attribute(face, corner));
            for (lanes, value) in axes.iter_mut().zip(values) {
                lanes[lane] = value;
            }
        }
    }
    packet
}
