//! Doors, lifts and walls that move, and what they do to a visitor.

use finesine::load::Blueprint;
use finesine::play::{self, Walker};
use finesine::{Camera, Scene, load};

use crate::support::{colour_at, draw, hall, load_text, press, rectangle, survives_mutation, walk};

const MOVING: &str = include_str!("format_1_moving.toml");

fn visitor_at(scene: &Scene, [x, y]: [f32; 2], yaw: f32) -> Walker {
    let floor = scene.sector(scene.sector_at([x, y]).unwrap()).floor;
    Walker::new(scene, Camera::new([x, y, floor + 41.0], yaw))
}

fn place(walker: &Walker) -> [f32; 3] {
    walker.camera().position.map(f32::round)
}

#[test]
fn format_1_keeps_its_motions() {
    let mut scene = load_text("a.toml", MOVING).unwrap();
    play::advance(&mut scene, 2.0, Some([150.0, 930.0, 41.0]));
    let prop = |name| scene.prop(scene.prop_named(name).unwrap());
    let poses =
        ["rider", "cargo", "flier"].map(|name| (prop(name).position.map(f32::round), prop(name).yaw.round()));
    assert_eq!(
        poses,
        [([444.0, 512.0, 8.0], 90.0), ([88.0, 980.0, 64.0], 20.0), ([700.0, 300.0, 100.0], 90.0)]
    );
    assert_eq!([[128.0, 404.0], [60.0, 464.0]].map(|point| scene.sector_at(point).is_some()), [true, false]);
    let lamp = scene.light_named("lamp").unwrap();
    assert_eq!(scene.light_mut(lamp).position.map(f32::round), [900.0, 200.0, 41.0]);
    play::advance(&mut scene, 0.5, None);
    assert_eq!(scene.sector(scene.sector_named("hall").unwrap()).light, 96);
}

#[test]
fn a_door_waits_for_a_press_and_does_not_close_on_a_visitor() {
    let mut scene = load_text("a.toml", MOVING).unwrap();
    let (mut walker, door) = (visitor_at(&scene, [900.0, 64.0], 0.0), scene.sector_named("door").unwrap());
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert_eq!((place(&walker)[0], scene.sector(door).ceiling), (1008.0, 0.0));
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 0.0, 0.6);
    walker = visitor_at(&scene, [1032.0, 64.0], 0.0);
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 0.0, 0.05);
        assert!(scene.sector(door).ceiling >= 56.0);
    }
    walk(&mut walker, &mut scene, 1.0, 4.0);
    assert_eq!((place(&walker)[0], scene.sector(door).ceiling), (1184.0, 0.0));
}

#[test]
fn lifts_ferries_and_turntables_carry_a_visitor() {
    for (start, seconds, end, yaw) in [
        ([150.0, 930.0], 2.0, [150.0, 930.0, 105.0], 0.0),
        ([832.0, 832.0], 3.0, [832.0, 632.0, 57.0], 0.0),
        ([512.0, 452.0], 2.0, [572.0, 512.0, 49.0], 90.0),
    ] {
        let mut scene = load_text("a.toml", MOVING).unwrap();
        let mut walker = visitor_at(&scene, start, 0.0);
        walk(&mut walker, &mut scene, 0.0, seconds);
        let is_there = (0..3).all(|axis| (place(&walker)[axis] - end[axis]).abs() <= 1.0);
        assert!(
            is_there && (walker.camera().yaw - yaw).abs() < 1.0,
            "from {start:?} to {:?}",
            walker.camera()
        );
    }
}

#[test]
fn a_block_pushes_a_visitor_as_far_as_the_wall_and_no_farther() {
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([-32.0, -64.0], [32.0, 64.0])).set("slide", [224, 0]).set("on", "always");
    let mut scene = blueprint.build().unwrap();
    let mut walker = visitor_at(&scene, [100.0, 0.0], 90.0);
    walk(&mut walker, &mut scene, 0.0, 4.0);
    assert_eq!(place(&walker)[0], 240.0);
    assert_eq!([0.0, 200.0].map(|x| scene.sector_at([x, 0.0]).is_some()), [false, true], "it has backed off");
}

#[test]
fn a_door_in_a_moving_room_opens_wherever_that_room_is() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([300.0, 0.0], [600.0, 100.0])).set("pivot", [0, 0]).set("name", "cabin");
    blueprint.room(&rectangle([450.0, 0.0], [460.0, 100.0])).set("door", true);
    let mut scene = blueprint.build().unwrap();
    scene.move_group(scene.group_named("cabin").unwrap(), 0.0, [0.0, 900.0]);
    let mut walker = visitor_at(&scene, [350.0, 950.0], 0.0);
    walk(&mut walker, &mut scene, 1.0, 3.0);
    assert_eq!(place(&walker)[0], 584.0);
}

#[test]
fn a_walker_goes_on_in_another_scene() {
    for (mut other, flies) in
        [(hall().build().unwrap(), false), (drum().build().unwrap(), true), (Scene::new(), true)]
    {
        let mut blueprint = hall();
        blueprint.pillar(&rectangle([0.0; 2], [9.0; 2])).set("spin", 9);
        blueprint.room(&rectangle([-250.0; 2], [-150.0; 2])).set("floor", 8).set("spin", 9);
        let mut scene = blueprint.build().unwrap();
        let mut walker = visitor_at(&scene, [-200.0; 2], 0.0);
        walk(&mut walker, &mut scene, 0.0, 0.1);
        walk(&mut walker, &mut other, 1.0, 0.3);
        assert!(walker.is_flying() == flies && place(&walker)[0] > -160.0, "{walker:?}");
    }
}

#[test]
fn what_a_program_moves_pushes_and_carries_too() {
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([-200.0, 100.0], [-180.0, 200.0])).set("pivot", [0, 0]).set("name", "wall");
    blueprint
        .room(&rectangle([-200.0, -200.0], [-100.0, -100.0]))
        .set("pivot", [0, 0])
        .set("name", "raft")
        .set("floor", 8);
    for (name, start, end) in
        [("wall", [-150.0, 150.0], [-64.0, 150.0]), ("raft", [-150.0, -150.0], [-50.0, -150.0])]
    {
        let mut scene = blueprint.build().unwrap();
        let (mut walker, group) = (visitor_at(&scene, start, 0.0), scene.group_named(name).unwrap());
        for step in 0..=25u8 {
            scene.move_group(group, 0.0, [f32::from(step) * 4.0, 0.0]);
            walk(&mut walker, &mut scene, 0.0, 0.02);
        }
        assert_eq!(place(&walker)[..2], end, "{name}");
    }
}

/// A room in solid rock, with a doorway in its east wall, between corridors to the east and to the north.
fn drum() -> Blueprint {
    let mut blueprint = Blueprint::new();
    blueprint.room(&rectangle([80.0, -32.0], [400.0, 32.0]));
    blueprint.room(&rectangle([-32.0, 80.0], [32.0, 300.0]));
    blueprint
        .room(&rectangle([-100.0, -100.0], [100.0, 100.0]))
        .set("pivot", [0, 0])
        .set("name", "drum")
        .set("light", 255);
    blueprint.pillar(&rectangle([-90.0, 84.0], [90.0, 96.0]));
    blueprint
}

#[test]
fn a_room_turns_within_rock_and_opens_onto_each_corridor_in_turn() {
    for (turn, reaches) in
        [(0.0, [400.0, 84.0, 100.0]), (90.0, [400.0, 300.0, 84.0]), (-90.0, [84.0, 300.0, 100.0])]
    {
        let mut scene = drum().build().unwrap();
        scene.move_group(scene.group_named("drum").unwrap(), turn, [0.0; 2]);
        for (yaw, reach) in [0.0, 90.0, 180.0].into_iter().zip(reaches) {
            let mut walker = visitor_at(&scene, [0.0; 2], yaw);
            assert_eq!(
                draw(&scene, &walker.camera()).depth(80, 49).unwrap().round(),
                reach,
                "turned {turn}, facing {yaw}"
            );
            walk(&mut walker, &mut scene, 1.0, 2.0);
            assert_eq!(
                place(&walker)[0].hypot(place(&walker)[1]),
                reach - 16.0,
                "turned {turn}, facing {yaw}"
            );
        }
    }
}

#[test]
fn textures_stay_put_on_what_moves() {
    let mut blueprint = hall();
    blueprint
        .room(&rectangle([-900.0, 600.0], [-500.0, 1000.0]))
        .set("pivot", [-700, 800])
        .set("name", "cabin")
        .set("light", 255);
    blueprint.pillar(&[[-600.0, 760.0], [-560.0, 800.0], [-600.0, 840.0]]).set("walls", "books");
    blueprint.add("sprite").set("picture", "fern").set("at", [-620, 840]);
    let mut scene = blueprint.build().unwrap();
    let before = draw(&scene, &Camera::new([-700.0, 800.0, 41.0], 10.0));
    scene.move_group(scene.group_named("cabin").unwrap(), 37.0, [-21.0, 13.0]);
    let after = draw(&scene, &Camera::new([-721.0, 813.0, 41.0], 47.0));
    let changed = before.pixels().iter().zip(after.pixels()).filter(|(a, b)| a != b).count();
    assert!(changed < before.pixels().len() / 25, "{changed} pixels changed");
}

#[test]
fn moving_a_group_allocates_nothing_so_nothing_is_rebuilt() {
    let mut scene = load::built_in();
    let group = scene.group_named("turning room").unwrap();
    let moving = || (0..100u8).for_each(|step| scene.move_group(group, step.into(), [step.into(), 0.0]));
    assert_eq!(allocation_counter::measure(moving).count_total, 0);
}

#[test]
fn a_visitor_who_blunders_about_among_movers_stays_in_the_rooms() {
    let (mut scene, mut random) = (load::built_in(), fastrand::Rng::with_seed(3));
    for start in [[0.0, -380.0], [0.0, -900.0], [-832.0, -220.0], [0.0, -1300.0], [-600.0, 0.0], [0.0, 150.0]]
    {
        let (mut walker, mut controls) = (visitor_at(&scene, start, 270.0), play::Controls::default());
        for _ in 0..500 {
            (controls.forward, controls.turn) = (random.f32() * 1.5 - 0.5, random.f32() * 80.0 - 40.0);
            (controls.run, controls.press) = (random.bool(), random.u8(..8) == 0);
            walker.step(&mut scene, &controls, 0.05);
            let [x, y, z] = walker.camera().position;
            let room = scene.sector(
                scene.sector_at([x, y]).unwrap_or_else(|| panic!("from {start:?} into rock at {x}, {y}")),
            );
            assert!(room.floor < z && z < room.ceiling, "from {start:?} to {x}, {y}, {z}");
        }
    }
}

#[test]
fn solid_props_stop_a_visitor_where_their_shape_is() {
    // The oak's crown is some 90 wide each way, and its trunk under 15. The visitor steps onto its roots.
    for (model, scale, solid, stops) in [
        ("urn", 1.0, true, -34.0..-27.0),
        ("oak", 3.0, true, -34.0..-18.0),
        ("urn", 1.0, false, 239.0..241.0),
    ] {
        let mut blueprint = hall();
        blueprint.add("prop").set("model", model).set("at", [0, 0]).set("scale", scale).set("solid", solid);
        let mut scene = blueprint.build().unwrap();
        let (mut walker, mut nearest) = (visitor_at(&scene, [-200.0, 0.0], 0.0), f32::MAX);
        for _ in 0..100 {
            walk(&mut walker, &mut scene, 1.0, 0.02);
            nearest = nearest.min(place(&walker)[0].hypot(place(&walker)[1]));
        }
        assert!(stops.contains(&if solid { -nearest } else { place(&walker)[0] }), "{model}: {nearest}");
    }
}

#[test]
fn a_prop_that_a_program_moves_is_left_where_it_is_put() {
    let mut scene = load_text("a.toml", MOVING).unwrap();
    let id = scene.prop_named("rider").unwrap();
    let mut prop = scene.prop(id);
    prop.position = [9.0; 3];
    scene.set_prop(id, prop);
    play::advance(&mut scene, 1.0, None);
    assert_eq!(scene.prop(id).position, [9.0; 3]);
}

#[test]
fn a_lift_waits_to_be_stood_on_takes_its_rug_along_and_comes_when_called_from_above() {
    let mut blueprint = hall();
    blueprint
        .room(&rectangle([128.0, -64.0], [256.0, 64.0]))
        .set("lift", 64)
        .set("wait", 9)
        .set("name", "lift");
    blueprint.room(&rectangle([200.0, -40.0], [256.0, 40.0])).set("floor_texture", "carpet");
    blueprint.room(&rectangle([128.0, 64.0], [256.0, 256.0])).set("floor", 64);
    blueprint.add("prop").set("model", "urn").set("at", [150, 50, 20]).set("solid", false).set("name", "urn");
    let mut scene = blueprint.build().unwrap();
    let mut walker = visitor_at(&scene, [-200.0, 0.0], 0.0);
    walk(&mut walker, &mut scene, 1.0, 4.0);
    assert_eq!(
        (place(&walker), scene.prop(scene.prop_named("urn").unwrap()).position[2]),
        ([240.0, 0.0, 105.0], 84.0)
    );

    let mut scene = blueprint.build().unwrap();
    play::advance(&mut scene, 2.0, Some([200.0, 120.0, 105.0]));
    assert_eq!(scene.sector(scene.sector_named("lift").unwrap()).floor, 64.0);
}

#[test]
fn a_moving_room_within_another_looks_as_a_fixed_one_would() {
    let [moving, fixed] = [true, false].map(|moves| {
        let mut blueprint = hall();
        for (reach, floor) in [(150.0, 30), (60.0, 8)] {
            let room = blueprint.room(&rectangle([-reach; 2], [reach; 2])).set("floor", floor);
            moves.then(|| room.set("spin", floor));
        }
        let scene = blueprint.build().unwrap();
        assert_eq!(scene.sector(scene.sector_at([0.0; 2]).unwrap()).floor, 8.0);
        let frames =
            [[-200.0, 9.0, 110.0], [-9.0, 9.0, 60.0]].map(|eye| draw(&scene, &Camera::new(eye, 10.0)));
        Vec::from_iter(frames.iter().flat_map(|frame| (0..16_000).map(|at| frame.depth(at % 160, at / 160))))
    });
    assert!(moving == fixed);
}

#[test]
fn a_platform_takes_the_ceiling_and_the_light_of_where_it_is() {
    let mut blueprint = hall();
    blueprint
        .room(&rectangle([256.0, -256.0], [768.0, 256.0]))
        .set("ceiling", 256)
        .set("ceiling_texture", "sky")
        .set("light", 255);
    let cameras = [Camera::new([300.0, 0.0, 41.0], 0.0), Camera::new([700.0, 0.0, 41.0], 180.0)];
    let above_the_horizon =
        |scene: &Scene| cameras.each_ref().map(|camera| draw(scene, camera).pixels()[..160 * 50].to_vec());
    let bare = above_the_horizon(&blueprint.build().unwrap());
    blueprint
        .room(&rectangle([0.0, -50.0], [100.0, 50.0]))
        .set("floor", 8)
        .set("pivot", [0, 0])
        .set("name", "raft");
    let mut scene = blueprint.build().unwrap();
    // First it lies under the step between the two ceilings, then under the sky alone.
    for along in [200.0, 400.0] {
        scene.move_group(scene.group_named("raft").unwrap(), 0.0, [along, 0.0]);
        assert!(above_the_horizon(&scene) == bare, "at {along}");
    }
    assert_eq!(scene.cast([450.0, 0.0, 41.0], [0.0, 0.0, 1.0]), None);
}

#[test]
fn what_inherits_its_light_flickers_too_and_a_path_keeps_to_the_floor() {
    let mut blueprint = Blueprint::new();
    blueprint.room(&rectangle([-256.0; 2], [256.0; 2])).set("flicker", "strobe").set("dim", 0);
    blueprint.room(&rectangle([100.0, -50.0], [250.0, 50.0])).set("floor", 16);
    blueprint
        .add("prop")
        .set("model", "urn")
        .set("at", [200, -128])
        .set("path", [[200, 128]])
        .set("speed", 256)
        .set("name", "urn");
    let mut scene = blueprint.build().unwrap();
    play::advance(&mut scene, 0.5, None);
    assert_eq!(colour_at(&draw(&scene, &Camera::new([0.0, 0.0, 41.0], 0.0)), 80, 64), 0);
    assert_eq!(scene.prop(scene.prop_named("urn").unwrap()).position.map(f32::round), [200.0, 0.0, 16.0]);
}

#[test]
fn mutated_motions_never_panic() {
    let text = "format = 1\n[start]\nat = [90, 99]\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\nlift = 9\nwalls = 'trim'\n\
        [[room]]\noutline = [[64, 64], [299, 64], [64, 199]]\nspin = 99\nslide = [99, 9]\non = 'always'\n\
        [[pillar]]\noutline = [[70, 70], [94, 70], [70, 94]]\nswing = 90\npivot = [10, 10]\nseconds = 0.3\n";
    survives_mutation("a.toml", text.as_bytes(), 1500, |path| load::scene(path));
}
