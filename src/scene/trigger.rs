//! Triggers: "when the walker does this, here, then do that".
//!
//! A [`Trigger`] joins an [`Activation`], such as a press, at a [`Site`], such as a line, to an [`Action`], such as
//! opening a door. A WAD's line specials, and a text scene's switches, teleporters and `on` keys, all become triggers.
//!
//! `play/triggers.rs` sets them off, and its header says how to add a new kind.

use super::action::Action;
use super::mover::MoverKey;
use crate::map::{TextureIndex, WallNumber};

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub activation: Activation,
    /// Whether it can be set off more than once.
    pub repeats: bool,
    pub action: Action,
    pub targets: Targets,
}

/// What the walker must do to set off a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Walk over a line.
    Cross,
    /// Walk into a sector.
    Enter,
    /// Press a wall, a mover or the front of a line, from within reach.
    Press,
    /// Shoot a line. There are no guns here, so a press does that from any distance.
    Shoot,
    /// Be near a mover.
    Approach,
    /// Stand on a mover, or wait near its far end.
    Board,
}

/// Where a trigger is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// A line of the plan, at any height.
    Line(usize),
    /// A wall that can be seen, which is known by its first side.
    Wall(WallNumber),
    Sector(usize),
    /// A mover, wherever it has got to.
    Mover(MoverKey),
}

/// What a trigger's action works on.
#[derive(Clone, Debug, PartialEq)]
pub enum Targets {
    /// The walker, who is teleported or leaves the map.
    Walker,
    /// The sector behind the trigger's line, as with Doom's manual doors.
    SectorBehind,
    /// The sectors that have this tag.
    Tagged(u32),
    Movers(Vec<MoverKey>),
}

/// Some walls that show one set of textures when they are off, and another when they are on.
#[derive(Clone, Debug)]
pub struct WallSwitch {
    pub faces: Vec<SwitchFace>,
    pub on_while: OnWhile,
    /// Whether it shows the textures for on at present.
    pub is_on: bool,
}

/// When a switch is on.
#[derive(Clone, Copy, Debug)]
pub enum OnWhile {
    /// Until this tic, which a press puts off.
    Before(u64),
    /// While this mover is at its far end, or on its way there.
    Outbound(MoverKey),
}

/// One side of a line that is part of a switch.
#[derive(Clone, Copy, Debug)]
pub struct SwitchFace {
    pub wall: WallNumber,
    pub off: SwitchTextures,
    pub on: SwitchTextures,
}

/// The textures that a switch puts on a side. A part that has `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SwitchTextures {
    pub upper: Option<TextureIndex>,
    pub middle: Option<TextureIndex>,
    pub lower: Option<TextureIndex>,
}
