//! Parsing a scene's text, and building error messages that quote it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glam::DVec2;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::deserialise::from_tree;
use super::format::{self, Name, Number, PositionKey};
use crate::frame::Picture;
use crate::load::error::excerpt;
use crate::load::{Error, Files};
use crate::map::Map;
use crate::math::{Fixed, Point, nearest_on};
use crate::palette::Opacity;
use crate::scene::ground::Stance;
use crate::scene::script::TICS_PER_SECOND;

pub const FORMAT: i64 = 1;

pub struct SceneText<'a> {
    pub files: &'a dyn Files,
    pub path: &'a Path,
    pub text: &'a str,
    /// Pictures that a program has registered by name.
    pub pictures: &'a HashMap<String, Picture>,
}

impl SceneText<'_> {
    pub fn parse(&self) -> Result<format::SceneFile, Error> {
        let text = fix_windows_paths(self.text);
        let table = DeTable::parse(&text).map_err(|error| self.toml_error(error.span(), error.message()))?;

        // This key is read first, since a file of another format may have any others.
        let Some(format) = table.get_ref().get("format") else {
            let cause = format!("does not state its format: begin it with the line `format = {FORMAT}`");
            return Err(Error::new(self.path, cause));
        };
        if self.read::<i64>(format)? != FORMAT {
            return self.reject(format, format!("this finesine reads only format {FORMAT}"));
        }
        self.read(&Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    fn read<T: DeserializeOwned>(&self, tree: &Spanned<DeValue>) -> Result<T, Error> {
        from_tree(tree).map_err(|error| self.toml_error(error.span, &error.message))
    }

    fn toml_error(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let span = span.unwrap_or(0..0);
        let line = self.text.lines().nth(self.line_of(span.start) - 1).unwrap_or_default();
        self.error(span, with_likely_fix(message, line))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// An error that gives the cause and then quotes the text at `span`.
    pub fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        const MAX_MARKED_BYTES: usize = 200;

        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end.min(span.start + MAX_MARKED_BYTES));
        let snippet = Snippet::source(self.text).annotation(AnnotationKind::Primary.span(start..end));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Error::on_line(self.path, self.line_of(start), format!("{cause}\n{quoted}"))
    }

    /// Fails with an error that points at `value`.
    pub fn reject<T, V>(&self, value: &Spanned<V>, cause: impl std::fmt::Display) -> Result<T, Error> {
        Err(self.error(value.span(), cause))
    }

    /// A number's value, or an error if it is outside `min..=max`.
    pub fn within(&self, number: &Spanned<Number>, min: f32, max: f32) -> Result<f32, Error> {
        let value = number.get_ref().0;
        if !(min..=max).contains(&value) {
            return self.reject(number, format!("this must be from {min} to {max}"));
        }
        Ok(value)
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
        let Some(name) = name else { return Ok(()) };
        if names.insert(name.get_ref().clone(), id).is_some() {
            return self.reject(name, "another item of the same kind has this name: give each its own");
        }
        Ok(())
    }

    /// The sector that contains a position.
    pub fn sector(&self, map: &Map, position: &Spanned<PositionKey>) -> Result<usize, Error> {
        let point = position.get_ref().point();
        if let Some(sector) = map.floor_at(point) {
            return Ok(sector);
        }
        let example = match place_inside_near(map, point.to_dvec2()) {
            Some(place) => format!(", for example to [{}, {}]", place.x, place.y),
            None => String::new(),
        };
        self.reject(position, format!("this is in no room: move it{example}"))
    }

    /// Fails unless the walker can be put at a position.
    pub fn check_standing_room(&self, map: &Map, position: &Spanned<PositionKey>) -> Result<(), Error> {
        self.sector(map, position)?;
        match map.level_sector_at(position.get_ref().point()) {
            Some((_, sector)) if sector.ceiling > sector.floor => Ok(()),
            _ => self.reject(position, "this is inside a door or a pillar: move it out"),
        }
    }

    /// How long each of some `frames` shows, in tics. It is infinite if there is only one, or if `fps` is 0.
    pub fn tics_per_frame(&self, frames: usize, fps: &Option<Spanned<Number>>) -> Result<f64, Error> {
        const DEFAULT_FPS: f32 = 8.0;

        if frames == 1 {
            return match fps {
                Some(fps) => self.reject(fps, "there is only one frame, so nothing can be animated"),
                None => Ok(f64::INFINITY),
            };
        }
        let fps = self.optional(fps, 0.0, 1000.0)?.unwrap_or(DEFAULT_FPS);
        // A file can say -0, which would give a negative infinity.
        Ok(f64::from(TICS_PER_SECOND / fps.abs()))
    }

    /// A position in world space. If it has no z, the object stands on the ground with this `stance`.
    pub fn position(
        &self,
        map: &Map,
        position: &Spanned<PositionKey>,
        stance: Stance,
    ) -> Result<[f32; 3], Error> {
        let &PositionKey { x, y, z } = position.get_ref();
        let z = match z {
            Some(z) => z,
            None if map.sectors.is_empty() => 0.0,
            None => stance.foot_at(map, self.sector(map, position)?, position.get_ref().point()),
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
            let typed = with_forward_slashes(self.text.get(name.span())?);
            self.files.find(self.path, DeValue::parse(&typed).ok()?.get_ref().as_str()?)
        };
        if let Some(path) = self.files.find(self.path, name.get_ref()).or_else(as_windows_path) {
            return Ok(path);
        }

        let known: Vec<&str> = known.collect();
        let wanted = self.as_typed(name);
        let cause = if let Some(nearest) = nearest_match(&wanted, known.iter().copied()) {
            format!("there is no `{wanted}`; did you mean `{nearest}`?")
        } else if wanted.contains('.') || known.is_empty() {
            format!("there is no file `{wanted}`, relative to the scene's folder")
        } else {
            format!("there is no `{wanted}`: name a file, or one of {}", known.join(", "))
        };
        self.reject(name, cause)
    }
}

/// A round place that is just inside the wall nearest to a point, to suggest in a message.
fn place_inside_near(map: &Map, point: DVec2) -> Option<DVec2> {
    const OFFSETS: [f64; 3] = [-24.0, 0.0, 24.0];

    let on_walls = map.lines.iter().map(|line| nearest_on(line.ends.map(Point::to_dvec2), point));
    let nearest =
        on_walls.min_by(|first, second| first.distance(point).total_cmp(&second.distance(point)))?;
    for y in OFFSETS {
        for x in OFFSETS {
            let place = (nearest + DVec2::new(x, y)).round();
            if map.sector_at(Point::nearest(place)).is_some() {
                return Some(place);
            }
        }
    }
    None
}

/// The known word that is nearest to `word`, if the edit distance is at most 2.
pub fn nearest_match<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let (distance, nearest) = known.map(|known| (strsim::damerau_levenshtein(known, &word), known)).min()?;
    if distance <= 2 { Some(nearest) } else { None }
}

/// Rewords a TOML parser error for the author of a scene, and suggests a fix where it can.
fn with_likely_fix(message: &str, line: &str) -> String {
    // Text copied from a web page can contain no-break spaces, which are invisible.
    if line.contains('\u{a0}') {
        return "this line has a no-break space: type its spaces again".into();
    }
    // For an unknown key or value, serde quotes that and then all the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown")
        && let Some(word) = quoted.next().map(excerpt)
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
    } else if message == "invalid type: sequence, expected a table" {
        "this cannot be a list here. Write [start] and [wad], but [[room]] and [[prop]]".into()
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
    let mut fixed = String::with_capacity(text.len());
    for piece in text.split_inclusive(['"', '\n']) {
        if piece.strip_suffix('"').is_some_and(is_invalid_windows_path) {
            fixed.push_str(&with_forward_slashes(piece));
        } else {
            fixed.push_str(piece);
        }
    }
    fixed
}

/// Whether the text between two quotes is a file's name that has backslashes, and is no valid TOML string.
fn is_invalid_windows_path(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    let is_file =
        (3..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_file && name.contains('\\') && DeValue::parse(&format!("\"{name}\"")).is_err()
}

/// Turns each backslash into a slash, unless it begins a `\uXXXX` or `\UXXXXXXXX` escape.
fn with_forward_slashes(text: &str) -> String {
    let mut fixed = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        let is_separator =
            letter == '\\' && (text[..index].ends_with('\\') || !is_unicode_escape(&text[index + 1..]));
        fixed.push(if is_separator { '/' } else { letter });
    }
    fixed
}

/// Whether the text that follows a backslash makes it the escape for a character.
fn is_unicode_escape(text: &str) -> bool {
    let digits = match text.bytes().next() {
        Some(b'u') => text.get(1..5),
        Some(b'U') => text.get(1..9),
        _ => None,
    };
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    code.and_then(char::from_u32).is_some()
}
