//! Keeping a body from walking off a ledge. Doom's name for one is a dropoff.

use glam::DVec2;

use super::body::{Body, CanHit};
use super::clearance::{Clearance, TOLERANCE};
use super::collision::Surroundings;
use crate::scene::{Hit, Scene};

/// Whether a move of some `distance` has taken a body over a drop that is deeper than its `max_drop`.
pub fn is_too_deep(scene: &Scene, before: &Body, after: &Body, distance: f64, can_hit: CanHit) -> bool {
    if after.max_drop.is_infinite() || after.gravity == 0.0 || after.place == before.place {
        return false;
    }
    let is_too_deep_for = |radius: f32| {
        let ground_before = Ground::under(scene, *before, radius, can_hit)?;
        let ground_after = Ground::under(scene, *after, radius, can_hit)?;
        let drop = ground_after.depth - ground_before.depth;
        let drop_of_slope = distance * ground_before.steepness.max(ground_after.steepness);
        Some(drop > f64::from(after.max_drop) + drop_of_slope + TOLERANCE)
    };
    // The narrowest body finds the ground under the middle. The whole body matters if it was put down on its rim.
    is_too_deep_for(1.0) == Some(true) || is_too_deep_for(after.radius) == Some(true)
}

/// The contact between a body and the edge that has stopped it from moving by `offset`.
pub fn hit_at_edge(body: &Body, clearance: Clearance, offset: DVec2) -> Option<Hit> {
    let backwards = -offset.try_normalize()?.as_vec2();
    Some(Hit { normal: backwards.extend(0.0).into(), ..clearance.floor_hit(body)? })
}

/// The highest floor, slab or prop that is under a body.
struct Ground {
    /// How far it is below the body's feet, in map units.
    depth: f64,
    /// Its rise for each map unit uphill.
    steepness: f64,
}

impl Ground {
    /// The ground that a body would have with another `radius`. `None` outside the map.
    fn under(scene: &Scene, mut body: Body, radius: f32, can_hit: CanHit) -> Option<Self> {
        body.radius = radius;
        let clearance = Surroundings::new(scene, &body, can_hit).clearance(&body)?;
        let depth = body.feet.saturating_sub(clearance.floor).to_num();
        Some(Self { depth, steepness: clearance.floor_face.gradient.length() })
    }
}
