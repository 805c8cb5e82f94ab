//! Sky rooms, horizons, and portals in floors and ceilings, in scenes written by hand.

use finesine::load::Blueprint;
use finesine::play::Walker;
use finesine::xray::Recording;
use finesine::{Camera, Frame, Picture, Ray, Renderer, Scene, Target};

use crate::support::{assert_mentions, colour_at, documented, draw, hall, load_text, rectangle, walk};

const RED: u32 = 0xff_00_00;
const BLUE: u32 = 0x00_00_ff;

/// A square room that reaches 256 each way from the origin. It has the pictures `red` and `blue` to use.
fn hall_with_colours() -> Blueprint {
    let mut plan = hall();
    for (name, colour) in [("red", [255, 0, 0, 255]), ("blue", [0, 0, 255, 255])] {
        plan.picture(name, Picture::from_fn(32, 32, |_| colour).unwrap());
    }
    plan
}

fn all_pixels() -> impl Iterator<Item = (usize, usize)> {
    (0..160).flat_map(|x| (0..100).map(move |y| (x, y)))
}

/// The share of their pixels in which two frames have the same colour.
fn likeness(first: &Frame, second: &Frame) -> f64 {
    let same = first.pixels().iter().zip(second.pixels()).filter(|(first, second)| first == second);
    same.count() as f64 / first.pixels().len() as f64
}

fn record<'a>(scene: &'a Scene, camera: &Camera) -> Recording<'a> {
    Recording::new(&mut Renderer::new(), scene, camera, 160, 100).unwrap()
}

/// The kind and the depth of the opaque surface that the X-ray finds at a pixel.
fn surface_at(scene: &Scene, camera: &Camera, x: usize, y: usize) -> (&'static str, f32) {
    let winner = record(scene, camera).explain(x, y).unwrap().winner.unwrap();
    (winner.kind, winner.depth.round())
}

/// The depth in row `y` of the middle column, on which the picture and a ray must agree. The camera must face east.
#[track_caller]
fn depth_at(scene: &Scene, camera: &Camera, y: usize) -> f32 {
    let drawn = draw(scene, camera).depth(80, y).unwrap();
    let ray = scene.pixel_ray(camera, [160, 100], [80.5, y as f32 + 0.5]);
    let cast = scene.cast_ray(ray, |_| true).unwrap().distance * ray.direction[0];
    assert!((cast / drawn - 1.0).abs() < 0.002, "it is drawn at {drawn}, but a ray hits at {cast}");
    drawn.round()
}

#[test]
fn format_1_keeps_its_sky_rooms_horizons_and_flat_portals() {
    let scene = load_text("a.toml", include_str!("format_1_subviews.toml")).unwrap();
    let start = scene.start();
    assert!(scene.wall_named("shore").is_some());

    // The sky room's north wall, the floor beyond the horizon, and the cellar's far wall.
    assert_eq!(surface_at(&scene, &start, 80, 30), ("wall", 192.0));
    assert_eq!(depth_at(&scene, &start, 52), 41.0 * 80.0 / 2.5);
    assert_eq!(depth_at(&scene, &start, 70), 224.0);
    let blended = record(&scene, &start).explain(80, 70).unwrap().blended;
    let opacities: Vec<f32> = blended.iter().map(|surface| surface.opacity).collect();
    assert_eq!(opacities, [0.25]);

    // From the cellar, the sky room shows through the ceiling.
    let upwards = scene.cast([1192.0, 128.0, 440.0], [0.0, 0.0, 1.0]);
    assert!(upwards.is_none(), "{upwards:?}");
    let mut in_cellar = Camera::new([1140.0, 128.0, 490.0], 0.0);
    in_cellar.pitch = 20.0;
    assert_eq!(surface_at(&scene, &in_cellar, 80, 50), ("wall", 192.0));
}

#[test]
fn the_documented_scenes_show_their_features() {
    let sky_room = documented("sky-room");
    let frame = draw(&sky_room, &sky_room.start());
    assert!((0..160).all(|x| frame.depth(x, 45) == Some(f32::INFINITY)));
    let recording = record(&sky_room, &sky_room.start());
    let kinds: Vec<&str> = (0..160).map(|x| recording.explain(x, 45).unwrap().winner.unwrap().kind).collect();
    assert!(kinds.contains(&"voxel") && kinds.contains(&"sky"), "{kinds:?}");

    let horizon = documented("horizon");
    let (kind, depth) = surface_at(&horizon, &horizon.start(), 10, 51);
    assert!(kind == "flat" && depth > 2000.0, "{kind} at {depth}");

    let floor_portal = documented("floor-portal");
    let hit = floor_portal.cast([192.0, 160.0, 41.0], [0.0, 0.0, -1.0]).unwrap();
    assert_eq!(hit.position.map(f32::round), [1192.0, 160.0, -96.0]);
}

/// A yard under the sky, and far from it a room with a cypress, which is under the sky too.
fn yard_and_far_room() -> Blueprint {
    let mut plan = hall_with_colours();
    plan.room(&rectangle([-200.0; 2], [200.0; 2])).set("ceiling_texture", "sky");
    let room = plan.room(&rectangle([1000.0, -100.0], [1200.0, 100.0]));
    room.set("ceiling", 90).set("ceiling_texture", "sky").set("walls", "brick");
    plan.add("prop").set("model", "cypress").set("at", [1100, 70]);
    plan
}

fn with_sky_room() -> Blueprint {
    let mut plan = yard_and_far_room();
    plan.table("sky_room").set("at", [1100, 0, 20]).set("yaw", 90);
    plan
}

#[test]
fn the_sky_shows_what_is_seen_from_the_sky_room_wherever_the_eye_is() {
    let scene = with_sky_room().build().unwrap();
    let without_sky_room = yard_and_far_room().build().unwrap();
    for (eye, yaw) in [([0.0, 0.0, 41.0], 0.0), ([-150.0, 90.0, 100.0], 0.0), ([20.0, 0.0, 90.0], 180.0)] {
        let mut camera = Camera::new(eye, yaw);
        camera.pitch = 25.0;
        let frame = draw(&scene, &camera);
        camera.position = [1100.0, 0.0, 20.0];
        camera.yaw += 90.0;
        let expected = draw(&without_sky_room, &camera);

        let sky: Vec<_> = all_pixels().filter(|&(x, y)| frame.depth(x, y) == Some(f32::INFINITY)).collect();
        let wrong =
            sky.iter().filter(|&&(x, y)| colour_at(&frame, x, y) != colour_at(&expected, x, y)).count();
        assert!(sky.len() > 3000 && wrong < sky.len() / 100, "{wrong} of {} from {eye:?}", sky.len());
    }
}

#[test]
fn sprites_props_and_slabs_show_in_front_of_a_sky_room() {
    let mut camera = Camera::new([0.0, 0.0, 41.0], 0.0);
    camera.pitch = 45.0;
    for (table, expected) in [("sprite", "sprite"), ("prop", "voxel"), ("slab", "slab")] {
        let mut plan = with_sky_room();
        let added = plan.add(table);
        match table {
            "sprite" => added.set("picture", "red").set("at", [180, 0, 150]).set("height", 140),
            "prop" => added.set("model", "tower").set("at", [180, 0, 100]).set("scale", 2),
            _ => added
                .set("outline", rectangle([150.0, -40.0], [190.0, 40.0]))
                .set("top", 300)
                .set("bottom", 0),
        };
        let scene = plan.build().unwrap();
        assert_eq!(surface_at(&scene, &camera, 80, 55).0, expected);
        assert!(draw(&scene, &camera).depth(80, 55).unwrap() < 200.0, "{table}");
    }
}

/// A room under the sky whose east wall is a horizon.
fn with_horizon() -> Blueprint {
    let mut plan = Blueprint::new();
    plan.room(&rectangle([-256.0; 2], [256.0; 2])).set("ceiling_texture", "sky");
    plan.add("horizon").set("path", [[256, -256], [256, 256]]);
    plan
}

#[test]
fn a_horizon_looks_like_a_room_with_no_end_and_is_a_wall_to_bodies() {
    let mut scene = with_horizon().build().unwrap();
    let mut endless = Blueprint::new();
    endless.room(&rectangle([-30_000.0; 2], [30_000.0; 2])).set("ceiling_texture", "sky");
    let camera = Camera::new([100.0, 0.0, 41.0], 0.0);
    assert_eq!(likeness(&draw(&scene, &camera), &draw(&endless.build().unwrap(), &camera)), 1.0);
    assert_eq!(depth_at(&scene, &camera, 50), 41.0 * 80.0 / 0.5);

    let hit = scene.cast_ray(Ray::between(camera.position, [900.0, 0.0, 41.0]), |_| true).unwrap();
    assert_eq!(hit.distance.round(), 156.0);
    let mut walker = Walker::new(&scene, camera);
    walk(&mut walker, &mut scene, 1.0, 3.0);
    assert_eq!(walker.camera().position[0].round(), 240.0);
}

#[test]
fn a_sloped_floor_reaches_its_own_horizon() {
    let mut plan = Blueprint::new();
    let room = plan.room(&rectangle([-256.0; 2], [256.0; 2]));
    room.set("floor", [[0, 0, 0], [100, 0, 25]]).set("ceiling_texture", "sky");
    plan.add("horizon").set("path", [[256, -256], [256, 256]]);
    let scene = plan.build().unwrap();
    let camera = Camera::new([0.0, 0.0, 41.0], 0.0);
    assert_eq!(surface_at(&scene, &camera, 80, 29).0, "sky");
    assert_eq!(depth_at(&scene, &camera, 34), (41.0_f32 * 80.0 / 4.5).round());
}

#[test]
fn beyond_a_horizon_a_prop_shows_unless_it_is_in_another_part_of_the_map() {
    let camera = Camera::new([0.0, 0.0, 41.0], 0.0);
    let mut plan = with_horizon();
    plan.table("").set("mipmaps", false);
    plan.add("prop").set("model", "tower").set("at", [1000, 0, 0]).set("scale", 3);
    let in_the_open = plan.build().unwrap();
    assert_eq!(surface_at(&in_the_open, &camera, 80, 50).0, "voxel");
    assert!(depth_at(&in_the_open, &camera, 50) < 1000.0);

    plan.room(&rectangle([800.0, -200.0], [1200.0, 200.0]));
    plan.add("slab")
        .set("outline", rectangle([820.0, -90.0], [840.0, 90.0]))
        .set("top", 100)
        .set("bottom", 0);
    assert_eq!(depth_at(&plan.build().unwrap(), &camera, 50), 41.0 * 80.0 / 0.5);
}

/// Two holes in the floor of the hall, one behind the other.
const HOLES: [[[f32; 2]; 2]; 2] = [[[-128.0, -64.0], [-32.0, 64.0]], [[0.0, -64.0], [192.0, 64.0]]];

/// The hall with holes that lead to cellars 1,024 to the east.
fn with_cellars() -> Blueprint {
    let mut plan = hall_with_colours();
    for [low, high] in HOLES {
        plan.room(&rectangle(low, high)).set("floor_portal", [1024, 0]);
        let moved = |[x, y]: [f32; 2]| [x + 1024.0, y];
        plan.room(&rectangle(moved(low), moved(high))).set("floor", -48).set("ceiling", 0);
    }
    plan
}

fn over_the_holes() -> Camera {
    let mut camera = Camera::new([-200.3, 10.7, 100.4], 0.0);
    camera.pitch = -20.0;
    camera
}

#[test]
fn a_floor_portal_looks_like_a_pit_and_is_a_floor_to_bodies() {
    let mut with_pits = hall();
    for [low, high] in HOLES {
        with_pits.room(&rectangle(low, high)).set("floor", -48);
    }
    let mut scene = with_cellars().build().unwrap();
    let expected = draw(&with_pits.build().unwrap(), &over_the_holes());
    let frame = draw(&scene, &over_the_holes());
    assert!(likeness(&frame, &expected) > 0.97, "{}", likeness(&frame, &expected));
    for y in 0..100 {
        let ratio = depth_at(&scene, &over_the_holes(), y) / expected.depth(80, y).unwrap();
        assert!((ratio - 1.0).abs() < 0.01, "row {y}");
    }

    let hit = scene.cast_ray(Ray::between([90.0, 0.0, 41.0], [90.0, 0.0, -99.0]), |_| true).unwrap();
    assert_eq!(hit.target, Target::Floor(scene.sector_at([90.0, 0.0]).unwrap()));
    let mut walker = Walker::new(&scene, Camera::new([90.0, 0.0, 41.0], 0.0));
    walk(&mut walker, &mut scene, 0.0, 1.0);
    assert_eq!(walker.camera().position[2], 41.0);
}

#[test]
fn nothing_shows_that_is_between_the_second_camera_and_a_floor_portal() {
    let mut plan = with_cellars();
    let expected = draw(&plan.build().unwrap(), &over_the_holes());

    // The second camera is at x = 824, in this room.
    plan.room(&rectangle([800.0, -64.0], [880.0, 64.0])).set("walls", "red");
    plan.add("sprite").set("picture", "red").set("at", [860, 0]).set("height", 120);
    plan.add("prop").set("model", "urn").set("at", [860, 30, -20]).set("scale", 3);
    plan.add("slab")
        .set("outline", rectangle([850.0, -60.0], [870.0, 0.0]))
        .set("top", 120)
        .set("bottom", -9);
    let frame = draw(&plan.build().unwrap(), &over_the_holes());
    for (x, y) in all_pixels() {
        assert_eq!(frame.depth(x, y), expected.depth(x, y), "{x}, {y}");
    }
}

#[test]
fn a_flat_is_blended_over_its_portal_by_its_opacity() {
    for (opacity, expected) in [(0.0, BLUE), (0.5, 0x80_00_80), (1.0, RED)] {
        let mut plan = hall_with_colours();
        let skylight = plan.room(&rectangle([-200.0; 2], [200.0; 2])).set("light", 255);
        skylight
            .set("ceiling_texture", "red")
            .set("ceiling_portal", [1000, 0])
            .set("ceiling_opacity", opacity);
        let attic = plan.room(&rectangle([800.0, -200.0], [1200.0, 200.0])).set("light", 255);
        attic.set("floor", 128).set("ceiling_texture", "blue").set("walls", "blue");

        let colour = colour_at(&draw(&plan.build().unwrap(), &Camera::new([0.0, 0.0, 41.0], 0.0)), 80, 2);
        let mut channels = colour.to_be_bytes().into_iter().zip(expected.to_be_bytes());
        assert!(channels.all(|(found, wanted)| found.abs_diff(wanted) < 12), "{colour:06x} at {opacity}");
    }
}

#[test]
fn a_shaft_that_leads_into_itself_ends_at_the_limit_of_nesting() {
    let mut plan = Blueprint::new();
    plan.room(&rectangle([-4000.0; 2], [4000.0; 2])).set("ceiling", 64).set("floor_portal", [0, 0, 64]);
    let scene = plan.build().unwrap();
    let camera = Camera::new([0.0, 0.0, 32.0], 0.0);
    let expected = (32.0 + 16.0 * 64.0) * 80.0 / 49.5;
    assert!((depth_at(&scene, &camera, 99) - expected).abs() < 3.0);
}

#[test]
fn a_mistake_gets_its_line_and_a_likely_fix() {
    const SQUARE: &str = "format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\n";
    const INNER: &str = "[[room]]\noutline = [[9, 9], [99, 9], [9, 99]]\n";
    const SOUTH: &str = "path = [[0, 0], [256, 0]]\n";
    for (more, parts) in [
        ("[sky_room]\nat = [9, 9]", &["line 4", "no room is open to the sky"][..]),
        ("[sky_room]\nat = [999, 9]", &["line 5", "in no room"]),
        ("[sky_room]\nat = [9, 9, 500]", &["line 5", "0 and 128"]),
        ("[[horizon]]\npath = [[9, 9], [99, 9]]", &["line 5", "no wall runs"]),
        (&format!("{INNER}[[horizon]]\npath = [[9, 9], [99, 9]]"), &["line 7", "solid walls"]),
        (&format!("{INNER}spin = 9\n[[horizon]]\npath = [[9, 9], [99, 9]]"), &["line 8", "that moves"]),
        (&format!("[[mirror]]\n{SOUTH}[[horizon]]\n{SOUTH}"), &["line 7", "overlaps a mirror"]),
        ("floor_portal = [0, 0]", &["line 4", "cannot be 0"]),
        ("floor_portal = [1000, 0]", &["line 4", "no room at [1128, 128]"]),
        ("floor_portal = [1e30, 0]", &["line 4"]),
        ("floor_portal = [0, 0, 40000]", &["line 4"]),
        ("ceiling_opacity = 0.5", &["line 4", "needs a `ceiling_portal`"]),
        ("floor_portal = [9, 0]\nfloor_opacity = 2", &["line 5", "0 to 1"]),
        ("ceiling_texture = 'sky'\nceiling_portal = [9, 0]", &["line 5", "another `ceiling_texture`"]),
    ] {
        let error = load_text("a.toml", format!("{SQUARE}{more}")).unwrap_err();
        assert_mentions(&error, &[&["a.toml"], parts].concat());
    }
    let with_no_rooms = load_text("a.toml", "format = 1\n[sky_room]\nat = [9, 9]").unwrap_err();
    assert_mentions(&with_no_rooms, &["add a [[room]]"]);
}
