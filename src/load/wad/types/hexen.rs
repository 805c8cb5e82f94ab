//! The line specials of Hexen and ZDoom. Each has five arguments, of which the first is usually a tag and the second a speed.

use glam::DVec2;

use super::boom::{self, PlaneTarget};
use super::moves::{close, crush, down, open, stairs, towards, up, widen};
use super::polyobjects;
use super::special::{Arrival, Destination, LineShape, Special};
use crate::load::wad::level::LineRecord;
use crate::scene::action::TextureChange::{FromNeighbour, FromTrigger};
use crate::scene::action::{Action, Goal, LightGoal};
use crate::scene::mover::SectorPart::{Both, Ceiling, Floor};

const GENERIC_DOOR: u16 = 202;
/// A flag in the third argument of a generic door. It moves the sector behind its line, and lights the tagged ones.
const TAG_IS_FOR_LIGHT: i32 = 128;

/// What each argument means depends on the special, so they have the names that UDMF gives them.
pub fn special(line: &LineRecord, shape: LineShape) -> Option<Special> {
    let [arg0, arg1, arg2, arg3, arg4] = line.args;
    let teleport_to_spot = |tag, arrival| Special::Teleport(Destination::Spot { id: arg0, tag, arrival });
    let special = match line.special {
        2..=4 | 6..=8 | 87..=93 => {
            Special::ActOnPolyobject(polyobjects::action(line.special, line.args)?, arg0)
        }
        // Teleporters
        70 | 154 => teleport_to_spot(arg1, Arrival::Normal),
        71 => {
            let arrival =
                [Arrival::Silent, Arrival::Normal, Arrival::SilentTurned][arg1.clamp(0, 2) as usize];
            teleport_to_spot(arg2, arrival)
        }
        215 => Special::Teleport(Destination::Line { id: arg1, is_reversed: arg2 != 0 }),
        // Scrollers
        100..=103 => {
            let direction = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][usize::from(line.special - 100)];
            wall_scroller(arg1, direction * f64::from(arg0) / 64.0)
        }
        221 if arg0 == 0 => {
            let leftwards = f64::from(arg1) - f64::from(arg2);
            let upwards = f64::from(arg4) - f64::from(arg3);
            Special::ScrollWall(DVec2::new(leftwards, upwards) / 64.0)
        }
        222 if arg1 == 0 => Special::ScrollWallsAlong(arg0, shape.velocity_by_length()),
        223 if arg1 & 3 == 0 && arg2 != 1 => Special::ScrollFlats(Floor, flat_velocity(line, shape)),
        224 if arg1 & 3 == 0 => Special::ScrollFlats(Ceiling, flat_velocity(line, shape)),
        225 if arg1 == 0 => wall_scroller(arg0, shape.velocity_by_offset()),
        // The shape and the look of the map
        9 => Special::Horizon,
        50 => Special::LightLayer,
        57 => Special::SectorPortal,
        118 => Special::CopyPlanes,
        121 => Special::Nothing,
        156 => Special::Portal(arg0),
        301 => Special::Portal(line.id),
        160 => Special::Slab,
        181 => Special::AlignPlanes,
        182 => Special::Mirror,
        190 if arg1 == 255 => Special::TransferSky { is_flipped: arg2 == 0 },
        208 => Special::Translucent(arg0, arg1 as f32 / 255.0),
        209 => Special::TransferHeights,
        210 => Special::TransferLight(Floor),
        211 => Special::TransferLight(Ceiling),
        number => {
            let is_manual = arg0 == 0 || (number == GENERIC_DOOR && arg2 & TAG_IS_FOR_LIGHT != 0);
            let tag = if is_manual { None } else { Some(arg0 as u32) };
            Special::Act(action(number, line.args)?, tag)
        }
    };
    Some(special)
}

pub fn is_partly_left_out(line: &LineRecord) -> bool {
    let [_, arg1, arg2, arg3, arg4] = line.args;
    match line.special {
        // A door lights some sectors as it opens.
        10 | 11 => arg2 != 0,
        12 | 249 => arg3 != 0,
        13 => arg4 != 0,
        GENERIC_DOOR => arg2 & TAG_IS_FOR_LIGHT != 0,
        // A door plays an animation.
        14 => true,
        // A floor or a ceiling changes its texture.
        20 | 23 | 35 | 36 | 40 | 41 | 66 | 67 | 193 | 194 | 198 | 199 | 238 => arg3 != 0,
        21 | 22 | 24 | 25 | 192 | 240 | 252..=254 | 256 | 258 | 259 | 261 | 262 | 264..=266 | 268 | 269 => {
            arg2 != 0
        }
        // Stairs pause between steps, or go back.
        204 => arg4 != 0,
        217 | 270 | 273 => arg3 != 0 || arg4 != 0,
        // One can swim under a fake floor.
        209 => arg1 & 8 != 0,
        // A floor carries what stands on it.
        223 => arg2 != 0,
        _ => false,
    }
}

/// The three lowest bits of `parts` choose the upper, middle and lower part of a wall. With none, all of it scrolls.
fn wall_scroller(parts: i32, velocity: DVec2) -> Special {
    match parts {
        1..=6 => Special::ScrollWallParts([1, 2, 4].map(|bit| parts & bit != 0), velocity),
        _ => Special::ScrollWall(velocity),
    }
}

/// A flat scrolls by the length of the line, or else by two arguments, in which 128 stands for 0.
fn flat_velocity(line: &LineRecord, shape: LineShape) -> DVec2 {
    let [_, flags, _, eastwards, northwards] = line.args;
    if flags & 4 != 0 {
        shape.velocity_by_length()
    } else {
        (DVec2::new(eastwards.into(), northwards.into()) - 128.0) / 32.0
    }
}

fn action(number: u16, args: [i32; 5]) -> Option<Action> {
    /// The speed of a door that has an animation in place of a speed.
    const ANIMATED_DOOR_SPEED: i32 = 64;

    let [_, speed, arg2, arg3, arg4] = args.map(|arg| arg.clamp(-32_767, 32_767));
    // Some waits are in eighths of a second.
    let tics = |eighths: i32| eighths * 35 / 8;
    let signed_height = if arg3 == 0 { arg2 } else { -arg2 };
    let action = match number {
        // Doors
        10 => close(speed).stays(),
        11 => open(speed).stays(),
        12 | 13 => open(speed).waits(arg2),
        14 => open(ANIMATED_DOOR_SPEED).waits(arg2),
        249 => close(speed).waits(tics(arg2)),
        GENERIC_DOOR => boom::door(arg2 as usize, speed, tics(arg3)),
        // Lifts and elevators
        60 => down(Floor, Goal::LowestFloor, 8, speed).shuttles(arg2),
        207 => down(Floor, Goal::LowestFloor, arg3, speed).shuttles(arg2),
        46 | 61 => Action::Stop(Floor),
        62 => down(Floor, Goal::LowestFloor, 8, speed).waits(arg2),
        206 => down(Floor, Goal::LowestFloor, arg3, speed).waits(arg2),
        63 => down(Floor, Goal::OwnFloor, -8 * arg3, speed).waits(arg2),
        64 => towards(Floor, Goal::HighestFloor, 0, speed).waits(arg2),
        65 => up(Floor, Goal::OwnFloor, 8 * arg3, speed).waits(arg2),
        172 => up(Floor, Goal::NextFloorUp, 0, speed).waits(arg2),
        203 if arg3 == 0 => up(Floor, Goal::OwnFloor, 8 * arg4, speed).waits(tics(arg2)),
        203 => boom::lift((arg3 - 1) as usize, speed, tics(arg2)),
        95 => down(Both, Goal::OwnFloor, -arg2, speed).stays(),
        96 => up(Both, Goal::OwnFloor, arg2, speed).stays(),
        245 => up(Both, Goal::NextFloorUp, 0, speed).stays(),
        246 => towards(Both, Goal::TriggersFloor, 0, speed).stays(),
        247 => down(Both, Goal::NextFloorDown, 0, speed).stays(),
        // Floors and ceilings that move at once
        29 | 94 => build_pillar(speed, arg2),
        30 => open_pillar(speed, arg2, arg3),
        251 => widen(speed, arg2),
        // Floors. One that is sent the opposite way to its direction gets there at once.
        20 => down(Floor, Goal::OwnFloor, -arg2, speed).stays(),
        36 => down(Floor, Goal::OwnFloor, -8 * arg2, speed).stays(),
        66 => up(Floor, Goal::OwnFloor, -8 * arg2, speed).stays(),
        23 => up(Floor, Goal::OwnFloor, arg2, speed).stays(),
        35 => up(Floor, Goal::OwnFloor, 8 * arg2, speed).stays(),
        67 => down(Floor, Goal::OwnFloor, 8 * arg2, speed).stays(),
        21 => down(Floor, Goal::LowestFloor, 0, speed).stays(),
        22 => down(Floor, Goal::NextFloorDown, 0, speed).stays(),
        24 => up(Floor, Goal::HighestFloor, 0, speed).stays(),
        25 => up(Floor, Goal::NextFloorUp, 0, speed).stays(),
        28 | 99 => up(Floor, Goal::LowestCeiling, -8, speed).stays(),
        37 => towards(Floor, Goal::Zero, signed_height, speed).stays(),
        68 => towards(Floor, Goal::Zero, 8 * signed_height, speed).stays(),
        228 => up(Floor, Goal::NextFloorUp, 0, speed).changes_texture(FromTrigger),
        230 => up(Floor, Goal::OwnFloor, 8 * arg2, speed).changes_texture(FromTrigger),
        238 => up(Floor, Goal::LowestCeiling, 0, speed).stays(),
        239 => up(Floor, Goal::OwnFloor, arg2, speed).changes_texture(FromTrigger),
        240 => up(Floor, Goal::ShortestTexture, 0, speed).stays(),
        241 => down(Floor, Goal::LowestFloor, 0, speed).changes_texture(FromNeighbour),
        242 => down(Floor, Goal::HighestFloor, arg2 - 128, speed).stays(),
        256 => down(Floor, Goal::HighestFloor, 0, speed).stays(),
        258 => down(Floor, Goal::LowestCeiling, 0, speed).stays(),
        259 => up(Floor, Goal::OwnCeiling, -arg4, speed).stays(),
        261 => down(Floor, Goal::ShortestTexture, 0, speed).stays(),
        235 => down(Floor, Goal::OwnFloor, 0, 0).changes_texture(FromTrigger),
        236 => down(Floor, Goal::OwnFloor, 0, 0).changes_texture(FromNeighbour),
        250 => Action::Donut,
        270 => stairs(-arg2, speed, false),
        217 | 273 => stairs(arg2, speed, false),
        204 => stairs(if arg3 & 1 == 1 { arg2 } else { -arg2 }, speed, arg3 & 2 != 0),
        200 | 201 => {
            let part = if number == 200 { Floor } else { Ceiling };
            let target =
                if arg3 > 0 { PlaneTarget::Numbered(arg3 as usize - 1) } else { PlaneTarget::Distance(arg2) };
            boom::plane(part, target, speed, arg4 as usize)
        }
        // Ceilings and crushers
        40 => down(Ceiling, Goal::OwnCeiling, -arg2, speed).stays(),
        199 => down(Ceiling, Goal::OwnCeiling, -8 * arg2, speed).stays(),
        193 => up(Ceiling, Goal::OwnCeiling, -8 * arg2, speed).stays(),
        41 => up(Ceiling, Goal::OwnCeiling, arg2, speed).stays(),
        198 => up(Ceiling, Goal::OwnCeiling, 8 * arg2, speed).stays(),
        194 => down(Ceiling, Goal::OwnCeiling, 8 * arg2, speed).stays(),
        47 => towards(Ceiling, Goal::Zero, signed_height, speed).stays(),
        69 => towards(Ceiling, Goal::Zero, 8 * signed_height, speed).stays(),
        192 => down(Ceiling, Goal::HighestFloor, 0, speed).stays(),
        252 => up(Ceiling, Goal::NextCeilingUp, 0, speed).stays(),
        253 => down(Ceiling, Goal::LowestCeiling, 0, speed).stays(),
        254 => close(speed).stays(),
        262 => up(Ceiling, Goal::HighestCeiling, 0, speed).stays(),
        264 => down(Ceiling, Goal::NextCeilingDown, 0, speed).stays(),
        265 => up(Ceiling, Goal::LowestCeiling, 0, speed).stays(),
        266 => up(Ceiling, Goal::HighestFloor, 0, speed).stays(),
        268 => up(Ceiling, Goal::ShortestTexture, 0, speed).stays(),
        269 => down(Ceiling, Goal::ShortestTexture, 0, speed).stays(),
        42 | 169 | 196 | 197 | 205 => crush(speed).shuttles(0),
        97 => down(Ceiling, Goal::OwnFloor, arg3, speed).stays(),
        // These two have their distance from the floor first, and then their speed.
        104 | 168 => down(Ceiling, Goal::OwnFloor, speed, arg2).shuttles(0),
        43 => crush(speed).stays(),
        45 | 195 | 255 => crush(speed).returns_after(0),
        44 => Action::Stop(Ceiling),
        // Lights and exits
        112 | 113 => Action::Light(LightGoal::Level(speed.clamp(0, 255) as u8)),
        232 => Action::Strobe,
        233 => Action::Light(LightGoal::Dimmest),
        234 => Action::Light(LightGoal::Brightest),
        74 | 75 | 243 => Action::Exit { is_secret: false },
        244 => Action::Exit { is_secret: true },
        _ => return None,
    };
    Some(action)
}

/// A floor and a ceiling meet at a `height` over the floor, or with 0 halfway.
fn build_pillar(speed: i32, height: i32) -> Action {
    let goal = if height == 0 { Goal::Halfway } else { Goal::OwnFloor };
    Action::MoveBoth { floor: up(Floor, goal, height, speed), ceiling: down(Ceiling, goal, height, speed) }
}

/// A floor sinks and a ceiling rises, each by its distance, or with 0 as far as the farthest one beside it.
fn open_pillar(speed: i32, floor_distance: i32, ceiling_distance: i32) -> Action {
    let floor_goal = if floor_distance == 0 { Goal::LowestFloor } else { Goal::OwnFloor };
    let ceiling_goal = if ceiling_distance == 0 { Goal::HighestCeiling } else { Goal::OwnCeiling };
    Action::MoveBoth {
        floor: down(Floor, floor_goal, -floor_distance, speed),
        ceiling: up(Ceiling, ceiling_goal, ceiling_distance, speed),
    }
}
