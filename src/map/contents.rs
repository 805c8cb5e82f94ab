//! All that a map holds.

use std::collections::BTreeMap;

use glam::Vec2;

use super::data::{Line, MapSector, Side, TextureIndex, WallNumber};
use super::fake_heights::FakeHeights;
use super::light_layers::LayerStack;
use super::link::Link;
use super::polyobject::Polyobject;
use super::sky::Sky;
use super::slab::MapSlab;
use super::slope::Slope;
use super::style::{FlatStyle, LightLevel};
use super::things::{SpriteFrame, Thing};
use crate::palette::Texture;

/// A map as a loader returns it, with no indexes.
#[derive(Clone, Debug, Default)]
pub struct MapData {
    /// The fixed lines, then those of the polyobjects, and then those of the slabs.
    pub lines: Vec<Line>,
    pub polyobjects: Vec<Polyobject>,
    pub sectors: Vec<MapSector>,
    /// The slopes of each sector's floor and ceiling. The list is empty if no sector has ever sloped.
    pub slopes: Vec<Slope>,
    pub slabs: Vec<MapSlab>,
    pub layer_stacks: Vec<LayerStack>,
    /// Whether light levels count in steps of 4, as in ZDoom, and not in Doom's steps of 16.
    pub has_fine_light: bool,
    /// The mirrors and linked portals. The key of each entrance is its first wall.
    pub links: BTreeMap<WallNumber, Link>,
    pub things: Vec<Thing>,
    /// Sprite sheets. Each has at least one frame.
    pub sheets: Vec<Vec<SpriteFrame>>,
    pub textures: Vec<Texture>,
    /// For each texture, its texels per map unit.
    pub densities: Vec<f32>,
    /// For each texture, the texture that is drawn in its place. Textures are animated by changing these.
    pub shown: Vec<TextureIndex>,
    /// For each texture, how far it has scrolled to the right and upwards, in map units.
    pub scrolled: Vec<Vec2>,
    pub flat_styles: Vec<FlatStyle>,
    /// For each sector, the heights that it is drawn with, if they are not its own. The list is empty if no sector has any.
    pub fake_heights: Vec<Option<FakeHeights>>,
    pub skies: Vec<Sky>,
}

impl MapData {
    /// The side that a wall has, if any.
    pub fn side(&self, wall: WallNumber) -> Option<&Side> {
        self.lines[wall.line()].sides[wall.side()].as_ref()
    }

    /// The number of the sector in front of a wall, if it has a side there.
    pub fn sector_of(&self, wall: WallNumber) -> Option<usize> {
        Some(self.side(wall)?.sector)
    }

    /// Whether a wall is a horizon line.
    pub fn is_horizon(&self, wall: WallNumber) -> bool {
        self.side(wall).is_some_and(Side::is_horizon)
    }

    /// The number of lines that belong to no polyobject or slab. They come first.
    pub fn fixed_lines(&self) -> usize {
        if let Some(polyobject) = self.polyobjects.first() {
            polyobject.lines.start
        } else if let Some(slab) = self.slabs.first() {
            slab.lines.start
        } else {
            self.lines.len()
        }
    }

    /// Adds a texture that has `density` texels per map unit.
    pub fn add_texture(&mut self, texture: Texture, density: f32) -> TextureIndex {
        let id = self.textures.len() as TextureIndex;
        self.textures.push(texture);
        self.densities.push(density);
        self.shown.push(id);
        self.scrolled.push(Vec2::ZERO);
        id
    }
}

impl LightLevel {
    /// The light level of a surface whose sector has `sector_level`.
    pub fn get(self, map: &MapData, sector_level: u8) -> u8 {
        match self {
            Self::Relative(change) => i16::from(sector_level).saturating_add(change).clamp(0, 255) as u8,
            Self::Absolute(level) => level,
            Self::OfSector(sector) => map.sectors[sector].light,
        }
    }
}
