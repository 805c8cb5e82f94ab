//! Mending an OBJ file line by line, on its way into `tobj`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::path::Path;

use glam::Vec3;

use crate::load::bytes::Cause;
use crate::load::error::{Warnings, excerpt};
use crate::load::{Error, text};

const MAX_COORDINATE: f32 = 1e9;
const MAX_CORNERS: usize = 16_384;
const MAX_TRIANGLES: usize = 20_000_000;
/// `tobj` holds 100 bytes a face until an object ends, so one is ended this often.
const FACES_A_PART: usize = 16_384;

#[derive(Clone, Copy)]
pub struct Polygon {
    pub corners: u32,
    /// An index into [`Notes::materials`].
    pub material: u32,
    /// 0 for a face that is not smoothed.
    pub smoothing: u32,
}

#[derive(Clone, Copy)]
pub struct Corner {
    /// The `v` statement's own number, from 0. `tobj` numbers them anew in each part.
    pub vertex: u32,
    pub has_uv: bool,
    pub has_normal: bool,
}

/// What `tobj` does not keep.
#[derive(Default)]
pub struct Notes {
    pub polygons: Vec<Polygon>,
    pub corners: Vec<Corner>,
    pub vertices: usize,
    /// By vertex, up to the last one that has a colour.
    pub colours: Vec<Option<Vec3>>,
    /// The names after `usemtl`. The first is the empty one.
    pub materials: Vec<String>,
    /// The text after each `mtllib`.
    pub libraries: Vec<String>,
    pub has_smoothing: bool,
}

/// Each statement's line number, keyword and the rest of it, with no comments and with continued lines joined.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    // A name may have a `#` inside it, as 3ds Max's `Material #25` does, so names are left whole.
    fn without_comment(line: &str) -> &str {
        let line = line.trim_matches(|letter: char| {
            letter.is_whitespace() || matches!(letter, '\0' | '\u{1a}' | '\u{feff}')
        });
        let is_named = |keyword: &str| {
            ["usemtl", "newmtl", "mtllib", "map_kd", "map_d"]
                .iter()
                .any(|named| keyword.eq_ignore_ascii_case(named))
        };
        match line.find('#') {
            Some(at) if !is_named(keyword(line).0) => line[..at].trim_end(),
            Some(_) => line.find(" # ").or(line.find("\t# ")).map_or(line, |at| line[..at].trim_end()),
            None => line,
        }
    }
    let mut lines = text::lines(text).map(|(number, line)| (number, without_comment(line)));
    std::iter::from_fn(move || {
        let (number, mut statement) =
            lines.find(|line| !line.1.is_empty()).map(|(number, line)| (number, Cow::from(line)))?;
        while statement.ends_with('\\') {
            statement.to_mut().pop();
            statement.to_mut().extend([" ", lines.next().map_or("", |line| line.1)]);
        }
        Some((number, statement))
    })
}

/// A statement's first word, and the rest.
pub fn keyword(statement: &str) -> (&str, &str) {
    statement
        .split_once(char::is_whitespace)
        .map_or((statement, ""), |(keyword, rest)| (keyword, rest.trim()))
}

/// A comma at the end of a word only parts it from the next.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().map(|word| word.strip_suffix(',').unwrap_or(word))
}

pub fn parse(path: &Path, text: &str, warnings: &mut Warnings) -> Result<(Vec<tobj::Mesh>, Notes), Error> {
    let mut totals = [0; 3];
    for (_, statement) in statements(text) {
        match keyword(&statement).0 {
            "v" => totals[0] += 1,
            "vt" => totals[1] += 1,
            "vn" => totals[2] += 1,
            _ => {}
        }
    }
    let mender = Mender {
        totals,
        notes: Notes { vertices: totals[0], materials: vec![String::new()], ..Notes::default() },
        ..Mender::default()
    };
    let mut source = Source { statements: statements(text), mender, sent: 0, line: 0, fault: None };
    let parsed = tobj::load_obj_buf(&mut BufReader::new(&mut source), &tobj::LoadOptions::default(), |_| {
        Ok(Default::default())
    });
    if let Some(cause) = source.fault {
        return Err(Error::on_line(path, source.line, cause));
    }
    let (models, _) = parsed.map_err(|error| Error::on_line(path, source.line, error))?;
    for (line, flaw) in source.mender.flaws {
        warnings.add(Error::on_line(path, line, flaw));
    }
    Ok((models.into_iter().map(|model| model.mesh).collect(), source.mender.notes))
}

/// The mended text, made a line at a time as `tobj` reads it.
struct Source<I> {
    statements: I,
    mender: Mender,
    /// Bytes of the mended line that have been read.
    sent: usize,
    line: usize,
    fault: Option<Cause>,
}

impl<'a, I: Iterator<Item = (usize, Cow<'a, str>)>> Read for Source<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.sent == self.mender.mended.len() {
            let Some((line, statement)) = self.statements.next() else { return Ok(0) };
            (self.line, self.sent) = (line, 0);
            self.mender.mended.clear();
            if let Err(cause) = self.mender.mend(line, &statement) {
                self.fault = Some(cause);
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        let count = (&self.mender.mended.as_bytes()[self.sent..]).read(buffer)?;
        self.sent += count;
        Ok(count)
    }
}

#[derive(Default)]
struct Mender {
    mended: String,
    notes: Notes,
    /// The numbers of `v`, `vt` and `vn` statements: in the file, so far, and needed by the faces so far.
    totals: [usize; 3],
    counts: [usize; 3],
    needed: [usize; 3],
    material: u32,
    material_numbers: HashMap<String, u32>,
    smoothing: u32,
    /// The first line of each kind of flaw that is mended with a loss.
    flaws: Vec<(usize, &'static str)>,
}

impl Mender {
    fn mend(&mut self, line: usize, statement: &str) -> Result<(), Cause> {
        match keyword(statement) {
            ("v", rest) => self.position(rest)?,
            ("vt", rest) => self.vector(1, "vt", 2, rest),
            ("vn", rest) => self.vector(2, "vn", 3, rest),
            ("f" | "fo", rest) => self.face(line, rest)?,
            ("s", group) => {
                self.notes.has_smoothing = true;
                self.smoothing = group.parse().unwrap_or(u32::from(group.eq_ignore_ascii_case("on")));
            }
            ("usemtl", name) => {
                let next = self.notes.materials.len() as u32;
                self.material = if name.is_empty() {
                    0
                } else {
                    *self.material_numbers.entry(name.into()).or_insert(next)
                };
                self.notes.materials.extend((self.material == next).then(|| name.into()));
            }
            ("mtllib", names) => self.notes.libraries.push(names.into()),
            ("surf" | "curv", _) => {
                self.flaw(line, "free-form curves and surfaces are not drawn; export them as polygons")
            }
            _ => {}
        }
        Ok(())
    }

    fn flaw(&mut self, line: usize, flaw: &'static str) {
        if self.flaws.iter().all(|known| known.1 != flaw) {
            self.flaws.push((line, flaw));
        }
    }

    fn push_number(&mut self, word: &str) {
        self.mended.push(' ');
        match word.bytes().position(|byte| byte == b',') {
            Some(comma) => self.mended.extend([&word[..comma], ".", &word[comma + 1..]]),
            None => self.mended.push_str(word),
        }
    }

    fn position(&mut self, rest: &str) -> Result<(), Cause> {
        let mut words = words(rest);
        self.mended.push('v');
        for _ in 0..3 {
            let word = words.next().ok_or("a vertex needs three coordinates")?;
            let number = text::number(word)
                .ok_or_else(|| format!("the coordinate `{}` is not a finite number", excerpt(word)))?;
            if number.abs() > MAX_COORDINATE {
                return Err(format!("the coordinate {number:e} is past the limit of ±{MAX_COORDINATE:e}"));
            }
            self.push_number(word);
        }
        self.mended.push('\n');
        if let [Some(red), Some(green), Some(blue)] = [(); 3].map(|()| words.next().and_then(text::number)) {
            self.notes.colours.resize(self.counts[0], None);
            self.notes.colours.push(Some(Vec3::new(red, green, blue)));
        }
        self.counts[0] += 1;
        Ok(())
    }

    /// Missing parts are 0. If any is unusable, all are, and a zero normal is replaced later.
    fn vector(&mut self, kind: usize, keyword: &str, parts: usize, rest: &str) {
        let words = || words(rest).chain(std::iter::repeat("0")).take(parts);
        let is_usable =
            words().all(|word| text::number(word).is_some_and(|number| number.abs() <= MAX_COORDINATE));
        self.mended.push_str(keyword);
        words().for_each(|word| self.push_number(if is_usable { word } else { "0" }));
        self.mended.push('\n');
        self.counts[kind] += 1;
    }

    fn face(&mut self, line: usize, rest: &str) -> Result<(), Cause> {
        let corners = words(rest).count();
        if corners < 3 {
            return Ok(());
        } else if corners > MAX_CORNERS {
            return Err(format!("a face has {corners} corners; the limit is {MAX_CORNERS}"));
        } else if self.notes.corners.len() - 2 * self.notes.polygons.len() > MAX_TRIANGLES {
            return Err(format!("there are over {MAX_TRIANGLES} triangles, which is the limit"));
        }
        let all_arrived = (0..3).all(|kind| self.needed[kind] <= self.counts[kind]);
        if self.notes.polygons.len().is_multiple_of(FACES_A_PART) && all_arrived {
            self.mended.push_str("o part\n");
        }
        self.mended.push('f');
        for corner in words(rest) {
            let mut parts = corner.split(['/']);
            let [vertex, uv, normal] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let missing =
                || format!("vertex `{}` does not exist; the file has {}", excerpt(vertex), self.totals[0]);
            let number = self.resolve(0, vertex).ok_or_else(missing)?;
            self.needed[0] = self.needed[0].max(number + 1);
            self.mended.extend([" ", vertex]);
            let [has_uv, has_normal] =
                [(1, uv), (2, normal)].map(|(kind, word)| self.attribute(line, kind, word));
            self.notes.corners.push(Corner { vertex: number as u32, has_uv, has_normal });
        }
        self.mended.push('\n');
        self.notes.polygons.push(Polygon {
            corners: corners as u32,
            material: self.material,
            smoothing: self.smoothing,
        });
        Ok(())
    }

    /// Passes on a corner's `vt` or `vn` number if there is such a thing, and says whether there is.
    fn attribute(&mut self, line: usize, kind: usize, word: &str) -> bool {
        let number = self.resolve(kind, word);
        self.mended.extend(["/", if number.is_some() { word } else { "" }]);
        match number {
            Some(number) => self.needed[kind] = self.needed[kind].max(number + 1),
            None if word.is_empty() || word == "0" || self.totals[kind] == 0 => {}
            None => self.flaw(line, "a face names a `vt` or `vn` that does not exist, and does without"),
        }
        number.is_some()
    }

    /// Numbers count from 1, or backwards from the latest if negative.
    fn resolve(&self, kind: usize, word: &str) -> Option<usize> {
        let number: isize = word.parse().ok()?;
        let index = if number < 0 {
            self.counts[kind].checked_add_signed(number)?
        } else {
            (number as usize).checked_sub(1)?
        };
        (index < self.totals[kind]).then_some(index)
    }
}
