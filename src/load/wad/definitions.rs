//! What each name of a texture, a flat or a sprite stands for: a lump, or an entry of `TEXTURE1`, `TEXTURE2` or `TEXTURES`.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::{Archive, Package};
use super::level::valid_scale;
use super::lump::{Lump, NAME_LENGTH, Namespace, name_from};
use super::patch::Orientation;
use super::tokens::{self, Tokens};
use crate::load::bytes::{Cause, Reader};
use crate::load::error::Warnings;
use crate::load::{Error, text};

/// What a picture is used for. Each kind has its own names.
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
    /// The size of the texture that the patches are laid out in.
    pub size: IVec2,
    /// The offsets of a sprite that is made of patches.
    pub offsets: [i16; 2],
    /// The number of texels per map unit, across and down.
    pub scale: Vec2,
    /// Whether a side's offsets are in map units. Otherwise they are in texels.
    pub has_world_panning: bool,
}

impl<'a> Definition<'a> {
    /// The definition of a picture that is one whole lump.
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

/// The names in a `PNAMES` lump.
type PatchNames<'a> = &'a [[u8; NAME_LENGTH]];

/// The patches that a picture is made of.
#[derive(Clone)]
pub enum Patches<'a> {
    /// The lump is the whole picture.
    None,
    /// The patches of `TEXTURE1` or `TEXTURE2`. A record starts with the patch's x, its y and its index in `names`.
    Numbered { records: &'a [[u8; 10]], names: PatchNames<'a> },
    /// The patches of `TEXTURES`.
    Named(Rc<[PatchPlacement]>),
}

/// One patch of a composite texture.
#[derive(Clone)]
pub struct PatchPlacement {
    pub name: String,
    /// The place of the patch's top left corner in the texture, in texels.
    pub position: IVec2,
    pub orientation: Orientation,
}

impl Patches<'_> {
    /// The patches, in the order in which they are drawn.
    pub fn placements(&self) -> Rc<[PatchPlacement]> {
        match self {
            Self::None => Rc::new([]),
            Self::Numbered { records, names } => {
                records.iter().map(|record| numbered_placement(record, names)).collect()
            }
            Self::Named(placements) => placements.clone(),
        }
    }
}

fn numbered_placement(record: &[u8; 10], names: PatchNames) -> PatchPlacement {
    let x = i16::from_le_bytes([record[0], record[1]]);
    let y = i16::from_le_bytes([record[2], record[3]]);
    let index = u16::from_le_bytes([record[4], record[5]]);
    let name = match names.get(usize::from(index)) {
        Some(name) => name_from(name),
        None => format!("numbered {index}"),
    };
    PatchPlacement { name, position: IVec2::new(x.into(), y.into()), orientation: Orientation::default() }
}

#[derive(Clone)]
struct NamedDefinition<'a> {
    name: String,
    definition: Definition<'a>,
}

#[derive(Default)]
pub struct Definitions<'a> {
    by_name: HashMap<(Kind, String), Definition<'a>>,
    /// The names that each lump or package defines, in order. Animations follow that order.
    pub lists: Vec<(Kind, Vec<String>)>,
    /// The first name of the last `TEXTURE1`. Doom treats texture 0 as no texture.
    pub dummy: Option<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(archive: &Archive<'a>, warnings: &mut Warnings) -> Result<Self, Error> {
        let mut definitions = Self::default();
        // Texture definitions index their own WAD's PNAMES, or that of the latest earlier WAD if it has none.
        let mut names_lump = None;
        for package in archive.packages {
            names_lump = package.named(&["PNAMES"]).next_back().or(names_lump);
            for names in [&["TEXTURE2"], &["TEXTURE1"]] {
                if let Some(lump) = package.named(names).next_back() {
                    definitions.add_texture_table(lump, names_lump)?;
                }
            }
            definitions.add_whole_lumps(package);
            for lump in package.named(&["TEXTURES"]) {
                definitions.add_textures_text(lump, warnings);
            }
        }
        Ok(definitions)
    }

    pub fn get(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.by_name.get(&(kind, name.into())).cloned()
    }

    /// Adds a list of definitions. Each overrides any earlier one of its name.
    fn add(&mut self, kind: Kind, entries: Vec<NamedDefinition<'a>>) {
        self.add_list_of_names(kind, &entries);
        for entry in entries {
            self.by_name.insert((kind, entry.name), entry.definition);
        }
    }

    fn add_list_of_names(&mut self, kind: Kind, entries: &[NamedDefinition]) {
        let names = entries.iter().map(|entry| entry.name.clone()).collect();
        self.lists.push((kind, names));
    }

    /// Adds the textures of `TEXTURE1` or `TEXTURE2`.
    fn add_texture_table(
        &mut self,
        lump: &'a Lump<'a>,
        names_lump: Option<&'a Lump<'a>>,
    ) -> Result<(), Error> {
        let names = match names_lump {
            Some(names_lump) => read_patch_names(names_lump)?,
            None => &[],
        };
        let entries = read_texture_table(lump, lump.bytes()?, names).map_err(|cause| lump.error(cause))?;
        let first_name = entries.first().map(|entry| entry.name.clone());
        self.dummy = first_name.filter(|name| name.starts_with("AA"));

        self.add_list_of_names(Kind::Wall, &entries);
        // If a name appears twice in one lump, the first definition wins.
        for entry in entries.into_iter().rev() {
            self.by_name.insert((Kind::Wall, entry.name), entry.definition);
        }
        Ok(())
    }

    /// Adds the lumps that are pictures because of the markers or the folder that they are in.
    fn add_whole_lumps(&mut self, package: &'a Package<'a>) {
        /// Some tools leave lumps among the sprites that are shorter than a header and one column.
        const MIN_SPRITE_SIZE: u64 = 13;

        for (namespace, kind) in [
            (Namespace::Flats, Kind::Flat),
            (Namespace::Sprites, Kind::Sprite),
            (Namespace::Textures, Kind::Wall),
            (Namespace::Textures, Kind::Flat),
        ] {
            let min_size = if kind == Kind::Sprite { MIN_SPRITE_SIZE } else { 1 };
            let mut entries = Vec::new();
            for lump in &package.lumps {
                if lump.namespace == namespace && !lump.is_shorter_than(min_size) {
                    entries.push(NamedDefinition {
                        name: lump.name.clone(),
                        definition: Definition::of_lump(lump),
                    });
                }
            }
            self.add(kind, entries);
        }
    }

    /// Adds the pictures of `TEXTURES`. A fault is a warning, and the entries before it still count.
    fn add_textures_text(&mut self, lump: &'a Lump<'a>, warnings: &mut Warnings) {
        let mut found = Vec::new();
        let outcome = lump.bytes().and_then(|bytes| {
            tokens::parse(lump, &text::decode(bytes), |tokens| parse_textures(lump, tokens, &mut found))
        });
        if let Err(error) = outcome {
            warnings.add(error);
        }
        for kind in [Kind::Wall, Kind::Flat, Kind::Sprite] {
            let of_kind = found.iter().filter(|text_entry| text_entry.kinds.contains(&kind));
            self.add(kind, of_kind.map(|text_entry| text_entry.entry.clone()).collect());
        }
    }
}

/// `PNAMES` has a count, and then that many names.
fn read_patch_names<'a>(lump: &'a Lump) -> Result<PatchNames<'a>, Error> {
    let mut reader = Reader(lump.bytes()?);
    let count = reader.size().map_err(|cause| lump.error(cause))?;
    reader.records(count).map_err(|cause| lump.error(cause))
}

/// `TEXTURE1` and `TEXTURE2` have a count, and then the offset of each entry.
fn read_texture_table<'a>(
    lump: &'a Lump<'a>,
    bytes: &'a [u8],
    names: PatchNames<'a>,
) -> Result<Vec<NamedDefinition<'a>>, Cause> {
    const MAX_TEXTURES: usize = 200_000;

    let mut table = Reader(bytes);
    let count = table.size()?;
    if count > MAX_TEXTURES {
        return Err(format!("its {count} textures are past the limit of 200,000"));
    }
    let mut entries = Vec::new();
    for _ in 0..count {
        let offset = table.size()?;
        entries.push(read_table_entry(lump, Reader(bytes).at(offset)?, names)?);
    }
    Ok(entries)
}

fn read_table_entry<'a>(
    lump: &'a Lump<'a>,
    mut reader: Reader<'a>,
    names: PatchNames<'a>,
) -> Result<NamedDefinition<'a>, Cause> {
    const WORLD_PANNING: u16 = 0x8000;

    let name = name_from(reader.take(NAME_LENGTH)?);
    let flags = reader.i16()? as u16;
    let scale_in_eighths: [u8; 2] = reader.array()?;
    let width = reader.i16()?;
    let height = reader.i16()?;
    let _unused = reader.i32()?;
    let patch_count = reader.i16()?.max(0) as usize;
    let records = reader.records(patch_count)?;

    let scale = scale_in_eighths.map(|eighths| valid_scale(f64::from(eighths) / 8.0) as f32);
    let definition = Definition {
        lump,
        patches: Patches::Numbered { records, names },
        size: IVec2::new(width.into(), height.into()),
        offsets: [0; 2],
        scale: scale.into(),
        has_world_panning: flags & WORLD_PANNING != 0,
    };
    Ok(NamedDefinition { name, definition })
}

/// An entry of `TEXTURES`.
struct TexturesEntry<'a> {
    /// The kinds of picture that the entry defines.
    kinds: &'static [Kind],
    entry: NamedDefinition<'a>,
}

/// Reads `TEXTURES`, whose entries are like `Texture NAME, 64, 128 { XScale 2 Patch OTHER, 0, 0 { FlipX } }`.
fn parse_textures<'a>(
    lump: &'a Lump<'a>,
    tokens: &mut Tokens,
    found: &mut Vec<TexturesEntry<'a>>,
) -> Result<(), Cause> {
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
        let name = tokens.value()?.to_uppercase();
        let definition = parse_definition(lump, tokens)?;
        found.push(TexturesEntry { kinds, entry: NamedDefinition { name, definition } });
    }
    Ok(())
}

/// Reads what follows an entry's name: its size, and any properties and patches in braces.
fn parse_definition<'a>(lump: &'a Lump<'a>, tokens: &mut Tokens) -> Result<Definition<'a>, Cause> {
    let mut definition = Definition { size: parse_vector(tokens)?, ..Definition::of_lump(lump) };
    let mut placements: Vec<PatchPlacement> = Vec::new();

    let mut open_braces = if tokens.skip("{") { 1 } else { 0 };
    while open_braces > 0 {
        let word = tokens.next()?.ok_or("the text ends inside a definition")?.to_lowercase();
        match word.as_str() {
            "{" => open_braces += 1,
            "}" => open_braces -= 1,
            "xscale" => definition.scale.x = valid_scale(tokens.number()?) as f32,
            "yscale" => definition.scale.y = valid_scale(tokens.number()?).abs() as f32,
            "worldpanning" => definition.has_world_panning = true,
            "offset" => definition.offsets = parse_pair(tokens)?,
            "patch" | "graphic" | "sprite" => {
                let name = tokens.value()?.to_uppercase();
                let position = parse_vector(tokens)?;
                placements.push(PatchPlacement { name, position, orientation: Orientation::default() });
            }
            property => {
                if let Some(placement) = placements.last_mut() {
                    parse_orientation(property, tokens, &mut placement.orientation)?;
                }
            }
        }
    }
    definition.patches = Patches::Named(placements.into());
    Ok(definition)
}

/// Applies a property of a patch. An unknown one is ignored.
fn parse_orientation(
    property: &str,
    tokens: &mut Tokens,
    orientation: &mut Orientation,
) -> Result<(), Cause> {
    match property {
        "flipx" => orientation.flips_x = true,
        "flipy" => orientation.flips_y = true,
        "rotate" => orientation.quarter_turns = (tokens.number()? / 90.0).rem_euclid(4.0) as u8,
        _ => {}
    }
    Ok(())
}

fn parse_pair(tokens: &mut Tokens) -> Result<[i16; 2], Cause> {
    let x = tokens.number()? as i16;
    let y = tokens.number()? as i16;
    Ok([x, y])
}

fn parse_vector(tokens: &mut Tokens) -> Result<IVec2, Cause> {
    let [x, y] = parse_pair(tokens)?;
    Ok(IVec2::new(x.into(), y.into()))
}
