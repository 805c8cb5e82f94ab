//! The handles by which a program refers to the parts of a scene, and the names that a scene's text gives them.

use std::collections::HashMap;

use super::mover::MoverKey;
use super::slots::Slot;
use crate::map;

/// A handle to a model in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(pub(crate) usize);

/// A handle to a prop in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropId(pub(crate) Slot);

/// A handle to a sprite sheet in one [`Scene`](crate::Scene). It comes from [`add_sheet`](crate::Scene::add_sheet), or
/// from another [`Sprite`](crate::Sprite).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(pub(crate) usize);

/// A handle to a sprite in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(pub(crate) Slot);

/// A handle to a light in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightId(pub(crate) Slot);

/// A handle to a sector in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectorId(pub(crate) usize);

/// A handle to a polyobject in one [`Scene`](crate::Scene): a room or a pillar that slides or rotates, with all that is
/// inside it.
#[doc(alias = "polyobject", alias = "moving sector")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupId(pub(crate) usize);

/// A handle to a door, a lift, or a room or a pillar that swings or slides, in one [`Scene`](crate::Scene).
#[doc(alias = "door", alias = "lift")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MoverId(pub(crate) MoverKey);

/// A handle to a wall in one [`Scene`](crate::Scene): a `[[wall]]` or the like of its text, or else one side of one line
/// of its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WallId(pub(crate) map::WallNumber);

/// A handle to a texture in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub(crate) TextureOwner);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOwner {
    Map(map::TextureIndex),
    /// The first material of the model with this index.
    Mesh(usize),
}

/// A handle to a slab in one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlabId(pub(crate) usize);

/// The ids of the things that have a `name` in the scene's text.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub sectors: HashMap<String, SectorId>,
    pub polyobjects: HashMap<String, GroupId>,
    pub props: HashMap<String, PropId>,
    pub lights: HashMap<String, LightId>,
    pub sprites: HashMap<String, SpriteId>,
    pub movers: HashMap<String, MoverId>,
    pub slabs: HashMap<String, SlabId>,
    pub walls: HashMap<String, WallId>,
    pub textures: HashMap<String, TextureId>,
}
