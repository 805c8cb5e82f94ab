//! The palette, and the pictures of walls, flats, sprites and skies. Only those that the map uses are built.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::Archive;
use super::definitions::{Definition, Definitions, Kind, Patches};
use super::left_out::LeftOut;
use super::lump::{Lump, Namespace, name_from};
use super::patch::{self, Budget, CompositeTexture, Patch};
use crate::load::Error;
use crate::load::bytes::{Cause, Reader};
use crate::load::error::{Warnings, excerpt};
use crate::map::{MapData, TextureId};
use crate::palette::{Palette, SHADES};

/// A picture that has been added to the map.
#[derive(Clone, Copy)]
pub struct Loaded {
    pub id: TextureId,
    /// A sprite's offsets.
    pub offsets: [i16; 2],
    /// Its texels per map unit across, over those down.
    pub aspect: f32,
    /// A side's offsets are divided by this to get map units. `None` if they are in map units already.
    pub panning_scale: Option<Vec2>,
}

pub struct Assets<'a> {
    pub archive: &'a Archive<'a>,
    pub definitions: Definitions<'a>,
    pub palette: Palette,
    pub data: MapData,
    pub loaded: BTreeMap<Kind, BTreeMap<String, Loaded>>,
    pub left_out: LeftOut,
    pub warnings: Warnings,
    /// A cache of decoded patches, by name. One that is missing or damaged is `None`.
    patches: HashMap<String, Option<Rc<Patch>>>,
    budget: Budget,
    map: &'a Lump<'a>,
}

impl<'a> Assets<'a> {
    pub fn new(archive: &'a Archive<'a>, map: &'a Lump<'a>, left_out: LeftOut) -> Result<Self, Error> {
        let lump = |name| {
            archive
                .find(Namespace::General, name)
                .ok_or_else(|| map.error(format!("no WAD has a {name} lump")))
        };
        let (colours, shades, mut warnings) = (lump("PLAYPAL")?, lump("COLORMAP")?, Warnings::default());
        let rows = Reader(shades.bytes()?).records::<256>(SHADES).map_err(|cause| shades.error(cause))?;
        let colours = Reader(colours.bytes()?).records(256).map_err(|cause| colours.error(cause))?;
        let palette = Palette::with_colormap(colours, Box::new(std::array::from_fn(|shade| rows[shade])));
        let (definitions, (data, loaded, patches, budget)) =
            (Definitions::new(archive, &mut warnings)?, Default::default());
        Ok(Self { archive, definitions, palette, data, loaded, left_out, warnings, patches, budget, map })
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.add(self.map.error(warning));
    }

    /// Source ports allow flats on walls and the reverse, a lump outside any markers, and the path of a file.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        let is_flat =
            |lump: &&Lump| lump.bytes().is_ok_and(|bytes| bytes.len() == 4096 || patch::is_image_file(bytes));
        let unmarked =
            || self.archive.find(Namespace::General, name).filter(is_flat).map(Definition::of_lump);
        let defined = |kind| self.definitions.get(kind, name);
        let found =
            defined(kind).or_else(|| defined(Kind::Flat)).or_else(unmarked).or_else(|| defined(Kind::Wall));
        found.or_else(|| self.archive.find(Namespace::Other, name).map(Definition::of_lump))
    }

    /// `-` means no texture.
    pub fn wall(&mut self, name: &str) -> Result<Option<Loaded>, Error> {
        let is_none =
            name.is_empty() || name.starts_with('-') || self.definitions.dummy.as_deref() == Some(name);
        (!is_none).then(|| self.texture(Kind::Wall, name)).transpose()
    }

    /// A picture that is missing or damaged becomes a placeholder.
    pub fn texture(&mut self, kind: Kind, name: &str) -> Result<Loaded, Error> {
        if let Some(loaded) = self.picture(kind, name)? {
            return Ok(loaded);
        } else if self.find(kind, name).is_none() {
            self.warn(format!(
                "the {} {} is missing",
                if kind == Kind::Wall { "texture" } else { "flat" },
                excerpt(name)
            ));
        }
        let image = self.placeholder(IVec2::splat(64)).map_err(|cause| self.map.error(cause))?;
        Ok(self.add(kind, name, &Patch::exact(image), Vec2::ONE, Some(Vec2::ONE)))
    }

    /// `None` if it is missing or damaged.
    pub fn picture(&mut self, kind: Kind, name: &str) -> Result<Option<Loaded>, Error> {
        if let Some(&loaded) = self.loaded.get(&kind).and_then(|own| own.get(name)) {
            return Ok(Some(loaded));
        }
        let Some(definition) = self.find(kind, name) else { return Ok(None) };
        let Some(own) = self.build(name, &definition)? else { return Ok(None) };
        let (scale, larger) = (definition.scale, self.archive.find(Namespace::HighResolution, name));
        let panning_scale = (!definition.has_world_panning).then_some(scale);
        let Some(mut larger) = larger.map_or(Ok(None), |lump| self.decode(lump))? else {
            return Ok(Some(self.add(kind, name, &own, scale, panning_scale)));
        };
        let ratio = larger.image.size.as_vec2() / own.image.size.as_vec2();
        larger.offsets = [0, 1].map(|axis| (f32::from(own.offsets[axis]) * ratio[axis]) as i16);
        Ok(Some(self.add(kind, name, &larger, scale * ratio, panning_scale)))
    }

    fn add(
        &mut self,
        kind: Kind,
        name: &str,
        patch: &Patch,
        scale: Vec2,
        panning_scale: Option<Vec2>,
    ) -> Loaded {
        let id = self.data.add_texture(patch.image.to_texture(), scale.y);
        let loaded = Loaded { id, offsets: patch.offsets, aspect: scale.x / scale.y, panning_scale };
        self.loaded.entry(kind).or_default().insert(name.into(), loaded);
        loaded
    }

    /// Lays a definition's patches over each other.
    fn build(&mut self, name: &str, definition: &Definition) -> Result<Option<Patch>, Error> {
        let (&Definition { lump, size, offsets, .. }, mut layers) = (definition, Vec::new());
        match &definition.patches {
            Patches::None => return self.decode(lump),
            Patches::Numbered { records, names } => {
                for record in *records {
                    let [x, y, index] = [0, 2, 4].map(|at| i16::from_le_bytes([record[at], record[at + 1]]));
                    let name = names
                        .get(usize::from(index as u16))
                        .map_or(format!("numbered {index}"), |name| name_from(name));
                    layers.extend(
                        self.patch(&name, false)?.map(|patch| (patch, IVec2::new(x.into(), y.into()))),
                    );
                }
            }
            Patches::Named(patches) => {
                for (name, at, orientation) in patches.iter() {
                    let Some(patch) = self.patch(name, true)? else { continue };
                    let patch =
                        patch.oriented(*orientation, &mut self.budget).map_err(|cause| lump.error(cause))?;
                    layers.push((Rc::new(patch), *at));
                }
            }
        }
        let image = if layers.is_empty() {
            self.placeholder(size)
        } else {
            CompositeTexture::compose(size, &layers, &mut self.budget)
        };
        let mut patch = self
            .warn_if_damaged(lump, image.map_err(|cause| format!("texture {}: {cause}", excerpt(name))))?
            .map(Patch::exact);
        patch.iter_mut().for_each(|patch| patch.offsets = offsets);
        Ok(patch)
    }

    /// A patch of `TEXTURES` can also be a whole texture of `TEXTURE1`, in which case it `may_be_composite`.
    fn patch(&mut self, name: &str, may_be_composite: bool) -> Result<Option<Rc<Patch>>, Error> {
        use Namespace::{Flats, General, Other, Sprites, Textures};
        if let Some(patch) = self.patches.get(name) {
            return Ok(patch.clone());
        }
        let lump = [General, Sprites, Flats, Textures, Other]
            .into_iter()
            .find_map(|namespace| self.archive.find(namespace, name));
        let is_usable =
            |own: &Definition| may_be_composite && matches!(own.patches, Patches::Numbered { .. });
        let patch = match lump
            .map(Definition::of_lump)
            .or_else(|| self.definitions.get(Kind::Wall, name).filter(is_usable))
        {
            Some(definition) => self.build(name, &definition)?.map(Rc::new),
            None => {
                self.warn(format!("the patch {} is missing or empty", excerpt(name)));
                None
            }
        };
        self.patches.insert(name.into(), patch.clone());
        Ok(patch)
    }

    /// Reads a lump in any picture format. Doom's flats are squares of palette indices, 64 a side, and up to 1,024 in source ports.
    fn decode(&mut self, lump: &Lump) -> Result<Option<Patch>, Error> {
        let bytes = lump.bytes()?;
        let side = (3..=10).map(|bits| 1 << bits).find(|side| side * side == bytes.len());
        let as_flat = |budget: &mut Budget| {
            let side = side.unwrap_or(64);
            let texels = Reader(bytes).take(side * side)?;
            CompositeTexture::from_rows(IVec2::splat(side as i32), |index| Some(texels[index]), budget)
                .map(Patch::exact)
        };
        let picture = match (patch::is_image_file(bytes), lump.namespace, side) {
            (false, Namespace::Flats, _) => as_flat(&mut self.budget),
            (false, _, Some(_)) if !patch::has_valid_header(bytes) => as_flat(&mut self.budget),
            _ => patch::read(bytes, &self.palette, &mut self.budget),
        };
        self.warn_if_damaged(lump, picture)
    }

    /// Turns a damaged picture into a warning, since the map can still be shown. Exceeding the budget is an error.
    fn warn_if_damaged<T>(&mut self, lump: &Lump, picture: Result<T, Cause>) -> Result<Option<T>, Error> {
        match picture.map_err(|cause| lump.error(cause)) {
            Err(error) if self.budget.is_spent() => Err(error),
            picture => Ok(picture.map_err(|error| self.warnings.add(error)).ok()),
        }
    }

    /// A grey checkerboard for missing textures. It shows a room's shape and is clearly not a real texture.
    fn placeholder(&mut self, size: IVec2) -> Result<CompositeTexture, Cause> {
        let (greys, width) = ([[96; 3], [140; 3]].map(|grey| self.palette.nearest(grey)), size.x as usize);
        let texel = |index: usize| Some(greys[(index % width / 16 + index / width / 16) % 2]);
        CompositeTexture::from_rows(size, texel, &mut self.budget)
    }
}
