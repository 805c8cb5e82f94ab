//! `finesine compare`: runs `bench` with two binaries by turns, and gives an interval for the ratio of their times.
//!
//! Each round runs both, in random order, and yields one ratio. If the two are equally fast, a ratio is as likely to be
//! over 1 as under, however busy the machine is. So the sign test applies, which assumes nothing else about the noise.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::console::{self, Outcome, rounded};
use crate::progress;
use crate::statistics::{median, median_interval};

#[derive(clap::Args)]
pub struct CompareArguments {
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

/// The keys of a report of `bench` that are compared.
#[derive(Deserialize)]
struct BenchReport {
    best_ms: f64,
    checksum: String,
}

/// One run of each binary.
struct Round {
    before: BenchReport,
    after: BenchReport,
}

pub fn run(arguments: &CompareArguments) -> Outcome {
    let rounds = run_rounds(arguments)?;
    let before_ms: Vec<f64> = rounds.iter().map(|round| round.before.best_ms).collect();
    let after_ms: Vec<f64> = rounds.iter().map(|round| round.after.best_ms).collect();
    let ratios: Vec<f64> = rounds.iter().map(|round| round.after.best_ms / round.before.best_ms).collect();
    let [low, high] = median_interval(&ratios);
    let has_same_pixels = rounds[0].before.checksum == rounds[0].after.checksum;

    let report = json!({
        "verdict": verdict(low, high),
        "ratio": rounded(median(&ratios), 3),
        "interval": [rounded(low, 3), rounded(high, 3)],
        "before_ms": median(&before_ms),
        "after_ms": median(&after_ms),
        "rounds": rounds.len(),
        "pixels": if has_same_pixels { "same" } else { "changed" },
    });
    console::print(&report, arguments.json)
}

fn run_rounds(arguments: &CompareArguments) -> Outcome<Vec<Round>> {
    let before_binary = &arguments.before;
    let after_binary = match &arguments.after {
        Some(binary) => binary.clone(),
        None => std::env::current_exe()?,
    };
    let bar = progress::steps(2 * usize::from(arguments.rounds), "runs");
    let run_once = |binary: &Path| {
        let report = run_bench(binary, &arguments.bench);
        bar.inc(1);
        report
    };

    let mut rounds = Vec::new();
    for _ in 0..arguments.rounds {
        if fastrand::bool() {
            let before = run_once(before_binary)?;
            let after = run_once(&after_binary)?;
            rounds.push(Round { before, after });
        } else {
            let after = run_once(&after_binary)?;
            let before = run_once(before_binary)?;
            rounds.push(Round { before, after });
        }
    }
    Ok(rounds)
}

fn run_bench(binary: &Path, options: &[OsString]) -> Result<BenchReport, String> {
    let name = binary.display();

    // A bare name means a file in this folder, and not a program on the search path.
    let mut command = Command::new(Path::new(".").join(binary));
    command.arg("bench");
    if !options.iter().any(|option| option == "--json") {
        command.arg("--json");
    }
    command.args(options);

    let output = command.output().map_err(|error| format!("{name}: cannot be run: {error}"))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name}: `bench` failed: {}", message.trim_end()));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|error| format!("{name}: did not print a report of `finesine bench`: {error}"))
}

/// What the interval from `low` to `high` says of the new binary.
fn verdict(low: f64, high: f64) -> &'static str {
    /// Two copies of one binary can differ by this fraction, because they lie at other addresses in memory.
    const MIN_CHANGE: f64 = 0.01;

    if high < 1.0 - MIN_CHANGE {
        "faster"
    } else if low > 1.0 + MIN_CHANGE {
        "slower"
    } else {
        "within noise"
    }
}
