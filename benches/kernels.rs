//! Each tuned kernel beside its plain twin: `cargo bench -p benchmarks --bench kernels`.
//!
//! A kernel is timed where it runs, by its stage's own timer, in a frame that is made to be mostly that kernel's work.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use finesine::load::{self, Blueprint};
use finesine::{Camera, Fog, Frame, Kernels, Prop, Renderer, Scene};

fn room(change: impl FnOnce(&mut Blueprint)) -> Scene {
    let mut blueprint = Blueprint::new();
    blueprint.room(&[[-64.0, -160.0], [256.0, -160.0], [256.0, 160.0], [-64.0, 160.0]]);
    change(&mut blueprint);
    blueprint.build().expect("it is a valid scene")
}

/// A square of models, `count` to a side, that fills the view.
fn wall_of(name: &str, count: u8, scale: f32) -> Scene {
    let mut scene = Scene::new();
    let model = scene.add_model(load::built_in_model(name).expect("it is built in"));
    for (across, up) in (0..count).flat_map(|across| (0..count).map(move |up| (across, up))) {
        let [y, z] = [across, up].map(|step| (f32::from(step) / f32::from(count) - 0.5) * 200.0);
        scene.add_prop(
            Prop::new(model, [160.0, y + 100.0 / f32::from(count), z + 41.0])
                .turned(90.0)
                .scaled(scale / f32::from(count)),
        );
    }
    scene
}

fn kernels(criterion: &mut Criterion) {
    let lit = || room(|room| _ = room.add("light").set("at", [128, 0]).set("radius", 400));
    let fenced = room(|room| _ = room.add("fence").set("path", [[64, -160], [64, 160]]));
    let glass = room(|room| {
        _ = room.add("fence").set("path", [[64, -160], [64, 160]]).set("texture", "glass").set("opacity", 0.5)
    });
    let mut foggy = room(|_| {});
    foggy.set_fog(Some(Fog::new([128; 3], 300.0)));
    for (kernel, stage, scene) in [
        ("column", "walls", room(|_| {})),
        ("column with holes", "masked", fenced),
        ("span", "flats", room(|_| {})),
        ("lamplight", "lights", lit()),
        ("tiny triangles", "meshes", wall_of("knot", 10, 4.0)),
        ("small triangles", "meshes", wall_of("knot", 1, 4.0)),
        ("large triangles", "meshes", wall_of("crystal", 1, 6.0)),
        ("textured triangles", "meshes", wall_of("urn", 1, 5.0)),
        ("near voxels", "voxels", wall_of("oak", 1, 3.0)),
        ("far voxels", "voxels", wall_of("oak", 10, 3.0)),
        ("fog", "fog", foggy),
        ("translucency", "blend", glass),
        ("resolve", "resolve", room(|_| {})),
    ] {
        let mut group = criterion.benchmark_group(kernel);
        group
            .sampling_mode(SamplingMode::Flat)
            .sample_size(10)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_millis(700));
        for (name, twin) in [("plain", Kernels::Plain), ("tuned", Kernels::Tuned)] {
            let (mut renderer, mut frame) =
                (Renderer::new(), Frame::new(640, 400).expect("that is a valid size"));
            renderer.set_threads(1);
            renderer.set_kernels(twin);
            renderer.set_timing(true);
            let mut time = |_| {
                let stats = renderer.render(&scene, &Camera::new([0.0, 0.0, 41.0], 0.0), &mut frame);
                stats.stages().find(|own| own.0 == stage).expect("there is such a stage").1
            };
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|frames| (0..frames).map(&mut time).sum())
            });
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
