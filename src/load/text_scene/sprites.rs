//! A scene's sprites: pictures that stand on the floor and always face the screen.

use std::collections::HashMap;

use super::Source;
use super::format::{File, Sprite};
use super::textures::Textures;
use crate::load::Error;
use crate::map::{Map, Thing};
use crate::math::Angle;

/// Returns each sprite with the index of its thing.
pub fn add<'a>(
    source: &Source,
    file: &'a File,
    textures: &mut Textures,
) -> Result<Vec<(&'a Sprite, usize)>, Error> {
    if file.sprite.is_empty() {
        return Ok(Vec::new());
    }
    let (map, mut placed) = (Map::new(std::mem::take(&mut textures.data)), Vec::new());
    for sprite in &file.sprite {
        let at = sprite.at.get_ref();
        let floor = map.floor_height(source.sector(&map, &sprite.at)?, at.point());
        placed.push((map.polyobject_at(at.point()), at.z.map_or(0.0, |z| z - floor), sprite));
    }
    textures.data = map.data;

    // Static sprites come first, then those of each polyobject.
    placed.sort_by_key(|&(polyobject, ..)| polyobject);
    let mut sheets = HashMap::new();
    for &(polyobject, elevation, sprite) in &placed {
        if let Some(rotations) = sprite.rotations.as_ref().filter(|count| !matches!(count.get_ref(), 1 | 8)) {
            return source.reject(rotations, "a sprite has 1 or 8 rotations");
        }
        let grid @ [frames, rotations] =
            [&sprite.frames, &sprite.rotations].map(|key| key.as_ref().map_or(1, |count| *count.get_ref()));
        let height = source.optional(&sprite.height, 1.0, 4096.0)?;
        let tiles = textures.load(&sprite.picture, height, Some(grid).filter(|&grid| grid != [1, 1]))?;
        let (data, position, first) = (&mut textures.data, sprite.at.get_ref().point(), tiles.start as usize);
        let tiles = Vec::from_iter(tiles.take(frames * rotations));
        let sheet = *sheets.entry(first).or_insert_with(|| data.add_sheet(&tiles, rotations));
        let (width, density) = (data.textures[first].width as f32, data.densities[first]);
        if let Some(polyobject) = polyobject {
            data.polyobjects[polyobject].things.push((data.things.len(), position));
        }
        data.things.push(Thing {
            // As in Doom, a picture is a whole number of its own texels above the floor.
            elevation: (elevation.clamp(-65_536.0, 65_536.0) * density + 0.5).floor() / density,
            facing: Angle::from_degrees(sprite.yaw.0),
            tics_per_frame: source.tics_per_frame(frames, &sprite.fps)?,
            radius: if sprite.solid { (width / density / 3.0).min(64.0) } else { 0.0 },
            opacity: source.opacity(&sprite.opacity, 1.0)?,
            is_bright: sprite.bright,
            is_carried: polyobject.is_some(),
            ..Thing::new(sheet, position)
        });
    }
    Ok(placed.into_iter().map(|(.., sprite)| sprite).zip(0..).collect())
}
