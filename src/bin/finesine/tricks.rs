//! `finesine tricks`: what each switch costs and changes, on this machine.
//!
//! All frames use the plain kernels, because only they have the switches. Every pass measures every setting once, so
//! that background load affects all settings equally and shows up as noise.

use std::hint::black_box;
use std::time::Instant;

use finesine::math::{
    Angle, Fixed, LOMONT_MAGIC, QUAKE_MAGIC, approx_distance, inv_sqrt_with, point_to_dist,
};
use finesine::xray::{Switch, Switches};
use finesine::{Camera, Frame, Kernels, Renderer, Scene};
use serde_json::{Value, json};

use crate::options::Options;
use crate::timing::{self, percentile, rounded};
use crate::{Outcome, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many times to measure everything
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// One setting of one switch, and its measurements from each pass.
struct Trial {
    switch: &'static Switch,
    value: &'static str,
    /// Nanoseconds per call for a maths function; otherwise milliseconds per frame in the affected stages.
    alone: Vec<f64>,
    frame_ms: Vec<f64>,
    /// For a maths function, the worst error against the exact result.
    error: Option<f64>,
    /// How many pixels differ from the default setting over all poses, and the largest difference in any channel.
    changes: (usize, u8),
}

pub fn run(Arguments { passes, json, options }: &Arguments) -> Outcome {
    let (scene, [width, height]) = (options.scene()?, options.size.unwrap_or([320, 200]));
    let cameras = timing::full_turn(&scene, options.camera(&scene), 3);
    timing::warn_if_debug();
    let (mut renderer, mut frame) = (options.renderer(), Frame::new(width, height)?);
    renderer.set_kernels(Kernels::Plain);
    renderer.set_threads(1);
    renderer.set_timing(true);

    let settings =
        Switches::ALL.iter().flat_map(|switch| switch.values.iter().map(move |&value| (switch, value)));
    let mut trials = Vec::from_iter(settings.map(|(switch, value)| Trial {
        switch,
        value,
        alone: Vec::new(),
        frame_ms: Vec::new(),
        error: None,
        changes: (0, 0),
    }));
    let (base_switches, mut baseline) = (renderer.switches(), Vec::new());
    let count = trials.len();
    let bar = progress::frames(*passes as usize * count * cameras.len());
    for trial in (0..*passes).flat_map(|_| 0..count) {
        bar.inc(cameras.len() as u64);
        let trial = &mut trials[trial];
        *renderer.switches_mut() = base_switches;
        renderer.switches_mut().set(trial.switch.name, trial.value)?;
        let pixels = trial.measure(&mut renderer, &scene, &cameras, &mut frame);
        if trial.is_default() {
            baseline.clone_from(&pixels);
        }
        let pairs = pixels.chunks(3).zip(baseline.chunks(3));
        let differences = pairs.filter_map(|(a, b)| a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max());
        trial.changes =
            differences.fold((0, 0), |(count, max), by| (count + usize::from(by > 0), max.max(by)));
    }
    drop(bar);

    let by_switch = trials.chunk_by(|a, b| a.switch == b.switch);
    let rows = by_switch.flat_map(|all| all.iter().map(|trial| trial.report(&all[0])));
    let report = json!({ "size": [width, height], "poses": cameras.len(), "passes": passes, "pixels": width * height * cameras.len(), "trials": rows.collect::<Value>() });
    if *json { crate::print(&report, true) } else { crate::write(&table(&report)) }
}

impl Trial {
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
        let stages: &[&str] = match self.switch.name {
            "walls" => &["walk", "walls"],
            "culling" | "screen_rects" => &["cull", "meshes", "voxels"],
            "voxels" => &["voxels"],
            "dither" => &["flats", "walls", "meshes", "voxels"],
            "colour" | "mipmaps" => &["flats", "walls", "masked", "slabs", "meshes", "voxels"],
            "shadows" => &["cull", "flats", "walls", "slabs", "blobs"],
            "fog" => &["depth", "fog"],
            _ => &["meshes"],
        };
        let (mut pixels, mut whole, mut part) = (Vec::new(), 0.0, 0.0);
        for camera in cameras {
            for (name, time) in renderer.render(scene, camera, frame).stages() {
                let milliseconds = time.as_secs_f64() * 1e3 / cameras.len() as f64;
                whole += milliseconds;
                part += if stages.contains(&name) { milliseconds } else { 0.0 };
            }
            pixels.append(&mut frame.to_rgb());
        }
        let timed = microbenchmark(self.switch.name, self.value);
        self.frame_ms.push(whole);
        self.alone.push(timed.map_or(part, |(nanoseconds, _)| nanoseconds));
        self.error = timed.map(|(_, error)| error);
        pixels
    }

    fn report(&self, default: &Self) -> Value {
        let compare = |own: &[f64], baseline: &[f64]| {
            let (time, noise) = (percentile(own, 0.0), timing::noise(own).max(timing::noise(baseline)));
            let verdict =
                (!self.is_default()).then(|| timing::verdict(time, percentile(baseline, 0.0), noise));
            (rounded(time, 3), rounded(noise, 3), verdict)
        };
        let alone = compare(&self.alone, &default.alone);
        let in_frame = compare(&self.frame_ms, &default.frame_ms);
        json!({
            "switch": self.switch.name,
            "value": self.value,
            "alone": alone.0,
            "alone_unit": if self.error.is_some() { "ns" } else { "ms" },
            "alone_noise": alone.1,
            "alone_verdict": alone.2,
            "frame_ms": in_frame.0,
            "frame_noise": in_frame.1,
            "frame_verdict": in_frame.2,
            "worst_error": self.error,
            "pixels_changed": self.changes.0,
            "worst_change": self.changes.1,
        })
    }
}

/// If the switch selects a maths function, returns its nanoseconds per call and its worst error. The error is
/// absolute for the sine, and relative for the others.
fn microbenchmark(switch: &str, value: &str) -> Option<(f64, f64)> {
    let part = |step: u32| f64::from(step.wrapping_mul(0x9e37_79b9)) / 4_294_967_296.0;
    let angle = |step: u32| {
        (Angle::from_degrees((part(step) * 360.0) as f32), (part(step) * std::f64::consts::TAU) as f32)
    };
    let sine_error = |(_, radians): (Angle, f32), found: f64| (found - f64::from(radians).sin()).abs();
    let vector =
        |step: u32| [part(step), part(step * step + 7)].map(|part| Fixed::from_num(part * 2000.0 - 999.5));
    let length_error =
        |[dx, dy]: [Fixed; 2], found: f64| (found / dx.to_num::<f64>().hypot(dy.to_num()) - 1.0).abs();
    let square = |step: u32| (1.0 + 3.0 * part(step)) as f32;
    let root_error = |x: f32, found: f64| (found * f64::from(x).sqrt() - 1.0).abs();
    let magic = if value.starts_with("quake") { QUAKE_MAGIC } else { LOMONT_MAGIC };
    Some(match (switch, value.rsplit('-').next()?) {
        ("sine", "table") => time(angle, |(angle, _)| angle.sin(), Fixed::to_num, sine_error),
        ("sine", _) => time(angle, |(_, radians)| radians.sin(), f64::from, sine_error),
        ("distance", "table") => time(vector, |[dx, dy]| point_to_dist(dx, dy), Fixed::to_num, length_error),
        ("distance", "approx") => {
            time(vector, |[dx, dy]| approx_distance(dx, dy), Fixed::to_num, length_error)
        }
        ("distance", _) => {
            let squared = |side: Fixed| f64::from(side.to_bits()).powi(2);
            let exact = |[dx, dy]: [Fixed; 2]| Fixed::from_bits((squared(dx) + squared(dy)).sqrt() as i32);
            time(vector, exact, Fixed::to_num, length_error)
        }
        ("inv_sqrt", "0") => time(square, |x| inv_sqrt_with(x, magic, 0), f64::from, root_error),
        ("inv_sqrt", "1") => time(square, |x| inv_sqrt_with(x, magic, 1), f64::from, root_error),
        ("inv_sqrt", "2") => time(square, |x| inv_sqrt_with(x, magic, 2), f64::from, root_error),
        ("inv_sqrt", _) => time(square, |x| x.sqrt().recip(), f64::from, root_error),
        _ => return None,
    })
}

/// Times `function` on one input at a time, as the plain kernels call it. `black_box` prevents vectorisation.
fn time<I: Copy, O: Copy>(
    input: impl Fn(u32) -> I,
    function: impl Fn(I) -> O,
    widen: impl Fn(O) -> f64,
    error: impl Fn(I, f64) -> f64,
) -> (f64, f64) {
    const REPEATS: u32 = 64;
    let (inputs, start) = (Vec::from_iter((0..4096).map(&input)), Instant::now());
    for _ in 0..REPEATS {
        for &input in black_box(&inputs) {
            black_box(function(input));
        }
    }
    let nanoseconds = start.elapsed().as_secs_f64() * 1e9 / f64::from(REPEATS) / inputs.len() as f64;
    (
        nanoseconds,
        (0..60_000).map(input).map(|input| error(input, widen(function(input)))).fold(0.0, f64::max),
    )
}

fn table(report: &Value) -> String {
    let mut text = format!(
        "Plain kernels on one thread, {} poses at {}x{}. Each line is compared with its switch's first.\n",
        report["poses"], report["size"][0], report["size"][1]
    );
    text += "\"alone\" times one call of a maths function, or the stages that the switch affects.\n\n";
    text +=
        &format!("{:14}{:>18}{:>20}{:>13}{:>18}\n", "", "alone", "frame", "worst error", "pixels changed");
    for row in report["trials"].as_array().into_iter().flatten() {
        let word = |key: &str| row[key].as_str().unwrap_or_default();
        let number = |key: &str| row[key].as_f64().unwrap_or_default();
        let switch = Switches::ALL.iter().find(|switch| switch.name == word("switch"));
        if let Some(switch) = switch.filter(|switch| switch.values[0] == word("value")) {
            text += &format!("{}: {}\n", switch.name, switch.about);
        }
        let alone =
            format!("{:.2} {} ±{:2.0}%", number("alone"), word("alone_unit"), number("alone_noise") * 100.0);
        let frame = format!("{:.2} ms ±{:2.0}%", number("frame_ms"), number("frame_noise") * 100.0);
        let error = row["worst_error"]
            .as_f64()
            .map_or(format!("{}/255", row["worst_change"]), |error| format!("{error:.1e}"));
        let percent = number("pixels_changed") * 100.0 / report["pixels"].as_f64().unwrap_or(1.0);
        let changed = format!("{} ({percent:.1}%)", row["pixels_changed"]);
        text +=
            &format!("  {:12}{alone:>18}{frame:>20}{error:>13}{changed:>18}{}\n", word("value"), remark(row));
    }
    text
}

fn remark(row: &Value) -> String {
    let Some((alone, in_frame)) = row["alone_verdict"].as_str().zip(row["frame_verdict"].as_str()) else {
        return String::new();
    };

    let conclusion = match (alone, row["value"].as_str()) {
        ("faster", Some("exact")) | ("slower", Some("doom")) => ": the old trick now loses",
        ("faster", Some("cells" | "off")) if row["pixels_changed"] == 0 => ": the trick loses in this scene",
        _ => "",
    };
    if alone == in_frame {
        format!("   {alone}{conclusion}")
    } else {
        format!("   {alone} alone{conclusion}; {in_frame} in a frame")
    }
}
