//! `finesine new`: a folder with a scene to start from, and on request a Rust crate that plays it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub struct NewArguments {
    /// The folder for the scene. It is created if necessary, and no file in it is replaced
    folder: PathBuf,
    /// Also write a Rust crate: a small game in that scene
    #[arg(long)]
    rust: bool,
}

/// A file to write.
struct StarterFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl StarterFile {
    fn new(path: PathBuf, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path, bytes: bytes.into() }
    }

    fn write(&self) -> Result<(), String> {
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)
                .map_err(|error| format!("{}: cannot be made: {error}", folder.display()))?;
        }
        let outcome = File::create_new(&self.path).and_then(|mut file| file.write_all(&self.bytes));
        outcome.map_err(|error| format!("{}: cannot be written: {error}", self.path.display()))
    }
}

pub fn run(arguments: &NewArguments) -> Outcome {
    let folder = &arguments.folder;
    let scene_path = folder.join("scene.toml");
    let mut files = vec![
        StarterFile::new(scene_path.clone(), include_bytes!("../../../maps/starter/scene.toml")),
        StarterFile::new(folder.join("wall.png"), include_bytes!("../../../maps/starter/wall.png")),
    ];
    if arguments.rust {
        files.extend(crate_files(folder)?);
    }

    if let Some(taken) = files.iter().find(|file| file.path.symlink_metadata().is_ok()) {
        let cause = "exists already, so nothing was written; choose another folder";
        return Err(format!("{}: {cause}", taken.path.display()).into());
    }
    for file in &files {
        file.write()?;
    }

    if arguments.rust {
        let folder = quoted(folder);
        console::say(&format!("Wrote a crate in {folder}. Play it with\n\n    cd {folder}\n    cargo run"));
    } else {
        let scene = quoted(&scene_path);
        console::say(&format!("Wrote {scene}. Walk in it with\n\n    finesine {scene}\n"));
        console::say("and leave the window open while you edit it.");
    }
    Ok(())
}

/// The crate depends on the source that this program was built from, and starts with the same versions of other crates.
fn crate_files(folder: &Path) -> Outcome<Vec<StarterFile>> {
    const SOURCE: &str = env!("CARGO_MANIFEST_DIR");

    let lock_file = fs::read(Path::new(SOURCE).join("Cargo.lock")).map_err(|error| {
        let remedy = "build finesine again from where it is now";
        format!("{SOURCE}: a crate needs finesine's source, which was here: {error}; {remedy}")
    })?;
    let manifest =
        format!(include_str!("manifest.txt"), name = crate_name(folder), source = toml::Value::from(SOURCE));
    Ok(vec![
        StarterFile::new(folder.join("src/main.rs"), include_bytes!("../../../maps/starter/src/main.rs")),
        StarterFile::new(folder.join("Cargo.toml"), manifest),
        StarterFile::new(folder.join("Cargo.lock"), lock_file),
        StarterFile::new(folder.join(".gitignore"), "/target\n"),
    ])
}

/// A name that Cargo accepts, made of the words of the folder's name.
fn crate_name(folder: &Path) -> String {
    /// The last word keeps the name apart from those of the crate's dependencies, and from those that Cargo reserves.
    const LAST_WORD: &str = "game";

    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words: Vec<&str> = folder_name
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .skip_while(|word| !word.starts_with(char::is_alphabetic))
        .filter(|&word| !word.is_empty() && word != LAST_WORD)
        .collect();
    words.push(LAST_WORD);
    words.join("-")
}

/// A path as it must be typed in a shell.
fn quoted(path: &Path) -> String {
    let name = path.display().to_string();
    let is_shell_safe = name.chars().all(|letter| letter.is_alphanumeric() || "/\\._-:".contains(letter));
    if is_shell_safe { name } else { format!("\"{name}\"") }
}
