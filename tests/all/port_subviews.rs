//! ZDoom's sky rooms, horizon lines, portals in floors and ceilings, and one-way line portals.
//!
//! In a corridor, line `3 n + 2` is the opening into room `n`, and the last line is the far wall.

use finesine::play::Walker;
use finesine::{Camera, Scene};

use crate::port_maps::{assert_kernels_agree, zdoom};
use crate::support::{assert_mentions, colour_at, draw, walk};
use crate::wad_builder::*;

/// The palette indices of the flats of the far room, and of the room between.
const FAR: u8 = 71;
const BETWEEN: u8 = 72;

const SHUT: Room = Room { ceiling: 0, edge: "WALL", flats: ["NUKAGE2"; 2], ..ROOM };
const OPEN_AIR: Room = Room { flats: ["F_SKY1"; 2], ..ROOM };

/// The first room, a shut one, and a far one whose middle is at x = 320.
fn apart(first: Room, far_heights: [i32; 2], things: &[[i32; 4]]) -> Corridor {
    let [floor, ceiling] = far_heights;
    let mut map = Corridor::new(&[first, SHUT, Room { floor, ceiling, flats: ["NUKAGE1"; 2], ..ROOM }]);
    map.things.extend(things);
    map
}

/// What shows steeply above and steeply below the west end of the first room.
fn above_and_below(scene: &Scene) -> [u8; 2] {
    [70.0, -70.0].map(|pitch| {
        let mut camera = Camera::new([20.0, 64.0, 64.0], 0.0);
        camera.pitch = pitch;
        colour_at(&draw(scene, &camera), 80, 50) as u8
    })
}

#[test]
fn a_viewpoint_with_no_id_serves_every_sky_and_a_picker_chooses_for_its_sector() {
    let map = apart(OPEN_AIR, [0, 128], &[[320, 64, 0, 9080], [30, 30, 0, 9081]]);
    let shown = |viewpoint: &str, picker: &str| {
        let viewpoint = format!("height = 64; {viewpoint}");
        above_and_below(&zdoom(&map, &[("thing", 1, &viewpoint), ("thing", 2, picker)]))
    };
    assert_eq!(shown("", "arg1 = 3;"), [FAR, FAR]);
    assert_eq!(shown("", ""), [SKY, SKY]);
    assert_eq!(shown("", "arg1 = 1;"), [SKY, FAR]);
    assert_eq!(shown("id = 5;", "arg1 = 3;"), [SKY, SKY]);
    assert_eq!(shown("id = 5;", "arg0 = 5;"), [FAR, FAR]);
    assert_eq!(shown("id = 5;", "arg0 = 5; arg1 = 1;"), [FAR, SKY]);
    assert_eq!(shown("id = 5;", "arg0 = 5; arg1 = 2;"), [SKY, FAR]);

    let unknown_id = over_base(&edited(&map, &[("thing", 2, "arg0 = 6;")])).unwrap();
    assert_mentions(&unknown_id.warnings()[0], &["9081"]);
}

#[test]
fn light_diminishes_in_a_sky_room_only_if_its_viewpoint_says_so() {
    let map = apart(OPEN_AIR, [0, 128], &[[320, 64, 0, 9080]]);
    // Any colour puts the whole scene into true colour.
    for colour in ["", "lightcolor = 0xff8080;"] {
        let shade = |viewpoint: &str| {
            let edits = [("thing", 1, viewpoint), ("sector", 1, colour), ("sector", 2, "lightlevel = 160;")];
            let mut lumps = edited(&map, &edits);
            // Every colour becomes the number of its shade.
            lumps.push(("COLORMAP", (0..34).flat_map(|shade| [shade; 256]).collect()));
            let scene = over_base(&lumps).unwrap();
            assert_kernels_agree(&scene);
            above_and_below(&scene)[0]
        };
        assert_eq!(shade("height = 64;"), 20);
        assert_eq!(shade("height = 64; arg0 = 32;"), 0);
    }
}

#[test]
fn a_horizon_line_has_no_wall() {
    let map = Corridor::new(&[ROOM; 2]);
    assert_eq!(down_the_middle(&zdoom(&map, &[("linedef", 6, "special = 9;")])), [ROOF, FLOOR]);
    // An opening that is a horizon hides what is behind it.
    let map = Corridor::new(&[ROOM, Room { floor: 20, ..ROOM }]);
    assert_eq!(down_the_middle(&zdoom(&map, &[("linedef", 5, "special = 9;")])), [ROOF, FLOOR]);
}

/// The first room with a portal, whose two lines are the north walls of that room and of the far one.
fn with_portal(far_heights: [i32; 2], arguments: &str, more: &[(&str, usize, &str)]) -> Lumps {
    let near_end = format!("special = 57; arg0 = 7; {arguments}");
    let far_end = format!("{near_end} arg3 = 1;");
    let ends = [("linedef", 1, near_end.as_str()), ("linedef", 6, &far_end)];
    edited(&apart(ROOM, far_heights, &[]), &[&ends, more].concat())
}

#[test]
fn two_lines_make_a_portal_in_a_floor_or_a_ceiling() {
    let shown = |far_heights, arguments| {
        let scene = over_base(&with_portal(far_heights, arguments, &[("sector", 0, "id = 7;")])).unwrap();
        assert_kernels_agree(&scene);
        (above_and_below(&scene), scene.warnings().len())
    };
    assert_eq!(shown([-64, 0], ""), ([ROOF, FAR], 0));
    assert_eq!(shown([128, 192], "arg2 = 1;"), ([FAR, FLOOR], 0));
    assert_eq!(shown([-64, 192], "arg2 = 2;"), ([FAR, FAR], 0));
    assert_eq!(shown([-64, 0], "arg4 = 255;"), ([ROOF, FLOOR], 0));
    let ([_, blended], _) = shown([-64, 0], "arg4 = 128;");
    assert!(blended.abs_diff(FLOOR.midpoint(FAR)) <= 1, "{blended}");

    // A linked portal shows, but the way through it is left out. A fixed plane is left out altogether.
    assert_eq!(shown([-64, 0], "arg1 = 6;"), ([ROOF, FAR], 1));
    assert_eq!(shown([-64, 0], "arg1 = 3;"), ([ROOF, FLOOR], 1));
}

#[test]
fn a_portal_is_copied_to_other_sectors() {
    for (copy, expected) in [("", FAR), ("arg0 = 8;", FAR), ("arg2 = 3;", FAR), ("arg2 = 1;", FLOOR)] {
        let copy = format!("special = 57; arg1 = 1; arg3 = 7; {copy}");
        let lumps = with_portal([-64, 0], "", &[("sector", 0, "id = 8;"), ("linedef", 2, &copy)]);
        assert_eq!(above_and_below(&over_base(&lumps).unwrap())[1], expected, "{copy}");
    }
}

#[test]
fn a_portal_shows_a_sky_room_in_flats_that_are_not_sky_and_on_walls() {
    let map = apart(ROOM, [0, 128], &[[320, 64, 0, 9083]]);
    let edits = [
        ("thing", 1, "height = 64;"),
        ("sector", 0, "id = 7;"),
        ("linedef", 6, "special = 57; arg0 = 7; arg1 = 2; arg2 = 1;"),
        ("linedef", 0, "special = 57; arg1 = 5; arg3 = 7;"),
    ];
    let scene = zdoom(&map, &edits);
    assert_eq!(above_and_below(&scene), [FAR, FLOOR]);
    let westwards = draw(&scene, &Camera::new([64.0, 64.0, 41.0], 180.0));
    assert_eq!(westwards.depth(80, 50), Some(f32::INFINITY));
    assert_eq!(colour_at(&westwards, 80, 50) as u8, STEP);
}

#[test]
fn two_things_stack_their_sectors() {
    let map = apart(ROOM, [-64, 0], &[[64, 64, 0, 9077], [320, 64, 0, 9078]]);
    let scene = zdoom(&map, &[("thing", 1, "id = 3;"), ("thing", 2, "id = 3;")]);
    assert_eq!(above_and_below(&scene), [ROOF, FAR]);
    let upwards = scene.cast([320.0, 64.0, -30.0], [0.0, 0.0, 1.0]).unwrap();
    assert_eq!(upwards.position.map(f32::round), [64.0, 64.0, 128.0]);

    let unpaired = over_base(&edited(&map, &[("thing", 1, "id = 3;")])).unwrap();
    assert_mentions(&unpaired.warnings()[0], &["9077", "9078"]);
}

#[test]
fn a_line_portal_needs_none_that_leads_back() {
    // The far wall leads out of the first room's west wall, whose floor is 16 lower and whose ceiling is 32 higher.
    let map = Corridor::new(&[Room { floor: -16, ceiling: 160, ..ROOM }, ROOM]);
    let with = |arguments: &str| {
        let portal = format!("special = 156; arg0 = 2; {arguments}");
        zdoom(&map, &[("linedef", 0, "id = 2;"), ("linedef", 6, &portal)])
    };
    for (anchor, rise) in [("", 0.0), ("arg3 = 1;", -16.0), ("arg3 = 2;", 32.0)] {
        let hit = with(anchor).cast([200.0, 10.0, 60.0], [1.0, 1.0, 0.0]).unwrap();
        assert_eq!(hit.position.map(f32::round), [62.0, 128.0, 60.0 + rise], "{anchor}");
    }
    let scene = with("");
    assert_eq!(scene.cast([200.0, 64.0, 60.0], [-1.0, 0.0, 0.0]).unwrap().distance.round(), 200.0);
    assert!(draw(&scene, &Camera::new([200.0, 64.0, 60.0], 0.0)).depth(80, 50).unwrap() > 1000.0);

    // Only sight passes through the first type.
    for (kind, places) in [("", 239.0..241.0), ("arg2 = 1;", 16.0..200.0)] {
        let mut scene = with(kind);
        let mut walker = Walker::new(&scene, Camera::new([220.0, 64.0, 41.0], 0.0));
        walk(&mut walker, &mut scene, 1.0, 0.6);
        let [x, ..] = walker.camera().position;
        assert!(places.contains(&x), "{x} with {kind:?}");
    }
}

#[test]
fn the_exit_of_a_one_way_portal_may_be_an_opening_and_stays_one() {
    // The first room's west wall leads out of the opening into the last room, towards the west.
    let map = Corridor::new(&[ROOM, Room { flats: ["NUKAGE2"; 2], ..ROOM }, ROOM]);
    let edits = [("linedef", 0, "special = 156; arg0 = 2; arg2 = 1;"), ("linedef", 8, "id = 2;")];
    let mut scene = zdoom(&map, &edits);
    assert_eq!(colour_at(&draw(&scene, &Camera::new([20.0, 64.0, 41.0], 180.0)), 80, 95) as u8, BETWEEN);

    let mut walker = Walker::new(&scene, Camera::new([30.0, 64.0, 41.0], 180.0));
    walk(&mut walker, &mut scene, 1.0, 0.5);
    assert!((128.0..256.0).contains(&walker.camera().position[0]), "{:?}", walker.camera());
    walk(&mut walker, &mut scene, -1.0, 3.0);
    assert_eq!(walker.camera().position[0].round(), 368.0);
}
