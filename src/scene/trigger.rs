//! Triggers: "when the walker does this, here, then do that".
//!
//! A [`Trigger`] joins an [`Activation`], such as a press, at a [`Site`], such as a line, to an [`Action`], such as
//! opening a door. A WAD's line specials, and a text scene's switches, teleporters and `on` keys, all become triggers.
//! `play/triggers.rs` tells each site what the walker does there, and the triggers judge that by the rules in this file.
//!
//! # Adding a kind of trigger
//!
//! A new way to start a door, a lift or a moving wall goes in this file alone. For a door that opens when someone walks away:
//!
//! 1. Add `Leave` to [`Activation`], and say in [`Activation::is_met_by`] which [`WalkerEvent`] that is: a move from
//!    near the site to farther off.
//! 2. Add `Leave` to [`OnKey`], so that a scene can say `on = "leave"`. The compiler then asks you to pair it with an
//!    action in [`OnKey::triggers`].
//!
//! A new thing for a trigger to do is an [`Action`]. Add one, and the compiler leads to the `match` that performs it.

use serde::Deserialize;

use super::action::Action;
use super::mover::{Mover, MoverKey};
use crate::map::{Map, WallNumber};
use crate::math::Point;

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    /// Any one of these sets it off.
    pub activations: Vec<Activation>,
    /// Whether it can be set off more than once.
    pub repeats: bool,
    /// Whether nothing sets it off from behind its line.
    pub is_front_only: bool,
    /// Whether a press that sets it off goes on to the lines beyond.
    pub passes_press_on: bool,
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
    /// Press the back of a line, from within reach.
    PressFromBehind,
    /// Shoot a line. There are no guns here, so a press does that from any distance.
    Shoot,
    /// Be near a mover.
    Approach,
    /// Stand on a mover, or wait near its far end.
    Board,
}

impl Trigger {
    /// A trigger that repeats, and has one activation.
    pub fn new(activation: Activation, action: Action, targets: Targets) -> Self {
        let activations = vec![activation];
        Self { activations, repeats: true, is_front_only: false, passes_press_on: false, action, targets }
    }

    /// Whether an event at the trigger's `site` sets it off. If the site is a mover, `mover` is that mover.
    pub fn is_set_off_by(&self, event: WalkerEvent, site: Site, mover: Option<&Mover>, map: &Map) -> bool {
        if self.is_front_only && event.is_from_behind() {
            return false;
        }
        self.activations.iter().any(|activation| activation.is_met_by(event, site, mover, map))
    }
}

impl Activation {
    /// Whether an event at a site is what this activation waits for.
    fn is_met_by(self, event: WalkerEvent, site: Site, mover: Option<&Mover>, map: &Map) -> bool {
        match self {
            Self::Cross => matches!(event, WalkerEvent::Cross { .. }),
            Self::Enter => {
                let WalkerEvent::Move(walker_move) = event else { return false };
                walker_move.entered().map(Site::Sector) == Some(site)
            }
            Self::Press => {
                let WalkerEvent::Press { is_in_reach, is_from_behind } = event else { return false };
                is_in_reach && !is_from_behind
            }
            Self::PressFromBehind => {
                let WalkerEvent::Press { is_in_reach, is_from_behind } = event else { return false };
                is_in_reach && is_from_behind
            }
            Self::Shoot => matches!(event, WalkerEvent::Press { .. }),
            Self::Approach => {
                let WalkerEvent::Wait { place, .. } = event else { return false };
                mover.is_some_and(|mover| mover.is_near(map, place))
            }
            Self::Board => {
                let WalkerEvent::Wait { place, feet } = event else { return false };
                mover.is_some_and(|mover| mover.is_boarded_from(map, place, feet))
            }
        }
    }
}

/// What starts a door, a lift, a swing or a slide. These are the values of a scene's `on` key, in lower case.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnKey {
    Near,
    Press,
    Always,
    /// Only a switch or a program starts it.
    Switch,
}

impl OnKey {
    /// The triggers that the mover gets. A lift or a moving sector `carries_walker`, and a door or a pillar makes way.
    pub fn triggers(self, carries_walker: bool) -> &'static [(Activation, Action)] {
        match self {
            Self::Near if carries_walker => &[(Activation::Board, Action::Call)],
            Self::Near => &[(Activation::Approach, Action::HoldOpen)],
            Self::Press if carries_walker => &[(Activation::Press, Action::Toggle)],
            Self::Press => &[(Activation::Press, Action::Toggle), (Activation::Approach, Action::KeepOpen)],
            Self::Always | Self::Switch => &[],
        }
    }
}

/// Something that the walker does.
#[derive(Clone, Copy, Debug)]
pub enum WalkerEvent {
    /// It presses the use key. The wall, the mover and the lines that are ahead of it are told.
    Press { is_in_reach: bool, is_from_behind: bool },
    /// It walks for a substep. Every mover is told, and so are the sectors that it starts and ends in.
    Move(WalkerMove),
    /// It walks over a line, which is told.
    Cross { is_from_behind: bool },
    /// It is at `place`, with its `feet` at this height, whether it walks or flies. Every mover is told in each substep.
    Wait { place: Point, feet: f32 },
}

impl WalkerEvent {
    /// Whether it comes from behind the line that is told of it.
    fn is_from_behind(self) -> bool {
        match self {
            Self::Press { is_from_behind, .. } | Self::Cross { is_from_behind } => is_from_behind,
            Self::Move(_) | Self::Wait { .. } => false,
        }
    }
}

/// One substep of the walker's way over the plan.
#[derive(Clone, Copy, Debug)]
pub struct WalkerMove {
    pub from: Point,
    pub to: Point,
    /// The sectors that it was in at the start and at the end.
    pub from_sector: Option<usize>,
    pub to_sector: Option<usize>,
    /// Whether it went through a linked portal, and so did not pass what lies between `from` and `to`.
    pub is_through_link: bool,
}

impl WalkerMove {
    /// The sector that the walker has come into, if that is not the one that it was in.
    pub fn entered(&self) -> Option<usize> {
        if self.to_sector == self.from_sector { None } else { self.to_sector }
    }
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
    /// The polyobject with this index, and those that mirror it.
    Polyobject(usize),
}
