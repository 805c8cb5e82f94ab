//! Draws one cluster: culls its triangles, sets up a vector of them at a time, cuts them into columns, and draws those.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cull::{ClusterVertices, KeptTriangles, keep_visible};
use super::large;
use super::set_up::ScreenTriangles;
use super::shading::PendingColumns;
use super::small::{ColumnSequence, EdgeLine};
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{SimdLevel, dispatch, lane_numbers};
use crate::mesh::animation::tuned::{SkinnedCluster, skin_cluster};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::model::{Cluster, MAX_CLUSTER_SIZE};

/// One thread's working memory.
#[derive(Default)]
pub struct ClusterBuffers {
    skinned: SkinnedCluster,
    kept: KeptTriangles,
    pending: PendingColumns,
}

/// Draws the part of a cluster that is within `window`.
pub fn draw_cluster(
    level: SimdLevel,
    instance: &MeshInstance,
    cluster: &Cluster,
    surface: MeshSurface,
    window: &Rect,
    buffers: &mut ClusterBuffers,
    strip: &mut Strip,
) {
    dispatch!(level, simd => {
        let vertices = if let Some(pose) = instance.posed.pose {
            skin_cluster(simd, &pose.skin_job(cluster), &mut buffers.skinned);
            ClusterVertices { positions: &buffers.skinned.positions, normals: &buffers.skinned.normals }
        } else {
            let first = cluster.packets().start;
            ClusterVertices { positions: &instance.posed.mesh.positions[first..], normals: &instance.posed.mesh.normals[first..] }
        };
        keep_visible(simd, &mut buffers.kept, instance, cluster, vertices, window, surface.is_textured());
        if buffers.kept.count > 0 {
            rasterise_kept(simd, instance, &surface, window, &buffers.kept, &mut buffers.pending, strip);
            buffers.pending.flush(simd, &surface, strip);
        }
    });
}

/// Lists the columns of the triangles that were kept. They stay in their order, because the z-buffer keeps the first of two
/// pixels at the same depth.
#[simd]
#[inline(never)]
fn rasterise_kept<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    surface: &MeshSurface,
    window: &Rect,
    kept: &KeptTriangles,
    pending: &mut PendingColumns,
    strip: &mut Strip,
) {
    let lanes = S::f32s::LEN;
    for first in (0..kept.count).step_by(lanes) {
        // The remainder tells the compiler that the loads need no bounds check.
        let first = first % MAX_CLUSTER_SIZE;
        let triangles = ScreenTriangles::new(simd, kept, first, window);
        let [a, b, c] = triangles.edges();
        let edges = [EdgeLine::new(simd, a), EdgeLine::new(simd, b), EdgeLine::new(simd, c)];
        let gradients = triangles.gradients(simd, instance, kept, *surface);

        // Each turn takes the small triangles up to the next large one, and then that.
        let mut is_waiting = triangles.is_small;
        let mut large_lanes = triangles.large;
        loop {
            let large_lane = large_lanes.trailing_zeros();
            let is_before = lane_numbers(simd).simd_lt(large_lane as i32);
            let sequence = ColumnSequence::new(triangles.width & (is_waiting & is_before).to_vector());
            for first_column in (0..sequence.length).step_by(lanes) {
                pending.make_room(simd, surface, strip);
                let (triangle, rows) = sequence.columns_from(simd, first_column, &triangles, &edges);
                pending.list.add(
                    rows,
                    &gradients,
                    #[inline(always)]
                    |values| triangle.pick(values),
                    *surface,
                    strip,
                );
            }
            if large_lanes == 0 {
                break;
            }

            let index = kept.large_triangle(first + large_lane as usize);
            large::rasterise(SimdLevel(simd.level()), instance, index, surface, window, pending, strip);
            is_waiting &= !is_before;
            large_lanes &= large_lanes - 1;
        }
    }
}
