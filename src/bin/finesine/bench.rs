//! `finesine bench`: the time from a pose to the finished pixels, along a path.

use std::path::PathBuf;
use std::time::Instant;

use finesine::{Camera, Frame, Scene, load};
use serde_json::json;

use crate::Outcome;
use crate::options::Options;

#[derive(clap::Args)]
pub struct Arguments {
    /// One pose a line, `x y z yaw pitch` [default: a full turn on the spot, or round a lone model]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// How many times to draw the whole path
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { path, passes, json, options }: &Arguments) -> Outcome {
    let (scene, [width, height]) = (options.scene()?, options.size());
    let cameras = match path {
        Some(path) => load::camera_path(path)?.into_iter().map(|camera| options.with_lens(camera)).collect(),
        None => full_turn(&scene, options.camera(&scene)),
    };
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; time one made with --release");
    }
    let (mut renderer, mut frame) = (options.renderer(), Frame::new(width, height)?);
    // The first frame builds the palette and sizes the working memory.
    renderer.render(&scene, &cameras[0], &mut frame);

    let (mut best, mut total) = (vec![f64::INFINITY; cameras.len()], 0.0);
    for _ in 0..*passes {
        for (camera, best) in cameras.iter().zip(&mut best) {
            let start = Instant::now();
            renderer.render(&scene, camera, &mut frame);
            let milliseconds = start.elapsed().as_secs_f64() * 1e3;
            (*best, total) = (best.min(milliseconds), total + milliseconds);
        }
    }
    let mean = |sum: f64| (sum / cameras.len() as f64 * 1e5).round() / 1e5;
    let report = json!({
        "size": [width, height],
        "threads": renderer.threads(),
        "poses": cameras.len(),
        "passes": passes,
        "best_ms": mean(best.iter().sum()),
        "mean_ms": mean(total / f64::from(*passes)),
        "crc32": format!("{:08x}", crc32fast::hash(&frame.to_rgb())),
    });
    crate::print(&report, *json)
}

fn full_turn(scene: &Scene, start: Camera) -> Vec<Camera> {
    const POSES: u8 = 64;
    let middle = scene
        .bounds()
        .filter(|_| scene.sectors().is_none())
        .map(|[low, high]| [0, 1].map(|axis| low[axis].midpoint(high[axis])));
    let [pivot_x, pivot_y] = middle.unwrap_or([start.position[0], start.position[1]]);
    let (dx, dy) = (start.position[0] - pivot_x, start.position[1] - pivot_y);
    let turned = |step: u8| {
        let (mut camera, degrees) = (start, f32::from(step) * 360.0 / f32::from(POSES));
        let (sin, cos) = degrees.to_radians().sin_cos();
        camera.position[..2].copy_from_slice(&[pivot_x + dx * cos - dy * sin, pivot_y + dx * sin + dy * cos]);
        camera.yaw += degrees;
        camera
    };
    (0..POSES).map(turned).collect()
}
