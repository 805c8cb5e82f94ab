//! Which sectors light a slab. Each point of it takes the light level, the tint and the fog of the sector that it is in.
//!
//! The walk has already found the sectors along each column's ray: they are in front of its drawsegs. Those drawsegs at
//! which the light changes are **borders**. A slab's top and bottom are cut where they pass a border.

use std::ops::Range;

use super::trapezoid::SlabPart;
use crate::map::{LayeredSector, Map};
use crate::math::{Point, overlap, union};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::Pieces;
use crate::sector::setup::WallSetup;

/// A stretch of one column's ray that has the same light all along.
struct LitStretch {
    /// The number of a sector that has that light.
    sector: u32,
    /// The index of the drawseg at the stretch's far end.
    drawseg: usize,
    /// 1 / depth of that end.
    inv_depth: f32,
}

/// What the walk has found in one column.
#[derive(Default)]
struct LitRay {
    /// The ray's stretches, from near to far.
    stretches: Vec<LitStretch>,
    /// A range that holds the rows of sky and gaps. In those, a slab can show from beyond the end of the ray.
    open_rows: Range<usize>,
}

/// A place at which the light on a slab changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LightBorder {
    /// The index of the drawseg that the light changes at.
    pub drawseg: usize,
    /// The sector that lights what is in front of it.
    pub nearer_sector: u32,
}

/// The sectors that light a part of a slab in one column.
#[derive(Default, PartialEq, Eq)]
pub struct PartLighting {
    /// The sector that lights the part's far end.
    pub farthest_sector: u32,
    /// The borders that the part passes, from far to near.
    pub borders: Vec<LightBorder>,
    /// The sector that is just in front of the part's side.
    pub side_sector: u32,
}

/// The light along the rays of some columns.
#[derive(Default)]
pub struct RayLighting {
    first_column: usize,
    /// A ray for each column from that one. There may be spare ones, which keep their memory.
    rays: Vec<LitRay>,
    /// The set-up of each of the walk's drawsegs.
    pub setups: Vec<WallSetup>,
}

impl RayLighting {
    /// Finds the light along the rays of some `columns`. `pieces` are those of the walk.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &Pieces, columns: Range<usize>) {
        self.first_column = columns.start;
        self.rays.resize_with(self.rays.len().max(columns.len()), LitRay::default);
        for ray in &mut self.rays {
            ray.stretches.clear();
            ray.open_rows = 0..0;
        }
        self.setups.clear();

        for (index, drawseg) in pieces.drawsegs.iter().enumerate() {
            self.setups.push(drawseg.setup);
            let sector = source_of_light(frame.map, drawseg.sectors.front);
            for x in overlap(&drawseg.window.columns, &columns) {
                // A stretch takes the place of the one before it, if the two have the same light.
                let stretches = &mut self.rays[x - columns.start].stretches;
                stretches.pop_if(|last| have_same_light(frame.map, last.sector, sector));
                let inv_depth = drawseg.setup.inv_depth_at(frame.view, x);
                stretches.push(LitStretch { sector, drawseg: index, inv_depth });
            }
        }

        for area in pieces.skies_and_gaps() {
            for x in overlap(&area.columns, &columns) {
                let ray = &mut self.rays[x - columns.start];
                ray.open_rows = union(&ray.open_rows, &pieces.rows_at(area, x));
            }
        }
    }

    /// Fills in the `lighting` of a part that has some `rows` of column `x`.
    #[inline]
    pub fn of_part(
        &self,
        frame: &SectorFrame,
        part: &SlabPart,
        x: usize,
        rows: Range<usize>,
        lighting: &mut PartLighting,
    ) {
        /// A slab's edge and a border are in one place if their depths differ by less than this factor.
        const TOLERANCE: f32 = 1.0 + 1.0 / 4096.0;

        let ray = &self.rays[x - self.first_column];
        lighting.borders.clear();
        if let [stretch] = &ray.stretches[..]
            && ray.open_rows.is_empty()
        {
            lighting.farthest_sector = stretch.sector;
            lighting.side_sector = stretch.sector;
            return;
        }

        let near = part.near.map_or(f32::INFINITY, |near| near.setup.inv_depth_at(frame.view, x));
        let far = part.far.setup.inv_depth_at(frame.view, x);
        let mut from_far = ray.stretches.iter().rev();

        // The ray's last stretch goes on without end, unless the part can show from beyond it.
        let end_of_ray = ray.stretches.last().map_or(WallSetup::MAX_INV_DEPTH, |last| last.inv_depth);
        let shows_beyond = end_of_ray > far * TOLERANCE && !overlap(&ray.open_rows, &rows).is_empty();
        let sector_beyond =
            if shows_beyond { sector_between(frame, x, near.min(end_of_ray), far) } else { None };
        let last_sector = sector_beyond.or_else(|| Some(from_far.next()?.sector));
        let mut sector = last_sector.unwrap_or(frame.map.slabs[part.slab].sector as u32);

        lighting.farthest_sector = sector;
        for stretch in from_far.take_while(|stretch| stretch.inv_depth <= near * TOLERANCE) {
            sector = stretch.sector;
            if stretch.inv_depth <= far * TOLERANCE {
                lighting.farthest_sector = sector;
            } else if stretch.inv_depth * TOLERANCE < near {
                lighting.borders.push(LightBorder { drawseg: stretch.drawseg, nearer_sector: sector });
            }
        }
        lighting.side_sector = sector;
    }
}

/// The sector whose light is in a place: the one on top, or else the fixed one whose light that takes.
fn source_of_light(map: &Map, layered: LayeredSector) -> u32 {
    if map.sectors[layered.sector as usize].inherits_light { layered.under } else { layered.sector }
}

fn have_same_light(map: &Map, first: u32, second: u32) -> bool {
    map.sectors[first as usize].is_lit_like(&map.sectors[second as usize])
}

/// The sector that lights the ray of column `x` halfway between two values of 1 / depth, if it is in the map there.
#[cold]
fn sector_between(frame: &SectorFrame, x: usize, near: f32, far: f32) -> Option<u32> {
    let map = frame.map;
    let depth = near.recip().midpoint(far.recip());
    let place = Point::nearest((frame.view.eye + frame.view.column_ray(x) * depth).truncate());
    let sector = map.sector_at(place)?;
    let under = map.fixed_sector_at(map.off_the_lines(place.on_lattice())).unwrap_or(sector);
    Some(source_of_light(map, LayeredSector { sector: sector as u32, under: under as u32 }))
}
