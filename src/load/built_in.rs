//! The scene, textures and models that are compiled into the library, so that it needs no downloads.

use std::path::Path;
use std::sync::LazyLock;

use super::bundle::Bundle;

struct EmbeddedFile {
    path: &'static str,
    bytes: &'static [u8],
}

/// Embeds files, which are listed as `folder, extension: [names];`.
macro_rules! embed {
    ($($folder:literal, $extension:literal: [$($name:literal),*];)*) => {
        &[$($(EmbeddedFile {
            path: concat!($folder, $name, $extension),
            bytes: include_bytes!(concat!("../../", $folder, $name, $extension)),
        },)*)*]
    };
}

pub static FILES: LazyLock<Bundle> = LazyLock::new(|| {
    let mut bundle = Bundle::new();
    for file in EMBEDDED_FILES {
        bundle = bundle.with(file.path, file.bytes);
    }
    bundle
});

static EMBEDDED_FILES: &[EmbeddedFile] = embed! {
    "maps/", ".toml": ["cloister"];
    "maps/textures/", ".png": [
        "banner", "books", "brick", "carpet", "column", "dial", "door", "dusk", "fern", "flagstones",
        "flowers", "glass", "glass_glow", "grass", "halo", "hedge", "marble", "mist", "panel", "planks",
        "railing", "rubble", "sparks", "stars", "stars_glow", "stone", "switch", "switch_on", "tiles",
        "torch", "torch_glow", "trim", "water"
    ];
    "models/", ".obj": ["armillary", "aura", "crystal", "fountain", "knot", "urn"];
    "models/", ".glb": ["warden"];
    "models/", ".mtl": ["aura", "materials"];
    "models/", ".png": ["aura", "urn"];
    "models/", ".vox": ["blossom", "cypress", "lantern", "oak", "tower", "wisp"];
};

pub const TEXTURES: Catalogue = Catalogue { folder: "maps/textures/", extensions: &["png"] };
pub const MODELS: Catalogue = Catalogue { folder: "models/", extensions: &["glb", "obj", "vox"] };

/// The built-in files of one kind. A file's name is its path without the folder and the extension.
#[derive(Clone, Copy)]
pub struct Catalogue {
    folder: &'static str,
    extensions: &'static [&'static str],
}

impl Catalogue {
    fn name_of(self, path: &str) -> Option<&str> {
        let (name, extension) = path.strip_prefix(self.folder)?.split_once('.')?;
        if self.extensions.contains(&extension) { Some(name) } else { None }
    }

    pub fn names<'a>(self) -> impl Iterator<Item = &'a str> {
        EMBEDDED_FILES.iter().filter_map(move |file| self.name_of(file.path))
    }

    pub fn path(self, name: &str) -> Option<&'static Path> {
        let file = EMBEDDED_FILES.iter().find(|file| self.name_of(file.path) == Some(name))?;
        Some(Path::new(file.path))
    }
}
