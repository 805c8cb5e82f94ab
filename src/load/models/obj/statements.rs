//! Splitting an OBJ or MTL file into statements.

use std::borrow::Cow;

use crate::load::text;

/// A line without its comment, and with any lines that continue it.
pub struct ObjStatement<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    pub text: Cow<'a, str>,
}

pub fn statements(text: &str) -> impl Iterator<Item = ObjStatement<'_>> {
    let mut lines = text::lines(text).map(|(number, line)| (number, without_comment(line)));
    std::iter::from_fn(move || {
        let (number, first_line) = lines.find(|(_, line)| !line.is_empty())?;
        let mut text = Cow::from(first_line);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            if let Some((_, next_line)) = lines.next() {
                joined.push_str(next_line);
            }
        }
        Some(ObjStatement { line: number, text })
    })
}

/// A name may contain `#`, as 3ds Max's `Material #25` does. So after a name, only ` # ` starts a comment.
fn without_comment(line: &str) -> &str {
    let line = line.trim_matches(is_padding);
    let Some(first_hash) = memchr::memchr(b'#', line.as_bytes()) else { return line };
    let (keyword, _) = split_keyword(line);
    let comment_start =
        if takes_a_name(keyword) { line.find(" # ").or(line.find("\t# ")) } else { Some(first_hash) };
    comment_start.map_or(line, |start| line[..start].trim_end())
}

/// Besides spaces, a line may have zeros, DOS's end-of-file mark, or the byte-order mark of a file that was appended.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\0' | '\u{1a}' | '\u{feff}')
}

fn takes_a_name(keyword: &str) -> bool {
    is_any_of(keyword, &["usemtl", "newmtl", "mtllib"]) || is_map_keyword(keyword)
}

/// Whether a statement of an MTL file names a picture.
pub fn is_map_keyword(keyword: &str) -> bool {
    let has_prefix = keyword.get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("map_"));
    has_prefix || is_any_of(keyword, &["bump", "decal", "disp", "norm", "refl"])
}

fn is_any_of(keyword: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|known| keyword.eq_ignore_ascii_case(known))
}

/// A statement's first word, and the rest.
pub fn split_keyword(statement: &str) -> (&str, &str) {
    let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
    (keyword, rest.trim())
}
