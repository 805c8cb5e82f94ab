//! Finding the picture that an MD2 wears.

use std::path::{Path, PathBuf};

use super::file::Md2File;
use crate::load::error::{Error, excerpt};
use crate::load::files::Files;
use crate::load::picture;

/// The extensions that are tried for a skin, in order.
const EXTENSIONS: [&str; 6] = ["pcx", "png", "tga", "jpg", "bmp", "webp"];

/// The first skin that the file names. Failing that, it is a picture named like the model, or `skin`, or one that fits.
pub fn find(files: &dyn Files, path: &Path, file: &Md2File) -> Result<PathBuf, Error> {
    // Only the first skin is drawn. Looking for the others records them as files of this model.
    for name in file.skins.iter().skip(1) {
        find_named(files, path, name);
    }
    let name = file.skins.first();
    let model_name = Path::new(path.file_name().unwrap_or_default());
    let found = name
        .and_then(|name| find_named(files, path, name))
        .or_else(|| find_in_any_format(files, path, model_name))
        .or_else(|| find_in_any_format(files, path, Path::new("skin")))
        .or_else(|| files.find_beside(path, &|files, picture| fits(files, picture, path, file)));

    found.ok_or_else(|| {
        let wanted = name.cloned().unwrap_or_else(|| model_name.with_extension("pcx").display().to_string());
        Error::new(path, format!("the skin `{}` is missing: give it one with `skin`", excerpt(&wanted)))
    })
}

fn find_named(files: &dyn Files, path: &Path, name: &str) -> Option<PathBuf> {
    files.find(path, name).or_else(|| find_in_any_format(files, path, Path::new(name)))
}

fn find_in_any_format(files: &dyn Files, path: &Path, name: &Path) -> Option<PathBuf> {
    EXTENSIONS
        .iter()
        .find_map(|extension| files.find(path, &name.with_extension(extension).to_string_lossy()))
}

/// Whether a picture beside the model is a skin for it. Its name must start with the model's, and it must have the size
/// that the model's header gives, so that a screenshot is not taken for one.
///
/// A player's model is always `tris.md2`, and its skins have any names. Beside them are their icons and the weapons' skins.
fn fits(files: &dyn Files, picture: &Path, model: &Path, file: &Md2File) -> bool {
    let stem_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = stem_of(picture);
    let model_name = stem_of(model);
    let is_for_player = model_name == "tris" && !name.starts_with("weapon") && !name.starts_with("w_");
    let has_fitting_name = (name.starts_with(&model_name) || is_for_player) && !name.ends_with("_i");

    let extension = picture.extension().unwrap_or_default();
    has_fitting_name
        && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && picture::size_of_file(files, picture).is_some_and(|size| size.as_vec2() == file.skin_size)
}
