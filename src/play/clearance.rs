//! A body's clearance: the highest floor and the lowest ceiling that it touches. Doom's name is the opening.

use glam::DVec2;

use super::body::Body;
use crate::map::{MapSector, Slope};
use crate::math::Fixed;
use crate::scene::{Hit, SectorId, Target};

/// A body may overlap a wall by this many map units, so that rounding cannot trap it between two.
pub const TOLERANCE: f64 = 1.0 / 16.0;

/// How near to a body's centre a floor or a ceiling must come to count as touched. What is behind a wall that the body
/// only rests against does not.
pub fn touching_distance(body: &Body) -> f64 {
    f64::from(body.radius) - 2.0 * TOLERANCE
}

#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    pub floor: Fixed,
    pub ceiling: Fixed,
    /// The sector that holds the body's centre.
    pub sector: Option<usize>,
    pub floor_face: ClearanceFace,
    pub ceiling_face: ClearanceFace,
}

/// What the floor or the ceiling of a clearance is.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClearanceFace {
    /// The prop or the slab that it is part of. `None` if it is a sector's.
    pub owner: Option<Target>,
    /// The rise for each map unit to the east, and to the north. It is zero for a prop.
    pub gradient: DVec2,
}

impl ClearanceFace {
    pub fn is_sloped(self) -> bool {
        self.gradient != DVec2::ZERO
    }

    /// Whether it is over 45°, which a body cannot climb.
    pub fn is_steep(self) -> bool {
        self.gradient.length() > 1.01
    }
}

impl Clearance {
    /// The space between the floors and the ceilings of some sectors. With none, it is all of space.
    pub fn among(sectors: impl IntoIterator<Item = MapSector>) -> Self {
        let mut floor = Fixed::MIN;
        let mut ceiling = Fixed::MAX;
        for sector in sectors {
            floor = floor.max(sector.floor);
            ceiling = ceiling.min(sector.ceiling);
        }
        let face = ClearanceFace::default();
        Self { floor, ceiling, sector: None, floor_face: face, ceiling_face: face }
    }

    pub fn height(self) -> Fixed {
        self.ceiling.saturating_sub(self.floor)
    }

    /// Whether a body can step into it.
    pub fn admits(self, body: &Body) -> bool {
        let headroom = self.ceiling.saturating_sub(self.floor.max(body.feet));
        let step = self.floor.saturating_sub(body.feet);
        headroom >= body.present_height() && step <= body.step_height
    }

    /// The contact between a body and the floor.
    pub fn floor_hit(self, body: &Body) -> Option<Hit> {
        let target = self.floor_face.owner.or(self.sector.map(SectorId).map(Target::Floor))?;
        let position = body.place.to_vec2().extend(self.floor.to_num()).into();
        Some(Hit { position, ..Hit::new(target, 0.0, Slope::normal(self.floor_face.gradient)) })
    }

    /// The contact between a body and the ceiling.
    pub fn ceiling_hit(self, body: &Body) -> Option<Hit> {
        let target = self.ceiling_face.owner.or(self.sector.map(SectorId).map(Target::Ceiling))?;
        let position = body.place.to_vec2().extend(self.ceiling.to_num()).into();
        Some(Hit { position, ..Hit::new(target, 0.0, -Slope::normal(self.ceiling_face.gradient)) })
    }
}
