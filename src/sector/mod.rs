//! A Doom-style sector renderer that uses portals and no BSP. Start with [`plain`], which is the whole algorithm.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Walks each column through the portals, and draws walls, floors, ceilings and sky |
//! | [`parts`] | Which parts a wall has: a ceiling, a floor, and upper, lower or middle textures |
//! | [`setup`] | A wall's depth, and the distance along it, at each screen column |
//! | [`texturing`] | Where a texture lies on a wall, on a flat and in the sky |
//! | [`light`] | The light level, the tint and the fog that a surface takes from its sector |
//! | [`masked`] | Draws sprites and see-through walls over those |
//! | [`frame`], [`pieces`] | The input of the walk, and its output |
//! | [`features`] | What Doom lacks: slopes, mipmaps, point lights, slabs and subviews |
//! | [`tuned`], [`kernels`] | The same picture, faster; and the choice between the two |

mod features;
mod frame;
mod kernels;
mod light;
mod masked;
mod parts;
mod pieces;
mod plain;
mod setup;
mod texturing;
mod tuned;

pub(crate) use features::decals::VisDecal;
pub(crate) use features::slab::SlabRenderer;
pub(crate) use features::subview::{NearLimit, NearPlane, ShownSubview, SubviewKind, Subviews, WindowColumn};
pub(crate) use frame::{SectorFrame, ViewAngles};
pub(crate) use kernels::{SectorKernels, store_depth};
pub(crate) use light::SectorLight;
pub(crate) use masked::MaskedRenderer;
pub(crate) use pieces::Pieces;
pub(crate) use plain::column_shade;
pub(crate) use tuned::PieceGrid;
