//! The palette, and the pictures of walls, flats, sprites and skies. Only those that the map uses are built.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::Archive;
use super::definitions::{Definition, Definitions, Kind, Patches};
use super::left_out::LeftOut;
use super::lump::{Lump, Namespace};
use super::patch::{self, Budget, CompositeTexture, FLAT_SIDE, Patch, PatchLayer, PictureFormat};
use crate::load::Error;
use crate::load::bytes::{Cause, Reader};
use crate::load::error::{Warnings, excerpt};
use crate::map::{MapData, TextureIndex};
use crate::palette::{Palette, SHADES};

/// A picture that has been added to the map.
#[derive(Clone, Copy)]
pub struct Loaded {
    pub id: TextureIndex,
    /// The offsets of a sprite.
    pub offsets: [i16; 2],
    /// The picture's texels per map unit across, divided by its texels per map unit down.
    pub aspect: f32,
    /// A side's offsets are divided by this to get map units. `None` if they are in map units already.
    pub panning_scale: Option<Vec2>,
}

pub struct Assets<'a> {
    pub archive: &'a Archive<'a>,
    pub definitions: Definitions<'a>,
    pub palette: Palette,
    /// The map that is being built.
    pub data: MapData,
    /// The pictures that have been added to the map, by kind and name.
    pub loaded: BTreeMap<Kind, BTreeMap<String, Loaded>>,
    pub left_out: LeftOut,
    pub warnings: Warnings,
    /// A cache of decoded patches, by name. A patch that is missing or damaged is `None`.
    patches: HashMap<String, Option<Rc<Patch>>>,
    budget: Budget,
    /// The marker lump of the map, which messages name.
    map: &'a Lump<'a>,
}

impl<'a> Assets<'a> {
    pub fn new(archive: &'a Archive<'a>, map: &'a Lump<'a>, left_out: LeftOut) -> Result<Self, Error> {
        let mut warnings = Warnings::default();
        for error in archive.skipped() {
            warnings.add(error);
        }
        let palette = read_palette(archive, map)?;
        let definitions = Definitions::new(archive, &mut warnings)?;
        Ok(Self {
            archive,
            definitions,
            palette,
            data: MapData::default(),
            loaded: BTreeMap::new(),
            left_out,
            warnings,
            patches: HashMap::new(),
            budget: Budget::new(),
            map,
        })
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.add(self.map.error(warning));
    }

    /// Finds what a name stands for. Source ports allow flats on walls and the reverse, a lump outside any markers,
    /// and the path of a file.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.definitions
            .get(kind, name)
            .or_else(|| self.definitions.get(Kind::Flat, name))
            .or_else(|| self.find_unmarked_flat(name).map(Definition::of_lump))
            .or_else(|| self.definitions.get(Kind::Wall, name))
            .or_else(|| self.archive.find(Namespace::Other, name).map(Definition::of_lump))
    }

    /// A lump outside any markers that can serve as a flat.
    fn find_unmarked_flat(&self, name: &str) -> Option<&'a Lump<'a>> {
        let lump = self.archive.find(Namespace::General, name)?;
        let bytes = lump.bytes().ok()?;
        let is_flat = bytes.len() == FLAT_SIDE * FLAT_SIDE || patch::is_image_file(bytes);
        if is_flat { Some(lump) } else { None }
    }

    fn find_patch_lump(&self, name: &str) -> Option<&'a Lump<'a>> {
        use Namespace::{Flats, General, Other, Sprites, Textures};
        let namespaces = [General, Sprites, Flats, Textures, Other];
        namespaces.into_iter().find_map(|namespace| self.archive.find(namespace, name))
    }

    /// Fails if the headers of these pictures show that they are past the limit on texels. No picture is built.
    pub fn check_texel_count<'n>(
        &self,
        pictures: impl Iterator<Item = (Kind, &'n str)>,
    ) -> Result<(), Error> {
        let mut budget = Budget::new();
        let mut patch_sizes = HashMap::new();
        for (kind, name) in pictures {
            let Some(definition) = self.find(kind, name) else { continue };
            let mut texels = self.texels_to_build(&definition, &mut patch_sizes);
            if let Some(lump) = self.archive.find(Namespace::HighResolution, name) {
                texels += area(stated_size(lump));
            }
            budget.spend(texels.try_into().unwrap_or(usize::MAX)).map_err(|cause| self.map.error(cause))?;
        }
        Ok(())
    }

    /// The least number of texels that [`Self::build`] processes. `patch_sizes` has the patches that are counted already.
    fn texels_to_build(&self, definition: &Definition, patch_sizes: &mut HashMap<String, IVec2>) -> u64 {
        if matches!(definition.patches, Patches::None) {
            return area(stated_size(definition.lump));
        }
        let size = size_if_valid(definition.size);
        let mut texels = area(size);
        for placement in definition.patches.placements().iter() {
            // A patch is decoded once.
            let patch_size = *patch_sizes.entry(placement.name.clone()).or_insert_with(|| {
                let patch_size = self.find_patch_lump(&placement.name).map_or(IVec2::ZERO, stated_size);
                texels += area(patch_size);
                patch_size
            });
            // Each use of a patch in `TEXTURES` copies it. Then the columns that are inside the texture are pasted.
            if matches!(definition.patches, Patches::Named(_)) {
                texels += area(patch_size);
            }
            let pasted_size = placement.orientation.turned_size(patch_size);
            let columns = patch::covered_columns(placement.position.x, pasted_size.x, size.x);
            texels += columns.len() as u64 * pasted_size.y as u64;
        }
        texels
    }

    /// Whether a side's texture has a name that means no texture, such as `-`.
    pub fn is_no_texture(&self, name: &str) -> bool {
        name.is_empty() || name.starts_with('-') || self.definitions.dummy.as_deref() == Some(name)
    }

    /// Adds a picture to the map, once. One that is missing or damaged becomes a placeholder.
    pub fn texture(&mut self, kind: Kind, name: &str) -> Result<Loaded, Error> {
        const PLACEHOLDER_SIZE: IVec2 = IVec2::splat(64);

        if let Some(loaded) = self.picture(kind, name)? {
            return Ok(loaded);
        }
        if self.find(kind, name).is_none() {
            let noun = if kind == Kind::Wall { "texture" } else { "flat" };
            self.warn(format!("the {noun} {} is missing", excerpt(name)));
        }
        let image = self.placeholder(PLACEHOLDER_SIZE).map_err(|cause| self.map.error(cause))?;
        Ok(self.add(kind, name, &Patch::exact(image), Vec2::ONE, Some(Vec2::ONE)))
    }

    /// Adds a picture to the map, once. `None` if it is missing or damaged.
    pub fn picture(&mut self, kind: Kind, name: &str) -> Result<Option<Loaded>, Error> {
        if let Some(&loaded) = self.loaded.get(&kind).and_then(|by_name| by_name.get(name)) {
            return Ok(Some(loaded));
        }
        let Some(definition) = self.find(kind, name) else { return Ok(None) };
        let Some(mut picture) = self.build(name, &definition)? else { return Ok(None) };
        let mut scale = definition.scale;
        let panning_scale = if definition.has_world_panning { None } else { Some(scale) };

        // A picture of higher resolution takes the place of the first, and covers as much of the world.
        if let Some(lump) = self.archive.find(Namespace::HighResolution, name)
            && let Some(mut larger) = self.decode(lump)?
        {
            let ratio = larger.image.size.as_vec2() / picture.image.size.as_vec2();
            let [left, top] = picture.offsets.map(f32::from);
            larger.offsets = [(left * ratio.x) as i16, (top * ratio.y) as i16];
            picture = larger;
            scale *= ratio;
        }
        Ok(Some(self.add(kind, name, &picture, scale, panning_scale)))
    }

    fn add(
        &mut self,
        kind: Kind,
        name: &str,
        picture: &Patch,
        scale: Vec2,
        panning_scale: Option<Vec2>,
    ) -> Loaded {
        let id = self.data.add_texture(picture.image.to_texture(), scale.y);
        let loaded = Loaded { id, offsets: picture.offsets, aspect: scale.x / scale.y, panning_scale };
        self.loaded.entry(kind).or_default().insert(name.into(), loaded);
        loaded
    }

    /// Makes the picture that a definition describes. `None` if it is damaged.
    fn build(&mut self, name: &str, definition: &Definition) -> Result<Option<Patch>, Error> {
        if matches!(definition.patches, Patches::None) {
            return self.decode(definition.lump);
        }
        let layers = self.layers(definition)?;
        let image = if layers.is_empty() {
            self.placeholder(definition.size)
        } else {
            CompositeTexture::compose(definition.size, &layers, &mut self.budget)
        };
        match image {
            Ok(image) => {
                let mut picture = Patch::exact(image);
                picture.offsets = definition.offsets;
                Ok(Some(picture))
            }
            Err(cause) => {
                let error = definition.lump.error(format!("texture {}: {cause}", excerpt(name)));
                self.leave_out_picture(error)
            }
        }
    }

    /// The patches of a composite texture, without those that are missing or damaged.
    fn layers(&mut self, definition: &Definition) -> Result<Vec<PatchLayer>, Error> {
        let is_from_text = matches!(definition.patches, Patches::Named(_));
        let mut layers = Vec::new();
        for placement in definition.patches.placements().iter() {
            let Some(mut patch) = self.patch(&placement.name, is_from_text)? else { continue };
            if is_from_text {
                let oriented = patch.oriented(placement.orientation, &mut self.budget);
                patch = Rc::new(oriented.map_err(|cause| definition.lump.error(cause))?);
            }
            layers.push(PatchLayer { patch, position: placement.position });
        }
        Ok(layers)
    }

    /// Builds a patch, once. A patch of `TEXTURES` can also be a whole texture of `TEXTURE1`, so it `may_be_composite`.
    fn patch(&mut self, name: &str, may_be_composite: bool) -> Result<Option<Rc<Patch>>, Error> {
        if let Some(patch) = self.patches.get(name) {
            return Ok(patch.clone());
        }
        let mut definition = self.find_patch_lump(name).map(Definition::of_lump);
        if definition.is_none() && may_be_composite {
            let texture = self.definitions.get(Kind::Wall, name);
            definition = texture.filter(|texture| matches!(texture.patches, Patches::Numbered { .. }));
        }
        let patch = match definition {
            Some(definition) => self.build(name, &definition)?.map(Rc::new),
            None => {
                self.warn(format!("the patch {} is missing or empty", excerpt(name)));
                None
            }
        };
        self.patches.insert(name.into(), patch.clone());
        Ok(patch)
    }

    /// Reads a lump in any picture format. `None` if it is damaged.
    fn decode(&mut self, lump: &Lump) -> Result<Option<Patch>, Error> {
        let bytes = match lump.bytes() {
            Ok(bytes) => bytes,
            Err(error) if lump.allowance.is_exceeded() => return Err(error),
            Err(error) => return self.leave_out_picture(error),
        };
        match PictureFormat::of(bytes, lump.namespace).read(bytes, &self.palette, &mut self.budget) {
            Ok(picture) => Ok(Some(picture)),
            Err(cause) => self.leave_out_picture(lump.error(cause)),
        }
    }

    /// A damaged picture is only a warning, since the map can still be shown. To exceed the budget is an error.
    fn leave_out_picture(&mut self, error: Error) -> Result<Option<Patch>, Error> {
        if self.budget.is_exceeded() {
            return Err(error);
        }
        self.warnings.add(error);
        Ok(None)
    }

    /// A grey checkerboard for missing textures. It shows a sector's shape and is clearly not a real texture.
    fn placeholder(&mut self, size: IVec2) -> Result<CompositeTexture, Cause> {
        const SQUARE_SIDE: usize = 16;

        let dark = self.palette.nearest([96; 3]);
        let light = self.palette.nearest([140; 3]);
        let texel_at = |x: usize, y: usize| {
            let is_dark = (x / SQUARE_SIDE + y / SQUARE_SIDE).is_multiple_of(2);
            Some(if is_dark { dark } else { light })
        };
        CompositeTexture::from_fn(size, texel_at, &mut self.budget)
    }
}

/// `PLAYPAL` starts with 256 colours. `COLORMAP` starts with a row of 256 palette indices for each shade.
fn read_palette(archive: &Archive, map: &Lump) -> Result<Palette, Error> {
    let find = |name| {
        let lump = archive.find(Namespace::General, name);
        lump.ok_or_else(|| map.error(format!("no WAD has a {name} lump")))
    };
    let playpal = find("PLAYPAL")?;
    let colormap = find("COLORMAP")?;

    let rows = Reader(colormap.bytes()?).records::<256>(SHADES).map_err(|cause| colormap.error(cause))?;
    let colours = Reader(playpal.bytes()?).records(256).map_err(|cause| playpal.error(cause))?;
    Ok(Palette::with_colormap(colours, Box::new(std::array::from_fn(|shade| rows[shade]))))
}

/// The size that the header of a picture's lump states. It is zero if the picture will be left out.
fn stated_size(lump: &Lump) -> IVec2 {
    let Ok(bytes) = lump.bytes() else { return IVec2::ZERO };
    let size = PictureFormat::of(bytes, lump.namespace).stated_size(bytes);
    size.map_or(IVec2::ZERO, size_if_valid)
}

/// The same size, or zero if no picture may have it.
fn size_if_valid(size: IVec2) -> IVec2 {
    if patch::texel_count(size).is_ok() { size } else { IVec2::ZERO }
}

fn area(size: IVec2) -> u64 {
    size.element_product() as u64
}
