//! Loading textures by name. A name is one that the scene defines, a built-in texture, or a file.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;

use toml::Spanned;

use super::Source;
use super::format::{File, Name};
use crate::load::{Error, built_in, picture};
use crate::map::{Map, MapData, TextureId};
use crate::palette::Texture;
use crate::scene::script::{Script, TextureCycle};
use crate::scene::{self, Scene, TextureOwner};

pub struct Textures<'a> {
    pub data: MapData,
    source: &'a Source<'a>,
    file: &'a File,
    /// It holds only the textures' animations.
    script: Script,
    loaded: BTreeMap<Request, Range<TextureId>>,
    /// Each picture is decoded, stored and counted against the limit once, however many textures show it.
    pictures: HashMap<Origin, Texture>,
    texels: usize,
}

/// The arguments of [`Textures::load`], with the height as its bits.
type Request = (String, Option<u32>, Option<[usize; 2]>);

#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Program(String),
    BuiltIn(PathBuf),
    File(PathBuf),
}

impl<'a> Textures<'a> {
    pub fn new(source: &'a Source, file: &'a File) -> Self {
        let (data, script, loaded, pictures) = Default::default();
        Self { data, source, file, script, loaded, pictures, texels: 0 }
    }

    pub fn named_or(&mut self, name: Option<&Name>, default: &str) -> Result<TextureId, Error> {
        self.named(name.unwrap_or(&Spanned::new(0..0, default.into())))
    }

    /// The texture of a wall, a floor or a sky. If it is animated, this is its first frame.
    pub fn named(&mut self, name: &Name) -> Result<TextureId, Error> {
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
    ) -> Result<Range<TextureId>, Error> {
        let key = (name.get_ref().clone(), height.map(f32::to_bits), grid);
        if let Some(ids) = self.loaded.get(&key) {
            return Ok(ids.clone());
        }
        let (source, defined) = (self.source, self.file.texture.get(name.get_ref()));
        let picture = self.picture(defined.map_or(name, |texture| &texture.file))?;
        let frames = defined.and_then(|texture| texture.frames.as_ref()).filter(|_| grid.is_none());
        let [columns, rows] = grid.unwrap_or([frames.map_or(1, |frames| *frames.get_ref()), 1]);
        let tiles = picture.tiles(columns, rows);
        let tiles = tiles.map_err(|cause| source.error(frames.map_or(name.span(), Spanned::span), cause))?;
        if tiles.len() > 1 {
            self.count_texels(name, picture.width * picture.height)?;
        }
        let width = defined.map_or(Ok(None), |texture| source.optional(&texture.width, 1.0, 32_768.0))?;
        let density = height
            .map(|height| tiles[0].height as f32 / height)
            .or(width.map(|width| tiles[0].width as f32 / width));
        let first = self.data.textures.len() as TextureId;
        let ids = first..first + tiles.len() as TextureId;
        tiles.into_iter().for_each(|tile| _ = self.data.add_texture(tile, density.unwrap_or(1.0)));

        if let Some(texture) = defined.filter(|_| grid.is_none()) {
            let tics = source.tics_per_frame(columns, &texture.fps)?;
            self.script
                .texture_cycles
                .extend(tics.is_finite().then(|| TextureCycle { frames: ids.clone().collect(), tics }));
            self.script.scrolling_textures.extend(texture.scroll.map(|speed| (first, speed.0)));
        }
        Ok(self.loaded.entry(key).or_insert(ids).clone())
    }

    /// Makes a scene of the map, in which the textures are animated and have their names.
    pub fn into_scene(mut self) -> Result<Scene, Error> {
        // A program can put any texture on a wall that has a name.
        if self.file.wall.iter().any(|wall| wall.name.is_some()) {
            for (name, texture) in &self.file.texture {
                self.named(&Spanned::new(texture.file.span(), name.clone()))?;
            }
        }
        let mut scene = Scene::with_map(Map::new(self.data));
        scene.script = self.script;
        // If a name has been loaded at several sizes, the one for walls sorts first.
        for ((name, ..), ids) in self.loaded {
            scene.names.textures.entry(name).or_insert(scene::TextureId(TextureOwner::Map(ids.start)));
        }
        Ok(scene)
    }

    fn count_texels(&mut self, name: &Name, texels: usize) -> Result<(), Error> {
        self.texels += texels;
        if self.texels > picture::MAX_TEXELS {
            return self.source.reject(name, "the scene's textures are past the limit of 268 million texels");
        }
        Ok(())
    }

    fn picture(&mut self, name: &Name) -> Result<Texture, Error> {
        let source = self.source;
        let origin = match built_in::TEXTURES.path(name.get_ref()) {
            _ if source.pictures.contains_key(name.get_ref()) => Origin::Program(name.get_ref().clone()),
            Some(path) => Origin::BuiltIn(path.into()),
            None => {
                let own = self.file.texture.keys().map(String::as_str);
                Origin::File(source.find(name, built_in::TEXTURES.names().chain(own))?)
            }
        };
        if let Some(texture) = self.pictures.get(&origin) {
            return Ok(texture.clone());
        }
        let picture = match &origin {
            Origin::Program(name) => source.pictures[name].0.clone(),
            Origin::BuiltIn(path) => picture::read(&*built_in::FILES, path)?,
            Origin::File(path) => picture::read(source.files, path)?,
        };
        self.count_texels(name, picture.len() / 4)?;
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let texture = Texture::from_rgba(width, height, picture.as_raw().as_chunks().0);
        Ok(self.pictures.entry(origin).or_insert(texture).clone())
    }
}
