//! A mesh as it is stored: clusters of triangles (meshlets) in a bounding volume hierarchy (BVH).
//!
//! A cluster holds neighbouring triangles with similar normals. One test can then cull them all, if they are outside
//! the frustum, occluded or back-facing.
//!
//! No vertex is shared. Each triangle keeps its three corners, and eight triangles make a *packet*, stored as a
//! structure of arrays. Transforming a vertex again with SIMD costs less than fetching it through an index.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::math::{Aabb, Sphere};
use crate::palette::{Opacity, Texture};

/// A triangle, as indices into a [`Soup`]. Its front is the side from which its corners run counter-clockwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Face {
    pub positions: [u32; 3],
    pub normals: [u32; 3],
    /// Ignored if the soup has no texture coordinates.
    pub uvs: [u32; 3],
    pub material: u32,
}

/// A triangle soup: triangles in no particular order, as a file loader produces them.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Texture coordinates, from 0 to 1 across a texture, starting at its top left corner.
    pub uvs: Vec<Vec2>,
    pub faces: Vec<Face>,
    /// A plain colour is a texture of one texel.
    pub materials: Vec<Texture>,
    /// Those of the first materials. The rest have the default.
    pub finishes: Vec<Finish>,
}

/// What a material has besides its colours. By default it is opaque, and shows only from the front.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finish {
    pub opacity: Opacity,
    pub is_two_sided: bool,
}

impl Soup {
    pub fn corners(&self, face: &Face) -> [Vec3; 3] {
        face.positions.map(|index| self.positions[index as usize])
    }

    /// The face's normal, with a length of twice its area.
    pub fn area_vector(&self, face: &Face) -> DVec3 {
        let [a, b, c] = self.corners(face).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }
}

/// One vertex attribute of eight triangles, as `[corner][axis][triangle]`.
pub type Packet<const AXES: usize> = [[[f32; 8]; AXES]; 3];

/// The most triangles in a cluster.
pub const CLUSTER: usize = 64;

#[derive(Clone, Debug)]
pub struct Cluster {
    /// Starts at a multiple of eight. The last packet is padded with degenerate triangles.
    pub triangles: Range<usize>,
    pub material: usize,
    pub finish: Finish,
    /// Texels for each unit of model space, on average.
    pub density: f32,
    /// The axis of the normal cone, which contains the normals of all its triangles. In model space.
    axis: Vec3,
    /// The sine of the cone's half-angle, or over 1 if that exceeds a right angle.
    cone_sine: f32,
}

impl Cluster {
    /// The normal cone test: whether every triangle faces away from `eye`, given that all are within `sphere`. With
    /// `is_reversed`, it is whether all face towards it.
    #[inline]
    pub fn is_backfacing(&self, sphere: Sphere, eye: Vec3, is_reversed: bool) -> bool {
        let from_eye = if is_reversed { eye - sphere.centre } else { sphere.centre - eye };
        from_eye.dot(self.axis) > self.cone_sine * from_eye.length() + sphere.radius
    }
}

#[derive(Clone, Debug)]
pub enum BvhKind {
    Split([u32; 2]),
    Cluster(Cluster),
}

#[derive(Clone, Debug)]
pub struct BvhNode {
    /// For frustum culling, in model space.
    pub sphere: Sphere,
    /// For occlusion culling, which needs a tighter fit than a sphere. In model space.
    pub bounds: Aabb,
    pub kind: BvhKind,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    /// The root is the first.
    pub(super) nodes: Vec<BvhNode>,
    pub(super) positions: Vec<Packet<3>>,
    pub(super) normals: Vec<Packet<3>>,
    /// Empty if no material is textured.
    pub(super) uvs: Vec<Packet<2>>,
    pub materials: Vec<Texture>,
    pub finishes: Box<[Finish]>,
    /// The fraction of the surface area that has each material.
    pub shares: Vec<f32>,
    /// Each different opacity of its materials, with whether any of those is two-sided. Each is drawn in a pass of its own.
    pub layers: Vec<Finish>,
    pub triangles: usize,
    pub area: f64,
    /// The area-weighted mean of the triangles' normals: zero for a closed mesh, and a unit vector for a flat one.
    pub front: Vec3,
    /// The point in model space that `positions` are relative to. It is zero, unless the whole mesh is so far from zero
    /// that it would lose precision.
    pub origin: Vec3,
}

impl Mesh {
    pub(super) fn position(&self, triangle: usize, corner: usize) -> Vec3 {
        lane(&self.positions, triangle, corner).into()
    }

    pub(super) fn normal(&self, triangle: usize, corner: usize) -> Vec3 {
        lane(&self.normals, triangle, corner).into()
    }

    /// Zero if the mesh has no texture coordinates.
    pub(super) fn uv(&self, triangle: usize, corner: usize) -> Vec2 {
        lane(&self.uvs, triangle, corner).into()
    }
}

fn lane<const AXES: usize>(packets: &[Packet<AXES>], triangle: usize, corner: usize) -> [f32; AXES] {
    packets.get(triangle / 8).map_or([0.0; AXES], |packet| packet[corner].map(|axis| axis[triangle % 8]))
}

/// What the BVH builder needs to know about one face.
#[derive(Clone, Copy)]
struct FaceInfo {
    face: u32,
    area: f32,
    centre: Vec3,
    normal: Vec3,
}

/// The shape of the BVH: the index at which a node's faces are split, and its two subtrees. `None` is a cluster.
struct SplitTree(Option<(usize, Box<(SplitTree, SplitTree)>)>);

impl Mesh {
    /// Makes every material opaque, so that the whole mesh is drawn in one pass.
    pub fn make_opaque(&mut self) {
        for finish in &mut self.finishes {
            finish.opacity = Opacity::OPAQUE;
        }
        for node in &mut self.nodes {
            if let BvhKind::Cluster(cluster) = &mut node.kind {
                cluster.finish.opacity = Opacity::OPAQUE;
            }
        }
        let is_two_sided = self.layers.iter().any(|layer| layer.is_two_sided);
        self.layers = vec![Finish { opacity: Opacity::OPAQUE, is_two_sided }];
    }

    /// Needs at least one face.
    pub fn new(soup: Soup) -> Self {
        let mut areas = vec![0.0; soup.materials.len()];
        let mut items = Vec::with_capacity(soup.faces.len());
        for (index, face) in soup.faces.iter().enumerate() {
            let vector = soup.area_vector(face);
            areas[face.material as usize] += vector.length() / 2.0;
            items.push(FaceInfo {
                face: index as u32,
                area: vector.length() as f32 / 2.0,
                centre: Aabb::around(soup.corners(face).into_iter()).centre(),
                normal: vector.normalize_or_zero().as_vec3(),
            });
        }
        let area: f64 = areas.iter().sum();
        let packets = items.len() / 8 + 1;
        let normal_sum: DVec3 = items.iter().map(|item| item.normal.as_dvec3() * f64::from(item.area)).sum();
        let mut mesh = Self {
            nodes: Vec::new(),
            positions: Vec::with_capacity(packets),
            normals: Vec::with_capacity(packets),
            uvs: Vec::new(),
            materials: Vec::new(),
            shares: areas.iter().map(|part| (part / area.max(f64::MIN_POSITIVE)) as f32).collect(),
            finishes: Box::default(),
            layers: Vec::new(),
            triangles: items.len(),
            area,
            origin: Vec3::ZERO,
            front: (normal_sum / area).as_vec3(),
        };
        let splits = mesh.sort_into_tree(&soup, &mut items);
        mesh.add_node(&soup, &items, &splits);
        mesh.layers.sort_by_key(|layer| std::cmp::Reverse(layer.opacity.step()));
        Self { materials: soup.materials, finishes: soup.finishes.into(), ..mesh }
    }

    /// Whether it has texture coordinates.
    pub fn is_textured(&self) -> bool {
        !self.uvs.is_empty()
    }

    pub fn sphere(&self) -> Sphere {
        self.nodes[0].sphere
    }

    pub fn bounds(&self) -> Aabb {
        self.nodes[0].bounds
    }

    /// Sorts the faces into the order of the BVH's leaves. Large subtrees are built in parallel.
    fn sort_into_tree(&self, soup: &Soup, items: &mut [FaceInfo]) -> SplitTree {
        const PARALLEL_THRESHOLD: usize = 50_000;
        let Some(middle) = self.split(soup, items) else {
            items.sort_unstable_by_key(|item| item.face);
            return SplitTree(None);
        };
        let (first, second) = items.split_at_mut(middle);
        let (mut first, mut second) =
            (|| self.sort_into_tree(soup, first), || self.sort_into_tree(soup, second));
        let halves =
            if middle > PARALLEL_THRESHOLD { rayon::join(first, second) } else { (first(), second()) };
        SplitTree(Some((middle, Box::new(halves))))
    }

    fn add_node(&mut self, soup: &Soup, items: &[FaceInfo], splits: &SplitTree) -> u32 {
        let index = self.nodes.len();
        let Some((middle, subtrees)) = &splits.0 else {
            self.add_cluster(soup, items);
            return index as u32;
        };
        // A placeholder keeps this node ahead of its children.
        let empty = Aabb::around(std::iter::empty());
        self.nodes.push(BvhNode { sphere: Sphere::default(), bounds: empty, kind: BvhKind::Split([0; 2]) });
        let (low, high) = items.split_at(*middle);
        let children = [self.add_node(soup, low, &subtrees.0), self.add_node(soup, high, &subtrees.1)];
        let [first, second] = children.map(|child| &self.nodes[child as usize]);
        // Repeated merging makes a sphere too large, so use the box's bounding sphere if that is smaller.
        let (merged, bounds) = (first.sphere.merge(second.sphere), first.bounds.merge(second.bounds));
        let sphere = if merged.radius <= bounds.sphere().radius { merged } else { bounds.sphere() };
        self.nodes[index] = BvhNode { sphere, bounds, kind: BvhKind::Split(children) };
        index as u32
    }

    /// Partitions the faces by material, normal or position, and returns the index to split at. `None` if they make a
    /// good cluster.
    fn split(&self, soup: &Soup, items: &mut [FaceInfo]) -> Option<usize> {
        let material = |item: &FaceInfo| soup.faces[item.face as usize].material;
        if items.len() <= 4 * CLUSTER && items.iter().any(|item| material(item) != material(&items[0])) {
            items.sort_by_key(material);
            let middle = material(&items[items.len() / 2]).max(material(&items[0]) + 1);
            return Some(items.partition_point(|item| material(item) < middle));
        }
        // Large triangles that overlap in layers are split too, so that they are drawn from near to far.
        let is_layered = || {
            let area: f32 = items.iter().map(|item| item.area).sum();
            let corners = items.iter().flat_map(|item| soup.corners(&soup.faces[item.face as usize]));
            let size = || Aabb::around(corners.clone()).size();
            items.len() > 2 && f64::from(area) > self.area / 100.0 && area > 1.25 * size().dot(size().yzx())
        };
        if items.len() <= CLUSTER && !is_layered() {
            return None;
        }
        let centres = Aabb::around(items.iter().map(|item| item.centre)).size();
        let normals = Aabb::around(items.iter().map(|item| item.normal)).size();
        let by_normal = items.len() <= 4 * CLUSTER && normals.max_element() > 1.5;
        let axis = if by_normal { normals.max_position() } else { centres.max_position() };
        let key = |item: &FaceInfo| if by_normal { item.normal[axis] } else { item.centre[axis] };
        let unit = [CLUSTER, 8, 2].into_iter().find(|&unit| items.len() >= 2 * unit).unwrap_or(2);
        let middle = (items.len() / 2).next_multiple_of(unit);
        items.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
        Some(middle)
    }

    fn add_cluster(&mut self, soup: &Soup, items: &[FaceInfo]) {
        let first = 8 * self.positions.len();
        let face = |item: &FaceInfo| &soup.faces[item.face as usize];
        for eight in items.chunks(8) {
            let faces = std::array::from_fn(|lane| eight.get(lane).map(face));
            self.positions.push(packet(faces, |face, at| soup.positions[face.positions[at] as usize].into()));
            self.normals.push(packet(faces, |face, at| soup.normals[face.normals[at] as usize].into()));
            if !soup.uvs.is_empty() {
                self.uvs.push(packet(faces, |face, at| soup.uvs[face.uvs[at] as usize].into()));
            }
        }
        let normals = items.iter().map(|item| item.normal).filter(|&normal| normal != Vec3::ZERO);
        let axis = Aabb::around(normals.clone()).centre().normalize_or_zero();
        let cosine = normals.map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        let cone_sine = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() + 0.01 } else { 2.0 };
        let material = face(&items[0]).material as usize;
        let uv_area = |item: &FaceInfo| {
            let [a, b, c] =
                face(item).uvs.map(|index| soup.uvs.get(index as usize).copied().unwrap_or_default());
            (b - a).perp_dot(c - a).abs() / 2.0
        };
        let texels = items.iter().map(uv_area).sum::<f32>()
            * (soup.materials[material].width * soup.materials[material].height) as f32;
        let density = (texels / items.iter().map(|item| item.area).sum::<f32>()).sqrt();
        let finish = soup.finishes.get(material).copied().unwrap_or_default();
        match self.layers.iter_mut().find(|layer| layer.opacity.step() == finish.opacity.step()) {
            Some(layer) => layer.is_two_sided |= finish.is_two_sided,
            None => self.layers.push(finish),
        }
        let cluster =
            Cluster { triangles: first..first + items.len(), material, finish, density, axis, cone_sine };
        let points = items.iter().flat_map(|item| soup.corners(face(item)));
        let (sphere, bounds) = (Sphere::around(points.clone()), Aabb::around(points));
        self.nodes.push(BvhNode { sphere, bounds, kind: BvhKind::Cluster(cluster) });
    }
}

/// Gathers one attribute of up to eight faces. Unused lanes repeat the first vertex, which makes them degenerate.
fn packet<const AXES: usize>(
    faces: [Option<&Face>; 8],
    value: impl Fn(&Face, usize) -> [f32; AXES],
) -> Packet<AXES> {
    let padding = faces[0].map_or([0.0; AXES], |face| value(face, 0));
    std::array::from_fn(|corner| {
        let lanes = faces.map(|face| face.map_or(padding, |face| value(face, corner)));
        std::array::from_fn(|axis| lanes.map(|lane| lane[axis]))
    })
}
