//! The SIMD version of `plain.rs`. It gives the same pixels, and a first reading can skip it.
//!
//! | Module | Replaces | By |
//! | --- | --- | --- |
//! | [`cull`] | `transform_and_light` | Projecting eight triangles at a time, and keeping only those that may show |
//! | [`packet`] | `light_vertex`, `set_up` | Eight of those at a time |
//! | [`fill`], [`blocks`] | `rasterise` | A method for each size of triangle |
//! | [`shader`], [`solid`], [`textured`] | `shade_pixel` | Eight pixels at a time |

mod blocks;
mod cull;
mod fill;
mod packet;
mod shader;
mod solid;
mod textured;
mod uniform;

use fearless_simd::prelude::*;

use crate::math::tuned::{SimdLevel, dispatch};
use fearless_simd_macros::simd;

use super::instance::Instance;
use super::material::{Material, Surface};
use super::model::{BvhKind, Cluster, Mesh};
use crate::frame::Strip;
use crate::math::{Rect, set_bits};
use crate::view::Projection;
use blocks::{BlockList, EdgeLines};
use cull::Kept;
use fill::TINY;
use packet::{InterpolantsX8, Projected};
use shader::BlockShader;

/// One thread's working memory.
#[derive(Default)]
pub struct Buffers {
    kept: Kept,
    blocks: BlockList,
    queue: textured::Queue,
}

#[inline(never)]
pub fn draw_cluster(
    level: SimdLevel,
    instance: &Instance,
    cluster: &Cluster,
    surface: Surface,
    window: &Rect,
    Buffers { kept, blocks, queue }: &mut Buffers,
    strip: &mut Strip,
) {
    match surface.material {
        &Material::Solid(ramp) => {
            let shader = solid::Solid { ramp, strip: strip.borrowed() };
            dispatch!(level, simd => draw_packets(simd, instance, cluster, window, kept, blocks, shader))
        }
        Material::Textured(colormap) => {
            let shader = textured::Textured::new(surface.texture, colormap, strip.borrowed(), queue);
            dispatch!(level, simd => draw_packets(simd, instance, cluster, window, kept, blocks, shader));
        }
    }
}

/// Triangles are drawn in their order, because the z-buffer keeps the first of two at the same depth.
#[simd]
#[inline(never)]
fn draw_packets<S: Simd, P: BlockShader>(
    simd: S,
    instance: &Instance,
    cluster: &Cluster,
    window: &Rect,
    kept: &mut Kept,
    blocks: &mut BlockList,
    mut shader: P,
) {
    let (is_textured, shader) = (P::INTERPOLANTS == 4, &mut shader);
    kept.fill(simd, instance, cluster, window, is_textured);
    for packet in 0..kept.count.div_ceil(8) {
        let projected @ Projected { small, large, .. } = &Projected::new(simd, kept, packet, window);
        let (edges, across, down) =
            (projected.edges(), projected.end[0] - projected.first[0], projected.end[1] - projected.first[1]);
        let is_tiny = *large == 0 && across.max(down).simd_gt(TINY).to_bitmask() & small == 0;
        let mut covered = 0;
        if is_tiny {
            blocks.flush(simd, shader);
            covered = fill::cover_tiny(simd, &edges, [across, down], *small);
            if covered == 0 {
                continue;
            }
        }
        let interpolants = InterpolantsX8::new(simd, instance, kept, packet, projected, is_textured);
        if is_tiny {
            fill::fill_tiny(projected, &interpolants, covered, shader);
            continue;
        }
        let lines = EdgeLines::new(simd, &edges);
        for lane in set_bits(small | large).map(|lane| lane % 8) {
            if small >> lane & 1 == 1 {
                blocks.add(simd, projected, &lines, &interpolants, lane, shader);
            } else {
                blocks.flush(simd, shader);
                fill::fill_large(simd, instance, !kept.numbers[8 * packet + lane] as usize, window, shader);
            }
        }
    }
    blocks.flush(simd, shader);
}

/// The part of `window` that a mesh can cover, from the boxes in the top levels of its BVH. It is often half of what
/// the root's box gives, and only that part of the z-buffer needs to be filled.
pub fn extent(mesh: &Mesh, projection: &Projection, window: &Rect) -> Rect {
    fn node_extent(mesh: &Mesh, node: u32, levels: u32, projection: &Projection, window: &Rect) -> Rect {
        let node = &mesh.nodes[node as usize];
        let rect = projection.screen_bounds(node.bounds, window).rect;
        match node.kind {
            BvhKind::Split(children) if levels > 0 && !rect.is_empty() => children
                .map(|child| node_extent(mesh, child, levels - 1, projection, &rect))
                .into_iter()
                .fold(Rect::default(), Rect::merge),
            _ => rect,
        }
    }
    /// Below this many pixels, clearing the whole window is faster than shrinking it.
    const MIN_PIXELS: usize = 30_000;
    if window.columns.len() * window.rows.len() < MIN_PIXELS {
        window.clone()
    } else {
        node_extent(mesh, 0, 7, projection, window)
    }
}
