//! What all views of one frame share. No camera affects it, so it is found once.

use super::blobs::BlobCaster;
use super::copies::Copies;
use super::lights::SceneLights;
use crate::frame::{KernelSet, RenderSettings};
use crate::light::FogTable;
use crate::probe::Overrides;
use crate::scene::{Scene, SceneColormaps};

pub struct SharedFrame<'a> {
    pub scene: &'a Scene,
    pub colormaps: &'a SceneColormaps,
    pub copies: &'a Copies,
    pub lights: &'a SceneLights,
    pub blob_casters: &'a [BlobCaster],
    pub fog: Option<&'a FogTable>,
    pub settings: RenderSettings,
    pub overrides: &'a Overrides,
    pub kernels: KernelSet,
    /// Whether the caller wants every pixel's depth.
    pub keeps_depth: bool,
}

impl SharedFrame<'_> {
    /// Whether the z-buffer must be filled in everywhere.
    pub fn needs_all_depth(&self) -> bool {
        self.keeps_depth || self.fog.is_some()
    }
}
