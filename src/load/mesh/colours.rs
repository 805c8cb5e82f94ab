//! Converting the colours of model files, whose channels run from 0 to 1.

use std::sync::LazyLock;

use glam::Vec3;

use crate::mesh::{MaterialFlags, Soup};
use crate::palette::Rgb;

/// The colour of a surface for which the file gives none.
pub const DEFAULT_GREY: Rgb = [204; 3];
/// Vertex colours are ignored if no channel of any is under this. Many exporters write white for every vertex.
pub const NEARLY_WHITE: f32 = 0.99;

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

/// Converts a colour to linear light.
pub fn linear_of(colour: Rgb) -> Vec3 {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|value| to_linear(value as f32 / 255.0)));
    let table = &*LINEAR;
    Vec3::from(colour.map(|channel| table[usize::from(channel)]))
}

/// The inverse of [`to_srgb`].
fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Sets the flags of those materials whose vertices have colours or alpha.
pub fn flag_vertex_colours(soup: &mut Soup) {
    if soup.colours.is_empty() {
        return;
    }
    soup.material_flags.resize(soup.materials.len(), MaterialFlags::default());
    for face in &soup.faces {
        let [first, second, third] = face.positions.map(|vertex| soup.colour(vertex));
        let least = first.min(second).min(third);
        let flags = &mut soup.material_flags[face.material as usize];
        flags.has_vertex_colours |= least.truncate().min_element() < NEARLY_WHITE;
        flags.has_vertex_alpha |= least.w < NEARLY_WHITE;
    }
}
