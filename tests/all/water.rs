//! Bodies of water that meet, and an eye at the surface.

use finesine::load::Blueprint;
use finesine::xray::Recording;
use finesine::{Camera, Light, Renderer, Scene, Target};

use crate::support::{draw, hall, rectangle};
use crate::wad_builder::{Corridor, ROOM, Room, edited, over_base};

/// Adds a body of water between two values of x, across the whole hall.
fn add_water(plan: &mut Blueprint, [west, east]: [f32; 2], [bottom, top]: [i32; 2]) {
    let slab = plan.add("slab").set("outline", rectangle([west, -256.0], [east, 256.0]));
    slab.set("bottom", bottom).set("top", top).set("water", true).set("tint", "2040c0");
}

/// How many translucent surfaces each pixel of an 80x50 picture has, row by row.
fn layers(scene: &Scene, camera: &Camera) -> Vec<usize> {
    let recording = Recording::new(&mut Renderer::new(), scene, camera, 80, 50).unwrap();
    (0..80 * 50).map(|at| recording.explain(at % 80, at / 80).unwrap().blended.len()).collect()
}

#[test]
fn waters_that_adjoin_overlap_or_lie_on_each_other_look_like_one() {
    let mut whole = hall();
    add_water(&mut whole, [-100.0, 200.0], [-50, 60]);
    let whole = whole.build().unwrap();

    let adjoining = [([-100.0, 30.0], [-50, 60]), ([30.0, 200.0], [-9, 60])];
    let overlapping = [([0.0, 200.0], [-50, 60]), ([-100.0, 70.0], [-50, 60])];
    let stacked = [([-100.0, 200.0], [-50, 25]), ([-100.0, 200.0], [25, 60])];
    let nested = [([-20.0, 50.0], [10, 40]), ([-100.0, 200.0], [-50, 60])];
    for pieces in [adjoining, overlapping, stacked, nested] {
        let mut plan = hall();
        for (xs, heights) in pieces {
            add_water(&mut plan, xs, heights);
        }
        let scene = plan.build().unwrap();
        for (eye, yaw) in [
            ([-200.0, 3.0, 101.0], 10.0),
            ([-200.0, 3.0, 41.0], -20.0),
            ([-70.0, 3.0, 17.0], 5.0),
            ([170.0, 3.0, 47.0], 200.0),
            ([20.0, -200.0, 93.0], 80.0),
        ] {
            let camera = Camera::new(eye, yaw);
            assert!(layers(&scene, &camera) == layers(&whole, &camera), "{pieces:?}, {camera:?}");
        }
        let hit = scene.cast([-90.0, 3.0, 15.0], [1.0, 0.0, 0.05]).unwrap();
        assert!(matches!(hit.target, Target::Wall(..)), "{pieces:?}: {hit:?}");
    }
}

#[test]
fn higher_water_shows_its_side_only_above_its_neighbour() {
    let mut plan = hall();
    add_water(&mut plan, [-256.0, 0.0], [-50, 20]);
    add_water(&mut plan, [0.0, 256.0], [-50, 50]);
    let found = layers(&plan.build().unwrap(), &Camera::new([-100.0, 0.0, 70.0], 0.0));
    // Where they meet, the higher surface is in row 33, the lower one in row 45, and the floor is out of view.
    assert!((30..50).all(|row| found[row * 80 + 40] == 1));
}

#[test]
fn an_eye_in_the_surface_of_a_slab_is_above_it() {
    for is_water in [true, false] {
        let mut plan = hall();
        let slab = plan.add("slab").set("outline", rectangle([-256.0; 2], [256.0; 2]));
        slab.set("top", 33).set("water", is_water).set("opacity", 0.5);
        let found = layers(&plan.build().unwrap(), &Camera::new([10.0, 20.0, 33.0], 30.0));
        let (upper_half, lower_half) = found.split_at(80 * 25);
        assert!(upper_half.iter().all(|&count| count == 0) && lower_half.iter().all(|&count| count == 1));
    }
}

#[test]
fn water_goes_on_through_a_portal_and_has_a_side_where_the_other_end_is_dry() {
    let camera = Camera::new([1100.0, 0.0, 170.0], 180.0);
    let mut plan = hall();
    plan.room(&rectangle([1000.0, -256.0], [1400.0, 256.0])).set("floor", 100);
    plan.add("portal").set("a", [[256, -90], [256, 90]]).set("b", [[1000, -90], [1000, 90]]);
    add_water(&mut plan, [-256.0, 256.0], [-50, 40]);
    // In row 42 the ray goes through the portal under the surface.
    let under_surface = 42 * 80 + 40;
    let scene = plan.build().unwrap();
    assert_eq!(layers(&scene, &camera)[under_surface], 1);
    assert_eq!(scene.cast([1100.0, 0.0, 120.0], [-1.0, 0.0, 0.0]).unwrap().distance.round(), 100.0);

    add_water(&mut plan, [1000.0, 1400.0], [50, 140]);
    let scene = plan.build().unwrap();
    assert_eq!(layers(&scene, &camera)[under_surface], 1);
    assert_eq!(scene.cast([1100.0, 0.0, 120.0], [-1.0, 0.0, 0.0]).unwrap().distance.round(), 612.0);
    assert_eq!(draw(&scene, &camera).depth(80, 50).unwrap().round(), 612.0);
}

#[test]
fn a_wads_waters_from_two_control_sectors_have_no_seam() {
    let deep = Room { floor: -20, ceiling: 50, ..ROOM };
    let shallow = Room { floor: 0, ..deep };
    let map = Corridor::new(&[ROOM, ROOM, ROOM, deep, shallow]);
    let edits = [
        ("sector", 1, "id = 1;"),
        ("sector", 2, "id = 2;"),
        ("linedef", 9, "special = 160; arg0 = 1; arg1 = 2; arg3 = 128;"),
        ("linedef", 12, "special = 160; arg0 = 2; arg1 = 2; arg3 = 128;"),
    ];
    let scene = over_base(&edited(&map, &edits)).unwrap();
    for eye in [[60.0, 64.0, 41.0], [140.0, 64.0, 90.0]] {
        assert_eq!(layers(&scene, &Camera::new(eye, 0.0))[30 * 80..].iter().max(), Some(&1));
    }
}

#[test]
fn a_wads_slab_casts_a_shadow_from_its_top_and_its_bottom() {
    // The slab fills the second sector, from x = 128 to 256, between the heights 60 and 70.
    let map = Corridor::new(&[ROOM, ROOM, ROOM, Room { floor: 60, ceiling: 70, ..ROOM }]);
    let edits = [("sector", 1, "id = 1;"), ("linedef", 9, "special = 160; arg0 = 1; arg1 = 1; arg3 = 255;")];
    let unlit = over_base(&edited(&map, &edits)).unwrap();

    // The light is over or under the middle of the slab, so no wall of the slab faces it.
    let seen_from = |eye_height: f32, row: usize, light_height: f32| {
        let mut scene = unlit.clone();
        let mut light = Light::new([192.0, 64.0, light_height], 400.0);
        light.shadows = true;
        scene.add_light(light);
        let camera = Camera::new([132.0, 64.0, eye_height], 0.0);
        let recording = Recording::new(&mut Renderer::new(), &scene, &camera, 80, 50).unwrap();
        recording.explain(40, row).unwrap().winner.unwrap()
    };
    let floor = |light_height| seen_from(30.0, 49, light_height);
    let ceiling = |light_height| seen_from(100.0, 0, light_height);
    assert_eq!(floor(110.0).name, "the floor at height 0");
    assert_eq!(ceiling(20.0).name, "the ceiling at height 128");

    assert_eq!(floor(110.0).shadows, 1);
    assert_eq!(floor(20.0).shadows, 0);
    assert_eq!(ceiling(20.0).shadows, 1);
    assert_eq!(ceiling(110.0).shadows, 0);
}
