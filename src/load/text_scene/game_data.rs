//! A scene's `[[entity]]` tables, and the `game` keys of its rooms.

use std::collections::HashMap;

use super::format::SceneFile;
use super::source::SceneText;
use crate::load::Error;
use crate::scene::ground::{Stance, WALKER_HEIGHT};
use crate::scene::{Entity, Scene, SectorId};

/// An entity with no height of its own stands where something as tall as the walker would.
const ENTITY_STANCE: Stance = Stance { elevation: 0.0, height: WALKER_HEIGHT };

pub fn add(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    let mut names = HashMap::new();
    for table in &file.entity {
        let Some(keys) = table.keys.clone() else { continue };
        source.name(&mut names, &table.name, ())?;
        scene.game_data.entities.push(Entity {
            kind: table.kind.clone(),
            name: table.name.as_ref().map(|name| name.get_ref().clone()),
            position: source.position(&scene.map, &table.at, ENTITY_STANCE)?,
            yaw: table.yaw.0,
            keys,
        });
    }
    for (index, room) in file.room.iter().enumerate() {
        if let Some(keys) = &room.game.0 {
            scene.game_data.sectors.insert(SectorId(index), keys.clone());
        }
    }
    Ok(())
}
