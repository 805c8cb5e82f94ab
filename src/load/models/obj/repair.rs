//! Rewriting the statements of a malformed OBJ file as well-formed ones. Most files never come here.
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

use glam::Vec3;

use super::statements::{split_keyword, statements};
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::mesh::MAX_COORDINATE;
use crate::load::text;

/// How many `v`, `vt` or `vn` statements there are. A face may name one that comes after it.
#[derive(Clone, Copy, Default)]
struct ElementTally {
    so_far: usize,
    in_file: usize,
}

impl ElementTally {
    /// Whether an index names an element. It counts from 1, or back from the latest element if it is negative.
    fn contains(self, index: &str) -> bool {
        match index.parse::<isize>() {
            Ok(number @ 1..) => number.unsigned_abs() <= self.in_file,
            Ok(number @ ..=-1) => number.unsigned_abs() <= self.so_far,
            _ => false,
        }
    }
}

#[derive(Clone, Default)]
pub struct ObjRepairer {
    /// The repaired form of the latest statement.
    output: String,
    /// The point that is subtracted from every position.
    origin: Vec3,
    positions: ElementTally,
    uvs: ElementTally,
    normals: ElementTally,
    /// Whether any vertex of the file has a colour.
    has_colours: bool,
    /// Whether a face so far has named a `vt` or `vn` that does not exist.
    pub has_dropped_an_index: bool,
}

impl ObjRepairer {
    pub fn new(text: &str, origin: Vec3) -> Self {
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

    /// Repairs the next statement of the text.
    pub fn repair(&mut self, statement: &str) -> Result<&str, Cause> {
        self.output.clear();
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
        Ok(&self.output)
    }

    /// Writes a word with a point for its decimal mark, and returns what was written.
    fn add_number(&mut self, word: &str) -> &str {
        self.output.push(' ');
        let start = self.output.len();
        self.output.extend(word.chars().map(|letter| if letter == ',' { '.' } else { letter }));
        &self.output[start..]
    }

    fn add_vertex(&mut self, arguments: &str) -> Result<(), Cause> {
        self.output.push('v');
        let mut coordinates = words(arguments);
        for origin in self.origin.to_array() {
            let word = coordinates.next().ok_or("a vertex needs three coordinates")?;
            let start = self.output.len();
            let coordinate: f64 = self.add_number(word).parse().unwrap_or(f64::NAN);
            if !coordinate.is_finite() {
                return Err(format!("the coordinate `{}` is not a finite number", excerpt(word)));
            }
            if (coordinate.abs() as f32) > MAX_COORDINATE {
                return Err(format!(
                    "the coordinate {coordinate:e} is past the limit of ±{MAX_COORDINATE:e}"
                ));
            }
            if origin != 0.0 {
                self.output.truncate(start);
                self.add_number(&((coordinate - f64::from(origin)) as f32).to_string());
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
        self.output.push_str(keyword);
        for word in words(arguments).chain(std::iter::repeat("0")).take(component_count) {
            if text::number(self.add_number(word)).is_none() {
                self.output = keyword.to_owned() + &" 0".repeat(component_count);
                return;
            }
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
            if !self.positions.contains(vertex) {
                let vertex_count = self.positions.in_file;
                return Err(format!(
                    "vertex `{}` does not exist; the file has {vertex_count}",
                    excerpt(vertex)
                ));
            }
            self.output.push(' ');
            self.add_index(vertex);
            self.add_optional_index(indices.next(), self.uvs);
            self.add_optional_index(indices.next(), self.normals);
        }
        Ok(())
    }

    fn add_index(&mut self, index: &str) {
        self.output.push_str(index.trim_start_matches(['+', '0']));
    }

    /// Writes a slash, and then the index of a corner's `vt` or `vn` if that exists.
    fn add_optional_index(&mut self, index: Option<&str>, elements: ElementTally) {
        let Some(index) = index else { return };
        self.output.push('/');
        if elements.contains(index) {
            self.add_index(index);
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
