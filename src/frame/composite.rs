//! Compositing: drawing something off the screen, and then adding it to a strip through the z-buffer.
//!
//! The kernels for walls and floors have no depth test, and no kernel blends or clips by a plane. So a slab, a
//! translucent prop or a prop that is cut by a mirror is drawn by the usual kernels into an [`Offscreen`] strip. Its
//! pixels are then tested one by one. Those that are translucent are kept until `translucent.rs` blends them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::kernels::KernelSet;
use super::strip::{Strip, TILE};
use super::translucent::Translucent;
use crate::math::Rect;
use crate::palette::Opacity;

/// The memory for a second strip.
#[derive(Default)]
pub struct Offscreen {
    pixels: Vec<u8>,
    z_buffer: Vec<f32>,
    first_column: usize,
    pitch: usize,
}

impl Offscreen {
    /// A strip of some `columns`, which holds whatever was drawn there last. It shares its trace with `like`.
    pub fn strip<'a>(&'a mut self, like: &'a mut Strip, columns: Range<usize>) -> Strip<'a> {
        let Strip { height, pitch, overrides, trace, .. } = like.reborrow();
        let size = columns.len().next_multiple_of(2 * TILE) * pitch;
        if self.pixels.len() < size {
            self.pixels.resize(size, 0);
            self.z_buffer.resize(size, 0.0);
        }
        self.first_column = columns.start;
        self.pitch = pitch;
        Strip {
            columns,
            height,
            pitch,
            pixels: &mut self.pixels,
            z_buffer: &mut self.z_buffer,
            overrides,
            trace,
        }
    }

    /// The palette indices and the 1 / depths of some rows of column `x`.
    #[inline(always)]
    pub fn column(&mut self, x: usize, rows: &Range<usize>) -> (&[u8], &mut [f32]) {
        let top = (x - self.first_column) * self.pitch;
        (&self.pixels[top..][rows.clone()], &mut self.z_buffer[top..][rows.clone()])
    }
}

/// An offscreen strip, and the translucent fragments that have come from it.
#[derive(Default)]
pub struct Compositor {
    pub offscreen: Offscreen,
    pub translucent: Translucent,
    /// How many fragments the X-ray's log had at the last [`Self::begin`].
    log_mark: usize,
}

impl Compositor {
    /// Offscreen pixels are brought nearer by this factor, so that a slab which lies in a floor or a wall shows whole.
    const DEPTH_BIAS: f32 = 1.0 + 1.0 / 4096.0;

    /// An offscreen strip with the columns of `strip`. Its z-buffer is cleared within `rect`.
    pub fn begin<'a>(&'a mut self, strip: &'a mut Strip, rect: &Rect) -> Strip<'a> {
        self.log_mark = strip.trace.log_mark();
        let columns = strip.columns.clone();
        let mut offscreen = self.offscreen.strip(strip, columns);
        for x in rect.columns.clone() {
            let (_, inv_depths) = offscreen.column(x);
            inv_depths[rect.rows.clone()].fill(0.0);
        }
        offscreen
    }

    /// Adds some rows of some `columns` of the offscreen strip to `strip`, where they pass the depth test.
    ///
    /// `near_limit` gives the greatest 1 / depth that may show in a column.
    pub fn merge(
        &mut self,
        kernels: KernelSet,
        strip: &mut Strip,
        opacity: Opacity,
        columns: impl Iterator<Item = (usize, Range<usize>)>,
        near_limit: impl Fn(usize) -> f32,
    ) {
        self.revise_log(strip, opacity, &near_limit);

        let is_invisible = opacity.step() == 0;
        if is_invisible {
            return;
        }
        kernels.vectorise(
            #[inline(always)]
            || {
                for (x, rows) in columns {
                    if !rows.is_empty() {
                        self.merge_column(strip, opacity, x, rows, near_limit(x));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn merge_column(
        &mut self,
        strip: &mut Strip,
        opacity: Opacity,
        x: usize,
        rows: Range<usize>,
        near_limit: f32,
    ) {
        let (indices, inv_depths) = self.offscreen.column(x, &rows);
        let (pixels, z_buffer) = strip.column(x);
        let pixels = &mut pixels[rows.clone()];
        let z_buffer = &mut z_buffer[rows.clone()];

        // A fragment that is too near gets the depth of the sky, so that it fails the depth test.
        let clip_and_bias =
            |&inv_depth: &f32| if inv_depth <= near_limit { inv_depth * Self::DEPTH_BIAS } else { 0.0 };
        let inv_depths = inv_depths.iter().map(clip_and_bias);
        if !opacity.is_opaque() {
            self.translucent.add(x, rows, opacity, indices, inv_depths, z_buffer);
            return;
        }

        // The depth test has no branch, so that the compiler can vectorise it.
        let fragments = indices.iter().zip(inv_depths);
        for ((pixel, stored), (&index, inv_depth)) in pixels.iter_mut().zip(z_buffer).zip(fragments) {
            *pixel = select_unpredictable(inv_depth > *stored, index, *pixel);
            *stored = stored.max(inv_depth);
        }
    }

    /// Tells the X-ray's log, if there is one, which offscreen fragments [`Self::merge`] lets through.
    fn revise_log(&mut self, strip: &mut Strip, opacity: Opacity, near_limit: impl Fn(usize) -> f32) {
        strip.revise_log(self.log_mark, opacity, |x, y, inv_depth, stored| {
            let (_, inv_depths) = self.offscreen.column(x, &(y..y + 1));
            let nearest = inv_depths[0];
            let is_top = opacity.is_opaque() || inv_depth * Self::DEPTH_BIAS >= nearest;
            let passes_depth_test = nearest * Self::DEPTH_BIAS > stored;
            is_top && passes_depth_test && nearest <= near_limit(x) && opacity.step() > 0
        });
    }

    /// Adds one translucent column of a sprite or a masked wall. Those are clipped already, so they are brought near
    /// enough to pass the depth test against all that has been drawn so far.
    pub fn merge_masked(&mut self, kernels: KernelSet, strip: &mut Strip, opacity: Opacity, rect: &Rect) {
        let x = rect.columns.start;
        let rows = rect.rows.clone();
        let (_, inv_depths) = self.offscreen.column(x, &rows);
        let (_, z_buffer) = strip.column(x);
        for (inv_depth, &stored) in inv_depths.iter_mut().zip(&z_buffer[rows.clone()]) {
            let is_drawn = *inv_depth > 0.0;
            *inv_depth = if is_drawn { inv_depth.max(stored) } else { 0.0 };
        }
        self.merge(kernels, strip, opacity, [(x, rows)].into_iter(), |_| f32::INFINITY);
    }
}
