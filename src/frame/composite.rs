//! Compositing: drawing something off the screen, and then adding it to a strip through the z-buffer.
//!
//! The kernels for walls and floors have no depth test, and no kernel blends or clips by a plane. So a slab, anything
//! translucent, or a prop that is cut by a mirror, is drawn by the usual kernels into a second strip. Its pixels are
//! then tested one by one. Those that are translucent are kept until `translucent.rs` blends them.

use std::collections::HashMap;
use std::hint::select_unpredictable;

use super::fragments::{DEPTH_BIAS, OffscreenColumn};
use super::kernels::KernelSet;
use super::strip::{Strip, StripMemory};
use super::translucent::Translucent;
use crate::math::{Rect, greater};
use crate::palette::{Opacity, Pixel};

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

    /// The palette indices, the colours and the z-buffer of the offscreen strip.
    pub fn planes(&mut self) -> (&mut [u8], &mut [Pixel], &mut [f32]) {
        self.offscreen.planes()
    }

    /// Adds some `columns` of the offscreen strip to `strip`, where they pass the depth test.
    #[inline(never)]
    pub fn merge(
        &mut self,
        kernels: KernelSet,
        strip: &mut Strip,
        opacity: Opacity,
        columns: &mut dyn Iterator<Item = OffscreenColumn>,
    ) {
        if strip.trace.log.is_some() {
            let columns: Vec<OffscreenColumn> = columns.collect();
            self.revise_log(strip, opacity, &columns);
            self.merge_columns(kernels, strip, opacity, &mut columns.into_iter());
        } else {
            self.merge_columns(kernels, strip, opacity, columns);
        }
    }

    fn merge_columns(
        &mut self,
        kernels: KernelSet,
        strip: &mut Strip,
        opacity: Opacity,
        columns: &mut dyn Iterator<Item = OffscreenColumn>,
    ) {
        let (indices, colours, inv_depths) = self.offscreen.planes();
        let columns = columns.filter(|column| !column.rows.is_empty());
        if !opacity.is_opaque() {
            for column in columns {
                self.translucent.add(kernels, &column, colours, inv_depths, strip);
            }
            return;
        }
        kernels.vectorise(
            #[inline(always)]
            || {
                for column in columns {
                    let top = strip.span_of(column.x).start;
                    let places = top + column.rows.start..top + column.rows.end;
                    let inv_depths = &inv_depths[places.clone()];
                    let z_buffer = &mut strip.z_buffer[places.clone()];
                    if strip.is_true_colour {
                        keep_nearer(
                            &column,
                            &colours[places.clone()],
                            inv_depths,
                            &mut strip.colours[places],
                            z_buffer,
                        );
                    } else {
                        keep_nearer(
                            &column,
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

    /// Tells the X-ray's log which offscreen fragments [`Self::merge`] lets through.
    fn revise_log(&mut self, strip: &mut Strip, opacity: Opacity, columns: &[OffscreenColumn]) {
        let (_, _, inv_depths) = self.offscreen.planes();
        let by_x: HashMap<usize, &OffscreenColumn> =
            columns.iter().map(|column| (column.x, column)).collect();
        let left = strip.columns.start;
        let pitch = strip.pitch;
        strip.revise_log(self.log_mark, opacity, |x, y, inv_depth, stored| {
            let nearest = inv_depths[(x - left) * pitch + y];
            let is_top = opacity.is_opaque() || inv_depth * DEPTH_BIAS >= nearest;
            is_top
                && by_x.get(&x).is_some_and(|column| column.tested(nearest) > stored)
                && opacity.share() > 0.0
        });
    }
}

/// The depth test, for palette indices or for colours. It has no branch, so that the compiler can vectorise it.
#[inline(always)]
fn keep_nearer<T: Copy>(
    column: &OffscreenColumn,
    fragments: &[T],
    inv_depths: &[f32],
    pixels: &mut [T],
    z_buffer: &mut [f32],
) {
    let drawn = fragments.iter().zip(inv_depths);
    for ((pixel, stored), (&fragment, &inv_depth)) in pixels.iter_mut().zip(z_buffer).zip(drawn) {
        let inv_depth = column.tested(inv_depth);
        *pixel = select_unpredictable(inv_depth > *stored, fragment, *pixel);
        *stored = greater(inv_depth, *stored);
    }
}
