//! Collision, steps and the machinery of a map.

use finesine::play::{Controls, Exit, Walker};
use finesine::{Camera, Scene};

use crate::support::{colour_at, draw, press, walk};
use crate::wad_builder::{Corridor, ROOM, Room, grey};

fn enter(rooms: &[Room]) -> (Walker, Scene) {
    let scene = Corridor::new(rooms).scene();
    (Walker::new(&scene, scene.start()), scene)
}

/// Whole units east, and the height of the feet.
fn place(walker: &Walker) -> [i32; 2] {
    let [x, _, z] = walker.camera().position;
    [x.round() as i32, (z - 41.0).round() as i32]
}

#[test]
fn steps_of_24_are_climbed_and_gaps_of_56_are_passed() {
    for (floor, ceiling, end) in [
        (24, 128, [240, 24]),
        (25, 128, [112, 0]),
        (0, 56, [240, 0]),
        (0, 55, [112, 0]),
        (-100, 128, [240, -100]),
    ] {
        let (mut walker, mut scene) = enter(&[ROOM, Room { floor, ceiling, ..ROOM }]);
        walk(&mut walker, &mut scene, 1.0, 3.0);
        assert_eq!(place(&walker), end, "floor {floor}, ceiling {ceiling}");
    }
}

#[test]
fn a_walker_slides_along_a_wall_into_the_corner() {
    let mut scene = Corridor::new(&[ROOM; 3]).scene();
    let mut walker = Walker::new(&scene, Camera::new([64.0, 64.0, 41.0], 50.0));
    walk(&mut walker, &mut scene, 1.0, 4.0);
    assert_eq!(walker.camera().position.map(f32::round), [368.0, 112.0, 41.0]);
}

#[test]
fn the_frame_rate_does_not_change_the_way() {
    let ends = [10u16, 35, 60, 500].map(|rate| {
        let ((mut walker, mut scene), mut controls) = (enter(&[ROOM; 4]), Controls::default());
        (controls.forward, controls.turn) = (1.0, 10.0 / f32::from(rate));
        (0..rate).for_each(|_| _ = walker.step(&mut scene, &controls, f32::from(rate).recip()));
        walker.camera().position
    });
    assert!(
        ends[0][0] > 300.0 && ends.iter().all(|end| (end[0] - ends[0][0]).hypot(end[1] - ends[0][1]) < 1.5),
        "{ends:?}"
    );
}

#[test]
fn a_door_opens_by_hand_never_crushes_and_shuts_again() {
    let (mut walker, mut scene) = enter(&[ROOM, Room { ceiling: 0, trigger: [26, 0], ..ROOM }, ROOM]);
    walk(&mut walker, &mut scene, 1.0, 1.0);
    assert_eq!(place(&walker), [112, 0]);
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 0.0, 2.0);
    walk(&mut walker, &mut scene, 1.0, 0.26);
    walk(&mut walker, &mut scene, 0.0, 20.0);
    walk(&mut walker, &mut scene, 1.0, 10.0);
    assert_eq!(place(&walker), [368, 0]);
    walk(&mut walker, &mut scene, -1.0, 2.0);
    assert_eq!(place(&walker), [272, 0]);
}

#[test]
fn a_switch_flips_and_calls_a_lift_that_carries_its_rider() {
    let (mut walker, mut scene) =
        enter(&[ROOM, Room { floor: 64, tag: 5, trigger: [62, 5], edge: "SW1A", ..ROOM }]);
    walk(&mut walker, &mut scene, 1.0, 1.0);
    press(&mut walker, &mut scene);
    assert_eq!(colour_at(&draw(&scene, &walker.camera()), 80, 50), grey(61));
    walk(&mut walker, &mut scene, 1.0, 2.0);
    assert_eq!(place(&walker), [240, 0]);
    walk(&mut walker, &mut scene, 0.0, 3.0);
    assert_eq!(place(&walker), [240, 64]);
}

#[test]
fn only_a_switch_that_repeats_flips_back() {
    // Both types lower a floor, and the second can be used again.
    for (kind, later) in [(23, 61), (60, 60)] {
        let switch = Room { floor: 64, trigger: [kind, 5], edge: "SW1A", ..ROOM };
        let (mut walker, mut scene) = enter(&[ROOM, switch, Room { tag: 5, floor: 80, ..ROOM }]);
        press(&mut walker, &mut scene);
        for (seconds, colour) in [(0.9, 61), (0.2, later)] {
            walk(&mut walker, &mut scene, 0.0, seconds);
            assert_eq!(colour_at(&draw(&scene, &walker.camera()), 80, 50), grey(colour), "type {kind}");
        }
    }
}

#[test]
fn floors_move_to_their_goals() {
    for (kind, floor) in [(58, 24), (119, 40), (38, -16), (19, 40), (36, 48)] {
        let (mut walker, mut scene) = enter(&[
            Room { floor: -16, ..ROOM },
            Room { tag: 1, trigger: [kind, 1], ..ROOM },
            Room { floor: 40, ..ROOM },
        ]);
        walk(&mut walker, &mut scene, 1.0, 0.4);
        walk(&mut walker, &mut scene, 0.0, 4.0);
        assert_eq!(place(&walker)[1], floor, "line type {kind}");
    }
}

#[test]
fn crushers_donuts_and_light_switches_work() {
    let second = |scene: &Scene| scene.sector(scene.sector_at([192.0, 64.0]).unwrap());
    let (mut walker, mut scene) = enter(&[ROOM, Room { tag: 1, trigger: [49, 1], ..ROOM }]);
    press(&mut walker, &mut scene);
    let ceilings = [0, 1].map(|_| {
        walk(&mut walker, &mut scene, 0.0, 120.0 / 35.0);
        second(&scene).ceiling
    });
    assert!(ceilings[0] < 10.0 && ceilings[1] > 126.0, "{ceilings:?}");

    let (mut walker, mut scene) = enter(&[ROOM, Room { tag: 1, trigger: [139, 1], ..ROOM }]);
    press(&mut walker, &mut scene);
    assert_eq!(second(&scene).light, 35);

    // The pillar sinks and its moat rises, both to the floor beyond.
    let (mut walker, mut scene) = enter(&[
        Room { tag: 1, floor: 20, ..ROOM },
        Room { trigger: [9, 1], ..ROOM },
        Room { floor: 8, ..ROOM },
    ]);
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 0.0, 2.0);
    assert_eq!((place(&walker)[1], second(&scene).floor), (8, 8.0));
}

#[test]
fn stairs_build_a_step_at_a_time() {
    let (mut walker, mut scene) = enter(&[
        Room { flats: ["ROOF", "ROOF"], ..ROOM },
        Room { trigger: [100, 1], tag: 1, ..ROOM },
        ROOM,
        ROOM,
    ]);
    walk(&mut walker, &mut scene, 1.0, 4.0);
    assert_eq!(place(&walker), [496, 48]);
}

#[test]
fn a_teleporter_leads_to_its_spot_and_an_exit_says_so() {
    let rooms = [
        ROOM,
        Room { trigger: [97, 7], ..ROOM },
        Room { floor: 128, ..ROOM },
        Room { floor: 8, tag: 7, ..ROOM },
        Room { trigger: [124, 0], ..ROOM },
    ];
    let mut map = Corridor::new(&rooms);
    map.things.push([448, 64, 0, 14]);
    let mut scene = map.scene();
    let mut walker = Walker::new(&scene, scene.start());
    assert_eq!(walk(&mut walker, &mut scene, 1.0, 0.36), None);
    assert!((448..470).contains(&place(&walker)[0]), "{:?}", place(&walker));
    assert_eq!(walk(&mut walker, &mut scene, 1.0, 1.0), Some(Exit::Secret));
}

#[test]
fn a_flyer_passes_through_walls_and_lands_only_on_a_floor() {
    let (mut walker, mut scene) = enter(&[ROOM]);
    walker.set_flying(&scene, true);
    walk(&mut walker, &mut scene, 1.0, 1.0);
    walker.set_flying(&scene, false);
    assert!(place(&walker)[0] > 300 && walker.is_flying());
}

#[test]
fn a_line_with_two_sides_is_crossed_though_it_lacks_the_flag() {
    let mut lumps = Corridor::new(&[ROOM; 2]).binary(false, 0);
    lumps[2].1.as_chunks_mut::<14>().0.iter_mut().for_each(|line| line[4] &= !4);
    let mut scene = crate::wad_builder::over_base(&lumps).unwrap();
    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 2.0);
    assert_eq!(place(&walker), [240, 0]);
}

#[test]
fn a_floor_whose_goal_lies_against_its_direction_is_there_at_once() {
    // Type 102 lowers a floor to its highest neighbour.
    for (floor, after_a_tic) in [(-200, 0.0), (50, 49.0)] {
        let (mut walker, mut scene) = enter(&[ROOM, Room { floor, tag: 1, trigger: [102, 1], ..ROOM }]);
        press(&mut walker, &mut scene);
        walker.step(&mut scene, &Controls::default(), 1.0 / 35.0);
        assert_eq!(scene.sector(scene.sector_at([192.0, 64.0]).unwrap()).floor.round(), after_a_tic);
    }
}

#[test]
fn a_wads_doors_open_for_a_camera_that_is_near_and_shut_when_it_has_gone() {
    for (trigger, tag) in [([1, 0], 0), ([63, 4], 4)] {
        let mut scene = Corridor::new(&[ROOM, ROOM, Room { ceiling: 0, trigger, tag, ..ROOM }, ROOM]).scene();
        let ceilings = [(20.0, 1.0), (200.0, 0.5), (200.0, 20.0), (20.0, 9.0)].map(|(x, seconds)| {
            finesine::play::advance(&mut scene, seconds, Some([x, 64.0, 41.0]));
            scene.sector(scene.sector_at([300.0, 64.0]).unwrap()).ceiling
        });
        assert_eq!(ceilings, [0.0, 124.0, 124.0, 0.0], "{trigger:?}");
    }
}
