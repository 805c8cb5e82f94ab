//! Compositing: drawing something off the screen, and then adding it to a strip through the z-buffer.
//!
//! The kernels for walls and floors have no depth test, and no kernel blends or clips by a plane. So a slab, anything
//! translucent, or a prop that is cut by a mirror, is drawn by the usual kernels into a second strip. Its pixels are
//! then tested one by one. Those that are translucent are kept until `translucent.rs` blends them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::kernels::KernelSet;
use super::strip::{Strip, StripMemory};
use super::translucent::Translucent;
use crate::math::{Rect, greater};
use crate::palette::Opacity;

/// Offscreen pixels are brought nearer by this factor, so that a slab which lies in a floor or a wall shows whole.
const DEPTH_BIAS: f32 = 1.0 + 1.0 / 4096.0;

/// An offscreen strip, and the translucent fragments that have come from it.
#[derive(Default)]
pub struct Compositor {
    offscreen: StripMemory,
    pub translucent: Translucent,
    /// How many fragments the X-ray's log had at the last [`Self::mark_log`].
    log_mark: usize,
}

impl Compositor {
    /// An offscreen strip with the columns of `strip`, for something that has this opacity. Its z-buffer is cleared within
    /// `rect`. What is translucent is always drawn in true colour.
    pub fn begin<'a>(&'a mut self, strip: &'a mut Strip, opacity: Opacity, rect: &Rect) -> Strip<'a> {
        self.mark_log(strip);
        let is_true_colour = strip.is_true_colour || !opacity.is_opaque();
        let mut offscreen = Strip { is_true_colour, ..self.offscreen(strip) };
        for x in rect.columns.clone() {
            let (_, inv_depths) = offscreen.column(x);
            inv_depths[rect.rows.clone()].fill(0.0);
        }
        offscreen
    }

    /// Notes that the fragments which the X-ray logs from now on are off the screen.
    pub fn mark_log(&mut self, strip: &Strip) {
        self.log_mark = strip.trace.log_mark();
    }

    /// The offscreen strip, as it was left.
    #[inline]
    pub fn offscreen<'a>(&'a mut self, strip: &'a mut Strip) -> Strip<'a> {
        self.offscreen.strip(strip.columns.clone(), strip.height, strip.overrides, strip.trace)
    }

    /// Adds some rows of some `columns` of the offscreen strip to `strip`, where they pass the depth test.
    ///
    /// `near_limit` gives the greatest 1 / depth that may show in a column.
    #[inline(never)]
    pub fn merge(
        &mut self,
        kernels: KernelSet,
        strip: &mut Strip,
        opacity: Opacity,
        columns: &mut dyn Iterator<Item = (usize, Range<usize>)>,
        near_limit: &dyn Fn(usize) -> f32,
    ) {
        let (indices, colours, offscreen_depths) = self.offscreen.planes();
        let left = strip.columns.start;
        let pitch = strip.pitch;
        strip.revise_log(self.log_mark, opacity, |x, y, inv_depth, stored| {
            let nearest = offscreen_depths[(x - left) * pitch + y];
            let is_top = opacity.is_opaque() || inv_depth * DEPTH_BIAS >= nearest;
            is_top && nearest * DEPTH_BIAS > stored && nearest <= near_limit(x) && opacity.share() > 0.0
        });

        kernels.vectorise(
            #[inline(always)]
            || {
                for (x, rows) in columns {
                    if rows.is_empty() {
                        continue;
                    }
                    let top = strip.span_of(x).start;
                    let places = top + rows.start..top + rows.end;
                    let limit = near_limit(x);
                    let inv_depths = &mut offscreen_depths[places.clone()];
                    for inv_depth in &mut *inv_depths {
                        // A fragment that is too near gets the depth of the sky, so that it fails the depth test.
                        *inv_depth = if *inv_depth <= limit { *inv_depth * DEPTH_BIAS } else { 0.0 };
                    }

                    if !opacity.is_opaque() {
                        self.translucent.add(places, opacity, colours, offscreen_depths, strip.z_buffer);
                        continue;
                    }
                    let z_buffer = &mut strip.z_buffer[places.clone()];
                    if strip.is_true_colour {
                        keep_nearer(
                            &colours[places.clone()],
                            inv_depths,
                            &mut strip.colours[places],
                            z_buffer,
                        );
                    } else {
                        keep_nearer(
                            &indices[places.clone()],
                            inv_depths,
                            &mut strip.pixels[places],
                            z_buffer,
                        );
                    }
                }
            },
        );
    }

    /// Adds a translucent sprite or masked wall, which has one 1 / depth in each of its `columns`. It is clipped already,
    /// so it is brought near enough to pass the depth test against all that has been drawn so far.
    pub fn merge_masked(
        &mut self,
        kernels: KernelSet,
        strip: &mut Strip,
        opacity: Opacity,
        columns: impl Iterator<Item = (usize, Range<usize>, f32)>,
    ) {
        strip.revise_log(self.log_mark, opacity, |_, _, _, _| opacity.share() > 0.0);
        let (_, colours, offscreen_depths) = self.offscreen.planes();
        kernels.vectorise(
            #[inline(always)]
            || {
                for (x, rows, inv_depth) in columns {
                    let top = strip.span_of(x).start;
                    let places = top + rows.start..top + rows.end;
                    let stored = &strip.z_buffer[places.clone()];
                    for (raised, &stored) in offscreen_depths[places.clone()].iter_mut().zip(stored) {
                        *raised = greater(inv_depth, stored) * DEPTH_BIAS;
                    }
                    self.translucent.add(places, opacity, colours, offscreen_depths, strip.z_buffer);
                }
            },
        );
    }
}

/// The depth test, for palette indices or for colours. It has no branch, so that the compiler can vectorise it.
#[inline(always)]
fn keep_nearer<T: Copy>(fragments: &[T], inv_depths: &[f32], pixels: &mut [T], z_buffer: &mut [f32]) {
    for ((pixel, stored), (&fragment, &inv_depth)) in
        pixels.iter_mut().zip(z_buffer).zip(fragments.iter().zip(inv_depths))
    {
        *pixel = select_unpredictable(inv_depth > *stored, fragment, *pixel);
        *stored = greater(inv_depth, *stored);
    }
}
