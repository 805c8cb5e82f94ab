//! `finesine sweep`: times one path at several sizes, numbers of threads or values of a switch.

use std::fmt;
use std::path::PathBuf;

use finesine::xray::{self, Switches};
use finesine::{Camera, Frame, Kernels, Renderer, Scene, save};

use crate::console::{self, Outcome, rounded};
use crate::options::{KERNELS, SceneOptions};
use crate::output::{Inputs, PICTURES, write_csv};
use crate::progress;
use crate::timing::{self, Route};
use crate::values::{self, SwitchSetting};

#[derive(clap::Args)]
pub struct SweepArguments {
    /// What to vary: `size=WxH,...`, `threads=N,...`, `kernels`, or a switch. Those two need no list of values
    #[arg(long, value_name = "NAME[=VALUE,...]", value_parser = parse_sweep)]
    over: Sweep,
    /// Draw the table as a bar chart
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// Write the table to a file
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    route: Route,
    #[command(flatten)]
    options: SceneOptions,
}

/// The value of `--over`.
#[derive(Clone)]
struct Sweep {
    /// The name of what varies.
    name: String,
    settings: Vec<SweepSetting>,
}

#[derive(Clone)]
enum SweepSetting {
    Size([usize; 2]),
    Threads(usize),
    Kernels { name: &'static str, kernels: Kernels },
    Switch(SwitchSetting),
}

impl fmt::Display for SweepSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size([width, height]) => write!(out, "{width}x{height}"),
            Self::Threads(threads) => write!(out, "{threads}"),
            Self::Kernels { name, .. } => write!(out, "{name}"),
            Self::Switch(setting) => write!(out, "{}", setting.value),
        }
    }
}

impl SweepSetting {
    fn parse(name: &str, value: &str) -> Result<Self, String> {
        match name {
            "size" => values::size(value).map(Self::Size),
            "threads" => match value.parse() {
                Ok(threads @ 1..=Renderer::MAX_THREADS) => Ok(Self::Threads(threads)),
                _ => Err(format!("`{value}` is not a number of threads from 1 to {}", Renderer::MAX_THREADS)),
            },
            "kernels" => match KERNELS.into_iter().find(|&(name, _)| name == value) {
                Some((name, kernels)) => Ok(Self::Kernels { name, kernels }),
                None => Err(format!("`{value}` is not plain or tuned")),
            },
            _ => SwitchSetting::new(name, value).map(Self::Switch),
        }
    }

    fn size(&self, options: &SceneOptions) -> [usize; 2] {
        match self {
            Self::Size(size) => *size,
            _ => options.size(),
        }
    }

    fn renderer(&self, options: &SceneOptions) -> Renderer {
        let mut renderer = options.renderer();
        match self {
            Self::Size(_) => {}
            Self::Threads(threads) => renderer.set_threads(*threads),
            Self::Kernels { kernels, .. } => renderer.set_kernels(*kernels),
            Self::Switch(setting) => setting.apply(&mut renderer),
        }
        renderer.set_timing(true);
        renderer
    }

    /// Whether this sets a switch to a value that only the plain kernels have.
    fn needs_plain_kernels(&self, options: &SceneOptions) -> bool {
        matches!(self, Self::Switch(_)) && self.renderer(options).vector_level() == "none"
    }
}

fn parse_sweep(text: &str) -> Result<Sweep, String> {
    const MAX_VALUES: usize = 64;

    let (name, list) = match text.split_once('=') {
        Some((name, list)) => (name, Some(list)),
        None => (text, None),
    };
    let known_values = known_values(name)?;
    let values = match list {
        Some(list) => list.split(',').map(str::trim).collect(),
        None => known_values.ok_or("expected a list, as in size=320x200,640x400 or threads=1,2")?,
    };
    if values.len() > MAX_VALUES {
        return Err(format!("{} values are past the limit of {MAX_VALUES}", values.len()));
    }

    let mut settings = Vec::new();
    for value in values {
        settings.push(SweepSetting::parse(name, value)?);
    }
    Ok(Sweep { name: name.into(), settings })
}

/// All the values that a name can take, or `None` if there are too many to list.
fn known_values(name: &str) -> Result<Option<Vec<&'static str>>, String> {
    if name == "size" || name == "threads" {
        return Ok(None);
    }
    if name == "kernels" {
        return Ok(Some(KERNELS.map(|(name, _)| name).to_vec()));
    }
    if let Some(switch) = Switches::ALL.iter().find(|switch| switch.name == name) {
        return Ok(Some(switch.values.to_vec()));
    }
    let switches: Vec<&str> = Switches::ALL.iter().map(|switch| switch.name).collect();
    Err(format!("expected size, threads, kernels, or one of the switches {}", switches.join(", ")))
}

/// The times of one setting, from the fastest frame of each pose.
struct SweepResult {
    label: String,
    best_ms: f64,
    stage_ms: Vec<f64>,
}

pub fn run(arguments: &SweepArguments) -> Outcome {
    let SweepArguments { over: sweep, output, csv, route, options } = arguments;
    let scene = options.scene()?;
    let cameras = route.cameras(options, &scene)?;
    let inputs = Inputs::new(scene.input_paths().chain(route.path.as_deref()));
    if let Some(output) = output {
        inputs.check(output, &PICTURES)?;
    }
    if let Some(csv) = csv {
        inputs.check(csv, &["csv"])?;
    }

    let results = measure(arguments, &scene, &cameras)?;
    let table = table(&sweep.name, &results);
    for row in &table {
        let line: String = row.iter().map(|cell| format!(" {cell:>10}")).collect();
        console::write(&format!("{line}\n"))?;
    }
    if let Some(csv) = csv {
        write_csv(csv, &table)?;
    }
    if let Some(output) = output {
        let bars: Vec<_> = results
            .iter()
            .map(|result| (result.label.as_str(), result.best_ms, result.stage_ms.clone()))
            .collect();
        save::picture(&xray::stage_chart(&sweep.name, &bars), output)?;
    }
    Ok(())
}

fn measure(arguments: &SweepArguments, scene: &Scene, cameras: &[Camera]) -> Outcome<Vec<SweepResult>> {
    let SweepArguments { over: Sweep { name, settings }, route, options, .. } = arguments;
    timing::warn_if_debug();

    // If one value needs the plain kernels, all use them, so that the times compare.
    let uses_plain_kernels = settings.iter().any(|setting| setting.needs_plain_kernels(options));
    if uses_plain_kernels {
        console::say(&format!("note: `{name}` is timed with the plain kernels"));
    }

    // The settings take turns, so that all meet the same load on the machine.
    let bar = progress::frames(route.passes as usize * settings.len() * cameras.len());
    let mut passes_by_setting = vec![Vec::new(); settings.len()];
    for _ in 0..route.passes {
        for (setting, passes) in settings.iter().zip(&mut passes_by_setting) {
            let mut renderer = setting.renderer(options);
            if uses_plain_kernels {
                renderer.set_kernels(Kernels::Plain);
            }
            let [width, height] = setting.size(options);
            let mut frame = Frame::new(width, height)?;
            // The first frame builds the palette and sizes the working memory.
            renderer.render(scene, &cameras[0], &mut frame);
            passes.push(route.pass(&mut renderer, scene, cameras, &mut frame, |_| bar.inc(1)));
        }
    }

    let mut results = Vec::new();
    for (setting, passes) in settings.iter().zip(&passes_by_setting) {
        let best = timing::fastest(passes);
        results.push(SweepResult {
            label: setting.to_string(),
            best_ms: rounded(timing::mean_ms(&best), 4),
            stage_ms: timing::mean_stage_ms(&best),
        });
    }
    Ok(results)
}

/// A header, and a row for each setting.
fn table(name: &str, results: &[SweepResult]) -> Vec<Vec<String>> {
    let mut header = vec![name.to_string(), "best_ms".to_string()];
    header.extend(timing::stage_names().iter().map(|stage| format!("{stage}_ms")));

    let mut table = vec![header];
    for result in results {
        let mut row = vec![result.label.clone(), format!("{:.4}", result.best_ms)];
        row.extend(result.stage_ms.iter().map(|ms| format!("{ms:.4}")));
        table.push(row);
    }
    table
}
