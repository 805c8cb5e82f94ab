//! Reading scenes, maps, models and camera paths.
//!
//! | Kind | Read as |
//! | --- | --- |
//! | `.toml` | A text scene: rooms, props and lights |
//! | `.wad` | A Doom map with its textures and things; several WADs make one scene |
//! | `.pk3`, `.zip`, a folder | The same, from an archive |
//! | Those of [`model_extensions`], such as `.obj`, `.glb` and `.vox` | A mesh or a voxel model |
//!
//! Each can come from the disk, or from the bytes in a [`Bundle`]. A [`Blueprint`] builds a text scene in Rust.
//! A new format of model is added in `models/mod.rs`.
//!
//! ```no_run
//! let scene = finesine::load::Options::new().map("E1M2").scene(&["freedoom1.wad"])?;
//! for warning in scene.warnings() {
//!     eprintln!("{warning}");
//! }
//! # Ok::<(), finesine::load::Error>(())
//! ```

mod blueprint;
mod built_in;
mod bundle;
mod bytes;
mod camera_path;
mod deserialise;
mod error;
mod files;
mod first_animation;
mod flat_styles;
mod game_keys;
mod jpeg;
mod mesh;
mod messages;
mod models;
mod options;
mod picture;
mod reload;
mod text;
mod text_scene;
pub(crate) mod vertices;
mod wad;
mod webp;

use std::path::Path;

use glam::Vec3;

pub use blueprint::{Blueprint, Table, Value};
pub use bundle::Bundle;
pub use error::Error;
use files::{Disk, Files, with_stamps};
use first_animation::first_animation;
pub use models::model_extensions;
use models::read_model;
pub use options::{Options, Things};
pub use reload::Reloader;

use crate::frame::Picture;
use crate::scene::{Model, Prop, Scene, Shape};
use crate::view::Camera;

impl Options {
    /// As [`load::model`](model), with these options.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or is past a limit.
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let read = |files: &dyn Files| read_model(files, path.as_ref(), self);
        with_stamps(|model: &mut Model| &mut model.sources, read)
    }

    /// As [`Options::model`], but from the files of a bundle.
    ///
    /// # Errors
    /// As [`Options::model`].
    pub fn model_from(&self, bundle: &Bundle, name: &str) -> Result<Model, Error> {
        read_model(bundle, Path::new(name), self)
    }

    /// Loads one text scene, one model, or a base WAD and its patch WADs, pk3s and folders in any order.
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
        let paths: Vec<&Path> = names.iter().map(Path::new).collect();
        self.read(bundle, &paths)
    }

    fn read(&self, files: &dyn Files, paths: &[&Path]) -> Result<Scene, Error> {
        let mut kinds = Vec::new();
        for path in paths {
            kinds.push(InputKind::of(files, path)?);
        }
        if paths.len() > 1
            && let Some(place) = kinds.iter().position(|&kind| kind != InputKind::Wad)
        {
            let cause = "only WADs can be loaded together; add a model to a scene as a prop";
            return Err(Error::new(paths[place], cause));
        }

        let kind = kinds.first().copied();
        let path = paths.first().copied().unwrap_or(Path::new("the built-in scene"));
        let is_for_model =
            self.animation.is_some() || !self.animation_files.is_empty() || self.skin.is_some();
        if is_for_model && kind != Some(InputKind::Model) {
            return Err(Error::new(path, "is not a lone model, so it has no animation or skin to choose"));
        }
        if let Some(map) = &self.map
            && kind != Some(InputKind::Wad)
        {
            return Err(Error::new(path, format!("is not a WAD, so it has no map {map}")));
        }

        match kind {
            None => Ok(built_in()),
            Some(InputKind::TextScene) => text_scene::read(files, path),
            Some(InputKind::Wad) => wad::read(files, paths, self),
            Some(InputKind::Model) => {
                lone_model(path, read_model(files, path, self)?, self.animation.as_deref())
            }
        }
    }
}

impl Bundle {
    /// As [`load::scene`](scene). For a choice of map, or several WADs, use [`Options::scene_from`].
    ///
    /// # Errors
    /// If a file is not in the bundle, is damaged or is past a limit. The same goes for the other kinds of file.
    pub fn scene(&self, name: &str) -> Result<Scene, Error> {
        Options::new().scene_from(self, &[name])
    }

    /// As [`load::model`](model).
    pub fn model(&self, name: &str) -> Result<Model, Error> {
        Options::new().model_from(self, name)
    }

    /// As [`load::picture`](picture()).
    pub fn picture(&self, name: &str) -> Result<Picture, Error> {
        picture::read(self, Path::new(name)).map(Picture::new)
    }

    /// As [`load::camera_path`](camera_path()).
    pub fn camera_path(&self, name: &str) -> Result<Vec<Camera>, Error> {
        camera_path::read(self, Path::new(name))
    }
}

/// What a path that is given as a scene holds.
#[derive(Clone, Copy, PartialEq)]
enum InputKind {
    TextScene,
    /// A WAD, or an archive or a folder that stands for one.
    Wad,
    Model,
}

impl InputKind {
    fn of(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "toml" => Ok(Self::TextScene),
            "wad" | "iwad" | "pk3" | "ipk3" | "zip" => Ok(Self::Wad),
            _ if model_extensions().any(|known| known == extension) => Ok(Self::Model),
            _ if files.list(path)?.is_some() => Ok(Self::Wad),
            "pk7" | "7z" | "gz" | "rar" => {
                Err(Error::new(path, "is an archive: unpack it, and name a file from inside"))
            }
            _ => {
                let model_list = models::extension_list();
                Err(Error::new(
                    path,
                    format!("unknown kind of file: expected .toml, .wad, .pk3, .zip, {model_list}"),
                ))
            }
        }
    }
}

/// A voxel animation may begin with frames that are empty.
fn first_visible_frame(model: &Model) -> usize {
    let Shape::Voxels(frames) = &model.shape else { return 0 };
    frames.iter().position(|frame| !frame.volume.is_empty()).unwrap_or(0)
}

/// The origin of a mesh that lies so far out that a camera, whose position is an `f32`, could not be placed near it.
fn distant_origin(model: &Model) -> Option<Vec3> {
    /// The fewest places that a camera must be able to take across the mesh.
    const MIN_STEPS: f32 = 64.0;
    let Shape::Mesh(mesh) = &model.shape else { return None };
    let smallest_step = mesh.origin.abs().max_element() * f32::EPSILON;
    if smallest_step > mesh.bounds().size().length() / MIN_STEPS { Some(mesh.origin) } else { None }
}

/// A scene that shows one model in empty space.
fn lone_model(path: &Path, model: Model, animation: Option<&str>) -> Result<Scene, Error> {
    let frames = first_animation(&model, animation).map_err(|cause| Error::new(path, cause))?;
    let mut scene = Scene::new();
    let frame = first_visible_frame(&model);
    let mut position = Vec3::ZERO;
    if let Some(origin) = distant_origin(&model) {
        position = -origin;
        let warning = format!("is too far from its origin to be viewed there, so it is moved by {position}");
        scene.warnings.push(Error::new(path, warning).to_string());
    }

    let model = scene.add_model(model);
    let prop = scene.add_prop(Prop { frame, ..Prop::new(model, position.into()) });
    if let Some(frames) = frames {
        scene.play_frames(prop, frames);
    }
    Ok(scene)
}

/// Loads a scene from one file, with the default [`Options`].
///
/// # Errors
/// As [`Options::scene`].
pub fn scene(path: impl AsRef<Path>) -> Result<Scene, Error> {
    Options::new().scene(&[path])
}

/// Loads a file that has one of the [`model_extensions`], such as `.obj`, `.glb` or `.vox`. Its warnings are reported by
/// the scene that it is added to.
///
/// # Errors
/// If the file cannot be read, is damaged or is past a limit.
pub fn model(path: impl AsRef<Path>) -> Result<Model, Error> {
    Options::new().model(path)
}

/// Loads a PNG, JPEG, WebP, TGA, BMP, GIF or PCX file, to draw over a frame or to give to a [`Blueprint`].
///
/// # Errors
/// If the file cannot be read, is damaged or is over 8,192 pixels a side.
pub fn picture(path: impl AsRef<Path>) -> Result<Picture, Error> {
    picture::read(&Disk::default(), path.as_ref()).map(Picture::new)
}

/// Loads a camera path: one pose per line, as `x y z yaw pitch`. The cameras have the default field of view.
///
/// # Errors
/// If the file cannot be read, is over 64 MiB, has no poses, or has a line that is not a valid pose.
pub fn camera_path(path: impl AsRef<Path>) -> Result<Vec<Camera>, Error> {
    camera_path::read(&Disk::default(), path.as_ref())
}

/// The built-in scene: a cloister with sectors, meshes and voxel props. Its source is `maps/cloister.toml`.
pub fn built_in() -> Scene {
    text_scene::read(&*built_in::FILES, Path::new("maps/cloister.toml"))
        .expect("the tests load the built-in scene")
}

/// One of the built-in models. The meshes are `armillary`, `crystal`, `fountain`, `knot` and `urn`,
/// and the voxel models `blossom`, `cypress`, `lantern`, `oak`, `tower` and `wisp`. `warden` is a rigged
/// character, with the animations `idle`, `walk`, `attack`, `flinch` and `die`.
///
/// # Errors
/// If no built-in model has that name.
pub fn built_in_model(name: &str) -> Result<Model, Error> {
    let Some(path) = built_in::MODELS.path(name) else {
        let names: Vec<&str> = built_in::MODELS.names().collect();
        let cause = format!("is not one of the built-in models: {}", names.join(", "));
        return Err(Error::new(Path::new(name), cause));
    };
    read_model(&*built_in::FILES, path, &Options::new())
}
