//! Right and wrong answers to the course's weeks. `build.rs` makes a module of each, so one run of `rustc` compiles them all.
//!
//! | Source | Holds |
//! | --- | --- |
//! | `mistakes.txt` | Typical mistakes, each a small change to an answer |
//! | `crate-0.1.0` | A student's crate as finesine 0.1.0 made it, with every week finished in another way than the answers |

use checks::{Check, Marker, Verdict};
use given::Draw;

/// One version of one week.
pub struct Sample {
    pub week: usize,
    pub draw: Draw,
    check: Check,
}

impl Sample {
    /// Runs the week's checks on it.
    pub fn mark(&self, seed: u64) -> Verdict {
        let mut marker = Marker::new(self.week, seed, None);
        (self.check)(&mut marker)?;
        assert!(marker.cases >= 8, "week {} has only {} cases", self.week, marker.cases);
        Ok(())
    }
}

/// A line of `mistakes.txt`.
pub struct Mistake {
    pub sample: Sample,
    /// Words that the hint must have.
    pub hint: &'static str,
    /// The caption of its picture, if the week's chapter shows it.
    pub caption: Option<&'static str>,
}

#[allow(warnings, clippy::all, reason = "much of it is wrong on purpose")]
mod generated {
    use super::{Mistake, Sample};

    include!(concat!(env!("OUT_DIR"), "/samples.rs"));
}

/// The answers.
pub const ANSWERS: &[Sample] = generated::ANSWERS;

/// The weeks of `crate-0.1.0`.
pub const STUDENTS_WEEKS: &[Sample] = generated::STUDENTS_WEEKS;

/// Each answer, on top of the earlier weeks of `crate-0.1.0`. That is what `cargo take` leaves.
pub const TAKEN_WEEKS: &[Sample] = generated::TAKEN_WEEKS;

/// The mistakes, in the order of the weeks. Each is on top of the answers.
pub const MISTAKES: &[Mistake] = generated::MISTAKES;
