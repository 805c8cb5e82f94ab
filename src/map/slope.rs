//! Slopes: floors and ceilings that are not level.
//!
//! A sloped plane has its sector's height at one point, the **pivot**, and rises by a constant **gradient** from there:
//! `height at p = height + gradient · (p - pivot)`. So changing the sector's height moves the whole plane up or down.
//!
//! `sector/features/slope/` draws these.

use glam::{DVec2, Vec3};

use super::{MapData, Sector};
use crate::math::{Fixed, Point};

/// The number of an entry in a map's slopes, from 1. Each sector has its own two entries.
pub type SlopeId = u32;
/// The id of no slope.
pub const LEVEL: SlopeId = 0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slope {
    pub pivot: DVec2,
    /// The rise for each map unit to the east, and to the north.
    pub gradient: DVec2,
}

impl Slope {
    /// The greatest rise for each map unit.
    pub const MAX_GRADIENT: f64 = 100.0;

    /// The unit normal on the upper side of a plane with this gradient.
    pub fn normal(gradient: DVec2) -> Vec3 {
        (-gradient).extend(1.0).normalize().as_vec3()
    }
}

/// The plane of a floor or a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    /// Its height at its pivot.
    pub height: Fixed,
    pub slope: SlopeId,
}

impl Plane {
    #[inline(always)]
    pub fn level(height: Fixed) -> Self {
        Self { height, slope: LEVEL }
    }

    #[inline(always)]
    pub fn is_level(self) -> bool {
        self.slope == LEVEL
    }
}

impl Sector {
    #[inline(always)]
    pub fn floor_plane(&self) -> Plane {
        Plane { height: self.floor, slope: self.floor_slope }
    }

    #[inline(always)]
    pub fn ceiling_plane(&self) -> Plane {
        Plane { height: self.ceiling, slope: self.ceiling_slope }
    }

    #[inline(always)]
    pub fn is_level(&self) -> bool {
        (self.floor_slope, self.ceiling_slope) == (LEVEL, LEVEL)
    }
}

impl MapData {
    #[inline]
    fn slope_of(&self, plane: Plane) -> Slope {
        if plane.is_level() { Slope::default() } else { self.slopes[plane.slope as usize - 1] }
    }

    #[inline]
    pub fn gradient(&self, plane: Plane) -> DVec2 {
        self.slope_of(plane).gradient
    }

    /// The height of a plane over a point of the plan.
    #[inline]
    pub fn height_at(&self, plane: Plane, point: DVec2) -> f64 {
        let Slope { pivot, gradient } = self.slope_of(plane);
        f64::from(plane.height.to_bits()) / 65_536.0 + gradient.dot(point - pivot)
    }

    /// The height of the floor of sector number `sector` at a point.
    pub fn floor_height(&self, sector: usize, point: Point) -> f32 {
        self.height_at(self.sectors[sector].floor_plane(), point.to_dvec2()) as f32
    }

    /// A level sector with the heights that `sector` has at a point.
    pub fn levelled(&self, sector: Sector, point: DVec2) -> Sector {
        if sector.is_level() {
            return sector;
        }
        let [floor, ceiling] = [sector.floor_plane(), sector.ceiling_plane()]
            .map(|plane| Fixed::saturating_from_num(self.height_at(plane, point)));
        Sector { floor, ceiling, floor_slope: LEVEL, ceiling_slope: LEVEL, ..sector }
    }

    /// Whether plane `a` is above plane `b` anywhere along a line.
    #[inline(always)]
    pub fn is_above(&self, a: Plane, b: Plane, line: usize) -> bool {
        if a.slope == b.slope { a.height > b.height } else { self.is_above_at_an_end(a, b, line) }
    }

    #[cold]
    fn is_above_at_an_end(&self, a: Plane, b: Plane, line: usize) -> bool {
        /// Planes that are meant to meet at a line can be this far apart there, from rounding.
        const TOLERANCE: f64 = 1.0 / 64.0;
        let ends = self.lines[line].ends.map(Point::to_dvec2);
        ends.into_iter().any(|end| self.height_at(a, end) > self.height_at(b, end) + TOLERANCE)
    }

    /// Sets the slopes of a sector's floor and of its ceiling.
    pub fn set_slopes(&mut self, sector: usize, slopes: [Slope; 2]) {
        let is_sloped = slopes.map(|slope| slope.gradient != DVec2::ZERO);
        if is_sloped != [false; 2] {
            self.slopes.resize(self.slopes.len().max(2 * sector + 2), Slope::default());
            self.slopes[2 * sector..][..2].copy_from_slice(&slopes);
        }
        let id = |part: usize| if is_sloped[part] { (2 * sector + part + 1) as SlopeId } else { LEVEL };
        (self.sectors[sector].floor_slope, self.sectors[sector].ceiling_slope) = (id(0), id(1));
    }

    /// The pivot of a sector's slopes. A sector that has none gets the middle of its bounding box.
    pub fn pivot_of(&self, sector: usize) -> DVec2 {
        if !self.sectors[sector].is_level() {
            return self.slopes[2 * sector].pivot;
        }
        let lines =
            self.lines.iter().filter(|line| line.sides.iter().flatten().any(|side| side.sector == sector));
        let [low, high] = super::box_around(lines.flat_map(|line| line.ends.map(Point::on_lattice)));
        (low + high).as_dvec2() / (2 * Point::LATTICE) as f64
    }
}
