//! A map as read from the Doom, Hexen or UDMF format. Its indices and names have not been validated yet.

use std::collections::HashMap;

use glam::{DVec2, DVec4};

use crate::map::{FlatStyle, MiddleFit, WallStyle};
use crate::math::{Angle, Fixed, Point};
use crate::palette::{Opacity, Rgb};
use crate::scene::GameKeys;
use crate::scene::trigger::Activation;

// The flags of a line. The first four have the values that the binary formats give them.
pub const BLOCKING: u16 = 1;
pub const TWO_SIDED: u16 = 4;
pub const UPPER_UNPEGGED: u16 = 8;
pub const LOWER_UNPEGGED: u16 = 16;
/// Its middle texture is solid.
pub const SOLID_TEXTURE: u16 = 0x100;
/// A press that sets it off goes on to the lines beyond.
pub const PASSES_PRESS_ON: u16 = 0x200;
/// Nothing sets it off from behind.
pub const FRONT_ONLY: u16 = 0x400;
/// In Hexen's numbering, it can be set off more than once.
pub const REPEATS: u16 = 0x800;

/// The limit on each of lines, sides, vertices, sectors and things: 100 times Freedoom's largest map.
pub const MAX_RECORDS: usize = 2_000_000;

/// What the types of a map's lines and sectors mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// Doom's, with the additions of Boom and MBF.
    #[default]
    Doom,
    /// Hexen's, with the additions of ZDoom.
    Hexen,
    /// The numbering of another game.
    Unknown,
}

#[derive(Debug, Default)]
pub struct Level {
    pub numbering: Numbering,
    /// Whether the map says that it is for ZDoom, whose light levels count in steps of 4.
    pub has_fine_light: bool,
    pub vertices: Vec<Point>,
    /// By vertex, the heights that the floor and the ceiling have there.
    pub vertex_heights: HashMap<usize, [Option<f64>; 2]>,
    pub lines: Vec<LineRecord>,
    pub sides: Vec<SideRecord>,
    pub sectors: Vec<SectorRecord>,
    pub things: Vec<ThingRecord>,
}

#[derive(Debug, Default)]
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
    /// Any further numbers of that kind.
    pub more_ids: Vec<i32>,
    /// In Hexen's numbering, the ways to set the line off.
    pub activations: Vec<Activation>,
    pub opacity: Opacity,
    pub middle_fit: MiddleFit,
    pub keys: Option<GameKeys>,
}

impl LineRecord {
    pub fn has_flag(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

#[derive(Debug, Default)]
pub struct SideRecord {
    /// The texture offset, in texels.
    pub offset: Point,
    /// The names of its upper, middle and lower texture.
    pub textures: [String; 3],
    /// The styles of the same parts, with their offsets in texels. `None` is plain.
    pub styles: Option<Box<[WallStyle; 3]>>,
    pub middle_fit: MiddleFit,
    /// How fast the same parts scroll to the left and upwards, in texels per tic. `None` if none does.
    pub scrolling: Option<Box<[DVec2; 3]>>,
    pub has_no_fake_contrast: bool,
    pub sector: usize,
}

/// Each pair is for the floor and then the ceiling.
#[derive(Debug, Default)]
pub struct SectorRecord {
    pub heights: [Fixed; 2],
    pub flats: [String; 2],
    pub styles: [Option<Box<FlatStyle>>; 2],
    /// The `(a, b, c, d)` of `a x + b y + c z + d = 0`.
    pub planes: [Option<DVec4>; 2],
    pub light: i32,
    pub tint: Option<Rgb>,
    pub fog: Option<Rgb>,
    /// A factor on gravity, if that is not 1.
    pub gravity: Option<f32>,
    /// The sector type.
    pub special: u16,
    pub tags: Vec<u32>,
    pub keys: Option<GameKeys>,
}

#[derive(Debug, Default)]
pub struct ThingRecord {
    pub position: Point,
    /// Its distance above the floor, or below the ceiling if it hangs.
    pub height: f32,
    pub facing: Angle,
    /// The same angle as the map gives it. For the things of a polyobject, it is the number of that.
    pub angle_number: i32,
    pub kind: u16,
    /// The number by which lines refer to it. 0 is none.
    pub id: i32,
    /// What these mean depends on its kind.
    pub args: [i32; 5],
    pub scale: Option<f32>,
    pub opacity: Opacity,
    /// Whether it appears in a single-player game on Ultra-Violence.
    pub appears: bool,
    pub keys: Option<GameKeys>,
}

/// The opacity of a thing that has Strife's two flags.
pub fn alpha_by_flags(is_translucent: bool, is_invisible: bool) -> f32 {
    if is_invisible {
        0.0
    } else if is_translucent {
        0.25
    } else {
        1.0
    }
}

/// A scale of 0 means 1. Any other is kept between 1/64 and 64, with its sign.
pub fn valid_scale(scale: f64) -> f64 {
    if scale == 0.0 { 1.0 } else { scale.abs().clamp(1.0 / 64.0, 64.0).copysign(scale) }
}
