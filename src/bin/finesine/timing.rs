//! Helpers for the subcommands that measure: default camera poses, timed passes, and statistics that separate differences
//! from noise.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Instant;

use finesine::{Camera, Frame, Renderer, Scene, Stats, play};

use crate::options::Options;
use crate::{Outcome, values};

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

/// One frame's time in milliseconds, and its stages and work.
pub type Sample = (f64, Stats);

impl Route {
    pub fn cameras(&self, options: &Options, scene: &Scene) -> Outcome<Vec<Camera>> {
        self.path
            .as_ref()
            .map_or_else(|| Ok(full_turn(scene, options.camera(scene), 64)), |path| options.path(path))
    }

    /// Draws each pose once, and calls `after_each` with its frame. Every pass starts from the scene as it is now.
    pub fn pass(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        cameras: &[Camera],
        frame: &mut Frame,
        mut after_each: impl FnMut(&Frame),
    ) -> Vec<Sample> {
        let mut scene = Cow::Borrowed(scene);
        let draw = |camera: &Camera| {
            let sample = time(renderer, &scene, camera, frame);
            after_each(frame);
            self.fps
                .into_iter()
                .for_each(|fps| play::advance(scene.to_mut(), fps.recip(), Some(camera.position)));
            sample
        };
        cameras.iter().map(draw).collect()
    }
}

pub fn time(renderer: &mut Renderer, scene: &Scene, camera: &Camera, frame: &mut Frame) -> Sample {
    let start = Instant::now();
    let stats = renderer.render(scene, camera, frame);
    (start.elapsed().as_secs_f64() * 1e3, stats)
}

/// Each pose's fastest frame among some passes.
pub fn fastest(passes: &[Vec<Sample>]) -> Vec<Sample> {
    let of_pose = |pose: usize| passes.iter().map(|pass| pass[pose]).min_by(|a, b| a.0.total_cmp(&b.0));
    (0..passes[0].len()).filter_map(of_pose).collect()
}

pub fn mean<T>(items: &[T], of: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(of).sum::<f64>() / items.len() as f64
}

/// Each stage's name, and its mean time in milliseconds.
pub fn stage_ms(samples: &[Sample]) -> Vec<(&'static str, f64)> {
    let of_stage = |index| {
        mean(samples, |(_, stats)| stats.stages().nth(index).map_or(0.0, |stage| stage.1.as_secs_f64() * 1e3))
    };
    Stats::default()
        .stages()
        .enumerate()
        .map(|(index, (name, _))| (name, rounded(of_stage(index), 4)))
        .collect()
}

/// A camera as a value for `--pose`.
pub fn pose_text(&Camera { position: [x, y, z], yaw, pitch, .. }: &Camera) -> String {
    format!("{x},{y},{z},{yaw},{pitch}")
}

/// The three slowest of some poses, slowest first, each with its time in milliseconds.
pub fn slowest<'a>(poses: impl Iterator<Item = (&'a Camera, f64)>) -> serde_json::Value {
    let mut poses = Vec::from_iter(poses);
    poses.sort_by(|a, b| b.1.total_cmp(&a.1));
    let entry = |&(camera, ms): &(&Camera, f64)| serde_json::json!({ "pose": pose_text(camera), "ms": rounded(ms, 4) });
    poses.iter().take(3).map(entry).collect()
}

/// The lowest noise that is reported. Closer agreement between runs is down to chance.
const MIN_NOISE: f64 = 0.03;

pub fn warn_if_debug() {
    if cfg!(debug_assertions) {
        crate::say("warning: this is a debug build; time one made with --release");
    }
}

/// The nearest-rank percentile of `times`. `fraction` is from 0 to 1.
pub fn percentile(times: &[f64], fraction: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * fraction).ceil() as usize).clamp(1, sorted.len()) - 1]
}

/// The spread of repeated measurements: how much slower the median is than the fastest, as a fraction.
pub fn noise(times: &[f64]) -> f64 {
    (percentile(times, 0.51) / percentile(times, 0.0).max(f64::MIN_POSITIVE) - 1.0).max(MIN_NOISE)
}

/// Compares a time with an earlier one, allowing for noise.
pub fn verdict(time: f64, before: f64, noise: f64) -> &'static str {
    if time * (1.0 + noise) < before {
        "faster"
    } else if time > before * (1.0 + noise) {
        "slower"
    } else {
        "within noise"
    }
}

pub fn rounded(number: f64, digits: i32) -> f64 {
    (number * 10f64.powi(digits)).round() / 10f64.powi(digits)
}

/// Cameras that turn a full circle on the spot, or orbit the scene's centre if it has no map.
pub fn full_turn(scene: &Scene, start: Camera, poses: u8) -> Vec<Camera> {
    let bounds = scene.bounds().filter(|_| scene.sectors().is_none());
    let middle = bounds.map(|[low, high]| [0, 1].map(|axis| low[axis].midpoint(high[axis])));
    let [pivot_x, pivot_y] = middle.unwrap_or([start.position[0], start.position[1]]);
    let (dx, dy) = (start.position[0] - pivot_x, start.position[1] - pivot_y);
    let turned = |step: u8| {
        let (mut camera, degrees) = (start, f32::from(step) * 360.0 / f32::from(poses));
        let (sin, cos) = degrees.to_radians().sin_cos();
        camera.position[..2].copy_from_slice(&[pivot_x + dx * cos - dy * sin, pivot_y + dx * sin + dy * cos]);
        camera.yaw += degrees;
        camera
    };
    (0..poses).map(turned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_counts_only_past_the_noise() {
        let times = Vec::from_iter((100..300).rev().map(f64::from));
        assert_eq!([0.0, 0.5, 0.99].map(|fraction| percentile(&times, fraction)), [100.0, 199.0, 297.0]);
        assert_eq!([noise(&[8.0, 10.0, 99.0]), noise(&[8.0])], [0.25, MIN_NOISE]);
        assert_eq!(
            [7.9, 8.1, 12.4, 12.6].map(|time| verdict(time, 10.0, 0.25)),
            ["faster", "within noise", "within noise", "slower"]
        );
    }
}
