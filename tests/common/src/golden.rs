//! The golden checksums that need no file. The site in `examples/web` runs them in a browser too.

use finesine::play::{self, Controls, Walker};
use finesine::{Camera, Frame, Kernels, Light, Prop, Renderer, Scene, Shading, load};

use crate::in_memory::{press, scene_of, walk};

pub struct Case {
    pub name: &'static str,
    pub run: fn() -> Vec<u32>,
    pub expected: &'static str,
}

macro_rules! cases {
    ($($name:ident: $expected:literal,)+) => {
        pub const CASES: &[Case] = &[$(Case { name: stringify!($name), run: $name, expected: $expected }),+];
    };
}

cases! {
    the_tour: "5bf81465",
    every_switch_that_changes_the_picture: "184b8fb7 9057ab8a d8a990e2 2f87e4e9 8b7beb6c",
    models_in_sunlight: "cc442274 242fe42c 4e997b43 73f55022",
    meshes: "7ce4e564 51346690 a2207367 16d43e28",
    voxel_models: "f5cb2c38 be4277ba",
    slopes_slabs_portals_glass_and_coloured_light: "040f2f76 d8e8bbd7 00038867 79cdfbe6 6222f85e",
    moving_rooms: "db7c9a56",
    doors_and_lifts_over_time: "107066cd",
    switches_teleporters_and_animations: "b362682f",
}

/// Of the colours and depths of some frames. Both kernels must give it, on one thread and on several.
pub fn checksum(scene: &Scene, cameras: &[Camera], switches: &[(&str, &str)]) -> u32 {
    let [plain, tuned] = [(Kernels::Plain, 1), (Kernels::Tuned, 3)].map(|(kernels, threads)| {
        let (mut renderer, mut hasher) = (Renderer::new(), crc32fast::Hasher::new());
        renderer.set_kernels(kernels);
        renderer.set_threads(threads);
        switches.iter().for_each(|(name, value)| renderer.switches_mut().set(name, value).unwrap());
        for camera in cameras {
            let mut frame = Frame::new(320, 200).unwrap().with_depth();
            renderer.render(scene, camera, &mut frame);
            hasher.update(&frame.to_rgb());
            (0..64_000).for_each(|at| hasher.update(&frame.depth(at % 320, at / 320).unwrap().to_le_bytes()));
        }
        hasher.finalize()
    });
    assert_eq!(plain, tuned, "the plain and the tuned kernels differ");
    tuned
}

pub fn combined(parts: impl IntoIterator<Item = u32>) -> u32 {
    crc32fast::hash(&Vec::from_iter(parts.into_iter().flat_map(u32::to_le_bytes)))
}

/// Checksums as they are written in the cases.
pub fn in_hex(sums: &[u32]) -> String {
    Vec::from_iter(sums.iter().map(|sum| format!("{sum:08x}"))).join(" ")
}

fn tour() -> Vec<Camera> {
    load::Bundle::new()
        .with("tour.txt", include_bytes!("../../../maps/tour.txt"))
        .camera_path("tour.txt")
        .unwrap()
}

fn the_tour() -> Vec<u32> {
    let mut scene = load::built_in();
    let frames = tour().into_iter().step_by(4).map(|camera| {
        play::advance(&mut scene, 0.4, Some(camera.position));
        checksum(&scene, &[camera], &[])
    });
    vec![combined(frames)]
}

fn every_switch_that_changes_the_picture() -> Vec<u32> {
    let (scene, cameras) = (load::built_in(), Vec::from_iter(tour().into_iter().step_by(24)));
    let settings: [&[_]; 5] = [
        &[("walls", "doom")],
        &[("walls", "doom"), ("sine", "exact"), ("distance", "approx")],
        &[("inv_sqrt", "lomont-0"), ("distance", "exact")],
        &[("textures", "affine"), ("dither", "off")],
        &[("subpixel", "off"), ("fill_rule", "off")],
    ];
    settings.map(|switches| checksum(&scene, &cameras, switches)).into()
}

/// One prop with a lamp, from far off, from near, and from within.
fn lone(name: &str, change: impl FnOnce(&mut Prop)) -> u32 {
    let mut scene = Scene::new();
    let mut prop = Prop::new(scene.add_model(load::built_in_model(name).unwrap()), [0.0; 3]).turned(25.0);
    change(&mut prop);
    scene.add_prop(prop);
    scene.add_light(Light::new([-30.0, -20.0, 40.0], 70.0));
    checksum(&scene, &[-600.0, -60.0, -22.0, -4.0].map(|x| Camera::new([x, 3.0, 20.0], 0.0)), &[])
}

/// Each prop alone, with no point light, so in palette indices.
fn models_in_sunlight() -> Vec<u32> {
    let checksums = ["urn", "knot", "tower", "oak"].map(|name| {
        let mut scene = Scene::new();
        let model = scene.add_model(load::built_in_model(name).unwrap());
        scene.add_prop(Prop::new(model, [0.0; 3]).turned(25.0));
        checksum(&scene, &[-600.0, -60.0, -22.0, -4.0].map(|x| Camera::new([x, 3.0, 20.0], 0.0)), &[])
    });
    checksums.into()
}

fn meshes() -> Vec<u32> {
    let found = [
        lone("urn", |_| {}),
        lone("knot", |prop| prop.highlight = 0.7),
        lone("crystal", |prop| {
            (prop.shading, prop.scale, prop.roll) = (Shading::Flat, [-1.0, 2.0, 1.0], 20.0)
        }),
        lone("urn", |prop| prop.shading = Shading::Wireframe),
    ];
    found.into()
}

fn voxel_models() -> Vec<u32> {
    vec![lone("tower", |_| {}), lone("oak", |prop| (prop.scale, prop.pitch) = ([0.5, -1.5, 1.0], 30.0))]
}

fn slopes_slabs_portals_glass_and_coloured_light() -> Vec<u32> {
    let scenes = [
        include_str!("../../all/format_1_slopes.toml"),
        include_str!("../../all/format_1_slabs.toml"),
        include_str!("../../all/format_1_portals.toml"),
        include_str!("../../all/format_1_glass.toml"),
        include_str!("../../all/format_1_light.toml"),
    ]
    .map(scene_of);
    scenes.map(|scene| checksum(&scene, &[scene.start()], &[])).into()
}

fn moving_rooms() -> Vec<u32> {
    let mut scene = scene_of(include_str!("../../all/format_1_moving.toml"));
    let cameras =
        [([300.0, 300.0], 45.0), ([512.0, 512.0], 200.0), ([900.0, 950.0], 250.0), ([200.0, 800.0], 110.0)]
            .map(|([x, y], yaw)| Camera::new([x, y, 60.0], yaw));
    let frames = (0..6).map(|_| {
        play::advance(&mut scene, 0.7, Some([150.0, 930.0, 41.0]));
        checksum(&scene, &cameras, &[])
    });
    vec![combined(frames)]
}

/// Of the visitor's place and the heights at some points, 50 times a second, with a press every 7 seconds.
pub fn heights(mut scene: Scene, start: Camera, forward: f32, points: &[[f32; 2]]) -> u32 {
    let (mut walker, mut controls) = (Walker::new(&scene, start), Controls::default());
    let sectors = Vec::from_iter(points.iter().map(|&point| scene.sector_at(point).unwrap()));
    combined((0..1000).flat_map(|step| {
        (controls.forward, controls.press) =
            (if step % 350 < 200 { forward } else { -forward }, step % 350 == 40);
        walker.step(&mut scene, &controls, 0.02);
        let heights = sectors.iter().flat_map(|&id| [scene.sector(id).floor, scene.sector(id).ceiling]);
        // The eye's lag comes from `exp`, whose last bit differs between systems.
        Vec::from_iter(
            heights.chain(walker.camera().position.map(|at| (at / 16.0).round())).map(f32::to_bits),
        )
    }))
}

fn doors_and_lifts_over_time() -> Vec<u32> {
    let text =
        [([980.0, 64.0], 0.05), ([150.0, 930.0], 0.0), ([832.0, 832.0], 0.0)].map(|([x, y], forward)| {
            let scene = scene_of(include_str!("../../all/format_1_moving.toml"));
            heights(scene, Camera::new([x, y, 60.0], 0.0), forward, &[[1032.0, 64.0], [150.0, 930.0]])
        });
    vec![combined(text)]
}

fn switches_teleporters_and_animations() -> Vec<u32> {
    let mut scene = scene_of(include_str!("../../all/format_1_machines.toml"));
    let mut walker = Walker::new(&scene, Camera::new([220.0, 128.0, 41.0], 0.0));
    press(&mut walker, &mut scene);
    walker = Walker::new(&scene, Camera::new([32.0, 176.0, 41.0], 0.0));
    let frames = (0..8).map(|_| {
        walk(&mut walker, &mut scene, 0.5, 0.3);
        checksum(&scene, &[scene.start(), walker.camera()], &[])
    });
    vec![combined(frames)]
}
