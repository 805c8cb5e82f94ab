//! MTL files: each material's colour and texture maps. A missing file or material is only a warning.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::sanitise::Metadata;
use super::statements::{keyword, statements};
use crate::load::error::{Warnings, excerpt};
use crate::load::{Error, Files, text};
use crate::palette::{Opacity, Rgb};

#[derive(Clone, Default)]
pub struct Material {
    /// `Kd` in sRGB; `None` where a face has no material.
    pub colour: Option<Vec3>,
    /// Whether `map_Kd` takes the place of `Kd`. Otherwise the two are multiplied.
    pub picture_replaces_colour: bool,
    /// `d`.
    pub opacity: Opacity,
    /// `map_Kd` and `map_d`.
    pub maps: [Option<TextureMap>; 2],
}

/// A picture, which is sampled at `uv * scale + offset`.
#[derive(Clone, Default)]
pub struct TextureMap {
    pub path: PathBuf,
    pub scale: Vec2,
    pub offset: Vec2,
    /// The RGBA channel that `-imfchan` selects.
    pub channel: Option<usize>,
}

pub fn to_rgb(colour: Vec3) -> Rgb {
    (colour * 255.0).round().to_array().map(|channel| channel as u8)
}

/// Converts one channel of a colour from linear light.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Returns one material for each name in `metadata.materials`.
pub fn read(files: &dyn Files, obj: &Path, metadata: &Metadata, warnings: &mut Warnings) -> Vec<Material> {
    // A later `mtllib` line overrides an earlier one, but within a line the first library wins.
    let (mut lines, mut paths) = (HashSet::new(), HashSet::new());
    let by_priority = metadata.libraries.iter().rev().filter(|line| lines.insert(*line));
    let (mut defined, mut has_every_library) = (HashMap::new(), true);
    let mut by_lower_case = HashMap::new();
    for library in by_priority.flat_map(|names| libraries(files, obj, names)) {
        if library.as_ref().is_ok_and(|path| !paths.insert(path.clone())) {
            continue;
        }
        match library.and_then(|path| Ok((files.read(&path)?, path))) {
            Ok((bytes, path)) => {
                let text = text::decode(&bytes);
                let is_from_blender = text.trim_start().starts_with("# Blender");
                for material in parse(&path, &text, warnings).into_iter().rev() {
                    by_lower_case.entry(material.name.to_lowercase()).or_insert(material.name.clone());
                    defined.entry(material.name.clone()).or_insert((material, path.clone(), is_from_blender));
                }
            }
            Err(error) => {
                has_every_library = false;
                warnings.add(error);
            }
        }
    }
    let material = |name: &String| {
        let found = defined.get(name).or_else(|| defined.get(by_lower_case.get(&name.to_lowercase())?));
        if let Some((material, library, is_from_blender)) = found {
            return convert(files, material, library, *is_from_blender, warnings);
        }
        if has_every_library && !name.is_empty() && !metadata.libraries.is_empty() {
            warnings.add(Error::new(obj, format!("no library defines the material `{}`", excerpt(name))));
        }
        Material::default()
    };
    metadata.materials.iter().map(material).collect()
}

/// Blender writes `Kd` in linear light, and ignores it where there is a picture. Other programs write sRGB.
fn convert(
    files: &dyn Files,
    material: &tobj::Material,
    library: &Path,
    is_from_blender: bool,
    warnings: &mut Warnings,
) -> Material {
    let kd = material.diffuse.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE);
    let maps = [&material.diffuse_texture, &material.dissolve_texture].map(|statement| {
        let (name, map) = map_options(statement.as_deref()?);
        let path = files.find(library, name);
        if path.is_none() {
            let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
            warnings.add(Error::new(library, format!("the picture `{}` is missing", excerpt(file_name))));
        }
        Some(TextureMap { path: path?, ..map })
    });
    Material {
        colour: Some(if is_from_blender { kd.map(to_srgb) } else { kd }),
        // Some exporters write a black `Kd` to mean that only the texture should be used.
        picture_replaces_colour: is_from_blender || kd == Vec3::ZERO,
        // Some exporters write `d 0` for what is opaque, and Blender writes it where `map_d` gives the opacity.
        opacity: Opacity::new(material.dissolve.filter(|&own| own > 0.0 && maps[1].is_none()).unwrap_or(1.0)),
        maps,
    }
}

/// `mtllib` names several files, or one file with spaces in its name. If a single file is missing, the MTL file with
/// the same name as the OBJ file is used.
fn libraries(files: &dyn Files, obj: &Path, names: &str) -> Vec<Result<PathBuf, Error>> {
    let find = |name: &str| {
        let found = files.find(obj, name.trim_matches('"'));
        found.ok_or_else(|| Error::new(obj, format!("the material library `{}` is missing", excerpt(name))))
    };
    let is_list =
        names.split_whitespace().all(|name| name.trim_matches('"').to_lowercase().ends_with(".mtl"));
    match find(names) {
        Err(_) if is_list && names.contains(char::is_whitespace) => {
            names.split_whitespace().map(find).collect()
        }
        found => vec![found.or_else(|error| files.locate(&obj.with_extension("mtl")).ok_or(error))],
    }
}

fn parse(path: &Path, text: &str, warnings: &mut Warnings) -> Vec<tobj::Material> {
    let mut sanitised = String::new();
    for (line, statement) in statements(text) {
        let (keyword, rest) = keyword(&statement);
        let _ = match keyword.to_lowercase().as_str() {
            "newmtl" => writeln!(sanitised, "newmtl {}", if rest.is_empty() { "(no name)" } else { rest }),
            "map_kd" if !rest.is_empty() => writeln!(sanitised, "map_Kd {rest}"),
            "map_d" if !rest.is_empty() => writeln!(sanitised, "map_d {rest}"),
            "d" => text::number(rest).map_or(Ok(()), |opacity| writeln!(sanitised, "d {opacity}")),
            "kd" => match Option::<Vec<f32>>::from_iter(rest.split_whitespace().map(text::number)).as_deref()
            {
                Some([grey]) => writeln!(sanitised, "Kd {grey} {grey} {grey}"),
                Some([red, green, blue, ..]) => writeln!(sanitised, "Kd {red} {green} {blue}"),
                _ => {
                    let cause = format!("`Kd {}` is not red, green and blue", excerpt(rest));
                    warnings.add(Error::on_line(path, line, cause));
                    continue;
                }
            },
            _ => continue,
        };
    }
    let parsed = tobj::load_mtl_buf(&mut sanitised.as_bytes());
    parsed.map_err(|error| warnings.add(Error::new(path, error))).unwrap_or_default().0
}

/// A picture's name and options, from text such as `-s 2 2 1 -clamp off "old wall.png"`.
fn map_options(mut rest: &str) -> (&str, TextureMap) {
    const WITH_NUMBERS: [&str; 7] = ["-s", "-o", "-t", "-mm", "-bm", "-boost", "-texres"];
    const WITH_A_WORD: [&str; 7] =
        ["-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"];
    let mut map = TextureMap { scale: Vec2::ONE, ..TextureMap::default() };
    loop {
        let (option, mut after) = keyword(rest);
        if WITH_A_WORD.contains(&option) {
            if option == "-imfchan" {
                map.channel = ["r", "g", "b", "m"].iter().position(|&name| name == keyword(after).0);
            }
            after = keyword(after).1;
        } else if WITH_NUMBERS.contains(&option) {
            for axis in 0..3 {
                let Some(number) = text::number(keyword(after).0) else { break };
                match (option, axis) {
                    ("-s", 0 | 1) => map.scale[axis] = number.clamp(-1e6, 1e6),
                    ("-o", 0 | 1) => map.offset[axis] = number.clamp(-1e6, 1e6),
                    _ => {}
                }
                after = keyword(after).1;
            }
        } else {
            return (rest.trim_matches('"'), map);
        }
        rest = after;
    }
}
