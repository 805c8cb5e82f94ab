//! The face that closes a polyobject where a link cuts it.
//!
//! A moving sector or pillar can stick through a mirror or a linked portal. A subview's rays then start inside it, and
//! cross none of its walls. So the wall that they start at stands in for those. Its parts are cut off the subview's
//! windows before the walk begins.

use std::ops::Range;

use crate::map::{LayeredSector, Map, Plane, SURROUNDING_SECTOR, TextureIndex};
use crate::math::Fixed;
use crate::portal::{ProjectedWall, SectorPair};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::{Fill, Part, WallPart, WallParts};
use crate::sector::pieces::Pieces;
use crate::sector::plain::clip;
use crate::sector::setup::WallSetup;

/// Adds the pieces of any cross-sections in some `columns`, and returns the windows that the walk should start with.
/// `narrowed` is the memory for those.
pub fn cut_cross_sections<'a>(
    frame: &SectorFrame<'a>,
    columns: Range<usize>,
    pieces: &mut Pieces,
    narrowed: &'a mut Vec<Range<u16>>,
) -> &'a [Range<u16>] {
    let Some(entry) = &frame.rays.entry else { return frame.windows };
    if frame.map.polyobjects.is_empty() {
        return frame.windows;
    }
    narrowed.resize(frame.windows.len(), 0..0);
    for x in columns {
        narrowed[x] = frame.window(x);
        if let Some(section) = CrossSection::at(frame, entry, x) {
            let setup = WallSetup::new(frame, entry);
            let parts = section.parts(frame.map, entry.id.line());
            narrowed[x] = clip(frame, &setup, &parts, x, frame.window(x), pieces);
            pieces.add_drawseg_in_column(x, narrowed[x].clone(), entry.id, section.sectors, setup);
        }
    }
    narrowed
}

/// The polyobject that a subview's ray starts in.
struct CrossSection {
    /// The fixed sector is in front. Behind is the moving one, or nothing if the polyobject is solid there.
    sectors: SectorPair,
    polyobject: usize,
}

impl CrossSection {
    /// `None` if the ray of column `x`, which starts at `entry`, starts in no polyobject.
    fn at(frame: &SectorFrame, entry: &ProjectedWall, x: usize) -> Option<Self> {
        let map = frame.map;
        let start = frame.rays.start_among_polyobjects(map, x)?;
        let (polyobject, moving) = map.polyobject_over(start)?;
        let fixed = map.sector_of(entry.id.twin())?;
        let back = moving.map(|sector| LayeredSector { sector: sector as u32, under: fixed as u32 });
        let sectors = SectorPair { front: LayeredSector::fixed(fixed), back, zone: None };
        Some(Self { sectors, polyobject })
    }

    /// The surfaces of the cut along a `line`. They have the textures of the polyobject's outside.
    fn parts(&self, map: &Map, line: usize) -> WallParts {
        /// The opening is made this much higher and lower. So rounding leaves no row of wall between a moving sector
        /// and its reflection.
        const MARGIN: Fixed = Fixed::from_bits(1 << 10);
        let mut parts = WallParts::NONE;
        let lines = &map.lines[map.polyobjects[self.polyobject].lines.clone()];
        let mut sides = lines.iter().flat_map(|line| line.sides.iter().flatten());
        let Some(outside) = sides.find(|side| side.sector == SURROUNDING_SECTOR) else { return parts };
        let fill = |part, texture: Option<TextureIndex>| {
            let texture = texture.or(outside.lower).or(outside.middle);
            texture.map_or(Fill::Gap, |texture| Fill::Wall(part, texture))
        };

        let (front, back) = self.sectors.sectors(map);
        let Some(back) = back else {
            parts.solid = Some(fill(WallPart::Middle, outside.middle));
            return parts;
        };
        if map.is_above(front.ceiling_plane(), back.ceiling_plane(), line) {
            let edge = Plane { height: back.ceiling.saturating_add(MARGIN), ..back.ceiling_plane() };
            parts.upper = Some(Part { edge, fill: fill(WallPart::Upper, outside.upper) });
        }
        if map.is_above(back.floor_plane(), front.floor_plane(), line) {
            let edge = Plane { height: back.floor.saturating_sub(MARGIN), ..back.floor_plane() };
            parts.lower = Some(Part { edge, fill: fill(WallPart::Lower, outside.lower) });
        }
        parts
    }
}
