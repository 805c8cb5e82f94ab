//! The course's command. A student's crate has the aliases `cargo mark` and `cargo take`, which run it.
//!
//! | File | Job |
//! | --- | --- |
//! | `arguments.rs` | The command line |
//! | `starter.rs`, `take.rs` | Making a student's crate, and putting a finished week into it |
//! | `marker.rs` | Marking a week, with `modules.rs`, `compiler.rs` and `process.rs` |
//! | `mark.rs`, `pictures.rs`, `class.rs` | The results, as text, pictures and a table |
//! | `files.rs` | Where things are |

mod arguments;
mod class;
mod compiler;
mod files;
mod mark;
mod marker;
mod modules;
mod pictures;
mod process;
mod starter;
mod take;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use serde_json::{Value, json};

use arguments::{Command, Marking};
use files::Outcome;
use mark::Mark;
use marker::Marker;

fn main() -> ExitCode {
    match run(Command::parse(), &mut io::stdout()) {
        Ok(code) => code,
        Err(error) => {
            // A reader such as `head` may leave early, and that needs no message.
            let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
            if kind != Some(io::ErrorKind::BrokenPipe) {
                eprintln!("error: {error}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, out: &mut impl Write) -> Outcome<ExitCode> {
    match command {
        Command::New { folder } => {
            starter::create(&folder)?;
            writeln!(out, "Your crate is in {}. Go there, and run `cargo mark 1`.", folder.display())?;
        }
        Command::Take { week } => {
            let message = take::take(&files::student_crate()?, week)?;
            writeln!(out, "{message}")?;
        }
        Command::Mark { marking, json } => return mark_student(&marking, json, out),
        Command::Class { folder, marking } => class::mark_class(&folder, &marking, out)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Marks the crate that the student is in. The exit code says whether all the weeks that they asked about pass.
fn mark_student(marking: &Marking, as_json: bool, out: &mut impl Write) -> Outcome<ExitCode> {
    let folder = files::student_crate()?;
    let seed = marking.choose_seed();
    let mut marker = Marker::new(&folder, seed, marking.time_limit())?;

    let mut marks = Vec::new();
    for week in marking.weeks() {
        let mark = marker.mark(week)?;
        let picture_names = pictures::save(&folder, &mark)?;
        if !as_json {
            writeln!(out, "{mark}")?;
            if !picture_names.is_empty() {
                writeln!(out, "    pictures  {}", picture_names.join(" "))?;
            }
        }
        marks.push(mark);
    }

    let passed = marks.iter().filter(|mark| mark.passed()).count();
    let out_of = marks.len();
    if as_json {
        let weeks: Vec<Value> = marks.iter().map(Mark::to_json).collect();
        writeln!(out, "{}", json!({ "seed": seed, "passed": passed, "out_of": out_of, "weeks": weeks }))?;
    } else {
        writeln!(out, "{passed} of {out_of} pass. To try the same cases again, add --seed {seed}")?;
    }
    Ok(if passed == out_of { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
