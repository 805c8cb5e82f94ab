//! The checks of week 13: the project. An extension is marked by the rubric, and not here.

use answers::week13 as answer;
use given::{Camera, Screen, Voxels, World, vec3};

use crate::corners::clear_of_corners;
use crate::prelude::*;

functions! {
    week13;
    draw: fn(&mut Screen, &World, &Camera) = week13::draw,
}

/// What a case has beside the rooms. Each stage adds to the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Rooms,
    Meshes,
    Voxels,
    Tilt,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    for (stage, hint) in [
        (Stage::Rooms, "Start with week 6, which draws the rooms, the sky and the sprites."),
        (
            Stage::Meshes,
            "The meshes are missing or covered. Week 6 makes no depth test, so it must be drawn before them.",
        ),
        (Stage::Voxels, "The voxels are missing or covered. Draw them after the rooms too."),
        (
            Stage::Tilt,
            "This camera is tilted. Rooms can only be drawn level, so all three renderers need a camera with no pitch.",
        ),
    ] {
        marker.check("draw", 2, hint, |random, world| {
            let world = world_for(stage, world);
            let pitch = if stage == Stage::Tilt { 0.3 } else { 0.0 };
            let camera = Camera { pitch, ..random.near(&start) };
            let screen = random.screen();
            let Some(camera) = clear_of_corners(&world.sectors, camera, screen.width) else { return Ok(()) };
            case!(camera);
            let expected = drawn_on(&screen, |screen| answer::draw(screen, &world, &camera));
            let actual = drawn_on(&screen, |screen| (yours.draw)(screen, &world, &camera));
            same_picture(&expected, &actual, 1)
        })?;
    }
    Ok(())
}

fn world_for(stage: Stage, whole_world: &World) -> World {
    let mut world = whole_world.clone();
    // Here the voxels stand among the meshes, in full view.
    world.voxels.corner = vec3(230.0, 230.0, -9.0);
    if stage < Stage::Meshes {
        world.props.clear();
    }
    if stage < Stage::Voxels {
        world.voxels = Voxels::from_fn(1, |_| 0);
    }
    world
}
