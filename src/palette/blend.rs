//! Translucency in 256 colours.
//!
//! Two palette indices cannot be averaged, so a table holds the index that is nearest to the mixture of each pair. Build
//! and Boom have one such table of 64 KB. Here there is one for each opacity that is used, in steps of a sixteenth.

use crate::math::clamp_or;

/// `table[front][back]` is the palette index to show.
pub type BlendTable = [[u8; 256]; 256];

/// A surface's share of the colour of its pixels, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opacity(f32);

impl Default for Opacity {
    fn default() -> Self {
        Self::OPAQUE
    }
}

impl Opacity {
    pub const OPAQUE: Self = Self(1.0);
    pub const STEPS: usize = 16;

    /// NaN counts as opaque.
    #[inline]
    pub fn new(share: f32) -> Self {
        Self(clamp_or(share, 0.0..=1.0, 1.0))
    }

    pub fn share(self) -> f32 {
        self.0
    }

    /// The share that the surface is drawn with, in sixteenths.
    #[inline]
    pub fn step(self) -> u8 {
        (self.0 * Self::STEPS as f32 + 0.5) as u8
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        self.0 >= 1.0 - 0.5 / Self::STEPS as f32
    }
}
