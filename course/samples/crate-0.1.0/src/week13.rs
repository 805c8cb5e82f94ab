//! Week 13: the project. Put your own extension in this file, or in a new one beside it.

use given::{Camera, Screen, World};

use crate::{week06, week10, week11};

/// Draws the rooms with their sprites and sky, the meshes and the voxels in one frame. They hide each other correctly.
/// The camera may be tilted, but the frame is drawn as if it were level.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let level = Camera { pitch: 0.0, ..*camera };
    week06::draw(screen, world, &level);
    week11::draw(screen, world, &level);
    week10::draw(screen, world, &level);
}
