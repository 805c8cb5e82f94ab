//! Parsing the geometry of an OBJ file.
//!
//! `tobj` is given only the vertices and the faces. It drops smoothing groups, hides a `vt` or `vn` that a face lacks,
//! and forgets which vertices its meshes share. So those are noted here as the lines go by, and so are the materials.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec3;

use super::parts::{self, ElementUses, ObjElements, PART_TRIANGLES};
use super::repair::ObjRepairer;
use super::statements::{ObjStatement, split_keyword, statements};
use super::stream::{self, CHUNK_BYTES};
use crate::load::error::{Error, Warnings};
use crate::load::mesh::normals::{FLAT_GROUP, SMOOTH_GROUP};
use crate::load::mesh::{MAX_COORDINATE, MAX_TRIANGLES};

const MAX_CORNERS: usize = 16_384;
/// A longer index could overflow in `tobj`, and no file that is within the limits needs one.
const MAX_INDEX_DIGITS: usize = 9;
/// The index in [`ObjNotes::materials`] for faces that have no material.
const NO_MATERIAL: u32 = 0;

pub struct ParsedObj {
    /// All faces in the file's order, with separate indices for positions, texture coordinates and normals.
    pub mesh: tobj::Mesh,
    pub notes: ObjNotes,
}

/// What `tobj` does not keep.
#[derive(Default)]
pub struct ObjNotes {
    /// The styles of all faces, in order.
    pub face_runs: Vec<FaceRun>,
    /// The names after `usemtl`. The first is empty, for faces with no material.
    pub materials: Vec<String>,
    /// The text after each `mtllib`.
    pub libraries: Vec<String>,
    /// Whether there is any `s` statement.
    pub has_smoothing_groups: bool,
    /// The first line that has a free-form curve or surface.
    free_form_line: Option<usize>,
    /// The first line on which a face names a `vt` or `vn` that does not exist.
    bad_index_line: Option<usize>,
}

/// Consecutive faces of one style.
pub struct FaceRun {
    pub style: FaceStyle,
    pub face_count: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct FaceStyle {
    /// An index into [`ObjNotes::materials`].
    pub material: u32,
    pub smoothing_group: u32,
    /// Whether every corner has a `vt`.
    pub has_uvs: bool,
    /// Whether every corner has a `vn`.
    pub has_normals: bool,
}

pub enum ParseFailure {
    /// The file has something that `tobj` would refuse or misread, or it has no faces.
    Malformed,
    /// A line is past a limit, or beyond repair.
    Refused { line: usize, cause: String },
}

impl ParseFailure {
    /// The error for a file that cannot be repaired any further.
    pub fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Malformed => {
                Error::new(path, "has no faces: expected `f` lines with three or more corners")
            }
            Self::Refused { line, cause } => Error::on_line(path, line, cause),
        }
    }
}

/// With a `repairer`, each statement is repaired first.
pub fn parse(text: &str, mut repairer: Option<ObjRepairer>) -> Result<ParsedObj, ParseFailure> {
    // Each triangle takes at least one space. A file that could be past the limit is counted before anything is stored.
    if count_spaces(text) > MAX_TRIANGLES {
        let mut counter = ObjScanner { is_only_counting: true, ..ObjScanner::new() };
        counter.geometry_chunks(text, repairer.clone().as_mut()).for_each(drop);
        counter.check_finished()?;
    }

    let mut scanner = ObjScanner::new();
    let loaded = stream::load(&mut scanner.geometry_chunks(text, repairer.as_mut()), text.len());
    scanner.check_finished()?;
    let (models, _) = loaded.map_err(|_| ParseFailure::Malformed)?;
    let mesh = parts::join(&models, scanner.elements);
    if !mesh.positions.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
        return Err(ParseFailure::Malformed);
    }
    Ok(ParsedObj { mesh, notes: scanner.notes })
}

/// Counts the spaces and the control characters, which include tabs and line ends.
fn count_spaces(text: &str) -> usize {
    // A count that fits in a byte lets the compiler test a whole vector of bytes at once.
    let count_in = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte <= b' ')).sum::<u8>();
    text.as_bytes().chunks(128).map(|chunk| usize::from(count_in(chunk))).sum()
}

impl ParsedObj {
    /// The colour of each vertex. The list is empty if the file has none.
    pub fn vertex_colours(&self) -> Vec<Option<Vec3>> {
        let colours = self.mesh.vertex_color.as_chunks().0.iter().map(|&colour| Vec3::from(colour));
        colours.map(|colour| if colour.is_finite() { Some(colour) } else { None }).collect()
    }

    pub fn add_warnings(&self, path: &Path, warnings: &mut Warnings) {
        if let Some(line) = self.notes.bad_index_line {
            let cause = "a face refers to a `vt` or `vn` that does not exist, so it is ignored";
            warnings.add(Error::on_line(path, line, cause));
        }
        if let Some(line) = self.notes.free_form_line {
            let cause = "free-form curves and surfaces are not drawn; export them as polygons";
            warnings.add(Error::on_line(path, line, cause));
        }
    }
}

#[derive(Default)]
struct ObjScanner {
    /// The lines that `tobj` will be given next.
    chunk: String,
    /// Why the scan stopped early, if it did.
    failure: Option<ParseFailure>,
    notes: ObjNotes,
    /// The material and smoothing group of the next face.
    style: FaceStyle,
    index_of_material: HashMap<String, u32>,
    /// Whether vertices have colours. Either all do or none does.
    has_colours: Option<bool>,
    elements: ObjElements,
    triangle_count: usize,
    /// The number of triangles that came before the current part.
    part_start: usize,
    /// Whether the scan only checks the limits, and so need not keep the corners.
    is_only_counting: bool,
    /// Whether a face has named an element that comes after it. `tobj` could not find that at the end of a part.
    has_forward_reference: bool,
}

impl ObjScanner {
    fn new() -> Self {
        let mut scanner = Self::default();
        scanner.notes.materials.push(String::new());
        scanner
    }

    /// Scans the text as the chunks are taken. They hold its vertices and faces, up to the first failure.
    fn geometry_chunks(
        &mut self,
        text: &str,
        mut repairer: Option<&mut ObjRepairer>,
    ) -> impl Iterator<Item = String> + Send {
        let mut statements = statements(text);
        std::iter::from_fn(move || {
            while self.failure.is_none()
                && self.chunk.len() < CHUNK_BYTES
                && let Some(statement) = statements.next()
            {
                let scanned = match &mut repairer {
                    Some(repairer) => self.repair_and_scan(repairer, &statement),
                    None => self.scan(statement.line, &statement.text),
                };
                self.failure = scanned.err();
            }
            if self.chunk.is_empty() { None } else { Some(std::mem::take(&mut self.chunk)) }
        })
    }

    fn check_finished(&mut self) -> Result<(), ParseFailure> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None if self.triangle_count == 0 => Err(ParseFailure::Malformed),
            None => Ok(()),
        }
    }

    fn repair_and_scan(
        &mut self,
        repairer: &mut ObjRepairer,
        statement: &ObjStatement,
    ) -> Result<(), ParseFailure> {
        let line = statement.line;
        let repaired =
            repairer.repair(&statement.text).map_err(|cause| ParseFailure::Refused { line, cause })?;
        self.scan(line, repaired)?;
        if repairer.has_dropped_an_index {
            self.notes.bad_index_line.get_or_insert(line);
        }
        Ok(())
    }

    fn scan(&mut self, line: usize, statement: &str) -> Result<(), ParseFailure> {
        let (keyword, arguments) = split_keyword(statement);
        match keyword {
            "v" => {
                self.check_vertex(arguments)?;
                self.elements.positions.is_used.push(false);
                self.pass_on(statement);
            }
            "vt" => {
                self.elements.uvs.is_used.push(false);
                self.pass_on(statement);
            }
            "vn" => {
                self.elements.normals.is_used.push(false);
                self.pass_on(statement);
            }
            "f" => {
                self.scan_face(line, arguments)?;
                self.end_part_if_full();
            }
            "fo" => return Err(ParseFailure::Malformed),
            "s" => self.set_smoothing_group(arguments),
            "usemtl" => self.set_material(arguments),
            "mtllib" => self.notes.libraries.push(arguments.into()),
            "surf" | "curv" => self.notes.free_form_line = self.notes.free_form_line.or(Some(line)),
            _ => {}
        }
        Ok(())
    }

    fn pass_on(&mut self, statement: &str) {
        self.chunk.push_str(statement);
        self.chunk.push('\n');
    }

    /// `tobj` starts a new mesh at each `o` statement.
    fn end_part_if_full(&mut self) {
        if self.triangle_count - self.part_start >= PART_TRIANGLES && !self.has_forward_reference {
            self.pass_on("o");
            self.part_start = self.triangle_count;
        }
    }

    /// `tobj` would divide by a fourth number, and give the colours of some vertices to others.
    fn check_vertex(&mut self, arguments: &str) -> Result<(), ParseFailure> {
        let has_colour = match arguments.split_ascii_whitespace().count() {
            3 => false,
            6 => true,
            _ => return Err(ParseFailure::Malformed),
        };
        let is_like_the_first = has_colour == *self.has_colours.get_or_insert(has_colour);
        if !is_like_the_first || arguments.contains(',') {
            return Err(ParseFailure::Malformed);
        }
        Ok(())
    }

    fn scan_face(&mut self, line: usize, arguments: &str) -> Result<(), ParseFailure> {
        let mut style = FaceStyle { has_uvs: true, has_normals: true, ..self.style };
        let mut corner_count = 0;
        self.chunk.push('f');
        for corner in arguments.split_ascii_whitespace() {
            self.scan_corner(corner, &mut style)?;
            corner_count += 1;
        }
        self.chunk.push('\n');

        if corner_count < 3 {
            return Err(ParseFailure::Malformed);
        }
        if corner_count > MAX_CORNERS {
            let cause = format!("a face has {corner_count} corners; the limit is {MAX_CORNERS}");
            return Err(ParseFailure::Refused { line, cause });
        }
        self.triangle_count += corner_count - 2;
        if self.triangle_count > MAX_TRIANGLES {
            let cause = format!("there are over {MAX_TRIANGLES} triangles, which is the limit");
            return Err(ParseFailure::Refused { line, cause });
        }

        match self.notes.face_runs.last_mut() {
            Some(run) if run.style == style => run.face_count += 1,
            _ => self.notes.face_runs.push(FaceRun { style, face_count: 1 }),
        }
        Ok(())
    }

    /// Notes a corner such as `1/2/3`, and takes from the face's `style` whatever the corner lacks.
    #[inline]
    fn scan_corner(&mut self, corner: &str, style: &mut FaceStyle) -> Result<(), ParseFailure> {
        let ObjElements { positions, uvs, normals } = &mut self.elements;
        let mut numbers = corner.as_bytes().splitn(3, |&byte| byte == b'/');
        let position_number = numbers.next().unwrap_or_default();
        let position = element_index(position_number, positions)?.ok_or(ParseFailure::Malformed)?;
        let uv = element_index(numbers.next().unwrap_or_default(), uvs)?;
        let normal = element_index(numbers.next().unwrap_or_default(), normals)?;
        style.has_uvs &= uv.is_some();
        style.has_normals &= normal.is_some();
        if self.is_only_counting {
            return Ok(());
        }

        self.has_forward_reference |=
            positions.is_ahead(Some(position)) || uvs.is_ahead(uv) || normals.is_ahead(normal);
        positions.add_corner(Some(position));
        let has_new_uv = uvs.add_corner(uv);
        let has_new_normal = normals.add_corner(normal);

        // Only the first use of a `vt` or `vn` is read back. To leave out the others saves `tobj` a third of its work.
        let length = if has_new_uv || has_new_normal { corner.len() } else { position_number.len() };
        self.chunk.push(' ');
        self.chunk.push_str(&corner[..length]);
        Ok(())
    }

    /// A group is a number, `on` or `off`.
    fn set_smoothing_group(&mut self, group: &str) {
        let by_word = if group.eq_ignore_ascii_case("on") { SMOOTH_GROUP } else { FLAT_GROUP };
        self.style.smoothing_group = group.parse().unwrap_or(by_word);
        self.notes.has_smoothing_groups = true;
    }

    fn set_material(&mut self, name: &str) {
        if name.is_empty() {
            self.style.material = NO_MATERIAL;
            return;
        }
        let unused_index = self.notes.materials.len() as u32;
        self.style.material = *self.index_of_material.entry(name.into()).or_insert(unused_index);
        if self.style.material == unused_index {
            self.notes.materials.push(name.into());
        }
    }
}

/// The index from 0 of the element that one number of a corner names. Some exporters write 0 for none. A negative
/// number counts back from the latest of the `elements`.
#[inline]
fn element_index(number: &[u8], elements: &ElementUses) -> Result<Option<u32>, ParseFailure> {
    let (is_relative, digits) = match number {
        [b'-', digits @ ..] => (true, digits),
        digits => (false, digits),
    };
    if digits.len() > MAX_INDEX_DIGITS || !digits.iter().all(u8::is_ascii_digit) {
        return Err(ParseFailure::Malformed);
    }
    let magnitude = digits.iter().fold(0, |value, digit| 10 * value + u32::from(digit - b'0'));
    if magnitude == 0 {
        Ok(None)
    } else if is_relative {
        let count = elements.is_used.len() as u32;
        count.checked_sub(magnitude).map(Some).ok_or(ParseFailure::Malformed)
    } else {
        Ok(Some(magnitude - 1))
    }
}
