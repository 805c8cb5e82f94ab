//! The palette, wall textures, flats and sky. Only the textures that the map uses are built.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::IVec2;

use super::archive::{Archive, Lump, Name, Namespace};
use super::patch::{self, Budget, CompositeTexture, Patch};
use crate::load::Error;
use crate::load::bytes::{Cause, Reader};
use crate::load::error::Warnings;
use crate::map::{FlatTexture, MapData, Sky, TextureId};
use crate::palette::{Palette, SHADES};

/// A wall texture's entry in TEXTURE1 or TEXTURE2: a size, and patches to lay over each other.
#[derive(Clone, Copy)]
struct TextureDef<'a> {
    lump: Lump<'a>,
    size: IVec2,
    /// Each record starts with the patch's x and y in texels, and its index in `names`.
    patches: &'a [[u8; 10]],
    names: &'a [[u8; 8]],
}

/// Wall textures and flats have separate namespaces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextureKind {
    Wall,
    Flat,
}

pub struct Assets<'a> {
    pub archive: &'a Archive<'a>,
    pub palette: Palette,
    pub data: MapData,
    pub loaded: BTreeMap<(TextureKind, Name), TextureId>,
    /// Each TEXTURE lump's names, in the order that animations follow.
    pub wall_lists: Vec<Vec<Name>>,
    definitions: HashMap<Name, TextureDef<'a>>,
    /// A cache of decoded patches. A damaged patch is `None`.
    patches: HashMap<(Namespace, Name), Option<Rc<Patch>>>,
    budget: Budget,
    map: Lump<'a>,
    warnings: &'a mut Warnings,
}

impl<'a> Assets<'a> {
    pub fn new(archive: &'a Archive<'a>, map: Lump<'a>, warnings: &'a mut Warnings) -> Result<Self, Error> {
        let lump = |name| {
            let found = archive.find(Namespace::General, Name::new(name));
            found.ok_or_else(|| Error::new(archive.lumps[0].path, format!("has no {name} lump")))
        };
        let (colours, shades) = (lump("PLAYPAL")?, lump("COLORMAP")?);
        let rows = Reader(shades.bytes).records::<256>(SHADES).map_err(|cause| shades.error(cause))?;
        let colours = Reader(colours.bytes).records(256).map_err(|cause| colours.error(cause))?;
        let mut assets = Self {
            archive,
            palette: Palette::with_colormap(colours, Box::new(std::array::from_fn(|shade| rows[shade]))),
            data: MapData::default(),
            loaded: BTreeMap::new(),
            wall_lists: Vec::new(),
            definitions: HashMap::new(),
            patches: HashMap::new(),
            budget: Budget::default(),
            map,
            warnings,
        };
        // Texture definitions index their own WAD's PNAMES, or that of the latest earlier WAD if it has none.
        let mut names: &[[u8; 8]] = &[];
        for wad in archive.lumps.chunk_by(|a, b| a.path == b.path) {
            let own = |name| wad.iter().rfind(|lump| lump.name.is(name) && !lump.bytes.is_empty());
            if let Some(lump) = own("PNAMES") {
                let mut list = Reader(lump.bytes);
                names =
                    list.size().and_then(|count| list.records(count)).map_err(|cause| lump.error(cause))?;
            }
            for lump in [own("TEXTURE2"), own("TEXTURE1")].into_iter().flatten() {
                assets.add_definitions(*lump, names).map_err(|cause| lump.error(cause))?;
            }
        }
        Ok(assets)
    }

    fn add_definitions(&mut self, lump: Lump<'a>, names: &'a [[u8; 8]]) -> Result<(), Cause> {
        let (mut starts, mut list) = (Reader(lump.bytes), Vec::new());
        for _ in 0..starts.size()? {
            let mut entry = Reader(lump.bytes).at(starts.size()?)?;
            let (name, _flags) = (Name::new(entry.array::<8>()?), entry.i32()?);
            let size = IVec2::new(entry.i16()?.into(), entry.i16()?.into());
            let (_unused, count) = (entry.i32()?, entry.i16()?.max(0) as usize);
            list.push((name, TextureDef { lump, size, patches: entry.records(count)?, names }));
        }
        // If a name appears twice in one lump, the first definition wins.
        self.definitions.extend(list.iter().rev().copied());
        self.wall_lists.push(list.into_iter().map(|entry| entry.0).collect());
        Ok(())
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.add(self.map.error(warning));
    }

    pub fn has_wall(&self, name: Name) -> bool {
        self.definitions.contains_key(&name)
    }

    /// `-` means no texture. So does the dummy first entry of the list, because Doom treats texture 0 as none.
    pub fn wall(&mut self, name: Name) -> Result<Option<TextureId>, Error> {
        let is_first = self.wall_lists.last().and_then(|list| list.first()) == Some(&name);
        let is_none = matches!(name.letters(), [] | [b'-', ..]) || (is_first && name.0.starts_with(b"AA"));
        (!is_none).then(|| self.texture(TextureKind::Wall, name)).transpose()
    }

    pub fn flat_texture(&mut self, name: Name) -> Result<FlatTexture, Error> {
        if !name.is("F_SKY1") && !name.is("F_SKY") {
            return self.texture(TextureKind::Flat, name).map(FlatTexture::Flat);
        }
        if self.data.sky.is_none() {
            let number = match *self.map.name.letters() {
                [b'E', episode, b'M', ..] => episode,
                [b'M', b'A', b'P', tens, units] => {
                    b'1' + u8::from([tens, units] >= *b"12") + u8::from([tens, units] >= *b"21")
                }
                _ => b'1',
            };
            let name = Some(Name::new([b'S', b'K', b'Y', number])).filter(|&name| self.has_wall(name));
            let id = self.texture(TextureKind::Wall, name.unwrap_or(Name::new("SKY1")))?;
            self.data.sky = Some(Sky::of_doom(id));
        }
        Ok(FlatTexture::Sky)
    }

    /// Source ports allow flats on walls and the reverse, so a name is looked up in both namespaces.
    pub fn texture(&mut self, kind: TextureKind, name: Name) -> Result<TextureId, Error> {
        if let Some(&id) = self.loaded.get(&(kind, name)) {
            return Ok(id);
        }
        let looks_like_flat = |lump: &Lump| lump.bytes.len() == 4096 || patch::is_png(lump.bytes);
        let unmarked = self.archive.find(Namespace::General, name).filter(looks_like_flat);
        let flat = self.archive.find(Namespace::Flats, name).or(unmarked);
        let image = match (self.definitions.get(&name).copied(), flat) {
            (Some(definition), flat) if kind == TextureKind::Wall || flat.is_none() => {
                let patches = self.patches_of(definition)?;
                let image = if patches.is_empty() {
                    self.placeholder(definition.size)
                } else {
                    CompositeTexture::compose(definition.size, &patches, &mut self.budget)
                };
                let image = image.map_err(|cause| format!("texture {name}: {cause}"));
                self.warn_if_damaged(definition.lump, image)?
            }
            (_, Some(lump)) => {
                let image = self.flat(lump);
                self.warn_if_damaged(lump, image)?
            }
            (_, None) => {
                let noun = if kind == TextureKind::Wall { "texture" } else { "flat" };
                self.warn(format!("the {noun} {name} is missing"));
                None
            }
        };
        let image = image.map_or_else(|| self.placeholder(IVec2::splat(64)), Ok);
        let texture = image.map_err(|cause| self.map.error(cause))?.to_texture();
        Ok(*self.loaded.entry((kind, name)).or_insert(self.data.add_texture(texture, 1.0)))
    }

    /// Turns a damaged picture into a warning, since the map can still be shown. Exceeding the budget is an error.
    fn warn_if_damaged<T>(&mut self, lump: Lump, picture: Result<T, Cause>) -> Result<Option<T>, Error> {
        match picture.map_err(|cause| lump.error(cause)) {
            Err(error) if self.budget.is_spent() => Err(error),
            picture => Ok(picture.map_err(|error| self.warnings.add(error)).ok()),
        }
    }

    /// Reads a flat: a row-major square of palette indices, 64 a side in Doom and up to 1,024 in source ports.
    fn flat(&mut self, lump: Lump) -> Result<CompositeTexture, Cause> {
        if patch::is_png(lump.bytes) {
            return Ok(patch::read(lump.bytes, &self.palette, &mut self.budget)?.image);
        }
        let side = (3..=10).map(|bits| 1 << bits).find(|side| side * side == lump.bytes.len()).unwrap_or(64);
        let texels = Reader(lump.bytes).take(side * side)?;
        CompositeTexture::from_rows(IVec2::splat(side as i32), |index| Some(texels[index]), &mut self.budget)
    }

    /// The patches of a texture that can be read, each with the position of its top left corner.
    fn patches_of(&mut self, definition: TextureDef) -> Result<Vec<(Rc<Patch>, IVec2)>, Error> {
        let mut patches = Vec::new();
        for entry in definition.patches {
            let [x, y, index] = [0, 2, 4].map(|at| i16::from_le_bytes([entry[at], entry[at + 1]]));
            let name = definition.names.get(usize::from(index as u16)).map(Name::new);
            let namespaces = [Namespace::General, Namespace::Sprites, Namespace::Flats];
            let find = |name| namespaces.into_iter().find_map(|namespace| self.archive.find(namespace, name));
            if let Some(lump) = name.and_then(find) {
                patches.extend(self.patch(lump)?.map(|patch| (patch, IVec2::new(x.into(), y.into()))));
            } else {
                let name = name.map_or(format!("numbered {index}"), |name| name.to_string());
                self.warn(format!("the patch {name} is missing or empty"));
            }
        }
        Ok(patches)
    }

    /// `None` if the lump is damaged.
    pub fn patch(&mut self, lump: Lump) -> Result<Option<Rc<Patch>>, Error> {
        if let Some(patch) = self.patches.get(&(lump.namespace, lump.name)) {
            return Ok(patch.clone());
        }
        let patch = patch::read(lump.bytes, &self.palette, &mut self.budget);
        let patch = self.warn_if_damaged(lump, patch)?.map(Rc::new);
        Ok(self.patches.entry((lump.namespace, lump.name)).or_insert(patch).clone())
    }

    /// A grey checkerboard for missing textures. It shows a room's shape and is clearly not a real texture.
    fn placeholder(&mut self, size: IVec2) -> Result<CompositeTexture, Cause> {
        let (greys, width) = ([[96; 3], [140; 3]].map(|grey| self.palette.nearest(grey)), size.x as usize);
        let texel = |index: usize| Some(greys[(index % width / 16 + index / width / 16) % 2]);
        CompositeTexture::from_rows(size, texel, &mut self.budget)
    }
}
