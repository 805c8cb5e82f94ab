//! What a material has besides its texture.

use glam::Vec2;

use super::wrap::Wrap;
use crate::palette::Opacity;

/// By default a material is opaque and lit, its texture repeats, and it shows only from the front.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaterialFlags {
    pub opacity: Opacity,
    pub is_two_sided: bool,
    /// Whether its vertices are at full light, whatever shines on them.
    pub is_unlit: bool,
    /// Whether the colours of its vertices multiply its texture's.
    pub has_vertex_colours: bool,
    /// Whether the alphas of its vertices multiply its texture's.
    pub has_vertex_alpha: bool,
    /// If this is not 0, alpha is not blended. A pixel is a hole if its alpha, out of 255, is under this cutoff.
    pub alpha_cutoff: u8,
    /// Whether some pixels are opaque although it has soft alpha. Building a mesh works this out.
    pub has_opaque_parts: bool,
    /// The wrap mode of its texture, across and down.
    pub wraps: [Wrap; 2],
}

impl MaterialFlags {
    /// Whether the texture repeats along both axes.
    #[inline]
    pub fn repeats(&self) -> bool {
        self.wraps == [Wrap::Repeat; 2]
    }

    /// Applies the wrap modes to texture coordinates.
    #[inline]
    pub fn fold(&self, uv: Vec2) -> Vec2 {
        let [across, down] = self.wraps;
        Vec2::new(across.fold(uv.x), down.fold(uv.y))
    }

    /// Whether it has something that the shaders for palette indices leave out, to stay short and fast.
    pub fn needs_true_colour(&self) -> bool {
        self.has_vertex_colours || self.alpha_cutoff > 0 || self.has_opaque_parts || !self.repeats()
    }
}
