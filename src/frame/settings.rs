//! The choices that a scene makes about how it is drawn.

use crate::probe::{SwitchId, Switches};

/// The settings that the stages of a frame read.
#[derive(Clone, Copy, Debug)]
pub struct RenderSettings {
    /// Whether walls are set up through Doom's angles, and not from exact integers.
    pub has_doom_walls: bool,
    /// Whether far textures and voxels are drawn from smaller copies.
    pub has_mipmaps: bool,
    /// Whether props and sprites have a dark patch at their feet.
    pub has_blob_shadows: bool,
    /// Whether a sector's light is brighter near the eye, as in Doom.
    pub has_diminishing: bool,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self { has_doom_walls: false, has_mipmaps: false, has_blob_shadows: false, has_diminishing: true }
    }
}

impl RenderSettings {
    /// These settings, except where a switch overrules them.
    pub fn with_switches(self, switches: Switches) -> Self {
        Self {
            has_doom_walls: switches.with_default_walls(self.has_doom_walls).is_flipped(SwitchId::Walls),
            has_mipmaps: self.has_mipmaps && !switches.is_flipped(SwitchId::Mipmaps),
            has_blob_shadows: self.has_blob_shadows && !switches.is_flipped(SwitchId::Shadows),
            ..self
        }
    }
}
