//! The face that closes a polyobject where a link cuts it.
//!
//! A moving sector or pillar can stick through a mirror or a linked portal. A subview's rays then start inside it, and
//! cross none of its walls. So the wall that they start at stands in for those.

use super::parts::{Fill, Part, WallPart, WallParts};
use super::rays::Rays;
use super::stack::SectorPair;
use crate::map::{AROUND, LayeredSector, Map, Plane, TextureId};
use crate::math::Fixed;

/// The polyobject that a subview's ray starts in.
#[derive(Clone, Copy, PartialEq)]
pub struct CrossSection {
    /// The fixed sector is in front. Behind is the moving one, or nothing if the polyobject is solid there.
    pub sectors: SectorPair,
    polyobject: usize,
    /// The line that the ray starts at.
    line: usize,
}

impl CrossSection {
    /// `None` if the ray of column `x` starts at the eye, or in no polyobject.
    #[inline]
    pub fn at(map: &Map, rays: &Rays, x: usize) -> Option<Self> {
        let exit = rays.entry?.id.twin();
        let (polyobject, moving) = map.polyobject_over(rays.start_among_polyobjects(map, x)?)?;
        let fixed = map.sector_of(exit)?;
        let back = moving.map(|sector| LayeredSector { sector: sector as u32, under: fixed as u32 });
        let sectors = SectorPair { front: LayeredSector::fixed(fixed), back, zone: None };
        Some(Self { sectors, polyobject, line: exit.line() })
    }

    /// Its surfaces, which have the textures of the polyobject's outside.
    pub fn parts(&self, map: &Map) -> WallParts {
        /// The opening is made this much higher and lower. So rounding leaves no row of wall between a moving sector
        /// and its reflection.
        const MARGIN: Fixed = Fixed::from_bits(1 << 10);
        let mut parts =
            WallParts { ceiling: None, floor: None, lintel: None, upper: None, lower: None, solid: None };
        let lines = &map.lines[map.polyobjects[self.polyobject].lines.clone()];
        let mut sides = lines.iter().flat_map(|line| line.sides.iter().flatten());
        let Some(outside) = sides.find(|side| side.sector == AROUND) else { return parts };
        let fill = |part, texture: Option<TextureId>| {
            let texture = texture.or(outside.lower).or(outside.middle);
            texture.map_or(Fill::Gap, |texture| Fill::Wall(part, texture))
        };

        let (front, back) = self.sectors.sectors(map);
        let Some(back) = back else {
            parts.solid = Some(fill(WallPart::Middle, outside.middle));
            return parts;
        };
        if map.is_above(front.ceiling_plane(), back.ceiling_plane(), self.line) {
            let edge = Plane { height: back.ceiling.saturating_add(MARGIN), ..back.ceiling_plane() };
            parts.upper = Some(Part { edge, fill: fill(WallPart::Upper, outside.upper) });
        }
        if map.is_above(back.floor_plane(), front.floor_plane(), self.line) {
            let edge = Plane { height: back.floor.saturating_sub(MARGIN), ..back.floor_plane() };
            parts.lower = Some(Part { edge, fill: fill(WallPart::Lower, outside.lower) });
        }
        parts
    }
}
