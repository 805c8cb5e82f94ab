//! A new crate, and one that an earlier release made, through their own `cargo mark` and `cargo take`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::{answer, course, marks_in, printed, project_root, read, week_path, write};

fn cargo(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO")).args(arguments).current_dir(folder).output().unwrap()
}

#[track_caller]
fn assert_all_weeks_pass_unaided(output: Output) {
    let marks = marks_in(output);
    assert_eq!(marks.len(), 13);
    for mark in marks {
        assert!(mark["passed"] == true && mark["replaced"] == json!([]), "{mark}");
    }
}

#[test]
fn a_new_crate_compiles_and_fails_and_passes_once_its_weeks_are_taken() {
    let parent = tempfile::tempdir().unwrap();
    let folder = &parent.path().join("my crate é");
    printed(course(parent.path(), &["new", "my crate é"]));

    let marks = marks_in(cargo(folder, &["mark", "--json"]));
    assert_eq!(marks.len(), 13);
    for mark in marks {
        assert!(mark["failure"]["hint"].as_str().unwrap().contains("not written yet"), "{mark}");
    }

    printed(cargo(folder, &["take", "1"]));
    for week in 2..=13 {
        printed(course(folder, &["take", &week.to_string()]));
    }
    assert_all_weeks_pass_unaided(course(folder, &["mark", "--json"]));
    assert!(fs::read(folder.join("target/marks/13-yours.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(!folder.join("target/marks/13-expected.png").exists());
}

#[test]
fn a_new_crate_never_goes_into_a_folder_that_has_files() {
    let folder = tempfile::tempdir().unwrap();
    write(&week_path(folder.path(), 1), "my work");
    let output = course(folder.path(), &["new", "."]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("already has files"));
    assert_eq!(read(&week_path(folder.path(), 1)), "my work");
}

/// `course/answers/tests` has the other half: that such a crate's `main.rs` still compiles.
#[test]
#[ignore = "builds the engine"]
fn a_crate_from_release_0_1_0_works_as_it_is() {
    let stored = project_root().join("course/samples/crate-0.1.0");
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let root = project_root().to_str().unwrap().replace('\\', "/");
    write(&folder.join("Cargo.toml"), read(&stored.join("Cargo.toml.txt")).replace("PROJECT", &root));
    write(
        &folder.join(".cargo/config.toml"),
        read(&stored.join("config.toml.txt")).replace("PROJECT", &root),
    );
    write(&folder.join("Cargo.lock"), read(&project_root().join("Cargo.lock")));
    write(&folder.join("src/main.rs"), read(&stored.join("src/main.rs")));
    for week in 1..=13 {
        write(&week_path(folder, week), read(&week_path(&stored, week)));
    }

    let dependencies = printed(cargo(folder, &["tree", "--prefix=none"]));
    for name in ["given v", "answers v", "finesine v"] {
        assert!(dependencies.contains(name), "{dependencies}");
    }

    assert_all_weeks_pass_unaided(cargo(folder, &["mark", "--json", "--seed", "6"]));

    printed(cargo(folder, &["take", "2"]));
    assert_eq!(read(&week_path(folder, 2)), answer(2));
    assert_eq!(read(&folder.join("src/week02.mine-1.txt")), read(&week_path(&stored, 2)));
    assert_eq!(cargo(folder, &["take", "14"]).status.code(), Some(2));
}
