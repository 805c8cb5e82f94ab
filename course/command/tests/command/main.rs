//! The course's command, run as students and lecturers run it.
//!
//! The tests that are marked `ignore` need zsh, or build the engine: run them with `-- --include-ignored`.

#[cfg(unix)]
mod chapters;
mod class;
mod crates;
mod marking;
mod support;
mod taking;
