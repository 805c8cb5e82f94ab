//! Random rigs in random poses: no bounding volume may lose a pixel, and the kernels and the rays must agree.

use fastrand::Rng;
use finesine::{Camera, Frame, Kernels, Playback, Prop, Renderer, Scene, Shading, play};
use serde_json::{Value, json};

use super::builder::{Gltf, push};

const JOINTS: usize = 6;
const TRIANGLES: usize = 400;
const CLIPS: usize = 3;

fn numbers(random: &mut Rng, count: usize, least: f32, greatest: f32) -> Vec<f32> {
    (0..count).map(|_| least + random.f32() * (greatest - least)).collect()
}

/// A chain of joints with a cloud of small triangles along it, and the same cloud again as a rigid part.
fn random_rig(random: &mut Rng) -> Gltf {
    let mut nodes = json!([{ "mesh": 0, "skin": 0, "name": "skin" }]);
    for joint in 1..=JOINTS {
        let children = if joint < JOINTS { vec![joint + 1] } else { Vec::new() };
        push(&mut nodes, json!({ "children": children, "translation": numbers(random, 3, -1.0, 1.0) }));
    }
    nodes[JOINTS]["mesh"] = json!(0);
    nodes[JOINTS]["name"] = json!("rigid");
    let mut gltf = Gltf::new(nodes);
    gltf.json["skins"] = json!([{ "joints": (1..=JOINTS).collect::<Vec<_>>() }]);
    gltf.primitive()["mode"] = json!(4);
    add_vertices(&mut gltf, random);
    for clip in 0..CLIPS {
        gltf.clip(&clip.to_string());
        add_channels(&mut gltf, random);
    }
    gltf
}

/// The triangles face nearly one way, so that their clusters have narrow normal cones.
fn add_vertices(gltf: &mut Gltf, random: &mut Rng) {
    let mut positions = Vec::new();
    let mut joints = Vec::new();
    let mut weights = Vec::new();
    for triangle in 0..TRIANGLES {
        let joint = triangle * JOINTS / TRIANGLES;
        let centre = numbers(random, 3, -1.0, 1.0);
        for [x, y] in [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5]] {
            positions.extend([centre[0] + joint as f32 + x, centre[1] + y, centre[2] + random.f32() / 8.0]);
            joints.extend([joint, random.usize(..JOINTS), 0, 0].map(|joint| joint as f32));
            let second_weight = if joint.is_multiple_of(2) { 0.0 } else { random.f32() };
            weights.extend([1.0, second_weight, 0.0, 0.0]);
        }
    }
    gltf.attribute("POSITION", "VEC3", &positions);
    gltf.attribute("JOINTS_0", "VEC4", &joints);
    gltf.attribute("WEIGHTS_0", "VEC4", &weights);
    if random.bool() {
        gltf.attribute("NORMAL", "VEC3", &numbers(random, positions.len(), -1.0, 1.0));
    }

    let mut offsets = numbers(random, positions.len() / 4, -1.0, 1.0);
    offsets.resize(positions.len(), 0.0);
    let target: Value = json!({ "POSITION": gltf.accessor("VEC3", &offsets) });
    gltf.primitive()["targets"] = json!([target, target]);
}

fn add_channels(gltf: &mut Gltf, random: &mut Rng) {
    let times = [0.0, 0.3, 1.0];
    for node in 0..=JOINTS {
        for (path, width, least, greatest) in [
            ("translation", 3, -2.0, 2.0),
            ("rotation", 4, -1.0, 1.0),
            ("scale", 3, 0.6, 1.4),
            ("weights", 2, -1.0, 2.0),
        ] {
            if random.u8(..4) > 0 {
                continue;
            }
            let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][random.usize(..3)];
            let values_per_key = if interpolation == "CUBICSPLINE" { 3 } else { 1 };
            let values = numbers(random, times.len() * values_per_key * width, least, greatest);
            gltf.channel(node, path, interpolation, &times, &values);
        }
    }
}

fn random_scene(random: &mut Rng) -> Scene {
    let mut scene = Scene::new();
    let model = scene.add_model(random_rig(random).bundle().model("a.glb").unwrap());
    let mut prop = Prop::new(model, [0.0; 3]).turned(random.f32() * 360.0);
    prop.two_sided = random.bool();
    prop.shading = if random.u8(..4) == 0 { Shading::Flat } else { Shading::Gouraud };
    let id = scene.add_prop(prop);
    scene.set_node_visible(id, ["skin", "rigid", "neither", "neither"][random.usize(..4)], false);
    for _ in 0..3 {
        scene.play_animation(id, &random.usize(..CLIPS).to_string(), Playback::LOOP.fading_in(random.f32()));
        play::advance(&mut scene, random.f32() / 2.0, None);
    }
    scene
}

/// A camera that has some of the prop at the edge of its picture, where a sphere that is too small would be culled.
fn camera_on(scene: &Scene, random: &mut Rng) -> Camera {
    let mut camera = scene.start();
    let [low, high] = scene.bounds().unwrap();
    let target = [0, 1, 2].map(|axis| low[axis] + (high[axis] - low[axis]) * random.f32());
    camera.position = [target[0], target[1] - random.f32() * 12.0, target[2]];
    camera.yaw = 60.0 + random.f32() * 60.0;
    camera.pitch = 0.0;
    camera
}

fn draw_with(scene: &Scene, camera: &Camera, kernels: Kernels, culling: &str) -> Frame {
    let mut renderer = Renderer::new();
    renderer.set_kernels(kernels);
    renderer.set_threads(if kernels == Kernels::Plain { 1 } else { 3 });
    renderer.switches_mut().set("culling", culling).unwrap();
    renderer.switches_mut().set("screen_rects", culling).unwrap();
    let mut frame = Frame::new(200, 80).unwrap().with_depth();
    renderer.render(scene, camera, &mut frame);
    frame
}

#[test]
fn no_pose_is_culled_and_both_kernels_and_rays_see_the_same_one() {
    let mut covered = 0;
    let mut disagreements = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let scene = random_scene(&mut random);
        let camera = camera_on(&scene, &mut random);
        let expected = draw_with(&scene, &camera, Kernels::Plain, "off");
        for kernels in [Kernels::Plain, Kernels::Tuned] {
            assert!(
                draw_with(&scene, &camera, kernels, "on").pixels() == expected.pixels(),
                "seed {seed}, {kernels:?}"
            );
        }

        // A ray tests no normal cone, so it would hit what a wrong cone had culled.
        for (x, y) in (0..200).step_by(7).flat_map(|x| (0..80).step_by(7).map(move |y| (x, y))) {
            let is_drawn = expected.depth(x, y).unwrap().is_finite();
            let ray = scene.pixel_ray(&camera, [200, 80], [x as f32 + 0.5, y as f32 + 0.5]);
            let is_hit = scene.cast_ray(ray, |_| true).is_some();
            covered += usize::from(is_drawn);
            disagreements += usize::from(is_drawn != is_hit);
        }
    }
    // A pixel's centre can be within rounding of an edge.
    assert!(covered > 5000 && disagreements * 500 < covered, "{disagreements} of {covered} disagree");
}

#[test]
fn a_prop_that_is_neither_seen_nor_hit_is_not_posed() {
    let mut scene = random_scene(&mut Rng::with_seed(1));
    let looking_away = Camera::new([0.0, -500.0, 0.0], 270.0);
    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    let mut frame = Frame::new(64, 40).unwrap();
    let mut allocations_to_draw = |camera: &Camera| {
        play::advance(&mut scene, 0.01, None);
        let memory = allocation_counter::measure(|| _ = renderer.render(&scene, camera, &mut frame));
        memory.count_total
    };
    let looking_at_it = Camera::new(looking_away.position, 90.0);
    allocations_to_draw(&looking_at_it);
    // Only making a pose allocates.
    assert!(allocations_to_draw(&looking_at_it) > 0);
    assert_eq!(allocations_to_draw(&looking_away), 0);
}
