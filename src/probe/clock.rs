//! The time that each stage of a frame takes.

use std::time::{Duration, Instant};

/// The stages of a frame, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Cull,
    Walk,
    Flats,
    Walls,
    Sky,
    Depth,
    Masked,
    Slabs,
    Blobs,
    Meshes,
    Voxels,
    Fog,
    Subviews,
    Blend,
    Resolve,
}

impl Stage {
    pub const NAMES: [&str; 15] = [
        "cull", "walk", "flats", "walls", "sky", "depth", "masked", "slabs", "blobs", "meshes", "voxels",
        "fog", "subviews", "blend", "resolve",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A stopwatch with a total for each stage. Unless it `is_on`, it never reads the system clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    is_on: bool,
    pub times: [Duration; Stage::NAMES.len()],
    running: Option<(Stage, Instant)>,
}

impl Clock {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    #[inline]
    pub fn switch(&mut self, to: Option<Stage>) {
        if self.is_on && self.running.map(|running| running.0) != to {
            let now = Instant::now();
            if let Some((stage, since)) = self.running {
                self.times[stage as usize] += now - since;
            }
            self.running = to.map(|stage| (stage, now));
        }
    }
}
