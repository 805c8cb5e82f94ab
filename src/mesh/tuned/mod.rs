//! The SIMD version of `clusters.rs` and `plain.rs`. It gives the same pixels, and a first reading can skip it.
//!
//! | Module | Replaces | By |
//! | --- | --- | --- |
//! | This file | `draw_clusters` | Also skipping the nodes that the z-buffer shows to be hidden |
//! | [`cluster`] | `draw_triangle` | The steps below, for a batch of clusters |
//! | [`cull`] | `transform_and_light` | Projecting a triangle in each lane, and keeping only those that may show |
//! | [`lighting`], [`set_up`] | `light_vertex`, `set_up` | One of those triangles in each lane |
//! | [`small`], [`large`] | `rasterise` | Finding the covered rows of a column in each lane |
//! | [`columns`], [`shading`] | Its loops over pixels | One list of the columns of many triangles |
//! | [`shader`], [`deferred`] | `shade_pixel` | A pixel in each lane: from one long column, or from many short ones |
//! | [`solid`], [`textured`], [`textured_blocks`], [`true_colour`] | Its look-ups | A method for each kind of material |
//! | [`texels`] | `texel_at` | A pixel in each lane |
//!
//! The vectors are as wide as the processor's, with 4, 8 or 16 lanes. Each step is a kernel of its own, which is compiled
//! once for each SIMD level and has its own name in a profile.

mod cluster;
mod columns;
mod cull;
mod deferred;
mod large;
mod lighting;
mod set_up;
mod shader;
mod shading;
mod small;
mod solid;
mod texels;
mod textured;
mod textured_blocks;
mod true_colour;

pub use cluster::ClusterBuffers;

use super::clusters::{MeshDraw, paint_of, surface_of, texture_of};
use super::instance::MeshInstance;
use super::material::Material;
use super::model::{BvhKind, BvhNode, Cluster};
use super::posed::PosedMesh;
use super::walk::BvhWalk;
use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::math::tuned::SimdLevel;
use crate::palette::Texture;
use crate::probe::SwitchId;
use crate::view::Projection;

/// Draws every cluster that may show, and returns the number of triangles in those.
///
/// The occlusion test reads the z-buffer itself. It stops at the first open pixel, and there is no coarse copy to keep up.
pub(super) fn draw_clusters(
    level: SimdLevel,
    draw: &MeshDraw,
    buffers: &mut ClusterBuffers,
    strip: &mut Strip,
) -> usize {
    let instance = draw.instance;
    let tests_rects = !instance.overrides.is_flipped(SwitchId::ScreenRects);
    // If the whole mesh is in front of the eye, the rectangles reject whatever the spheres would.
    let is_ahead =
        instance.projection.screen_bounds(instance.posed.bounds(), draw.window).inv_depth.is_finite();
    let skips_spheres = instance.overrides.is_flipped(SwitchId::Culling) || (is_ahead && tests_rects);
    let frustum = if skips_spheres { None } else { Some(draw.frustum) };

    let mut triangles = 0;
    let mut batch: Option<ClusterBatch> = None;
    let mut walk = BvhWalk::new(instance, frustum);
    while let Some(node) = walk.next_node() {
        if let BvhKind::Split(children) = node.kind
            && children[1] - children[0] < MIN_TESTED_NODES
        {
            // The nodes are stored depth first, so that difference is the size of the first subtree.
            walk.descend(children);
            continue;
        }
        let bounds = instance.shading.screen_bounds(&instance.projection, node.bounds, draw.window);
        let is_cluster = matches!(node.kind, BvhKind::Cluster(_));
        let visible = if tests_rects {
            strip.unoccluded(KernelSet::Tuned(level), &bounds, is_cluster)
        } else {
            draw.window.clone()
        };
        if visible.is_empty() {
            continue;
        }
        let cluster = match &node.kind {
            BvhKind::Split(children) => {
                walk.descend(*children);
                continue;
            }
            BvhKind::Cluster(cluster) => cluster,
        };

        triangles += cluster.triangles.len();
        let texture = texture_of(instance, cluster, bounds.inv_depth, strip);
        if let Some(other) = batch.take_if(|batch| !batch.suits(cluster, texture)) {
            other.draw(level, instance, buffers, strip);
        }
        let is_textured = matches!(instance.materials[cluster.material], Material::Textured(_));
        buffers.add(level, instance, cluster, is_textured, &visible);
        let window = match batch {
            Some(batch) => batch.window.merge(visible),
            None => visible,
        };
        batch = Some(ClusterBatch { cluster, texture, window });
        if let Some(full) = batch.take_if(|_| buffers.is_full()) {
            full.draw(level, instance, buffers, strip);
        }
    }
    if let Some(last) = batch {
        last.draw(level, instance, buffers, strip);
    }
    triangles
}

/// A branch is tested for occlusion only if its first subtree has at least this many nodes. A smaller one is seldom hidden
/// unless its parent is, and its clusters are tested anyway.
const MIN_TESTED_NODES: u32 = 15;

/// What the clusters of a batch share.
struct ClusterBatch<'a> {
    /// One of the clusters. They all have its material.
    cluster: &'a Cluster,
    /// The material's texture, at the clusters' mip level.
    texture: &'a Texture,
    /// A rectangle around the pixels that they may cover.
    window: Rect,
}

impl ClusterBatch<'_> {
    fn suits(&self, cluster: &Cluster, texture: &Texture) -> bool {
        cluster.material == self.cluster.material && std::ptr::eq(texture, self.texture)
    }

    fn draw(
        self,
        level: SimdLevel,
        instance: &MeshInstance,
        buffers: &mut ClusterBuffers,
        strip: &mut Strip,
    ) {
        let paint = paint_of(instance, self.cluster);
        let surface = surface_of(instance, self.cluster, self.texture, paint.as_ref());
        buffers.draw(level, instance, &surface, &self.window, strip);
    }
}

/// The part of `window` that a mesh can cover, from the boxes in the top levels of its BVH. It is often half of what
/// the root's box gives, and only that part of the z-buffer needs to be filled.
pub fn extent(mesh: PosedMesh, projection: &Projection, window: &Rect) -> Rect {
    /// Below this many pixels, clearing the whole window is faster than shrinking it.
    const MIN_PIXELS: usize = 30_000;
    /// The number of levels below the root whose boxes are projected.
    const LEVELS: u32 = 7;
    if window.columns.len() * window.rows.len() < MIN_PIXELS {
        window.clone()
    } else {
        node_extent(mesh, mesh.node(0), LEVELS, projection, window)
    }
}

/// The rectangle around the boxes that are some `levels` below a node.
fn node_extent(mesh: PosedMesh, node: &BvhNode, levels: u32, projection: &Projection, window: &Rect) -> Rect {
    let rect = projection.screen_bounds(node.bounds, window).rect;
    let BvhKind::Split(children) = node.kind else { return rect };
    if levels == 0 || rect.is_empty() {
        return rect;
    }
    let mut extent = Rect::default();
    for child in children {
        extent = extent.merge(node_extent(mesh, mesh.node(child), levels - 1, projection, &rect));
    }
    extent
}
