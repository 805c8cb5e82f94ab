//! ZDoom's portals in floors and ceilings: those of the special `Sector_SetPortal`, and those of pairs of things.

use std::collections::HashMap;

use glam::{DVec2, Vec2};

use super::backdrops::room_around;
use super::index::Index;
use super::left_out::LeftOut;
use super::types::Special;
use crate::load::flat_styles::restyled;
use crate::map::{Backdrop, FlatPortal, FlatTexture, Map, Sky, SkyRoom};
use crate::math::Point;
use crate::palette::Opacity;
use crate::scene::mover::SectorPart;

/// The things of a pair have one id. The upper one's floor shows the room of the lower one, whose ceiling shows the first.
const UPPER_STACK: u16 = 9077;
const LOWER_STACK: u16 = 9078;
/// The thing that a portal of the type [`SKY_ROOM`] is seen from.
const SKY_CAMERA: u16 = 9083;

// The types of portal, which are the special's second argument.
const VIEW: i32 = 0;
const COPY: i32 = 1;
const SKY_ROOM: i32 = 2;
const COPY_TO_LINE: i32 = 5;
const LINKED: i32 = 6;

// The flats that a portal is in, which are its third argument.
const FLOOR: i32 = 0;
const CEILING: i32 = 1;
const BOTH: i32 = 2;
/// A copy takes the portals of any flats.
const ANY: i32 = 3;

/// Of the two lines that place a view, this is the fourth argument of the one that is in the far room.
const FAR_END: i32 = 1;

/// What a portal shows.
#[derive(Clone, Copy)]
enum PortalView {
    Moved(FlatPortal),
    SkyRoom(SkyRoom),
}

/// A line that has the special, and its arguments.
#[derive(Clone, Copy)]
struct PortalLine {
    line: usize,
    tag: i32,
    kind: i32,
    flats: i32,
    /// In a view, which end the line is. In a copy, the tag of the portal that is copied.
    other: i32,
    alpha: i32,
}

/// The portals that lines define, by their tags and their flats.
type PortalViews = HashMap<(i32, i32), PortalView>;

pub fn add(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    let mut lines = Vec::new();
    for (line, special) in index.specials() {
        if matches!(special, Special::SectorPortal) {
            let [tag, kind, flats, other, alpha] = index.level.lines[line].args;
            lines.push(PortalLine { line, tag, kind, flats, other, alpha });
        }
    }
    // A sky room needs a sky to be in, even if no flat shows a picture. Any texture serves for that.
    if map.skies.is_empty() && !map.textures.is_empty() && lines.iter().any(|line| line.kind == SKY_ROOM) {
        map.skies.push(Sky::of_doom(0, Vec2::ONE));
    }
    let views = define_views(index, map, &lines);
    for &line in &lines {
        if apply(index, map, &views, line).is_none() {
            left_out.add("line specials", index.level.lines[line.line].special);
        } else if line.kind == LINKED && line.other != FAR_END {
            left_out.add("ways through floors and ceilings", index.level.lines[line.line].special);
        }
    }
    add_stacks(index, map, UPPER_STACK, LOWER_STACK, SectorPart::Floor, left_out);
    add_stacks(index, map, LOWER_STACK, UPPER_STACK, SectorPart::Ceiling, left_out);
}

/// Finds what each portal shows. Of two with the same tag and flats, the first counts.
fn define_views(index: &Index, map: &Map, lines: &[PortalLine]) -> PortalViews {
    let mut far_ends = HashMap::new();
    for line in lines.iter().filter(|line| line.other == FAR_END) {
        far_ends.entry((line.tag, line.kind, line.flats)).or_insert(line);
    }
    let mut cameras = HashMap::new();
    for camera in index.things(SKY_CAMERA) {
        cameras.entry(map.floor_at(camera.position)).or_insert(camera);
    }

    let middle = |line: &PortalLine| {
        let [from, to] = map.lines[line.line].ends.map(Point::to_dvec2);
        from.midpoint(to)
    };
    let view_of = |line: &PortalLine| match line.kind {
        VIEW | LINKED if line.other != FAR_END => {
            let far_end = far_ends.get(&(line.tag, line.kind, line.flats))?;
            // Some ports read the alpha from one end, and some from the other.
            let portal = portal_by(middle(far_end) - middle(line), line.alpha.max(far_end.alpha));
            Some(PortalView::Moved(portal))
        }
        SKY_ROOM => {
            let camera = cameras.get(&Some(front_sector(map, line.line)?))?;
            room_around(map, camera).map(PortalView::SkyRoom)
        }
        _ => None,
    };

    let mut views = PortalViews::new();
    for line in lines {
        if let Some(view) = view_of(line) {
            views.entry((line.tag, line.flats)).or_insert(view);
        }
    }
    views
}

/// Puts the portal of a line into the flats or the walls that the line names. `None` if it cannot be done.
fn apply(index: &Index, map: &mut Map, views: &PortalViews, line: PortalLine) -> Option<()> {
    let views_of_tag =
        |tag: i32| [FLOOR, CEILING, BOTH].map(|flats| Some((flats, *views.get(&(tag, flats))?)));
    match line.kind {
        VIEW | LINKED | SKY_ROOM => {
            let view = *views.get(&(line.tag, line.flats))?;
            open_flats(map, index.sectors(line.tag), line.flats, view)
        }
        COPY => {
            let front = [front_sector(map, line.line)?];
            let sectors = if line.tag == 0 { &front } else { index.sectors(line.tag) };
            let mut outcome = None;
            for (flats, view) in views_of_tag(line.other).into_iter().flatten() {
                if line.flats == flats || line.flats == ANY {
                    outcome = open_flats(map, sectors, flats, view);
                }
            }
            outcome
        }
        COPY_TO_LINE => {
            let Some((_, PortalView::SkyRoom(room))) = views_of_tag(line.other).into_iter().flatten().next()
            else {
                return None;
            };
            let sky = map.sky_with_room(0, room)?;
            for &number in
                if line.tag == 0 { std::slice::from_ref(&line.line) } else { index.lines(line.tag) }
            {
                for side in map.lines[number].sides.iter_mut().flatten() {
                    side.backdrop = Some(Backdrop::Sky(sky));
                }
            }
            Some(())
        }
        _ => None,
    }
}

fn open_flats(map: &mut Map, sectors: &[usize], flats: i32, view: PortalView) -> Option<()> {
    let parts: &[SectorPart] = match flats {
        FLOOR => &[SectorPart::Floor],
        CEILING => &[SectorPart::Ceiling],
        BOTH => &[SectorPart::Floor, SectorPart::Ceiling],
        _ => return None,
    };
    for &sector in sectors {
        for &part in parts {
            match view {
                PortalView::Moved(portal) => open_flat(map, sector, part, portal),
                PortalView::SkyRoom(room) => map.show_sky_room(sector, part == SectorPart::Floor, room)?,
            }
        }
    }
    Some(())
}

/// Makes a portal of a sector's floor or ceiling, unless its texture is to be opaque.
fn open_flat(map: &mut Map, sector: usize, part: SectorPart, mut portal: FlatPortal) {
    let mut flat = part.flat(&map.sectors[sector]);
    if flat == FlatTexture::Sky {
        // The sky's picture stands in for the flat's own texture, which then shows only at the limit of nesting.
        let Some(sky) = map.skies.first() else { return };
        flat = FlatTexture::Flat(sky.texture);
        portal.opacity = Opacity::new(0.0);
    }
    if !portal.opacity.is_opaque() {
        let flat = restyled(map, flat, |style| style.portal = Some(portal));
        *part.flat_mut(&mut map.sectors[sector]) = flat;
    }
}

/// Opens one `part` of the sector of each thing of a `kind`, towards the thing of the `far_kind` that has its id.
fn add_stacks(
    index: &Index,
    map: &mut Map,
    kind: u16,
    far_kind: u16,
    part: SectorPart,
    left_out: &mut LeftOut,
) {
    let mut far_things = HashMap::new();
    for far_thing in index.things(far_kind) {
        far_things.entry(far_thing.id).or_insert(far_thing);
    }
    for thing in index.things(kind) {
        let (Some(far_thing), Some(sector)) = (far_things.get(&thing.id), map.floor_at(thing.position))
        else {
            left_out.add("things", kind);
            continue;
        };
        let offset = far_thing.position.to_dvec2() - thing.position.to_dvec2();
        open_flat(map, sector, part, portal_by(offset, thing.args[0]));
    }
}

/// A portal keeps all heights as they are. `alpha` is the opacity of its flat, from 0 to 255.
fn portal_by(offset: DVec2, alpha: i32) -> FlatPortal {
    FlatPortal { offset: offset.extend(0.0), opacity: Opacity::new(alpha as f32 / 255.0) }
}

fn front_sector(map: &Map, line: usize) -> Option<usize> {
    Some(map.lines[line].sides[0].as_ref()?.sector)
}
