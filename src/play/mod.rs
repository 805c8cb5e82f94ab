//! Movement: the player and other bodies, with collision, steps and gravity; and the doors, lifts and lights of a map.
//!
//! This module uses no window or clock. A program passes in the [`Controls`] and the elapsed time.
//!
//! ```
//! use finesine::play::{Controls, Walker};
//!
//! let mut scene = finesine::load::built_in();
//! let mut walker = Walker::new(&scene, scene.start());
//! let mut controls = Controls::default();
//! controls.forward = 1.0;
//! walker.step(&mut scene, &controls, 0.1);
//! assert_ne!(walker.camera().position, scene.start().position);
//! ```

mod ambience;
mod body;
mod colliders;
mod collision;
mod controls;
mod cues;
mod movers;
mod platform;
mod portals;
mod solid_props;
mod solid_slabs;
mod specials;
mod walker;

pub use body::Body;
pub use controls::Controls;
pub use walker::{Exit, Walker};

use std::collections::HashMap;

use glam::Vec3;

use crate::math::Point;
use crate::scene::mover::{Control, Mover, State};
use crate::scene::script::TICS_PER_SECOND;
use crate::scene::{Scene, Target};

/// Advances a scene's movers and animations by up to a minute. With a [`Walker`], call [`Walker::step`] instead.
///
/// `visitor` is the position of the camera, if it should open a WAD's doors and start the movers that wait for someone
/// to come near.
pub fn advance(scene: &mut Scene, seconds: f32, visitor: Option<[f32; 3]>) {
    let (count, seconds) = substeps(if seconds > 0.0 { seconds.min(60.0) } else { 0.0 }, 0.0);
    let eye = visitor.map(Vec3::from).filter(|eye| eye.is_finite() && !scene.script.doors.is_empty());
    for _ in 0..count {
        if let Some((map, eye)) = scene.map.as_mut().zip(eye) {
            specials::open_doors_near(map, &mut scene.script, Point::nearest(eye.truncate()));
        }
        substep(scene, seconds, visitor, None);
    }
    finish_step(scene);
}

/// Brings a scene that has just been loaded to the time of an `old` version of it, as the viewer does after a reload.
///
/// A door, a lift or a moving wall of a text scene keeps its state if its `name` is the same, or else its outline's
/// bounding box. Those of a WAD start again.
pub fn resume(scene: &mut Scene, old: &Scene) {
    let home = |mover: &Mover| match mover.control {
        Control::Scene(automatic) => Some(automatic.home.map(|corner| corner.to_array())),
        Control::Line { .. } => None,
    };
    let by_home =
        HashMap::<_, _>::from_iter(old.script.movers.values().filter_map(|own| Some((home(own)?, own))));
    let named = scene.names.movers.iter();
    let by_name =
        named.filter_map(|(name, id)| Some((id.0, old.script.movers.get(&old.mover_named(name)?.0)?)));
    let by_name = HashMap::<_, _>::from_iter(by_name);
    if let Some(map) = &mut scene.map {
        for (key, mover) in &mut scene.script.movers {
            if let Some((before, Control::Scene(automatic))) = by_name
                .get(key)
                .or_else(|| by_home.get(&home(mover)?))
                .map(|before| (before.state, mover.control))
            {
                movers::resume(mover, map, State { rest: before.rest.min(automatic.wait), ..before });
            }
        }
    }
    ambience::advance(scene, (old.script.tics - scene.script.tics).max(0.0));
    finish_step(scene);
}

/// Call this after the last substep.
fn finish_step(scene: &mut Scene) {
    scene.seat_passengers();
    scene.script.occupied.clear();
}

/// The visitor's own body collides with everything else.
fn is_not_visitor(target: Target) -> bool {
    target != Target::Visitor
}

/// Divides `seconds` into substeps, and returns their number and length. In one substep, neither a running player nor a
/// wall at `top_speed` moves more than a quarter of a body's radius, so nothing can tunnel through a wall.
fn substeps(seconds: f32, top_speed: f32) -> (u32, f32) {
    let count = (seconds * (top_speed / 4.0).clamp(140.0, 4000.0)).ceil().max(1.0);
    (count as u32, seconds / count)
}

/// Advances the scene's animations and movers. `eye` is the player's camera position.
fn substep(scene: &mut Scene, seconds: f32, eye: Option<[f32; 3]>, body: Option<&mut Body>) {
    ambience::advance(scene, (seconds * TICS_PER_SECOND).into());
    movers::advance(scene, seconds, eye.map(Vec3::from).filter(|eye| eye.is_finite()), body);
}

/// The map that an exit leads to, among those of the scene's WADs. `None` after the last.
pub fn next_map(scene: &Scene, exit: Exit) -> Option<&str> {
    let (current, names) = (scene.map_name()?, scene.map_names());
    let [normal, secret] = scene.script.next_maps.each_ref().map(Option::as_ref);
    if let Some(next) = secret.filter(|_| exit == Exit::Secret).or(normal) {
        return names.iter().find(|name| *name == next).map(String::as_str);
    }
    let is_secret = |name: &str| matches!(name.as_bytes(), [b'E', _, b'M', b'9'] | b"MAP31" | b"MAP32");
    let detour = match (current, exit) {
        ("MAP15", Exit::Secret) => "MAP31".into(),
        ("MAP31", Exit::Secret) => "MAP32".into(),
        ("MAP31" | "MAP32", _) => "MAP16".into(),
        ("E1M9", _) => "E1M4".into(),
        ("E2M9", _) => "E2M6".into(),
        ("E3M9", _) => "E3M7".into(),
        ("E4M9", _) => "E4M3".into(),
        (_, Exit::Secret) => format!("{}M9", current.get(..2)?),
        (_, Exit::Normal) => String::new(),
    };
    let later = || names.iter().find(|name| name.as_str() > current && !is_secret(name));
    names.iter().find(|name| **name == detour).or_else(later).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exits_lead_through_and_past_the_secret_maps() {
        let mut scene = Scene::new();
        scene.map_names =
            "E1M3 E1M4 E1M8 E1M9 E2M1 MAP15 MAP16 MAP30 MAP31".split(' ').map(String::from).collect();
        for (from, exit, to) in [
            ("E1M3", Exit::Normal, Some("E1M4")),
            ("E1M3", Exit::Secret, Some("E1M9")),
            ("E1M9", Exit::Normal, Some("E1M4")),
            ("E1M8", Exit::Normal, Some("E2M1")),
            ("MAP15", Exit::Secret, Some("MAP31")),
            ("MAP31", Exit::Normal, Some("MAP16")),
            ("MAP30", Exit::Normal, None),
        ] {
            scene.map_name = Some(from.into());
            assert_eq!(next_map(&scene, exit), to, "{from} {exit:?}");
        }
    }
}
