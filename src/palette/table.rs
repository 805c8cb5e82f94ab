//! A texture's own colours, in the form that lighting in true colour reads.

use glam::Vec3;

use super::rgb::{Pixel, pack, unpack};
use super::texture::WeightedColour;

/// The colour, the transparency and the glow of each texel number.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct ColourTable {
    /// The red, the green and the blue of each entry, as three tables for byte shuffles.
    pub channels: [[u8; 256]; 3],
    /// Each entry's transparency, from 0 for opaque to 255 for a hole.
    pub transparencies: [u8; 256],
    /// The least light that each entry has, from 0 to 255.
    pub glows: [u8; 256],
    /// The red, green and blue of each entry, packed.
    pub pixels: [Pixel; 256],
    /// How many entries are in use.
    pub count: usize,
    pub has_glow: bool,
}

impl ColourTable {
    /// Any number after the last of the `swatches` is a black hole.
    pub fn new(swatches: &[WeightedColour]) -> Self {
        let mut table = Self {
            channels: [[0; 256]; 3],
            transparencies: [u8::MAX; 256],
            glows: [0; 256],
            pixels: [0; 256],
            count: swatches.len(),
            has_glow: swatches.iter().any(|swatch| swatch.glow > 0),
        };
        for (number, swatch) in swatches.iter().enumerate() {
            for (channel, value) in table.channels.iter_mut().zip(swatch.colour) {
                channel[number] = value;
            }
            table.transparencies[number] = u8::MAX - swatch.alpha;
            table.glows[number] = swatch.glow;
            table.pixels[number] = pack(swatch.colour);
        }
        table
    }

    /// The red, green and blue of an entry, from 0 to 255.
    #[inline]
    pub fn colour(&self, number: u8) -> Vec3 {
        unpack(self.pixels[usize::from(number)]).map(f32::from).into()
    }
}
