//! `finesine bench`: the time from a pose to the finished pixels, along a path.

use std::path::{Path, PathBuf};

use finesine::{Camera, Frame, Scene, Stats};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::console::{self, Outcome, rounded};
use crate::options::SceneOptions;
use crate::output::{Inputs, write_csv};
use crate::progress;
use crate::statistics::{self, mean, median, percentile};
use crate::timing::{self, FrameTiming, Route, mean_ms};

#[derive(clap::Args)]
pub struct BenchArguments {
    #[command(flatten)]
    route: Route,
    /// Write each pose's time, stages and work
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Give the ratio to a run saved by `bench --json > FILE`, and say if pixels changed. For a verdict, use `finesine compare`
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

/// One of the counts of work that a report has.
struct WorkCounter {
    name: &'static str,
    count: fn(&Stats) -> usize,
}

const WORK_COUNTERS: [WorkCounter; 6] = [
    WorkCounter { name: "props_kept", count: |stats| stats.props_kept },
    WorkCounter { name: "triangles", count: |stats| stats.triangles },
    WorkCounter { name: "walls", count: |stats| stats.walls },
    WorkCounter { name: "rays", count: |stats| stats.rays },
    WorkCounter { name: "nodes", count: |stats| stats.nodes },
    WorkCounter { name: "leaves", count: |stats| stats.leaves },
];

/// The keys of a report that `--compare` uses. The reports of every release have them.
#[derive(Deserialize)]
struct SavedRun {
    size: [usize; 2],
    poses: usize,
    threads: usize,
    best_ms: f64,
    checksum: String,
}

/// All that one run of `bench` measures.
struct Measurements {
    size: [usize; 2],
    threads: usize,
    vector_level: String,
    /// The timed passes, each with a frame for every pose.
    passes: Vec<Vec<FrameTiming>>,
    /// The fastest frame of each pose.
    best: Vec<FrameTiming>,
    /// A frame of each pose that was drawn on one thread, for its counts of work.
    counted: Vec<FrameTiming>,
    /// The CRC-32 of the last frame's red, green and blue bytes.
    last_frame_crc: u32,
    /// A hash of every pixel of every pose.
    checksum: u32,
}

pub fn run(arguments: &BenchArguments) -> Outcome {
    let BenchArguments { route, csv, compare, json, options } = arguments;
    let scene = options.scene()?;
    let cameras = route.cameras(options, &scene)?;
    if let Some(csv) = csv {
        let input_files = scene.input_paths().chain(route.path.as_deref()).chain(compare.as_deref());
        Inputs::new(input_files).check(csv, &["csv"])?;
    }
    let saved_run = match compare {
        Some(file) => Some(read_saved_run(file, options.size(), cameras.len())?),
        None => None,
    };

    let measurements = measure(route, options, &scene, &cameras)?;
    let mut report = measurements.report();
    if let Some(saved_run) = saved_run {
        report["comparison"] = comparison(&SavedRun::deserialize(&report)?, &saved_run);
    }
    console::print(&report, *json)?;
    if let Some(csv) = csv {
        write_csv(csv, &measurements.table())?;
    }
    Ok(())
}

fn measure(
    route: &Route,
    options: &SceneOptions,
    scene: &Scene,
    cameras: &[Camera],
) -> Outcome<Measurements> {
    timing::warn_if_debug();
    let [width, height] = options.size();
    let mut frame = Frame::new(width, height)?;
    let mut renderer = options.renderer();
    renderer.set_timing(true);
    // The first frame builds the palette and sizes the working memory.
    renderer.render(scene, &cameras[0], &mut frame);

    let bar = progress::frames((route.passes as usize + 1) * cameras.len());
    let mut passes = Vec::new();
    for _ in 0..route.passes {
        passes.push(route.pass(&mut renderer, scene, cameras, &mut frame, |_| bar.inc(1)));
    }
    let threads = renderer.threads();
    let last_frame_crc = crc32fast::hash(&frame.to_rgb());

    // A last pass hashes every pixel, which would evict cache lines between timed frames. It also counts the work, on one
    // thread, because more threads cut the frame into more strips and so repeat some of it.
    let mut hasher = crc32fast::Hasher::new();
    renderer.set_threads(1);
    let counted = route.pass(&mut renderer, scene, cameras, &mut frame, |frame| {
        hasher.update(bytemuck::cast_slice(frame.pixels()));
        bar.inc(1);
    });

    Ok(Measurements {
        size: [width, height],
        threads,
        vector_level: renderer.vector_level(),
        best: timing::fastest(&passes),
        passes,
        counted,
        last_frame_crc,
        checksum: hasher.finalize(),
    })
}

impl Measurements {
    fn report(&self) -> Value {
        let all_frames = self.passes.concat();
        let frame_times: Vec<f64> = all_frames.iter().map(|timing| timing.ms).collect();
        let pass_times: Vec<f64> = self.passes.iter().map(|pass| mean_ms(pass)).collect();
        let stage_ms: Value =
            timing::stage_names().into_iter().zip(timing::mean_stage_ms(&all_frames)).collect();

        let mut work = json!({ "props": self.counted[0].stats.props });
        for WorkCounter { name, count } in WORK_COUNTERS {
            let counts = self.counted.iter().map(|timing| count(&timing.stats) as f64);
            work[name] = rounded(mean(counts), 1).into();
        }

        json!({
            "size": self.size,
            "threads": self.threads,
            "vector_level": self.vector_level,
            "poses": self.best.len(),
            "passes": self.passes.len(),
            "best_ms": rounded(mean_ms(&self.best), 5),
            "mean_ms": rounded(mean_ms(&all_frames), 5),
            "median_ms": rounded(median(&frame_times), 5),
            "p99_ms": rounded(percentile(&frame_times, 0.99), 5),
            "moving_ms": rounded(mean(all_frames.iter().map(|timing| timing.moving_ms)), 5),
            "noise": rounded(statistics::noise(&pass_times), 3),
            "stage_ms": stage_ms,
            "work": work,
            "slowest": timing::slowest(&self.best),
            "crc32": format!("{:08x}", self.last_frame_crc),
            "checksum": format!("{:08x}", self.checksum),
        })
    }

    /// A header, and a row for each pose.
    fn table(&self) -> Vec<Vec<String>> {
        let mut header = ["x", "y", "z", "yaw", "pitch", "best_ms"].map(String::from).to_vec();
        header.extend(timing::stage_names().iter().map(|name| format!("{name}_ms")));
        header.extend(WORK_COUNTERS.map(|counter| counter.name.to_string()));

        let mut table = vec![header];
        for (best, counted) in self.best.iter().zip(&self.counted) {
            let mut row = timing::pose_fields(&best.camera).to_vec();
            row.push(rounded(best.ms, 5).to_string());
            row.extend(timing::mean_stage_ms(&[*best]).iter().map(f64::to_string));
            row.extend(WORK_COUNTERS.map(|counter| (counter.count)(&counted.stats).to_string()));
            table.push(row);
        }
        table
    }
}

/// Reads a saved run, which must have this `size` and this number of `poses`.
fn read_saved_run(file: &Path, size: [usize; 2], poses: usize) -> Result<SavedRun, String> {
    const MAX_BYTES: u64 = 1 << 20;
    let name = file.display();

    if file.metadata().is_ok_and(|metadata| !metadata.is_file() || metadata.len() > MAX_BYTES) {
        return Err(format!(
            "{name}: is not a saved run: expected a file of under 1 MiB, from `bench --json`"
        ));
    }
    let bytes = std::fs::read(file).map_err(|error| format!("{name}: cannot be read: {error}"))?;
    // Some shells save what is piped to them as UTF-16. `decode` follows the byte-order mark.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let run: SavedRun = serde_json::from_str(&text)
        .map_err(|error| format!("{name}: is not a run saved by `bench --json`: {error}"))?;

    if run.size != size || run.poses != poses {
        let saved = describe_run(run.size, run.poses);
        return Err(format!("{name}: has {saved}, and this run has {}", describe_run(size, poses)));
    }
    Ok(run)
}

fn describe_run([width, height]: [usize; 2], poses: usize) -> String {
    format!("{poses} poses at {width}x{height}")
}

/// The two runs met different loads on the machine, so the ratio alone cannot say which program is faster.
fn comparison(current: &SavedRun, saved: &SavedRun) -> Value {
    json!({
        "ratio": rounded(current.best_ms / saved.best_ms, 3),
        "saved_ms": saved.best_ms,
        "saved_threads": saved.threads,
        "pixels": if current.checksum == saved.checksum { "same" } else { "changed" },
    })
}
