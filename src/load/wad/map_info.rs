//! A map's title, its sky and the maps after it, from `UMAPINFO` and from both forms of `MAPINFO`.

use super::archive::Archive;
use super::tokens::{self, Tokens};
use crate::load::bytes::Cause;
use crate::load::error::Warnings;
use crate::load::text;

#[derive(Clone, Default)]
pub struct MapInfo {
    pub title: Option<String>,
    pub sky: Option<String>,
    /// Where the normal exit and the secret exit lead. At the end of the game, the name is not that of any map.
    pub next_maps: [Option<String>; 2],
}

/// A lump that cannot be read is only a warning.
pub fn read(archive: &Archive, map: &str, warnings: &mut Warnings) -> MapInfo {
    let mut info = MapInfo::default();
    for package in archive.packages {
        for lump in ["MAPINFO", "ZMAPINFO", "UMAPINFO"]
            .iter()
            .flat_map(|name| package.named(std::slice::from_ref(name)))
        {
            let read = lump.bytes().and_then(|bytes| {
                tokens::parse(lump, &text::decode(bytes), |tokens| parse(tokens, map, &mut info))
            });
            read.unwrap_or_else(|error| warnings.add(error));
        }
    }
    info
}

/// The old form has no braces, so a section ends where the next begins. Unknown words are skipped.
fn parse(tokens: &mut Tokens, map: &str, found: &mut MapInfo) -> Result<(), Cause> {
    let (mut defaults, mut other, mut depth) = (MapInfo::default(), MapInfo::default(), 0);
    let mut section = &mut other;
    while let Some(word) = tokens.next()? {
        match word.to_lowercase().as_str() {
            ";" => tokens.0 = tokens.0.trim_start_matches(|letter| letter != '\n' && letter != '\r'),
            "{" => depth += 1,
            "}" => depth -= 1,
            "map" if depth == 0 => {
                section = if map_name(tokens)? == map { &mut *found } else { &mut other };
                *section = defaults.clone();
                // `lookup` names a string of the game's own. UMAPINFO gives the title inside the braces.
                if tokens.skip("lookup") {
                    tokens.next()?;
                } else if tokens.0.trim_start().starts_with('"') {
                    section.title = Some(tokens.value()?.into());
                }
            }
            "defaultmap" | "adddefaultmap" | "gamedefaults" if depth == 0 => section = &mut defaults,
            "episode" | "clusterdef" | "gameinfo" | "skill" | "intermission" if depth == 0 => {
                section = &mut other
            }
            "levelname" => section.title = Some(tokens.value()?.into()),
            "sky1" | "skytexture" => section.sky = Some(tokens.value()?.to_uppercase()),
            "next" => section.next_maps[0] = Some(map_name(tokens)?),
            "nextsecret" | "secretnext" => section.next_maps[1] = Some(map_name(tokens)?),
            "endgame" | "endbunny" | "endcast" if tokens.skip("=") && tokens.skip("true") => {
                section.next_maps[0] = Some(String::new())
            }
            "endpic" => section.next_maps[0] = Some(String::new()),
            _ => {}
        }
    }
    Ok(())
}

/// Hexen gives only a map's number.
fn map_name(tokens: &mut Tokens) -> Result<String, Cause> {
    let name = tokens.value()?;
    Ok(name.parse::<u8>().map_or(name.to_uppercase(), |number| format!("MAP{number:02}")))
}
