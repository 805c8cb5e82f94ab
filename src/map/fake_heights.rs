//! Boom's fake floors and ceilings, which make deep water.
//!
//! A sector can be drawn with the heights of another, its **control sector**, while bodies use its real ones. The two
//! fake planes cut it into three zones. Only one zone is drawn: the one that the eye is in.

use glam::Vec3;

use super::data::{FlatTexture, MapSector};
use super::indexed::Map;
use super::slope::LEVEL;
use crate::math::{Fixed, Point};

/// Where the eye is, compared with the fake floor and the fake ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    UnderFloor,
    Between,
    OverCeiling,
}

/// How a sector takes its fake heights.
#[derive(Clone, Copy, Debug)]
pub struct FakeHeights {
    /// The index of the control sector.
    pub control: usize,
    /// Whether only the floor is faked.
    pub is_floor_only: bool,
    /// Whether a fake plane is drawn only where it is inside the sector. It then has the control sector's flat,
    /// and each real plane keeps its own.
    pub is_clipped: bool,
    /// Whether the outer zones keep the sector's own light level.
    pub keeps_light: bool,
}

impl Map {
    /// The zone that an eye is in. `None` if the map has no fake heights.
    pub fn zone_at(&self, eye: Vec3) -> Option<Zone> {
        if self.fake_heights.is_empty() {
            return None;
        }
        let sector = self.sector_at(Point::nearest(eye.truncate()));
        let Some(fake) = sector.and_then(|sector| self.fake_heights_of(sector)) else {
            return Some(Zone::Between);
        };
        let control = &self.sectors[fake.control];
        Some(if eye.z <= control.floor {
            Zone::UnderFloor
        } else if eye.z >= control.ceiling {
            Zone::OverCeiling
        } else {
            Zone::Between
        })
    }

    fn fake_heights_of(&self, sector: usize) -> Option<FakeHeights> {
        self.fake_heights.get(sector).copied().flatten()
    }

    /// Sector number `sector`, as it is drawn for an eye in a zone.
    pub fn as_drawn(&self, sector: usize, zone: Zone) -> MapSector {
        let real = self.sectors[sector];
        let Some(fake) = self.fake_heights_of(sector) else { return real };

        // The outer zones have the control sector's flats and light.
        let mut control =
            MapSector { floor_slope: LEVEL, ceiling_slope: LEVEL, ..self.sectors[fake.control] };
        if fake.keeps_light {
            control.light = real.light;
        }
        let has_upper_zone = !fake.is_floor_only && real.ceiling > control.ceiling;
        match zone {
            Zone::UnderFloor => fake.under_floor(real, control),
            Zone::OverCeiling if has_upper_zone => fake.over_ceiling(real, control),
            _ => fake.between(real, control),
        }
    }
}

impl FakeHeights {
    /// The zone under the fake floor. If the control sector's ceiling is the sky, it is shut.
    fn under_floor(self, real: MapSector, control: MapSector) -> MapSector {
        let mut drawn =
            MapSector { floor: real.floor, floor_slope: real.floor_slope, ceiling: control.floor, ..control };
        if self.is_clipped {
            if self.is_floor_only && !is_inside(control.floor, &real) {
                return MapSector { light: control.light, tint: control.tint, fog: control.fog, ..real };
            }
            drawn.floor_flat = real.floor_flat;
            drawn.ceiling_flat = control.floor_flat;
        }
        if control.ceiling_flat == FlatTexture::Sky {
            drawn.floor = control.floor;
            drawn.floor_slope = LEVEL;
            drawn.ceiling = control.floor.saturating_sub(Fixed::DELTA);
            drawn.ceiling_flat = drawn.floor_flat;
        }
        drawn
    }

    /// The zone over the fake ceiling. If the control sector's floor is the sky, it is shut.
    fn over_ceiling(self, real: MapSector, control: MapSector) -> MapSector {
        let mut drawn = MapSector {
            floor: control.ceiling,
            ceiling: real.ceiling,
            ceiling_slope: real.ceiling_slope,
            ..control
        };
        if self.is_clipped {
            drawn.ceiling_flat = real.ceiling_flat;
        }
        if control.floor_flat == FlatTexture::Sky {
            drawn.ceiling = control.ceiling;
            drawn.ceiling_slope = LEVEL;
            drawn.floor = control.ceiling.saturating_add(Fixed::DELTA);
            drawn.floor_flat = control.ceiling_flat;
        }
        drawn
    }

    /// The zone between the two fake planes.
    fn between(self, real: MapSector, control: MapSector) -> MapSector {
        let mut drawn = real;
        let shows = |height| !self.is_clipped || is_inside(height, &real);
        if shows(control.floor) {
            drawn.floor = control.floor;
            drawn.floor_slope = LEVEL;
            if self.is_clipped {
                drawn.floor_flat = control.floor_flat;
            }
        }
        if !self.is_floor_only && shows(control.ceiling) {
            drawn.ceiling = control.ceiling;
            drawn.ceiling_slope = LEVEL;
            if self.is_clipped {
                drawn.ceiling_flat = control.ceiling_flat;
            }
        }
        drawn
    }
}

/// Whether a height is between a sector's floor and its ceiling.
fn is_inside(height: Fixed, sector: &MapSector) -> bool {
    sector.floor < height && height < sector.ceiling
}
