//! Each texture is a function from a spot to a colour and a height. Light from the top left turns the heights into relief.

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::colour::{CLEAR, to_pixel};
use crate::noise::{Piece, chance};

/// A texel before it is lit. A texture's function returns `None` for a hole.
pub struct Texel {
    colour: Vec3,
    /// How far it stands out, in texels.
    height: f32,
}

/// A texel that stands out by `height`.
pub fn raised(colour: Vec3, height: f32) -> Option<Texel> {
    Some(Texel { colour, height })
}

/// A texel with no relief.
pub fn flat(colour: Vec3) -> Option<Texel> {
    raised(colour, 0.0)
}

/// Where a texel's centre is.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The distance from the left edge, in texels.
    pub x: f32,
    /// The distance from the top edge, in texels.
    pub y: f32,
    /// The same two distances, as fractions of the picture's size.
    pub unit: Vec2,
}

impl Spot {
    /// A number from -0.5 to 0.5 that is different at every texel.
    pub fn grain(self) -> f32 {
        chance(self.x as i32, self.y as i32, 99) - 0.5
    }

    /// The block that the spot is in. Blocks of this size lie in rows, and every second row is moved by `shift`.
    pub fn block(self, width: f32, height: f32, shift: f32, seed: i32) -> Piece {
        let picture_width = (self.x / self.unit.x).round();
        let row = (self.y / height).floor();
        let x = (self.x + row % 2.0 * shift) % picture_width;
        let margin_across = distance_to_joint(x + 0.5, width);
        let margin_down = distance_to_joint(self.y + 0.5, height);
        Piece { margin: margin_across.min(margin_down), chance: chance((x / width) as i32, row as i32, seed) }
    }
}

/// How far a position is from the nearest multiple of `spacing`.
pub fn distance_to_joint(position: f32, spacing: f32) -> f32 {
    let past_joint = position % spacing;
    past_joint.min(spacing - past_joint)
}

/// Paints and lights a texture. Its relief wraps around at the edges, so that it tiles.
pub fn paint(width: u32, height: u32, texture: impl Fn(Spot) -> Option<Texel>) -> RgbaImage {
    let texel_at = |column: u32, row: u32| {
        let x = (column % width) as f32 + 0.5;
        let y = (row % height) as f32 + 0.5;
        texture(Spot { x, y, unit: Vec2::new(x / width as f32, y / height as f32) })
    };
    RgbaImage::from_fn(width, height, |x, y| {
        let Some(texel) = texel_at(x, y) else { return CLEAR };

        // A hole counts as a small step down.
        let height_at = |x, y| texel_at(x, y).map_or(texel.height - 1.0, |neighbour| neighbour.height);
        let left = height_at(x + width - 1, y);
        let right = height_at(x + 1, y);
        let above = height_at(x, y + height - 1);
        let below = height_at(x, y + 1);

        let slope = (right - left) * 0.6 + below - above;
        let light = 1.0 + (slope * 0.14).clamp(-0.45, 0.3);
        to_pixel(texel.colour * light)
    })
}

/// Paints a glow mask, which is white where a texture glows and black elsewhere.
pub fn paint_mask(width: u32, height: u32, glows: impl Fn(Spot) -> bool) -> RgbaImage {
    paint(width, height, |spot| flat(if glows(spot) { Vec3::ONE } else { Vec3::ZERO }))
}
