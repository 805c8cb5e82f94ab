//! The palette, and the pictures of walls, flats, sprites and skies. Only those that the map uses are built.

mod composite;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::{IVec2, Vec2};

use super::archive::Archive;
use super::definitions::{Definition, Definitions, Kind, Patches};
use super::gl_defs::{self, Skybox};
use super::left_out::LeftOut;
use super::lump::{Lump, Namespace};
use super::patch::{self, Budget, FLAT_SIDE, Orientation, Patch};
use crate::load::Error;
use crate::load::bytes::Reader;
use crate::load::error::{Warnings, excerpt};
use crate::map::{MapData, TextureIndex};
use crate::palette::{IndexCache, Palette, SHADES};
use composite::PatchKey;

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
    /// Whether its definition has swapped its left and right.
    pub is_mirrored: bool,
}

pub struct Assets<'a> {
    pub archive: &'a Archive<'a>,
    pub definitions: Definitions<'a>,
    pub palette: Palette,
    /// The map that is being built.
    pub data: MapData,
    pub skyboxes: HashMap<String, Skybox>,
    /// Whether the offsets of all sides are in map units, whatever their textures' definitions say.
    pub forces_world_panning: bool,
    pub left_out: LeftOut,
    pub warnings: Warnings,
    /// The pictures that have been added to the map, by kind and name.
    loaded: BTreeMap<Kind, BTreeMap<String, Loaded>>,
    /// A cache of the patches that have been built. One that is damaged is `None`.
    patches: HashMap<PatchKey, Option<Rc<Patch>>>,
    /// The composite textures that are being built. Each is a patch of the one before.
    being_built: Vec<Definition<'a>>,
    /// The palette's nearest index to each colour that image files have had.
    nearest_colours: IndexCache,
    budget: Budget,
    /// The marker lump of the map, which messages name.
    map: &'a Lump<'a>,
}

impl<'a> Assets<'a> {
    pub fn new(archive: &'a Archive<'a>, map: &'a Lump<'a>, mut left_out: LeftOut) -> Result<Self, Error> {
        let mut warnings = Warnings::default();
        for error in archive.skipped() {
            warnings.add(error);
        }
        let palette = read_palette(archive, map)?;
        let definitions = Definitions::new(archive, &mut left_out, &mut warnings)?;
        let skyboxes = gl_defs::read(archive, &mut left_out, &mut warnings);
        Ok(Self {
            archive,
            definitions,
            palette,
            data: MapData::default(),
            skyboxes,
            forces_world_panning: false,
            left_out,
            warnings,
            loaded: BTreeMap::new(),
            patches: HashMap::new(),
            being_built: Vec::new(),
            nearest_colours: IndexCache::new(),
            budget: Budget::new(),
            map,
        })
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.add(self.map.error(warning));
    }

    /// Finds what a name stands for. As a texture, a skybox is its first side.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.find_picture(kind, name).or_else(|| self.find_picture(kind, &self.skyboxes.get(name)?.sides[0]))
    }

    /// Source ports allow any picture on any surface: a flat on a wall and the reverse, a patch, a sprite, and the path
    /// of a file.
    fn find_picture(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        let unmarked = || self.archive.find(Namespace::General, name);
        let has_size_of_flat = |lump: &&Lump| lump.size().is_ok_and(|size| size == FLAT_SIDE.pow(2) as u64);
        self.definitions
            .get(kind, name)
            .or_else(|| self.definitions.get(Kind::Flat, name))
            .or_else(|| unmarked().filter(has_size_of_flat).map(Definition::of_lump))
            .or_else(|| self.definitions.get(Kind::Wall, name))
            .or_else(|| self.definitions.get(Kind::Graphic, name))
            .or_else(|| unmarked().filter(|lump| patch::is_picture(lump)).map(Definition::of_lump))
            .or_else(|| self.definitions.get(Kind::Sprite, name))
            .or_else(|| self.archive.find(Namespace::Other, name).map(Definition::of_lump))
    }

    /// Whether a side's texture has a name that means no texture, such as `-`.
    pub fn is_no_texture(&self, name: &str) -> bool {
        name.is_empty() || name.starts_with('-') || self.definitions.is_null(name)
    }

    /// Whether a picture has been added to the map.
    pub fn is_loaded(&self, kind: Kind, name: &str) -> bool {
        self.loaded.get(&kind).is_some_and(|by_name| by_name.contains_key(name))
    }

    /// The names of the pictures of one kind that have been added to the map.
    pub fn loaded_names(&self, kind: Kind) -> impl Iterator<Item = &String> {
        self.loaded.get(&kind).into_iter().flat_map(BTreeMap::keys)
    }

    /// Adds a picture to the map, once. One that is missing or damaged becomes a placeholder.
    pub fn texture(&mut self, kind: Kind, name: &str) -> Result<Loaded, Error> {
        const PLACEHOLDER_SIZE: IVec2 = IVec2::splat(64);

        if let Some(loaded) = self.picture(kind, name)? {
            return Ok(loaded);
        }
        if self.find(kind, name).is_none() {
            let noun = if kind == Kind::Flat { "flat" } else { "texture" };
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
        let Some(mut definition) = self.find(kind, name) else { return Ok(None) };
        let Some(mut picture) = self.build(name, &definition)? else { return Ok(None) };
        // A path names a file as it is.
        if name == definition.lump.name {
            shrink_large_flat(&mut definition, picture.image.size);
        }
        let mut scale = definition.scale;
        let has_world_panning = definition.has_world_panning || self.forces_world_panning;
        let panning_scale = if has_world_panning { None } else { Some(scale.abs()) };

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

        let flips_y = (scale.y < 0.0) != (kind == Kind::UpsideDown);
        let orientation = Orientation { flips_x: scale.x < 0.0, flips_y, quarter_turns: 0 };
        if !orientation.is_upright() {
            picture =
                picture.oriented(orientation, &mut self.budget).map_err(|cause| self.map.error(cause))?;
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
        let density = scale.abs();
        let loaded = Loaded {
            id: self.data.add_texture(picture.image.to_texture(), density.y),
            offsets: picture.offsets,
            aspect: density.x / density.y,
            panning_scale,
            is_mirrored: scale.x < 0.0,
        };
        self.loaded.entry(kind).or_default().insert(name.into(), loaded);
        loaded
    }
}

/// In ZDoom, a lump among the flats that is 128 or 256 texels square covers as much as one of Doom's own flats.
fn shrink_large_flat(definition: &mut Definition, size: IVec2) {
    let is_flat_lump =
        definition.lump.namespace == Namespace::Flats && matches!(definition.patches, Patches::None);
    if is_flat_lump && matches!(size.to_array(), [128, 128] | [256, 256]) {
        definition.scale = size.as_vec2() / FLAT_SIDE as f32;
        definition.has_world_panning = true;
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
