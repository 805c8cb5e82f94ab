//! What all views of one frame share. No camera affects it, so it is found once.

use glam::Vec3;

use super::blobs::BlobCaster;
use super::copies::Copies;
use crate::frame::{Background, KernelSet, RenderSettings};
use crate::portal::FrameLights;
use crate::probe::Overrides;
use crate::scene::{Scene, SceneColormaps};

pub struct SharedFrame<'a> {
    pub scene: &'a Scene,
    pub colormaps: &'a SceneColormaps,
    pub copies: &'a Copies,
    pub lights: &'a FrameLights,
    /// The unit vector towards the sun, or zero.
    pub sun: Vec3,
    pub blob_casters: &'a [BlobCaster],
    /// Whether all that is opaque is lit in true colour, and not by colormaps.
    pub is_true_colour: bool,
    pub background: Background,
    pub settings: RenderSettings,
    pub overrides: &'a Overrides,
    pub kernels: KernelSet,
    /// Whether the caller wants every pixel's depth.
    pub keeps_depth: bool,
}
