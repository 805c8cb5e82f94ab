//! Translucency: how much of a surface shows, and how it is laid over what is behind.
//!
//! A translucent fragment is stored **premultiplied**: its colour is already only its share, and its transparency says how
//! much of what is behind stays. So one formula serves glass, smoke and sparks: `front + back * transparency`.

use super::rgb::{Pixel, TRANSPARENCY_SHIFT, weighted_sum};
use crate::math::clamp_or;

/// The premultiplied fragment that changes nothing.
pub const CLEAR: Pixel = 0xff << TRANSPARENCY_SHIFT;

/// Lays a premultiplied fragment over an opaque pixel.
pub fn over(front: Pixel, back: Pixel) -> Pixel {
    let kept = weighted_sum(back, in_256ths(front >> TRANSPARENCY_SHIFT), 0, 0);
    add_colour(kept, front)
}

/// Adds the colour of a second pixel to the first, which keeps its transparency. No channel goes past 255.
pub fn add_colour(first: Pixel, second: Pixel) -> Pixel {
    let [transparency, red, green, blue] = first.to_be_bytes();
    let [_, more_red, more_green, more_blue] = second.to_be_bytes();
    u32::from_be_bytes([
        transparency,
        red.saturating_add(more_red),
        green.saturating_add(more_green),
        blue.saturating_add(more_blue),
    ])
}

/// Turns a share from 0 to 255 into one from 0 to 256, so that a shift can do the division.
#[inline(always)]
fn in_256ths(share: u32) -> u32 {
    share + (share >> 7)
}

/// A surface's share of the colour of its pixels, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opacity {
    share: f32,
    /// Whether that share is added to all of what is behind the surface. Otherwise it replaces as much of that.
    is_additive: bool,
    /// Whether the surface's texels have transparencies of their own.
    has_soft_alpha: bool,
}

impl Default for Opacity {
    fn default() -> Self {
        Self::OPAQUE
    }
}

impl Opacity {
    pub const OPAQUE: Self = Self { share: 1.0, is_additive: false, has_soft_alpha: false };
    pub const STEPS: usize = 16;

    /// NaN counts as opaque.
    #[inline]
    pub fn new(share: f32) -> Self {
        Self { share: clamp_or(share, 0.0..=1.0, 1.0), is_additive: false, has_soft_alpha: false }
    }

    /// The same share, which is added to what is behind the surface if `is_additive`.
    #[inline]
    pub fn with_additive(self, is_additive: bool) -> Self {
        Self { is_additive, ..self }
    }

    /// The same share, for a surface whose texels have transparencies of their own if it `has_soft_alpha`.
    #[inline]
    pub fn with_soft_alpha(self, has_soft_alpha: bool) -> Self {
        Self { has_soft_alpha, ..self }
    }

    /// The opacity of a `part` of something that has this opacity.
    pub fn of_part(self, part: Self) -> Self {
        Self { share: self.share * part.share, has_soft_alpha: part.has_soft_alpha, ..self }
    }

    #[inline]
    pub fn has_soft_alpha(self) -> bool {
        self.has_soft_alpha
    }

    /// The share that the surface is drawn with, which is all of it if it counts as opaque.
    #[inline]
    pub fn drawn_share(self) -> f32 {
        if self.is_opaque() { 1.0 } else { self.share }
    }

    #[inline]
    pub fn is_additive(self) -> bool {
        self.is_additive
    }

    pub fn share(self) -> f32 {
        self.share
    }

    /// Whether two materials of a mesh are alike enough to be drawn together.
    pub fn is_drawn_with(self, second: Self) -> bool {
        self.step() == second.step() && self.has_soft_alpha == second.has_soft_alpha
    }

    /// The share in sixteenths.
    #[inline]
    pub fn step(self) -> u8 {
        (self.share * Self::STEPS as f32 + 0.5) as u8
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        !self.is_additive && !self.has_soft_alpha && self.share >= 1.0 - 0.5 / Self::STEPS as f32
    }
}
