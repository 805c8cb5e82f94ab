//! Load errors and warnings, with the file and the position that they refer to.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be loaded. Its message names the file, the place and the cause.
#[derive(Clone)]
pub struct Error {
    file: PathBuf,
    message: String,
    line: Option<usize>,
    /// The files that were read or searched for before the error, so that a reloader can watch them.
    pub(super) sources: Vec<crate::scene::FileStamp>,
}

impl Error {
    pub(super) fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), message: cause.to_string(), line: None, sources: Vec::new() }
    }

    /// `place` is a line, a lump or a chunk.
    pub(super) fn at(file: &Path, place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(file, format!("{place}: {cause}"))
    }

    pub(super) fn on_line(file: &Path, line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::at(file, format!("line {line}"), cause) }
    }

    /// The file that is at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line of that file, counted from 1, if the fault is at one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.file.display(), self.message)
    }
}

/// The debug form is the message too, because that is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

/// Shortens text from a file for use in a message, and replaces its control characters.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 48;
    let mut excerpt = String::new();
    for (count, letter) in text.chars().enumerate() {
        if count == MAX_CHARS {
            excerpt.push('…');
            break;
        }
        excerpt.push(if letter.is_control() { '?' } else { letter });
    }
    excerpt
}

/// A list of warnings that has no duplicates and a limited length.
#[derive(Default)]
pub(super) struct Warnings(Vec<String>);

impl Warnings {
    const MAX_COUNT: usize = 200;

    pub fn add(&mut self, warning: impl fmt::Display) {
        let warning = match self.0.len() {
            ..Self::MAX_COUNT => warning.to_string(),
            Self::MAX_COUNT => "further warnings are left out".into(),
            _ => return,
        };
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn into_list(self) -> Vec<String> {
        self.0
    }
}
