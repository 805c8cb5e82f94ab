//! The scene, textures and models that are compiled into the library, so that it needs no downloads.

use std::path::Path;
use std::sync::LazyLock;

use super::Bundle;

/// Embeds files, which are listed as `folder, extension: [names];`.
macro_rules! embed {
    ($($folder:literal, $extension:literal: [$($name:literal),*];)*) => {
        &[$($((
            concat!($folder, $name, $extension),
            include_bytes!(concat!("../../", $folder, $name, $extension)),
        ),)*)*]
    };
}

pub static FILES: LazyLock<Bundle> =
    LazyLock::new(|| LIST.iter().fold(Bundle::new(), |bundle, &(path, bytes)| bundle.with(path, bytes)));

static LIST: &[(&str, &[u8])] = embed! {
    "maps/", ".toml": ["cloister"];
    "maps/textures/", ".png": [
        "banner", "books", "brick", "carpet", "column", "dial", "door", "dusk", "fern", "flagstones",
        "flowers", "glass", "grass", "hedge", "marble", "panel", "planks", "railing", "rubble", "stars",
        "stone", "switch", "switch_on", "tiles", "torch", "trim", "water"
    ];
    "models/", ".obj": ["armillary", "crystal", "fountain", "knot", "urn"];
    "models/", ".mtl": ["materials"];
    "models/", ".png": ["urn"];
    "models/", ".vox": ["blossom", "cypress", "lantern", "oak", "tower", "wisp"];
};

pub const TEXTURES: Catalogue = Catalogue { folder: "maps/textures/", extensions: &["png"] };
pub const MODELS: Catalogue = Catalogue { folder: "models/", extensions: &["obj", "vox"] };

/// The built-in files of one kind. A file's name is its path without the folder and the extension.
#[derive(Clone, Copy)]
pub struct Catalogue {
    folder: &'static str,
    extensions: &'static [&'static str],
}

impl Catalogue {
    fn name_of(self, path: &str) -> Option<&str> {
        let (name, extension) = path.strip_prefix(self.folder)?.split_once('.')?;
        self.extensions.contains(&extension).then_some(name)
    }

    pub fn names<'a>(self) -> impl Iterator<Item = &'a str> {
        LIST.iter().filter_map(move |(path, _)| self.name_of(path))
    }

    pub fn path(self, name: &str) -> Option<&'static Path> {
        LIST.iter().find(|(path, _)| self.name_of(path) == Some(name)).map(|&(path, _)| Path::new(path))
    }
}
