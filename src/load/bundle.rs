//! Files that are held in memory, under names.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::Error;
use super::files::Files;

/// Named bytes to load from, in place of the disk. With `include_bytes!`, a game can ship as one file.
///
/// A name's extension gives its format. The files find each other by name, as they would in a folder: a scene its
/// pictures, and an OBJ its materials. Letter case does not matter.
///
/// ```
/// use finesine::load::Bundle;
///
/// let bundle = Bundle::new()
///     .with("tile.obj", b"mtllib tile.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
///     .with("tile.mtl", b"newmtl red\nKd 1 0 0");
/// assert_eq!(bundle.model("tile.obj")?.triangles(), 1);
/// # Ok::<(), finesine::load::Error>(())
/// ```
#[doc(alias = "embed", alias = "from_bytes", alias = "assets")]
#[derive(Clone, Default)]
pub struct Bundle(BTreeMap<String, Cow<'static, [u8]>>);

impl Bundle {
    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces one of the same name. The name may have folders, as in `art/wall.png`.
    #[must_use]
    pub fn with(mut self, name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.0.insert(key_of(Path::new(name)), bytes.into());
        self
    }
}

/// A path in lower case, with forward slashes, and with `.` and `..` resolved.
pub(super) fn key_of(path: &Path) -> String {
    let path = path.to_string_lossy().to_lowercase();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Files for Bundle {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error> {
        let bytes = self.0.get(&key_of(path)).ok_or_else(|| Error::new(path, "is not in the bundle"))?;
        Ok(Cow::Borrowed(bytes))
    }

    fn list(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>, Error> {
        let prefix = key_of(folder) + "/";
        let names = self.0.keys().filter_map(|name| name.strip_prefix(&prefix));
        let files: Vec<PathBuf> = names.map(PathBuf::from).collect();
        Ok(if files.is_empty() { None } else { Some(files) })
    }

    fn find_beside(&self, path: &Path, is_wanted: &dyn Fn(&dyn Files, &Path) -> bool) -> Option<PathBuf> {
        let key = PathBuf::from(key_of(path));
        let paths = self.0.keys().map(PathBuf::from).filter(|path| path.parent() == key.parent());
        paths.filter(|path| is_wanted(self, path)).min()
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.0.get_key_value(&key_of(path)).map(|(name, _)| name.into())
    }
}

impl std::fmt::Debug for Bundle {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}
