//! A texture's own colours, in the form that lighting in true colour reads.

use super::rgb::{Pixel, TRANSPARENCY_SHIFT, pack};
use super::texture::WeightedColour;

/// The colour, the transparency and the glow of each texel number.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct ColourTable {
    /// The red, the green, the blue and the transparency of each entry, as four tables for byte shuffles.
    pub channels: [[u8; 256]; 4],
    /// The least light that each entry has, from 0 to 255.
    pub glows: [u8; 256],
    /// The same four, packed.
    pub pixels: [Pixel; 256],
    pub has_glow: bool,
}

impl ColourTable {
    /// Any number after the last of the `swatches` is black. If they have soft alpha, it is also a hole.
    pub fn new(swatches: &[WeightedColour]) -> Self {
        let mut table = Self {
            channels: [[0; 256]; 4],
            glows: [0; 256],
            pixels: [0; 256],
            has_glow: swatches.iter().any(|swatch| swatch.glow > 0),
        };
        if swatches.iter().any(|swatch| swatch.alpha < u8::MAX) {
            let [.., transparencies] = &mut table.channels;
            transparencies.fill(u8::MAX);
            table.pixels.fill(u32::from(u8::MAX) << TRANSPARENCY_SHIFT);
        }
        for (number, swatch) in swatches.iter().enumerate() {
            let [red, green, blue] = swatch.colour;
            let transparency = u8::MAX - swatch.alpha;
            for (channel, value) in table.channels.iter_mut().zip([red, green, blue, transparency]) {
                channel[number] = value;
            }
            table.glows[number] = swatch.glow;
            table.pixels[number] = pack(swatch.colour) | u32::from(transparency) << TRANSPARENCY_SHIFT;
        }
        table
    }
}
