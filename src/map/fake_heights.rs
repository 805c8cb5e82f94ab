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

impl Map {
    /// The zone that an eye is in. `None` if the map has no fake heights.
    pub fn zone_at(&self, eye: Vec3) -> Option<Zone> {
        if self.control_sectors.is_empty() {
            return None;
        }
        let sector = self.sector_at(Point::nearest(eye.truncate()));
        Some(match sector.and_then(|sector| self.control_of(sector)) {
            Some(control) if eye.z <= control.floor => Zone::UnderFloor,
            Some(control) if eye.z >= control.ceiling => Zone::OverCeiling,
            _ => Zone::Between,
        })
    }

    /// The control sector of a sector, if it has one.
    fn control_of(&self, sector: usize) -> Option<&MapSector> {
        let control = self.control_sectors.get(sector).copied().flatten()?;
        Some(&self.sectors[control])
    }

    /// Sector number `sector`, as it is drawn for an eye in a zone.
    pub fn as_drawn(&self, sector: usize, zone: Zone) -> MapSector {
        let real = self.sectors[sector];
        let Some(&control) = self.control_of(sector) else { return real };
        let fake = MapSector { floor_slope: LEVEL, ceiling_slope: LEVEL, ..control };
        // The outer zones have the control sector's flats and light. If the far one is the sky, the zone is shut.
        match zone {
            Zone::UnderFloor if control.ceiling_flat == FlatTexture::Sky => MapSector {
                ceiling: fake.floor.saturating_sub(Fixed::DELTA),
                ceiling_flat: fake.floor_flat,
                ..fake
            },
            Zone::UnderFloor => {
                MapSector { floor: real.floor, floor_slope: real.floor_slope, ceiling: fake.floor, ..fake }
            }
            Zone::OverCeiling if real.ceiling > control.ceiling && control.floor_flat == FlatTexture::Sky => {
                MapSector {
                    floor: fake.ceiling.saturating_add(Fixed::DELTA),
                    floor_flat: fake.ceiling_flat,
                    ..fake
                }
            }
            Zone::OverCeiling if real.ceiling > control.ceiling => MapSector {
                floor: fake.ceiling,
                ceiling: real.ceiling,
                ceiling_slope: real.ceiling_slope,
                ..fake
            },
            _ => MapSector {
                floor: fake.floor,
                ceiling: fake.ceiling,
                floor_slope: LEVEL,
                ceiling_slope: LEVEL,
                ..real
            },
        }
    }
}
