//! Archives, folders, and the ways in which source ports define pictures.

use std::io::{Cursor, Write};

use finesine::load::{self, Bundle};
use finesine::{Camera, Scene};

use crate::support::{Folder, assert_mentions, colour_at, draw, survives_mutation};
use crate::wad_builder::*;

fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A square whose left and right halves are these two greys.
fn png(side: u32, halves: [u8; 2], alpha: u8) -> Vec<u8> {
    let (mut bytes, grey) = (Cursor::new(Vec::new()), |x: u32| halves[(2 * x / side) as usize]);
    let picture = image::RgbaImage::from_fn(side, side, |x, _| [grey(x), grey(x), grey(x), alpha].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn room(wall: &'static str) -> Corridor {
    Corridor { wall, ..Corridor::new(&[Room { flats: ["TILES", "ROOF"], ..ROOM }]) }
}

fn mod_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("Maps/E9.wad", pack("PWAD", &room("textures/Stone/long-name.png").udmf())),
        ("textures/stone/Long-Name.png", png(8, [150; 2], 255)),
        ("flats/tiles.png", png(8, [160; 2], 255)),
        ("__MACOSX/flats/._tiles.png", vec![0; 9]),
        ("music/tiles.ogg", vec![0; 9]),
    ]
}

#[test]
fn a_pk3_a_folder_and_an_idgames_zip_open_alike_from_disk_from_bytes_and_from_a_scene() {
    let (folder, files) = (Folder::new(), mod_files());
    let base_path = folder.write("base.wad", pack("IWAD", &base()));
    files.iter().for_each(|(name, bytes)| _ = folder.write(&format!("loose/{name}"), bytes));
    let names = Vec::from_iter(files.iter().map(|file| format!("my mod/{}", file.0)));
    let wrapped =
        Vec::from_iter(names.iter().zip(&files).map(|(name, file)| (name.as_str(), file.1.clone())));
    let pictures = vec![
        ("TX_START", Vec::new()),
        ("MINE", png(8, [150; 2], 255)),
        ("TILES", vec![160; 4096]),
        ("TX_END", Vec::new()),
    ];
    let wad = pack(
        "PWAD",
        &[vec![("E9", Vec::new())], room("MINE").binary(false, 0)[1..].to_vec(), pictures].concat(),
    );
    let from_disk = |path| load::Options::new().scene(&[path, base_path.clone()]).unwrap();
    let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("a.pk3", zipped(&files));
    for scene in [
        from_disk(folder.write("a.pk3", zipped(&files))),
        from_disk(folder.path("loose")),
        from_disk(folder.write("wrapped.zip", zipped(&wrapped))),
        from_disk(folder.write("idgames.zip", zipped(&[("mod.txt", b"Title".into()), ("MOD.WAD", wad)]))),
        from_disk(folder.write("nested.zip", zipped(&[("mod.pk3", zipped(&files))]))),
        load::Options::new().scene_from(&bundle, &["base.wad", "a.pk3"]).unwrap(),
        load::scene(folder.write("a.toml", "format = 1\n[wad]\nfiles = ['base.wad', 'loose']")).unwrap(),
    ] {
        let frame = draw(&scene, &Camera::new([8.0, 64.0, 41.0], 0.0));
        assert_eq!((scene.warnings(), scene.map_name()), (&[][..], Some("E9")));
        assert_eq!([50, 99].map(|y| colour_at(&frame, 80, y)), [150, 160].map(grey));
    }
    assert!(from_disk(folder.path("loose")).files().any(|file| file.ends_with("flats/tiles.png")));
}

#[test]
fn only_what_is_needed_is_unpacked_and_never_past_the_limit() {
    let claiming_4_gib = |name: &str| {
        let mut bytes = zipped(&mod_files());
        let entry = bytes.windows(name.len()).rposition(|found| found == name.as_bytes()).unwrap() - 46;
        bytes[entry + 24..][..4].copy_from_slice(&0xf000_0000u32.to_le_bytes());
        let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("a.pk3", bytes);
        load::Options::new().scene_from(&bundle, &["base.wad", "a.pk3"])
    };
    assert!(claiming_4_gib("music/tiles.ogg").is_ok());
    assert_mentions(
        &claiming_4_gib("Maps/E9.wad").unwrap_err().to_string(),
        &["a.pk3", "maps/e9.wad", "limit of 1 GiB"],
    );
}

/// What the far wall shows at eye level, at each of some distances from its left end.
fn along_the_wall(scene: &Scene) -> [u8; 4] {
    let frame = draw(scene, &Camera::new([48.0, 64.0, 41.0], 0.0));
    [1, 5, 9, 13].map(|along| colour_at(&frame, 16 + along, 50) as u8)
}

#[test]
fn textures_scale_bytes_and_larger_pictures_keep_their_sizes_in_the_world() {
    let patch = vec![("HALVES", png(16, [1, 2], 255)), ("TILES", vec![3; 4096])];
    let defined = |text: &str| {
        vec![(
            "TEXTURES",
            format!("// A comment\nWallTexture optional \"Mine\", 16, 16 {{ {text} }}").into_bytes(),
        )]
    };
    let mut scaled = textures("TEXTURE2", &[("MINE", 16, 16)]);
    (scaled[0].1[18], scaled[1].1) = (16, textures("", &[("HALVES", 0, 0)]).remove(1).1);
    let larger = vec![("HI_START", Vec::new()), ("MINE", png(64, [7, 8], 255)), ("HI_END", Vec::new())];
    for (lumps, expected) in [
        (defined("Patch HALVES, 0, 0"), [1, 1, 2, 2]),
        (defined("XScale 2 Patch HALVES, 0, 0"), [1, 2, 1, 2]),
        (defined("Patch \"halves\", 0, 0 { FlipX }"), [2, 2, 1, 1]),
        (defined("Patch HALVES, 0, 0 { Rotate 180 } Patch WALL, 12, 0"), [2, 2, 1, WALL]),
        ([defined("Patch HALVES, 0, 0"), larger].concat(), [7, 7, 8, 8]),
        (scaled, [1, 2, 1, 2]),
    ] {
        let scene = over_base(&[room("MINE").udmf(), patch.clone(), lumps].concat()).unwrap();
        assert_eq!((scene.warnings(), along_the_wall(&scene)), (&[][..], expected));
    }
    for (fields, expected) in [
        ("offsetx_mid = 4;", [1, 2, 2, 1]),
        ("scalex_mid = 2; offsetx = 8;", [2, 1, 2, 1]),
        ("scalex_mid = -1;", [2, 2, 1, 1]),
    ] {
        let lumps =
            [edited(&room("MINE"), &[("sidedef", 3, fields)]), patch.clone(), defined("Patch HALVES, 0, 0")];
        assert_eq!(along_the_wall(&over_base(&lumps.concat()).unwrap()), expected, "{fields}");
    }
}

#[test]
fn a_png_sprite_has_its_offsets_anywhere_and_may_be_wholly_clear() {
    let chunk = |kind: &[u8], data: &[u8]| {
        let body = [kind, data].concat();
        [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
    };
    let shown = |alpha| {
        let mut picture = png(16, [200; 2], alpha);
        let chunks = [
            chunk(b"tEXt", &[b"a\0".as_slice(), &[b'b'; 3000]].concat()),
            chunk(b"grAb", &[0, 0, 0, 8, 0, 0, 0, 50]),
        ];
        picture.splice(33..33, chunks.concat());
        let map = Corridor { things: vec![[20, 64, 0, 1], [100, 64, 0, 2028]], ..Corridor::new(&[ROOM]) };
        let sprite = vec![("SS_START", Vec::new()), ("COLUA0", picture), ("SS_END", Vec::new())];
        let scene = over_base(&[map.binary(false, 0), sprite].concat()).unwrap();
        colour_at(&draw(&scene, &scene.start()), 76, 50)
    };
    assert_eq!([255, 0].map(shown), [200, WALL].map(grey));
}

#[test]
fn mutated_archives_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    survives_mutation("a.pk3", &zipped(&mod_files()), 600, |path| {
        load::Options::new().scene(&[&*base, path])
    });
}
