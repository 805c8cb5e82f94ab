//! A CPU-only renderer in the manner of the 386/486 era.
//!
//! One frame holds Doom-style rooms drawn without a BSP, meshes lit at their
//! vertices, and voxel props ray-cast through octrees. They share one camera,
//! one rule for light and one z-buffer, and hide each other correctly.
//!
//! ```
//! use finesine::{Frame, Renderer};
//!
//! let scene = finesine::load::built_in();
//! let mut frame = Frame::new(320, 200)?;
//! Renderer::new().render(&scene, &scene.start(), &mut frame);
//! assert_eq!(frame.pixels().len(), 320 * 200);
//! # Ok::<(), finesine::SizeError>(())
//! ```
//!
//! # Reading the source
//!
//! Start with `render/stages.rs`, which lists the stages of a frame in one function. Then read the three renderers.
//! Each is one file, from geometry to a pixel's colour:
//!
//! - `sector/plain.rs` draws rooms.
//! - `mesh/plain.rs` draws triangles.
//! - `voxel/plain.rs` draws voxels.
//!
//! The folders named `tuned` draw the same pixels faster, and can be skipped. `docs/architecture.md` has a diagram of
//! all the modules, and `docs/glossary.md` explains the terms.
#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic if the stream is closed")]

mod frame;
mod light;
pub mod load;
mod map;
pub mod math;
mod mesh;
mod palette;
pub mod play;
mod portal;
mod probe;
mod render;
pub mod save;
mod scene;
mod sector;
mod view;
pub mod viewer;
mod voxel;
#[cfg(feature = "window")]
pub mod window;
pub mod xray;

pub use frame::{Canvas, Font, Frame, Picture, SizeError};
pub use light::Fog;
pub use load::vertices::Vertex;
pub use map::{LinkError, SectorFog};
pub use mesh::Shading;
pub use render::{Kernels, Renderer, Stats};
pub use scene::{
    Entity, GameKeys, GroupId, Hit, Light, LightId, Model, ModelId, MoverId, Particles, Playback, Prop,
    PropId, Ray, Scene, Sector, SectorId, SheetId, Slab, SlabId, Sprite, SpriteId, Target, TextureId, Wall,
    WallId,
};

pub use view::Camera;
pub use voxel::{Volume, VolumeError, VoxelHit};

#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct ApiPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/animation.md")]
struct AnimationPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/kit.md")]
struct KitPage;
