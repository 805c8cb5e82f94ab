//! A map's data, and the spatial indexes for searching it. Nothing in this module draws.
//!
//! A map is a set of lines on a plan. Each side of a line names a **sector**, which has a floor height, a ceiling
//! height and a light level. A line with a sector on both sides is a **portal**, and any other is a solid wall.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`data`] | Lines, sides and sectors |
//! | [`sky`] | The picture or the room that shows as the sky |
//! | [`fog`], [`light_layers`] | The fog of a sector, and light that changes with height |
//! | [`contents`] | All of a map's data, as a loader returns it |
//! | [`indexed`] | That data with its indexes, which is the [`Map`] |
//! | [`operations`] | The questions that a map answers, and the changes that keep its indexes right |
//! | [`things`], [`thing_grid`] | Sprites, and which of them are near a point |
//! | [`decal`] | Pictures that lie on walls and flats, and move with them |
//! | [`regions`] | Which walls enclose the same space |
//! | [`islands`] | Which sectors are joined by portals |
//! | [`blockmap`] | Which lines are near a point |
//! | [`query`] | Which sectors are beside a wall |
//! | [`polyobject`] | Walls that move |
//! | [`slope`], [`slab`], [`link`] | What Doom has not: sloped planes, blocks in the air, and mirrors and linked portals |
//! | [`slab_builder`] | Makes a slab from its walls, for every loader |
//! | [`style`], [`fake_heights`] | What Doom's ports add: light and texture placement for one surface, and deep water |

mod blockmap;
mod contents;
mod data;
mod decal;
mod fake_heights;
mod fog;
mod indexed;
mod islands;
mod light_layers;
mod link;
mod operations;
mod polyobject;
mod query;
mod regions;
mod sky;
mod slab;
pub(crate) mod slab_builder;
mod slope;
mod style;
mod thing_grid;
mod things;

pub(crate) use contents::MapData;
pub(crate) use data::*;
pub(crate) use decal::{DecalSurface, MapDecal, PlacedDecal, SectorFlat};
pub(crate) use fake_heights::{FakeHeights, Zone};
pub use fog::SectorFog;
pub(crate) use indexed::Map;
pub(crate) use islands::{Island, Islands};
pub(crate) use light_layers::{LayerReach, LayerStack, LayerStackId, LightLayer, NO_LAYERS};
pub use link::LinkError;
pub(crate) use link::{ClipBox, Link, PropInLink, Transform};
pub(crate) use polyobject::{LayeredSector, Polyobject, Pose, SURROUNDING_SECTOR};
pub(crate) use regions::{box_around, cross};
pub(crate) use sky::{Sky, SkyCube, SkyRoom};
pub(crate) use slab::{MapSlab, SlabKind};
pub(crate) use slope::{LEVEL, Plane, Slope};
pub(crate) use style::{FlatPortal, FlatStyle, LightLevel, WallStyle};
pub(crate) use thing_grid::ThingGrid;
pub(crate) use things::{SpriteFrame, SpriteView, Thing};
