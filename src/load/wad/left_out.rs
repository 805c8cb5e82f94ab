//! A count of what a map has that is not drawn or acted on. It all goes into one warning.

use std::collections::{BTreeMap, BTreeSet};

use super::index::Index;
use super::types::{self, Special};
use crate::map::{MapData, WallNumber};

/// The most types that the warning lists for one kind of thing.
const MAX_TYPES_LISTED: usize = 8;

#[derive(Default)]
pub struct LeftOut {
    by_kind: BTreeMap<&'static str, LeftOutTally>,
}

/// What is left out of one kind of thing.
#[derive(Default)]
struct LeftOutTally {
    count: usize,
    /// The first types that were met. One more is kept than is listed, to show that the list is cut short.
    types: BTreeSet<String>,
}

impl LeftOut {
    /// `kind` is a plural noun, and `type_name` is a number, a key or a name.
    pub fn add(&mut self, kind: &'static str, type_name: impl ToString) {
        let tally = self.by_kind.entry(kind).or_default();
        tally.count += 1;
        if tally.types.len() <= MAX_TYPES_LISTED {
            tally.types.insert(type_name.to_string());
        }
    }

    /// Counts the line specials that are left out, in whole or in part.
    pub fn add_line_specials(&mut self, index: &Index, data: &MapData) {
        for (number, (line, meaning)) in index.level.lines.iter().zip(&index.meanings).enumerate() {
            if meaning.is_none() || types::is_partly_left_out(index.level.numbering, line) {
                self.add("line specials", line.special);
            }
            if matches!(meaning, Some((Special::TransferHeights | Special::Translucent(..), _))) {
                self.add_colour_tables(index, data, number);
            }
        }
    }

    /// Counts the colormaps and the blend tables that the front of a line names in place of textures.
    fn add_colour_tables(&mut self, index: &Index, data: &MapData, line: usize) {
        /// These stand for no table, or for the usual one.
        const USUAL_NAMES: [&str; 4] = ["", "-", "COLORMAP", "TRANMAP"];

        let Some(front) = data.side(WallNumber::new(line, 0)) else { return };
        let Some(record) = index.level.lines[line].sides[0] else { return };
        let names = &index.level.sides[record].textures;
        for (name, texture) in names.iter().zip([front.upper, front.middle, front.lower]) {
            if texture.is_none() && !USUAL_NAMES.contains(&name.as_str()) {
                self.add("colour tables", name.escape_debug());
            }
        }
    }

    /// A warning such as `left out: 12 of its line specials (226, 80); 1 of its things (9025)`.
    pub fn warning(&self) -> Option<String> {
        if self.by_kind.is_empty() {
            return None;
        }
        let mut parts = Vec::new();
        for (kind, tally) in &self.by_kind {
            let mut types: Vec<&str> =
                tally.types.iter().take(MAX_TYPES_LISTED).map(String::as_str).collect();
            if tally.types.len() > MAX_TYPES_LISTED {
                types.push("…");
            }
            parts.push(format!("{} of its {kind} ({})", tally.count, types.join(", ")));
        }
        Some(format!("left out: {}", parts.join("; ")))
    }
}
