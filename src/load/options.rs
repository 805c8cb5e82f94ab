//! Choices about how a scene is loaded.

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

    /// With `false`, [`Options::model`] makes every material and voxel opaque.
    #[must_use]
    pub fn translucency(self, translucency: bool) -> Self {
        Self { is_opaque: !translucency, ..self }
    }

    /// Chooses the animation that a lone MD2 plays. By default it is the first.
    #[must_use]
    pub fn animation(self, name: &str) -> Self {
        Self { animation: Some(name.into()), ..self }
    }
}
