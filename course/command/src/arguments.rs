//! The command line.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};

use crate::files::WEEKS;

/// A new seed is less than this, so that it is easy to type again.
const SEED_LIMIT: u64 = 1_000_000;

/// The thirteen weeks of the course.
#[derive(Parser)]
#[command(name = "course", bin_name = "cargo")]
pub enum Command {
    /// Makes your own crate in a new folder.
    New { folder: PathBuf },
    /// Checks some weeks of the crate that you are in, or all of them.
    Mark {
        #[command(flatten)]
        marking: Marking,
        /// Prints the marks as one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Puts a finished week in place of yours, which it keeps.
    Take {
        #[arg(value_parser = parse_week)]
        week: usize,
    },
    /// Marks every crate in a folder of submissions, and prints one CSV table.
    Class {
        folder: PathBuf,
        #[command(flatten)]
        marking: Marking,
    },
}

/// What to mark, and how.
#[derive(Args)]
pub struct Marking {
    /// The weeks to mark. With none, all are marked.
    #[arg(value_parser = parse_week)]
    weeks: Vec<usize>,
    /// The seed that the cases are drawn from. Without it, each run has a new one.
    #[arg(long)]
    seed: Option<u64>,
    /// The time that each week's checks may run for.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
}

impl Marking {
    pub fn weeks(&self) -> Vec<usize> {
        if self.weeks.is_empty() { (1..=WEEKS).collect() } else { self.weeks.clone() }
    }

    /// The seed that was asked for, or else a new one at every call.
    pub fn choose_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % SEED_LIMIT)
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

fn parse_week(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(week @ 1..=WEEKS) => Ok(week),
        _ => Err(format!("the weeks are 1 to {WEEKS}")),
    }
}
