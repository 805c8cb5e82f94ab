//! Reading scenes, maps, models and camera paths.
//!
//! | Kind | Read as |
//! | --- | --- |
//! | `.toml` | A text scene: rooms, props and lights |
//! | `.wad` | A Doom map with its textures and things; several WADs make one scene |
//! | `.obj` | A mesh, with its `.mtl` files and their pictures |
//! | `.vox`, `.kvx` | A voxel model |
//!
//! Each can come from the disk, or from the bytes in a [`Bundle`]. A [`Blueprint`] builds a text scene in Rust.
//!
//! ```no_run
//! let scene = finesine::load::Options::new().map("E1M2").scene(&["freedoom1.wad"])?;
//! scene.warnings().iter().for_each(|warning| eprintln!("{warning}"));
//! # Ok::<(), finesine::load::Error>(())
//! ```

mod blueprint;
mod built_in;
mod bundle;
mod bytes;
mod camera_path;
mod error;
mod files;
mod kvx;
mod obj;
mod picture;
mod reload;
mod text;
mod text_scene;
pub(crate) mod vertices;
mod vox;
mod wad;

use std::path::Path;

use glam::Vec3;

pub use blueprint::{Blueprint, Table, Value};
pub use bundle::Bundle;
pub use error::Error;
use files::{Disk, Files, with_stamps};
pub use reload::Reloader;

use crate::frame::Picture;
use crate::scene::{Model, Prop, Scene, Shape};
use crate::view::Camera;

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
    map: Option<String>,
    things: Things,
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

    /// Loads one text scene, one model, or a base WAD and its patch WADs in any order.
    /// With no paths, it returns the [`built_in()`] scene.
    ///
    /// # Errors
    /// If a file cannot be read, is damaged or is past a limit, or if the files do not go together.
    pub fn scene(&self, paths: &[impl AsRef<Path>]) -> Result<Scene, Error> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        with_stamps(|scene: &mut Scene| &mut scene.sources, |files| self.read(files, &paths))
    }

    /// As [`Options::scene`], but from the files of a bundle.
    ///
    /// # Errors
    /// As [`Options::scene`].
    pub fn scene_from(&self, bundle: &Bundle, names: &[&str]) -> Result<Scene, Error> {
        self.read(bundle, &Vec::from_iter(names.iter().map(Path::new)))
    }

    fn read(&self, files: &dyn Files, paths: &[&Path]) -> Result<Scene, Error> {
        let kinds = paths.iter().map(|path| Kind::of(path)).collect::<Result<Vec<_>, _>>()?;
        if let Some(other) = kinds.iter().position(|&kind| kind != Kind::Wad).filter(|_| paths.len() > 1) {
            let cause = "only WADs can be loaded together; add a model to a scene as a prop";
            return Err(Error::new(paths[other], cause));
        }
        match (kinds.first(), &self.map) {
            (Some(Kind::Wad), _) => wad::read(files, paths, self),
            (_, Some(map)) => Err(Error::new(
                paths.first().unwrap_or(&Path::new("the built-in scene")),
                format!("is not a WAD, so it has no map {map}"),
            )),
            (None, _) => Ok(built_in()),
            (Some(Kind::Scene), _) => text_scene::read(files, paths[0]),
            (Some(_), _) => Ok(lone_model(paths[0], read_model(files, paths[0])?)),
        }
    }
}

/// A scene that shows one model in empty space.
fn lone_model(path: &Path, model: Model) -> Scene {
    let (mut scene, mut position, mut frame) = (Scene::new(), Vec3::ZERO, 0);
    match &model.shape {
        Shape::Voxels(frames) => {
            frame = frames.iter().position(|frame| !frame.volume.is_empty()).unwrap_or(0)
        }
        // Camera positions are `f32`, which is too coarse to view a small mesh far from the origin.
        Shape::Mesh(mesh)
            if mesh.origin.abs().max_element() * f32::EPSILON > mesh.bounds().size().length() / 64.0 =>
        {
            position = -mesh.origin;
            let warning =
                format!("is too far from its origin to be viewed there, so it is moved by {position}");
            scene.warnings.push(Error::new(path, warning).to_string());
        }
        Shape::Mesh(_) => {}
    }
    let model = scene.add_model(model);
    scene.add_prop(Prop { frame, ..Prop::new(model, position.into()) });
    scene
}

/// Loads a scene from one file, with the default [`Options`].
///
/// # Errors
/// As [`Options::scene`].
pub fn scene(path: impl AsRef<Path>) -> Result<Scene, Error> {
    Options::new().scene(&[path])
}

/// Loads an `.obj`, `.vox` or `.kvx` file. Its warnings are reported by the scene that it is added to.
///
/// # Errors
/// If the file cannot be read, is damaged or is past a limit.
pub fn model(path: impl AsRef<Path>) -> Result<Model, Error> {
    with_stamps(|model: &mut Model| &mut model.sources, |files| read_model(files, path.as_ref()))
}

/// Loads a PNG, JPEG, TGA, BMP or GIF file, to draw over a frame or to give to a [`Blueprint`].
///
/// # Errors
/// If the file cannot be read, is damaged or is over 8,192 pixels a side.
pub fn picture(path: impl AsRef<Path>) -> Result<Picture, Error> {
    picture::read(&Disk::default(), path.as_ref()).map(Picture)
}

/// Loads a camera path: one pose per line, as `x y z yaw pitch`. The cameras have the default field of view.
///
/// # Errors
/// If the file cannot be read, has no poses, or has a line that is not a valid pose.
pub fn camera_path(path: impl AsRef<Path>) -> Result<Vec<Camera>, Error> {
    camera_path::read(path.as_ref(), &Disk::default().read(path.as_ref())?)
}

fn read_model(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let model = match Kind::of(path)? {
        Kind::Obj => obj::read(files, path),
        Kind::Vox => vox::read(path, &files.read(path)?),
        Kind::Kvx => kvx::read(path, &files.read(path)?),
        Kind::Scene | Kind::Wad => Err(Error::new(path, "is not a model: expected .obj, .vox or .kvx")),
    };
    Ok(Model { file_name: path.file_name().map(|name| name.to_string_lossy().into()), ..model? })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scene,
    Wad,
    Obj,
    Vox,
    Kvx,
}

impl Kind {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "toml" => Ok(Self::Scene),
            "wad" | "iwad" => Ok(Self::Wad),
            "obj" => Ok(Self::Obj),
            "vox" => Ok(Self::Vox),
            "kvx" => Ok(Self::Kvx),
            "zip" | "pk3" | "7z" | "gz" => {
                Err(Error::new(path, "is an archive: unpack it, and name a file from inside"))
            }
            _ => Err(Error::new(path, "unknown kind of file: expected .toml, .wad, .obj, .vox or .kvx")),
        }
    }
}

/// The built-in scene: a cloister with rooms, meshes and voxel props. Its source is `maps/cloister.toml`.
pub fn built_in() -> Scene {
    text_scene::read(&*built_in::FILES, Path::new("maps/cloister.toml"))
        .expect("the tests load the built-in scene")
}

/// One of the built-in models. The meshes are `armillary`, `crystal`, `fountain`, `knot` and `urn`,
/// and the voxel models `blossom`, `cypress`, `lantern`, `oak`, `tower` and `wisp`.
///
/// # Errors
/// If no built-in model has that name.
pub fn built_in_model(name: &str) -> Result<Model, Error> {
    let Some(path) = built_in::MODELS.path(name) else {
        let names = Vec::from_iter(built_in::MODELS.names()).join(", ");
        return Err(Error::new(Path::new(name), format!("is not one of the built-in models: {names}")));
    };
    read_model(&*built_in::FILES, path)
}
