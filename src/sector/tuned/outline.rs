//! The tuned version of `rows_of`.
//!
//! The walk gives a visplane as columns, each with a top and a bottom row. Comparing one row's number with those gives
//! a bit for each column that covers it, and a span starts or ends wherever two neighbouring bits differ. Only the rows
//! that an edge passes through are looked at, so the cost is proportional to the plane's outline. Doom's counterpart is
//! `R_MakeSpans`.

use std::ops::Range;

use fearless_simd::{i16x32, prelude::*};

use crate::math::set_bits;
use crate::sector::pieces::{FlatPiece, Pieces};

/// How many columns are compared at once. The first of them is the last of the band before.
const BAND_WIDTH: usize = 64;

/// The top of a column that the plane is not in. Its bottom is 0.
const NO_TOP: u16 = i16::MAX as u16;

/// A part of row `y`, from column `start` up to `end`.
///
/// The three are packed into one word, from the low bits up, so that one vector can load eight extents.
pub type SpanExtent = u64;

#[inline(always)]
pub fn pack_extent(y: usize, columns: Range<usize>) -> SpanExtent {
    (columns.end as u64) << 32 | (columns.start as u64) << 16 | y as u64
}

/// The row and the columns of an extent.
#[inline(always)]
pub fn unpack_extent(extent: SpanExtent) -> (usize, Range<usize>) {
    let field = |shift: u32| usize::from((extent >> shift) as u16);
    (field(0), field(16)..field(32))
}

/// Turns the columns of a plane into runs of rows.
#[derive(Default)]
pub struct SpanMaker {
    /// The first row in each column of some neighbouring pieces. Empty columns come before and after those.
    tops: Vec<u16>,
    /// The row after the last in each of the same columns.
    bottoms: Vec<u16>,
    /// For each row, the column at which its unfinished span began.
    starts: Vec<u16>,
    /// Only the first `count` of these are in use.
    extents: Vec<SpanExtent>,
    count: usize,
}

impl SpanMaker {
    /// Makes room for a strip of this size.
    pub fn fit(&mut self, width: usize, height: usize) {
        let columns = self.tops.len().max(1 + width + BAND_WIDTH);
        self.tops.resize(columns, NO_TOP);
        self.bottoms.resize(columns, 0);
        self.starts.resize(height, 0);
    }

    /// The spans of some `flats`, which have one visplane and are in order from left to right.
    #[inline(always)]
    pub fn make_spans<S: Simd>(&mut self, simd: S, pieces: &Pieces, flats: &[FlatPiece]) -> &[SpanExtent] {
        self.count = 0;
        // Spans continue from one piece of a plane into the piece beside it, and into no other.
        for neighbours in flats.chunk_by(|a, b| a.area.columns.end == b.area.columns.start) {
            let width = self.join(pieces, neighbours);
            let left = neighbours[0].area.columns.start;
            for first in (0..=width).step_by(BAND_WIDTH - 1) {
                self.add_band(simd, first, left + first);
            }
        }
        &self.extents[..self.count]
    }

    /// Copies the rows of some `neighbours` side by side, and returns how many columns they have.
    #[inline(always)]
    fn join(&mut self, pieces: &Pieces, neighbours: &[FlatPiece]) -> usize {
        /// Columns are copied this many at a time. The next piece overwrites those that are too many.
        const STRIDE: usize = 32;
        let mut end = 1;
        for FlatPiece { area, .. } in neighbours {
            for index in (0..area.columns.len()).step_by(STRIDE) {
                let rows_of = |list: usize| &pieces.clip_rows[list + index..][..STRIDE];
                self.tops[end + index..][..STRIDE].copy_from_slice(rows_of(area.top));
                self.bottoms[end + index..][..STRIDE].copy_from_slice(rows_of(area.bottom));
            }
            end += area.columns.len();
        }
        self.tops[end..][..BAND_WIDTH].fill(NO_TOP);
        self.bottoms[end..][..BAND_WIDTH].fill(0);
        end - 1
    }

    /// Starts and ends the spans in the band from entry `first` of the joined rows. Its second column is column `x`.
    #[inline(always)]
    fn add_band<S: Simd>(&mut self, simd: S, first: usize, x: usize) {
        let [left_tops, left_bottoms] = self.load_columns(simd, first);
        let [right_tops, right_bottoms] = self.load_columns(simd, first + BAND_WIDTH / 2);
        let top = left_tops.min(right_tops).reduce_min();
        let bottom = left_bottoms.max(right_bottoms).reduce_max();
        // No edge passes through the rows from the lowest top to the highest bottom.
        let full_from = left_tops.max(right_tops).reduce_max().min(bottom);
        let full_to = left_bottoms.min(right_bottoms).reduce_min().max(full_from);

        let starts = &mut self.starts[..];
        let mut count = self.count;
        for rows in [top..full_from, full_to..bottom] {
            for y in rows {
                if self.extents.len() < count + BAND_WIDTH {
                    grow(&mut self.extents);
                }
                let in_left = (left_tops.simd_le(y) & left_bottoms.simd_gt(y)).to_bitmask();
                let in_right = (right_tops.simd_le(y) & right_bottoms.simd_gt(y)).to_bitmask();
                let is_covered = in_left | in_right << 32;
                let changes = (is_covered ^ is_covered >> 1) & u64::MAX >> 1;

                // Each change is written down as the end of a span, but is counted only if it is one.
                let extents = &mut self.extents[..];
                let start = &mut starts[y as usize];
                for lane in set_bits(changes) {
                    extents[count] = pack_extent(y as usize, usize::from(*start)..x + lane);
                    count += (is_covered >> lane & 1) as usize;
                    *start = (x + lane) as u16;
                }
            }
        }
        self.count = count;
    }

    /// The tops and the bottoms of half a band. Rows are under 2¹⁵, so they can be compared as signed numbers, which all
    /// SIMD instruction sets can do.
    #[inline(always)]
    fn load_columns<S: Simd>(&self, simd: S, first: usize) -> [i16x32<S>; 2] {
        let tops = i16x32::from_slice(simd, bytemuck::cast_slice(&self.tops[first..][..32]));
        let bottoms = i16x32::from_slice(simd, bytemuck::cast_slice(&self.bottoms[first..][..32]));
        let has_rows = tops.simd_lt(bottoms);
        [has_rows.select(tops, i16x32::splat(simd, NO_TOP as i16)), bottoms & has_rows.to_vector()]
    }
}

#[cold]
fn grow(extents: &mut Vec<SpanExtent>) {
    extents.resize(2 * (extents.len() + BAND_WIDTH), 0);
}
