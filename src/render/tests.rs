//! Tests that every way of drawing a frame gives the same pixels.

use crate::frame::{Frame, KernelSet};
use crate::render::{Kernels, Renderer};
use crate::scene::{Light, Scene};
use crate::view::Camera;

fn depths_of(frame: &Frame) -> Vec<Option<f32>> {
    let width = frame.width();
    (0..frame.pixels().len()).map(|index| frame.depth(index % width, index / width)).collect()
}

/// Compares the plain kernels, with culling off, against the tuned ones at every SIMD level that the processor has.
pub fn assert_kernels_agree(scene: &Scene, camera: &Camera) {
    let blank = Frame::new(203, 121).unwrap();
    let draw = |renderer: &mut Renderer, mut frame: Frame| {
        renderer.render(scene, camera, &mut frame);
        frame
    };

    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    renderer.set_kernels(Kernels::Plain);
    renderer.switches_mut().set("culling", "off").unwrap();
    renderer.switches_mut().set("screen_rects", "off").unwrap();
    let expected = draw(&mut renderer, blank.clone().with_depth());
    let has_two_colours = expected.pixels().iter().any(|&pixel| pixel != expected.pixels()[0]);
    assert!(has_two_colours || expected.depth(0, 0) < Some(1e9), "nothing shows from {camera:?}");

    *renderer.switches_mut() = Default::default();
    for kernels in KernelSet::all_tuned() {
        for threads in [1, 3] {
            renderer.kernels = kernels;
            renderer.set_threads(threads);
            let case = format!("with {kernels:?} on {threads} threads, from {camera:?}");
            let found = draw(&mut renderer, blank.clone());
            let wrong = found.pixels().iter().zip(expected.pixels()).filter(|(a, b)| a != b).count();
            assert_eq!(wrong, 0, "pixels differ {case}");
            let with_depth = draw(&mut renderer, blank.clone().with_depth());
            assert!(depths_of(&with_depth) == depths_of(&expected), "depth differs {case}");
        }
    }
}

#[test]
fn kernels_agree_all_over_the_built_in_scene_and_outside_it() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut scene = crate::load::built_in();
    scene.add_light(Light::new([-150.0, 330.0, 60.0], 300.0));
    let places = [
        [0.0, -200.0, 41.0],
        [-100.0, 200.0, 41.0],
        [0.0, 900.0, 89.0],
        [700.0, 0.0, 43.0],
        [-760.0, 0.0, -39.0],
        [448.0, 48.0, 8.0],
        [0.0, 0.0, 400.0],
    ];
    for place in places {
        for _ in 0..4 {
            let pitch = random.f32() * 50.0 - 40.0;
            let yaw = random.f32() * 360.0;
            assert_kernels_agree(&scene, &Camera { pitch, ..Camera::new(place, yaw) });
        }
    }
}

#[test]
fn a_sprite_that_overlaps_a_wall_lets_no_prop_show_through_it() {
    let mut blueprint = crate::load::Blueprint::new();
    blueprint.room(&[[64.0, 512.0], [320.0, 512.0], [320.0, 576.0], [64.0, 576.0]]);
    blueprint.add("sprite").set("picture", "fern").set("at", [68, 532]);
    blueprint.add("prop").set("model", "urn").set("at", [68, 542]);
    let scene = blueprint.build().unwrap();
    for x in [64.0, 70.0, 90.0] {
        assert_kernels_agree(&scene, &Camera::new([x, 576.0, 41.0], 225.0));
    }
}
