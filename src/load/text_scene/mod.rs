//! finesine's own scene format, written in TOML. `docs/scenes.md` describes it.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`format`](mod@format), [`values`], [`parse`], [`source`] | The file's schema, and error messages that quote the file |
//! | [`includes`], [`copies`], [`defaults`], [`shapes`] | Turn several files and their short forms into one plain list of tables |
//! | [`outlines`], [`polygon`] | Find the portals between rooms |
//! | [`rooms`], [`layers`], [`heights`], [`walls`], [`textures`], [`sprites`] | Turn those into a map |
//! | [`slabs`], [`links`], [`fog`] | Slabs, mirrors and linked portals, and fog |
//! | [`backdrops`], [`flat_portals`] | The sky room and horizons; and portals in floors and ceilings |
//! | [`movers`] | Doors, lifts and moving walls |
//! | [`triggers`] | What starts those; switches; and teleporters |
//! | [`props`], [`models`] | Props with their models, lights and flickering light |
//! | [`game_data`] | Entities, and the keys that are for a game |
//! | [`warnings`] | Narrow gaps and buried lights |

mod backdrops;
mod copies;
mod defaults;
mod flat_portals;
mod fog;
mod format;
mod game_data;
mod heights;
mod includes;
mod layers;
mod links;
mod models;
mod movers;
mod outlines;
mod parse;
mod polygon;
mod props;
mod rooms;
mod shapes;
mod slabs;
mod source;
mod sprites;
mod textures;
mod triggers;
mod values;
mod walls;
mod warnings;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;

use super::{Error, Files, Options, Things, picture, wad};
use crate::frame::Picture;
use crate::math::Angle;
use crate::scene::Scene;
use crate::scene::ground::{self, Stance};
use crate::view::Camera;
use format::{Name, SceneFile, StartTable, TextureTable, ThingsKey, WadTable, WallSetupKey};
pub use parse::FORMAT;
use source::SceneText;

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene, Error> {
    from_bytes(files, path, &files.read(path)?, &HashMap::new())
}

pub fn from_bytes(
    files: &dyn Files,
    path: &Path,
    bytes: &[u8],
    pictures: &HashMap<String, Picture>,
) -> Result<Scene, Error> {
    let mut source = SceneText { files, texts: Vec::new(), pictures };
    let file = includes::gather(&mut source, path, bytes)?;
    record_unread_pictures(&source, &file);

    let mut scene = base_scene(&source, &file)?;
    apply_settings(&source, &file, &mut scene)?;
    props::add(&source, &file, &mut scene)?;
    game_data::add(&source, &file, &mut scene)?;
    scene.warnings.extend(warnings::buried_lights(&source, &file, &scene));

    if let Some(start) = &file.start {
        set_start(&source, start, &mut scene)?;
    } else if scene.has_sectors() {
        scene.start.get_or_insert_with(|| ground::default_start(&scene.map));
    } else if file.prop.is_empty() {
        return Err(Error::new(path, "has nothing to show: add a [[room]] or a [[prop]]"));
    }
    if let Some(name) = &file.palette {
        set_palette(&source, name, &mut scene)?;
    }
    Ok(scene)
}

/// A texture that nothing shows is never read, and nor is that of a pillar that lies inside another. Their files are
/// still inputs, which no output may replace.
fn record_unread_pictures(source: &SceneText, file: &SceneFile) {
    let of_textures = file.texture.values().map(|table| &table.file);
    let of_pillars = file.pillar.iter().filter_map(|table| table.walls.as_ref());
    let defaults = &file.room_defaults;
    let of_defaults =
        [&defaults.walls, &defaults.floor_texture, &defaults.ceiling_texture].into_iter().flatten();
    let masks: Vec<Name> = file.texture.values().filter_map(TextureTable::glow_mask).collect();
    for name in of_textures.chain(of_pillars).chain(of_defaults).chain(&masks) {
        source.files.record_name(&source.file_of(name.span()).path, name.get_ref());
    }
}

/// The scene before props and lights are added: the file's own rooms, a Doom map, or empty space.
fn base_scene(source: &SceneText, file: &SceneFile) -> Result<Scene, Error> {
    if let Some(sky) = &file.sky
        && file.room.is_empty()
    {
        return source.reject(sky, "only a scene with rooms of its own can choose its sky");
    }
    match (&file.wad, first_part_of_map(file)) {
        (None, None) => Ok(Scene::new()),
        (None, Some(span)) if file.room.is_empty() => {
            Err(source.error(span, "this must be inside a room: add a [[room]]"))
        }
        (None, Some(_)) => scene_of_rooms(source, file),
        (Some(_), Some(span)) => {
            let cause =
                "a scene with a [wad] can add only props, lights and entities: edit the WAD itself for this";
            Err(source.error(span, cause))
        }
        (Some(table), None) => scene_of_wad(source, table),
    }
}

/// Where the text has the first thing that belongs in a map.
fn first_part_of_map(file: &SceneFile) -> Option<Range<usize>> {
    let outlines = file.closed().into_iter().map(|closed| closed.outline);
    let slabs = file.slab.iter().map(|slab| &slab.outline);
    let masked_walls = file.fence.iter().map(|table| &table.path);
    let first_path = outlines.chain(file.stretches()).chain(slabs).chain(masked_walls).next();
    let first_sprite = file.sprite.first().map(|sprite| sprite.at.span());
    let sky_room = file.sky_room.as_ref().map(|table| table.get_ref().at.span());
    first_path.map(Spanned::span).or(first_sprite).or(sky_room)
}

fn scene_of_rooms(source: &SceneText, file: &SceneFile) -> Result<Scene, Error> {
    // These steps add to the map's data and its textures.
    let rooms::BuiltRooms { mut textures, inheritance, warnings } = rooms::build(source, file)?;
    let walls = walls::paint(source, file, &mut textures)?;
    slabs::add(source, file, &mut textures)?;
    let sprites = sprites::add(source, file, &mut textures)?;

    // These steps need the finished map.
    let mut scene = textures.into_scene()?;
    scene.warnings = warnings;
    sprites::connect(source, &sprites, &mut scene)?;
    rooms::connect(source, file, &inheritance, &mut scene)?;
    movers::add(source, file, &inheritance, &mut scene)?;
    triggers::add_teleporters(source, file, &mut scene)?;
    walls::connect(source, file, &walls, &mut scene)?;
    triggers::add_switches(source, &walls, &mut scene)?;
    slabs::connect(source, file, &mut scene)?;
    links::add(source, file, &mut scene)?;
    flat_portals::add(source, file, &mut scene.map)?;
    backdrops::add(source, file, &mut scene)?;
    Ok(scene)
}

fn scene_of_wad(source: &SceneText, table: &Spanned<WadTable>) -> Result<Scene, Error> {
    let WadTable { files, map, things } = table.get_ref();
    if files.is_empty() {
        return source.reject(table, "name at least a base WAD, as in files = [\"freedoom1.wad\"]");
    }
    let mut paths = Vec::new();
    for name in files {
        let folder = source.folder_of(name).join(name.get_ref());
        let is_folder = source.files.list(&folder)?.is_some();
        paths.push(if is_folder { folder } else { source.find(name, std::iter::empty())? });
    }
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();

    let things = match things {
        Some(ThingsKey::None) => Things::None,
        Some(ThingsKey::Scenery) => Things::Scenery,
        Some(ThingsKey::All) | None => Things::All,
    };
    let options = Options { map: map.clone(), things, ..Options::new() };
    let mut scene = wad::read(source.files, &paths, &options).or_else(|error| source.reject(table, error))?;
    // The props are positioned for this map, so do not let exits load another one.
    scene.map_names = scene.map_name.iter().cloned().collect();
    Ok(scene)
}

/// Applies the top-level keys that say how the scene is lit and drawn.
fn apply_settings(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    scene.settings.has_doom_walls = file.wall_setup == Some(WallSetupKey::Doom);
    scene.settings.has_mipmaps = file.mipmaps.unwrap_or(true);
    scene.settings.has_blob_shadows = file.blob_shadows.unwrap_or(false);
    scene.settings.has_diminishing = file.diminishing.unwrap_or(true);
    scene.set_fog(fog::of_scene(source, file)?);
    if let Some(count) = &file.colours {
        if count.get_ref().0 != 256.0 {
            return source.reject(count, "this can only be 256: leave it out for true colour");
        }
        scene.set_256_colours(true);
    }
    if let Some(sun) = file.sun {
        scene.set_sun(sun.0);
    }
    if let Some(ambient) = source.optional(&file.ambient, 0.0, 1.0)? {
        scene.set_ambient(ambient);
    }
    Ok(())
}

fn set_start(source: &SceneText, start: &StartTable, scene: &mut Scene) -> Result<(), Error> {
    let map = &scene.map;
    if scene.has_sectors() {
        source.check_standing_room(map, &start.at)?;
    }
    let mut eye = source.position(map, &start.at, Stance::POINT)?;
    if scene.has_sectors() && start.at.get_ref().z.is_none() {
        if let Some(camera) = ground::standing_camera(map, start.at.get_ref().point(), Angle::ZERO) {
            eye[2] = camera.position[2];
        } else {
            let cause = "a slab fills the room here, so the start is elsewhere: move it out";
            scene.warnings.push(source.error(start.at.span(), cause).to_string());
            eye = ground::default_start(map).position;
        }
    }
    scene.start = Some(Camera { pitch: start.pitch.0, ..Camera::new(eye, start.yaw.0) });
    Ok(())
}

fn set_palette(source: &SceneText, name: &Name, scene: &mut Scene) -> Result<(), Error> {
    if name.get_ref() == "fixed" {
        scene.fix_palette();
    } else if let Some(picture) = source.pictures.get(name.get_ref()) {
        scene.set_palette(picture);
    } else {
        let path = source.find(name, ["fixed"].into_iter())?;
        scene.set_palette(&Picture::new(picture::read(source.files, &path)?));
    }
    Ok(())
}
