//! Doom's WAD files: a base WAD (IWAD) with the palette and textures, and patch WADs (PWADs) that override it.
//!
//! The lumps that a node builder writes, such as NODES and SEGS, are not used.

mod animations;
mod archive;
mod assets;
mod binary;
mod level;
mod patch;
mod specials;
mod things;
mod udmf;

use std::path::Path;

use super::error::Warnings;
use super::{Error, Files, Options};
use crate::map::{Line, Map, Sector, Side};
use crate::scene::Scene;
use crate::scene::script::Script;
use archive::{Archive, MapLumps};
use assets::Assets;
use level::Level;

pub fn read(files: &dyn Files, paths: &[&Path], options: &Options) -> Result<Scene, Error> {
    let wads = paths.iter().map(|&path| Ok((path, files.read(path)?))).collect::<Result<Vec<_>, Error>>()?;
    let archive = Archive::new(wads.iter().map(|(path, bytes)| (*path, &bytes[..])))?;
    let maps = archive.maps();
    let mut names: Vec<String> = maps.iter().map(|map| map.marker.name.to_string()).collect();
    names.sort();
    names.dedup();
    let lumps = choose_map(&maps, &names, options.map.as_deref())
        .map_err(|cause| Error::new(archive.last_path(), cause))?;

    let mut warnings = Warnings::default();
    let mut level = match lumps.find("TEXTMAP") {
        Some(text) => udmf::read(text)?,
        None => binary::read(lumps)?,
    };
    if specials::has_foreign_types(&level) {
        level.ignored.insert("line types that are not those of Doom or Doom II");
    }
    if !level.ignored.is_empty() {
        let features: Vec<&str> = level.ignored.iter().copied().collect();
        warnings.add(lumps.marker.error(format!("these features are left out: {}", features.join(", "))));
    }

    let mut assets = Assets::new(&archive, lumps.marker, &mut warnings)?;
    let mut script = Script::default();
    add_sectors(&level, &mut assets)?;
    add_lines(&level, &mut assets)?;
    if assets.data.lines.is_empty() || assets.data.sectors.is_empty() {
        return Err(lumps.marker.error("the map has no lines or no sectors"));
    }
    things::add(&level, options.things, &mut assets, &mut script)?;
    animations::add(&mut assets, &mut script)?;
    specials::add(&level, &assets.data, &mut script);

    let (palette, map) = (assets.palette, Map::new(assets.data));
    let start = things::start(&level).filter(|&(place, _)| map.sector_at(place).is_some());
    let start = map.camera_at(start.unwrap_or_else(|| map.somewhere_inside()));
    let mut scene = Scene::with_map(map);
    scene.start = Some(start);
    (scene.script, scene.fixed_palette) = (script, Some(palette));
    (scene.map_name, scene.map_names) = (Some(lumps.marker.name.to_string()), names);
    scene.warnings = warnings.into_list();
    Ok(scene)
}

fn choose_map<'a>(
    maps: &'a [MapLumps<'a>],
    names: &[String],
    wanted: Option<&str>,
) -> Result<&'a MapLumps<'a>, String> {
    let last = maps.last().ok_or("there is no map in it")?;
    let first_of_last_wad = maps.iter().find(|map| map.marker.path == last.marker.path).unwrap_or(last);
    let wanted = wanted.map_or_else(|| first_of_last_wad.marker.name.to_string(), str::to_uppercase);
    let found = maps.iter().rfind(|map| map.marker.name.to_string() == wanted);
    found.ok_or_else(|| format!("there is no map {wanted}; the maps are {}", names.join(", ")))
}

fn add_sectors(level: &Level, assets: &mut Assets) -> Result<(), Error> {
    for sector in &level.sectors {
        let flats = [assets.flat_texture(sector.floor_flat)?, assets.flat_texture(sector.ceiling_flat)?];
        let sector = Sector::new([sector.floor, sector.ceiling], flats, sector.light.clamp(0, 255) as u8);
        assets.data.sectors.push(sector);
    }
    Ok(())
}

/// Every line keeps its index. A line with a missing vertex gets zero length, so it has no effect.
fn add_lines(level: &Level, assets: &mut Assets) -> Result<(), Error> {
    for (number, line) in level.lines.iter().enumerate() {
        let mut missing = Vec::new();
        let mut exists = |kind: &'static str, index: usize, count: usize| {
            missing.extend((index >= count).then_some((kind, index)));
            index < count
        };
        let has_vertices = line.vertices.iter().all(|&vertex| exists("vertex", vertex, level.vertices.len()));
        let mut sides = [None, None];
        for (side, index) in sides.iter_mut().zip(line.sides) {
            if let Some(index) = index.filter(|&index| exists("side", index, level.sides.len()))
                && let level::Side { sector, offset, upper, lower, middle } = level.sides[index]
                && exists("sector", sector, level.sectors.len())
            {
                let (upper, lower, middle) = (assets.wall(upper)?, assets.wall(lower)?, assets.wall(middle)?);
                *side = Some(Side { sector, offset, upper, lower, middle, ..Side::default() });
            }
        }
        for (kind, index) in missing {
            assets.warn(format!("line {number} names {kind} {index}, which does not exist"));
        }
        let ends = has_vertices.then(|| line.vertices.map(|vertex| level.vertices[vertex]));
        assets.data.lines.push(Line {
            ends: ends.unwrap_or_default(),
            is_portal: line.flags & level::TWO_SIDED != 0 && sides.iter().all(Option::is_some),
            is_blocking: line.flags & level::BLOCKING != 0,
            upper_unpegged: line.flags & level::UPPER_UNPEGGED != 0,
            lower_unpegged: line.flags & level::LOWER_UNPEGGED != 0,
            sides,
            ..Line::default()
        });
    }
    Ok(())
}
