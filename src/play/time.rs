//! Letting a scene's time pass. Each step is cut into **substeps**, so short that nothing moves far in one.

use std::collections::HashMap;

use glam::{I64Vec2, Vec3};

use super::body::Body;
use super::{animation, crushing, movers, plane_moves, polyobject_moves, riding, switches, triggers};
use crate::math::Point;
use crate::scene::Scene;
use crate::scene::mover::{Mover, MoverKey, MoverState};
use crate::scene::script::TICS_PER_SECOND;

/// Advances a scene's movers and animations by up to a minute. With a [`Walker`](super::Walker), call its
/// [`step`](super::Walker::step) instead.
///
/// `eye` is the position of the camera, if it should open a WAD's doors and start the movers that wait for someone to
/// come near.
pub fn advance(scene: &mut Scene, seconds: f32, eye: Option<[f32; 3]>) {
    const MAX_SECONDS: f32 = 60.0;

    let seconds = if seconds > 0.0 { seconds.min(MAX_SECONDS) } else { 0.0 };
    let eye = eye.map(Vec3::from);
    let mut step = TimeStep::begin(scene, seconds, 0.0);
    for _ in 0..step.substeps {
        if let Some(eye) = eye.filter(|eye| eye.is_finite()) {
            let place = Point::nearest(eye.truncate());
            plane_moves::open_doors_near(scene, place);
            polyobject_moves::open_doors_near(scene, place);
        }
        step.run_substep(scene, eye, None);
    }
    step.finish(scene);
}

/// One step of a scene's time, while it is being run.
pub struct TimeStep {
    pub substeps: u32,
    pub substep_seconds: f32,
    /// Copies of the program's bodies that the movers could reach.
    bodies: Vec<Body>,
}

impl TimeStep {
    /// Divides `seconds` into substeps. In one of them, neither a running walker nor a wall at `top_speed` moves more
    /// than a quarter of the walker's radius, so nothing can tunnel through a wall.
    pub fn begin(scene: &mut Scene, seconds: f32, top_speed: f32) -> Self {
        const MAX_DISTANCE: f32 = 4.0;
        const MIN_RATE: f32 = 140.0;
        const MAX_RATE: f32 = 4000.0;

        let substeps_per_second = (top_speed / MAX_DISTANCE).clamp(MIN_RATE, MAX_RATE);
        let substeps = (seconds * substeps_per_second).ceil().max(1.0);
        let occupants = std::mem::take(&mut scene.bodies.near_movers);
        Self {
            substeps: substeps as u32,
            substep_seconds: seconds / substeps,
            bodies: occupants.into_values().map(Body::from_occupant).collect(),
        }
    }

    /// Runs the scene for one substep. A walker who flies has an `eye` but no body.
    pub fn run_substep(&mut self, scene: &mut Scene, eye: Option<Vec3>, walker: Option<&mut Body>) {
        let seconds = self.substep_seconds;
        advance_clock(scene, f64::from(seconds * TICS_PER_SECOND));
        if let Some(eye) = eye.filter(|eye| eye.is_finite()) {
            triggers::wait_at(scene, eye);
        }
        movers::steer_all(scene, seconds, walker.as_deref());

        // The walker is moved aside like any other body, but it is no copy, and stays where it has been pushed.
        if let Some(walker) = walker {
            self.bodies.push(*walker);
            crushing::move_all(scene, seconds, &mut self.bodies);
            *walker = self.bodies.pop().unwrap_or(*walker);
        } else {
            crushing::move_all(scene, seconds, &mut self.bodies);
        }
        movers::remove_finished(scene);
    }

    pub fn finish(self, scene: &mut Scene) {
        scene.bursts.remove_dead(scene.script.seconds());
        place_objects(scene);
    }
}

fn advance_clock(scene: &mut Scene, tics: f64) {
    let last_tic = scene.script.tics as u64;
    scene.script.tics += tics;
    animation::scroll_textures(scene, tics);

    let tic = scene.script.tics as u64;
    if tic != last_tic {
        animation::advance_sprites(scene, last_tic, tic);
        animation::cycle_textures(scene, tic);
        animation::flicker_lights(scene, tic);
        switches::show_all(scene);
    }
}

/// Puts each prop and light that rides or is animated where it belongs at present.
pub fn place_objects(scene: &mut Scene) {
    riding::carry_props(scene);
    animation::place_animated(scene);
    animation::play_frames(scene);
}

/// Brings a scene that has just been loaded to the time of an `old` version of it, as the viewer does after a reload.
///
/// A door, a lift or a moving wall of a text scene keeps its state if its `name` is the same, or else its outline's
/// bounding box. Those of a WAD start again.
pub fn resume(scene: &mut Scene, old: &Scene) {
    let mut old_by_bounds: HashMap<[I64Vec2; 2], &Mover> = HashMap::new();
    for old_mover in old.script.movers.values() {
        if let Some(bounds) = old_mover.home_bounds {
            old_by_bounds.insert(bounds, old_mover);
        }
    }
    let mut old_by_key: HashMap<MoverKey, &Mover> = HashMap::new();
    for (name, id) in &scene.names.movers {
        if let Some(old_mover) = old.mover_named(name).and_then(|old_id| old.script.movers.get(&old_id.0)) {
            old_by_key.insert(id.0, old_mover);
        }
    }

    for (key, mover) in &mut scene.script.movers {
        let Some(bounds) = mover.home_bounds else { continue };
        let Some(old_mover) = old_by_key.get(key).or(old_by_bounds.get(&bounds)) else { continue };
        let rest = old_mover.state.rest.min(mover.after_arrival.wait());
        mover.state = MoverState { rest, ..old_mover.state };
        movers::place(mover, &mut scene.map);
    }

    advance_clock(scene, (old.script.tics - scene.script.tics).max(0.0));
    riding::carry_sprites(scene);
    place_objects(scene);
}
