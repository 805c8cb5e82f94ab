//! The first pass over a cluster: it projects every triangle, and keeps those that may cover a pixel.
//!
//! In a detailed mesh, most triangles face away or fall between pixel centres. The others are packed into full vectors,
//! which is called stream compaction. So the costlier steps waste no lanes.
//!
//! Packing makes a mesh of 100,000 triangles 5% faster at 640x400.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3x8};
use crate::mesh::instance::{Instance, Shading};
use crate::mesh::model::{CLUSTER, Cluster, Packet};
use crate::mesh::triangle::{LARGE, SUBPIXELS};

/// A value for each triangle that is kept, and room for a vector to overrun the last.
pub type List = [f32; CLUSTER + 8];

/// The triangles of one cluster that may be visible, in their order. Each list is `[corner][axis]`.
pub struct Kept {
    pub count: usize,
    /// Each one's number in the mesh. It is negated, as `!number`, if the triangle is large or crosses the near plane.
    pub numbers: [i32; CLUSTER + 8],
    /// The screen x and y in whole 256ths of a pixel, and 1 / depth. Only here are the corners in winding order.
    pub projected: [[List; 3]; 3],
    /// These three are copied from the mesh, if the shading needs them.
    pub positions: [[List; 3]; 3],
    pub normals: [[List; 3]; 3],
    pub uvs: [[List; 2]; 3],
}

impl Default for Kept {
    fn default() -> Self {
        let (lists, uvs) = ([[[0.0; _]; 3]; 3], [[[0.0; _]; 2]; 3]);
        Self { count: 0, numbers: [0; _], projected: lists, positions: lists, normals: lists, uvs }
    }
}

impl Kept {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        instance: &Instance,
        cluster: &Cluster,
        window: &Rect,
        is_textured: bool,
    ) {
        let (mesh, zero, mut count) = (instance.mesh, f32x8::splat(simd, 0.0), 0);
        let needs_positions = instance.shading == Shading::Flat
            || instance.specular > 0.0
            || !instance.lighting.lights.is_empty();
        for packet in cluster.triangles.start / 8..cluster.triangles.end.div_ceil(8) {
            let (positions, mut corners, mut depths) = (&mesh.positions[packet], [[zero; 3]; 3], [zero; 3]);
            for (index, corner) in corners.iter_mut().enumerate() {
                let Vec3x8 { x, y, z } = Vec3x8::load(simd, &positions[instance.winding[index]])
                    .transformed(&instance.projection.0);
                let inv_depth = z.recip();
                let (x, y) = (
                    x * inv_depth * SUBPIXELS - SUBPIXELS / 2.0,
                    y * inv_depth * SUBPIXELS - SUBPIXELS / 2.0,
                );
                (*corner, depths[index]) = ([x.round_ties_even(), y.round_ties_even(), inv_depth], z);
            }
            let is_ahead = depths[0].min(depths[1]).min(depths[2]).simd_ge(instance.near);
            let is_clipped = depths[0].max(depths[1]).max(depths[2]).simd_ge(instance.near) & !is_ahead;
            let ([a, b, c], mut touches, mut is_small) = (corners, is_ahead, is_ahead);
            for (axis, pixels) in [&window.columns, &window.rows].into_iter().enumerate() {
                let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
                let first = ((low * SUBPIXELS.recip()).ceil() * SUBPIXELS)
                    .max(pixels.start as i32 as f32 * SUBPIXELS);
                touches &= first.simd_le(high.min((pixels.end as i32 - 1) as f32 * SUBPIXELS));
                is_small &= (high - low).simd_lt(LARGE as f32);
            }
            // Rounding can make the two products equal, but cannot swap them. The exact test comes later.
            let may_face_eye = ((c[0] - a[0]) * (b[1] - a[1])).simd_ge((c[1] - a[1]) * (b[0] - a[0]));
            let numbers = i32x8::load_array(simd, LANES) + 8 * packet as i32;
            let keeps = (touches & (may_face_eye | !is_small) | is_clipped)
                & numbers.simd_lt(cluster.triangles.end as i32);

            if !keeps.any_true() {
                continue;
            }
            let at = count % CLUSTER;
            (numbers ^ (!is_small).to_vector()).compress(keeps).store_slice(&mut self.numbers[at..at + 8]);
            for (lists, corner) in self.projected.iter_mut().zip(corners) {
                for (list, values) in lists.iter_mut().zip(corner) {
                    values.compress(keeps).store_slice(&mut list[at..at + 8]);
                }
            }
            append(simd, &mut self.normals, at, &mesh.normals[packet], keeps);
            if needs_positions {
                append(simd, &mut self.positions, at, positions, keeps);
            }
            if is_textured {
                append(simd, &mut self.uvs, at, mesh.uvs.get(packet).unwrap_or(&[[[0.0; 8]; 2]; 3]), keeps);
            }
            count += keeps.to_bitmask().count_ones() as usize;
        }
        self.count = count;
    }
}

#[inline(always)]
fn append<S: Simd, const AXES: usize>(
    simd: S,
    lists: &mut [[List; AXES]; 3],
    at: usize,
    packet: &Packet<AXES>,
    keeps: mask32x8<S>,
) {
    for (list, values) in lists.as_flattened_mut().iter_mut().zip(packet.as_flattened()) {
        f32x8::load_array_ref(simd, values).compress(keeps).store_slice(&mut list[at..at + 8]);
    }
}
