//! Draws one cluster: culls its triangles, sets up eight at a time, and fills each by the method for its size.
//!
//! | Size | Lanes hold | Coverage comes from |
//! | --- | --- | --- |
//! | Tiny, up to 4x4 pixels | Eight triangles | The edges at each pixel of their boxes |
//! | Small | Eight rows of one triangle | Each column's first and last row |
//! | Large or clipped | Eight rows of one triangle | The same, in 64-bit floats |

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::blocks::{BlockList, EdgeLines};
use super::cull::{ClusterVertices, KeptTriangles, keep_visible};
use super::packet::ScreenPacket;
use super::textured::PixelQueue;
use super::{large, tiny};
use crate::frame::Strip;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::math::{Rect, set_bits};
use crate::mesh::animation::tuned::{SkinnedCluster, skin_cluster};
use crate::mesh::instance::MeshInstance;
use crate::mesh::material::MeshSurface;
use crate::mesh::model::Cluster;

/// One thread's working memory.
#[derive(Default)]
pub struct ClusterBuffers {
    skinned: SkinnedCluster,
    kept: KeptTriangles,
    blocks: BlockList,
    queue: PixelQueue,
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
            draw_packets(simd, instance, surface, window, buffers, strip);
        }
    });
}

/// Draws the triangles that were kept. They are drawn in their order, because the z-buffer keeps the first of two at the
/// same depth. So the list of blocks is flushed before a triangle is drawn in any other way.
#[simd]
#[inline(never)]
fn draw_packets<S: Simd>(
    simd: S,
    instance: &MeshInstance,
    surface: MeshSurface,
    window: &Rect,
    buffers: &mut ClusterBuffers,
    strip: &mut Strip,
) {
    let ClusterBuffers { kept, blocks, queue, .. } = buffers;
    for number in 0..kept.count.div_ceil(8) {
        let packet = ScreenPacket::new(simd, kept, number, window);
        let edges = packet.edges();

        // Tiny triangles often cover no pixel at all, and then they need no light and no gradients.
        let is_tiny = tiny::are_all_tiny(&packet);
        let mut covered = 0;
        if is_tiny {
            blocks.flush(simd, surface, queue, strip);
            covered = tiny::coverage(simd, &packet, &edges);
            if covered == 0 {
                continue;
            }
        }
        let gradients = packet.gradients(simd, instance, kept, surface);
        if is_tiny {
            tiny::fill(&packet, &gradients, covered, surface, queue, strip);
            continue;
        }

        let lines = EdgeLines::new(simd, &edges);
        for lane in set_bits(packet.small | packet.large) {
            // The remainder tells the compiler that the lane needs no bounds check.
            let lane = lane % 8;
            if packet.small >> lane & 1 == 1 {
                let pixels = packet.pixel_box(lane);
                let mut first_column = 0;
                while first_column < pixels.width {
                    if blocks.is_full() {
                        blocks.flush(simd, surface, queue, strip);
                    }
                    blocks.add_columns(simd, &gradients, lane, pixels.left + first_column, surface);
                    let rows = lines.covered_rows(simd, lane, pixels, first_column);
                    blocks.add_blocks(simd, rows, gradients.origin_y[lane], strip);
                    first_column += 8;
                }
            } else {
                blocks.flush(simd, surface, queue, strip);
                let index = kept.large_triangle(8 * number + lane);
                large::draw(SimdLevel(simd.level()), instance, index, surface, window, queue, strip);
            }
        }
    }
    blocks.flush(simd, surface, queue, strip);
}
