//! Doom's maps, and those of its source ports. A base WAD (IWAD) has the palette and the textures. Patch WADs (PWADs),
//! pk3s and folders override it.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`lump`], [`archive`] | Find lumps and maps in the files |
//! | [`binary`], [`udmf`], [`level`] | Read a map's records |
//! | [`tokens`], [`statements`], [`map_info`], [`textures_text`], [`anim_defs`], [`gl_defs`] | Read text lumps |
//! | [`definitions`], [`patch`], [`assets`], [`animations`], [`cycles`] | Turn names into textures |
//! | [`types`], [`index`] | Say what each line type means, and what it refers to |
//! | [`surfaces`], [`things`], [`effects`], [`skies`], [`slabs`], [`slab_outline`], [`light_layers`], [`slopes`], [`links`], [`backdrops`], [`flat_portals`], [`polyobjects`], [`triggers`], [`sector_types`] | Build the map and its script |
//! | [`game_data`] | Keeps the things and the fields that a game may ask for |
//! | [`left_out`] | Counts what is not supported |
//!
//! The lumps that a node builder writes, such as NODES and SEGS, are not used.

mod anim_defs;
mod animations;
mod archive;
mod assets;
mod backdrops;
mod binary;
mod cycles;
mod definitions;
mod effects;
mod flat_portals;
mod game_data;
mod gl_defs;
mod index;
mod left_out;
mod level;
mod light_layers;
mod links;
mod lump;
mod map_info;
mod patch;
mod polyobjects;
mod sector_types;
mod skies;
mod slab_outline;
mod slabs;
mod slopes;
mod statements;
mod surfaces;
mod textures_text;
mod things;
mod tokens;
mod triggers;
mod types;
mod udmf;

use std::path::Path;

use super::{Error, Files, Options};
use crate::map::Map;
use crate::math::sort_by;
use crate::scene::script::Script;
use crate::scene::{Scene, ground};
use crate::view::Camera;
use archive::{Archive, MapLumps, maps_in};
use assets::Assets;
use index::Index;
use left_out::LeftOut;
use level::Level;
use lump::{Lump, Namespace};
use map_info::MapInfo;
use polyobjects::Polyobjects;
pub use udmf::block_entries;

/// The lumps of a patch WAD that change the game in ways that are not supported.
const NOT_READ: [&str; 7] =
    ["DEHACKED", "DECORATE", "ZSCRIPT", "MODELDEF", "VOXELDEF", "HIRESTEX", "SKYBOXES"];

pub fn read(files: &dyn Files, paths: &[&Path], options: &Options) -> Result<Scene, Error> {
    let packages = archive::open(files, paths)?;
    let archive = Archive::new(&packages);

    let maps: Vec<MapLumps> = packages.iter().flat_map(|package| maps_in(&package.lumps)).collect();
    let mut names: Vec<String> = maps.iter().map(|map| map.marker.name.clone()).collect();
    sort_by(&mut names, Ord::cmp);
    names.dedup();
    let chosen = choose_map(&maps, &names, options.map.as_deref()).map_err(|cause| {
        let cause = match archive.skipped().next() {
            Some(error) => format!("{cause}; it may be in a file that was skipped: {error}"),
            None => cause,
        };
        Error::new(paths[paths.len() - 1], cause)
    })?;

    if archive.find(Namespace::General, "PLAYPAL").is_none() {
        let remedy = format!("name one with it, as in `finesine freedoom2.wad {}`", paths[0].display());
        let cause = format!("is a patch WAD, and needs a base WAD for its palette and textures: {remedy}");
        return Err(Error::new(paths[0], cause));
    }

    let mut left_out = LeftOut::default();
    for patch in &packages[1..] {
        for lump in patch.named(&NOT_READ) {
            left_out.add("lumps", &lump.name);
        }
    }
    let mut level = read_level(chosen, &mut left_out)?;
    let polyobjects =
        Polyobjects::gather(&mut level, &mut left_out).map_err(|cause| chosen.marker.error(cause))?;
    let mut assets = Assets::new(&archive, chosen.marker, left_out)?;
    let info = map_info::read(&archive, &chosen.marker.name, &mut assets.left_out, &mut assets.warnings);
    info.apply(&mut level, &mut assets);
    let mut scene = build(&level, &polyobjects, info, assets, chosen.marker, options)?;
    scene.map_name = Some(chosen.marker.name.clone());
    scene.map_names = names;
    Ok(scene)
}

/// The latest map that has the `wanted` name. By default, that is the name of the first map of the last WAD.
fn choose_map<'a>(
    maps: &'a [MapLumps<'a>],
    names: &[String],
    wanted: Option<&str>,
) -> Result<&'a MapLumps<'a>, String> {
    let Some(last) = maps.last() else {
        return Err(
            "there is no map in it; if it holds a scene or a model, unpack it and open that file".into()
        );
    };
    let first_of_last_wad = maps.iter().find(|map| map.marker.path == last.marker.path).unwrap_or(last);
    let wanted = wanted.map_or_else(|| first_of_last_wad.marker.name.clone(), str::to_uppercase);
    maps.iter().rfind(|map| map.marker.name == wanted).ok_or_else(|| {
        let known = names.join(", ").replace(char::is_control, "?");
        format!("there is no map {wanted}; the maps are {known}")
    })
}

fn read_level(map: &MapLumps, left_out: &mut LeftOut) -> Result<Level, Error> {
    // In a pk3, each map is a small WAD of its own.
    if map.marker.namespace == Namespace::Maps {
        let lumps = map.marker.open_map()?;
        let inner_maps = maps_in(&lumps);
        let inner_map = inner_maps.first().ok_or_else(|| map.marker.error("there is no map in it"))?;
        return read_level(inner_map, left_out);
    }
    if let Some(text) = map.find("TEXTMAP") {
        return udmf::read(text, left_out);
    }
    let mut level = binary::read(map, left_out)?;
    game_data::add_binary_keys(&mut level, map.marker);
    Ok(level)
}

fn build(
    level: &Level,
    polyobjects: &Polyobjects,
    info: MapInfo,
    mut assets: Assets,
    marker: &Lump,
    options: &Options,
) -> Result<Scene, Error> {
    let index = Index::new(level, polyobjects).map_err(|cause| marker.error(cause))?;

    // These steps add to the map's data and its textures.
    assets.data.has_fine_light = level.has_fine_light;
    surfaces::add_sectors(level, &mut assets)?;
    surfaces::add_lines(level, &index.meanings, &mut assets)?;
    if assets.data.lines.is_empty() || assets.data.sectors.is_empty() {
        return Err(marker.error("the map has no lines or no sectors"));
    }
    assets.left_out.add_line_specials(&index, &assets.data);
    info.shade_walls(&mut assets.data.lines);
    things::add(level, options.things, &mut assets)?;
    let mut script = Script::default();
    effects::add(&index, &mut assets.data, &mut script);
    skies::add(&index, &info, &marker.name, &script, &mut assets)?;
    let switch_pairs = animations::add(&mut assets, &mut script)?;
    slabs::add(&index, marker, &mut assets)?;
    polyobjects.place(&index, &mut assets.data, &mut script, &mut assets.left_out);

    // These steps need the finished map.
    let Assets { data, palette, mut left_out, mut warnings, .. } = assets;
    let mut map = Map::new(data);
    slopes::add(&index, &mut map);
    light_layers::add(&index, &mut map, &mut left_out);
    links::add(&index, &mut map, &mut left_out);
    backdrops::add(&index, &mut map, &mut left_out);
    flat_portals::add(&index, &mut map, &mut left_out);
    map.find_islands();
    triggers::add(&index, &map, polyobjects, &switch_pairs, &mut script);
    sector_types::add(level, &mut map, &mut script, &mut left_out);
    script.tagged = index.tagged;
    script.next_maps = info.next_maps;
    unbury_things(&mut map);

    let start = start_camera(level, &map);
    if let Some(warning) = left_out.warning() {
        warnings.add(marker.error(warning));
    }

    let mut scene = Scene::with_map(map);
    scene.game_data = game_data::gather(level, &scene.map);
    scene.start = Some(start);
    scene.script = script;
    scene.fixed_palette = Some(palette);
    scene.map_title = info.title;
    scene.warnings = warnings.into_list();
    Ok(scene)
}

/// Lifts the things that stand on the floor out of any 3D floors that bury them.
fn unbury_things(map: &mut Map) {
    for index in 0..map.things.len() {
        let thing = &map.things[index];
        if !thing.hangs && thing.elevation == 0.0 {
            ground::unbury_thing(map, index);
        }
    }
}

fn start_camera(level: &Level, map: &Map) -> Camera {
    let at_start =
        things::start(level).and_then(|start| ground::standing_camera(map, start.position, start.facing));
    at_start.unwrap_or_else(|| ground::default_start(map))
}
