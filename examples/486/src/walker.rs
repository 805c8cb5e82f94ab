//! A walker that climbs steps, and slides along whatever it cannot climb.

#![no_std]

use tiny::integer::{Angle, Fixed, SECTORS, Sector, sin_cos};

const EYE_HEIGHT: i32 = 41;
/// The most that the floor may rise or fall in one step. It also keeps the walker out of the sea.
const STEP_HEIGHT: i32 = 24;
/// The walker is a square that reaches this far from the eye. It is narrower than any pillar or wall, so
/// testing its four corners is enough to keep the eye out of them.
const RADIUS: i32 = 8;
/// The units walked in one frame.
const STRIDE: i32 = 8;
/// The angle turned in one frame, which is a 64th of a turn.
const TURN: i32 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Walker {
    pub eye: [Fixed; 3],
    pub yaw: Angle,
}

impl Walker {
    pub const START: Self = Self { eye: [-180 << 16, -380 << 16, EYE_HEIGHT << 16], yaw: 3 << 28 };

    /// Moves for one frame. `forward` and `left` are -1, 0 or 1.
    pub fn step(&mut self, forward: i32, left: i32) {
        self.yaw = self.yaw.wrapping_add_signed(left * TURN);
        let [sin, cos] = sin_cos(self.yaw);
        // Each axis moves by itself, so a wall that stops one still lets the other slide.
        let [x, y, _] = self.eye;
        self.try_move_to(x + cos * forward * STRIDE, y);
        let [x, y, _] = self.eye;
        self.try_move_to(x, y + sin * forward * STRIDE);
    }

    /// Moves to a place, unless the floor under a corner of the walker is too high or too low there.
    fn try_move_to(&mut self, x: Fixed, y: Fixed) {
        let whole_x = x >> 16;
        let whole_y = y >> 16;
        let feet = (self.eye[2] >> 16) - EYE_HEIGHT;
        for corner_x in [whole_x - RADIUS, whole_x + RADIUS] {
            for corner_y in [whole_y - RADIUS, whole_y + RADIUS] {
                let floor = find_sector([corner_x, corner_y]).floor;
                if (floor - feet).abs() > STEP_HEIGHT {
                    return;
                }
            }
        }
        let floor = find_sector([whole_x, whole_y]).floor;
        self.eye = [x, y, (floor + EYE_HEIGHT) << 16];
    }
}

/// The innermost sector that holds a point. A sector comes after its parent in the list, and the sea is first.
fn find_sector(point: [i32; 2]) -> &'static Sector {
    SECTORS.iter().rfind(|sector| contains(sector.outline, point)).unwrap_or(&SECTORS[0])
}

/// A ray to the east crosses an outline an odd number of times if it starts inside.
fn contains(outline: &[[i32; 2]], [x, y]: [i32; 2]) -> bool {
    let mut is_inside = false;
    for corner in 0..outline.len() {
        let [start_x, start_y] = outline[corner];
        let [end_x, end_y] = outline[(corner + 1) % outline.len()];
        let spans_ray = (start_y > y) != (end_y > y);
        if spans_ray {
            let crossing_x = start_x + (end_x - start_x) * (y - start_y) / (end_y - start_y);
            if crossing_x > x {
                is_inside = !is_inside;
            }
        }
    }
    is_inside
}
