//! The tuned version of `walk` and `clip`. Whole runs of columns go through the portals together, and a wall's parts
//! are cut off their windows sixteen columns at a time.
//!
//! Cutting them in vectors makes the walk through Freedoom's maps 1.2 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{f32x16, i16x16, i32x16, prelude::*, u16x16};
use fearless_simd_macros::simd;

use crate::frame::Strip;
use crate::math::set_bits;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::portal::tuned::{ColumnStacks, PortalTraversal};
use crate::portal::{ProjectedWall, SectorPair};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::{Fill, Part, WallParts};
use crate::sector::pieces::{DrawSeg, Pieces, RowList, ScreenArea};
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
    #[inline(never)]
    pub fn walk(&mut self, level: SimdLevel, frame: &SectorFrame, pieces: &mut Pieces, strip: &Strip) {
        let map = frame.map;
        let open_columns = self.windows.open(frame, strip);
        self.traversal.start(level, map, &frame.rays, open_columns.clone());
        self.stacks.start(map, &frame.rays, open_columns);
        while let Some((index, mut run)) = self.traversal.next_run() {
            let wall = self.traversal.wall(index);
            while !run.is_empty() {
                let (mut leading, is_too_near) = leading_run(frame, &wall, run.clone());
                let (columns, sectors) = self.stacks.pass(map, wall.id, &mut leading);
                run.start = columns.end;
                if !is_too_near
                    && let Some(sectors) = sectors.map(|sectors| sectors.seen_from(frame.zone))
                    && let Some(parts) = &WallParts::new(map, wall.id, sectors, frame.view.eye)
                {
                    self.windows.clip(level, frame, pieces, (&wall, sectors), parts, columns);
                    for &[start, end] in self.windows.open_ends.as_chunks().0 {
                        self.traversal.visit_behind(level, map, &frame.rays, index, start..end);
                    }
                } else {
                    self.traversal.visit_behind(level, map, &frame.rays, index, columns);
                }
            }
        }
        self.windows.add_gaps(pieces);
    }
}

/// The first columns of a `run`, in all or none of which a wall is nearer than the near limit, and whether it is.
#[inline(always)]
fn leading_run(frame: &SectorFrame, wall: &ProjectedWall, run: Range<usize>) -> (Range<usize>, bool) {
    if frame.near_limits.is_empty() {
        return (run, false);
    }
    let is_too_near_at = |x: usize| wall.is_nearer_than_limit(x, frame.near_limits[x]);
    let is_too_near = is_too_near_at(run.start);
    let end = run.clone().find(|&x| is_too_near_at(x) != is_too_near).unwrap_or(run.end);
    (run.start..end, is_too_near)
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
    /// The start and the end of each run of columns that the last wall left open.
    open_ends: Vec<usize>,
}

impl ClipWindows {
    /// Opens each column's window. Returns the columns from the first that has any rows to the last.
    fn open(&mut self, frame: &SectorFrame, strip: &Strip) -> Range<usize> {
        // A vector may read this many columns past the last.
        const SPARE: usize = 16;
        self.columns = strip.columns.clone();
        let width = strip.columns.len();
        self.top.resize(self.top.len().max(width + SPARE), 0);
        self.bottom.resize(self.top.len(), 0);
        let Some(windows) = frame.windows.get(strip.columns.clone()) else {
            self.top[..width].fill(0);
            self.bottom[..width].fill(strip.height as u16);
            return strip.columns.clone();
        };
        for ((top, bottom), window) in self.top.iter_mut().zip(&mut self.bottom).zip(windows) {
            *top = window.start;
            *bottom = window.end;
        }
        let first = windows.iter().position(|window| !window.is_empty()).unwrap_or(width);
        let end = windows.iter().rposition(|window| !window.is_empty()).map_or(width, |last| last + 1);
        strip.columns.start + first..strip.columns.start + end
    }

    /// Cuts a wall's parts off the windows of `columns`, and lists the runs of them that stay open.
    #[inline(always)]
    fn clip(
        &mut self,
        level: SimdLevel,
        frame: &SectorFrame,
        pieces: &mut Pieces,
        (wall, sectors): (&ProjectedWall, SectorPair),
        parts: &WallParts,
        columns: Range<usize>,
    ) {
        let setup = WallSetup::new(frame, wall);
        let edges = [
            edge_of(frame, &setup, parts.ceiling, ENDS[0]),
            edge_of(frame, &setup, parts.floor, ENDS[1]),
            edge_of(frame, &setup, parts.lintel, ENDS[2]),
            edge_of(frame, &setup, parts.upper, ENDS[3]),
            edge_of(frame, &setup, parts.lower, ENDS[4]),
        ];

        // Seven lists of rows are added: the old tops, the old bottoms, and the rows of each cut.
        let length = columns.len().next_multiple_of(16);
        let first_list = pieces.add_row_list(7 * length);
        let (lists, _) = pieces.clip_rows[first_list..].as_chunks_mut::<16>();
        let is_solid = parts.solid.is_some();
        let has_cut = dispatch!(level, simd => self.cut(simd, frame, &edges, is_solid, &columns, lists));

        // The calls are written out, so that the compiler builds only those fills that are needed.
        let window = ScreenArea { columns, top: first_list, bottom: first_list + length };
        let mut cuts = Cuts { window, first_list: first_list + 2 * length, length, has_cut };
        cuts.add_piece(0, parts.ceiling, pieces);
        cuts.add_piece(1, parts.floor, pieces);
        cuts.add_piece(2, parts.lintel, pieces);
        cuts.add_piece(3, parts.upper, pieces);
        cuts.add_piece(4, parts.lower, pieces);

        let mut window = cuts.window;
        if !self.open_ends.is_empty()
            && let Some(fill) = parts.solid
        {
            pieces.add(window.clone(), fill);
            window.top = window.bottom;
            self.open_ends.clear();
        }
        pieces.drawsegs.push(DrawSeg { wall: wall.id, sectors, setup, window });
    }

    /// Cuts the windows of `columns` at five `edges`, and fills in the seven `lists`. Returns a bit for each cut that
    /// took any rows.
    ///
    /// Every wall gets all five cuts, and one for a part that it lacks cuts nothing. That is faster than branching.
    #[simd]
    #[inline(never)]
    fn cut<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        edges: &[Linear; 5],
        is_solid: bool,
        columns: &Range<usize>,
        lists: &mut [[u16; 16]],
    ) -> u8 {
        let blocks = columns.len().div_ceil(16);
        let first_window = columns.start - self.columns.start;
        // A lane of these is not 0 if the cut has taken any rows there.
        let mut has_cut = [i16x16::splat(simd, 0); 5];
        let mut was_open = 0;
        self.open_ends.clear();
        for block in 0..blocks {
            let tops = &mut self.top[first_window + 16 * block..][..16];
            let bottoms = &mut self.bottom[first_window + 16 * block..][..16];
            // Rows are under 2¹⁵, so they can be compared as signed numbers, which all SIMD instruction sets can do.
            let old_top: i16x16<S> = u16x16::from_slice(simd, tops).bitcast();
            let old_bottom: i16x16<S> = u16x16::from_slice(simd, bottoms).bitcast();
            lists[block] = bytemuck::cast(*old_top);
            lists[blocks + block] = bytemuck::cast(*old_bottom);

            // A lane that is past the last column gets a closed window, so that nothing is cut from it.
            let left = columns.start + 16 * block;
            let is_in_run = i16x16::from_fn(simd, |lane| lane as i16).simd_lt((columns.end - left) as i16);
            let mut top = old_top;
            let mut bottom = is_in_run.select(old_bottom, old_top);
            let offsets = f32x16::from_fn(simd, |lane| lane as f32) + frame.view.column_offset(left);
            for (index, edge) in edges.iter().enumerate() {
                let row = rows_of_edge(*edge, offsets).max(top).min(bottom);
                let end = if ENDS[index] == WindowEnd::Top { &mut top } else { &mut bottom };
                has_cut[index] |= row ^ *end;
                *end = row;
                lists[(2 + index) * blocks + block] = bytemuck::cast(*row);
            }

            let new_top = if is_solid { bottom } else { top };
            new_top.bitcast::<u16x16<S>>().store_slice(tops);
            is_in_run.select(bottom, old_bottom).bitcast::<u16x16<S>>().store_slice(bottoms);

            let is_open = top.simd_lt(bottom).to_bitmask();
            for lane in set_bits((is_open ^ (is_open << 1 | was_open)) & 0xffff) {
                self.open_ends.push(left + lane);
            }
            was_open = is_open >> 15;
        }
        if was_open != 0 {
            self.open_ends.push(columns.end);
        }

        let mut bits = 0;
        for (index, lanes) in has_cut.iter().enumerate() {
            bits |= u8::from(lanes.simd_ne(0).any_true()) << index;
        }
        bits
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

/// The five cuts of one wall, while they are turned into pieces.
struct Cuts {
    /// What the cuts so far have left.
    window: ScreenArea,
    /// The rows of the first cut. Those of the others follow, and each list has this `length`.
    first_list: RowList,
    length: usize,
    /// A bit for each cut that took any rows.
    has_cut: u8,
}

impl Cuts {
    /// Takes cut number `index` off the window, and adds its piece if there is one.
    #[inline(always)]
    fn add_piece(&mut self, index: usize, part: Option<Part>, pieces: &mut Pieces) {
        let cut = self.first_list + index * self.length;
        let mut area = self.window.clone();
        if ENDS[index] == WindowEnd::Top {
            area.bottom = cut;
            self.window.top = cut;
        } else {
            area.top = cut;
            self.window.bottom = cut;
        }
        if self.has_cut >> index & 1 == 1
            && let Some(part) = part
        {
            pieces.add(area, part.fill);
        }
    }
}

/// The edge of a part that is cut from one `end` of the window. If there is no such part, it is off the screen.
#[inline(always)]
fn edge_of(frame: &SectorFrame, setup: &WallSetup, part: Option<Part>, end: WindowEnd) -> Linear {
    match (part, end) {
        (Some(part), _) => project_edge(frame, setup, part.edge),
        (None, WindowEnd::Top) => Linear::constant(0.0),
        (None, WindowEnd::Bottom) => Linear::constant(BELOW_SCREEN),
    }
}

/// `round_to_pixel` of an edge's rows, in the sixteen columns with these offsets.
#[inline(always)]
fn rows_of_edge<S: Simd>(edge: Linear, offsets: f32x16<S>) -> i16x16<S> {
    let y = (offsets * edge.step + edge.middle).max(0.0).min(BELOW_SCREEN);
    let (low, high) = y.round_ties_even().to_int::<i32x16<S>>().split();
    low.relaxed_narrow(high)
}
