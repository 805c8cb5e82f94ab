//! The lumps of all the files together. A later lump overrides an earlier one of the same name.

mod game;
mod maps;
mod package;

use std::collections::HashMap;
use std::path::Path;

use super::lump::{Lump, Namespace};
use crate::load::{Error, Files};
pub use game::Game;
pub use maps::{MapLumps, maps_in};
pub use package::Package;

pub struct Archive<'a> {
    /// The base WAD, then the other packages in the order given.
    pub packages: &'a [Package<'a>],
    /// The last non-empty lump of each name. A long name is listed under [`Namespace::Other`].
    latest: HashMap<(Namespace, &'a str), &'a Lump<'a>>,
}

/// Opens some files, and puts the base WAD first. The patch WADs keep their order.
pub fn open<'a>(files: &'a dyn Files, paths: &[&Path]) -> Result<Vec<Package<'a>>, Error> {
    let mut packages = Vec::new();
    for path in paths {
        packages.extend(package::open_input(files, path)?);
    }
    let base = packages.remove(index_of_base(&packages));
    let filters = Game::of(&base).filters();
    packages.insert(0, base);
    for package in &mut packages {
        package.apply_filters(&filters);
    }
    Ok(packages)
}

/// The signature IWAD or PWAD is often wrong, so the base WAD is known by its lumps first.
fn index_of_base(packages: &[Package]) -> usize {
    const BASE_LUMPS: [&str; 3] = ["PLAYPAL", "COLORMAP", "PNAMES"];
    let has_base_lumps = |package: &Package| BASE_LUMPS.iter().all(|name| package.has_lump(name));

    let likeliest = packages.iter().position(|package| package.is_iwad && has_base_lumps(package));
    likeliest
        .or_else(|| packages.iter().position(has_base_lumps))
        .or_else(|| packages.iter().position(|package| package.is_iwad))
        .unwrap_or(0)
}

impl<'a> Archive<'a> {
    pub fn new(packages: &'a [Package<'a>]) -> Self {
        let mut latest = HashMap::new();
        for lump in packages.iter().flat_map(|package| &package.lumps) {
            if lump.is_empty() {
                continue;
            }
            if lump.namespace != Namespace::Other {
                latest.insert((lump.namespace, lump.name.as_str()), lump);
            }
            if !lump.long_name.is_empty() {
                latest.insert((Namespace::Other, lump.long_name.as_str()), lump);
            }
        }
        Self { packages, latest }
    }

    /// The last non-empty lump with this name.
    pub fn find(&self, namespace: Namespace, name: &str) -> Option<&'a Lump<'a>> {
        self.latest.get(&(namespace, name)).copied()
    }

    /// An error for each WAD, archive or folder that is empty, or is inside another and could not be opened.
    pub fn skipped(&self) -> impl Iterator<Item = &'a Error> {
        self.packages.iter().flat_map(|package| package.empty_warning.iter().chain(&package.skipped))
    }
}
