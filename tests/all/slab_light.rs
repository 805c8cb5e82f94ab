//! The light that slabs take from the sectors that they cross, and the order in which they are drawn.

use finesine::load::Blueprint;
use finesine::{Camera, Picture, Scene, play};

use crate::support::{colour_at, draw_sized, rectangle};

/// A bright hall. Its pictures are one colour each, and are named after that.
fn bright_hall() -> Blueprint {
    let mut plan = Blueprint::new();
    for (name, colour) in [("grey", [200, 200, 200, 255]), ("red", [200, 0, 0, 255])] {
        plan.picture(name, Picture::from_fn(32, 32, |_| colour).unwrap());
    }
    plan.room(&rectangle([0.0; 2], [1024.0; 2])).set("light", 255).set("ceiling", 400);
    plan
}

fn add_slab(plan: &mut Blueprint, outline: [[f32; 2]; 4], picture: &str) {
    let slab = plan.add("slab").set("outline", outline).set("bottom", 160).set("top", 200);
    slab.set("walls", picture).set("floor_texture", picture).set("ceiling_texture", picture);
}

/// The red, green and blue that a camera sees where it looks from `from` at `to`.
fn seen(scene: &Scene, from: [f32; 3], to: [f32; 3]) -> [u8; 3] {
    let [dx, dy, dz] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    let mut camera = Camera::new(from, dy.atan2(dx).to_degrees());
    camera.pitch = dz.atan2(dx.hypot(dy)).to_degrees();
    let [_, red, green, blue] = colour_at(&draw_sized(scene, &camera, 400, 200), 200, 100).to_be_bytes();
    [red, green, blue]
}

fn is_bright(scene: &Scene, from: [f32; 3], to: [f32; 3]) -> bool {
    let [red, ..] = seen(scene, from, to);
    assert!(!(60..180).contains(&red), "{to:?} is neither bright nor dark: {red}");
    red >= 180
}

#[test]
fn each_point_of_a_slab_has_the_light_of_the_sector_that_it_is_in() {
    let mut plan = bright_hall();
    plan.room(&rectangle([450.0, 300.0], [550.0, 700.0])).set("light", 0).set("name", "shade");
    add_slab(&mut plan, rectangle([300.0, 400.0], [700.0, 600.0]), "grey");
    let mut scene = plan.build().unwrap();

    let above = [50.0, 500.0, 380.0];
    let below = [50.0, 500.0, 20.0];
    let beside = [500.0, 50.0, 180.0];
    for (x, is_in_hall) in [(440.0, true), (460.0, false), (540.0, false), (560.0, true)] {
        assert_eq!(is_bright(&scene, above, [x, 500.0, 200.0]), is_in_hall, "the top at {x}");
        assert_eq!(is_bright(&scene, below, [x, 500.0, 160.0]), is_in_hall, "the bottom at {x}");
        assert_eq!(is_bright(&scene, beside, [x, 400.0, 180.0]), is_in_hall, "the side at {x}");
    }

    let shade = scene.sector_named("shade").unwrap();
    let mut sector = scene.sector(shade);
    sector.light = 255;
    scene.set_sector(shade, sector);
    assert!(is_bright(&scene, above, [500.0, 500.0, 200.0]));
}

#[test]
fn a_slab_has_the_tint_of_a_sector_only_where_it_is_in_it() {
    let mut plan = bright_hall();
    plan.room(&rectangle([450.0, 300.0], [550.0, 700.0]))
        .set("light", 255)
        .set("tint", "0000ff")
        .set("floor_texture", "grey");
    add_slab(&mut plan, rectangle([300.0, 400.0], [700.0, 600.0]), "grey");
    let scene = plan.build().unwrap();

    let above = [50.0, 500.0, 380.0];
    let [red, _, blue] = seen(&scene, above, [500.0, 500.0, 200.0]);
    assert!(red < 60 && blue > 140, "{red} {blue}");
    assert!(is_bright(&scene, above, [400.0, 500.0, 200.0]));
}

#[test]
fn a_side_that_lies_on_a_border_has_the_light_of_the_sector_in_front() {
    let mut plan = bright_hall();
    let outline = rectangle([300.0, 400.0], [700.0, 600.0]);
    plan.room(&outline).set("light", 0);
    add_slab(&mut plan, outline, "grey");
    let scene = plan.build().unwrap();
    assert!(is_bright(&scene, [50.0, 470.0, 380.0], [300.0, 500.0, 180.0]));
    assert!(!is_bright(&scene, [50.0, 470.0, 380.0], [320.0, 500.0, 200.0]));
}

#[test]
fn the_light_of_a_moving_sector_moves_over_a_slab() {
    let mut plan = bright_hall();
    let moving = plan.room(&rectangle([320.0, 300.0], [420.0, 700.0])).set("light", 0);
    moving.set("slide", [200, 0]).set("seconds", 1).set("on", "switch").set("name", "shade");
    add_slab(&mut plan, rectangle([300.0, 400.0], [700.0, 600.0]), "grey");
    let mut scene = plan.build().unwrap();

    let lit_places =
        |scene: &Scene| [370.0, 570.0].map(|x| is_bright(scene, [50.0, 500.0, 380.0], [x, 500.0, 200.0]));
    assert_eq!(lit_places(&scene), [false, true]);
    scene.set_open(scene.mover_named("shade").unwrap(), true);
    for _ in 0..4 {
        play::advance(&mut scene, 0.5, None);
    }
    assert_eq!(lit_places(&scene), [true, false]);
}

#[test]
fn a_slab_that_shows_over_a_wall_has_the_light_of_the_sector_under_it() {
    let mut plan = bright_hall();
    plan.room(&rectangle([-400.0, 0.0], [-50.0, 1024.0]))
        .set("light", 0)
        .set("ceiling_texture", "sky")
        .set("ceiling", 32);
    add_slab(&mut plan, rectangle([100.0, 400.0], [300.0, 600.0]), "grey");
    assert!(is_bright(&plan.build().unwrap(), [-380.0, 500.0, 20.0], [100.0, 500.0, 180.0]));
}

#[test]
fn of_two_slabs_in_one_plane_the_first_shows_from_every_side() {
    let mut plan = bright_hall();
    add_slab(&mut plan, rectangle([300.0, 400.0], [550.0, 600.0]), "red");
    add_slab(&mut plan, rectangle([450.0, 400.0], [700.0, 600.0]), "grey");
    let scene = plan.build().unwrap();
    for x in [50.0, 950.0] {
        let [red, green, _] = seen(&scene, [x, 500.0, 380.0], [500.0, 500.0, 200.0]);
        assert!(red > 180 && green < 40, "from {x}: {red} {green}");
    }
}
