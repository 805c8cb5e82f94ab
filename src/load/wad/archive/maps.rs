//! Finding the maps among the lumps of a package.

use crate::load::wad::lump::{Lump, Namespace};

/// The names of the lumps by which a map is recognised.
const DATA_LUMPS: [&str; 6] = ["THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS", "TEXTMAP"];

/// The lumps of one map.
pub struct MapLumps<'a> {
    /// The lump that names the map. If that is a whole WAD in a `maps` folder, the other lumps are inside it.
    pub marker: &'a Lump<'a>,
    lumps: Vec<&'a Lump<'a>>,
}

impl<'a> MapLumps<'a> {
    pub fn find(&self, name: &str) -> Option<&'a Lump<'a>> {
        self.lumps.iter().find(|lump| lump.name == name).copied()
    }

    /// Whether a data lump of this name belongs to the next map. A map has each lump once, or else only `TEXTMAP`.
    fn ends_before(&self, name: &str) -> bool {
        name == "TEXTMAP" || self.find("TEXTMAP").is_some() || self.find(name).is_some()
    }
}

/// Finds the maps of one package. They are recognised by their data lumps, because a marker lump can have any name.
pub fn maps_in<'a>(lumps: &'a [Lump<'a>]) -> Vec<MapLumps<'a>> {
    let mut maps = Vec::new();
    let mut current_map: Option<MapLumps> = None;
    for (index, lump) in lumps.iter().enumerate() {
        let is_in_wad = lump.long_name.is_empty();
        let is_map_data = index > 0 && is_in_wad && DATA_LUMPS.contains(&lump.name.as_str());

        if lump.namespace == Namespace::Maps {
            maps.push(MapLumps { marker: lump, lumps: Vec::new() });
        } else if is_map_data {
            if let Some(finished_map) = current_map.take_if(|map| map.ends_before(&lump.name)) {
                maps.push(finished_map);
            }
            let new_map = || MapLumps { marker: find_marker(&lumps[..index]), lumps: Vec::new() };
            current_map.get_or_insert_with(new_map).lumps.push(lump);
        } else if lump.name == "BEHAVIOR"
            && let Some(map) = &mut current_map
            && map.find("BEHAVIOR").is_none()
        {
            map.lumps.push(lump);
        }
    }
    if let Some(last_map) = current_map {
        maps.push(last_map);
    }
    maps
}

/// A map's marker lump. It normally comes just before the map's data, but other lumps may lie between, so a standard
/// map name among the last three lumps is preferred.
fn find_marker<'a>(lumps_before: &'a [Lump<'a>]) -> &'a Lump<'a> {
    let last_lump = &lumps_before[lumps_before.len() - 1];
    let mut last_three = lumps_before.iter().rev().take(3);
    last_three.find(|lump| is_standard_map_name(&lump.name)).unwrap_or(last_lump)
}

/// Whether a name starts as `E1M1` or `MAP01` does.
fn is_standard_map_name(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [b'E', b'0'..=b'9', b'M', b'0'..=b'9', ..] | [b'M', b'A', b'P', b'0'..=b'9', ..]
    )
}
