//! Converting the colours of model files, whose channels run from 0 to 1.

use glam::Vec3;

use crate::palette::Rgb;

/// The colour of a surface for which the file gives none.
pub const DEFAULT_GREY: Rgb = [204; 3];

pub fn to_rgb(colour: Vec3) -> Rgb {
    (colour * 255.0).round().to_array().map(|channel| channel as u8)
}

pub fn from_rgb(colour: Rgb) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

/// Converts one channel of a colour from linear light, by the sRGB transfer function.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
