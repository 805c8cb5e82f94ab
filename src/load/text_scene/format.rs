//! The tables and keys of a scene file, format 1.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub use super::values::{Colour, Corner, Direction, Height, Names, Number, Offset, Position};
use crate::scene::mover::Cue;

pub type Name = Spanned<String>;
pub type Outline = Spanned<Vec<Spanned<Corner>>>;

/// The top-level table. Lengths and positions are in world units, angles in degrees and times in seconds.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    #[serde(rename = "format")]
    _format: i64,
    pub sky: Option<Name>,
    pub sun: Option<Direction>,
    pub ambient: Option<Spanned<Number>>,
    pub palette: Option<Name>,
    pub wall_setup: WallSetup,
    pub fog: Option<Spanned<Colour>>,
    pub fog_distance: Option<Spanned<Number>>,
    pub sky_distance: Option<Spanned<Number>>,
    pub mipmaps: Option<bool>,
    pub blob_shadows: bool,
    pub start: Option<Start>,
    pub wad: Option<Spanned<Wad>>,
    pub texture: BTreeMap<String, Texture>,
    pub room: Vec<Room>,
    pub pillar: Vec<Pillar>,
    pub slab: Vec<Slab>,
    pub wall: Vec<Wall>,
    pub mirror: Vec<Mirror>,
    pub portal: Vec<Portal>,
    pub fence: Vec<Fence>,
    pub sprite: Vec<Sprite>,
    pub prop: Vec<Prop>,
    pub light: Vec<Light>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum WallSetup {
    #[default]
    Steady,
    Doom,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub at: Spanned<Position>,
    #[serde(default)]
    pub yaw: Number,
    #[serde(default)]
    pub pitch: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    pub file: Name,
    pub width: Option<Spanned<Number>>,
    pub frames: Option<Spanned<usize>>,
    pub fps: Option<Spanned<Number>>,
    pub scroll: Option<Offset>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Room {
    pub outline: Outline,
    pub floor: Option<Spanned<Height>>,
    pub ceiling: Option<Spanned<Height>>,
    pub light: Option<Spanned<Number>>,
    pub walls: Option<Name>,
    pub edges: Option<Name>,
    pub floor_texture: Option<Name>,
    pub ceiling_texture: Option<Name>,
    pub name: Option<Name>,
    pub flicker: Option<Flicker>,
    pub tint: Option<Colour>,
    pub dim: Option<Spanned<Number>>,
    #[serde(default)]
    pub door: bool,
    pub lift: Option<Spanned<Number>>,
    pub teleport: Option<Spanned<Position>>,
    pub teleport_yaw: Option<Spanned<Number>>,
    pub spin: Option<Spanned<Number>>,
    pub swing: Option<Spanned<Number>>,
    pub slide: Option<Spanned<Corner>>,
    pub pivot: Option<Spanned<Corner>>,
    pub on: Option<Spanned<Cue>>,
    pub seconds: Option<Spanned<Number>>,
    pub wait: Option<Spanned<Number>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pillar {
    pub outline: Outline,
    pub walls: Option<Name>,
    pub name: Option<Name>,
    pub spin: Option<Spanned<Number>>,
    pub swing: Option<Spanned<Number>>,
    pub slide: Option<Spanned<Corner>>,
    pub pivot: Option<Spanned<Corner>>,
    pub on: Option<Spanned<Cue>>,
    pub seconds: Option<Spanned<Number>>,
    pub wait: Option<Spanned<Number>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slab {
    pub outline: Outline,
    pub top: Spanned<Height>,
    pub bottom: Option<Spanned<Height>>,
    pub light: Option<Spanned<Number>>,
    pub walls: Option<Name>,
    pub floor_texture: Option<Name>,
    pub ceiling_texture: Option<Name>,
    pub name: Option<Name>,
    pub opacity: Option<Spanned<Number>>,
    #[serde(default)]
    pub water: bool,
    pub tint: Option<Spanned<Colour>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mirror {
    pub path: Outline,
    pub bottom: Option<Spanned<Number>>,
    pub top: Option<Spanned<Number>>,
    pub name: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Portal {
    pub a: Outline,
    pub b: Outline,
    pub height: Option<Spanned<Number>>,
    pub name: Option<Name>,
}

/// A closed outline: the keys that rooms and pillars share. `#[serde(flatten)]` would lose their source spans.
#[derive(Clone, Copy)]
pub struct Closed<'a> {
    pub outline: &'a Outline,
    pub name: &'a Option<Name>,
    pub spin: &'a Option<Spanned<Number>>,
    pub swing: &'a Option<Spanned<Number>>,
    pub slide: &'a Option<Spanned<Corner>>,
    pub pivot: &'a Option<Spanned<Corner>>,
    pub on: &'a Option<Spanned<Cue>>,
    pub seconds: &'a Option<Spanned<Number>>,
    pub wait: &'a Option<Spanned<Number>>,
}

impl Closed<'_> {
    /// Whether it can move horizontally.
    pub fn is_polyobject(self) -> bool {
        self.spin.is_some() || self.swing.is_some() || self.slide.is_some() || self.pivot.is_some()
    }
}

impl File {
    /// The paths that mark stretches of wall. Lines are split at their points.
    pub fn stretches(&self) -> impl Iterator<Item = &Outline> + Clone {
        let mirrors = self.mirror.iter().map(|mirror| &mirror.path);
        self.wall
            .iter()
            .map(|wall| &wall.path)
            .chain(mirrors)
            .chain(self.portal.iter().flat_map(|own| [&own.a, &own.b]))
    }

    /// All closed outlines: rooms first, then pillars. A room's index is also its sector's index.
    pub fn closed(&self) -> Vec<Closed<'_>> {
        macro_rules! shared_keys {
            ($tables:expr) => {
                $tables.iter().map(|table| Closed {
                    outline: &table.outline,
                    name: &table.name,
                    spin: &table.spin,
                    swing: &table.swing,
                    slide: &table.slide,
                    pivot: &table.pivot,
                    on: &table.on,
                    seconds: &table.seconds,
                    wait: &table.wait,
                })
            };
        }
        shared_keys!(self.room).chain(shared_keys!(self.pillar)).collect()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flicker {
    Fire,
    Faulty,
    Strobe,
    Glow,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wad {
    pub files: Vec<Name>,
    pub map: Option<String>,
    pub things: Option<Things>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Things {
    None,
    Scenery,
    All,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    pub picture: Name,
    pub at: Spanned<Position>,
    pub height: Option<Spanned<Number>>,
    pub name: Option<Name>,
    #[serde(default)]
    pub yaw: Number,
    pub frames: Option<Spanned<usize>>,
    pub fps: Option<Spanned<Number>>,
    pub rotations: Option<Spanned<usize>>,
    pub opacity: Option<Spanned<Number>>,
    #[serde(default)]
    pub solid: bool,
    #[serde(default)]
    pub bright: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub path: Outline,
    pub texture: Option<Name>,
    pub offset: Option<Offset>,
    pub bottom: Option<Spanned<Number>>,
    pub top: Option<Spanned<Number>>,
    pub name: Option<Name>,
    pub opens: Option<Spanned<Names>>,
    pub pressed_texture: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fence {
    pub path: Outline,
    pub texture: Option<Name>,
    pub bottom: Option<Spanned<Number>>,
    pub opacity: Option<Spanned<Number>>,
    pub name: Option<Name>,
    #[serde(default)]
    pub passable: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub model: Name,
    pub at: Spanned<Position>,
    #[serde(default)]
    pub yaw: Number,
    #[serde(default)]
    pub pitch: Number,
    #[serde(default)]
    pub roll: Number,
    pub scale: Option<Spanned<Number>>,
    #[serde(default)]
    pub shading: Shading,
    pub highlight: Option<Spanned<Number>>,
    pub name: Option<Name>,
    pub opacity: Option<Spanned<Number>>,
    pub solid: Option<bool>,
    #[serde(default)]
    pub bright: bool,
    #[serde(default)]
    pub spin: Number,
    #[serde(default)]
    pub path: Vec<Spanned<Position>>,
    pub speed: Option<Spanned<Number>>,
    #[serde(default)]
    pub steer: bool,
    pub fps: Option<Spanned<Number>>,
    pub animation: Option<Name>,
    #[serde(default)]
    pub two_sided: bool,
    pub translucency: Option<bool>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shading {
    #[default]
    Gouraud,
    Flat,
    Wireframe,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    pub at: Spanned<Position>,
    pub radius: Spanned<Number>,
    pub brightness: Option<Spanned<Number>>,
    pub colour: Option<Colour>,
    #[serde(default)]
    pub shadows: bool,
    pub name: Option<Name>,
    pub flicker: Option<Flicker>,
    #[serde(default)]
    pub path: Vec<Spanned<Position>>,
    pub speed: Option<Spanned<Number>>,
}
