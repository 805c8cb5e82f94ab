//! What a scene knows of the bodies that move in it. The bodies themselves belong to the program.

use std::collections::BTreeMap;

use super::attachment::Attachment;
use super::ids::{PropId, SpriteId};
use super::index_map::IndexMap;
use crate::math::{Fixed, Point};

/// The size of a body's cylinder, in world units.
#[derive(Clone, Copy, Debug)]
pub struct BodySize {
    pub radius: f32,
    pub height: f32,
}

/// The traces that bodies leave in a scene as they step, so that other things can collide with them.
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    /// By prop index, the size of the body that the prop shows. Other bodies collide with that, and not with the model.
    pub shown_by_props: IndexMap<BodySize>,
    /// The greatest radius that any of those bodies has had.
    pub max_prop_radius: f32,
    /// By thing index, the size of the body that the sprite shows.
    pub shown_by_sprites: IndexMap<BodySize>,
    /// The bodies that have stepped near a mover since time last passed. No mover may crush them.
    pub near_movers: BTreeMap<OccupantKey, Occupant>,
}

/// A body that a mover could reach.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    pub place: Point,
    /// The height of its base.
    pub feet: Fixed,
    pub size: BodySize,
    pub step_height: f32,
    pub sprite: Option<SpriteId>,
    pub prop: Option<PropId>,
    pub attachment: Option<Attachment>,
}

/// A body has no id, so it is known by where it stands and how tall it is.
pub type OccupantKey = [Fixed; 4];

impl Occupant {
    pub fn key(&self) -> OccupantKey {
        [self.place.x, self.place.y, self.feet, Fixed::from_num(self.size.height)]
    }
}
