//! Finding an OBJ's materials in its MTL files. A missing file or material is only a warning.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::mtl::{self, TextureMap};
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::files::Files;
use crate::load::mesh::colours::to_srgb;
use crate::load::text;
use crate::palette::Opacity;

/// The parts of a material that are drawn.
#[derive(Clone, Default)]
pub struct ObjMaterial {
    /// `Kd` in sRGB, or `None` where a face has no material.
    pub colour: Option<Vec3>,
    /// Whether `map_Kd` takes the place of `Kd`. Otherwise the two are multiplied.
    pub picture_replaces_colour: bool,
    /// The opacity that `d` gives.
    pub opacity: Opacity,
    /// The picture that `map_Kd` gives.
    pub colour_map: Option<TextureMap>,
    /// The picture that `map_d` gives.
    pub alpha_map: Option<TextureMap>,
}

/// A material as its library has it.
struct MaterialDefinition {
    material: tobj::Material,
    library: PathBuf,
    is_from_blender: bool,
}

/// The materials of all libraries.
#[derive(Default)]
struct MaterialLibraries {
    by_name: HashMap<String, MaterialDefinition>,
    /// The true spelling of each name, under its lower-case form.
    spellings: HashMap<String, String>,
    is_any_missing: bool,
}

/// Returns the material for each of the `names`. `library_lines` has the text after each `mtllib` of the file `obj`.
pub fn read(
    files: &dyn Files,
    obj: &Path,
    library_lines: &[String],
    names: &[String],
    warnings: &mut Warnings,
) -> Vec<ObjMaterial> {
    let libraries = MaterialLibraries::read(files, obj, library_lines, warnings);
    let has_every_library = !library_lines.is_empty() && !libraries.is_any_missing;

    let mut materials = Vec::new();
    for name in names {
        if let Some(definition) = libraries.get(name) {
            materials.push(definition.to_material(files, warnings));
            continue;
        }
        if has_every_library && !name.is_empty() {
            warnings.add(Error::new(obj, format!("no library defines the material `{}`", excerpt(name))));
        }
        materials.push(ObjMaterial::default());
    }
    materials
}

impl MaterialLibraries {
    /// A later `mtllib` line overrides an earlier one, but within a line the first library wins.
    fn read(files: &dyn Files, obj: &Path, library_lines: &[String], warnings: &mut Warnings) -> Self {
        let mut libraries = Self::default();
        let mut lines_seen = HashSet::new();
        let mut paths_seen = HashSet::new();
        for line in library_lines.iter().rev() {
            if !lines_seen.insert(line) {
                continue;
            }
            for found in find_libraries(files, obj, line) {
                let added = match found {
                    Ok(path) if paths_seen.insert(path.clone()) => libraries.add(files, &path, warnings),
                    Ok(_) => Ok(()),
                    Err(error) => Err(error),
                };
                if let Err(error) = added {
                    libraries.is_any_missing = true;
                    warnings.add(error);
                }
            }
        }
        libraries
    }

    /// Adds the materials of one library that no earlier one has. Within the library, the last of a name wins.
    fn add(&mut self, files: &dyn Files, path: &Path, warnings: &mut Warnings) -> Result<(), Error> {
        let bytes = files.read(path)?;
        let text = text::decode(&bytes);
        let is_from_blender = text.trim_start().starts_with("# Blender");
        for material in mtl::parse(files, path, &text, warnings).into_iter().rev() {
            let name = material.name.clone();
            self.spellings.entry(name.to_lowercase()).or_insert(name.clone());
            self.by_name.entry(name).or_insert(MaterialDefinition {
                material,
                library: path.into(),
                is_from_blender,
            });
        }
        Ok(())
    }

    /// The material of that name, or else of that name in another letter case.
    fn get(&self, name: &str) -> Option<&MaterialDefinition> {
        self.by_name.get(name).or_else(|| self.by_name.get(self.spellings.get(&name.to_lowercase())?))
    }
}

/// `mtllib` names several files, or one file with spaces in its name. If a single file is missing, the MTL file with
/// the same name as the OBJ file is used.
fn find_libraries(files: &dyn Files, obj: &Path, line: &str) -> Vec<Result<PathBuf, Error>> {
    let find = |name: &str| {
        let found = files.find(obj, name.trim_matches('"'));
        found.ok_or_else(|| Error::new(obj, format!("the material library `{}` is missing", excerpt(name))))
    };
    let is_mtl = |name: &str| name.trim_matches('"').to_lowercase().ends_with(".mtl");
    let is_list = line.contains(char::is_whitespace) && line.split_whitespace().all(is_mtl);

    match find(line) {
        Ok(path) => vec![Ok(path)],
        Err(_) if is_list => line.split_whitespace().map(find).collect(),
        Err(error) => vec![files.locate(&obj.with_extension("mtl")).ok_or(error)],
    }
}

impl MaterialDefinition {
    /// Blender writes `Kd` in linear light, and ignores it where there is a picture. Other programs write sRGB.
    fn to_material(&self, files: &dyn Files, warnings: &mut Warnings) -> ObjMaterial {
        let diffuse = self.material.diffuse.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE);
        let colour = if self.is_from_blender { diffuse.map(to_srgb) } else { diffuse };
        // Some exporters write a black `Kd` to mean that only the texture should be used.
        let picture_replaces_colour = self.is_from_blender || diffuse == Vec3::ZERO;

        let colour_map = self.find_map(files, self.material.diffuse_texture.as_deref(), warnings);
        let alpha_map = self.find_map(files, self.material.dissolve_texture.as_deref(), warnings);

        // Some exporters write `d 0` for what is opaque, and Blender writes it where `map_d` gives the opacity.
        let opacity = match self.material.dissolve {
            Some(dissolve) if dissolve > 0.0 && alpha_map.is_none() => Opacity::new(dissolve),
            _ => Opacity::OPAQUE,
        };
        ObjMaterial { colour: Some(colour), picture_replaces_colour, opacity, colour_map, alpha_map }
    }

    /// `arguments` is the text after `map_Kd` or `map_d`.
    fn find_map(
        &self,
        files: &dyn Files,
        arguments: Option<&str>,
        warnings: &mut Warnings,
    ) -> Option<TextureMap> {
        let (name, options) = mtl::split_map_options(arguments?);
        let Some(path) = files.find(&self.library, name) else {
            let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
            warnings
                .add(Error::new(&self.library, format!("the picture `{}` is missing", excerpt(file_name))));
            return None;
        };
        Some(TextureMap { path, ..options })
    }
}
