//! ZDoom's 3D floors. The **control sector**, which is in front of the special's line, gives the slab its heights and its
//! flats. The tagged sectors give it its outline.

use super::assets::Assets;
use super::index::Index;
use super::level::MAX_RECORDS;
use super::types::Special;
use crate::load::bytes::Cause;
use crate::map::slab_builder::{NewSlab, SlabWall};
use crate::map::{MapData, Side, TextureIndex, WallNumber};
use crate::palette::{Opacity, WeightedColour};

/// The number of the line special `Sector_Set3DFloor`.
const SET_3D_FLOOR: u16 = 160;

// The low two bits of the second argument are the type. Types 2 and 3 are not solid.
const TYPE_MASK: i32 = 3;
/// Vavoom's type, which is upside down, and is left out.
const VAVOOM_TYPE: i32 = 0;
const SOLID_TYPE: i32 = 1;

// These flags of the third argument take a wall's texture from the tagged sector's line.
const USES_UPPER_TEXTURE: i32 = 16;
const USES_LOWER_TEXTURE: i32 = 32;

/// What a line with the special says about its slabs.
struct ControlLine {
    /// The front of the line, which names the control sector.
    side: Side,
    tag: i32,
    flags: i32,
    top_texture: TextureIndex,
    opacity: Opacity,
    is_water: bool,
}

impl ControlLine {
    /// `None` for a 3D floor that we cannot show: one of Vavoom's type, or one with the sky for a face.
    fn new(data: &MapData, side: Side, args: [i32; 5]) -> Option<Self> {
        let [tag, kind, flags, alpha, _] = args;
        let sector = &data.sectors[side.sector];
        let top_texture = sector.ceiling_flat.texture()?;
        if sector.floor_flat.texture().is_none() || kind & TYPE_MASK == VAVOOM_TYPE {
            return None;
        }
        let opacity = Opacity::new(alpha as f32 / 255.0);
        let is_water = kind & TYPE_MASK != SOLID_TYPE;
        Some(Self { side, tag, flags, top_texture, opacity, is_water })
    }

    /// The walls of a slab that covers some sectors, whose numbers are in order. No wall stands between two of them.
    fn walls_around(
        &self,
        data: &MapData,
        sectors: &[usize],
        walls_by_sector: &[Vec<WallNumber>],
    ) -> Vec<SlabWall> {
        let mut walls = Vec::new();
        for &sector in sectors {
            for &wall in &walls_by_sector[sector] {
                let [_, back] = data.sectors_beside(wall);
                let is_inner = back.is_some_and(|back| sectors.binary_search(&back).is_ok());
                if !is_inner {
                    // The slab's wall faces out of the sector.
                    walls.push(self.wall_along(data, wall.twin()));
                }
            }
        }
        walls
    }

    /// A wall of the slab that is where a wall of the map is, and faces the same way.
    fn wall_along(&self, data: &MapData, wall: WallNumber) -> SlabWall {
        let mut texture = None;
        if let Some(side) = data.side(wall) {
            if self.flags & USES_UPPER_TEXTURE != 0 {
                texture = side.upper;
            }
            if self.flags & USES_LOWER_TEXTURE != 0 {
                texture = texture.or(side.lower);
            }
        }
        let texture = texture.or(self.side.middle).unwrap_or(self.top_texture);
        SlabWall {
            ends: wall.left_and_right(&data.lines[wall.line()].ends),
            side: Side { middle: Some(texture), ..self.side.clone() },
        }
    }
}

pub fn add(index: &Index, assets: &mut Assets) -> Result<(), Cause> {
    let Assets { data, palette, left_out, .. } = assets;
    let specials = index.specials().filter(|(_, special)| matches!(special, Special::Slab));
    let lines: Vec<usize> = specials.map(|(line, _)| line).collect();
    if lines.is_empty() {
        return Ok(());
    }

    let walls_by_sector = walls_by_sector(data);
    let mut wall_count = 0;
    for line in lines {
        let Some(side) = data.lines[line].sides[0].clone() else { continue };
        let Some(control) = ControlLine::new(data, side, index.level.lines[line].args) else {
            left_out.add("line specials", SET_3D_FLOOR);
            continue;
        };
        let ControlLine { opacity, is_water, .. } = control;
        let control_sector = control.side.sector;
        data.sectors[control_sector].inherits_light = true;
        let top_texture = &data.textures[control.top_texture as usize];
        let tint = WeightedColour::mean(&palette.swatches(&top_texture.palette_indices));

        // An opaque slab is cut up by sector, so that its outlines stay small. A clear one would show the cuts.
        let tagged = index.sectors(control.tag);
        let sectors_per_slab = if opacity.is_opaque() && !is_water { 1 } else { tagged.len().max(1) };
        for covered in tagged.chunks(sectors_per_slab) {
            wall_count += covered.iter().map(|&sector| walls_by_sector[sector].len()).sum::<usize>();
            if wall_count > MAX_RECORDS {
                return Err(format!("its 3D floors are past the limit of {MAX_RECORDS} walls"));
            }
            let walls = control.walls_around(data, covered, &walls_by_sector);
            if !walls.is_empty() {
                data.add_slab(NewSlab { sector: control_sector, walls, opacity, is_water, tint });
            }
        }
    }
    Ok(())
}

/// For each sector, the walls that face into it and have a length.
fn walls_by_sector(data: &MapData) -> Vec<Vec<WallNumber>> {
    let mut walls = vec![Vec::new(); data.sectors.len()];
    for (number, line) in data.lines.iter().enumerate() {
        if line.ends[0] == line.ends[1] {
            continue;
        }
        for wall in WallNumber::both_sides(number) {
            if let Some(sector) = data.sector_of(wall) {
                walls[sector].push(wall);
            }
        }
    }
    walls
}
