//! Animated textures and switch textures, whose names are hard-coded in Doom.

use super::archive::{Lump, Name, Namespace};
use super::assets::{Assets, TextureKind};
use crate::load::Error;
use crate::scene::script::{Script, TextureCycle};

/// The first and last frame of each animation. The other frames are whatever lies between them in the WAD.
const FLAT_CYCLES: &str = "NUKAGE1-NUKAGE3 FWATER1-FWATER4 SWATER1-SWATER4 LAVA1-LAVA4 BLOOD1-BLOOD3 \
    RROCK05-RROCK08 SLIME01-SLIME04 SLIME05-SLIME08 SLIME09-SLIME12";
const WALL_CYCLES: &str = "BLODGR1-BLODGR4 SLADRIP1-SLADRIP3 BLODRIP1-BLODRIP4 FIREWALA-FIREWALL \
    GSTFONT1-GSTFONT3 FIRELAV3-FIRELAVA FIREMAG1-FIREMAG3 FIREBLU1-FIREBLU2 ROCKRED1-ROCKRED3 \
    BFALL1-BFALL4 SFALL1-SFALL4 WFALL1-WFALL4 DBRAIN1-DBRAIN4";

/// Loads the remaining animation frames and switch states of the textures that the map uses.
pub fn add(assets: &mut Assets, script: &mut Script) -> Result<(), Error> {
    let wads = assets.archive.lumps.chunk_by(|a, b| a.path == b.path);
    let is_flat = |lump: &&Lump| lump.namespace == Namespace::Flats;
    let flats = wads.map(|wad| wad.iter().filter(is_flat).map(|lump| lump.name).collect()).collect();
    let walls = assets.wall_lists.clone();
    for (kind, cycles, lists) in
        [(TextureKind::Flat, FLAT_CYCLES, flats), (TextureKind::Wall, WALL_CYCLES, walls)]
    {
        for (first, last) in cycles.split_whitespace().filter_map(|cycle| cycle.split_once('-')) {
            let frames = lists.iter().rev().find_map(|list: &Vec<Name>| {
                let position = |name| list.iter().position(|listed| listed.is(name));
                list.get(position(first)?..=position(last)?)
            });
            let frames = frames.unwrap_or_default();
            if frames.iter().any(|&name| assets.loaded.contains_key(&(kind, name))) {
                let ids = frames.iter().map(|&name| assets.texture(kind, name));
                script
                    .texture_cycles
                    .push(TextureCycle { frames: ids.collect::<Result<_, _>>()?, tics: 8.0 });
            }
        }
    }

    // A switch's two textures have the same name, except that one starts with SW1 and the other with SW2.
    for ((kind, mut name), id) in assets.loaded.clone() {
        if let (TextureKind::Wall, [b'S', b'W', digit @ (b'1' | b'2'), ..]) = (kind, &mut name.0) {
            *digit ^= b'1' ^ b'2';
            if assets.has_wall(name) {
                let other = assets.texture(TextureKind::Wall, name)?;
                script.switches.extend([(id, other), (other, id)]);
            }
        }
    }
    Ok(())
}
