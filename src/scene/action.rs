//! Actions: what a trigger does once it has been set off. `play/actions.rs` performs them.

use glam::DVec2;

use super::mover::{AfterArrival, SectorPart};
use crate::math::{Angle, Fixed, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Starts a floor or a ceiling moving.
    Move(PlaneMove),
    /// Starts a floor and its ceiling moving, each in its own way.
    MoveBoth {
        floor: PlaneMove,
        ceiling: PlaneMove,
    },
    /// Moves a chain of sectors that share a floor texture, each by one more `step`. `speed` is in map units per tic.
    Stairs {
        step: i16,
        speed: Fixed,
        ignores_texture: bool,
    },
    /// Lowers a pillar and raises the moat around it, both to the floor beyond.
    Donut,
    /// Pauses a crusher or a perpetual lift.
    Stop(SectorPart),
    /// Sets a sector's light level.
    Light(LightGoal),
    /// Makes a sector's light flash.
    Strobe,

    /// Starts a polyobject turning or sliding from where it is.
    MovePolyobject(PolyobjectMove),
    /// Leaves a polyobject where it is.
    StopPolyobject,

    /// Sends movers to whichever end the first of them is not going to.
    Toggle,
    /// Sends a mover to its far end, and keeps it there for this substep.
    HoldOpen,
    /// Keeps a mover at its far end for this substep, if it has been sent there.
    KeepOpen,
    /// Starts a mover, if it has rested at its home end.
    Call,

    Teleport(Teleport),
    Exit {
        is_secret: bool,
    },
}

/// How a floor or a ceiling is to move. The heights are worked out when it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaneMove {
    pub part: SectorPart,
    pub goal: Goal,
    /// How far above the goal it stops, in map units.
    pub offset: i16,
    /// The speed, in map units per tic.
    pub speed: Fixed,
    pub after_arrival: AfterArrival,
    pub texture_change: TextureChange,
    /// The direction of this line type, which does not depend on whether the goal is in fact above or below. If it is
    /// `None`, the plane moves whichever way the goal is.
    pub goes_up: Option<bool>,
}

impl PlaneMove {
    /// Whether it raises a ceiling to the lowest one beside it, as a door does.
    pub fn opens_door(self) -> bool {
        self.part == SectorPart::Ceiling && self.goal == Goal::LowestCeiling && self.goes_up == Some(true)
    }
}

/// A target height, taken from the sector itself or from its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Zero,
    OwnFloor,
    OwnCeiling,
    /// Halfway between the sector's floor and its ceiling.
    Halfway,
    /// The floor in front of the trigger.
    TriggersFloor,
    LowestFloor,
    HighestFloor,
    NextFloorUp,
    NextFloorDown,
    LowestCeiling,
    HighestCeiling,
    NextCeilingUp,
    NextCeilingDown,
    /// Up or down by the height of the shortest lower texture around a floor, or upper texture around a ceiling.
    ShortestTexture,
}

/// Where a moving floor or ceiling gets a new texture from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureChange {
    Never,
    /// At once, from the sector in front of the trigger.
    FromTrigger,
    /// On arrival, from a neighbour at that height.
    FromNeighbour,
}

/// How a polyobject is to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolyobjectMove {
    pub path: PolyobjectPath,
    /// The speed, in degrees per tic if it turns, and in map units per tic if it slides.
    pub speed: Fixed,
    pub after_arrival: AfterArrival,
    /// Whether it takes the place of a move that is under way. Otherwise it does not start during one.
    pub overrides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PolyobjectPath {
    /// A turn by this many degrees, counter-clockwise.
    Turn(f32),
    /// A turn that never ends.
    Spin { is_clockwise: bool },
    /// A slide by this many map units.
    Slide(DVec2),
    /// A slide that takes its pivot to this point.
    SlideTo(DVec2),
}

/// A light level, given outright or taken from a sector's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightGoal {
    Level(u8),
    Brightest,
    Dimmest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport {
    pub to: Point,
    pub heading: Heading,
    /// Whether the walker keeps moving, and keeps the same height over the floor.
    pub is_silent: bool,
    /// If the walker arrives as far from `to` as it was from some point, that point.
    pub from: Option<Point>,
}

/// Which way the walker faces after a teleport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Face(Angle),
    TurnBy(Angle),
}

impl Teleport {
    /// A teleport that leaves the walker standing still on the ground.
    pub fn to_spot(to: Point, heading: Heading) -> Self {
        Self { to, heading, is_silent: false, from: None }
    }
}
