//! What the types of lines mean. Each numbering has a table that turns a line into one [`Special`].

mod boom;
mod doom;
mod hexen;
mod moves;
mod polyobjects;
mod special;

use std::collections::HashMap;

pub use special::{Arrival, Destination, Meaning, Special};

use super::level::{Level, LineRecord, Numbering};
use special::LineShape;

/// The meaning of each line of a map. It is `None` for a type that is not supported.
pub fn of_lines(level: &Level) -> Vec<Option<Meaning>> {
    let table: HashMap<u16, Meaning> = doom::table().into_iter().collect();
    level.lines.iter().map(|line| meaning(level, &table, line)).collect()
}

fn meaning(level: &Level, table: &HashMap<u16, Meaning>, line: &LineRecord) -> Option<Meaning> {
    if line.special == 0 {
        return Some((Special::Nothing, None));
    }
    let shape = shape_of(level, line);
    match level.numbering {
        Numbering::Doom => doom::meaning(table, line).or_else(|| boom::meaning(line, shape)),
        Numbering::Hexen => Some((hexen::special(line, shape)?, None)),
        Numbering::Unknown => None,
    }
}

/// Whether a line's type is supported, but for some part of what it does.
pub fn is_partly_left_out(numbering: Numbering, line: &LineRecord) -> bool {
    match numbering {
        Numbering::Doom => boom::is_partly_left_out(line),
        Numbering::Hexen => hexen::is_partly_left_out(line),
        Numbering::Unknown => false,
    }
}

/// The line's indices have not been checked yet, so a vertex or a side that is missing counts as zeros.
fn shape_of(level: &Level, line: &LineRecord) -> LineShape {
    let [from, to] = line.vertices.map(|vertex| level.vertices.get(vertex).copied().unwrap_or_default());
    let front = line.sides[0].and_then(|side| level.sides.get(side));
    let offset = front.map(|side| side.offset).unwrap_or_default();
    LineShape { along: to.to_dvec2() - from.to_dvec2(), offset: offset.to_dvec2() }
}
