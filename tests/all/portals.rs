//! Props, sprites, slabs and moving sectors that stick through a linked portal.

use finesine::load::Blueprint;
use finesine::{Camera, Picture, Prop, Scene, Target, Volume};

use crate::support::{colour_at, draw, hall, rectangle};

/// A hall whose east wall leads into the south wall of a far, higher room. The opening is 128 wide and 70 high.
///
/// `y` in the hall becomes `1200 - x` in that room.
fn with_portal() -> Blueprint {
    let mut plan = hall();
    plan.picture("red", Picture::from_fn(32, 32, |_| [255, 0, 0, 255]).unwrap());
    plan.room(&rectangle([1000.0, 0.0], [1400.0, 400.0])).set("floor", 100);
    plan.add("portal").set("a", [[256, -64], [256, 64]]).set("b", [[1136, 0], [1264, 0]]).set("height", 70);
    plan
}

fn with_cube(plan: &Blueprint, position: [f32; 3]) -> Scene {
    let mut scene = plan.build().unwrap();
    let cube = scene.add_model(Volume::from_fn([40; 3], |_| 1).unwrap().into());
    scene.add_prop(Prop::new(cube, position));
    scene
}

/// The depth straight ahead of a camera, on which the picture and a ray must agree.
#[track_caller]
fn depth_ahead(scene: &Scene, eye: [f32; 3], yaw: f32) -> f32 {
    let camera = Camera::new(eye, yaw);
    let drawn = draw(scene, &camera).depth(80, 50).unwrap().round();
    let ray = scene.pixel_ray(&camera, [160, 100], [80.5, 50.5]);
    assert_eq!(scene.cast_ray(ray, |_| true).unwrap().distance.round(), drawn);
    drawn
}

fn is_red(colour: u32) -> bool {
    let [_, red, green, blue] = colour.to_be_bytes();
    red > 100 && green < 30 && blue < 30
}

#[test]
fn only_the_part_of_a_prop_that_is_in_the_opening_comes_out_of_the_other_end() {
    let plan = with_portal();
    let looking_south = |scene: &Scene, x: f32, z: f32| depth_ahead(scene, [x, 100.0, z], 270.0);

    let beside = with_cube(&plan, [250.0, 86.0, 0.0]);
    assert_eq!(looking_south(&beside, 1114.0, 120.0), 100.0);
    let above = with_cube(&plan, [250.0, 0.0, 72.0]);
    assert_eq!(looking_south(&above, 1200.0, 190.0), 100.0);

    let in_corner = with_cube(&plan, [250.0, 64.0, 50.0]);
    assert_eq!(looking_south(&in_corner, 1146.0, 160.0), 86.0);
    assert_eq!(looking_south(&in_corner, 1126.0, 160.0), 100.0);
    assert_eq!(looking_south(&in_corner, 1146.0, 180.0), 100.0);
}

#[test]
fn a_prop_that_goes_into_a_portal_on_a_thin_pillar_does_not_come_out_of_its_back() {
    let mut plan = hall();
    plan.pillar(&rectangle([0.0, -64.0], [4.0, 64.0]));
    plan.add("portal").set("a", [[0, -64], [0, 64]]).set("b", [[-64, 256], [64, 256]]);
    let scene = with_cube(&plan, [-2.0, 0.0, 0.0]);
    assert_eq!(depth_ahead(&scene, [100.0, 0.0, 20.0], 180.0), 96.0);
    assert_eq!(depth_ahead(&scene, [0.0, 150.0, 20.0], 90.0), 88.0);
}

#[test]
fn a_slab_a_moving_sector_and_a_moving_pillar_are_closed_where_a_portal_cuts_them() {
    for kind in ["slab", "room", "pillar"] {
        for east in [256.0, 290.0] {
            let mut plan = with_portal();
            let table = plan.add(kind).set("outline", rectangle([200.0, -30.0], [east, 30.0]));
            match kind {
                "slab" => table.set("bottom", 0).set("top", 30).set("walls", "red"),
                "room" => table.set("floor", 30).set("edges", "red").set("pivot", [230, 0]),
                _ => table.set("walls", "red").set("pivot", [230, 0]),
            };
            let scene = plan.build().unwrap();
            assert_eq!(depth_ahead(&scene, [1200.0, 100.0, 115.0], 270.0), 100.0, "{kind} to {east}");
            let frame = draw(&scene, &Camera::new([1200.0, 100.0, 115.0], 270.0));
            assert!(is_red(colour_at(&frame, 80, 50)), "{kind} to {east}");

            // The portal is open beside it. From both ends, it is also open above all but the pillar.
            assert_eq!(depth_ahead(&scene, [1250.0, 100.0, 115.0], 270.0), 612.0, "{kind} to {east}");
            if kind != "pillar" {
                assert_eq!(depth_ahead(&scene, [1200.0, 100.0, 150.0], 270.0), 612.0, "{kind} to {east}");
                assert_eq!(depth_ahead(&scene, [100.0, 0.0, 50.0], 0.0), 556.0, "{kind} to {east}");
            }
        }
    }
}

#[test]
fn rays_hit_all_that_shows_of_a_sprite_in_a_portal() {
    let mut plan = with_portal();
    plan.add("sprite").set("picture", "red").set("at", [253, 0]).set("height", 50).set("bright", true);
    let scene = plan.build().unwrap();
    for camera in [Camera::new([190.0, -60.0, 30.0], 45.0), Camera::new([1140.0, 60.0, 130.0], 315.0)] {
        let frame = draw(&scene, &camera);
        let mut columns = 0;
        for x in 0..160 {
            let hit = scene.cast_ray(scene.pixel_ray(&camera, [160, 100], [x as f32 + 0.5, 50.5]), |_| true);
            let is_hit = matches!(hit.unwrap().target, Target::Sprite(_));
            assert_eq!(is_hit, is_red(colour_at(&frame, x, 50)), "column {x} of {camera:?}");
            columns += usize::from(is_hit);
        }
        assert!(columns > 40, "{columns}");
    }
}
