//! Where the project's and the student's files are, and errors that name a file.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

pub const WEEKS: usize = 13;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Adds a file's name to an error.
pub fn in_file<E: Display>(path: &Path) -> impl FnOnce(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// The root of the project that this command was built from.
pub fn project_root() -> &'static Path {
    let command_folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    command_folder.ancestors().nth(2).expect("this crate is in course/command")
}

/// The name of a week's module, such as `week05`.
pub fn week_name(week: usize) -> String {
    format!("week{week:02}")
}

/// The file of a week in the crate that is in `folder`.
pub fn week_path(folder: &Path, week: usize) -> PathBuf {
    folder.join(format!("src/{}.rs", week_name(week)))
}

pub fn answer_path(week: usize) -> PathBuf {
    week_path(&project_root().join("course/answers"), week)
}

/// Reads one of the project's own files, with Unix line endings.
pub fn read_text(path: &Path) -> Outcome<String> {
    let text = fs::read_to_string(path).map_err(in_file(path))?;
    Ok(text.replace("\r\n", "\n"))
}

/// The student's crate, which is the current folder or one above it.
pub fn student_crate() -> Outcome<PathBuf> {
    let current = std::env::current_dir()?;
    for folder in current.ancestors() {
        if (1..=WEEKS).any(|week| week_path(folder, week).exists()) {
            return Ok(folder.into());
        }
    }
    let advice = "go to yours, or make one with `cargo run -p course -- new FOLDER` in the project's root";
    Err(format!("{} is not in a student's crate: {advice}", current.display()).into())
}
