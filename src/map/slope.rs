//! Slopes: floors and ceilings that are not level.
//!
//! A sloped plane has its sector's height at one point, the **pivot**, and rises by a constant **gradient** from there:
//! `height at p = height + gradient · (p - pivot)`. So changing the sector's height moves the whole plane up or down.
//!
//! `sector/features/slope/` draws these.

use glam::{DVec2, Vec3};

use crate::math::Fixed;

/// The number of an entry in a map's slopes, from 1. Each sector has its own two entries.
pub type SlopeId = u32;
/// The id of no slope.
pub const LEVEL: SlopeId = 0;

/// How a floor or a ceiling is tilted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slope {
    /// The point of the plan at which the plane has its sector's height.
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
    /// The height at the pivot.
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
