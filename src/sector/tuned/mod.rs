//! The tuned version of `plain.rs`. It gives the same pixels, and a first reading can skip it.
//!
//! | Module | Replaces | By |
//! | --- | --- | --- |
//! | [`clip`] | `walk`, `clip` | Taking whole runs of columns through the portals, and cutting eight windows at once |
//! | [`flats`] | `draw_flats` | Making spans from the edges of each visplane, as Doom does |
//! | [`span`] | `draw_span` | Drawing into rows with SIMD, and transposing those afterwards |
//! | [`walls`] | `draw_walls` | Setting up eight columns at once |
//! | [`column`](mod@column) | `draw_column` | Looking up 32 texels, and their colours, with byte shuffles |
//! | [`lights`] | `SurfaceLights::brighten` | A second pass over only the pixels that point lights shine on |
//!
//! The z-buffer is not written while drawing. [`Buffers::store_depth`] fills it in afterwards, only where props need it.

mod clip;
mod column;
mod flats;
mod lights;
mod span;
mod walls;

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::math::tuned::{SimdLevel, dispatch};
use fearless_simd_macros::simd;

use super::column::Column;
use super::drawseg::{ColumnRange, DrawSegs};
use super::frame::SectorFrame;
use super::sky::SkyProjection;
use super::slope::Horizon;
use super::visplane::inv_depth_by_row;
use crate::frame::Strip;
use crate::math::{Rect, overlap, to_f32};
use crate::portal::tuned::{ColumnStacks, PortalTraversal};
use crate::portal::{CrossSection, Fill, Visplane, WallPart, WallParts};
use lights::ColumnLights;

/// One thread's working memory.
#[derive(Default)]
pub struct Buffers {
    traversal: PortalTraversal,
    stacks: ColumnStacks,
    windows: clip::ClipWindows,
    drawer: column::ColumnDrawer,
    lights: ColumnLights,
    spans: flats::Spans,
    /// For each column of the strip, the rows that a subview will cover. It is empty if there is none.
    pub covered: Vec<Range<usize>>,
}

impl Buffers {
    #[simd]
    #[inline(never)]
    pub fn walk<S: Simd>(&mut self, simd: S, frame: &SectorFrame, drawsegs: &mut DrawSegs, strip: &Strip) {
        self.drawer.invalidate_cache();
        self.windows.open(frame, strip);
        self.traversal.start(frame.map, &frame.rays, strip.columns.clone());
        self.stacks.start(frame.map, &frame.rays, strip.columns.clone());
        if frame.rays.entry.is_some() && !frame.map.polyobjects.is_empty() {
            self.cut_cross_sections(simd, frame, drawsegs, strip.columns.clone());
        }
        while let Some((index, mut run)) = self.traversal.next_run() {
            let wall = self.traversal.wall(index);
            while !run.is_empty() {
                let (mut columns, sectors) = self.stacks.pass(frame.map, wall.id, &mut run);
                let parts = sectors.map(|own| own.seen_from(frame.zone)).and_then(
                    #[inline(always)]
                    |sectors| Some((sectors, WallParts::new(frame.map, wall.id, sectors, frame.view.eye)?)),
                );
                let Some(parts) = &parts else {
                    self.traversal.visit_behind(frame.map, &frame.rays, index, columns);
                    continue;
                };
                if !self.windows.cross(simd, frame, drawsegs, &wall, parts, columns.clone()) {
                    continue;
                }
                while let Some(open) = self.windows.next_open_run(simd, &mut columns) {
                    self.traversal.visit_behind(frame.map, &frame.rays, index, open);
                }
            }
        }
        drawsegs.pad();
    }

    /// Cuts the faces of the polyobjects that a subview starts in off its windows.
    #[simd]
    #[inline(never)]
    fn cut_cross_sections<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        drawsegs: &mut DrawSegs,
        columns: Range<usize>,
    ) {
        let Some(entry) = &frame.rays.entry else { return };
        let section_at = |x: usize| CrossSection::at(frame.map, &frame.rays, x);
        let mut start = columns.start;
        while start < columns.end {
            let section = section_at(start);
            let end = (start + 1..columns.end).find(|&x| section_at(x) != section).unwrap_or(columns.end);
            if let Some(section) = section {
                let parts = (section.sectors, section.parts(frame.map));
                self.windows.cross(simd, frame, drawsegs, entry, &parts, start..end);
            }
            start = end;
        }
    }

    /// Forgets all that the walk found, so that other pieces can be added and drawn.
    pub fn forget_pieces(&mut self) {
        self.windows.clear();
        self.covered.clear();
    }

    /// Call this after changing a colormap.
    pub fn invalidate_cache(&mut self) {
        self.drawer.invalidate_cache();
    }

    pub fn add_piece(&mut self, drawseg: usize, range: ColumnRange, fill: Fill) {
        self.windows.add_piece(drawseg, range, fill);
    }

    /// The pieces of the walls that close their columns, each with the index of its drawseg.
    pub fn solid_walls(&self) -> impl Iterator<Item = (usize, &ColumnRange)> {
        self.windows
            .walls
            .iter()
            .filter(|wall| wall.part == WallPart::Middle)
            .map(|wall| (wall.drawseg, &wall.range))
    }

    pub fn draw_flats(
        &mut self,
        level: SimdLevel,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        strip: &mut Strip,
    ) {
        dispatch!(level, simd => self.spans.draw_flats(simd, frame, drawsegs, &mut self.windows.flats, strip));
    }

    /// Also draws the background, wherever nothing covers a pixel.
    #[simd]
    #[inline(never)]
    pub fn draw_sky<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        strip: &mut Strip,
    ) {
        self.windows.uncovered(drawsegs).for_each(|(x, rows)| strip.pixels(x)[rows].fill(frame.background));
        for (number, range) in &self.windows.skies {
            let (sky, columns) = (
                SkyProjection::new(frame, *number),
                drawsegs.rows(range).filter(|(_, rows)| !rows.is_empty()),
            );
            for (x, rows) in columns {
                for column in sky.columns(frame, x, rows) {
                    if column.rows.len() == 1 {
                        strip.pixels(x)[column.rows.start] =
                            column.light()[usize::from(column.texels()[(column.position >> 16) as usize])];
                    } else {
                        self.drawer.draw::<_, false>(simd, strip, column);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn draw_masked_column(
        &mut self,
        level: SimdLevel,
        strip: &mut Strip,
        column: Column,
        inv_depth: f32,
        depth_rect: &Rect,
    ) {
        let rows = overlap(&column.rows, &depth_rect.rows);
        if depth_rect.columns.contains(&column.x) && !rows.is_empty() {
            let (texels, mut position) =
                (column.texels(), column.position + column.step * (rows.start - column.rows.start) as u32);
            for stored in &mut strip.column(column.x).1[rows] {
                let is_hole = Some(texels[(position >> 16) as usize]) == column.texture.hole;
                *stored = if is_hole { *stored } else { inv_depth };
                position += column.step;
            }
        }
        dispatch!(level, simd => self.drawer.draw::<_, true>(simd, strip, column));
    }

    /// Whether any pixel of `rect` shows sky or a gap. Those are infinitely far away, so a prop shows against them.
    pub fn shows_sky_or_gap(&self, drawsegs: &DrawSegs, rect: &Rect) -> bool {
        self.windows.skies.iter().map(|sky| &sky.1).chain(&self.windows.gaps).any(|range| {
            overlap(&range.columns, &rect.columns)
                .any(|x| !overlap(&drawsegs.rows_at(range, x), &rect.rows).is_empty())
        })
    }

    #[simd]
    #[inline(never)]
    pub fn store_depth<S: Simd>(
        &self,
        _: S,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        strip: &mut Strip,
        rect: &Rect,
    ) {
        let clip = |(x, rows): (usize, Range<usize>)| {
            let rows = overlap(&rows, &rect.rows);
            (rect.columns.contains(&x) && !rows.is_empty()).then_some((x, rows))
        };
        let skies = self.windows.skies.iter().flat_map(|(_, range)| drawsegs.rows(range));
        for (x, rows) in skies.chain(self.windows.uncovered(drawsegs)).filter_map(clip) {
            strip.column(x).1[rows].fill(0.0);
        }
        let is_near = |range: &ColumnRange| !overlap(&range.columns, &rect.columns).is_empty();
        for wall in self.windows.walls.iter().filter(|wall| is_near(&wall.range)) {
            for (x, rows) in drawsegs.rows(&wall.range).filter_map(clip) {
                strip.column(x).1[rows].fill(drawsegs.list[wall.drawseg].setup.inv_depth_at(frame.view, x));
            }
        }
        for &(Visplane { plane, .. }, ref range) in self.windows.flats.iter().filter(|flat| is_near(&flat.1))
        {
            let level = inv_depth_by_row(frame.view, to_f32(plane.height));
            let tilt = (!plane.is_level()).then(|| Horizon::new(frame, plane));
            for (x, rows) in drawsegs.rows(range).filter_map(clip) {
                match &tilt {
                    None => fill_by_row(strip.column(x).1, rows, &level),
                    Some(horizon) => fill_by_row(strip.column(x).1, rows, horizon.inv_depth_by_row(x)),
                }
            }
        }
    }
}

#[inline(always)]
fn fill_by_row(column: &mut [f32], rows: Range<usize>, value_at: impl Fn(usize) -> f32) {
    for (y, stored) in (rows.start as i32..).zip(&mut column[rows]) {
        *stored = value_at(y as usize);
    }
}
