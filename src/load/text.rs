//! Decoding text files, whatever their encoding and line endings.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 if there is a byte-order mark. Invalid text is decoded as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors { encoding_rs::WINDOWS_1252.decode(bytes).0 } else { text }
}

/// Each line with its number, from 1. A line ends at LF, CR or both.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    /// A file whose line ends were converted twice has CR CR LF.
    const LINE_ENDS: [&str; 4] = ["\n", "\r\n", "\r\r\n", "\r"];

    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, after_line) = rest.split_at(length);
        rest = LINE_ENDS.iter().find_map(|end| after_line.strip_prefix(end)).unwrap_or(after_line);
        Some(line)
    });
    (1..).zip(lines)
}

/// Parses a finite number. The decimal separator may be a point or a comma.
pub fn number(word: &str) -> Option<f32> {
    let number: f32 = word.parse().or_else(|_| word.replace(',', ".").parse()).ok()?;
    if number.is_finite() { Some(number) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [
            &b"caf\xc3\xa9"[..],
            b"\xef\xbb\xbfcaf\xc3\xa9",
            b"caf\xe9",
            b"\xff\xfec\0a\0f\0\xe9\0",
            b"\xfe\xff\0c\0a\0f\0\xe9",
        ] {
            assert_eq!(decode(bytes), "café");
        }
    }

    #[test]
    fn every_line_end_counts_once() {
        assert_eq!(
            lines("a\r\nb\rc\n\nd\r\r\ne").collect::<Vec<_>>(),
            [(1, "a"), (2, "b"), (3, "c"), (4, ""), (5, "d"), (6, "e")]
        );
    }
}
