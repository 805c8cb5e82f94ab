//! WADs as they come, and Doom's rules for drawing them.

use finesine::play::{Controls, Walker};
use finesine::{Camera, Prop, Scene, Volume, load};

use crate::support::{Folder, assert_mentions, colour_at, draw, load_text, survives_mutation, walk};
use crate::wad_builder::*;

fn stepped() -> Corridor {
    let mut map = Corridor::new(&[ROOM, ROOM, Room { floor: 16, ceiling: 96, ..ROOM }]);
    map.things.push([200, 90, 180, 3004]);
    map
}

#[test]
fn a_column_shows_its_pieces_in_order() {
    assert_eq!(down_the_middle(&stepped().scene()), [ROOF, STEP, ROOF, WALL, FLOOR, STEP, FLOOR]);
}

#[test]
fn flats_bleed_through_missing_textures() {
    let map = Corridor::new(&[ROOM, ROOM, Room { floor: 16, ceiling: 96, edge: "-", ..ROOM }]);
    assert_eq!(down_the_middle(&map.scene()), [ROOF, WALL, FLOOR]);
}

#[test]
fn there_is_no_wall_between_two_skies() {
    let open = Room { flats: ["FLOOR", "F_SKY1"], ..ROOM };
    let scene = Corridor::new(&[open, open, Room { ceiling: 64, ..open }]).scene();
    assert_eq!(down_the_middle(&scene), [SKY, WALL, FLOOR]);
    assert_eq!(draw(&scene, &scene.start()).depth(80, 0), Some(f32::INFINITY));
}

#[test]
fn every_map_format_gives_the_same_picture() {
    let map = stepped();
    let picture = |scene: Scene| draw(&scene, &scene.start()).pixels().to_vec();

    let mut untidy = map.binary(false, 0);
    untidy.insert(3, ("NOTES", b"by an editor".to_vec()));
    untidy.push(("NODES", Vec::new()));
    untidy.insert(1, ("EXTRA", vec![1]));
    let mut padded = map.binary(false, 0);
    for (_, bytes) in &mut padded[1..] {
        bytes.extend([7; 3]);
    }
    let respelt = Corridor { wall: "wall\0OLD", ..stepped() }.binary(false, 0);

    for (form, lumps) in [
        ("Hexen", map.binary(true, 0)),
        ("UDMF", map.udmf()),
        ("many sides", map.binary(false, 40_000)),
        ("untidy", untidy),
        ("respelt", respelt),
        ("spare bytes", padded),
    ] {
        let scene = over_base(&lumps).unwrap();
        assert!(scene.warnings().is_empty(), "{form}: {:?}", scene.warnings());
        assert_eq!(scene.map_name(), Some("MAP01"), "{form}");
        assert_eq!(picture(scene), picture(map.scene()), "{form}");
    }
}

#[test]
fn a_sprite_shows_the_side_that_faces_the_eye() {
    for (degrees, side) in [(180, 0), (135, 1), (90, 2), (45, 3), (0, 4), (315, 3), (270, 2), (225, 1)] {
        let mut map = Corridor::new(&[ROOM, ROOM]);
        map.things.push([192, 64, degrees, 3004]);
        assert_eq!(down_the_middle(&map.scene()), [ROOF, WALL, ZOMBIE + side, FLOOR], "facing {degrees}");
    }
}

#[test]
fn things_hang_and_are_hidden_by_ledges_and_props() {
    let mut map = Corridor::new(&[ROOM, ROOM]);
    map.things.push([224, 64, 0, 53]);
    assert_eq!(down_the_middle(&map.scene()), [ROOF, 110, WALL, FLOOR]);

    let mut map = Corridor::new(&[ROOM, Room { floor: 100, ..ROOM }, ROOM]);
    map.things.push([320, 64, 180, 3004]);
    assert!(!down_the_middle(&map.scene()).contains(&ZOMBIE));

    map.rooms[1].floor = 0;
    for (x, shows) in [(250.0, false), (360.0, true)] {
        let mut scene = map.scene();
        let block = scene.add_model(Volume::from_fn([8, 60, 70], |_| 1).unwrap().into());
        scene.set_ambient(1.0);
        scene.add_prop(Prop::new(block, [x, 64.0, 0.0]));
        assert_eq!(down_the_middle(&scene).contains(&ZOMBIE), shows, "with a block at {x}");
    }
}

#[test]
fn a_patch_wad_adds_tall_textures_and_flats_between_mixed_markers() {
    let tall = Room { ceiling: 400, flats: ["MINE", "ROOF"], ..ROOM };
    let mut lumps = Corridor { wall: "TALL", ..Corridor::new(&[tall; 7]) }.binary(false, 0);
    lumps.extend(textures("TEXTURE2", &[("TALL", 3, 400)]));
    // The third post's top does not go down, so it counts from the second's.
    lumps.extend([
        ("TALL", patch(3, 400, &[[0, 200, 81], [200, 100, 82], [100, 100, 83]])),
        ("FF_START", vec![]),
        ("MINE", vec![84; 4096]),
        ("F_END", vec![]),
    ]);
    assert_eq!(down_the_middle(&over_base(&lumps).unwrap()), [ROOF, 81, 82, 83, 84]);
}

fn with_composite(patches: &[(&str, i32)]) -> Scene {
    let mut lumps = Corridor { wall: "MINE", ..Corridor::new(&[ROOM; 3]) }.binary(false, 0);
    lumps.extend(composite(patches));
    lumps.extend([
        ("FULL", patch(8, 128, &[[0, 64, 81], [64, 64, 82]])),
        ("POSTS", patch(8, 64, &[[0, 32, 83], [32, 32, 84]])),
        ("EMPTY", Vec::new()),
        ("CUT", patch(8, 64, &[[0, 64, 85]])[..50].to_vec()),
    ]);
    over_base(&lumps).unwrap()
}

#[test]
fn patches_are_placed_by_dooms_two_rules() {
    assert_eq!(down_the_middle(&with_composite(&[("FULL", 80)])), [ROOF, 81, 82, FLOOR]);
    assert_eq!(
        down_the_middle(&with_composite(&[("FULL", 0), ("POSTS", 16)])),
        [ROOF, 81, 83, 84, 82, FLOOR]
    );
    // The first post is wholly above the top, and 16 rows of the second are left.
    assert_eq!(down_the_middle(&with_composite(&[("FULL", 0), ("POSTS", -48)])), [ROOF, 84, 81, 82, FLOOR]);
}

#[test]
fn a_missing_empty_or_damaged_patch_is_a_warning_and_leaves_the_rest() {
    for name in ["ABSENT", "EMPTY", "CUT"] {
        let scene = with_composite(&[("FULL", 0), (name, 0)]);
        assert_eq!(down_the_middle(&scene), [ROOF, 81, 82, FLOOR]);
        assert_mentions(&scene.warnings()[0], &["patch.wad", name]);
    }
    let empty = ["PLAYPAL", "COLORMAP", "PNAMES", "TEXTURE2"].map(|name| (name, Vec::new()));
    let scene = over_base(&[stepped().binary(false, 0), empty.to_vec()].concat()).unwrap();
    assert_eq!(down_the_middle(&scene), down_the_middle(&stepped().scene()));
}

#[test]
fn the_later_patch_wad_wins_whatever_it_holds_and_wherever_the_base_is_named() {
    let folder = Folder::new();
    let floor = |index| vec![("F_START", vec![]), ("FLOOR", vec![index; 4096]), ("F_END", vec![])];
    let map = Corridor::new(&[ROOM; 2]).binary(false, 0);
    let first = folder.write("first.wad", pack("PWAD", &[map, floor(91)].concat()));
    let second = folder.write("second.wad", pack("PWAD", &[colours(), art(), floor(92)].concat()));
    let base = folder.write("base.wad", pack("IWAD", &base()));
    for (paths, index) in
        [([&base, &first, &second], 92), ([&first, &second, &base], 92), ([&second, &base, &first], 91)]
    {
        assert_eq!(down_the_middle(&load::Options::new().scene(&paths).unwrap()), [ROOF, WALL, index]);
    }
}

#[test]
fn the_eye_stays_under_a_low_ceiling() {
    let mut scene = Corridor::new(&[Room { floor: 8, ceiling: 38, ..ROOM }]).scene();
    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 0.5);
    let text_scene = load_text(
        "a.toml",
        "format = 1\nstart.at = [9, 9]\n[[room]]\noutline = [[0, 0], [99, 0], [0, 99]]\nceiling = 38",
    );
    assert_eq!(
        [scene.start(), walker.camera(), text_scene.unwrap().start()].map(|camera| camera.position[2]),
        [34.0; 3]
    );
}

#[test]
fn flats_animate_once_time_runs() {
    let mut scene = Corridor::new(&[Room { flats: ["NUKAGE2", "ROOF"], ..ROOM }; 2]).scene();
    let mut walker = Walker::new(&scene, scene.start());
    for expected in [72, 73, 71] {
        assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 99), grey(expected));
        walk(&mut walker, &mut scene, 0.0, 0.25);
    }
}

#[test]
fn a_wall_scrolls_by_a_texel_a_tic() {
    let mut lumps =
        Corridor::new(&[ROOM, Room { floor: 64, trigger: [48, 0], edge: "STRIPE", ..ROOM }]).binary(false, 0);
    // The patch covers only the left half of the texture, and the rest is index 0.
    lumps.extend(textures("TEXTURE2", &[("STRIPE", 16, 64)]));
    lumps.push(("STRIPE", patch(8, 64, &[[0, 64, 90]])));
    let mut scene = over_base(&lumps).unwrap();
    let mut walker = Walker::new(&scene, scene.start());
    for expected in [90, 0, 90] {
        assert_eq!(colour_at(&draw(&scene, &scene.start()), 84, 60), grey(expected));
        walker.step(&mut scene, &Controls::default(), 8.0 / 35.0);
    }
}

#[test]
fn what_is_left_out_is_counted_in_one_warning() {
    let mut map = stepped();
    map.things.push([200, 30, 0, 9999]);
    let lumps = edited(
        &map,
        &[
            ("sector", 0, "desaturation = 0.5;"),
            ("sector", 1, "desaturation = 0.0;"),
            ("linedef", 1, "special = 80;"),
            ("linedef", 2, "special = 80;"),
        ],
    );
    let scene = over_base(&[lumps, vec![("DEHACKED", vec![1])]].concat()).unwrap();
    assert_eq!(scene.warnings().len(), 1);
    assert_mentions(
        &scene.warnings()[0],
        &[
            "2 of its line specials (80)",
            "1 of its things (9999)",
            "1 of its properties (desaturation)",
            "DEHACKED",
        ],
    );
}

#[test]
fn what_is_missing_is_one_warning_each() {
    const LINE_SIZE: usize = 14;
    const BACK_SIDE_OFFSET: usize = 12;

    let sectors = [Room { flats: ["NOFLAT", "ROOF"], ..ROOM }; 3];
    let mut map = Corridor { wall: "NOSUCH", things: Vec::new(), ..Corridor::new(&sectors) }.binary(false, 0);
    let line = &mut lump_mut(&mut map, "LINEDEFS")[5 * LINE_SIZE..][..LINE_SIZE];
    line[BACK_SIDE_OFFSET..].copy_from_slice(&words(&[999]));

    let scene = over_base(&map).unwrap();
    assert_eq!(scene.warnings().len(), 3);
    assert_mentions(
        &scene.warnings().join("\n"),
        &["patch.wad: MAP01", "texture NOSUCH", "flat NOFLAT", "line 5 names side 999"],
    );
    assert!(!Walker::new(&scene, scene.start()).is_flying(), "with no start, the camera stands inside");
}

#[test]
fn errors_name_the_file_the_lump_and_the_remedy() {
    let mut map = stepped().binary(false, 0);
    assert_mentions(
        &load_text("alone.wad", pack("PWAD", &map)).unwrap_err(),
        &["alone.wad", "needs a base WAD", "finesine freedoom2.wad"],
    );
    let folder = Folder::new();
    let whole = folder.write("whole.wad", pack("IWAD", &[base(), map.clone()].concat()));
    assert_mentions(
        &load::Options::new().map("e9m9").scene(&[whole]).unwrap_err().to_string(),
        &["no map E9M9", "the maps are MAP01"],
    );
    map.retain(|(name, _)| *name != "SECTORS");
    assert_mentions(&over_base(&map).unwrap_err(), &["patch.wad", "no SECTORS lump"]);
    let broken =
        vec![("MAP01", Vec::new()), ("TEXTMAP", b"namespace = \"doom\";\nvertex { x = 1 }".to_vec())];
    assert_mentions(&over_base(&broken).unwrap_err(), &["patch.wad", "TEXTMAP", "line 2", "expected `;`"]);
}

#[test]
fn a_camera_on_a_line_on_a_vertex_or_far_outside_draws_without_gaps() {
    let scene = stepped().scene();
    for ([x, y], yaw) in [
        ([128.0, 64.0], 0.0),
        ([128.0, 64.0], 90.0),
        ([0.0, 0.0], 45.0),
        ([64.0, 127.99], 0.0),
        ([64.0, 0.01], 270.0),
    ] {
        let frame = draw(&scene, &Camera::new([x, y, 41.0], yaw));
        assert!(!frame.pixels().contains(&0), "a gap from {x}, {y}");
    }
    assert!(draw(&scene, &Camera::new([-200.0, 64.0, 41.0], 0.0)).pixels().contains(&grey(WALL)));
    assert!(draw(&scene, &Camera::new([1e9, -1e9, 1e9], 0.0)).pixels().iter().all(|&pixel| pixel == 0));
}

#[test]
fn mutated_wads_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    for map in [stepped().binary(false, 0), [art(), stepped().binary(true, 0)].concat(), stepped().udmf()] {
        survives_mutation("mutant.wad", &pack("PWAD", &map), 500, |path| {
            load::Options::new().scene(&[&*base, path])
        });
    }
}
