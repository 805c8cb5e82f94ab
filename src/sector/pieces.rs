//! What the walk finds in a strip: the pieces of wall, flat and sky to draw, and the walls that it crossed.
//!
//! The plain walk adds each piece one column wide, and the tuned walk adds many columns at once. All later stages read
//! the same lists, whichever walk filled them.

use std::ops::Range;

use super::frame::SectorFrame;
use super::parts::{Fill, Visplane, WallPart};
use super::plain::cut_at;
use super::setup::{Linear, WallSetup};
use crate::frame::Strip;
use crate::map::{LightLayer, SectorFog, TextureIndex, WallNumber};
use crate::math::{Rect, overlap};
use crate::portal::{ProjectedWall, SectorPair};
use crate::probe::Crossing;
use crate::view::{CameraView, ScreenBounds};

/// An index into [`Pieces::clip_rows`], at which a list of one row number per column starts.
pub type RowList = usize;

/// Some neighbouring columns, and a range of rows in each.
#[derive(Clone, Debug)]
pub struct ScreenArea {
    pub columns: Range<usize>,
    /// The first row in each column.
    pub top: RowList,
    /// The row after the last in each column.
    pub bottom: RowList,
}

/// The rows that an area has in each of its columns.
#[derive(Clone, Copy)]
pub struct ColumnRows<'a> {
    /// The first column.
    pub left: usize,
    pub tops: &'a [u16],
    pub bottoms: &'a [u16],
}

impl<'a> ColumnRows<'a> {
    /// Each column with its rows, which may be empty.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let rows = self.tops.iter().zip(self.bottoms).map(|(&top, &bottom)| top.into()..bottom.into());
        (self.left..self.left + self.tops.len()).zip(rows)
    }

    /// The smallest rectangle that holds the ends of all the columns.
    #[inline(always)]
    pub fn bounds(self) -> Rect {
        let top = self.tops.iter().copied().fold(u16::MAX, u16::min);
        let bottom = self.bottoms.iter().copied().fold(0, u16::max);
        Rect { columns: self.left..self.left + self.tops.len(), rows: top.into()..bottom.into() }
    }
}

/// The rows that are open in some `columns`. Each list has spare entries, so that a vector can read past its last column.
#[derive(Clone)]
pub struct ColumnWindows<'a> {
    pub columns: Range<usize>,
    pub tops: &'a [u16],
    pub bottoms: &'a [u16],
}

impl ColumnWindows<'_> {
    /// The same windows, sixteen columns at a time.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = Self> {
        self.columns.clone().step_by(16).map(move |left| self.within(left..self.columns.end.min(left + 16)))
    }

    /// The windows of some of the `columns`.
    #[inline(always)]
    pub fn within(&self, columns: Range<usize>) -> Self {
        let first = columns.start - self.columns.start;
        Self { columns, tops: &self.tops[first..], bottoms: &self.bottoms[first..] }
    }

    #[inline(always)]
    pub fn rows_at(&self, x: usize) -> Range<usize> {
        let index = x - self.columns.start;
        self.tops[index].into()..self.bottoms[index].into()
    }
}

/// A wall that the rays of some neighbouring columns crossed. Sprites are clipped by these.
pub struct DrawSeg {
    pub wall: WallNumber,
    pub sectors: SectorPair,
    pub setup: WallSetup,
    /// The rows that the wall left open.
    pub window: ScreenArea,
}

pub struct WallPiece {
    pub area: ScreenArea,
    /// The wall, as an index into [`Pieces::drawsegs`].
    pub drawseg: usize,
    pub part: WallPart,
    pub texture: TextureIndex,
    /// The layer that lights the piece, unless it has the sector's own light.
    pub layer: Option<LightLayer>,
}

#[derive(Clone)]
pub struct FlatPiece {
    pub area: ScreenArea,
    pub visplane: Visplane,
}

pub struct SkyPiece {
    pub area: ScreenArea,
    /// Which of the map's skies shows.
    pub number: u8,
    pub fog: SectorFog,
}

#[derive(Default)]
pub struct Pieces {
    pub walls: Vec<WallPiece>,
    /// The level floors and ceilings.
    pub flats: Vec<FlatPiece>,
    /// The floors and ceilings that are not level.
    pub slopes: Vec<FlatPiece>,
    pub skies: Vec<SkyPiece>,
    /// The areas of sky that a sky room covers. They are moved here after the walk.
    pub sky_rooms: Vec<ScreenArea>,
    /// The areas that show nothing at all.
    pub gaps: Vec<ScreenArea>,
    /// The pieces of sky that show a cube. They are moved here when they are drawn.
    pub cube_skies: Vec<SkyPiece>,
    /// The drawsegs of any one column are in order from near to far.
    pub drawsegs: Vec<DrawSeg>,
    /// The lists of row numbers, one after another. Doom's name is `openings`.
    pub clip_rows: Vec<u16>,
    /// The strip's columns.
    strip_columns: Range<usize>,
    /// The cache of [`Self::closing_inv_depths`]. It is empty until the first call.
    closing_inv_depths: Vec<f32>,
    /// The runs of columns that a horizon line has closed. They are found together with those depths.
    horizons: Vec<Range<usize>>,
}

impl Pieces {
    /// Empties every list, for a strip with these columns.
    pub fn clear(&mut self, strip_columns: Range<usize>) {
        self.walls.clear();
        self.flats.clear();
        self.slopes.clear();
        self.skies.clear();
        self.sky_rooms.clear();
        self.gaps.clear();
        self.cube_skies.clear();
        self.drawsegs.clear();
        self.clip_rows.clear();
        self.closing_inv_depths.clear();
        self.strip_columns = strip_columns;
    }

    /// Adds a piece. A piece of wall belongs to the next drawseg that is added.
    #[inline(always)]
    pub fn add(&mut self, area: ScreenArea, fill: Fill) {
        match fill {
            Fill::Flat(visplane) if visplane.plane.is_level() => {
                self.flats.push(FlatPiece { area, visplane })
            }
            Fill::Flat(visplane) => self.slopes.push(FlatPiece { area, visplane }),
            Fill::Wall(part, texture) => {
                let drawseg = self.drawsegs.len();
                self.walls.push(WallPiece { area, drawseg, part, texture, layer: None });
            }
            Fill::Sky(number, fog) => self.skies.push(SkyPiece { area, number, fog }),
            Fill::Gap => self.gaps.push(area),
        }
    }

    /// Adds a piece that is one column wide, unless it has no rows.
    pub fn add_in_column(&mut self, x: usize, rows: Range<u16>, fill: Fill) {
        if !rows.is_empty() {
            let area = self.area_in_column(x, rows);
            self.add(area, fill);
        }
    }

    /// Adds a drawseg that is one column wide, and has left a `window` open.
    pub fn add_drawseg_in_column(
        &mut self,
        x: usize,
        window: Range<u16>,
        wall: WallNumber,
        sectors: SectorPair,
        setup: WallSetup,
    ) {
        let window = self.area_in_column(x, window);
        self.drawsegs.push(DrawSeg { wall, sectors, setup, window });
    }

    fn area_in_column(&mut self, x: usize, rows: Range<u16>) -> ScreenArea {
        let top = self.clip_rows.len();
        self.clip_rows.extend([rows.start, rows.end]);
        ScreenArea { columns: x..x + 1, top, bottom: top + 1 }
    }

    /// Adds a list of row numbers, all 0, for this many columns.
    #[inline(always)]
    pub fn add_row_list(&mut self, columns: usize) -> RowList {
        let list = self.clip_rows.len();
        self.clip_rows.resize(list + columns, 0);
        list
    }

    /// Sets entry number `index` of a list.
    #[inline(always)]
    pub fn set_row(&mut self, list: RowList, index: usize, row: u16) {
        self.clip_rows[list + index] = row;
    }

    /// Adds a list of the rows at which an `edge` cuts the columns of an area.
    pub fn add_cut(&mut self, view: &CameraView, edge: Linear, area: &ScreenArea) -> RowList {
        let cut = self.add_row_list(area.columns.len());
        for (index, x) in area.columns.clone().enumerate() {
            let rows = self.tops(area)[index]..self.bottoms(area)[index];
            self.set_row(cut, index, cut_at(edge.at(view.column_offset(x)), &rows));
        }
        cut
    }

    /// Whether any column of an area has rows.
    pub fn has_pixels(&self, area: &ScreenArea) -> bool {
        self.tops(area) != self.bottoms(area)
    }

    /// Call this after the last piece, so that a vector can read past the end of the last list.
    pub fn finish(&mut self) {
        self.add_row_list(64);
    }

    /// The first row in each of an area's columns.
    #[inline(always)]
    pub fn tops(&self, area: &ScreenArea) -> &[u16] {
        &self.clip_rows[area.top..][..area.columns.len()]
    }

    /// The row after the last in each of an area's columns.
    #[inline(always)]
    pub fn bottoms(&self, area: &ScreenArea) -> &[u16] {
        &self.clip_rows[area.bottom..][..area.columns.len()]
    }

    /// Each column of an area with its rows, which may be empty.
    #[inline(always)]
    pub fn columns(&self, area: &ScreenArea) -> impl Iterator<Item = (usize, Range<usize>)> + use<'_> {
        self.rows_of(area).iter()
    }

    /// The rows that an area has in column `x`.
    #[inline(always)]
    pub fn rows_at(&self, area: &ScreenArea, x: usize) -> Range<usize> {
        let index = x - area.columns.start;
        self.tops(area)[index].into()..self.bottoms(area)[index].into()
    }

    #[inline(always)]
    pub fn rows_of(&self, area: &ScreenArea) -> ColumnRows<'_> {
        ColumnRows { left: area.columns.start, tops: self.tops(area), bottoms: self.bottoms(area) }
    }

    /// The rows of an area, for the kernels that read them as vectors.
    #[inline(always)]
    pub fn windows_of(&self, area: &ScreenArea) -> ColumnWindows<'_> {
        let tops = &self.clip_rows[area.top..];
        let bottoms = &self.clip_rows[area.bottom..];
        ColumnWindows { columns: area.columns.clone(), tops, bottoms }
    }

    /// The areas that are infinitely far away: sky and gaps.
    pub fn skies_and_gaps(&self) -> impl Iterator<Item = &ScreenArea> {
        self.skies
            .iter()
            .chain(&self.cube_skies)
            .map(|sky| &sky.area)
            .chain(&self.sky_rooms)
            .chain(&self.gaps)
    }

    /// For each of `columns`, 1 / depth of the wall that closed its window. That is 0 if no wall did.
    pub fn closing_inv_depths(&mut self, frame: &SectorFrame, columns: Range<usize>) -> &[f32] {
        if self.closing_inv_depths.is_empty() {
            self.find_closing_inv_depths(frame);
        }
        let left = self.strip_columns.start;
        &self.closing_inv_depths[columns.start - left..columns.end - left]
    }

    fn find_closing_inv_depths(&mut self, frame: &SectorFrame) {
        let mut inv_depths = std::mem::take(&mut self.closing_inv_depths);
        // A column that is closed from the start hides everything.
        let at_start = |x| if frame.window(x).is_empty() { f32::MAX } else { 0.0 };
        inv_depths.extend(self.strip_columns.clone().map(at_start));
        self.horizons.clear();
        for DrawSeg { wall, setup, window, .. } in &self.drawsegs {
            if frame.map.is_horizon(*wall) {
                self.horizons.push(window.columns.clone());
            }
            let first = window.columns.start - self.strip_columns.start;
            for ((x, rows), closing) in self.columns(window).zip(&mut inv_depths[first..]) {
                let inv_depth = setup.inv_depth.at(frame.view.column_offset(x));
                *closing = if rows.is_empty() { inv_depth } else { 0.0 };
            }
        }
        self.closing_inv_depths = inv_depths;
    }

    /// Whether the map hides all of `bounds`: each of its columns is closed by a nearer wall, and none shows sky there or
    /// has a horizon.
    pub fn hides(&mut self, frame: &SectorFrame, bounds: &ScreenBounds) -> bool {
        let closing = self.closing_inv_depths(frame, bounds.rect.columns.clone());
        closing.iter().all(|&wall| wall > bounds.inv_depth)
            && !self.shows_sky_or_gap(&bounds.rect)
            && self.horizons.iter().all(|columns| overlap(columns, &bounds.rect.columns).is_empty())
    }

    fn shows_sky_or_gap(&self, rect: &Rect) -> bool {
        for area in self.skies_and_gaps() {
            for x in overlap(&area.columns, &rect.columns) {
                if !overlap(&self.rows_at(area, x), &rect.rows).is_empty() {
                    return true;
                }
            }
        }
        false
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
    let inv_depth = WallSetup::new(frame, wall).inv_depth_at(frame.view, x);
    log.add_crossing(Crossing {
        line: wall.id.line(),
        front: sectors.front.sector as usize,
        back: sectors.back.map(|back| back.sector as usize),
        first_column: x,
        view: 0,
        link: None,
        openings: vec![(window.clone(), inv_depth)],
    });
}
