//! What the types of lines mean. Each numbering has a table that turns a line into one [`Special`].

mod boom;
mod doom;
mod hexen;

use std::collections::HashMap;

use glam::DVec2;

use super::level::{Level, Line, Numbering};
use crate::math::{Fixed, Point};
use crate::scene::mover::{Part, Then};
use crate::scene::script::{Action, By, Goal, Move, Restyle};

#[derive(Clone, Copy)]
pub enum Special {
    /// It does nothing that a player can see.
    Nothing,
    /// When it is triggered, it acts on the sectors with this tag, or with `None` on the sector behind it.
    Act(Action, Option<u32>),
    Teleport(Destination),
    /// The front of the line scrolls to the left and upwards by this many texels each tic.
    ScrollWall(DVec2),
    /// So do the other lines with this id.
    ScrollOtherWalls(i32, DVec2),
    /// The same, at a velocity over the plan, which each of them takes relative to its own direction.
    ScrollWallsAlong(i32, DVec2),
    /// The tagged floors or ceilings move over the plan at this velocity.
    ScrollFlats(Part, DVec2),
    /// The tagged floors or ceilings take their light from the sector in front of the line.
    TransferLight(Part),
    /// The tagged sectors are drawn with the heights of that sector.
    TransferHeights,
    /// The tagged sectors show the line's upper texture as their sky.
    TransferSky {
        is_flipped: bool,
    },
    /// The lines with this id, or with 0 the line itself, get this opacity.
    Translucent(i32, f32),
    /// These take the line's arguments as ZDoom defines them.
    AlignPlanes,
    CopyPlanes,
    Slab,
    Mirror,
    /// A linked portal to the line with this id.
    Portal(i32),
}

/// Where a teleporter leads.
#[derive(Clone, Copy)]
pub enum Destination {
    /// A teleport spot with this id, in a sector with this tag. Either can be 0, for any.
    Spot { id: i32, tag: i32, arrival: Arrival },
    /// Another line, with this id.
    Line { id: i32, is_reversed: bool },
}

#[derive(Clone, Copy)]
pub enum Arrival {
    /// The player stops, and faces as the spot does.
    Normal,
    /// The player keeps moving, and does not turn.
    Silent,
    /// The same, but the player turns by the angle between the line and the spot.
    SilentTurned,
}

/// A line's special, and what triggers that and whether it repeats.
pub type Meaning = (Special, Option<(By, bool)>);

/// The meaning of each line of a map. It is `None` for a type that is not supported.
pub fn of_lines(level: &Level) -> Vec<Option<Meaning>> {
    let table = HashMap::<u16, Meaning>::from_iter(doom::table());
    let meaning = |line: &Line| {
        let [from, to] =
            line.vertices.map(|vertex| level.vertices.get(vertex).copied().unwrap_or_default().to_dvec2());
        let side = line.sides[0].and_then(|side| level.sides.get(side));
        let shape =
            Shape { along: to - from, offset: side.map_or(Point::default(), |side| side.offset).to_dvec2() };
        match level.numbering {
            _ if line.special == 0 => Some((Special::Nothing, None)),
            Numbering::Doom => doom::meaning(&table, line).or_else(|| boom::meaning(line, shape)),
            Numbering::Hexen => hexen::special(line, shape).map(|special| (special, line.activation)),
            Numbering::Unknown => None,
        }
    };
    level.lines.iter().map(meaning).collect()
}

/// What scrollers take their speeds from.
#[derive(Clone, Copy)]
struct Shape {
    /// From the line's first vertex to its second.
    along: DVec2,
    /// The texture offset of its front.
    offset: DVec2,
}

/// A motion that stays at its goal, and goes whichever way that is. `speed` is in eighths of a unit per tic.
const fn towards(part: Part, goal: Goal, plus: i32, speed: i32) -> Move {
    let speed = Fixed::from_bits(
        if speed < 0 {
            0
        } else if speed > 8000 {
            8000
        } else {
            speed
        } << 13,
    );
    Move { part, goal, plus: plus as i16, speed, then: Then::Stay, restyle: Restyle::Never, goes_up: None }
}

const fn up(part: Part, goal: Goal, plus: i32, speed: i32) -> Move {
    Move { goes_up: Some(true), ..towards(part, goal, plus, speed) }
}

const fn down(part: Part, goal: Goal, plus: i32, speed: i32) -> Move {
    Move { goes_up: Some(false), ..towards(part, goal, plus, speed) }
}

const fn open(speed: i32) -> Move {
    up(Part::Ceiling, Goal::LowestCeiling, -4, speed)
}

const fn close(speed: i32) -> Move {
    down(Part::Ceiling, Goal::OwnFloor, 0, speed)
}

const fn crush(speed: i32) -> Move {
    down(Part::Ceiling, Goal::OwnFloor, 8, speed)
}

const fn stairs(step: i32, speed: i32, ignores_texture: bool) -> Action {
    Action::Stairs { step: step as i16, speed: open(speed).speed, ignores_texture }
}

impl Move {
    const fn stays(self) -> Action {
        Action::Move(self)
    }

    const fn returns_after(self, tics: i32) -> Action {
        Action::Move(Self { then: Then::ReturnAfter(tics as u16), ..self })
    }

    const fn shuttles(self, tics: i32) -> Action {
        Action::Move(Self { then: Then::ShuttleAfter(tics as u16), ..self })
    }

    const fn restyled(self, restyle: Restyle) -> Action {
        Action::Move(Self { restyle, ..self })
    }
}
