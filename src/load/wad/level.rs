//! A map as read from the Doom, Hexen or UDMF format. Its indices and names have not been validated yet.

use std::collections::HashMap;

use glam::DVec4;

use crate::map::{FlatStyle, MiddleFit, WallStyle};
use crate::math::{Angle, Fixed, Point};
use crate::palette::{Opacity, Rgb};
use crate::scene::trigger::Activation;

pub const BLOCKING: u16 = 1;
pub const TWO_SIDED: u16 = 4;
pub const UPPER_UNPEGGED: u16 = 8;
pub const LOWER_UNPEGGED: u16 = 16;

/// The limit on each of lines, sides, vertices, sectors and things: 100 times Freedoom's largest map.
pub const MAX_RECORDS: usize = 2_000_000;

/// What the types of a map's lines and sectors mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Numbering {
    /// Doom's, with the additions of Boom and MBF.
    #[default]
    Doom,
    /// Hexen's, with the additions of ZDoom.
    Hexen,
    /// The numbering of another game.
    Unknown,
}

#[derive(Default)]
pub struct Level {
    pub numbering: Numbering,
    pub vertices: Vec<Point>,
    /// By vertex, the heights that the floor and the ceiling have there.
    pub vertex_heights: HashMap<usize, [Option<f64>; 2]>,
    pub lines: Vec<LineRecord>,
    pub sides: Vec<SideRecord>,
    pub sectors: Vec<SectorRecord>,
    pub things: Vec<ThingRecord>,
}

#[derive(Default)]
pub struct LineRecord {
    pub vertices: [usize; 2],
    pub sides: [Option<usize>; 2],
    pub flags: u16,
    /// The line type.
    pub special: u16,
    /// The arguments of the special. In Doom's numbering the first is the tag, and the others are 0.
    pub args: [i32; 5],
    /// The number by which other lines refer to it. 0 is none.
    pub id: i32,
    /// In Hexen's numbering, what sets the line off, and whether it repeats.
    pub activation: Option<(Activation, bool)>,
    pub opacity: Opacity,
    pub middle_fit: MiddleFit,
}

pub struct SideRecord {
    /// The texture offset, in texels.
    pub offset: Point,
    /// The names of its upper, middle and lower texture.
    pub textures: [String; 3],
    /// The styles of the same parts, with their offsets in texels. `None` is plain.
    pub styles: Option<Box<[WallStyle; 3]>>,
    pub middle_fit: MiddleFit,
    pub sector: usize,
}

/// Each pair is for the floor and then the ceiling.
#[derive(Default)]
pub struct SectorRecord {
    pub heights: [Fixed; 2],
    pub flats: [String; 2],
    pub styles: [Option<Box<FlatStyle>>; 2],
    /// The `(a, b, c, d)` of `a x + b y + c z + d = 0`.
    pub planes: [Option<DVec4>; 2],
    pub light: i32,
    pub tint: Option<Rgb>,
    pub fog: Option<Rgb>,
    /// The sector type.
    pub special: u16,
    pub tags: Vec<u32>,
}

#[derive(Default)]
pub struct ThingRecord {
    pub position: Point,
    /// Its distance above the floor, or below the ceiling if it hangs.
    pub height: f32,
    pub facing: Angle,
    pub kind: u16,
    /// The number by which lines refer to it. 0 is none.
    pub id: i32,
    /// What these mean depends on its kind.
    pub args: [i32; 5],
    pub scale: Option<f32>,
    pub opacity: Opacity,
    /// Whether it appears in a single-player game on Ultra-Violence.
    pub appears: bool,
}

/// A scale of 0 means 1. Any other is kept between 1/64 and 64, with its sign.
pub fn valid_scale(scale: f64) -> f64 {
    if scale == 0.0 { 1.0 } else { scale.abs().clamp(1.0 / 64.0, 64.0).copysign(scale) }
}
