//! A scene's `[[wall]]` tables: stretches of wall that have their own texture, offset or name, or that are switches.

use glam::DVec2;

use super::Source;
use super::format::{File, Name, Outline, Wall};
use super::outlines::{TOLERANCE, box_of};
use super::source::nearest_match;
use super::textures::Textures;
use crate::load::Error;
use crate::load::error::excerpt;
use crate::map::{Lintel, MapData, TextureId, WallId};
use crate::math::{BoxTree, Fixed, Point, nearest_on};
use crate::scene::script::WallSwitch;
use crate::scene::{self, Names, Scene};

/// The height of the built-in switch's pictures, in map units.
const SWITCH_HEIGHT: Fixed = Fixed::const_from_int(128);

/// A `[[wall]]` that has been found in the map.
pub struct Painted<'a> {
    table: &'a Wall,
    /// The first of its sides, by which all of them are known.
    leader: WallId,
    /// If it is a switch that changes its look: its texture when off, and when on.
    textures: Option<[TextureId; 2]>,
}

/// Gives the sides under each `[[wall]]` their texture and offset.
pub fn paint<'a>(
    source: &Source,
    file: &'a File,
    textures: &mut Textures,
) -> Result<Vec<Painted<'a>>, Error> {
    let (boxes, mut painted) =
        (if file.wall.is_empty() { BoxTree::default() } else { line_boxes(&textures.data) }, Vec::new());
    for table in &file.wall {
        let sides = sides_under(source, &table.path, &textures.data, &boxes)?;
        // A switch that names no texture has the built-in pair.
        let is_stock_switch = table.opens.is_some() && table.texture.is_none();
        let texture = (is_stock_switch || table.texture.is_some())
            .then(|| textures.named_or(table.texture.as_ref(), "switch"));
        let pressed = table.pressed_texture.as_ref();
        if let Some(pressed) = pressed.filter(|_| table.opens.is_none()) {
            return source
                .reject(pressed, "only a switch is pressed: add `opens`, with the name of a door or a lift");
        }
        let pressed = (is_stock_switch || pressed.is_some()).then(|| textures.named_or(pressed, "switch_on"));
        let (texture, pressed, leader) = (texture.transpose()?, pressed.transpose()?, sides[0].0);
        let (bottom, top, limit) = (
            source.height(&table.bottom)?,
            source.height(&table.top)?,
            table.top.as_ref().or(table.bottom.as_ref()),
        );
        if let Some(limit) = limit.filter(|_| texture.is_none()) {
            return source.reject(limit, "this says where a texture ends, so the wall needs a `texture`");
        } else if let Some(limit) =
            limit.filter(|_| bottom.zip(top).is_some_and(|(bottom, top)| top <= bottom))
        {
            return source.reject(limit, "`top` must be above `bottom`");
        }

        let data = &mut textures.data;
        // On a slope, the whole wall is anchored to the floor at the start of its path.
        let start = table.path.get_ref()[0].get_ref().0.to_dvec2();
        for (wall, from_left) in sides {
            let sector = data.lines[wall.line()].sides[wall.side()]
                .as_ref()
                .and_then(|side| data.sectors.get(side.sector));
            let floor = sector.map(|&sector| data.levelled(sector, start).floor);
            let line = &mut data.lines[wall.line()];
            let Some(side) = &mut line.sides[wall.side()] else { continue };
            if side.leader.replace(leader).is_some_and(|other| other != leader) {
                return source.reject(&table.path, "this overlaps an earlier [[wall]]: shorten one of them");
            }
            if let Some(texture) = texture {
                let floor = floor.or(side.anchor);
                let base = bottom.or(floor).unwrap_or_default();
                let top = top.or(is_stock_switch.then(|| base + SWITCH_HEIGHT));
                if let Some(limit) = limit.filter(|_| line.is_portal) {
                    return source.reject(
                        limit,
                        "only a solid wall has a `bottom` or a `top`, and this path runs along an opening",
                    );
                } else if let Some(texture) =
                    side.middle.filter(|_| !line.is_portal && bottom.or(top).is_some())
                {
                    // The wall's own texture still shows above and below.
                    let (foot, anchor) =
                        (top.unwrap_or(Fixed::MAX), side.anchor.or(floor).unwrap_or_default());
                    side.lintel =
                        Some(Lintel { foot, sill: bottom, texture, u_offset: side.offset.x, anchor });
                }
                side.show(texture, line.is_portal);
                (side.offset.x, side.anchor) =
                    (Fixed::wrapping_from_num(from_left), bottom.or(floor).filter(|_| !line.is_portal));
            }
            let offset = Point::nearest(table.offset.map_or(DVec2::ZERO, |offset| offset.0.as_dvec2()));
            side.offset = Point { x: side.offset.x.wrapping_sub(offset.x), y: offset.y };
        }
        painted.push(Painted { table, leader, textures: texture.zip(pressed).map(Into::into) });
    }
    Ok(painted)
}

/// The bounding boxes of the lines that belong to no slab.
pub fn line_boxes(map: &MapData) -> BoxTree {
    let lines = &map.lines[..map.slabs.first().map_or(map.lines.len(), |first| first.lines.start)];
    BoxTree::new(lines.iter().map(|line| box_of(line.ends.map(Point::to_dvec2), 0.0)))
}

/// If there is a `name`, makes some sides one wall of that name.
pub fn name(
    source: &Source,
    map: &mut MapData,
    names: &mut Names,
    name: &Option<Name>,
    sides: &[WallId],
) -> Result<(), Error> {
    let Some(key) = name else { return Ok(()) };
    for wall in sides {
        if map.lines[wall.line()].sides[wall.side()]
            .as_mut()
            .is_some_and(|side| side.leader.replace(sides[0]).is_some())
        {
            return source.reject(
                key,
                "this overlaps a [[wall]], so it cannot have a name of its own: shorten the [[wall]]",
            );
        }
    }
    source.name(&mut names.walls, name, scene::WallId(sides[0]))
}

/// The sides under a wall's path, each with the distance to its left end from the left end of the whole wall. There is
/// at least one.
pub fn sides_under(
    source: &Source,
    path: &Outline,
    map: &MapData,
    boxes: &BoxTree,
) -> Result<Vec<(WallId, f64)>, Error> {
    let corners = path.get_ref();
    let edges =
        corners.windows(2).map(|pair| (&pair[0], [&pair[0], &pair[1]].map(|end| end.get_ref().0.to_dvec2())));
    let edges = edges.filter(|(_, [from, to])| from != to);
    let total: f64 = edges.clone().map(|(_, [from, to])| from.distance(to)).sum();
    let (mut sides, mut start) = (Vec::new(), 0.0);
    for (corner, edge @ [from, to]) in edges {
        let (is_on, before) =
            (|end: DVec2| nearest_on(edge, end).distance(end) <= 2.0 * TOLERANCE, sides.len());
        for wall in boxes
            .touching(box_of(edge, TOLERANCE))
            .flat_map(|line| [0, 1].map(|side| WallId::new(line, side)))
        {
            let line = &map.lines[wall.line()];
            let [left, right] = wall.left_and_right(&line.ends).map(Point::to_dvec2);
            if line.sides[wall.side()].is_some() && is_on(left) && is_on(right) {
                let along = start + from.distance(left);
                sides.push((wall, if (right - left).dot(to - from) > 0.0 { along } else { total - along }));
            }
        }
        if sides.len() == before {
            return source.reject(
                corner,
                "no wall runs from this point to the next: put both on one edge of an outline",
            );
        }
        start += from.distance(to);
    }
    if sides.is_empty() {
        return source.reject(path, "a path needs two or more different points");
    }
    Ok(sides)
}

/// Registers the names of the walls and the fences, and connects each switch to its movers.
pub fn connect(
    source: &Source,
    file: &File,
    walls: Vec<Painted>,
    Scene { map, script, names, .. }: &mut Scene,
) -> Result<(), Error> {
    if let Some(map) = map.as_mut().filter(|_| file.fence.iter().any(|fence| fence.name.is_some())) {
        let boxes = line_boxes(map);
        for fence in file.fence.iter().filter(|fence| fence.name.is_some()) {
            let sides = Vec::from_iter(
                sides_under(source, &fence.path, map, &boxes)?.into_iter().map(|(wall, _)| wall),
            );
            name(source, map, names, &fence.name, &sides)?;
        }
    }
    for Painted { table, leader, textures } in walls {
        source.name(&mut names.walls, &table.name, scene::WallId(leader))?;
        let Some(opens) = &table.opens else { continue };
        let find = |name: &String| {
            names.movers.get(name).map(|id| id.0).ok_or_else(|| {
                let fix = nearest_match(name, names.movers.keys().map(String::as_str))
                    .map_or(": give that `name` to one".into(), |meant| format!("; did you mean `{meant}`?"));
                source.error(
                    opens.span(),
                    format!("no door, lift, swing or slide is named `{}`{fix}", excerpt(name)),
                )
            })
        };
        let movers = opens.get_ref().all().iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if movers.is_empty() {
            return source.reject(opens, "name at least one door or lift, as in opens = \"gate\"");
        }
        script.wall_switches.insert(leader, WallSwitch { movers, textures, is_on: false });
    }
    Ok(())
}
