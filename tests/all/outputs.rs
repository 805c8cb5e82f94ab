//! What the command writes: other programs can read it, and it never takes the place of the user's work.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::{Folder, assert_mentions};
use crate::wad_builder::{Corridor, ROOM, base, pack};
use crate::{gltf_files, md2_files};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const TWO_POSES: &str = "0 -200 41 90\n0 -200 41 91\n";

fn finesine(folder: &Folder, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_finesine"));
    command.current_dir(&folder.0).args(arguments.split(' ')).output().unwrap()
}

#[track_caller]
fn assert_succeeds(folder: &Folder, arguments: &str) {
    let output = finesine(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The bytes of every file under a folder.
fn contents(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&folder.0) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            files.insert(path.clone(), std::fs::read(path).unwrap());
        }
    }
    files
}

/// The command must fail with this cause, and neither add nor change a file.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, cause: &str) {
    let before = contents(folder);
    let output = finesine(folder, arguments);
    assert_eq!(output.status.code(), Some(1), "{arguments}");
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot be written", cause]);
    assert!(contents(folder) == before, "{arguments} wrote something");
}

#[test]
fn no_image_or_buffer_of_a_gltf_is_replaced() {
    let folder = Folder::new();
    let mut json = gltf_files::square();
    json["images"] =
        json!([{ "uri": "my%2Dnormals.png" }, { "uri": "art/GLOW.JPG" }, { "uri": "to-come.png" }]);
    json["buffers"] = json!([{ "byteLength": 80 }, { "byteLength": 4, "uri": "heights.pfm" }]);
    folder.write("a.glb", gltf_files::glb(&json));
    for name in ["my-normals.png", "Art/glow.jpg", "heights.pfm"] {
        folder.write(name, "precious");
    }

    assert_refused(&folder, "render a.glb -o my-normals.png", "made from it");
    assert_refused(&folder, "render a.glb -o Art/glow.jpg", "made from it");
    assert_refused(&folder, "render a.glb -o b.png --depth heights.pfm", "made from it");
    assert_refused(&folder, "render --prop a.glb@0,0,0 -o my-normals.png", "made from it");
    assert_refused(&folder, "render a.glb -o to-come.png", "looks for");
    assert_succeeds(&folder, "render a.glb --size 8x8 -o a.png");
}

#[test]
fn no_map_of_any_material_is_replaced() {
    let folder = Folder::new();
    folder.write("a.obj", format!("mtllib a.mtl\n{TRIANGLE}"));
    let maps = [
        ("map_Kd", "colour.png"),
        ("MAP_KS -s 2 2", "gloss.tga"),
        ("map_Pr", "rough#2.jpg"),
        ("bump -bm 0.5", "dents.bmp"),
        ("norm", "normals.png"),
        ("refl -type sphere", "sky.gif"),
        ("disp", "heights-0002.png"),
    ];
    let mut mtl = String::from("newmtl unused\n");
    for (statement, name) in maps {
        mtl += &format!("{statement} C:\\work\\{name}\n");
        folder.write(name, "precious");
    }
    folder.write("a.mtl", mtl);
    folder.write("path.txt", TWO_POSES);

    for (_, name) in maps {
        assert_refused(&folder, &format!("render a.obj -o {name}"), "made from it");
    }
    assert_refused(&folder, "render a.obj --path path.txt -o heights.png", "made from it");
}

#[test]
fn an_md2s_other_skins_are_not_replaced() {
    let folder = Folder::new();
    let skins = ["models/imp/calm.pcx", "models/imp/hurt.pcx"];
    folder.write("imp.md2", md2_files::md2_with_skins(&[("a1", 0.0)], &skins));
    folder.write_quadrants("calm.png");
    folder.write_quadrants("hurt.png");
    assert_refused(&folder, "render imp.md2 -o hurt.png", "made from it");
    // The first skin was found by its name, so a picture that is named like the model is nothing to it.
    assert_succeeds(&folder, "render imp.md2 --size 8x8 -o imp.png");
}

#[test]
fn a_scenes_unused_texture_is_not_replaced() {
    let folder = Folder::new();
    folder.write("spare.png", "precious");
    let room = "[[room]]\noutline = [[0, 0], [99, 0], [0, 99]]";
    folder.write("a.toml", format!("format = 1\n[texture.spare]\nfile = 'spare.png'\n{room}"));
    assert_refused(&folder, "render a.toml -o spare.png", "made from it");
    assert_refused(&folder, "survey a.toml -o spare.png", "made from it");
}

#[test]
fn nothing_is_written_into_a_folder_that_is_loaded_as_an_archive() {
    let folder = Folder::new();
    folder.write("base.wad", pack("IWAD", &[base(), Corridor::new(&[ROOM]).udmf()].concat()));
    folder.write("mod/textures/unused.png", "precious");
    assert_refused(&folder, "render base.wad mod -o mod/textures/unused.png", "every file in mod");
    assert_refused(&folder, "render base.wad mod -o mod/shot.png", "every file in mod");
    assert_succeeds(&folder, "render base.wad mod --size 8x8 -o shot.png");
}

#[test]
fn an_output_never_takes_a_name_that_a_loader_looked_for() {
    let folder = Folder::new();
    folder.write("hero.md2", md2_files::md2(&[("a1", 0.0)]));
    folder.write("Textures/other.png", "");
    for name in ["hero.png", "HERO.TGA", "./skin.jpg", "Textures/hero.bmp"] {
        assert_refused(&folder, &format!("render hero.md2 -o {name}"), "would become a skin");
    }
    assert_refused(&folder, "sweep --over threads=1 hero.md2 -o hero.png", "would become a skin");
    assert_succeeds(&folder, "render hero.md2 --size 8x8 -o portrait.png");

    // A picture beside the MTL file would be found before the one in `textures`.
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}"));
    folder.write("a.mtl", "newmtl a\nmap_Kd wood.png");
    folder.write_quadrants("Textures/wood.png");
    assert_refused(&folder, "render a.obj -o wood.png", "looks for");
}

#[test]
fn a_read_only_file_is_not_replaced_even_by_root() {
    let folder = Folder::new();
    folder.write("path.txt", TWO_POSES);
    for (arguments, name) in [
        ("render -o a.png", "a.png"),
        ("render -o b.png --depth b.pfm", "b.pfm"),
        ("render --path path.txt -o c.png", "c-0002.png"),
        ("render --path path.txt -o d.gif", "d.gif"),
        ("bench --path path.txt --csv e.csv", "e.csv"),
        ("survey -o f.png", "f.png"),
    ] {
        let path = folder.write(name, "precious");
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();

        assert_refused(&folder, arguments, "read-only");
        let error = finesine::save::camera_path(&[], &path).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::PermissionDenied);
    }
}

/// TGA 2.0 forbids a run-length packet to cross from one row to the next, and a plain background invites that.
#[test]
fn a_tga_has_its_rows_one_after_another() {
    const HEADER_BYTES: usize = 18;
    const UNCOMPRESSED_TRUE_COLOUR: u8 = 2;
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    assert_succeeds(&folder, "render a.obj --size 7x3 --pose 0,0,99,0 --background 102030 -o a.tga");

    let bytes = std::fs::read(folder.path("a.tga")).unwrap();
    assert_eq!(bytes[2], UNCOMPRESSED_TRUE_COLOUR);
    assert_eq!(bytes[HEADER_BYTES..], [0x30, 0x20, 0x10].repeat(7 * 3));
}

/// Debian's Python is named in full, because another on the path would not see Debian's Pillow.
const PILLOW: [&str; 3] = [
    "/usr/bin/python3",
    "-c",
    "import sys; from PIL import Image, ImageSequence\n\
     for frame in ImageSequence.Iterator(Image.open(sys.argv[1])): sys.stdout.buffer.write(frame.convert('RGB').tobytes())",
];

/// Runs another program in the folder, and returns what it printed.
fn output_of(folder: &Folder, words: &[&str]) -> Vec<u8> {
    let output = Command::new(words[0]).args(&words[1..]).current_dir(&folder.0).output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The RGB bytes of all frames of a picture file, as Pillow and as ImageMagick read them.
fn as_others_read(folder: &Folder, name: &str) -> [Vec<u8>; 2] {
    let by_pillow = output_of(folder, &[&PILLOW[..], &[name]].concat());
    let by_image_magick =
        output_of(folder, &["convert", name, "-auto-orient", "-coalesce", "-depth", "8", "rgb:-"]);
    [by_pillow, by_image_magick]
}

fn mean_difference(first: &[u8], second: &[u8]) -> f64 {
    let differences = first.iter().zip(second).map(|(&first, &second)| f64::from(first.abs_diff(second)));
    differences.sum::<f64>() / first.len() as f64
}

#[test]
#[ignore = "needs Debian's python3-pil and imagemagick"]
fn pillow_and_image_magick_read_every_picture_that_is_written() {
    /// A JPEG of so detailed a picture loses much, but one that is shifted or upside down differs by far more.
    const JPEG_ERROR: f64 = 14.0;
    let folder = Folder::new();
    folder.write("path.txt", TWO_POSES);

    for size in ["1x1", "1x5", "131x1", "97x61", "258x3"] {
        let render = |rest: &str| assert_succeeds(&folder, &format!("render --size {size} {rest}"));
        let read = |name: &str| image::open(folder.path(name)).unwrap().into_rgb8().into_raw();
        render("--path path.txt -o true.png");
        render("--path path.txt --colours 256 -o frame.png");
        let true_frame = read("true-0001.png");
        let [first_frame, second_frame] = ["frame-0001.png", "frame-0002.png"].map(read);

        for name in ["a.png", "a.bmp", "a.tga", "a.gif", "a.jpg"] {
            render(&format!("--pose 0,-200,41,90 -o {name}"));
            let allowed = if name == "a.jpg" { JPEG_ERROR } else { 0.0 };
            let expected = if name == "a.gif" { &first_frame } else { &true_frame };
            for pixels in as_others_read(&folder, name) {
                assert_eq!(pixels.len(), expected.len(), "{name} at {size}");
                let difference = mean_difference(&pixels, expected);
                assert!(difference <= allowed, "{name} at {size} differs by {difference}");
            }
        }

        render("--path path.txt -o walk.gif");
        for pixels in as_others_read(&folder, "walk.gif") {
            assert!(pixels == [&first_frame[..], &second_frame].concat(), "walk.gif at {size}");
        }
    }
}

#[test]
#[ignore = "needs Debian's imagemagick"]
fn image_magick_reads_the_depths() {
    let folder = Folder::new();
    // A wall half a unit away fills the top row, and the background the two below.
    folder.write("a.obj", "v -9 0.05 0\nv 9 0.05 0\nv 0 9 0\nf 1 2 3");
    assert_succeeds(&folder, "render a.obj --size 5x3 --pose 0,-0.5,0,90 --near 0.1 -o a.png --depth a.pfm");

    // ImageMagick shows a depth of 1 or more as white.
    let greys = output_of(&folder, &["convert", "a.pfm", "-depth", "8", "gray:-"]);
    assert!(greys[..5].iter().all(|&grey| matches!(grey, 127 | 128)), "{greys:?}");
    assert_eq!(greys[5..], [255; 10]);
}
