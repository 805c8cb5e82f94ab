//! A scene's `[[wall]]` tables: stretches of wall that have their own texture, offset or name, or that are switches.

use glam::DVec2;

use super::format::{Name, Outline, SceneFile, WallTable};
use super::polygon::{TOLERANCE, box_of};
use super::source::SceneText;
use super::textures::Textures;
use crate::load::Error;
use crate::map::{Lintel, MapData, TextureIndex, WallNumber};
use crate::math::{BoxTree, Fixed, Point, nearest_on};
use crate::scene::{self, Names, Scene};

/// The height of the built-in switch's pictures, in map units.
const SWITCH_HEIGHT: Fixed = Fixed::const_from_int(128);

/// A `[[wall]]` that has been found in the map.
pub struct PaintedWall<'a> {
    pub table: &'a WallTable,
    /// The sides that it covers. There is at least one.
    pub sides: Vec<WallNumber>,
    pub texture: Option<TextureIndex>,
    /// If it is a switch that changes its look, its texture while it is on.
    pub pressed_texture: Option<TextureIndex>,
    /// The height of the texture's bottom edge, if the table gives it.
    bottom: Option<Fixed>,
    /// The height of the texture's top edge, if the table gives it.
    top: Option<Fixed>,
}

/// A side of a line that lies under a path.
struct SideUnderPath {
    wall: WallNumber,
    /// The distance to the side's left end from the left end of the whole path.
    from_left: f64,
}

/// Gives the sides under each `[[wall]]` their texture and offset.
pub fn paint<'a>(
    source: &SceneText,
    file: &'a SceneFile,
    textures: &mut Textures,
) -> Result<Vec<PaintedWall<'a>>, Error> {
    let mut painted = Vec::new();
    if file.wall.is_empty() {
        return Ok(painted);
    }
    let boxes = line_boxes(&textures.data);
    for table in &file.wall {
        let sides = sides_under(source, &table.path, &textures.data, &boxes)?;
        let wall = PaintedWall::new(source, table, &sides, textures)?;
        for side in sides {
            wall.paint_side(source, side, &mut textures.data)?;
        }
        painted.push(wall);
    }
    Ok(painted)
}

/// Whether a wall is a switch that names no texture, and so has the built-in pair.
fn is_built_in_switch(table: &WallTable) -> bool {
    table.opens.is_some() && table.texture.is_none()
}

impl<'a> PaintedWall<'a> {
    /// Checks a table's keys, and loads its textures.
    fn new(
        source: &SceneText,
        table: &'a WallTable,
        sides: &[SideUnderPath],
        textures: &mut Textures,
    ) -> Result<Self, Error> {
        if let Some(key) = &table.pressed_texture
            && table.opens.is_none()
        {
            return source
                .reject(key, "only a switch is pressed: add `opens`, with the name of a door or a lift");
        }
        let mut load = |name: &Option<Name>, built_in: &str| {
            if name.is_none() && !is_built_in_switch(table) {
                return Ok(None);
            }
            textures.named_or(name.as_ref(), built_in).map(Some)
        };
        let texture = load(&table.texture, "switch")?;
        let pressed_texture = load(&table.pressed_texture, "switch_on")?;

        let bottom = source.height(&table.bottom)?;
        let top = source.height(&table.top)?;
        if let Some(key) = table.top.as_ref().or(table.bottom.as_ref()) {
            if texture.is_none() {
                return source.reject(key, "this says where a texture ends, so the wall needs a `texture`");
            }
            if bottom.zip(top).is_some_and(|(bottom, top)| top <= bottom) {
                return source.reject(key, "`top` must be above `bottom`");
            }
        }
        let sides = sides.iter().map(|side| side.wall).collect();
        Ok(Self { table, sides, texture, pressed_texture, bottom, top })
    }

    /// The side by which the whole wall is known.
    pub fn first_side(&self) -> WallNumber {
        self.sides[0]
    }

    fn paint_side(&self, source: &SceneText, under: SideUnderPath, data: &mut MapData) -> Result<(), Error> {
        let SideUnderPath { wall, from_left } = under;
        let table = self.table;
        // On a slope, the whole wall is anchored to the floor at the start of its path.
        let start = table.path.get_ref()[0].get_ref().0.to_dvec2();
        let sector = data.sector_of(wall).and_then(|sector| data.sectors.get(sector));
        let sector_floor = sector.map(|&sector| data.levelled(sector, start).floor);

        let line = &mut data.lines[wall.line()];
        let Some(side) = &mut line.sides[wall.side()] else { return Ok(()) };
        if side.first_side.is_some_and(|first_side| first_side != self.first_side()) {
            return source.reject(&table.path, "this overlaps an earlier [[wall]]: shorten one of them");
        }
        side.first_side = Some(self.first_side());

        if let Some(texture) = self.texture {
            if line.is_portal
                && let Some(key) = table.top.as_ref().or(table.bottom.as_ref())
            {
                let cause =
                    "only a solid wall has a `bottom` or a `top`, and this path runs along an opening";
                return source.reject(key, cause);
            }
            let floor = sector_floor.or(side.anchor);
            let base = self.bottom.or(floor);
            let mut top = self.top;
            if top.is_none() && is_built_in_switch(table) {
                top = Some(base.unwrap_or_default() + SWITCH_HEIGHT);
            }

            // The wall's old texture still shows above and below the new one.
            let has_limits = self.bottom.is_some() || top.is_some();
            if has_limits
                && !line.is_portal
                && let Some(old_texture) = side.middle
            {
                side.lintel = Some(Lintel {
                    foot: top.unwrap_or(Fixed::MAX),
                    sill: self.bottom,
                    texture: old_texture,
                    u_offset: side.offset.x,
                    anchor: side.anchor.or(floor).unwrap_or_default(),
                });
            }
            side.show(texture, line.is_portal);
            side.offset.x = Fixed::wrapping_from_num(from_left);
            side.anchor = if line.is_portal { None } else { base };
        }

        let offset = Point::nearest(table.offset.map_or(DVec2::ZERO, |offset| offset.0.as_dvec2()));
        side.offset = Point { x: side.offset.x.wrapping_sub(offset.x), y: offset.y };
        Ok(())
    }
}

/// The bounding boxes of the lines that belong to no slab.
pub fn line_boxes(map: &MapData) -> BoxTree {
    let count = map.slabs.first().map_or(map.lines.len(), |first| first.lines.start);
    BoxTree::new(map.lines[..count].iter().map(|line| box_of(line.ends.map(Point::to_dvec2), 0.0)))
}

/// If there is a `name`, makes some sides one wall of that name.
pub fn name(
    source: &SceneText,
    map: &mut MapData,
    names: &mut Names,
    name: &Option<Name>,
    sides: &[WallNumber],
) -> Result<(), Error> {
    let Some(key) = name else { return Ok(()) };
    for wall in sides {
        let Some(side) = &mut map.lines[wall.line()].sides[wall.side()] else { continue };
        if side.first_side.is_some() {
            let cause = "this overlaps a [[wall]], so it cannot have a name of its own: shorten the [[wall]]";
            return source.reject(key, cause);
        }
        side.first_side = Some(sides[0]);
    }
    source.name(&mut names.walls, name, scene::WallId(sides[0]))
}

/// The sides that lie under a path. There is at least one.
pub fn walls_under(
    source: &SceneText,
    path: &Outline,
    map: &MapData,
    boxes: &BoxTree,
) -> Result<Vec<WallNumber>, Error> {
    Ok(sides_under(source, path, map, boxes)?.into_iter().map(|side| side.wall).collect())
}

fn sides_under(
    source: &SceneText,
    path: &Outline,
    map: &MapData,
    boxes: &BoxTree,
) -> Result<Vec<SideUnderPath>, Error> {
    let corners = path.get_ref();
    let points: Vec<DVec2> = corners.iter().map(|corner| corner.get_ref().0.to_dvec2()).collect();
    let path_length: f64 = points.windows(2).map(|edge| edge[0].distance(edge[1])).sum();

    let mut sides = Vec::new();
    let mut length_before = 0.0;
    for (corner, edge) in corners.iter().zip(points.windows(2)) {
        let from = edge[0];
        let to = edge[1];
        if from == to {
            continue;
        }
        let is_on_edge = |end: DVec2| nearest_on([from, to], end).distance(end) <= 2.0 * TOLERANCE;

        let count_before = sides.len();
        for line in boxes.touching(box_of([from, to], TOLERANCE)) {
            for wall in [WallNumber::new(line, 0), WallNumber::new(line, 1)] {
                let [left, right] = wall.left_and_right(&map.lines[line].ends).map(Point::to_dvec2);
                if map.side(wall).is_some() && is_on_edge(left) && is_on_edge(right) {
                    let from_start = length_before + from.distance(left);
                    let runs_rightwards = (right - left).dot(to - from) > 0.0;
                    let from_left = if runs_rightwards { from_start } else { path_length - from_start };
                    sides.push(SideUnderPath { wall, from_left });
                }
            }
        }
        if sides.len() == count_before {
            return source.reject(
                corner,
                "no wall runs from this point to the next: put both on one edge of an outline",
            );
        }
        length_before += from.distance(to);
    }

    if sides.is_empty() {
        return source.reject(path, "a path needs two or more different points");
    }
    Ok(sides)
}

/// Registers the names of the walls and the masked walls, and the walls' keys for a game.
pub fn connect(
    source: &SceneText,
    file: &SceneFile,
    walls: &[PaintedWall],
    scene: &mut Scene,
) -> Result<(), Error> {
    let named_masked_walls: Vec<_> = file.fence.iter().filter(|table| table.name.is_some()).collect();
    if !named_masked_walls.is_empty() {
        let boxes = line_boxes(&scene.map);
        for table in named_masked_walls {
            let sides = walls_under(source, &table.path, &scene.map, &boxes)?;
            name(source, &mut scene.map, &mut scene.names, &table.name, &sides)?;
        }
    }
    for wall in walls {
        source.name(&mut scene.names.walls, &wall.table.name, scene::WallId(wall.first_side()))?;
        if let Some(keys) = &wall.table.game.0 {
            scene.game_data.walls.insert(scene::WallId(wall.first_side()), keys.clone());
        }
    }
    Ok(())
}
