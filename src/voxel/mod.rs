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

pub(crate) use builder::OctreeBuilder;
pub(crate) use instance::VoxelInstance;
pub use plain::{VoxelHit, ray_aabb};
pub use volume::{Volume, VolumeError};

use crate::frame::{KernelSet, Strip};
use crate::probe::SwitchId;
use crate::view::ScreenBounds;
use dda::Grid;
use plain::VoxelRay;

/// Draws an instance of `volume` within its `bounds` on the screen.
#[inline(never)]
pub(crate) fn draw_voxels(
    kernels: KernelSet,
    volume: &Volume,
    instance: &VoxelInstance,
    bounds: &ScreenBounds,
    buffers: &mut tuned::VoxelBuffers,
    strip: &mut Strip,
) {
    if let KernelSet::Tuned(level) = kernels {
        tuned::draw(level, instance, &volume.chunks, bounds, buffers, strip);
    } else if strip.overrides.is_flipped(SwitchId::Voxels)
        && let Some(grid) = volume.grid.get_or_init(|| Grid::new(&volume.tree))
    {
        plain::draw(instance, &bounds.rect, strip, |ray, tree| grid.cast(ray, tree));
    } else {
        plain::draw(instance, &bounds.rect, strip, VoxelRay::cast);
    }
}
