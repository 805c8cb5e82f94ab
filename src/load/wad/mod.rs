//! Doom's maps, and those of its source ports. A base WAD (IWAD) has the palette and the textures. Patch WADs (PWADs),
//! pk3s and folders override it.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`lump`], [`archive`] | Find lumps and maps in the files |
//! | [`binary`], [`udmf`], [`level`] | Read a map's records |
//! | [`tokens`], [`map_info`] | Read text lumps |
//! | [`definitions`], [`patch`], [`assets`], [`animations`] | Turn names into textures |
//! | [`types`] | Say what each line type means |
//! | [`surfaces`], [`things`], [`effects`], [`slabs`], [`slopes`], [`links`], [`triggers`] | Build the map and its script |
//! | [`left_out`] | Counts what is not supported |
//!
//! The lumps that a node builder writes, such as NODES and SEGS, are not used.

mod animations;
mod archive;
mod assets;
mod binary;
mod definitions;
mod effects;
mod left_out;
mod level;
mod links;
mod lump;
mod map_info;
mod patch;
mod slabs;
mod slopes;
mod surfaces;
mod things;
mod tokens;
mod triggers;
mod types;
mod udmf;

use std::path::Path;

use glam::Vec2;

use super::{Error, Files, Options};
use crate::light::Fog;
use crate::map::Map;
use crate::math::Point;
use crate::scene::script::Script;
use crate::scene::{Scene, ground};
use archive::{Archive, MapLumps, maps_in};
use assets::Assets;
use definitions::Kind;
use effects::Index;
use left_out::LeftOut;
use level::Level;
use lump::Namespace;

/// The lumps of a patch WAD that change the game in ways that are not supported.
const NOT_READ: [&str; 6] = ["DEHACKED", "DECORATE", "ZSCRIPT", "ANIMDEFS", "GLDEFS", "MODELDEF"];

pub fn read(files: &dyn Files, paths: &[&Path], options: &Options) -> Result<Scene, Error> {
    let packages = archive::open(files, paths)?;
    let archive = Archive::new(&packages);
    let maps = Vec::from_iter(packages.iter().flat_map(|package| maps_in(&package.lumps)));
    let mut names: Vec<String> = maps.iter().map(|map| map.marker.name.clone()).collect();
    names.sort();
    names.dedup();
    let chosen = choose_map(&maps, &names, options.map.as_deref())
        .map_err(|cause| Error::new(paths[paths.len() - 1], cause))?;
    if archive.find(Namespace::General, "PLAYPAL").is_none() {
        let remedy = format!("name one with it, as in `finesine freedoom2.wad {}`", paths[0].display());
        return Err(Error::new(
            paths[0],
            format!("is a patch WAD, and needs a base WAD for its palette and textures: {remedy}"),
        ));
    }
    let mut left_out = LeftOut::default();
    packages[1..]
        .iter()
        .flat_map(|own| own.named(&NOT_READ))
        .for_each(|lump| left_out.add("lumps", &lump.name));
    let level = read_level(chosen, &mut left_out)?;
    let mut scene = build(&level, Assets::new(&archive, chosen.marker, left_out)?, chosen.marker, options)?;
    (scene.map_name, scene.map_names) = (Some(chosen.marker.name.clone()), names);
    Ok(scene)
}

fn choose_map<'a>(
    maps: &'a [MapLumps<'a>],
    names: &[String],
    wanted: Option<&str>,
) -> Result<&'a MapLumps<'a>, String> {
    let last = maps
        .last()
        .ok_or("there is no map in it; if it holds a scene or a model, unpack it and open that file")?;
    let first_of_last_wad = maps.iter().find(|map| map.marker.path == last.marker.path).unwrap_or(last);
    let wanted = wanted.map_or_else(|| first_of_last_wad.marker.name.clone(), str::to_uppercase);
    let found = maps.iter().rfind(|map| map.marker.name == wanted);
    found.ok_or_else(|| {
        format!("there is no map {wanted}; the maps are {}", names.join(", ").replace(char::is_control, "?"))
    })
}

fn read_level(map: &MapLumps, left_out: &mut LeftOut) -> Result<Level, Error> {
    if map.marker.namespace == Namespace::Maps {
        let lumps = map.marker.open_map()?;
        return read_level(
            maps_in(&lumps).first().ok_or_else(|| map.marker.error("there is no map in it"))?,
            left_out,
        );
    }
    map.find("TEXTMAP").map_or_else(|| binary::read(map), |text| udmf::read(text, left_out))
}

fn build(level: &Level, mut assets: Assets, marker: &lump::Lump, options: &Options) -> Result<Scene, Error> {
    let (index, mut script) = (Index::new(level).map_err(|cause| marker.error(cause))?, Script::default());
    for (line, _) in level.lines.iter().zip(&index.meanings).filter(|(_, meaning)| meaning.is_none()) {
        assets.left_out.add("line specials", line.special);
    }
    let info = map_info::read(assets.archive, &marker.name, &mut assets.warnings);
    let usual_sky = Some(usual_sky(&marker.name)).filter(|name| assets.find(Kind::Wall, name).is_some());
    surfaces::add_sectors(
        level,
        info.sky.as_deref().or(usual_sky.as_deref()).unwrap_or("SKY1"),
        &mut assets,
    )?;
    surfaces::add_lines(level, &index.meanings, &mut assets)?;
    if assets.data.lines.is_empty() || assets.data.sectors.is_empty() {
        return Err(marker.error("the map has no lines or no sectors"));
    }
    things::add(level, options.things, &mut assets)?;
    animations::add(&mut assets, &mut script)?;
    effects::add(&index, &mut assets.data, &mut script);
    slabs::add(&index, &mut assets).map_err(|cause| marker.error(cause))?;

    let Assets { data, palette, mut left_out, mut warnings, .. } = assets;
    let mut map = Map::new(data);
    slopes::add(&index, &mut map);
    links::add(&index, &mut map, &mut left_out);
    triggers::add(&index, &map, &mut script);
    (script.tagged, script.next_maps) = (index.tagged, info.next_maps);

    for thing in 0..map.things.len() {
        if !map.things[thing].hangs && map.things[thing].elevation == 0.0 {
            ground::unbury_thing(&mut map, thing);
        }
    }
    let start = things::start(level).and_then(|(place, facing)| ground::standing_camera(&map, place, facing));
    let camera = start.unwrap_or_else(|| ground::default_start(&map));
    let start_sector = map.sector_at(Point::nearest(Vec2::from_slice(&camera.position)));
    let fog = fog(level, start_sector, &mut left_out);
    left_out.warning().into_iter().for_each(|warning| warnings.add(marker.error(warning)));
    let mut scene = Scene::with_map(map);
    (scene.start, scene.script, scene.fixed_palette) = (Some(camera), script, Some(palette));
    (scene.map_title, scene.warnings) = (info.title, warnings.into_list());
    scene.set_fog(fog);
    Ok(scene)
}

/// Doom has a sky for each episode, and Doom II one for each third of its maps.
fn usual_sky(map: &str) -> String {
    let number = match *map.as_bytes() {
        [b'E', episode, b'M', ..] => episode,
        [b'M', b'A', b'P', tens, units] => {
            b'1' + u8::from([tens, units] >= *b"12") + u8::from([tens, units] >= *b"21")
        }
        _ => b'1',
    };
    format!("SKY{}", char::from(number))
}

/// A scene has one fog. It is that of the `start` sector, or else the one that most sectors have.
fn fog(level: &Level, start: Option<usize>, left_out: &mut LeftOut) -> Option<Fog> {
    let mut foggy = Vec::from_iter(level.sectors.iter().filter(|sector| sector.fog.is_some()));
    foggy.sort_by_key(|sector| (sector.fog, sector.light));
    let mut groups = foggy.chunk_by(|a, b| a.fog == b.fog);
    let usual = groups.find(|same| 2 * same.len() > level.sectors.len()).map(|same| same[same.len() / 2]);
    let model = start.map(|sector| &level.sectors[sector]).filter(|sector| sector.fog.is_some()).or(usual);
    for _ in foggy.iter().filter(|sector| sector.fog != model.and_then(|model| model.fog)) {
        left_out.add("properties", "fadecolor");
    }
    // As in ZDoom, a darker sector has thicker fog.
    Some(Fog::new(model?.fog?, 44_000.0 / (255 - model?.light.clamp(0, 225)) as f32))
}
