//! Draws clusters. The triangles that pass culling are collected in a **batch**, so that each later step has enough of them to
//! fill its vectors. They are then set up, cut into columns, and drawn.

use super::cull::{ClusterVertices, KeptTriangles, MAX_KEPT, keep_visible};
use super::set_up::{ScreenTriangles, set_up_kept};
use super::shading::PendingColumns;
use super::small::ColumnSequence;
use super::{large, small};
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::mesh::animation::tuned::{SkinnedCluster, skin_cluster};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::model::{Cluster, MAX_CLUSTER_SIZE};

/// A batch is drawn once its clusters' rectangles have this many pixels, because it may then hide those that follow.
const MAX_BATCH_AREA: usize = 100_000;

/// One thread's working memory.
#[derive(Default)]
pub struct ClusterBuffers {
    skinned: SkinnedCluster,
    kept: KeptTriangles,
    triangles: ScreenTriangles,
    sequence: ColumnSequence,
    pending: PendingColumns,
    /// The number of pixels in the rectangles of the batch's clusters.
    area: usize,
}

impl ClusterBuffers {
    /// Adds those triangles of a cluster that may show within `visible` to the batch.
    #[inline]
    pub fn add(
        &mut self,
        level: SimdLevel,
        instance: &MeshInstance,
        cluster: &Cluster,
        is_textured: bool,
        visible: &Rect,
    ) {
        self.area += visible.columns.len() * visible.rows.len();
        dispatch!(level, simd => {
            let vertices = if let Some(pose) = instance.posed.pose {
                skin_cluster(simd, &pose.skin_job(cluster), &mut self.skinned);
                ClusterVertices { positions: &self.skinned.positions, normals: &self.skinned.normals }
            } else {
                let first = cluster.packets().start;
                let mesh = instance.posed.mesh;
                ClusterVertices { positions: &mesh.positions[first..], normals: &mesh.normals[first..] }
            };
            keep_visible(simd, &mut self.kept, instance, cluster, vertices, visible, is_textured);
        });
    }

    /// Whether the batch should be drawn before another cluster is added.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.kept.count > MAX_KEPT - MAX_CLUSTER_SIZE || self.area > MAX_BATCH_AREA
    }

    /// Draws the batch within `window`, and empties it. The triangles stay in their order, because the z-buffer keeps the
    /// first of two pixels at the same depth.
    #[inline(never)]
    pub fn draw(
        &mut self,
        level: SimdLevel,
        instance: &MeshInstance,
        surface: &MeshSurface,
        window: &Rect,
        strip: &mut Strip,
    ) {
        let Self { kept, triangles, sequence, pending, area, .. } = self;
        dispatch!(level, simd => {
            set_up_kept(simd, triangles, kept, instance, surface, window);
            let mut next = 0;
            while next < kept.count {
                if kept.is_large(next) {
                    large::rasterise(level, instance, kept.large_triangle(next), surface, window, pending, strip);
                    next += 1;
                } else {
                    next = small::rasterise(simd, next, kept, triangles, sequence, surface, pending, strip);
                }
            }
            pending.flush(simd, surface, strip);
        });
        kept.count = 0;
        *area = 0;
    }
}
