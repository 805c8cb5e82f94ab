//! Where a texture lies on a wall or a sprite.
//!
//! A texture is **pegged** to a height, its anchor: the texel row at height `z` is `anchor - z`. If the anchor moves,
//! so does the texture, as a door's does. An unpegged texture is anchored in the sector in front, and stays still.

use std::ops::Range;

use super::drawseg::DrawSeg;
use super::frame::SectorFrame;
use crate::light::base_shade;
use crate::map::{Line, Lintel, Map, Sector, Side, TextureId, WallStyle};
use crate::math::{Fixed, round_to_q16, to_f32, wrap};
use crate::palette::{Colormap, Hue, Texture};
use crate::portal::{WallPart, front_ceiling};

#[derive(Clone)]
pub struct WallTexturing<'a> {
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// Texels per map unit, down and across.
    pub density: f32,
    pub u_density: f32,
    /// How far the texture is moved to the left, in map units.
    pub u_offset: f32,
    /// The texel row that is level with the eye.
    pub eye_row: f32,
    /// Texel rows per pixel, at depth 1.
    pub row_step: f32,
    /// The screen row that is level with the eye.
    pub horizon: f32,
    /// The texel rows that the surface spans, in Q16.16.
    pub limits: Range<i64>,
    /// Its shade when it is far away.
    pub base_shade: i32,
    pub tint: Hue,
}

impl<'a> WallTexturing<'a> {
    /// `anchor` is the height of the texture's top edge.
    pub fn new(frame: &SectorFrame<'a>, id: TextureId, density: f32, anchor: f32, base_shade: i32) -> Self {
        let (texture, colormap) = frame.texture(id);
        let (eye_row, row_step) = ((anchor - frame.view.eye.z) * density, density / frame.view.focal.y);
        let (limits, horizon) = (0..(texture.height as i64) << 16, frame.view.centre.y);
        Self {
            texture,
            colormap,
            density,
            u_density: density,
            u_offset: 0.0,
            eye_row,
            row_step,
            horizon,
            limits,
            base_shade,
            tint: Hue::WHITE,
        }
    }

    pub fn on_wall(
        frame: &SectorFrame<'a>,
        &DrawSeg { wall, sectors, .. }: &DrawSeg,
        part: WallPart,
        id: TextureId,
    ) -> Self {
        let (map, line) = (frame.map, &frame.map.lines[wall.line()]);
        // The back of a link has no side. It is drawn where the link cuts a slab or a polyobject.
        let side = map.side(wall).unwrap_or(&Side::PLAIN);
        let copies = &mut None;
        let (front, back) = sectors.borrow(map, copies);
        let back = back.unwrap_or(front);
        let style =
            side.styles.as_ref().map_or(&WallStyle::PLAIN, |styles| &styles[(part as usize).max(1) - 1]);
        let (ceiling, densities) =
            (front_ceiling(front, back).height, style.scale * map.densities[id as usize]);
        let density = densities.y;
        let top_at = to_f32;
        let bottom_at = |height: Fixed| to_f32(height) + frame.texture(id).0.height as f32 / density;
        let (anchor, top, bottom) = match part {
            WallPart::Lintel if sectors.back.is_none() => (0.0, ceiling, front.floor),
            WallPart::Lintel => (0.0, ceiling, back.ceiling),
            WallPart::Upper if line.upper_unpegged => (top_at(ceiling), ceiling, back.ceiling),
            WallPart::Upper => (bottom_at(back.ceiling), ceiling, back.ceiling),
            WallPart::Lower if line.lower_unpegged => (top_at(ceiling), back.floor, front.floor),
            WallPart::Lower => (top_at(back.floor), back.floor, front.floor),
            WallPart::Middle if line.lower_unpegged => {
                (bottom_at(front.floor.max(back.floor)), ceiling, front.floor)
            }
            WallPart::Middle => (top_at(front.ceiling.min(back.ceiling)), ceiling, front.floor),
        };
        // A see-through wall does not repeat vertically, so it scrolls only sideways.
        let (scrolled, is_masked) =
            (map.scrolled[id as usize], part == WallPart::Middle && sectors.back.is_some());
        let anchor = side.anchor.map_or(anchor, bottom_at) + to_f32(side.offset.y) + style.offset.y;
        let (anchor, u_offset, top, bottom) = match (side.lintel, part) {
            (Some(lintel), WallPart::Lintel) => (bottom_at(lintel.anchor), lintel.u_offset, top, bottom),
            (Some(Lintel { foot, sill, .. }), WallPart::Middle) if !is_masked => {
                (anchor, side.offset.x, top.min(foot), sill.map_or(bottom, |sill| sill.max(bottom)))
            }
            _ => (anchor, side.offset.x, top, bottom),
        };
        let anchor = anchor + if is_masked { 0.0 } else { scrolled.y };

        // Doom's fake contrast makes corners visible: north-south walls are a step brighter, and east-west ones a step darker.
        // Moving walls get none, because a turning wall would flash whenever it lined up with an axis.
        let contrast =
            i32::from(line.ends[0].x == line.ends[1].x) - i32::from(line.ends[0].y == line.ends[1].y);
        let contrast = if map.is_moving(wall.line()) { 0 } else { contrast };
        let row_at = |height: Fixed, margin| ((anchor - to_f32(height) - margin) * density * 65_536.0) as i64;
        let margin =
            if front.is_level() && back.is_level() { 0.0 } else { greatest_rise(map, line, [front, back]) };
        Self {
            tint: frame.tint(front.tint),
            u_density: densities.x,
            u_offset: to_f32(u_offset) + style.offset.x - scrolled.x,
            limits: row_at(top, margin)..row_at(bottom, -margin),
            ..Self::new(frame, id, density, anchor, base_shade(style.light.get(map, front.light), contrast))
        }
    }

    /// The texture column at a distance from the wall's left end.
    #[inline(always)]
    pub fn u_at(&self, distance: f32) -> usize {
        let u = round_to_q16((distance + self.u_offset) * self.u_density) >> 16;
        wrap(u, self.texture.width as i64) as usize
    }
}

/// The most by which the floor or the ceiling of some sectors, along a line, differs from its height at its pivot.
#[cold]
fn greatest_rise(map: &Map, line: &Line, sectors: [&Sector; 2]) -> f32 {
    let planes = sectors.into_iter().flat_map(|sector| [sector.floor_plane(), sector.ceiling_plane()]);
    let rises = planes.flat_map(|plane| {
        line.ends.map(|end| map.height_at(plane, end.to_dvec2()) as f32 - to_f32(plane.height))
    });
    rises.fold(0.0, |greatest, rise| rise.abs().max(greatest))
}
