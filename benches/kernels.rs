//! Each tuned kernel beside its plain twin: `cargo bench -p benchmarks --bench kernels`.
//!
//! A kernel is timed where it runs, by its stage's own timer, in a frame that is made to be mostly that kernel's work.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use finesine::load::{self, Blueprint};
use finesine::{Camera, Fog, Frame, Kernels, Prop, Renderer, Scene};

const EYE_HEIGHT: f32 = 41.0;
/// The two ends of a masked wall that fills the view.
const ACROSS_THE_ROOM: [[i32; 2]; 2] = [[64, -160], [64, 160]];

fn kernels(criterion: &mut Criterion) {
    time_twins(criterion, "column", "walls", build(&room()));
    time_twins(criterion, "column with holes", "masked", behind_railings());
    time_twins(criterion, "span", "flats", build(&room()));
    time_twins(criterion, "lamplight", "lights", lit_room());
    time_twins(criterion, "tiny triangles", "meshes", wall_of("knot", 10, 4.0));
    time_twins(criterion, "small triangles", "meshes", wall_of("knot", 1, 4.0));
    time_twins(criterion, "large triangles", "meshes", wall_of("crystal", 1, 6.0));
    time_twins(criterion, "textured triangles", "meshes", wall_of("urn", 1, 5.0));
    time_twins(criterion, "near voxels", "voxels", wall_of("oak", 1, 3.0));
    time_twins(criterion, "far voxels", "voxels", wall_of("oak", 10, 3.0));
    time_twins(criterion, "fog", "lights", foggy_room());
    time_twins(criterion, "translucency", "masked", behind_glass());
    time_twins(criterion, "resolve", "resolve", build(&room()));
}

/// Times one stage of a scene's frame, with the plain kernels and with the tuned ones.
fn time_twins(criterion: &mut Criterion, title: &str, stage: &str, scene: Scene) {
    let mut group = criterion.benchmark_group(title);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_millis(700));

    let camera = Camera::new([0.0, 0.0, EYE_HEIGHT], 0.0);
    let mut frame = Frame::new(640, 400).expect("that is a valid size");
    for (name, kernels) in [("plain", Kernels::Plain), ("tuned", Kernels::Tuned)] {
        let mut renderer = Renderer::new();
        renderer.set_threads(1);
        renderer.set_kernels(kernels);
        renderer.set_timing(true);

        let mut time_frames = |count: u64| {
            let mut total = Duration::ZERO;
            for _ in 0..count {
                let stats = renderer.render(&scene, &camera, &mut frame);
                let (_, time) =
                    stats.stages().find(|&(name, _)| name == stage).expect("there is such a stage");
                total += time;
            }
            total
        };
        group.bench_function(name, |bencher| bencher.iter_custom(&mut time_frames));
    }
}

fn room() -> Blueprint {
    let mut blueprint = Blueprint::new();
    blueprint.table("").set("mipmaps", false);
    blueprint.room(&[[-64.0, -160.0], [256.0, -160.0], [256.0, 160.0], [-64.0, 160.0]]);
    blueprint
}

fn build(blueprint: &Blueprint) -> Scene {
    blueprint.build().expect("it is a valid scene")
}

fn lit_room() -> Scene {
    let mut blueprint = room();
    blueprint.add("light").set("at", [128, 0]).set("radius", 400);
    build(&blueprint)
}

fn foggy_room() -> Scene {
    let mut scene = build(&room());
    scene.set_fog(Some(Fog::new([128; 3], 300.0)));
    scene
}

fn behind_railings() -> Scene {
    let mut blueprint = room();
    blueprint.add("fence").set("path", ACROSS_THE_ROOM);
    build(&blueprint)
}

fn behind_glass() -> Scene {
    let mut blueprint = room();
    blueprint.add("fence").set("path", ACROSS_THE_ROOM).set("texture", "glass").set("opacity", 0.5);
    build(&blueprint)
}

/// A square of models, `count` to a side, that fills the view.
fn wall_of(name: &str, count: u8, scale: f32) -> Scene {
    const SIDE: f32 = 200.0;
    let offset_of = |index: u8| (f32::from(index) / f32::from(count) - 0.5) * SIDE;
    let half_spacing = SIDE / 2.0 / f32::from(count);

    let mut scene = Scene::new();
    let model = scene.add_model(load::built_in_model(name).expect("it is built in"));
    for column in 0..count {
        for row in 0..count {
            let position = [160.0, offset_of(column) + half_spacing, offset_of(row) + EYE_HEIGHT];
            scene.add_prop(Prop::new(model, position).turned(90.0).scaled(scale / f32::from(count)));
        }
    }
    scene
}

criterion_group!(benches, kernels);
criterion_main!(benches);
