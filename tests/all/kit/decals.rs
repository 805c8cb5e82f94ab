//! Decals.

use finesine::{Camera, Light, Picture, Scene, play};

use super::{add_green, eastwards, green_picture, green_pixels, kind_at};
use crate::support::{colour_at, draw, hall, rectangle};

/// Adds a green decal where a ray from the eye of [`eastwards`] hits.
fn shoot(scene: &mut Scene, direction: [f32; 3], width: f32) {
    let green = add_green(scene);
    let hit = scene.cast(eastwards().position, direction).unwrap();
    assert!(scene.add_decal(&hit, green, width, 0.0));
}

#[test]
fn a_decal_has_its_size_and_ends_where_its_wall_does() {
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([80.0, -20.0], [100.0, 20.0]));
    let mut scene = blueprint.build().unwrap();
    // At this depth a pixel is one unit.
    shoot(&mut scene, [1.0, 0.0, 0.0], 16.0);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 16 * 16);
    assert_eq!(kind_at(&scene, &eastwards(), [80, 50]), "decal");
    shoot(&mut scene, [1.0, 0.0, 0.0], 90.0);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 40 * (45 + 41));
}

#[test]
fn a_decal_is_the_right_way_round_and_turns_counter_clockwise() {
    let top_right = |[x, y]: [usize; 2]| [0, 255, 0, if x >= 4 && y < 4 { 255 } else { 0 }];
    for (turn, corner) in [(0.0, [80, 40]), (90.0, [70, 40])] {
        let mut scene = hall().build().unwrap();
        let texture = scene.add_texture(&Picture::from_fn(8, 8, top_right).unwrap());
        let hit = scene.cast(eastwards().position, [1.0, 0.0, 0.0]).unwrap();
        scene.add_decal(&hit, texture, 64.0, turn);
        let pixels = green_pixels(&scene, &eastwards());
        assert_eq!((pixels[0], pixels.len()), (corner, 100));
    }
}

#[test]
fn a_decal_with_its_surfaces_own_colour_changes_no_pixel_in_any_light() {
    for has_lamp in [false, true] {
        let mut blueprint = finesine::load::Blueprint::new();
        blueprint.picture("green", green_picture());
        let room = blueprint.room(&rectangle([-200.0; 2], [200.0; 2])).set("light", 128);
        room.set("walls", "green").set("floor_texture", "green").set("ceiling_texture", "green");
        let mut scene = blueprint.build().unwrap();
        let green = add_green(&mut scene);
        if has_lamp {
            scene.add_light(Light::new([150.0, 30.0, 30.0], 120.0));
        }
        let bare = draw(&scene, &eastwards());
        for direction in [[1.0, 0.0, 0.0], [1.0, 0.0, -0.35], [1.0, 0.0, 0.5]] {
            let hit = scene.cast(eastwards().position, direction).unwrap();
            scene.add_decal(&hit, green, 60.0, 30.0);
        }
        assert_eq!([10, 50, 78].map(|y| kind_at(&scene, &eastwards(), [80, y])), ["decal"; 3]);
        assert!(draw(&scene, &eastwards()).pixels() == bare.pixels());
    }
}

#[test]
fn a_decal_lies_on_a_slope_and_on_each_face_of_a_slab_but_not_on_water() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([60.0, -200.0], [200.0, -40.0])).set("floor", [[60, 0, 0], [200, 0, 50]]);
    blueprint
        .add("slab")
        .set("outline", rectangle([80.0, -20.0], [200.0, 40.0]))
        .set("bottom", 2)
        .set("top", 20);
    blueprint
        .add("slab")
        .set("outline", rectangle([80.0, -20.0], [200.0, 40.0]))
        .set("bottom", 70)
        .set("top", 80);
    blueprint
        .add("slab")
        .set("outline", rectangle([-200.0; 2], [-100.0; 2]))
        .set("top", 20)
        .set("water", true);
    let mut scene = blueprint.build().unwrap();
    for pixel in [[135, 63], [80, 64], [80, 80], [80, 30]] {
        assert_ne!(kind_at(&scene, &eastwards(), pixel), "decal");
        let ray = scene.pixel_ray(&eastwards(), [160, 100], pixel.map(|at| at as f32 + 0.5));
        shoot(&mut scene, ray.direction, 10.0);
        assert_eq!(kind_at(&scene, &eastwards(), pixel), "decal", "at {pixel:?}");
    }
    let green = add_green(&mut scene);
    let on_water = scene.cast([-150.0, -150.0, 60.0], [0.0, 0.0, -1.0]).unwrap();
    assert!(!scene.add_decal(&on_water, green, 10.0, 0.0));
}

#[test]
fn a_decal_rides_a_door_and_stays_off_its_frame() {
    let mut blueprint = finesine::load::Blueprint::new();
    blueprint.room(&rectangle([-100.0; 2], [80.0, 100.0]));
    let door = blueprint.room(&rectangle([80.0, -20.0], [96.0, 20.0]));
    door.set("ceiling", 72).set("door", true).set("name", "door");
    blueprint.room(&rectangle([96.0, -100.0], [200.0, 100.0]));
    let mut scene = blueprint.build().unwrap();
    shoot(&mut scene, [80.0, 16.0, -21.0], 16.0);
    let shut = green_pixels(&scene, &eastwards());
    assert_eq!(shut.len(), 12 * 16);

    scene.set_open(scene.mover_named("door").unwrap(), true);
    play::advance(&mut scene, 0.2, None);
    let rise = scene.sector(scene.sector_named("door").unwrap()).ceiling;
    let rows_risen = shut[0][1] - green_pixels(&scene, &eastwards())[0][1];
    assert!(rise > 4.0 && (rows_risen as f32 - rise).abs() <= 1.0, "{rows_risen} rows for {rise} units");
    play::advance(&mut scene, 1.5, None);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 0);
}

#[test]
fn a_decal_rides_the_side_and_the_top_of_a_lift() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([80.0, -40.0], [160.0, 40.0])).set("floor", 20).set("name", "lift");
    let mut scene = blueprint.build().unwrap();
    shoot(&mut scene, [80.0, 0.0, -31.0], 12.0);
    shoot(&mut scene, [120.0, 0.0, -21.0], 30.0);
    let before = green_pixels(&scene, &eastwards());

    let lift = scene.sector_named("lift").unwrap();
    let mut sector = scene.sector(lift);
    sector.floor += 32.0;
    scene.set_sector(lift, sector);
    assert!(before.len() > 12 * 12 + 40);
    assert_eq!(green_pixels(&scene, &Camera::new([0.0, 0.0, 41.0 + 32.0], 0.0)), before);
}

#[test]
fn a_decal_rides_a_pillar_and_a_platform_that_turn() {
    for is_pillar in [true, false] {
        let mut blueprint = hall();
        let outline = rectangle([80.0, -40.0], [160.0, 40.0]);
        let table =
            if is_pillar { blueprint.pillar(&outline) } else { blueprint.room(&outline).set("floor", 20) };
        table.set("pivot", [0, 0]).set("name", "group");
        let mut scene = blueprint.build().unwrap();
        let group = scene.group_named("group").unwrap();
        shoot(&mut scene, [80.0, 10.0, -31.0], 12.0);
        shoot(&mut scene, [120.0, -10.0, -21.0], 20.0);
        let count = green_pixels(&scene, &eastwards()).len();

        scene.move_group(group, 90.0, [0.0, 0.0]);
        let turned_count = green_pixels(&scene, &Camera::new([0.0, 0.0, 41.0], 90.0)).len();
        assert!(count > 12 * 12 + 10 && turned_count.abs_diff(count) < 8, "{count}, then {turned_count}");
        assert_eq!(green_pixels(&scene, &eastwards()).len(), 0);
    }
}

#[test]
fn partial_alpha_is_blended_with_the_wall() {
    let mut scene = hall().build().unwrap();
    let [clear, half] =
        [1, 128].map(|alpha| scene.add_texture(&Picture::from_fn(4, 4, |_| [0, 0, 0, alpha]).unwrap()));
    let hit = scene.cast(eastwards().position, [1.0, 0.0, 0.0]).unwrap();
    let [wall, darkened] = [clear, half].map(|texture| {
        scene.add_decal(&hit, texture, 64.0, 0.0);
        colour_at(&draw(&scene, &eastwards()), 80, 50) & 0xff
    });
    assert!(wall > 20 && darkened.abs_diff(wall / 2) <= 2, "{wall}, then {darkened}");
}

#[test]
fn the_limit_drops_the_oldest_and_no_number_causes_a_panic() {
    let mut scene = hall().build().unwrap();
    scene.set_decal_limit(2);
    for y in [100.0, 0.0, -100.0] {
        shoot(&mut scene, [256.0, y, 0.0], 32.0);
    }
    let pixels = green_pixels(&scene, &eastwards());
    assert!(pixels.len() == 200 && pixels.iter().all(|&[x, _]| x >= 75));
    scene.set_decal_limit(0);
    assert_eq!(green_pixels(&scene, &eastwards()).len(), 0);

    scene.set_decal_limit(usize::MAX);
    let green = add_green(&mut scene);
    let mut hit = scene.cast(eastwards().position, [1.0, 0.0, -1.0]).unwrap();
    for number in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        assert!(scene.add_decal(&hit, green, number, number));
    }
    assert_eq!(kind_at(&scene, &eastwards(), [80, 90]), "decal");
    assert!(!Scene::new().add_decal(&hit, green, 8.0, 0.0));
    hit.position[0] = f32::NAN;
    assert!(!scene.add_decal(&hit, green, 8.0, 0.0));
}
