//! Pixels and depth.
//!
//! A frame is drawn in vertical [`Strip`]s, which fit the cache and can be drawn by different threads. A strip holds
//! palette indices *column by column*, because walls and sprites are drawn as columns, and each is then one run of
//! bytes. While the strip is still in the cache, [`resolve()`] turns it into the rows of colours that a window needs.
//!
//! The z-buffer holds 1 / depth, which the code calls `inv_depth`. Depth is measured along the view axis. Its inverse
//! is linear across any flat surface on the screen, a larger value is nearer, and 0 is the sky.

mod canvas;
mod composite;
mod framebuffer;
mod kernels;
mod occlusion;
mod picture;
mod resolve;
mod runs;
mod settings;
mod strip;
mod translucent;
pub(crate) mod tuned;

use crate::math::tuned::dispatch;

pub use canvas::Canvas;
pub(crate) use composite::{Compositor, Offscreen};
pub use framebuffer::{Frame, SizeError};
pub(crate) use kernels::KernelSet;
pub use picture::Picture;
pub(crate) use resolve::ResolveTarget;
pub(crate) use settings::RenderSettings;
pub(crate) use strip::{Fragment, Strip, TILE};

/// Turns a strip's palette indices into colours.
#[inline(never)]
pub(crate) fn resolve(kernels: KernelSet, strip: &mut Strip, target: ResolveTarget) {
    match kernels {
        KernelSet::Plain => resolve::resolve_plain(strip, target),
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::resolve_tuned(simd, strip, target))
        }
    }
}
