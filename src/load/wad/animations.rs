//! Animated textures and switch textures. Doom has their names built in, and Boom reads them from `ANIMATED` and `SWITCHES`.

use super::assets::Assets;
use super::definitions::Kind;
use super::lump::{Namespace, name_from};
use crate::load::Error;
use crate::scene::script::{Script, TextureCycle};

/// The limit on the entries of each lump, and on the frames of one animation.
const MAX_ENTRIES: usize = 2048;

/// The first and last frame of each animation. The other frames are whatever lies between them in the WAD.
const FLAT_CYCLES: &str = "NUKAGE1-NUKAGE3 FWATER1-FWATER4 SWATER1-SWATER4 LAVA1-LAVA4 BLOOD1-BLOOD3 \
    RROCK05-RROCK08 SLIME01-SLIME04 SLIME05-SLIME08 SLIME09-SLIME12";
const WALL_CYCLES: &str = "BLODGR1-BLODGR4 SLADRIP1-SLADRIP3 BLODRIP1-BLODRIP4 FIREWALA-FIREWALL \
    GSTFONT1-GSTFONT3 FIRELAV3-FIRELAVA FIREMAG1-FIREMAG3 FIREBLU1-FIREBLU2 ROCKRED1-ROCKRED3 \
    BFALL1-BFALL4 SFALL1-SFALL4 WFALL1-WFALL4 DBRAIN1-DBRAIN4";

/// Loads the remaining animation frames and switch states of the textures that the map uses.
pub fn add(assets: &mut Assets, script: &mut Script) -> Result<(), Error> {
    let is_loaded = |assets: &Assets, kind, name: &String| {
        assets.loaded.get(&kind).is_some_and(|own| own.contains_key(name))
    };
    for (kind, [first, last], tics) in cycles(assets)? {
        let mut lists = assets.definitions.lists.iter().rev().filter(|list| list.0 == kind);
        let frames = lists.find_map(|(_, list)| {
            let position = |name| list.iter().position(|listed| listed == name);
            list.get(position(&first)?..=position(&last)?).filter(|frames| frames.len() <= MAX_ENTRIES)
        });
        let frames = frames.unwrap_or_default().to_vec();
        if frames.iter().any(|name| is_loaded(assets, kind, name)) {
            let ids = frames.iter().map(|name| Ok(assets.texture(kind, name)?.id));
            script.texture_cycles.push(TextureCycle { frames: ids.collect::<Result<_, Error>>()?, tics });
        }
    }
    for pair in switches(assets)? {
        if pair.iter().any(|name| is_loaded(assets, Kind::Wall, name))
            && pair.iter().all(|name| assets.find(Kind::Wall, name).is_some())
        {
            let [off, on] =
                [assets.texture(Kind::Wall, &pair[0])?.id, assets.texture(Kind::Wall, &pair[1])?.id];
            script.switches.extend([(off, on), (on, off)]);
        }
    }
    Ok(())
}

/// Each animation's kind, its first and last frame, and its tics per frame.
fn cycles(assets: &Assets) -> Result<Vec<(Kind, [String; 2], f64)>, Error> {
    let Some(lump) = assets.archive.find(Namespace::General, "ANIMATED") else {
        let built_in =
            [(Kind::Flat, FLAT_CYCLES), (Kind::Wall, WALL_CYCLES)].into_iter().flat_map(|(kind, cycles)| {
                let pairs = cycles.split_whitespace().filter_map(|cycle| cycle.split_once('-'));
                pairs.map(move |(first, last)| (kind, [first.into(), last.into()], 8.0))
            });
        return Ok(built_in.collect());
    };
    let records = lump.bytes()?.as_chunks::<23>().0.iter().take_while(|record| record[0] != 255);
    let cycle = |record @ &[.., a, b, c, d]: &[u8; 23]| {
        let kind = if record[0] & 1 == 1 { Kind::Wall } else { Kind::Flat };
        (
            kind,
            [name_from(&record[10..]), name_from(&record[1..])],
            i32::from_le_bytes([a, b, c, d]).max(1).into(),
        )
    };
    Ok(records.take(MAX_ENTRIES).map(cycle).collect())
}

/// The two textures of each switch. In Doom they have the same name, except that one starts with SW1 and the other with SW2.
fn switches(assets: &Assets) -> Result<Vec<[String; 2]>, Error> {
    let walls = assets.loaded.get(&Kind::Wall).into_iter().flat_map(|own| own.keys());
    let ends = walls.filter_map(|name| name.strip_prefix("SW1").or(name.strip_prefix("SW2")));
    let mut pairs = Vec::from_iter(ends.map(|end| [format!("SW1{end}"), format!("SW2{end}")]));
    if let Some(lump) = assets.archive.find(Namespace::General, "SWITCHES") {
        let records = lump.bytes()?.as_chunks::<20>().0.iter().take_while(|record| record[18..] != [0, 0]);
        pairs.extend(records.take(MAX_ENTRIES).map(|record| [name_from(record), name_from(&record[9..])]));
    }
    Ok(pairs)
}
