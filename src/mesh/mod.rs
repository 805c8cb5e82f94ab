//! Triangle meshes, lit at their vertices. Start with [`plain`], which is the whole rasteriser.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Transforms, lights, clips, rasterises and shades one triangle |
//! | [`instance`], [`triangle`], [`material`] | The data that it works on |
//! | [`model`] | A mesh as it is stored: clusters of triangles in a bounding volume hierarchy (BVH) |
//! | [`key_frames`] | A mesh whose vertices move |
//! | [`wire`] | Wireframe |
//! | [`search`] | Finds triangles for ray casts and collision |
//! | [`tuned`] | The same picture, faster |
//!
//! This file walks the BVH from near to far. It rejects what is outside the frustum, faces away or is already hidden,
//! before any vertex is transformed.

mod instance;
mod key_frames;
mod material;
mod model;
mod plain;
mod search;
#[cfg(test)]
mod tests;
mod triangle;
pub(crate) mod tuned;
mod wire;

pub use instance::Shading;
pub(crate) use instance::{Instance, Pass};
pub(crate) use key_frames::{Animation, KeyFrames};
pub(crate) use material::Material;
pub(crate) use model::{Face, Finish, Mesh, Soup};
pub use plain::covers;

use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::palette::mip_level;
use crate::probe::{Source, SwitchId};
use crate::view::Frustum;
use material::Surface;
use model::BvhKind;

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Buffers {
    tuned: tuned::Buffers,
    filtered: material::Filtered,
}

/// Draws prop number `prop` within `window`, and returns the number of triangles whose vertices were transformed.
///
/// `frustum` encloses only the strip's columns.
#[inline(never)]
pub(crate) fn draw_mesh(
    kernels: KernelSet,
    prop: usize,
    instance: &Instance,
    frustum: &Frustum,
    window: &Rect,
    Buffers { tuned, filtered }: &mut Buffers,
    strip: &mut Strip,
) -> usize {
    let (nodes, pass, eye, mut triangles) = (&instance.mesh.nodes, instance.pass, instance.eye_in_model, 0);
    filtered.holds = None;
    let [tests_spheres, tests_rects] =
        [SwitchId::Culling, SwitchId::ScreenRects].map(|switch| !instance.overrides.is_flipped(switch));
    // If the whole mesh is in front of the eye, the rectangles reject whatever the spheres would.
    let is_ahead = instance.projection.screen_bounds(nodes[0].bounds, window).inv_depth.is_finite();
    let tests_spheres = tests_spheres && !(is_ahead && tests_rects && matches!(kernels, KernelSet::Tuned(_)));
    // A split leaves at least a quarter of the triangles on each side, so this stack cannot overflow.
    let (mut stack, mut count) = ([0; 96], 1);
    while count > 0 {
        count -= 1;
        let node = &nodes[stack[count] as usize];
        if matches!(&node.kind, BvhKind::Cluster(cluster) if !pass.draws(cluster.finish) || cluster.is_backfacing(node.sphere, eye, pass.is_back))
            || (tests_spheres && frustum.rejects(node.sphere.placed(&instance.to_world, instance.max_scale)))
        {
            continue;
        }
        let bounds = instance.projection.screen_bounds(node.bounds, window);
        let visible = if tests_rects {
            strip.unoccluded(kernels, &bounds, matches!(node.kind, BvhKind::Cluster(_)))
        } else {
            window.clone()
        };
        if visible.is_empty() {
            continue;
        }
        match &node.kind {
            &BvhKind::Split([first, second]) => {
                let depth = |index: u32| instance.projection.depth(nodes[index as usize].bounds.centre());
                let far_then_near =
                    if depth(first) <= depth(second) { [second, first] } else { [first, second] };
                stack[count..count + 2].copy_from_slice(&far_then_near);
                count += 2;
            }
            BvhKind::Cluster(cluster) => {
                triangles += cluster.triangles.len();
                let mut surface = Surface {
                    texture: &instance.textures[cluster.material],
                    material: &instance.materials[cluster.material],
                };
                if let Some(colours) = instance.colours {
                    surface.material = filtered.material(colours, cluster.material, surface);
                }
                if instance.pixel_size > 0.0 && surface.is_textured() {
                    // A whole cluster has the mip level that suits its nearest point.
                    let level = mip_level(cluster.density * instance.pixel_size / bounds.inv_depth);
                    surface.texture = surface.texture.level(level, instance.palette);
                    strip.trace.note(|notes| notes.mip_level = level as u8);
                }
                let is_wireframe = instance.shading == Shading::Wireframe;
                if let (KernelSet::Tuned(level), false) = (kernels, is_wireframe) {
                    tuned::draw_cluster(level, instance, cluster, surface, &visible, tuned, strip);
                    continue;
                }
                let draw = if is_wireframe { wire::draw } else { plain::draw_triangle };
                for index in cluster.triangles.clone() {
                    strip.trace.set_source(Source::Triangle { prop, index });
                    draw(instance, index, surface, window, strip);
                }
            }
        }
    }
    triangles
}
