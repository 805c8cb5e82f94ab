//! Cutting the rows of a sloped plane into spans, and drawing those.

use std::ops::Range;

use glam::DVec2;

use super::horizon::Horizon;
use crate::frame::Strip;
use crate::light::{DARKEST, DIMINISHING};
use crate::math::round_wrapping;
use crate::sector::features::mipmap::FlatMips;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::Pieces;
use crate::sector::plain::{RowRun, draw_span, rows_of};
use crate::sector::texturing::{FlatTexturing, Span};

/// A depth that is this close to the start of a band of shade is in that band. With round heights, a whole row can be at
/// that very depth, and rounding must not break it in two.
pub const BAND_TOLERANCE: f32 = 1.0 / 64.0;

/// Draws the sloped floors and ceilings. Each pixel has a depth of its own, so the spans are drawn a pixel at a time.
#[inline(never)]
pub fn draw_slopes(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
    if pieces.slopes.is_empty() {
        return;
    }
    for RowRun { visplane, y, columns } in rows_of(&pieces.slopes, pieces, strip) {
        let texturing = FlatTexturing::new(frame, visplane);
        let cutter = SpanCutter::new(frame, &texturing);
        strip.trace.set_source(texturing.source());
        cutter.cut_row(y, columns, |columns, mut span, level| {
            let texture = texturing.texture.level(level, frame.palette);
            strip.trace.note(|notes| notes.mip_level = level as u8);
            for x in columns {
                let inv_depth = cutter.horizon.inv_depth_at(x, y);
                draw_span(texture, texturing.colormap, span, y, x..x + 1, inv_depth, strip);
                span = span.advanced(1);
            }
        });
    }
}

/// `span_shade` for one pixel of a slope. It needs no table, so it can be worked out for many pixels at once.
#[inline(always)]
pub fn slope_shade(base_shade: i32, depth: f32) -> f32 {
    let band = ((depth + BAND_TOLERANCE) / 16.0).floor();
    let brighter = (DIMINISHING / 16.0 / (band + 1.0)).floor();
    (base_shade as f32 - brighter).clamp(0.0, DARKEST)
}

/// The depth up to which a flat is at least this many shades brighter than a distant one.
#[inline(always)]
fn band_edge(brighter: i32) -> f32 {
    16.0 * (DIMINISHING / 16.0 / brighter as f32).floor() - BAND_TOLERANCE
}

/// Cuts the rows of one sloped plane into spans that each have one shade and one step.
///
/// A row is divided into blocks at fixed columns, so a pixel is the same wherever a strip begins. Each block is cut
/// into equal spans, which are short enough that no texel is more than a pixel or two out of place.
pub struct SpanCutter<'a> {
    texturing: &'a FlatTexturing<'a>,
    pub horizon: Horizon,
    mips: FlatMips,
    /// The square of the longest span that is accurate enough, where 1 / depth is 1.
    squared_length: f32,
    /// The shade of every pixel, if the view is lit as if all of it were far away.
    only_shade: Option<u16>,
}

impl<'a> SpanCutter<'a> {
    const BLOCK: usize = 256;

    pub fn new(frame: &SectorFrame, texturing: &'a FlatTexturing<'a>) -> Self {
        let horizon = Horizon::new(frame, texturing.visplane.plane);
        let tolerance_in_pixels = if frame.view.width > 1000 { 2.0 } else { 1.0 };
        // The error is greatest in the middle of a span: a quarter of its length, times the relative change in depth.
        let squared_length = 4.0 * tolerance_in_pixels / horizon.change_per_column();
        let far_shade = slope_shade(texturing.base_shade, f32::INFINITY) as u16;
        let only_shade = if frame.is_distant() { Some(far_shade) } else { None };
        Self { texturing, horizon, mips: FlatMips::new(frame, texturing), squared_length, only_shade }
    }

    /// Cuts some `columns` of row `y`. It calls `draw` with the columns of each span, the span and its mip level.
    #[inline(always)]
    pub fn cut_row(&self, y: usize, columns: Range<usize>, mut draw: impl FnMut(Range<usize>, Span, usize)) {
        let last_shade = self.shade_at(columns.end - 1, y);
        let mut x = columns.start;
        let mut shade = 0;
        let mut shade_end = x;
        while x < columns.end {
            if x == shade_end {
                shade = self.shade_at(x, y);
                shade_end = self.end_of_shade(x..columns.end, y, shade, last_shade);
            }
            let block = x / Self::BLOCK * Self::BLOCK;
            let end = shade_end.min(block + Self::BLOCK);
            let length = self.span_length(block, y);
            let per_pixel = f64::from(length as i32).recip();

            // The span that holds column `x` starts at a multiple of its length, which is a power of two.
            let mut start = x & !(length - 1);
            let mut first = self.position_at(start, y);
            while x < end {
                let last = self.position_at(start + length, y);
                let step = (last - first) * per_pixel;
                let span = Span {
                    u: round_wrapping(first.x),
                    v: round_wrapping(first.y),
                    u_step: round_wrapping(step.x),
                    v_step: round_wrapping(step.y),
                    shade,
                };
                let level = self.mips.level_at(self.depth_at(start + length / 2, y));
                let next = end.min(start + length);
                draw(x..next, span.advanced((x - start) as u32), level);
                x = next;
                start += length;
                first = last;
            }
        }
    }

    #[inline(always)]
    fn depth_at(&self, x: usize, y: usize) -> f32 {
        self.horizon.inv_depth_at(x, y).recip()
    }

    #[inline(always)]
    fn shade_at(&self, x: usize, y: usize) -> u16 {
        if let Some(shade) = self.only_shade {
            return shade;
        }
        slope_shade(self.texturing.base_shade, self.depth_at(x, y)) as u16
    }

    /// Where the ray of pixel `(x, y)` hits the plane, in texture space.
    #[inline(always)]
    fn position_at(&self, x: usize, y: usize) -> DVec2 {
        let ray = self.texturing.first_ray + self.texturing.ray_step * f64::from(x as i32);
        self.texturing.eye + ray * f64::from(self.depth_at(x, y))
    }

    /// The first of some `columns` of row `y` that has another shade than the first has. `last_shade` is the last one's.
    #[inline(always)]
    fn end_of_shade(&self, columns: Range<usize>, y: usize, shade: u16, last_shade: u16) -> usize {
        if shade == last_shade {
            return columns.end;
        }
        let mut brighter = self.texturing.base_shade - i32::from(shade);
        if last_shade < shade {
            brighter += 1;
        }
        // The band ends at a known depth. Rounding can put that a column or so out, which the two loops correct.
        let estimate = self.horizon.column_at(y, band_edge(brighter).recip()).ceil() as usize;
        let mut end = estimate.clamp(columns.start + 1, columns.end - 1);
        while self.shade_at(end, y) == shade {
            end += 1;
        }
        while self.shade_at(end - 1, y) != shade {
            end -= 1;
        }
        end
    }

    /// The length of the spans of row `y` in the block that starts at column `block`.
    #[inline(always)]
    fn span_length(&self, block: usize, y: usize) -> usize {
        let at_left = self.horizon.inv_depth_at(block, y);
        let at_right = self.horizon.inv_depth_at(block + Self::BLOCK, y);
        let longest = (at_left.min(at_right) * self.squared_length).sqrt();
        1 << (longest as i32).clamp(8, Self::BLOCK as i32).ilog2()
    }
}
