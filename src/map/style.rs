//! How one flat, or one part of a wall, can differ from the rest of its sector: in its light, in how its texture lies,
//! and in what shows through it.

use glam::{DAffine2, DVec2, DVec3, Vec2};

use crate::palette::Opacity;

/// The light level of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightLevel {
    /// The light level of the surface's sector, plus this amount.
    Relative(i16),
    /// A light level that no sector affects.
    Absolute(u8),
    /// The light level of the sector with this index.
    OfSector(usize),
}

/// The style of the upper, middle or lower part of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallStyle {
    pub light: LightLevel,
    /// How far the texture is moved left and up, in map units. It adds to the offset of the whole side.
    pub offset: Vec2,
    /// A factor on the texels per map unit, across and down. The downward factor is over 0.
    pub scale: Vec2,
}

impl WallStyle {
    pub const PLAIN: Self = Self { light: LightLevel::Relative(0), offset: Vec2::ZERO, scale: Vec2::ONE };
}

/// The style of a floor or a ceiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatStyle {
    pub light: LightLevel,
    /// The transform from a point of the plan to the point of the texture that shows there, in map units.
    pub transform: DAffine2,
    /// How fast the texture moves over the plan, in map units per tic.
    pub scroll: DVec2,
    pub portal: Option<FlatPortal>,
}

impl FlatStyle {
    pub const PLAIN: Self = Self {
        light: LightLevel::Relative(0),
        transform: DAffine2::IDENTITY,
        scroll: DVec2::ZERO,
        portal: None,
    };
}

/// What makes a floor or a ceiling show another part of the map. Sight passes through it, but bodies and light do not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatPortal {
    /// What is added to a point beyond the flat, to get the point of the map that shows there.
    pub offset: DVec3,
    /// The opacity of the flat's own texture, which is blended over that.
    pub opacity: Opacity,
}
