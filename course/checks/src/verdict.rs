//! Whether a case passes, and what to tell the student if it does not.

use std::fmt::Debug;

/// A float may differ by this part of itself, on top of the tolerance that a check allows.
const RELATIVE_TOLERANCE: f64 = 1e-4;

#[derive(Debug, Default)]
pub struct Failure {
    /// The arguments of the call.
    pub case: String,
    pub expected: String,
    pub actual: String,
    pub hint: &'static str,
}

pub type Verdict = Result<(), Failure>;

/// A failure keeps the first hint that it is given, so the most particular hint comes first.
pub trait Hint: Sized {
    fn hint(self, hint: &'static str) -> Self;

    fn hint_if(self, fits: bool, hint: &'static str) -> Self {
        if fits { self.hint(hint) } else { self }
    }
}

impl Hint for Verdict {
    fn hint(self, hint: &'static str) -> Self {
        match self {
            Err(failure) if failure.hint.is_empty() => Err(Failure { hint, ..failure }),
            verdict => verdict,
        }
    }
}

/// Fails unless something `holds`.
pub fn require(holds: bool, expected: impl ToString, actual: impl FnOnce() -> String) -> Verdict {
    if holds {
        return Ok(());
    }
    Err(Failure { expected: expected.to_string(), actual: actual(), ..Failure::default() })
}

/// Fails unless two values are close.
pub fn same<T: Debug>(expected: &T, actual: &T, tolerance: f64) -> Verdict {
    require(is_close(expected, actual, tolerance), format!("{expected:?}"), || format!("{actual:?}"))
}

/// Whether two values print alike, except that each of their numbers may differ by `tolerance`.
pub fn is_close<T: Debug>(expected: &T, actual: &T, tolerance: f64) -> bool {
    let expected_text = format!("{expected:?}");
    let actual_text = format!("{actual:?}");
    if expected_text == actual_text {
        return true;
    }
    let expected_words = words_of(&expected_text);
    let actual_words = words_of(&actual_text);
    expected_words.len() == actual_words.len()
        && expected_words
            .iter()
            .zip(actual_words)
            .all(|(expected, actual)| words_agree(expected, actual, tolerance))
}

/// The names and the numbers in a printed value.
fn words_of(text: &str) -> Vec<&str> {
    let pieces = text.split(['(', ')', '[', ']', '{', '}', ',', ':', ' ']);
    pieces.flat_map(|piece| piece.split("..")).filter(|word| !word.is_empty()).collect()
}

fn words_agree(expected_word: &str, actual_word: &str, mut tolerance: f64) -> bool {
    let (Ok(expected), Ok(actual)) = (expected_word.parse::<f64>(), actual_word.parse::<f64>()) else {
        return expected_word == actual_word;
    };
    let is_float = expected_word.contains('.');
    if is_float {
        tolerance += expected.abs() * RELATIVE_TOLERANCE;
    }
    // Two infinities are equal, but have no difference.
    expected == actual || (expected - actual).abs() <= tolerance
}
