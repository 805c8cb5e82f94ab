//! Bodies of any size, and the visitor's jumping, crouching and standing on props.

use finesine::play::{self, Body, Controls, Walker};
use finesine::{Camera, Hit, Model, Picture, Prop, PropId, Scene, Sprite, Target, Vertex, Volume};

use crate::support::{hall, rectangle, walk};

/// Steps at 50 frames a second, and returns the first hit.
fn run(body: &mut Body, scene: &mut Scene, seconds: f32) -> Option<Hit> {
    (0..(seconds * 50.0) as u32).fold(None, |first, _| {
        play::advance(scene, 0.02, None);
        first.or(body.step(scene, 0.02))
    })
}

fn moving(position: [f32; 3], radius: f32, height: f32, velocity: [f32; 3]) -> Body {
    let mut body = Body::new(position, radius, height);
    body.velocity = velocity;
    body
}

fn add_solid(scene: &mut Scene, model: Model, position: [f32; 3]) -> PropId {
    let mut prop = Prop::new(scene.add_model(model), position);
    prop.solid = true;
    scene.add_prop(prop)
}

fn block(size: [u32; 3]) -> Model {
    Volume::from_fn(size, |_| 1).unwrap().into()
}

fn walker_at(scene: &Scene, x: f32) -> Walker {
    Walker::new(scene, Camera::new([x, 0.0, 41.0], 0.0))
}

#[test]
fn a_body_passes_only_the_gaps_that_it_fits() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([256.0, -20.0], [512.0, 20.0])).set("floor", 8).set("ceiling", 48);
    let mut scene = blueprint.build().unwrap();
    for (radius, height, end) in
        [(19.0, 40.0, 493.0), (52.0, 40.0, 208.0), (8.0, 41.0, 248.0), (8.0, 14.0, 248.0)]
    {
        let mut body = moving([0.0; 3], radius, height, [400.0, 0.0, 0.0]);
        run(&mut body, &mut scene, 2.0);
        assert!((body.position()[0] - end).abs() < radius / 16.0, "{body:?}");
    }
}

#[test]
fn a_fast_missile_says_what_it_hit_and_where() {
    let mut scene = hall().build().unwrap();
    let room = scene.sector_at([0.0; 2]).unwrap();
    let sheet = scene.add_sheet(&Picture::from_fn(20, 60, |_| [255; 4]).unwrap(), 1, 1).unwrap();
    let mut sprite = Sprite::new(sheet, [0.0, 100.0, 0.0]);
    sprite.radius = 10.0;
    let (sprite, prop) =
        (scene.add_sprite(sprite), add_solid(&mut scene, block([2, 40, 90]), [100.0, 0.0, 0.0]));
    walk(&mut walker_at(&scene, -100.0), &mut scene, 0.0, 0.1);
    for (way, target, position) in [
        ([0.0, -1.0, 0.0], Target::Wall(room, None), [0.0, -256.0, 32.0]),
        ([0.0, 1.0, 0.0], Target::Sprite(sprite), [0.0, 90.0, 32.0]),
        ([1.0, 0.0, 0.0], Target::Prop(prop), [99.0, 0.0, 32.0]),
        ([-1.0, 0.0, 0.0], Target::Visitor, [-84.0, 0.0, 32.0]),
        ([0.0, 0.0, 1.0], Target::Ceiling(room), [0.0, 0.0, 128.0]),
        ([0.0, 0.0, -1.0], Target::Floor(room), [0.0, 0.0, 0.0]),
    ] {
        let mut missile = moving([0.0, 0.0, 30.0], 2.0, 4.0, way.map(|part| part * 9000.0));
        missile.gravity = 0.0;
        let mut ghost = missile;
        let hit = missile.step(&mut scene, 0.1).expect("it hits");
        assert_eq!(
            (hit.target, hit.position.map(f32::round), hit.normal.map(f32::round)),
            (target, position, way.map(|part| -part))
        );
        let past = ghost.step_where(&mut scene, 0.1, |_| false).unwrap().target;
        assert!(matches!(past, Target::Wall(..) | Target::Floor(_) | Target::Ceiling(_)), "{past:?}");
    }
}

#[test]
fn a_crowd_never_overlaps_or_leaves_the_room_and_its_sprites_follow() {
    let mut scene = hall().build().unwrap();
    let sheet = scene.add_sheet(&Picture::from_fn(20, 60, |_| [255; 4]).unwrap(), 1, 1).unwrap();
    let mut bodies = Vec::from_iter((0..25u8).map(|at| {
        let mut sprite =
            Sprite::new(sheet, [f32::from(at % 5) * 90.0 - 180.0, f32::from(at / 5) * 90.0 - 180.0, 0.0]);
        sprite.radius = 16.0;
        let mut body = moving(sprite.position, 16.0, 56.0, [200.0, 170.0, 0.0]);
        body.sprite = Some(scene.add_sprite(sprite));
        body
    }));
    (0..200).for_each(|_| bodies.iter_mut().for_each(|body| _ = body.step(&mut scene, 0.02)));
    for (index, body) in bodies.iter().enumerate() {
        let [x, y, _] = scene.sprite(body.sprite.unwrap()).unwrap().position;
        assert!(x.max(y) < 240.1 && x + y > 0.0 && (x - body.position()[0]).abs() < 1e-3, "{x}, {y}");
        let distances =
            bodies[..index].iter().map(|other| (other.position()[0] - x).hypot(other.position()[1] - y));
        assert!(distances.fold(f32::MAX, f32::min) > 31.0);
    }
}

/// A wide pyramid, which a body could walk up if it collided with the mesh.
fn pyramid() -> Model {
    let corners =
        [[-40.0, -40.0, 0.0], [40.0, -40.0, 0.0], [40.0, 40.0, 0.0], [-40.0, 40.0, 0.0], [0.0, 0.0, 30.0]];
    let faces = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]];
    Model::from_vertices(&corners.map(Vertex::new), &faces, None).unwrap()
}

#[test]
fn bodies_that_crowd_together_collide_as_cylinders_whatever_shows_them() {
    for is_shown_by_props in [true, false] {
        let mut scene = hall().build().unwrap();
        let sheet = scene.add_sheet(&Picture::from_fn(4, 4, |_| [255; 4]).unwrap(), 1, 1).unwrap();
        let mut bodies = Vec::new();
        for number in 0..8u8 {
            let (sin, cos) = (f32::from(number) * 45.0).to_radians().sin_cos();
            let mut body = Body::new([200.0 * cos, 200.0 * sin, 0.0], 16.0, 56.0);
            if is_shown_by_props {
                body.prop = Some(add_solid(&mut scene, pyramid(), body.position()));
            } else {
                let mut sprite = Sprite::new(sheet, body.position());
                sprite.radius = 1.0;
                body.sprite = Some(scene.add_sprite(sprite));
            }
            bodies.push(body);
        }

        for _ in 0..200 {
            for body in &mut bodies {
                let [x, y, _] = body.position();
                let distance = x.hypot(y).max(1.0);
                body.velocity = [-x / distance * 120.0, -y / distance * 120.0, body.velocity[2]];
                body.step(&mut scene, 0.02);
                assert_eq!(body.position()[2], 0.0, "props: {is_shown_by_props}");
            }
        }

        for (index, body) in bodies.iter().enumerate() {
            let [x, y, _] = body.position();
            let distances = bodies[..index]
                .iter()
                .map(|earlier| (earlier.position()[0] - x).hypot(earlier.position()[1] - y));
            assert!(x.hypot(y) < 64.0 && distances.fold(f32::MAX, f32::min) > 31.0, "{x}, {y}");
        }
    }
}

#[test]
fn a_prop_that_no_longer_shows_a_body_has_its_own_shape_again() {
    let mut scene = hall().build().unwrap();
    let mut monster = Body::new([0.0; 3], 16.0, 56.0);
    let prop = add_solid(&mut scene, pyramid(), [0.0; 3]);
    for (shown_by, landing_height) in [(Some(prop), 0.0), (None, 30.0)] {
        monster.prop = shown_by;
        monster.step(&mut scene, 0.02);
        let mut ball = Body::new([1.0, 0.0, 100.0], 4.0, 8.0);
        run(&mut ball, &mut scene, 1.0);
        assert_eq!(ball.position()[2].round(), landing_height);
    }
}

#[test]
fn a_door_does_not_shut_on_a_body_and_a_lift_carries_it() {
    let mut blueprint = hall();
    blueprint
        .room(&rectangle([0.0, -32.0], [16.0, 32.0]))
        .set("door", true)
        .set("on", "always")
        .set("name", "door");
    blueprint
        .room(&rectangle([100.0, -32.0], [164.0, 32.0]))
        .set("lift", 64)
        .set("on", "switch")
        .set("name", "lift");
    let mut scene = blueprint.build().unwrap();
    play::advance(&mut scene, 1.5, None);
    let (mut inside, mut rider) =
        (Body::new([24.0, 0.0, 0.0], 16.0, 70.0), Body::new([130.0, 0.0, 0.0], 16.0, 50.0));
    scene.set_open(scene.mover_named("lift").unwrap(), true);
    let lowest = (0..500).map(|_| {
        run(&mut inside, &mut scene, 0.02);
        rider.step(&mut scene, 0.02);
        scene.sector(scene.sector_named("door").unwrap()).ceiling
    });
    assert!((70.0..80.0).contains(&lowest.fold(f32::MAX, f32::min)));
    assert_eq!(rider.position(), [130.0, 0.0, 64.0]);
}

#[test]
fn a_moving_wall_pushes_a_body_as_far_as_it_can_and_then_backs_off() {
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([-32.0, -64.0], [32.0, 64.0])).set("slide", [224, 0]).set("on", "always");
    let mut scene = blueprint.build().unwrap();
    let mut body = Body::new([100.0, 0.0, 0.0], 20.0, 56.0);
    for _ in 0..200 {
        run(&mut body, &mut scene, 0.02);
        assert!(scene.sector_at([218.0, 0.0]).is_some(), "the wall is in the body's last place");
    }
    // A body is pushed only when it steps, so it ends within a frame of the wall's travel from the far wall.
    assert!((232.0..=236.0).contains(&body.position()[0]), "{body:?}");
    assert!(scene.sector_at([0.0, 0.0]).is_none(), "it has backed off");
}

#[test]
fn a_prop_on_a_slab_rides_the_slab_and_not_the_lift_under_it() {
    let mut blueprint = hall();
    let outline = rectangle([0.0; 2], [64.0; 2]);
    blueprint.room(&outline).set("lift", 32).set("on", "always").set("name", "lift");
    blueprint.add("slab").set("outline", outline).set("top", 80).set("name", "shelf");
    blueprint.add("prop").set("model", "urn").set("at", [32, 32, 80]).set("name", "urn");
    let mut scene = blueprint.build().unwrap();
    let urn = scene.prop_named("urn").unwrap();

    play::advance(&mut scene, 1.0, None);
    assert_eq!(scene.sector(scene.sector_named("lift").unwrap()).floor, 32.0);
    assert_eq!(scene.prop(urn).position[2], 80.0);
    scene.edit_slab(scene.slab_named("shelf").unwrap(), |shelf| shelf.top = 90.0);
    assert_eq!(scene.prop(urn).position[2], 90.0);
}

#[test]
fn the_visitor_jumps_36_and_crouches_under_a_low_ceiling() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([256.0, -32.0], [512.0, 32.0])).set("ceiling", 30);
    let (mut scene, mut controls) = (blueprint.build().unwrap(), Controls::default());
    let mut walker = walker_at(&scene, 0.0);
    walk(&mut walker, &mut scene, 0.0, 0.1);
    let heights = (0..100).map(|frame| {
        controls.jump = frame < 10;
        walker.step(&mut scene, &controls, 0.01);
        walker.camera().position[2]
    });
    assert_eq!(heights.fold(0.0, f32::max).round(), 41.0 + 36.0);
    (controls.forward, controls.crouch) = (1.0, true);
    (0..12).for_each(|_| _ = walker.step(&mut scene, &controls, 0.25));
    walk(&mut walker, &mut scene, 0.0, 1.0);
    let [x, _, z] = walker.camera().position;
    assert!(x > 300.0 && z < 23.0, "{x}, {z}");
    walk(&mut walker, &mut scene, -1.0, 2.0);
    assert_eq!(walker.camera().position[2], 41.0);
}

#[test]
fn the_visitor_steps_onto_low_props_and_up_gentle_ones() {
    let ramp = |rise: f32| {
        let corners = [[-50.0, -50.0, 0.0], [50.0, -50.0, rise], [50.0, 50.0, rise], [-50.0, 50.0, 0.0]];
        Model::from_vertices(&corners.map(Vertex::new), &[[0, 1, 2], [0, 2, 3]], None).unwrap()
    };
    for (name, model, top) in [
        ("a low block", block([100, 100, 24]), 24.0),
        ("a high block", block([100, 100, 26]), 0.0),
        ("a gentle ramp", ramp(60.0), 60.0),
        ("a steep ramp", ramp(150.0), 0.0),
    ] {
        let mut scene = hall().build().unwrap();
        add_solid(&mut scene, model, [0.0; 3]);
        let mut walker = walker_at(&scene, -200.0);
        let heights = (0..100).map(|_| {
            walk(&mut walker, &mut scene, 1.0, 0.02);
            walker.body().position()[2]
        });
        assert_eq!(heights.fold(0.0, f32::max).round(), top, "{name}");
        assert_eq!(walker.camera().position[0] > 200.0, top > 0.0, "{name}");
    }
}

#[test]
fn a_moving_prop_carries_and_turns_the_visitor() {
    let mut scene = hall().build().unwrap();
    let raft = add_solid(&mut scene, block([120, 120, 8]), [0.0; 3]);
    let mut walker = walker_at(&scene, 40.0);
    for frame in 0..=90u8 {
        let mut prop = scene.prop(raft).turned(frame.into());
        prop.position = [f32::from(frame), 0.0, f32::from(frame) / 3.0];
        scene.set_prop(raft, prop);
        walk(&mut walker, &mut scene, 0.0, 0.02);
    }
    assert_eq!(
        (walker.body().position().map(f32::round), walker.camera().yaw.round()),
        ([90.0, 40.0, 38.0], 90.0)
    );
    scene.remove_prop(raft);
    walk(&mut walker, &mut scene, 0.0, 1.0);
    assert_eq!(walker.body().position()[2], 0.0);
}

#[test]
fn no_number_makes_a_body_panic_or_leave_the_finite_world() {
    const NUMBERS: [f32; 9] =
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -40_000.0, 0.0, 1e-9, 20.0, 300.0];
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || NUMBERS[random.usize(..NUMBERS.len())];
    for mut scene in [hall().build().unwrap(), Scene::new()] {
        add_solid(&mut scene, block([30, 30, 30]), [0.0; 3]);
        let mut walker = walker_at(&scene, 100.0);
        for _ in 0..300 {
            let mut body = moving([(); 3].map(|()| number()), number(), number(), [(); 3].map(|()| number()));
            (body.gravity, body.step_height) = (number(), number());
            *walker.body_mut() = body;
            walker.set_speed(number());
            walk(&mut walker, &mut scene, number(), 0.02);
            walker.set_flying(&scene, false);
            body.step(&mut scene, number());
            assert!(
                body.position()
                    .iter()
                    .chain(&body.velocity)
                    .chain(&walker.camera().position)
                    .all(|part| part.is_finite())
            );
        }
    }
}

#[test]
fn a_third_person_walker_has_a_model_and_a_camera_that_stays_in_the_room() {
    let mut scene = hall().build().unwrap();
    let (hero, mut walker) = (add_solid(&mut scene, block([20, 20, 50]), [0.0; 3]), walker_at(&scene, 0.0));
    walker.body_mut().prop = Some(hero);
    walker.set_camera(&scene, Camera::new([0.0, -200.0, 41.0], 90.0));
    walk(&mut walker, &mut scene, 1.0, 0.5);
    let (feet, camera) = (walker.body().position(), walker.camera());
    assert!(feet[1] > -100.0 && (scene.prop(hero).position, scene.prop(hero).yaw) == (feet, 90.0));
    assert!(scene.line_of_sight([200.0, 0.0, 41.0], camera.position));
    let behind = |distance| scene.camera_behind(&camera, distance).position[1].round();
    assert_eq!(
        [behind(50.0), behind(900.0), behind(f32::NAN)],
        [feet[1] - 50.0, -252.0, feet[1]].map(f32::round)
    );

    for (x, is_flying) in [(-500.0, true), (100.0, false)] {
        walker.body_mut().set_position([x, 0.0, 0.0]);
        walk(&mut walker, &mut scene, 0.0, 0.1);
        assert_eq!(walker.is_flying(), is_flying);
    }
    assert_eq!(walker.camera().position[0].round(), 100.0);
}

#[test]
fn a_prop_that_rides_goes_with_its_room_while_the_program_turns_it() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([0.0; 2], [64.0; 2])).set("name", "raft").set("pivot", [0, 0]);
    let mut scene = blueprint.build().unwrap();
    let [rider, other] = [0; 2].map(|_| add_solid(&mut scene, block([4; 3]), [32.0, 16.0, 5.0]));
    scene.edit_prop(rider, |prop| (prop.rides, prop.yaw) = (true, 10.0));
    scene.move_group(scene.group_named("raft").unwrap(), 90.0, [100.0, 0.0]);
    scene.edit_prop(rider, |prop| prop.yaw += 10.0);
    let raft = scene.sector_named("raft").unwrap();
    let mut sector = scene.sector(raft);
    sector.floor = 20.0;
    scene.set_sector(raft, sector);
    let place = |id| (scene.prop(id).position.map(f32::round), scene.prop(id).yaw.round());
    assert_eq!([place(rider), place(other)], [([84.0, 32.0, 25.0], 110.0), ([32.0, 16.0, 5.0], 0.0)]);
}
