//! `finesine explain`: why a pixel has its colour.

use finesine::xray::{Recording, Story, Surface};
use serde_json::{Value, json};

use crate::options::SceneOptions;
use crate::{Outcome, shortest, values};

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// The pixel's column and row, from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = values::pixel)]
    pixel: [usize; 2],
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(arguments: &ExplainArguments) -> Outcome {
    let options = &arguments.options;
    let scene = options.scene()?;
    let [width, height] = options.size();
    let recording = Recording::new(&mut options.renderer(), &scene, &options.camera(&scene), width, height)?;

    let [x, y] = arguments.pixel;
    let Some(explanation) = recording.explain(x, y) else {
        return Err(crate::bad_usage(&format!("--pixel {x},{y} is outside a picture of {width}x{height}")));
    };
    if arguments.json {
        crate::print(&report(&explanation), true)
    } else {
        crate::write(&explanation.to_string())
    }
}

fn report(explanation: &Story) -> Value {
    let mut portals = Vec::new();
    for portal in &explanation.openings {
        portals.push(json!({
            "line": portal.line,
            "sectors": portal.sectors,
            "link": portal.link,
            "depth": shortest(portal.depth),
        }));
    }
    json!({
        "pixel": explanation.pixel,
        "rgb": explanation.rgb,
        "index": explanation.index,
        "depth": shortest(explanation.depth),
        "fog": shortest(explanation.fog),
        "blob_shades": explanation.blob_shades,
        "openings": portals,
        "winner": explanation.winner.as_ref().map(describe),
        "blended": explanation.blended.iter().map(describe).collect::<Value>(),
        "losers": explanation.losers.iter().map(describe).collect::<Value>(),
    })
}

fn describe(surface: &Surface) -> Value {
    let [file, function] = surface.function;
    json!({
        "kind": surface.kind,
        "name": surface.name,
        "depth": shortest(surface.depth),
        "texel": surface.texel,
        "number": surface.number,
        "shade": surface.shade,
        "light_colour": surface.light_colour,
        "glow": surface.glow,
        "shadows": surface.shadows,
        "mip_level": surface.mip_level,
        "index": surface.index,
        "rgb": surface.rgb,
        "opacity": surface.opacity,
        "additive": surface.is_additive,
        "fate": surface.fate,
        "file": file,
        "function": function,
    })
}
