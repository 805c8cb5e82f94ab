//! Colours. Each is a vector of red, green and blue, from 0 to 1.

use glam::Vec3;
use image::Rgba;

/// The pixel of a hole.
pub const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// The colour that is written as `0xRRGGBB`.
pub fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// A colour from evenly spaced stops, for `tone` from 0 to 1.
pub fn gradient(stops: &[u32], tone: f32) -> Vec3 {
    let position = tone.clamp(0.0, 0.9999) * (stops.len() - 1) as f32;
    let before = rgb(stops[position as usize]);
    let after = rgb(stops[position as usize + 1]);
    before.lerp(after, position.fract())
}

/// Rounds each channel to six bits, as a VGA card had, and widens it to a byte.
pub fn to_bytes(colour: Vec3) -> [u8; 3] {
    colour.to_array().map(|channel| {
        let six_bits = (channel.clamp(0.0, 1.0) * 63.0).round() as u8;
        six_bits << 2 | six_bits >> 4
    })
}

/// The opaque pixel of a colour.
pub fn to_pixel(colour: Vec3) -> Rgba<u8> {
    let [red, green, blue] = to_bytes(colour);
    Rgba([red, green, blue, 255])
}

/// A pixel for gradients, in which the steps of six bits would show. `alpha` is from 0 to 1.
///
/// Each channel has seven bits. An eighth would make a file a third larger, and be lost when the renderer
/// reduces the picture to 254 colours.
pub fn to_smooth_pixel(colour: Vec3, alpha: f32) -> Rgba<u8> {
    let channels = colour.extend(alpha).to_array();
    Rgba(channels.map(|channel| {
        let seven_bits = (channel.clamp(0.0, 1.0) * 127.0).round() as u8;
        seven_bits << 1 | seven_bits >> 6
    }))
}
