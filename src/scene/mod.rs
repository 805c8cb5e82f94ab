//! What there is to draw: a map, models, the props that place them, sprites and lights. A scene is data, and `play` is
//! what makes it move.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`world`] | The [`Scene`] itself |
//! | [`model`], [`prop`], [`sprite`], [`light`], [`sector`] | Each kind of object |
//! | [`edit`], [`slab`], [`link`] | How a program adds, finds, changes and removes them |
//! | [`decals`], [`particles`] | What a program adds and then forgets |
//! | [`colormaps`], [`fade`], [`palette_choice`] | The palette, the tables that lead into it, and fades |
//! | [`game_data`] | The entities and the keys that a level holds for a game |
//! | [`framing`] | The box around the props, and a camera that shows it |
//! | [`ray`], [`hit`], [`cast`], [`cast_map`] | Ray casting |
//! | [`script`] | All that changes: [`trigger`]s with their [`action`]s, [`switch`]es, [`mover`]s, [`attachment`]s, [`animation`] and [`playback`] |
//! | [`ground`], [`bodies`], [`prop_grid`] | Where things stand, what bodies collide as, and which props are near a place |
//! | [`ids`], [`slots`], [`index_map`], [`stamp`] | Ids, what is stored by them, and the files that a scene came from |

pub(crate) mod action;
pub(crate) mod animation;
pub(crate) mod attachment;
pub(crate) mod bodies;
mod cast;
mod cast_map;
mod colormaps;
mod decals;
mod edit;
mod fade;
mod framing;
pub(crate) mod game_data;
pub(crate) mod ground;
mod hit;
mod ids;
mod index_map;
mod light;
mod link;
mod model;
pub(crate) mod mover;
mod palette_choice;
mod particles;
pub(crate) mod playback;
mod prop;
mod prop_grid;
mod ray;
pub(crate) mod script;
mod sector;
mod slab;
mod slots;
mod sprite;
mod stamp;
pub(crate) mod switch;
pub(crate) mod trigger;
mod world;

pub(crate) use colormaps::SceneColormaps;
pub use game_data::{Entity, GameKeys};
pub(crate) use hit::Cylinder;
pub use hit::{Hit, Target};
pub use ids::{
    GroupId, LightId, ModelId, MoverId, PropId, SectorId, SheetId, SlabId, SpriteId, TextureId, WallId,
};
pub(crate) use ids::{Names, TextureOwner};
pub use light::Light;
pub use model::Model;
pub(crate) use model::{Shape, VoxelFrame};
pub(crate) use particles::Burst;
pub use particles::Particles;
pub use playback::Playback;
pub use prop::Prop;
pub(crate) use prop::{PropInstance, RigState};
pub use ray::Ray;
pub use sector::{Sector, Wall};
pub use slab::Slab;
pub use sprite::Sprite;
pub(crate) use stamp::FileStamp;
pub use world::Scene;
