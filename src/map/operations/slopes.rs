//! The heights of floors and ceilings that may slope.

use glam::DVec2;

use crate::map::contents::MapData;
use crate::map::data::{Line, MapSector};
use crate::map::regions::box_around;
use crate::map::slope::{LEVEL, Plane, Slope, SlopeId};
use crate::math::{Fixed, Point};

impl MapData {
    #[inline]
    fn slope_of(&self, plane: Plane) -> Slope {
        if plane.is_level() { Slope::default() } else { self.slopes[plane.slope as usize - 1] }
    }

    /// A plane's rise for each map unit to the east, and to the north.
    #[inline]
    pub fn gradient(&self, plane: Plane) -> DVec2 {
        self.slope_of(plane).gradient
    }

    /// The height of a plane over a point of the plan.
    #[inline]
    pub fn height_at(&self, plane: Plane, point: DVec2) -> f64 {
        let Slope { pivot, gradient } = self.slope_of(plane);
        let height_at_pivot = f64::from(plane.height.to_bits()) / f64::from(Fixed::ONE.to_bits());
        height_at_pivot + gradient.dot(point - pivot)
    }

    /// The height of the floor of sector number `sector` at a point.
    pub fn floor_height(&self, sector: usize, point: Point) -> f32 {
        self.height_at(self.sectors[sector].floor_plane(), point.to_dvec2()) as f32
    }

    /// A level sector with the heights that `sector` has at a point.
    pub fn levelled(&self, sector: MapSector, point: DVec2) -> MapSector {
        if sector.is_level() {
            return sector;
        }
        let floor = Fixed::saturating_from_num(self.height_at(sector.floor_plane(), point));
        let ceiling = Fixed::saturating_from_num(self.height_at(sector.ceiling_plane(), point));
        MapSector { floor, ceiling, floor_slope: LEVEL, ceiling_slope: LEVEL, ..sector }
    }

    /// Whether plane `upper` is above plane `lower` anywhere along a line.
    #[inline(always)]
    pub fn is_above(&self, upper: Plane, lower: Plane, line: usize) -> bool {
        if upper.slope == lower.slope {
            upper.height > lower.height
        } else {
            self.is_above_at_an_end(upper, lower, line)
        }
    }

    #[cold]
    fn is_above_at_an_end(&self, upper: Plane, lower: Plane, line: usize) -> bool {
        /// Planes that are meant to meet at a line can be this far apart there, from rounding.
        const TOLERANCE: f64 = 1.0 / 64.0;
        let ends = self.lines[line].ends.map(Point::to_dvec2);
        ends.into_iter().any(|end| self.height_at(upper, end) > self.height_at(lower, end) + TOLERANCE)
    }

    /// Sets the slopes of a sector's floor and of its ceiling.
    pub fn set_slopes(&mut self, sector: usize, [floor, ceiling]: [Slope; 2]) {
        let floor_index = 2 * sector;
        let ceiling_index = floor_index + 1;
        let is_floor_sloped = floor.gradient != DVec2::ZERO;
        let is_ceiling_sloped = ceiling.gradient != DVec2::ZERO;

        if is_floor_sloped || is_ceiling_sloped {
            if self.slopes.len() <= ceiling_index {
                self.slopes.resize(ceiling_index + 1, Slope::default());
            }
            self.slopes[floor_index] = floor;
            self.slopes[ceiling_index] = ceiling;
        }

        // Ids count from 1.
        let sector = &mut self.sectors[sector];
        sector.floor_slope = if is_floor_sloped { floor_index as SlopeId + 1 } else { LEVEL };
        sector.ceiling_slope = if is_ceiling_sloped { ceiling_index as SlopeId + 1 } else { LEVEL };
    }

    /// The pivot of a sector's slopes. A sector that has none gets the middle of its bounding box.
    pub fn pivot_of(&self, sector: usize) -> DVec2 {
        if !self.sectors[sector].is_level() {
            return self.slopes[2 * sector].pivot;
        }
        let borders_sector = |line: &&Line| line.sides.iter().flatten().any(|side| side.sector == sector);
        let lines = self.lines.iter().filter(borders_sector);
        let [low, high] = box_around(lines.flat_map(|line| line.ends.map(Point::on_lattice)));
        (low + high).as_dvec2() / (2 * Point::LATTICE) as f64
    }
}
