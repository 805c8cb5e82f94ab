//! What each name of a texture, a flat or a sprite stands for: a lump, or an entry of `TEXTURE1`, `TEXTURE2` or `TEXTURES`.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::{Archive, Package};
use super::left_out::LeftOut;
use super::level::valid_scale;
use super::lump::{Lump, NAME_LENGTH, Namespace, name_from};
use super::patch::Orientation;
use super::statements::StatementReader;
use super::textures_text::TexturesText;
use crate::load::Error;
use crate::load::bytes::{Cause, Reader};
use crate::load::error::Warnings;

/// What a picture is used for. Each kind has its own names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Wall,
    /// A copy of a wall's texture, with its rows in reverse. It has the names of [`Self::Wall`].
    UpsideDown,
    Flat,
    Sprite,
    /// A picture that is meant for the screen. Other pictures can be made of it.
    Graphic,
}

impl Kind {
    /// The kinds that a map's walls, flats and skies show.
    pub const SURFACES: [Self; 3] = [Self::Wall, Self::UpsideDown, Self::Flat];

    /// A flat for a wall, and a wall for a flat.
    pub fn other_surface(self) -> Self {
        if self == Self::Flat { Self::Wall } else { Self::Flat }
    }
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
    /// The number of texels per map unit, across and down. A negative one flips the picture.
    pub scale: Vec2,
    /// Whether a side's offsets are in map units. Otherwise they are in texels.
    pub has_world_panning: bool,
    /// Whether the name stands for no texture, as `-` does.
    pub is_null: bool,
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
            is_null: false,
        }
    }

    /// Whether both stand for one entry of `TEXTURES`.
    pub fn is_entry(&self, other: &Self) -> bool {
        match (&self.patches, &other.patches) {
            (Patches::Named(patches), Patches::Named(other_patches)) => Rc::ptr_eq(patches, other_patches),
            _ => false,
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
    /// Whether `position` is the place of the origin that the patch has as a sprite, and not of its corner.
    pub uses_offsets: bool,
    /// The properties that would change the patch's colours, but are not applied.
    pub left_out: Vec<&'static str>,
}

impl PatchPlacement {
    pub fn new(name: String, position: IVec2) -> Self {
        Self {
            name,
            position,
            orientation: Orientation::default(),
            uses_offsets: false,
            left_out: Vec::new(),
        }
    }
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
    PatchPlacement::new(name, IVec2::new(x.into(), y.into()))
}

#[derive(Clone)]
pub struct NamedDefinition<'a> {
    pub name: String,
    pub definition: Definition<'a>,
}

#[derive(Default)]
pub struct Definitions<'a> {
    /// The definitions of each name. The last one overrides the others.
    by_name: HashMap<(Kind, String), Vec<Definition<'a>>>,
    /// The names that each lump or package defines, in order. Animations follow that order.
    pub lists: Vec<(Kind, Vec<String>)>,
    /// The first name of the last `TEXTURE1`. Doom treats texture 0 as no texture.
    dummy: Option<String>,
    /// The names that some entry of `TEXTURES` declares to be no texture.
    null_names: HashSet<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(
        archive: &Archive<'a>,
        left_out: &mut LeftOut,
        warnings: &mut Warnings,
    ) -> Result<Self, Error> {
        let mut definitions = Self::default();
        let mut reader = StatementReader::new(archive);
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
                let mut text = TexturesText::default();
                reader.read(lump, &mut text, warnings);
                definitions.add_textures_text(&text, left_out);
            }
        }
        Ok(definitions)
    }

    pub fn get(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.versions(kind, name).next().cloned()
    }

    /// All the definitions of a name, from the latest.
    pub fn versions(&self, kind: Kind, name: &str) -> std::iter::Rev<std::slice::Iter<'_, Definition<'a>>> {
        let kind = if kind == Kind::UpsideDown { Kind::Wall } else { kind };
        let versions = self.by_name.get(&(kind, name.into())).map_or(&[][..], Vec::as_slice);
        versions.iter().rev()
    }

    /// Whether a wall texture of this name stands for no texture.
    pub fn is_null(&self, name: &str) -> bool {
        self.dummy.as_deref() == Some(name) || self.null_names.contains(name)
    }

    /// Adds a list of definitions. Each overrides any earlier one of its name.
    fn add(&mut self, kind: Kind, entries: Vec<NamedDefinition<'a>>) {
        self.add_list_of_names(kind, &entries);
        for entry in entries {
            self.insert(kind, entry);
        }
    }

    fn insert(&mut self, kind: Kind, entry: NamedDefinition<'a>) {
        let versions = self.by_name.entry((kind, entry.name)).or_insert_with(|| Vec::with_capacity(1));
        versions.push(entry.definition);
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
            self.insert(Kind::Wall, entry);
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

    fn add_textures_text(&mut self, text: &TexturesText<'a>, left_out: &mut LeftOut) {
        for kind in [Kind::Wall, Kind::Flat, Kind::Sprite, Kind::Graphic] {
            let of_kind = text.entries.iter().filter(|text_entry| text_entry.kinds.contains(&kind));
            self.add(kind, of_kind.map(|text_entry| text_entry.entry.clone()).collect());
        }
        for text_entry in &text.entries {
            if text_entry.entry.definition.is_null {
                self.null_names.insert(text_entry.entry.name.clone());
            }
        }
        for keyword in &text.left_out {
            left_out.add("TEXTURES entries", keyword);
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
        patches: Patches::Numbered { records, names },
        size: IVec2::new(width.into(), height.into()),
        scale: scale.into(),
        has_world_panning: flags & WORLD_PANNING != 0,
        ..Definition::of_lump(lump)
    };
    Ok(NamedDefinition { name, definition })
}
