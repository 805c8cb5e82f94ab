//! What several tests need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Runs the course's command in a folder.
pub fn course(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_course")).args(arguments).current_dir(folder).output().unwrap()
}

/// What a command that must succeed has printed.
#[track_caller]
pub fn printed(output: Output) -> String {
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// The list `weeks` that `mark --json` has printed.
#[track_caller]
pub fn marks_in(output: Output) -> Vec<Value> {
    let Ok(json) = serde_json::from_slice::<Value>(&output.stdout) else {
        panic!("{}", String::from_utf8_lossy(&output.stderr));
    };
    json["weeks"].as_array().unwrap().clone()
}

pub fn week_path(folder: &Path, week: usize) -> PathBuf {
    folder.join(format!("src/week{week:02}.rs"))
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn answer(week: usize) -> String {
    read(&week_path(&project_root().join("course/answers"), week))
}

/// The source with some statements added at the start of one of its functions.
#[track_caller]
pub fn with_first_statements(source: &str, function: &str, statements: &str) -> String {
    let signature = source.find(&format!("pub fn {function}(")).unwrap();
    let body = signature + source[signature..].find("{\n").unwrap() + 1;
    format!("{} {statements}{}", &source[..body], &source[body..])
}

/// A folder that has only these weeks, from week 1 on.
pub fn crate_with(weeks: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (index, source) in weeks.iter().enumerate() {
        write(&week_path(folder.path(), index + 1), source);
    }
    folder
}
