//! The tokens of the text lumps: `TEXTMAP`, `TEXTURES`, `MAPINFO` and `UMAPINFO`.

use super::lump::Lump;
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::{Error, text};

/// The text that is still to be read.
#[derive(Clone, Copy)]
pub struct Tokens<'a>(pub &'a str);

impl<'a> Tokens<'a> {
    /// The next token: a word, a punctuation mark, or a string with its quotes.
    pub fn next(&mut self) -> Result<Option<&'a str>, Cause> {
        let is_space = |letter: char| letter.is_whitespace() || letter == '\0';
        let ends_word =
            |letter| is_space(letter) || matches!(letter, '{' | '}' | '=' | ';' | '/' | ',' | '"');
        loop {
            self.0 = self.0.trim_start_matches(is_space);
            self.0 = match self.0.split_at_checked(2) {
                Some(("//", comment)) => {
                    comment.trim_start_matches(|letter| letter != '\n' && letter != '\r')
                }
                Some(("/*", comment)) => comment.split_once("*/").ok_or("a comment is never closed")?.1,
                _ => break,
            };
        }
        let length = match self.0.chars().next() {
            None => return Ok(None),
            Some('{' | '}' | '=' | ';' | '/' | ',') => 1,
            Some('"') => {
                let mut is_escaped = false;
                let is_end = |byte: u8| {
                    let was_escaped = is_escaped;
                    is_escaped = !was_escaped && byte == b'\\';
                    !was_escaped && byte == b'"'
                };
                self.0.bytes().skip(1).position(is_end).ok_or("a string is never closed")? + 2
            }
            Some(_) => self.0.find(ends_word).unwrap_or(self.0.len()),
        };
        let token;
        (token, self.0) = self.0.split_at(length);
        Ok(Some(token))
    }

    pub fn expect(&mut self, symbols: &[&str]) -> Result<&'a str, Cause> {
        let found = self.next()?.unwrap_or("the end");
        if !symbols.contains(&found) {
            return Err(format!("expected `{}`, but found `{}`", symbols.join("` or `"), excerpt(found)));
        }
        Ok(found)
    }

    /// Skips the next token if it is this symbol or word, in any letter case.
    pub fn skip(&mut self, symbol: &str) -> bool {
        let mut ahead = *self;
        let is_next =
            ahead.next().is_ok_and(|token| token.is_some_and(|token| token.eq_ignore_ascii_case(symbol)));
        *self = if is_next { ahead } else { *self };
        is_next
    }

    /// The next word or string, without its quotes. A comma or an equals sign before it is skipped.
    pub fn value(&mut self) -> Result<&'a str, Cause> {
        let _ = self.skip(",") || self.skip("=");
        Ok(self.next()?.ok_or("the text ends too soon")?.trim_matches('"'))
    }

    pub fn number(&mut self) -> Result<f64, Cause> {
        let value = self.value()?;
        number(value).ok_or_else(|| format!("expected a number, but found `{}`", excerpt(value)))
    }
}

pub fn number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// Runs a parser over the `text` of a lump. An error gets the number of the line that the parser had reached.
pub fn parse<'a, T>(
    lump: &Lump,
    text: &'a str,
    parser: impl FnOnce(&mut Tokens<'a>) -> Result<T, Cause>,
) -> Result<T, Error> {
    let mut tokens = Tokens(text);
    parser(&mut tokens).map_err(|cause| {
        let line = text::lines(&text[..text.len() - tokens.0.len()]).count().max(1);
        lump.error(format!("line {line}: {cause}"))
    })
}
