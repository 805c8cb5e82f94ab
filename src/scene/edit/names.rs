//! Finding things by the `name` that the scene's text gives them.

use crate::scene::ids::{GroupId, LightId, MoverId, PropId, SectorId, SpriteId};
use crate::scene::world::Scene;

impl Scene {
    /// The room that has this `name` in the scene's text.
    pub fn sector_named(&self, name: &str) -> Option<SectorId> {
        self.names.sectors.get(name).copied()
    }

    /// The room or pillar that has this `name`, if it has a `pivot` or slides or rotates by itself.
    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        self.names.polyobjects.get(name).copied()
    }

    /// The prop that has this `name`.
    pub fn prop_named(&self, name: &str) -> Option<PropId> {
        self.names.props.get(name).copied()
    }

    /// The light that has this `name`.
    pub fn light_named(&self, name: &str) -> Option<LightId> {
        self.names.lights.get(name).copied()
    }

    /// The sprite that has this `name`.
    pub fn sprite_named(&self, name: &str) -> Option<SpriteId> {
        self.names.sprites.get(name).copied()
    }

    /// The room or pillar that has this `name`, if it has a `door`, `lift`, `swing` or `slide`.
    pub fn mover_named(&self, name: &str) -> Option<MoverId> {
        self.names.movers.get(name).copied()
    }
}
