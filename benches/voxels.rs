//! What an octree costs to build, edit and draw: `cargo bench -p benchmarks --bench voxels [-- FILE.vox]`.
//! Cargo runs it in `benches`, so give the file's full path.

use std::hint::black_box;
use std::time::Instant;

use finesine::{Camera, Frame, Model, Prop, Renderer, Scene, load};

/// The seconds of the fastest of twenty runs.
fn fastest(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..20).map(time).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .unwrap_or("models/tower.vox".into());
    let model = load::model(&path)?;
    let mut volume = model.volume().ok_or("that is no voxel model")?.clone();
    println!("{path}: {:?} cells in {} bytes", volume.size(), volume.bytes());
    println!(
        "read the file and build its octree  {:8.2} ms",
        fastest(|| drop(black_box(load::model(&path)))) * 1e3
    );

    let mut random = fastrand::Rng::with_seed(0);
    let cells: Vec<[u32; 3]> = (0..10_000).map(|_| volume.size().map(|side| random.u32(..side))).collect();
    let each = 1e6 / cells.len() as f64;
    println!(
        "get a cell                          {:8.2} µs",
        fastest(|| cells.iter().for_each(|&cell| _ = black_box(volume.get(cell)))) * each
    );
    println!(
        "set a cell                          {:8.2} µs",
        fastest(|| cells.iter().for_each(|&cell| volume.set(cell, random.u8(..4)))) * each
    );

    let (scene, camera) = crowd(model);
    for (width, height, threads) in [(320, 200, 1), (1920, 1080, 1), (1920, 1080, 2)] {
        let (mut renderer, mut frame) = (Renderer::new(), Frame::new(width, height)?);
        renderer.set_threads(threads);
        let kept = renderer.render(&scene, &camera, &mut frame).props_kept;
        let milliseconds = fastest(|| _ = renderer.render(&scene, &camera, &mut frame)) * 1e3;
        println!(
            "{:35} {milliseconds:8.2} ms",
            format!("{kept} props, {width}x{height}, {threads} thread(s)")
        );
    }
    Ok(())
}

/// 40 by 25 props, each turned its own way, and a camera that sees them all.
fn crowd(model: Model) -> (Scene, Camera) {
    let spacing = model.volume().map_or(1.0, |volume| volume.size()[0].max(volume.size()[1]) as f32 * 1.5);
    let mut scene = Scene::new();
    let model = scene.add_model(model);
    for number in 0..1000u16 {
        scene.add_prop(
            Prop::new(model, [number % 40, number / 40, 0].map(|at| f32::from(at) * spacing))
                .turned(f32::from(number) * 37.0),
        );
    }
    let mut camera = Camera::new([19.5 * spacing, -14.0 * spacing, 16.0 * spacing], 90.0);
    camera.pitch = -35.0;
    (scene, camera)
}
