//! A map as any of the three formats stores it: by numbers and names that are not yet checked.

use std::collections::BTreeSet;

use super::archive::Name;
use crate::math::{Angle, Fixed, Point};

pub const BLOCKING: u16 = 1;
pub const TWO_SIDED: u16 = 4;
pub const UPPER_UNPEGGED: u16 = 8;
pub const LOWER_UNPEGGED: u16 = 16;

/// The most lines, sides, vertices, sectors or things: a hundred times Freedoom's largest map.
pub const MAX_RECORDS: usize = 2_000_000;

#[derive(Default)]
pub struct Level {
    pub vertices: Vec<Point>,
    pub lines: Vec<Line>,
    pub sides: Vec<Side>,
    pub sectors: Vec<Sector>,
    pub things: Vec<Thing>,
    /// Features of the map that are not drawn or acted on.
    pub ignored: BTreeSet<&'static str>,
}

#[derive(Default)]
pub struct Line {
    pub vertices: [usize; 2],
    pub sides: [Option<usize>; 2],
    pub flags: u16,
    /// In Doom's numbering.
    pub special: u16,
    pub tag: u32,
}

#[derive(Default)]
pub struct Side {
    pub offset: Point,
    pub upper: Name,
    pub lower: Name,
    pub middle: Name,
    pub sector: usize,
}

#[derive(Default)]
pub struct Sector {
    pub floor: Fixed,
    pub ceiling: Fixed,
    pub floor_flat: Name,
    pub ceiling_flat: Name,
    pub light: i32,
    /// In Doom's numbering.
    pub special: u16,
    pub tag: u32,
}

#[derive(Default)]
pub struct Thing {
    pub position: Point,
    pub facing: Angle,
    pub kind: u16,
    /// Whether a single player on Ultra-Violence meets it.
    pub appears: bool,
}

/// How [`Level::ignored`] names them.
pub const HEXEN_ACTIONS: &str = "line actions in Hexen's numbering (doors and lifts stay still)";
