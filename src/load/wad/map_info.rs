//! A map's title, its sky and the maps after it, from `UMAPINFO` and from both forms of `MAPINFO`.

use super::archive::Archive;
use super::lump::Lump;
use super::tokens::{self, Tokens};
use crate::load::bytes::Cause;
use crate::load::error::Warnings;
use crate::load::{Error, text};

/// The places of the two exits in [`MapInfo::next_maps`].
const NORMAL_EXIT: usize = 0;
const SECRET_EXIT: usize = 1;

#[derive(Clone, Default)]
pub struct MapInfo {
    pub title: Option<String>,
    /// The name of the sky's texture.
    pub sky: Option<String>,
    /// The maps that the normal exit and the secret exit lead to. At the end of the game, the name is not that of any map.
    pub next_maps: [Option<String>; 2],
}

/// Reads what the lumps say of the map with this name. A lump that cannot be read is only a warning.
pub fn read(archive: &Archive, map: &str, warnings: &mut Warnings) -> MapInfo {
    let mut info = MapInfo::default();
    for package in archive.packages {
        for name in ["MAPINFO", "ZMAPINFO", "UMAPINFO"] {
            for lump in package.named(&[name]) {
                if let Err(error) = read_lump(lump, map, &mut info) {
                    warnings.add(error);
                }
            }
        }
    }
    info
}

fn read_lump(lump: &Lump, map: &str, info: &mut MapInfo) -> Result<(), Error> {
    let text = text::decode(lump.bytes()?);
    tokens::parse(lump, &text, |tokens| parse(tokens, map, info))
}

/// The old form has no braces, so a section ends where the next begins. Unknown words are skipped.
fn parse(tokens: &mut Tokens, map: &str, wanted: &mut MapInfo) -> Result<(), Cause> {
    let mut defaults = MapInfo::default();
    // The sections about other maps, and about other subjects, are read into this and dropped.
    let mut ignored = MapInfo::default();
    let mut section = &mut ignored;
    let mut open_braces = 0;

    while let Some(word) = tokens.next()? {
        let is_outside_braces = open_braces == 0;
        match word.to_lowercase().as_str() {
            ";" => tokens.skip_rest_of_line(),
            "{" => open_braces += 1,
            "}" => open_braces -= 1,
            "map" if is_outside_braces => {
                let is_wanted = map_name(tokens)? == map;
                section = if is_wanted { &mut *wanted } else { &mut ignored };
                *section = defaults.clone();
                parse_title(tokens, section)?;
            }
            "defaultmap" | "adddefaultmap" | "gamedefaults" if is_outside_braces => section = &mut defaults,
            "episode" | "clusterdef" | "gameinfo" | "skill" | "intermission" if is_outside_braces => {
                section = &mut ignored;
            }
            key => parse_property(key, tokens, section)?,
        }
    }
    Ok(())
}

/// Reads the title that may follow a map's name. `UMAPINFO` gives the title as a property instead.
fn parse_title(tokens: &mut Tokens, info: &mut MapInfo) -> Result<(), Cause> {
    // `lookup` is followed by the name of a string in the game's program.
    if tokens.skip("lookup") {
        tokens.next()?;
    } else if tokens.is_at_string() {
        info.title = Some(tokens.value()?.into());
    }
    Ok(())
}

fn parse_property(key: &str, tokens: &mut Tokens, info: &mut MapInfo) -> Result<(), Cause> {
    match key {
        "levelname" => info.title = Some(tokens.value()?.into()),
        "sky1" | "skytexture" => info.sky = Some(tokens.value()?.to_uppercase()),
        "next" => info.next_maps[NORMAL_EXIT] = Some(map_name(tokens)?),
        "nextsecret" | "secretnext" => info.next_maps[SECRET_EXIT] = Some(map_name(tokens)?),
        "endgame" | "endbunny" | "endcast" => {
            let is_true = tokens.skip("=") && tokens.skip("true");
            if is_true {
                info.next_maps[NORMAL_EXIT] = Some(String::new());
            }
        }
        "endpic" => info.next_maps[NORMAL_EXIT] = Some(String::new()),
        _ => {}
    }
    Ok(())
}

/// Reads the name of a map. Hexen gives only its number.
fn map_name(tokens: &mut Tokens) -> Result<String, Cause> {
    let name = tokens.value()?;
    match name.parse::<u8>() {
        Ok(number) => Ok(format!("MAP{number:02}")),
        Err(_) => Ok(name.to_uppercase()),
    }
}
