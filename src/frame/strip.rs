//! The columns of a frame that one thread is drawing, with their z-buffer.

use std::ops::Range;

use super::TILE;
use crate::math::Rect;
use crate::palette::{Opacity, Texel};
use crate::probe::{Overrides, Sample, Trace};

/// The colour and depth of one surface at one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Its colour, as an index into the palette.
    pub index: u8,
    /// 1 / its depth along the view axis.
    pub inv_depth: f32,
    /// The texel and the colormap row that gave `index`, for the X-ray.
    pub texel: Texel,
    pub shade: usize,
}

pub struct Strip<'a> {
    /// Counted from the left of the frame, as is every `x` here.
    pub columns: Range<usize>,
    pub height: usize,
    /// The distance from one column to the next in `pixels` and `z_buffer`.
    pub pitch: usize,
    /// Palette indices, column by column. It holds a whole number of tiles, so there may be spare columns.
    pub pixels: &'a mut [u8],
    /// Each pixel's 1 / depth, laid out like `pixels`. The tuned kernels fill it in only where a prop may need it, and
    /// it is empty if none does.
    pub z_buffer: &'a mut [f32],
    pub overrides: &'a Overrides,
    pub trace: &'a mut Trace,
}

impl Strip<'_> {
    /// Padding rows at the bottom of every column.
    const OVERRUN: usize = 32;

    /// The distance between columns. It leaves room for a vector to overrun the last
    /// row, and is an odd number of cache lines, so that a row's bytes do not all map to the same cache sets.
    pub fn pitch_for(height: usize) -> usize {
        ((height + Self::OVERRUN).div_ceil(64) | 1) * 64
    }

    /// The same strip, for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Strip<'_> {
        Strip {
            columns: self.columns.clone(),
            pixels: self.pixels,
            z_buffer: self.z_buffer,
            trace: self.trace,
            ..*self
        }
    }

    pub fn rect(&self) -> Rect {
        Rect { columns: self.columns.clone(), rows: 0..self.height }
    }

    #[inline(always)]
    pub(super) fn span_of(&self, x: usize) -> Range<usize> {
        let start = (x - self.columns.start) * self.pitch;
        start..start + self.pitch
    }

    /// One column's palette indices and 1 / depths, padding rows included.
    #[inline(always)]
    pub fn column(&mut self, x: usize) -> (&mut [u8], &mut [f32]) {
        let span = self.span_of(x);
        (&mut self.pixels[span.clone()], &mut self.z_buffer[span])
    }

    #[inline(always)]
    pub fn pixel(&mut self, x: usize, y: usize) -> (&mut u8, &mut f32) {
        let at = self.span_of(x).start + y;
        (&mut self.pixels[at], &mut self.z_buffer[at])
    }

    /// Draws a fragment over whatever is there, even if its texel is a hole.
    pub fn write(&mut self, x: usize, y: usize, fragment: Fragment) {
        self.write_if(true, x, y, Fragment { texel: Texel { is_hole: false, ..fragment.texel }, ..fragment });
    }

    pub fn write_unless_hole(&mut self, x: usize, y: usize, fragment: Fragment) {
        self.write_if(!fragment.texel.is_hole, x, y, fragment);
    }

    /// The z-buffer test: draws a fragment, unless it is a hole or something nearer is already there.
    pub fn z_test_and_write(&mut self, x: usize, y: usize, fragment: Fragment) {
        let is_nearer = fragment.inv_depth > *self.pixel(x, y).1;
        self.write_if(is_nearer && !fragment.texel.is_hole, x, y, fragment);
    }

    fn write_if(&mut self, passes: bool, x: usize, y: usize, fragment: Fragment) {
        let Fragment { index, inv_depth, texel, shade } = fragment;
        if passes {
            let (pixel, stored) = self.pixel(x, y);
            (*pixel, *stored) = (index, inv_depth);
        }
        if let Some(log) = &mut self.trace.log {
            let Texel { number, is_hole, place } = texel;
            let sample = Sample { inv_depth, place, texel: number, shade: shade as u8, index, is_hole };
            log.add_fragment(x, y, sample, passes);
        }
    }

    /// Tells the X-ray's log, if there is one, which of the fragments since a `mark` have come from off the screen into
    /// this strip. `passes` takes a fragment's column, row and 1 / depth, and the 1 / depth that is stored there.
    pub fn revise_log(
        &mut self,
        mark: usize,
        opacity: Opacity,
        mut passes: impl FnMut(usize, usize, f32, f32) -> bool,
    ) {
        let Some(log) = &mut self.trace.log else { return };
        let stored = |x: usize, y: usize| self.z_buffer[(x - self.columns.start) * self.pitch + y];
        log.revise(mark, opacity.step(), |x, y, inv_depth| passes(x, y, inv_depth, stored(x, y)));
    }

    /// Tells the X-ray's log, if there is one, the final palette indices. Outside `drawn`, they are the `background`.
    pub fn log_indices(&mut self, drawn: &Rect, background: u8) {
        let Some(log) = &mut self.trace.log else { return };
        for (at, pixel) in log.pixels.iter_mut().enumerate() {
            let (x, y) = (at % self.columns.len(), at / self.columns.len());
            let is_drawn = drawn.columns.contains(&x) && drawn.rows.contains(&y);
            pixel.index = if is_drawn { self.pixels[x * self.pitch + y] } else { background };
        }
    }

    /// One column's palette indices, padding rows included.
    #[inline(always)]
    pub fn pixels(&mut self, x: usize) -> &mut [u8] {
        let span = self.span_of(x);
        &mut self.pixels[span]
    }

    /// Clears `rect`, rounded out to whole tiles, to the `background`. Returns the rectangle that was cleared.
    pub fn clear(&mut self, rect: &Rect, background: u8) -> Rect {
        let tiles =
            |pixels: &Range<usize>, side| pixels.start / side * side..pixels.end.next_multiple_of(side);
        let cleared = if rect.is_empty() {
            Rect::default()
        } else {
            Rect { columns: tiles(&rect.columns, 2 * TILE), rows: tiles(&rect.rows, TILE) }
                .intersect(&self.rect())
        };
        for x in cleared.columns.clone() {
            let (span, rows) = (self.span_of(x), cleared.rows.clone());
            self.pixels[span.clone()][rows.clone()].fill(background);
            self.z_buffer.get_mut(span).into_iter().for_each(|column| column[rows.clone()].fill(0.0));
        }
        cleared
    }
}
