//! Reading JSON into structs, as leniently as JavaScript does. Most glTF files are tried only in a browser.
//!
//! `serde_json` checks the syntax, and then each object or list is split into the texts of its values. Only the values that
//! a struct names are looked at further. `serde_json`'s own deserialiser would refuse each of these:
//!
//! | JSON | Meaning here |
//! | --- | --- |
//! | A key that is repeated | The last value counts |
//! | `null` as a key's value | The key is absent |
//! | `400.0` or `4e2` for an integer | 400 |
//! | `1e999` | Infinity, or the greatest integer |
//! | Half of a surrogate pair in a string | U+FFFD |
//! | A number for a string | Its digits |

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::split::JsonParts;
use crate::load::bytes::Cause;
use crate::load::error::excerpt;

/// Reads a whole text, which is an object. An error says where the fault is, as in `nodes[1].mesh`, and gives its line and column.
pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, Cause> {
    let root = JsonValue(text.trim_ascii());
    if root.0.starts_with('{') {
        serde_json::from_str::<de::IgnoredAny>(text).map_err(|error| error.to_string())?;
    }
    T::deserialize(root).map_err(|error| error.describe(text))
}

#[derive(Debug)]
struct JsonError {
    message: String,
    /// The keys and indices that lead to the faulty value.
    path: String,
    /// The address of the faulty value's text.
    address: Option<usize>,
}

impl JsonError {
    /// Adds that the fault is within `value`, to which `step` leads.
    #[cold]
    fn within(mut self, step: fmt::Arguments, value: JsonValue) -> Self {
        self.path = format!("{step}{}", self.path);
        self.address.get_or_insert(value.0.as_ptr().addr());
        self
    }

    fn describe(self, text: &str) -> Cause {
        let Some(address) = self.address else { return self.message };
        let before = &text[..address - text.as_ptr().addr()];
        let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
        let column = 1 + before.bytes().rev().take_while(|&byte| byte != b'\n').count();
        format!("{} at line {line} column {column}: {}", self.path.trim_start_matches('.'), self.message)
    }
}

impl de::Error for JsonError {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), path: String::new(), address: None }
    }
}

impl Display for JsonError {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for JsonError {}

/// The text of one value. Its syntax is valid, unless it is a root that is not an object.
#[derive(Clone, Copy)]
struct JsonValue<'a>(&'a str);

/// A key of an object, and its value.
struct JsonMember<'a> {
    key: Cow<'a, str>,
    value: JsonValue<'a>,
}

impl<'a> JsonValue<'a> {
    fn is_not(self, expected: &str) -> JsonError {
        de::Error::custom(format!("expected {expected}, but found `{}`", excerpt(self.0)))
    }

    fn number(self) -> Result<f64, JsonError> {
        self.0.parse().map_err(|_| self.is_not("a number"))
    }

    /// A number that is too large becomes the greatest, which is the index of no item and the code of nothing.
    fn whole_number(self, greatest: u64) -> Result<u64, JsonError> {
        if let Ok(number) = self.0.parse() {
            return Ok(greatest.min(number));
        }
        match self.number() {
            Ok(number) if number >= 0.0 && number == number.trunc() => Ok(greatest.min(number as u64)),
            _ => Err(self.is_not("a whole number from 0 up")),
        }
    }

    fn string(self) -> Result<Cow<'a, str>, JsonError> {
        if !self.0.starts_with('"') {
            self.number().map_err(|_| self.is_not("a string"))?;
            return Ok(self.0.into());
        }
        if !self.0.contains('\\') {
            return Ok(self.0[1..self.0.len() - 1].into());
        }
        let unescaped = serde_json::Deserializer::from_str(self.0).deserialize_bytes(LossyString);
        unescaped.map(Cow::Owned).map_err(|_| self.is_not("a string"))
    }

    fn items(self) -> Result<JsonItems<'a>, JsonError> {
        if !self.0.starts_with('[') {
            return Err(self.is_not("a list"));
        }
        Ok(JsonItems { items: JsonParts::new(self.0), next: 0 })
    }

    /// The members of an object that are not null. If `keys` are given, only the last member with each is kept.
    fn members(self, keys: Option<&[&str]>) -> Result<JsonMembers<'a>, JsonError> {
        if !self.0.starts_with('{') {
            return Err(self.is_not("an object"));
        }
        let mut members: Vec<JsonMember> = Vec::new();
        let mut parts = JsonParts::new(self.0);
        while let (Some(key), Some(value)) = (parts.next(), parts.next()) {
            let key = JsonValue(key).string()?;
            if let Some(keys) = keys {
                if !keys.contains(&&*key) {
                    continue;
                }
                members.retain(|earlier| earlier.key != key);
            }
            members.push(JsonMember { key, value: JsonValue(value) });
        }
        members.retain(|member| member.value.0 != "null");
        Ok(JsonMembers { members, next: 0 })
    }
}

/// Takes a string as bytes, because `serde_json` then allows half of a surrogate pair.
struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Hands the items of a list to `serde`.
struct JsonItems<'a> {
    items: JsonParts<'a>,
    /// The index of the next item.
    next: usize,
}

impl<'a> SeqAccess<'a> for JsonItems<'a> {
    type Error = JsonError;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, JsonError> {
        let index = self.next;
        let Some(item) = self.items.next() else { return Ok(None) };
        self.next += 1;
        let item = JsonValue(item);
        match seed.deserialize(item) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error.within(format_args!("[{index}]"), item)),
        }
    }
}

/// Hands the members of an object to `serde`.
struct JsonMembers<'a> {
    members: Vec<JsonMember<'a>>,
    next: usize,
}

impl<'a> MapAccess<'a> for JsonMembers<'a> {
    type Error = JsonError;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, JsonError> {
        let Some(member) = self.members.get(self.next) else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(&member.key)).map(Some)
    }

    // Inlined, this would be compiled once for each field of each struct.
    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, JsonError> {
        let JsonMember { key, value } = &self.members[self.next];
        self.next += 1;
        match seed.deserialize(*value) {
            Ok(value) => Ok(value),
            Err(error) => Err(error.within(format_args!(".{}", excerpt(key)), *value)),
        }
    }
}

impl<'a> Deserializer<'a> for JsonValue<'a> {
    type Error = JsonError;

    /// Every type that is read must say what it expects. So nothing is followed deeper than the structs go.
    fn deserialize_any<V: Visitor<'a>>(self, _visitor: V) -> Result<V::Value, JsonError> {
        Err(self.is_not("a value of a known type"))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 char bytes byte_buf unit unit_struct newtype_struct tuple_struct enum identifier
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        if self.0 == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_bool(self.0.parse().map_err(|_| self.is_not("`true` or `false`"))?)
    }

    fn deserialize_u32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_u32(self.whole_number(u32::MAX.into())? as u32)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_u64(self.whole_number(u64::MAX)?)
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_f32(self.number()? as f32)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_str(&self.string()?)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_string(self.string()?.into_owned())
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, JsonError> {
        let items = self.items()?;
        if items.items.clone().count() != length {
            return Err(self.is_not(&format!("a list of {length}")));
        }
        visitor.visit_seq(items)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, JsonError> {
        visitor.visit_map(self.members(None)?)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, JsonError> {
        visitor.visit_map(self.members(Some(keys))?)
    }
}
