//! The line types of Boom and MBF that need no trigger, and Boom's generalised types, whose bits say what they do.

use glam::DVec2;

use super::{Meaning, Shape, Special, close, crush, down, open, stairs, towards};
use crate::load::wad::level::Line;
use crate::scene::mover::Part::{self, Ceiling, Floor};
use crate::scene::script::{Action, By, Goal, Move, Restyle};

pub fn meaning(line: &Line, Shape { along, offset }: Shape) -> Option<Meaning> {
    let (tag, by_offset) = (line.args[0], offset * DVec2::new(-1.0, 1.0));
    let special = match line.special {
        48 => Special::ScrollWall(DVec2::X),
        85 => Special::ScrollWall(DVec2::NEG_X),
        255 => Special::ScrollWall(by_offset),
        254 => Special::ScrollWallsAlong(tag, along / 32.0),
        1024 => Special::ScrollOtherWalls(tag, by_offset / 8.0),
        250 => Special::ScrollFlats(Ceiling, along / 32.0),
        251 | 253 => Special::ScrollFlats(Floor, along / 32.0),
        213 => Special::TransferLight(Floor),
        261 => Special::TransferLight(Ceiling),
        242 => Special::TransferHeights,
        271 | 272 => Special::TransferSky { is_flipped: line.special == 271 },
        260 => Special::Translucent(tag, 0.66),
        // Only monsters set off these teleporters.
        125 | 126 | 264..=269 => Special::Nothing,
        number => {
            // The lowest three bits are the trigger. The last kind is a door's own handle.
            let (kind, repeats) = (usize::from(number >> 1 & 3), number & 1 == 1);
            let by = [By::Walking, By::Switch, By::Shooting, By::Switch][kind];
            return Some((
                Special::Act(generalised(number)?, (kind < 3).then_some(tag as u32)),
                Some((by, repeats)),
            ));
        }
    };
    Some((special, None))
}

fn generalised(number: u16) -> Option<Action> {
    let bits = |lowest: u16, count: u16| usize::from(number >> lowest & ((1 << count) - 1));
    let speed = 8 << bits(3, 2);
    Some(match number {
        0x2f80..0x3000 => crush(speed).shuttles(0),
        0x3000..0x3400 => stairs(
            [4, 8, 16, 24][bits(6, 2)] * [-1, 1][bits(8, 1)],
            [2, 4, 16, 32][bits(3, 2)],
            bits(9, 1) == 1,
        ),
        0x3400..0x3800 => lift(bits(8, 2), 2 * speed, [1, 3, 5, 10][bits(6, 2)] * 35),
        0x3800..0x3c00 => door(bits(5, 1), 2 * speed, 150),
        0x3c00..0x4000 => door(bits(5, 2), 2 * speed, [35, 150, 300, 1050][bits(8, 2)]),
        0x4000..0x8000 => {
            let (part, target) = (if number < 0x6000 { Ceiling } else { Floor }, bits(7, 3));
            let options = bits(10, 2) | bits(5, 2) << 2;
            plane(part, (target < 6).then_some(target), if target == 6 { 24 } else { 32 }, speed, options)
        }
        _ => return None,
    })
}

pub fn door(kind: usize, speed: i32, wait: i32) -> Action {
    [
        open(speed).returns_after(wait),
        open(speed).stays(),
        close(speed).returns_after(wait),
        close(speed).stays(),
    ][kind % 4]
}

pub fn lift(target: usize, speed: i32, wait: i32) -> Action {
    let motion = down(
        Floor,
        [Goal::LowestFloor, Goal::NextFloorDown, Goal::LowestCeiling, Goal::LowestFloor][target % 4],
        0,
        speed,
    );
    if target == 3 { motion.shuttles(wait) } else { motion.returns_after(wait) }
}

/// A floor or a ceiling that moves to a `target`, or with `None` by a `distance`. In `options`, bits 0 and 1 are set if
/// its texture changes, bit 2 if that comes from a neighbour, and bit 3 if it goes up.
pub fn plane(part: Part, target: Option<usize>, distance: i32, speed: i32, options: usize) -> Action {
    use Goal::*;
    let goes_up = options & 8 != 0;
    let (own, goals) = match (part, goes_up) {
        (Ceiling, true) => (
            OwnCeiling,
            [HighestCeiling, LowestCeiling, NextCeilingUp, HighestFloor, OwnFloor, ShortestTexture],
        ),
        (Ceiling, false) => (
            OwnCeiling,
            [HighestCeiling, LowestCeiling, NextCeilingDown, HighestFloor, OwnFloor, ShortestTexture],
        ),
        (_, true) => {
            (OwnFloor, [HighestFloor, LowestFloor, NextFloorUp, LowestCeiling, OwnCeiling, ShortestTexture])
        }
        (_, false) => {
            (OwnFloor, [HighestFloor, LowestFloor, NextFloorDown, LowestCeiling, OwnCeiling, ShortestTexture])
        }
    };
    let (goal, plus) =
        target.map_or((own, if goes_up { distance } else { -distance }), |target| (goals[target % 6], 0));
    let restyle = match options & 7 {
        0 | 4 => Restyle::Never,
        1..4 => Restyle::FromTrigger,
        _ => Restyle::FromNeighbour,
    };
    Move { goes_up: Some(goes_up), ..towards(part, goal, plus, speed) }.restyled(restyle)
}
