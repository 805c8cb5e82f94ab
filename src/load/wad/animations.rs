//! Animated textures and switch textures. Doom has their names built in, and Boom reads them from `ANIMATED` and `SWITCHES`.

use std::collections::HashMap;

use super::assets::Assets;
use super::definitions::Kind;
use super::lump::{Namespace, name_from};
use crate::load::Error;
use crate::map::TextureIndex;
use crate::scene::animation::TextureCycle;

/// The limit on the entries of each lump, and on the frames of one animation.
const MAX_ENTRIES: usize = 2048;

/// The first and last frame of each animation. The other frames are whatever lies between them in the WAD.
const FLAT_CYCLES: &str = "NUKAGE1-NUKAGE3 FWATER1-FWATER4 SWATER1-SWATER4 LAVA1-LAVA4 BLOOD1-BLOOD3 \
    RROCK05-RROCK08 SLIME01-SLIME04 SLIME05-SLIME08 SLIME09-SLIME12";
const WALL_CYCLES: &str = "BLODGR1-BLODGR4 SLADRIP1-SLADRIP3 BLODRIP1-BLODRIP4 FIREWALA-FIREWALL \
    GSTFONT1-GSTFONT3 FIRELAV3-FIRELAVA FIREMAG1-FIREMAG3 FIREBLU1-FIREBLU2 ROCKRED1-ROCKRED3 \
    BFALL1-BFALL4 SFALL1-SFALL4 WFALL1-WFALL4 DBRAIN1-DBRAIN4";

/// How long each frame of Doom's own animations shows, in tics.
const USUAL_TICS_PER_FRAME: f64 = 8.0;

/// For each texture of a switch, the texture of its other state.
pub type SwitchPairs = HashMap<TextureIndex, TextureIndex>;

/// An animation, as a WAD defines it.
struct CycleDefinition {
    kind: Kind,
    first: String,
    last: String,
    tics_per_frame: f64,
}

/// Loads the remaining frames of the animated textures that the map uses.
pub fn load_cycles(assets: &mut Assets) -> Result<Vec<TextureCycle>, Error> {
    let mut cycles = Vec::new();
    for definition in cycle_definitions(assets)? {
        let names = frame_names(assets, &definition).unwrap_or_default().to_vec();
        if !names.iter().any(|name| is_loaded(assets, definition.kind, name)) {
            continue;
        }
        let mut frames = Vec::new();
        for name in &names {
            frames.push(assets.texture(definition.kind, name)?.id);
        }
        cycles.push(TextureCycle { frames, tics_per_frame: definition.tics_per_frame });
    }
    Ok(cycles)
}

/// Loads the other state of each switch texture that the map uses.
pub fn load_switches(assets: &mut Assets) -> Result<SwitchPairs, Error> {
    let mut pairs = SwitchPairs::new();
    for [off_name, on_name] in switch_names(assets)? {
        let is_used = is_loaded(assets, Kind::Wall, &off_name) || is_loaded(assets, Kind::Wall, &on_name);
        if is_used
            && assets.find(Kind::Wall, &off_name).is_some()
            && assets.find(Kind::Wall, &on_name).is_some()
        {
            let off = assets.texture(Kind::Wall, &off_name)?.id;
            let on = assets.texture(Kind::Wall, &on_name)?.id;
            pairs.insert(off, on);
            pairs.insert(on, off);
        }
    }
    Ok(pairs)
}

fn is_loaded(assets: &Assets, kind: Kind, name: &str) -> bool {
    assets.loaded.get(&kind).is_some_and(|by_name| by_name.contains_key(name))
}

/// The names from an animation's first frame to its last, in the latest list that has both.
fn frame_names<'a>(assets: &'a Assets, definition: &CycleDefinition) -> Option<&'a [String]> {
    let mut lists = assets.definitions.lists.iter().rev().filter(|(kind, _)| *kind == definition.kind);
    lists.find_map(|(_, names)| {
        let first = names.iter().position(|name| *name == definition.first)?;
        let last = names.iter().position(|name| *name == definition.last)?;
        names.get(first..=last).filter(|frames| frames.len() <= MAX_ENTRIES)
    })
}

fn cycle_definitions(assets: &Assets) -> Result<Vec<CycleDefinition>, Error> {
    const END_MARK: u8 = 255;

    let Some(lump) = assets.archive.find(Namespace::General, "ANIMATED") else {
        return Ok(built_in_cycles());
    };
    let mut definitions = Vec::new();
    // A record has a byte for its kind, nine for each of its last and its first name, and four for its speed.
    for record in lump.bytes()?.as_chunks::<23>().0.iter().take(MAX_ENTRIES) {
        if record[0] == END_MARK {
            break;
        }
        let tics = i32::from_le_bytes([record[19], record[20], record[21], record[22]]);
        definitions.push(CycleDefinition {
            kind: if record[0] & 1 == 1 { Kind::Wall } else { Kind::Flat },
            first: name_from(&record[10..]),
            last: name_from(&record[1..]),
            tics_per_frame: tics.max(1).into(),
        });
    }
    Ok(definitions)
}

fn built_in_cycles() -> Vec<CycleDefinition> {
    let mut definitions = Vec::new();
    for (kind, cycles) in [(Kind::Flat, FLAT_CYCLES), (Kind::Wall, WALL_CYCLES)] {
        for (first, last) in cycles.split_whitespace().filter_map(|cycle| cycle.split_once('-')) {
            let tics_per_frame = USUAL_TICS_PER_FRAME;
            definitions.push(CycleDefinition {
                kind,
                first: first.into(),
                last: last.into(),
                tics_per_frame,
            });
        }
    }
    definitions
}

/// The two textures of each switch. In Doom they have the same name, except that one starts with SW1 and the other with SW2.
fn switch_names(assets: &Assets) -> Result<Vec<[String; 2]>, Error> {
    let mut pairs = Vec::new();
    for name in assets.loaded.get(&Kind::Wall).into_iter().flat_map(|by_name| by_name.keys()) {
        if let Some(ending) = name.strip_prefix("SW1").or(name.strip_prefix("SW2")) {
            pairs.push([format!("SW1{ending}"), format!("SW2{ending}")]);
        }
    }

    let Some(lump) = assets.archive.find(Namespace::General, "SWITCHES") else { return Ok(pairs) };
    // A record has nine bytes for each name, and two for an episode, which is 0 after the last record.
    for record in lump.bytes()?.as_chunks::<20>().0.iter().take(MAX_ENTRIES) {
        if record[18..] == [0, 0] {
            break;
        }
        pairs.push([name_from(record), name_from(&record[9..])]);
    }
    Ok(pairs)
}
