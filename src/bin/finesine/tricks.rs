//! `finesine tricks`: what each switch costs and changes, on this machine.
//!
//! All frames use the plain kernels, because only they have the switches. Every pass measures every setting once, so
//! that background load affects all settings equally and shows up as noise.

use finesine::xray::{Switch, Switches};
use finesine::{Camera, Frame, Kernels, Renderer, Scene};
use serde::Serialize;

use crate::console::{self, Outcome, rounded};
use crate::options::SceneOptions;
use crate::statistics::{self, minimum};
use crate::{microbenchmarks, progress, timing};

/// The lowest noise that a verdict allows for. Closer agreement between passes is down to chance.
const MIN_NOISE: f64 = 0.03;

#[derive(clap::Args)]
pub struct TricksArguments {
    /// How many times to measure everything
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

/// One value of one switch, and its measurements from each pass.
struct Trial {
    switch: &'static Switch,
    value: &'static str,
    /// Nanoseconds per call for a maths function; otherwise milliseconds per frame in the affected stages.
    alone: Vec<f64>,
    frame_ms: Vec<f64>,
    /// For a maths function, the worst error against the exact result.
    worst_error: Option<f64>,
    /// The number of pixels, over all poses, that differ from those of the switch's default value.
    pixels_changed: usize,
    /// The largest difference in any channel of those pixels.
    worst_change: u8,
}

/// The report, with the keys that `--json` prints.
#[derive(Serialize)]
struct TricksReport {
    size: [usize; 2],
    poses: usize,
    passes: u32,
    pixels: usize,
    trials: Vec<TrialReport>,
}

#[derive(Serialize)]
struct TrialReport {
    switch: &'static str,
    value: &'static str,
    alone: f64,
    alone_unit: &'static str,
    alone_noise: f64,
    alone_verdict: Option<&'static str>,
    frame_ms: f64,
    frame_noise: f64,
    frame_verdict: Option<&'static str>,
    worst_error: Option<f64>,
    pixels_changed: usize,
    worst_change: u8,
}

pub fn run(arguments: &TricksArguments) -> Outcome {
    const DEFAULT_SIZE: [usize; 2] = [320, 200];
    const POSES: u8 = 3;

    let TricksArguments { passes, json, options } = arguments;
    let scene = options.scene()?;
    let cameras = timing::full_turn(&scene, options.camera(&scene), POSES);
    let [width, height] = options.size.unwrap_or(DEFAULT_SIZE);
    let trials = run_trials(arguments, &scene, &cameras, &mut Frame::new(width, height)?)?;

    let mut trial_reports = Vec::new();
    for trials_of_switch in trials.chunk_by(|first, second| first.switch == second.switch) {
        let default = &trials_of_switch[0];
        trial_reports.extend(trials_of_switch.iter().map(|trial| trial.report(default)));
    }
    let report = TricksReport {
        size: [width, height],
        poses: cameras.len(),
        passes: *passes,
        pixels: width * height * cameras.len(),
        trials: trial_reports,
    };
    if *json { console::print(&serde_json::to_value(report)?, true) } else { console::write(&report.table()) }
}

/// Measures every value of every switch. A switch's default value comes first.
fn run_trials(
    arguments: &TricksArguments,
    scene: &Scene,
    cameras: &[Camera],
    frame: &mut Frame,
) -> Outcome<Vec<Trial>> {
    timing::warn_if_debug();
    let mut renderer = arguments.options.renderer();
    renderer.set_kernels(Kernels::Plain);
    renderer.set_threads(1);
    renderer.set_timing(true);
    let base_switches = renderer.switches();

    let mut trials = Vec::new();
    for switch in Switches::ALL.iter() {
        trials.extend(switch.values.iter().map(|value| Trial::new(switch, value)));
    }

    let bar = progress::frames(arguments.passes as usize * trials.len() * cameras.len());
    let mut default_pixels = Vec::new();
    for _ in 0..arguments.passes {
        for trial in &mut trials {
            *renderer.switches_mut() = base_switches;
            renderer.switches_mut().set(trial.switch.name, trial.value)?;
            let pixels = trial.measure(&mut renderer, scene, cameras, frame);
            if trial.is_default() {
                default_pixels = pixels;
            } else {
                trial.count_changes(&pixels, &default_pixels);
            }
            bar.inc(cameras.len() as u64);
        }
    }
    Ok(trials)
}

/// The stages whose time a switch can change.
fn stages_affected_by(switch: &str) -> &'static [&'static str] {
    match switch {
        "walls" => &["walk", "walls"],
        "culling" | "screen_rects" => &["cull", "meshes", "voxels"],
        "voxels" => &["voxels"],
        "dither" => &["flats", "walls", "lights", "meshes", "voxels"],
        "colour" | "fog" | "mipmaps" => &["flats", "walls", "lights", "masked", "slabs", "meshes", "voxels"],
        "shadows" => &["cull", "flats", "walls", "lights", "slabs", "blobs"],
        _ => &["meshes"],
    }
}

impl Trial {
    fn new(switch: &'static Switch, value: &'static str) -> Self {
        Self {
            switch,
            value,
            alone: Vec::new(),
            frame_ms: Vec::new(),
            worst_error: None,
            pixels_changed: 0,
            worst_change: 0,
        }
    }

    fn is_default(&self) -> bool {
        self.value == self.switch.values[0]
    }

    /// Measures one pass, and returns the RGB bytes of all its frames.
    fn measure(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        cameras: &[Camera],
        frame: &mut Frame,
    ) -> Vec<u8> {
        let affected_stages = stages_affected_by(self.switch.name);
        let mut pixels = Vec::new();
        let mut frame_ms = 0.0;
        let mut affected_ms = 0.0;
        for camera in cameras {
            for (stage, time) in renderer.render(scene, camera, frame).stages() {
                let share_of_mean = timing::milliseconds(time) / cameras.len() as f64;
                frame_ms += share_of_mean;
                if affected_stages.contains(&stage) {
                    affected_ms += share_of_mean;
                }
            }
            pixels.append(&mut frame.to_rgb());
        }

        self.frame_ms.push(frame_ms);
        match microbenchmarks::measure(self.switch.name, self.value) {
            Some(cost) => {
                self.alone.push(cost.nanoseconds_per_call);
                self.worst_error = Some(cost.worst_error);
            }
            None => self.alone.push(affected_ms),
        }
        pixels
    }

    /// Compares two lists of RGB bytes.
    fn count_changes(&mut self, pixels: &[u8], default_pixels: &[u8]) {
        let pairs = pixels.chunks(3).zip(default_pixels.chunks(3));
        self.pixels_changed = pairs.filter(|(pixel, default)| pixel != default).count();

        let changes = pixels.iter().zip(default_pixels).map(|(channel, default)| channel.abs_diff(*default));
        self.worst_change = changes.max().unwrap_or(0);
    }

    fn report(&self, default: &Self) -> TrialReport {
        let mut report = TrialReport {
            switch: self.switch.name,
            value: self.value,
            alone: rounded(minimum(&self.alone), 3),
            alone_unit: if self.worst_error.is_some() { "ns" } else { "ms" },
            alone_noise: rounded(joint_noise(&self.alone, &default.alone), 3),
            alone_verdict: None,
            frame_ms: rounded(minimum(&self.frame_ms), 3),
            frame_noise: rounded(joint_noise(&self.frame_ms, &default.frame_ms), 3),
            frame_verdict: None,
            worst_error: self.worst_error,
            pixels_changed: self.pixels_changed,
            worst_change: self.worst_change,
        };
        if !self.is_default() {
            report.alone_verdict = Some(verdict(&self.alone, &default.alone));
            report.frame_verdict = Some(verdict(&self.frame_ms, &default.frame_ms));
        }
        report
    }
}

/// The noise to allow for when two lists of times are compared.
fn joint_noise(times: &[f64], default_times: &[f64]) -> f64 {
    statistics::noise(times).max(statistics::noise(default_times)).max(MIN_NOISE)
}

/// Compares the fastest of some times with the fastest of the default value's, allowing for noise.
fn verdict(times: &[f64], default_times: &[f64]) -> &'static str {
    let time = minimum(times);
    let default_time = minimum(default_times);
    let margin = 1.0 + joint_noise(times, default_times);
    if time * margin < default_time {
        "faster"
    } else if time > default_time * margin {
        "slower"
    } else {
        "within noise"
    }
}

impl TricksReport {
    fn table(&self) -> String {
        let [width, height] = self.size;
        let mut text = format!("Plain kernels on one thread, {} poses at {width}x{height}. ", self.poses);
        text += "Each line is compared with its switch's first.\n";
        text += "\"alone\" times one call of a maths function, or the stages that the switch affects.\n\n";
        text += &format!(
            "{:14}{:>18}{:>20}{:>13}{:>18}\n",
            "", "alone", "frame", "worst error", "pixels changed"
        );
        for switch in Switches::ALL.iter() {
            text += &format!("{}: {}\n", switch.name, switch.about);
            for trial in self.trials.iter().filter(|trial| trial.switch == switch.name) {
                text += &trial.line(self.pixels);
            }
        }
        text
    }
}

impl TrialReport {
    /// The trial's line of the table. `pixels` is the number of pixels in all its frames.
    fn line(&self, pixels: usize) -> String {
        let alone = format!("{:.2} {} ±{:2.0}%", self.alone, self.alone_unit, self.alone_noise * 100.0);
        let frame = format!("{:.2} ms ±{:2.0}%", self.frame_ms, self.frame_noise * 100.0);
        let error = match self.worst_error {
            Some(error) => format!("{error:.1e}"),
            None => format!("{}/255", self.worst_change),
        };
        let percent_changed = self.pixels_changed as f64 * 100.0 / pixels as f64;
        let changed = format!("{} ({percent_changed:.1}%)", self.pixels_changed);
        format!("  {:12}{alone:>18}{frame:>20}{error:>13}{changed:>18}{}\n", self.value, self.remark())
    }

    /// The verdicts in words. The default value has none.
    fn remark(&self) -> String {
        let (Some(alone), Some(in_frame)) = (self.alone_verdict, self.frame_verdict) else {
            return String::new();
        };
        let conclusion = match (alone, self.value) {
            ("faster", "exact") | ("slower", "doom") => ": the old trick now loses",
            ("faster", "cells" | "off") if self.pixels_changed == 0 => ": the trick loses in this scene",
            _ => "",
        };
        if alone == in_frame {
            format!("   {alone}{conclusion}")
        } else {
            format!("   {alone} alone{conclusion}; {in_frame} in a frame")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_counts_only_past_the_noise() {
        let noisy = [10.0, 12.5, 99.0];
        let verdicts = [7.9, 8.1, 12.4, 12.6].map(|time| verdict(&[time], &noisy));
        assert_eq!(verdicts, ["faster", "within noise", "within noise", "slower"]);
        assert_eq!(joint_noise(&[8.0], &[9.0]), MIN_NOISE);
    }
}
