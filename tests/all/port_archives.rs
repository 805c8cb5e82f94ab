//! Archives, folders, and the ways in which source ports define pictures.

use std::io::{Cursor, Write};

use finesine::load::{self, Bundle};
use finesine::{Camera, Scene};

use crate::support::{Folder, colour_at, draw, survives_mutation};
use crate::wad_builder::*;

pub fn zipped(files: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A square whose left and right halves are these two greys.
pub fn png(side: u32, [left_grey, right_grey]: [u8; 2], alpha: u8) -> Vec<u8> {
    let picture = image::RgbaImage::from_fn(side, side, |x, _| {
        let grey = if x < side / 2 { left_grey } else { right_grey };
        [grey, grey, grey, alpha].into()
    });
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn one_sector(wall: &'static str) -> Corridor {
    Corridor { wall, ..Corridor::new(&[Room { flats: ["TILES", "ROOF"], ..ROOM }]) }
}

fn mod_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("Maps/E9.wad", pack("PWAD", &one_sector("textures/Stone/long-name.png").udmf())),
        ("textures/stone/Long-Name.png", png(8, [150; 2], 255)),
        ("flats/tiles.png", png(8, [160; 2], 255)),
        ("__MACOSX/flats/._tiles.png", vec![0; 9]),
        ("music/tiles.ogg", vec![0; 9]),
    ]
}

#[test]
fn a_pk3_a_folder_and_an_idgames_zip_open_alike_from_disk_from_bytes_and_from_a_scene() {
    let folder = Folder::new();
    let files = mod_files();
    let base_path = folder.write("base.wad", pack("IWAD", &base()));
    let mut wrapped = Vec::new();
    for (name, bytes) in &files {
        folder.write(&format!("loose/{name}"), bytes);
        wrapped.push((format!("my mod/{name}"), bytes.clone()));
    }

    let mut lumps = one_sector("MINE").binary(false, 0);
    lumps[0] = ("E9", Vec::new());
    lumps.extend([
        ("TX_START", Vec::new()),
        ("MINE", png(8, [150; 2], 255)),
        ("TILES", vec![160; 4096]),
        ("TX_END", Vec::new()),
    ]);
    let idgames = zipped(&[("mod.txt", b"Title".into()), ("MOD.WAD", pack("PWAD", &lumps))]);

    let from_disk = |path| load::Options::new().scene(&[path, base_path.clone()]).unwrap();
    let bundle = Bundle::new().with("base.wad", pack("IWAD", &base())).with("a.pk3", zipped(&files));
    for scene in [
        from_disk(folder.write("a.pk3", zipped(&files))),
        from_disk(folder.path("loose")),
        from_disk(folder.write("wrapped.zip", zipped(&wrapped))),
        from_disk(folder.write("idgames.zip", idgames)),
        from_disk(folder.write("nested.zip", zipped(&[("mod.pk3", zipped(&files))]))),
        load::Options::new().scene_from(&bundle, &["base.wad", "a.pk3"]).unwrap(),
        load::scene(folder.write("a.toml", "format = 1\n[wad]\nfiles = ['base.wad', 'loose']")).unwrap(),
    ] {
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        assert_eq!(scene.map_name(), Some("E9"));
        let frame = draw(&scene, &Camera::new([8.0, 64.0, 41.0], 0.0));
        assert_eq!(colour_at(&frame, 80, 50), grey(150));
        assert_eq!(colour_at(&frame, 80, 99), grey(160));
    }
    assert!(from_disk(folder.path("loose")).files().any(|file| file.ends_with("flats/tiles.png")));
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
    // Byte 18 is the first texture's scale across, in eighths.
    lump_mut(&mut scaled, "TEXTURE2")[18] = 16;
    lump_mut(&mut scaled, "PNAMES")[4..].copy_from_slice(b"HALVES\0\0");
    let larger = vec![("HI_START", Vec::new()), ("MINE", png(64, [7, 8], 255)), ("HI_END", Vec::new())];
    for (lumps, expected) in [
        (defined("Patch HALVES, 0, 0"), [1, 1, 2, 2]),
        (defined("XScale 2 Patch HALVES, 0, 0"), [1, 2, 1, 2]),
        (defined("Patch \"halves\", 0, 0 { FlipX }"), [2, 2, 1, 1]),
        (defined("Patch HALVES, 0, 0 { Rotate 180 } Patch WALL, 12, 0"), [2, 2, 1, WALL]),
        ([defined("Patch HALVES, 0, 0"), larger].concat(), [7, 7, 8, 8]),
        (scaled, [1, 2, 1, 2]),
    ] {
        let scene = over_base(&[one_sector("MINE").udmf(), patch.clone(), lumps].concat()).unwrap();
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        assert_eq!(along_the_wall(&scene), expected);
    }
    for (fields, expected) in [
        ("offsetx_mid = 4;", [1, 2, 2, 1]),
        ("scalex_mid = 2; offsetx = 8;", [2, 1, 2, 1]),
        ("scalex_mid = -1;", [2, 2, 1, 1]),
    ] {
        let lumps = [
            edited(&one_sector("MINE"), &[("sidedef", 3, fields)]),
            patch.clone(),
            defined("Patch HALVES, 0, 0"),
        ];
        assert_eq!(along_the_wall(&over_base(&lumps.concat()).unwrap()), expected, "{fields}");
    }
}

#[test]
fn a_png_sprite_has_its_offsets_anywhere_and_may_be_wholly_clear() {
    const END_OF_PNG_HEADER: usize = 33;

    let chunk = |kind: &[u8], data: &[u8]| {
        let body = [kind, data].concat();
        [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
    };
    let colour_shown = |alpha| {
        let mut picture = png(16, [200; 2], alpha);
        let chunks = [
            chunk(b"tEXt", &[b"a\0".as_slice(), &[b'b'; 3000]].concat()),
            chunk(b"grAb", &[0, 0, 0, 8, 0, 0, 0, 50]),
        ];
        picture.splice(END_OF_PNG_HEADER..END_OF_PNG_HEADER, chunks.concat());
        let map = Corridor { things: vec![[20, 64, 0, 1], [100, 64, 0, 2028]], ..Corridor::new(&[ROOM]) };
        let sprite = vec![("SS_START", Vec::new()), ("COLUA0", picture), ("SS_END", Vec::new())];
        let scene = over_base(&[map.binary(false, 0), sprite].concat()).unwrap();
        colour_at(&draw(&scene, &scene.start()), 76, 50)
    };
    assert_eq!(colour_shown(255), grey(200));
    assert_eq!(colour_shown(0), grey(WALL));
}

#[test]
fn mutated_archives_never_panic() {
    let folder = Folder::new();
    let base = folder.write("base.wad", pack("IWAD", &base()));
    survives_mutation("a.pk3", &zipped(&mod_files()), 600, |path| {
        load::Options::new().scene(&[&*base, path])
    });
}
