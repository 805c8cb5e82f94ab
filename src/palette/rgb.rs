//! True colours, with a byte for each channel.

use glam::Vec3;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Red, green, blue and alpha, as a picture file has them.
pub type Rgba = [u8; 4];

/// The alpha of a pixel that is half transparent.
pub const HALF_ALPHA: u8 = 128;
/// A colour as `0xTTRRGGBB`. The top byte is its transparency, which is 0 in all that is opaque and so in a finished frame.
pub type Pixel = u32;

/// How far a [`Pixel`]'s transparency is shifted.
pub const TRANSPARENCY_SHIFT: u32 = 24;

/// The opaque pixel of a colour.
#[inline(always)]
pub fn pack([red, green, blue]: Rgb) -> Pixel {
    u32::from_be_bytes([0, red, green, blue])
}

#[inline(always)]
pub fn unpack(pixel: Pixel) -> Rgb {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

/// The sum of two pixels' colours, each times its weight in 256ths. The weights must add up to no more than 256.
///
/// Red and blue are multiplied together, since the byte between them leaves room for a product.
#[inline(always)]
pub fn weighted_sum(first: Pixel, first_weight: u32, second: Pixel, second_weight: u32) -> Pixel {
    const RED_AND_BLUE: u32 = 0x00ff_00ff;
    const GREEN: u32 = 0x0000_ff00;
    /// A half in each channel, which makes the shift round to the nearest.
    const HALVES: u32 = 0x0080_8080;
    let sum = |channels: u32| {
        let products = (first & channels) * first_weight + (second & channels) * second_weight;
        ((products + (HALVES & channels)) >> 8) & channels
    };
    sum(RED_AND_BLUE) | sum(GREEN)
}

/// The number of different colours at six bits a channel. All the colours that are alike in those bits make one **bin**.
pub const BINS: usize = 1 << 18;

/// Moves a colour towards another, by an `amount` from 0 to 1.
pub fn mix(from: Rgb, to: Rgb, amount: f32) -> Rgb {
    let mixed = to_vec3(from) * (1.0 - amount) + to_vec3(to) * amount;
    mixed.to_array().map(|channel| channel.round() as u8)
}

/// The channels as numbers from 0 to 255.
#[inline]
pub fn to_vec3(colour: Rgb) -> Vec3 {
    colour.map(f32::from).into()
}

/// Whether a pixel shows. One whose alpha is under a half is a hole.
#[inline]
pub fn is_opaque(pixel: Rgba) -> bool {
    pixel[3] >= HALF_ALPHA
}

/// The number of the bin that holds a pixel's colour.
#[inline]
pub fn bin_of([red, green, blue, _]: Rgba) -> usize {
    (usize::from(red / 4) << 12) | (usize::from(green / 4) << 6) | usize::from(blue / 4)
}

/// The colour that stands for a bin.
pub fn colour_of_bin(bin: usize) -> Rgb {
    [12, 6, 0].map(|shift| {
        let six_bits = (bin >> shift) & 63;
        (six_bits * 255 / 63) as u8
    })
}
