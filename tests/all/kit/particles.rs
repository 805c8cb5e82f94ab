//! Particles.

use finesine::{Camera, Light, Particles, Picture, Scene, Sprite, play};

use super::{add_green, eastwards, green_pixels, kind_at};
use crate::support::{colour_at, draw, hall, rectangle};

/// One green particle that stays where it is. At a depth of 80 it is four pixels wide.
fn still_particle(scene: &mut Scene, position: [f32; 3]) -> Particles {
    let mut particles = Particles::new(add_green(scene), position, 1);
    particles.spread = 0.0;
    particles.gravity = 0.0;
    particles.size = 4.0;
    particles
}

#[test]
fn a_particle_flies_and_falls_in_the_scenes_time_and_then_vanishes() {
    let mut scene = hall().build().unwrap();
    let mut particles = still_particle(&mut scene, [80.0, 0.0, 41.0]);
    particles.velocity = [0.0, -40.0, 0.0];
    particles.gravity = 160.0;
    particles.seconds = 2.0;
    scene.add_particles(particles);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 16);
    assert_eq!(kind_at(&scene, &eastwards(), [80, 50]), "particle");

    play::advance(&mut scene, 0.5, None);
    assert_eq!(green_pixels(&scene, &eastwards())[0], [78 + 20, 48 + 20]);

    let mut scene = Scene::new();
    let mut particles = still_particle(&mut scene, [80.0, 0.0, 41.0]);
    particles.count = 500;
    particles.spread = 60.0;
    particles.size = 0.0;
    scene.add_particles(particles);
    let counts = [0.45, 0.45, 0.11].map(|seconds| {
        play::advance(&mut scene, seconds, None);
        green_pixels(&scene, &eastwards()).len()
    });
    assert!(counts[0] > 400 && (50..150).contains(&counts[1]) && counts[2] == 0, "{counts:?}");
}

#[test]
fn a_particle_is_hidden_by_what_is_nearer_and_shows_in_a_mirror() {
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([40.0, 0.0], [50.0, 20.0]));
    blueprint.add("mirror").set("path", [[-256, -256], [-256, 256]]);
    let mut scene = blueprint.build().unwrap();
    let particles = still_particle(&mut scene, [80.0, 0.0, 41.0]);
    scene.add_particles(particles);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 8);
    assert!(!green_pixels(&scene, &Camera::new([-200.0, -100.0, 41.0], 180.0)).is_empty());

    let sheet = scene.add_sheet(&Picture::from_fn(32, 64, |_| [255; 4]).unwrap(), 1, 1).unwrap();
    let sprite = scene.add_sprite(Sprite::new(sheet, [90.0, 0.0, 0.0]));
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 8);
    scene.edit_sprite(sprite, |sprite| sprite.position[0] = 70.0);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 0);
}

#[test]
fn a_particle_is_lit_by_its_room_and_by_lamps_unless_it_is_bright() {
    let green_in = |light: u8, has_lamp: bool, is_bright: bool| {
        let mut blueprint = hall();
        blueprint.room(&rectangle([60.0, -40.0], [100.0, 40.0])).set("light", i32::from(light));
        let mut scene = blueprint.build().unwrap();
        let mut particles = still_particle(&mut scene, [80.0, 0.0, 41.0]);
        particles.bright = is_bright;
        scene.add_particles(particles);
        if has_lamp {
            scene.add_light(Light::new([80.0, 20.0, 41.0], 100.0));
        }
        colour_at(&draw(&scene, &eastwards()), 80, 50) >> 8 & 0xff
    };
    assert!(green_in(64, false, false) < 60);
    assert!(green_in(255, false, false) > 200);
    assert!(green_in(64, true, false) > 150);
    assert!(green_in(64, false, true) > 200);
}

#[test]
fn too_many_particles_drop_the_oldest_and_no_number_causes_a_panic() {
    let mut scene = hall().build().unwrap();
    let visible = still_particle(&mut scene, [80.0, 0.0, 41.0]);
    scene.add_particles(visible);
    scene.add_particles(Particles::new(visible.colours, [-80.0, 0.0, 41.0], usize::MAX));
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 0);

    for number in [f32::NAN, f32::INFINITY, f32::MIN, 1e-40] {
        let mut particles = Particles::new(visible.colours, [number; 3], 10);
        particles.velocity = [number; 3];
        particles.spread = number;
        particles.gravity = number;
        particles.size = number;
        scene.add_particles(particles);
        particles.seconds = number;
        scene.add_particles(particles);
        draw(&scene, &eastwards());
        play::advance(&mut scene, 0.1, None);
    }
}
