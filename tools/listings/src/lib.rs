//! Text that a page takes from elsewhere, so that it cannot go stale unseen.
//!
//! After `<!-- listing FILE: WORDS -->` comes the item of that source file whose first line has those words, with
//! its doc comment. After `<!-- rows FILE: WORDS, WORDS -->` come the table rows of that page that start with
//! any of those, from the first table that has them all. Each ends at `<!-- end -->`.

use std::fs;
use std::path::{Path, PathBuf};

const END: &str = "<!-- end -->";

/// A Markdown file.
pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in tools/listings")
}

/// The README, the manual and the course.
pub fn pages() -> Vec<Page> {
    let mut pages = Vec::new();
    for folder in ["", "docs", "docs/course"] {
        let entries = fs::read_dir(project_root().join(folder)).expect("the project has this folder");
        for entry in entries.flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "md") {
                let text =
                    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
                pages.push(Page { path, text: text.replace("\r\n", "\n") });
            }
        }
    }
    pages
}

/// A comment that asks for text from another file.
struct Quotation<'a> {
    /// Finds the text in that file.
    extract: fn(&str, &str) -> Option<String>,
    file: &'a str,
    words: &'a str,
}

impl<'a> Quotation<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let comment = line.strip_prefix("<!-- ")?.strip_suffix(" -->")?;
        let (kind, rest) = comment.split_once(' ')?;
        let (file, words) = rest.split_once(": ")?;
        let extract = match kind {
            "listing" => listing,
            "rows" => rows,
            _ => return None,
        };
        Some(Self { extract, file, words })
    }

    fn text(&self) -> Result<String, String> {
        let Self { extract, file, words } = self;
        let source =
            fs::read_to_string(project_root().join(file)).map_err(|error| format!("{file}: {error}"))?;
        extract(&source, words).ok_or_else(|| format!("{file} has no `{words}`"))
    }
}

/// A page's text, with all that it quotes taken afresh.
pub fn refreshed(page: &str) -> Result<String, String> {
    let mut fresh = String::new();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        push_line(&mut fresh, line);
        if let Some(quotation) = Quotation::parse(line) {
            // This search also skips the old text.
            let end = lines.find(|&line| line == END).ok_or_else(|| format!("`{line}` has no end"))?;
            fresh += &quotation.text()?;
            push_line(&mut fresh, end);
        }
    }
    Ok(fresh)
}

fn push_line(text: &mut String, line: &str) {
    text.push_str(line);
    text.push('\n');
}

/// The item whose first line has these words, as a block of code.
fn listing(source: &str, words: &str) -> Option<String> {
    let lines: Vec<&str> = source.lines().collect();
    let first = lines.iter().position(|line| line.contains(words) && !is_comment(line))?;

    // The formatter closes an item at the indent that it opened at.
    let indent = lines[first].len() - lines[first].trim_start().len();
    let last = (first..lines.len()).find(|&index| matches!(lines[index].get(indent..), Some("}" | "};")))?;

    let mut code = String::new();
    for line in comment_at_end(&lines[..first]).iter().chain(&lines[first..=last]) {
        push_line(&mut code, line.get(indent..).unwrap_or_default());
    }
    Some(format!("```rust\n{code}```\n"))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}

/// The comment that some lines end with, without any attributes or examples.
fn comment_at_end<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let is_attribute = |line: &str| line.trim_start().starts_with('#');
    let length = lines.iter().rev().take_while(|line| is_comment(line) || is_attribute(line)).count();

    let mut comment = Vec::new();
    for &line in &lines[lines.len() - length..] {
        // An example would close the page's own block of code.
        if line.contains("```") {
            break;
        }
        if is_comment(line) {
            comment.push(line);
        }
    }
    comment.pop_if(|line| line.trim() == "///");
    comment
}

/// The head of a table, and those of its rows that begin with one of `starts`.
fn rows(page: &str, starts: &str) -> Option<String> {
    let starts: Vec<String> = starts.split(", ").map(|start| format!("| {start}")).collect();
    let has_all_rows =
        |table: &[&str]| starts.iter().all(|start| table.iter().any(|row| row.starts_with(start)));

    let lines: Vec<&str> = page.lines().collect();
    let mut tables = lines.split(|line| !line.starts_with('|'));
    let (head, body) = tables.find(|table| has_all_rows(table))?.split_at_checked(2)?;

    let mut text = String::new();
    for row in head {
        push_line(&mut text, row);
    }
    for row in body {
        if starts.iter().any(|start| row.starts_with(start)) {
            push_line(&mut text, row);
        }
    }
    Some(format!("\n{text}\n"))
}
