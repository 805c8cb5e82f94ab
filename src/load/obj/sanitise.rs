//! Rewriting an OBJ file's statements into a form that `tobj` accepts, and recording what `tobj` drops.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::Vec3;

use super::statements::{split_keyword, statements, words};
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::mesh::{MAX_COORDINATE, MAX_TRIANGLES};
use crate::load::text;

const MAX_CORNERS: usize = 16_384;
/// `tobj` buffers 100 bytes per face until an object ends, so a new object is started after this many faces.
const FACES_PER_PART: usize = 16_384;

#[derive(Clone, Copy)]
pub struct Polygon {
    pub corners: u32,
    /// An index into [`Metadata::materials`].
    pub material: u32,
    /// The smoothing group, or 0 for a flat-shaded face.
    pub smoothing: u32,
}

/// The zero-based indices of a corner's `v`, `vt` and `vn` in the file. `tobj` renumbers them in each part.
///
/// `tobj` spends most of its time on faces, so a `vt` or `vn` index is passed to it only on its first use.
#[derive(Clone, Copy)]
pub struct Corner {
    pub vertex: u32,
    pub uv: u32,
    pub normal: u32,
}

/// The index of a `vt` or `vn` that is absent.
pub const NONE: u32 = u32::MAX;

/// What `tobj` does not keep.
#[derive(Default)]
pub struct Metadata {
    pub polygons: Vec<Polygon>,
    pub corners: Vec<Corner>,
    /// The number of `v`, `vt` and `vn` statements read so far.
    pub counts: [usize; 3],
    /// Vertex colours, indexed by vertex. The list ends at the last vertex that has a colour.
    pub colours: Vec<Option<Vec3>>,
    /// The names after `usemtl`. The first is empty, for faces with no material.
    pub materials: Vec<String>,
    /// The text after each `mtllib`.
    pub libraries: Vec<String>,
    pub has_smoothing: bool,
    /// The offset that was subtracted from every position, in the file's coordinates.
    pub origin: Vec3,
}

#[derive(Default)]
pub struct Sanitiser<'a> {
    text: &'a str,
    /// The rewritten text that the caller has not taken yet.
    pub output: String,
    pub metadata: Metadata,
    /// The `v`, `vt` and `vn` counts of the whole file. They are computed only if a face refers forward.
    totals: OnceCell<[usize; 3]>,
    /// How many `v`, `vt` and `vn` statements must exist for the faces so far to be valid.
    needed: [usize; 3],
    /// Whether each `vt`, and each `vn`, has been passed to `tobj` in a face.
    is_used: [Vec<bool>; 2],
    material: u32,
    material_indices: HashMap<String, u32>,
    smoothing: u32,
    /// Each distinct warning, with the first line that caused it.
    pub warnings: Vec<(usize, &'static str)>,
}

impl<'a> Sanitiser<'a> {
    pub fn new(text: &'a str, origin: Vec3) -> Self {
        let metadata = Metadata { materials: vec![String::new()], origin, ..Metadata::default() };
        Self { text, metadata, ..Self::default() }
    }

    #[cold]
    fn total(&self, kind: usize) -> usize {
        let count = || {
            let mut totals = [0; 3];
            for statement in statements(self.text) {
                match split_keyword(&statement.text).0 {
                    "v" => totals[0] += 1,
                    "vt" => totals[1] += 1,
                    "vn" => totals[2] += 1,
                    _ => {}
                }
            }
            totals
        };
        self.totals.get_or_init(count)[kind]
    }

    pub fn add_statement(&mut self, line: usize, statement: &str) -> Result<(), Cause> {
        match split_keyword(statement) {
            ("v", rest) => self.position(rest)?,
            ("vt", rest) => self.vector(1, "vt", 2, rest),
            ("vn", rest) => self.vector(2, "vn", 3, rest),
            ("f" | "fo", rest) => self.face(line, rest)?,
            ("s", group) => {
                self.metadata.has_smoothing = true;
                self.smoothing = group.parse().unwrap_or(u32::from(group.eq_ignore_ascii_case("on")));
            }
            ("usemtl", "") => self.material = 0,
            ("usemtl", name) => {
                let next = self.metadata.materials.len() as u32;
                self.material = *self.material_indices.entry(name.into()).or_insert(next);
                self.metadata.materials.extend((self.material == next).then(|| name.into()));
            }
            ("mtllib", names) => self.metadata.libraries.push(names.into()),
            ("surf" | "curv", _) => {
                self.warn(line, "free-form curves and surfaces are not drawn; export them as polygons")
            }
            _ => {}
        }
        Ok(())
    }

    fn warn(&mut self, line: usize, message: &'static str) {
        if self.warnings.iter().all(|known| known.1 != message) {
            self.warnings.push((line, message));
        }
    }

    #[inline]
    fn push_word(&mut self, word: &str) {
        self.output.push(' ');
        self.output.push_str(word);
    }

    fn push_number(&mut self, word: &str) {
        self.push_word(&word.replace(',', "."));
    }

    fn position(&mut self, rest: &str) -> Result<(), Cause> {
        let mut words = words(rest);
        self.output.push('v');
        for origin in self.metadata.origin.to_array() {
            let word = words.next().ok_or("a vertex needs three coordinates")?;
            if origin != 0.0
                && let Ok(exact) = word.replace(',', ".").parse::<f64>()
            {
                self.push_word(&((exact - f64::from(origin)) as f32).to_string());
                continue;
            } else if is_simple_number(word) {
                self.push_word(word);
                continue;
            }
            let number = text::number(word)
                .ok_or_else(|| format!("the coordinate `{}` is not a finite number", excerpt(word)))?;
            if number.abs() > MAX_COORDINATE {
                return Err(format!("the coordinate {number:e} is past the limit of ±{MAX_COORDINATE:e}"));
            }
            self.push_number(word);
        }
        self.output.push('\n');
        if let [Some(red), Some(green), Some(blue)] = [(); 3].map(|()| words.next().and_then(text::number)) {
            self.metadata.colours.resize(self.metadata.counts[0], None);
            self.metadata.colours.push(Some(Vec3::new(red, green, blue)));
        }
        self.metadata.counts[0] += 1;
        Ok(())
    }

    /// Writes a `vt` or `vn`. Missing components are 0, and an invalid one zeroes them all. A zero normal is
    /// recomputed later.
    fn vector(&mut self, kind: usize, keyword: &str, parts: usize, rest: &str) {
        self.output.push_str(keyword);
        let start = self.output.len();
        for word in words(rest).chain(std::iter::repeat("0")).take(parts) {
            if is_simple_number(word) {
                self.push_word(word);
            } else if text::number(word).is_some_and(|number| number.abs() <= MAX_COORDINATE) {
                self.push_number(word);
            } else {
                self.output.replace_range(start.., &" 0".repeat(parts));
                break;
            }
        }
        self.output.push('\n');
        self.metadata.counts[kind] += 1;
    }

    fn face(&mut self, line: usize, rest: &str) -> Result<(), Cause> {
        // Skip faces with fewer than three corners. The text is trimmed, so it is enough to find two gaps.
        let gap = |letter: char| letter.is_ascii_whitespace();
        if rest.split_once(gap).is_none_or(|(_, more)| !more.trim_start().contains(gap)) {
            return Ok(());
        } else if self.metadata.corners.len() - 2 * self.metadata.polygons.len() > MAX_TRIANGLES {
            return Err(format!("there are over {MAX_TRIANGLES} triangles, which is the limit"));
        }
        let all_arrived = (0..3).all(|kind| self.needed[kind] <= self.metadata.counts[kind]);
        if self.metadata.polygons.len().is_multiple_of(FACES_PER_PART) && all_arrived {
            self.output.push_str("o part\n");
        }
        self.output.push('f');
        let first = self.metadata.corners.len();
        for corner in words(rest) {
            let (vertex, more) = split_at_slash(corner);
            let (uv, more) = split_at_slash(more);
            let (normal, _) = split_at_slash(more);
            let missing =
                || format!("vertex `{}` does not exist; the file has {}", excerpt(vertex), self.total(0));
            let number = self.resolve(0, vertex).ok_or_else(missing)?;
            self.needed[0] = self.needed[0].max(number + 1);
            self.push_word(vertex);
            let (uv, normal) = (self.attribute(line, 1, uv), self.attribute(line, 2, normal));
            self.metadata.corners.push(Corner { vertex: number as u32, uv, normal });
        }
        self.output.push('\n');
        let corners = self.metadata.corners.len() - first;
        if corners > MAX_CORNERS {
            return Err(format!("a face has {corners} corners; the limit is {MAX_CORNERS}"));
        }
        let polygon = Polygon { corners: corners as u32, material: self.material, smoothing: self.smoothing };
        self.metadata.polygons.push(polygon);
        Ok(())
    }

    /// Returns the index of a corner's `vt` or `vn`, or [`NONE`]. On its first use, it is also written to the
    /// output.
    #[inline(always)]
    fn attribute(&mut self, line: usize, kind: usize, word: &str) -> u32 {
        let Some(number) = self.resolve(kind, word) else {
            if !word.is_empty() && word != "0" && self.total(kind) > 0 {
                self.warn(line, "a face refers to a `vt` or `vn` that does not exist, so it is ignored");
            }
            return NONE;
        };
        let is_used = &mut self.is_used[kind - 1];
        if is_used.len() <= number {
            self.needed[kind] = number + 1;
            is_used.resize(number + 1, false);
        }
        if !std::mem::replace(&mut is_used[number], true) {
            let has_uv =
                kind == 2 && self.output.rsplit(' ').next().is_some_and(|corner| corner.contains('/'));
            self.output.extend([if kind == 2 && !has_uv { "//" } else { "/" }, word]);
        }
        number as u32
    }

    /// Converts an OBJ index to a zero-based one. OBJ counts from 1, or back from the latest element if negative.
    #[inline(always)]
    fn resolve(&self, kind: usize, word: &str) -> Option<usize> {
        let number: isize = word.parse().ok()?;
        let index = if number < 0 {
            self.metadata.counts[kind].checked_add_signed(number)?
        } else {
            (number as usize).checked_sub(1)?
        };
        (index < self.metadata.counts[kind] || index < self.total(kind)).then_some(index)
    }
}

/// The fast path for most numbers: a plain decimal with too few whole digits to exceed [`MAX_COORDINATE`].
#[inline]
fn is_simple_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let whole = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (1..=9).contains(&whole)
        && match &digits[whole..] {
            [] => true,
            [point, fraction @ ..] => *point == b'.' && fraction.iter().all(u8::is_ascii_digit),
        }
}

/// The text before the first slash, and that after it.
#[inline(always)]
fn split_at_slash(text: &str) -> (&str, &str) {
    text.bytes().position(|byte| byte == b'/').map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}
