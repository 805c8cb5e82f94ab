//! Visibility through portals: which walls a screen column meets, and what each of them hides. Nothing here draws.
//!
//! Doom gets its walls in order from a BSP tree that is built ahead of time, so its walls can never move. Here the
//! order is found in every frame. Start in the camera's region and find the nearest wall on a column's ray. If that
//! is a portal, go on in the region behind it. Each step moves strictly away from the eye, so the walk ends.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`rays`] | Whether a column's ray meets a wall, and which of two walls is nearer |
//! | [`stack`] | Which sectors are on the two sides of a wall, when some sectors move |
//! | [`shadow`] | Which walls a point light meets, and what they hide from it |
//! | [`cursor`] | How far one column's ray has come |
//!
//! `sector/plain.rs` puts these together.

mod cursor;
mod lights;
mod rays;
mod shadow;
mod stack;
pub(crate) mod tuned;

pub(crate) use cursor::RayCursor;
pub(crate) use lights::{FrameLight, FrameLights};
pub(crate) use rays::{LinearInt, ProjectedWall, Rays};
pub(crate) use stack::SectorPair;
