//! Real maps, from Debian's `freedoom` package or the folder that `DOOMWADDIR` names.

use std::path::PathBuf;

use finesine::play::{Controls, Walker};
use finesine::{Camera, Frame, Kernels, Renderer, Scene, load};

use crate::support::{draw, press, walk};

pub fn wad(name: &str) -> PathBuf {
    let folder = std::env::var_os("DOOMWADDIR").unwrap_or("/usr/share/games/doom".into());
    PathBuf::from(folder).join(name)
}

fn all_maps() -> impl Iterator<Item = Scene> {
    ["freedoom1.wad", "freedoom2.wad"].into_iter().flat_map(|name| {
        let names = load::scene(wad(name)).unwrap().map_names().to_vec();
        names.into_iter().map(move |map| load::Options::new().map(&map).scene(&[wad(name)]).unwrap())
    })
}

#[test]
#[ignore = "needs Freedoom"]
fn a_random_walk_on_every_map_stays_inside_and_draws_alike_on_both_paths() {
    let mut plain_renderer = Renderer::new();
    plain_renderer.set_kernels(Kernels::Plain);

    let mut map_count = 0;
    for mut scene in all_maps() {
        // A few maps have a stray line of a later port's type. Nothing else is amiss in any.
        let is_about_line_types =
            |warning: &String| warning.contains("of its line specials") && !warning.contains(';');
        assert!(scene.warnings().iter().all(is_about_line_types), "{:?}", scene.warnings());

        walk_at_random(&mut scene, fastrand::Rng::with_seed(map_count), &mut plain_renderer);
        map_count += 1;
    }
    assert_eq!(map_count, 68);
}

/// Walks for a minute, and asserts that the walker moves, stays inside, and sees the same with both kinds of kernel.
fn walk_at_random(scene: &mut Scene, mut random: fastrand::Rng, plain_renderer: &mut Renderer) {
    const STEPS_BETWEEN_TURNS: u32 = 12;
    const STEPS_BETWEEN_PRESSES: u32 = 7;
    const STEPS_BETWEEN_PICTURES: u32 = 250;

    let mut frame = Frame::new(160, 100).unwrap();
    let mut walker = Walker::new(scene, scene.start());
    let mut controls = Controls::default();
    controls.forward = 1.0;
    let mut farthest = 0f32;
    for step in 0..1500 {
        controls.turn = 0.0;
        if step % STEPS_BETWEEN_TURNS == 0 {
            controls.right = random.f32() - 0.5;
            controls.run = random.bool();
            controls.turn = random.f32() * 160.0 - 80.0;
        }
        controls.press = step % STEPS_BETWEEN_PRESSES == 0;
        walker.step(scene, &controls, 0.04);

        let camera = walker.camera();
        assert!(!Walker::new(scene, camera).is_flying(), "{:?} is left at {camera:?}", scene.map_name());
        let [x, y, _] = camera.position;
        let [start_x, start_y, _] = scene.start().position;
        farthest = farthest.max((x - start_x).hypot(y - start_y));

        if step % STEPS_BETWEEN_PICTURES == 0 {
            plain_renderer.render(scene, &camera, &mut frame);
            assert!(frame.pixels() == draw(scene, &camera).pixels(), "{:?} at {camera:?}", scene.map_name());
        }
    }
    assert!(farthest > 24.0, "the walker is stuck in {:?}", scene.map_name());
}

#[test]
#[ignore = "needs Freedoom"]
fn e1m1_has_a_door_to_walk_through_and_a_lift_to_ride() {
    let mut scene = load::scene(wad("freedoom1.wad")).unwrap();
    let mut walker = Walker::new(&scene, Camera::new([832.0, 460.0, -87.0], 90.0));
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert_eq!(walker.camera().position[1].round(), 496.0, "the shut door stops the walker");
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 1.0, 2.0);
    assert!(walker.camera().position[1] > 600.0, "{:?}", walker.camera());

    let mut walker = Walker::new(&scene, Camera::new([220.0, 256.0, -87.0], 180.0));
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 1.0, 2.0);
    assert_eq!(walker.camera().position[2].round(), -87.0, "the lift has come down");
    walk(&mut walker, &mut scene, 0.0, 4.0);
    assert_eq!(walker.camera().position[2].round(), 41.0);
}

#[test]
#[ignore = "needs Freedoom"]
fn dooms_wall_set_up_is_close_to_the_steady_one_but_not_the_same() {
    let scene = load::scene(wad("freedoom1.wad")).unwrap();
    let mut renderer = Renderer::new();
    let mut frame = Frame::new(160, 100).unwrap();
    renderer.switches_mut().set("walls", "doom").unwrap();
    for yaw in [10.0, 100.0, 190.0, 280.0] {
        let camera = Camera::new(scene.start().position, yaw);
        renderer.render(&scene, &camera, &mut frame);
        let steady_frame = draw(&scene, &camera);
        let pairs = frame.pixels().iter().zip(steady_frame.pixels());
        let differing = pairs.filter(|(doom, steady)| doom != steady).count();
        assert!((1..2400).contains(&differing), "{differing} of 16,000 pixels differ at {yaw}");
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn the_docs_scene_adds_a_prop_and_a_light_to_a_map() {
    let page = include_str!("../../docs/scenes.md").replace("\r\n", "\n");
    let text = page
        .split("```toml\n")
        .filter_map(|rest| rest.split("```").next())
        .find(|text| text.contains("\n[wad]"))
        .unwrap();
    let scene = crate::support::load_text("a.toml", text).unwrap();
    assert_eq!(scene.map_name(), Some("E1M1"));
    assert_eq!(scene.props().count(), 1);
    assert_eq!(scene.start(), load::scene(wad("freedoom1.wad")).unwrap().start());
}
