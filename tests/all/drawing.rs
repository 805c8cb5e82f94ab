//! The three renderers in one picture.

use finesine::{Camera, Frame, Kernels, Light, Prop, Renderer, Scene, load};

use crate::support::{brightness, draw, hall, load_text};

const CAMERA: ([f32; 3], f32) = ([32.0, 128.0, 41.0], 0.0);

fn room(light: u8) -> Scene {
    load_text(
        "a.toml",
        format!("format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\nlight = {light}"),
    )
    .unwrap()
}

/// Each is partly sunk in the floor or the far wall, and they run through each other.
fn add(scene: &mut Scene, name: &str) {
    let model = scene.add_model(load::built_in_model(name).unwrap());
    scene.add_prop(
        Prop::new(model, [if name == "urn" { 215.0 } else { 240.0 }, 128.0, -10.0]).scaled(2.0).turned(25.0),
    );
}

fn depths(frame: &Frame) -> Vec<f32> {
    (0..16_000).filter_map(|at| frame.depth(at % 160, at / 160)).collect()
}

#[test]
fn the_nearest_of_map_mesh_and_voxels_shows_at_every_pixel() {
    let camera = Camera::new(CAMERA.0, CAMERA.1);
    let mut together = room(255);
    let mut layers = vec![depths(&draw(&together, &camera))];
    for name in ["urn", "oak"] {
        let mut alone = Scene::new();
        add(&mut alone, name);
        add(&mut together, name);
        layers.push(depths(&draw(&alone, &camera)));
    }
    let mut wins = [0; 3];
    for (at, depth) in depths(&draw(&together, &camera)).into_iter().enumerate() {
        let winner = (0..3).min_by(|&a, &b| layers[a][at].total_cmp(&layers[b][at])).unwrap();
        assert!((depth / layers[winner][at] - 1.0).abs() < 1e-3, "pixel {at}");
        wins[winner] += 1;
    }
    assert!(wins.iter().all(|&count| count > 200), "{wins:?}");
}

#[test]
fn everything_dims_with_its_room_and_brightens_by_a_lamp() {
    let camera = Camera::new(CAMERA.0, CAMERA.1);
    let bare = depths(&draw(&room(255), &camera));
    for name in ["urn", "oak", ""] {
        let light_on_it = |light: u8, has_lamp: bool| {
            let mut scene = room(light);
            (!name.is_empty()).then(|| add(&mut scene, name));
            has_lamp.then(|| scene.add_light(Light::new([130.0, 128.0, 50.0], 250.0)));
            let frame = draw(&scene, &camera);
            let own = depths(&frame)
                .into_iter()
                .zip(&bare)
                .zip(frame.pixels())
                .filter(|((depth, bare), _)| name.is_empty() || depth < *bare);
            own.map(|(_, pixel)| f64::from(pixel >> 8 & 255)).sum::<f64>()
        };
        let [bright, dark, lamplit] =
            [light_on_it(255, false), light_on_it(96, false), light_on_it(96, true)];
        assert!(dark < 0.5 * bright && lamplit > 1.5 * dark, "`{name}`: {bright} {dark} {lamplit}");
    }
}

#[test]
fn looking_up_in_a_map_only_slides_the_picture() {
    let (mut scene, mut camera) = (room(255), Camera::new(CAMERA.0, CAMERA.1));
    ["urn", "oak"].into_iter().for_each(|name| add(&mut scene, name));
    let level = depths(&draw(&scene, &camera));
    camera.pitch = (20f32 / 80.0).atan().to_degrees();
    let moved = depths(&draw(&scene, &camera))[20 * 160..]
        .iter()
        .zip(&level)
        .filter(|(a, b)| (*a / *b - 1.0).abs() < 1e-3)
        .count();
    assert!(moved > 80 * 160 * 99 / 100, "{moved}");
}

#[test]
fn the_frustum_rejects_what_is_out_of_view() {
    let mut scene = Scene::new();
    let urn = scene.add_model(load::built_in_model("urn").unwrap());
    for place in [[200.0, 0.0], [-200.0, 0.0], [0.0, 200.0], [200.0, -400.0]] {
        scene.add_prop(Prop::new(urn, [place[0], place[1], 0.0]));
    }
    let (mut renderer, mut frame, camera) =
        (Renderer::new(), Frame::new(64, 40).unwrap(), Camera::new([0.0; 3], 0.0));
    let culled = renderer.render(&scene, &camera, &mut frame);
    renderer.switches_mut().set("culling", "off").unwrap();
    let all = renderer.render(&scene, &camera, &mut frame);
    assert_eq!([culled.props, culled.props_kept, all.props_kept], [4, 1, 4]);
    assert!(culled.triangles < all.triangles);
}

#[test]
fn absurd_cameras_props_and_lights_draw_without_panic() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(13), load::built_in());
    let lamp = scene.add_light(Light::new([0.0; 3], 1.0));
    let mut odd = || {
        [0.0, -0.0, 1.0, -3.0, 41.0, 1e-30, 1e-9, 32_768.0, 1e9, -1e30, f32::MAX, f32::INFINITY, f32::NAN]
            [random.usize(..13)]
    };
    for (case, id) in scene.props().collect::<Vec<_>>().into_iter().cycle().take(400).enumerate() {
        let (kept, mut prop, mut camera) = (scene.prop(id), scene.prop(id), scene.start());
        if case % 2 == 0 {
            (prop.position, prop.scale, prop.yaw, prop.highlight) =
                ([odd(), odd(), odd()], [odd(), odd(), odd()], odd(), odd());
            *scene.light_mut(lamp) = Light::new([odd(), odd(), odd()], odd());
        } else {
            (camera.position, camera.pitch, camera.fov, camera.pixel_aspect, camera.near) =
                ([odd(), odd(), odd()], odd(), odd(), odd(), Some(odd()));
        }
        scene.set_prop(id, prop);
        assert!(brightness(&crate::support::draw_sized(&scene, &camera, 33, 21)) < 255.0);
        scene.set_prop(id, kept);
    }
}

#[test]
fn once_warm_a_frame_on_one_thread_allocates_nothing() {
    let (scene, mut renderer, mut frame) = (load::built_in(), Renderer::new(), Frame::new(640, 400).unwrap());
    renderer.set_threads(1);
    let mut turn_round = || {
        (0..8u8).for_each(|step| {
            _ = renderer.render(&scene, &Camera::new([0.0, 200.0, 41.0], f32::from(step) * 45.0), &mut frame)
        })
    };
    turn_round();
    assert_eq!(allocation_counter::measure(turn_round).count_total, 0);
}

/// Checks that no choice of kernels, threads or culling changes a picture.
#[track_caller]
fn assert_one_picture(scene: &Scene, camera: &Camera) {
    let draw_with = |kernels, threads, culling| {
        let mut renderer = Renderer::new();
        renderer.set_kernels(kernels);
        renderer.set_threads(threads);
        renderer.switches_mut().set("culling", culling).unwrap();
        renderer.switches_mut().set("screen_rects", culling).unwrap();
        let mut frame = Frame::new(200, 80).unwrap();
        renderer.render(scene, camera, &mut frame);
        frame
    };
    let expected = draw_with(Kernels::Plain, 1, "off");
    for (kernels, threads) in [(Kernels::Plain, 1), (Kernels::Tuned, 1), (Kernels::Tuned, 3)] {
        let found = draw_with(kernels, threads, "on");
        assert!(found.pixels() == expected.pixels(), "{kernels:?} on {threads} threads, {camera:?}");
    }
}

#[test]
fn the_kernels_agree_with_the_eye_on_a_lit_wall_floor_or_ceiling() {
    for has_shadows in [false, true] {
        let mut plan = hall();
        plan.add("light").set("at", [-200, 30, 50]).set("radius", 350).set("shadows", has_shadows);
        plan.pillar(&[[-230.0, 0.0], [-220.0, 0.0], [-220.0, 20.0]]);
        let scene = plan.build().unwrap();
        for eye in [
            [-256.0, 10.0, 41.0],
            [-255.999, -20.0, 41.0],
            [-256.0, 256.0, 41.0],
            [-180.0, 0.0, 0.0],
            [-180.0, 0.0, 128.0],
        ] {
            for yaw in [0.0, 90.0, 137.0, 180.0, 270.0] {
                assert_one_picture(&scene, &Camera::new(eye, yaw));
            }
        }
    }
}

#[test]
fn the_kernels_agree_on_a_wireframe_at_any_distance() {
    let mut plan = hall();
    plan.add("prop").set("model", "urn").set("at", [200, 0]).set("shading", "wireframe");
    let scene = plan.build().unwrap();
    for step in 0..40u8 {
        let step = f32::from(step);
        assert_one_picture(&scene, &Camera::new([-240.0 + 10.3 * step, 7.0, 41.0], 1.7 * step - 30.0));
    }
}
