//! finesine's own scene format, written in TOML. `docs/scenes.md` describes it.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`format`](mod@format), [`values`], [`source`] | The file's schema, and error messages that quote the file |
//! | [`outlines`] | Finds the portals between rooms |
//! | [`rooms`], [`heights`], [`walls`], [`textures`], [`sprites`] | Turn those into a map |
//! | [`slabs`], [`links`] | Slabs, mirrors and linked portals |
//! | [`movers`] | Doors, lifts, moving walls, teleporters and flickering light |
//! | [`props`] | Props and lights |

mod format;
mod heights;
mod links;
mod movers;
mod outlines;
mod props;
mod rooms;
mod slabs;
mod source;
mod sprites;
mod textures;
mod values;
mod walls;

use std::collections::HashMap;
use std::path::Path;

use super::{Error, Files, Options, Things, picture, text, wad};
use crate::frame::Picture;
use crate::light::Fog;
use crate::math::Angle;
use crate::scene::Scene;
use crate::scene::ground::{self, Stance};
use crate::view::Camera;
use format::File;
pub use source::FORMAT;
use source::Source;
use toml::Spanned;

const MAX_BYTES: usize = 8 << 20;

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene, Error> {
    from_bytes(files, path, &files.read(path)?, &HashMap::new())
}

pub fn from_bytes(
    files: &dyn Files,
    path: &Path,
    bytes: &[u8],
    pictures: &HashMap<String, Picture>,
) -> Result<Scene, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(path, "is past the limit of 8 MiB for a text scene"));
    }
    let text = text::lines(&text::decode(bytes)).flat_map(|(_, line)| [line, "\n"]).collect::<String>();
    let source = Source { files, path, text: &text, pictures };
    let file = source.parse()?;

    if let Some(sky) = file.sky.as_ref().filter(|_| file.room.is_empty()) {
        return Err(source.error(sky.span(), "only a scene with rooms of its own can choose its sky"));
    }
    let mut scene = base_scene(&source, &file)?;
    scene.has_doom_walls = file.wall_setup == format::WallSetup::Doom;
    scene.has_mipmaps = file.mipmaps.unwrap_or(true);
    scene.has_blob_shadows = file.blob_shadows;
    scene.set_fog(fog(&source, &file)?);
    if let Some(sun) = file.sun {
        scene.set_sun(sun.0);
    }
    if let Some(ambient) = source.optional(&file.ambient, 0.0, 1.0)? {
        scene.set_ambient(ambient);
    }
    props::add(&source, &file, &mut scene)?;
    match (&file.start, &scene.map) {
        (Some(start), map) => {
            if let Some(map) = map {
                source.check_standing_room(map, &start.at)?;
            }
            let mut eye = source.position(map.as_ref(), &start.at, Stance::POINT)?;
            if let Some(map) = map.as_ref().filter(|_| start.at.get_ref().z.is_none()) {
                match ground::standing_camera(map, start.at.get_ref().point(), Angle::ZERO) {
                    Some(camera) => eye[2] = camera.position[2],
                    None => {
                        let cause = "a slab fills the room here, so the start is elsewhere: move it out";
                        scene.warnings.push(source.error(start.at.span(), cause).to_string());
                        eye = ground::default_start(map).position;
                    }
                }
            }
            scene.start = Some(Camera { pitch: start.pitch.0, ..Camera::new(eye, start.yaw.0) });
        }
        (None, Some(map)) => scene.start = scene.start.or_else(|| Some(ground::default_start(map))),
        (None, None) if file.prop.is_empty() => {
            return Err(Error::new(path, "has nothing to show: add a [[room]] or a [[prop]]"));
        }
        (None, None) => {}
    }
    match file.palette.as_ref().map(|name| (name, source.pictures.get(name.get_ref()))) {
        None => {}
        Some((name, _)) if name.get_ref() == "fixed" => scene.fix_palette(),
        Some((_, Some(picture))) => scene.set_palette(picture),
        Some((name, None)) => {
            scene.set_palette(&Picture(picture::read(files, &source.find(name, ["fixed"].into_iter())?)?))
        }
    }
    Ok(scene)
}

fn fog(source: &Source, file: &File) -> Result<Option<Fog>, Error> {
    let [distance, sky_distance] =
        [&file.fog_distance, &file.sky_distance].map(|key| source.optional(key, 1e-6, 1e9));
    match (&file.fog, file.fog_distance.as_ref().or(file.sky_distance.as_ref())) {
        (Some(colour), _) => {
            let fog = Fog::new(colour.get_ref().0, distance?.unwrap_or(512.0));
            Ok(Some(Fog { sky_distance: sky_distance?.unwrap_or(fog.sky_distance), ..fog }))
        }
        (None, Some(key)) => source.reject(key, "this needs a `fog`, such as fog = \"b0c0d0\""),
        (None, None) => Ok(None),
    }
}

/// The scene before props and lights are added: the file's own rooms, a Doom map, or empty space.
fn base_scene(source: &Source, file: &File) -> Result<Scene, Error> {
    let outlines = file.closed().into_iter().map(|closed| closed.outline.span());
    let mut parts = outlines
        .chain(file.stretches().chain(file.slab.iter().map(|slab| &slab.outline)).map(Spanned::span))
        .chain(file.fence.iter().map(|fence| fence.path.span()))
        .chain(file.sprite.iter().map(|sprite| sprite.at.span()));
    match (&file.wad, parts.next()) {
        (None, None) => Ok(Scene::new()),
        (None, Some(span)) if file.room.is_empty() => {
            Err(source.error(span, "this must be inside a room: add a [[room]]"))
        }
        (None, Some(_)) => {
            let (mut textures, inheritance) = rooms::build(source, file)?;
            let walls = walls::paint(source, file, &mut textures)?;
            slabs::add(source, file, &mut textures)?;
            let things = sprites::add(source, file, &mut textures)?;
            let mut scene = textures.into_scene()?;
            for (sprite, thing) in things {
                if sprite.at.get_ref().z.is_none() {
                    ground::unbury_thing(scene.map_or_empty_mut(), thing);
                }
                let id = scene.sprite_id(thing);
                source.name(&mut scene.names.sprites, &sprite.name, id)?;
            }
            movers::add(source, file, &inheritance, &mut scene)?;
            movers::add_teleporters(source, file, &mut scene)?;
            walls::connect(source, file, walls, &mut scene)?;
            slabs::connect(source, file, &mut scene)?;
            links::add(source, file, &mut scene)?;
            Ok(scene)
        }
        (Some(_), Some(span)) => {
            let cause = "a scene with a [wad] can add only props and lights: edit the WAD itself for this";
            Err(source.error(span, cause))
        }
        (Some(table), None) => wad_scene(source, table),
    }
}

fn wad_scene(source: &Source, table: &Spanned<format::Wad>) -> Result<Scene, Error> {
    let format::Wad { files, map, things } = table.get_ref();
    if files.is_empty() {
        return source.reject(table, "name at least a base WAD, as in files = [\"freedoom1.wad\"]");
    }
    let find = |name: &format::Name| {
        let folder = source.path.parent().unwrap_or(Path::new("")).join(name.get_ref());
        source.files.list(&folder)?.map_or_else(|| source.find(name, [].into_iter()), |_| Ok(folder))
    };
    let paths: Vec<_> = files.iter().map(find).collect::<Result<_, _>>()?;
    let paths = Vec::from_iter(paths.iter().map(AsRef::as_ref));
    let things = match things {
        Some(format::Things::None) => Things::None,
        Some(format::Things::Scenery) => Things::Scenery,
        Some(format::Things::All) | None => Things::All,
    };
    let options = Options { map: map.clone(), things, ..Options::new() };
    let mut scene = wad::read(source.files, &paths, &options).or_else(|error| source.reject(table, error))?;
    // The props are positioned for this map, so do not let exits load another one.
    scene.map_names = scene.map_name.iter().cloned().collect();
    Ok(scene)
}
