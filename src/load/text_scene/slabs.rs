//! A scene's `[[slab]]` tables.

use glam::DVec2;

use super::Source;
use super::format::{self, SceneFile};
use super::heights::{Heights, corners};
use super::outlines::{self, Corners};
use super::textures::Textures;
use crate::load::Error;
use crate::map::{FlatTexture, LayeredSector, Line, Map, Sector, Side, Slab, box_around};
use crate::math::{Fixed, Point};
use crate::palette::Swatch;
use crate::scene::{Scene, SlabId};

/// Adds each slab's sector and lines. Call this after all other lines have been added.
pub fn add(source: &Source, file: &SceneFile, textures: &mut Textures) -> Result<(), Error> {
    file.slab.iter().try_for_each(|table| add_slab(source, table, textures))
}

fn add_slab(source: &Source, table: &format::SlabTable, textures: &mut Textures) -> Result<(), Error> {
    let layout = outlines::lay_out(source, &[&table.outline], &[], &Corners::of([].into_iter()))?;
    // Water goes down to the bed of any pool.
    let top = *table.top.get_ref();
    let bottom = table
        .bottom
        .as_ref()
        .map_or(top.raised(if table.water { -1024.0 } else { -16.0 }), |key| *key.get_ref());
    let heights = Heights::new(
        source,
        &table.outline,
        [bottom, top],
        [table.bottom.as_ref(), Some(&table.top)],
        ["bottom", "top"],
    )?;
    if let Some(tint) = table.tint.as_ref().filter(|_| !table.water) {
        return source.reject(tint, "only water has a tint: add water = true");
    }
    let mut texture = |name: &Option<_>, default| {
        textures.named_or(name.as_ref(), if table.water { "water" } else { default })
    };
    let (walls, top) = (texture(&table.walls, "stone")?, texture(&table.floor_texture, "flagstones")?);
    let flats = [texture(&table.ceiling_texture, "planks")?, top].map(FlatTexture::Flat);
    let light = source.optional(&table.light, 0.0, 255.0)?;

    let data = &mut textures.data;
    let (sector, first) = (data.sectors.len(), data.lines.len());
    let own = Sector::new(heights.at_pivot(), flats, light.map_or(192, |light| light as u8));
    data.sectors.push(Sector { borrows_light: light.is_none(), ..own });
    heights.store_slopes(data, sector);
    for segment in layout.segments.iter().filter(|segment| segment.sides[0] != segment.sides[1]) {
        let ends = if segment.sides[0].is_none() { segment.ends } else { [segment.ends[1], segment.ends[0]] };
        let [left, right] = ends.map(Point::to_dvec2);
        let offset =
            Point { x: Fixed::wrapping_from_num(left.dot((right - left).normalize())), y: Fixed::ZERO };
        let side = Side { sector, offset, middle: Some(walls), ..Side::default() };
        data.lines.push(Line { ends, sides: [Some(side), None], ..Line::default() });
    }
    let (points, mut indices) = (Vec::from_iter(corners(&table.outline)), Vec::<usize>::new());
    earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &[], &mut indices);
    data.slabs.push(Slab {
        triangles: indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| points[index])).collect(),
        sectors: LayeredSector::fixed(sector),
        lines: first..data.lines.len(),
        bounds: box_around(corners(&table.outline).map(|corner| Point::nearest(corner).on_lattice())),
        opacity: source.opacity(&table.opacity, if table.water { 0.5 } else { 1.0 })?,
        is_water: table.water,
        tint: table
            .tint
            .as_ref()
            .map_or(Swatch::mean(&data.textures[top as usize].swatches), |tint| tint.get_ref().0),
    });
    Ok(())
}

/// Registers the slabs' names, and finds the room that each takes its light from.
pub fn connect(source: &Source, file: &SceneFile, Scene { map, names, .. }: &mut Scene) -> Result<(), Error> {
    let room =
        |map: &Map, place: DVec2| map.fixed_sector_at(map.off_the_lines(Point::nearest(place).on_lattice()));
    for (index, table) in file.slab.iter().enumerate() {
        source.name(&mut names.slabs, &table.name, SlabId(index))?;
        let [low, high] = map.slabs[index].bounds;
        let middle = (low + high).as_dvec2() / (2 * Point::LATTICE) as f64;
        let mut places = [middle]
            .into_iter()
            .chain(corners(&table.outline).map(|corner| corner.move_towards(middle, 1.0)));
        if let Some(under) = places.find_map(|place| room(map, place)) {
            map.slabs[index].sectors.under = under as u32;
        }
    }
    Ok(())
}
