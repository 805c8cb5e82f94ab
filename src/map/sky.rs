//! The sky: what shows, infinitely far away, in place of a ceiling or a floor.

use glam::Vec3;

use super::data::TextureIndex;
use crate::math::Angle;
use crate::palette::Texture;

/// A picture that is wrapped round the horizon.
#[derive(Clone, Debug)]
pub struct Sky {
    pub texture: TextureIndex,
    /// Texture columns in a counter-clockwise turn. If positive, as in Doom, the picture shows mirrored.
    pub columns_per_turn: i64,
    /// The texel row that is level with the eye.
    pub horizon_row: f32,
    /// Texel rows from the horizon up to 45°.
    pub rows_per_slope: f32,
    /// A room that shows in place of the picture. The picture is then the sky of that room.
    pub room: Option<SkyRoom>,
}

impl Sky {
    /// Doom's sky, which has one texel per pixel at 320x200 if its `density` is 1.
    pub fn of_doom(id: TextureIndex, density: f32) -> Self {
        let columns_per_turn = (1024.0 * density) as i64;
        Self {
            texture: id,
            columns_per_turn,
            horizon_row: 100.0 * density,
            rows_per_slope: 160.0 * density,
            room: None,
        }
    }

    /// A 360° panorama with square texels. The horizon is an eighth of its height above its bottom edge.
    pub fn panorama(id: TextureIndex, texture: &Texture) -> Self {
        Self {
            texture: id,
            columns_per_turn: -(texture.width as i64),
            horizon_row: texture.height as f32 * 0.875,
            rows_per_slope: texture.width as f32 / std::f32::consts::TAU,
            room: None,
        }
    }
}

/// A room that shows as the sky. It is always seen from one place, so it seems infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkyRoom {
    /// The place that the room is seen from.
    pub eye: Vec3,
    /// What is added to the direction of the view.
    pub turn: Angle,
}
