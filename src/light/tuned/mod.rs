//! The parts of `light` that exist only for speed.

mod colour;
mod shade;

pub use colour::{FogLanes, look_up_colours};
pub use shade::{ordered_dither_x8, thresholds_from};
