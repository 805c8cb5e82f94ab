//! Error messages that point into a text, and that suggest a fix.

use std::fmt::Display;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::error::{Error, excerpt};
use crate::scene::game_data::SourceFile;

impl SourceFile {
    /// The number of the line that has an offset, from 1.
    pub(super) fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset - self.start).filter(|&byte| byte == b'\n').count()
    }

    /// The text of a span.
    pub(super) fn text_at(&self, span: Range<usize>) -> Option<&str> {
        self.text.get(span.start - self.start..span.end - self.start)
    }

    /// An error that gives the cause and then quotes the text at `span`.
    pub(super) fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        const MAX_MARKED_BYTES: usize = 200;

        let start = self.text.floor_char_boundary(span.start - self.start);
        let end = self.text.ceil_char_boundary(span.end.min(span.start + MAX_MARKED_BYTES) - self.start);
        let snippet = Snippet::source(&self.text).annotation(AnnotationKind::Primary.span(start..end));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let copies = self.which_copy();
        Error::on_line(&self.path, self.line_of(span.start), format!("{cause}{copies}\n{quoted}"))
    }

    /// A message of one line, about what is at an offset.
    pub(super) fn warning(&self, offset: usize, cause: impl Display) -> String {
        let copies = self.which_copy();
        Error::on_line(&self.path, self.line_of(offset), format!("{cause}{copies}")).to_string()
    }

    /// [`Self::error`], for a `message` of the parser's or of serde's.
    pub(super) fn parser_error(&self, span: Range<usize>, message: &str) -> Error {
        let line = self.text.lines().nth(self.line_of(span.start) - 1).unwrap_or_default();
        self.error(span, with_likely_fix(message, line))
    }

    /// The words that say which copy of this file is meant. There are none if it is not in a copy.
    fn which_copy(&self) -> String {
        let Some((placer, offset)) = &self.copied_at else { return String::new() };
        let line = placer.line_of(*offset);
        format!(" (in the copy on line {line} of {}){}", placer.path.display(), placer.which_copy())
    }
}

/// The known word that is nearest to `word`, if the edit distance is at most 2.
pub fn nearest_match<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let (distance, nearest) = known.map(|known| (strsim::damerau_levenshtein(known, &word), known)).min()?;
    if distance <= 2 { Some(nearest) } else { None }
}

/// Rewords an error in a scene's own tables, and suggests a fix where it can. `line` is the line that it is on.
fn with_likely_fix(message: &str, line: &str) -> String {
    // Text copied from a web page can contain no-break spaces, which are invisible.
    if line.contains('\u{a0}') {
        "this line has a no-break space: type its spaces again".into()
    } else if message.contains("must be quoted") {
        "expected a value here, and a word needs quotes around it, as in \"brick\"".into()
    } else if message == "invalid type: map, expected a sequence" {
        "this cannot be a table here. Write [start] and [wad], but [[room]] and [[prop]]".into()
    } else if message == "invalid type: sequence, expected a table" {
        "this cannot be a list here. Write [start] and [wad], but [[room]] and [[prop]]".into()
    } else if message.ends_with("expected a sequence") {
        "this must be a list in square brackets, such as [64, 0], [[64, 0], [64, 64]] or [\"a.wad\"]".into()
    } else {
        in_plain_words(message)
    }
}

/// Rewords an error of serde's for the author of a level, whatever struct was being filled.
pub fn in_plain_words(message: &str) -> String {
    // For an unknown key or value, serde quotes that and then all the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown")
        && let Some(word) = quoted.next().map(excerpt)
        && let Some(meant) = nearest_match(&word, quoted)
    {
        return format!("there is no `{word}` here; did you mean `{meant}`?");
    }
    let wants_no_text = ["i64", "usize", "f32", "boolean"].iter().any(|kind| message.ends_with(kind));
    if message.starts_with("invalid type: string") && wants_no_text {
        return "a number, `true` or `false` needs no quotes around it".into();
    }
    message
        .replace("expected f32", "expected a number")
        .replace("expected usize", "expected a whole number, such as 4")
        .replace("expected a sequence", "expected a list in square brackets")
        .replace("unknown field", "unknown key")
        .replace("missing field", "this table needs the key")
}
