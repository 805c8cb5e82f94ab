//! Drawsegs: the walls that the walk crossed, and the rows that each left open. Sprites are clipped by them.

use std::ops::Range;

use super::frame::SectorFrame;
use super::setup::WallSetup;
use crate::frame::Strip;
use crate::map::WallId;
use crate::math::Rect;
use crate::portal::{ProjectedWall, SectorPair};
use crate::probe::Crossing;

/// A wall that the rays of some neighbouring columns crossed.
pub struct DrawSeg {
    pub wall: WallId,
    pub sectors: SectorPair,
    pub setup: WallSetup,
    /// The rows that it left open.
    pub window: ColumnRange,
}

/// An index into [`DrawSegs::clip_rows`], at which a list of one row number per column starts.
pub type ClipRows = usize;

/// Some neighbouring columns, and a range of rows in each.
#[derive(Clone, Debug)]
pub struct ColumnRange {
    pub columns: Range<usize>,
    pub top: ClipRows,
    pub bottom: ClipRows,
}

#[derive(Default)]
pub struct DrawSegs {
    /// The drawsegs of any one column are in order from near to far.
    pub list: Vec<DrawSeg>,
    /// Row numbers, in blocks of eight columns so that the tuned walk can use SIMD. Doom's name is `openings`.
    pub clip_rows: Vec<[u16; 8]>,
    /// The strip's columns.
    columns: Range<usize>,
    /// The cache of [`Self::closing_inv_depths`]. It is empty until the first call.
    closing_inv_depths: Vec<f32>,
}

impl DrawSegs {
    pub fn clear(&mut self, columns: Range<usize>) {
        self.list.clear();
        self.clip_rows.clear();
        self.closing_inv_depths.clear();
        self.columns = columns;
    }

    /// Adds a drawseg that is one column wide.
    pub fn push_column(
        &mut self,
        wall: WallId,
        sectors: SectorPair,
        setup: WallSetup,
        x: usize,
        window: &Range<u16>,
    ) {
        let [top, bottom] = [window.start, window.end].map(|row| self.push_rows([row].into_iter()));
        let window = ColumnRange { columns: x..x + 1, top, bottom };
        self.list.push(DrawSeg { wall, sectors, setup, window });
    }

    /// Adds a list with a row number for each of some columns.
    #[inline(always)]
    pub fn push_rows(&mut self, rows: impl ExactSizeIterator<Item = u16>) -> ClipRows {
        let first = self.clip_rows.len();
        self.clip_rows.resize(first + rows.len().div_ceil(8), [0; 8]);
        self.clip_rows[first..].as_flattened_mut().iter_mut().zip(rows).for_each(|(entry, row)| *entry = row);
        first
    }

    /// Call this after the last list, so that a vector can overrun it.
    pub fn pad(&mut self) {
        self.clip_rows.extend([[0; 8]; 2]);
    }

    /// The top and the bottom rows of a range's columns.
    #[inline(always)]
    pub fn ends(&self, range: &ColumnRange) -> [&[u16]; 2] {
        let rows = |start: ClipRows| &self.clip_rows[start..].as_flattened()[..range.columns.len()];
        [rows(range.top), rows(range.bottom)]
    }

    /// The smallest rectangle that holds the ends of all of a range's columns.
    #[inline(always)]
    pub fn bounds(&self, range: &ColumnRange) -> Rect {
        let [tops, bottoms] = self.ends(range).map(|rows| rows.iter().copied());
        let rows = tops.fold(u16::MAX, u16::min).into()..bottoms.fold(0, u16::max).into();
        Rect { columns: range.columns.clone(), rows }
    }

    /// Each column of a range with its rows, which may be empty.
    #[inline(always)]
    pub fn rows(&self, range: &ColumnRange) -> impl Iterator<Item = (usize, Range<usize>)> {
        let [tops, bottoms] = self.ends(range);
        range.columns.clone().zip(tops.iter().zip(bottoms).map(|(&top, &bottom)| top.into()..bottom.into()))
    }

    #[inline(always)]
    pub fn rows_at(&self, range: &ColumnRange, x: usize) -> Range<usize> {
        let ([tops, bottoms], index) = (self.ends(range), x - range.columns.start);
        tops[index].into()..bottoms[index].into()
    }

    /// For each of `columns`, 1 / depth of the wall that closed its window. That is 0 if no wall did.
    pub fn closing_inv_depths(&mut self, frame: &SectorFrame, columns: Range<usize>) -> &[f32] {
        let (view, left) = (frame.view, self.columns.start);
        if self.closing_inv_depths.is_empty() {
            let mut all = std::mem::take(&mut self.closing_inv_depths);
            all.extend(self.columns.clone().map(|x| if frame.window(x).is_empty() { f32::MAX } else { 0.0 }));
            for DrawSeg { setup, window, .. } in &self.list {
                for ((x, rows), closing) in self.rows(window).zip(&mut all[window.columns.start - left..]) {
                    *closing = if rows.is_empty() { setup.inv_depth.at(view.column_offset(x)) } else { 0.0 };
                }
            }
            self.closing_inv_depths = all;
        }
        &self.closing_inv_depths[columns.start - left..columns.end - left]
    }
}

/// Tells the X-ray's log, if there is one, that column `x` has crossed a wall.
pub fn log_crossing(
    frame: &SectorFrame,
    strip: &mut Strip,
    wall: &ProjectedWall,
    sectors: SectorPair,
    x: usize,
    window: &Range<u16>,
) {
    let Some(log) = &mut strip.trace.log else { return };
    log.add_crossing(Crossing {
        line: wall.id.line(),
        front: sectors.front.sector as usize,
        back: sectors.back.map(|back| back.sector as usize),
        first_column: x,
        view: 0,
        link: None,
        openings: vec![(window.clone(), WallSetup::new(frame, wall).inv_depth_at(frame.view, x))],
    });
}
