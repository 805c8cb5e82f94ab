//! The line specials of Hexen and ZDoom. Each has five arguments, of which the first is usually a tag and the second a speed.

use glam::DVec2;

use super::{Arrival, Destination, Shape, Special, boom, close, crush, down, open, stairs, towards, up};
use crate::load::wad::level::Line;
use crate::scene::mover::Part::{Both, Ceiling, Floor};
use crate::scene::script::Restyle::{FromNeighbour, FromTrigger};
use crate::scene::script::{Action, Goal, LightGoal};

pub fn special(line: &Line, Shape { along, offset }: Shape) -> Option<Special> {
    let [a, b, c, d, e] = line.args;
    let spot = |tag, arrival| Special::Teleport(Destination::Spot { id: a, tag, arrival });
    let velocity = if b & 4 != 0 { along } else { DVec2::new(d.into(), e.into()) - 128.0 } / 32.0;
    Some(match line.special {
        70 | 154 => spot(b, Arrival::Normal),
        71 => spot(c, [Arrival::Silent, Arrival::Normal, Arrival::SilentTurned][b.clamp(0, 2) as usize]),
        215 => Special::Teleport(Destination::Line { id: b, is_reversed: c != 0 }),
        100..=103 => Special::ScrollWall(
            [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][usize::from(line.special - 100)] * f64::from(a)
                / 64.0,
        ),
        221 if a == 0 => {
            Special::ScrollWall(DVec2::new(f64::from(b) - f64::from(c), f64::from(d) - f64::from(e)) / 64.0)
        }
        222 if b == 0 => Special::ScrollWallsAlong(a, along / 32.0),
        223 if b & 3 == 0 && c != 1 => Special::ScrollFlats(Floor, velocity),
        224 if b & 3 == 0 => Special::ScrollFlats(Ceiling, velocity),
        225 if b == 0 => Special::ScrollWall(offset * DVec2::new(-1.0, 1.0)),
        118 => Special::CopyPlanes,
        121 => Special::Nothing,
        156 => Special::Portal(a),
        301 => Special::Portal(line.id),
        160 => Special::Slab,
        181 => Special::AlignPlanes,
        182 => Special::Mirror,
        190 if b == 255 => Special::TransferSky { is_flipped: c == 0 },
        208 => Special::Translucent(a, b as f32 / 255.0),
        209 => Special::TransferHeights,
        210 => Special::TransferLight(Floor),
        211 => Special::TransferLight(Ceiling),
        number => Special::Act(
            action(number, [b, c, d, e].map(|arg| arg.clamp(-32_767, 32_767)))?,
            (a != 0).then_some(a as u32),
        ),
    })
}

fn action(number: u16, [speed, c, d, e]: [i32; 4]) -> Option<Action> {
    // Some waits are in eighths of a second.
    let (tics, signed) = (|eighths: i32| eighths * 35 / 8, if d == 0 { c } else { -c });
    Some(match number {
        // Doors
        10 => close(speed).stays(),
        11 => open(speed).stays(),
        13 if c == 0 => open(speed).stays(),
        12 | 13 => open(speed).returns_after(c),
        249 => close(speed).returns_after(tics(c)),
        202 => boom::door(c as usize, speed, tics(d)),
        // Lifts and elevators
        60 => down(Floor, Goal::LowestFloor, 8, speed).shuttles(c),
        207 => down(Floor, Goal::LowestFloor, d, speed).shuttles(c),
        61 => Action::Stop(Floor),
        62 => down(Floor, Goal::LowestFloor, 8, speed).returns_after(c),
        206 => down(Floor, Goal::LowestFloor, d, speed).returns_after(c),
        63 => down(Floor, Goal::OwnFloor, -8 * d, speed).returns_after(c),
        64 => towards(Floor, Goal::HighestFloor, 0, speed).returns_after(c),
        65 => up(Floor, Goal::OwnFloor, 8 * d, speed).returns_after(c),
        172 => up(Floor, Goal::NextFloorUp, 0, speed).returns_after(c),
        203 if d == 0 => up(Floor, Goal::OwnFloor, 8 * e, speed).returns_after(tics(c)),
        203 => boom::lift((d - 1) as usize, speed, tics(c)),
        95 => down(Both, Goal::OwnFloor, -c, speed).stays(),
        96 => up(Both, Goal::OwnFloor, c, speed).stays(),
        245 => up(Both, Goal::NextFloorUp, 0, speed).stays(),
        246 => towards(Both, Goal::TriggersFloor, 0, speed).stays(),
        247 => down(Both, Goal::NextFloorDown, 0, speed).stays(),
        // Floors. One that is sent the opposite way to its direction gets there at once.
        20 => down(Floor, Goal::OwnFloor, -c, speed).stays(),
        36 => down(Floor, Goal::OwnFloor, -8 * c, speed).stays(),
        66 => up(Floor, Goal::OwnFloor, -8 * c, speed).stays(),
        23 => up(Floor, Goal::OwnFloor, c, speed).stays(),
        35 => up(Floor, Goal::OwnFloor, 8 * c, speed).stays(),
        67 => down(Floor, Goal::OwnFloor, 8 * c, speed).stays(),
        21 => down(Floor, Goal::LowestFloor, 0, speed).stays(),
        22 => down(Floor, Goal::NextFloorDown, 0, speed).stays(),
        24 => up(Floor, Goal::HighestFloor, 0, speed).stays(),
        25 => up(Floor, Goal::NextFloorUp, 0, speed).stays(),
        28 | 99 => up(Floor, Goal::LowestCeiling, -8, speed).stays(),
        37 => towards(Floor, Goal::Zero, signed, speed).stays(),
        68 => towards(Floor, Goal::Zero, 8 * signed, speed).stays(),
        228 => up(Floor, Goal::NextFloorUp, 0, speed).restyled(FromTrigger),
        230 => up(Floor, Goal::OwnFloor, 8 * c, speed).restyled(FromTrigger),
        238 => up(Floor, Goal::LowestCeiling, 0, speed).stays(),
        239 => up(Floor, Goal::OwnFloor, c, speed).restyled(FromTrigger),
        240 => up(Floor, Goal::ShortestTexture, 0, speed).stays(),
        241 => down(Floor, Goal::LowestFloor, 0, speed).restyled(FromNeighbour),
        242 => down(Floor, Goal::HighestFloor, c - 128, speed).stays(),
        250 => Action::Donut,
        217 => stairs(c, speed, false),
        204 => stairs(if d & 1 == 1 { c } else { -c }, speed, d & 2 != 0),
        200 | 201 => boom::plane(
            if number == 200 { Floor } else { Ceiling },
            (d > 0).then(|| d as usize - 1),
            c,
            speed,
            e as usize,
        ),
        // Ceilings and crushers
        40 => down(Ceiling, Goal::OwnCeiling, -c, speed).stays(),
        199 => down(Ceiling, Goal::OwnCeiling, -8 * c, speed).stays(),
        193 => up(Ceiling, Goal::OwnCeiling, -8 * c, speed).stays(),
        41 => up(Ceiling, Goal::OwnCeiling, c, speed).stays(),
        198 => up(Ceiling, Goal::OwnCeiling, 8 * c, speed).stays(),
        194 => down(Ceiling, Goal::OwnCeiling, 8 * c, speed).stays(),
        47 => towards(Ceiling, Goal::Zero, signed, speed).stays(),
        69 => towards(Ceiling, Goal::Zero, 8 * signed, speed).stays(),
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
    })
}
