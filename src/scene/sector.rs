//! Sectors and walls, as a program sees them.

use super::ids::SectorId;
use crate::map::SectorFog;

/// A sector's heights, light and fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sector {
    /// The height of its floor. If that slopes, this is at the middle of the sector's bounding box.
    pub floor: f32,
    /// The height of its ceiling. With the ceiling on the floor, it is a shut door.
    pub ceiling: f32,
    /// Its light level, from 0 to 255 in steps of 16.
    pub light: u8,
    /// The red, green and blue of its light. Only their proportions count, and black counts as white. A UDMF
    /// sector's `lightcolor` also darkens it, until this is changed.
    pub tint: [u8; 3],
    /// The fog that fills it.
    pub fog: SectorFog,
    /// How much its floor rises for each unit to the east, and to the north.
    #[doc(alias = "ramp", alias = "gradient")]
    pub floor_slope: [f32; 2],
    /// How much its ceiling rises, in the same way.
    pub ceiling_slope: [f32; 2],
}

/// One side of a line of the map, as it is seen from the sector in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its left end and its right end, on the plan.
    pub ends: [[f32; 2]; 2],
    /// The sector that it faces.
    pub front: SectorId,
    /// The sector that can be seen through it, if it is a portal.
    pub back: Option<SectorId>,
}
