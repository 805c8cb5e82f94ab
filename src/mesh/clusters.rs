//! Draws a mesh one cluster at a time: chooses each cluster's texture and material, and hands its triangles to
//! `plain.rs`.

use super::instance::{MeshInstance, Shading};
use super::material::{Material, MeshSurface};
use super::model::{BvhKind, Cluster};
use super::walk::BvhWalk;
use super::{plain, wire};
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::Rect;
use crate::palette::{Texture, mip_level};
use crate::probe::{Source, SwitchId};
use crate::view::Frustum;

/// One mesh to draw in one strip.
pub struct MeshDraw<'a> {
    /// The number of its prop, for the X-ray.
    pub prop: usize,
    pub instance: &'a MeshInstance<'a>,
    /// The frustum of the strip's columns.
    pub frustum: &'a Frustum,
    /// The pixels that it may cover.
    pub window: &'a Rect,
}

/// Draws every cluster that may show, and returns the number of triangles in those.
pub fn draw_clusters(draw: &MeshDraw, strip: &mut Strip) -> usize {
    let instance = draw.instance;
    let frustum = if instance.overrides.is_flipped(SwitchId::Culling) { None } else { Some(draw.frustum) };
    let tests_rects = !instance.overrides.is_flipped(SwitchId::ScreenRects);

    let mut triangles = 0;
    let mut walk = BvhWalk::new(instance, frustum);
    while let Some(node) = walk.next_node() {
        let bounds = instance.shading.screen_bounds(&instance.projection, node.bounds, draw.window);
        if tests_rects && bounds.rect.is_empty() {
            continue;
        }
        match &node.kind {
            BvhKind::Split(children) => walk.descend(*children),
            BvhKind::Cluster(cluster) => {
                let paint = paint_of(instance, cluster);
                let texture = texture_of(instance, cluster, bounds.inv_depth, strip);
                let surface = surface_of(instance, cluster, texture, paint.as_ref());
                draw_triangles(draw, cluster, surface, strip);
                triangles += cluster.triangles.len();
            }
        }
    }
    triangles
}

/// What gives a cluster's pixels their colours, if the mesh is drawn in true colour.
#[inline(always)]
pub fn paint_of<'a>(instance: &MeshInstance<'a>, cluster: &Cluster) -> Option<Paint<'a>> {
    let fog = instance.fog?;
    let texture = &instance.textures[cluster.material];
    Some(Paint { colours: texture.colour_table(instance.palette), fog, opacity: instance.opacity })
}

/// A cluster's texture. The whole cluster has the mip level that suits its nearest point, whose 1 / depth is `inv_depth`.
#[inline(always)]
pub fn texture_of<'a>(
    instance: &MeshInstance<'a>,
    cluster: &Cluster,
    inv_depth: f32,
    strip: &mut Strip,
) -> &'a Texture {
    let texture = &instance.textures[cluster.material];
    let has_mipmaps = instance.pixel_size > 0.0;
    if !has_mipmaps || matches!(instance.materials[cluster.material], Material::Solid(_)) {
        return texture;
    }
    let texels_per_pixel = cluster.density * instance.pixel_size / inv_depth;
    let level = mip_level(texels_per_pixel);
    strip.trace.note(|notes| notes.mip_level = level as u8);
    texture.level(level, instance.palette)
}

/// All that a cluster's triangles are drawn with.
#[inline(always)]
pub fn surface_of<'a>(
    instance: &'a MeshInstance,
    cluster: &'a Cluster,
    texture: &'a Texture,
    paint: Option<&'a Paint>,
) -> MeshSurface<'a> {
    MeshSurface {
        texture,
        material: &instance.materials[cluster.material],
        flags: &cluster.flags,
        alpha_test: instance.pass.alpha_test(&cluster.flags),
        paint,
        has_coloured_light: instance.lighting.is_coloured() || cluster.flags.has_vertex_colours,
    }
}

/// Draws a cluster's triangles one at a time, filled or as a wireframe.
fn draw_triangles(draw: &MeshDraw, cluster: &Cluster, surface: MeshSurface, strip: &mut Strip) {
    for index in cluster.triangles.clone() {
        strip.trace.set_source(Source::Triangle { prop: draw.prop, index });
        if draw.instance.shading == Shading::Wireframe {
            wire::draw(draw.instance, index, surface, draw.window, strip);
        } else {
            plain::draw_triangle(draw.instance, index, surface, draw.window, strip);
        }
    }
}
