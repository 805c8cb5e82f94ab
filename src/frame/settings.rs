//! The choices that a scene makes about how it is drawn.

use crate::probe::{SwitchId, Switches};

/// The settings that the stages of a frame read.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderSettings {
    /// Whether walls are set up through Doom's angles, and not from exact integers.
    pub has_doom_walls: bool,
    /// Whether far textures and voxels are drawn from smaller copies.
    pub has_mipmaps: bool,
    /// Whether props and sprites have a dark patch at their feet.
    pub has_blob_shadows: bool,
}

impl RenderSettings {
    /// These settings, except where a switch overrules them.
    pub fn with_switches(self, switches: Switches) -> Self {
        Self {
            has_doom_walls: switches.with_default_walls(self.has_doom_walls).is_flipped(SwitchId::Walls),
            has_mipmaps: self.has_mipmaps && !switches.is_flipped(SwitchId::Mipmaps),
            has_blob_shadows: self.has_blob_shadows && !switches.is_flipped(SwitchId::Shadows),
        }
    }
}
