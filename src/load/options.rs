//! Choices about how a scene is loaded.

use std::path::{Path, PathBuf};

/// Which of a Doom map's things are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Things {
    /// No things.
    None,
    /// The items and decorations that appear in a single-player game on Ultra-Violence.
    Scenery,
    /// The scenery, and monsters that stand still.
    #[default]
    All,
}

/// Choices about how a scene is loaded.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) map: Option<String>,
    pub(super) things: Things,
    pub(super) is_opaque: bool,
    pub(super) animation: Option<String>,
    pub(super) animation_files: Vec<PathBuf>,
    pub(super) skin: Option<PathBuf>,
}

impl Options {
    /// The defaults: the first map of the last WAD that has a map, with all its things.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses a map of the WADs by name, in any letter case.
    #[must_use]
    pub fn map(self, name: &str) -> Self {
        Self { map: Some(name.into()), ..self }
    }

    /// Chooses which of a map's things are shown.
    #[must_use]
    pub fn things(self, things: Things) -> Self {
        Self { things, ..self }
    }

    /// With `false`, a model has every material and voxel made opaque.
    #[must_use]
    pub fn translucency(self, translucency: bool) -> Self {
        Self { is_opaque: !translucency, ..self }
    }

    /// Chooses the animation that a lone model plays, by its name or its number. By default it is the first, and `none`
    /// leaves the model at rest.
    #[must_use]
    pub fn animation(self, name: &str) -> Self {
        Self { animation: Some(name.into()), ..self }
    }

    /// Gives a glTF or an MD2 the animations of a second file of its format, after its own. This can be called many times.
    ///
    /// A second glTF needs no triangles, and moves the nodes that have the same names as its own. A second MD2 must have as
    /// many vertices as the first. An animation whose name is taken is named after its file.
    #[must_use]
    pub fn animations_from(mut self, path: impl AsRef<Path>) -> Self {
        self.animation_files.push(path.as_ref().into());
        self
    }

    /// Chooses the picture that an MD2 wears, in place of the one that it names or finds.
    #[must_use]
    pub fn skin(self, path: impl AsRef<Path>) -> Self {
        Self { skin: Some(path.as_ref().into()), ..self }
    }
}
