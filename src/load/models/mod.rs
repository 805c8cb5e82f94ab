//! The formats that a model can be read from.
//!
//! To add one, write its reader in this folder, declare it below, and give it a row in [`FORMATS`]. No code outside
//! the folder changes: lone models, props, bundles, the command line, the site and the error messages all follow that
//! table. [`kvx`] is a short reader to start from, and [`mesh`](super::mesh) has the steps that readers of meshes share.

mod gltf;
mod kvx;
mod md2;
mod obj;
mod vox;

use std::path::Path;

use super::error::Error;
use super::files::Files;
use super::options::Options;
use crate::scene::Model;

struct ModelFormat {
    /// The extension of its files, in lower case.
    extension: &'static str,
    read: fn(&dyn Files, &Path, &Options) -> Result<Model, Error>,
}

const FORMATS: &[ModelFormat] = &[
    ModelFormat { extension: "obj", read: |files, path, _| obj::read(files, path) },
    ModelFormat { extension: "gltf", read: gltf::read },
    ModelFormat { extension: "glb", read: gltf::read },
    ModelFormat { extension: "md2", read: md2::read },
    ModelFormat { extension: "vox", read: |files, path, _| vox::read(files, path) },
    ModelFormat { extension: "kvx", read: |files, path, _| kvx::read(files, path) },
];

/// The extensions of the files that [`load::model`](super::model) reads, in lower case and without the dot.
pub fn model_extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.extension)
}

/// The extensions as a list for a message, such as ".obj, .vox or .kvx".
pub fn extension_list() -> String {
    let mut extensions: Vec<&str> = model_extensions().collect();
    let last = extensions.pop().unwrap_or_default();
    format!(".{} or .{last}", extensions.join(", ."))
}

/// Reads a model in the format that its extension gives.
pub fn read_model(files: &dyn Files, path: &Path, options: &Options) -> Result<Model, Error> {
    let extension = path.extension().unwrap_or_default();
    let Some(format) = FORMATS.iter().find(|format| extension.eq_ignore_ascii_case(format.extension)) else {
        return Err(Error::new(path, format!("is not a model: expected {}", extension_list())));
    };

    if options.skin.is_some() && format.extension != "md2" {
        return Err(Error::new(path, "is not an MD2, so it takes no skin"));
    }

    let mut model = (format.read)(files, path, options)?;
    if !options.animation_files.is_empty() && model.rigged.is_none() {
        return Err(Error::new(path, "is not a glTF or an MD2, so it takes no animations"));
    }
    if options.is_opaque {
        model.shape.make_opaque();
    }
    model.file_name = path.file_name().map(|name| name.to_string_lossy().into());
    Ok(model)
}
