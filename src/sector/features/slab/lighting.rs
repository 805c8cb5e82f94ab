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
    /// The index of the stretch before it on the ray.
    previous: Option<usize>,
}

/// What the walk has found in one column.
#[derive(Clone, Default)]
struct LitRay {
    /// The index of the ray's last stretch.
    last: Option<usize>,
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
    rays: Vec<LitRay>,
    stretches: Vec<LitStretch>,
    /// The set-up of each of the walk's drawsegs.
    pub setups: Vec<WallSetup>,
}

impl RayLighting {
    /// Finds the light along the rays of some `columns`. `pieces` are those of the walk.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &Pieces, columns: Range<usize>) {
        self.first_column = columns.start;
        self.rays.clear();
        self.rays.resize(columns.len(), LitRay::default());
        self.stretches.clear();
        self.setups.clear();

        for (index, drawseg) in pieces.drawsegs.iter().enumerate() {
            self.setups.push(drawseg.setup);
            let sector = source_of_light(frame.map, drawseg.sectors.front);
            for x in overlap(&drawseg.window.columns, &columns) {
                self.extend_ray(frame.map, x, sector, index, drawseg.setup.inv_depth_at(frame.view, x));
            }
        }

        for area in pieces.skies_and_gaps() {
            for x in overlap(&area.columns, &columns) {
                let ray = &mut self.rays[x - columns.start];
                ray.open_rows = union(&ray.open_rows, &pieces.rows_at(area, x));
            }
        }
    }

    /// Takes the ray of column `x` on through a sector, as far as a drawseg.
    fn extend_ray(&mut self, map: &Map, x: usize, sector: u32, drawseg: usize, inv_depth: f32) {
        let ray = &mut self.rays[x - self.first_column];
        if let Some(last) = ray.last.map(|index| &mut self.stretches[index])
            && have_same_light(map, last.sector, sector)
        {
            last.drawseg = drawseg;
            last.inv_depth = inv_depth;
        } else {
            self.stretches.push(LitStretch { sector, drawseg, inv_depth, previous: ray.last });
            ray.last = Some(self.stretches.len() - 1);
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
        let near = part.near.map_or(f32::INFINITY, |near| near.setup.inv_depth_at(frame.view, x));
        let far = part.far.setup.inv_depth_at(frame.view, x);
        let last = ray.last.map(|index| &self.stretches[index]);

        // The ray's last stretch goes on without end, unless the part can show from beyond it.
        let end_of_ray = last.map_or(WallSetup::MAX_INV_DEPTH, |last| last.inv_depth);
        let shows_beyond = end_of_ray > far * TOLERANCE && !overlap(&ray.open_rows, &rows).is_empty();
        let sector_beyond =
            if shows_beyond { sector_between(frame, x, near.min(end_of_ray), far) } else { None };
        let (mut sector, mut next) = match (sector_beyond, last) {
            (Some(sector), _) => (sector, ray.last),
            (None, Some(last)) => (last.sector, last.previous),
            (None, None) => (frame.map.slabs[part.slab].sector as u32, None),
        };

        lighting.farthest_sector = sector;
        lighting.borders.clear();
        while let Some(stretch) = next.map(|index| &self.stretches[index])
            && stretch.inv_depth <= near * TOLERANCE
        {
            sector = stretch.sector;
            if stretch.inv_depth <= far * TOLERANCE {
                lighting.farthest_sector = sector;
            } else if stretch.inv_depth * TOLERANCE < near {
                lighting.borders.push(LightBorder { drawseg: stretch.drawseg, nearer_sector: sector });
            }
            next = stretch.previous;
        }
        lighting.side_sector = sector;
    }
}

/// The sector whose light is in a place: the one on top, or else the fixed one whose light that takes.
fn source_of_light(map: &Map, layered: LayeredSector) -> u32 {
    if map.sectors[layered.sector as usize].inherits_light { layered.under } else { layered.sector }
}

fn have_same_light(map: &Map, first: u32, second: u32) -> bool {
    let first = &map.sectors[first as usize];
    let second = &map.sectors[second as usize];
    first.light == second.light && first.tint == second.tint && first.fog == second.fog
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
