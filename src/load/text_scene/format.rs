//! The tables and keys of a scene file, format 1.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub use super::values::{
    Colour, CompassDirection, Direction, FogKey, GameKey, GlowKey, Height, NameList, Number, Offset,
    OutlineCorner, PositionKey,
};
use crate::scene::GameKeys;
use crate::scene::animation::FlickerPattern;
use crate::scene::trigger::OnKey;

pub type Name = Spanned<String>;
pub type Outline = Spanned<Vec<Spanned<OutlineCorner>>>;
/// Two opposite corners.
pub type RectangleKey = Spanned<[Spanned<OutlineCorner>; 2]>;

/// The outline of a table that has a `rectangle` or a `polygon`, until `shapes.rs` has made one from that.
fn no_outline() -> Outline {
    Spanned::new(0..0, Vec::new())
}

/// The top-level table. Lengths and positions are in world units, angles in degrees and times in seconds.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneFile {
    #[serde(rename = "format")]
    _format: i64,
    pub include: Vec<Name>,
    pub sky: Option<Name>,
    pub sun: Option<Direction>,
    pub ambient: Option<Spanned<Number>>,
    pub palette: Option<Name>,
    pub colours: Option<Spanned<Number>>,
    pub wall_setup: Option<WallSetupKey>,
    pub fog: Option<Spanned<Colour>>,
    pub fog_distance: Option<Spanned<Number>>,
    pub sky_distance: Option<Spanned<Number>>,
    pub mipmaps: Option<bool>,
    pub blob_shadows: Option<bool>,
    pub diminishing: Option<bool>,
    pub start: Option<StartTable>,
    pub sky_room: Option<Spanned<SkyRoomTable>>,
    pub wad: Option<Spanned<WadTable>>,
    pub texture: BTreeMap<String, TextureTable>,
    pub room_defaults: RoomDefaults,
    pub copy: Vec<CopyTable>,
    pub room: Vec<RoomTable>,
    pub pillar: Vec<PillarTable>,
    pub slab: Vec<SlabTable>,
    pub wall: Vec<WallTable>,
    pub mirror: Vec<MirrorTable>,
    pub portal: Vec<PortalTable>,
    pub horizon: Vec<HorizonTable>,
    pub fence: Vec<FenceTable>,
    pub sprite: Vec<SpriteTable>,
    pub prop: Vec<PropTable>,
    pub light: Vec<LightTable>,
    pub entity: Vec<EntityTable>,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum WallSetupKey {
    Steady,
    Doom,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartTable {
    pub at: Spanned<PositionKey>,
    #[serde(default)]
    pub yaw: Number,
    #[serde(default)]
    pub pitch: Number,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkyRoomTable {
    pub at: Spanned<PositionKey>,
    #[serde(default)]
    pub yaw: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextureTable {
    pub file: Name,
    pub width: Option<Spanned<Number>>,
    pub frames: Option<Spanned<usize>>,
    pub fps: Option<Spanned<Number>>,
    pub scroll: Option<Offset>,
    #[serde(default)]
    pub cut_out: bool,
    pub glow: Option<Spanned<GlowKey>>,
}

impl TextureTable {
    /// The name of the picture that says where the texture glows, if there is one.
    pub fn glow_mask(&self) -> Option<Name> {
        let key = self.glow.as_ref()?;
        let GlowKey::Mask(name) = key.get_ref() else { return None };
        Some(Spanned::new(key.span(), name.clone()))
    }

    pub fn glows_all_over(&self) -> bool {
        self.glow.as_ref().is_some_and(|key| matches!(key.get_ref(), GlowKey::AllOver(true)))
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomTable {
    #[serde(default = "no_outline")]
    pub outline: Outline,
    pub rectangle: Option<RectangleKey>,
    pub polygon: Option<Spanned<PolygonKey>>,
    pub stairs: Option<Spanned<StairsKey>>,
    pub floor: Option<Spanned<Height>>,
    pub ceiling: Option<Spanned<Height>>,
    pub light: Option<Spanned<Number>>,
    pub walls: Option<Name>,
    pub edges: Option<Name>,
    pub floor_texture: Option<Name>,
    pub ceiling_texture: Option<Name>,
    pub floor_offset: Option<Spanned<OutlineCorner>>,
    pub ceiling_offset: Option<Spanned<OutlineCorner>>,
    pub floor_turn: Option<Spanned<Number>>,
    pub ceiling_turn: Option<Spanned<Number>>,
    pub floor_portal: Option<Spanned<PositionKey>>,
    pub ceiling_portal: Option<Spanned<PositionKey>>,
    pub floor_opacity: Option<Spanned<Number>>,
    pub ceiling_opacity: Option<Spanned<Number>>,
    pub name: Option<Name>,
    pub flicker: Option<FlickerKey>,
    pub tint: Option<Colour>,
    pub fog: Option<FogKey>,
    pub fog_distance: Option<Spanned<Number>>,
    pub dim: Option<Spanned<Number>>,
    #[serde(default)]
    pub door: bool,
    pub lift: Option<Spanned<Number>>,
    pub teleport: Option<Spanned<PositionKey>>,
    pub teleport_yaw: Option<Spanned<Number>>,
    pub spin: Option<Spanned<Number>>,
    pub swing: Option<Spanned<Number>>,
    pub slide: Option<Spanned<OutlineCorner>>,
    pub pivot: Option<Spanned<OutlineCorner>>,
    pub on: Option<Spanned<OnKey>>,
    pub seconds: Option<Spanned<Number>>,
    pub wait: Option<Spanned<Number>>,
    #[serde(default)]
    pub game: GameKey,
    /// The `[room_defaults]` that hold where it was written.
    #[serde(skip)]
    pub defaults: RoomDefaults,
    /// How far the copies that it is in raise the heights that it takes from the defaults.
    #[serde(skip)]
    pub copy_rise: f64,
    /// If it is a step of some stairs, how far it is above their `floor`.
    #[serde(skip)]
    pub step_rise: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomDefaults {
    pub floor: Option<Spanned<Number>>,
    pub ceiling: Option<Spanned<Number>>,
    pub light: Option<Spanned<Number>>,
    pub tint: Option<Colour>,
    pub walls: Option<Name>,
    pub floor_texture: Option<Name>,
    pub ceiling_texture: Option<Name>,
}

/// A regular polygon.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolygonKey {
    pub at: OutlineCorner,
    pub radius: Spanned<Number>,
    pub sides: Spanned<usize>,
    #[serde(default)]
    pub yaw: Number,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StairsKey {
    pub steps: Spanned<usize>,
    pub rise: Spanned<Number>,
    pub towards: CompassDirection,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CopyTable {
    pub file: Name,
    pub at: Spanned<PositionKey>,
    #[serde(default)]
    pub yaw: Number,
    pub name: Option<Name>,
}

/// This table alone may have any other keys.
#[derive(Deserialize)]
pub struct EntityTable {
    pub kind: String,
    pub at: Spanned<PositionKey>,
    #[serde(default)]
    pub yaw: Number,
    pub name: Option<Name>,
    /// Those other keys.
    #[serde(skip)]
    pub keys: Option<GameKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PillarTable {
    #[serde(default = "no_outline")]
    pub outline: Outline,
    pub rectangle: Option<RectangleKey>,
    pub polygon: Option<Spanned<PolygonKey>>,
    pub walls: Option<Name>,
    pub name: Option<Name>,
    pub spin: Option<Spanned<Number>>,
    pub swing: Option<Spanned<Number>>,
    pub slide: Option<Spanned<OutlineCorner>>,
    pub pivot: Option<Spanned<OutlineCorner>>,
    pub on: Option<Spanned<OnKey>>,
    pub seconds: Option<Spanned<Number>>,
    pub wait: Option<Spanned<Number>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlabTable {
    #[serde(default = "no_outline")]
    pub outline: Outline,
    pub rectangle: Option<RectangleKey>,
    pub polygon: Option<Spanned<PolygonKey>>,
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
pub struct MirrorTable {
    pub path: Outline,
    pub bottom: Option<Spanned<Number>>,
    pub top: Option<Spanned<Number>>,
    pub name: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PortalTable {
    pub a: Outline,
    pub b: Outline,
    pub height: Option<Spanned<Number>>,
    pub name: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HorizonTable {
    pub path: Outline,
    pub name: Option<Name>,
}

/// A closed outline: the keys that rooms and pillars share. `#[serde(flatten)]` would lose their source spans.
#[derive(Clone, Copy)]
pub struct ClosedOutline<'a> {
    pub outline: &'a Outline,
    pub name: &'a Option<Name>,
    pub spin: &'a Option<Spanned<Number>>,
    pub swing: &'a Option<Spanned<Number>>,
    pub slide: &'a Option<Spanned<OutlineCorner>>,
    pub pivot: &'a Option<Spanned<OutlineCorner>>,
    pub on: &'a Option<Spanned<OnKey>>,
    pub seconds: &'a Option<Spanned<Number>>,
    pub wait: &'a Option<Spanned<Number>>,
}

impl ClosedOutline<'_> {
    /// Whether it can move horizontally.
    pub fn is_polyobject(self) -> bool {
        self.spin.is_some() || self.swing.is_some() || self.slide.is_some() || self.pivot.is_some()
    }
}

impl SceneFile {
    /// The paths that mark stretches of wall. Lines are split at their points.
    pub fn stretches(&self) -> impl Iterator<Item = &Outline> + Clone {
        let walls = self.wall.iter().map(|wall| &wall.path);
        let mirrors = self.mirror.iter().map(|mirror| &mirror.path);
        let portals = self.portal.iter().flat_map(|portal| [&portal.a, &portal.b]);
        let horizons = self.horizon.iter().map(|horizon| &horizon.path);
        walls.chain(mirrors).chain(portals).chain(horizons)
    }

    /// All closed outlines: rooms first, then pillars. A room's index is also its sector's index.
    pub fn closed(&self) -> Vec<ClosedOutline<'_>> {
        macro_rules! shared_keys {
            ($tables:expr) => {
                $tables.iter().map(|table| ClosedOutline {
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
pub enum FlickerKey {
    Fire,
    Faulty,
    Strobe,
    Glow,
}

impl FlickerKey {
    pub fn pattern(self) -> FlickerPattern {
        match self {
            Self::Fire => FlickerPattern::Fire,
            Self::Faulty => FlickerPattern::Faulty,
            Self::Strobe => FlickerPattern::Strobe { dark_tics: 20, in_step: true },
            Self::Glow => FlickerPattern::Glow,
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WadTable {
    pub files: Vec<Name>,
    pub map: Option<String>,
    pub things: Option<ThingsKey>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThingsKey {
    None,
    Scenery,
    All,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpriteTable {
    pub picture: Name,
    pub at: Spanned<PositionKey>,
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
    #[serde(default)]
    pub additive: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallTable {
    pub path: Outline,
    pub texture: Option<Name>,
    pub offset: Option<Offset>,
    pub bottom: Option<Spanned<Number>>,
    pub top: Option<Spanned<Number>>,
    pub name: Option<Name>,
    pub opens: Option<Spanned<NameList>>,
    pub pressed_texture: Option<Name>,
    #[serde(default)]
    pub game: GameKey,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FenceTable {
    pub path: Outline,
    pub texture: Option<Name>,
    pub bottom: Option<Spanned<Number>>,
    pub opacity: Option<Spanned<Number>>,
    pub name: Option<Name>,
    #[serde(default)]
    pub passable: bool,
    #[serde(default)]
    pub on_slab: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropTable {
    pub model: Name,
    pub at: Spanned<PositionKey>,
    #[serde(default)]
    pub yaw: Number,
    #[serde(default)]
    pub pitch: Number,
    #[serde(default)]
    pub roll: Number,
    pub scale: Option<Spanned<Number>>,
    #[serde(default)]
    pub shading: ShadingKey,
    pub highlight: Option<Spanned<Number>>,
    pub name: Option<Name>,
    pub opacity: Option<Spanned<Number>>,
    pub solid: Option<bool>,
    #[serde(default)]
    pub bright: bool,
    #[serde(default)]
    pub additive: bool,
    #[serde(default)]
    pub spin: Number,
    #[serde(default)]
    pub path: Vec<Spanned<PositionKey>>,
    pub speed: Option<Spanned<Number>>,
    #[serde(default)]
    pub steer: bool,
    pub fps: Option<Spanned<Number>>,
    pub animation: Option<Name>,
    #[serde(default)]
    pub animations_from: Vec<Name>,
    pub skin: Option<Name>,
    #[serde(default)]
    pub hide: Vec<Name>,
    #[serde(default)]
    pub two_sided: bool,
    pub translucency: Option<bool>,
    #[serde(default)]
    pub game: GameKey,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShadingKey {
    #[default]
    Gouraud,
    Flat,
    Wireframe,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightTable {
    pub at: Spanned<PositionKey>,
    pub radius: Spanned<Number>,
    pub brightness: Option<Spanned<Number>>,
    pub colour: Option<Colour>,
    pub shadows: Option<bool>,
    pub name: Option<Name>,
    pub flicker: Option<FlickerKey>,
    #[serde(default)]
    pub path: Vec<Spanned<PositionKey>>,
    pub speed: Option<Spanned<Number>>,
}
