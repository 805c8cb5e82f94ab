//! Cutting a JSON list or object into the texts of its parts.
//!
//! A value is scanned again at each level that it is nested in. Its syntax has been checked by then, so this only counts
//! brackets, which is quicker than parsing.

/// The texts of a list's items, or of an object's keys and values by turns.
#[derive(Clone)]
pub struct JsonParts<'a> {
    /// The text from the next part on, with no closing bracket.
    rest: &'a str,
}

impl<'a> JsonParts<'a> {
    /// `container` is a valid list or object, with no space around it.
    pub fn new(container: &'a str) -> Self {
        Self { rest: container[1..container.len() - 1].trim_ascii() }
    }
}

impl<'a> Iterator for JsonParts<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (part, from_separator) = self.rest.split_at(length_of_part(self.rest.as_bytes()));
        self.rest = from_separator.get(1..).unwrap_or_default();
        Some(part.trim_ascii())
    }
}

/// The number of bytes before the first comma or colon that is in no string, list or object.
fn length_of_part(text: &[u8]) -> usize {
    let mut depth = 0;
    let mut place = 0;
    while let Some(byte) = text.get(place) {
        match byte {
            b'"' => place = end_of_string(text, place),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b',' | b':' if depth == 0 => return place,
            _ => {}
        }
        place += 1;
    }
    text.len()
}

/// The place of the quote that ends the string which begins at `start`.
fn end_of_string(text: &[u8], start: usize) -> usize {
    let mut place = start + 1;
    while let Some(distance) = text.get(place..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        place += distance;
        if text[place] == b'"' {
            return place;
        }
        // Skip the backslash, and the character that it escapes.
        place += 2;
    }
    text.len()
}

#[test]
fn brackets_and_separators_in_strings_and_in_inner_values_do_not_cut() {
    let parts = |text| JsonParts::new(text).collect::<Vec<_>>();
    assert_eq!(parts("[ \n]"), [""; 0]);
    assert_eq!(parts("[1 ,[2, {\"a\": 3}],\t-4e2 ]"), ["1", "[2, {\"a\": 3}]", "-4e2"]);
    assert_eq!(parts(r#"{"é:,": "]\"}\\", "": {}}"#), [r#""é:,""#, r#""]\"}\\""#, r#""""#, "{}"]);
}
