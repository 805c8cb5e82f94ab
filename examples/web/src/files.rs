//! The files that the user has dropped, and which of them to load.
//!
//! On the command line, a user names a model and finesine finds its pictures beside it. Here they all arrive together.

use finesine::Scene;
use finesine::load::{Bundle, Error, Options};

/// A name, which may have folders in it, and the bytes.
pub type File = (String, Vec<u8>);

const SCENES: &[&str] = &["toml"];
const WADS: &[&str] = &["wad", "iwad", "pk3", "ipk3", "zip"];
/// The kinds of file that a model or a scene refers to.
const COMPANIONS: &[&str] = &["mtl", "bin", "png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "pcx"];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let Some((_stem, extension)) = name.rsplit_once('.') else { return false };
    extensions.contains(&extension.to_lowercase().as_str())
}

fn names(files: &[File]) -> impl Iterator<Item = &str> {
    files.iter().map(|(name, _bytes)| name.as_str())
}

fn has_any(files: &[File], extensions: &[&str]) -> bool {
    names(files).any(|name| has_extension(name, extensions))
}

/// Whether some files have nothing to show by themselves, and so belong with those that were dropped before.
pub fn are_companions(files: &[File]) -> bool {
    !files.is_empty() && names(files).all(|name| has_extension(name, COMPANIONS))
}

pub fn has_wads(files: &[File]) -> bool {
    has_any(files, WADS)
}

/// Whether some files may be what was missing when `error` happened: it names one of them, but is not about that one.
pub fn are_wanted_by(files: &[File], error: &Error) -> bool {
    if has_any(files, SCENES) {
        return false;
    }
    let message = error.to_string().to_lowercase();
    names(files).any(|name| {
        let without_folders = name.rsplit('/').next().unwrap_or_default();
        let is_named = message.contains(&without_folders.to_lowercase());
        let replaces_failed_input = error.file().as_os_str() == name && !has_extension(name, COMPANIONS);
        is_named && !replaces_failed_input
    })
}

/// Chooses the files to load: a scene's text if there is one, or else the models, or else the WADs.
fn choose_inputs(files: &[File]) -> Vec<String> {
    let models: Vec<&str> = finesine::load::model_extensions().collect();
    for extensions in [SCENES, &models, WADS] {
        if has_any(files, extensions) {
            return names(files).filter(|name| has_extension(name, extensions)).map(String::from).collect();
        }
    }
    // Loading any other file gives the message that lists the kinds of file.
    names(files).take(1).map(String::from).collect()
}

#[derive(Default)]
pub struct Files {
    pub bundle: Bundle,
    /// The names that the command line would be given. With none, the scene is the built-in one.
    pub inputs: Vec<String>,
}

impl Files {
    pub fn new(files: Vec<File>) -> Self {
        let mut chosen = Self { bundle: Bundle::new(), inputs: choose_inputs(&files) };
        chosen.add(files);
        chosen
    }

    pub fn are_wads(&self) -> bool {
        self.inputs.iter().any(|name| has_extension(name, WADS))
    }

    pub fn add(&mut self, files: Vec<File>) {
        for (name, bytes) in files {
            self.bundle = std::mem::take(&mut self.bundle).with(&name, bytes);
        }
    }

    pub fn load(&self, map: Option<&str>) -> Result<Scene, Error> {
        let mut options = Options::new();
        if let Some(map) = map {
            options = options.map(map);
        }
        let inputs: Vec<&str> = self.inputs.iter().map(String::as_str).collect();
        options.scene_from(&self.bundle, &inputs)
    }
}
