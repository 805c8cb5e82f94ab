//! Files that are held in memory, under names.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, Files, Options, camera_path, picture};
use crate::frame::Picture;
use crate::scene::{Model, Scene};
use crate::view::Camera;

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

    /// As [`load::scene`](super::scene). For a choice of map, or several WADs, use [`Options::scene_from`].
    ///
    /// # Errors
    /// If a file is not in the bundle, is damaged or is past a limit. The same goes for the other kinds of file.
    pub fn scene(&self, name: &str) -> Result<Scene, Error> {
        Options::new().scene_from(self, &[name])
    }

    /// As [`load::model`](super::model).
    pub fn model(&self, name: &str) -> Result<Model, Error> {
        Options::new().model_from(self, name)
    }

    /// As [`load::picture`](super::picture()).
    pub fn picture(&self, name: &str) -> Result<Picture, Error> {
        picture::read(self, Path::new(name)).map(Picture)
    }

    /// As [`load::camera_path`](super::camera_path()).
    pub fn camera_path(&self, name: &str) -> Result<Vec<Camera>, Error> {
        camera_path::read(Path::new(name), &self.read(Path::new(name))?)
    }
}

/// A path in lower case, with forward slashes, and with `.` and `..` resolved.
fn key_of(path: &Path) -> String {
    let (path, mut parts) = (path.to_string_lossy().to_lowercase(), Vec::new());
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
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
        let files =
            Vec::from_iter(self.0.keys().filter_map(|name| name.strip_prefix(&prefix)).map(PathBuf::from));
        Ok(Some(files).filter(|files| !files.is_empty()))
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
