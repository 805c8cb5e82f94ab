//! `finesine compare`: runs `bench` with two binaries by turns, and gives an interval for the ratio of their times.
//!
//! Each round runs both, in random order, and yields one ratio. If the two are equally fast, a ratio is as likely to be
//! over 1 as under, however busy the machine is. So the sign test applies, which assumes nothing else about the noise.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::timing::{percentile, rounded};
use crate::{Outcome, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The `finesine` binary from before a change
    before: PathBuf,
    /// The one from after it [default: this one]
    after: Option<PathBuf>,
    /// How many times to run each; more rounds give a narrower interval
    #[arg(long, value_name = "N", default_value = "15", value_parser = clap::value_parser!(u16).range(8..=1000))]
    rounds: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The input and the options to give to `bench`
    #[arg(last = true, value_name = "BENCH_OPTIONS")]
    bench: Vec<OsString>,
}

#[derive(Deserialize)]
struct Run {
    best_ms: f64,
    checksum: String,
}

pub fn run(Arguments { before, after, rounds, json, bench }: &Arguments) -> Outcome {
    /// Two copies of one binary can differ by this fraction, because they lie at other addresses in memory.
    const MIN_CHANGE: f64 = 0.01;
    let binaries = [before.clone(), after.clone().map_or_else(std::env::current_exe, Ok)?];
    let (bar, mut runs) = (progress::steps(2 * usize::from(*rounds), "runs"), [Vec::new(), Vec::new()]);
    for _ in 0..*rounds {
        let first = fastrand::usize(..2);
        for which in [first, 1 - first] {
            runs[which].push(run_bench(&binaries[which], bench)?);
            bar.inc(1);
        }
    }
    drop(bar);
    let ratios =
        Vec::from_iter(runs[0].iter().zip(&runs[1]).map(|(before, after)| after.best_ms / before.best_ms));
    let [low, high] = median_interval(&ratios);
    let median_ms = |runs: &[Run]| percentile(&Vec::from_iter(runs.iter().map(|run| run.best_ms)), 0.5);
    let report = json!({
        "verdict": if high < 1.0 - MIN_CHANGE { "faster" } else if low > 1.0 + MIN_CHANGE { "slower" } else { "within noise" },
        "ratio": rounded(percentile(&ratios, 0.5), 3),
        "interval": [rounded(low, 3), rounded(high, 3)],
        "before_ms": median_ms(&runs[0]),
        "after_ms": median_ms(&runs[1]),
        "rounds": rounds,
        "pixels": if runs[0][0].checksum == runs[1][0].checksum { "same" } else { "changed" },
    });
    crate::print(&report, *json)
}

fn run_bench(binary: &Path, options: &[OsString]) -> Outcome<Run> {
    let failed = |cause: String| format!("{}: {}", binary.display(), cause.trim_end());
    // A bare name means a file in this folder, and not a program on the search path.
    let mut command = Command::new(Path::new(".").join(binary));
    command
        .arg("bench")
        .args(options.iter().all(|option| option != "--json").then_some("--json"))
        .args(options);
    let output = command.output().map_err(|error| failed(format!("cannot be run: {error}")))?;
    if !output.status.success() {
        return Err(failed(format!("`bench` failed: {}", String::from_utf8_lossy(&output.stderr))).into());
    }
    Ok(serde_json::from_slice(&output.stdout)
        .map_err(|error| failed(format!("did not print a report of `finesine bench`: {error}")))?)
}

/// A 99% confidence interval for the median of what eight or more `samples` were drawn from.
fn median_interval(samples: &[f64]) -> [f64; 2] {
    let (mut sorted, count) = (samples.to_vec(), samples.len());
    sorted.sort_by(f64::total_cmp);
    // The number of samples below the median is binomial. Drop samples from each end while that tail holds under 0.5%.
    let (mut chance, mut tail, mut dropped) = (0.5f64.powi(count as i32), 0.0, 0);
    loop {
        tail += chance;
        chance *= (count - dropped) as f64 / (dropped + 1) as f64;
        if tail + chance > 0.005 {
            return [sorted[dropped], sorted[count - 1 - dropped]];
        }
        dropped += 1;
    }
}

#[test]
fn the_interval_has_the_ranks_of_the_sign_test() {
    let ranks = |count: u8| median_interval(&Vec::from_iter((1..=count).rev().map(f64::from)));
    assert_eq!(
        [8, 12, 15, 20, 100].map(ranks),
        [[1.0, 8.0], [2.0, 11.0], [3.0, 13.0], [4.0, 17.0], [37.0, 64.0]]
    );
}
