//! Rooms, pillars and fences become sectors and lines.

use toml::Spanned;

use super::Source;
use super::format::{File, Name, Number, Room};
use super::outlines::{self, Stretch};
use super::textures::Textures;
use crate::load::Error;
use crate::math::{Fixed, Point};
use crate::sector::{Line, Map, Sector, Side, Sky, Surface, TextureId};

/// A room with every value settled.
#[derive(Clone)]
struct Style {
    sector: Sector,
    walls: TextureId,
    /// For the steps and lintels that it shows to its neighbours.
    edges: Option<TextureId>,
}

/// Outlines are numbered rooms first, then pillars. A room's number is its sector's.
pub fn build(source: &Source, file: &File) -> Result<Map, Error> {
    let closed: Vec<_> = file
        .room
        .iter()
        .map(|room| &room.outline)
        .chain(file.pillar.iter().map(|pillar| &pillar.outline))
        .collect();
    let layout =
        outlines::lay_out(source, &closed, &file.fence.iter().map(|fence| &fence.path).collect::<Vec<_>>())?;
    let mut textures = Textures::new(source, file);

    let mut settled: Vec<Option<Style>> = vec![None; file.room.len()];
    for &(index, outer) in layout.nesting.iter().filter(|(index, _)| *index < file.room.len()) {
        let outer = outer.and_then(|outer| settled.get(outer)?.clone());
        settled[index] = Some(settle(source, &file.room[index], outer, &mut textures)?);
    }
    let rooms: Vec<Style> = settled.into_iter().flatten().collect();
    let pillars =
        file.pillar.iter().map(|pillar| pillar.walls.as_ref().map(|name| textures.named(name)).transpose());
    let pillars = pillars.collect::<Result<Vec<_>, _>>()?;

    for stretch in &layout.stretches {
        let mut line = join(stretch, &rooms, &pillars);
        if let Some(fence) = stretch.path.map(|index| &file.fence[index]).filter(|_| line.is_opening) {
            let texture = textures.named_or(fence.texture.as_ref(), "railing")?;
            (line.is_blocking, line.lower_unpegged) = (!fence.passable, true);
            for side in line.sides.iter_mut().flatten() {
                (side.middle, side.offset) = (Some(texture), Point::default());
            }
        }
        textures.plan.lines.extend(line.sides.iter().any(Option::is_some).then_some(line));
    }
    if rooms
        .iter()
        .any(|room| [room.sector.floor_surface, room.sector.ceiling_surface].contains(&Surface::Sky))
    {
        let id = textures.named_or(file.sky.as_ref(), "dusk")?;
        textures.plan.sky = Some(Sky::panorama(id, &textures.plan.textures[id as usize]));
    }
    textures.plan.sectors = rooms.into_iter().map(|room| room.sector).collect();
    Ok(Map::new(textures.plan))
}

/// What a room leaves unsaid, it takes from the room around it, or else from the defaults.
fn settle(
    source: &Source,
    room: &Room,
    outer: Option<Style>,
    textures: &mut Textures,
) -> Result<Style, Error> {
    let height = |number: &Option<Spanned<Number>>| {
        number
            .as_ref()
            .map(|number| source.within(number, -16_000.0, 16_000.0).map(Fixed::from_num))
            .transpose()
    };
    let inherited = outer.as_ref().map(|outer| &outer.sector);
    let floor = height(&room.floor)?.or(inherited.map(|outer| outer.floor)).unwrap_or_default();
    let ceiling = height(&room.ceiling)?
        .or(inherited.map(|outer| outer.ceiling))
        .unwrap_or(floor + Fixed::from_num(128));
    if ceiling < floor {
        let span = room.ceiling.as_ref().or(room.floor.as_ref()).map_or(room.outline.span(), Spanned::span);
        return Err(source.error(
            span,
            format!("the ceiling, at {ceiling}, is below the floor, at {floor}; both count from 0"),
        ));
    }
    let light = room.light.as_ref().map(|light| source.within(light, 0.0, 255.0)).transpose()?;
    let light = light.map(|light| light as u8).or(inherited.map(|outer| outer.light)).unwrap_or(192);

    let mut surface = |name: &Option<Name>, inherited: Option<Surface>, default| match (name, inherited) {
        (Some(name), _) if name.get_ref() == "sky" => Ok(Surface::Sky),
        (None, Some(surface)) => Ok(surface),
        _ => textures.named_or(name.as_ref(), default).map(Surface::Flat),
    };
    let floor_surface =
        surface(&room.floor_texture, inherited.map(|outer| outer.floor_surface), "flagstones")?;
    let ceiling_surface =
        surface(&room.ceiling_texture, inherited.map(|outer| outer.ceiling_surface), "planks")?;
    let walls = match (&room.walls, outer) {
        (None, Some(outer)) => outer.walls,
        _ => textures.named_or(room.walls.as_ref(), "stone")?,
    };
    let edges = room.edges.as_ref().map(|name| textures.named(name)).transpose()?;
    Ok(Style { sector: Sector { floor, ceiling, floor_surface, ceiling_surface, light }, walls, edges })
}

/// A room's `walls` are fixed to the world, so that they run on without a seam from one stretch to the next.
/// `edges` and a pillar's walls start at the left end of each face instead.
fn join(stretch: &Stretch, rooms: &[Style], pillars: &[Option<TextureId>]) -> Line {
    let styles = stretch.sides.map(|shape| rooms.get(shape?));
    let mut line =
        Line { ends: stretch.ends, is_opening: styles.iter().all(Option::is_some), ..Line::default() };
    for (face, sector) in stretch.sides.into_iter().enumerate() {
        let (Some(sector), Some(front)) = (sector, styles[face]) else { continue };
        let (left, right) = (stretch.ends[face].to_dvec2(), stretch.ends[1 - face].to_dvec2());
        let in_world = |anchor: Fixed| Point {
            x: Fixed::wrapping_from_num(left.dot((right - left).normalize())),
            y: -anchor,
        };
        let mut side = Side { sector, ..Side::default() };
        if let Some(back) = styles[1 - face] {
            (side.upper, side.lower) = (back.edges.or(Some(front.walls)), back.edges.or(Some(front.walls)));
            if back.edges.is_none() {
                let is_open_air =
                    [front, back].iter().all(|room| room.sector.ceiling_surface == Surface::Sky);
                side.offset = in_world(if is_open_air { back.sector.ceiling } else { front.sector.ceiling });
                line.upper_unpegged |= back.sector.ceiling < front.sector.ceiling;
                line.lower_unpegged |= back.sector.floor > front.sector.floor;
            }
        } else {
            let own = stretch.sides[1 - face].and_then(|shape| pillars[shape - rooms.len()]);
            (side.middle, line.lower_unpegged) = (own.or(Some(front.walls)), own.is_some());
            side.offset = if own.is_some() { Point::default() } else { in_world(front.sector.ceiling) };
        }
        line.sides[face] = Some(side);
    }
    line
}
