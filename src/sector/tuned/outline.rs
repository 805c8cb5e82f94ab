//! The tuned version of `rows_of`.
//!
//! The walk gives a visplane as columns, each with a top and a bottom row. Comparing one row's number with those gives
//! a bit for each column that covers it, and a span starts or ends wherever two neighbouring bits differ. Only the rows
//! that an edge passes through are looked at, so the cost is proportional to the plane's outline. Doom's counterpart is
//! `R_MakeSpans`.

use std::ops::Range;

use fearless_simd::{i16x32, prelude::*};

use crate::math::{set_bits, union};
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
    /// For each piece of the plane, whether its spans have been made.
    is_taken: Vec<bool>,
    /// For each row, the column at which its unfinished span began.
    starts: Vec<u16>,
    /// Only the first `count` of these are in use.
    extents: Vec<SpanExtent>,
    count: usize,
    /// A range that holds the rows of all spans since [`Self::fit`].
    pub rows: Range<usize>,
}

impl SpanMaker {
    /// Makes room for a strip of this size.
    pub fn fit(&mut self, width: usize, height: usize) {
        let columns = self.tops.len().max(1 + width + BAND_WIDTH);
        self.tops.resize(columns, NO_TOP);
        self.bottoms.resize(columns, 0);
        self.starts.resize(height, 0);
        self.rows = 0..0;
    }

    /// The spans of some `flats`, which have one visplane and are in order from left to right.
    #[inline(always)]
    pub fn make_spans<S: Simd>(&mut self, simd: S, pieces: &Pieces, flats: &[FlatPiece]) -> &[SpanExtent] {
        self.count = 0;
        self.is_taken.clear();
        self.is_taken.resize(flats.len(), false);
        for (index, flat) in flats.iter().enumerate() {
            if self.is_taken[index] {
                continue;
            }
            let width = self.join(pieces, &flats[index..], index);
            let left = flat.area.columns.start;
            for first in (0..=width).step_by(BAND_WIDTH - 1) {
                self.add_band(simd, first, left + first);
            }
        }
        &self.extents[..self.count]
    }

    /// Copies the rows of the first of some `flats`, and of the pieces that its spans continue into, side by side. That
    /// first is number `first` of the plane's. Returns how many columns they have.
    #[inline(always)]
    fn join(&mut self, pieces: &Pieces, flats: &[FlatPiece], first: usize) -> usize {
        /// Columns are copied this many at a time. The next piece overwrites those that are too many.
        const STRIDE: usize = 32;
        let is_taken = &mut self.is_taken[first..];
        let mut end = 1;
        let mut next = Some(0);
        while let Some(current) = next {
            let area = &flats[current].area;
            is_taken[current] = true;
            for index in (0..area.columns.len()).step_by(STRIDE) {
                let rows_of = |list: usize| &pieces.clip_rows[list + index..][..STRIDE];
                self.tops[end + index..][..STRIDE].copy_from_slice(rows_of(area.top));
                self.bottoms[end + index..][..STRIDE].copy_from_slice(rows_of(area.bottom));
            }
            end += area.columns.len();
            next = next_piece(pieces, flats, is_taken, current);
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
        self.rows = union(&self.rows, &(top as usize..bottom as usize));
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

/// The piece that starts where piece number `current` ends, in some of the same rows. A plane can show more than once in
/// a column, so that need not be the next in the list.
#[inline(always)]
fn next_piece(pieces: &Pieces, flats: &[FlatPiece], is_taken: &[bool], current: usize) -> Option<usize> {
    const MAX_TRIES: usize = 32;
    let area = &flats[current].area;
    let last = area.columns.len() - 1;
    let top = pieces.clip_rows[area.top + last];
    let bottom = pieces.clip_rows[area.bottom + last];
    for index in current + 1..flats.len().min(current + MAX_TRIES) {
        let next = &flats[index].area;
        if next.columns.start > area.columns.end {
            break;
        }
        let shares_rows = pieces.clip_rows[next.top] <= bottom && top <= pieces.clip_rows[next.bottom];
        if next.columns.start == area.columns.end && shares_rows && !is_taken[index] {
            return Some(index);
        }
    }
    None
}

#[cold]
fn grow(extents: &mut Vec<SpanExtent>) {
    extents.resize(2 * (extents.len() + BAND_WIDTH), 0);
}
