//! The `finesine` command.

use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions};

/// Runs the command in a folder, with no display.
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

#[track_caller]
fn assert_succeeds(folder: &Folder, arguments: &str) {
    let output = finesine(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Asserts that the command ends with this exit code, and that its message has all these words.
#[track_caller]
fn assert_fails(folder: &Folder, arguments: &str, code: i32, words: &[&str]) {
    let output = finesine(folder, arguments);
    assert_eq!(output.status.code(), Some(code), "{arguments}");
    assert_mentions(&String::from_utf8_lossy(&output.stderr), words);
}

#[test]
fn bench_times_the_frame_that_render_writes() {
    let folder = Folder::new();
    folder.write("path.txt", "0 -200 41 90 0\n-150 -300 41 60 5\n");
    let bench = report(&folder, "bench --path path.txt --passes 2 --size 97x61 --json");
    assert_succeeds(
        &folder,
        "render --pose -150,-300,41,60,5 --size 97x61 --kernels plain -o a.png --depth a.pfm",
    );

    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    assert_eq!(bench["crc32"], format!("{:08x}", crc32fast::hash(&picture)));
    let best_ms = bench["best_ms"].as_f64().unwrap();
    let mean_ms = bench["mean_ms"].as_f64().unwrap();
    assert!(0.0 < best_ms && best_ms <= mean_ms);

    let depth_file = std::fs::read(folder.path("a.pfm")).unwrap();
    let (floats, _) = depth_file.strip_prefix(b"Pf\n97 61\n-1.0\n").unwrap().as_chunks();
    let depths: Vec<f32> = floats.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    assert_eq!(depths.len(), 97 * 61);
    assert!(depths[48] < 100.0, "the floor comes first");
    assert!(depths[60 * 97 + 48].is_infinite(), "the sky comes last");
}

#[test]
fn info_describes_each_kind_of_input() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 3 -1\nf 1 2 3");
    let mesh = report(&folder, "info a.obj --json");
    assert_eq!(mesh["triangles"], 1);
    assert_eq!(mesh["bounds"], json!([0.0, 0.0, 0.0, 4.0, 1.0, 3.0]));

    let volume = finesine::Volume::from_fn([2, 3, 4], |_| 1).unwrap();
    finesine::save::vox(&volume, folder.path("a.vox")).unwrap();
    let voxels = report(&folder, "info a.vox --grid 3,10 --json");
    assert_eq!(voxels["voxels"], 24);
    assert_eq!(voxels["size"], json!([2, 3, 4]));
    assert_eq!(voxels["props"], 27);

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
        assert_fails(&folder, arguments, code, &[named]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_suggests_render() {
    assert_fails(&Folder::new(), "view", 1, &["finesine render"]);
}

#[test]
fn new_writes_a_scene_that_loads_and_never_replaces_a_file() {
    let folder = Folder::new();
    assert_succeeds(&folder, "new my/world");
    assert_eq!(report(&folder, "info my/world/scene.toml --json")["warnings"], 0);

    folder.write("old/wall.png", "mine");
    assert_fails(&folder, "new old", 1, &["wall.png", "nothing was written"]);
    assert_eq!(std::fs::read(folder.path("old/wall.png")).unwrap(), b"mine");
    assert!(!folder.path("old/scene.toml").exists());
}

#[test]
fn a_path_gives_the_same_frames_as_a_gif_and_as_numbered_pictures_in_256_colours() {
    use image::AnimationDecoder;
    let folder = Folder::new();
    folder.write("path.txt", "0 -720 45 270\n0 -720 45 270\n0 0 200 45 -20\n");
    for output in ["a.gif", "a.png --colours 256"] {
        assert_succeeds(&folder, &format!("render --path path.txt --fps 4 --size 80x50 -o {output}"));
    }
    let file = std::io::Cursor::new(std::fs::read(folder.path("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let pictures =
        [1, 2, 3].map(|number| image::open(folder.path(&format!("a-000{number}.png"))).unwrap().into_rgba8());
    assert!(frames.iter().map(image::Frame::buffer).eq(&pictures));
    assert!(pictures[0] != pictures[1], "the polyobject stood still");
    assert_eq!(frames[1].delay().numer_denom_ms(), (250, 1));
    assert_fails(&folder, "bench --colours 16", 2, &["--colours", "can only be 256"]);
}

#[test]
fn explain_tells_of_the_pixel_that_render_writes() {
    let folder = Folder::new();
    let options = "--size 97x61 --set subpixel=off";
    assert_succeeds(&folder, &format!("render {options} -o a.png"));
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();

    for (x, y, kind) in [(50, 1, "sky"), (9, 60, "flat")] {
        let explanation = report(&folder, &format!("explain {options} --pixel {x},{y} --json"));
        assert_eq!(explanation["rgb"], json!(picture[(x, y)].0));
        assert_eq!(explanation["winner"]["kind"], kind);
        assert_eq!(explanation["depth"].is_null(), kind == "sky");
    }
    for (arguments, words) in [
        ("--pixel 97,0", "outside"),
        ("--pixel 1,1 --set dither=of", "on, off"),
        ("--pixel 1,1 --set x=1", "inv_sqrt"),
    ] {
        assert_fails(&folder, &format!("explain {options} {arguments}"), 2, &[words]);
    }
}

#[test]
fn bench_gives_the_ratio_to_a_saved_run_and_whether_any_pixel_has_changed() {
    let folder = Folder::new();
    let bench = "bench --size 64x40 --passes 1 --json";
    let mut saved = report(&folder, bench);
    saved["best_ms"] = 0.001.into();
    folder.write("run.json", saved.to_string());

    for (more_options, pixels) in [("--kernels plain", "same"), ("--set subpixel=off", "changed")] {
        let run = report(&folder, &format!("{bench} --compare run.json {more_options}"));
        let comparison = run["comparison"].as_object().unwrap();
        let keys: Vec<&String> = comparison.keys().collect();
        assert_eq!(keys, ["ratio", "saved_ms", "saved_threads", "pixels"]);
        assert_eq!(comparison["pixels"], pixels);

        let expected_ratio = run["best_ms"].as_f64().unwrap() / 0.001;
        assert!((comparison["ratio"].as_f64().unwrap() - expected_ratio).abs() < 0.001, "{run}");
    }
    assert_fails(&folder, "bench --compare run.json", 1, &["run.json", "64x40"]);
}

/// A report with the keys that `bench --json` had at be2cbc7, for two poses that show only a red background.
const RUN_OF_BE2CBC7: &str = r#"{"size":[64,40],"threads":4,"vector_level":"avx2","poses":2,"passes":1,
"best_ms":0.002,"mean_ms":0.002,"median_ms":0.001,"p99_ms":0.003,"noise":0.03,
"stage_ms":{"cull":0.0001,"walk":0.0,"flats":0.0,"walls":0.0,"sky":0.0,"depth":0.0001,"masked":0.0,"meshes":0.0,
"voxels":0.0,"resolve":0.0004},"work":{"props":1,"props_kept":0.0,"triangles":0.0,"walls":0.0},
"crc32":"a7b5012a","checksum":"d0b4da15",
"comparison":{"verdict":"within noise","ratio":1.0,"noise":0.03,"saved_ms":0.002,"saved_threads":4,"pixels":"same"}}"#;

/// The report that 2967a64 printed for the same poses.
const RUN_OF_2967A64: &str = r#"{"size":[64,40],"threads":2,"vector_level":"avx512","poses":2,"passes":1,
"best_ms":0.00111,"mean_ms":0.00111,"median_ms":0.00075,"p99_ms":0.00146,"noise":0.03,
"stage_ms":{"cull":0.0001,"walk":0.0,"flats":0.0,"walls":0.0,"sky":0.0,"depth":0.0001,"masked":0.0,"slabs":0.0,
"blobs":0.0,"meshes":0.0,"voxels":0.0,"fog":0.0,"subviews":0.0,"blend":0.0,"resolve":0.0004},
"work":{"props":1,"props_kept":0.0,"triangles":0.0,"walls":0.0,"rays":0.0,"nodes":0.0,"leaves":0.0},
"slowest":[{"pose":"9,0,0,0,0","ms":0.0015},{"pose":"9,9,0,0,0","ms":0.0008}],
"crc32":"a7b5012a","checksum":"d0b4da15"}"#;

#[test]
fn bench_opens_the_runs_of_earlier_releases() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    folder.write("path.txt", "9 0 0 0 0\n9 9 0 0 0\n");
    let bench =
        "bench a.obj --path path.txt --background ff0000 --size 64x40 --passes 1 --json --compare run.json";

    for (saved_run, saved_ms, saved_threads) in [(RUN_OF_BE2CBC7, 0.002, 4), (RUN_OF_2967A64, 0.00111, 2)] {
        let as_utf16 = format!("\u{feff}{saved_run}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [saved_run.as_bytes().to_vec(), as_utf16] {
            folder.write("run.json", bytes);
            let comparison = &report(&folder, bench)["comparison"];
            assert_eq!(comparison["saved_ms"], saved_ms);
            assert_eq!(comparison["saved_threads"], saved_threads);
            assert_eq!(comparison["pixels"], "same");
        }
    }
}

#[test]
fn tricks_finds_each_functions_known_error() {
    let tricks = report(&Folder::new(), "tricks --size 64x40 --passes 1 --json");
    let trials = tricks["trials"].as_array().unwrap();
    let find_trial = |switch: &str, value: &str| {
        trials.iter().find(|trial| trial["switch"] == switch && trial["value"] == value).unwrap()
    };
    for (switch, value, known_error) in [
        ("sine", "table", 0.00039),
        ("distance", "approx", 0.118),
        ("inv_sqrt", "quake-1", 0.00175),
        ("inv_sqrt", "lomont-0", 0.0344),
    ] {
        let trial = find_trial(switch, value);
        let error = trial["worst_error"].as_f64().unwrap();
        assert!((error / known_error - 1.0).abs() < 0.02, "{trial}");
    }
    assert_eq!(find_trial("voxels", "cells")["pixels_changed"], 0);
    assert!(find_trial("subpixel", "off")["pixels_changed"].as_u64() > Some(0));
}

#[test]
fn render_replaces_no_scene_or_texture_and_checks_its_output_first() {
    let folder = Folder::new();
    assert_succeeds(&folder, "new w");
    let contents = || ["w/scene.toml", "w/wall.png"].map(|name| std::fs::read(folder.path(name)).unwrap());
    let before = contents();
    for (arguments, words) in [
        ("--depth w/scene.toml -o a.png", "expected .pfm"),
        ("w/scene.toml -o ./w/wall.png", "made from it"),
        ("--steps -o no/a.gif", "does not exist"),
        ("-o a.mp4", ".gif"),
    ] {
        assert_fails(&folder, &format!("render {arguments}"), 1, &[words]);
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
        assert_fails(&folder, &format!("render a.toml {arguments}"), 1, &["made from it"]);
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
    let bench = |options: &str| report(&folder, &format!("bench --path path.txt --json {options}"));
    let on_one_thread = bench("--passes 1 --threads 1");
    let on_seven_threads = bench("--passes 1 --threads 7 --csv a.csv");
    assert_eq!(on_one_thread["work"], on_seven_threads["work"]);

    let rows = read_csv(&folder, "a.csv");
    assert_eq!(rows.len(), 2);
    assert_eq!(rows[1]["x"], "-150.5");
    assert_eq!(rows[1]["pitch"], "5");
    let number = |row: usize, key: &str| rows[row][key].parse::<f64>().unwrap();
    for key in ["triangles", "walls", "rays", "nodes", "leaves"] {
        assert!(number(0, key) > 0.0, "{key}");
        assert_eq!(on_seven_threads["work"][key], number(0, key).midpoint(number(1, key)), "{key}");
    }
    assert!(number(0, "flats_ms") > 0.0);
    let is_second_slower = number(1, "best_ms") > number(0, "best_ms");
    let slowest_pose = if is_second_slower { "-150.5,-300,41,60,5" } else { "0,-200,41,90,0" };
    assert_eq!(on_seven_threads["slowest"][0]["pose"], slowest_pose);

    // Every pass starts at time zero.
    let moving = bench("--passes 1 --fps 1");
    assert_ne!(moving["crc32"], on_one_thread["crc32"]);
    assert_eq!(moving["crc32"], bench("--passes 3 --fps 1")["crc32"]);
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
        let labels: Vec<String> = read_csv(&folder, "a.csv").iter().map(|row| row[name].clone()).collect();
        assert_eq!(labels, expected);
        assert_eq!(image::open(folder.path("a.png")).unwrap().width(), 960);
    }
    for (over, cause) in
        [("size", "expected a list"), ("threads=0", "from 1 to"), ("speed=1", "one of the switches")]
    {
        assert_fails(&folder, &format!("sweep --over {over}"), 2, &[cause]);
    }
}

#[test]
fn a_survey_times_only_places_that_are_in_a_sector() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 128], [128, 128], [128, 256], [0, 256]]",
    );
    let survey = report(&folder, "survey a.toml --cells 2 --size 32x20 -o a.png --json");
    assert_eq!(survey["places"], 3);
    assert!(folder.path("a.png").exists());
    for place in survey["slowest"].as_array().unwrap() {
        assert!(!place["pose"].as_str().unwrap().starts_with("192,192"));
    }

    folder.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 3 -1\nf 1 2 3");
    assert_fails(&folder, "survey a.obj -o a.png", 2, &["needs a map"]);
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
        let comparison = report(&folder, &format!("compare {pair} --json"));
        assert_eq!(comparison["verdict"], verdict);
        assert_eq!(comparison["interval"][1], ratio);
        assert_eq!(comparison["pixels"], pixels);
    }
    assert_fails(&folder, "compare missing", 1, &["missing: cannot be run"]);
    assert_fails(&folder, "compare slow -- nowhere.wad", 1, &["`bench` failed", "nowhere.wad"]);
}
