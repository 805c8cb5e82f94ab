//! Makes a student's crate.

use std::fs;
use std::path::Path;

use crate::files::{Outcome, WEEKS, answer_path, in_file, project_root, read_text, week_name, week_path};

/// Makes the crate in a folder that is new or empty.
pub fn create(folder: &Path) -> Outcome<()> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} already has files in it: name a new folder", folder.display()).into());
    }

    let manifest = format!(
        include_str!("../templates/manifest.txt"),
        given = quoted_path("course/given"),
        answers = quoted_path("course/answers"),
    );
    let aliases =
        format!(include_str!("../templates/config.txt"), command = quoted_path("course/command/Cargo.toml"));
    let readme = format!(include_str!("../templates/readme.txt"), root = project_root().display());
    let lock_file = read_text(&project_root().join("Cargo.lock"))?;

    write(&folder.join("Cargo.toml"), &manifest)?;
    write(&folder.join("Cargo.lock"), &lock_file)?;
    write(&folder.join(".cargo/config.toml"), &aliases)?;
    write(&folder.join(".gitignore"), "/target\n")?;
    write(&folder.join("README.md"), &readme)?;
    write(&folder.join("src/main.rs"), &main_file())?;
    for week in 1..=WEEKS {
        let answer = read_text(&answer_path(week))?;
        write(&week_path(folder, week), &starting_file(&answer))?;
    }
    Ok(())
}

/// The full path of one of the project's files, as a TOML string. JSON quotes a string in the same way.
fn quoted_path(name: &str) -> String {
    let path = project_root().join(name);
    serde_json::Value::from(path.to_string_lossy()).to_string()
}

fn write(path: &Path, text: &str) -> Outcome<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(in_file(folder))?;
    }
    fs::write(path, text).map_err(in_file(path))?;
    Ok(())
}

fn main_file() -> String {
    let mut modules = String::new();
    let mut draws = String::new();
    for name in (1..=WEEKS).map(week_name) {
        modules += &format!("mod {name};\n");
        draws += &format!("        {name}::draw,\n");
    }
    format!(include_str!("../templates/main.txt"), modules = modules, draws = draws)
}

/// Where a line of an answer is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Outside the functions that the student writes.
    Outside,
    /// In a function whose comment begins with "Given".
    Given,
    /// In the signature of a function that the student writes.
    Signature,
    /// In the body of such a function.
    Body,
}

/// An answer with `todo!()` for the body of each function that is not given.
fn starting_file(answer: &str) -> String {
    let mut text = String::new();
    let mut place = Place::Outside;
    for line in answer.lines() {
        if line == "}" {
            place = Place::Outside;
        } else if line.starts_with("/// Given") {
            place = Place::Given;
        } else if line.starts_with("pub fn") && place != Place::Given {
            place = Place::Signature;
        }

        if place != Place::Body {
            text += line;
            text += "\n";
        }
        if place == Place::Signature && line.ends_with('{') {
            text += "    todo!()\n";
            place = Place::Body;
        }
    }
    text
}
