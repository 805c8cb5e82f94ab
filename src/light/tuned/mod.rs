//! The parts of `light` that exist only for speed.

mod colour;
mod shade;

pub use colour::Weights;
pub use shade::{ordered_dither_lanes, thresholds_at};
