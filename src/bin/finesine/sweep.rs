//! `finesine sweep`: times one path at several sizes, numbers of threads or values of a switch.

use std::path::PathBuf;

use finesine::xray::{self, Switches};
use finesine::{Frame, Kernels, Renderer, save};

use crate::options::{KERNELS, Options};
use crate::output::{Inputs, PICTURES, write_csv};
use crate::timing::{self, Route, mean, rounded};
use crate::{Outcome, progress, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to vary: `size=WxH,...`, `threads=N,...`, `kernels`, or a switch. Those two need no list of values
    #[arg(long, value_name = "NAME[=VALUE,...]", value_parser = settings)]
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
    options: Options,
}

/// The name of what varies, and each of its values with its label.
#[derive(Clone)]
struct Sweep(String, Vec<(String, Setting)>);

#[derive(Clone, Copy)]
enum Setting {
    Size([usize; 2]),
    Threads(usize),
    Kernels(Kernels),
    Switch,
}

fn settings(text: &str) -> Result<Sweep, String> {
    const MAX_VALUES: usize = 64;
    let (name, list) = text.split_once('=').map_or((text, None), |(name, list)| (name, Some(list)));
    let switch = Switches::ALL.iter().find(|switch| switch.name == name);
    let all = match (name, list, switch) {
        ("size" | "threads" | "kernels", Some(list), _) | (_, Some(list), Some(_)) => {
            list.split(',').map(str::trim).collect()
        }
        ("kernels", ..) => KERNELS.map(|kernels| kernels.0).to_vec(),
        ("size" | "threads", ..) => {
            return Err("expected a list, as in size=320x200,640x400 or threads=1,2".into());
        }
        (.., Some(switch)) => switch.values.to_vec(),
        _ => {
            let switches = Vec::from_iter(Switches::ALL.iter().map(|switch| switch.name)).join(", ");
            return Err(format!("expected size, threads, kernels, or one of the switches {switches}"));
        }
    };
    let setting = |value: &str| match name {
        "size" => values::size(value)
            .map(|size @ [width, height]| (format!("{width}x{height}"), Setting::Size(size))),
        "threads" => match value.parse() {
            Ok(threads @ 1..=Renderer::MAX_THREADS) => Ok((threads.to_string(), Setting::Threads(threads))),
            _ => Err(format!("`{value}` is not a number of threads from 1 to {}", Renderer::MAX_THREADS)),
        },
        "kernels" => match KERNELS.iter().find(|kernels| kernels.0 == value) {
            Some(&(label, kernels)) => Ok((label.into(), Setting::Kernels(kernels))),
            None => Err(format!("`{value}` is not plain or tuned")),
        },
        _ => values::switch(&format!("{name}={value}")).map(|[_, value]| (value, Setting::Switch)),
    };
    if all.len() > MAX_VALUES {
        return Err(format!("{} values are past the limit of {MAX_VALUES}", all.len()));
    }
    Ok(Sweep(name.into(), all.into_iter().map(setting).collect::<Result<_, _>>()?))
}

pub fn run(Arguments { over: Sweep(name, settings), output, csv, route, options }: &Arguments) -> Outcome {
    let scene = options.scene()?;
    let (cameras, inputs) =
        (route.cameras(options, &scene)?, Inputs::new(scene.files().chain(route.path.as_deref())));
    output.iter().try_for_each(|output| inputs.check(output, &PICTURES))?;
    csv.iter().try_for_each(|csv| inputs.check(csv, &["csv"]))?;
    timing::warn_if_debug();
    let set_up = |(label, setting): &(String, Setting)| {
        let (mut renderer, mut size) = (options.renderer(), options.size());
        match *setting {
            Setting::Size(own) => size = own,
            Setting::Threads(threads) => renderer.set_threads(threads),
            Setting::Kernels(kernels) => renderer.set_kernels(kernels),
            Setting::Switch => {
                renderer.switches_mut().set(name, label).expect("it was validated when it was parsed")
            }
        }
        renderer.set_timing(true);
        (renderer, size)
    };
    // Most switches work only in the plain kernels. If one value needs those, all use them, so that the times compare.
    let is_plain = matches!(settings[0].1, Setting::Switch)
        && settings.iter().any(|own| set_up(own).0.vector_level() == "none");
    if is_plain {
        crate::say(&format!("note: `{name}` is timed with the plain kernels"));
    }

    // The settings take turns, so that all meet the same load on the machine.
    let (bar, mut passes) = (
        progress::frames(route.passes as usize * settings.len() * cameras.len()),
        vec![Vec::new(); settings.len()],
    );
    for index in (0..route.passes).flat_map(|_| 0..settings.len()) {
        let (mut renderer, [width, height]) = set_up(&settings[index]);
        if is_plain {
            renderer.set_kernels(Kernels::Plain);
        }
        let frame = &mut Frame::new(width, height)?;
        renderer.render(&scene, &cameras[0], frame);
        passes[index].push(route.pass(&mut renderer, &scene, &cameras, frame, |_| bar.inc(1)));
    }
    drop(bar);
    let bars = Vec::from_iter(settings.iter().zip(&passes).map(|((label, _), passes)| {
        let best = timing::fastest(passes);
        (label.as_str(), rounded(mean(&best, |sample| sample.0), 4), timing::stage_ms(&best))
    }));

    let header = [name.clone(), "best_ms".into()]
        .into_iter()
        .chain(bars[0].2.iter().map(|stage| format!("{}_ms", stage.0)));
    let rows = bars.iter().map(|(label, ms, stages)| {
        let times = [ms].into_iter().chain(stages.iter().map(|stage| &stage.1));
        [label.to_string()].into_iter().chain(times.map(|ms| format!("{ms:.4}"))).collect()
    });
    let table: Vec<Vec<String>> = [header.collect()].into_iter().chain(rows).collect();
    crate::write(&String::from_iter(
        table.iter().map(|row| String::from_iter(row.iter().map(|cell| format!(" {cell:>10}"))) + "\n"),
    ))?;
    csv.iter().try_for_each(|csv| write_csv(csv, &table))?;
    let Some(output) = output else { return Ok(()) };
    let bars = Vec::from_iter(
        bars.iter()
            .map(|(label, ms, stages)| (*label, *ms, Vec::from_iter(stages.iter().map(|stage| stage.1)))),
    );
    Ok(save::picture(&xray::stage_chart(name, &bars), output)?)
}
