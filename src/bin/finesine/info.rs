//! `finesine info`: a report of what was loaded. Warnings go to standard error, as with every subcommand.

use finesine::{Model, Scene, Volume};
use serde_json::{Value, json};

use crate::console::{self, Outcome, shortest};
use crate::options::SceneOptions;

#[derive(clap::Args)]
pub struct InfoArguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(arguments: &InfoArguments) -> Outcome {
    let scene = arguments.options.scene()?;
    let mut report = if let Some(sectors) = scene.sectors() {
        describe_map(&scene, sectors)
    } else if let Some(first_prop) = scene.props().next() {
        describe_model(&scene, scene.model(scene.prop(first_prop).model))
    } else {
        json!({})
    };

    let start = arguments.options.camera(&scene);
    let [x, y, z] = start.position;
    report["props"] = scene.props().count().into();
    report["pose"] = [x, y, z, start.yaw, start.pitch].map(shortest).into();
    report["warnings"] = scene.warnings().len().into();
    console::print(&report, arguments.json)
}

fn describe_map(scene: &Scene, sectors: usize) -> Value {
    let mut report = json!({});
    if let Some(name) = scene.map_name() {
        report["map"] = name.into();
        report["maps"] = scene.map_names().into();
    }
    if let Some(title) = scene.map_title() {
        report["title"] = title.into();
    }
    report["sectors"] = sectors.into();
    report
}

fn describe_model(scene: &Scene, model: &Model) -> Value {
    let mut report = match model.volume() {
        Some(volume) => describe_volume(volume, model.frames()),
        None => json!({ "triangles": model.triangles(), "area": shortest(model.area() as f32) }),
    };
    let animations: Vec<&str> = model.animations().map(|(name, _)| name).collect();
    if !animations.is_empty() {
        report["frames"] = model.frames().into();
        report["animations"] = animations.into();
    }
    let nodes: Vec<&str> = model.node_names().collect();
    if !nodes.is_empty() {
        report["nodes"] = nodes.into();
    }
    report["bounds"] = match scene.bounds() {
        Some([low, high]) => low.into_iter().chain(high).map(shortest).collect(),
        None => json!([]),
    };
    report
}

/// The checksums are CRC-32s of the solid voxels' linear indices and of their colours, both in index order.
fn describe_volume(volume: &Volume, frames: usize) -> Value {
    // A voxel's index goes above its colour number in one integer, so that a large model takes little memory.
    const COLOUR_BITS: u32 = 8;

    let [width, depth, _] = volume.size().map(u64::from);
    let mut voxels = Vec::new();
    volume.for_each(|cell, colour_number| {
        let [x, y, z] = cell.map(u64::from);
        let index = (z * depth + y) * width + x;
        voxels.push((index << COLOUR_BITS) | u64::from(colour_number));
    });
    voxels.sort_unstable();

    let mut shape_hasher = crc32fast::Hasher::new();
    let mut colour_hasher = crc32fast::Hasher::new();
    for &voxel in &voxels {
        let index = (voxel >> COLOUR_BITS) as u32;
        let colour_number = voxel as u8;
        shape_hasher.update(&index.to_le_bytes());
        colour_hasher.update(&volume.colour(colour_number));
    }
    json!({
        "voxels": voxels.len(),
        "size": volume.size(),
        "frames": frames,
        "bytes": volume.bytes(),
        "shape_crc32": format!("{:08x}", shape_hasher.finalize()),
        "colour_crc32": format!("{:08x}", colour_hasher.finalize()),
    })
}
