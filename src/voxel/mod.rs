//! Voxel models, ray-cast through an octree. Start with [`plain`], which is the whole ray caster.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Casts a ray for every pixel, and lights what it hits |
//! | [`instance`] | A model's rays and light in one frame |
//! | [`octree`], [`brick`] | How the tree is stored |
//! | [`edit`], [`builder`] | Changes a tree in place, and builds one from a list of voxels |
//! | [`volume`] | The public type: a tree and its colours |
//! | [`coarse`] | Smaller copies, for far away |
//! | [`dda`] | Ray casting without a tree, to compare with |
//! | [`tuned`] | The same picture, faster |

mod brick;
mod builder;
mod coarse;
mod dda;
mod edit;
mod instance;
mod octree;
mod plain;
#[cfg(test)]
mod tests;
pub(crate) mod tuned;
mod volume;

use crate::math::tuned::dispatch;

pub(crate) use builder::Builder;
pub(crate) use instance::Instance;
pub use plain::VoxelHit;
pub use plain::ray_aabb;
pub use volume::{Volume, VolumeError};

use crate::frame::{KernelSet, Strip};
use crate::probe::SwitchId;
use crate::view::ScreenBounds;

/// Draws an instance of `volume` within its `bounds` on the screen.
#[inline(never)]
pub(crate) fn draw_voxels(
    kernels: KernelSet,
    volume: &Volume,
    instance: &Instance,
    bounds: &ScreenBounds,
    buffers: &mut tuned::Buffers,
    strip: &mut Strip,
) {
    if let KernelSet::Tuned(level) = kernels {
        dispatch!(level, simd => tuned::draw(simd, instance, &volume.faces, bounds, buffers, strip));
    } else if strip.overrides.is_flipped(SwitchId::Voxels)
        && let Some(grid) = volume.grid.get_or_init(|| dda::Grid::new(&volume.tree))
    {
        plain::draw(instance, &bounds.rect, strip, |ray, tree| grid.cast(ray, tree));
    } else {
        plain::draw(instance, &bounds.rect, strip, plain::Ray::cast);
    }
}
