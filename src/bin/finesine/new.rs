//! `finesine new`: a folder with a scene to start from, and on request a Rust crate that plays it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the scene. It is created if necessary, and no file in it is replaced
    folder: PathBuf,
    /// Also write a Rust crate: a small game in that scene
    #[arg(long)]
    rust: bool,
}

pub fn run(Arguments { folder, rust }: &Arguments) -> Outcome {
    let mut files: Vec<(&str, Vec<u8>)> = vec![
        ("scene.toml", include_bytes!("../../../maps/starter/scene.toml").into()),
        ("wall.png", include_bytes!("../../../maps/starter/wall.png").into()),
    ];
    if *rust {
        files.extend(crate_files(folder)?);
    }
    let paths = Vec::from_iter(files.iter().map(|(name, _)| folder.join(name)));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let cause = "exists already, so nothing was written; choose another folder";
        return Err(format!("{}: {cause}", taken.display()).into());
    }
    for (path, (_, bytes)) in paths.iter().zip(files) {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .map_err(|error| format!("{}: cannot be made: {error}", parent.display()))?;
        let written = File::create_new(path).and_then(|mut file| file.write_all(&bytes));
        written.map_err(|error| format!("{}: cannot be written: {error}", path.display()))?;
    }
    let (scene, folder) = (quoted(&paths[0]), quoted(folder));
    crate::say(&if *rust {
        format!("Wrote a crate in {folder}. Play it with\n\n    cd {folder}\n    cargo run")
    } else {
        format!(
            "Wrote {scene}. Walk in it with\n\n    finesine {scene}\n\nand leave the window open while you edit it."
        )
    });
    Ok(())
}

/// The crate depends on the source that this program was built from, and starts with the same versions of other crates.
fn crate_files(folder: &Path) -> Outcome<[(&'static str, Vec<u8>); 4]> {
    const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
    let lock = fs::read(Path::new(SOURCE).join("Cargo.lock")).map_err(|error| {
        format!("{SOURCE}: a crate needs finesine's source, which was here: {error}; build finesine again from where it is now")
    })?;
    // The suffix keeps the name apart from those of its dependencies, and from those that Cargo reserves.
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words = words
        .skip_while(|word| !word.starts_with(char::is_alphabetic))
        .filter(|word| !matches!(*word, "" | "game"));
    let name = Vec::from_iter(words.chain(["game"])).join("-");
    let manifest = format!(include_str!("manifest.txt"), name = name, source = toml::Value::from(SOURCE));
    Ok([
        ("src/main.rs", include_bytes!("../../../maps/starter/src/main.rs").into()),
        ("Cargo.toml", manifest.into()),
        ("Cargo.lock", lock),
        (".gitignore", b"/target\n".into()),
    ])
}

/// A path as it must be typed in a shell.
fn quoted(path: &Path) -> String {
    let name = path.display().to_string();
    let is_shell_safe = name.chars().all(|letter| letter.is_alphanumeric() || "/\\._-:".contains(letter));
    if is_shell_safe { name } else { format!("\"{name}\"") }
}
