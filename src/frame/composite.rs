//! Compositing: drawing something off the screen, and then adding it to a strip through the z-buffer.
//!
//! The kernels for walls and floors have no depth test, and no kernel blends or clips by a plane. So a slab, a
//! translucent prop or a prop that is cut by a mirror is drawn by the usual kernels into an [`Offscreen`] strip. Its
//! pixels are then tested one by one. Those that are translucent are kept until `translucent.rs` blends them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::translucent::Translucent;
use super::{KernelSet, Strip, TILE};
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
        self.pixels.resize(self.pixels.len().max(columns.len().next_multiple_of(2 * TILE) * pitch), 0);
        self.z_buffer.resize(self.pixels.len(), 0.0);
        (self.first_column, self.pitch) = (columns.start, pitch);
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
        rect.columns.clone().for_each(|x| offscreen.column(x).1[rect.rows.clone()].fill(0.0));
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
        strip.revise_log(self.log_mark, opacity, |x, y, inv_depth, stored| {
            let nearest = self.offscreen.column(x, &(y..y + 1)).1[0];
            let is_top = opacity.is_opaque() || inv_depth * Self::DEPTH_BIAS >= nearest;
            is_top && nearest * Self::DEPTH_BIAS > stored && nearest <= near_limit(x) && opacity.step() > 0
        });
        kernels.vectorise(
            #[inline(always)]
            || {
                for (x, rows) in columns.filter(|(_, rows)| !rows.is_empty() && opacity.step() > 0) {
                    let ((indices, inv_depths), limit) = (self.offscreen.column(x, &rows), near_limit(x));
                    let (pixels, z_buffer) = strip.column(x);
                    let (pixels, z_buffer) = (&mut pixels[rows.clone()], &mut z_buffer[rows.clone()]);
                    let inv_depths =
                        inv_depths.iter().map(|&own| if own <= limit { own * Self::DEPTH_BIAS } else { 0.0 });
                    if !opacity.is_opaque() {
                        self.translucent.add(x, rows, opacity, indices, inv_depths, z_buffer);
                        continue;
                    }
                    for ((pixel, stored), (&index, inv_depth)) in
                        pixels.iter_mut().zip(z_buffer).zip(indices.iter().zip(inv_depths))
                    {
                        *pixel = select_unpredictable(inv_depth > *stored, index, *pixel);
                        *stored = stored.max(inv_depth);
                    }
                }
            },
        );
    }

    /// Adds one translucent column of a sprite or a fence. Those are clipped already, so they pass any depth test so far.
    pub fn merge_masked(&mut self, kernels: KernelSet, strip: &mut Strip, opacity: Opacity, rect: &Rect) {
        let (x, rows) = (rect.columns.start, rect.rows.clone());
        for (own, stored) in
            self.offscreen.column(x, &rows).1.iter_mut().zip(&strip.column(x).1[rows.clone()])
        {
            *own = if *own > 0.0 { own.max(*stored) } else { 0.0 };
        }
        self.merge(kernels, strip, opacity, [(x, rows)].into_iter(), |_| f32::INFINITY);
    }
}
