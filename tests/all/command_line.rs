//! The `finesine` command.

use std::process::{Command, Output};

use serde_json::Value;

use crate::support::{Folder, assert_mentions};

/// Runs it in a folder, with no display.
fn finesine(folder: &Folder, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_finesine"));
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"] {
        command.env_remove(name);
    }
    command.current_dir(&folder.0).args(arguments.split(' ')).output().unwrap()
}

fn report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_slice(&finesine(folder, arguments).stdout).unwrap()
}

#[test]
fn bench_times_the_frame_that_render_writes() {
    let folder = Folder::new();
    folder.write("path.txt", "0 -200 41 90 0\n-150 -300 41 60 5\n");
    let bench = report(&folder, "bench --path path.txt --passes 2 --size 97x61 --json");
    assert!(
        finesine(
            &folder,
            "render --pose -150,-300,41,60,5 --size 97x61 --kernels plain -o a.png --depth a.pfm"
        )
        .status
        .success()
    );
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    assert_eq!(bench["crc32"], format!("{:08x}", crc32fast::hash(&picture)));
    assert!(
        bench["best_ms"].as_f64().unwrap() > 0.0 && bench["best_ms"].as_f64() <= bench["mean_ms"].as_f64()
    );

    let depth = std::fs::read(folder.path("a.pfm")).unwrap();
    let depths: Vec<f32> = depth
        .strip_prefix(b"Pf\n97 61\n-1.0\n")
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect();
    assert!(
        depths.len() == 97 * 61 && depths[48] < 100.0 && depths[60 * 97 + 48].is_infinite(),
        "the floor comes first and the sky last"
    );
}

#[test]
fn info_describes_each_kind_of_input() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 3 -1\nf 1 2 3");
    finesine::save::vox(&finesine::Volume::from_fn([2, 3, 4], |_| 1).unwrap(), folder.path("a.vox")).unwrap();
    let (mesh, voxels) =
        (report(&folder, "info a.obj --json"), report(&folder, "info a.vox --grid 3,10 --json"));
    assert_eq!((&mesh["triangles"], &mesh["bounds"]), (&1.into(), &[0.0, 0.0, 0.0, 4.0, 1.0, 3.0].into()));
    assert_eq!(
        (&voxels["voxels"], &voxels["size"], &voxels["props"]),
        (&24.into(), &[2, 3, 4].into(), &27.into())
    );
    assert!(report(&folder, "info --prop a.obj@-1,2,3,45,2 --json")["sectors"].as_u64() > Some(10));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let folder = Folder::new();
    for (arguments, code, named) in [
        ("info gone.obj", 1, "gone.obj"),
        ("info a.txt", 1, "unknown kind"),
        ("info a.obj b.obj", 1, "as a prop"),
        ("render -o gone/a.png", 1, "gone/a.png"),
        ("render -o a.txt", 1, "expected .png"),
        ("render -o a.png --size 0x9", 2, "--size"),
        ("render -o a.png --pose 1,2,nan,4", 2, "--pose"),
        ("render -o a.png --fov 180", 2, "--fov"),
        ("info --grid 2,1", 2, "--grid"),
    ] {
        let output = finesine(&folder, arguments);
        assert_eq!(output.status.code(), Some(code), "{arguments}");
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[named]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_suggests_render() {
    let output = finesine(&Folder::new(), "view");
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["finesine render"]);
}

#[test]
fn new_writes_a_scene_that_loads_and_never_replaces_a_file() {
    let folder = Folder::new();
    assert!(finesine(&folder, "new my/world").status.success());
    assert_eq!(report(&folder, "info my/world/scene.toml --json")["warnings"], 0);
    folder.write("old/wall.png", "mine");
    let refusal = finesine(&folder, "new old");
    assert_eq!(refusal.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&refusal.stderr), &["wall.png", "nothing was written"]);
    assert_eq!(
        (std::fs::read(folder.path("old/wall.png")).unwrap(), folder.path("old/scene.toml").exists()),
        (b"mine".into(), false)
    );
}

#[test]
fn a_path_gives_the_same_frames_as_a_gif_and_as_numbered_pictures() {
    use image::AnimationDecoder;
    let folder = Folder::new();
    folder.write("path.txt", "0 -720 45 270\n0 -720 45 270\n0 0 200 45 -20\n");
    for output in ["a.gif", "a.png"] {
        assert!(
            finesine(&folder, &format!("render --path path.txt --fps 4 --size 80x50 -o {output}"))
                .status
                .success()
        );
    }
    let file = std::io::Cursor::new(std::fs::read(folder.path("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let pictures =
        [1, 2, 3].map(|number| image::open(folder.path(&format!("a-000{number}.png"))).unwrap().into_rgba8());
    assert!(frames.iter().map(image::Frame::buffer).eq(&pictures));
    assert!(pictures[0] != pictures[1], "the turning room stood still");
    assert_eq!(frames[1].delay().numer_denom_ms(), (250, 1));
}

#[test]
fn explain_tells_of_the_pixel_that_render_writes() {
    let (folder, options) = (Folder::new(), "--size 97x61 --set subpixel=off");
    assert!(finesine(&folder, &format!("render {options} -o a.png")).status.success());
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    for (x, y, kind) in [(50, 1, "sky"), (9, 60, "flat")] {
        let story = report(&folder, &format!("explain {options} --pixel {x},{y} --json"));
        assert_eq!((&story["rgb"], &story["winner"]["kind"]), (&picture[(x, y)].0.into(), &kind.into()));
        assert_eq!(story["depth"].is_null(), kind == "sky");
    }
    for (arguments, words) in [
        ("--pixel 97,0", "outside"),
        ("--pixel 1,1 --set dither=of", "on, off"),
        ("--pixel 1,1 --set x=1", "inv_sqrt"),
    ] {
        let refusal = finesine(&folder, &format!("explain {options} {arguments}"));
        assert_eq!(refusal.status.code(), Some(2));
        assert_mentions(&String::from_utf8_lossy(&refusal.stderr), &[words]);
    }
}

#[test]
fn bench_tells_whether_any_pixel_has_changed_since_a_saved_run() {
    let (folder, bench) = (Folder::new(), "bench --size 64x40 --passes 1 --json");
    let mut saved = report(&folder, bench);
    saved["best_ms"] = 1e9.into();
    folder.write("run.json", saved.to_string());
    for (more, pixels) in [("--kernels plain", "same"), ("--set dither=off", "changed")] {
        let comparison = &report(&folder, &format!("{bench} --compare run.json {more}"))["comparison"];
        assert_eq!((&comparison["pixels"], &comparison["verdict"]), (&pixels.into(), &"faster".into()));
    }
    assert_mentions(
        &String::from_utf8_lossy(&finesine(&folder, "bench --compare run.json").stderr),
        &["run.json", "64x40"],
    );
}

#[test]
fn tricks_finds_each_sums_known_error() {
    let tricks = report(&Folder::new(), "tricks --size 64x40 --passes 1 --json");
    let trial = |switch: &str, value: &str| {
        tricks["trials"]
            .as_array()
            .unwrap()
            .iter()
            .find(|trial| trial["switch"] == switch && trial["value"] == value)
            .unwrap()
    };
    for (switch, value, error) in [
        ("sine", "table", 0.00039),
        ("distance", "approx", 0.118),
        ("inv_sqrt", "quake-1", 0.00175),
        ("inv_sqrt", "lomont-0", 0.0344),
    ] {
        assert!(
            (trial(switch, value)["worst_error"].as_f64().unwrap() / error - 1.0).abs() < 0.02,
            "{}",
            trial(switch, value)
        );
    }
    assert!(
        trial("voxels", "cells")["pixels_changed"] == 0
            && trial("dither", "off")["pixels_changed"].as_u64() > Some(0)
    );
}

#[test]
fn render_replaces_no_scene_or_texture_and_checks_its_output_first() {
    let folder = Folder::new();
    assert!(finesine(&folder, "new w").status.success());
    let contents = || ["w/scene.toml", "w/wall.png"].map(|name| std::fs::read(folder.path(name)).unwrap());
    let before = contents();
    for (arguments, words) in [
        ("--depth w/scene.toml -o a.png", "expected .pfm"),
        ("w/scene.toml -o ./w/wall.png", "made from it"),
        ("--steps -o no/a.gif", "does not exist"),
        ("-o a.mp4", ".gif"),
    ] {
        assert_mentions(
            &String::from_utf8_lossy(&finesine(&folder, &format!("render {arguments}")).stderr),
            &[words],
        );
    }
    assert!(contents() == before);
}

#[test]
#[cfg(unix)]
fn no_output_replaces_an_input_by_its_number_or_through_a_link() {
    let folder = Folder::new();
    folder.write_quadrants("sea-0002.png");
    folder.write(
        "a.toml",
        "format = 1\n[[room]]\noutline = [[0, 0], [99, 0], [0, 99]]\nwalls = 'sea-0002.png'",
    );
    folder.write("path.txt", "9 9 41 0\n9 9 41 9");
    std::os::unix::fs::symlink("path.txt", folder.path("soft-0001.pfm")).unwrap();
    std::fs::hard_link(folder.path("a.toml"), folder.path("hard.gif")).unwrap();
    for arguments in [
        "--path path.txt -o sea.png",
        "--steps --size 32x20 -o sea.png",
        "--path path.txt -o b.png --depth soft.pfm",
        "--path path.txt -o hard.gif",
    ] {
        let output = finesine(&folder, &format!("render a.toml {arguments}"));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["made from it"]);
        assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 5, "{arguments} wrote something");
    }
}

#[test]
fn a_closed_standard_error_changes_no_exit_code() {
    let folder = Folder::new();
    folder.write("warns.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    for (arguments, code) in
        [(["info", "warns.obj"], 0), (["info", "gone.obj"], 1), (["new", "w"], 0), (["info", "--no"], 2)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_finesine"));
        let output = command.current_dir(&folder.0).args(arguments).stderr(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
    }
}

fn read_csv(folder: &Folder, name: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn bench_lists_each_pose_and_counts_the_same_work_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("path.txt", "0 -200 41 90 0\n-150.5 -300 41 60 5\n");
    let bench = |more: &str| report(&folder, &format!("bench --path path.txt --passes 1 --json {more}"));
    let (one, seven) = (bench("--threads 1"), bench("--threads 7 --csv a.csv"));
    assert_eq!(one["work"], seven["work"]);
    let rows = read_csv(&folder, "a.csv");
    assert_eq!((rows.len(), rows[1]["x"].as_str(), rows[1]["pitch"].as_str()), (2, "-150.5", "5"));
    let number = |row: usize, key: &str| rows[row][key].parse::<f64>().unwrap();
    for key in ["triangles", "walls", "rays", "nodes", "leaves"] {
        assert!(
            number(0, key) > 0.0 && seven["work"][key] == number(0, key).midpoint(number(1, key)),
            "{key}"
        );
    }
    let slowest =
        ["0,-200,41,90,0", "-150.5,-300,41,60,5"][usize::from(number(1, "best_ms") > number(0, "best_ms"))];
    assert!(seven["slowest"][0]["pose"] == slowest && number(0, "flats_ms") > 0.0);

    // Every pass starts at time zero.
    let moving = bench("--fps 1");
    assert_ne!(moving["crc32"], one["crc32"]);
    assert_eq!(moving["crc32"], report(&folder, "bench --path path.txt --passes 3 --json --fps 1")["crc32"]);
}

#[test]
fn a_sweep_writes_a_row_and_a_bar_for_each_value() {
    let folder = Folder::new();
    for (over, expected) in
        [("size=32x20,64X40", ["32x20", "64x40"]), ("threads=1,3", ["1", "3"]), ("culling", ["on", "off"])]
    {
        let output =
            finesine(&folder, &format!("sweep --over {over} --size 16x10 --passes 1 --csv a.csv -o a.png"));
        assert_mentions(&String::from_utf8_lossy(&output.stdout), &["best_ms", expected[1]]);
        let name = over.split('=').next().unwrap();
        assert_eq!(Vec::from_iter(read_csv(&folder, "a.csv").iter().map(|row| row[name].clone())), expected);
        assert_eq!(image::open(folder.path("a.png")).unwrap().width(), 960);
    }
    for (over, cause) in
        [("size", "expected a list"), ("threads=0", "from 1 to"), ("speed=1", "one of the switches")]
    {
        assert_mentions(
            &String::from_utf8_lossy(&finesine(&folder, &format!("sweep --over {over}")).stderr),
            &[cause],
        );
    }
}

#[test]
fn a_survey_times_only_places_that_are_in_a_room() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 128], [128, 128], [128, 256], [0, 256]]",
    );
    let survey = report(&folder, "survey a.toml --cells 2 --size 32x20 -o a.png --json");
    assert!(survey["places"] == 3 && folder.path("a.png").exists());
    assert!(
        survey["slowest"]
            .as_array()
            .unwrap()
            .iter()
            .all(|own| !own["pose"].as_str().unwrap().starts_with("192,192"))
    );
    folder.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 3 -1\nf 1 2 3");
    assert_mentions(
        &String::from_utf8_lossy(&finesine(&folder, "survey a.obj -o a.png").stderr),
        &["needs a map"],
    );
}

#[test]
#[cfg(unix)]
fn two_binaries_are_compared_by_an_interval() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    for (name, ms) in [("slow", 4), ("quick", 3)] {
        let script =
            folder.write(name, format!("#!/bin/sh\necho '{{\"best_ms\": {ms}, \"checksum\": \"{ms}\"}}'"));
        std::fs::set_permissions(script, std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    for (pair, verdict, ratio, pixels) in [
        ("slow quick", "faster", 0.75, "changed"),
        ("quick slow", "slower", 1.333, "changed"),
        ("slow slow", "within noise", 1.0, "same"),
    ] {
        let found = report(&folder, &format!("compare {pair} --json"));
        assert!(
            found["verdict"] == verdict && found["interval"][1] == ratio && found["pixels"] == pixels,
            "{found}"
        );
    }
    let failure = |arguments| String::from_utf8_lossy(&finesine(&folder, arguments).stderr).into_owned();
    assert_mentions(&failure("compare missing"), &["missing: cannot be run"]);
    assert_mentions(&failure("compare slow -- nowhere.wad"), &["`bench` failed", "nowhere.wad"]);
}
