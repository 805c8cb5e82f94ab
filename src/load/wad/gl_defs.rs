//! The skyboxes of `GLDEFS`, whose entries are like `Skybox NAME { NORTH EAST SOUTH WEST TOP BOTTOM }`.

use std::collections::HashMap;

use super::archive::{Archive, Game};
use super::left_out::LeftOut;
use super::lump::Lump;
use super::statements::{Parser, StatementReader};
use super::tokens::Tokens;
use crate::load::bytes::Cause;
use crate::load::error::{Warnings, excerpt};

/// The keywords of the other entries that change the picture. An `object` gives lights to a type of thing.
const NOT_DRAWN: [&str; 7] =
    ["object", "glow", "brightmap", "material", "hardwareshader", "detail", "colorization"];

/// The keywords of the entries that define lights. Those show only where an `object` has them.
const LIGHTS: [&str; 5] = ["pointlight", "pulselight", "flickerlight", "flickerlight2", "sectorlight"];

/// The names of the pictures of a cube sky.
#[derive(Clone)]
pub struct Skybox {
    /// North, east, south and west, or one picture that goes round them all.
    pub sides: Vec<String>,
    pub top: String,
    pub bottom: String,
    /// Whether the first row of the top picture is in the south, as in Quake's skies. Otherwise it is in the north.
    pub flips_top: bool,
}

struct GlDefs<'l> {
    skyboxes: HashMap<String, Skybox>,
    left_out: &'l mut LeftOut,
}

/// Reads the skyboxes of all packages, by name.
pub fn read(archive: &Archive, left_out: &mut LeftOut, warnings: &mut Warnings) -> HashMap<String, Skybox> {
    let mut gl_defs = GlDefs { skyboxes: HashMap::new(), left_out };
    let mut reader = StatementReader::new(archive);
    for name in [Game::of(&archive.packages[0]).gl_defs_lump, "GLDEFS"] {
        for package in archive.packages {
            for lump in package.named(&[name]) {
                reader.read(lump, &mut gl_defs, warnings);
            }
        }
    }
    gl_defs.skyboxes
}

impl Parser<'_> for GlDefs<'_> {
    fn statement(&mut self, _: &Lump, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause> {
        match keyword {
            "skybox" => {
                let name = tokens.value()?.to_uppercase();
                let skybox = parse_skybox(&name, tokens)?;
                self.skyboxes.insert(name, skybox);
            }
            _ if NOT_DRAWN.contains(&keyword) => {
                self.left_out.add("GLDEFS entries", keyword);
                tokens.skip_past_block()?;
            }
            _ if LIGHTS.contains(&keyword) => tokens.skip_past_block()?,
            _ => {}
        }
        Ok(())
    }
}

fn parse_skybox(name: &str, tokens: &mut Tokens) -> Result<Skybox, Cause> {
    let flips_top = tokens.skip("fliptop");
    tokens.expect(&["{"])?;
    let mut pictures = Vec::new();
    while !tokens.skip("}") {
        pictures.push(tokens.value()?.to_uppercase());
    }
    match pictures.as_slice() {
        [sides @ .., top, bottom] if matches!(sides.len(), 1 | 4) => {
            Ok(Skybox { sides: sides.to_vec(), top: top.clone(), bottom: bottom.clone(), flips_top })
        }
        _ => Err(format!("the skybox {} has {} pictures; it needs 3 or 6", excerpt(name), pictures.len())),
    }
}
