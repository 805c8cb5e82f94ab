//! ZDoom's 3D floors. The **control sector**, which is in front of the special's line, gives the slab its heights and its
//! flats. The tagged sectors give it its outline.

use std::collections::BTreeMap;

use super::assets::Assets;
use super::index::Index;
use super::level::MAX_RECORDS;
use super::types::Special;
use crate::load::bytes::Cause;
use crate::map::slab_builder::{NewSlab, SlabWall};
use crate::map::{MapData, Side, SlabKind, TextureIndex, WallNumber};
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

/// What a line with the special says about its slabs.
struct ControlLine {
    /// The front of the line, which names the control sector.
    side: Side,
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

impl ControlLine {
    fn new(side: Side, args: [i32; 5]) -> Option<Self> {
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
        closed(walls)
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
        let middle = texture.or(self.side.middle).or(self.top_texture(data));
        SlabWall {
            ends: wall.left_and_right(&data.lines[wall.line()].ends),
            side: Side { middle, ..self.side.clone() },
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
        let Some(control) = ControlLine::new(side, index.level.lines[line].args) else {
            left_out.add("line specials", SET_3D_FLOOR);
            continue;
        };
        let ControlLine { opacity, kind, .. } = control;
        if control.flags & IS_THIN != 0 {
            left_out.add("flags of 3D floors", IS_THIN);
        }
        // One that can be neither seen nor felt is there only for its light.
        if kind == SlabKind::Passable && opacity.share() == 0.0 {
            continue;
        }
        let control_sector = control.side.sector;
        data.sectors[control_sector].inherits_light = true;
        let tint = control.tint(data, palette);

        // An opaque slab is cut up by sector, so that its outlines stay small. A clear one would show the cuts.
        let tagged = index.sectors(control.tag);
        let is_cut_up = opacity.is_opaque() && kind != SlabKind::Water;
        let sectors_per_slab = if is_cut_up { 1 } else { tagged.len().max(1) };
        for covered in tagged.chunks(sectors_per_slab) {
            wall_count += covered.iter().map(|&sector| walls_by_sector[sector].len()).sum::<usize>();
            if wall_count > MAX_RECORDS {
                return Err(format!("its 3D floors are past the limit of {MAX_RECORDS} walls"));
            }
            let walls = control.walls_around(data, covered, &walls_by_sector);
            if !walls.is_empty() {
                data.add_slab(NewSlab { sector: control_sector, walls, opacity, kind, tint });
            }
        }
    }
    Ok(())
}

/// For each sector, the walls that face into it and have a length.
pub fn walls_by_sector(data: &MapData) -> Vec<Vec<WallNumber>> {
    let mut walls = vec![Vec::new(); data.sectors.len()];
    for (number, line) in data.lines[..data.fixed_lines()].iter().enumerate() {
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

/// The walls at one corner of an outline.
#[derive(Default)]
struct OutlineCorner {
    /// The indices of the walls that start here, and have not been followed yet.
    leaving: Vec<usize>,
    /// How many more walls start here than end here.
    surplus: i32,
}

/// Mends an outline that has gaps, as a side with the wrong sector leaves. Through a gap, the slab would seem to reach the eye.
///
/// Each open chain of walls gets one more, from its end back to its start. A lone wall is dropped.
fn closed(mut walls: Vec<SlabWall>) -> Vec<SlabWall> {
    let corners_of = |wall: &SlabWall| wall.ends.map(|end| end.on_lattice().to_array());
    let mut corners: BTreeMap<[i64; 2], OutlineCorner> = BTreeMap::new();
    for (index, wall) in walls.iter().enumerate() {
        let [start, end] = corners_of(wall);
        let start = corners.entry(start).or_default();
        start.leaving.push(index);
        start.surplus += 1;
        corners.entry(end).or_default().surplus -= 1;
    }
    let mut chain_starts = Vec::new();
    for (&place, corner) in &corners {
        chain_starts.extend((0..corner.surplus).map(|_| place));
    }

    let mut lone_walls = Vec::new();
    for mut place in chain_starts {
        let mut chain = Vec::new();
        while let Some(corner) = corners.get_mut(&place) {
            if corner.surplus < 0 {
                corner.surplus += 1;
                break;
            }
            let Some(next) = corner.leaving.pop() else { break };
            chain.push(next);
            [_, place] = corners_of(&walls[next]);
        }
        match chain[..] {
            [] => {}
            [lone] => lone_walls.push(lone),
            [first, .., last] => {
                let ends = [walls[last].ends[1], walls[first].ends[0]];
                walls.push(SlabWall { ends, side: walls[last].side.clone() });
            }
        }
    }
    lone_walls.sort_unstable();
    for lone in lone_walls.into_iter().rev() {
        walls.swap_remove(lone);
    }
    walls
}
