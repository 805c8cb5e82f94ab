//! The animations. The loops are formulas of time, and the rest go from one key pose to the next.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3, vec3};

use super::figure::{HEEL, TOE};
use super::pose::{Placement, Pose};
use super::skeleton::Side::{self, Left, Right};
use super::skeleton::{Bone, lean, tilt, twist};

/// The speed at which the walk's feet do not slide, in world units a second.
const WALK_SPEED: f32 = 48.0;
/// The time of two steps.
const WALK_SECONDS: f32 = 1.0;
const IDLE_SECONDS: f32 = 3.0;

pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    /// The number of equal steps between the keyframes that the file stores.
    pub steps: u8,
    /// The pose at a time in seconds.
    pub pose_at: fn(f32) -> Pose,
}

pub const CLIPS: [Clip; 5] = [
    Clip { name: "idle", seconds: IDLE_SECONDS, steps: 8, pose_at: idle },
    Clip { name: "walk", seconds: WALK_SECONDS, steps: 20, pose_at: walk },
    Clip { name: "attack", seconds: 1.0, steps: 12, pose_at: attack },
    Clip { name: "flinch", seconds: 0.45, steps: 6, pose_at: flinch },
    Clip { name: "die", seconds: 1.4, steps: 14, pose_at: die },
];

/// The pose that all but the walk start from.
fn standing() -> Pose {
    Pose {
        hips: hips(0.0, 33.7, twist(-6.0)),
        chest: lean(2.0),
        head: lean(3.0),
        cape: Quat::IDENTITY,
        left_wrist: vec3(2.0, 31.2, -12.5),
        right_wrist: vec3(8.5, 37.5, 13.0),
        staff: Quat::IDENTITY,
        left_foot: foot(Left, 2.5, 0.0),
        right_foot: foot(Right, -3.0, 0.0),
    }
}

fn hips(x: f32, y: f32, rotation: Quat) -> Placement {
    Placement { position: vec3(x, y, 0.0), rotation }
}

/// A foot on the ground, `x` ahead of its place at rest. It rolls forwards on its toe by some degrees, or back on its heel.
fn foot(side: Side, x: f32, roll: f32) -> Placement {
    let pivot = Vec3::X * if roll > 0.0 { TOE } else { HEEL };
    let rotation = lean(roll);
    let ankle = pivot + rotation * (Bone::Foot(side).joint() - pivot);
    Placement { position: ankle + vec3(x, 0.0, 0.8 * side.sign()), rotation }
}

/// The warden breathes, and looks from side to side.
fn idle(seconds: f32) -> Pose {
    let angle = seconds / IDLE_SECONDS * TAU;
    let breath = (1.0 - angle.cos()) / 2.0;
    let sway = angle.sin();

    let mut pose = standing();
    pose.hips.position += vec3(0.0, -0.5 * breath, 0.6 * sway);
    pose.chest *= twist(4.0 * sway) * lean(2.5 * breath);
    pose.head *= twist(22.0 * sway);
    pose.cape *= lean(3.0 * breath);
    pose.left_wrist += vec3(-0.6 * sway, -0.5 * breath, 0.0);
    pose
}

/// The left heel lands at the start, and the right one half way through. The arms and the chest swing against the legs.
fn walk(seconds: f32) -> Pose {
    let phase = seconds / WALK_SECONDS;
    // This is 1 when the left leg is ahead, and -1 when the right one is.
    let stride = (phase * TAU).cos();
    // This is 1 when the left leg has all the weight, and -1 when the right one has.
    let weight = (phase * TAU).sin();
    // The body is lowest just after each heel lands. What hangs from the body follows late.
    let bob = -((phase - 0.03) * 2.0 * TAU).cos();
    let late_bob = -((phase - 0.15) * 2.0 * TAU).cos();

    Pose {
        hips: Placement {
            position: vec3(0.0, 33.1 + 0.7 * bob, -0.8 * weight),
            rotation: twist(-7.0 * stride) * tilt(2.0 * weight),
        },
        chest: lean(5.0 - late_bob) * twist(6.0 * stride),
        head: lean(3.0 - 1.5 * late_bob),
        cape: lean(12.0 + 3.0 * late_bob) * tilt(3.0 * stride),
        left_wrist: vec3(2.5 - 7.5 * stride, 31.8 + 0.7 * bob - 0.8 * stride, -12.5),
        right_wrist: vec3(9.0 + 2.5 * stride, 39.5 + 0.8 * late_bob, 13.0),
        staff: lean(7.0 - 5.0 * stride),
        left_foot: walking_foot(Left, phase.fract()),
        right_foot: walking_foot(Right, (phase + 0.5).fract()),
    }
}

/// A foot at some `phase`, from 0 to 1, after its heel has landed.
///
/// In the *stance* it is on the ground, and goes back exactly as fast as the warden goes forwards. In the *swing* it returns.
fn walking_foot(side: Side, phase: f32) -> Placement {
    // The phases at which the sole comes down, the heel rises, and the toe leaves the ground.
    const SOLE_DOWN: f32 = 0.1;
    const HEEL_UP: f32 = 0.3;
    const TOE_UP: f32 = 0.6;

    const LANDING_X: f32 = 13.0;
    const LANDING_ROLL: f32 = -20.0;
    const LEAVING_ROLL: f32 = 48.0;
    const LIFT: f32 = 2.0;

    let cycle_length = WALK_SPEED * WALK_SECONDS;
    let ground_x = LANDING_X - cycle_length * phase;
    if phase < SOLE_DOWN {
        foot(side, ground_x, LANDING_ROLL * (1.0 - phase / SOLE_DOWN))
    } else if phase < HEEL_UP {
        foot(side, ground_x, 0.0)
    } else if phase < TOE_UP {
        let risen = f32::inverse_lerp(HEEL_UP, TOE_UP, phase);
        foot(side, ground_x, LEAVING_ROLL * accelerate(risen))
    } else {
        let swung = f32::inverse_lerp(TOE_UP, 1.0, phase);
        let roll = LEAVING_ROLL.lerp(LANDING_ROLL, ease(swung));
        let mut placement = foot(side, ground_x + cycle_length * ease(swung), roll);
        placement.position.y += LIFT * (swung * PI).sin();
        placement
    }
}

/// The warden draws the staff back, and swings it at its foe. The staff is furthest out after half a second.
fn attack(seconds: f32) -> Pose {
    let mut drawn_back = Pose {
        hips: hips(-3.0, 32.6, twist(-20.0)),
        chest: lean(-9.0) * twist(-35.0),
        head: twist(-8.0),
        cape: lean(2.0) * twist(-25.0),
        left_wrist: vec3(15.0, 45.0, -7.0),
        right_wrist: vec3(-1.0, 52.0, 18.0),
        staff: lean(-32.0),
        left_foot: foot(Left, 6.0, -10.0),
        ..standing()
    };
    drawn_back.left_foot.position.y += 3.0;

    let struck = Pose {
        hips: hips(5.0, 30.0, twist(10.0)),
        chest: lean(17.0) * twist(24.0),
        head: lean(4.0),
        cape: lean(26.0) * twist(15.0),
        left_wrist: vec3(-3.0, 33.0, -14.0),
        right_wrist: vec3(25.0, 42.0, 10.0),
        staff: twist(12.0) * lean(48.0),
        left_foot: foot(Left, 13.0, 0.0),
        right_foot: foot(Right, -3.0, 22.0),
    };
    let held = Pose { cape: lean(16.0) * twist(10.0), staff: twist(12.0) * lean(54.0), ..struck };

    let mut returning = held.mix(&standing(), 0.6);
    returning.left_foot.position.y += 2.5;

    let moves = [
        Move { end: 0.33, pose: drawn_back, timing: ease },
        Move { end: 0.5, pose: struck, timing: accelerate },
        Move { end: 0.67, pose: held, timing: decelerate },
        Move { end: 0.83, pose: returning, timing: accelerate },
        Move { end: 1.0, pose: standing(), timing: decelerate },
    ];
    pose_during(&moves, seconds)
}

/// The pose just after a blow to the chest.
fn recoiling() -> Pose {
    Pose {
        hips: hips(-3.5, 32.2, lean(-5.0) * twist(4.0)),
        chest: lean(-19.0) * twist(14.0),
        head: lean(-28.0) * tilt(8.0),
        cape: lean(-2.0),
        left_wrist: vec3(3.0, 41.0, -17.0),
        right_wrist: vec3(5.0, 42.0, 16.0),
        staff: lean(-14.0) * tilt(12.0),
        left_foot: foot(Left, 2.5, -16.0),
        ..standing()
    }
}

fn flinch(seconds: f32) -> Pose {
    let moves = [
        Move { end: 0.12, pose: recoiling(), timing: decelerate },
        Move { end: 0.45, pose: standing(), timing: ease },
    ];
    pose_during(&moves, seconds)
}

/// The warden reels, drops to its knees, and falls on its face.
fn die(seconds: f32) -> Pose {
    let kneeling = Pose {
        hips: hips(7.0, 18.0, lean(4.0)),
        chest: lean(10.0) * tilt(-5.0),
        head: lean(15.0),
        cape: lean(26.0),
        left_wrist: vec3(9.0, 17.0, -14.0),
        right_wrist: vec3(17.0, 27.0, 15.0),
        staff: lean(42.0),
        left_foot: foot(Left, -11.0, 75.0),
        right_foot: foot(Right, -12.0, 75.0),
    };
    let slumped = Pose {
        hips: hips(8.5, 17.6, lean(12.0)),
        chest: lean(24.0) * tilt(-4.0),
        head: lean(45.0),
        right_wrist: vec3(20.0, 23.5, 15.0),
        staff: lean(50.0),
        left_wrist: vec3(14.0, 15.5, -13.0),
        ..kneeling
    };
    let fallen = Pose {
        hips: hips(20.5, 5.5, lean(86.0)),
        chest: lean(88.0),
        head: lean(92.0) * twist(50.0),
        cape: lean(76.0),
        left_wrist: vec3(22.0, 2.5, -17.0),
        right_wrist: vec3(47.0, 4.5, 17.0),
        staff: twist(-12.0) * lean(91.0),
        left_foot: foot(Left, -17.0, 125.0),
        right_foot: foot(Right, -17.5, 125.0),
    };
    // The hips go round the knees in an arc. A straight line would push the knees into the ground.
    let mut toppling = slumped.mix(&fallen, 0.5);
    toppling.hips.position += vec3(2.0, 2.2, 0.0);

    let mut bounced = fallen;
    bounced.hips.position.y += 1.0;
    bounced.chest = lean(82.0);
    bounced.cape = lean(92.0);

    let moves = [
        Move { end: 0.2, pose: recoiling(), timing: decelerate },
        Move { end: 0.5, pose: kneeling, timing: accelerate },
        Move { end: 0.7, pose: slumped, timing: decelerate },
        Move { end: 0.98, pose: toppling, timing: accelerate },
        Move { end: 1.1, pose: fallen, timing: steady },
        Move { end: 1.2, pose: bounced, timing: decelerate },
        Move { end: 1.4, pose: fallen, timing: ease },
    ];
    pose_during(&moves, seconds)
}

/// A move to a key pose from the one before.
struct Move {
    /// The time at which it arrives, in seconds.
    end: f32,
    pose: Pose,
    /// The share of the way that is done, for each share of the time.
    timing: fn(f32) -> f32,
}

/// The pose at a time in a row of moves, which starts from standing.
fn pose_during(moves: &[Move], seconds: f32) -> Pose {
    let mut start = 0.0;
    let mut pose = standing();
    for next in moves {
        if seconds < next.end {
            let time = f32::inverse_lerp(start, next.end, seconds);
            return pose.mix(&next.pose, (next.timing)(time));
        }
        start = next.end;
        pose = next.pose;
    }
    pose
}

fn steady(time: f32) -> f32 {
    time
}

fn accelerate(time: f32) -> f32 {
    time * time
}

fn decelerate(time: f32) -> f32 {
    time * (2.0 - time)
}

/// Starts and stops gently.
fn ease(time: f32) -> f32 {
    time * time * (3.0 - 2.0 * time)
}
