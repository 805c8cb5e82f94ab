//! The line types of Boom and MBF that need no trigger, and Boom's generalised types, whose bits say what they do.

use glam::DVec2;

use super::moves::{close, crush, down, open, stairs, towards};
use super::special::{LineShape, Meaning, Special};
use crate::load::wad::level::LineRecord;
use crate::scene::action::{Action, Goal, PlaneMove, TextureChange};
use crate::scene::mover::SectorPart::{self, Ceiling, Floor};
use crate::scene::trigger::Activation;

pub fn meaning(line: &LineRecord, shape: LineShape) -> Option<Meaning> {
    let tag = line.args[0];
    let special = match line.special {
        48 => Special::ScrollWall(DVec2::X),
        85 => Special::ScrollWall(DVec2::NEG_X),
        255 => Special::ScrollWall(shape.velocity_by_offset()),
        254 => Special::ScrollWallsAlong(tag, shape.velocity_by_length()),
        1024 => Special::ScrollOtherWalls(tag, shape.velocity_by_offset() / 8.0),
        250 => Special::ScrollFlats(Ceiling, shape.velocity_by_length()),
        251 | 253 => Special::ScrollFlats(Floor, shape.velocity_by_length()),
        213 => Special::TransferLight(Floor),
        261 => Special::TransferLight(Ceiling),
        242 => Special::TransferHeights,
        271 | 272 => Special::TransferSky { is_flipped: line.special == 271 },
        260 => Special::Translucent(tag, 0.66),
        // Only monsters set off these teleporters.
        125 | 126 | 264..=269 => Special::Nothing,
        number => return generalised_meaning(number, tag),
    };
    Some((special, None))
}

pub fn is_partly_left_out(line: &LineRecord) -> bool {
    /// This floor scrolls, but does not carry what stands on it.
    const CONVEYOR: u16 = 253;
    line.special == CONVEYOR
}

/// The value of `count` bits of a line type, from bit number `lowest` up.
fn bits(number: u16, lowest: u16, count: u16) -> usize {
    usize::from((number >> lowest) & ((1 << count) - 1))
}

/// The lowest three bits of a generalised type are its trigger.
fn generalised_meaning(number: u16, tag: i32) -> Option<Meaning> {
    let repeats = bits(number, 0, 1) == 1;
    let trigger_kind = bits(number, 1, 2);
    let activation =
        [Activation::Cross, Activation::Press, Activation::Shoot, Activation::Press][trigger_kind];
    let is_door_handle = trigger_kind == 3;
    let tag = if is_door_handle { None } else { Some(tag as u32) };
    Some((Special::Act(generalised_action(number)?, tag), Some((activation, repeats))))
}

fn generalised_action(number: u16) -> Option<Action> {
    let speed_class = bits(number, 3, 2);
    let speed = 8 << speed_class;
    let action = match number {
        // Crushers
        0x2f80..0x3000 => crush(speed).shuttles(0),
        // Stairs
        0x3000..0x3400 => {
            let step_height = [4, 8, 16, 24][bits(number, 6, 2)];
            let goes_up = bits(number, 8, 1) == 1;
            let ignores_texture = bits(number, 9, 1) == 1;
            let step = if goes_up { step_height } else { -step_height };
            stairs(step, [2, 4, 16, 32][speed_class], ignores_texture)
        }
        // Lifts
        0x3400..0x3800 => {
            let wait_seconds = [1, 3, 5, 10][bits(number, 6, 2)];
            lift(bits(number, 8, 2), 2 * speed, wait_seconds * 35)
        }
        // Locked doors, and then other doors
        0x3800..0x3c00 => door(bits(number, 5, 1), 2 * speed, 150),
        0x3c00..0x4000 => {
            let wait = [35, 150, 300, 1050][bits(number, 8, 2)];
            door(bits(number, 5, 2), 2 * speed, wait)
        }
        // Ceilings, and then floors
        0x4000..0x8000 => {
            let part = if number < 0x6000 { Ceiling } else { Floor };
            let target = match bits(number, 7, 3) {
                6 => PlaneTarget::Distance(24),
                7 => PlaneTarget::Distance(32),
                goal => PlaneTarget::Numbered(goal),
            };
            let options = bits(number, 10, 2) | (bits(number, 5, 2) << 2);
            plane(part, target, speed, options)
        }
        _ => return None,
    };
    Some(action)
}

/// One of Boom's four kinds of door. `wait` is in tics.
pub fn door(kind: usize, speed: i32, wait: i32) -> Action {
    match kind % 4 {
        0 => open(speed).waits(wait),
        1 => open(speed).stays(),
        2 => close(speed).waits(wait),
        _ => close(speed).stays(),
    }
}

/// One of Boom's four kinds of lift. `wait` is in tics.
pub fn lift(kind: usize, speed: i32, wait: i32) -> Action {
    let goal = [Goal::LowestFloor, Goal::NextFloorDown, Goal::LowestCeiling, Goal::LowestFloor][kind % 4];
    let motion = down(Floor, goal, 0, speed);
    if kind == 3 { motion.shuttles(wait) } else { motion.waits(wait) }
}

/// Where a generalised floor or ceiling goes.
pub enum PlaneTarget {
    /// One of six goals, in Boom's order.
    Numbered(usize),
    /// This many map units up or down.
    Distance(i32),
}

/// A generalised floor or ceiling. In `options`, bits 0 and 1 are set if its texture changes, bit 2 if that comes from a
/// neighbour, and bit 3 if it goes up.
pub fn plane(part: SectorPart, target: PlaneTarget, speed: i32, options: usize) -> Action {
    let goes_up = options & 0b1000 != 0;
    let texture_change = if options & 0b0011 == 0 {
        TextureChange::Never
    } else if options & 0b0100 == 0 {
        TextureChange::FromTrigger
    } else {
        TextureChange::FromNeighbour
    };

    let motion = match target {
        PlaneTarget::Numbered(number) => towards(part, numbered_goal(part, goes_up, number), 0, speed),
        PlaneTarget::Distance(distance) => {
            let present_height = if part == Ceiling { Goal::OwnCeiling } else { Goal::OwnFloor };
            towards(part, present_height, if goes_up { distance } else { -distance }, speed)
        }
    };
    PlaneMove { goes_up: Some(goes_up), ..motion }.changes_texture(texture_change)
}

fn numbered_goal(part: SectorPart, goes_up: bool, number: usize) -> Goal {
    use Goal::*;
    let goals = if part == Ceiling {
        let next = if goes_up { NextCeilingUp } else { NextCeilingDown };
        [HighestCeiling, LowestCeiling, next, HighestFloor, OwnFloor, ShortestTexture]
    } else {
        let next = if goes_up { NextFloorUp } else { NextFloorDown };
        [HighestFloor, LowestFloor, next, LowestCeiling, OwnCeiling, ShortestTexture]
    };
    goals[number % goals.len()]
}
