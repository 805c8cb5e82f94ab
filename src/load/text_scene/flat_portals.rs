//! The keys that make a portal of a room's floor or ceiling.

use glam::DVec3;
use toml::Spanned;

use super::SceneText;
use super::format::{Number, PositionKey, RoomTable, SceneFile};
use super::heights::corners;
use super::polygon::OutlinePolygon;
use crate::load::Error;
use crate::load::flat_styles::restyled;
use crate::map::{FlatPortal, FlatTexture, Map};
use crate::math::Point;
use crate::scene::mover::SectorPart;

/// The keys of one flat.
struct FlatPortalKeys<'a> {
    part: SectorPart,
    /// The word that their names start with.
    prefix: &'static str,
    offset: &'a Option<Spanned<PositionKey>>,
    opacity: &'a Option<Spanned<Number>>,
}

pub fn add(source: &SceneText, file: &SceneFile, map: &mut Map) -> Result<(), Error> {
    for (sector, room) in file.room.iter().enumerate() {
        let floor = FlatPortalKeys {
            part: SectorPart::Floor,
            prefix: "floor",
            offset: &room.floor_portal,
            opacity: &room.floor_opacity,
        };
        let ceiling = FlatPortalKeys {
            part: SectorPart::Ceiling,
            prefix: "ceiling",
            offset: &room.ceiling_portal,
            opacity: &room.ceiling_opacity,
        };
        for keys in [floor, ceiling] {
            open_flat(source, room, &keys, sector, map)?;
        }
    }
    for (sector, room) in file.room.iter().enumerate() {
        if map.sectors[sector].inherits_ceiling {
            inherit_ceiling_portal(room, sector, map);
        }
    }
    Ok(())
}

/// Where a moving room sticks out into rock, it has the ceiling of the room that it starts in, and so also its portal.
fn inherit_ceiling_portal(room: &RoomTable, sector: usize, map: &mut Map) {
    let middle = Point::nearest(OutlinePolygon::of(&room.outline).centroid());
    if let Some(around) = map.fixed_sector_at(map.off_the_lines(middle.on_lattice()))
        && let flat @ FlatTexture::Styled(..) = map.sectors[around].ceiling_flat
    {
        map.sectors[sector].ceiling_flat = flat;
    }
}

fn open_flat(
    source: &SceneText,
    room: &RoomTable,
    keys: &FlatPortalKeys,
    sector: usize,
    map: &mut Map,
) -> Result<(), Error> {
    let FlatPortalKeys { part, prefix, .. } = *keys;
    let Some(key) = keys.offset else {
        let Some(opacity) = keys.opacity else { return Ok(()) };
        return source.reject(opacity, format!("this needs a `{prefix}_portal`, to say what shows through"));
    };
    let offset = checked_offset(source, room, key, map)?;
    let opacity = source.opacity(keys.opacity, 0.0)?;
    let flat = part.flat(&map.sectors[sector]);
    if flat == FlatTexture::Sky {
        return source
            .reject(key, format!("the sky cannot be a portal: give this room another `{prefix}_texture`"));
    }
    if !opacity.is_opaque() {
        let opened = restyled(map, flat, |style| style.portal = Some(FlatPortal { offset, opacity }));
        *part.flat_mut(&mut map.sectors[sector]) = opened;
    }
    Ok(())
}

/// The offset of a portal, which must take some part of its `room` to a room.
fn checked_offset(
    source: &SceneText,
    room: &RoomTable,
    key: &Spanned<PositionKey>,
    map: &Map,
) -> Result<DVec3, Error> {
    const MAX_RISE: f64 = 32_000.0;

    let &PositionKey { x, y, z } = key.get_ref();
    let offset = DVec3::new(x.into(), y.into(), z.unwrap_or(0.0).into());
    if offset == DVec3::ZERO {
        return source.reject(key, "this is how far off the room that shows is, so it cannot be 0");
    }
    if offset.z.abs() > MAX_RISE {
        return source.reject(key, "the third number must be within ±32,000");
    }

    let middle = OutlinePolygon::of(&room.outline).centroid();
    let near_corners = corners(&room.outline).map(|corner| corner.move_towards(middle, 1.0));
    let mut places = near_corners.chain([middle]).map(|place| Point::nearest(place + offset.truncate()));
    if places.all(|place| map.floor_at(place).is_none()) {
        let [x, y] = (middle + offset.truncate()).round().to_array();
        let cause = format!("this is how far off the room that shows is, but there is no room at [{x}, {y}]");
        return source.reject(key, cause);
    }
    Ok(offset)
}
