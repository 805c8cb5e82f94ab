//! What a scene knows of the bodies that move in it. The bodies themselves belong to the program.

use std::collections::BTreeMap;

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
    pub shown_by_props: BTreeMap<usize, BodySize>,
    /// By thing index, the size of the body that the sprite shows.
    pub shown_by_sprites: BTreeMap<usize, BodySize>,
}
