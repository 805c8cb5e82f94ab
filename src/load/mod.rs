//! Reading scenes, maps, models and camera paths.
//!
//! | Kind | Read as |
//! | --- | --- |
//! | `.toml` | A text scene: rooms, props and lights |
//! | `.wad` | A Doom map with its textures and things; several WADs make one scene |
//! | `.pk3`, `.zip`, a folder | The same, from an archive |
//! | `.obj` | A mesh, with its `.mtl` files and their pictures |
//! | `.gltf`, `.glb` | A mesh |
//! | `.md2` | An animated mesh |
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
mod gltf;
mod kvx;
mod md2;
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
use crate::scene::animation::{Item, Passenger};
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
    is_opaque: bool,
    animation: Option<String>,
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

    /// As [`load::model`](model), with these options.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or is past a limit.
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        with_stamps(
            |model: &mut Model| &mut model.sources,
            |files| read_model(files, path.as_ref(), !self.is_opaque),
        )
    }

    /// As [`Options::model`], but from the files of a bundle.
    ///
    /// # Errors
    /// As [`Options::model`].
    pub fn model_from(&self, bundle: &Bundle, name: &str) -> Result<Model, Error> {
        read_model(bundle, Path::new(name), !self.is_opaque)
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
        self.read(bundle, &Vec::from_iter(names.iter().map(Path::new)))
    }

    fn read(&self, files: &dyn Files, paths: &[&Path]) -> Result<Scene, Error> {
        let kind_of =
            |path: &&Path| Kind::of(path).or_else(|error| files.list(path)?.map(|_| Kind::Wad).ok_or(error));
        let kinds = paths.iter().map(kind_of).collect::<Result<Vec<_>, _>>()?;
        let first = paths.first().copied().unwrap_or(Path::new("the built-in scene"));
        if self.animation.is_some() && matches!(kinds.first(), None | Some(Kind::Scene | Kind::Wad)) {
            return Err(Error::new(first, "is not a lone model, so it has no animation to choose"));
        }
        if let Some(other) = kinds.iter().position(|&kind| kind != Kind::Wad).filter(|_| paths.len() > 1) {
            let cause = "only WADs can be loaded together; add a model to a scene as a prop";
            return Err(Error::new(paths[other], cause));
        }
        match (kinds.first(), &self.map) {
            (Some(Kind::Wad), _) => wad::read(files, paths, self),
            (_, Some(map)) => Err(Error::new(first, format!("is not a WAD, so it has no map {map}"))),
            (None, _) => Ok(built_in()),
            (Some(Kind::Scene), _) => text_scene::read(files, paths[0]),
            (Some(_), _) => lone_model(first, read_model(files, first, true)?, self.animation.as_deref()),
        }
    }
}

/// A scene that shows one model in empty space.
fn lone_model(path: &Path, model: Model, animation: Option<&str>) -> Result<Scene, Error> {
    let frames = md2::animation_of(&model, animation).map_err(|cause| Error::new(path, cause))?;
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
    let prop = scene.add_prop(Prop { frame, ..Prop::new(model, position.into()) });
    if let Some(frames) = frames {
        let still = Passenger::new(Item::Prop(prop), position);
        scene.script.passengers.push(Passenger {
            frames,
            frames_per_second: md2::FRAMES_PER_SECOND,
            ..still
        });
        scene.seat_passengers();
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

/// Loads an `.obj`, `.gltf`, `.glb`, `.md2`, `.vox` or `.kvx` file. Its warnings are reported by the scene that it is added to.
///
/// # Errors
/// If the file cannot be read, is damaged or is past a limit.
pub fn model(path: impl AsRef<Path>) -> Result<Model, Error> {
    Options::new().model(path)
}

/// Loads a PNG, JPEG, TGA, BMP, GIF or PCX file, to draw over a frame or to give to a [`Blueprint`].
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

fn read_model(files: &dyn Files, path: &Path, has_translucency: bool) -> Result<Model, Error> {
    let mut model = match Kind::of(path)? {
        Kind::Obj => obj::read(files, path),
        Kind::Gltf => gltf::read(files, path),
        Kind::Md2 => md2::read(files, path),
        Kind::Vox => vox::read(path, &files.read(path)?),
        Kind::Kvx => kvx::read(path, &files.read(path)?),
        Kind::Scene | Kind::Wad => Err(Error::new(path, format!("is not a model: expected {MODELS}"))),
    }?;
    if !has_translucency {
        model.shape.make_opaque();
    }
    model.file_name = path.file_name().map(|name| name.to_string_lossy().into());
    Ok(model)
}

const MODELS: &str = ".obj, .gltf, .glb, .md2, .vox or .kvx";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scene,
    Wad,
    Obj,
    Gltf,
    Md2,
    Vox,
    Kvx,
}

impl Kind {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "toml" => Ok(Self::Scene),
            "wad" | "iwad" | "pk3" | "ipk3" | "zip" => Ok(Self::Wad),
            "obj" => Ok(Self::Obj),
            "gltf" | "glb" => Ok(Self::Gltf),
            "md2" => Ok(Self::Md2),
            "vox" => Ok(Self::Vox),
            "kvx" => Ok(Self::Kvx),
            "pk7" | "7z" | "gz" | "rar" => {
                Err(Error::new(path, "is an archive: unpack it, and name a file from inside"))
            }
            _ => Err(Error::new(
                path,
                format!("unknown kind of file: expected .toml, .wad, .pk3, .zip, {MODELS}"),
            )),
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
    read_model(&*built_in::FILES, path, false)
}
