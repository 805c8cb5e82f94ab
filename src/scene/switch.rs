//! Switches: walls whose textures show whether they have been pressed. `play/switches.rs` turns them on and off.

use super::mover::MoverKey;
use crate::map::{TextureIndex, WallNumber};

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
