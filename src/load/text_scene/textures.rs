//! Loading textures by name. A name is one that the scene defines, a built-in texture, or a file.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;

use toml::Spanned;

use super::format::{Name, SceneFile, TextureTable};
use super::source::SceneText;
use crate::frame::Picture;
use crate::load::{Error, built_in, picture};
use crate::map::{Map, MapData, TextureIndex};
use crate::palette::Texture;
use crate::scene::animation::{ScrolledSurface, Scroller, TextureCycle};
use crate::scene::script::{Script, TICS_PER_SECOND};
use crate::scene::{self, Scene, TextureOwner};

pub struct Textures<'a> {
    /// The map that is being built, which the textures are added to.
    pub data: MapData,
    source: &'a SceneText<'a>,
    file: &'a SceneFile,
    /// The scene's script, which so far holds only the textures' animations.
    script: Script,
    /// The tiles that each request has been given.
    loaded: BTreeMap<TextureRequest, Range<TextureIndex>>,
    /// Each picture is decoded, stored and counted against the limit once, however many textures show it.
    pictures: HashMap<PictureRequest, Texture>,
    texel_count: usize,
}

/// The arguments of [`Textures::load`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TextureRequest {
    name: String,
    /// If the name is a file's, the folder that it is relative to.
    folder: Option<PathBuf>,
    /// The bits of the height, since floats have no order.
    height_bits: Option<u32>,
    grid: Option<[usize; 2]>,
}

/// A picture, and the keys that change its texels.
#[derive(PartialEq, Eq, Hash)]
struct PictureRequest {
    origin: PictureOrigin,
    is_cut_out: bool,
    glows_all_over: bool,
    glow_mask: Option<PictureOrigin>,
}

#[derive(PartialEq, Eq, Hash)]
enum PictureOrigin {
    Program(String),
    BuiltIn(PathBuf),
    File(PathBuf),
}

impl<'a> Textures<'a> {
    pub fn new(source: &'a SceneText, file: &'a SceneFile) -> Self {
        Self {
            data: MapData::default(),
            source,
            file,
            script: Script::default(),
            loaded: BTreeMap::new(),
            pictures: HashMap::new(),
            texel_count: 0,
        }
    }

    pub fn named_or(&mut self, name: Option<&Name>, default: &str) -> Result<TextureIndex, Error> {
        self.named(name.unwrap_or(&Spanned::new(0..0, default.into())))
    }

    /// The texture of a wall, a floor or a sky. If it is animated, this is its first frame.
    pub fn named(&mut self, name: &Name) -> Result<TextureIndex, Error> {
        Ok(self.load(name, None, None)?.start)
    }

    /// Loads a texture, and returns its tiles. With a `height`, it is scaled so that a tile is that many world units tall.
    ///
    /// A `grid` cuts the picture into columns and rows, in place of the frames that the texture itself may have.
    pub fn load(
        &mut self,
        name: &Name,
        height: Option<f32>,
        grid: Option<[usize; 2]>,
    ) -> Result<Range<TextureIndex>, Error> {
        let table = self.file.texture.get(name.get_ref());
        let is_file = table.is_none()
            && !self.source.pictures.contains_key(name.get_ref())
            && built_in::TEXTURES.path(name.get_ref()).is_none();
        let request = TextureRequest {
            name: name.get_ref().clone(),
            folder: if is_file { Some(self.source.folder_of(name).into()) } else { None },
            height_bits: height.map(f32::to_bits),
            grid,
        };
        if let Some(ids) = self.loaded.get(&request) {
            return Ok(ids.clone());
        }
        let tiles = self.cut_into_tiles(name, table, grid)?;

        let width = match table {
            Some(table) => self.source.optional(&table.width, 1.0, 32_768.0)?,
            None => None,
        };
        let density = match (height, width) {
            (Some(height), _) => tiles[0].height as f32 / height,
            (None, Some(width)) => tiles[0].width as f32 / width,
            (None, None) => 1.0,
        };
        let first = self.data.textures.len() as TextureIndex;
        let ids = first..first + tiles.len() as TextureIndex;
        for tile in tiles {
            self.data.add_texture(tile, density);
        }

        if let (Some(table), None) = (table, grid) {
            self.animate(table, ids.clone())?;
        }
        self.loaded.insert(request, ids.clone());
        Ok(ids)
    }

    fn cut_into_tiles(
        &mut self,
        name: &Name,
        table: Option<&TextureTable>,
        grid: Option<[usize; 2]>,
    ) -> Result<Vec<Texture>, Error> {
        let picture = self.picture(table.map_or(name, |table| &table.file), table)?;
        let tiles = match (grid, table.and_then(|table| table.frames.as_ref())) {
            (None, Some(frames)) => {
                picture.tiles(*frames.get_ref(), 1).or_else(|cause| self.source.reject(frames, cause))?
            }
            _ => {
                let [columns, rows] = grid.unwrap_or([1, 1]);
                picture.tiles(columns, rows).or_else(|cause| self.source.reject(name, cause))?
            }
        };
        // A single tile shares the picture's texels.
        if tiles.len() > 1 {
            self.count_texels(name, picture.width * picture.height)?;
        }
        Ok(tiles)
    }

    /// Makes a texture go round its `frames` and scroll, if its table says so.
    fn animate(&mut self, table: &TextureTable, frames: Range<TextureIndex>) -> Result<(), Error> {
        if let Some(scroll) = table.scroll {
            let velocity = scroll.0.as_dvec2() / f64::from(TICS_PER_SECOND);
            self.script
                .scrollers
                .push(Scroller { surface: ScrolledSurface::Texture(frames.start), velocity });
        }
        let tics_per_frame = self.source.tics_per_frame(frames.len(), &table.fps)?;
        if tics_per_frame.is_finite() {
            self.script.texture_cycles.push(TextureCycle::even(frames.collect(), tics_per_frame));
        }
        Ok(())
    }

    /// Makes a scene of the map, in which the textures are animated and have their names.
    pub fn into_scene(mut self) -> Result<Scene, Error> {
        // A program can put any texture on a wall that has a name.
        if self.file.wall.iter().any(|wall| wall.name.is_some()) {
            for (name, table) in &self.file.texture {
                self.named(&Spanned::new(table.file.span(), name.clone()))?;
            }
        }
        let mut scene = Scene::with_map(Map::new(self.data));
        scene.script = self.script;
        // If a name has been loaded at several sizes, the one for walls sorts first.
        for (request, ids) in self.loaded {
            scene
                .names
                .textures
                .entry(request.name)
                .or_insert(scene::TextureId(TextureOwner::Map(ids.start)));
        }
        Ok(scene)
    }

    fn count_texels(&mut self, name: &Name, count: usize) -> Result<(), Error> {
        self.texel_count += count;
        if self.texel_count > picture::MAX_TEXELS {
            return self.source.reject(name, "the scene's textures are past the limit of 268 million texels");
        }
        Ok(())
    }

    /// The whole of the picture with this name, with the alpha and the glow that a texture's `table` asks for.
    fn picture(&mut self, name: &Name, table: Option<&TextureTable>) -> Result<Texture, Error> {
        let mask_name = table.and_then(TextureTable::glow_mask);
        let request = PictureRequest {
            origin: self.origin_of(name)?,
            is_cut_out: table.is_some_and(|table| table.cut_out),
            glows_all_over: table.is_some_and(TextureTable::glows_all_over),
            glow_mask: mask_name.as_ref().map(|name| self.origin_of(name)).transpose()?,
        };
        if let Some(texture) = self.pictures.get(&request) {
            return Ok(texture.clone());
        }

        let mut picture = self.read(&request.origin)?;
        self.count_texels(name, picture.pixels().len())?;
        if request.is_cut_out {
            picture = picture.cut_out();
        }
        if request.glows_all_over {
            picture = picture.glowing();
        }
        if let (Some(mask_name), Some(origin)) = (&mask_name, &request.glow_mask) {
            let mask = self.read(origin)?;
            picture = picture.with_glow(&mask).or_else(|error| self.source.reject(mask_name, error))?;
        }
        let texture = picture.to_texture();
        self.pictures.insert(request, texture.clone());
        Ok(texture)
    }

    fn read(&self, origin: &PictureOrigin) -> Result<Picture, Error> {
        match origin {
            PictureOrigin::Program(name) => Ok(self.source.pictures[name].clone()),
            PictureOrigin::BuiltIn(path) => picture::read(&*built_in::FILES, path).map(Picture::new),
            PictureOrigin::File(path) => picture::read(self.source.files, path).map(Picture::new),
        }
    }

    fn origin_of(&self, name: &Name) -> Result<PictureOrigin, Error> {
        if self.source.pictures.contains_key(name.get_ref()) {
            return Ok(PictureOrigin::Program(name.get_ref().clone()));
        }
        if let Some(path) = built_in::TEXTURES.path(name.get_ref()) {
            return Ok(PictureOrigin::BuiltIn(path.into()));
        }
        let defined_names = self.file.texture.keys().map(String::as_str);
        Ok(PictureOrigin::File(self.source.find(name, built_in::TEXTURES.names().chain(defined_names))?))
    }
}
