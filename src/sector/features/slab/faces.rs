//! Turning a trapezoid into pieces like those that the walk makes, so that the same kernels can draw them.

use std::ops::Range;

use super::lighting::{PartLighting, RayLighting};
use super::trapezoid::{SlabEdge, SlabPart, Trapezoid};
use crate::frame::{KernelSet, Strip};
use crate::map::{LayeredSector, NO_LAYERS, WallNumber};
use crate::math::tuned::dispatch;
use crate::portal::SectorPair;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::{Fill, WallPart};
use crate::sector::pieces::{DrawSeg, Pieces, RowList, ScreenArea};
use crate::sector::plain::project_edge;
use crate::sector::tuned::drop_hidden_sides;

/// Cuts trapezoids into runs of columns that are lit alike.
#[derive(Default)]
pub struct FaceCutter {
    pub rays: RayLighting,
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
        if columns.is_empty() {
            return;
        }
        let lists = add_rows(frame, trapezoid, columns.clone(), strip, faces);

        // The lists of a run start at its own first column.
        let lists_from = |x: usize| lists.map(|list| list + (x - columns.start));
        let mut start = columns.start;
        for x in columns.clone() {
            let [top, .., bottom] = lists_from(x).map(|list| usize::from(faces.clip_rows[list]));
            if top == bottom {
                areas.extend(self.add_run(frame, trapezoid, start..x, lists_from(start), faces));
                start = x + 1;
                continue;
            }

            self.rays.of_part(frame, part, x, top..bottom, &mut self.next_lighting);
            if self.next_lighting != self.lighting {
                areas.extend(self.add_run(frame, trapezoid, start..x, lists_from(start), faces));
                start = x;
                std::mem::swap(&mut self.lighting, &mut self.next_lighting);
            }
        }
        areas.extend(self.add_run(frame, trapezoid, start..columns.end, lists_from(start), faces));
    }

    /// Adds the faces of a run of `columns`, whose four rows are in `lists`. Returns their area, unless the run is empty.
    fn add_run(
        &self,
        frame: &SectorFrame,
        trapezoid: &Trapezoid,
        columns: Range<usize>,
        lists: [RowList; 4],
        faces: &mut Pieces,
    ) -> Option<ScreenArea> {
        if columns.is_empty() {
            return None;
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
        if !faces.has_pixels(&area) {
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
        if !faces.has_pixels(&area) {
            return;
        }
        let part = &trapezoid.part;
        let plane = if flat == SlabFlat::Top { part.top } else { part.bottom };
        let is_seen_from_above = flat == SlabFlat::Top && !trapezoid.is_underside;
        let add_piece = |faces: &mut Pieces, area: ScreenArea, light_source: u32| {
            let mut sector = lit_by(frame, part, light_source).get(frame.map);
            if sector.layers != NO_LAYERS {
                sector = frame.map.lit_on_flat(&sector, plane, is_seen_from_above);
            }
            let fill = match flat {
                SlabFlat::Top => Fill::of_ceiling(frame.map, &sector, plane),
                SlabFlat::Bottom => Fill::of_floor(frame.map, &sector, plane),
            };
            // A face that has the sky for its texture is not drawn.
            let fill = if matches!(fill, Fill::Sky(..)) { Fill::Gap } else { fill };
            if faces.has_pixels(&area) {
                faces.add(area, fill);
            }
        };

        let mut light_source = self.lighting.farthest_sector;
        for border in &self.lighting.borders {
            let edge = project_edge(frame, &self.rays.setups[border.drawseg], plane);
            let cut = faces.add_cut(frame.view, edge, &area);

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

/// Adds four lists to `faces`, which have a trapezoid's four rows in each of some `columns`.
fn add_rows(
    frame: &SectorFrame,
    trapezoid: &Trapezoid,
    columns: Range<usize>,
    strip: &Strip,
    faces: &mut Pieces,
) -> [RowList; 4] {
    let width = columns.len();
    let first_list = faces.add_row_list(4 * width);
    let (upper, lower) = faces.clip_rows[first_list..].split_at_mut(2 * width);
    let (tops, side_tops) = upper.split_at_mut(width);
    let (side_bottoms, bottoms) = lower.split_at_mut(width);
    let mut rows = [tops, side_tops, side_bottoms, bottoms];
    trapezoid.fill_rows(frame, columns.start, &mut rows);
    if let (KernelSet::Tuned(level), Some(near)) = (frame.kernels, &trapezoid.part.near) {
        dispatch!(level, simd => drop_hidden_sides(simd, frame, &near.setup, columns, rows, strip));
    }
    [0, 1, 2, 3].map(|list| first_list + list * width)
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
