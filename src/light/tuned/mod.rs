//! The parts of `light` that exist only for speed.

mod fog;
mod shade;

pub use shade::{falloff_x8, ordered_dither_x8, thresholds_from};
