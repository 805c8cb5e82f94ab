//! Runs `rustc`. The libraries `given`, `answers` and `checks` are compiled once, and a student's week in one more run.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::files::{Outcome, in_file, project_root};
use crate::process::run_within;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// One of the crates under `course`.
struct Library {
    name: &'static str,
    dependencies: &'static [&'static str],
    optimisation: &'static str,
}

const LIBRARIES: [Library; 3] = [
    Library { name: "given", dependencies: &[], optimisation: "-Copt-level=2" },
    Library { name: "answers", dependencies: &["given"], optimisation: "-Copt-level=2" },
    // The checks take longer to optimise than to run.
    Library { name: "checks", dependencies: &["given", "answers"], optimisation: "-Copt-level=0" },
];

/// The compiler's messages, if it refused the code.
pub type Refusal = Option<String>;

pub struct Compiler {
    /// The folder that holds the compiled libraries.
    libraries: PathBuf,
}

impl Compiler {
    /// Compiles the libraries, unless that was done for the same sources and the same `rustc`.
    pub fn new() -> Outcome<Self> {
        let cache = project_root().join("target/course");
        let libraries = cache.join(format!("libraries-{:016x}", fingerprint()?));
        if !libraries.exists() {
            // Building elsewhere and renaming lets two markers run at once.
            fs::create_dir_all(&cache).map_err(in_file(&cache))?;
            let draft = tempfile::tempdir_in(&cache).map_err(in_file(&cache))?;
            compile_libraries(draft.path())?;
            if let Err(error) = fs::rename(draft.path(), &libraries)
                && !libraries.exists()
            {
                return Err(in_file(&libraries)(error).into());
            }
        }
        Ok(Self { libraries })
    }

    /// Builds the program `checker` in `folder`. Its source can name `given` and `checks`, but not `answers`.
    pub fn build_checker(&self, source: &str, folder: &Path) -> Outcome<Refusal> {
        let path = folder.join("checker.rs");
        fs::write(&path, source).map_err(in_file(&path))?;
        let mut command = rustc_for(&path, &["given", "checks"], &self.libraries);
        compile(command.arg("-Copt-level=2"), folder)
    }

    /// Finds the errors in a student's modules by themselves, without building them.
    pub fn check_modules(&self, source: &str, folder: &Path) -> Outcome<Refusal> {
        let path = folder.join("student.rs");
        fs::write(&path, source).map_err(in_file(&path))?;
        let mut command = rustc_for(&path, &["given"], &self.libraries);
        compile(command.args(["--crate-type=lib", "--emit=metadata"]), folder)
    }
}

fn sources_of(library: &Library) -> PathBuf {
    project_root().join("course").join(library.name).join("src")
}

/// A number that changes whenever the compiler or a library's source does.
fn fingerprint() -> Outcome<u64> {
    let mut hasher = DefaultHasher::new();
    let version = rustc().arg("-vV").output().map_err(in_file(Path::new("rustc")))?;
    version.stdout.hash(&mut hasher);

    for library in &LIBRARIES {
        let folder = sources_of(library);
        let entries = fs::read_dir(&folder).map_err(in_file(&folder))?;
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
        paths.sort();
        for path in paths {
            fs::read(&path).map_err(in_file(&path))?.hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

fn compile_libraries(folder: &Path) -> Outcome<()> {
    for library in &LIBRARIES {
        let mut command = rustc_for(&sources_of(library).join("lib.rs"), library.dependencies, folder);
        command.args(["--crate-type=lib", "--crate-name", library.name, library.optimisation]);
        if let Some(messages) = compile(&mut command, folder)? {
            return Err(messages.into());
        }
    }
    Ok(())
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// The command that compiles `source` against some of the libraries in the folder `libraries`.
fn rustc_for(source: &Path, dependencies: &[&str], libraries: &Path) -> Command {
    let mut command = rustc();
    command.arg(source).args(["--edition=2024", "-Awarnings", "-Cdebug-assertions"]);

    // With `dependency=`, only another library can find a library there. So `extern crate answers` fails.
    let mut search_path = OsString::from("dependency=");
    search_path.push(libraries);
    command.arg("-L").arg(search_path);

    for name in dependencies {
        let mut dependency = OsString::from(format!("{name}="));
        dependency.push(libraries.join(format!("lib{name}.rlib")));
        command.arg("--extern").arg(dependency);
    }
    command
}

/// Runs the compiler, with its output going into `folder`.
fn compile(command: &mut Command, folder: &Path) -> Outcome<Refusal> {
    let messages_path = folder.join("messages");
    let messages_file = fs::File::create(&messages_path).map_err(in_file(&messages_path))?;
    command.arg("--out-dir").arg(folder).stderr(messages_file);

    let Some(status) = run_within(command, TIME_LIMIT)? else {
        return Ok(Some(format!("the compiler took over {} seconds", TIME_LIMIT.as_secs())));
    };
    if status.success() {
        return Ok(None);
    }
    let messages = fs::read(&messages_path).map_err(in_file(&messages_path))?;
    Ok(Some(String::from_utf8_lossy(&messages).trim().into()))
}
