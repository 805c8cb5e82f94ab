//! The lumps of all the files together. A later lump overrides an earlier one of the same name.

use std::collections::HashMap;
use std::path::Path;

use super::lump::{self, Lump, Namespace, Package};
use crate::load::{Error, Files};

pub struct Archive<'a> {
    /// The base WAD, then the others in the order given.
    pub packages: &'a [Package<'a>],
    /// A long name is in [`Namespace::Other`].
    latest: HashMap<(Namespace, &'a str), &'a Lump<'a>>,
}

/// Opens some files, and puts the base WAD first.
pub fn open<'a>(files: &'a dyn Files, paths: &[&Path]) -> Result<Vec<Package<'a>>, Error> {
    let mut packages = Vec::new();
    for path in paths {
        packages.extend(lump::open(files, path)?);
    }
    // The IWAD/PWAD signature is often wrong, so identify the base WAD by its lumps first. Move only the base to
    // the front, so that the patch WADs keep their order.
    let is_base = |own: &Package| {
        ["PLAYPAL", "COLORMAP", "PNAMES"].iter().all(|name| own.lumps.iter().any(|lump| lump.name == *name))
    };
    let base = (0..packages.len()).min_by_key(|&at| (!is_base(&packages[at]), !packages[at].is_iwad));
    packages[..=base.unwrap_or(0)].rotate_right(1);
    Ok(packages)
}

impl<'a> Archive<'a> {
    pub fn new(packages: &'a [Package<'a>]) -> Self {
        let lumps = packages.iter().flat_map(|package| &package.lumps).filter(|lump| lump.size > 0);
        let names = lumps.flat_map(|lump| {
            let short = (lump.namespace != Namespace::Other).then_some(((lump.namespace, &*lump.name), lump));
            let long = (!lump.long_name.is_empty()).then_some(((Namespace::Other, &*lump.long_name), lump));
            short.into_iter().chain(long)
        });
        Self { packages, latest: names.collect() }
    }

    /// The last non-empty lump with this name.
    pub fn find(&self, namespace: Namespace, name: &str) -> Option<&'a Lump<'a>> {
        self.latest.get(&(namespace, name)).copied()
    }
}

impl Package<'_> {
    /// Its non-empty lumps that have one of these names and are outside any markers.
    pub fn named(&self, names: &[&str]) -> impl DoubleEndedIterator<Item = &Lump<'_>> {
        let is_general = |lump: &&Lump| lump.namespace == Namespace::General && lump.size > 0;
        self.lumps.iter().filter(is_general).filter(move |lump| names.contains(&&*lump.name))
    }
}

pub struct MapLumps<'a> {
    /// The lump that names it. If that is a whole WAD in a `maps` folder, the other lumps are inside it.
    pub marker: &'a Lump<'a>,
    lumps: Vec<&'a Lump<'a>>,
}

impl<'a> MapLumps<'a> {
    pub fn find(&self, name: &str) -> Option<&'a Lump<'a>> {
        self.lumps.iter().find(|lump| lump.name == name).copied()
    }
}

/// Finds the maps of one package. They are recognised by their data lumps, because a marker lump can have any name.
pub fn maps_in<'a>(lumps: &'a [Lump<'a>]) -> Vec<MapLumps<'a>> {
    const MAP_LUMPS: [&str; 6] = ["THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS", "TEXTMAP"];
    let (mut maps, mut current) = (Vec::new(), None::<MapLumps>);
    for (index, lump) in lumps.iter().enumerate() {
        if lump.namespace == Namespace::Maps {
            maps.push(MapLumps { marker: lump, lumps: Vec::new() });
        } else if index > 0 && lump.long_name.is_empty() && MAP_LUMPS.contains(&&*lump.name) {
            let starts_next_map = |map: &mut MapLumps| {
                lump.name == "TEXTMAP"
                    || map.lumps.iter().any(|own| own.name == lump.name || own.name == "TEXTMAP")
            };
            maps.extend(current.take_if(starts_next_map));
            let new_map = || MapLumps { marker: marker(&lumps[..index]), lumps: Vec::new() };
            current.get_or_insert_with(new_map).lumps.push(lump);
        } else if lump.name == "BEHAVIOR"
            && let Some(map) = current.as_mut().filter(|map| map.find("BEHAVIOR").is_none())
        {
            map.lumps.push(lump);
        }
    }
    maps.extend(current);
    maps
}

/// A map's marker lump. It normally comes just before the map's data, but other lumps may lie between, so a standard
/// map name among the last three lumps is preferred.
fn marker<'a>(before: &'a [Lump<'a>]) -> &'a Lump<'a> {
    let is_map_name = |lump: &&Lump| {
        matches!(
            lump.name.as_bytes(),
            [b'E', b'0'..=b'9', b'M', b'0'..=b'9', ..] | [b'M', b'A', b'P', b'0'..=b'9', ..]
        )
    };
    before.iter().rev().take(3).find(is_map_name).unwrap_or(&before[before.len() - 1])
}
