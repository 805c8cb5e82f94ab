//! The tokens of the text lumps: `TEXTMAP`, and those that `statements.rs` reads.

use super::lump::Lump;
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::{Error, text};

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    /// The text that is still to be read.
    rest: &'a str,
    /// Whether a semicolon starts a comment, as in Hexen's lumps. Otherwise it is a token.
    pub semicolon_starts_comment: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, semicolon_starts_comment: false }
    }

    /// The length of the text that is still to be read.
    pub fn unread_length(&self) -> usize {
        self.rest.len()
    }

    /// The next token: a word, a punctuation mark, or a string with its quotes.
    pub fn next(&mut self) -> Result<Option<&'a str>, Cause> {
        self.skip_spaces_and_comments()?;
        let length = match self.rest.chars().next() {
            None => return Ok(None),
            Some('"') => string_length(self.rest).ok_or("a string is never closed")?,
            Some(letter) if is_punctuation(letter) => 1,
            Some(_) => word_length(self.rest),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(Some(token))
    }

    fn skip_spaces_and_comments(&mut self) -> Result<(), Cause> {
        loop {
            self.rest = self.rest.trim_start_matches(is_space);
            if self.rest.starts_with("//") || (self.semicolon_starts_comment && self.rest.starts_with(';')) {
                self.skip_rest_of_line();
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let (_, after_comment) = comment.split_once("*/").ok_or("a comment is never closed")?;
                self.rest = after_comment;
            } else {
                return Ok(());
            }
        }
    }

    pub fn skip_rest_of_line(&mut self) {
        self.rest = self.rest.trim_start_matches(|letter| letter != '\n' && letter != '\r');
    }

    /// Skips all up to the end of the next block in braces.
    pub fn skip_past_block(&mut self) -> Result<(), Cause> {
        let mut open_braces = 0;
        loop {
            match self.next()?.ok_or("the text ends before a closing brace")? {
                "{" => open_braces += 1,
                "}" if open_braces <= 1 => return Ok(()),
                "}" => open_braces -= 1,
                _ => {}
            }
        }
    }

    /// Whether a string in quotes comes next.
    pub fn is_at_string(&self) -> bool {
        self.rest.trim_start().starts_with('"')
    }

    /// The next token, which must be one of `symbols`, in any letter case.
    pub fn expect(&mut self, symbols: &[&str]) -> Result<&'a str, Cause> {
        let found = self.next()?.unwrap_or("the end");
        if !symbols.iter().any(|symbol| found.eq_ignore_ascii_case(symbol)) {
            return Err(format!("expected `{}`, but found `{}`", symbols.join("` or `"), excerpt(found)));
        }
        Ok(found)
    }

    /// Skips the next token if it is this symbol or word, in any letter case. Returns whether it was.
    pub fn skip(&mut self, symbol: &str) -> bool {
        self.skip_any(&[symbol]).is_some()
    }

    /// Skips the next token if it is one of these `words`, in any letter case. Returns which it was.
    pub fn skip_any<'w>(&mut self, words: &[&'w str]) -> Option<&'w str> {
        let mut ahead = *self;
        let token = ahead.next().ok()??;
        let word = words.iter().find(|word| token.eq_ignore_ascii_case(word))?;
        *self = ahead;
        Some(word)
    }

    /// Whether one of these `words` comes next.
    pub fn is_at_any(&self, words: &[&str]) -> bool {
        let mut ahead = *self;
        ahead.skip_any(words).is_some()
    }

    /// The next word or string, without its quotes. A comma or an equals sign before it is skipped.
    pub fn value(&mut self) -> Result<&'a str, Cause> {
        let mut token = self.next()?;
        if matches!(token, Some("," | "=")) {
            token = self.next()?;
        }
        let token = token.ok_or("the text ends too soon")?;
        Ok(token.trim_matches('"'))
    }

    pub fn number(&mut self) -> Result<f64, Cause> {
        let value = self.value()?;
        number(value).ok_or_else(|| format!("expected a number, but found `{}`", excerpt(value)))
    }

    /// Reads a number if one comes next.
    pub fn optional_number(&mut self) -> Option<f64> {
        let mut ahead = *self;
        let number = number(ahead.value().ok()?)?;
        *self = ahead;
        Some(number)
    }
}

fn is_space(letter: char) -> bool {
    /// Editors for DOS end a file with this.
    const END_OF_FILE: char = '\x1a';
    letter.is_whitespace() || letter == '\0' || letter == END_OF_FILE
}

fn is_punctuation(letter: char) -> bool {
    matches!(letter, '{' | '}' | '=' | ';' | '/' | ',')
}

fn ends_word(letter: char) -> bool {
    is_space(letter) || is_punctuation(letter) || letter == '"'
}

/// The length of the word at the start of `text`. It may be a path, so a slash ends it only if that starts a comment.
fn word_length(text: &str) -> usize {
    for (index, found) in text.match_indices(ends_word) {
        let is_in_path = found == "/" && !text[index + 1..].starts_with(['/', '*']);
        if !is_in_path {
            return index;
        }
    }
    text.len()
}

/// The length of the string at the start of `text`, with both its quotes. `None` if it is never closed.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        if is_escaped {
            is_escaped = false;
        } else if byte == b'\\' {
            is_escaped = true;
        } else if byte == b'"' {
            return Some(index + 1);
        }
    }
    None
}

/// Parses a finite decimal number, or a hexadecimal one that starts with `0x`.
pub fn number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// Runs a parser over the `text` of a lump. An error gets the number of the line that the parser had reached.
pub fn parse<'a, T>(
    lump: &Lump,
    text: &'a str,
    parser: impl FnOnce(&mut Tokens<'a>) -> Result<T, Cause>,
) -> Result<T, Error> {
    let mut tokens = Tokens::new(text);
    parser(&mut tokens).map_err(|cause| {
        let text_read = &text[..text.len() - tokens.rest.len()];
        let line = text::lines(text_read).count().max(1);
        lump.error(format!("line {line}: {cause}"))
    })
}
