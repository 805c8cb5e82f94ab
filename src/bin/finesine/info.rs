//! `finesine info`: a report of what was loaded. Warnings go to standard error, as with every subcommand.

use finesine::Volume;
use serde_json::{Value, json};

use crate::options::Options;
use crate::{Outcome, shortest};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { json, options }: &Arguments) -> Outcome {
    let (scene, mut report) = (options.scene()?, json!({}));
    if let Some(name) = scene.map_name() {
        report = json!({ "map": name, "maps": scene.map_names() });
        scene.map_title().into_iter().for_each(|title| report["title"] = title.into());
    }
    if let Some(sectors) = scene.sectors() {
        report["sectors"] = sectors.into();
    } else if let Some(model) = scene.props().next().map(|first| scene.model(scene.prop(first).model)) {
        report = match model.volume() {
            Some(volume) => describe(volume, model.frames()),
            None => json!({ "triangles": model.triangles(), "area": shortest(model.area() as f32) }),
        };
        if model.animations().next().is_some() {
            report["frames"] = model.frames().into();
            report["animations"] = model.animations().map(|own| own.0).collect();
        }
        report["bounds"] = scene.bounds().iter().flatten().flatten().map(|&side| shortest(side)).collect();
    }
    let start = options.camera(&scene);
    report["props"] = scene.props().count().into();
    report["pose"] = start.position.into_iter().chain([start.yaw, start.pitch]).map(shortest).collect();
    report["warnings"] = scene.warnings().len().into();
    crate::print(&report, *json)
}

/// The checksums are CRC-32s of the solid voxels' linear indices and of their colours, both in index order.
fn describe(volume: &Volume, frames: usize) -> Value {
    let ([width, depth, _], mut cells) = (volume.size().map(u64::from), Vec::new());
    volume.for_each(|cell, number| {
        let [x, y, z] = cell.map(u64::from);
        cells.push(((z * depth + y) * width + x) << 8 | u64::from(number));
    });
    cells.sort_unstable();
    let (mut shape, mut colour) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
    for &cell in &cells {
        shape.update(&((cell >> 8) as u32).to_le_bytes());
        colour.update(&volume.colour(cell as u8));
    }
    json!({
        "voxels": cells.len(),
        "size": volume.size(),
        "frames": frames,
        "bytes": volume.bytes(),
        "shape_crc32": format!("{:08x}", shape.finalize()),
        "colour_crc32": format!("{:08x}", colour.finalize()),
    })
}
