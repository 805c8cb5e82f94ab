//! The polyobjects of Hexen's format and UDMF.

use finesine::play::{self, Walker};
use finesine::{Camera, Scene, load};

use crate::port_maps::{assert_kernels_agree, shaded};
use crate::support::{Folder, assert_mentions, colour_at, draw, press, survives_mutation, walk};
use crate::wad_builder::*;

/// The palette index of a polyobject's texture.
const LEAF: u8 = 60;

/// It shuts the middle one of three rooms from wall to wall.
const DOOR: PolyobjectBox =
    PolyobjectBox { number: 1, mirror: 0, start_spot: [188, 0], size: [8, 128], fields: "" };

/// It stands free in that room.
const POST: PolyobjectBox = PolyobjectBox { start_spot: [188, 56], size: [8, 16], ..DOOR };

fn corridor_with(polyobjects: &[PolyobjectBox], edits: &[(&str, usize, &str)]) -> Lumps {
    let mut lumps = edited(&Corridor::new(&[ROOM; 3]), edits);
    for polyobject in polyobjects {
        polyobject.add_to(&mut lumps);
    }
    lumps
}

fn load_cleanly(lumps: &Lumps) -> Scene {
    let scene = over_base(lumps).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    assert_kernels_agree(&scene);
    scene
}

fn is_solid(scene: &Scene, point: [f32; 2]) -> bool {
    scene.sector_at(point).is_none()
}

fn middle_of_view(scene: &Scene) -> u8 {
    colour_at(&draw(scene, &scene.start()), 80, 40) as u8
}

/// Presses the line between the first two rooms, and lets some tics pass.
fn press_and_wait(scene: &mut Scene, tics: f32) {
    press(&mut Walker::new(scene, Camera::new([100.0, 20.0, 41.0], 0.0)), scene);
    play::advance(scene, tics / 35.0, None);
}

/// The line between the first two rooms has a special for polyobject 1.
fn with_switch_for(polyobjects: &[PolyobjectBox], special: &str) -> Scene {
    let fields = format!("playeruse = true; repeatspecial = true; arg0 = 1; {special}");
    load_cleanly(&corridor_with(polyobjects, &[("linedef", 5, &fields)]))
}

#[test]
fn a_polyobject_stands_at_its_start_spot_in_the_light_that_is_there() {
    let mut scene = load_cleanly(&corridor_with(&[DOOR], &[]));
    assert_eq!(middle_of_view(&scene), LEAF);
    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 1.5);
    assert_eq!(walker.camera().position[0].round(), 188.0 - 16.0);

    // Its sides name the first sector, and it stands in the second.
    let with_light =
        |sector| middle_of_view(&shaded(corridor_with(&[DOOR], &[("sector", sector, "lightlevel = 64;")])));
    assert_eq!(with_light(0), with_light(2));
    assert!(with_light(1) < with_light(0));
}

#[test]
fn a_door_opens_when_it_is_pressed_lets_the_walker_by_and_shuts_again() {
    for special in [
        "special = 7; arg1 = -32; arg2 = 64; arg3 = 105;",
        "special = 8; arg1 = 64; arg2 = 64; arg3 = 120; arg4 = 105;",
    ] {
        let fields = format!("playeruse = true; repeatspecial = true; arg0 = 1; {special}");
        let mut scene = load_cleanly(&corridor_with(&[PolyobjectBox { fields: &fields, ..DOOR }], &[]));
        let mut walker = Walker::new(&scene, Camera::new([150.0, 64.0, 41.0], 0.0));
        press(&mut walker, &mut scene);
        walk(&mut walker, &mut scene, 0.0, 0.25);
        assert_kernels_agree(&scene);
        walk(&mut walker, &mut scene, 0.0, 0.5);
        assert_eq!(middle_of_view(&scene), WALL, "{special}");
        walk(&mut walker, &mut scene, 1.0, 1.5);
        assert!(walker.camera().position[0] > 360.0, "{special}");
        walk(&mut walker, &mut scene, 0.0, 3.0);
        assert_eq!(middle_of_view(&scene), LEAF, "{special}");
    }
}

#[test]
fn a_door_is_open_while_a_passing_camera_is_near() {
    let fields =
        "playeruse = true; repeatspecial = true; special = 7; arg0 = 1; arg1 = -8; arg2 = 64; arg3 = 10;";
    let mut scene = load_cleanly(&corridor_with(&[PolyobjectBox { fields, ..DOOR }], &[]));
    play::advance(&mut scene, 5.0, Some([150.0, 64.0, 41.0]));
    assert_eq!(middle_of_view(&scene), WALL);
    play::advance(&mut scene, 5.0, Some([20.0, 64.0, 41.0]));
    assert_eq!(middle_of_view(&scene), LEAF);
}

#[test]
fn a_door_that_shuts_on_the_walker_opens_again() {
    let mut scene = with_switch_for(&[DOOR], "special = 8; arg1 = 64; arg2 = 64; arg3 = 120; arg4 = 35;");
    press_and_wait(&mut scene, 20.0);
    let mut walker = Walker::new(&scene, Camera::new([192.0, 30.0, 41.0], 0.0));
    for _ in 0..50 {
        walk(&mut walker, &mut scene, 0.0, 0.1);
        assert!(walker.camera().position[1] > 15.9 && !is_solid(&scene, [192.0, 31.0]));
    }
}

#[test]
fn a_body_that_stood_still_before_a_polyobject_started_is_not_crushed() {
    let mut scene = with_switch_for(&[POST], "special = 4; arg1 = 64; arg2 = 64; arg3 = 56;");
    let mut body = play::Body::new([192.0, 110.0, 0.0], 16.0, 56.0);
    body.step(&mut scene, 0.02);
    let mut controls = play::Controls::default();
    controls.press = true;
    Walker::new(&scene, Camera::new([100.0, 20.0, 41.0], 0.0)).step(&mut scene, &controls, 0.25);
    // The body has been pushed against the north wall, and the post has stopped at it.
    assert!(is_solid(&scene, [192.0, 90.0]) && !is_solid(&scene, [192.0, 98.0]));
}

#[test]
fn each_move_goes_at_its_speed_from_where_the_last_one_ended() {
    // Each row has a point that the post covers after one press and some tics, and another for a second press.
    for (special, tics, points) in [
        ("special = 4; arg1 = 16; arg2 = 0; arg3 = 20;", 10.0, [[212.0, 64.0], [232.0, 64.0]]),
        ("special = 4; arg1 = 16; arg2 = 64; arg3 = 20;", 50.0, [[192.0, 90.0], [192.0, 110.0]]),
        ("special = 6; arg1 = 16; arg2 = 128; arg3 = 2;", 50.0, [[176.0, 64.0], [160.0, 64.0]]),
        ("special = 2; arg1 = 64; arg2 = 64;", 9.0, [[174.0, 60.0], [184.0, 42.0]]),
        ("special = 3; arg1 = 64; arg2 = 64;", 9.0, [[202.0, 52.0], [184.0, 42.0]]),
        ("special = 2; arg1 = 8; arg2 = 255;", 320.0, [[174.0, 60.0], [184.0, 42.0]]),
        // A second press during a move does nothing, unless the special overrides.
        ("special = 4; arg1 = 8; arg3 = 30;", 25.0, [[217.0, 64.0], [222.0, 64.0]]),
        ("special = 92; arg1 = 8; arg3 = 30;", 25.0, [[217.0, 64.0], [242.0, 64.0]]),
        ("special = 88; arg1 = 64; arg2 = 300; arg3 = 20;", 50.0, [[304.0, 28.0], [304.0, 28.0]]),
    ] {
        let mut scene = with_switch_for(&[POST], special);
        for point in points {
            press_and_wait(&mut scene, tics);
            assert!(is_solid(&scene, point) && !is_solid(&scene, [192.0, 64.0]), "{special} {point:?}");
        }
    }
}

#[test]
fn a_mirror_makes_the_opposite_move_even_if_the_two_name_each_other() {
    // A polyobject's number is its things' angle, which can be over 360.
    let first = PolyobjectBox { mirror: 402, ..POST };
    let second = PolyobjectBox { number: 402, mirror: 1, start_spot: [300, 56], ..POST };
    for (special, points) in [
        ("special = 92; arg1 = 64; arg2 = 64; arg3 = 30;", [[192.0, 94.0], [304.0, 34.0]]),
        ("special = 2; arg1 = 64; arg2 = 64;", [[174.0, 60.0], [314.0, 52.0]]),
    ] {
        let mut scene = with_switch_for(&[first, second], special);
        press_and_wait(&mut scene, 35.0);
        assert!(points.iter().all(|&point| is_solid(&scene, point)), "{special}");
    }
}

#[test]
fn explicit_lines_with_two_sides_make_a_masked_wall_that_moves() {
    let switch = "playeruse = true; special = 4; arg0 = 1; arg1 = 64; arg2 = 64; arg3 = 100;";
    let mut lumps = corridor_with(&[DOOR], &[("linedef", 5, switch), ("sector", 0, "heightceiling = 100;")]);
    // Only the door's west line belongs to the polyobject now.
    replace_in_textmap(&mut lumps, "special = 1; arg0 = 1;", "");
    let masked_line =
        "v1 = 11; v2 = 8; sideback = 12; twosided = true; blocking = true; special = 5; arg0 = 1; arg1 = 1;";
    replace_in_textmap(&mut lumps, "v1 = 11; v2 = 8;", masked_line);
    let mut scene = load_cleanly(&lumps);
    // The texture, which is 72 high, still hangs from the ceiling of the first sector, which its sides name.
    let seen_at = |height| colour_at(&draw(&scene, &Camera::new([168.0, 64.0, height], 0.0)), 80, 50) as u8;
    assert_eq!([26.0, 30.0, 98.0, 102.0].map(seen_at), [WALL, LEAF, LEAF, WALL]);

    let mut with_upper = lumps.clone();
    replace_in_textmap(&mut with_upper, "texturemiddle = \"SW1A\";", "texturetop = \"SW1A\";");
    assert_mentions(&over_base(&with_upper).unwrap().warnings()[0], &["2 of its textures (upper and lower"]);

    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 1.5);
    assert!(walker.camera().position[0] < 188.0);
    press_and_wait(&mut scene, 35.0);
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert!(walker.camera().position[0] > 256.0);
}

#[test]
fn hexens_format_has_polyobjects_with_hexens_or_zdooms_types_of_thing() {
    const USE: u8 = 1 << 2;

    for [anchor, start_spot] in [[3000, 3001], [9300, 9303]] {
        let corners = DOOR.drawn_corners();
        let mut map = Corridor::new(&[ROOM; 3]);
        map.things.extend([[corners[0][0], corners[0][1], 1, anchor], [188, 0, 1, start_spot]]);
        let mut lumps = map.binary(true, 0);
        lump_mut(&mut lumps, "VERTEXES").extend(words(corners.as_flattened()));
        // Each is the high byte of the flags, the special and its arguments.
        let specials = [[0, 1, 1, 0, 0, 0, 0], [0; 7], [0; 7], [USE, 4, 1, 64, 64, 100, 0]];
        for (special, index) in specials.into_iter().zip(0..) {
            let vertices = words(&[8 + index, 8 + (index + 1) % 4]);
            lump_mut(&mut lumps, "LINEDEFS")
                .extend([vertices, vec![1], special.into(), words(&[0, -1])].concat());
        }

        let mut scene = load_cleanly(&lumps);
        assert!(is_solid(&scene, [192.0, 64.0]));
        press(&mut Walker::new(&scene, Camera::new([150.0, 64.0, 41.0], 0.0)), &mut scene);
        play::advance(&mut scene, 1.0, None);
        assert!(!is_solid(&scene, [192.0, 64.0]));
    }
}

#[test]
fn a_polyobject_that_lacks_a_part_is_left_out() {
    for part in ["type = 9300;", "type = 9301;", "special = 1;"] {
        let mut lumps =
            corridor_with(&[DOOR], &[("linedef", 5, "playeruse = true; special = 2; arg0 = 1; arg1 = 8;")]);
        replace_in_textmap(&mut lumps, part, "");
        let mut scene = over_base(&lumps).unwrap();
        assert_mentions(&scene.warnings()[0], &["1 of its polyobjects (1)"]);
        press_and_wait(&mut scene, 5.0);
        assert_eq!(middle_of_view(&scene), WALL);
    }
}

#[test]
fn too_many_polyobjects_are_refused() {
    let mut lumps = corridor_with(&[], &[]);
    for number in 0..5000 {
        lump_mut(&mut lumps, "TEXTMAP").extend(format!("thing {{ type = 9300; angle = {number}; }}").bytes());
    }
    assert_mentions(&over_base(&lumps).err().unwrap(), &["patch.wad", "MAP01", "limit of 4096 polyobjects"]);
}

#[test]
fn no_special_on_a_polyobject_or_aimed_at_one_panics() {
    for special in 2..=301 {
        for args in [
            "arg0 = 1; arg1 = 1; arg2 = 1;",
            "arg0 = 1; arg1 = -2147483648; arg2 = 2147483647; arg3 = 99999;",
            "",
        ] {
            let fields = format!("special = {special}; playeruse = true; {args}");
            let with_id = format!("{fields} id = 1;");
            let edits = [("sector", 1, "id = 1;"), ("linedef", 9, &fields), ("thing", 0, "arg0 = 1;")];
            let mut scene =
                over_base(&corridor_with(&[PolyobjectBox { fields: &with_id, ..DOOR }], &edits)).unwrap();
            let mut walker = Walker::new(&scene, Camera::new([150.0, 64.0, 41.0], 0.0));
            press(&mut walker, &mut scene);
            walk(&mut walker, &mut scene, 1.0, 0.1);
            draw(&scene, &walker.camera());
        }
    }
}

#[test]
fn mutated_polyobjects_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    let first = PolyobjectBox { mirror: 2, start_spot: [100, 56], ..POST };
    let second =
        PolyobjectBox { number: 2, fields: "sideback = 0; twosided = true; midtex3d = true;", ..POST };
    let mut lumps = corridor_with(&[first, second], &[("thing", 0, "x = 120; y = 20;")]);
    replace_in_textmap(
        &mut lumps,
        "twosided = true;",
        "twosided = true; playercross = true; special = 7; arg0 = 1; arg1 = 99; arg2 = 99;",
    );
    survives_mutation("mutant.wad", &pack("PWAD", &lumps), 600, |path| {
        load::Options::new().scene(&[&*base, path])
    });
}
