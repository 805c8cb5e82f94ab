//! Parsing one MTL file.
//!
//! `tobj` gives up on a whole file at one odd value, even of a key that is not drawn, and it panics on a `Kd` with
//! one number. So it is given only the statements that are drawn, in their standard form.

use std::path::{Path, PathBuf};

use glam::Vec2;

use super::statements::{is_map_keyword, split_keyword, statements};
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::files::Files;
use crate::load::text;

/// The options of a map that take up to three numbers.
const OPTIONS_WITH_NUMBERS: [&str; 7] = ["-s", "-o", "-t", "-mm", "-bm", "-boost", "-texres"];
/// The options of a map that take one word.
const OPTIONS_WITH_A_WORD: [&str; 7] =
    ["-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"];
/// The limit on the size of a map's scale and offset.
const MAX_SCALE: f32 = 1e6;

/// A picture, which is sampled at `uv * scale + offset`.
#[derive(Clone, Default)]
pub struct TextureMap {
    pub path: PathBuf,
    pub scale: Vec2,
    pub offset: Vec2,
    /// The RGBA channel that `-imfchan` selects.
    pub channel: Option<usize>,
}

pub fn parse(files: &dyn Files, path: &Path, text: &str, warnings: &mut Warnings) -> Vec<tobj::Material> {
    let mut standard_text = String::new();
    for statement in statements(text) {
        let (keyword, arguments) = split_keyword(&statement.text);
        if is_map_keyword(keyword) {
            let (name, _) = split_map_options(arguments);
            files.record_name(path, name);
        }

        let standard = match keyword.to_lowercase().as_str() {
            "newmtl" if arguments.is_empty() => "newmtl (no name)".into(),
            "newmtl" => format!("newmtl {arguments}"),
            "map_kd" if !arguments.is_empty() => format!("map_Kd {arguments}"),
            "map_d" if !arguments.is_empty() => format!("map_d {arguments}"),
            "d" => {
                let Some(opacity) = text::number(arguments) else { continue };
                format!("d {opacity}")
            }
            "kd" => {
                let Some([red, green, blue]) = parse_colour(arguments) else {
                    let cause = format!("`Kd {}` is not red, green and blue", excerpt(arguments));
                    warnings.add(Error::on_line(path, statement.line, cause));
                    continue;
                };
                format!("Kd {red} {green} {blue}")
            }
            _ => continue,
        };
        standard_text += &standard;
        standard_text.push('\n');
    }

    match tobj::load_mtl_buf(&mut standard_text.as_bytes()) {
        Ok((materials, _)) => materials,
        Err(error) => {
            warnings.add(Error::new(path, error));
            Vec::new()
        }
    }
}

/// One number stands for a grey.
fn parse_colour(arguments: &str) -> Option<[f32; 3]> {
    let numbers: Vec<f32> = arguments.split_whitespace().map(text::number).collect::<Option<_>>()?;
    match numbers[..] {
        [grey] => Some([grey; 3]),
        [red, green, blue, ..] => Some([red, green, blue]),
        _ => None,
    }
}

/// Splits text such as `-s 2 2 1 -clamp off "old wall.png"` into the picture's name, and a map that has the options.
pub fn split_map_options(mut rest: &str) -> (&str, TextureMap) {
    let mut map = TextureMap { scale: Vec2::ONE, ..TextureMap::default() };
    loop {
        let (option, after_option) = split_keyword(rest);
        if OPTIONS_WITH_A_WORD.contains(&option) {
            let (word, after_word) = split_keyword(after_option);
            if option == "-imfchan" {
                map.channel = ["r", "g", "b", "m"].iter().position(|&channel| channel == word);
            }
            rest = after_word;
        } else if OPTIONS_WITH_NUMBERS.contains(&option) {
            rest = after_option;
            for axis in 0..3 {
                let (word, after_word) = split_keyword(rest);
                let Some(number) = text::number(word) else { break };
                match option {
                    "-s" if axis < 2 => map.scale[axis] = number.clamp(-MAX_SCALE, MAX_SCALE),
                    "-o" if axis < 2 => map.offset[axis] = number.clamp(-MAX_SCALE, MAX_SCALE),
                    _ => {}
                }
                rest = after_word;
            }
        } else {
            return (rest.trim_matches('"'), map);
        }
    }
}
