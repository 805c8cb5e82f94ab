//! Making the picture that a definition describes, from one lump or from patches, within the limit on texels.

use std::collections::HashMap;
use std::rc::Rc;

use glam::IVec2;

use super::Assets;
use crate::load::Error;
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::wad::definitions::{Definition, Kind, Patches};
use crate::load::wad::lump::{Lump, Namespace};
use crate::load::wad::patch::{self, Budget, CompositeTexture, Patch, PatchLayer, PictureFormat, TexelWork};

/// The limit on textures that are patches of one another in a chain.
const MAX_NESTING: usize = 32;

/// The name of a patch, and how many later definitions of that name were passed over to find it.
pub type PatchKey = (String, usize);

impl<'a> Assets<'a> {
    /// Makes the picture that a definition describes. `None` if it is damaged.
    pub(super) fn build(&mut self, name: &str, definition: &Definition<'a>) -> Result<Option<Patch>, Error> {
        if matches!(definition.patches, Patches::None) {
            return self.decode(definition.lump);
        }
        let error = |cause: &str| definition.lump.error(format!("texture {}: {cause}", excerpt(name)));
        if self.being_built.len() == MAX_NESTING {
            return self.leave_out_picture(error("it is nested past the limit of 32 textures deep"));
        }
        self.being_built.push(definition.clone());
        let layers = self.layers(definition)?;
        self.being_built.pop();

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
            Err(cause) => self.leave_out_picture(error(&cause)),
        }
    }

    /// The patches of a composite texture, without those that are missing or damaged.
    fn layers(&mut self, definition: &Definition) -> Result<Vec<PatchLayer>, Error> {
        let is_from_text = matches!(definition.patches, Patches::Named(_));
        let mut layers = Vec::new();
        for placement in definition.patches.placements().iter() {
            let Some(mut patch) = self.patch(&placement.name, is_from_text)? else { continue };
            let mut position = placement.position;
            if placement.uses_offsets {
                position -= IVec2::from(patch.offsets.map(i32::from));
            }
            if !placement.orientation.is_upright() {
                let oriented = patch.oriented(placement.orientation, &mut self.budget);
                patch = Rc::new(oriented.map_err(|cause| definition.lump.error(cause))?);
            }
            for property in &placement.left_out {
                self.left_out.add("patch properties", property);
            }
            layers.push(PatchLayer { patch, position, is_exact: is_from_text });
        }
        Ok(layers)
    }

    /// Builds a patch, once. A patch of `TEXTURES` can also be a whole texture, so it `may_be_composite`.
    fn patch(&mut self, name: &str, may_be_composite: bool) -> Result<Option<Rc<Patch>>, Error> {
        let Some((passed_over, definition)) = self.find_patch(name, may_be_composite) else {
            self.warn(format!("the patch {} is missing or empty", excerpt(name)));
            return Ok(None);
        };
        let key = (name.to_owned(), passed_over);
        if let Some(patch) = self.patches.get(&key) {
            return Ok(patch.clone());
        }
        let patch = self.build(name, &definition)?.map(Rc::new);
        self.patches.insert(key, patch.clone());
        Ok(patch)
    }

    /// What the name of a patch stands for, and how many later definitions were passed over. A texture is never a patch
    /// of itself: its own name stands for the texture that it overrides.
    fn find_patch(&self, name: &str, may_be_composite: bool) -> Option<(usize, Definition<'a>)> {
        use Namespace::{Flats, General, Other, Sprites, Textures};

        let namespaces = [General, Sprites, Flats, Textures, Other];
        if let Some(lump) = namespaces.into_iter().find_map(|namespace| self.archive.find(namespace, name)) {
            return Some((0, Definition::of_lump(lump)));
        }
        if !may_be_composite {
            return None;
        }
        let kinds = [Kind::Wall, Kind::Flat, Kind::Graphic, Kind::Sprite];
        let versions = kinds.into_iter().flat_map(|kind| self.definitions.versions(kind, name));
        let is_being_built =
            |version: &Definition| self.being_built.iter().any(|other| other.is_entry(version));
        versions.cloned().enumerate().find(|(_, version)| !is_being_built(version))
    }

    /// Reads a lump in any picture format. `None` if it is damaged.
    pub(super) fn decode(&mut self, lump: &Lump) -> Result<Option<Patch>, Error> {
        let bytes = match lump.bytes() {
            Ok(bytes) => bytes,
            Err(error) if lump.allowance.is_exceeded() => return Err(error),
            Err(error) => return self.leave_out_picture(error),
        };
        let format = PictureFormat::of(lump, bytes);
        match format.read(bytes, &self.palette, &mut self.nearest_colours, &mut self.budget) {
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
    pub(super) fn placeholder(&mut self, size: IVec2) -> Result<CompositeTexture, Cause> {
        const SQUARE_SIDE: usize = 16;

        let dark = self.palette.nearest([96; 3]);
        let light = self.palette.nearest([140; 3]);
        let texel_at = |x: usize, y: usize| {
            let is_dark = (x / SQUARE_SIDE + y / SQUARE_SIDE).is_multiple_of(2);
            Some(if is_dark { dark } else { light })
        };
        CompositeTexture::from_fn(size, texel_at, TexelWork::Composing, &mut self.budget)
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
            let larger_size =
                self.archive.find(Namespace::HighResolution, name).map_or(IVec2::ZERO, stated_size);
            let error = |cause| self.map.error(cause);
            budget.spend(TexelWork::Decoding, area(larger_size)).map_err(error)?;
            self.count_texels(&definition, &mut patch_sizes, &mut budget).map_err(error)?;
        }
        Ok(())
    }

    /// Spends the least that [`Self::build`] would. `patch_sizes` has the patches that are counted already.
    fn count_texels(
        &self,
        definition: &Definition,
        patch_sizes: &mut HashMap<String, IVec2>,
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let size = count_own_texels(definition, budget)?;
        let is_from_text = matches!(definition.patches, Patches::Named(_));
        for placement in definition.patches.placements().iter() {
            if !patch_sizes.contains_key(&placement.name) {
                let patch_size = match self.find_patch(&placement.name, is_from_text) {
                    Some((_, patch)) if matches!(patch.patches, Patches::None) => {
                        count_own_texels(&patch, budget)?
                    }
                    _ => IVec2::ZERO,
                };
                patch_sizes.insert(placement.name.clone(), patch_size);
            }
            let pasted_size = placement.orientation.turned_size(patch_sizes[&placement.name]);
            if !placement.orientation.is_upright() {
                budget.spend(TexelWork::Turning, area(pasted_size))?;
            }
            let columns = patch::covered_columns(placement.position.x, pasted_size.x, size.x);
            budget.spend(TexelWork::Pasting, columns.len() * pasted_size.y as usize)?;
        }
        Ok(())
    }
}

/// Spends the texels of a picture, apart from those of its patches, and returns its size.
fn count_own_texels(definition: &Definition, budget: &mut Budget) -> Result<IVec2, Cause> {
    let (work, size) = match definition.patches {
        Patches::None => (TexelWork::Decoding, stated_size(definition.lump)),
        _ => (TexelWork::Composing, size_if_valid(definition.size)),
    };
    budget.spend(work, area(size))?;
    Ok(size)
}

/// The size that the header of a picture's lump states. It is zero if the picture will be left out.
fn stated_size(lump: &Lump) -> IVec2 {
    let Ok(bytes) = lump.bytes() else { return IVec2::ZERO };
    let size = PictureFormat::of(lump, bytes).stated_size(bytes);
    size.map_or(IVec2::ZERO, size_if_valid)
}

/// The same size, or zero if no picture may have it.
fn size_if_valid(size: IVec2) -> IVec2 {
    if patch::texel_count(size).is_ok() { size } else { IVec2::ZERO }
}

fn area(size: IVec2) -> usize {
    size.element_product() as usize
}
