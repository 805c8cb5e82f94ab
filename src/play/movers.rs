//! Running doors, lifts and moving walls.
//!
//! In each substep a mover is first **steered**, which decides the end that it is going to. Then its progress goes
//! towards that end, and the map is changed to match. `crushing.rs` takes the second part back if a body is in the way.

use super::body::Body;
use super::colliders::distance_to_line;
use crate::map::{FlatTexture, Map, MapSector, Pose};
use crate::math::{Angle, Fixed};
use crate::scene::Scene;
use crate::scene::mover::{AfterArrival, Easing, Mover, MoverState, PlaneMotion, SectorPart};
use crate::scene::script::TICS_PER_SECOND;

/// Sends a mover to its far end or home. If it is there already, its wait starts again.
pub fn send(mover: &mut Mover, is_outbound: bool) {
    if is_outbound != mover.state.is_outbound {
        turn_round(mover);
    }
    mover.state.rest = mover.after_arrival.wait();
    mover.state.is_backing_off = false;
}

fn turn_round(mover: &mut Mover) {
    mover.state.is_outbound = !mover.state.is_outbound;
    mover.state.is_instant = false;
}

/// Gives way to a body. A mover that is to stay at its far end waits, and any other goes back.
pub fn back_off(mover: &mut Mover) {
    /// The degrees by which a spinning mover goes back. That frees a body from between a wall and any corner.
    const SPIN_BACK: f32 = 180.0;

    mover.state.is_backing_off = true;
    mover.state.rest = mover.after_arrival.wait();
    mover.state.spin_back = if mover.state.spin_back > 0.0 { 0.0 } else { SPIN_BACK };
    if !mover.has_arrived() && mover.after_arrival != AfterArrival::Stay {
        turn_round(mover);
    }
}

/// Decides which way each mover goes for the next `seconds`.
pub fn steer_all(scene: &mut Scene, seconds: f32, walker: Option<&Body>) {
    for mover in scene.script.movers.values_mut() {
        if !mover.state.is_halted {
            steer(mover, &scene.map, seconds, walker);
        }
        mover.state.is_held = false;
        mover.state.is_called = false;
    }
}

fn steer(mover: &mut Mover, map: &Map, seconds: f32, walker: Option<&Body>) {
    /// An open pillar can trap the walker in a corner. So after being touched for this many seconds, it goes back.
    const MAX_TOUCH_SECONDS: f32 = 1.0;

    let before = mover.state;
    let wait = mover.after_arrival.wait();
    let has_arrived = mover.has_arrived();
    let is_held = before.is_held && !before.is_backing_off;
    let is_touched = is_held && has_arrived && walker.is_some_and(|body| touches(mover, map, body));

    let state = &mut mover.state;
    state.touched = if is_touched { state.touched + seconds } else { 0.0 };
    state.rest = if has_arrived { (state.rest - seconds).max(0.0) } else { wait };

    if state.touched > MAX_TOUCH_SECONDS {
        state.is_outbound = false;
        state.is_backing_off = true;
    } else if is_held {
        state.is_outbound = true;
        state.rest = wait;
    } else if has_arrived && state.rest <= 0.0 {
        state.is_backing_off = false;
        let may_leave = match mover.easing {
            // As in Doom, it stands still through the substep in which its wait runs out.
            Easing::Linear { .. } => before.rest <= 0.0,
            // One that has backed off stands still for a substep, so that a trigger can hold it again.
            Easing::Smooth { .. } => !before.is_backing_off,
        };
        let shuttles = matches!(mover.after_arrival, AfterArrival::Shuttle { .. });
        if may_leave && (before.is_outbound || before.is_called || shuttles) {
            turn_round(mover);
        }
    }
}

/// Whether a body is against one of a mover's solid walls.
fn touches(mover: &Mover, map: &Map, body: &Body) -> bool {
    let Some(motion) = mover.polyobject else { return false };
    let lines = &map.lines[map.polyobjects[motion.index].lines.clone()];
    let reach = f64::from(body.radius) + 1.0;
    lines.iter().any(|line| !line.is_portal && distance_to_line(line, body.place) < reach)
}

/// Whether [`advance`] would change anything.
pub fn is_under_way(mover: &Mover) -> bool {
    !mover.state.is_halted && (mover.spins() || !mover.has_arrived())
}

/// Moves a mover for `seconds`, whatever is in its way.
pub fn advance(mover: &mut Mover, map: &mut Map, seconds: f32) {
    let was_travelling = !mover.has_arrived();
    mover.state.progress = next_progress(mover, seconds);
    mover.state.is_instant = false;

    if let Some(motion) = mover.polyobject {
        let state = &mut mover.state;
        let spin = if state.spin_back > 0.0 { -motion.spin } else { motion.spin };
        let turn = spin * seconds;
        state.spun = (state.spun + f64::from(turn)) % 360.0;
        state.spin_back = (state.spin_back - turn.abs()).max(0.0);
    }

    let mut placement = MoverPlacement::from_state(mover);
    // A plane at rest is left alone, so that a program can move it.
    if !was_travelling {
        placement.height = None;
    }
    placement.apply(mover, map);
}

/// The progress that a mover has after `seconds` more.
fn next_progress(mover: &Mover, seconds: f32) -> f64 {
    let MoverState { progress, is_outbound, is_instant, .. } = mover.state;
    if is_instant {
        return mover.goal_progress();
    }
    let direction: f32 = if is_outbound { 1.0 } else { -1.0 };
    let progress = match mover.easing {
        Easing::Smooth { seconds: each_way } => f64::from(progress as f32 + direction * seconds / each_way),
        Easing::Linear { speed } => {
            let length = mover.length();
            if length == 0.0 {
                return mover.goal_progress();
            }
            // Distances are rounded to Q16.16, as Doom's heights are, so that no error builds up.
            let step = (speed * Fixed::from_num(seconds * TICS_PER_SECOND)).to_num::<f64>();
            let fixed_unit = Fixed::DELTA.to_num::<f64>();
            let travelled = (progress * length / fixed_unit).round() * fixed_unit;
            (travelled + f64::from(direction) * step) / length
        }
    };
    progress.clamp(0.0, 1.0)
}

/// Changes the map to match a mover's state.
pub fn place(mover: &Mover, map: &mut Map) {
    MoverPlacement::from_state(mover).apply(mover, map);
}

/// Removes the movers that an action made, if they will not move again.
pub fn remove_finished(scene: &mut Scene) {
    let map = &mut scene.map;
    scene.script.movers.retain(|_, mover| {
        let is_last_leg = match mover.after_arrival {
            AfterArrival::Stay => true,
            AfterArrival::Return { .. } => !mover.state.is_outbound,
            AfterArrival::Shuttle { .. } => false,
        };
        let is_finished = !mover.is_permanent() && !mover.spins() && is_last_leg && mover.has_arrived();
        if is_finished && let Some(PlaneMotion { sector, part, final_flat: Some(flat), .. }) = mover.plane {
            set_flat(&mut map.sectors[sector], part, flat);
        }
        !is_finished
    });
}

/// Gives a floor or a ceiling the texture of another flat.
pub fn set_flat(sector: &mut MapSector, part: SectorPart, model: FlatTexture) {
    *part.flat_mut(sector) = part.flat(sector).with_texture_of(model);
}

/// Where a mover's plane and its polyobject are. `None` leaves one as it is.
#[derive(Clone, Copy)]
pub struct MoverPlacement {
    height: Option<Fixed>,
    pose: Option<Pose>,
}

impl MoverPlacement {
    /// Where the map has a mover at present.
    pub fn from_map(mover: &Mover, map: &Map) -> Self {
        Self {
            height: mover.plane.as_ref().map(|plane| plane.part.height(&map.sectors[plane.sector])),
            pose: mover.polyobject.map(|motion| map.polyobjects[motion.index].pose),
        }
    }

    /// Where a mover's progress and easing put it.
    fn from_state(mover: &Mover) -> Self {
        let progress = mover.state.progress;
        let eased = match mover.easing {
            Easing::Linear { .. } => progress as f32,
            Easing::Smooth { .. } => smoothstep(progress as f32),
        };
        let height = mover.plane.as_ref().map(|plane| match mover.easing {
            Easing::Linear { .. } => {
                Fixed::saturating_from_num(plane.home.to_num::<f64>() + plane.rise() * progress)
            }
            Easing::Smooth { .. } => plane.home + (plane.far - plane.home) * Fixed::from_num(eased),
        });
        let pose = mover.polyobject.map(|motion| Pose {
            turn: motion.home.turn + Angle::from_degrees(motion.swing * eased + mover.state.spun as f32),
            shift: motion.home.shift + motion.slide * f64::from(eased),
        });
        Self { height, pose }
    }

    pub fn apply(self, mover: &Mover, map: &mut Map) {
        if let (Some(plane), Some(height)) = (&mover.plane, self.height) {
            set_height(&mut map.sectors[plane.sector], plane.part, height);
            for &follower in &plane.followers {
                set_height(&mut map.sectors[follower], plane.part, height);
            }
        }
        if let (Some(motion), Some(pose)) = (mover.polyobject, self.pose) {
            map.set_pose(motion.index, pose);
        }
    }
}

fn set_height(sector: &mut MapSector, part: SectorPart, height: Fixed) {
    match part {
        SectorPart::Floor => sector.floor = height,
        SectorPart::Ceiling => sector.ceiling = height,
        SectorPart::Both => {
            let rise = height.saturating_sub(sector.floor);
            sector.floor = height;
            sector.ceiling = sector.ceiling.saturating_add(rise);
        }
    }
}

/// A curve from (0, 0) to (1, 1) that is level at both ends.
fn smoothstep(x: f32) -> f32 {
    x * x * (3.0 - 2.0 * x)
}
