//! How one flat, or one part of a wall, can differ from the rest of its sector: in its light, and in how its texture lies.

use glam::{DAffine2, DVec2, Vec2};

use super::MapData;

/// The light level of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightLevel {
    /// That of its sector, plus this.
    Relative(i16),
    Absolute(u8),
    /// That of the sector with this index.
    OfSector(usize),
}

impl LightLevel {
    pub fn get(self, map: &MapData, own: u8) -> u8 {
        match self {
            Self::Relative(change) => i16::from(own).saturating_add(change).clamp(0, 255) as u8,
            Self::Absolute(level) => level,
            Self::OfSector(sector) => map.sectors[sector].light,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallStyle {
    pub light: LightLevel,
    /// How far its texture is moved left and up, in map units. It adds to the offset of the whole side.
    pub offset: Vec2,
    /// A factor on its texels per map unit, across and down. The second is over 0.
    pub scale: Vec2,
}

impl WallStyle {
    pub const PLAIN: Self = Self { light: LightLevel::Relative(0), offset: Vec2::ZERO, scale: Vec2::ONE };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatStyle {
    pub light: LightLevel,
    /// From a point of the plan to the point of the texture that shows there, in map units.
    pub transform: DAffine2,
    /// How fast its texture moves over the plan, in map units per tic.
    pub scroll: DVec2,
}

impl FlatStyle {
    pub const PLAIN: Self =
        Self { light: LightLevel::Relative(0), transform: DAffine2::IDENTITY, scroll: DVec2::ZERO };
}
