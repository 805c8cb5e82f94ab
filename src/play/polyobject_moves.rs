//! Starting the polyobjects of a WAD. Each move begins where the last one ended, so a polyobject gets its mover only at
//! the moment that it starts.
//!
//! A polyobject can have a **mirror**, which makes the opposite of each of its moves, as the other leaf of a double door does.

use glam::DVec2;

use super::movers;
use super::plane_moves::CAMERA_DOOR_SPEED;
use crate::map::{Map, Pose};
use crate::math::Point;
use crate::scene::Scene;
use crate::scene::action::{Action, PolyobjectMove, PolyobjectPath};
use crate::scene::mover::{AfterArrival, Easing, Mover, MoverKey, MoverState, NEAR, PolyobjectMotion};
use crate::scene::script::TICS_PER_SECOND;
use crate::scene::trigger::{Site, Targets};

/// Starts a polyobject, then its mirror, then the mirror of that, and so on. Returns whether the first has started.
pub fn start(scene: &mut Scene, first: usize, movement: PolyobjectMove) -> bool {
    let mut motion = motion_of(&scene.map, first, movement);
    let mut started = Vec::new();
    let mut next = Some(first);
    while let Some(index) = next {
        let key = MoverKey::Polyobject(index);
        let is_busy = !movement.overrides && scene.script.movers.contains_key(&key);
        // Two polyobjects can name each other as mirrors.
        if is_busy || started.contains(&index) {
            break;
        }

        let home = scene.map.polyobjects[index].pose;
        let far_shift = (home.shift + motion.slide).clamp(-Pose::MAX_SHIFT, Pose::MAX_SHIFT);
        let own_motion = PolyobjectMotion { index, home, slide: far_shift - home.shift, ..motion };
        scene.script.movers.insert(key, new_mover(own_motion, movement));
        started.push(index);

        motion = reversed(motion);
        next = scene.script.mirror_polyobjects[index];
    }
    !started.is_empty()
}

/// Leaves a polyobject where it is. Returns whether it was moving.
pub fn stop(scene: &mut Scene, index: usize) -> bool {
    scene.script.movers.remove(&MoverKey::Polyobject(index)).is_some()
}

/// Opens the doors for a camera that cannot press anything, and keeps them open while it is near.
pub fn open_doors_near(scene: &mut Scene, place: Point) {
    let nearby: Vec<usize> = scene.map.polyobjects_within(place.square(NEAR)).collect();
    for index in nearby {
        let Some((target, opening)) = door_move_of(scene, index) else { continue };
        match scene.script.movers.get_mut(&MoverKey::Polyobject(index)) {
            Some(mover) => movers::send(mover, true),
            None => _ = start(scene, target, PolyobjectMove { speed: CAMERA_DOOR_SPEED, ..opening }),
        }
    }
}

/// If one of a polyobject's lines opens a door, the polyobject that it starts and the move.
fn door_move_of(scene: &Scene, index: usize) -> Option<(usize, PolyobjectMove)> {
    let lines = scene.map.polyobjects[index].lines.clone();
    for trigger in lines.flat_map(|line| scene.script.triggers_at(Site::Line(line))) {
        if let (Action::MovePolyobject(movement), &Targets::Polyobject(target)) =
            (trigger.action, &trigger.targets)
            && movement.after_arrival != AfterArrival::Stay
        {
            return Some((target, movement));
        }
    }
    None
}

/// The motion that takes a polyobject along a move's path, from where it is.
fn motion_of(map: &Map, index: usize, movement: PolyobjectMove) -> PolyobjectMotion {
    let polyobject = &map.polyobjects[index];
    let still = PolyobjectMotion { index, home: polyobject.pose, slide: DVec2::ZERO, swing: 0.0, spin: 0.0 };
    match movement.path {
        PolyobjectPath::Turn(swing) => PolyobjectMotion { swing, ..still },
        PolyobjectPath::Spin { is_clockwise } => {
            let degrees_per_second = movement.speed.to_num::<f32>() * TICS_PER_SECOND;
            let spin = if is_clockwise { -degrees_per_second } else { degrees_per_second };
            PolyobjectMotion { spin, ..still }
        }
        PolyobjectPath::Slide(slide) => PolyobjectMotion { slide, ..still },
        PolyobjectPath::SlideTo(goal) => {
            PolyobjectMotion { slide: goal - polyobject.place_of(polyobject.pivot), ..still }
        }
    }
}

fn reversed(motion: PolyobjectMotion) -> PolyobjectMotion {
    PolyobjectMotion { slide: -motion.slide, swing: -motion.swing, spin: -motion.spin, ..motion }
}

fn new_mover(motion: PolyobjectMotion, movement: PolyobjectMove) -> Mover {
    Mover {
        plane: None,
        polyobject: Some(motion),
        easing: Easing::Linear { speed: movement.speed },
        after_arrival: movement.after_arrival,
        home_bounds: None,
        state: MoverState { is_outbound: true, rest: movement.after_arrival.wait(), ..MoverState::default() },
    }
}
