//! The files that a visitor has dropped, and which of them to load.
//!
//! On the command line, a user names a model and finesine finds its pictures beside it. Here they all arrive together.

use finesine::Scene;
use finesine::load::{Bundle, Error, Options};

/// A name, which may have folders in it, and the bytes.
pub type File = (String, Vec<u8>);

const MODELS: &[&str] = &["obj", "gltf", "glb", "md2", "vox", "kvx"];
const WADS: &[&str] = &["wad", "iwad", "pk3", "ipk3", "zip"];
/// What a model or a scene refers to.
const COMPANIONS: &[&str] = &["mtl", "bin", "png", "jpg", "jpeg", "tga", "bmp", "gif", "pcx"];

fn is_one_of(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.contains(&own.to_lowercase().as_str()))
}

/// Whether some files have nothing to show by themselves, and so belong with those that were dropped before.
pub fn are_companions(files: &[File]) -> bool {
    !files.is_empty() && files.iter().all(|(name, _)| is_one_of(name, COMPANIONS))
}

pub fn has_wads(files: &[File]) -> bool {
    files.iter().any(|(name, _)| is_one_of(name, WADS))
}

/// Whether some files may be what was missing when `error` happened: it names one of them, but is not about that one.
pub fn are_wanted_by(files: &[File], error: &Error) -> bool {
    let message = error.to_string().to_lowercase();
    let is_wanted = |name: &String| {
        let is_new_input = error.file().as_os_str() == name.as_str() && !is_one_of(name, COMPANIONS);
        message.contains(&name.rsplit('/').next().unwrap_or_default().to_lowercase()) && !is_new_input
    };
    files.iter().any(|(name, _)| is_wanted(name)) && !files.iter().any(|(name, _)| is_one_of(name, &["toml"]))
}

#[derive(Default)]
pub struct Files {
    pub bundle: Bundle,
    /// What the command line would be given. With none, the scene is the built-in one.
    pub inputs: Vec<String>,
}

impl Files {
    /// Chooses a scene's text if there is one, or else the models, or else the WADs.
    pub fn new(files: Vec<File>) -> Self {
        let kind = [&["toml"], MODELS, WADS]
            .into_iter()
            .find(|kind| files.iter().any(|file| is_one_of(&file.0, kind)));
        let names = files.iter().map(|file| file.0.clone());
        let inputs = match kind {
            Some(kind) => names.filter(|name| is_one_of(name, kind)).collect(),
            // Loading this gives the message that lists the kinds of file.
            None => names.take(1).collect(),
        };
        let mut chosen = Self { bundle: Bundle::new(), inputs };
        chosen.add(files);
        chosen
    }

    pub fn are_wads(&self) -> bool {
        self.inputs.iter().any(|name| is_one_of(name, WADS))
    }

    pub fn add(&mut self, files: Vec<File>) {
        let bundle = std::mem::take(&mut self.bundle);
        self.bundle = files.into_iter().fold(bundle, |bundle, (name, bytes)| bundle.with(&name, bytes));
    }

    pub fn load(&self, map: Option<&str>) -> Result<Scene, Error> {
        let options = map.map_or(Options::new(), |map| Options::new().map(map));
        options.scene_from(&self.bundle, &Vec::from_iter(self.inputs.iter().map(String::as_str)))
    }
}
