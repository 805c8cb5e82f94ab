//! ZDoom's 3D floors. The **control sector**, which is in front of the special's line, gives the slab its heights and its
//! flats. The tagged sectors give it its outline.

use super::assets::Assets;
use super::index::Index;
use super::level::{Level, MAX_RECORDS, SideRecord};
use super::lump::Lump;
use super::slab_outline::{closed, walls_around, walls_by_sector};
use super::surfaces::{LineOfSide, new_side};
use super::types::Special;
use crate::load::Error;
use crate::map::slab_builder::{NewSlab, SlabWall};
use crate::map::{MapData, SlabKind, TextureIndex, WallNumber, WallStyle};
use crate::palette::{Opacity, Palette, Rgb, WeightedColour};

/// The number of the line special `Sector_Set3DFloor`.
const SET_3D_FLOOR: u16 = 160;

// The low two bits of the second argument are the type.
const TYPE_MASK: i32 = 3;
const SOLID_TYPE: i32 = 1;
const WATER_TYPE: i32 = 2;
const PASSABLE_TYPE: i32 = 3;

// These are flags of the third argument.
pub const HAS_NO_LIGHT: i32 = 1;
pub const LIGHTS_ONLY_INSIDE: i32 = 2;
const IS_FOG: i32 = 4;
const IS_THIN: i32 = 8;
const USES_UPPER_TEXTURE: i32 = 16;
const USES_LOWER_TEXTURE: i32 = 32;
const IS_ADDITIVE: i32 = 64;
const FADES_WALLS: i32 = 512;
pub const RESETS_LIGHT: i32 = 1024;

/// With either of these flags, the control sector's fog fills the 3D floor. Without them, it is the tint of water.
pub const GIVES_FOG: i32 = IS_FOG | FADES_WALLS;

// These are the indices of the parts of a side.
const UPPER: usize = 0;
const MIDDLE: usize = 1;
const LOWER: usize = 2;

/// What a line with the special says about its slabs.
struct ControlLine<'a> {
    /// The front of the line, which names the control sector.
    side: &'a SideRecord,
    tag: i32,
    flags: i32,
    opacity: Opacity,
    kind: SlabKind,
}

/// The kind of slab that a 3D floor with these arguments is. `None` for Vavoom's type, which is upside down.
pub fn kind_of([_, kind, ..]: [i32; 5]) -> Option<SlabKind> {
    match kind & TYPE_MASK {
        SOLID_TYPE => Some(SlabKind::Solid),
        WATER_TYPE => Some(SlabKind::Water),
        PASSABLE_TYPE => Some(SlabKind::Passable),
        _ => None,
    }
}

impl<'a> ControlLine<'a> {
    fn new(side: &'a SideRecord, args: [i32; 5]) -> Option<Self> {
        let [tag, _, flags, alpha, _] = args;
        // A block of fog has no faces.
        let share = if flags & IS_FOG != 0 { 0.0 } else { alpha as f32 / 255.0 };
        let opacity = Opacity::new(share).with_additive(flags & IS_ADDITIVE != 0);
        Some(Self { side, tag, flags, opacity, kind: kind_of(args)? })
    }

    /// The texture of the slab's top. `None` if that is the sky, which is not drawn.
    fn top_texture(&self, data: &MapData) -> Option<TextureIndex> {
        data.sectors[self.side.sector].ceiling_flat.texture()
    }

    /// The colour of the screen while the eye is in the slab: the control sector's fog, or else the colour of its top.
    fn tint(&self, data: &MapData, palette: &Palette) -> Option<Rgb> {
        if self.flags & GIVES_FOG != 0 {
            return None;
        }
        if let Some(colour) = data.sectors[self.side.sector].fog.fade_colour() {
            return Some(colour);
        }
        if self.opacity.share() == 0.0 {
            return None;
        }
        let top = &data.textures[self.top_texture(data)? as usize];
        Some(WeightedColour::mean(&palette.swatches(&top.palette_indices)))
    }

    /// A wall of the slab that is where a wall of the map is, and faces the same way.
    fn wall_along(&self, level: &Level, wall: WallNumber, assets: &mut Assets) -> Result<SlabWall, Error> {
        let ends = wall.left_and_right(&assets.data.lines[wall.line()].ends);
        let line = LineOfSide { length: ends[0].to_vec2().distance(ends[1].to_vec2()), is_two_sided: false };
        let mut side = new_side(&self.side_over(side_record(level, wall)), line, false, assets)?;
        side.middle = side.middle.or(self.top_texture(&assets.data));
        side.contrast = assets.data.side(wall).and_then(|side| side.contrast);
        Ok(SlabWall { ends, side })
    }

    /// The side that the slab has over a side of the map. That gives it its light, and adds to its offsets.
    fn side_over(&self, map_side: Option<&SideRecord>) -> SideRecord {
        let style_of = |side: &SideRecord, part: usize| {
            side.styles.as_ref().map_or(WallStyle::PLAIN, |styles| styles[part])
        };
        let offset_of = |side: &SideRecord| side.offset.to_vec2() + style_of(side, MIDDLE).offset;

        let (textured_side, part) = match map_side {
            Some(side) if self.flags & USES_UPPER_TEXTURE != 0 => (side, UPPER),
            Some(side) if self.flags & USES_LOWER_TEXTURE != 0 => (side, LOWER),
            _ => (self.side, MIDDLE),
        };
        let mut style = WallStyle {
            offset: offset_of(self.side),
            scale: style_of(textured_side, part).scale,
            ..WallStyle::PLAIN
        };
        if let Some(side) = map_side {
            style.offset += offset_of(side);
            style.light = style_of(side, MIDDLE).light;
        }

        let mut side = SideRecord { sector: self.side.sector, ..SideRecord::default() };
        side.textures[MIDDLE].clone_from(&textured_side.textures[part]);
        side.styles = Some(Box::new([WallStyle::PLAIN, style, WallStyle::PLAIN]));
        side
    }
}

fn side_record(level: &Level, wall: WallNumber) -> Option<&SideRecord> {
    level.sides.get(level.lines.get(wall.line())?.sides[wall.side()]?)
}

/// `marker` is the lump that names the map.
pub fn add(index: &Index, marker: &Lump, assets: &mut Assets) -> Result<(), Error> {
    let level = index.level;
    let specials = index.specials().filter(|(_, special)| matches!(special, Special::Slab));
    let lines: Vec<usize> = specials.map(|(line, _)| line).collect();
    if lines.is_empty() {
        return Ok(());
    }

    let walls_by_sector = walls_by_sector(&assets.data);
    let mut wall_count = 0;
    for line in lines {
        let front = WallNumber::new(line, 0);
        let Some(side) = assets.data.side(front).and(side_record(level, front)) else { continue };
        let Some(control) = ControlLine::new(side, level.lines[line].args) else {
            assets.left_out.add("line specials", SET_3D_FLOOR);
            continue;
        };
        let ControlLine { opacity, kind, .. } = control;
        if control.flags & IS_THIN != 0 {
            assets.left_out.add("flags of 3D floors", IS_THIN);
        }
        // One that can be neither seen nor felt is there only for its light.
        if kind == SlabKind::Passable && opacity.share() == 0.0 {
            continue;
        }
        assets.data.sectors[side.sector].inherits_light = true;
        let tint = control.tint(&assets.data, &assets.palette);

        // An opaque slab is cut up by sector, so that its outlines stay small. A clear one would show the cuts.
        let tagged = index.sectors(control.tag);
        let is_cut_up = opacity.is_opaque() && kind != SlabKind::Water;
        let sectors_per_slab = if is_cut_up { 1 } else { tagged.len().max(1) };
        for covered in tagged.chunks(sectors_per_slab) {
            wall_count += covered.iter().map(|&sector| walls_by_sector[sector].len()).sum::<usize>();
            if wall_count > MAX_RECORDS {
                return Err(marker.error(format!("its 3D floors are past the limit of {MAX_RECORDS} walls")));
            }
            let mut walls = Vec::new();
            for wall in walls_around(&assets.data, covered, &walls_by_sector) {
                walls.push(control.wall_along(level, wall, assets)?);
            }
            let walls = closed(walls);
            if !walls.is_empty() {
                assets.data.add_slab(NewSlab { sector: side.sector, walls, opacity, kind, tint });
            }
        }
    }
    Ok(())
}
