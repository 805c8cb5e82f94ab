//! What an octree costs to build, edit and draw: `cargo bench -p benchmarks --bench voxels [-- FILE.vox]`.

use std::hint::black_box;
use std::time::Instant;

use finesine::{Camera, Frame, Model, Prop, Renderer, Scene, Volume, load};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    // Cargo starts a benchmark in its own crate's folder, but paths are given from the project's root.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let argument = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let path = argument.unwrap_or("models/tower.vox".into());

    let model = load::model(&path)?;
    let volume = model.volume().ok_or("that is no voxel model")?;
    println!("{path}: {:?} cells in {} bytes", volume.size(), volume.bytes());
    let seconds = fastest(|| load::model(&path));
    report("read the file and build its octree", seconds * 1e3, "ms");

    time_edits(volume.clone());
    time_drawing(model)
}

/// The seconds of the fastest of twenty runs.
fn fastest<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut least = f64::INFINITY;
    for _ in 0..20 {
        let start = Instant::now();
        black_box(work());
        least = least.min(start.elapsed().as_secs_f64());
    }
    least
}

fn report(what: &str, time: f64, unit: &str) {
    println!("{what:35} {time:8.2} {unit}");
}

fn time_edits(mut volume: Volume) {
    const CELLS: u32 = 10_000;
    let mut random = fastrand::Rng::with_seed(0);
    let cells: Vec<[u32; 3]> = (0..CELLS).map(|_| volume.size().map(|side| random.u32(..side))).collect();

    let seconds = fastest(|| {
        for &cell in &cells {
            black_box(volume.get(cell));
        }
    });
    report("get a cell", seconds * 1e6 / f64::from(CELLS), "µs");

    let seconds = fastest(|| {
        for &cell in &cells {
            volume.set(cell, random.u8(..4));
        }
    });
    report("set a cell", seconds * 1e6 / f64::from(CELLS), "µs");
}

/// Draws 40 by 25 props, each turned its own way, from a camera that sees them all.
fn time_drawing(model: Model) -> Outcome<()> {
    let [width, depth, _] = model.volume().ok_or("that is no voxel model")?.size();
    let spacing = width.max(depth) as f32 * 1.5;
    let mut scene = Scene::new();
    let model = scene.add_model(model);
    for index in 0..1000u16 {
        let x = f32::from(index % 40) * spacing;
        let y = f32::from(index / 40) * spacing;
        scene.add_prop(Prop::new(model, [x, y, 0.0]).turned(f32::from(index) * 37.0));
    }
    let mut camera = Camera::new([19.5 * spacing, -14.0 * spacing, 16.0 * spacing], 90.0);
    camera.pitch = -35.0;

    for (width, height, threads) in [(320, 200, 1), (1920, 1080, 1), (1920, 1080, 2)] {
        let mut frame = Frame::new(width, height)?;
        let mut renderer = Renderer::new();
        renderer.set_threads(threads);
        let kept = renderer.render(&scene, &camera, &mut frame).props_kept;
        let seconds = fastest(|| renderer.render(&scene, &camera, &mut frame));
        report(&format!("{kept} props, {width}x{height}, {threads} thread(s)"), seconds * 1e3, "ms");
    }
    Ok(())
}
