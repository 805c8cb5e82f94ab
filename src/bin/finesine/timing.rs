//! Timing frames, for the subcommands that measure.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use finesine::{Camera, Frame, Renderer, Scene, Stats, play};
use serde_json::{Value, json};

use crate::console::{self, Outcome, rounded};
use crate::options::SceneOptions;
use crate::statistics::mean;
use crate::values;

/// Which frames to time.
#[derive(clap::Args)]
pub struct Route {
    /// A camera path, with `x y z yaw pitch` on each line [default: a full turn on the spot, or an orbit of a lone
    /// model]
    #[arg(long, value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// How many times to draw the whole path
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    pub passes: u32,
    /// Let time pass at N poses a second, so that doors and lights move [default: time stands still]
    #[arg(long, value_name = "N", value_parser = values::within(0.1..=1000.0))]
    fps: Option<f32>,
}

/// The measurements of one frame.
#[derive(Clone, Copy)]
pub struct FrameTiming {
    pub camera: Camera,
    /// The time of the whole frame, in milliseconds.
    pub ms: f64,
    /// The milliseconds that it then took to move the scene on to the next frame. They are no part of `ms`.
    pub moving_ms: f64,
    /// The time of each stage, and the counts of work.
    pub stats: Stats,
}

impl Route {
    pub fn cameras(&self, options: &SceneOptions, scene: &Scene) -> Outcome<Vec<Camera>> {
        const POSES_IN_A_TURN: u8 = 64;
        match &self.path {
            Some(path) => options.path(path),
            None => Ok(full_turn(scene, options.camera(scene), POSES_IN_A_TURN)),
        }
    }

    /// Draws each pose once, and calls `after_each` with its frame. Every pass starts from the scene as it is now.
    pub fn pass(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        cameras: &[Camera],
        frame: &mut Frame,
        mut after_each: impl FnMut(&Frame),
    ) -> Vec<FrameTiming> {
        let mut scene = Cow::Borrowed(scene);
        let mut timings = Vec::with_capacity(cameras.len());
        for camera in cameras {
            let mut timing = time_frame(renderer, &scene, camera, frame);
            after_each(frame);
            if let Some(fps) = self.fps {
                let scene = scene.to_mut();
                let start = Instant::now();
                play::advance(scene, fps.recip(), Some(camera.position));
                timing.moving_ms = milliseconds(start.elapsed());
            }
            timings.push(timing);
        }
        timings
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn time_frame(renderer: &mut Renderer, scene: &Scene, camera: &Camera, frame: &mut Frame) -> FrameTiming {
    let start = Instant::now();
    let stats = renderer.render(scene, camera, frame);
    FrameTiming { ms: milliseconds(start.elapsed()), moving_ms: 0.0, camera: *camera, stats }
}

/// Each pose's fastest frame among some passes.
pub fn fastest(passes: &[Vec<FrameTiming>]) -> Vec<FrameTiming> {
    let mut fastest = passes[0].clone();
    for pass in &passes[1..] {
        for (best, timing) in fastest.iter_mut().zip(pass) {
            if timing.ms < best.ms {
                *best = *timing;
            }
        }
    }
    fastest
}

pub fn mean_ms(timings: &[FrameTiming]) -> f64 {
    mean(timings.iter().map(|timing| timing.ms))
}

/// The names of a frame's stages, in order.
pub fn stage_names() -> Vec<&'static str> {
    Stats::default().stages().map(|(name, _)| name).collect()
}

/// The mean time of each stage in milliseconds, in the order of [`stage_names`].
pub fn mean_stage_ms(timings: &[FrameTiming]) -> Vec<f64> {
    let mut totals = vec![0.0; stage_names().len()];
    for timing in timings {
        for (total, (_, time)) in totals.iter_mut().zip(timing.stats.stages()) {
            *total += milliseconds(time);
        }
    }
    totals.iter().map(|total| rounded(total / timings.len() as f64, 4)).collect()
}

/// A camera's x, y, z, yaw and pitch, as text.
pub fn pose_fields(camera: &Camera) -> [String; 5] {
    let [x, y, z] = camera.position;
    [x, y, z, camera.yaw, camera.pitch].map(|number| number.to_string())
}

/// The three slowest of some frames, slowest first, each with its value for `--pose` and its time in milliseconds.
pub fn slowest(timings: &[FrameTiming]) -> Value {
    let mut timings: Vec<&FrameTiming> = timings.iter().collect();
    timings.sort_by(|first, second| second.ms.total_cmp(&first.ms));

    let mut entries = Vec::new();
    for timing in timings.iter().take(3) {
        entries.push(json!({ "pose": pose_fields(&timing.camera).join(","), "ms": rounded(timing.ms, 4) }));
    }
    entries.into()
}

pub fn warn_if_debug() {
    if cfg!(debug_assertions) {
        console::say("warning: this is a debug build; time one made with --release");
    }
}

/// Cameras that turn a full circle on the spot, or orbit the scene's centre if it has no map.
pub fn full_turn(scene: &Scene, start: Camera, poses: u8) -> Vec<Camera> {
    let [start_x, start_y, _] = start.position;
    let [pivot_x, pivot_y] = match scene.bounds() {
        Some([low, high]) if scene.sectors().is_none() => {
            [low[0].midpoint(high[0]), low[1].midpoint(high[1])]
        }
        _ => [start_x, start_y],
    };
    let dx = start_x - pivot_x;
    let dy = start_y - pivot_y;

    let mut cameras = Vec::new();
    for step in 0..poses {
        let degrees = f32::from(step) * 360.0 / f32::from(poses);
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut camera = start;
        camera.position[0] = pivot_x + dx * cos - dy * sin;
        camera.position[1] = pivot_y + dx * sin + dy * cos;
        camera.yaw += degrees;
        cameras.push(camera);
    }
    cameras
}
