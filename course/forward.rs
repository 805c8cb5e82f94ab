//! Passes `cargo run --example course` on to the course's command, which is in `course/command`.
//!
//! That is what `cargo mark` and `cargo take` run in a student's crate from finesine 0.1.0. A newer crate runs the
//! command directly, and so does not build the engine first.

use std::process::{Command, ExitCode};

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/course/command/Cargo.toml");

fn main() -> std::io::Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "-q", "--manifest-path", MANIFEST, "--"]);
    let status = cargo.args(std::env::args_os().skip(1)).status()?;
    let code = status.code().unwrap_or(1);
    Ok(ExitCode::from(code as u8))
}
