//! Boom's fake floors and ceilings, which make deep water.
//!
//! A sector can be drawn with the heights of another, its **control sector**, while bodies use its real ones. The two
//! fake planes cut it into three zones. Only one zone is drawn: the one that the eye is in.

use glam::Vec3;

use super::{FlatTexture, LEVEL, Map, Sector};
use crate::math::{Fixed, Point};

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

    fn control_of(&self, sector: usize) -> Option<&Sector> {
        Some(&self.sectors[(*self.control_sectors.get(sector)?)?])
    }

    /// Sector number `sector`, as it is drawn for an eye in a zone.
    pub fn as_drawn(&self, sector: usize, zone: Zone) -> Sector {
        let own = self.sectors[sector];
        let Some(&control) = self.control_of(sector) else { return own };
        let fake = Sector { floor_slope: LEVEL, ceiling_slope: LEVEL, ..control };
        // The outer zones have the control sector's flats and light. If the far one is the sky, the zone is shut.
        match zone {
            Zone::UnderFloor if control.ceiling_flat == FlatTexture::Sky => Sector {
                ceiling: fake.floor.saturating_sub(Fixed::DELTA),
                ceiling_flat: fake.floor_flat,
                ..fake
            },
            Zone::UnderFloor => {
                Sector { floor: own.floor, floor_slope: own.floor_slope, ceiling: fake.floor, ..fake }
            }
            Zone::OverCeiling if own.ceiling > control.ceiling && control.floor_flat == FlatTexture::Sky => {
                Sector {
                    floor: fake.ceiling.saturating_add(Fixed::DELTA),
                    floor_flat: fake.ceiling_flat,
                    ..fake
                }
            }
            Zone::OverCeiling if own.ceiling > control.ceiling => {
                Sector { floor: fake.ceiling, ceiling: own.ceiling, ceiling_slope: own.ceiling_slope, ..fake }
            }
            _ => Sector {
                floor: fake.floor,
                ceiling: fake.ceiling,
                floor_slope: LEVEL,
                ceiling_slope: LEVEL,
                ..own
            },
        }
    }
}
