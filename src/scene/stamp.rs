//! A source file's modification time and length, for noticing when a scene should be reloaded.

use std::path::PathBuf;
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileStamp {
    pub path: PathBuf,
    /// Its modification time and its length in bytes. `None` if it was missing.
    pub state: Option<(SystemTime, u64)>,
}
