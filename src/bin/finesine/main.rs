//! The `finesine` command. Each subcommand has its own module.
#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic if the stream is closed")]

mod bench;
mod compare;
mod console;
mod explain;
mod info;
mod microbenchmarks;
mod new;
mod options;
mod output;
mod progress;
mod render;
mod statistics;
mod survey;
mod sweep;
mod timing;
mod tricks;
mod values;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::{Outcome, bad_usage, print, say, shortest, write};

/// A CPU-only renderer in the manner of the 386/486 era: Doom maps, OBJ meshes and voxels in one frame.
///
/// With no subcommand, it opens a window. With no INPUT, it shows the built-in scene.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::ViewArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Open a window and walk
    View(view::ViewArguments),
    /// Create a starter scene in a folder, or a Rust crate that plays one
    New(new::NewArguments),
    /// Write a picture, or an animation along a camera path; needs no display
    Render(render::RenderArguments),
    /// Time a camera path; needs no display
    Bench(bench::BenchArguments),
    /// Time a camera path with two binaries by turns, and say which is faster
    Compare(compare::CompareArguments),
    /// Time a camera path at several sizes, numbers of threads or values of a switch
    Sweep(sweep::SweepArguments),
    /// Draw a plan of a map that shows which places are slow to look from
    Survey(survey::SurveyArguments),
    /// Report what was loaded, and any warnings
    Info(info::InfoArguments),
    /// Explain why a pixel has its colour
    Explain(explain::ExplainArguments),
    /// Measure the speed and accuracy of each old trick on this machine
    Tricks(tricks::TricksArguments),
}

fn main() -> ExitCode {
    let command_line = CommandLine::parse();
    let command = command_line.command.unwrap_or(Command::View(command_line.view));
    let Err(error) = run(command) else {
        return ExitCode::SUCCESS;
    };
    if let Some(usage_error) = error.downcast_ref::<clap::Error>() {
        usage_error.exit();
    }
    say(&format!("error: {error}"));
    ExitCode::FAILURE
}

fn run(command: Command) -> Outcome {
    match command {
        Command::View(arguments) => view::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Survey(arguments) => survey::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Tricks(arguments) => tricks::run(&arguments),
    }
}
