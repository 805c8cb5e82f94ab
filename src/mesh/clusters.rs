//! Draws a mesh one cluster at a time: chooses each cluster's texture and material, and hands its triangles to
//! `plain.rs`.

use super::instance::{MeshInstance, Shading};
use super::material::MeshSurface;
use super::model::{BvhKind, Cluster};
use super::walk::BvhWalk;
use super::{plain, wire};
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::Rect;
use crate::palette::mip_level;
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
                let surface = surface_of(instance, cluster, bounds.inv_depth, paint.as_ref(), strip);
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

/// The texture and the material to draw a cluster with. `inv_depth` is 1 / the depth of its nearest point.
#[inline(always)]
pub fn surface_of<'a>(
    instance: &'a MeshInstance,
    cluster: &'a Cluster,
    inv_depth: f32,
    paint: Option<&'a Paint>,
    strip: &mut Strip,
) -> MeshSurface<'a> {
    let mut surface = MeshSurface {
        texture: &instance.textures[cluster.material],
        material: &instance.materials[cluster.material],
        flags: &cluster.flags,
        alpha_test: instance.pass.alpha_test(&cluster.flags),
        paint,
        has_coloured_light: instance.lighting.is_coloured() || cluster.flags.has_vertex_colours,
    };
    let has_mipmaps = instance.pixel_size > 0.0;
    if has_mipmaps && surface.is_textured() {
        // A whole cluster has the mip level that suits its nearest point.
        let texels_per_pixel = cluster.density * instance.pixel_size / inv_depth;
        let level = mip_level(texels_per_pixel);
        surface.texture = surface.texture.level(level, instance.palette);
        strip.trace.note(|notes| notes.mip_level = level as u8);
    }
    surface
}

/// Draws a cluster's triangles one at a time, filled or as a wireframe.
pub fn draw_triangles(draw: &MeshDraw, cluster: &Cluster, surface: MeshSurface, strip: &mut Strip) {
    for index in cluster.triangles.clone() {
        strip.trace.set_source(Source::Triangle { prop: draw.prop, index });
        if draw.instance.shading == Shading::Wireframe {
            wire::draw(draw.instance, index, surface, draw.window, strip);
        } else {
            plain::draw_triangle(draw.instance, index, surface, draw.window, strip);
        }
    }
}
