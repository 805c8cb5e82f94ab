//! Checksums of pictures and of motion, which change only when a change to the engine means them to.
//!
//! After such a change, look at the pictures, and copy the new values from the failure's message.

use finesine::play::{self, Controls, Walker};
use finesine::{Camera, Frame, Kernels, Light, Prop, Renderer, Scene, Shading, load};

use crate::support::{documented, load_text};
use crate::wad_builder::{Corridor, ROOM, Room};

/// Of the colours and depths of some frames. Both kernels must give it, on one thread and on several.
fn checksum(scene: &Scene, cameras: &[Camera], switches: &[(&str, &str)]) -> u32 {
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

fn combined(parts: impl IntoIterator<Item = u32>) -> u32 {
    crc32fast::hash(&Vec::from_iter(parts.into_iter().flat_map(u32::to_le_bytes)))
}

#[track_caller]
fn assert_golden(found: impl IntoIterator<Item = u32>, expected: &str) {
    assert_eq!(Vec::from_iter(found.into_iter().map(|sum| format!("{sum:08x}"))).join(" "), expected);
}

fn tour() -> Vec<Camera> {
    load::camera_path(concat!(env!("CARGO_MANIFEST_DIR"), "/maps/tour.txt")).unwrap()
}

#[test]
fn the_tour() {
    let mut scene = load::built_in();
    let frames = tour().into_iter().step_by(4).map(|camera| {
        play::advance(&mut scene, 0.4, Some(camera.position));
        checksum(&scene, &[camera], &[])
    });
    assert_golden([combined(frames)], "9d65de2a");
}

#[test]
fn every_switch_that_changes_the_picture() {
    let (scene, cameras) = (load::built_in(), Vec::from_iter(tour().into_iter().step_by(24)));
    let settings: [&[_]; 5] = [
        &[("walls", "doom")],
        &[("walls", "doom"), ("sine", "exact"), ("distance", "approx")],
        &[("inv_sqrt", "lomont-0"), ("distance", "exact")],
        &[("textures", "affine"), ("dither", "off")],
        &[("subpixel", "off"), ("fill_rule", "off")],
    ];
    assert_golden(
        settings.map(|switches| checksum(&scene, &cameras, switches)),
        "d0bf78dd bb0b8cec 02592079 b42082b8 08846745",
    );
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

#[test]
fn meshes() {
    let found = [
        lone("urn", |_| {}),
        lone("knot", |prop| prop.highlight = 0.7),
        lone("crystal", |prop| {
            (prop.shading, prop.scale, prop.roll) = (Shading::Flat, [-1.0, 2.0, 1.0], 20.0)
        }),
        lone("urn", |prop| prop.shading = Shading::Wireframe),
    ];
    assert_golden(found, "429380b5 44bfb0a6 df6edb91 e097685e");
}

#[test]
fn voxel_models() {
    assert_golden(
        [lone("tower", |_| {}), lone("oak", |prop| (prop.scale, prop.pitch) = ([0.5, -1.5, 1.0], 30.0))],
        "c8c314e9 161902f8",
    );
}

#[test]
fn slopes_slabs_portals_glass_and_coloured_light() {
    let scenes = ["slopes", "slabs", "portals", "glass", "light"].map(documented);
    assert_golden(
        scenes.map(|scene| checksum(&scene, &[scene.start()], &[])),
        "5b5fc06e ff4a314b 88553146 6a885c3e 2b8aaf4a",
    );
}

#[test]
fn moving_rooms() {
    let mut scene = load_text("a.toml", include_str!("format_1_moving.toml")).unwrap();
    let cameras =
        [([300.0, 300.0], 45.0), ([512.0, 512.0], 200.0), ([900.0, 950.0], 250.0), ([200.0, 800.0], 110.0)]
            .map(|([x, y], yaw)| Camera::new([x, y, 60.0], yaw));
    let frames = (0..6).map(|_| {
        play::advance(&mut scene, 0.7, Some([150.0, 930.0, 41.0]));
        checksum(&scene, &cameras, &[])
    });
    assert_golden([combined(frames)], "82b4f264");
}

/// Of the visitor's place and the heights at some points, 50 times a second, with a press every 7 seconds.
fn heights(mut scene: Scene, start: Camera, forward: f32, points: &[[f32; 2]]) -> u32 {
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

#[test]
fn doors_and_lifts_over_time() {
    let text =
        [([980.0, 64.0], 0.05), ([150.0, 930.0], 0.0), ([832.0, 832.0], 0.0)].map(|([x, y], forward)| {
            let scene = load_text("a.toml", include_str!("format_1_moving.toml")).unwrap();
            heights(scene, Camera::new([x, y, 60.0], 0.0), forward, &[[1032.0, 64.0], [150.0, 930.0]])
        });
    // A door, a door that stays open, a lift, a lift that shuttles, a crusher, a rising floor and stairs.
    let kinds =
        [(1, 0, 0), (103, 0, 0), (62, 64, 128), (53, 16, 128), (49, 0, 128), (55, 0, 128), (7, 0, 128)];
    let wad = kinds.map(|(kind, floor, ceiling)| {
        let scene =
            Corridor::new(&[ROOM, Room { floor, ceiling, tag: 1, trigger: [kind, 1], ..ROOM }, ROOM]).scene();
        heights(scene, Camera::new([70.0, 64.0, 41.0], 0.0), 0.15, &[[192.0, 64.0], [320.0, 64.0]])
    });
    assert_golden([combined(text), combined(wad)], "107066cd 42d75bfd");
}

#[test]
#[ignore = "needs Freedoom"]
fn freedoom() {
    let maps = [
        ("freedoom1.wad", "E1M1"),
        ("freedoom1.wad", "E2M7"),
        ("freedoom2.wad", "MAP12"),
        ("freedoom2.wad", "MAP22"),
    ];
    let found = maps.map(|(wad, map)| {
        let scene = load::Options::new().map(map).scene(&[crate::freedoom::wad(wad)]).unwrap();
        let cameras = [0.0, 75.0, 160.0, 270.0].map(|turn| {
            let mut camera = scene.start();
            (camera.yaw, camera.pitch) = (camera.yaw + turn, turn / 10.0);
            camera
        });
        combined([checksum(&scene, &cameras, &[]), checksum(&scene, &cameras, &[("walls", "doom")])])
    });
    assert_golden(found, "69db533f d5af7099 7e0dbacd d5696f26");
}

#[test]
fn switches_teleporters_and_animations() {
    let mut scene = load_text("a.toml", include_str!("format_1_machines.toml")).unwrap();
    let mut walker = Walker::new(&scene, Camera::new([220.0, 128.0, 41.0], 0.0));
    crate::support::press(&mut walker, &mut scene);
    walker = Walker::new(&scene, Camera::new([32.0, 176.0, 41.0], 0.0));
    let frames = (0..8).map(|_| {
        crate::support::walk(&mut walker, &mut scene, 0.5, 0.3);
        checksum(&scene, &[scene.start(), walker.camera()], &[])
    });
    assert_golden([combined(frames)], "75433dac");
}
