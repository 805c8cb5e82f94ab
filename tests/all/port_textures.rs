//! The text lumps in which source ports define textures and their animations, and the folders that they may be in.

use std::collections::BTreeSet;
use std::io::Cursor;

use finesine::load::{self, Bundle};
use finesine::play::{self, Walker};
use finesine::{Camera, Scene};

use crate::port_archives::{png, zipped};
use crate::support::{Folder, assert_mentions, colour_at, draw, press, survives_mutation};
use crate::wad_builder::*;

/// The path and the bytes of each file of an archive.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn file(path: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (path.into(), bytes.into())
}

/// A picture file whose greys are a function of x and y.
pub fn picture(size: [u32; 2], format: image::ImageFormat, grey_at: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let picture = image::RgbImage::from_fn(size[0], size[1], |x, y| [grey_at(x, y); 3].into());
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A square PNG whose quarters are `first` and the next grey above, and the two after those below.
pub fn quarters(side: u32, first: u8) -> Vec<u8> {
    picture([side; 2], image::ImageFormat::Png, |x, y| first + (2 * x / side + 2 * (2 * y / side)) as u8)
}

/// Loads a pk3 that has a map and some files.
pub fn load_mod(map: &Lumps, files: &Files) -> Scene {
    let files = [vec![file("maps/map01.wad", pack("PWAD", map))], files.clone()].concat();
    let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("mod.pk3", zipped(&files));
    load::Options::new().scene_from(&bundle, &["base.wad", "mod.pk3"]).unwrap()
}

fn room_with(wall: &'static str) -> Corridor {
    Corridor { wall, ..Corridor::new(&[ROOM]) }
}

/// What the far wall shows in the four quarters of a square of 16 units, row by row.
fn on_the_wall(scene: &Scene) -> [u8; 4] {
    // From here, a pixel of that wall is one unit. Its left end is at column 16, and row 50 is 80 units under its top.
    let frame = draw(scene, &Camera::new([48.0, 64.0, 48.0], 0.0));
    [[20, 54], [28, 54], [20, 62], [28, 62]].map(|[x, y]| colour_at(&frame, x, y) as u8)
}

/// What the wall `MINE` shows, in a mod that loads with no warning.
#[track_caller]
fn mine_with(files: &Files) -> [u8; 4] {
    let scene = load_mod(&room_with("MINE").udmf(), files);
    assert_eq!(scene.warnings(), [""; 0]);
    on_the_wall(&scene)
}

/// The textures `A` to `D`, which are the greys 1 to 4, and an `ANIMDEFS`.
fn animated_files(anim_defs: impl Into<Vec<u8>>) -> Files {
    let mut files = vec![file("animdefs.txt", anim_defs)];
    for (name, grey) in ["a", "b", "c", "d"].into_iter().zip(1..) {
        files.push(file(&format!("textures/{name}.png"), png(16, [grey; 2], 255)));
    }
    files
}

/// What the far wall shows in the middle of each tic, from the first.
fn tic_by_tic(mut scene: Scene, count: usize) -> Vec<u8> {
    play::advance(&mut scene, 0.5 / 35.0, None);
    let mut greys = Vec::new();
    for _ in 0..count {
        greys.push(on_the_wall(&scene)[0]);
        play::advance(&mut scene, 1.0 / 35.0, None);
    }
    greys
}

#[test]
fn animdefs_has_lists_and_ranges_that_go_forward_backward_and_to_and_fro() {
    for (wall, text, expected) in [
        ("A", "texture A pic A tics 1 pic D tics 3 pic b tics 2", [1, 4, 4, 4, 2, 2, 1, 4]),
        ("D", "texture A pic A tics 1 pic D tics 3", [4; 8]),
        ("B", "Flat optional b allowdecals PIC 2 TICS 1.5 pic 1 tics 1", [3, 3, 2, 3, 2, 3, 3, 2]),
        ("A", "texture A pic C tics 2 pic D tics 1", [3, 3, 4, 3, 3, 4, 3, 3]),
        ("B", "texture A range C tics 2", [2, 2, 3, 3, 1, 1, 2, 2]),
        ("A", "texture A range 4 tics 1 oscillate", [1, 2, 3, 4, 3, 2, 1, 2]),
        ("C", "texture C range A tics 1", [3, 2, 1, 3, 2, 1, 3, 2]),
        ("A", "texture A range D tics 1 ; it's \"old\ntexture A range B tics 1", [1, 2, 1, 2, 1, 2, 1, 2]),
        ("A", "texture optional A pic A tics 1 pic GONE tics 1 flat GONE range LOST tics 1", [1; 8]),
        ("NUKAGE1", "", [71; 8]),
        ("NUKAGE1", "flat NUKAGE1 range NUKAGE2 tics 3", [71, 71, 71, 72, 72, 72, 71, 71]),
    ] {
        let scene = load_mod(&room_with(wall).udmf(), &animated_files(text));
        assert_eq!(scene.warnings(), [""; 0], "{text}");
        assert_eq!(tic_by_tic(scene, 8), expected, "{text}");
    }
}

#[test]
fn a_flat_is_animated_on_a_wall_and_so_is_a_texture_that_is_upside_down() {
    let flat_on_wall = load_mod(&room_with("NUKAGE1").udmf(), &Vec::new());
    assert_eq!(tic_by_tic(flat_on_wall, 9)[7..], [71, 72]);

    let map = edited(&room_with("A"), &[("sidedef", 3, "scaley_mid = -1;")]);
    let mut files = animated_files("texture A pic A tics 1 pic E tics 1");
    files.push(file("textures/e.png", quarters(16, 5)));
    assert_eq!(tic_by_tic(load_mod(&map, &files), 3), [1, 7, 1]);
}

#[test]
fn random_durations_and_orders_vary_within_their_bounds() {
    let runs_of = |text| {
        let greys = tic_by_tic(load_mod(&room_with("A").udmf(), &animated_files(text)), 60);
        greys.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect::<Vec<_>>()
    };
    let mut runs = runs_of("texture A range B rand 2 6");
    runs.pop();
    let lengths: BTreeSet<usize> = runs.iter().map(|&(_, length)| length).collect();
    assert!(lengths.len() > 2 && lengths.iter().all(|length| (2..=6).contains(length)), "{runs:?}");

    let runs = runs_of("texture A range D tics 1 random");
    let changes: BTreeSet<_> = runs.windows(2).map(|pair| [pair[0].0, pair[1].0]).collect();
    assert!(changes.len() > 6, "{runs:?}");
}

#[test]
fn a_switch_of_animdefs_goes_to_its_last_frame_which_may_be_animated() {
    let map = Corridor::new(&[
        ROOM,
        Room { floor: 64, trigger: [23, 1], edge: "A", ..ROOM },
        Room { tag: 1, floor: 70, ..ROOM },
    ]);
    let text = "switch doom 2 A on sound switches/big pic B tics 2 pic C tics 0 off pic A tics 0
        texture C pic D tics 5 pic D tics 5";
    let mut scene = load_mod(&map.binary(false, 0), &animated_files(text));
    assert_mentions(&scene.warnings()[0], &["left out", "frames of a switch"]);
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 50), grey(1));
    press(&mut Walker::new(&scene, Camera::new([100.0, 64.0, 41.0], 0.0)), &mut scene);
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 50), grey(4));
}

#[test]
fn effects_that_are_not_drawn_are_skipped_and_counted_where_the_map_has_them() {
    let text = "warp2 flat FLOOR 0.5 allowdecals  warp texture UNUSED  cameratexture ROOF 64 64 fit 32 32
        animateddoor A opensound a/b pic A pic B  skyoffset SKY9 -8  texture A range B tics 1";
    let mut files = animated_files(text);
    files.push(file(
        "textures.txt",
        "Texture B, 16, 16 { Patch B, 0, 0 { Style Add Alpha 0.5 Blend \"red\" } }",
    ));
    files.push(file("gldefs", "pointlight GLOW { color 1 1 1 } object Lamp { frame A { light GLOW } }"));
    let scene = load_mod(&room_with("A").udmf(), &files);
    let [warning] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
    assert_mentions(warning, &["3 of its texture effects (animateddoor, cameratexture, warp2)"]);
    assert_mentions(
        warning,
        &["2 of its patch properties (blend, style)", "1 of its GLDEFS entries (object)"],
    );
    assert_eq!(tic_by_tic(scene, 2), [1, 2]);
}

#[test]
fn a_fault_in_animdefs_is_a_warning_and_what_came_before_it_counts() {
    for (fault, cause) in [
        ("texture C pic D", "line 2: expected `tics` or `rand`"),
        ("texture C pic D tics nan", "line 2: expected a number"),
        ("texture C range D tics 1 pic A tics 1", "more frames than its `range`"),
        ("switch C off pic D tics 0", "has no `on`"),
        ("textrue C", "found `textrue`"),
        ("flat FLOOR pic 9999 tics 1", "frames of the animation FLOOR are missing"),
        ("flat FLOOR pic GONE tics -5 pic ROOF rand 1e300 0", "GONE is missing"),
        ("#include gone/file.txt", "includes gone/file.txt, which is missing"),
    ] {
        let files = animated_files(format!("texture A range B tics 1\n{fault}"));
        let scene = load_mod(&room_with("A").udmf(), &files);
        assert_mentions(&scene.warnings()[0], &["mod.pk3", cause]);
        assert_eq!(tic_by_tic(scene, 2), [1, 2], "{fault}");
    }
    let endless = format!("texture A {}", "pic B tics 1 ".repeat(200_001));
    let scene = load_mod(&room_with("A").udmf(), &animated_files(endless));
    assert_mentions(&scene.warnings()[0], &["limit of 200,000 frames"]);
}

#[test]
fn text_lumps_are_read_in_any_encoding_letter_case_and_line_ending() {
    let texts = [
        ("mapinfo", "; Café\ninclude \"parts/info.txt\"\n"),
        ("parts/info.txt", "map map01 \"x\" // Café\n{\nsky1 = \"box\", 0\n}"),
        ("gldefs", "// Café\nskybox box fliptop\n{\ntextures/d.png\nb\nb\n}\n"),
        ("textures.txt", "/* Café */\ntexture mine, 16, 16\n{\npatch b, 0, 0\n}\n"),
        ("animdefs", "; Café\ntexture mine\n\tpic mine tics 1\n\tpic c tics 1\n"),
    ];
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.to_uppercase().into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("{text}\r\n\u{1a}").into(),
    ];
    let map = Corridor { wall: "MINE", ..Corridor::new(&[Room { flats: ["FLOOR", "F_SKY1"], ..ROOM }]) };
    for (number, save) in savers.into_iter().enumerate() {
        let mut files = animated_files("");
        files.extend(texts.map(|(path, text)| file(path, save(text))));
        let scene = load_mod(&map.udmf(), &files);
        assert_eq!(scene.warnings(), [""; 0], "{number}");
        assert_eq!(colour_at(&draw(&scene, &Camera::new([8.0, 64.0, 120.0], 0.0)), 80, 5), grey(4));
        assert_eq!(tic_by_tic(scene, 2), [2, 3], "{number}");
    }
}

#[test]
fn a_texture_can_be_made_of_others_in_any_order_and_in_any_file() {
    let with_text = |text: &str| {
        vec![
            file("patches/art.png", quarters(16, 1)),
            file("textures.txt", text),
            file("defs/one.txt", "#include \"Defs\\Two.txt\" #include textures.txt"),
            file(
                "defs/two.txt",
                "#include \"defs/one.txt\" Graphic INNER, 16, 16 { Patch ART, 0, 0 { FlipX } }",
            ),
        ]
    };
    for (text, expected) in [
        (
            "Texture MINE, 16, 16 { Patch LATER, 0, 0 { FlipY } } Flat LATER, 16, 16 { Patch ART, 0, 0 }",
            [3, 4, 1, 2],
        ),
        ("#include \"defs/one.txt\" Texture MINE, 16, 16 { Patch INNER, 0, 0 }", [2, 1, 4, 3]),
        (
            "Texture MINE, 16, 16 { Patch ART, 0, 0 } Texture MINE, 16, 16 { Patch MINE, 0, 0 { Rotate 90 } }",
            [3, 1, 4, 2],
        ),
        (
            "Texture WALL, 16, 16 { Patch ART, 0, 0 } Texture MINE, 16, 16 { Patch ART, 0, 0 Patch WALL, 3, 80 { UseOffsets } }",
            [1, 2, WALL, 4],
        ),
    ] {
        assert_eq!(mine_with(&with_text(text)), expected, "{text}");
    }
}

#[test]
fn textures_and_files_that_nest_in_a_loop_or_too_deep_are_a_warning() {
    let chain = |link: fn(usize) -> String| (0..5000).map(link).collect::<String>();
    let deep = chain(|n| format!("Texture T{n}, 4, 4 {{ Patch T{0}, 0, 0 Patch T{0}, 1, 1 }}\n", n + 1));
    let included: Files = (0..40).map(|n| file(&format!("d/{n}"), format!("#include d/{}", n + 1))).collect();
    for (text, cause) in [
        ("Texture T0, 4, 4 { Patch T1, 0, 0 } Texture T1, 4, 4 { Patch T0, 0, 0 }", "patch T0 is missing"),
        (&deep, "limit of 32 textures deep"),
        ("#include d/0", "limit of 32 files deep"),
    ] {
        let scene =
            load_mod(&room_with("T0").udmf(), &[vec![file("textures", text)], included.clone()].concat());
        assert_mentions(&scene.warnings()[0], &["mod.pk3", cause]);
    }
}

#[test]
fn a_negative_scale_flips_a_texture() {
    for (scales, fields, expected) in [
        ("", "scaley_mid = -1;", [3, 4, 1, 2]),
        ("", "scalex_mid = -1; scaley_mid = -1;", [4, 3, 2, 1]),
        ("XScale -1", "", [2, 1, 4, 3]),
        ("YScale -1", "", [3, 4, 1, 2]),
        ("YScale -1", "scaley_mid = -1;", [1, 2, 3, 4]),
    ] {
        let text = format!("Texture MINE, 16, 16 {{ {scales} Patch ART, 0, 0 }}");
        let files = vec![file("patches/art.png", quarters(16, 1)), file("textures", text)];
        let scene = load_mod(&edited(&room_with("MINE"), &[("sidedef", 3, fields)]), &files);
        assert_eq!(on_the_wall(&scene), expected, "{scales} {fields}");
    }
}

#[test]
fn a_mirrored_texture_starts_at_the_right_end_of_its_wall() {
    let columns = picture([50, 128], image::ImageFormat::Png, |x, _| 100 + x as u8);
    let files = vec![file("textures/mine.png", columns)];
    let fields = "texturemiddle = \"MINE\"; scalex_mid = -1; offsetx = 10;";
    // Side 3 is the far wall of one room, and side 5 is the opening from the first room of two.
    for (rooms, side, column_at_right_end) in [(1, 3, 40), (2, 5, 10)] {
        let map = edited(&Corridor::new(&vec![ROOM; rooms]), &[("sidedef", side, fields)]);
        let frame = draw(&load_mod(&map, &files), &Camera::new([48.0, 64.0, 48.0], 0.0));
        assert_eq!(colour_at(&frame, 143, 50), grey(100 + column_at_right_end), "{rooms}");
    }
}

#[test]
fn map_info_can_put_all_offsets_in_map_units_and_repeat_all_see_through_textures() {
    let files_with = |key: &str| {
        vec![
            file("patches/art.png", quarters(32, 1)),
            file("textures", "Texture MINE, 32, 32 { XScale 2 YScale 2 Patch ART, 0, 0 }"),
            file("mapinfo", format!("map MAP01 {{ {key} }}")),
        ]
    };
    let moved = edited(&room_with("MINE"), &[("sidedef", 3, "offsetx = 16; offsety = 16;")]);
    assert_eq!(on_the_wall(&load_mod(&moved, &files_with(""))), [4, 3, 2, 1]);
    assert_eq!(on_the_wall(&load_mod(&moved, &files_with("forceworldpanning"))), [1, 2, 3, 4]);

    let fence = edited(&Corridor::new(&[ROOM; 2]), &[("sidedef", 5, "texturemiddle = \"MINE\";")]);
    assert_eq!(on_the_wall(&load_mod(&fence, &files_with(""))), [WALL; 4]);
    assert_eq!(on_the_wall(&load_mod(&fence, &files_with("wrapmidtextures"))), [1, 2, 3, 4]);
}

#[test]
fn a_null_texture_is_no_texture() {
    let fence = edited(&Corridor::new(&[ROOM; 2]), &[("sidedef", 5, "texturemiddle = \"MINE\";")]);
    let shown_with = |property: &str| {
        let text = format!("Texture MINE, 6, 72 {{ {property} Patch STEP, 0, 0 }}");
        down_the_middle(&load_mod(&fence, &vec![file("textures", text)]))
    };
    assert!(shown_with("").contains(&STEP) && !shown_with("NullTexture").contains(&STEP));
}

#[test]
fn any_picture_can_be_named_as_a_texture() {
    let mut bare_jpeg = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut bare_jpeg, 100);
    encoder.encode(&[7; 256], 16, 16, jpeg_encoder::ColorType::Luma).unwrap();
    // The marker of the first segment, which has the label JFIF, becomes that of a comment.
    bare_jpeg[3..10].copy_from_slice(b"\xfe\0\x10made");
    for (path, bytes) in [
        ("patches/mine.lmp", patch(8, 16, &[[0, 16, 7]])),
        ("graphics/mine.png", png(16, [7; 2], 255)),
        ("sprites/mine.lmp", patch(8, 16, &[[0, 16, 7]])),
        ("textures/mine.jpg", bare_jpeg),
        ("textures/mine.tga", picture([16; 2], image::ImageFormat::Tga, |_, _| 7)),
    ] {
        assert_eq!(mine_with(&vec![file(path, bytes)]), [7; 4], "{path}");
    }
    let starts_like_jpeg = [b"\xff\xd8\xff".as_slice(), &[7; 4093]].concat();
    assert_eq!(mine_with(&vec![file("flats/mine.lmp", starts_like_jpeg)]), [7; 4]);

    let scene = load_mod(&room_with("MINE").udmf(), &vec![file("mine.txt", "This is no picture.")]);
    assert_mentions(&scene.warnings()[0], &["the texture MINE is missing"]);
}

#[test]
fn a_flat_of_128_or_256_covers_64_units() {
    let map = Corridor::new(&[Room { flats: ["MINE", "ROOF"], ..ROOM }]).udmf();
    let frame_with = |path, side| {
        let scene = load_mod(&map, &vec![file(path, quarters(side, 1))]);
        draw(&scene, &Camera::new([3.3, 61.7, 20.0], 10.0)).pixels().to_vec()
    };
    let usual = frame_with("flats/mine.png", 64);
    assert!(frame_with("flats/mine.png", 128) == usual && frame_with("flats/mine.png", 256) == usual);
    assert!(frame_with("textures/mine.png", 128) != usual && frame_with("flats/mine.png", 512) != usual);
}

#[test]
fn the_texels_of_a_texture_count_once_against_the_limit() {
    let names = ["A", "B", "C"];
    let mut text = String::new();
    for name in names {
        let tiles: String =
            (0..16).map(|n| format!("Patch TILE, {}, {} ", n / 4 * 1024, n % 4 * 1024)).collect();
        text += &format!("Flat {name}, 4096, 4096 {{ {tiles} }}\n");
    }
    let map = Corridor::new(&names.map(|name| Room { flats: [name, name], ..ROOM })).udmf();
    let scene = load_mod(&map, &vec![file("textures", text), file("patches/tile.lmp", vec![7; 1 << 20])]);
    assert_eq!(down_the_middle(&scene), [7, WALL, 7]);
}

#[test]
fn the_filter_folders_of_the_bases_game_count_and_the_most_exact_wins() {
    let in_folder = |folder: &str, grey| file(&format!("{folder}textures/mine.png"), png(16, [grey; 2], 255));
    let mut files =
        vec![in_folder("", 1), in_folder("filter/heretic/", 8), in_folder("filter/doom.id.doom2/", 9)];
    assert_eq!(mine_with(&files), [1; 4]);
    for (folder, grey) in [("filter/game-doom/", 2), ("Filter/Doom/", 3), ("filter/doom.doom1/", 4)] {
        files.push(in_folder(folder, grey));
        assert_eq!(mine_with(&files), [grey; 4], "{folder}");
    }

    let only_filters = zipped(&[file("filter/doom/maps/e9.wad", pack("PWAD", &room_with("STEP").udmf()))]);
    let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("mod.pk3", only_filters);
    let scene = load::Options::new().scene_from(&bundle, &["base.wad", "mod.pk3"]).unwrap();
    assert_eq!(on_the_wall(&scene), [STEP; 4]);
}

#[test]
fn a_mod_has_the_wads_at_its_top_but_not_those_in_other_folders() {
    let other_map = pack("PWAD", &room_with("STEP").udmf());
    let shown_with =
        |path| on_the_wall(&load_mod(&room_with("WALL").udmf(), &vec![file(path, other_map.clone())]));
    assert_eq!(shown_with("source/draft.wad"), [WALL; 4]);
    assert_eq!(shown_with("update.wad"), [STEP; 4]);

    // An archive that is no mod itself only holds its WADs.
    let download = zipped(&[file("readme.txt", "Hello"), file("wads/map.wad", other_map)]);
    let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("a.zip", download);
    let scene = load::Options::new().scene_from(&bundle, &["base.wad", "a.zip"]).unwrap();
    assert_eq!(on_the_wall(&scene), [STEP; 4]);
}

#[test]
fn mutated_text_lumps_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    let map = Corridor { wall: "MINE", ..Corridor::new(&[Room { flats: ["FLOOR", "F_SKY1"], ..ROOM }]) };
    let texts = [
        (
            "ANIMDEFS",
            "flat FLOOR range 3 rand 1 2.5 oscillate texture MINE pic 1 tics 1 pic STEP tics 3 random",
        ),
        (
            "TEXTURES",
            "Texture IN, 8, 8 { YScale -2 Patch WALL, 1, 2 { Rotate 90 } } Texture MINE, 9, 7 { Patch IN, 0, 0 }",
        ),
        ("GLDEFS", "#include MORE"),
        ("MORE", "skybox BOX fliptop { IN STEP WALL }"),
        ("MAPINFO", "map 1 \"A\" sky1 BOX 150 fade \"10 2 f0\" outsidefog #123"),
    ];
    let lumps = [map.binary(false, 0), texts.map(|(name, text)| (name, text.into())).to_vec()].concat();
    survives_mutation("mutant.wad", &pack("PWAD", &lumps), 600, |path| {
        load::Options::new().scene(&[&*base, path])
    });
}
