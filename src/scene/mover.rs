//! Doors, lifts and moving walls. This is only data, and `play/movers.rs` acts on it.

use glam::{DVec2, I64Vec2};

use crate::map::{FlatTexture, Sector};
use crate::math::Fixed;

/// Something that travels between two ends. It moves a floor or a ceiling, a polyobject, or both together.
///
/// A door is a ceiling that moves, and a lift is a floor.
#[derive(Clone, Debug)]
pub struct Mover {
    pub plane: Option<PlaneMotion>,
    pub polyobject: Option<PolyobjectMotion>,
    pub easing: Easing,
    pub control: Control,
    pub state: State,
}

#[derive(Clone, Debug)]
pub struct PlaneMotion {
    pub sector: usize,
    pub part: Part,
    /// Its height at the home end, and at the far end.
    pub ends: [Fixed; 2],
    /// Other sectors that share this floor, and so move with it.
    pub followers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Floor,
    Ceiling,
    /// The floor, with the ceiling at a constant height over it, as in Boom's elevators.
    Both,
}

impl Part {
    /// The height and the flat of this part of a sector. For both parts, they are the floor's.
    pub fn of(self, sector: &mut Sector) -> (&mut Fixed, &mut FlatTexture) {
        if self == Self::Ceiling {
            (&mut sector.ceiling, &mut sector.ceiling_flat)
        } else {
            (&mut sector.floor, &mut sector.floor_flat)
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PolyobjectMotion {
    pub index: usize,
    /// Its translation at the far end, in map units.
    pub slide: DVec2,
    /// Its rotation at the far end, in degrees.
    pub swing: f32,
    /// A rotation that never stops, in degrees per second.
    pub spin: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Easing {
    /// A constant speed, in map units per tic, as in Doom.
    Linear { speed: Fixed },
    /// Smoothstep easing, which takes `seconds` each way.
    Smooth { seconds: f32 },
}

/// What starts and stops a mover.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    /// A line of a WAD has started it. It is removed when it has finished.
    Line { then: Then, flat_on_arrival: Option<FlatTexture> },
    /// It is part of a text scene, and starts by itself.
    Scene(Automatic),
}

/// What a mover does at its far end. Waits are in tics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    Stay,
    ReturnAfter(u16),
    ShuttleAfter(u16),
}

#[derive(Clone, Copy, Debug)]
pub struct Automatic {
    pub cue: Cue,
    /// The seconds that it rests at each end.
    pub wait: f32,
    /// Whether it stays open while the player is near, as a door or a pillar does. Otherwise it is a lift or a
    /// platform.
    pub stays_open: bool,
    /// Its bounding box at the home end, on the lattice.
    pub home: [I64Vec2; 2],
}

/// What starts a mover of a text scene: the `on` key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cue {
    Near,
    Press,
    Always,
    /// Only a switch or a program starts it.
    Switch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// Whether it is going to the far end, or is there.
    pub is_outbound: bool,
    /// From 0 at the home end to 1 at the far end. Linear easing steps the height itself, and does not use this.
    pub progress: f32,
    /// The time left before it may start again: in tics for [`Control::Line`], and otherwise in seconds.
    pub rest: f32,
    /// Whether its last step reached the end.
    pub has_arrived: bool,
    /// Whether it reaches the end in one step.
    pub is_instant: bool,
    pub is_halted: bool,
    /// How far it has spun, in degrees.
    pub spun: f64,
    /// Whether the player blocked it. It then goes all the way back and waits, even if the player is near.
    pub is_backing_off: bool,
    /// The degrees that it has left to spin backwards, after the player blocked it.
    pub spin_back: f32,
    /// The seconds for which the player has touched it while it was held open.
    pub touched: f32,
}

impl Mover {
    /// Whether it moves `part` back and forth for ever, as Doom's crushers and perpetual lifts do.
    pub fn shuttles(&self, part: Part) -> bool {
        matches!(self.control, Control::Line { then: Then::ShuttleAfter(_), .. })
            && self.plane.as_ref().is_some_and(|plane| plane.part == part)
    }

    /// Whether it comes back from its far end.
    pub fn returns(&self) -> bool {
        !matches!(self.control, Control::Line { then: Then::Stay, .. })
    }

    pub fn reverse(&mut self) {
        (self.state.is_outbound, self.state.is_instant) = (!self.state.is_outbound, false);
    }
}
