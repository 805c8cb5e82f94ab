//! Moves doors, lifts and polyobjects. The player is never crushed: a mover that cannot push the player aside reverses
//! or waits.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::body::Body;
use super::collision::Penetration;
use super::{cues, is_not_visitor};
use crate::map::{FlatTexture, Map, Pose, Sector};
use crate::math::{Angle, Fixed};
use crate::scene::Scene;
use crate::scene::mover::{Control, Easing, Mover, Part, PlaneMotion, State, Then};
use crate::scene::script::TICS_PER_SECOND;

/// `eye` is the player's camera position. A player who is flying has no `body`.
pub fn advance(scene: &mut Scene, seconds: f32, eye: Option<Vec3>, mut body: Option<&mut Body>) {
    if scene.script.movers.is_empty() {
        return;
    }
    if let Some(map) = &scene.map {
        for (&key, &height) in &scene.script.occupied {
            scene
                .script
                .movers
                .get_mut(&key)
                .filter(|mover| would_crush(mover, map, height))
                .into_iter()
                .for_each(back_off);
        }
    }
    if !try_step(scene, 0..=usize::MAX, seconds, eye, body.as_deref_mut()) {
        // Moving them one at a time shows which is in the body's way.
        for key in Vec::from_iter(scene.script.movers.keys().copied()) {
            if !try_step(scene, key..=key, seconds, eye, body.as_deref_mut()) {
                scene.script.movers.entry(key).and_modify(back_off);
            }
        }
    }
    if let Some(map) = &mut scene.map {
        let movers = &mut scene.script.movers;
        movers.retain(|_, mover| !std::mem::take(&mut mover.state.has_arrived) || arrive(mover, map));
    }
}

/// Whether a mover is about to leave less room in its sector than a body of this `height` needs.
fn would_crush(mover: &Mover, map: &Map, height: Fixed) -> bool {
    /// No floor or ceiling moves further than this in one substep, in map units.
    const MARGIN: Fixed = Fixed::const_from_int(4);
    mover.plane.as_ref().filter(|plane| plane.part != Part::Both).is_some_and(|plane| {
        let gap = |sector: Sector| sector.ceiling.saturating_sub(sector.floor);
        let (now, mut then) = (map.sectors[plane.sector], map.sectors[plane.sector]);
        *plane.part.of(&mut then).0 = plane.ends[usize::from(mover.state.is_outbound)];
        gap(then) < gap(now).min(height) && gap(now) <= height + MARGIN
    })
}

/// Gives a text scene's mover the state of one from an older version of the scene.
pub fn resume(mover: &mut Mover, map: &mut Map, state: State) {
    mover.state = state;
    Position::eased(mover, true, true).apply(mover, map);
}

/// Steps some movers, and pushes the body out of their way. If the body then fits worse than before, this undoes the
/// step and returns false.
fn try_step(
    scene: &mut Scene,
    keys: RangeInclusive<usize>,
    seconds: f32,
    eye: Option<Vec3>,
    body: Option<&mut Body>,
) -> bool {
    let (before, mut undo) = (body.as_ref().map(|body| Penetration::of(scene, body)), Vec::new());
    let Some(map) = &mut scene.map else { return true };
    for (_, mover) in scene.script.movers.range_mut(keys.clone()) {
        undo.extend(body.is_some().then(|| (mover.state, Position::of(mover, map))));
        step(mover, map, seconds, eye, body.as_deref());
    }
    let Some((body, before)) = body.zip(before) else { return true };
    let mut pushed = *body;
    pushed.ride(scene, false, &is_not_visitor);
    pushed.slide_towards(scene, pushed.place, &is_not_visitor);
    if !Penetration::of(scene, &pushed).is_worse_than(before) {
        *body = pushed;
        return true;
    }
    if let Some(map) = &mut scene.map {
        for ((_, mover), (state, position)) in scene.script.movers.range_mut(keys).zip(undo) {
            mover.state = state;
            position.apply(mover, map);
        }
    }
    false
}

fn step(mover: &mut Mover, map: &mut Map, seconds: f32, eye: Option<Vec3>, body: Option<&Body>) {
    let (before, tics) = (mover.state, seconds * TICS_PER_SECOND);
    match mover.control {
        Control::Scene(automatic) => mover.state = cues::steer(mover, automatic, map, seconds, eye, body),
        Control::Line { .. } if before.is_halted => return,
        Control::Line { .. } if before.rest > 0.0 => return mover.state.rest -= tics,
        Control::Line { .. } => {}
    }
    let (mut position, state) = (Position::default(), &mut mover.state);
    match mover.easing {
        Easing::Linear { speed } => {
            position.height = mover.plane.as_ref().map(|plane| {
                let from = *plane.part.of(&mut map.sectors[plane.sector]).0;
                let goal = plane.ends[usize::from(state.is_outbound)];
                let delta = speed * Fixed::from_num(tics);
                let stepped = || goal.clamp(from.saturating_sub(delta), from.saturating_add(delta));
                let height = if state.is_instant { goal } else { stepped() };
                state.has_arrived = height == goal;
                height
            });
        }
        Easing::Smooth { seconds: each_way } => {
            let delta = seconds / each_way;
            state.progress =
                (state.progress + if state.is_outbound { delta } else { -delta }).clamp(0.0, 1.0);
            if let Some(motion) = mover.polyobject {
                let turn = if state.spin_back > 0.0 { -motion.spin } else { motion.spin } * seconds;
                state.spun = (state.spun + f64::from(turn)) % 360.0;
                state.spin_back = (state.spin_back - turn.abs()).max(0.0);
            }
            // A mover at rest does not write to the map, so that a program can move the same sectors.
            let (has_moved, has_spun) = (state.progress != before.progress, state.spun != before.spun);
            position = Position::eased(mover, has_moved, has_moved || has_spun);
        }
    }
    position.apply(mover, map);
}

/// Called when a line's mover has reached an end. Returns whether it goes on.
fn arrive(mover: &mut Mover, map: &mut Map) -> bool {
    let (Control::Line { then, flat_on_arrival }, Some(plane)) = (mover.control, &mover.plane) else {
        return true;
    };
    if let Some(flat) = flat_on_arrival {
        set_flat(&mut map.sectors[plane.sector], plane.part, flat);
    }
    mover.state.rest = match then {
        Then::ReturnAfter(wait) if mover.state.is_outbound => wait.into(),
        Then::ShuttleAfter(wait) => wait.into(),
        Then::Stay | Then::ReturnAfter(_) => return false,
    };
    mover.reverse();
    true
}

/// Called when a body blocks a mover. One that would stay at its far end waits, and any other reverses.
fn back_off(mover: &mut Mover) {
    /// In degrees. It is enough to free the player from between a spinning wall and any corner.
    const SPIN_BACK: f32 = 180.0;
    let State { progress, is_outbound, spin_back, .. } = mover.state;
    if let Control::Scene(automatic) = mover.control {
        let spin_back = if spin_back > 0.0 { 0.0 } else { SPIN_BACK };
        mover.state = State { spin_back, is_backing_off: true, rest: automatic.wait, ..mover.state };
        if progress == f32::from(is_outbound) {
            return;
        }
    }
    if mover.returns() {
        mover.reverse();
    }
}

/// Where a mover's plane and polyobject are. `None` leaves one as it is.
#[derive(Clone, Copy, Default)]
struct Position {
    height: Option<Fixed>,
    pose: Option<Pose>,
}

impl Position {
    fn of(mover: &Mover, map: &mut Map) -> Self {
        let height = mover.plane.as_ref().map(|plane| *plane.part.of(&mut map.sectors[plane.sector]).0);
        Self { height, pose: mover.polyobject.map(|motion| map.polyobjects[motion.index].pose) }
    }

    /// The position that a mover with smooth easing has in its present state.
    fn eased(
        &Mover { ref plane, polyobject, state, .. }: &Mover,
        with_height: bool,
        with_pose: bool,
    ) -> Self {
        let eased = state.progress * state.progress * (3.0 - 2.0 * state.progress);
        let height =
            |&PlaneMotion { ends: [from, to], .. }: &PlaneMotion| from + (to - from) * Fixed::from_num(eased);
        let pose = polyobject.filter(|_| with_pose).map(|motion| Pose {
            turn: Angle::from_degrees(motion.swing * eased + state.spun as f32),
            shift: motion.slide * f64::from(eased),
        });
        Self { height: plane.as_ref().filter(|_| with_height).map(height), pose }
    }

    fn apply(self, mover: &Mover, map: &mut Map) {
        if let Some((plane, height)) = mover.plane.as_ref().zip(self.height) {
            for &sector in plane.followers.iter().chain([&plane.sector]) {
                let sector = &mut map.sectors[sector];
                if plane.part == Part::Both {
                    sector.ceiling = sector.ceiling.saturating_add(height.saturating_sub(sector.floor));
                }
                *plane.part.of(sector).0 = height;
            }
        }
        if let Some((motion, pose)) = mover.polyobject.zip(self.pose) {
            map.set_pose(motion.index, pose);
        }
    }
}

pub fn set_flat(sector: &mut Sector, part: Part, new: FlatTexture) {
    let flat = part.of(sector).1;
    *flat = flat.with_texture_of(new);
}
