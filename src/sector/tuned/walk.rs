//! The tuned version of `walk` and `clip`. Whole runs of columns go through the portals together, and a wall's parts
//! are cut off their windows eight columns at a time.
//!
//! Cutting eight at a time makes the walk through Freedoom's maps 1.2 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{f32x8, i16x8, i32x8, prelude::*, u16x8, u16x32};
use fearless_simd_macros::simd;

use crate::frame::Strip;
use crate::portal::tuned::{ColumnStacks, PortalTraversal};
use crate::portal::{ProjectedWall, SectorPair};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::{Fill, WallParts};
use crate::sector::pieces::{DrawSeg, Pieces, ScreenArea};
use crate::sector::plain::project_edge;
use crate::sector::setup::{Linear, WallSetup};

/// The working memory of the tuned walk.
#[derive(Default)]
pub struct RunWalker {
    traversal: PortalTraversal,
    stacks: ColumnStacks,
    windows: ClipWindows,
}

impl RunWalker {
    #[simd]
    #[inline(never)]
    pub fn walk<S: Simd>(&mut self, simd: S, frame: &SectorFrame, pieces: &mut Pieces, strip: &Strip) {
        let map = frame.map;
        self.windows.open(frame, strip);
        self.traversal.start(map, &frame.rays, strip.columns.clone());
        self.stacks.start(map, &frame.rays, strip.columns.clone());
        while let Some((index, mut run)) = self.traversal.next_run() {
            let wall = self.traversal.wall(index);
            while !run.is_empty() {
                let (mut columns, sectors) = self.stacks.pass(map, wall.id, &mut run);
                if let Some(sectors) = sectors.map(|sectors| sectors.seen_from(frame.zone))
                    && let Some(parts) = &WallParts::new(map, wall.id, sectors, frame.view.eye)
                {
                    let is_open =
                        self.windows.clip(simd, frame, pieces, (&wall, sectors), parts, columns.clone());
                    while is_open && let Some(open) = self.windows.next_open_run(simd, &mut columns) {
                        self.traversal.visit_behind(map, &frame.rays, index, open);
                    }
                } else {
                    self.traversal.visit_behind(map, &frame.rays, index, columns);
                }
            }
        }
        self.windows.add_gaps(pieces);
    }
}

/// The end of a window that a part is cut from.
#[derive(Clone, Copy, PartialEq)]
enum WindowEnd {
    Top,
    Bottom,
}

/// The ends that the ceiling, the floor, the lintel, the upper wall and the lower wall are cut from, in that order.
const ENDS: [WindowEnd; 5] =
    [WindowEnd::Top, WindowEnd::Bottom, WindowEnd::Top, WindowEnd::Top, WindowEnd::Bottom];

/// A row that is below any window.
const BELOW_SCREEN: f32 = 16_384.0;

/// The windows of a strip's columns.
#[derive(Default)]
struct ClipWindows {
    columns: Range<usize>,
    /// Each column's first open row. Doom's name is `ceilingclip`.
    top: Vec<u16>,
    /// The row after each column's last open one. Doom's name is `floorclip`.
    bottom: Vec<u16>,
}

impl ClipWindows {
    fn open(&mut self, frame: &SectorFrame, strip: &Strip) {
        // A vector may read this many columns past the last.
        const SPARE: usize = 32;
        self.columns = strip.columns.clone();
        self.top.clear();
        self.top.resize(strip.columns.len() + SPARE, 0);
        self.bottom.clear();
        self.bottom.resize(strip.columns.len() + SPARE, strip.height as u16);
        let subview_windows = frame.windows.get(strip.columns.clone()).unwrap_or_default();
        for (index, window) in subview_windows.iter().enumerate() {
            self.top[index] = window.start;
            self.bottom[index] = window.end;
        }
    }

    /// Cuts a wall's parts off the windows of `columns`. Returns whether anything can be seen through the wall.
    ///
    /// Every wall gets all five cuts, and one for a part that it lacks cuts nothing. That is faster than branching.
    #[inline(always)]
    fn clip<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        pieces: &mut Pieces,
        (wall, sectors): (&ProjectedWall, SectorPair),
        parts: &WallParts,
        columns: Range<usize>,
    ) -> bool {
        let setup = WallSetup::new(frame, wall);
        let in_order = [&parts.ceiling, &parts.floor, &parts.lintel, &parts.upper, &parts.lower];
        let mut edges = [Linear::constant(0.0); 5];
        for (index, edge) in edges.iter_mut().enumerate() {
            *edge = match (in_order[index], ENDS[index]) {
                (Some(part), _) => project_edge(frame, &setup, part.edge),
                (None, WindowEnd::Top) => Linear::constant(0.0),
                (None, WindowEnd::Bottom) => Linear::constant(BELOW_SCREEN),
            };
        }

        // Seven lists of rows are added: the old tops, the old bottoms, and the rows of each cut.
        let blocks = columns.len().div_ceil(8);
        let first_list = pieces.add_row_list(7 * 8 * blocks);
        let lists = &mut pieces.clip_rows[first_list..];
        let first_window = columns.start - self.columns.start;
        // A lane of these is not 0 if the cut has taken any rows there, or if any rows are still open.
        let mut has_cut = [i16x8::splat(simd, 0); 5];
        let mut has_opening = i16x8::splat(simd, 0);
        for block in 0..blocks {
            let tops = &mut self.top[first_window + 8 * block..][..8];
            let bottoms = &mut self.bottom[first_window + 8 * block..][..8];
            // Rows are under 2¹⁵, so they can be compared as signed numbers, which all SIMD instruction sets can do.
            let old_top: i16x8<S> = u16x8::from_slice(simd, tops).bitcast();
            let old_bottom: i16x8<S> = u16x8::from_slice(simd, bottoms).bitcast();
            lists[block] = bytemuck::cast(*old_top);
            lists[blocks + block] = bytemuck::cast(*old_bottom);

            // A lane that is past the last column gets a closed window, so that nothing is cut from it.
            let is_in_run =
                i16x8::from_fn(simd, |lane| lane as i16).simd_lt((columns.len() - 8 * block) as i16);
            let mut top = old_top;
            let mut bottom = is_in_run.select(old_bottom, old_top);
            let first_offset = frame.view.column_offset(columns.start + 8 * block);
            let offsets = f32x8::from_fn(simd, |lane| lane as f32) + first_offset;
            for (index, edge) in edges.iter().enumerate() {
                let row = rows_of_edge(*edge, offsets).max(top).min(bottom);
                let end = if ENDS[index] == WindowEnd::Top { &mut top } else { &mut bottom };
                has_cut[index] |= row ^ *end;
                *end = row;
                lists[(2 + index) * blocks + block] = bytemuck::cast(*row);
            }
            has_opening |= top ^ bottom;

            let new_top = if parts.solid.is_some() { bottom } else { top };
            new_top.bitcast::<u16x8<S>>().store_slice(tops);
            is_in_run.select(bottom, old_bottom).bitcast::<u16x8<S>>().store_slice(bottoms);
        }

        let mut window = ScreenArea { columns, top: first_list, bottom: first_list + blocks };
        for (index, part) in in_order.into_iter().enumerate() {
            let cut = first_list + (2 + index) * blocks;
            let mut area = window.clone();
            if ENDS[index] == WindowEnd::Top {
                area.bottom = cut;
                window.top = cut;
            } else {
                area.top = cut;
                window.bottom = cut;
            }
            if has_cut[index].simd_ne(0).any_true()
                && let Some(part) = part
            {
                pieces.add(area, part.fill);
            }
        }
        let is_open = has_opening.simd_ne(0).any_true();
        if is_open && let Some(fill) = parts.solid {
            pieces.add(window.clone(), fill);
            window.top = window.bottom;
        }
        pieces.drawsegs.push(DrawSeg { wall: wall.id, sectors, setup, window });
        is_open && parts.solid.is_none()
    }

    /// The first run of `columns` that still has open rows. It is removed from `columns`, with all before it.
    #[inline(always)]
    fn next_open_run<S: Simd>(&self, simd: S, columns: &mut Range<usize>) -> Option<Range<usize>> {
        let start = self.find(simd, columns.clone(), true);
        let end = self.find(simd, start..columns.end, false);
        columns.start = end;
        if start < columns.end { Some(start..end) } else { None }
    }

    /// The first of `columns` that is open, or that is closed. If there is none, their end.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, columns: Range<usize>, is_open: bool) -> usize {
        let mut x = columns.start;
        while x < columns.end {
            let index = x - self.columns.start;
            let tops = u16x32::from_slice(simd, &self.top[index..][..32]);
            let bottoms = u16x32::from_slice(simd, &self.bottom[index..][..32]);
            let open_lanes = tops.simd_lt(bottoms).to_bitmask() as u32;
            let matching_lanes = if is_open { open_lanes } else { !open_lanes };
            x += matching_lanes.trailing_zeros() as usize;
            if matching_lanes != 0 {
                break;
            }
        }
        x.min(columns.end)
    }

    /// Adds the windows that no wall has closed.
    fn add_gaps(&self, pieces: &mut Pieces) {
        let tops = &self.top[..self.columns.len()];
        let bottoms = &self.bottom[..self.columns.len()];
        // In a closed map no window stays open, and one comparison shows that.
        if tops == bottoms {
            return;
        }
        let top = pieces.add_row_list(tops.len());
        let bottom = pieces.add_row_list(tops.len());
        for index in 0..tops.len() {
            pieces.set_row(top, index, tops[index].min(bottoms[index]));
            pieces.set_row(bottom, index, bottoms[index]);
        }
        pieces.add(ScreenArea { columns: self.columns.clone(), top, bottom }, Fill::Gap);
    }
}

/// `round_to_pixel` of an edge's rows, in the eight columns with these offsets.
#[inline(always)]
fn rows_of_edge<S: Simd>(edge: Linear, offsets: f32x8<S>) -> i16x8<S> {
    let y = (offsets * edge.step + edge.middle).max(0.0).min(BELOW_SCREEN);
    let (low, high) = y.round_ties_even().to_int::<i32x8<S>>().split();
    low.saturating_narrow(high)
}
