//! The dictionaries of text that hold most of a chunk's settings.

use std::borrow::Cow;

use crate::load::bytes::{Cause, Reader};
use crate::load::error::excerpt;

#[derive(Default)]
pub struct Attributes<'a>(Vec<Attribute<'a>>);

struct Attribute<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

impl<'a> Attributes<'a> {
    pub fn read(body: &mut Reader<'a>) -> Result<Self, Cause> {
        // Nothing is allocated ahead, because the count may be corrupt.
        let mut attributes = Vec::new();
        for _ in 0..body.size()? {
            let key = read_text(body)?;
            let value = read_text(body)?;
            attributes.push(Attribute { key, value });
        }
        Ok(Self(attributes))
    }

    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let attribute = self.0.iter().rfind(|attribute| attribute.key == key.as_bytes())?;
        Some(String::from_utf8_lossy(attribute.value))
    }

    pub fn numbers<const COUNT: usize>(
        &self,
        key: &str,
        default: [i32; COUNT],
    ) -> Result<[i32; COUNT], Cause> {
        let Some(value) = self.text(key) else { return Ok(default) };
        let numbers: Option<Vec<i32>> = value.split_whitespace().map(|word| word.parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| format!("{key} is `{}`, not {COUNT} whole numbers", excerpt(&value)))
    }

    pub fn is_hidden(&self) -> bool {
        self.numbers("_hidden", [0]) == Ok([1])
    }

    /// The time of a key frame.
    pub fn time(&self) -> Result<i32, Cause> {
        let [time] = self.numbers("_f", [0])?;
        Ok(time.max(0))
    }
}

fn read_text<'a>(body: &mut Reader<'a>) -> Result<&'a [u8], Cause> {
    let length = body.size()?;
    body.take(length)
}
