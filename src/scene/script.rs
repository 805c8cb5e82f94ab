//! A map's triggers, movers and animations. This is only data, and `play` acts on it.

use std::collections::BTreeMap;

use glam::Vec2;

use super::animation::{Flame, Passenger, Pattern};
use super::mover::{Mover, Part, Then};
use crate::map::{Line, MapData, TextureId, WallId};
use crate::math::{Angle, Fixed, Point};

/// Doom's unit of time. Textures, sprites and lights change on whole tics, while floors and doors move smoothly.
pub const TICS_PER_SECOND: f32 = 35.0;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The line specials, by line index.
    pub triggers: BTreeMap<usize, Trigger>,
    /// The sectors that have each tag.
    pub tagged: BTreeMap<u32, Vec<usize>>,
    /// The portal lines around each sector.
    pub borders: Vec<Vec<usize>>,
    /// Maps each switch texture to that of its other state.
    pub switches: BTreeMap<TextureId, TextureId>,
    /// The switches of a text scene, by their walls.
    pub wall_switches: BTreeMap<WallId, WallSwitch>,
    /// The teleporters of a text scene, by sector: where each leads, and the direction to face there.
    pub teleporters: BTreeMap<usize, (Point, Option<Angle>)>,
    pub texture_cycles: Vec<TextureCycle>,
    /// Textures that scroll wherever they show, with their speed to the right and upwards in map units per second.
    pub scrolling_textures: Vec<(TextureId, Vec2)>,
    /// Lines whose front textures scroll, with their speed to the left and upwards in map units per tic.
    pub scrollers: Vec<(usize, Point)>,
    /// The maps that the normal exit and the secret exit lead to, where a WAD says so.
    pub next_maps: [Option<String>; 2],
    pub flickers: Vec<Flicker>,
    /// By sector index, since a sector has at most one mover. A text scene's pillars are numbered after its sectors.
    pub movers: BTreeMap<usize, Mover>,
    /// The sectors with a mover in which a program's bodies have stepped since the last frame, and the tallest in each.
    pub occupied: BTreeMap<usize, Fixed>,
    /// Pressed switches that will reset, each as the tic at which it does and its line.
    pub pressed: Vec<(u64, usize)>,
    /// By sector, how each of a WAD's doors opens.
    pub doors: BTreeMap<usize, Move>,
    /// The greatest speed of any point of a text scene's movers, in map units per second.
    pub top_speed: f32,
    pub passengers: Vec<Passenger>,
    /// By prop index.
    pub riders: BTreeMap<usize, super::animation::Support>,
    pub flames: Vec<Flame>,
    /// The time since the start, in tics.
    pub tics: f64,
}

impl Script {
    /// The time since the start.
    pub fn seconds(&self) -> f64 {
        self.tics / f64::from(TICS_PER_SECOND)
    }

    /// Fills in `borders`.
    pub fn index(&mut self, map: &MapData) {
        self.borders = vec![Vec::new(); map.sectors.len()];
        for (number, line) in map.lines.iter().enumerate().filter(|(_, line)| line.is_portal) {
            line.sides.iter().flatten().for_each(|side| self.borders[side.sector].push(number));
        }
    }

    /// The sectors next to a sector, once for each portal between them.
    pub fn neighbours<'a>(&'a self, lines: &'a [Line], sector: usize) -> impl Iterator<Item = usize> + 'a {
        let sides = self.borders[sector].iter().flat_map(|&line| lines[line].sides.iter().flatten());
        sides.map(|side| side.sector).filter(move |&other| other != sector)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trigger {
    pub by: By,
    pub repeats: bool,
    pub action: Action,
    /// The tag of the sectors that it acts on. `None` is the sector behind the line, as with Doom's manual doors.
    pub tag: Option<u32>,
}

/// How a trigger is activated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    Walking,
    /// Pressing its front.
    Switch,
    /// Doom's gun triggers. There are no guns here, so pressing activates them from a distance.
    Shooting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Move),
    /// Moves a chain of sectors that share a floor texture, each by one more step.
    Stairs {
        step: i16,
        speed: Fixed,
        ignores_texture: bool,
    },
    /// Lowers a pillar and raises the moat around it, both to the floor beyond.
    Donut,
    /// Pauses a crusher or a perpetual lift.
    Stop(Part),
    Light(LightGoal),
    Strobe,
    Teleport(Teleport),
    Exit {
        is_secret: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub part: Part,
    pub goal: Goal,
    /// An offset above the goal, in map units.
    pub plus: i16,
    /// In map units per tic.
    pub speed: Fixed,
    pub then: Then,
    pub restyle: Restyle,
    /// The direction of this line type, which does not depend on whether the goal is in fact above or below. If it is
    /// `None`, the plane moves whichever way the goal is.
    pub goes_up: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport {
    pub to: Point,
    /// The direction to face on arrival or, if it is silent, the angle to turn by.
    pub angle: Angle,
    /// Whether the player keeps moving, and keeps the same height over the floor.
    pub is_silent: bool,
    /// If the player arrives as far from `to` as it was from some point, that point.
    pub from: Option<Point>,
}

impl Teleport {
    pub fn facing(to: Point, angle: Angle) -> Self {
        Self { to, angle, is_silent: false, from: None }
    }
}

/// A target height, taken from the sector itself or from its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Zero,
    OwnFloor,
    OwnCeiling,
    /// The floor in front of the trigger.
    TriggersFloor,
    LowestFloor,
    HighestFloor,
    NextFloorUp,
    NextFloorDown,
    LowestCeiling,
    HighestCeiling,
    NextCeilingUp,
    NextCeilingDown,
    /// Up or down by the height of the shortest lower texture around a floor, or upper texture around a ceiling.
    ShortestTexture,
}

/// Where a moving floor gets a new texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restyle {
    Never,
    /// At once, from the sector in front of the trigger.
    FromTrigger,
    /// On arrival, from a neighbour at that height.
    FromNeighbour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightGoal {
    Level(u8),
    Brightest,
    Dimmest,
}

/// An animated texture.
#[derive(Clone, Debug)]
pub struct TextureCycle {
    pub frames: Vec<TextureId>,
    /// How long each frame shows.
    pub tics: f64,
}

/// A wall that works some movers when it is pressed.
#[derive(Clone, Debug)]
pub struct WallSwitch {
    /// Keys of [`Script::movers`]. There is at least one.
    pub movers: Vec<usize>,
    /// Its texture while the first mover is at home or returning, and its texture otherwise.
    pub textures: Option<[TextureId; 2]>,
    pub is_on: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Flicker {
    pub sector: usize,
    /// Flickers with the same seed are synchronised.
    pub seed: usize,
    pub pattern: Pattern,
    pub bright: u8,
    pub dim: u8,
}

impl Flicker {
    /// The light varies between `bright` and the dimmest neighbour's. A strobe with no dimmer neighbour goes down to 0.
    pub fn new(sector: usize, pattern: Pattern, bright: u8, dimmest_neighbour: Option<u8>) -> Self {
        let fallback = if matches!(pattern, Pattern::Strobe { .. }) { 0 } else { bright };
        let dim = dimmest_neighbour.filter(|&dim| dim < bright).unwrap_or(fallback);
        Self { sector, seed: sector, pattern, bright, dim }
    }
}
