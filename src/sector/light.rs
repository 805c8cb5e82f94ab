//! The light that a surface takes from its sector.

use glam::Vec3;

use super::parts::Visplane;
use super::texturing::base_shade;
use crate::light::{DepthFog, Fog, Tint};
use crate::map::{LightLevel, Map, MapSector, SectorFog, WallNumber};
use crate::math::Point;
use crate::palette::to_vec3;
use crate::probe::{Overrides, SwitchId};

/// All that a surface takes from its sector. Only the shade matters unless the scene is in true colour.
#[derive(Clone, Copy)]
pub struct SectorLight {
    /// The surface's shade when it is far away.
    pub base_shade: i32,
    pub tint: Tint,
    pub fog: SectorFog,
}

impl SectorLight {
    /// Full white light, in the scene's fog.
    pub const FULL: Self = Self { base_shade: 0, tint: Tint::WHITE, fog: SectorFog::SCENE };

    pub fn of(map: &Map, sector: &MapSector) -> Self {
        Self { base_shade: shade_of_level(map, sector.light, 0), tint: sector.tint, fog: sector.fog }
    }

    pub fn on_flat(map: &Map, visplane: &Visplane) -> Self {
        Self { base_shade: shade_of_level(map, visplane.light, 0), tint: visplane.tint, fog: visplane.fog }
    }

    /// The light at a point in a sector, which may have layers.
    pub fn at(map: &Map, sector: &MapSector, point: Vec3) -> Self {
        if map.layers_of(sector).is_none() {
            return Self::of(map, sector);
        }
        Self::of(map, &map.lit_at(sector, point.truncate().as_dvec2(), point.z.into()))
    }

    /// The light at a point of the world. `None` if it is in no sector.
    pub fn at_point(map: &Map, point: Vec3) -> Option<Self> {
        let (_, sector) = map.level_sector_at(Point::nearest(point.truncate()))?;
        Some(Self::at(map, &sector, point))
    }

    /// The light on a wall that faces a sector, and has a light `level` of its own.
    #[inline(always)]
    pub fn on_wall(map: &Map, sector: &MapSector, wall: WallNumber, level: LightLevel) -> Self {
        // A wall that was darker than its neighbour would be foggier too, so in a fade they are all alike.
        if sector.fog.fade_colour().is_some() && matches!(level, LightLevel::Relative(_)) {
            return Self::of(map, sector);
        }
        let level = level.get(map, sector.light);
        Self { base_shade: shade_of_level(map, level, fake_contrast(map, wall)), ..Self::of(map, sector) }
    }

    /// The light on something that is bright, which is full and white. The fog stays, and a fade needs its shade.
    pub fn bright(self) -> Self {
        let base_shade = if self.fog.fade_colour().is_some() { self.base_shade } else { 0 };
        Self { base_shade, fog: self.fog, ..Self::FULL }
    }

    /// In true colour, the base shade that darkens a surface, and the fog over it. A fade turns all the shade into fog.
    #[inline]
    pub fn shade_and_fog(self, scene_fog: Option<Fog>, overrides: &Overrides) -> (i32, DepthFog) {
        if let Some(colour) = self.fog.fade_colour()
            && !overrides.is_flipped(SwitchId::Fog)
        {
            let tinted = to_vec3(colour) * self.tint.shares(overrides);
            return (0, DepthFog::fading_to(tinted.round().as_u8vec3().into(), self.base_shade));
        }
        (self.base_shade, DepthFog::new(self.fog.resolve(scene_fog), overrides))
    }
}

/// [`base_shade`], in a map that may use every one of the shades.
#[inline(always)]
fn shade_of_level(map: &Map, level: u8, contrast: i32) -> i32 {
    let finer_shades = if map.has_fine_light { i32::from(level % 16 / 4) } else { 0 };
    (base_shade(level, contrast) - finer_shades).max(0)
}

/// A wall's fake contrast. A moving wall gets none from its direction, or it would flash whenever it lined up with an axis.
#[inline]
fn fake_contrast(map: &Map, wall: WallNumber) -> i32 {
    match map.side(wall).and_then(|side| side.contrast) {
        Some(steps) => steps.into(),
        None if map.is_moving(wall.line()) => 0,
        None => map.lines[wall.line()].fake_contrast().into(),
    }
}
