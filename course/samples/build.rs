//! Writes the modules and the lists that `src/lib.rs` includes.

use std::path::PathBuf;
use std::{env, fs};

const WEEKS: usize = 13;
const ANSWERS: &str = "../answers/src";
const STUDENT: &str = "crate-0.1.0/src";
const MISTAKES: &str = "mistakes.txt";

fn main() {
    for input in [ANSWERS, STUDENT, MISTAKES] {
        println!("cargo::rerun-if-changed={input}");
    }
    let source = [answers(), students_weeks(), taken_weeks(), mistakes()].concat();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("samples.rs"), source).expect("OUT_DIR can be written");
}

fn answers() -> String {
    let samples: Vec<String> = (1..=WEEKS).map(|week| sample("answers", week)).collect();
    list("ANSWERS", "Sample", &samples)
}

fn students_weeks() -> String {
    let mut modules = String::new();
    let mut samples = Vec::new();
    for week in 1..=WEEKS {
        modules += &week_module(week, &read_week(STUDENT, week));
        samples.push(sample("student", week));
    }
    format!("mod student {{\n{modules}}}\n") + &list("STUDENTS_WEEKS", "Sample", &samples)
}

fn taken_weeks() -> String {
    let mut modules = String::new();
    let mut samples = Vec::new();
    for week in 1..=WEEKS {
        let name = format!("taken_{week}");
        modules += &with_one_week_replaced(&name, "super::student", week, &read_week(ANSWERS, week));
        samples.push(sample(&name, week));
    }
    modules + &list("TAKEN_WEEKS", "Sample", &samples)
}

fn mistakes() -> String {
    let mut modules = String::new();
    let mut mistakes = Vec::new();
    for (index, line) in read(MISTAKES).lines().enumerate() {
        if line.starts_with('#') {
            continue;
        }
        let place = format!("{MISTAKES}, line {}", index + 1);
        let fields: Vec<&str> = line.split('\t').collect();
        let [week, right_text, wrong_text, hint, ..] = fields[..] else {
            panic!("{place}: there are fewer than four fields");
        };
        let caption = fields.get(4);
        let week = week.parse().unwrap_or_else(|_| panic!("{place}: it does not start with a week"));
        let right_text = right_text.replace("\\n", "\n");
        let wrong_text = wrong_text.replace("\\n", "\n");

        let answer = read_week(ANSWERS, week);
        let count = answer.matches(&right_text).count();
        assert!(count == 1, "{place}: the answer has `{right_text}` {count} times, and must have it once");

        let name = format!("mistake_on_line_{}", index + 1);
        modules += &with_one_week_replaced(&name, "answers", week, &answer.replace(&right_text, &wrong_text));
        let sample = sample(&name, week);
        mistakes.push(format!("Mistake {{ sample: {sample}, hint: {hint:?}, caption: {caption:?} }}"));
    }
    modules + &list("MISTAKES", "Mistake", &mistakes)
}

/// A module that has all the weeks of the module `base`, except that one of them has this source.
fn with_one_week_replaced(name: &str, base: &str, week: usize, source: &str) -> String {
    format!("mod {name} {{\npub use {base}::*;\n{}}}\n", week_module(week, source))
}

/// A week's file as a module whose parent holds the other weeks.
fn week_module(week: usize, source: &str) -> String {
    format!("pub mod week{week:02} {{\n{}}}\n", source.replace("crate::", "super::"))
}

/// The `Sample` for a week of the module `root`.
fn sample(root: &str, week: usize) -> String {
    format!(
        "Sample {{ week: {week}, draw: {root}::week{week:02}::draw, check: checks::week{week:02}!({root}) }}"
    )
}

fn list(name: &str, item_type: &str, items: &[String]) -> String {
    format!("pub const {name}: &[{item_type}] = &[\n{}\n];\n", items.join(",\n"))
}

fn read_week(folder: &str, week: usize) -> String {
    read(&format!("{folder}/week{week:02}.rs"))
}

fn read(path: &str) -> String {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    text.replace("\r\n", "\n")
}
