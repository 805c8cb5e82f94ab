//! The limit of pitch, and ledges.

use finesine::play::{Body, Controls, Walker};
use finesine::{Camera, Hit, Scene};

use crate::support::{hall, rectangle};

#[test]
fn a_walker_looks_as_far_as_the_game_and_the_camera_allow() {
    let mut scene = hall().build().unwrap();
    let mut controls = Controls::default();
    controls.look = 200.0;
    for (limit, expected) in [(None, 40.0), (Some(65.0), 65.0), (Some(1e9), 80.0), (Some(f32::NAN), 0.0)] {
        let mut walker = Walker::new(&scene, Camera::new([0.0, 0.0, 41.0], 0.0));
        if let Some(limit) = limit {
            walker.set_max_pitch(limit);
        }
        walker.step(&mut scene, &controls, 0.01);
        assert_eq!(walker.camera().pitch, expected);
    }
}

/// Walks a body east for two seconds. Returns where it ends, and what its last step hit.
fn walk_east(scene: &mut Scene, from: [f32; 3], max_drop: f32) -> ([f32; 3], Option<Hit>) {
    let mut body = Body::new(from, 16.0, 56.0);
    body.max_drop = max_drop;
    body.velocity = [150.0, 0.0, 0.0];
    let mut hit = None;
    for _ in 0..120 {
        hit = body.step(scene, 1.0 / 60.0);
    }
    (body.position(), hit)
}

#[test]
fn a_body_stops_at_the_edge_of_a_floor_or_a_slab_that_is_too_high() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([-200.0, -200.0], [-100.0, -100.0])).set("floor", 40);
    blueprint.add("slab").set("outline", rectangle([-200.0, 100.0], [-100.0, 200.0])).set("top", 40);
    let mut scene = blueprint.build().unwrap();
    for y in [-150.0, 150.0] {
        let ([x, _, z], hit) = walk_east(&mut scene, [-150.0, y, 40.0], 24.0);
        assert!((-103.0..-99.0).contains(&x) && z == 40.0, "it is at {x}, {z}");
        assert_eq!(hit.unwrap().normal, [-1.0, 0.0, 0.0]);

        for max_drop in [40.0, f32::INFINITY] {
            let ([x, _, z], _) = walk_east(&mut scene, [-150.0, y, 40.0], max_drop);
            assert!(x > 100.0 && z == 0.0, "it is at {x}, {z}");
        }
    }
}

#[test]
fn steep_stairs_and_ramps_are_no_ledges() {
    let mut blueprint = hall();
    for (west, floor) in [(-200.0, 48), (-188.0, 32), (-176.0, 16)] {
        blueprint.room(&rectangle([west, -200.0], [west + 12.0, -100.0])).set("floor", floor);
    }
    let ramp = blueprint.room(&rectangle([-200.0, 100.0], [-100.0, 200.0]));
    ramp.set("floor", [[-200, 100, 60], [-100, 100, 0]]);
    let mut scene = blueprint.build().unwrap();
    for (from, max_drop) in [([-195.0, -150.0, 48.0], 16.0), ([-170.0, 150.0, 42.0], 4.0)] {
        let ([x, _, z], _) = walk_east(&mut scene, from, max_drop);
        assert!(x > 50.0 && z == 0.0, "from {from:?}, it is at {x}, {z}");
    }
}
