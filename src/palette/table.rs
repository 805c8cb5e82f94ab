//! A texture's own colours, and the form of them that lighting in true colour reads.

use super::rgb::{Pixel, Rgb, TRANSPARENCY_SHIFT, pack};

/// One of a picture's own colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightedColour {
    pub colour: Rgb,
    /// The share of a pixel that a texel of this colour covers, where 255 is all of it.
    pub alpha: u8,
    /// The least red, green and blue light that a texel of this colour has, where 255 is full light.
    pub glow: Rgb,
    /// The colour's weight when the scene's palette is chosen. A texture's shares add up to 1.
    pub share: f32,
}

impl WeightedColour {
    /// An opaque colour that does not glow.
    pub fn new(colour: Rgb, share: f32) -> Self {
        Self { colour, alpha: u8::MAX, glow: [0; 3], share }
    }

    pub fn glows(&self) -> bool {
        self.glow != [0; 3]
    }

    /// The mean of some colours, weighted by their shares.
    pub fn mean(swatches: &[Self]) -> Rgb {
        let mut total = 0.0;
        let mut sums = [0.0; 3];
        for swatch in swatches {
            total += swatch.share;
            for (sum, channel) in sums.iter_mut().zip(swatch.colour) {
                *sum += f32::from(channel) * swatch.share;
            }
        }
        sums.map(|sum| (sum / total.max(f32::MIN_POSITIVE)).round() as u8)
    }

    /// Shares are proportional to the square roots of the counts, so that a small bright detail keeps its hue.
    pub fn from_counts(colours: &[Rgb], counts: &[u64]) -> Vec<Self> {
        let weights = counts.iter().map(|&count| (count as f32).sqrt());
        let total = weights.clone().sum::<f32>().max(1.0);
        colours.iter().zip(weights).map(|(&colour, weight)| Self::new(colour, weight / total)).collect()
    }
}

/// The colour, the transparency and the glow of each texel number.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct ColourTable {
    /// The red, the green, the blue and the transparency of each entry, as four tables for byte shuffles.
    pub channels: [[u8; 256]; 4],
    /// The same four, packed.
    pub pixels: [Pixel; 256],
    /// The least red, green and blue light that each entry has, packed.
    pub glows: [Pixel; 256],
    pub has_glow: bool,
}

impl ColourTable {
    /// Any number after the last of the `swatches` is black. If they have soft alpha, it is also a hole.
    pub fn new(swatches: &[WeightedColour]) -> Self {
        let mut table = Self {
            channels: [[0; 256]; 4],
            glows: [0; 256],
            pixels: [0; 256],
            has_glow: swatches.iter().any(WeightedColour::glows),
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
            table.glows[number] = pack(swatch.glow);
            table.pixels[number] = pack(swatch.colour) | u32::from(transparency) << TRANSPARENCY_SHIFT;
        }
        table
    }
}
