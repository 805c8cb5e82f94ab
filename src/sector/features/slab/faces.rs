//! Turning a trapezoid into pieces like those that the walk makes, so that the same kernels can draw them.

use std::ops::Range;

use super::lighting::{PartLighting, RayLighting};
use super::trapezoid::{SlabEdge, SlabPart, Trapezoid};
use crate::frame::Strip;
use crate::map::{LayeredSector, WallNumber};
use crate::math::Rect;
use crate::portal::SectorPair;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::{Fill, WallPart};
use crate::sector::pieces::{DrawSeg, Pieces, RowList, ScreenArea};
use crate::sector::plain::{cut_at, project_edge};
use crate::view::ScreenBounds;

/// Cuts trapezoids into runs of columns that are lit alike.
#[derive(Default)]
pub struct FaceCutter {
    pub rays: RayLighting,
    /// The trapezoid's four rows in each column of the current run.
    rows: Vec<[u16; 4]>,
    /// The lighting of the current run.
    lighting: PartLighting,
    /// The lighting of the column after it.
    next_lighting: PartLighting,
}

/// One of a slab's two flat faces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SlabFlat {
    Top,
    Bottom,
}

impl FaceCutter {
    /// Adds a trapezoid's top, side and bottom to `faces`, and the areas that the three cover to `areas`. It leaves out
    /// some of what the strip's z-buffer already hides.
    pub fn add(
        &mut self,
        frame: &SectorFrame,
        trapezoid: &Trapezoid,
        strip: &Strip,
        faces: &mut Pieces,
        areas: &mut Vec<ScreenArea>,
    ) {
        let part = &trapezoid.part;
        let columns = strip.unoccluded(frame.kernels, &trapezoid.screen_bounds(frame), false).columns;
        for x in columns.clone() {
            let rows = without_hidden_side(frame, part, strip, x, trapezoid.rows_at(frame, x));
            let [top, .., bottom] = rows;
            if top == bottom {
                areas.extend(self.end_run(frame, trapezoid, x, faces));
                continue;
            }

            self.rays.of_part(frame, part, x, top.into()..bottom.into(), &mut self.next_lighting);
            if self.next_lighting != self.lighting {
                areas.extend(self.end_run(frame, trapezoid, x, faces));
                std::mem::swap(&mut self.lighting, &mut self.next_lighting);
            }
            self.rows.push(rows);
        }
        areas.extend(self.end_run(frame, trapezoid, columns.end, faces));
    }

    /// Adds the faces of the current run, which ends before column `end`. Returns their area, unless the run is empty.
    fn end_run(
        &mut self,
        frame: &SectorFrame,
        trapezoid: &Trapezoid,
        end: usize,
        faces: &mut Pieces,
    ) -> Option<ScreenArea> {
        if self.rows.is_empty() {
            return None;
        }
        let columns = end - self.rows.len()..end;
        let lists: [RowList; 4] = std::array::from_fn(|_| faces.add_row_list(columns.len()));
        for (index, rows) in self.rows.drain(..).enumerate() {
            for (list, row) in lists.into_iter().zip(rows) {
                faces.set_row(list, index, row);
            }
        }
        let between = |top: usize, bottom: usize| ScreenArea {
            columns: columns.clone(),
            top: lists[top],
            bottom: lists[bottom],
        };

        self.add_flat(frame, trapezoid, SlabFlat::Top, between(0, 1), faces);
        self.add_side(frame, &trapezoid.part, between(1, 2), faces);
        self.add_flat(frame, trapezoid, SlabFlat::Bottom, between(2, 3), faces);
        Some(between(0, 3))
    }

    fn add_side(&self, frame: &SectorFrame, part: &SlabPart, area: ScreenArea, faces: &mut Pieces) {
        if !has_pixels(faces, &area) {
            return;
        }
        faces.add(area.clone(), side_fill(frame, part));
        if let Some(SlabEdge { wall, setup }) = part.near {
            let sectors =
                SectorPair { front: lit_by(frame, part, self.lighting.side_sector), back: None, zone: None };
            faces.drawsegs.push(DrawSeg { wall, sectors, setup, window: area });
        }
    }

    /// Adds the top or the bottom, which has this `area`. At each border, the farther piece is cut off it.
    fn add_flat(
        &self,
        frame: &SectorFrame,
        trapezoid: &Trapezoid,
        flat: SlabFlat,
        mut area: ScreenArea,
        faces: &mut Pieces,
    ) {
        if !has_pixels(faces, &area) {
            return;
        }
        let part = &trapezoid.part;
        let plane = if flat == SlabFlat::Top { part.top } else { part.bottom };
        let is_seen_from_above = flat == SlabFlat::Top && !trapezoid.is_underside;
        let add_piece = |faces: &mut Pieces, area: ScreenArea, light_source: u32| {
            let sector = lit_by(frame, part, light_source).get(frame.map);
            let fill = match flat {
                SlabFlat::Top => Fill::of_ceiling(frame.map, &sector, plane),
                SlabFlat::Bottom => Fill::of_floor(frame.map, &sector, plane),
            };
            if has_pixels(faces, &area) {
                faces.add(area, fill);
            }
        };

        let mut light_source = self.lighting.farthest_sector;
        for border in &self.lighting.borders {
            let edge = project_edge(frame, &self.rays.setups[border.drawseg], plane);
            let cut = faces.add_row_list(area.columns.len());
            for (index, x) in area.columns.clone().enumerate() {
                let rows = faces.tops(&area)[index]..faces.bottoms(&area)[index];
                faces.set_row(cut, index, cut_at(edge.at(frame.view.column_offset(x)), &rows));
            }

            let mut farther = area.clone();
            if is_seen_from_above {
                farther.bottom = cut;
                area.top = cut;
            } else {
                farther.top = cut;
                area.bottom = cut;
            }
            add_piece(faces, farther, light_source);
            light_source = border.nearer_sector;
        }
        add_piece(faces, area, light_source);
    }
}

/// A part's four `rows` in column `x`, without those of its side if the z-buffer hides all of them.
///
/// Where slabs of one height overlap, their tops are at the very depth of the z-buffer, but their sides are hidden.
#[inline]
fn without_hidden_side(
    frame: &SectorFrame,
    part: &SlabPart,
    strip: &Strip,
    x: usize,
    rows: [u16; 4],
) -> [u16; 4] {
    /// The side is taken to be nearer by this factor, which is more than the bias of the depth test.
    const MARGIN: f32 = 1.0 + 1.0 / 1024.0;

    let Some(near) = &part.near else { return rows };
    let [top, side_top, side_bottom, bottom] = rows;
    let side_rows: Range<usize> = side_top.into()..side_bottom.into();
    let inv_depth = near.setup.inv_depth_at(frame.view, x) * MARGIN;
    // Most sides show, and one pixel is enough to tell.
    let first_pixel_shows = strip.z_buffer[strip.span_of(x).start + side_rows.start] <= inv_depth;
    let bounds = ScreenBounds { rect: Rect { columns: x..x + 1, rows: side_rows }, inv_depth };
    if first_pixel_shows || !strip.unoccluded(frame.kernels, &bounds, false).is_empty() {
        return rows;
    }

    // The rows that are left must be one range, so a side between two faces stays.
    if side_bottom == bottom {
        [top, side_top, side_top, side_top]
    } else if top == side_top {
        [side_bottom, side_bottom, side_bottom, bottom]
    } else {
        rows
    }
}

fn has_pixels(faces: &Pieces, area: &ScreenArea) -> bool {
    faces.tops(area) != faces.bottoms(area)
}

/// A slab's sector, laid over the sector that lights it.
fn lit_by(frame: &SectorFrame, part: &SlabPart, light_source: u32) -> LayeredSector {
    LayeredSector { sector: frame.map.slabs[part.slab].sector as u32, under: light_source }
}

/// What shows on a part's near side. A face that a link has cut takes the texture of the slab's far side.
fn side_fill(frame: &SectorFrame, part: &SlabPart) -> Fill {
    let Some(near) = part.near else { return Fill::Gap };
    let is_cut = frame.rays.entry.is_some_and(|entry| entry.id == near.wall);
    let textured_wall = if is_cut { WallNumber::new(part.far.wall.line(), 0) } else { near.wall };
    match frame.map.side(textured_wall).and_then(|side| side.middle) {
        Some(texture) => Fill::Wall(WallPart::Middle, texture),
        None => Fill::Gap,
    }
}
