//! The first pass over a cluster: it projects every triangle, and keeps those that may cover a pixel.
//!
//! In a detailed mesh, most triangles face away or fall between pixel centres. The others are packed into full vectors,
//! which is called stream compaction. So the costlier steps waste no lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::math::Rect;
use crate::math::tuned::{LaneChoice, Limits, Vec3s, lane_numbers, load, store};
use crate::mesh::instance::{MeshInstance, Shading};
use crate::mesh::model::{Cluster, PACKET_SIZE, Packet};
use crate::mesh::triangle::SUBPIXELS;

/// A triangle is large if it is this many pixels wide or high. The edge functions of smaller ones fit 32 bits.
pub const LARGE_SIDE: usize = 120;

/// A triangle on the screen that is narrower and lower than this is within the guard band, so it is not clipped.
const HUGE_SIDE: f32 = 8000.0;

/// The most triangles that are kept before they are drawn. A byte can index any of them.
pub const MAX_KEPT: usize = 256;

/// A list has room for a vector to overrun its last triangle.
pub const LIST_LENGTH: usize = MAX_KEPT + PACKET_SIZE;

/// A value for each triangle that is kept.
pub type KeptList = [f32; LIST_LENGTH];

/// One projected corner of each triangle that is kept.
#[derive(Clone, Copy)]
pub struct CornerLists {
    /// The screen x, in whole subpixels.
    pub x: KeptList,
    /// The screen y, in whole subpixels.
    pub y: KeptList,
    pub inv_depth: KeptList,
}

/// The triangles of some clusters that may be visible, in their order.
#[repr(C, align(64))]
pub struct KeptTriangles {
    /// Each triangle's number in the mesh. It is stored as `!number`, which is negative, if the triangle is large or
    /// crosses the near plane.
    pub numbers: [i32; LIST_LENGTH],
    /// The projected corners. Only here are they in winding order.
    pub corners: [CornerLists; 3],
    /// The positions in model space, as `[corner][axis]`, if the lighting needs them.
    pub positions: [[KeptList; 3]; 3],
    /// The normals in model space, as `[corner][axis]`.
    pub normals: [[KeptList; 3]; 3],
    /// The texture coordinates, as `[corner][axis]`, if the cluster is textured.
    pub uvs: [[KeptList; 2]; 3],
    /// The vertex colours, as `[corner][channel]`, if the cluster has them.
    pub colours: [[KeptList; 3]; 3],
    /// 1 minus the alpha of each corner, if the cluster has vertex alpha.
    pub transparencies: [[KeptList; 1]; 3],
    pub count: usize,
}

impl Default for KeptTriangles {
    fn default() -> Self {
        let empty = [0.0; LIST_LENGTH];
        Self {
            count: 0,
            numbers: [0; LIST_LENGTH],
            corners: [CornerLists { x: empty, y: empty, inv_depth: empty }; 3],
            positions: [[empty; 3]; 3],
            normals: [[empty; 3]; 3],
            uvs: [[empty; 2]; 3],
            colours: [[empty; 3]; 3],
            transparencies: [[empty]; 3],
        }
    }
}

/// The texture coordinates of a mesh that has none.
static NO_UVS: Packet<2> = Packet([[[0.0; _]; 2]; 3]);

impl KeptTriangles {
    /// Whether the triangle at an index of the lists is large, or must be clipped.
    #[inline(always)]
    pub fn is_large(&self, index: usize) -> bool {
        self.numbers[index] < 0
    }

    /// The number in the mesh of the large triangle at an index of the lists.
    #[inline]
    pub fn large_triangle(&self, index: usize) -> usize {
        !self.numbers[index] as usize
    }
}

/// The vertices of one cluster, in model space.
#[derive(Clone, Copy)]
pub struct ClusterVertices<'a> {
    pub positions: &'a [Packet<3>],
    pub normals: &'a [Packet<3>],
}

/// Adds the triangles of `cluster` that may cover a pixel of `window` to `kept`, which must have room for them.
///
/// This is not a method, because `#[simd]` hides from the compiler that nothing else points into `self`. It would then load
/// the shuffle for `compress` again after every store.
#[simd]
#[inline(never)]
pub fn keep_visible<S: Simd>(
    simd: S,
    kept: &mut KeptTriangles,
    instance: &MeshInstance,
    cluster: &Cluster,
    vertices: ClusterVertices,
    window: &Rect,
    is_textured: bool,
) {
    let mesh = instance.posed.mesh;
    let needs_positions =
        instance.shading == Shading::Flat || instance.specular > 0.0 || !instance.lighting.lights.is_empty();
    let mut count = kept.count;
    for offset in (0..cluster.triangles.len()).step_by(S::f32s::LEN) {
        let first_triangle = cluster.triangles.start + offset;
        let packet = first_triangle / PACKET_SIZE;
        // This changes nothing, but it tells the compiler that the loads need no bounds check.
        let first = offset & (PACKET_SIZE - S::f32s::LEN);
        let positions = &vertices.positions[offset / PACKET_SIZE];
        let a = ProjectedCorners::new(simd, instance, &positions.0[instance.winding[0]], first);
        let b = ProjectedCorners::new(simd, instance, &positions.0[instance.winding[1]], first);
        let c = ProjectedCorners::new(simd, instance, &positions.0[instance.winding[2]], first);

        let is_ahead = a.depth.min(b.depth).min(c.depth).simd_ge(instance.near);
        let is_clipped = a.depth.max(b.depth).max(c.depth).simd_ge(instance.near) & !is_ahead;
        let across = CornerRange::<S>::new(a.x, b.x, c.x);
        let down = CornerRange::<S>::new(a.y, b.y, c.y);
        let touches = is_ahead & across.has_centre_in(&window.columns) & down.has_centre_in(&window.rows);
        let side = (across.high - across.low).at_least(down.high - down.low);
        let is_small = is_ahead & side.simd_lt(LARGE_SIDE as f32 * SUBPIXELS);
        let is_huge = !side.simd_lt(HUGE_SIDE * SUBPIXELS);
        // Rounding can make the two products equal, but cannot swap them. The exact test comes later.
        let may_face_eye = ((c.x - a.x) * (b.y - a.y)).simd_ge((c.y - a.y) * (b.x - a.x));

        let numbers = lane_numbers(simd) + first_triangle as i32;
        let is_in_cluster = numbers.simd_lt(cluster.triangles.end as i32);
        let keeps = ((touches & (may_face_eye | is_huge)) | is_clipped) & is_in_cluster;

        // The remainder tells the compiler that the stores need no bounds check.
        let packer = Packer { simd, first, keeps: LaneChoice::packed(simd, keeps), end: count % MAX_KEPT };
        packer.append(numbers ^ (!is_small).to_vector(), &mut kept.numbers);
        packer.append_corners(a, &mut kept.corners[0]);
        packer.append_corners(b, &mut kept.corners[1]);
        packer.append_corners(c, &mut kept.corners[2]);
        packer.append_attribute(&vertices.normals[offset / PACKET_SIZE], &mut kept.normals);
        if needs_positions {
            packer.append_attribute(positions, &mut kept.positions);
        }
        if is_textured {
            packer.append_attribute(mesh.uvs.get(packet).unwrap_or(&NO_UVS), &mut kept.uvs);
        }
        if cluster.flags.has_vertex_colours {
            packer.append_attribute(&mesh.vertex_colours.colours[packet], &mut kept.colours);
        }
        if cluster.flags.has_vertex_alpha {
            packer.append_attribute(&mesh.vertex_colours.transparencies[packet], &mut kept.transparencies);
        }
        count += keeps.to_bitmask().count_ones() as usize;
    }
    kept.count = count;
}

/// One corner of the triangle in each lane, on the screen.
#[derive(Clone, Copy)]
struct ProjectedCorners<S: Simd> {
    /// The screen x, in whole subpixels.
    x: S::f32s,
    /// The screen y, in whole subpixels.
    y: S::f32s,
    depth: S::f32s,
    inv_depth: S::f32s,
}

impl<S: Simd> ProjectedCorners<S> {
    /// The SIMD version of `project`, from positions in model space.
    #[inline(always)]
    fn new(simd: S, instance: &MeshInstance, positions: &[[f32; PACKET_SIZE]; 3], first: usize) -> Self {
        let in_clip_space = Vec3s::<S>::load(simd, positions, first).transformed(&instance.projection.0);
        let depth = in_clip_space.z;
        let inv_depth = depth.recip();
        // Multiplying by a power of two is exact, so it makes no difference whether this is fused with the addition.
        let x = (in_clip_space.x * inv_depth).mul_add(SUBPIXELS, -SUBPIXELS / 2.0);
        let y = (in_clip_space.y * inv_depth).mul_add(SUBPIXELS, -SUBPIXELS / 2.0);
        Self { x: x.round_ties_even(), y: y.round_ties_even(), depth, inv_depth }
    }
}

/// How far the triangle in each lane reaches along one axis of the screen, in subpixels.
#[derive(Clone, Copy)]
struct CornerRange<S: Simd> {
    low: S::f32s,
    high: S::f32s,
}

impl<S: Simd> CornerRange<S> {
    #[inline(always)]
    fn new(a: S::f32s, b: S::f32s, c: S::f32s) -> Self {
        Self { low: a.at_most(b).at_most(c), high: a.at_least(b).at_least(c) }
    }

    /// Whether the range holds the centre of any of some `pixels`.
    #[inline(always)]
    fn has_centre_in(self, pixels: &Range<usize>) -> S::mask32s {
        let first_allowed = pixels.start as i32 as f32 * SUBPIXELS;
        let last_allowed = (pixels.end as i32 - 1) as f32 * SUBPIXELS;
        let first_centre = (self.low * SUBPIXELS.recip()).ceil() * SUBPIXELS;
        first_centre.at_least(first_allowed).simd_le(self.high.at_most(last_allowed))
    }
}

/// Appends the triangles that are kept, out of one vector of them, to the lists.
#[derive(Clone, Copy)]
struct Packer<S: Simd> {
    simd: S,
    /// The index of the vector's first triangle within its packet.
    first: usize,
    keeps: LaneChoice<S>,
    /// The length of the lists so far.
    end: usize,
}

impl<S: Simd> Packer<S> {
    #[inline(always)]
    fn append<V: SimdBase<S, ByteVector = S::u8s>>(self, values: V, list: &mut [V::Element; LIST_LENGTH]) {
        store(self.keeps.pick(values), list, self.end);
    }

    #[inline(always)]
    fn append_corners(self, corners: ProjectedCorners<S>, lists: &mut CornerLists) {
        self.append(corners.x, &mut lists.x);
        self.append(corners.y, &mut lists.y);
        self.append(corners.inv_depth, &mut lists.inv_depth);
    }

    #[inline(always)]
    fn append_attribute<const AXES: usize>(self, packet: &Packet<AXES>, lists: &mut [[KeptList; AXES]; 3]) {
        for (list, values) in lists.as_flattened_mut().iter_mut().zip(packet.0.as_flattened()) {
            self.append::<S::f32s>(load(self.simd, values, self.first), list);
        }
    }
}
