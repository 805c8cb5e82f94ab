//! Coloured light in 256 colours.
//!
//! A colormap says what a texel looks like in white light of some brightness. A **filter** says what a palette index
//! looks like once that light has some **hue**. So a pixel in coloured light is `filter[hue][colormap[shade][texel]]`.

use glam::Vec3;

use super::rgb::{Rgb, to_vec3};

/// `table[index]` is the palette index to show.
pub type Filter = [u8; 256];

/// The colour of some light, without its brightness. Each channel has a share in twelfths, and the greatest is 12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hue(u16);

impl Default for Hue {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Hue {
    pub const STEPS: u16 = 12;
    /// What a step of red, of green and of blue adds to a hue's number.
    pub const WEIGHTS: [u16; 3] = [(Self::STEPS + 1).pow(2), Self::STEPS + 1, 1];
    pub const WHITE: Self = Self((Self::STEPS + 1).pow(3) - 1);

    /// Every hue, in the order of their numbers.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..=Self::WHITE.0).map(Self)
    }

    #[inline]
    pub(super) fn number(self) -> usize {
        usize::from(self.0)
    }

    /// The hue of light with these channels, of which one must be over 0. A `threshold` from 0 to 1 rounds each.
    #[inline]
    pub fn of_light(light: Vec3, threshold: f32) -> Self {
        let steps = (light * (f32::from(Self::STEPS) / light.max_element()) + threshold).as_u16vec3();
        Self(steps.dot(Self::WEIGHTS.into()))
    }

    /// Black counts as white.
    #[inline]
    pub fn of_colour(colour: Rgb) -> Self {
        if matches!(colour, [255, 255, 255] | [0, 0, 0]) {
            Self::WHITE
        } else {
            Self::of_light(to_vec3(colour), 0.5)
        }
    }

    /// Each channel's share, from 0 to 1.
    #[inline]
    pub fn shares(self) -> Vec3 {
        let steps = Self::WEIGHTS.map(|weight| f32::from(self.0 / weight % (Self::STEPS + 1)));
        Vec3::from(steps) / f32::from(Self::STEPS)
    }

    /// The hue's red, green and blue at full brightness, unless it is white.
    pub fn colour(self) -> Option<Rgb> {
        if self == Self::WHITE { None } else { Some(self.applied_to([255; 3])) }
    }

    /// A colour as it looks in light of this hue.
    pub fn applied_to(self, colour: Rgb) -> Rgb {
        (to_vec3(colour) * self.shares()).round().as_u8vec3().into()
    }
}
