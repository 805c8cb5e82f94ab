//! The fields of a block as a game reads them, each with the type that it was written in.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::load::wad::tokens::{self, Tokens};
use crate::scene::game_data::{KeyEntry, KeyNode, KeyValue};

/// The fields of the block that a map's text has at `span`. If a key is repeated, its last value counts.
pub fn block_entries(text: &str, span: Range<usize>) -> Vec<KeyEntry> {
    let mut tokens = Tokens::new(&text[span.clone()]);
    let mut entries = BTreeMap::new();

    // The map has been loaded, so its blocks have no mistakes. Each field is the tokens on either side of an equals sign.
    let mut key = "";
    let mut key_start = span.start;
    while let Ok(Some(token)) = tokens.next() {
        if token != "=" {
            key = token;
            key_start = span.end - tokens.unread_length() - token.len();
        } else if let Ok(Some(value)) = tokens.next() {
            let field_span = key_start..span.end - tokens.unread_length();
            let node = KeyNode { value: typed_value(value), span: field_span.clone() };
            let entry = KeyEntry { key: key.to_ascii_lowercase(), key_span: field_span, node };
            entries.insert(entry.key.clone(), entry);
        }
    }
    entries.into_values().collect()
}

fn typed_value(token: &str) -> KeyValue {
    if let Some(text) = token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return KeyValue::Text(unescaped(text));
    }
    let word = token.to_ascii_lowercase();
    if let Ok(flag) = word.parse() {
        return KeyValue::Boolean(flag);
    }
    if let Ok(integer) = word.parse() {
        return KeyValue::Integer(integer);
    }
    match tokens::number(&word) {
        // An editor may write a whole number as `40.0`. An integer can be read as either type.
        Some(number) if number == f64::from(number as i32) || word.starts_with("0x") => {
            KeyValue::Integer(number as i64)
        }
        Some(number) => KeyValue::Float(number),
        None => KeyValue::Text(token.into()),
    }
}

/// In a string, a backslash stands for the character after it, and `\n` for a new line.
fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            plain.push(letter);
        } else if let Some(escaped) = letters.next() {
            plain.push(if escaped == 'n' { '\n' } else { escaped });
        }
    }
    plain
}
