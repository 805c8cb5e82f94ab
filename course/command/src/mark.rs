//! The result of marking one week, as text and as JSON.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Map, Value, json};

/// The most characters that are shown of a value.
const LONGEST_VALUE: usize = 600;
/// The most characters that are shown of the compiler's messages.
const LONGEST_MESSAGES: usize = 3000;

/// The first thing that went wrong in a week. A field is empty if it is not known.
#[derive(Clone, Default)]
pub struct Failure {
    pub function: String,
    /// The arguments of the call.
    pub case: String,
    pub expected: String,
    pub actual: String,
    pub hint: String,
}

impl Failure {
    pub fn new(actual: String, hint: &str) -> Self {
        Self { actual, hint: hint.into(), ..Self::default() }
    }

    /// The name and the text of each field that is known.
    fn known_fields(&self) -> Vec<(&str, &String)> {
        let mut fields = vec![
            ("function", &self.function),
            ("case", &self.case),
            ("expected", &self.expected),
            ("actual", &self.actual),
            ("hint", &self.hint),
        ];
        fields.retain(|(_, text)| !text.is_empty());
        fields
    }
}

#[derive(Clone, Default)]
pub struct Mark {
    pub week: usize,
    /// How many cases passed before the checks ended.
    pub cases: usize,
    /// `None` if the week passes.
    pub failure: Option<Failure>,
    /// The earlier weeks whose answers were used in place of the student's.
    pub replaced_weeks: BTreeSet<usize>,
    /// What went wrong on top of the student's earlier weeks, if the week passes only on top of the finished ones.
    pub excused_failure: Option<Failure>,
    /// The answer's picture, as red, green and blue bytes.
    pub expected_picture: Option<Vec<u8>>,
    /// The student's picture, in the same form.
    pub students_picture: Option<Vec<u8>>,
}

impl Mark {
    /// The mark of a week that could not even be run.
    pub fn not_run(week: usize, failure: Failure) -> Self {
        Self { week, failure: Some(failure), ..Self::default() }
    }

    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    pub fn to_json(&self) -> Value {
        let mut cases = Value::from(self.cases);
        let mut fields = Map::new();
        if let Some(failure) = &self.failure {
            cases = Value::Null;
            for (name, text) in failure.known_fields() {
                fields.insert(name.into(), text.as_str().into());
            }
        }
        json!({
            "week": self.week,
            "passed": self.passed(),
            "cases": cases,
            "failure": fields,
            "replaced": self.replaced_weeks,
        })
    }

    /// Says why answers stood in for earlier weeks, if any did.
    fn note(&self) -> Option<String> {
        if self.replaced_weeks.is_empty() {
            return None;
        }
        let weeks: Vec<&usize> = self.replaced_weeks.iter().collect();
        let Some(Failure { function, actual, .. }) = &self.excused_failure else {
            return Some(format!(
                "It was marked with the answers for weeks {weeks:?}, since yours do not pass yet."
            ));
        };
        let subject = if function.is_empty() { "it".into() } else { format!("`{function}`") };
        Some(format!(
            "It passes on top of the answers for weeks {weeks:?}, and that counts. On top of yours, {subject} gives: {actual}"
        ))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let week = self.week;
        if let Some(failure) = &self.failure {
            write!(out, "Week {week}: FAILS, in src/week{week:02}.rs")?;
            for (name, text) in failure.known_fields() {
                write_field(out, name, text)?;
            }
        } else {
            write!(out, "Week {week}: passes all {} cases", self.cases)?;
        }
        if let Some(note) = self.note() {
            write_field(out, "note", &note)?;
        }
        Ok(())
    }
}

fn write_field(out: &mut fmt::Formatter<'_>, name: &str, text: &str) -> fmt::Result {
    // Only the compiler's messages have several lines.
    let longest = if text.contains('\n') { LONGEST_MESSAGES } else { LONGEST_VALUE };
    let shown: String = text.chars().take(longest).collect();
    write!(out, "\n    {name:9} {shown}")?;
    if shown.len() < text.len() {
        write!(out, " ...")?;
    }
    Ok(())
}
