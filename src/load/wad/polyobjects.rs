//! Hexen's polyobjects.
//!
//! A mapper draws a polyobject in a room that nobody sees, with a thing beside it that is its **anchor**. When the map
//! starts, the polyobject is moved so that its anchor lands on a second thing, its **start spot**, and it turns about that.
//! A special on one of its lines says which lines belong to it. All three give the polyobject's number.
//!
//! A map keeps its moving lines after its fixed ones, so [`Polyobjects::gather`] sorts the level's lines first. They
//! are built where they were drawn, like any others, and then [`Polyobjects::place`] moves them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::index::Index;
use super::left_out::LeftOut;
use super::level::{Level, LineRecord, Numbering};
use super::types::Special;
use crate::load::bytes::Cause;
use crate::map::{MapData, MiddleFit, Polyobject, SURROUNDING_SECTOR, WallNumber};
use crate::math::Point;
use crate::scene::action::{Action, PolyobjectPath};
use crate::scene::script::{Script, TICS_PER_SECOND};

const MAX_POLYOBJECTS: usize = 4096;
/// The limit on the lines of all polyobjects together.
const MAX_LINES: usize = 65_536;

/// The special of a line that belongs to a polyobject, along with all that are joined to it.
const START_LINE: u16 = 1;
/// The special of a line that belongs to a polyobject by itself.
const EXPLICIT_LINE: u16 = 5;

/// The polyobjects of a level, in order of their numbers.
#[derive(Default)]
pub struct Polyobjects(Vec<PolyobjectRecord>);

struct PolyobjectRecord {
    number: i32,
    /// The number of the polyobject that mirrors its moves. 0 is none.
    mirror: i32,
    lines: Range<usize>,
    anchor: DVec2,
    start_spot: DVec2,
}

/// All that has one polyobject's number. A faulty map may lack any of it.
#[derive(Default)]
struct PolyobjectParts {
    anchor: Option<Point>,
    start_spot: Option<Point>,
    start_line: Option<usize>,
    explicit_lines: Vec<usize>,
}

impl Polyobjects {
    /// Takes the things of polyobjects out of a level, and puts their lines last. One that lacks a part is left out.
    pub fn gather(level: &mut Level, left_out: &mut LeftOut) -> Result<Self, Cause> {
        if level.numbering != Numbering::Hexen {
            return Ok(Self::default());
        }
        let mut parts_by_number = take_things(level);
        if parts_by_number.is_empty() {
            return Ok(Self::default());
        }
        if parts_by_number.len() > MAX_POLYOBJECTS {
            return Err(format!("the map is past the limit of {MAX_POLYOBJECTS} polyobjects"));
        }
        find_marked_lines(level, &mut parts_by_number);

        let mut free_lines = FreeLines::new(level);
        let first_moving_line = level.lines.len();
        let mut records = Vec::new();
        for (number, parts) in parts_by_number {
            match gather_one(level, number, parts, &mut free_lines) {
                Some(record) => records.push(record),
                None => left_out.add("polyobjects", number),
            }
            if level.lines.len() - first_moving_line > MAX_LINES {
                return Err(format!("its polyobjects are past the limit of {MAX_LINES} lines"));
            }
        }
        Ok(Self(records))
    }

    /// The index in the map of the polyobject that has a number.
    pub fn index_of(&self, number: i32) -> Option<usize> {
        self.0.binary_search_by_key(&number, |record| record.number).ok()
    }

    /// Whether a line of the level belongs to a polyobject.
    pub fn have_line(&self, line: usize) -> bool {
        self.0.first().is_some_and(|first| line >= first.lines.start)
    }

    /// Moves each polyobject to its start spot.
    pub fn place(&self, index: &Index, data: &mut MapData, script: &mut Script, left_out: &mut LeftOut) {
        for record in &self.0 {
            let offset = record.start_spot - record.anchor;
            for line in record.lines.clone() {
                place_line(line, offset, data, left_out);
            }
            data.polyobjects.push(Polyobject::new(&data.lines, record.lines.clone(), record.start_spot));

            let mirror = if record.mirror == 0 { None } else { self.index_of(record.mirror) };
            script.mirror_polyobjects.push(mirror);
        }
        script.top_speed = top_speed(index, data);
    }
}

/// Moves a line by an `offset`. From then on, its sides face whichever sector it stands in. They keep their fake contrast,
/// and a see-through texture keeps its height.
fn place_line(number: usize, offset: DVec2, data: &mut MapData, left_out: &mut LeftOut) {
    let pegged_heights = WallNumber::both_sides(number).map(|wall| data.pegged_heights(wall));
    let line = &mut data.lines[number];
    line.ends = line.ends.map(|end| Point::nearest(end.to_dvec2() + offset));
    let contrast = line.fake_contrast();
    for (side, heights) in line.sides.iter_mut().zip(pegged_heights) {
        let Some(side) = side else { continue };
        side.sector = SURROUNDING_SECTOR;
        side.contrast.get_or_insert(contrast);
        side.anchor = heights.map(|heights| heights.start);
        side.middle_fit = side.middle_fit.max(MiddleFit::Clipped);
        // With one sector on both sides, there is no step for these to cover.
        if line.is_portal && side.upper.or(side.lower).is_some() {
            left_out.add("textures", "upper and lower, on polyobjects");
        }
    }
}

/// Removes the anchors and the start spots from a level's things, and returns them by their numbers.
fn take_things(level: &mut Level) -> BTreeMap<i32, PolyobjectParts> {
    // The start spots follow the anchor's type. They differ in how the polyobject crushes.
    const ZDOOM_ANCHOR: u16 = 9300;
    const HEXEN_ANCHOR: u16 = 3000;

    // The types of Hexen's own start spots are monsters in Doom, which has no use for the type of its anchor.
    let has_hexen_types = level.things.iter().any(|thing| thing.kind == HEXEN_ANCHOR);
    let mut parts_by_number: BTreeMap<i32, PolyobjectParts> = BTreeMap::new();
    level.things.retain(|thing| {
        let is_anchor = matches!(thing.kind, ZDOOM_ANCHOR | HEXEN_ANCHOR);
        let is_start_spot =
            matches!(thing.kind, 9301..=9303) || (has_hexen_types && matches!(thing.kind, 3001 | 3002));
        if is_anchor {
            parts_by_number.entry(thing.angle_number).or_default().anchor = Some(thing.position);
        } else if is_start_spot {
            parts_by_number.entry(thing.angle_number).or_default().start_spot = Some(thing.position);
        }
        !is_anchor && !is_start_spot
    });
    parts_by_number
}

/// Finds the lines whose specials name the polyobjects.
fn find_marked_lines(level: &Level, parts_by_number: &mut BTreeMap<i32, PolyobjectParts>) {
    for (line, record) in level.lines.iter().enumerate() {
        let Some(parts) = parts_by_number.get_mut(&record.args[0]) else { continue };
        if record.special == START_LINE {
            parts.start_line.get_or_insert(line);
        } else if record.special == EXPLICIT_LINE {
            parts.explicit_lines.push(line);
        }
    }
}

/// Moves the lines of one polyobject to the end of the level's. `None` if it has no lines, anchor or start spot.
fn gather_one(
    level: &mut Level,
    number: i32,
    parts: PolyobjectParts,
    free_lines: &mut FreeLines,
) -> Option<PolyobjectRecord> {
    let anchor = parts.anchor?.to_dvec2();
    let start_spot = parts.start_spot?.to_dvec2();
    let (mirror, lines) = match parts.start_line {
        Some(line) => (level.lines[line].args[1], free_lines.take_joined(line)),
        None => {
            let &first_line = parts.explicit_lines.first()?;
            let mut lines = parts.explicit_lines;
            lines.retain(|&line| free_lines.take(line).is_some());
            (level.lines[first_line].args[2], lines)
        }
    };
    if lines.is_empty() {
        return None;
    }

    let first_line = level.lines.len();
    for line in lines {
        // A line of no length takes its place, so that all the others keep their indices.
        let vertices = [level.lines[line].vertices[0]; 2];
        let mut record =
            std::mem::replace(&mut level.lines[line], LineRecord { vertices, ..LineRecord::default() });
        if matches!(record.special, START_LINE | EXPLICIT_LINE) {
            record.special = 0;
        }
        level.lines.push(record);
    }
    Some(PolyobjectRecord { number, mirror, lines: first_line..level.lines.len(), anchor, start_spot })
}

/// The lines that belong to no polyobject yet.
struct FreeLines {
    /// The ends of each line, on the lattice. `None` once it has been taken, or if a vertex is missing.
    ends: Vec<Option<[I64Vec2; 2]>>,
    /// The lines that have a side which starts at each point.
    leaving: HashMap<I64Vec2, Vec<usize>>,
}

impl FreeLines {
    fn new(level: &Level) -> Self {
        let mut free_lines = Self { ends: Vec::new(), leaving: HashMap::new() };
        for (line, record) in level.lines.iter().enumerate() {
            let [Some(from), Some(to)] = record.vertices.map(|vertex| level.vertices.get(vertex)) else {
                free_lines.ends.push(None);
                continue;
            };
            let ends = [from.on_lattice(), to.on_lattice()];
            free_lines.ends.push(Some(ends));
            for (start, side) in ends.into_iter().zip(record.sides) {
                if side.is_some() {
                    free_lines.leaving.entry(start).or_default().push(line);
                }
            }
        }
        free_lines
    }

    /// Takes a line if it is free, and returns its ends.
    fn take(&mut self, line: usize) -> Option<[I64Vec2; 2]> {
        self.ends[line].take()
    }

    /// Takes a line, and all those that can be reached from it by following sides from start to end.
    fn take_joined(&mut self, first_line: usize) -> Vec<usize> {
        let mut taken = Vec::new();
        let mut pending = vec![first_line];
        while let Some(line) = pending.pop() {
            let Some(ends) = self.take(line) else { continue };
            taken.push(line);
            for end in ends {
                pending.extend(self.leaving.remove(&end).unwrap_or_default());
            }
        }
        taken
    }
}

/// A bound on the speed of any point of a polyobject, in map units per second.
fn top_speed(index: &Index, data: &MapData) -> f32 {
    let radius = data.polyobjects.iter().map(Polyobject::radius).fold(0.0, f64::max) as f32;
    let mut units_per_tic: f32 = 0.0;
    for (_, special) in index.specials() {
        let Special::ActOnPolyobject(Action::MovePolyobject(movement), _) = special else { continue };
        let speed: f32 = movement.speed.to_num();
        units_per_tic = units_per_tic.max(match movement.path {
            PolyobjectPath::Turn(_) | PolyobjectPath::Spin { .. } => speed.to_radians() * radius,
            PolyobjectPath::Slide(_) | PolyobjectPath::SlideTo(_) => speed,
        });
    }
    units_per_tic * TICS_PER_SECOND
}
