//! Turning the text of one file into its tables.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::format::SceneFile;
use crate::load::Error;
use crate::load::deserialise::from_tree;
use crate::scene::GameKeys;
use crate::scene::game_data::{KeyEntry, KeyNode, KeyValue, SourceFile, StoredKeys};

pub const FORMAT: i64 = 1;

/// The keys of an `[[entity]]` that are not the game's own.
const ENTITY_KEYS: [&str; 4] = ["kind", "at", "yaw", "name"];

pub fn tables_of(file: &Arc<SourceFile>) -> Result<SceneFile, Error> {
    let text = fix_windows_paths(&file.text);
    let table = DeTable::parse(&text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        file.parser_error(file.start + span.start..file.start + span.end, error.message())
    })?;
    let tree = to_node(file, &Spanned::new(table.span(), DeValue::Table(table.into_inner())))?;

    // This key is read first, since a file of another format may have any others.
    let Some(format) = tree.get("format") else {
        let cause = format!("does not state its format: begin it with the line `format = {FORMAT}`");
        return Err(Error::new(&file.path, cause));
    };
    if read::<i64>(file, format)? != FORMAT {
        return Err(file.error(format.span.clone(), format!("this finesine reads only format {FORMAT}")));
    }

    let mut tables = read(file, &tree)?;
    check_shapes(file, &tree)?;
    check_repeated_text(file, &tree)?;
    keep_game_keys(file, &tree, &mut tables);
    Ok(tables)
}

fn read<T: DeserializeOwned>(file: &SourceFile, node: &KeyNode) -> Result<T, Error> {
    from_tree(node)
        .map_err(|error| file.parser_error(error.span.unwrap_or(node.span.clone()), &error.message))
}

/// Copies a value of the parser's, and counts its spans from the start of the scene's first file.
fn to_node(file: &SourceFile, parsed: &Spanned<DeValue>) -> Result<KeyNode, Error> {
    let in_scene = |span: std::ops::Range<usize>| file.start + span.start..file.start + span.end;
    let span = in_scene(parsed.span());
    let too_large = || file.error(span.clone(), "this number is too large");

    let value = match parsed.get_ref() {
        DeValue::String(text) => KeyValue::Text(text.to_string()),
        DeValue::Integer(digits) => {
            KeyValue::Integer(i64::from_str_radix(digits.as_str(), digits.radix()).map_err(|_| too_large())?)
        }
        DeValue::Float(digits) => KeyValue::Float(digits.as_str().parse().map_err(|_| too_large())?),
        DeValue::Boolean(flag) => KeyValue::Boolean(*flag),
        DeValue::Datetime(_) => {
            return Err(
                file.error(span, "no key takes a date or time: put quotes around it, to make it text")
            );
        }
        DeValue::Array(array) => {
            let mut items = Vec::with_capacity(array.len());
            for item in array {
                items.push(to_node(file, item)?);
            }
            KeyValue::List(items)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                let node = to_node(file, value)?;
                entries.push(KeyEntry {
                    key: key.get_ref().to_string(),
                    key_span: in_scene(key.span()),
                    node,
                });
            }
            KeyValue::Table(entries)
        }
    };
    Ok(KeyNode { value, span })
}

/// Fails unless each room, pillar and slab has exactly one of the keys that give a shape.
fn check_shapes(file: &SourceFile, tree: &KeyNode) -> Result<(), Error> {
    for table in ["room", "pillar", "slab"].into_iter().flat_map(|kind| tree.list(kind)) {
        let mut shapes = ["outline", "rectangle", "polygon"].into_iter().filter_map(|key| table.get(key));
        if shapes.next().is_none() {
            let cause = "this table needs the key `outline`, or else `rectangle` or `polygon`";
            return Err(file.error(table.span.clone(), cause));
        }
        if let Some(second) = shapes.next() {
            return Err(
                file.error(second.span.clone(), "give only one of `outline`, `rectangle` and `polygon`")
            );
        }
    }
    Ok(())
}

/// The keys of the defaults are repeated for each room, and those of stairs for each step. So they must be short.
fn check_repeated_text(file: &SourceFile, tree: &KeyNode) -> Result<(), Error> {
    const MAX_BYTES: usize = 1024;

    let stairs = tree.list("room").iter().filter(|room| room.get("stairs").is_some());
    for entry in stairs.chain(tree.get("room_defaults")).flat_map(KeyNode::entries) {
        if matches!(&entry.node.value, KeyValue::Text(text) if text.len() > MAX_BYTES) {
            return Err(
                file.error(entry.node.span.clone(), format!("this is past the limit of {MAX_BYTES} bytes"))
            );
        }
    }
    Ok(())
}

/// Gives the tables the parts of the `tree` that are for a game to read.
fn keep_game_keys(file: &Arc<SourceFile>, tree: &KeyNode, tables: &mut SceneFile) {
    let stored = |node: KeyNode| GameKeys { file: file.clone(), stored: StoredKeys::Table(Arc::new(node)) };
    let keys_in = |table: &KeyNode| table.get("game").cloned().map(stored);

    for (room, node) in tables.room.iter_mut().zip(tree.list("room")) {
        room.game.0 = keys_in(node);
    }
    for (wall, node) in tables.wall.iter_mut().zip(tree.list("wall")) {
        wall.game.0 = keys_in(node);
    }
    for (prop, node) in tables.prop.iter_mut().zip(tree.list("prop")) {
        prop.game.0 = keys_in(node);
    }
    for (entity, node) in tables.entity.iter_mut().zip(tree.list("entity")) {
        let mut entries = node.entries().to_vec();
        entries.retain(|entry| !ENTITY_KEYS.contains(&entry.key.as_str()));
        entity.keys = Some(stored(KeyNode { value: KeyValue::Table(entries), span: node.span.clone() }));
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
pub fn with_forward_slashes(text: &str) -> String {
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
