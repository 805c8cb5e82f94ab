//! Reading a level's keys into a game's own types.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::deserialise::{TreeError, from_tree};
use super::error::excerpt;
use super::messages::in_plain_words;
use super::{Error, text, wad};
use crate::scene::GameKeys;
use crate::scene::game_data::{KeyEntry, KeyNode, KeyValue, StoredKeys};

impl GameKeys {
    /// Reads the keys into any type that serde can fill. [`Scene::entities`](crate::Scene::entities) has an example.
    ///
    /// Keys that the type lacks are ignored, unless it has `#[serde(deny_unknown_fields)]`. Leave that out for a UDMF
    /// map, whose keys are all the fields of a block, in lower case.
    ///
    /// # Errors
    /// If a key is missing or has a value that does not fit. The message names the file and the line.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        from_tree(&self.tree()).map_err(|error| self.locate(error))
    }

    /// An error of the game's own, such as an unknown kind of entity. It names the file and the line of these keys.
    pub fn error(&self, cause: &str) -> Error {
        self.error_at(self.span(), cause)
    }

    fn tree(&self) -> Cow<'_, KeyNode> {
        let entries = match &self.stored {
            StoredKeys::Table(table) => return Cow::Borrowed(table),
            StoredKeys::Block(span) => wad::block_entries(&self.file.text, span.clone()),
            StoredKeys::Record { fields, .. } => fields.iter().map(record_entry).collect(),
        };
        Cow::Owned(KeyNode { value: KeyValue::Table(entries), span: self.span() })
    }

    fn span(&self) -> Range<usize> {
        match &self.stored {
            StoredKeys::Table(table) => table.span.clone(),
            StoredKeys::Block(span) => span.clone(),
            StoredKeys::Record { .. } => 0..0,
        }
    }

    fn locate(&self, error: TreeError) -> Error {
        self.error_at(error.span.unwrap_or(self.span()), in_plain_words(&error.message))
    }

    fn error_at(&self, span: Range<usize>, cause: impl Display) -> Error {
        let file = &self.file;
        match &self.stored {
            StoredKeys::Table(_) => file.error(span, cause),
            StoredKeys::Block(_) => {
                let line = text::lines(&file.text[..file.text.ceil_char_boundary(span.start + 1)]).count();
                let words: Vec<&str> = file.text[span].split_whitespace().collect();
                let quoted = excerpt(&words.join(" "));
                Error::at(&file.path, &file.lump, format!("line {line}: {cause}, in `{quoted}`"))
            }
            StoredKeys::Record { label, .. } => {
                Error::at(&file.path, &file.lump, format!("{label}: {cause}"))
            }
        }
    }
}

fn record_entry(&(key, number): &(&str, i32)) -> KeyEntry {
    let node = KeyNode { value: KeyValue::Integer(number.into()), span: 0..0 };
    KeyEntry { key: key.into(), key_span: 0..0, node }
}
