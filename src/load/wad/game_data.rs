//! A map's things as a game's entities, and the fields of its things, sectors and lines as that game's keys.

use std::sync::Arc;

use super::level::Level;
use super::lump::Lump;
use crate::map::{Map, WallNumber};
use crate::scene::game_data::{GameData, StoredKeys};
use crate::scene::ground::Stance;
use crate::scene::{Entity, GameKeys, SectorId, WallId};

/// Gives the records of a binary map their keys, under the names that UDMF has for them. As there, a 0 is left out.
pub fn add_binary_keys(level: &mut Level, marker: &Lump) {
    let file = Arc::new(marker.source_file(String::new()));
    let keys_of = |noun: &str, number: usize, id: i32, special: u16, args: [i32; 5]| {
        let mut fields = vec![("id", id), ("special", special.into())];
        fields.extend(["arg0", "arg1", "arg2", "arg3", "arg4"].into_iter().zip(args));
        fields.retain(|&(_, value)| value != 0);
        GameKeys {
            file: file.clone(),
            stored: StoredKeys::Record { label: format!("{noun} {number}"), fields },
        }
    };

    for (number, thing) in level.things.iter_mut().enumerate() {
        thing.keys = Some(keys_of("thing", number, thing.id, 0, thing.args));
    }
    for (number, sector) in level.sectors.iter_mut().enumerate() {
        let tag = sector.tags.first().map_or(0, |&tag| tag as i32);
        if tag != 0 || sector.special != 0 {
            sector.keys = Some(keys_of("sector", number, tag, sector.special, [0; 5]));
        }
    }
    for (number, line) in level.lines.iter_mut().enumerate() {
        if line.id != 0 || line.special != 0 {
            line.keys = Some(keys_of("linedef", number, line.id, line.special, line.args));
        }
    }
}

/// Sectors and lines have the same indices in the `map` as in the `level`.
pub fn gather(level: &Level, map: &Map) -> GameData {
    let mut data = GameData::default();
    for thing in level.things.iter().filter(|thing| thing.appears) {
        let Some(keys) = thing.keys.clone() else { continue };
        let foot = match map.floor_at(thing.position) {
            Some(sector) if thing.height == 0.0 => Stance::POINT.foot_at(map, sector, thing.position),
            Some(sector) => map.floor_height(sector, thing.position) + thing.height,
            None => thing.height,
        };
        data.entities.push(Entity {
            kind: thing.kind.to_string(),
            name: None,
            position: thing.position.to_vec2().extend(foot).into(),
            yaw: thing.facing.to_degrees(),
            keys,
        });
    }
    for (index, sector) in level.sectors.iter().enumerate() {
        if let Some(keys) = &sector.keys {
            data.sectors.insert(SectorId(index), keys.clone());
        }
    }
    for (index, line) in level.lines.iter().enumerate() {
        let Some(keys) = &line.keys else { continue };
        for wall in WallNumber::both_sides(index) {
            if map.side(wall).is_some() {
                data.walls.insert(WallId(wall), keys.clone());
            }
        }
    }
    data
}
