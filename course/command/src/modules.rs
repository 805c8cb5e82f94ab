//! Finds the files that a student's week uses, and declares them as the modules of one crate.
//!
//! Only those files are compiled, so a week that is broken fails no week that does not use it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::files::{Outcome, answer_path, read_text, week_name, week_path};

/// Whose code stands for an earlier week.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Student,
    Answer,
    /// The answer's functions, and any further ones that the student has added to that week.
    AnswerWithAdditions,
}

/// A week, and all that it uses.
#[derive(Default)]
pub struct Modules {
    /// Rust source that declares them all.
    pub declarations: String,
    /// The earlier weeks that are wholly the student's.
    pub students_weeks: BTreeSet<usize>,
    /// The earlier weeks whose answers stand in.
    pub replaced_weeks: BTreeSet<usize>,
    /// Every word of their code.
    words: BTreeSet<String>,
}

impl Modules {
    /// Starts from a week of the crate in `folder`. `author_of` is asked about each earlier week that is used.
    pub fn find(
        folder: &Path,
        week: usize,
        mut author_of: impl FnMut(usize) -> Outcome<Author>,
    ) -> Outcome<Self> {
        let mut modules = Self::default();
        modules.words.insert(week_name(week));
        if week == 12 {
            // Week 12's checks compare it with week 11.
            modules.words.insert(week_name(11));
        }

        // Any word may name a module, and each module brings more words.
        let mut tried = BTreeSet::from(["main".to_owned(), "lib".to_owned()]);
        while let Some(word) = modules.words.difference(&tried).next().cloned() {
            let path = folder.join(format!("src/{word}.rs"));
            if let Some(earlier) = (1..week).find(|&earlier| week_name(earlier) == word) {
                modules.add_week(folder, earlier, author_of(earlier)?)?;
            } else if path.is_file() {
                modules.add_file(&word, &path);
            }
            tried.insert(word);
        }
        Ok(modules)
    }

    /// Whether the code has this word, outside its comments.
    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    fn add_week(&mut self, folder: &Path, week: usize, author: Author) -> Outcome<()> {
        let name = week_name(week);
        match author {
            Author::Student => {
                self.add_file(&name, &week_path(folder, week));
                self.students_weeks.insert(week);
            }
            Author::Answer => {
                self.add_file(&name, &answer_path(week));
                self.replaced_weeks.insert(week);
            }
            Author::AnswerWithAdditions => {
                self.add_file(&format!("your_{name}"), &week_path(folder, week));
                self.add_file(&format!("finished_{name}"), &answer_path(week));
                self.replaced_weeks.insert(week);

                // An item that is imported by name hides one that is imported by `*`.
                let answer = read_text(&answer_path(week))?;
                let items = public_items(&answer).join(", ");
                let imports =
                    format!("pub use crate::finished_{name}::{{{items}}}; pub use crate::your_{name}::*;");
                self.declarations += &format!("pub mod {name} {{ {imports} }}\n");
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, path: &Path) {
        self.declarations += &format!("#[path = {path:?}] pub mod {name};\n");

        // If the file cannot be read, the compiler will say so.
        let bytes = fs::read(path).unwrap_or_default();
        for line in String::from_utf8_lossy(&bytes).lines() {
            let code = line.split_once("//").map_or(line, |(code, _comment)| code);
            self.words.extend(words_of(code).map(String::from));
        }
    }
}

fn words_of(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names of an answer's public functions, constants and types. Each is the third word of its line.
fn public_items(answer: &str) -> Vec<&str> {
    answer.lines().filter(|line| line.starts_with("pub ")).filter_map(|line| words_of(line).nth(2)).collect()
}
