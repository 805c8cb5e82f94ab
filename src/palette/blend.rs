//! Translucency in 256 colours.
//!
//! Two palette indices cannot be averaged, so a table holds the index that is nearest to the mixture of each pair. Build
//! and Boom have one such table of 64 KB. Here there is one for each opacity that is used, in steps of a sixteenth.

use super::{Palette, Rgb};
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

    /// The share that it is drawn with, in sixteenths.
    #[inline]
    pub fn step(self) -> u8 {
        (self.0 * Self::STEPS as f32 + 0.5) as u8
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        self.0 >= 1.0 - 0.5 / Self::STEPS as f32
    }
}

/// Moves a colour towards another, by an `amount` from 0 to 1.
pub fn mix(from: Rgb, to: Rgb, amount: f32) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f32::from(from[channel]) * (1.0 - amount) + f32::from(to[channel]) * amount).round() as u8
    })
}

impl Palette {
    /// The table for an opacity that is not opaque. It is computed when first needed.
    pub fn blend_table(&self, opacity: Opacity) -> &BlendTable {
        self.blend_tables[usize::from(opacity.step())].get_or_init(|| {
            let share = f32::from(opacity.step()) / Opacity::STEPS as f32;
            Box::new(self.colours.map(|front| self.colours.map(|back| self.nearest(mix(back, front, share)))))
        })
    }
}
