//! Real maps, from Debian's `freedoom` package or the folder that `DOOMWADDIR` names.

use std::path::PathBuf;

use finesine::play::{Controls, Walker};
use finesine::{Camera, Kernels, Renderer, Scene, load};

use crate::support::{draw, press, walk};

pub fn wad(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOOMWADDIR").unwrap_or("/usr/share/games/doom".into())).join(name)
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
    let (mut maps, mut plain, mut frame) = (0, Renderer::new(), finesine::Frame::new(160, 100).unwrap());
    plain.set_kernels(Kernels::Plain);
    for mut scene in all_maps() {
        // A few maps have a stray line of a later port's type. Nothing else is amiss in any.
        let is_about_line_types =
            |warning: &String| warning.contains("of its line specials") && !warning.contains(';');
        assert!(scene.warnings().iter().all(is_about_line_types), "{:?}", scene.warnings());
        let (mut random, mut walker, mut controls) =
            (fastrand::Rng::with_seed(maps), Walker::new(&scene, scene.start()), Controls::default());
        let mut farthest = 0f32;
        for step in 0..1500 {
            if step % 12 == 0 {
                (controls.forward, controls.right, controls.run) = (1.0, random.f32() - 0.5, random.bool());
            }
            (controls.turn, controls.press) =
                (if step % 12 == 0 { random.f32() * 160.0 - 80.0 } else { 0.0 }, step % 7 == 0);
            walker.step(&mut scene, &controls, 0.04);
            let (camera, start) = (walker.camera(), scene.start().position);
            assert!(!Walker::new(&scene, camera).is_flying(), "{:?} is left at {camera:?}", scene.map_name());
            farthest = farthest.max((camera.position[0] - start[0]).hypot(camera.position[1] - start[1]));
            if step % 250 == 0 {
                plain.render(&scene, &camera, &mut frame);
                assert!(
                    frame.pixels() == draw(&scene, &camera).pixels(),
                    "{:?} at {camera:?}",
                    scene.map_name()
                );
            }
        }
        assert!(farthest > 24.0, "the walker is stuck in {:?}", scene.map_name());
        maps += 1;
    }
    assert_eq!(maps, 68);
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
    let (mut renderer, mut frame) = (Renderer::new(), finesine::Frame::new(160, 100).unwrap());
    renderer.switches_mut().set("walls", "doom").unwrap();
    for yaw in [10.0, 100.0, 190.0, 280.0] {
        let camera = Camera::new(scene.start().position, yaw);
        renderer.render(&scene, &camera, &mut frame);
        let differing =
            frame.pixels().iter().zip(draw(&scene, &camera).pixels()).filter(|(a, b)| a != b).count();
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
    assert_eq!((scene.map_name(), scene.props().count()), (Some("E1M1"), 1));
    assert_eq!(scene.start(), load::scene(wad("freedoom1.wad")).unwrap().start());
}
