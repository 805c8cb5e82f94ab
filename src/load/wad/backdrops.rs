//! ZDoom's horizon lines and sky rooms.

use std::collections::HashMap;

use super::index::Index;
use super::left_out::LeftOut;
use super::level::ThingRecord;
use super::types::Special;
use crate::map::{Backdrop, FlatTexture, Map, SkyRoom};
use crate::scene::mover::SectorPart;

/// The thing that a sky room is seen from. With no id, it serves the whole map.
const SKY_VIEWPOINT: u16 = 9080;
/// The thing that gives its sector the viewpoint whose id is its first argument, or with 0 the picture.
const SKY_PICKER: u16 = 9081;

/// The bits of a picker's second argument that leave the floor and the ceiling as they are.
const KEEPS_FLOOR: i32 = 1;
const KEEPS_CEILING: i32 = 2;

pub fn add(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    for (line, special) in index.specials() {
        if matches!(special, Special::Horizon) {
            for side in map.lines[line].sides.iter_mut().flatten() {
                side.backdrop = Some(Backdrop::Horizon);
            }
        }
    }
    add_sky_rooms(index, map, left_out);
}

fn add_sky_rooms(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    let mut rooms_by_id = HashMap::new();
    for thing in index.things(SKY_VIEWPOINT) {
        match room_around(map, thing) {
            Some(room) => _ = rooms_by_id.entry(thing.id).or_insert(room),
            None => left_out.add("things", thing.kind),
        }
    }

    // The rooms of each sector's floor and ceiling.
    let mut rooms = vec![[rooms_by_id.get(&0); 2]; map.sectors.len()];
    for picker in index.things(SKY_PICKER) {
        let [id, flags, ..] = picker.args;
        let room = rooms_by_id.get(&id).filter(|_| id != 0);
        let is_missing = id != 0 && room.is_none();
        let Some(sector) = map.floor_at(picker.position).filter(|_| !is_missing) else {
            left_out.add("things", picker.kind);
            continue;
        };
        for (chosen, keeps) in rooms[sector].iter_mut().zip([KEEPS_FLOOR, KEEPS_CEILING]) {
            if flags & keeps == 0 {
                *chosen = room;
            }
        }
    }
    if rooms_by_id.is_empty() || map.skies.is_empty() {
        return;
    }

    for (sector, [floor_room, ceiling_room]) in rooms.into_iter().enumerate() {
        for (part, room) in [(SectorPart::Floor, floor_room), (SectorPart::Ceiling, ceiling_room)] {
            if let Some(&room) = room
                && part.flat(&map.sectors[sector]) == FlatTexture::Sky
                && map.show_sky_room(sector, part == SectorPart::Floor, room).is_none()
            {
                left_out.add("skies", "past the limit of 256");
            }
        }
    }
}

/// The sky room that is seen from a thing. `None` if the thing is outside the map.
pub fn room_around(map: &Map, viewpoint: &ThingRecord) -> Option<SkyRoom> {
    /// The first argument says how strongly light diminishes in the room. Doom's own strength is 32, and the usual one is 0.
    const LEAST_THAT_DIMINISHES: i32 = 16;

    let sector = map.floor_at(viewpoint.position)?;
    let height = map.floor_height(sector, viewpoint.position) + viewpoint.height;
    Some(SkyRoom {
        eye: viewpoint.position.to_vec2().extend(height),
        turn: viewpoint.facing,
        has_diminishing: viewpoint.args[0] >= LEAST_THAT_DIMINISHES,
    })
}
