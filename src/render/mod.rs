//! One frame, from start to finish. Start with [`stages`], which lists the stages in one function.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`stages`] | The order of the stages |
//! | [`renderer`], [`stats`] | What a program calls, and what it gets back |
//! | [`pipeline`] | What is done once for a whole frame |
//! | [`shared_frame`], [`view_frame`] | What all views of a frame share, and what all strips of a view share |
//! | [`cull`], [`lights`] | Frustum culling of props; and choosing the point lights |
//! | [`copies`] | The props that reach through linked portals |
//! | [`depth`] | Where the z-buffer is filled in |
//! | [`vga`], [`sample_views`] | The 256-colour mode, and the views that its palette is chosen from |
//! | [`props`], [`blobs`], [`particles`], [`subview`], [`viewmodels`], [`fade`] | The stages of those names |
//! | [`strips`], [`pool`] | Cuts the frame into strips, and shares those among threads |
//! | [`tuned`] | Work round the props and the particles that can be skipped |
//!
//! No pixel's value depends on where a strip begins, so any number of threads gives the same picture.

mod blobs;
mod copies;
mod cull;
mod depth;
mod fade;
mod lights;
mod particles;
mod pipeline;
mod pool;
mod props;
mod renderer;
mod sample_views;
mod shared_frame;
mod stages;
mod stats;
mod strips;
mod subview;
#[cfg(test)]
pub(crate) mod tests;
mod tuned;
mod vga;
mod view_frame;
mod viewmodels;

pub use renderer::{Kernels, Renderer};
pub use stats::Stats;
