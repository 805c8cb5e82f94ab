//! Textures that change: the cycles and the switches that Doom knows by name.

use super::archive::{Name, Space};
use super::art::{Art, Use};
use crate::load::Error;
use crate::scene::script::Script;

/// The first and last name of each cycle. Its frames are whatever lies between those in the WAD.
const FLAT_CYCLES: &str = "NUKAGE1-NUKAGE3 FWATER1-FWATER4 SWATER1-SWATER4 LAVA1-LAVA4 BLOOD1-BLOOD3 \
    RROCK05-RROCK08 SLIME01-SLIME04 SLIME05-SLIME08 SLIME09-SLIME12";
const WALL_CYCLES: &str = "BLODGR1-BLODGR4 SLADRIP1-SLADRIP3 BLODRIP1-BLODRIP4 FIREWALA-FIREWALL \
    GSTFONT1-GSTFONT3 FIRELAV3-FIRELAVA FIREMAG1-FIREMAG3 FIREBLU1-FIREBLU2 ROCKRED1-ROCKRED3 \
    BFALL1-BFALL4 SFALL1-SFALL4 WFALL1-WFALL4 DBRAIN1-DBRAIN4";

/// Adds the other frames and faces of the textures that the map uses.
pub fn add(art: &mut Art, script: &mut Script) -> Result<(), Error> {
    let flats = art.archive.lumps.chunk_by(|a, b| a.path == b.path);
    let flat_lists =
        flats.map(|wad| wad.iter().filter(|lump| lump.space == Space::Flats).map(|lump| lump.name).collect());
    for (role, cycles, lists) in
        [(Use::Flat, FLAT_CYCLES, flat_lists.collect()), (Use::Wall, WALL_CYCLES, art.wall_lists.clone())]
    {
        for (first, last) in cycles.split_whitespace().filter_map(|cycle| cycle.split_once('-')) {
            let frames = lists.iter().rev().find_map(|list: &Vec<Name>| {
                let place = |name| list.iter().position(|listed| listed.is(name));
                list.get(place(first)?..=place(last)?)
            });
            if let Some(frames) =
                frames.filter(|frames| frames.iter().any(|&name| art.loaded.contains_key(&(role, name))))
            {
                script
                    .texture_cycles
                    .push(frames.iter().map(|&name| art.texture(role, name)).collect::<Result<_, _>>()?);
            }
        }
    }

    // A switch's two faces are SW1… and SW2….
    for ((role, mut name), id) in art.loaded.clone() {
        if let (Use::Wall, [b'S', b'W', digit @ (b'1' | b'2'), ..]) = (role, &mut name.0) {
            *digit ^= b'1' ^ b'2';
            if art.has_wall(name) {
                let other = art.texture(Use::Wall, name)?;
                script.switches.extend([(id, other), (other, id)]);
            }
        }
    }
    Ok(())
}
