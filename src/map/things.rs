//! Things: the sprites of a map, and their pictures.

use super::data::TextureIndex;
use crate::math::{Angle, Point};
use crate::palette::Opacity;

/// A thing as seen from one of eight directions.
#[derive(Clone, Copy, Debug)]
pub struct SpriteView {
    pub texture: TextureIndex,
    /// Texels from the picture's left edge to the thing.
    pub left: i16,
    /// Texels from the thing's feet up to the picture's top edge.
    pub top: i16,
    pub mirrored: bool,
}

/// One frame of a sprite sheet.
#[derive(Clone, Debug)]
pub struct SpriteFrame {
    /// The views from the front, then round counter-clockwise.
    pub views: [SpriteView; 8],
    /// Whether the frame is drawn at full brightness, whatever the sector's light.
    pub bright: bool,
}

/// A sprite placed in the map: a flat picture that always faces the screen (a billboard).
#[derive(Clone, Copy, Debug)]
pub struct Thing {
    /// The position on the plan. Change this and `is_visible` only through `Map::set_thing`, which keeps the grid up to date.
    pub position: Point,
    /// The sector that the thing is in, or `None` outside the map.
    pub sector: Option<usize>,
    /// The height of the thing's feet above the floor, or above the ceiling if it `hangs`. So a lift carries it.
    pub elevation: f32,
    pub hangs: bool,
    pub facing: Angle,
    /// An index into the map's sprite sheets.
    pub sheet: usize,
    /// The number of a frame of that sheet. It wraps round.
    pub frame: usize,
    /// How long each frame shows. It is infinite if the thing is not animated.
    pub tics_per_frame: f64,
    pub scale: f32,
    /// The collision radius. It is zero if bodies can pass through the thing.
    pub radius: f32,
    pub opacity: Opacity,
    pub is_bright: bool,
    pub is_visible: bool,
    /// Whether it is fixed to the view. It is then in no sector, and its position is relative to the eye.
    pub is_viewmodel: bool,
    /// Whether the thing has ever moved, and so may have moved into a body.
    pub has_moved: bool,
}

impl Thing {
    pub fn new(sheet: usize, position: Point) -> Self {
        Self {
            position,
            sector: None,
            elevation: 0.0,
            hangs: false,
            facing: Angle::ZERO,
            sheet,
            frame: 0,
            tics_per_frame: f64::INFINITY,
            scale: 1.0,
            radius: 0.0,
            opacity: Opacity::OPAQUE,
            is_bright: false,
            is_visible: true,
            is_viewmodel: false,
            has_moved: false,
        }
    }
}
