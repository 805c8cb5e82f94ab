//! The line specials of Hexen and ZDoom that move polyobjects.
//!
//! Their angles are **byte angles**, of which 256 make a turn. A speed is in eighths of a byte angle or of a map unit
//! per tic, and a negative one goes the opposite way.

use glam::DVec2;

use super::moves::{seconds, units_per_tic};
use crate::math::Fixed;
use crate::scene::action::{Action, PolyobjectMove, PolyobjectPath};
use crate::scene::mover::AfterArrival;

const DEGREES_PER_BYTE_ANGLE: f32 = 360.0 / 256.0;

pub fn action(number: u16, args: [i32; 5]) -> Option<Action> {
    let [_, speed, arg2, arg3, arg4] = args.map(|arg| arg.clamp(-32_767, 32_767));
    let door = |movement, wait| PolyobjectMove {
        after_arrival: AfterArrival::Return { wait: seconds(wait) },
        ..movement
    };
    let movement = match number {
        2 | 90 => rotate(speed, arg2),
        3 | 91 => rotate(-speed, arg2),
        4 | 92 => slide(speed, arg2, arg3),
        6 | 93 => slide(speed, arg2, 8 * arg3),
        88 | 89 => along(PolyobjectPath::SlideTo(DVec2::new(arg2.into(), arg3.into())), speed),
        7 => door(turn(speed, arg2), arg3),
        8 => door(slide(speed, arg2, arg3), arg4),
        87 => return Some(Action::StopPolyobject),
        _ => return None,
    };
    let overrides = matches!(number, 89..=93);
    Some(Action::MovePolyobject(PolyobjectMove { overrides, ..movement }))
}

/// A turn in which an `angle` of 0 stands for a whole one, and 255 for one that never ends.
fn rotate(speed: i32, angle: i32) -> PolyobjectMove {
    match angle {
        0 => turn(speed, 256),
        255 => PolyobjectMove { path: PolyobjectPath::Spin { is_clockwise: speed < 0 }, ..turn(speed, 0) },
        _ => turn(speed, angle),
    }
}

/// A counter-clockwise turn.
fn turn(speed: i32, angle: i32) -> PolyobjectMove {
    let degrees = (speed.signum() * angle.abs()) as f32 * DEGREES_PER_BYTE_ANGLE;
    let mut movement = along(PolyobjectPath::Turn(degrees), speed);
    movement.speed *= Fixed::from_num(DEGREES_PER_BYTE_ANGLE);
    movement
}

/// A slide in the direction of an `angle` from east.
fn slide(speed: i32, angle: i32, distance: i32) -> PolyobjectMove {
    let radians = (f64::from(angle) * f64::from(DEGREES_PER_BYTE_ANGLE)).to_radians();
    let offset = DVec2::from_angle(radians) * f64::from(speed.signum() * distance);
    along(PolyobjectPath::Slide(offset), speed)
}

fn along(path: PolyobjectPath, speed: i32) -> PolyobjectMove {
    PolyobjectMove {
        path,
        speed: units_per_tic(speed.abs()),
        after_arrival: AfterArrival::Stay,
        overrides: false,
    }
}
