//! The texts of a scene, and checks on their values whose errors quote them.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;
use toml::Spanned;
use toml::de::DeValue;

use super::format::{Name, Number, PositionKey};
use super::parse::with_forward_slashes;
use crate::frame::Picture;
use crate::load::error::excerpt;
use crate::load::messages::nearest_match;
use crate::load::{Error, Files};
use crate::map::Map;
use crate::math::{Fixed, Point, nearest_on};
use crate::palette::Opacity;
use crate::scene::game_data::SourceFile;
use crate::scene::ground::Stance;
use crate::scene::script::TICS_PER_SECOND;

pub struct SceneText<'a> {
    pub files: &'a dyn Files,
    /// The scene's own file, and then one for each `include` and `[[copy]]`.
    pub texts: Vec<Arc<SourceFile>>,
    /// Pictures that a program has registered by name.
    pub pictures: &'a HashMap<String, Picture>,
}

impl SceneText<'_> {
    /// The file that a span is in.
    pub fn file_of(&self, span: Range<usize>) -> &Arc<SourceFile> {
        &self.texts[self.texts.partition_point(|file| file.start <= span.start) - 1]
    }

    /// The folder that a file's name is relative to: that of the text that has the name.
    pub fn folder_of(&self, name: &Name) -> &Path {
        self.file_of(name.span()).path.parent().unwrap_or(Path::new(""))
    }

    /// An error that gives the cause and then quotes the text at `span`.
    pub fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        self.file_of(span.clone()).error(span, cause)
    }

    /// A message of one line, about what is at `span`.
    pub fn warning(&self, span: Range<usize>, cause: impl std::fmt::Display) -> String {
        self.file_of(span.clone()).warning(span.start, cause)
    }

    /// Says where a `span` is, for a message that is mainly about the span `subject`.
    pub fn place_of(&self, span: Range<usize>, subject: Range<usize>) -> String {
        let file = self.file_of(span.clone());
        let line = file.line_of(span.start);
        if Arc::ptr_eq(file, self.file_of(subject)) {
            format!("line {line}")
        } else {
            format!("line {line} of {}", file.path.display())
        }
    }

    /// The text at a span.
    pub fn text_at(&self, span: Range<usize>) -> Option<&str> {
        self.file_of(span.clone()).text_at(span)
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
            let is_copied = self.file_of(name.span()).copied_at.is_some();
            let fix = if is_copied { "give each [[copy]] a `name` of its own" } else { "give each its own" };
            return self.reject(name, format!("another item of the same kind has this name: {fix}"));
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
        let typed = self.text_at(name.span()).filter(|typed| typed.contains('\\'));
        excerpt(typed.map_or(name.get_ref(), |typed| typed.trim_matches(['"', '\''])))
    }

    /// Finds the file with this name. If there is none, the error suggests a similar name from `known`.
    pub fn find<'a>(&self, name: &Name, known: impl Iterator<Item = &'a str>) -> Result<PathBuf, Error> {
        let from = &self.file_of(name.span()).path;
        // `"art\tile.png"` is valid TOML with a tab in it. If there is no such file, a Windows path was meant.
        let as_windows_path = || {
            let typed = with_forward_slashes(self.text_at(name.span())?);
            self.files.find(from, DeValue::parse(&typed).ok()?.get_ref().as_str()?)
        };
        if let Some(path) = self.files.find(from, name.get_ref()).or_else(as_windows_path) {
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
