//! `finesine bench`: the time from a pose to the finished pixels, along a path.

use std::path::{Path, PathBuf};

use finesine::{Camera, Frame, Stats};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::options::Options;
use crate::output::{Inputs, write_csv};
use crate::timing::{self, Route, Sample, mean, percentile, rounded};
use crate::{Outcome, progress};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    route: Route,
    /// Write each pose's time, stages and work
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Compare with an earlier run, saved by `bench --json > FILE`. On a busy machine, use `finesine compare`
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// The name of a count, and where to find it.
type Count = (&'static str, fn(&Stats) -> usize);

const WORK: [Count; 6] = [
    ("props_kept", |stats| stats.props_kept),
    ("triangles", |stats| stats.triangles),
    ("walls", |stats| stats.walls),
    ("rays", |stats| stats.rays),
    ("nodes", |stats| stats.nodes),
    ("leaves", |stats| stats.leaves),
];

/// The fields of a report that `--compare` uses.
#[derive(Deserialize)]
struct Run {
    size: [usize; 2],
    poses: usize,
    threads: usize,
    best_ms: f64,
    noise: f64,
    checksum: String,
}

pub fn run(Arguments { route, csv, compare, json, options }: &Arguments) -> Outcome {
    let (scene, [width, height]) = (options.scene()?, options.size());
    let cameras = route.cameras(options, &scene)?;
    let inputs = Inputs::new(scene.files().chain(route.path.as_deref()).chain(compare.as_deref()));
    csv.iter().try_for_each(|csv| inputs.check(csv, &["csv"]))?;
    let saved = compare.as_deref().map(|file| read_run(file, [width, height], cameras.len())).transpose()?;
    timing::warn_if_debug();
    let (mut renderer, mut frame) = (options.renderer(), Frame::new(width, height)?);
    renderer.set_timing(true);
    // The first frame builds the palette and sizes the working memory.
    renderer.render(&scene, &cameras[0], &mut frame);

    let bar = progress::frames((route.passes as usize + 1) * cameras.len());
    let passes = Vec::from_iter(
        (0..route.passes).map(|_| route.pass(&mut renderer, &scene, &cameras, &mut frame, |_| bar.inc(1))),
    );
    let (all, best) = (passes.concat(), timing::fastest(&passes));
    let (times, threads, crc32) = (
        Vec::from_iter(all.iter().map(|sample| sample.0)),
        renderer.threads(),
        crc32fast::hash(&frame.to_rgb()),
    );

    // A last pass hashes every pixel, which would evict cache lines between timed frames. It also counts the work, on one
    // thread, because more threads cut the frame into more strips and so repeat some of it.
    let mut hasher = crc32fast::Hasher::new();
    renderer.set_threads(1);
    let counted = route.pass(&mut renderer, &scene, &cameras, &mut frame, |frame| {
        hasher.update(bytemuck::cast_slice(frame.pixels()));
        bar.inc(1);
    });
    drop(bar);
    let mean_work =
        WORK.map(|(name, of)| (name, json!(rounded(mean(&counted, |(_, stats)| of(stats) as f64), 1))));
    let mut report = json!({
        "size": [width, height],
        "threads": threads,
        "vector_level": renderer.vector_level(),
        "poses": cameras.len(),
        "passes": route.passes,
        "best_ms": rounded(mean(&best, |sample| sample.0), 5),
        "mean_ms": rounded(mean(&all, |sample| sample.0), 5),
        "median_ms": rounded(percentile(&times, 0.5), 5),
        "p99_ms": rounded(percentile(&times, 0.99), 5),
        "noise": rounded(timing::noise(&Vec::from_iter(times.chunks(cameras.len()).map(|pass| pass.iter().sum()))), 3),
        "stage_ms": Value::from_iter(timing::stage_ms(&all)),
        "work": Value::from_iter([("props", json!(counted[0].1.props))].into_iter().chain(mean_work)),
        "slowest": timing::slowest(cameras.iter().zip(best.iter().map(|sample| sample.0))),
        "crc32": format!("{crc32:08x}"),
        "checksum": format!("{:08x}", hasher.finalize()),
    });
    if let Some(saved) = saved {
        report["comparison"] = comparison(&Run::deserialize(&report)?, &saved);
    }
    crate::print(&report, *json)?;
    csv.iter().try_for_each(|csv| write_csv(csv, &table(&cameras, &best, &counted)))
}

/// A header, and a row for each pose.
fn table(cameras: &[Camera], best: &[Sample], counted: &[Sample]) -> Vec<Vec<String>> {
    let stages = Stats::default().stages().map(|(name, _)| format!("{name}_ms"));
    let header = ["x", "y", "z", "yaw", "pitch", "best_ms"].map(String::from).into_iter().chain(stages);
    let rows = cameras.iter().zip(best).zip(counted).map(|((camera, best), (_, counted))| {
        let times = [rounded(best.0, 5)]
            .into_iter()
            .chain(timing::stage_ms(&[*best]).into_iter().map(|stage| stage.1));
        let numbers = times.map(|ms| ms.to_string()).chain(WORK.map(|(_, of)| of(counted).to_string()));
        timing::pose_text(camera).split(',').map(String::from).chain(numbers).collect()
    });
    [header.chain(WORK.map(|(name, _)| name.into())).collect()].into_iter().chain(rows).collect()
}

fn read_run(file: &Path, size: [usize; 2], poses: usize) -> Outcome<Run> {
    const MAX_BYTES: u64 = 1 << 20;
    let failed = |cause: &dyn std::fmt::Display| format!("{}: {cause}", file.display());
    if file.metadata().is_ok_and(|metadata| !metadata.is_file() || metadata.len() > MAX_BYTES) {
        return Err(failed(&"is not a saved run: expected a file of under 1 MiB, from `bench --json`").into());
    }
    // Some shells save what is piped to them as UTF-16.
    let bytes = std::fs::read(file).map_err(|error| failed(&format!("cannot be read: {error}")))?;
    let run: Run = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|error| failed(&format!("is not a run saved by `bench --json`: {error}")))?;
    if (run.size, run.poses) != (size, poses) {
        let ([width, height], [saved_width, saved_height]) = (size, run.size);
        let saved = format!("{} poses at {saved_width}x{saved_height}", run.poses);
        return Err(failed(&format!("has {saved}, and this run {poses} at {width}x{height}")).into());
    }
    Ok(run)
}

fn comparison(now: &Run, saved: &Run) -> Value {
    let noise = now.noise.max(saved.noise);
    json!({
        "verdict": timing::verdict(now.best_ms, saved.best_ms, noise),
        "ratio": rounded(now.best_ms / saved.best_ms, 3),
        "noise": noise,
        "saved_ms": saved.best_ms,
        "saved_threads": saved.threads,
        "pixels": if now.checksum == saved.checksum { "same" } else { "changed" },
    })
}
