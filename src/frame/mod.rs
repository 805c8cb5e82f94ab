//! Pixels and depth.
//!
//! A frame is drawn in vertical [`Strip`]s, which fit the cache and can be drawn by different threads. A strip holds
//! palette indices *column by column*, because walls and sprites are drawn as columns, and each is then one run of
//! bytes. While the strip is still in the cache, [`resolve()`] turns it into the rows of colours that a window needs.
//!
//! Point lights, tints, fog and translucency need more than 256 colours. A strip that has any is in **true colour**, and
//! holds a red, a green and a blue for each pixel, in the same order.
//!
//! The z-buffer holds 1 / depth, which the code calls `inv_depth`. Depth is measured along the view axis. Its inverse
//! is linear across any flat surface on the screen, a larger value is nearer, and 0 is the sky.

mod canvas;
mod composite;
mod font;
mod fragments;
mod framebuffer;
mod kernels;
mod occlusion;
mod picture;
mod resolve;
mod settings;
mod strip;
mod translucent;
pub(crate) mod tuned;

use crate::math::Rect;
use crate::math::tuned::dispatch;
use crate::palette::Palette;

pub use canvas::Canvas;
pub(crate) use composite::Compositor;
pub use font::Font;
pub(crate) use fragments::{DEPTH_BIAS, OffscreenColumn};
pub use framebuffer::{Frame, SizeError};
pub(crate) use kernels::KernelSet;
pub use picture::Picture;
pub(crate) use resolve::ResolveTarget;
pub(crate) use settings::RenderSettings;
pub(crate) use strip::{Background, Fragment, Strip, StripMemory, TILE};

/// Puts a strip into true colour, unless it is so already. Only the palette indices within `drawn` are looked up.
#[inline(never)]
pub(crate) fn expand(kernels: KernelSet, strip: &mut Strip, drawn: &Rect, palette: &Palette) {
    if strip.is_true_colour {
        return;
    }
    strip.is_true_colour = true;
    if let KernelSet::Tuned(level) = kernels {
        dispatch!(level, simd => tuned::expand_tuned(simd, strip, drawn, palette));
        return;
    }
    for x in drawn.columns.clone() {
        for y in drawn.rows.clone() {
            let place = strip.span_of(x).start + y;
            strip.colours[place] = palette.table.pixels[usize::from(strip.pixels[place])];
        }
    }
}

/// Turns a strip's columns into the frame's rows.
#[inline(never)]
pub(crate) fn resolve(kernels: KernelSet, strip: &Strip, target: ResolveTarget) {
    match kernels {
        KernelSet::Plain => resolve::resolve_plain(strip, target),
        KernelSet::Tuned(level) if strip.is_true_colour => {
            dispatch!(level, simd => tuned::resolve_colours(simd, strip, target))
        }
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::resolve_indices(simd, strip, target))
        }
    }
}
