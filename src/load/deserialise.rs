//! Filling structs from a tree of keys: those of `text_scene/format.rs`, and a game's own.
//!
//! For a text scene, `toml::from_str` would do this too. But it has several deserializers, and each struct is compiled
//! again for every one of them, which would be a sixth of the library's machine code. This is a single deserializer. A struct
//! or a list accepts only its own kind of node, so that the code to read it from the other kinds is never compiled.

use std::fmt;
use std::ops::Range;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, SeqAccess,
    Unexpected, Visitor,
};

use crate::scene::game_data::{KeyNode, KeyValue};

pub fn from_tree<T: DeserializeOwned>(tree: &KeyNode) -> Result<T, TreeError> {
    TreeNode::of_value(tree).read(std::marker::PhantomData)
}

#[derive(Debug)]
pub struct TreeError {
    pub message: String,
    /// Where the innermost key or value that is at fault is in the text.
    pub span: Option<Range<usize>>,
}

impl de::Error for TreeError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None }
    }
}

impl fmt::Display for TreeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for TreeError {}

/// A part of the tree, and where it is in the text.
struct TreeNode<'a> {
    content: NodeContent<'a>,
    span: Range<usize>,
}

#[derive(Clone, Copy)]
enum NodeContent<'a> {
    Value(&'a KeyValue),
    Key(&'a str),
    /// One end of a span, for a [`toml::Spanned`].
    Offset(usize),
}

impl<'a> TreeNode<'a> {
    fn of_value(node: &'a KeyNode) -> Self {
        Self { content: NodeContent::Value(&node.value), span: node.span.clone() }
    }

    // Inlined, this would be compiled once for each field of each struct.
    #[inline(never)]
    fn read<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, TreeError> {
        let span = self.span.clone();
        seed.deserialize(self).map_err(|error| TreeError { span: error.span.or(Some(span)), ..error })
    }

    /// The error for a node that is not of the `expected` type.
    fn is_not(&self, expected: &dyn Expected) -> TreeError {
        let found = match self.content {
            NodeContent::Value(KeyValue::Text(text)) => Unexpected::Str(text),
            NodeContent::Key(key) => Unexpected::Str(key),
            NodeContent::Value(KeyValue::Integer(_) | KeyValue::Float(_)) | NodeContent::Offset(_) => {
                Unexpected::Other("number")
            }
            NodeContent::Value(KeyValue::Boolean(flag)) => Unexpected::Bool(*flag),
            NodeContent::Value(KeyValue::List(_)) => Unexpected::Seq,
            NodeContent::Value(KeyValue::Table(_)) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }

    /// The items of an array, or the keys and the values of a table by turns.
    fn children(&self) -> NodeList<'a> {
        let mut nodes = Vec::new();
        match self.content {
            NodeContent::Value(KeyValue::List(array)) => nodes.extend(array.iter().map(Self::of_value)),
            NodeContent::Value(KeyValue::Table(table)) => {
                for entry in table {
                    nodes.push(Self { content: NodeContent::Key(&entry.key), span: entry.key_span.clone() });
                    nodes.push(Self::of_value(&entry.node));
                }
            }
            _ => {}
        }
        NodeList(nodes.into_iter())
    }

    /// The keys and the values for the struct that has this `name` and these `keys`.
    fn members(&self, name: &'static str, keys: &'static [&'static str]) -> Result<NodeList<'a>, TreeError> {
        if serde_spanned::de::is_spanned(name) {
            return Ok(self.as_spanned(keys));
        }
        match self.content {
            NodeContent::Value(KeyValue::Table(_)) => Ok(self.children()),
            _ => Err(self.is_not(&"a table")),
        }
    }

    /// A [`toml::Spanned`] reads itself as a table, whose `keys` are for its start, its end and its value.
    fn as_spanned(&self, keys: &'static [&'static str]) -> NodeList<'a> {
        let values = [NodeContent::Offset(self.span.start), NodeContent::Offset(self.span.end), self.content];
        let mut nodes = Vec::with_capacity(2 * keys.len());
        for (key, value) in keys.iter().zip(values) {
            nodes.push(Self { content: NodeContent::Key(key), span: self.span.clone() });
            nodes.push(Self { content: value, span: self.span.clone() });
        }
        NodeList(nodes.into_iter())
    }
}

impl<'a> Deserializer<'a> for TreeNode<'a> {
    type Error = TreeError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, TreeError> {
        let value = match self.content {
            NodeContent::Value(value) => value,
            NodeContent::Key(key) => return visitor.visit_borrowed_str(key),
            NodeContent::Offset(offset) => return visitor.visit_i64(offset as i64),
        };
        match value {
            KeyValue::Text(text) => visitor.visit_borrowed_str(text),
            KeyValue::Integer(number) => visitor.visit_i64(*number),
            KeyValue::Float(number) => visitor.visit_f64(*number),
            KeyValue::Boolean(flag) => visitor.visit_bool(*flag),
            KeyValue::List(_) => visitor.visit_seq(self.children()),
            KeyValue::Table(_) => visitor.visit_map(self.children()),
        }
    }

    /// The formats have no null, so a key that is there has a value.
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, TreeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, TreeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, TreeError> {
        match self.content {
            NodeContent::Value(KeyValue::List(_)) => visitor.visit_seq(self.children()),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, TreeError> {
        match self.content {
            NodeContent::Key(key) => visitor.visit_str(key),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, TreeError> {
        let members = self.members(name, keys)?;
        visitor.visit_map(members)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, TreeError> {
        match self.content {
            NodeContent::Value(KeyValue::Text(word)) => visitor.visit_enum(word.as_str().into_deserializer()),
            NodeContent::Key(word) => visitor.visit_enum(word.into_deserializer()),
            // A variant that holds a value is a table with one key.
            NodeContent::Value(KeyValue::Table(entries)) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.children()))
            }
            _ => Err(de::Error::custom(format!("this must be one of \"{}\"", words.join("\", \"")))),
        }
    }

    /// An array of a fixed length would otherwise ignore any further items.
    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, TreeError> {
        if let NodeContent::Value(KeyValue::List(items)) = self.content
            && items.len() != length
        {
            return Err(de::Error::custom(format!("this list must have {length} items")));
        }
        self.deserialize_seq(visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple_struct map ignored_any
    }
}

/// The nodes of an array or a table that have yet to be read.
struct NodeList<'a>(std::vec::IntoIter<TreeNode<'a>>);

impl<'a> SeqAccess<'a> for NodeList<'a> {
    type Error = TreeError;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, TreeError> {
        self.0.next().map(|node| node.read(seed)).transpose()
    }
}

impl<'a> MapAccess<'a> for NodeList<'a> {
    type Error = TreeError;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, TreeError> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, TreeError> {
        self.0.next().expect("a value follows each key").read(seed)
    }
}
