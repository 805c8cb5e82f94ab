//! Moving a polyobject, and finding the polyobjects and the sector at a point.

use glam::I64Vec2;

use crate::map::data::{MapSector, Side};
use crate::map::fog::SectorFog;
use crate::map::indexed::Map;
use crate::map::polyobject::{LayeredSector, Pose, SURROUNDING_SECTOR};
use crate::map::regions::{box_around, to_box2};
use crate::math::Point;

impl Map {
    /// Whether a line belongs to a polyobject.
    pub fn is_moving(&self, line: usize) -> bool {
        let Some(first) = self.polyobjects.first() else { return false };
        let last = &self.polyobjects[self.polyobjects.len() - 1];
        (first.lines.start..last.lines.end).contains(&line)
    }

    /// Moves a polyobject's lines, and updates the indexes.
    pub fn set_pose(&mut self, index: usize, pose: Pose) {
        /// `on_lattice` rounds down. Adding half a step makes it round to nearest, so that a quarter turn is exact.
        const HALF_STEP: f64 = 0.5 / Point::LATTICE as f64;

        let data = &mut self.data;
        let polyobject = &mut data.polyobjects[index];
        polyobject.pose = pose;
        for (line, rest_position) in polyobject.lines.clone().zip(&polyobject.rest_position) {
            let ends =
                rest_position.map(|end| Point::nearest(polyobject.place_of(end.to_dvec2()) + HALF_STEP));
            data.lines[line].ends = ends;
            self.lengths[line] = ends[0].distance_to(ends[1]);
            self.regions.lines[line] = ends.map(Point::on_lattice);
        }

        let lines = &data.lines[polyobject.lines.clone()];
        polyobject.bounds = box_around(lines.iter().flat_map(|line| line.ends.map(Point::on_lattice)));
        self.polyobject_boxes.set(index, to_box2(polyobject.bounds));
    }

    /// The indices of the polyobjects whose bounds touch a box on the lattice.
    pub fn polyobjects_within(&self, area: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        self.polyobject_boxes.touching(to_box2(area))
    }

    /// A sort key for overlapping polyobjects. The lowest key, which is the smallest polyobject's, is on top.
    pub fn precedence(&self, polyobject: usize) -> (i64, usize) {
        (self.polyobjects[polyobject].area, polyobject)
    }

    /// The polyobjects that contain a point, each with its sector there, or `None` if solid. The point must not be on a line.
    pub fn polyobjects_over(&self, point: I64Vec2) -> impl Iterator<Item = (usize, Option<usize>)> {
        self.polyobjects_within([point; 2]).filter_map(move |index| {
            let wall = self.regions.wall_to_the_west_among(point, self.polyobjects[index].lines.clone())?;
            match self.side(wall) {
                Some(Side { sector: SURROUNDING_SECTOR, .. }) => None,
                side => Some((index, side.map(|side| side.sector))),
            }
        })
    }

    /// The topmost of [`Self::polyobjects_over`]. A solid pillar is on top of any sector.
    pub fn polyobject_over(&self, point: I64Vec2) -> Option<(usize, Option<usize>)> {
        self.polyobjects_over(point)
            .min_by_key(|&(polyobject, sector)| (sector.is_some(), self.precedence(polyobject)))
    }

    /// The index of the sector that contains a point, and a level sector with the heights and the light that it has there.
    pub fn level_sector_at(&self, point: Point) -> Option<(usize, MapSector)> {
        let (index, sector) = self.sloped_sector_at(point)?;
        Some((index, self.levelled(sector, point.to_dvec2())))
    }

    /// The index of the sector that contains a point, and that sector with any ceiling and light that it inherits there.
    pub fn sloped_sector_at(&self, point: Point) -> Option<(usize, MapSector)> {
        let index = self.sector_at(point)?;
        let sector = &self.sectors[index];

        let mut layered = LayeredSector::fixed(index);
        if sector.polyobject.is_some()
            && let Some(under) = self.fixed_sector_at(self.off_the_lines(point.on_lattice()))
        {
            layered.under = under as u32;
        }
        Some((index, layered.get(self)))
    }

    /// The topmost polyobject that contains a point, in a sector or in a solid part.
    pub fn polyobject_at(&self, point: Point) -> Option<usize> {
        let point = self.off_the_lines(point.on_lattice());
        let (polyobject, _) = self.polyobject_over(point)?;
        Some(polyobject)
    }
}

impl LayeredSector {
    /// The sector, with the ceiling, the light and the fog that it inherits from the one under it.
    #[inline]
    pub fn get(self, map: &Map) -> MapSector {
        let mut sector = map.sectors[self.sector as usize];
        if self.under == self.sector {
            return sector;
        }

        let under = &map.sectors[self.under as usize];
        if sector.inherits_ceiling {
            sector.ceiling = under.ceiling.max(sector.floor);
            sector.ceiling_flat = under.ceiling_flat;
            sector.ceiling_slope = under.ceiling_slope;
        }
        if sector.inherits_light {
            sector.light = under.light;
            sector.tint = under.tint;
            sector.layers = under.layers;
        }
        if sector.inherits_light || sector.fog == SectorFog::SCENE {
            sector.fog = under.fog;
        }
        sector
    }
}
