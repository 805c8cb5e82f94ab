//! The first pass over a cluster: it projects every triangle, and keeps those that may cover a pixel.
//!
//! In a detailed mesh, most triangles face away or fall between pixel centres. The others are packed into full vectors,
//! which is called stream compaction. So the costlier steps waste no lanes.
//!
//! Packing makes a mesh of 100,000 triangles 5% faster at 640x400.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use fearless_simd_macros::simd;

use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3x8};
use crate::mesh::instance::{MeshInstance, Shading};
use crate::mesh::model::{Cluster, MAX_CLUSTER_SIZE, Packet};
use crate::mesh::triangle::SUBPIXELS;

/// A triangle is large if it is this many pixels wide or high. The edge functions of smaller ones fit 32 bits.
pub const LARGE_SIDE: usize = 120;

/// Room for a whole cluster, and for a vector to overrun its last triangle.
const LIST_LENGTH: usize = MAX_CLUSTER_SIZE + 8;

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

/// The triangles of one cluster that may be visible, in their order.
pub struct KeptTriangles {
    pub count: usize,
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
static NO_UVS: Packet<2> = [[[0.0; 8]; 2]; 3];

impl KeptTriangles {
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

/// Fills `kept` with the triangles of `cluster` that may cover a pixel of `window`.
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
    let mut count = 0;
    for (packet, (positions, normals)) in
        cluster.packets().zip(vertices.positions.iter().zip(vertices.normals))
    {
        let a = ProjectedCorners::new(simd, instance, &positions[instance.winding[0]]);
        let b = ProjectedCorners::new(simd, instance, &positions[instance.winding[1]]);
        let c = ProjectedCorners::new(simd, instance, &positions[instance.winding[2]]);

        let is_ahead = a.depth.min(b.depth).min(c.depth).simd_ge(instance.near);
        let is_clipped = a.depth.max(b.depth).max(c.depth).simd_ge(instance.near) & !is_ahead;
        let across = CornerRange::new(a.x, b.x, c.x);
        let down = CornerRange::new(a.y, b.y, c.y);
        let touches = is_ahead & across.has_centre_in(&window.columns) & down.has_centre_in(&window.rows);
        let is_small = is_ahead & across.is_small() & down.is_small();
        // Rounding can make the two products equal, but cannot swap them. The exact test comes later.
        let may_face_eye = ((c.x - a.x) * (b.y - a.y)).simd_ge((c.y - a.y) * (b.x - a.x));

        let numbers = i32x8::load_array(simd, LANES) + 8 * packet as i32;
        let is_in_cluster = numbers.simd_lt(cluster.triangles.end as i32);
        let keeps = ((touches & (may_face_eye | !is_small)) | is_clipped) & is_in_cluster;
        if !keeps.any_true() {
            continue;
        }

        // The remainder tells the compiler that the stores need no bounds check.
        let end = count % MAX_CLUSTER_SIZE;
        let marked_numbers = numbers ^ (!is_small).to_vector();
        marked_numbers.compress(keeps).store_slice(&mut kept.numbers[end..end + 8]);
        a.append_to(&mut kept.corners[0], end, keeps);
        b.append_to(&mut kept.corners[1], end, keeps);
        c.append_to(&mut kept.corners[2], end, keeps);
        append_packet(simd, &mut kept.normals, end, normals, keeps);
        if needs_positions {
            append_packet(simd, &mut kept.positions, end, positions, keeps);
        }
        if is_textured {
            append_packet(simd, &mut kept.uvs, end, mesh.uvs.get(packet).unwrap_or(&NO_UVS), keeps);
        }
        if cluster.flags.has_vertex_colours {
            append_packet(simd, &mut kept.colours, end, &mesh.vertex_colours.colours[packet], keeps);
        }
        if cluster.flags.has_vertex_alpha {
            append_packet(
                simd,
                &mut kept.transparencies,
                end,
                &mesh.vertex_colours.transparencies[packet],
                keeps,
            );
        }
        count += keeps.to_bitmask().count_ones() as usize;
    }
    kept.count = count;
}

/// The eight values of packet number `packet` of a list.
#[inline(always)]
pub fn load<S: Simd>(simd: S, list: &KeptList, packet: usize) -> f32x8<S> {
    let start = 8 * packet % MAX_CLUSTER_SIZE;
    f32x8::from_slice(simd, &list[start..start + 8])
}

/// The eight vectors of packet number `packet` of three lists.
#[inline(always)]
pub fn load_vectors<S: Simd>(simd: S, [x, y, z]: &[KeptList; 3], packet: usize) -> Vec3x8<S> {
    Vec3x8 { x: load(simd, x, packet), y: load(simd, y, packet), z: load(simd, z, packet) }
}

/// One corner of each of eight triangles, on the screen.
#[derive(Clone, Copy)]
struct ProjectedCorners<S: Simd> {
    /// The screen x, in whole subpixels.
    x: f32x8<S>,
    /// The screen y, in whole subpixels.
    y: f32x8<S>,
    depth: f32x8<S>,
    inv_depth: f32x8<S>,
}

impl<S: Simd> ProjectedCorners<S> {
    /// The SIMD version of `project`, from positions in model space.
    #[inline(always)]
    fn new(simd: S, instance: &MeshInstance, positions: &[[f32; 8]; 3]) -> Self {
        let in_clip_space = Vec3x8::load(simd, positions).transformed(&instance.projection.0);
        let depth = in_clip_space.z;
        let inv_depth = depth.recip();
        // Multiplying by a power of two is exact, so it makes no difference whether this is fused with the addition.
        let x = (in_clip_space.x * inv_depth).mul_add(SUBPIXELS, -SUBPIXELS / 2.0);
        let y = (in_clip_space.y * inv_depth).mul_add(SUBPIXELS, -SUBPIXELS / 2.0);
        Self { x: x.round_ties_even(), y: y.round_ties_even(), depth, inv_depth }
    }

    #[inline(always)]
    fn append_to(self, lists: &mut CornerLists, end: usize, keeps: mask32x8<S>) {
        append(&mut lists.x, end, self.x, keeps);
        append(&mut lists.y, end, self.y, keeps);
        append(&mut lists.inv_depth, end, self.inv_depth, keeps);
    }
}

/// How far eight triangles reach along one axis of the screen, in subpixels.
#[derive(Clone, Copy)]
struct CornerRange<S: Simd> {
    low: f32x8<S>,
    high: f32x8<S>,
}

impl<S: Simd> CornerRange<S> {
    #[inline(always)]
    fn new(a: f32x8<S>, b: f32x8<S>, c: f32x8<S>) -> Self {
        Self { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    /// Whether the range holds the centre of any of some `pixels`.
    #[inline(always)]
    fn has_centre_in(self, pixels: &Range<usize>) -> mask32x8<S> {
        let first_allowed = pixels.start as i32 as f32 * SUBPIXELS;
        let last_allowed = (pixels.end as i32 - 1) as f32 * SUBPIXELS;
        let first_centre = (self.low * SUBPIXELS.recip()).ceil() * SUBPIXELS;
        first_centre.max(first_allowed).simd_le(self.high.min(last_allowed))
    }

    #[inline(always)]
    fn is_small(self) -> mask32x8<S> {
        (self.high - self.low).simd_lt(LARGE_SIDE as f32 * SUBPIXELS)
    }
}

/// Stores the lanes of `values` that are to be kept, from index `end` of a list.
#[inline(always)]
fn append<S: Simd>(list: &mut KeptList, end: usize, values: f32x8<S>, keeps: mask32x8<S>) {
    values.compress(keeps).store_slice(&mut list[end..end + 8]);
}

#[inline(always)]
fn append_packet<S: Simd, const AXES: usize>(
    simd: S,
    lists: &mut [[KeptList; AXES]; 3],
    end: usize,
    packet: &Packet<AXES>,
    keeps: mask32x8<S>,
) {
    for (list, values) in lists.as_flattened_mut().iter_mut().zip(packet.as_flattened()) {
        append(list, end, f32x8::load_array_ref(simd, values), keeps);
    }
}
