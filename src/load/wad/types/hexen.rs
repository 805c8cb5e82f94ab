//! The line specials of Hexen and ZDoom. Each has five arguments, of which the first is usually a tag and the second a speed.

use glam::DVec2;

use super::boom::{self, PlaneTarget};
use super::moves::{close, crush, down, open, stairs, towards, up};
use super::special::{Arrival, Destination, LineShape, Special};
use crate::load::wad::level::LineRecord;
use crate::scene::action::TextureChange::{FromNeighbour, FromTrigger};
use crate::scene::action::{Action, Goal, LightGoal};
use crate::scene::mover::SectorPart::{Both, Ceiling, Floor};

/// What each argument means depends on the special, so they have the names that UDMF gives them.
pub fn special(line: &LineRecord, shape: LineShape) -> Option<Special> {
    let [arg0, arg1, arg2, arg3, arg4] = line.args;
    let teleport_to_spot = |tag, arrival| Special::Teleport(Destination::Spot { id: arg0, tag, arrival });
    let special = match line.special {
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
            Special::ScrollWall(direction * f64::from(arg0) / 64.0)
        }
        221 if arg0 == 0 => {
            let leftwards = f64::from(arg1) - f64::from(arg2);
            let upwards = f64::from(arg3) - f64::from(arg4);
            Special::ScrollWall(DVec2::new(leftwards, upwards) / 64.0)
        }
        222 if arg1 == 0 => Special::ScrollWallsAlong(arg0, shape.velocity_by_length()),
        223 if arg1 & 3 == 0 && arg2 != 1 => Special::ScrollFlats(Floor, flat_velocity(line, shape)),
        224 if arg1 & 3 == 0 => Special::ScrollFlats(Ceiling, flat_velocity(line, shape)),
        225 if arg1 == 0 => Special::ScrollWall(shape.velocity_by_offset()),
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
            let tag = if arg0 == 0 { None } else { Some(arg0 as u32) };
            Special::Act(action(number, line.args)?, tag)
        }
    };
    Some(special)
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
    let [_, speed, arg2, arg3, arg4] = args.map(|arg| arg.clamp(-32_767, 32_767));
    // Some waits are in eighths of a second.
    let tics = |eighths: i32| eighths * 35 / 8;
    let signed_height = if arg3 == 0 { arg2 } else { -arg2 };
    let action = match number {
        // Doors
        10 => close(speed).stays(),
        11 => open(speed).stays(),
        13 if arg2 == 0 => open(speed).stays(),
        12 | 13 => open(speed).returns_after(arg2),
        249 => close(speed).returns_after(tics(arg2)),
        202 => boom::door(arg2 as usize, speed, tics(arg3)),
        // Lifts and elevators
        60 => down(Floor, Goal::LowestFloor, 8, speed).shuttles(arg2),
        207 => down(Floor, Goal::LowestFloor, arg3, speed).shuttles(arg2),
        61 => Action::Stop(Floor),
        62 => down(Floor, Goal::LowestFloor, 8, speed).returns_after(arg2),
        206 => down(Floor, Goal::LowestFloor, arg3, speed).returns_after(arg2),
        63 => down(Floor, Goal::OwnFloor, -8 * arg3, speed).returns_after(arg2),
        64 => towards(Floor, Goal::HighestFloor, 0, speed).returns_after(arg2),
        65 => up(Floor, Goal::OwnFloor, 8 * arg3, speed).returns_after(arg2),
        172 => up(Floor, Goal::NextFloorUp, 0, speed).returns_after(arg2),
        203 if arg3 == 0 => up(Floor, Goal::OwnFloor, 8 * arg4, speed).returns_after(tics(arg2)),
        203 => boom::lift((arg3 - 1) as usize, speed, tics(arg2)),
        95 => down(Both, Goal::OwnFloor, -arg2, speed).stays(),
        96 => up(Both, Goal::OwnFloor, arg2, speed).stays(),
        245 => up(Both, Goal::NextFloorUp, 0, speed).stays(),
        246 => towards(Both, Goal::TriggersFloor, 0, speed).stays(),
        247 => down(Both, Goal::NextFloorDown, 0, speed).stays(),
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
        250 => Action::Donut,
        217 => stairs(arg2, speed, false),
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
        42 | 196 | 197 | 205 => crush(speed).shuttles(0),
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
