//! Translucency in 256 colours.
//!
//! Two palette indices cannot be averaged, so a table holds the index that is nearest to the mixture of each pair. Build
//! and Boom have one such table of 64 KB. Here there is one for each opacity that is used, in steps of a sixteenth.

use crate::math::clamp_or;

/// `table[front][back]` is the palette index to show.
pub type BlendTable = [[u8; 256]; 256];

/// A surface's share of the colour of its pixels, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opacity {
    share: f32,
    /// Whether that share is added to all of what is behind the surface. Otherwise it replaces as much of that.
    is_additive: bool,
}

impl Default for Opacity {
    fn default() -> Self {
        Self::OPAQUE
    }
}

impl Opacity {
    pub const OPAQUE: Self = Self { share: 1.0, is_additive: false };
    pub const STEPS: usize = 16;

    /// NaN counts as opaque.
    #[inline]
    pub fn new(share: f32) -> Self {
        Self { share: clamp_or(share, 0.0..=1.0, 1.0), is_additive: false }
    }

    /// The same share, which is added to what is behind the surface if `is_additive`.
    #[inline]
    pub fn with_additive(self, is_additive: bool) -> Self {
        Self { is_additive, ..self }
    }

    #[inline]
    pub fn is_additive(self) -> bool {
        self.is_additive
    }

    pub fn share(self) -> f32 {
        self.share
    }

    /// The share that the surface is drawn with, in sixteenths.
    #[inline]
    pub fn step(self) -> u8 {
        (self.share * Self::STEPS as f32 + 0.5) as u8
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        !self.is_additive && self.share >= 1.0 - 0.5 / Self::STEPS as f32
    }
}
