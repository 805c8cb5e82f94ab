//! Triangle meshes, lit at their vertices. Start with [`plain`], which is the whole rasteriser.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Transforms, lights, clips, rasterises and shades one triangle |
//! | [`instance`], [`triangle`], [`material`] | The data that it works on |
//! | [`flags`], [`wrap`] | What a material has besides its texture |
//! | [`clusters`] | Hands it the triangles that may show |
//! | [`soup`] | A mesh as a loader makes it |
//! | [`model`], [`build`] | A mesh as it is stored: clusters of triangles in a bounding volume hierarchy (BVH) |
//! | [`walk`] | Walks the BVH from near to far, and culls it |
//! | [`animation`], [`posed`] | Skinning, morph targets and clips; a mesh in the shape that they give it |
//! | [`wire`] | Wireframe |
//! | [`search`] | Finds triangles for ray casts and collision |
//! | [`tuned`] | The same picture, faster |

pub(crate) mod animation;
mod build;
mod clusters;
mod flags;
mod instance;
mod material;
mod model;
mod plain;
mod posed;
mod search;
mod soup;
#[cfg(test)]
mod tests;
mod triangle;
pub(crate) mod tuned;
mod walk;
mod wire;
mod wrap;

pub(crate) use flags::MaterialFlags;
pub use instance::Shading;
pub(crate) use instance::{MeshInstance, Pass};
pub(crate) use material::Material;
pub(crate) use model::Mesh;
pub use plain::covers;
pub(crate) use posed::PosedMesh;
pub(crate) use soup::{Face, Soup};
pub(crate) use wrap::Wrap;

use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::view::Frustum;
use clusters::MeshDraw;

/// Draws prop number `prop` within `window`, and returns the number of triangles whose vertices were transformed.
///
/// `frustum` encloses only the strip's columns.
#[inline(never)]
pub(crate) fn draw_mesh(
    kernels: KernelSet,
    prop: usize,
    instance: &MeshInstance,
    frustum: &Frustum,
    window: &Rect,
    buffers: &mut tuned::ClusterBuffers,
    strip: &mut Strip,
) -> usize {
    let draw = MeshDraw { prop, instance, frustum, window };
    match kernels {
        KernelSet::Tuned(level) if instance.shading != Shading::Wireframe => {
            tuned::draw_clusters(level, &draw, buffers, strip)
        }
        _ => clusters::draw_clusters(&draw, strip),
    }
}
