//! WADs, zip archives and folders that are damaged, empty or past a limit.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use finesine::{Scene, load};

use crate::port_archives::{png, zipped};
use crate::support::{Folder, assert_mentions};
use crate::wad_builder::*;

/// The offsets of some fields in an entry of a zip archive's directory.
const ZIP_FLAGS: usize = 8;
const ZIP_METHOD: usize = 10;
const ZIP_CHECKSUM: usize = 16;
const ZIP_SIZE: usize = 24;
const ZIP_OFFSET: usize = 42;
const ZIP_NAME: usize = 46;

/// The offsets of the fields in an entry of a WAD's directory.
const WAD_OFFSET: usize = 0;
const WAD_SIZE: usize = 4;
const WAD_NAME: usize = 8;

fn map_lumps() -> Lumps {
    Corridor::new(&[ROOM; 2]).binary(false, 0)
}

fn map_wad() -> Vec<u8> {
    pack("PWAD", &map_lumps())
}

/// Loads a file or a folder over the base WAD.
fn load_over_base(path: &Path) -> Result<Scene, String> {
    let folder = Folder::new();
    let base_path = folder.write("base.wad", pack("IWAD", &base()));
    load::Options::new().scene(&[&base_path, path]).map_err(|error| error.to_string())
}

fn load_bytes_over_base(name: &str, bytes: &[u8]) -> Result<Scene, String> {
    load_over_base(&Folder::new().write(name, bytes))
}

/// Overwrites a field of the last directory entry that has this name. The name is `name_offset` bytes into the entry.
fn set_field(file: &mut [u8], name: &str, name_offset: usize, field_offset: usize, value: &[u8]) {
    let name_start = file.windows(name.len()).rposition(|bytes| bytes == name.as_bytes()).unwrap();
    let field_start = name_start - name_offset + field_offset;
    file[field_start..][..value.len()].copy_from_slice(value);
}

fn set_wad_field(wad: &mut [u8], name: &str, field_offset: usize, value: i32) {
    set_field(wad, name, WAD_NAME, field_offset, &value.to_le_bytes());
}

#[track_caller]
fn assert_shows_the_map(scene: &Scene) {
    assert_eq!(down_the_middle(scene), [ROOF, WALL, FLOOR]);
}

#[test]
fn a_wrong_size_or_offset_matters_only_in_a_lump_that_is_read() {
    let extras = ["REJECT", "D_RUNNIN", "PNAMES", "TEXTURES", "WALL"].map(|name| (name, vec![b' '; 20]));
    for (field, value) in [(WAD_SIZE, 1 << 30), (WAD_SIZE, -1), (WAD_OFFSET, i32::MAX), (WAD_OFFSET, -7)] {
        let load_with_fault_in = |name: &str| {
            let mut lumps = map_lumps();
            lumps.extend(extras.iter().filter(|(extra, _)| *extra == name).cloned());
            let mut wad = pack("PWAD", &lumps);
            set_wad_field(&mut wad, name, field, value);
            load_bytes_over_base("a.wad", &wad)
        };
        for name in ["REJECT", "D_RUNNIN", "PNAMES", "MAP01"] {
            let scene = load_with_fault_in(name).unwrap();
            assert!(scene.warnings().is_empty(), "{name}: {:?}", scene.warnings());
            assert_shows_the_map(&scene);
        }
        let cause = if value < 0 { "negative" } else { "cut short" };
        for name in ["TEXTURES", "WALL"] {
            assert_mentions(&load_with_fault_in(name).unwrap().warnings()[0], &["a.wad", name, cause]);
        }
        assert_mentions(&load_with_fault_in("SECTORS").unwrap_err(), &["a.wad", "SECTORS", cause]);
    }
}

#[test]
fn a_damaged_or_unsupported_zip_entry_matters_only_if_it_is_read() {
    const HAS_PASSWORD: &[u8] = &[1];
    const LZMA: &[u8] = &[14];

    for (field, value) in [
        (ZIP_FLAGS, HAS_PASSWORD),
        (ZIP_METHOD, LZMA),
        (ZIP_CHECKSUM, &[1, 2, 3, 4]),
        (ZIP_SIZE, &[13, 0, 0, 0]),
        (ZIP_OFFSET, &[0, 0, 0, 99]),
    ] {
        let load_with_fault_in = |name: &str| {
            let mut archive = zipped(&[
                ("maps/map01.wad", map_wad()),
                ("music/song.ogg", vec![7; 99]),
                ("flats/roof.png", png(8, [ROOF; 2], 255)),
                ("old.wad", pack("PWAD", &vec![("DEMO1", vec![1])])),
            ]);
            set_field(&mut archive, name, ZIP_NAME, field, value);
            load_bytes_over_base("a.pk3", &archive)
        };
        let scene = load_with_fault_in("music/song.ogg").unwrap();
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        assert_shows_the_map(&scene);

        assert_mentions(&load_with_fault_in("old.wad").unwrap().warnings()[0], &["a.pk3", "old.wad"]);
        assert_mentions(&load_with_fault_in("flats/roof.png").unwrap().warnings()[0], &["a.pk3", "roof.png"]);
        assert_mentions(&load_with_fault_in("maps/map01.wad").unwrap_err(), &["a.pk3", "map01.wad"]);
    }
}

#[test]
fn only_what_is_needed_is_unpacked_and_never_past_the_limit() {
    let load_with_4_gib_in = |name: &str| {
        let mut archive = zipped(&[
            ("Maps/E9.wad", map_wad()),
            ("music/song.ogg", vec![7; 99]),
            ("flats/roof.png", png(8, [ROOF; 2], 255)),
        ]);
        set_field(&mut archive, name, ZIP_NAME, ZIP_SIZE, &0xf000_0000u32.to_le_bytes());
        load_bytes_over_base("a.pk3", &archive)
    };
    assert!(load_with_4_gib_in("music/song.ogg").is_ok());
    assert_mentions(
        &load_with_4_gib_in("Maps/E9.wad").unwrap_err(),
        &["a.pk3", "maps/e9.wad", "limit of 1 GiB"],
    );
    assert_mentions(
        &load_with_4_gib_in("flats/roof.png").unwrap_err(),
        &["a.pk3", "roof.png", "limit of 1 GiB"],
    );
}

#[test]
fn a_broken_wad_in_an_archive_is_a_warning_unless_nothing_else_is_there() {
    let garbage_header = [b"PWAD".as_slice(), &[0x7f; 8]].concat();
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (b"<html>Not found</html>".to_vec(), "does not start with IWAD"),
        (pack("PWAD", &Vec::new()), "no lumps"),
        (garbage_header, "cut short"),
    ] {
        let beside_a_map = zipped(&[("good.wad", map_wad()), ("stray.wad", bytes.clone())]);
        let scene = load_bytes_over_base("a.zip", &beside_a_map).unwrap();
        assert_mentions(&scene.warnings()[0], &["stray.wad", cause]);
        assert_shows_the_map(&scene);

        let alone = zipped(&[("readme.txt", b"Title".to_vec()), ("stray.wad", bytes)]);
        assert_mentions(&load_bytes_over_base("a.zip", &alone).unwrap_err(), &["a.zip", "stray.wad", cause]);
    }
}

#[test]
#[cfg(unix)]
fn a_folder_opens_in_spite_of_dangling_links_loops_and_special_files() {
    let folder = Folder::new();
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    folder.write("elsewhere/map.wad", map_wad());
    folder.write("mod/maps/notes.txt", "");
    link("mod/maps/map01.wad", "../../elsewhere/map.wad");
    link("mod/readme.txt", "gone.txt");
    link("mod/maps/back", "..");
    link("mod/above", "..");
    link("mod/ping", "pong");
    link("mod/pong", "ping");
    let _socket = std::os::unix::net::UnixListener::bind(folder.path("mod/socket")).unwrap();
    // The link to the folder above must not bring in what lies beside the mod.
    folder.write("another.wad", pack("PWAD", &Corridor::new(&[Room { ceiling: 64, ..ROOM }]).udmf()));

    let scene = load_over_base(&folder.path("mod")).unwrap();
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    assert_eq!(scene.sectors(), Some(2));

    folder.write("mod/flats/notes.txt", "");
    link("mod/flats/floor.png", "gone.png");
    link("mod/old.wad", "socket");
    link("mod/sprites", "gone");
    link("mod/maps/broken.wad", "gone.wad");
    let scene = load_over_base(&folder.path("mod")).unwrap();
    assert_eq!(scene.map_name(), Some("MAP01"));
    let warnings = scene.warnings().join("\n");
    assert_mentions(&warnings, &["broken.wad: cannot be read"]);
    assert_mentions(
        &warnings,
        &["floor.png: cannot be read", "old.wad: is not an ordinary file", "sprites: cannot be read"],
    );

    std::fs::remove_file(folder.path("mod/maps/broken.wad")).unwrap();
    std::fs::remove_file(folder.path("elsewhere/map.wad")).unwrap();
    assert_mentions(&load_over_base(&folder.path("mod")).unwrap_err(), &["map01.wad: cannot be read"]);
}

#[test]
fn archives_open_three_deep_and_a_deeper_one_is_named() {
    for inner_name in ["inner.pk3", "inner.zip"] {
        let mut archive = zipped(&[("map.wad", map_wad())]);
        for _ in 0..2 {
            archive = zipped(&[(inner_name, archive)]);
        }
        assert_shows_the_map(&load_bytes_over_base("a.zip", &archive).unwrap());

        let too_deep = zipped(&[(inner_name, archive)]);
        let error = load_bytes_over_base("a.zip", &too_deep).unwrap_err();
        assert_mentions(&error, &["a.zip", inner_name, "nested too deep", "three deep"]);
    }
}

#[test]
fn an_empty_folder_patch_or_archive_is_a_warning() {
    let folder = Folder::new();
    folder.write("bare/.hidden", "");
    let inputs = [
        folder.write("base.wad", pack("IWAD", &base())),
        folder.write("a.wad", map_wad()),
        folder.path("bare"),
        folder.write("new.wad", pack("PWAD", &Vec::new())),
        folder.write("new.pk3", zipped(&[] as &[(&str, Vec<u8>)])),
    ];
    let scene = load::Options::new().scene(&inputs).unwrap();
    assert_mentions(&scene.warnings()[0], &["bare", "no files"]);
    assert_mentions(&scene.warnings()[1], &["new.wad", "no lumps"]);
    assert_mentions(&scene.warnings()[2], &["new.pk3", "no files"]);
    assert_shows_the_map(&scene);
}

#[test]
fn a_zip_beside_a_map_is_not_opened() {
    let backup = zipped(&[("old.wad", pack("PWAD", &Corridor::new(&[ROOM]).udmf()))]);
    let archive = zipped(&[("maps/map01.wad", map_wad()), ("backup.zip", backup)]);
    assert_eq!(load_bytes_over_base("a.pk3", &archive).unwrap().sectors(), Some(2));
}

/// Asserts that a file is refused for this cause, and with little memory.
#[track_caller]
fn assert_refused_from_headers(path: &Path, cause: &str) {
    const MAX_BYTES: u64 = 8 << 20;

    let mut error = String::new();
    let memory = allocation_counter::measure(|| error = load_over_base(path).unwrap_err());
    assert_mentions(&error, &[path.file_name().unwrap().to_str().unwrap(), cause]);
    assert!(memory.bytes_max < MAX_BYTES, "{} bytes were in use for: {error}", memory.bytes_max);
}

/// Writes a file of 100 MiB that has `start`, then zeros, and then `end`.
fn write_large(folder: &Folder, name: &str, start: &[u8], end: &[u8]) -> PathBuf {
    const SIZE: u64 = 100 << 20;

    let path = folder.write(name, start);
    let mut file = File::options().write(true).open(&path).unwrap();
    file.set_len(SIZE).unwrap();
    file.seek(SeekFrom::Start(SIZE - end.len() as u64)).unwrap();
    file.write_all(end).unwrap();
    path
}

#[test]
fn a_wad_is_refused_from_its_header_and_its_directory() {
    let folder = Folder::new();
    let header = |count: u32| [*b"PWAD", count.to_le_bytes(), 12u32.to_le_bytes()].concat();
    assert_refused_from_headers(&write_large(&folder, "zeros.wad", &[], &[]), "does not start with IWAD");
    assert_refused_from_headers(&write_large(&folder, "empty.wad", &header(0), &[]), "no lumps");
    assert_refused_from_headers(
        &write_large(&folder, "many.wad", &header(6_000_000), &[]),
        "limit of 200,000",
    );

    // In each map, the sides are within the limit but would take much memory.
    for (name, size, cause) in [("THINGS", 90 << 20, "limit of 2000000 records"), ("LINEDEFS", 0, "no lines")]
    {
        let mut wad = map_wad();
        set_wad_field(&mut wad, "SIDEDEFS", WAD_SIZE, 50 << 20);
        set_wad_field(&mut wad, name, WAD_SIZE, size);
        assert_refused_from_headers(&write_large(&folder, "records.wad", &wad, &[]), cause);
    }
}

#[test]
fn a_zip_is_refused_from_its_directory() {
    let folder = Folder::new();
    assert_refused_from_headers(&folder.write("empty.zip", zipped(&[] as &[(&str, Vec<u8>)])), "no files");

    let names = ["a.wad", "b.wad", "c.wad"];
    let mut archive = zipped(&names.map(|name| (name, map_wad())));
    for name in names {
        set_field(&mut archive, name, ZIP_NAME, ZIP_SIZE, &(400u32 << 20).to_le_bytes());
    }
    assert_refused_from_headers(&folder.write("sum.zip", archive), "limit of 1 GiB");

    let entry_count = 2_000_000u64.to_le_bytes();
    let end_record = [b"PK\x06\x06".as_slice(), &[0; 20], &entry_count, &entry_count, &[0; 16]].concat();
    let locator = [b"PK\x06\x07".as_slice(), &[0; 16]].concat();
    let many = write_large(&folder, "many.zip", b"PK\x03\x04", &[end_record, locator].concat());
    assert_refused_from_headers(&many, "limit of 200,000");
}

#[test]
fn textures_are_counted_before_any_is_built() {
    let names = ["A", "B", "C", "D", "E", "F", "G", "H", "I"];
    let sectors = names.map(|name| Room { flats: [name, "ROOF"], ..ROOM });
    let as_definitions =
        names.map(|name| format!("Flat {name}, 4096, 4096 {{ Patch WALL, 0, 0 }}\n")).concat();
    let as_definitions = vec![("TEXTURES", as_definitions.into_bytes())];
    let mut as_patches = vec![("TX_START", Vec::new())];
    as_patches.extend(names.map(|name| (name, patch(4096, 4096, &[]))));

    let as_copies = format!("Flat A, 8, 8 {{ {} }}", "Patch LARGE, 0, 0 { FlipX } ".repeat(9));
    let as_copies = vec![("TEXTURES", as_copies.into_bytes()), ("LARGE", patch(4096, 4096, &[]))];

    for pictures in [as_definitions, as_patches, as_copies] {
        let wad = pack("PWAD", &[Corridor::new(&sectors).binary(false, 0), pictures].concat());
        assert_refused_from_headers(&Folder::new().write("a.wad", wad), "134 million texels");
    }
}

#[test]
fn a_png_that_is_too_large_is_left_out_before_it_is_decoded() {
    let mut lumps = map_lumps();
    lumps.extend([("TX_START", Vec::new()), ("ROOF", png(4100, [9; 2], 255))]);
    let wad = pack("PWAD", &lumps);

    let memory = allocation_counter::measure(|| {
        let scene = load_bytes_over_base("a.wad", &wad).unwrap();
        assert_mentions(&scene.warnings()[0], &["ROOF", "4100x4100"]);
    });
    assert!(memory.bytes_max < 32 << 20, "{} bytes were in use", memory.bytes_max);
}
