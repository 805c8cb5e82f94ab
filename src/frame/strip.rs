//! The columns of a frame that one thread is drawing, with their z-buffer.
//!
//! A strip is stored column by column. A wall's column is then one run of bytes, and the tuned kernels fill a vector of
//! it at a time with byte shuffles. The price: floors, which are drawn along rows, and the finished strip must be transposed.

use std::ops::Range;

use glam::Vec3;

use crate::light::{Paint, brightness_of};
use crate::math::Rect;
use crate::palette::{Opacity, Pixel, Texel};
use crate::probe::{Overrides, Sample, Trace, TrueColour};

/// The side of the squares of pixels that the tuned kernels transpose.
pub const TILE: usize = 16;

/// The size of a cache line, in bytes.
pub const CACHE_LINE: usize = 64;

/// The colour and depth of one surface at one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// The colour, as an index into the palette.
    pub index: u8,
    /// 1 / the depth along the view axis.
    pub inv_depth: f32,
    /// The texel that gave `index`. It also says whether the fragment is a hole.
    pub texel: Texel,
    /// The colormap row that gave `index`, for the X-ray.
    pub shade: usize,
}

/// The colour of the pixels that no surface covers.
#[derive(Clone, Copy)]
pub struct Background {
    pub index: u8,
    /// That entry of the palette, in the scene's fog.
    pub pixel: Pixel,
}

/// The memory for a strip.
#[derive(Default)]
pub struct StripMemory {
    pixels: Vec<u8>,
    colours: Vec<Pixel>,
    z_buffer: Vec<f32>,
}

impl StripMemory {
    /// A strip of some `columns`, which holds whatever was drawn there last.
    pub fn strip<'a>(
        &'a mut self,
        columns: Range<usize>,
        height: usize,
        overrides: &'a Overrides,
        trace: &'a mut Trace,
    ) -> Strip<'a> {
        let pitch = Strip::pitch_for(height);
        let length = columns.len().next_multiple_of(2 * TILE) * pitch;
        Strip {
            columns,
            height,
            pitch,
            pixels: aligned(&mut self.pixels, length),
            is_true_colour: false,
            colours: aligned(&mut self.colours, length),
            z_buffer: aligned(&mut self.z_buffer, length),
            overrides,
            trace,
        }
    }

    /// The palette indices, the colours and the z-buffer of the last strip.
    pub fn planes(&mut self) -> (&mut [u8], &mut [Pixel], &mut [f32]) {
        let length = self.pixels.len() - CACHE_LINE;
        (
            aligned(&mut self.pixels, length),
            aligned(&mut self.colours, length),
            aligned(&mut self.z_buffer, length),
        )
    }
}

/// `length` elements of some `memory`, starting on a cache line. New memory is zeroed by the system when it is first
/// touched, so the colours cost nothing in a scene that never uses them.
fn aligned<T: Clone + Default>(memory: &mut Vec<T>, length: usize) -> &mut [T] {
    if memory.len() < length + CACHE_LINE {
        *memory = vec![T::default(); length + CACHE_LINE];
    }
    let padding = memory.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
    &mut memory[padding..][..length]
}

/// Some neighbouring columns of a frame, at their full height.
pub struct Strip<'a> {
    /// The strip's columns. They are counted from the left of the frame, as is every `x` here.
    pub columns: Range<usize>,
    pub height: usize,
    /// The distance from one column to the next in `pixels` and `z_buffer`.
    pub pitch: usize,
    /// Palette indices, column by column. It holds a whole number of tiles, so there may be spare columns.
    pub pixels: &'a mut [u8],
    /// Whether the picture is in `colours`. If so, `pixels` only holds texels on their way there.
    pub is_true_colour: bool,
    /// The picture in true colour, laid out like `pixels`.
    pub colours: &'a mut [Pixel],
    /// Each pixel's 1 / depth, laid out like `pixels`. The tuned kernels fill it in only where a prop may need it, and
    /// it is empty if none does.
    pub z_buffer: &'a mut [f32],
    /// The steps of drawing that switches can replace.
    pub overrides: &'a Overrides,
    /// The thread's log, clock and counts.
    pub trace: &'a mut Trace,
}

impl Strip<'_> {
    /// Padding rows at the bottom of every column.
    const OVERRUN: usize = 64;

    /// The distance between columns. It leaves room for a vector to overrun the last
    /// row, and is an odd number of cache lines, so that a row's bytes do not all map to the same cache sets.
    pub fn pitch_for(height: usize) -> usize {
        let cache_lines = (height + Self::OVERRUN).div_ceil(CACHE_LINE);
        let odd_cache_lines = cache_lines | 1;
        odd_cache_lines * CACHE_LINE
    }

    /// The same strip, for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Strip<'_> {
        Strip {
            columns: self.columns.clone(),
            pixels: self.pixels,
            colours: self.colours,
            z_buffer: self.z_buffer,
            trace: self.trace,
            ..*self
        }
    }

    /// All the pixels of the strip.
    pub fn rect(&self) -> Rect {
        Rect { columns: self.columns.clone(), rows: 0..self.height }
    }

    /// The place of column `x` in `pixels` and `z_buffer`.
    #[inline(always)]
    pub fn span_of(&self, x: usize) -> Range<usize> {
        let start = (x - self.columns.start) * self.pitch;
        start..start + self.pitch
    }

    /// One column's palette indices and 1 / depths, padding rows included.
    #[inline(always)]
    pub fn column(&mut self, x: usize) -> (&mut [u8], &mut [f32]) {
        let span = self.span_of(x);
        (&mut self.pixels[span.clone()], &mut self.z_buffer[span])
    }

    /// One column's colours and 1 / depths, padding rows included.
    #[inline(always)]
    pub fn colour_column(&mut self, x: usize) -> (&mut [Pixel], &mut [f32]) {
        let span = self.span_of(x);
        (&mut self.colours[span.clone()], &mut self.z_buffer[span])
    }

    /// One pixel's palette index and 1 / depth.
    #[inline(always)]
    pub fn pixel(&mut self, x: usize, y: usize) -> (&mut u8, &mut f32) {
        let at = self.span_of(x).start + y;
        (&mut self.pixels[at], &mut self.z_buffer[at])
    }

    /// Draws a fragment over whatever is there, even if its texel is a hole.
    pub fn write(&mut self, x: usize, y: usize, fragment: Fragment) {
        let texel = Texel { is_hole: false, ..fragment.texel };
        self.write_if(true, x, y, Fragment { texel, ..fragment });
    }

    /// Draws a fragment over whatever is there, unless its texel is a hole.
    pub fn write_unless_hole(&mut self, x: usize, y: usize, fragment: Fragment) {
        self.write_if(!fragment.texel.is_hole, x, y, fragment);
    }

    /// The z-buffer test: draws a fragment, unless it is a hole or something nearer is already there.
    pub fn z_test_and_write(&mut self, x: usize, y: usize, fragment: Fragment) {
        let (_, stored_inv_depth) = self.pixel(x, y);
        let is_nearer = fragment.inv_depth > *stored_inv_depth;
        self.write_if(is_nearer && !fragment.texel.is_hole, x, y, fragment);
    }

    /// The z-buffer test for a fragment of a prop in true colour, which has a shade for each channel.
    pub fn z_test_and_paint(
        &mut self,
        x: usize,
        y: usize,
        inv_depth: f32,
        texel: Texel,
        shades: Vec3,
        paint: &Paint,
    ) {
        let (_, stored_inv_depth) = self.pixel(x, y);
        let passes = inv_depth > *stored_inv_depth && !texel.is_hole;
        self.write_if(passes, x, y, Fragment { index: texel.number, inv_depth, texel, shade: 0 });

        let light = shades.map(brightness_of);
        if passes {
            let (colours, _) = self.colour_column(x);
            colours[y] = paint.pixel(texel.number, light, inv_depth);
        }
        if let Some(fragment) = self.trace.last_fragment_at(x, y) {
            fragment.true_colour = Some(paint.explain(texel.number, shades.min_element(), light, inv_depth));
        }
    }

    /// Stores a fragment if it `passes`. The X-ray's log, if there is one, records it either way.
    fn write_if(&mut self, passes: bool, x: usize, y: usize, fragment: Fragment) {
        let Fragment { index, inv_depth, texel, shade } = fragment;
        if passes {
            let (stored_index, stored_inv_depth) = self.pixel(x, y);
            *stored_index = index;
            *stored_inv_depth = inv_depth;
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
        log.revise(
            mark,
            if opacity.is_opaque() { None } else { Some(opacity.share()) },
            opacity.is_additive(),
            |x, y, inv_depth| passes(x, y, inv_depth, stored(x, y)),
        );
    }

    /// Tells the X-ray's log, if there is one, the colours of some rows of sky, of which `fog` is the fog's share.
    #[inline]
    pub fn log_sky(&mut self, x: usize, rows: Range<usize>, fog: f32) {
        if self.trace.log.is_none() {
            return;
        }
        for y in rows {
            let pixel = self.colours[self.span_of(x).start + y];
            if let Some(fragment) = self.trace.last_fragment_at(x, y) {
                fragment.true_colour = Some(TrueColour { pixel, shade: 0, light: [255; 3], glow: 0, fog });
            }
        }
    }

    /// One column's palette indices, padding rows included.
    #[inline(always)]
    pub fn pixels(&mut self, x: usize) -> &mut [u8] {
        let span = self.span_of(x);
        &mut self.pixels[span]
    }

    /// Gives some rows of column `x` the background's colour.
    #[inline]
    pub fn fill(&mut self, x: usize, rows: Range<usize>, background: Background) {
        let span = self.span_of(x);
        if self.is_true_colour {
            self.colours[span][rows].fill(background.pixel);
        } else {
            self.pixels[span][rows].fill(background.index);
        }
    }

    /// Clears `rect`, rounded out to whole tiles, to the `background`. Returns the rectangle that was cleared.
    pub fn clear(&mut self, rect: &Rect, background: Background) -> Rect {
        const LONG_COLUMN: usize = 512;
        if rect.is_empty() {
            return Rect::default();
        }

        // The tuned resolve reads two tiles side by side.
        let tiles = Rect { columns: round_out(&rect.columns, 2 * TILE), rows: round_out(&rect.rows, TILE) };
        let cleared = tiles.intersect(&self.rect());
        if cleared.rows.len() > (self.pitch / 2).max(LONG_COLUMN) {
            // In a strip that is larger than the cache, one fill of whole columns is faster than one for each of them.
            self.clear_places(
                self.span_of(cleared.columns.start).start..self.span_of(cleared.columns.end - 1).end,
                background,
            );
        } else {
            for x in cleared.columns.clone() {
                let top = self.span_of(x).start;
                self.clear_places(top + cleared.rows.start..top + cleared.rows.end, background);
            }
        }
        cleared
    }

    #[inline]
    fn clear_places(&mut self, places: Range<usize>, background: Background) {
        if self.is_true_colour {
            self.colours[places.clone()].fill(background.pixel);
        } else {
            self.pixels[places.clone()].fill(background.index);
        }
        if let Some(inv_depths) = self.z_buffer.get_mut(places) {
            inv_depths.fill(0.0);
        }
    }
}

/// Widens a range until both its ends are multiples of `step`.
fn round_out(range: &Range<usize>, step: usize) -> Range<usize> {
    let start = range.start / step * step;
    start..range.end.next_multiple_of(step)
}
