//! Building a scene in Rust, with the same tables and keys as a scene file.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use super::{Bundle, Error, Files, text_scene, with_stamps};
use crate::frame::Picture;
use crate::scene::Scene;

/// A scene builder. It accepts every table and key of `docs/scenes.md`, with the same defaults and checks.
///
/// ```
/// use finesine::load::Blueprint;
///
/// let mut blueprint = Blueprint::new();
/// blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]).set("walls", "brick");
/// blueprint.room(&[[256.0, 96.0], [272.0, 96.0], [272.0, 160.0], [256.0, 160.0]]).set("door", true);
/// blueprint.add("prop").set("model", "urn").set("at", [128.0, 200.0]).set("spin", 45);
/// blueprint.table("start").set("at", [64.0, 128.0]);
///
/// assert_eq!(blueprint.build()?.sectors(), Some(2));
/// # Ok::<(), finesine::load::Error>(())
/// ```
///
/// Its `Display` output is the text of the equivalent scene file.
#[derive(Clone, Debug, Default)]
#[doc(alias = "SceneBuilder")]
pub struct Blueprint {
    /// The keys that are in no table.
    top: Table,
    tables: Vec<HeadedTable>,
    /// The index in `tables` of each named table.
    named: HashMap<String, usize>,
    pictures: HashMap<String, Picture>,
}

#[derive(Clone, Debug)]
struct HeadedTable {
    /// The line that begins the table in TOML, such as `[[room]]`.
    header: String,
    table: Table,
}

/// One table of a [`Blueprint`].
#[derive(Clone, Debug, Default)]
pub struct Table(toml::Table);

/// A number, a string, a boolean or a list of those, for [`Table::set`].
#[derive(Clone, Debug)]
pub struct Value(toml::Value);

macro_rules! values {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Self(value.into())
            }
        }
    )*};
}
values!(bool, i32, f32, f64, &str, String);

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(list: [T; N]) -> Self {
        Self(toml::Value::Array(list.into_iter().map(|item| item.into().0).collect()))
    }
}

impl<T: Into<Value> + Clone> From<&[T]> for Value {
    fn from(list: &[T]) -> Self {
        Self(toml::Value::Array(list.iter().map(|item| item.clone().into().0).collect()))
    }
}

impl Table {
    /// Sets a key, or replaces its value. As in a file, a dot leads into an inner table: `game.health`, `polygon.sides`.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key.into(), value.into().0);
        self
    }
}

impl Blueprint {
    /// An empty blueprint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a `[[room]]`.
    pub fn room(&mut self, outline: &[[f32; 2]]) -> &mut Table {
        self.add("room").set("outline", outline)
    }

    /// Adds a `[[pillar]]`.
    pub fn pillar(&mut self, outline: &[[f32; 2]]) -> &mut Table {
        self.add("pillar").set("outline", outline)
    }

    /// Adds one more table of a kind that a scene can have many of, such as `wall`, `slab`, `mirror`, `prop` or `light`.
    pub fn add(&mut self, kind: &str) -> &mut Table {
        self.tables.push(HeadedTable { header: format!("[[{kind}]]"), table: Table::default() });
        let last = self.tables.len() - 1;
        &mut self.tables[last].table
    }

    /// The table with this name, such as `start`, `wad` or `texture.mine`. It is created if necessary. An empty name
    /// gives the top-level table.
    pub fn table(&mut self, name: &str) -> &mut Table {
        if name.is_empty() {
            return &mut self.top;
        }
        let index = *self.named.entry(name.into()).or_insert_with(|| {
            self.tables.push(HeadedTable { header: format!("[{name}]"), table: Table::default() });
            self.tables.len() - 1
        });
        &mut self.tables[index].table
    }

    /// Registers a picture, so that textures and sprites can refer to it by name.
    pub fn picture(&mut self, name: &str, picture: Picture) {
        self.pictures.insert(name.into(), picture);
    }

    /// Builds the scene. File names are relative to the current folder.
    ///
    /// # Errors
    /// As for a scene file. The message quotes the line of the blueprint's text.
    pub fn build(&self) -> Result<Scene, Error> {
        with_stamps(|scene: &mut Scene| &mut scene.sources, |files| self.read(files))
    }

    /// As [`Blueprint::build`], but file names are those of a bundle.
    ///
    /// # Errors
    /// As [`Blueprint::build`].
    pub fn build_from(&self, bundle: &Bundle) -> Result<Scene, Error> {
        self.read(bundle)
    }

    fn read(&self, files: &dyn Files) -> Result<Scene, Error> {
        text_scene::from_bytes(files, Path::new("blueprint"), self.to_string().as_bytes(), &self.pictures)
    }
}

impl fmt::Display for Blueprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "format = {}", text_scene::FORMAT)?;
        write_keys(out, &self.top)?;
        for HeadedTable { header, table } in &self.tables {
            writeln!(out, "\n{header}")?;
            write_keys(out, table)?;
        }
        Ok(())
    }
}

fn write_keys(out: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
    let needs_no_quotes = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    for (key, value) in &table.0 {
        if key.chars().all(needs_no_quotes) {
            writeln!(out, "{key} = {value}")?;
        } else {
            writeln!(out, "{} = {value}", toml::Value::from(key.as_str()))?;
        }
    }
    Ok(())
}
