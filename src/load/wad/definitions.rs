//! What each name of a texture, a flat or a sprite stands for: a lump, or an entry of `TEXTURE1`, `TEXTURE2` or `TEXTURES`.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::Archive;
use super::level::valid_scale;
use super::lump::{Lump, Namespace, name_from};
use super::patch::Orientation;
use super::tokens::{self, Tokens};
use crate::load::bytes::{Cause, Reader};
use crate::load::error::Warnings;
use crate::load::{Error, text};

/// Each kind has its own names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Wall,
    Flat,
    Sprite,
}

#[derive(Clone)]
pub struct Definition<'a> {
    /// The lump that is the picture, or that defines it.
    pub lump: &'a Lump<'a>,
    pub patches: Patches<'a>,
    /// The size that the patches are laid out in, and a sprite's offsets there.
    pub size: IVec2,
    pub offsets: [i16; 2],
    /// Texels per map unit.
    pub scale: Vec2,
    /// Whether a side's offsets are in map units. Otherwise they are in texels.
    pub has_world_panning: bool,
}

#[derive(Clone)]
pub enum Patches<'a> {
    /// The lump is the whole picture.
    None,
    /// Each record starts with the patch's x and y in texels, and its index in `names`.
    Numbered {
        records: &'a [[u8; 10]],
        names: &'a [[u8; 8]],
    },
    Named(Rc<[(String, IVec2, Orientation)]>),
}

impl<'a> Definition<'a> {
    pub fn of_lump(lump: &'a Lump<'a>) -> Self {
        Self {
            lump,
            patches: Patches::None,
            size: IVec2::ZERO,
            offsets: [0; 2],
            scale: Vec2::ONE,
            has_world_panning: false,
        }
    }
}

#[derive(Default)]
pub struct Definitions<'a> {
    pub by_name: HashMap<(Kind, String), Definition<'a>>,
    /// The names that each lump or package defines, in order. Animations follow that order.
    pub lists: Vec<(Kind, Vec<String>)>,
    /// The first name of the last `TEXTURE1`. Doom treats texture 0 as no texture.
    pub dummy: Option<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(archive: &Archive<'a>, warnings: &mut Warnings) -> Result<Self, Error> {
        let mut all = Self::default();
        // Texture definitions index their own WAD's PNAMES, or that of the latest earlier WAD if it has none.
        let mut names: &[[u8; 8]] = &[];
        for package in archive.packages {
            if let Some(lump) = package.named(&["PNAMES"]).next_back() {
                let mut list = Reader(lump.bytes()?);
                names =
                    list.size().and_then(|count| list.records(count)).map_err(|cause| lump.error(cause))?;
            }
            for lump in
                [&["TEXTURE2"], &["TEXTURE1"]].into_iter().filter_map(|name| package.named(name).next_back())
            {
                let list = numbered(lump, lump.bytes()?, names).map_err(|cause| lump.error(cause))?;
                all.dummy = list.first().map(|first| first.0.clone()).filter(|name| name.starts_with("AA"));
                // If a name appears twice in one lump, the first definition wins.
                all.by_name
                    .extend(list.iter().rev().map(|(name, own)| ((Kind::Wall, name.clone()), own.clone())));
                all.lists.push((Kind::Wall, list.into_iter().map(|entry| entry.0).collect()));
            }
            for (namespace, kind) in [
                (Namespace::Flats, Kind::Flat),
                (Namespace::Sprites, Kind::Sprite),
                (Namespace::Textures, Kind::Wall),
                (Namespace::Textures, Kind::Flat),
            ] {
                // Some tools leave lumps among the sprites that are shorter than a header and one column.
                let min_size = if kind == Kind::Sprite { 13 } else { 1 };
                let lumps =
                    package.lumps.iter().filter(|lump| lump.namespace == namespace && lump.size >= min_size);
                all.add(kind, lumps.map(|lump| (lump.name.clone(), Definition::of_lump(lump))));
            }
            for lump in package.named(&["TEXTURES"]) {
                let mut found = Vec::new();
                let read = tokens::parse(lump, &text::decode(lump.bytes()?), |tokens| {
                    named(lump, tokens, &mut found)
                });
                read.unwrap_or_else(|error| warnings.add(error));
                for kind in [Kind::Wall, Kind::Flat, Kind::Sprite] {
                    let own = found.iter().filter(|entry| entry.0.contains(&kind));
                    all.add(kind, own.map(|(_, name, own)| (name.clone(), own.clone())));
                }
            }
        }
        Ok(all)
    }

    fn add(&mut self, kind: Kind, entries: impl Iterator<Item = (String, Definition<'a>)> + Clone) {
        self.lists.push((kind, entries.clone().map(|entry| entry.0).collect()));
        self.by_name.extend(entries.map(|(name, own)| ((kind, name), own)));
    }

    pub fn get(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.by_name.get(&(kind, name.into())).cloned()
    }
}

/// Reads `TEXTURE1` or `TEXTURE2`.
fn numbered<'a>(
    lump: &'a Lump<'a>,
    bytes: &'a [u8],
    names: &'a [[u8; 8]],
) -> Result<Vec<(String, Definition<'a>)>, Cause> {
    let (mut starts, mut list) = (Reader(bytes), Vec::new());
    for _ in 0..starts.size()? {
        let mut entry = Reader(bytes).at(starts.size()?)?;
        let (name, has_world_panning) = (name_from(entry.take(8)?), entry.i16()? < 0);
        let scale = entry.array()?.map(|eighths| valid_scale(f64::from(eighths) / 8.0) as f32).into();
        let size = IVec2::new(entry.i16()?.into(), entry.i16()?.into());
        let (_unused, count) = (entry.i32()?, entry.i16()?.max(0) as usize);
        let patches = Patches::Numbered { records: entry.records(count)?, names };
        list.push((name, Definition { lump, patches, size, offsets: [0; 2], scale, has_world_panning }));
    }
    Ok(list)
}

/// Reads `TEXTURES`, whose entries are like `Texture NAME, 64, 128 { XScale 2 Patch OTHER, 0, 0 { FlipX } }`.
fn named<'a>(
    lump: &'a Lump<'a>,
    tokens: &mut Tokens,
    found: &mut Vec<(&'static [Kind], String, Definition<'a>)>,
) -> Result<(), Cause> {
    let pair =
        |tokens: &mut Tokens| -> Result<_, Cause> { Ok([tokens.number()? as i16, tokens.number()? as i16]) };
    while let Some(word) = tokens.next()? {
        let kinds: &[Kind] = match word.to_lowercase().as_str() {
            "texture" => &[Kind::Wall, Kind::Flat],
            "walltexture" => &[Kind::Wall],
            "flat" => &[Kind::Flat],
            "sprite" => &[Kind::Sprite],
            "graphic" => &[],
            _ => continue,
        };
        tokens.skip("optional");
        let (name, size) = (tokens.value()?.to_uppercase(), pair(tokens)?.map(i32::from).into());
        let (mut own, mut patches) =
            (Definition { size, ..Definition::of_lump(lump) }, Vec::<(String, IVec2, Orientation)>::new());
        let mut depth = i32::from(tokens.skip("{"));
        while depth > 0 {
            let word = tokens.next()?.ok_or("the text ends inside a definition")?.to_lowercase();
            match (word.as_str(), patches.last_mut().map(|patch| &mut patch.2)) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                ("xscale", _) => own.scale.x = valid_scale(tokens.number()?) as f32,
                ("yscale", _) => own.scale.y = valid_scale(tokens.number()?).abs() as f32,
                ("worldpanning", _) => own.has_world_panning = true,
                ("offset", _) => own.offsets = pair(tokens)?,
                ("patch" | "graphic" | "sprite", _) => patches.push((
                    tokens.value()?.to_uppercase(),
                    pair(tokens)?.map(i32::from).into(),
                    Orientation::default(),
                )),
                ("flipx", Some(last)) => last.flips[0] = true,
                ("flipy", Some(last)) => last.flips[1] = true,
                ("rotate", Some(last)) => {
                    last.quarter_turns = (tokens.number()? / 90.0).rem_euclid(4.0) as u8
                }
                _ => {}
            }
        }
        found.push((kinds, name, Definition { patches: Patches::Named(patches.into()), ..own }));
    }
    Ok(())
}
