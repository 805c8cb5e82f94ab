//! Rewriting a malformed OBJ file as a well-formed one. Most files never come here.
//!
//! | In the file | Repaired as |
//! | --- | --- |
//! | Decimal commas, or commas between numbers | Points and spaces |
//! | A weight or an alpha after a vertex | Left out |
//! | Colours on only some vertices | NaN on the others |
//! | A `vt` or `vn` that is short, or not numbers | Zeros |
//! | A face that names a `vt` or `vn` that does not exist | The face without it, and a warning |
//! | A face of one or two corners | Left out |
//! | A vertex that is not three finite numbers, or does not exist | An error that names the line |

use std::path::Path;

use glam::Vec3;

use super::statements::{split_keyword, statements};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::mesh::MAX_COORDINATE;
use crate::load::text;

/// Returns the repaired text, in which `origin` is subtracted from every position. Each statement keeps its line number.
pub fn repair(path: &Path, text: &str, origin: Vec3, warnings: &mut Warnings) -> Result<String, Error> {
    let mut repairer = ObjRepairer::new(text, origin);
    let mut output_line = 1;
    let mut first_line_with_bad_index = None;

    for statement in statements(text) {
        while output_line < statement.line {
            repairer.output.push('\n');
            output_line += 1;
        }
        repairer.add(&statement.text).map_err(|cause| Error::on_line(path, statement.line, cause))?;
        if repairer.has_dropped_an_index {
            first_line_with_bad_index.get_or_insert(statement.line);
        }
    }

    if let Some(line) = first_line_with_bad_index {
        let cause = "a face refers to a `vt` or `vn` that does not exist, so it is ignored";
        warnings.add(Error::on_line(path, line, cause));
    }
    Ok(repairer.output)
}

/// How many `v`, `vt` or `vn` statements there are. A face may name one that comes after it.
#[derive(Clone, Copy, Default)]
struct ElementTally {
    so_far: usize,
    in_file: usize,
}

impl ElementTally {
    /// The number, from 1, of the element that an index names. A negative index counts back from the latest.
    fn resolve(self, index: &str) -> Option<usize> {
        let index: isize = index.parse().ok()?;
        let number = if index < 0 { (self.so_far + 1).checked_add_signed(index)? } else { index as usize };
        if (1..=self.in_file).contains(&number) { Some(number) } else { None }
    }
}

#[derive(Default)]
struct ObjRepairer {
    output: String,
    origin: Vec3,
    positions: ElementTally,
    uvs: ElementTally,
    normals: ElementTally,
    /// Whether any vertex of the file has a colour.
    has_colours: bool,
    has_dropped_an_index: bool,
}

impl ObjRepairer {
    fn new(text: &str, origin: Vec3) -> Self {
        let mut repairer = Self { origin, ..Self::default() };
        for statement in statements(text) {
            match split_keyword(&statement.text) {
                ("v", arguments) => {
                    repairer.positions.in_file += 1;
                    repairer.has_colours = repairer.has_colours || colour_of(arguments).is_some();
                }
                ("vt", _) => repairer.uvs.in_file += 1,
                ("vn", _) => repairer.normals.in_file += 1,
                _ => {}
            }
        }
        repairer
    }

    fn add(&mut self, statement: &str) -> Result<(), Cause> {
        match split_keyword(statement) {
            ("v", arguments) => {
                self.add_vertex(arguments)?;
                self.positions.so_far += 1;
            }
            ("vt", arguments) => {
                self.add_vector("vt", 2, arguments);
                self.uvs.so_far += 1;
            }
            ("vn", arguments) => {
                self.add_vector("vn", 3, arguments);
                self.normals.so_far += 1;
            }
            ("f" | "fo", arguments) => self.add_face(arguments)?,
            _ => self.output.push_str(statement),
        }
        Ok(())
    }

    fn add_number(&mut self, word: &str) {
        self.output.push(' ');
        self.output.push_str(&word.replace(',', "."));
    }

    fn add_vertex(&mut self, arguments: &str) -> Result<(), Cause> {
        self.output.push('v');
        let mut coordinates = words(arguments);
        for origin in self.origin.to_array() {
            let word = coordinates.next().ok_or("a vertex needs three coordinates")?;
            let not_finite = || format!("the coordinate `{}` is not a finite number", excerpt(word));
            let coordinate = text::number(word).ok_or_else(not_finite)?;
            if coordinate.abs() > MAX_COORDINATE {
                return Err(format!(
                    "the coordinate {coordinate:e} is past the limit of ±{MAX_COORDINATE:e}"
                ));
            }

            if origin == 0.0 {
                self.add_number(word);
            } else {
                let exact: f64 = word.replace(',', ".").parse().map_err(|_| not_finite())?;
                self.add_number(&((exact - f64::from(origin)) as f32).to_string());
            }
        }

        if self.has_colours {
            for channel in colour_of(arguments).unwrap_or(["NaN"; 3]) {
                self.add_number(channel);
            }
        }
        Ok(())
    }

    /// Writes a `vt` or `vn`. A missing component is 0, and an invalid one zeroes them all.
    fn add_vector(&mut self, keyword: &str, component_count: usize, arguments: &str) {
        let components = || words(arguments).chain(std::iter::repeat("0")).take(component_count);
        let is_valid = components().all(|word| text::number(word).is_some());
        self.output.push_str(keyword);
        for word in components() {
            self.add_number(if is_valid { word } else { "0" });
        }
    }

    fn add_face(&mut self, arguments: &str) -> Result<(), Cause> {
        if words(arguments).nth(2).is_none() {
            return Ok(());
        }
        self.output.push('f');
        for corner in words(arguments) {
            let mut indices = corner.split('/');
            let vertex = indices.next().unwrap_or_default();
            let Some(number) = self.positions.resolve(vertex) else {
                let vertex_count = self.positions.in_file;
                return Err(format!(
                    "vertex `{}` does not exist; the file has {vertex_count}",
                    excerpt(vertex)
                ));
            };
            self.output.push(' ');
            self.output.push_str(&number.to_string());
            self.add_optional_index(indices.next(), self.uvs);
            self.add_optional_index(indices.next(), self.normals);
        }
        Ok(())
    }

    /// Writes a slash, and then the index of a corner's `vt` or `vn` if that exists.
    fn add_optional_index(&mut self, index: Option<&str>, elements: ElementTally) {
        let Some(index) = index else { return };
        self.output.push('/');
        if let Some(number) = elements.resolve(index) {
            self.output.push_str(&number.to_string());
        } else if !matches!(index, "" | "0") && elements.in_file > 0 {
            self.has_dropped_an_index = true;
        }
    }
}

/// Splits at whitespace, and drops a comma from the end of each word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().map(|word| word.strip_suffix(',').unwrap_or(word))
}

/// The three numbers that follow a vertex's coordinates, if it has them.
fn colour_of(arguments: &str) -> Option<[&str; 3]> {
    let mut channels = words(arguments).skip(3);
    let colour = [channels.next()?, channels.next()?, channels.next()?];
    if colour.iter().all(|channel| text::number(channel).is_some()) { Some(colour) } else { None }
}
