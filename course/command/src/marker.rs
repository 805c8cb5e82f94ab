//! Marks a student's weeks. Each is compiled into a program with its checks, and runs in a process of its own.
//!
//! A week is marked on top of those of the student's earlier weeks that pass, and the answers for the rest. But an
//! earlier week that passes need not match its answer in every way: it may round a tie the other way, or be slower.
//! A later week must not fail for that. So a week that fails is tried again on top of the answers alone, and it
//! passes if either attempt does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use crate::compiler::Compiler;
use crate::files::{Outcome, in_file, week_name, week_path};
use crate::mark::{Failure, Mark};
use crate::modules::{Author, Modules};
use crate::process::run_within;

/// Marks the weeks of one student's crate.
pub struct Marker {
    folder: PathBuf,
    seed: u64,
    /// The time that each week's checks may run for.
    time_limit: Duration,
    compiler: Compiler,
    /// The weeks that have been marked so far.
    marks: BTreeMap<usize, Mark>,
}

impl Marker {
    pub fn new(folder: &Path, seed: u64, time_limit: Duration) -> Outcome<Self> {
        let folder = std::path::absolute(folder).map_err(in_file(folder))?;
        Ok(Self { folder, seed, time_limit, compiler: Compiler::new()?, marks: BTreeMap::new() })
    }

    /// Marks a week, and with it the earlier weeks that it uses. No week is marked twice.
    pub fn mark(&mut self, week: usize) -> Outcome<Mark> {
        if !self.marks.contains_key(&week) {
            let mark = self.better_attempt(week)?;
            self.marks.insert(week, mark);
        }
        Ok(self.marks[&week].clone())
    }

    fn better_attempt(&mut self, week: usize) -> Outcome<Mark> {
        let path = week_path(&self.folder, week);
        if let Err(error) = fs::read(&path) {
            let failure = Failure::new(in_file(&path)(error), "This week's file cannot be read.");
            return Ok(Mark::not_run(week, failure));
        }

        let modules = self.modules_of(week, Author::Student)?;
        let first = self.attempt(week, &modules)?;
        if first.passed() || modules.students_weeks.is_empty() {
            return Ok(first);
        }

        let modules = self.modules_of(week, Author::AnswerWithAdditions)?;
        let second = self.attempt(week, &modules)?;
        if second.passed() {
            Ok(Mark { excused_failure: first.failure, ..second })
        } else if second.cases > first.cases {
            // The first failure came from an earlier week, so the second is the one to mend here.
            Ok(Mark { replaced_weeks: first.replaced_weeks, ..second })
        } else {
            Ok(first)
        }
    }

    /// The modules of a week. An earlier week is taken from `author_if_passed` if it passes, and is otherwise the answer.
    fn modules_of(&mut self, week: usize, author_if_passed: Author) -> Outcome<Modules> {
        let folder = self.folder.clone();
        Modules::find(&folder, week, |earlier| {
            let passed = self.mark(earlier)?.passed();
            Ok(if passed { author_if_passed } else { Author::Answer })
        })
    }

    fn attempt(&self, week: usize, modules: &Modules) -> Outcome<Mark> {
        let scratch = tempfile::tempdir()?;
        let mut mark = match self.build(week, modules, scratch.path())? {
            Some(failure) => Mark::not_run(week, failure),
            None => self.run(week, scratch.path())?,
        };
        mark.replaced_weeks = modules.replaced_weeks.clone();
        Ok(mark)
    }

    /// Builds the week's checker in the folder `scratch`. Returns a failure if it does not compile.
    fn build(&self, week: usize, modules: &Modules, scratch: &Path) -> Outcome<Option<Failure>> {
        let name = week_name(week);
        let declarations = &modules.declarations;
        let main = format!("fn main() {{ ::checks::main({week}, ::checks::{name}!(crate), {name}::draw) }}");
        let Some(messages) = self.compiler.build_checker(&format!("{declarations}{main}"), scratch)? else {
            return Ok(None);
        };

        // The error is either in the student's files, or in how the checks call them.
        let Some(messages) = self.compiler.check_modules(declarations, scratch)? else {
            let hint = "The checker cannot call it. Keep the name and the signature of every `pub fn` as they were given.";
            return Ok(Some(Failure::new(messages, hint)));
        };
        let hint = if modules.mentions("finesine") || modules.mentions("answers") {
            "A week may use only `std`, `given` and your own files. It cannot call finesine or the answers."
        } else {
            "It does not compile."
        };
        Ok(Some(Failure::new(messages, hint)))
    }

    /// Runs the checker in the folder `scratch`, and reads what it leaves there. `course/checks` describes that.
    fn run(&self, week: usize, scratch: &Path) -> Outcome<Mark> {
        let mut checker = Command::new(scratch.join("checker"));
        checker.arg(self.seed.to_string()).current_dir(scratch);
        // What the student prints must not get into a table or into JSON.
        checker.stdout(io::stderr());
        let status = run_within(&mut checker, self.time_limit)?;

        let text = fs::read_to_string(scratch.join("report")).unwrap_or_default();
        let report: BTreeMap<&str, &str> = text.lines().filter_map(|line| line.split_once('\t')).collect();
        let field = |key: &str| report.get(key).map_or(String::new(), |&text| text.to_owned());
        let mut failure = Failure {
            function: field("function"),
            case: field("case"),
            expected: field("expected"),
            actual: field("actual"),
            hint: field("hint"),
        };

        // A report with no verdict means that a function never returned.
        let verdict = field("verdict");
        if verdict.is_empty() {
            if let Some(status) = status {
                failure.actual = format!("a crash ({status})");
                failure.hint = "It stopped the whole program. Does it call itself without end?".into();
            } else {
                failure.actual = format!("no result in {} seconds", self.time_limit.as_secs());
                failure.hint = format!("It is very slow, or loops for ever. {}", field("advice"));
            }
        }

        Ok(Mark {
            week,
            cases: field("cases").parse().unwrap_or(0),
            failure: if verdict == "pass" { None } else { Some(failure) },
            expected_picture: fs::read(scratch.join("expected")).ok(),
            students_picture: fs::read(scratch.join("yours")).ok(),
            ..Mark::default()
        })
    }
}
