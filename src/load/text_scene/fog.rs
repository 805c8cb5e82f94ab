//! The fog of a scene, and of each of its rooms.

use super::format::{FogKey, RoomTable, SceneFile};
use super::source::SceneText;
use crate::light::Fog;
use crate::load::Error;
use crate::map::SectorFog;

const DEFAULT_DISTANCE: f32 = 512.0;
const NEEDS_FOG: &str = "this needs a `fog`, such as fog = \"b0c0d0\"";

pub fn of_scene(source: &SceneText, file: &SceneFile) -> Result<Option<Fog>, Error> {
    let Some(colour) = &file.fog else {
        return match file.fog_distance.as_ref().or(file.sky_distance.as_ref()) {
            Some(key) => source.reject(key, NEEDS_FOG),
            None => Ok(None),
        };
    };
    let distance = source.optional(&file.fog_distance, 1e-6, 1e9)?.unwrap_or(DEFAULT_DISTANCE);
    let mut fog = Fog::new(colour.get_ref().0, distance);
    if let Some(sky_distance) = source.optional(&file.sky_distance, 1e-6, 1e9)? {
        fog.sky_distance = sky_distance;
    }
    Ok(Some(fog))
}

/// A room takes the colour or the distance that it leaves out from the `outer` fog, which is that of the room around it.
pub fn of_room(
    source: &SceneText,
    file: &SceneFile,
    table: &RoomTable,
    outer: SectorFog,
) -> Result<SectorFog, Error> {
    let inherited = outer.resolve(of_scene(source, file)?);
    let colour = match table.fog {
        Some(FogKey::Colour(colour)) => Some(colour.0),
        Some(FogKey::None) => None,
        None if table.fog_distance.is_none() => return Ok(outer),
        None => inherited.map(|fog| fog.colour),
    };
    let Some(colour) = colour else {
        return match &table.fog_distance {
            Some(key) => source.reject(key, NEEDS_FOG),
            None => Ok(SectorFog::NONE),
        };
    };
    let default_distance = inherited.map_or(DEFAULT_DISTANCE, |fog| fog.distance);
    let distance = source.optional(&table.fog_distance, 1.0, SectorFog::MAX_DISTANCE)?;
    Ok(SectorFog::new(colour, distance.unwrap_or(default_distance)))
}
