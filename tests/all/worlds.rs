//! Slopes, slabs, mirrors, linked portals and translucency. `random_scenes/` tries them in combination.

use finesine::load::Blueprint;
use finesine::play::{self, Body, Controls, Walker};
use finesine::xray::{Grain, Recording, View};
use finesine::{Camera, Picture, Ray, Renderer, Scene, Target};

use crate::support::{
    assert_mentions, brightness, colour_at, documented, draw, hall, load_text, rectangle, walk,
};

/// Where a visitor's eye is after walking straight on from a place, and then standing for a second.
fn walked(scene: &mut Scene, from: [f32; 3], yaw: f32, seconds: f32) -> [f32; 3] {
    let mut walker = Walker::new(scene, Camera::new(from, yaw));
    walk(&mut walker, scene, 1.0, seconds);
    walk(&mut walker, scene, 0.0, 1.0);
    assert!(!walker.is_flying());
    walker.camera().position.map(f32::round)
}

#[test]
fn a_visitor_walks_up_and_down_a_ramp_and_things_stand_on_it() {
    let mut scene = documented("slopes");
    assert_eq!(walked(&mut scene, [40.0, 200.0, 41.0], 0.0, 3.0), [432.0, 200.0, 97.0]);
    let (mut walker, mut on_ramp) = (Walker::new(&scene, Camera::new([420.0, 200.0, 97.0], 180.0)), 0);
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 1.0, 0.03);
        let [x, y, feet] = walker.body().position();
        assert!(
            walker.body().is_on_ground() && (feet - scene.floor_height([x, y]).unwrap()).abs() < 0.01,
            "at {x}"
        );
        on_ramp += usize::from(feet > 0.0 && feet < 56.0);
    }
    assert!(on_ramp > 30);
    assert_eq!(scene.sprite(scene.sprites().next().unwrap()).unwrap().position, [176.0, 232.0, 12.0]);
    let hit = scene.cast([240.0, 200.0, 100.0], [0.0, 0.0, -1.0]).unwrap();
    assert_eq!((hit.distance, (hit.normal[0] / hit.normal[2] * 100.0).round()), (72.0, -25.0));
}

#[test]
fn a_steep_slope_turns_a_visitor_aside_and_stops_a_missile() {
    let mut plan = hall();
    plan.room(&rectangle([0.0, -256.0], [64.0, 256.0])).set("floor", [[0, 0, 0], [64, 0, 120]]);
    let mut scene = plan.build().unwrap();
    let [x, y, eye] = walked(&mut scene, [-100.0, -200.0, 41.0], 45.0, 1.5);
    assert!(x <= 1.0 && y > 50.0 && eye <= 43.0, "{x} {y} {eye}");
    let mut missile = Body::new([-100.0, 0.0, 60.0], 4.0, 8.0);
    (missile.gravity, missile.velocity) = (0.0, [400.0, 0.0, 0.0]);
    let hit = (0..60).find_map(|_| missile.step(&mut scene, 1.0 / 60.0)).unwrap();
    assert!(
        matches!(hit.target, Target::Floor(_))
            && hit.normal[0] < -0.8
            && (hit.position[0] - 32.0).abs() < 3.0,
        "{hit:?}"
    );
}

#[test]
fn a_walker_stops_where_a_slope_leaves_too_little_headroom_beside_an_opening() {
    let mut plan = Blueprint::new();
    let floor = [[0, 128, 0], [256, 128, 16], [0, 0, -8]];
    plan.room(&rectangle([0.0, 0.0], [256.0, 128.0])).set("floor", floor).set("ceiling", 62);
    plan.room(&rectangle([0.0, 128.0], [256.0, 256.0])).set("floor", -8).set("ceiling", 200);
    let mut scene = plan.build().unwrap();

    let mut walker = Walker::new(&scene, Camera::new([40.0, 122.0, 41.0], 0.0));
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 1.0, 0.02);
        let [x, _, feet] = walker.body().position();
        assert!(feet + 56.0 <= 62.01, "its feet are at {feet} where x is {x}");
    }
    assert!(walker.body().position()[0] > 90.0);
}

/// Adds a platform that could move, and that sticks out through the west wall of a [`hall`].
fn add_platform_through_west_wall(plan: &mut Blueprint, south: f32, north: f32) {
    let platform = plan.room(&rectangle([-360.0, south], [-200.0, north]));
    platform.set("floor", 8).set("slide", [0, 10]).set("on", "switch");
}

/// A [`hall`] whose west and east walls lead to each other, between y = -80 and y = 80.
fn hall_with_portal() -> Blueprint {
    let mut plan = hall();
    plan.add("portal").set("a", [[-256, -80], [-256, 80]]).set("b", [[256, -80], [256, 80]]);
    plan
}

#[test]
fn a_moving_platform_makes_no_way_through_a_mirror() {
    let mut plan = hall();
    add_platform_through_west_wall(&mut plan, -64.0, 64.0);
    assert_eq!(walked(&mut plan.build().unwrap(), [0.0, 0.0, 41.0], 180.0, 2.0), [-344.0, 0.0, 49.0]);
    plan.add("mirror").set("path", [[-256, -100], [-256, 100]]);
    assert_eq!(walked(&mut plan.build().unwrap(), [0.0, 0.0, 41.0], 180.0, 2.0), [-240.0, 0.0, 49.0]);
}

#[test]
fn the_wall_beside_a_portals_exit_turns_a_walker_aside_though_the_entrance_has_none() {
    let mut plan = hall_with_portal();
    add_platform_through_west_wall(&mut plan, 20.0, 160.0);
    let mut scene = plan.build().unwrap();
    let [x, y, _] = walked(&mut scene, [-150.0, 74.0, 41.0], 180.0, 1.0);
    assert!(x > 0.0 && y <= 64.0, "it is at {x}, {y}");
}

#[test]
fn a_walker_who_stands_in_a_portal_cannot_go_sideways_into_a_slab_beyond_it() {
    let mut plan = hall_with_portal();
    plan.add("slab")
        .set("outline", rectangle([200.0, 30.0], [300.0, 100.0]))
        .set("top", 60)
        .set("bottom", 30);
    let mut scene = plan.build().unwrap();
    let [x, y, _] = walked(&mut scene, [-252.0, -40.0, 41.0], 90.0, 1.0);
    assert!(x == -252.0 && (10.0..=14.0).contains(&y), "it is at {x}, {y}");
}

#[test]
fn a_slope_that_is_nearly_level_looks_like_a_level_floor_and_a_program_can_tilt_it() {
    let mut plan = hall();
    plan.add("light").set("at", [60, 20, 30]).set("radius", 150);
    let (mut scene, camera) = (plan.build().unwrap(), Camera::new([-200.3, 10.1, 41.0], 11.0));
    let (level, id) = (draw(&scene, &camera), scene.sector_at([0.0; 2]).unwrap());
    let mut sector = scene.sector(id);
    (sector.floor_slope, sector.ceiling_slope) = ([1e-6, 1e-6], [-1e-6, 1e-6]);
    scene.set_sector(id, sector);
    let differing = draw(&scene, &camera).pixels().iter().zip(level.pixels()).filter(|(a, b)| a != b).count();
    assert!(differing < 80, "{differing} of 16,000 pixels differ");
    sector.floor_slope = [0.125, f32::NAN];
    scene.set_sector(id, sector);
    assert_eq!((scene.floor_height([128.0, 50.0]), scene.sector(id).floor_slope), (Some(16.0), [0.125, 0.0]));
}

#[test]
fn a_visitor_goes_over_a_bridge_and_wades_under_it() {
    let mut scene = documented("slabs");
    let (mut walker, mut highest) = (Walker::new(&scene, Camera::new([30.0, 192.0, 41.0], 0.0)), 0f32);
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 1.0, 0.03);
        highest = highest.max(walker.body().position()[2]);
        assert!(walker.body().is_on_ground());
    }
    assert_eq!((highest.round(), walker.camera().position.map(f32::round)), (32.0, [432.0, 192.0, 41.0]));
    // The bridge is high enough in the middle, and too low at the bank. Wading is half as fast as walking.
    assert_eq!(walked(&mut scene, [190.0, 130.0, -15.0], 90.0, 1.0), [190.0, 275.0, -15.0]);
    assert_eq!(walked(&mut scene, [129.0, 130.0, -15.0], 90.0, 1.0), [129.0, 144.0, -15.0]);

    let (mut walker, mut controls) =
        (Walker::new(&scene, Camera::new([190.0, 300.0, -15.0], 180.0)), Controls::default());
    (controls.forward, controls.jump) = (1.0, true);
    (0..100).for_each(|_| _ = walker.step(&mut scene, &controls, 0.02));
    assert!(walker.camera().position[0] < 100.0, "it cannot swim to the bank");

    let hit = |from, z| {
        scene.cast(from, [0.0, 0.0, z]).map(|hit| (matches!(hit.target, Target::Slab(_)), hit.distance))
    };
    assert_eq!(
        [hit([144.0, 192.0, 50.0], -1.0), hit([144.0, 192.0, -10.0], 1.0)],
        [Some((true, 34.0)), Some((true, 10.0))]
    );
    assert!(scene.line_of_sight([144.0, 50.0, 50.0], [144.0, 50.0, -40.0]));
    assert!(!scene.line_of_sight([144.0, 192.0, 50.0], [144.0, 192.0, -10.0]));
}

#[test]
fn water_tints_the_screen_from_beneath_and_a_lift_does_not_crush_a_visitor_against_a_slab() {
    let mut plan = hall();
    plan.add("slab")
        .set("outline", rectangle([-256.0; 2], [0.0, 256.0]))
        .set("top", 48)
        .set("water", true)
        .set("tint", "0000ff");
    plan.add("slab").set("outline", rectangle([50.0; 2], [256.0; 2])).set("top", 100).set("name", "shelf");
    plan.room(&rectangle([100.0; 2], [200.0; 2])).set("lift", 60).set("on", "always").set("wait", 0);
    let mut scene = plan.build().unwrap();
    let blue = |z| colour_at(&draw(&scene, &Camera::new([-100.0, 0.0, z], 180.0)), 80, 50) & 255;
    assert!(blue(41.0) > blue(70.0) + 50);

    let (mut walker, mut highest) = (Walker::new(&scene, Camera::new([150.0, 150.0, 41.0], 0.0)), 0f32);
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 0.0, 0.03);
        highest = highest.max(walker.body().position()[2]);
    }
    assert!((24.0..=28.0).contains(&highest), "{highest}");
    scene.edit_slab(scene.slab_named("shelf").unwrap(), |slab| (slab.bottom, slab.top) = (120.0, f32::NAN));
    assert_eq!(scene.cast([60.0, 60.0, 0.0], [0.0, 0.0, 1.0]).unwrap().distance, 120.0);
}

/// A hall whose east wall leads into the south wall of a far, higher room.
fn with_portal() -> Blueprint {
    let mut plan = hall();
    plan.room(&rectangle([1000.0, 0.0], [1400.0, 400.0])).set("floor", 100).set("walls", "brick");
    plan.add("portal").set("a", [[256, -64], [256, 64]]).set("b", [[1136, 0], [1264, 0]]).set("name", "gate");
    plan
}

#[test]
fn bodies_and_rays_come_out_of_a_portal_turned_and_raised() {
    let mut scene = with_portal().build().unwrap();
    let (mut walker, mut depths) = (Walker::new(&scene, Camera::new([200.0, 20.0, 41.0], 0.0)), Vec::new());
    walker.set_speed(20.0);
    for _ in 0..250 {
        walk(&mut walker, &mut scene, 1.0, 0.03);
        depths.push(draw(&scene, &walker.camera()).depth(80, 50).unwrap());
    }
    assert!(
        depths.windows(2).all(|pair| (0.0..0.5).contains(&(pair[0] - pair[1]))),
        "the view jumps: {depths:?}"
    );
    assert_eq!(
        (walker.camera().position.map(f32::round), walker.camera().yaw.round()),
        ([1180.0, 43.0, 141.0], 90.0)
    );
    assert_eq!(walked(&mut scene, [1200.0, 100.0, 141.0], 270.0, 3.0), [-240.0, 0.0, 41.0]);
    assert_eq!(walked(&mut scene, [100.0, 100.0, 41.0], 0.0, 1.0), [240.0, 100.0, 41.0]);

    let mut missile = Body::new([0.0, 0.0, 30.0], 4.0, 8.0);
    (missile.gravity, missile.velocity) = (0.0, [900.0, 0.0, 0.0]);
    let hit = (0..60).find_map(|_| missile.step(&mut scene, 1.0 / 60.0)).unwrap();
    assert_eq!(
        [hit.position, missile.velocity].map(|own| own.map(f32::round)),
        [[1200.0, 400.0, 134.0], [0.0, 900.0, 0.0]]
    );

    let hit = scene.cast([0.0, -30.0, 30.0], [1.0, 0.0, 0.0]).unwrap();
    assert_eq!((hit.position.map(f32::round), hit.distance.round()), ([1230.0, 400.0, 130.0], 656.0));
    assert!(!scene.line_of_sight([0.0, 0.0, 30.0], [300.0, 0.0, 30.0]));
    scene.unlink_wall(scene.wall_named("gate").unwrap());
    assert_eq!(scene.cast([1200.0, 50.0, 130.0], [0.0, -1.0, 0.0]).unwrap().distance, 50.0);
}

#[test]
fn a_prop_and_a_light_in_a_portal_show_on_both_sides() {
    let (from_here, from_there) =
        (Camera::new([100.0, 0.0, 20.0], 0.0), Camera::new([1200.0, 100.0, 120.0], 270.0));
    let (mut plan, cube) = (with_portal(), finesine::Volume::from_fn([40; 3], |_| 1).unwrap());
    let mut scene = plan.build().unwrap();
    let (dark, model) =
        (brightness(&draw(&scene, &Camera::new([1200.0, 20.0, 120.0], 90.0))), scene.add_model(cube.into()));
    scene.add_prop(finesine::Prop::new(model, [250.0, 0.0, 0.0]));
    assert_eq!(
        [from_here, from_there].map(|camera| draw(&scene, &camera).depth(80, 50).unwrap().round()),
        [130.0, 86.0]
    );
    assert_eq!(scene.cast(from_there.position, [0.0, -1.0, 0.0]).unwrap().distance.round(), 86.0);

    plan.add("light").set("at", [250, 0, 40]).set("radius", 600);
    assert!(
        brightness(&draw(&plan.build().unwrap(), &Camera::new([1200.0, 20.0, 120.0], 90.0))) > dark + 1.0
    );
}

#[test]
fn facing_mirrors_show_sixteen_deep_and_nothing_that_is_behind_them() {
    let mut plan = hall();
    plan.add("mirror").set("path", [[256, -256], [256, 256]]).set("name", "east");
    plan.add("mirror").set("path", [[-256, -256], [-256, 256]]);
    plan.add("prop").set("model", "urn").set("at", [300, 0, 0]).set("scale", 1.5);
    let (mut scene, camera) = (plan.build().unwrap(), Camera::new([0.0, 0.0, 41.0], 0.0));
    let mut narrow = camera;
    narrow.fov = 10.0;
    assert_eq!(draw(&scene, &narrow).depth(80, 50).unwrap().round(), 256.0 + 16.0 * 512.0);
    assert_eq!(scene.cast(camera.position, [1.0, 0.0, 0.0]).unwrap().distance.round(), 256.0 + 16.0 * 512.0);
    let mut bullet = Ray::from_camera(&camera);
    bullet.reflects = false;
    assert_eq!(scene.cast_ray(bullet, |_| true).unwrap().wall, scene.wall_named("east"));
    assert_eq!(walked(&mut scene, [0.0, 100.0, 41.0], 0.0, 2.0), [240.0, 100.0, 41.0]);
}

#[test]
fn a_mirror_swaps_left_and_right() {
    let mut plan = hall();
    plan.picture(
        "flag",
        Picture::from_fn(128, 128, |[x, _]| if x < 64 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })
            .unwrap(),
    );
    plan.add("sprite").set("picture", "flag").set("at", [0, 0]).set("bright", true);
    plan.add("mirror").set("path", [[256, -256], [256, 256]]);
    let scene = plan.build().unwrap();
    let sides = |yaw| {
        [72, 88].map(|x| colour_at(&draw(&scene, &Camera::new([200.0, 0.0, 41.0], yaw)), x, 50) & 0x80_80_80)
    };
    assert_eq!([sides(180.0), sides(0.0)], [[0x80_00_00, 0x80], [0x80, 0x80_00_00]]);
}

#[test]
fn translucent_surfaces_that_cross_blend_in_the_order_of_each_pixel() {
    let mut plan = hall();
    for (name, colour) in [("red", [255, 0, 0, 255]), ("blue", [0, 0, 255, 255])] {
        plan.picture(name, Picture::from_fn(128, 128, |_| colour).unwrap());
    }
    plan.add("fence")
        .set("path", [[0, -200], [0, 200]])
        .set("texture", "red")
        .set("opacity", 0.75)
        .set("name", "pane");
    let slab = plan.add("slab").set("outline", rectangle([-200.0; 2], [200.0; 2])).set("top", 20);
    slab.set("floor_texture", "blue").set("opacity", 0.75).set("name", "table");
    let (mut scene, camera) = (plan.build().unwrap(), Camera::new([-100.0, 0.0, 50.0], 0.0));
    let is_red = |scene: &Scene, y| {
        Some(colour_at(&draw(scene, &camera), 80, y)).is_some_and(|own| own >> 16 > own & 255)
    };
    // The two meet in row 74.
    assert_eq!([68, 80].map(|y| is_red(&scene, y)), [true, false]);

    let recording = Recording::new(&mut Renderer::new(), &scene, &camera, 160, 100).unwrap();
    let kinds = |y| {
        Vec::from_iter(recording.explain(80, y).unwrap().blended.iter().map(|own| (own.kind, own.opacity)))
    };
    assert_eq!(
        [kinds(68), kinds(80)],
        [[("slab", 0.75), ("fence", 0.75)], [("fence", 0.75), ("slab", 0.75)]]
    );
    assert_mentions(
        &recording.explain(80, 68).unwrap().to_string(),
        &["Blended over that: the top of slab 0 (table)"],
    );
    scene.set_fence_opacity(scene.wall_named("pane").unwrap(), 0.0);
    assert!(!is_red(&scene, 68));
}

#[test]
fn the_x_ray_agrees_with_the_picture_of_each_documented_scene() {
    let mut links = Vec::new();
    for scene in ["slopes", "slabs", "portals", "glass", "light"].map(documented) {
        let recording = Recording::new(&mut Renderer::new(), &scene, &scene.start(), 96, 54).unwrap();
        let (frame, last) = (recording.frame(), *recording.steps(Grain::Stage).last().unwrap());
        assert!(recording.frame_at(last).pixels() == frame.pixels());
        for (x, y) in (0..96 * 54).step_by(7).map(|at| (at % 96, at / 96)) {
            let story = recording.explain(x, y).unwrap();
            assert_eq!(story.rgb, colour_at(frame, x, y).to_be_bytes()[1..]);
            assert!(
                story.depth == frame.depth(x, y).unwrap()
                    || (story.depth / frame.depth(x, y).unwrap() - 1.0).abs() < 0.001,
                "{story}"
            );
            links.extend(story.openings.iter().filter_map(|opening| opening.link));
        }
        View::ALL.iter().for_each(|&view| recording.draw(view, &mut frame.clone().canvas()));
    }
    assert!(links.contains(&"mirror") && links.contains(&"linked portal"));
}

#[test]
fn a_visitor_keeps_a_place_on_a_slab_after_a_reload() {
    let (mut old, mut new) = (documented("slabs"), documented("slabs"));
    let mut walker = Walker::new(&old, Camera::new([208.0, 192.0, 73.0], 0.0));
    walk(&mut walker, &mut old, 0.0, 0.5);
    play::resume(&mut new, &old);
    walk(&mut walker, &mut new, 0.0, 0.5);
    assert_eq!(walker.camera().position, [208.0, 192.0, 73.0]);
}

#[test]
fn a_mistake_gets_its_line_and_a_likely_fix() {
    const ROOM: &str = "format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\n";
    const INNER: &str = "outline = [[64, 64], [128, 64], [128, 128], [64, 128]]";
    const RAMP: &str = "[[0, 0, 0], [256, 0, 64]]";
    for (text, line, words) in [
        ("floor = [[0, 0, 0], [1, 1, 5], [2, 2, 0]]".into(), 4, "in a line on the plan: move one aside"),
        ("floor = [[0, 0, 0], [0, 0, 5]]".into(), 4, "the same x and y"),
        ("floor = [[0, 0], [9, 9]]".into(), 4, "two or three points [x, y, z]"),
        ("floor = [[0, 0, 0], [1, 0, 500]]".into(), 4, "make it a wall"),
        ("floor = [[0, 0, 0], [1, 0, 99]]".into(), 4, "to 16000 at the corner [256, 0]"),
        (
            format!("floor = {RAMP}\nceiling = 40"),
            5,
            "below the floor, at 64 at the corner [256, 0]; raise the ceiling",
        ),
        (format!("floor = {RAMP}\n[[room]]\n{INNER}\ndoor = true"), 6, "a door cannot have a sloped floor"),
        (format!("floor = {RAMP}\nlift = 90"), 4, "a lift cannot have a sloped floor"),
        (
            format!("[[room]]\n{INNER}\nspin = 9\nfloor = -9\nceiling = {RAMP}"),
            8,
            "a room that moves cannot have a sloped ceiling",
        ),
        (format!("[[slab]]\n{INNER}\nbottom = 50\ntop = 40"), 7, "the top, at 40, is below the bottom"),
        (format!("[[slab]]\n{INNER}\ntop = 40\nopacity = 50"), 7, "from 0 to 1"),
        (format!("[[slab]]\n{INNER}\ntop = 40\ntint = \"0000ff\""), 7, "add water = true"),
        (format!("[[slab]]\n{INNER}\ntop = 40\ntint = \"blue\""), 7, "six hexadecimal digits"),
        ("[[slab]]\ntop = 9\noutline = [[0, 0], [9, 9], [9, 0], [0, 9]]".into(), 6, "crosses"),
        ("[[mirror]]\npath = [[10, 10], [50, 10]]".into(), 5, "put both on one edge"),
        ("[[mirror]]\npath = [[200, 0], [300, 0]]".into(), 5, "past the end of its wall"),
        ("[[mirror]]\npath = [[0, 0], [256, 0], [256, 9]]".into(), 5, "two points on a wall"),
        (
            format!("[[room]]\n{INNER}\n[[mirror]]\npath = [[64, 64], [128, 64]]"),
            7,
            "must be on a solid wall",
        ),
        (
            format!("[[pillar]]\n{INNER}\nspin = 9\n[[mirror]]\npath = [[64, 64], [128, 64]]"),
            8,
            "a pillar that moves",
        ),
        ("[[portal]]\na = [[0, 0], [64, 0]]\nb = [[0, 256], [96, 256]]".into(), 6, "are 64 and 96 long"),
        ("[[portal]]\na = [[0, 0], [64, 0]]\nb = [[32, 0], [96, 0]]".into(), 6, "overlap"),
        ("[[portal]]\na = [[0, 0], [64, 0]]\nb = [[64, 0], [0, 0]]".into(), 6, "make it a [[mirror]]"),
    ] {
        assert_mentions(
            &load_text("a.toml", format!("{ROOM}{text}")).unwrap_err(),
            &[&format!("a.toml: line {line}:"), words],
        );
    }
}
