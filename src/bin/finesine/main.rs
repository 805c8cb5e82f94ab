//! The `finesine` command. Each subcommand has its own module.
#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic if the stream is closed")]

mod bench;
mod compare;
mod explain;
mod info;
mod new;
mod options;
mod output;
mod progress;
mod render;
mod survey;
mod sweep;
mod timing;
mod tricks;
mod values;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A CPU-only renderer in the manner of the 386/486 era: Doom maps, OBJ meshes and voxels in one frame.
///
/// With no subcommand, it opens a window. With no INPUT, it shows the built-in scene.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Open a window and walk
    View(view::Arguments),
    /// Create a starter scene in a folder, or a Rust crate that plays one
    New(new::Arguments),
    /// Write a picture, or an animation along a camera path; needs no display
    Render(render::Arguments),
    /// Time a camera path; needs no display
    Bench(bench::Arguments),
    /// Time a camera path with two binaries by turns, and say which is faster
    Compare(compare::Arguments),
    /// Time a camera path at several sizes, numbers of threads or values of a switch
    Sweep(sweep::Arguments),
    /// Draw a plan of a map that shows which places are slow to look from
    Survey(survey::Arguments),
    /// Report what was loaded, and any warnings
    Info(info::Arguments),
    /// Explain why a pixel has its colour
    Explain(explain::Arguments),
    /// Measure the speed and accuracy of each old trick on this machine
    Tricks(tricks::Arguments),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::View(arguments.view)) {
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
    };
    match outcome.map_err(|error| error.downcast::<clap::Error>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(bad_usage)) => bad_usage.exit(),
        Err(Err(error)) => {
            say(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// An error that ends the program with exit code 2.
fn bad_usage(message: &str) -> Box<dyn std::error::Error> {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// Prints a report as one JSON object, or as a line for each key.
fn print(report: &serde_json::Value, as_json: bool) -> Outcome {
    let unquoted =
        |value: &serde_json::Value| value.to_string().replace(['"', '[', ']'], "").replace(',', " ");
    let lines = |(key, value): (&String, &serde_json::Value)| match value.as_object() {
        Some(fields) => fields.iter().fold(format!("{key}\n"), |text, (key, value)| {
            text + &format!("  {key:<14}{}\n", unquoted(value))
        }),
        None if key == "slowest" => {
            value.as_array().into_iter().flatten().fold(format!("{key}\n"), |text, own| {
                text + &format!(
                    "  {:<14}--pose={}\n",
                    format!("{} ms", own["ms"]),
                    own["pose"].as_str().unwrap_or_default()
                )
            })
        }
        None => format!("{key:<16}{}\n", unquoted(value)),
    };
    write(&match report.as_object() {
        Some(fields) if !as_json => fields.iter().map(lines).collect(),
        _ => format!("{report}\n"),
    })
}

/// Writes to standard output. A closed pipe, as when piping into `head`, is not an error.
fn write(text: &str) -> Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn say(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Converts to `f64` through the shortest decimal form, so that JSON shows 0.1 and not 0.10000000149.
fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
