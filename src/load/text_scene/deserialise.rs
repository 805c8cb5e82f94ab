//! Filling the structs of `format.rs` from the tree that `toml` has parsed.
//!
//! `toml::from_str` would do this too. But it has several deserializers, and each struct is compiled again for every one
//! of them, which would be a sixth of the library's machine code. This is a single deserializer. A struct or a list accepts
//! only its own kind of node, so that the code to read it from the other kinds is never compiled.

use std::fmt;
use std::ops::Range;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use toml::Spanned;
use toml::de::DeValue;

pub fn from_tree<T: DeserializeOwned>(tree: &Spanned<DeValue>) -> Result<T, TreeError> {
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
    Value(&'a DeValue<'a>),
    Key(&'a str),
    /// One end of a span, for a [`Spanned`].
    Offset(usize),
}

impl<'a> TreeNode<'a> {
    fn of_value(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { content: NodeContent::Value(value.get_ref()), span: value.span() }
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
            NodeContent::Value(DeValue::String(text)) => Unexpected::Str(text),
            NodeContent::Key(key) => Unexpected::Str(key),
            NodeContent::Value(DeValue::Integer(_) | DeValue::Float(_)) | NodeContent::Offset(_) => {
                Unexpected::Other("number")
            }
            NodeContent::Value(DeValue::Boolean(flag)) => Unexpected::Bool(*flag),
            NodeContent::Value(DeValue::Datetime(_)) => Unexpected::Other("date or time"),
            NodeContent::Value(DeValue::Array(_)) => Unexpected::Seq,
            NodeContent::Value(DeValue::Table(_)) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }

    /// The items of an array, or the keys and the values of a table by turns.
    fn children(&self) -> NodeList<'a> {
        let mut nodes = Vec::new();
        match self.content {
            NodeContent::Value(DeValue::Array(array)) => nodes.extend(array.iter().map(Self::of_value)),
            NodeContent::Value(DeValue::Table(table)) => {
                for (key, value) in table {
                    nodes.push(Self { content: NodeContent::Key(key.get_ref()), span: key.span() });
                    nodes.push(Self::of_value(value));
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
            NodeContent::Value(DeValue::Table(_)) => Ok(self.children()),
            _ => Err(self.is_not(&"a table")),
        }
    }

    /// A [`Spanned`] reads itself as a table, whose `keys` are for its start, its end and its value.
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

fn too_large<E>(_: E) -> TreeError {
    de::Error::custom("this number is too large")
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
            DeValue::String(text) => visitor.visit_borrowed_str(text),
            DeValue::Integer(digits) => {
                visitor.visit_i64(i64::from_str_radix(digits.as_str(), digits.radix()).map_err(too_large)?)
            }
            DeValue::Float(digits) => visitor.visit_f64(digits.as_str().parse().map_err(too_large)?),
            DeValue::Boolean(flag) => visitor.visit_bool(*flag),
            DeValue::Datetime(_) => Err(self.is_not(&visitor)),
            DeValue::Array(_) => visitor.visit_seq(self.children()),
            DeValue::Table(_) => visitor.visit_map(self.children()),
        }
    }

    /// TOML has no null, so a key that is there has a value.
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
            NodeContent::Value(DeValue::Array(_)) => visitor.visit_seq(self.children()),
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
        let NodeContent::Value(DeValue::String(word)) = self.content else {
            return Err(de::Error::custom(format!("this must be one of \"{}\"", words.join("\", \""))));
        };
        visitor.visit_enum(word.as_ref().into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple tuple_struct map ignored_any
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
