//! The tuned version of `rows_of`.
//!
//! The walk gives a visplane as columns. From one column to the next, a span ends in each row that is no longer covered,
//! and one starts in each row that is newly covered. So the cost of making spans is proportional to the plane's outline.
//! Doom's counterpart is `R_MakeSpans`.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u16x16};

use crate::math::set_bits;
use crate::sector::pieces::{FlatPiece, Pieces};

/// A part of row `y`, from column `start` up to `end`.
#[derive(Clone, Copy, Default)]
pub struct SpanExtent {
    pub y: u16,
    pub start: u16,
    pub end: u16,
}

/// The rows that a plane covers in one column, from `top` up to `bottom`.
#[derive(Clone, Copy, Default)]
struct ColumnExtent {
    top: u16,
    bottom: u16,
}

impl ColumnExtent {
    const EMPTY: Self = Self { top: 0, bottom: 0 };

    /// The rows that are not in `other`: those above it, and those below it.
    #[inline(always)]
    fn without(self, other: Self) -> [Self; 2] {
        let above = Self { top: self.top, bottom: self.bottom.min(other.top) };
        let below = Self { top: self.top.max(other.bottom), bottom: self.bottom };
        [above, below]
    }
}

/// Turns the columns of a plane into runs of rows.
#[derive(Default)]
pub struct SpanMaker {
    /// For each row, the column at which its unfinished span began. The last entry takes the writes that are not wanted.
    starts: Vec<u16>,
    /// Only the first `count` of these are in use.
    extents: Vec<SpanExtent>,
    count: usize,
}

impl SpanMaker {
    /// Makes room for a strip of this height.
    pub fn fit(&mut self, height: usize) {
        self.starts.resize(height + 2, 0);
    }

    /// The spans of some `flats`, which have one visplane and are in order from left to right.
    #[inline(always)]
    pub fn make_spans<S: Simd>(&mut self, simd: S, pieces: &Pieces, flats: &[FlatPiece]) -> &[SpanExtent] {
        let all_rows = pieces.clip_rows.as_flattened();
        let mut last_column = ColumnExtent::EMPTY;
        let mut end = 0;
        self.count = 0;
        for FlatPiece { area, .. } in flats {
            // Spans continue from one piece of a plane into the piece beside it, and into no other.
            if end != area.columns.start {
                self.move_to(end, last_column, ColumnExtent::EMPTY);
                last_column = ColumnExtent::EMPTY;
            }
            let tops = pieces.tops(area);
            let bottoms = pieces.bottoms(area);
            let width = tops.len();
            self.move_to(area.columns.start, last_column, ColumnExtent { top: tops[0], bottom: bottoms[0] });

            // Most columns are the same as the one before, and are skipped sixteen at a time.
            for first in (1..width).step_by(16) {
                // These start one column before `first`.
                let tops = &all_rows[8 * area.top + first - 1..][..17];
                let bottoms = &all_rows[8 * area.bottom + first - 1..][..17];
                let top_moves =
                    u16x16::from_slice(simd, &tops[..16]).simd_ne(u16x16::from_slice(simd, &tops[1..]));
                let bottom_moves =
                    u16x16::from_slice(simd, &bottoms[..16]).simd_ne(u16x16::from_slice(simd, &bottoms[1..]));
                let lanes_in_area = 0xffff >> (first + 16).saturating_sub(width);
                for lane in set_bits((top_moves | bottom_moves).to_bitmask() & lanes_in_area) {
                    // This lets the compiler drop the bounds checks.
                    let lane = lane % 16;
                    let before = ColumnExtent { top: tops[lane], bottom: bottoms[lane] };
                    let now = ColumnExtent { top: tops[lane + 1], bottom: bottoms[lane + 1] };
                    self.move_to(area.columns.start + first + lane, before, now);
                }
            }
            last_column = ColumnExtent { top: tops[width - 1], bottom: bottoms[width - 1] };
            end = area.columns.end;
        }
        self.move_to(end, last_column, ColumnExtent::EMPTY);
        &self.extents[..self.count]
    }

    /// Moves on to column `x`, given the plane's rows in the column before and in this one.
    ///
    /// An edge usually moves by one row or by none. So the first row of each change is handled without a branch.
    #[inline(always)]
    fn move_to(&mut self, x: usize, before: ColumnExtent, now: ColumnExtent) {
        let most_needed = self.count + self.starts.len();
        if self.extents.len() < most_needed {
            self.extents.resize(2 * most_needed, SpanExtent::default());
        }
        let starts = &mut self.starts[..];
        let extents = &mut self.extents[..];
        let x = x as u16;
        let mut count = self.count;
        for ColumnExtent { top, bottom } in before.without(now) {
            extents[count] = SpanExtent { y: top, start: starts[usize::from(top)], end: x };
            count += usize::from(top < bottom);
            for y in top + 1..bottom {
                extents[count] = SpanExtent { y, start: starts[usize::from(y)], end: x };
                count += 1;
            }
        }
        for ColumnExtent { top, bottom } in now.without(before) {
            let unwanted = starts.len() - 1;
            starts[select_unpredictable(top < bottom, top.into(), unwanted)] = x;
            if top + 1 < bottom {
                starts[top.into()..bottom.into()].fill(x);
            }
        }
        self.count = count;
    }
}
