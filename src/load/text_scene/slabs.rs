//! A scene's `[[slab]]` tables, and the fences that stand on them.

use std::iter;

use super::SceneText;
use super::format::{SceneFile, SlabTable};
use super::heights::Heights;
use super::outlines::{self, Corners, Segment};
use super::polygon::TOLERANCE;
use super::textures::Textures;
use super::walls::{line_boxes, walls_under};
use crate::load::Error;
use crate::map::slab_builder::{NewSlab, SlabWall};
use crate::map::{FlatTexture, Map, MapSector, Side, SlabKind, TextureIndex};
use crate::math::{Fixed, Point};
use crate::palette::WeightedColour;
use crate::scene::{Scene, SlabId};

/// The textures of a slab's faces.
struct SlabTextures {
    walls: TextureIndex,
    top: TextureIndex,
    bottom: TextureIndex,
}

/// Adds each slab's sector and lines. Call this after all other lines have been added.
pub fn add(source: &SceneText, file: &SceneFile, textures: &mut Textures) -> Result<(), Error> {
    for table in &file.slab {
        add_slab(source, table, textures)?;
    }
    Ok(())
}

fn add_slab(source: &SceneText, table: &SlabTable, textures: &mut Textures) -> Result<(), Error> {
    /// The light level of a slab that gives none, and that is over no sector.
    const DEFAULT_LIGHT_LEVEL: u8 = 192;

    let layout = outlines::lay_out(source, &[&table.outline], &[], &Corners::of(iter::empty()))?;
    let heights = read_heights(source, table)?;
    if let Some(tint) = &table.tint
        && !table.water
    {
        return source.reject(tint, "only water has a tint: add water = true");
    }
    let faces = read_textures(table, textures)?;
    let light_level = source.optional(&table.light, 0.0, 255.0)?;
    let default_opacity = if table.water { 0.5 } else { 1.0 };
    let opacity = source.opacity(&table.opacity, default_opacity)?;

    let data = &mut textures.data;
    let tint = match &table.tint {
        Some(tint) => tint.get_ref().0,
        None => WeightedColour::mean(&data.textures[faces.top as usize].swatches),
    };

    let flats = [FlatTexture::Flat(faces.bottom), FlatTexture::Flat(faces.top)];
    let mut sector = MapSector::new(
        heights.at_pivot(),
        flats,
        light_level.map_or(DEFAULT_LIGHT_LEVEL, |level| level as u8),
    );
    sector.inherits_light = light_level.is_none();
    let sector_number = data.sectors.len();
    data.sectors.push(sector);
    heights.store_slopes(data, sector_number);

    let walls = layout.segments.iter().filter_map(|segment| wall_on(segment, sector_number, faces.walls));
    data.add_slab(NewSlab {
        sector: sector_number,
        walls: walls.collect(),
        opacity,
        kind: if table.water { SlabKind::Water } else { SlabKind::Solid },
        tint: Some(tint),
    });
    Ok(())
}

fn read_heights(source: &SceneText, table: &SlabTable) -> Result<Heights, Error> {
    // By default, water goes down to the bed of any pool.
    let default_thickness = if table.water { 1024.0 } else { 16.0 };
    let top = *table.top.get_ref();
    let bottom = match &table.bottom {
        Some(bottom) => *bottom.get_ref(),
        None => top.raised(-default_thickness),
    };
    let keys = [table.bottom.as_ref(), Some(&table.top)];
    Heights::new(source, &table.outline, [bottom, top], keys, ["bottom", "top"])
}

/// The top of a slab is a floor to walk on, and its bottom is a ceiling.
fn read_textures(table: &SlabTable, textures: &mut Textures) -> Result<SlabTextures, Error> {
    let default = |if_solid| if table.water { "water" } else { if_solid };
    Ok(SlabTextures {
        walls: textures.named_or(table.walls.as_ref(), default("stone"))?,
        top: textures.named_or(table.floor_texture.as_ref(), default("flagstones"))?,
        bottom: textures.named_or(table.ceiling_texture.as_ref(), default("planks"))?,
    })
}

/// The wall on a segment of a slab's outline. `None` if the slab is on both sides of the segment, or on neither.
fn wall_on(segment: &Segment, sector: usize, texture: TextureIndex) -> Option<SlabWall> {
    let [start, end] = segment.ends;
    let ends = match segment.sides {
        [None, Some(_)] => [start, end],
        [Some(_), None] => [end, start],
        _ => return None,
    };
    // The texture is placed by the distance along the wall's direction, so that walls in one line continue it.
    let [left, right] = ends.map(Point::to_dvec2);
    let along = left.dot((right - left).normalize());
    let offset = Point { x: Fixed::wrapping_from_num(along), y: Fixed::ZERO };
    Some(SlabWall { ends, side: Side { sector, offset, middle: Some(texture), ..Side::default() } })
}

/// Registers the slabs' names, and stands fences on them.
pub fn connect(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    for (index, table) in file.slab.iter().enumerate() {
        source.name(&mut scene.names.slabs, &table.name, SlabId(index))?;
    }
    if file.fence.iter().any(|fence| fence.on_slab) {
        stand_fences(source, file, &mut scene.map)?;
    }
    Ok(())
}

fn stand_fences(source: &SceneText, file: &SceneFile, map: &mut Map) -> Result<(), Error> {
    let boxes = line_boxes(map);
    for fence in file.fence.iter().filter(|fence| fence.on_slab) {
        if let Some(bottom) = &fence.bottom {
            return source
                .reject(bottom, "a fence that is `on_slab` takes its height from the slab: remove this");
        }
        let mut has_slab = false;
        for wall in walls_under(source, &fence.path, map, &boxes)? {
            let Some([first_height, second_height]) = slab_top_along(map, wall.line()) else { continue };
            has_slab = true;
            let line = &mut map.lines[wall.line()];
            line.anchor_rise = second_height.saturating_sub(first_height);
            if let Some(side) = &mut line.sides[wall.side()] {
                side.anchor = Some(first_height);
            }
        }
        if !has_slab {
            return source.reject(&fence.path, "this fence is `on_slab`, but no solid slab is under it");
        }
    }
    Ok(())
}

/// The heights, at a portal's two ends, of the top of the highest solid slab that is at its middle. `None` if there is
/// no such slab, or if the line is a solid wall.
fn slab_top_along(map: &Map, line: usize) -> Option<[Fixed; 2]> {
    if !map.lines[line].is_portal {
        return None;
    }
    let ends = map.lines[line].ends.map(Point::to_dvec2);
    let middle = ends[0].midpoint(ends[1]);
    // A railing is often on the very edge of its slab.
    let aside = (ends[1] - ends[0]).perp().normalize_or_zero() * TOLERANCE;
    let near = map.slabs_over(middle + aside).chain(map.slabs_over(middle - aside));
    let solid = near.map(|index| &map.slabs[index]).filter(|slab| slab.is_solid());
    let highest = solid.max_by_key(|slab| slab.heights_at(map, middle).ceiling)?;
    Some(ends.map(|end| highest.heights_at(map, end).ceiling))
}
