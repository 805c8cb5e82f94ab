//! Marks a folder of students' crates into one CSV table.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::arguments::Marking;
use crate::files::{Outcome, in_file};
use crate::mark::Mark;
use crate::marker::Marker;

/// Some spreadsheets read UTF-8 only after this.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Writes a row for each folder in `folder`, in the order of their names.
pub fn mark_class(folder: &Path, marking: &Marking, out: &mut impl Write) -> Outcome<()> {
    let students = students_in(folder)?;
    let weeks = marking.weeks();
    let seed = marking.choose_seed();

    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(header(&weeks))?;
    for student in students {
        let mut marker = Marker::new(&student, seed, marking.time_limit())?;
        let mut marks = Vec::new();
        for &week in &weeks {
            marks.push(marker.mark(week)?);
        }
        table.write_record(row(&student, seed, &marks))?;
        table.flush()?;
    }
    Ok(())
}

fn students_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(in_file(folder))?;
    let mut students: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    students.retain(|path| path.is_dir());
    if students.is_empty() {
        let advice = "give each student's crate a folder there";
        return Err(format!("{} has no folders in it: {advice}", folder.display()).into());
    }
    students.sort();
    Ok(students)
}

fn header(weeks: &[usize]) -> Vec<String> {
    let mut cells = vec!["student".into(), "seed".into(), "passed".into()];
    for week in weeks {
        cells.push(format!("week {week}"));
    }
    cells.push("failures".into());
    cells
}

fn row(student: &Path, seed: u64, marks: &[Mark]) -> Vec<String> {
    let name = student.file_name().unwrap_or_default().to_string_lossy();
    let passed = marks.iter().filter(|mark| mark.passed()).count();
    let mut cells = vec![as_text(&name), seed.to_string(), passed.to_string()];

    let mut failures = Vec::new();
    for mark in marks {
        if let Some(failure) = &mark.failure {
            let place = format!("Week {} {}", mark.week, failure.function);
            failures.push(format!("{}: {}", place.trim_end(), failure.hint));
            cells.push("0".into());
        } else {
            cells.push("1".into());
        }
    }
    cells.push(failures.join(" "));
    cells
}

/// A spreadsheet would take `=1+1` for a formula, `007` for a number and `May1` for a date. An apostrophe keeps them text.
fn as_text(name: &str) -> String {
    let starts_with_letter = name.starts_with(char::is_alphabetic);
    let has_digit = name.contains(|letter: char| letter.is_ascii_digit());
    let is_boolean = name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false");
    if starts_with_letter && !has_digit && !is_boolean { name.into() } else { format!("'{name}") }
}
