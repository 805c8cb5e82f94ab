//! Short ways to write the actions of the line types, such as `open(16).returns_after(150)`.
//!
//! As in Hexen's arguments, each `speed` is in eighths of a map unit per tic.

use crate::math::Fixed;
use crate::scene::action::{Action, Goal, PlaneMove, TextureChange};
use crate::scene::mover::{AfterArrival, SectorPart};
use crate::scene::script::TICS_PER_SECOND;

/// A speed in map units per tic, kept from 0 to 1,000.
pub const fn units_per_tic(speed: i32) -> Fixed {
    const MAX_SPEED: i32 = 8000;
    let eighths = match speed {
        ..0 => 0,
        0..MAX_SPEED => speed,
        _ => MAX_SPEED,
    };
    Fixed::from_bits(eighths * (Fixed::ONE.to_bits() / 8))
}

/// A wait in seconds. Only the lowest 16 bits of `tics` count.
pub const fn seconds(tics: i32) -> f32 {
    tics as u16 as f32 / TICS_PER_SECOND
}

/// A motion that stays at `offset` over its goal, and goes whichever way that is.
pub const fn towards(part: SectorPart, goal: Goal, offset: i32, speed: i32) -> PlaneMove {
    PlaneMove {
        part,
        goal,
        offset: offset as i16,
        speed: units_per_tic(speed),
        after_arrival: AfterArrival::Stay,
        texture_change: TextureChange::Never,
        goes_up: None,
    }
}

pub const fn up(part: SectorPart, goal: Goal, offset: i32, speed: i32) -> PlaneMove {
    PlaneMove { goes_up: Some(true), ..towards(part, goal, offset, speed) }
}

pub const fn down(part: SectorPart, goal: Goal, offset: i32, speed: i32) -> PlaneMove {
    PlaneMove { goes_up: Some(false), ..towards(part, goal, offset, speed) }
}

/// A door opens to 4 units under the lowest ceiling beside it.
pub const fn open(speed: i32) -> PlaneMove {
    up(SectorPart::Ceiling, Goal::LowestCeiling, -4, speed)
}

pub const fn close(speed: i32) -> PlaneMove {
    down(SectorPart::Ceiling, Goal::OwnFloor, 0, speed)
}

/// A crusher stops 8 units over its floor.
pub const fn crush(speed: i32) -> PlaneMove {
    down(SectorPart::Ceiling, Goal::OwnFloor, 8, speed)
}

/// The floor sinks to the lowest one beside it, and the ceiling rises to the highest.
pub const fn widen(floor_speed: i32, ceiling_speed: i32) -> Action {
    Action::MoveBoth {
        floor: down(SectorPart::Floor, Goal::LowestFloor, 0, floor_speed),
        ceiling: up(SectorPart::Ceiling, Goal::HighestCeiling, 0, ceiling_speed),
    }
}

pub const fn stairs(step: i32, speed: i32, ignores_texture: bool) -> Action {
    Action::Stairs { step: step as i16, speed: units_per_tic(speed), ignores_texture }
}

impl PlaneMove {
    pub(super) const fn stays(self) -> Action {
        Action::Move(self)
    }

    pub(super) const fn returns_after(self, tics: i32) -> Action {
        Action::Move(Self { after_arrival: AfterArrival::Return { wait: seconds(tics) }, ..self })
    }

    /// A door or a lift comes back after its wait, unless that is 0.
    pub(super) const fn waits(self, tics: i32) -> Action {
        if tics == 0 { self.stays() } else { self.returns_after(tics) }
    }

    pub(super) const fn shuttles(self, tics: i32) -> Action {
        Action::Move(Self { after_arrival: AfterArrival::Shuttle { wait: seconds(tics) }, ..self })
    }

    pub(super) const fn changes_texture(self, texture_change: TextureChange) -> Action {
        Action::Move(Self { texture_change, ..self })
    }
}
