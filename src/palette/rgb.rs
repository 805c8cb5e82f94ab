//! True colours, with a byte for each channel.

use glam::Vec3;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Red, green, blue and alpha, as a picture file has them.
pub type Rgba = [u8; 4];

/// The alpha of a pixel that is half transparent.
pub const HALF_ALPHA: u8 = 128;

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
