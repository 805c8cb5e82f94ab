//! Debug views, frame stepping and pixel history: tools that show how a frame was drawn.
//!
//! A [`Recording`] is a frame capture. The plain kernels draw the frame once, and log every wall that a column's ray
//! crosses and every fragment that they produce. The tools only read that log, so they show what the real renderer did.
//!
//! ```
//! use finesine::xray::{Recording, View};
//!
//! let scene = finesine::load::built_in();
//! let recording = Recording::new(&mut finesine::Renderer::new(), &scene, &scene.start(), 320, 200)?;
//! println!("{}", recording.explain(160, 190).expect("that pixel is in the frame"));
//!
//! let mut frame = recording.frame().clone();
//! recording.draw(View::Overdraw, &mut frame.canvas());
//! # Ok::<(), finesine::SizeError>(())
//! ```
//!
//! [`Switches`] choose between each old trick and its alternatives.
//! [`covers`], [`is_outside`] and [`ray_aabb`] are three tests of the plain kernels, to try on numbers of your own.

mod bounds;
mod charts;
mod debug_view;
mod explain;
mod frozen;
pub(crate) mod overlay;
mod plan;
mod recording;
mod split;
mod steps;
mod story;
mod time;
mod views;

pub use charts::{cost_plan, stage_chart};
pub use debug_view::View;
pub use recording::Recording;
pub use split::split;
pub use steps::Grain;
pub use story::{Opening, Story, Surface};

pub use crate::mesh::covers;
pub use crate::probe::{Switch, SwitchError, Switches};
pub use crate::view::is_outside;
pub use crate::voxel::ray_aabb;
