//! Nothing is ever crushed. One rule sees to that, for every mover and every body.
//!
//! The movers move, and carry or push the bodies near them. If any body then **fits worse** than it did, with less
//! headroom than it needs or deeper in a wall, the move is taken back, and the mover that was to blame backs off.

use super::body::{Body, is_not_walker};
use super::clearance::TOLERANCE;
use super::collision::Surroundings;
use super::movers::{self, MoverPlacement};
use super::riding;
use crate::math::Fixed;
use crate::scene::mover::{MoverKey, MoverState};
use crate::scene::{Scene, Target};

/// Moves every mover for `seconds`, unless that would crush one of the `bodies`.
pub fn move_all(scene: &mut Scene, seconds: f32, bodies: &mut [Body]) {
    let under_way = scene.script.movers.iter().filter(|(_, mover)| movers::is_under_way(mover));
    let keys: Vec<MoverKey> = under_way.map(|(&key, _)| key).collect();
    if keys.is_empty() || try_move(scene, &keys, seconds, bodies) {
        return;
    }

    // Moving them one at a time shows which is to blame.
    for key in keys {
        if !try_move(scene, &[key], seconds, bodies) {
            scene.script.movers.entry(key).and_modify(movers::back_off);
        }
    }
}

/// What it takes to put a mover back where it was.
struct MoverUndo {
    key: MoverKey,
    state: MoverState,
    placement: MoverPlacement,
}

/// Moves some movers, and the bodies out of their way. If a body cannot get out of it, this changes nothing and returns
/// false.
fn try_move(scene: &mut Scene, keys: &[MoverKey], seconds: f32, bodies: &mut [Body]) -> bool {
    let fits_before: Vec<Fit> = bodies.iter().map(|body| Fit::of(scene, body)).collect();

    let mut undos = Vec::new();
    for &key in keys {
        let Some(mover) = scene.script.movers.get_mut(&key) else { continue };
        undos.push(MoverUndo {
            key,
            state: mover.state,
            placement: MoverPlacement::from_map(mover, &scene.map),
        });
        movers::advance(mover, &mut scene.map, seconds);
    }
    riding::carry_sprites(scene);

    let moved_bodies: Option<Vec<Body>> =
        bodies.iter().zip(fits_before).map(|(body, fit_before)| make_way(scene, body, fit_before)).collect();
    if let Some(moved_bodies) = moved_bodies {
        bodies.copy_from_slice(&moved_bodies);
        return true;
    }

    for undo in undos {
        let Some(mover) = scene.script.movers.get_mut(&undo.key) else { continue };
        mover.state = undo.state;
        undo.placement.apply(mover, &mut scene.map);
    }
    riding::carry_sprites(scene);
    false
}

/// A body after the movers have carried it and pushed it. `None` if it is crushed.
fn make_way(scene: &Scene, body: &Body, fit_before: Fit) -> Option<Body> {
    let mut carried = *body;
    carried.ride(scene, false, &is_not_walker);
    let mut pushed = carried;
    pushed.slide_towards(scene, carried.place, &is_not_walker);

    // A crowd can jostle a body that no mover has run into. Such a body need not be pushed at all.
    [pushed, carried].into_iter().find(|candidate| !Fit::of(scene, candidate).is_worse_than(fit_before))
}

/// How well a body fits where it is.
#[derive(Clone, Copy)]
struct Fit {
    /// The depth of its overlap with walls or solid sprites, in map units.
    overlap: f64,
    /// The height of the space that it is in, capped at its own height.
    headroom: Fixed,
}

impl Fit {
    fn of(scene: &Scene, body: &Body) -> Self {
        let is_sprite = |target| matches!(target, Target::Sprite(_));
        let surroundings = Surroundings::new(scene, body, &is_sprite);

        let mut lifted = *body;
        let mut headroom = Fixed::MIN;
        if let Some(clearance) = surroundings.clearance(body) {
            // A floor that has risen under the body lifts it.
            lifted.feet = clearance.floor.max(body.feet);
            headroom = clearance.height().min(Fixed::from_num(body.present_height()));
        }

        let mut overlap: f64 = 0.0;
        for collider in surroundings.colliders(&lifted) {
            overlap = overlap.max(f64::from(body.radius) - collider.distance(body.place.to_dvec2()));
        }
        Self { overlap, headroom }
    }

    fn is_worse_than(self, before: Self) -> bool {
        self.overlap > before.overlap.max(TOLERANCE) || self.headroom < before.headroom
    }
}
