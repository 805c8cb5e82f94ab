//! Turning a level's sectors and lines into the map's, with their textures.

use std::collections::HashSet;

use glam::{DAffine2, DVec2, Vec2};

use super::assets::Assets;
use super::definitions::Kind;
use super::level::{self, Level};
use super::types::{Meaning, Special};
use crate::light::Tint;
use crate::load::Error;
use crate::load::flat_styles::restyled;
use crate::map::{FlatStyle, FlatTexture, Line, MapSector, SectorFog, Side, WallStyle};
use crate::math::Point;

/// The names of the flats that stand for the sky.
pub const SKY_FLATS: [&str; 2] = ["F_SKY1", "F_SKY"];

pub fn add_sectors(level: &Level, assets: &mut Assets) -> Result<(), Error> {
    check_texel_count(level, assets)?;
    for sector in &level.sectors {
        let floor = new_flat(&sector.flats[0], sector.styles[0].as_deref(), assets)?;
        let ceiling = new_flat(&sector.flats[1], sector.styles[1].as_deref(), assets)?;
        let light_level = sector.light.clamp(0, 255) as u8;
        let tint = sector.tint.map_or(Tint::WHITE, Tint::multiplying);
        let fog = sector.fog.map_or(SectorFog::SCENE, SectorFog::fading_to);
        let plain_sector = MapSector::new(sector.heights, [floor, ceiling], light_level);
        assets.data.sectors.push(MapSector { tint, fog, ..plain_sector });
    }
    Ok(())
}

/// Refuses a level whose flats and wall textures are past the limit, before any of them is built.
fn check_texel_count(level: &Level, assets: &Assets) -> Result<(), Error> {
    let mut pictures = HashSet::new();
    for name in level.sectors.iter().flat_map(|sector| &sector.flats) {
        pictures.insert((Kind::Flat, name.as_str()));
    }
    let side_indices = level.lines.iter().flat_map(|line| line.sides).flatten();
    for side in side_indices.filter_map(|index| level.sides.get(index)) {
        for name in &side.textures {
            if !assets.is_no_texture(name) {
                pictures.insert((Kind::Wall, name.as_str()));
            }
        }
    }
    assets.check_texel_count(pictures.into_iter())
}

fn new_flat(name: &str, style: Option<&FlatStyle>, assets: &mut Assets) -> Result<FlatTexture, Error> {
    if SKY_FLATS.contains(&name) {
        return Ok(FlatTexture::Sky);
    }
    let loaded = assets.texture(Kind::Flat, name)?;
    let mut style = style.copied().unwrap_or(FlatStyle::PLAIN);
    style.transform = DAffine2::from_scale(DVec2::new(loaded.aspect.into(), 1.0)) * style.transform;
    Ok(restyled(&mut assets.data, FlatTexture::Flat(loaded.id), |plain| *plain = style))
}

/// Every line keeps its index. A line with a missing vertex gets zero length, so it has no effect.
pub fn add_lines(level: &Level, meanings: &[Option<Meaning>], assets: &mut Assets) -> Result<(), Error> {
    for (number, (line, meaning)) in level.lines.iter().zip(meanings).enumerate() {
        let [first_vertex, second_vertex] = line.vertices;
        let has_vertices = check_index(number, "vertex", first_vertex, level.vertices.len(), assets)
            && check_index(number, "vertex", second_vertex, level.vertices.len(), assets);
        let mut ends = [Point::default(); 2];
        if has_vertices {
            ends = [level.vertices[first_vertex], level.vertices[second_vertex]];
        }

        let names_tables = matches!(meaning, Some((Special::TransferHeights | Special::Translucent(..), _)));
        let length = ends[0].to_vec2().distance(ends[1].to_vec2());
        let shape = LineOfSide { length, is_two_sided: line.sides.iter().all(Option::is_some) };
        let mut sides = [None, None];
        for (side, index) in sides.iter_mut().zip(line.sides) {
            if let Some(index) = index
                && check_index(number, "side", index, level.sides.len(), assets)
                && check_index(number, "sector", level.sides[index].sector, level.sectors.len(), assets)
            {
                let record = &level.sides[index];
                let middle_fit = line.middle_fit.max(record.middle_fit);
                *side = Some(Side { middle_fit, ..new_side(record, shape, names_tables, assets)? });
            }
        }

        assets.data.lines.push(Line {
            ends,
            is_portal: line.has_flag(level::TWO_SIDED) && sides.iter().all(Option::is_some),
            is_blocking: line.has_flag(level::BLOCKING),
            has_solid_texture: line.has_flag(level::SOLID_TEXTURE),
            upper_unpegged: line.has_flag(level::UPPER_UNPEGGED),
            lower_unpegged: line.has_flag(level::LOWER_UNPEGGED),
            opacity: line.opacity,
            sides,
            ..Line::default()
        });
    }
    Ok(())
}

/// Whether an index that a line holds is under `count`. If it is not, this warns.
fn check_index(line: usize, noun: &str, index: usize, count: usize, assets: &mut Assets) -> bool {
    let exists = index < count;
    if !exists {
        assets.warn(format!("line {line} names {noun} {index}, which does not exist"));
    }
    exists
}

/// The facts about a line that the textures of its sides are placed by.
#[derive(Clone, Copy)]
pub struct LineOfSide {
    pub length: f32,
    pub is_two_sided: bool,
}

/// A side that `names_tables` may have the names of Boom's colormaps or blend tables in place of textures.
pub fn new_side(
    side: &level::SideRecord,
    line: LineOfSide,
    names_tables: bool,
    assets: &mut Assets,
) -> Result<Side, Error> {
    const MIDDLE_PART: usize = 1;

    let side_offset = side.offset.to_vec2();
    let mut textures = [None; 3];
    let mut styles = side.styles.as_deref().copied().unwrap_or([WallStyle::PLAIN; 3]);
    for (part, name) in side.textures.iter().enumerate() {
        let is_table = names_tables && assets.find(Kind::Wall, name).is_none();
        if is_table || assets.is_no_texture(name) {
            continue;
        }
        let style = &mut styles[part];
        let kind = if style.scale.y < 0.0 { Kind::UpsideDown } else { Kind::Wall };
        let loaded = assets.texture(kind, name)?;
        textures[part] = Some(loaded.id);

        let panning_scale = loaded.panning_scale.map_or(Vec2::ONE, |scale| scale * style.scale.abs());
        let mut offset = (side_offset + style.offset) / panning_scale;
        // In ZDoom, a mirrored texture starts at the wall's right end. A see-through one also moves the opposite way,
        // so that it lies exactly behind an unmirrored one on the other side.
        if (style.scale.x < 0.0) != loaded.is_mirrored {
            let is_see_through = line.is_two_sided && part == MIDDLE_PART;
            let direction = if is_see_through { -1.0 } else { 1.0 };
            offset.x = direction * offset.x - line.length;
        }
        // The side's offset is taken away here, because it is added again when the wall is drawn.
        style.offset = offset - side_offset;
        style.scale.x *= loaded.aspect;
        style.scale.y = style.scale.y.abs();
    }

    let [upper, middle, lower] = textures;
    let styles = if styles == [WallStyle::PLAIN; 3] { None } else { Some(styles.into()) };
    let contrast = if side.has_no_fake_contrast { Some(0) } else { None };
    Ok(Side {
        sector: side.sector,
        offset: side.offset,
        upper,
        middle,
        lower,
        styles,
        contrast,
        ..Side::default()
    })
}
