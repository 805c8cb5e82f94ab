//! Finding the sectors and the lines that a special refers to.

use std::collections::{BTreeMap, HashMap};

use super::level::{Level, ThingRecord};
use super::polyobjects::Polyobjects;
use super::types::{self, Meaning, Special};
use crate::load::bytes::Cause;

/// A level, with its sectors by tag and its lines by id.
pub struct Index<'a> {
    pub level: &'a Level,
    /// The meaning of each line. It is `None` for a type that is not supported.
    pub meanings: Vec<Option<Meaning>>,
    pub tagged: BTreeMap<u32, Vec<usize>>,
    lines_by_id: HashMap<i32, Vec<usize>>,
}

impl<'a> Index<'a> {
    /// The limit on the sectors and lines that all specials refer to, counted once for each special.
    const MAX_REFERENCES: usize = 20_000_000;

    pub fn new(level: &'a Level, polyobjects: &Polyobjects) -> Result<Self, Cause> {
        let mut tagged: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (number, sector) in level.sectors.iter().enumerate() {
            for &tag in &sector.tags {
                tagged.entry(tag).or_default().push(number);
            }
        }
        let mut lines_by_id: HashMap<i32, Vec<usize>> = HashMap::new();
        for (number, line) in level.lines.iter().enumerate() {
            for &id in line.more_ids.iter().chain([&line.id]).filter(|&&id| id != 0) {
                lines_by_id.entry(id).or_default().push(number);
            }
        }
        // A sector or a line can name one number twice.
        for numbers in tagged.values_mut().chain(lines_by_id.values_mut()) {
            numbers.dedup();
        }

        let mut meanings = types::of_lines(level);
        for (line, meaning) in meanings.iter_mut().enumerate() {
            if polyobjects.have_line(line) {
                meaning.take_if(|(special, _)| !special.works_on_moving_line());
            }
        }

        let index = Self { level, meanings, tagged, lines_by_id };
        if index.count_references() > Self::MAX_REFERENCES {
            return Err(
                "its line specials are past the limit of 20 million references to sectors and lines".into()
            );
        }
        Ok(index)
    }

    /// The most sectors and lines that loading the specials could have to visit. Any argument may be a tag or an id.
    fn count_references(&self) -> usize {
        let mut count = 0;
        for (line, special) in self.specials() {
            if !matches!(special, Special::Nothing | Special::Act(..) | Special::ActOnPolyobject(..)) {
                for arg in self.level.lines[line].args {
                    count += self.sectors(arg).len() + self.lines(arg).len();
                }
            }
        }
        count
    }

    /// The number and the special of each line whose type is supported.
    pub fn specials(&self) -> impl Iterator<Item = (usize, Special)> {
        let meanings = self.meanings.iter().enumerate();
        meanings.filter_map(|(line, meaning)| meaning.map(|(special, _)| (line, special)))
    }

    /// The things of one kind that appear in the game.
    pub fn things(&self, kind: u16) -> impl Iterator<Item = &'a ThingRecord> + use<'a> {
        self.level.things.iter().filter(move |thing| thing.kind == kind && thing.appears)
    }

    pub fn sectors(&self, tag: i32) -> &[usize] {
        self.tagged.get(&(tag as u32)).map_or(&[], Vec::as_slice)
    }

    pub fn lines(&self, id: i32) -> &[usize] {
        self.lines_by_id.get(&id).map_or(&[], Vec::as_slice)
    }
}
