//! In any scene, a visitor is never inside anything, and can always get away.

use fastrand::Rng;
use finesine::load::Blueprint;
use finesine::play::{Controls, Walker};
use finesine::{Camera, Ray, Scene, Target};

use super::{CELL, MAX_GRADIENT, add_links, add_slabs, anywhere, cells, pick, plane, seeds};
use crate::support::rectangle;

/// Rooms with lintels, doors, slopes, slabs and portals, and platforms and pillars that go through them all and into the rock.
fn scene_to_walk_in(random: &mut Rng) -> Scene {
    let mut blueprint = Blueprint::new();
    for [x, y] in cells() {
        let has_door = x == CELL && random.bool();
        let room =
            blueprint.room(&rectangle([x + if has_door { 8.0 } else { 0.0 }, y], [x + CELL, y + CELL]));
        let heights = [pick(random, &[0.0, 0.0, 16.0, -8.0]), pick(random, &[80.0, 96.0, 128.0, 256.0])];
        room.set("floor", plane(random, [x, y], heights[0], 8))
            .set("ceiling", plane(random, [x, y], heights[1], 4));
        room.set("walls", "trim").set("floor_texture", "trim").set("ceiling_texture", "trim");
        if has_door {
            let door = blueprint.room(&rectangle([x, y + 64.0], [x + 8.0, y + 192.0]));
            door.set("door", true).set("on", pick(random, &["near", "press", "always"])).set("edges", "trim");
        }
        let (low, size) = ([x, y].map(|at| at + 24.0), [(); 2].map(|()| pick(random, &[8.0, 64.0, 150.0])));
        let (outline, kind) = (rectangle(low, [low[0] + size[0], low[1] + size[1]]), random.u8(..5));
        let mover = match kind {
            0 | 1 => blueprint.pillar(&outline),
            2 => blueprint.room(&outline).set("floor", pick(random, &[8, 24, 60])),
            3 => blueprint.room(&outline).set("floor", 16).set("lift", pick(random, &[40, 70])),
            _ => blueprint.room(&outline).set("floor", 8).set("ceiling", pick(random, &[48, 70])),
        };
        let motion = random.u8(..if kind == 3 { 5 } else { 4 });
        match motion {
            0 => mover.set("spin", pick(random, &[-40, 90, 360])),
            1 => mover.set("swing", pick(random, &[-170, 90])).set("pivot", low),
            2 | 3 => mover.set("slide", [random.i32(-400..400), pick(random, &[-1, 1, 300, -150])]),
            _ => &mut *mover,
        };
        if motion > 0 {
            mover
                .set("on", pick(random, &["near", "always"]))
                .set("seconds", pick(random, &[0.25, 1.0, 4.0]));
            mover.set("wait", pick(random, &[0, 1]));
        }
    }
    add_links(&mut blueprint, random);
    add_slabs(&mut blueprint, random, |slab, random| _ = slab.set("water", random.u8(..4) == 0));
    // This shows only if the test fails.
    println!("{blueprint}");
    blueprint.build().unwrap()
}

/// Asks the scene by rays, and so shares no code with collision. The eye is 15 under the top of the head.
fn is_clear(scene: &Scene, [x, y, eye]: [f32; 3]) -> bool {
    let is_solid = |target| match target {
        Target::Slab(id) => !scene.slab(id).unwrap().water,
        _ => target != Target::Visitor,
    };
    let distance = |from, towards| {
        let mut ray = Ray::new(from, towards);
        ray.reflects = false;
        scene.cast_ray(ray, is_solid).map_or(f32::MAX, |hit| hit.distance)
    };
    (0..12u8).all(|step| {
        let (sin, cos) = (f32::from(step) * 30.0 + 1.0).to_radians().sin_cos();
        let rim = [x + 15.0 * cos, y + 15.0 * sin];
        // After a step up, the eye lags by as much as the step. Under a slope, only the middle of the head must fit. The rim
        // is in no room if it is in a portal.
        scene.floor_height(rim).is_none_or(|floor| floor <= eye - 15.0)
            && distance([x, y, eye], [cos, sin, 0.0]) > 15.0
            && distance([x, y, eye], [0.0, 0.0, 1.0]) > 14.9
            && distance([rim[0], rim[1], eye], [0.0, 0.0, 1.0]) > 14.9 - 15.0 * MAX_GRADIENT
    })
}

/// Whether pushing on in some direction, and pressing any door, gets a visitor 48 units away within ten seconds.
fn can_get_away(scene: &Scene, walker: &Walker) -> bool {
    (0..16u8).any(|step| {
        let (mut scene, mut walker, mut controls) = (scene.clone(), walker.clone(), Controls::default());
        let [x, y, _] = walker.camera().position;
        (controls.turn, controls.press) = (f32::from(step) * 22.5, true);
        walker.step(&mut scene, &controls, 0.0);
        (controls.forward, controls.turn, controls.press) = (1.0, 0.0, false);
        (0..100).any(|_| {
            walker.step(&mut scene, &controls, 0.1);
            (walker.camera().position[0] - x).hypot(walker.camera().position[1] - y) > 48.0
        })
    })
}

#[test]
fn a_visitor_is_never_inside_anything_and_can_always_get_away() {
    for seed in seeds(24) {
        let mut random = Rng::with_seed(seed);
        let mut scene = scene_to_walk_in(&mut random);
        let start = std::iter::repeat_with(|| anywhere(&mut random)).find_map(|[x, y]| {
            Some(scene.sector(scene.sector_at([x, y])?)).filter(|room| room.ceiling >= room.floor + 64.0)?;
            let eye = [x, y, scene.floor_height([x, y])? + 41.0];
            let is_open = |dx: f32, dy: f32| {
                scene.line_of_sight([x + dx, y + dy, eye[2] - 35.0], [x + dx, y + dy, eye[2] + 15.0])
                    && scene.line_of_sight([x + dx, y + dy, eye[2] + 15.0], [x + dx, y + dy, eye[2] - 35.0])
            };
            let is_level = |at| scene.sector_at(at) == scene.sector_at([x, y]);
            (rectangle([x - 17.0, y - 17.0], [x + 17.0, y + 17.0]).into_iter().all(is_level)
                && rectangle([-17.0; 2], [17.0; 2]).into_iter().all(|[dx, dy]| is_open(dx, dy))
                && is_clear(&scene, eye))
            .then_some(eye)
        });
        let (mut walker, mut controls) =
            (Walker::new(&scene, Camera::new(start.unwrap(), 0.0)), Controls::default());
        for step in 0..400 {
            if step % 16 == 0 {
                (controls.forward, controls.right) =
                    (pick(&mut random, &[0.0, 0.0, 1.0]), pick(&mut random, &[0.0, 0.0, 0.0, 1.0]));
                (controls.turn, controls.run) = (random.f32() * 20.0 - 10.0, random.bool());
            }
            controls.press = random.u8(..20) == 0;
            walker.step(&mut scene, &controls, 0.05);
            let camera = walker.camera();
            assert!(
                !walker.is_flying() && is_clear(&scene, camera.position),
                "seed {seed}, step {step}: inside at {camera:?}"
            );
            assert!(
                step % 100 < 99 || can_get_away(&scene, &walker),
                "seed {seed}, step {step}: trapped at {camera:?}"
            );
        }
    }
}
