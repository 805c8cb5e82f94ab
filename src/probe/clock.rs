//! The time that each stage of a frame takes.

use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

/// The clock that [`set_clock`] was given, if any.
static HOST_CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Replaces the clock that frames and their stages are timed by. It gives the time since any fixed moment.
///
/// WebAssembly has no clock of its own, so without this every time is zero there. Only the first call counts.
pub fn set_clock(clock: fn() -> Duration) {
    HOST_CLOCK.get_or_init(|| clock);
}

/// The time since a fixed moment.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    match HOST_CLOCK.get() {
        Some(clock) => clock(),
        None if cfg!(target_family = "wasm") => Duration::ZERO,
        None => START.elapsed(),
    }
}

/// The stages of a frame, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Cull,
    Walk,
    Flats,
    Walls,
    Sky,
    Lights,
    Depth,
    Masked,
    Slabs,
    Blobs,
    Meshes,
    Voxels,
    Subviews,
    Blend,
    Resolve,
}

impl Stage {
    /// The name of each stage, in the order of the stages.
    pub const NAMES: [&str; 15] = [
        "cull", "walk", "flats", "walls", "sky", "lights", "depth", "masked", "slabs", "blobs", "meshes",
        "voxels", "subviews", "blend", "resolve",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The stage that is being timed.
#[derive(Clone, Copy, Debug)]
struct RunningStage {
    stage: Stage,
    started_at: Duration,
}

/// A stopwatch with a total for each stage. Unless it `is_on`, it never reads the system clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    is_on: bool,
    /// The total time of each stage, in the order of the stages.
    pub times: [Duration; Stage::NAMES.len()],
    running: Option<RunningStage>,
}

impl Clock {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    /// Stops timing the stage that is running, and starts timing the `next`, if there is one.
    #[inline]
    pub fn switch(&mut self, next: Option<Stage>) {
        if !self.is_on || self.running.map(|running| running.stage) == next {
            return;
        }
        let now = now();
        if let Some(running) = self.running {
            self.times[running.stage as usize] += now.saturating_sub(running.started_at);
        }
        self.running = next.map(|stage| RunningStage { stage, started_at: now });
    }
}
