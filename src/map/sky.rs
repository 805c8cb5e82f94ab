//! The sky: what shows, infinitely far away, in place of a ceiling or a floor.

use glam::{Vec2, Vec3};

use super::data::TextureIndex;
use crate::math::Angle;
use crate::palette::Texture;

/// A picture that is wrapped round the horizon.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    pub texture: TextureIndex,
    /// Texture columns in a counter-clockwise turn. If positive, as in Doom, the picture shows mirrored.
    pub columns_per_turn: i64,
    /// The texel row that is level with the eye.
    pub horizon_row: f32,
    /// Texel rows from the horizon up to 45°.
    pub rows_per_slope: f32,
    /// Whether the picture goes on repeating above its first row. Otherwise only its top quarter does.
    pub repeats_upwards: bool,
    /// What is added to the direction of each ray.
    pub turn: Angle,
    /// How fast `turn` grows.
    pub turns_per_tic: f64,
    /// How fast `horizon_row` grows, which moves the picture upwards.
    pub rows_per_tic: f64,
    /// Pictures on a cube that show in place of the one picture.
    pub cube: Option<SkyCube>,
    /// A room that shows in place of the picture. The picture is then the sky of that room.
    pub room: Option<SkyRoom>,
}

impl Sky {
    /// Doom's sky, which has one texel per pixel at 320x200 if its `density` is 1 across and down.
    pub fn of_doom(id: TextureIndex, density: Vec2) -> Self {
        Self {
            texture: id,
            columns_per_turn: (1024.0 * density.x) as i64,
            horizon_row: 100.0 * density.y,
            rows_per_slope: 160.0 * density.y,
            repeats_upwards: false,
            turn: Angle::ZERO,
            turns_per_tic: 0.0,
            rows_per_tic: 0.0,
            cube: None,
            room: None,
        }
    }

    /// A 360° panorama with square texels. The horizon is an eighth of its height above its bottom edge.
    pub fn panorama(id: TextureIndex, texture: &Texture) -> Self {
        Self {
            columns_per_turn: -(texture.width as i64),
            horizon_row: texture.height as f32 * 0.875,
            rows_per_slope: texture.width as f32 / std::f32::consts::TAU,
            ..Self::of_doom(id, Vec2::ONE)
        }
    }

    /// Moves the sky on by some `tics`. Its picture has this many `rows`.
    pub fn scroll(&mut self, tics: f64, rows: usize) {
        let turns = (self.turns_per_tic * tics).fract();
        self.turn = self.turn + Angle::from_degrees(turns as f32 * 360.0);
        if self.rows_per_tic != 0.0 {
            let row = f64::from(self.horizon_row) + self.rows_per_tic * tics;
            self.horizon_row = row.rem_euclid(rows as f64) as f32;
        }
    }
}

/// The pictures on the faces of a cube around the eye. Graphics cards call it a cube map.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyCube {
    /// The pictures that go round the horizon, clockwise from the north-west corner: one for each side, or one for all.
    pub sides: Vec<TextureIndex>,
    /// The top and the bottom each lie as a picture on a map does, with the first row in the north.
    pub top: TextureIndex,
    pub bottom: TextureIndex,
}

/// A room that shows as the sky. It is always seen from one place, so it seems infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkyRoom {
    /// The place that the room is seen from.
    pub eye: Vec3,
    /// What is added to the direction of the view.
    pub turn: Angle,
    /// Whether its light is brighter near that place. If not, all of it has the shade of what is far away.
    pub has_diminishing: bool,
}
