//! What Boom, Hexen and ZDoom add to Doom's maps.
//!
//! In a corridor, line `3 n + 2` is the opening into room `n`, and the last line is the far wall.

use finesine::play::{self, Exit, Walker};
use finesine::{Camera, Frame, Kernels, Renderer, Scene, Target, load};

use crate::support::{Folder, assert_mentions, colour_at, draw, press, survives_mutation, walk};
use crate::wad_builder::*;

pub fn zdoom(map: &Corridor, edits: &[(&str, usize, &str)]) -> Scene {
    let scene = over_base(&edited(map, edits)).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    assert_kernels_agree(&scene);
    scene
}

pub fn assert_kernels_agree(scene: &Scene) {
    for camera in
        [scene.start(), Camera::new([150.0, 20.0, -20.0], 30.0), Camera::new([250.0, 100.0, 90.0], 200.0)]
    {
        let (mut renderer, mut plain) = (Renderer::new(), Frame::new(160, 100).unwrap());
        renderer.set_kernels(Kernels::Plain);
        renderer.render(scene, &camera, &mut plain);
        assert!(plain.pixels() == draw(scene, &camera).pixels(), "{camera:?}");
    }
}

pub fn heights(scene: &Scene, room: u8) -> [f32; 2] {
    let sector = scene.sector(scene.sector_at([f32::from(room) * 128.0 + 64.0, 64.0]).unwrap());
    [sector.floor, sector.ceiling]
}

/// The heights of a tagged room, some seconds after the line in front of the start has been pressed.
pub fn after_pressing(mut scene: Scene, seconds: f32) -> [f32; 2] {
    let mut walker = Walker::new(&scene, Camera::new([100.0, 64.0, 41.0], 0.0));
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 0.0, seconds);
    heights(&scene, 2)
}

pub fn with_switch(special: i32) -> Corridor {
    let (tagged, far) =
        (Room { tag: 7, floor: 32, ceiling: 100, ..ROOM }, Room { floor: 56, ceiling: 160, ..ROOM });
    Corridor::new(&[ROOM, Room { trigger: [special, 7], floor: -16, ..ROOM }, tagged, far])
}

#[test]
fn booms_line_types_move_planes_to_their_targets() {
    const SWITCH_AND_FASTEST: i32 = 2 | 3 << 3;
    for (special, expected) in [
        (0x6000 | SWITCH_AND_FASTEST | 1 << 6 | 2 << 7, [56.0, 100.0]),
        (0x6000 | SWITCH_AND_FASTEST | 7 << 7, [0.0, 100.0]),
        (0x4000 | SWITCH_AND_FASTEST | 1 << 6, [32.0, 160.0]),
        (0x4000 | SWITCH_AND_FASTEST | 3 << 7, [32.0, 56.0]),
        (0x3c00 | SWITCH_AND_FASTEST | 1 << 5, [32.0, 124.0]),
        (0x3800 | SWITCH_AND_FASTEST | 1 << 5, [32.0, 124.0]),
        (0x3c00 | SWITCH_AND_FASTEST | 3 << 5, [32.0, 32.0]),
        (0x3400 | SWITCH_AND_FASTEST | 3 << 6, [-16.0, 100.0]),
        (0x3000 | SWITCH_AND_FASTEST | 1 << 8 | 2 << 6, [48.0, 100.0]),
        (221, [-16.0, 100.0]),
        (229, [56.0, 124.0]),
        (237, [0.0, 68.0]),
    ] {
        assert_eq!(after_pressing(with_switch(special).scene(), 2.0), expected, "{special:#x}");
    }
}

#[test]
fn a_floor_and_a_ceiling_move_at_once() {
    // Crossing into the second room raises the last one's floor by 24, and into the third lowers its ceiling to 60.
    let rooms = [
        ROOM,
        Room { trigger: [58, 7], ..ROOM },
        Room { trigger: [199, 7], ..ROOM },
        Room { ceiling: 60, ..ROOM },
        Room { tag: 7, ..ROOM },
    ];
    let mut scene = Corridor::new(&rooms).scene();
    let mut walker = Walker::new(&scene, Camera::new([120.0, 64.0, 41.0], 0.0));
    walk(&mut walker, &mut scene, 1.0, 0.6);
    let [floor, ceiling] = heights(&scene, 4);
    assert!(0.0 < floor && floor < 24.0 && ceiling < 128.0, "{floor}, {ceiling}");
    walk(&mut walker, &mut scene, 0.0, 3.0);
    assert_eq!(heights(&scene, 4), [24.0, 60.0]);
}

#[test]
fn hexens_specials_take_their_arguments() {
    for (fields, expected) in [
        ("special = 11;", [32.0, 124.0]),
        ("special = 62; arg2 = 200;", [-8.0, 100.0]),
        ("special = 23; arg2 = 10;", [42.0, 100.0]),
        ("special = 37; arg2 = 5; arg3 = 1;", [-5.0, 100.0]),
        ("special = 199; arg2 = 2;", [32.0, 84.0]),
        ("special = 96; arg2 = 9;", [41.0, 109.0]),
        ("special = 12; arg2 = 0;", [32.0, 124.0]),
        ("special = 12; arg2 = 5;", [32.0, 32.0]),
        ("special = 62; arg2 = 0;", [-8.0, 100.0]),
        ("special = 29;", [66.0, 66.0]),
        ("special = 29; arg2 = 8;", [40.0, 40.0]),
        ("special = 30; arg2 = 4;", [28.0, 160.0]),
        ("special = 251; arg2 = 64;", [-16.0, 160.0]),
        ("special = 262;", [32.0, 160.0]),
        ("special = 11; playeruse = false;", [32.0, 100.0]),
    ] {
        let fields = format!("playeruse = true; arg0 = 7; arg1 = 64; {fields}");
        let scene = zdoom(&with_switch(0), &[("linedef", 5, &fields), ("sector", 2, "moreids = \"3 7\";")]);
        assert_eq!(after_pressing(scene, 2.0), expected, "{fields}");
    }
    let mut lumps = with_switch(0).binary(true, 0);
    lumps[2].1[16 * 5 + 4..][..8].copy_from_slice(&[4, 4, 23, 7, 64, 10, 0, 0]);
    assert_eq!(after_pressing(over_base(&lumps).unwrap(), 2.0), [42.0, 100.0]);
}

#[test]
fn silent_and_line_teleporters_keep_the_way_that_one_faces() {
    let walked = |map: Corridor| {
        let mut scene = map.scene();
        let mut walker = Walker::new(&scene, Camera::new([120.0, 30.0, 41.0], 10.0));
        walk(&mut walker, &mut scene, 1.0, 0.2);
        walker.camera()
    };
    let mut rooms = [ROOM; 5];
    (rooms[1].trigger, rooms[3].tag) = ([208, 5], 5);
    let camera = walked(Corridor { things: vec![[420, 90, 0, 14]], ..Corridor::new(&rooms) });
    assert!(
        camera.position[0] > 420.0 && camera.position[1] > 90.0 && (camera.yaw - 10.0).abs() < 0.1,
        "{camera:?}"
    );
    (rooms[1].trigger, rooms[3].trigger) = ([263, 5], [0, 5]);
    let camera = walked(Corridor::new(&rooms));
    assert!(
        camera.position[0] > 384.0 && camera.position[1] < 45.0 && (camera.yaw - 10.0).abs() < 0.1,
        "{camera:?}"
    );
}

#[test]
fn deep_water_is_drawn_at_its_fake_height_and_walked_at_its_real_one() {
    let (pit, control) =
        (Room { floor: -64, tag: 4, ..ROOM }, Room { floor: -8, flats: ["NUKAGE1", "NUKAGE2"], ..ROOM });
    let mut map =
        Corridor::new(&[ROOM, pit, pit, control, Room { trigger: [242, 4], edge: "WATERMAP", ..control }]);
    map.things.push([230, 64, 180, 3004]);
    let scene = map.scene();
    assert_eq!(scene.warnings().len(), 1);
    assert_mentions(&scene.warnings()[0], &["left out: 2 of its colour tables (WATERMAP)"]);
    assert_eq!(scene.floor_height([200.0, 64.0]), Some(-64.0));
    assert!(!down_the_middle(&scene).contains(&ZOMBIE));
    let above = draw(&scene, &Camera::new([140.0, 30.0, 32.0], 0.0));
    assert!((above.depth(80, 90).unwrap() - 40.0 * 80.0 / 40.5).abs() < 0.1);
    let below = draw(&scene, &Camera::new([140.0, 64.0, -30.0], 0.0));
    assert_eq!([2, 60, 98].map(|y| colour_at(&below, 80, y)), [72, ZOMBIE, 71].map(grey));
    assert_kernels_agree(&scene);
}

/// With these, an index is darkened by its shade.
pub fn shaded(lumps: Lumps) -> Scene {
    let colormap = (0..34).flat_map(|shade| (0..=255u8).map(move |index| index.saturating_sub(shade)));
    over_base(&[lumps, vec![("COLORMAP", colormap.collect())]].concat()).unwrap()
}

#[test]
fn one_surface_can_have_a_light_of_its_own() {
    let map = Corridor::new(&[ROOM, ROOM]);
    let seen = |edits: &[_]| {
        let scene = shaded(edited(
            &map,
            &[edits, &[("sector", 0, "lightlevel = 255;"), ("sector", 1, "lightlevel = 255; id = 2;")]]
                .concat(),
        ));
        let frame = draw(&scene, &Camera::new([130.0, 64.0, 64.0], 0.0));
        [0, 50, 99].map(|y| colour_at(&frame, 80, y) as u8)
    };
    let darker = |edits: &[_]| [0, 1, 2].map(|part| seen(edits)[part] < seen(&[])[part]);
    assert_eq!(darker(&[("sector", 1, "lightceiling = -200;")]), [true, false, false]);
    assert_eq!(darker(&[("sector", 1, "lightfloor = 50; lightfloorabsolute = true;")]), [false, false, true]);
    assert_eq!(darker(&[("sidedef", 7, "light_mid = -200;")]), [false, true, false]);
    assert_eq!(darker(&[("sidedef", 7, "light_top = -200;")]), [false; 3]);
}

#[test]
fn a_transfer_gives_a_floor_the_light_of_another_sector_and_a_ceiling_another_sky() {
    let open = Room { flats: ["FLOOR", "F_SKY1"], ..ROOM };
    let scene =
        Corridor::new(&[open, Room { tag: 3, ..open }, Room { trigger: [272, 3], edge: "SW1A", ..open }])
            .scene();
    assert_eq!(down_the_middle(&scene), [60, SKY, WALL, FLOOR]);
    assert_kernels_agree(&scene);
    let mut scene = shaded(
        Corridor::new(&[Room { tag: 3, ..ROOM }, ROOM, Room { trigger: [213, 3], ..ROOM }]).binary(false, 0),
    );
    let floor = |scene: &Scene| colour_at(&draw(scene, &Camera::new([10.0, 64.0, 41.0], 0.0)), 80, 99);
    let (before, control) = (floor(&scene), scene.sector_at([200.0, 64.0]).unwrap());
    let mut dark = scene.sector(control);
    dark.light = 0;
    scene.set_sector(control, dark);
    assert!(floor(&scene) < before);
}

#[test]
fn a_flat_is_moved_scaled_turned_and_scrolled() {
    let ramp = vec![
        ("F_START", Vec::new()),
        ("RAMP", (0..4096).map(|at| (at % 64 + 1) as u8).collect()),
        ("F_END", Vec::new()),
    ];
    let map = Corridor::new(&[Room { flats: ["RAMP", "ROOF"], ..ROOM }]);
    // This pixel shows the floor at x = 20.5, y = 40.25.
    let column_at = |edits: &[_], seconds| {
        let mut scene = over_base(&[edited(&map, edits), ramp.clone()].concat()).unwrap();
        play::advance(&mut scene, seconds, None);
        colour_at(&draw(&scene, &Camera::new([0.5, 40.375, 10.125], 0.0)), 80, 90) as u8 - 1
    };
    for (fields, column) in
        [("", 20), ("xpanningfloor = 5;", 25), ("xscalefloor = 0.5;", 10), ("rotationfloor = 90;", 23)]
    {
        assert_eq!(column_at(&[("sector", 0, fields)], 0.0), column, "{fields}");
    }
    let scroller =
        [("sector", 0, "id = 1;"), ("linedef", 0, "special = 223; arg0 = 1; arg3 = 160; arg4 = 128;")];
    assert_eq!(column_at(&scroller, 0.2), 13);
    for (fields, column) in [
        ("xscrollfloor = 1; scrollfloormode = 1;", 13),
        ("xscrollfloor = 1;", 20),
        ("xscrollceiling = 1; scrollceilingmode = 1;", 20),
        ("scroll_floor_x = 3.2; scroll_floor_type = \"visual\";", 13),
    ] {
        assert_eq!(column_at(&[("sector", 0, fields)], 0.2), column, "{fields}");
    }
}

#[test]
fn a_wall_or_a_part_of_it_scrolls_by_its_keys_or_its_special() {
    // Each texel of this texture has a palette index of its own.
    let mut picture = words(&[8, 8, 0, 0]);
    picture.extend((0..8u32).flat_map(|column| (40 + 13 * column).to_le_bytes()));
    for column in 0..8 {
        picture.extend([0, 8, 0].into_iter().chain((0..8).map(|row| 100 + 8 * column + row)).chain([0, 255]));
    }
    let art = [textures("TEXTURE2", &[("GRID", 8, 8)]), vec![("GRID", picture)]].concat();
    let map = Corridor { wall: "GRID", ..Corridor::new(&[ROOM]) };
    // The column and the row that show at one place on the far wall, after two tics.
    let texel = |kind, fields| {
        let mut scene = over_base(&[edited(&map, &[(kind, 3, fields)]), art.clone()].concat()).unwrap();
        play::advance(&mut scene, 2.0 / 35.0, None);
        let index = colour_at(&draw(&scene, &Camera::new([108.0, 60.5, 43.5], 0.0)), 80, 50) - grey(100);
        [index as u8 / 8, index as u8 % 8]
    };
    for (kind, fields, expected) in [
        ("sidedef", "", [3, 4]),
        ("sidedef", "xscroll = 1;", [5, 4]),
        ("sidedef", "xscroll = 1; xscrollmid = 0.5; yscrollmid = -1;", [6, 2]),
        ("sidedef", "xscrolltop = 1; yscrollbottom = 1;", [3, 4]),
        ("linedef", "special = 100; arg0 = 64;", [5, 4]),
        ("linedef", "special = 100; arg0 = 64; arg1 = 2;", [5, 4]),
        ("linedef", "special = 100; arg0 = 64; arg1 = 5;", [3, 4]),
        ("linedef", "special = 102; arg0 = 64;", [3, 6]),
        ("linedef", "special = 221; arg1 = 64; arg4 = 64;", [5, 6]),
        ("linedef", "special = 221; arg2 = 64; arg3 = 64;", [1, 2]),
    ] {
        assert_eq!(texel(kind, fields), expected, "{fields}");
    }
}

#[test]
fn the_flags_of_a_height_transfer_choose_what_is_faked() {
    let pit = Room { floor: -64, ..ROOM };
    let control = Room { floor: -8, ceiling: 80, flats: ["NUKAGE1", "NUKAGE2"], ..ROOM };
    let map = Corridor::new(&[pit, pit, control]);
    // The palette index and the height of the ceiling, and then of the floor, for an eye at some height.
    let seen = |flags: u8, eye: f32| {
        let special = format!("special = 209; arg0 = 1; arg1 = {flags};");
        let edits = [("sector", 0, "id = 1;"), ("sector", 1, "id = 1;"), ("linedef", 9, &special)];
        let frame = draw(&zdoom(&map, &edits), &Camera::new([10.0, 64.0, eye], 0.0));
        [(0, 49.5), (99, -49.5)].map(|(y, rows_up)| {
            let height = eye + frame.depth(80, y).unwrap() * rows_up / 80.0;
            (colour_at(&frame, 80, y) as u8, height.round() as i32)
        })
    };
    assert_eq!(seen(0, 40.0), [(ROOF, 80), (FLOOR, -8)]);
    assert_eq!(seen(2, 40.0), [(ROOF, 128), (FLOOR, -8)]);
    assert_eq!(seen(4, 40.0), [(72, 80), (71, -8)]);
    assert_eq!(seen(16, 40.0), [(ROOF, 128), (FLOOR, -64)]);
    assert_eq!(seen(0, -30.0), [(72, -8), (71, -64)]);
    assert_eq!(seen(4, -30.0), [(71, -8), (FLOOR, -64)]);
    assert_eq!(seen(0, 100.0), [(72, 128), (71, 80)]);
    assert_eq!(seen(2, 100.0), [(ROOF, 128), (FLOOR, -8)]);
}

#[test]
fn a_phased_light_pulses_from_the_phase_that_its_level_gives() {
    let mut scene = zdoom(&Corridor::new(&[ROOM]), &[("sector", 0, "special = 1; lightlevel = 52;")]);
    let room = scene.sector_at([64.0, 64.0]).unwrap();
    assert_eq!(scene.sector(room).light, 255);
    play::advance(&mut scene, 20.5 / 35.0, None);
    assert_eq!(scene.sector(room).light, 48);
    play::advance(&mut scene, 44.0 / 35.0, None);
    assert_eq!(scene.sector(room).light, 255);
}

#[test]
fn a_sector_has_its_own_gravity() {
    let fallen = |fields| {
        let mut scene = zdoom(&Corridor::new(&[ROOM]), &[("sector", 0, fields)]);
        let mut body = play::Body::new([64.0, 64.0, 60.0], 8.0, 8.0);
        body.step(&mut scene, 0.0);
        body.step(&mut scene, 0.2);
        60.0 - body.position()[2]
    };
    assert!((fallen("") - 24.5).abs() < 0.1);
    assert!((fallen("gravity = 0.5;") - 12.25).abs() < 0.1);
    assert_eq!(fallen("gravity = -3;"), 0.0);
}

#[test]
fn a_side_can_do_without_fake_contrast() {
    let far_wall = |fields| {
        let scene = shaded(edited(
            &Corridor::new(&[ROOM]),
            &[("sidedef", 3, fields), ("sector", 0, "lightlevel = 144;")],
        ));
        colour_at(&draw(&scene, &scene.start()), 80, 50)
    };
    assert_eq!(far_wall("nofakecontrast = true;"), far_wall("light = -16;"));
    assert_ne!(far_wall("nofakecontrast = true;"), far_wall(""));
}

#[test]
fn all_that_is_left_out_is_counted_in_one_warning() {
    let map = Corridor {
        things: vec![[64, 64, 0, 1], [90, 64, 0, 3004], [9, 9, 0, 14_001]],
        ..Corridor::new(&[ROOM; 2])
    };
    let edits = [
        ("linedef", 0, "special = 80; jumpover = true; blocksound = true; user_mood = 3;"),
        ("linedef", 1, "special = 223; arg2 = 2;"),
        ("sector", 0, "special = 40; desaturation = 0.5; color_floor = 0xffffff;"),
        ("sector", 1, "special = 71; alphafloor = 1.0; scrollfloormode = 5;"),
        ("thing", 1, "special = 11; scalex = 2;"),
    ];
    let scene = over_base(&edited(&map, &edits)).unwrap();
    assert_eq!(scene.warnings().len(), 1);
    let expected = "left out: 2 of its line specials (223, 80); \
        4 of its properties (desaturation, jumpover, scalex, scrollfloormode); \
        1 of its sector specials (40); 1 of its thing specials (11)";
    assert!(scene.warnings()[0].ends_with(expected), "{}", scene.warnings()[0]);
}

#[test]
fn every_way_to_make_a_slope_gives_its_plane() {
    let mut map = Corridor::new(&[ROOM, Room { floor: 64, ..ROOM }, Room { floor: 64, ..ROOM }]);
    map.things.push([192, 64, 180, 1]);
    let line = ("linedef", 5, "special = 181; arg0 = 2;");
    for (edits, expected) in [
        (&[line][..], [16.0, 64.0]),
        (
            &[("sector", 1, "floorplane_a = -1; floorplane_b = 0; floorplane_c = 2; floorplane_d = 128;")],
            [16.0, 64.0],
        ),
        (&[("linedef", 5, "id = 9;"), ("thing", 1, "type = 9500; arg0 = 9; height = -32;")], [48.0, 64.0]),
        (
            &[("linedef", 5, "moreids = \"4 9 9\";"), ("thing", 1, "type = 9500; arg0 = 9; height = -32;")],
            [48.0, 64.0],
        ),
        (&[("thing", 1, "type = 9502; arg0 = 45;")], [32.0, 64.0]),
        (&[line, ("linedef", 8, "special = 118; arg4 = 1;")], [16.0, 80.0]),
        (&[line, ("sector", 1, "id = 2;"), ("thing", 1, "type = 9510; arg0 = 2; x = 300;")], [16.0, 80.0]),
    ] {
        let scene = zdoom(&map, edits);
        let found = [160.0, 288.0].map(|x| scene.floor_height([x, 30.0]).unwrap().round());
        assert_eq!(found, expected, "{edits:?}");
    }
    let triangle = "namespace = \"zdoom\"; vertex { x = 0; y = 0; zfloor = 32; } vertex { x = 0; y = 128; } vertex { x = 128; y = 0; }
        linedef { v1 = 0; v2 = 1; sidefront = 0; } linedef { v1 = 1; v2 = 2; sidefront = 0; } linedef { v1 = 2; v2 = 0; sidefront = 0; }
        sidedef { sector = 0; } sector { heightceiling = 128; }";
    let scene = over_base(&vec![("MAP01", Vec::new()), ("TEXTMAP", triangle.into())]).unwrap();
    assert_eq!(scene.floor_height([32.0, 32.0]), Some(16.0));

    // A second triangle copies the plane that the first has from its vertex.
    let copy = "vertex { x = 128; y = 128; } sidedef { sector = 1; } sector { heightceiling = 128; }
        linedef { v1 = 1; v2 = 3; sidefront = 1; } linedef { v1 = 3; v2 = 2; sidefront = 1; }
        thing { x = 100; y = 100; type = 9510; arg0 = 5; }";
    let first = triangle
        .replace("heightceiling", "id = 5; heightceiling")
        .replace("v2 = 2;", "v2 = 2; sideback = 1;");
    let scene = over_base(&vec![("MAP01", Vec::new()), ("TEXTMAP", (first + copy).into())]).unwrap();
    assert_eq!(scene.floor_height([96.0, 96.0]), Some(-16.0));
}

fn with_3d_floor(arguments: &str) -> Lumps {
    let map = Corridor::new(&[ROOM, ROOM, ROOM, Room { floor: 30, ceiling: 50, ..ROOM }]);
    let special = format!("special = 160; arg0 = 1; {arguments}");
    edited(
        &map,
        &[("sector", 1, "id = 1;"), ("linedef", 9, &special), ("sidedef", 11, "texturemiddle = \"SW1A\";")],
    )
}

#[test]
fn a_3d_floor_is_a_slab_that_is_solid_or_water() {
    let mut scene = over_base(&with_3d_floor("arg1 = 1; arg3 = 255;")).unwrap();
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 50), grey(60));
    assert_kernels_agree(&scene);
    let hit = scene.cast([200.0, 64.0, 100.0], [0.0, 0.0, -1.0]).unwrap();
    assert!(matches!(hit.target, Target::Slab(_)) && hit.distance == 50.0, "{hit:?}");
    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert!(walker.camera().position[0] < 113.0);
    let mut scene = over_base(&with_3d_floor("arg1 = 2; arg3 = 128;")).unwrap();
    assert!((WALL + 1..60).contains(&(colour_at(&draw(&scene, &scene.start()), 80, 50) as u8)));
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert!(walker.camera().position[0] > 128.0);
}

#[test]
fn a_start_and_a_thing_stand_on_a_3d_floor_that_would_bury_them() {
    let rooms = [ROOM, ROOM, ROOM, Room { floor: 0, ceiling: 50, ..ROOM }];
    let map = Corridor { things: vec![[160, 64, 0, 1], [220, 64, 180, 3004]], ..Corridor::new(&rooms) };
    let special = "special = 160; arg0 = 1; arg1 = 1; arg3 = 255;";
    let scene = over_base(&edited(&map, &[("sector", 1, "id = 1;"), ("linedef", 9, special)])).unwrap();
    assert_eq!(scene.start().position, [160.0, 64.0, 91.0]);
    assert_eq!(scene.sprite(scene.sprites().next().unwrap()).unwrap().position[2], 50.0);
}

#[test]
fn mirrors_reflect_and_line_portals_lead_to_each_other() {
    let map = Corridor::new(&[ROOM; 3]);
    // The ray rises to the ceiling over 1,000 units, unless a wall comes first.
    let hit = |edits: &[_]| {
        zdoom(&map, edits).cast([64.0, 60.0, 28.0], [1.0, 0.0, 0.1]).unwrap().position.map(f32::round)
    };
    assert_eq!(hit(&[("linedef", 9, "special = 182;")]), [0.0, 60.0, 98.0]);
    let portal = [
        ("linedef", 0, "special = 156; arg0 = 2; id = 1;"),
        ("linedef", 9, "special = 156; arg0 = 1; id = 2;"),
    ];
    assert_eq!(hit(&portal), [1064.0 - 2.0 * 384.0, 60.0, 128.0]);
    assert_eq!(over_base(&edited(&map, &portal[..1])).unwrap().warnings().len(), 1);
}

#[test]
fn a_line_and_a_thing_have_alpha_and_a_sector_has_fog() {
    let mut map = Corridor::new(&[ROOM; 2]);
    let middle = |scene: Scene| colour_at(&draw(&scene, &scene.start()), 80, 40) as u8;
    assert_eq!(
        middle(zdoom(
            &map,
            &[("linedef", 5, "alpha = 0.5;"), ("sidedef", 5, "texturemiddle = \"SW1A\"; offsety_mid = -40;")]
        )),
        35
    );
    // The wall in the middle of the view is in the second sector.
    let with_fog_in = |sector| middle(zdoom(&map, &[("sector", sector, "fadecolor = 0xffffff;")]));
    assert!(with_fog_in(1) > 60);
    // From a foggy sector, it shows through a veil.
    assert!((WALL + 1..with_fog_in(1)).contains(&with_fog_in(0)));
    map.things.push([200, 64, 180, 3004]);
    let thing = |fields| middle(zdoom(&map, &[("thing", 1, fields)]));
    assert_eq!(
        ["", "scale = 2;", "height = 30;", "height = 30; alpha = 0.5;"].map(thing),
        [WALL, ZOMBIE, ZOMBIE, 55]
    );
}

#[test]
fn a_hub_starts_at_the_start_whose_first_argument_is_0() {
    let map = Corridor { things: vec![[64, 64, 0, 1], [200, 64, 0, 1]], ..Corridor::new(&[ROOM; 2]) };
    assert_eq!(zdoom(&map, &[("thing", 1, "arg0 = 1;")]).start().position[0], 64.0);
}

#[test]
fn every_form_of_map_info_names_the_map_its_sky_and_the_next() {
    let one = Corridor::new(&[Room { flats: ["FLOOR", "F_SKY1"], ..ROOM }; 2]).binary(false, 0);
    let named = |name| [vec![(name, Vec::new())], one[1..].to_vec()].concat();
    for (lump, text) in [
        (
            "UMAPINFO",
            "MAP map01 { levelname = \"The Way\" SkyTexture = \"sw1a\" next = \"MAP07\" nextsecret = \"END\" }\nmap MAP02 { next = \"MAP02\" }",
        ),
        (
            "ZMAPINFO",
            "defaultmap { sky1 = \"SW1A\", 0.0 } map MAP01 \"The Way\" { next = \"MAP07\" secretnext = \"END\" }",
        ),
        (
            "MAPINFO",
            "; Hexen's \"form\nmap 1 \"The Way\"\nsky1 SW1A 0\nnext 7\nsecretnext END\nmap 2 \"Other\"\nnext 1",
        ),
    ] {
        let scene =
            over_base(&[one.clone(), named("MAP02"), named("MAP07"), vec![(lump, text.into())]].concat())
                .unwrap();
        assert_eq!((scene.map_title(), down_the_middle(&scene)[0]), (Some("The Way"), 60), "{lump}");
        assert_eq!(
            [Exit::Normal, Exit::Secret].map(|exit| play::next_map(&scene, exit)),
            [Some("MAP07"), None],
            "{lump}"
        );
    }
}

#[test]
fn animated_and_switches_replace_and_extend_the_built_in_lists() {
    let record = |parts: [&str; 2]| parts.map(|name| format!("{name:\0<9}")).concat().into_bytes();
    let animated = [vec![0], record(["ROOF", "FLOOR"]), vec![2, 0, 0, 0, 255]].concat();
    let switches = [record(["STEP", "SW2A"]), vec![1, 0], vec![0; 20]].concat();
    let map = Corridor::new(&[
        ROOM,
        Room { floor: 64, trigger: [23, 1], ..ROOM },
        Room { tag: 1, floor: 70, ..ROOM },
    ]);
    let mut scene =
        over_base(&[map.binary(false, 0), vec![("ANIMATED", animated), ("SWITCHES", switches)]].concat())
            .unwrap();
    play::advance(&mut scene, 2.5 / 35.0, None);
    assert_eq!(down_the_middle(&scene)[0], FLOOR);
    press(&mut Walker::new(&scene, Camera::new([100.0, 64.0, 41.0], 0.0)), &mut scene);
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 50), grey(61));
}

#[test]
fn mutated_port_maps_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    let mut map = with_switch(0);
    map.things.extend([[200, 60, 0, 9502], [300, 60, 0, 14]]);
    let edits = [
        ("linedef", 2, "special = 209; arg0 = 1; id = 4;"),
        ("linedef", 3, "special = 182;"),
        ("linedef", 4, "special = 160; arg0 = 1; arg1 = 2; arg3 = 100;"),
        ("linedef", 5, "special = 200; arg0 = 1; arg1 = 9; arg2 = 99; playercross = true; alpha = 0.5;"),
        ("linedef", 6, "special = 223; arg0 = 1; arg3 = 1;"),
        ("linedef", 8, "special = 181; arg0 = 1; arg1 = 2;"),
        ("sidedef", 0, "scalex_mid = 1e1; scaley_mid = 0.01; offsety_mid = 9999; light = 9;"),
        (
            "sector",
            1,
            "id = 1; xscalefloor = 11.1; rotationfloor = 1e3; lightcolor = 0x808011; fadecolor = 111;",
        ),
        ("thing", 1, "arg0 = 11; height = 11;"),
    ];
    let texts = vec![
        ("TEXTURES", b"Texture WALL, 11, 11 { XScale 1.1 Patch STEP, -1, 1 { FlipX Rotate 90 } } Sprite POSSA1, 9, 9 { Offset 1, 1 }".to_vec()),
        ("UMAPINFO", b"map MAP01 { levelname = \"a\" skytexture = \"STEP\" next = \"MAP01\" }".to_vec()),
        ("ANIMATED", b"\x01SW2A\0\0\0\0\0WALL\0\0\0\0\0\x08\0\0\0\xff".to_vec()),
    ];
    for lumps in [edited(&map, &edits), [texts, with_switch(0x6000).binary(false, 0)].concat()] {
        survives_mutation("mutant.wad", &pack("PWAD", &lumps), 600, |path| {
            load::Options::new().scene(&[&*base, path])
        });
    }
}
