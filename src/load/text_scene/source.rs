//! Parsing a scene's text, and building error messages that quote it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glam::DVec2;
use serde::Deserialize;
use toml::Spanned;

use super::format::{self, Name, Number, Position};
use crate::frame::Picture;
use crate::load::error::excerpt;
use crate::load::{Error, Files};
use crate::map::Map;
use crate::math::{Fixed, Point, nearest_on};
use crate::palette::Opacity;
use crate::scene::ground::Stance;
use crate::scene::script::TICS_PER_SECOND;

pub const FORMAT: i64 = 1;

pub struct Source<'a> {
    pub files: &'a dyn Files,
    pub path: &'a Path,
    pub text: &'a str,
    /// Pictures that a program has registered by name.
    pub pictures: &'a HashMap<String, Picture>,
}

impl Source<'_> {
    pub fn parse(&self) -> Result<format::File, Error> {
        let text = &fix_windows_paths(self.text);
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        let failed = |error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line_of(span.start) - 1).unwrap_or_default();
            self.error(span, with_likely_fix(error.message(), line))
        };
        match toml::from_str::<Version>(text).map_err(failed)?.format {
            None => {
                let cause = format!("does not state its format: begin it with the line `format = {FORMAT}`");
                Err(Error::new(self.path, cause))
            }
            Some(format) if *format.get_ref() != FORMAT => {
                Err(self.error(format.span(), format!("this finesine reads only format {FORMAT}")))
            }
            Some(_) => toml::from_str(text).map_err(failed),
        }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// An error that gives the cause and then quotes the text at `span`.
    pub fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        let span = self.text.floor_char_boundary(span.start)
            ..self.text.ceil_char_boundary(span.end.min(span.start + 200));
        let snippet = Snippet::source(self.text).annotation(AnnotationKind::Primary.span(span.clone()));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Error::on_line(self.path, self.line_of(span.start), format!("{cause}\n{quoted}"))
    }

    /// Fails with an error that points at `value`.
    pub fn reject<T, V>(&self, value: &Spanned<V>, cause: impl std::fmt::Display) -> Result<T, Error> {
        Err(self.error(value.span(), cause))
    }

    /// A number's value, or an error if it is outside `min..=max`.
    pub fn within(&self, number: &Spanned<Number>, min: f32, max: f32) -> Result<f32, Error> {
        let value = Some(number.get_ref().0).filter(|value| (min..=max).contains(value));
        value.ok_or_else(|| self.error(number.span(), format!("this must be from {min} to {max}")))
    }

    /// [`Self::within`], for a key that may be left out.
    pub fn optional(&self, key: &Option<Spanned<Number>>, min: f32, max: f32) -> Result<Option<f32>, Error> {
        key.as_ref().map(|number| self.within(number, min, max)).transpose()
    }

    /// A height that may be left out.
    pub fn height(&self, key: &Option<Spanned<Number>>) -> Result<Option<Fixed>, Error> {
        Ok(self.optional(key, -16_000.0, 16_000.0)?.map(Fixed::from_num))
    }

    pub fn opacity(&self, key: &Option<Spanned<Number>>, default: f32) -> Result<Opacity, Error> {
        Ok(Opacity::new(self.optional(key, 0.0, 1.0)?.unwrap_or(default)))
    }

    /// Registers `id` under its name, if it has one. A duplicate name is an error.
    pub fn name<T>(&self, names: &mut HashMap<String, T>, name: &Option<Name>, id: T) -> Result<(), Error> {
        match name {
            Some(name) if names.insert(name.get_ref().clone(), id).is_some() => {
                Err(self.error(name.span(), "another item of the same kind has this name: give each its own"))
            }
            _ => Ok(()),
        }
    }

    /// The sector that contains a position.
    pub fn sector(&self, map: &Map, position: &Spanned<Position>) -> Result<usize, Error> {
        let point = position.get_ref().point();
        map.floor_at(point).ok_or_else(|| {
            // Suggest a point just inside the nearest wall.
            let point = point.to_dvec2();
            let on_walls = map.lines.iter().map(|line| nearest_on(line.ends.map(Point::to_dvec2), point));
            let nearest = on_walls.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            let offsets = (0..9).map(|i| DVec2::new(f64::from(i % 3 - 1), f64::from(i / 3 - 1)) * 24.0);
            let mut candidates = offsets.map(|offset| (nearest.unwrap_or_default() + offset).round());
            let fix = candidates.find(|&near| map.sector_at(Point::nearest(near)).is_some());
            let fix =
                fix.map(|near| format!(", for example to [{}, {}]", near.x, near.y)).unwrap_or_default();
            self.error(position.span(), format!("this is in no room: move it{fix}"))
        })
    }

    /// Fails unless a visitor can be put at a position.
    pub fn check_standing_room(&self, map: &Map, position: &Spanned<Position>) -> Result<(), Error> {
        self.sector(map, position)?;
        match map.room_at(position.get_ref().point()) {
            Some((_, room)) if room.ceiling > room.floor => Ok(()),
            _ => self.reject(position, "this is inside a door or a pillar: move it out"),
        }
    }

    /// How long each of some `frames` shows, in tics. It is infinite if there is only one, or if `fps` is 0.
    pub fn tics_per_frame(&self, frames: usize, fps: &Option<Spanned<Number>>) -> Result<f64, Error> {
        const DEFAULT_FPS: f32 = 8.0;
        match fps {
            Some(fps) if frames == 1 => {
                self.reject(fps, "there is only one frame, so nothing can be animated")
            }
            None if frames == 1 => Ok(f64::INFINITY),
            _ => {
                Ok(f64::from(TICS_PER_SECOND / self.optional(fps, 0.0, 1000.0)?.unwrap_or(DEFAULT_FPS).abs()))
            }
        }
    }

    /// A position in world space. If it has no z, the object stands on the ground with this `stance`.
    pub fn position(
        &self,
        map: Option<&Map>,
        position: &Spanned<Position>,
        stance: Stance,
    ) -> Result<[f32; 3], Error> {
        let &Position { x, y, z } = position.get_ref();
        let z = match (z, map) {
            (None, Some(map)) => stance.foot_at(map, self.sector(map, position)?, position.get_ref().point()),
            _ => z.unwrap_or_default(),
        };
        Ok([x, y, z])
    }

    /// A name as it was typed, for use in a message. Backslashes are not treated as escapes.
    fn as_typed(&self, name: &Name) -> String {
        let typed = self.text.get(name.span()).filter(|typed| typed.contains('\\'));
        excerpt(typed.map_or(name.get_ref(), |typed| typed.trim_matches(['"', '\''])))
    }

    /// Finds the file with this name. If there is none, the error suggests a similar name from `known`.
    pub fn find<'a>(&self, name: &Name, known: impl Iterator<Item = &'a str>) -> Result<PathBuf, Error> {
        // `"art\tile.png"` is valid TOML with a tab in it. If there is no such file, a Windows path was meant.
        let as_windows_path = || {
            let value = with_forward_slashes(self.text.get(name.span())?).parse::<toml::Value>().ok()?;
            self.files.find(self.path, value.as_str()?)
        };
        self.files.find(self.path, name.get_ref()).or_else(as_windows_path).ok_or_else(|| {
            let (known, wanted): (Vec<&str>, _) = (known.collect(), self.as_typed(name));
            let cause = match nearest_match(&wanted, known.iter().copied()) {
                Some(nearest) => format!("there is no `{wanted}`; did you mean `{nearest}`?"),
                _ if wanted.contains('.') || known.is_empty() => {
                    format!("there is no file `{wanted}`, relative to the scene's folder")
                }
                _ => format!("there is no `{wanted}`: name a file, or one of {}", known.join(", ")),
            };
            self.error(name.span(), cause)
        })
    }
}

/// The known word that is nearest to `word`, if the edit distance is at most 2.
pub fn nearest_match<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let nearest = known.map(|known| (strsim::damerau_levenshtein(known, &word.to_lowercase()), known)).min();
    nearest.filter(|nearest| nearest.0 <= 2).map(|nearest| nearest.1)
}

/// Rewords a TOML parser error for the author of a scene, and suggests a fix where it can.
fn with_likely_fix(message: &str, line: &str) -> String {
    // Text copied from a web page can contain no-break spaces, which are invisible.
    if line.contains('\u{a0}') {
        return "this line has a no-break space: type its spaces again".into();
    }
    // For an unknown key or value, serde quotes that and then all the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    if let Some(word) = quoted.next().filter(|_| message.starts_with("unknown")).map(excerpt)
        && let Some(meant) = nearest_match(&word, quoted)
    {
        return format!("there is no `{word}` here; did you mean `{meant}`?");
    }
    let wants_no_text = ["i64", "usize", "f32", "boolean"].iter().any(|kind| message.ends_with(kind));
    if message.contains("must be quoted") {
        "expected a value here, and a word needs quotes around it, as in \"brick\"".into()
    } else if message.starts_with("invalid type: string") && wants_no_text {
        "a number, `true` or `false` needs no quotes around it".into()
    } else if message == "invalid type: map, expected a sequence" {
        "this cannot be a table here. Write [start] and [wad], but [[room]] and [[prop]]".into()
    } else if message.ends_with("expected a sequence") {
        "this must be a list in square brackets, such as [64, 0], [[64, 0], [64, 64]] or [\"a.wad\"]".into()
    } else {
        message
            .replace("expected f32", "expected a number")
            .replace("expected usize", "expected a whole number, such as 4")
            .replace("unknown field", "unknown key")
            .replace("missing field", "this table needs the key")
    }
}

/// TOML rejects `"maps\wall.png"`, because `\w` is not an escape. This turns the backslashes of such file names into
/// slashes. Byte offsets do not change, so messages can still point into the original text.
fn fix_windows_paths(text: &str) -> String {
    let is_extension =
        |text: &str| (3..=4).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_file = |name: &str| name.rsplit_once('.').is_some_and(|(_, suffix)| is_extension(suffix));
    let is_invalid_toml =
        |name: &str| name.contains('\\') && format!("\"{name}\"").parse::<toml::Value>().is_err();
    let fix = |piece| match str::strip_suffix(piece, '"') {
        Some(name) if is_file(name) && is_invalid_toml(name) => Cow::from(with_forward_slashes(piece)),
        _ => Cow::from(piece),
    };
    text.split_inclusive(['"', '\n']).map(fix).collect()
}

/// Turns each backslash into a slash, unless it begins a `\uXXXX` or `\UXXXXXXXX` escape.
fn with_forward_slashes(text: &str) -> String {
    let is_unicode_escape = |rest: &str| {
        let short = rest.strip_prefix('u').and_then(|rest| rest.get(..4));
        let digits = short.or_else(|| rest.strip_prefix('U')?.get(..8));
        digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)).is_some()
    };
    let fix = |(at, letter)| {
        let is_separator =
            letter == '\\' && (text[..at].ends_with('\\') || !is_unicode_escape(&text[at + 1..]));
        if is_separator { '/' } else { letter }
    };
    text.char_indices().map(fix).collect()
}
