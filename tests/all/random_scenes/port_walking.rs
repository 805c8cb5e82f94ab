//! In any map of polyobjects, solid textures, and floors and ceilings that move at once, a body stays in the map and out of
//! its walls, and the plain and the tuned kernels agree.

use fastrand::Rng;
use finesine::play::{Body, Controls, Walker};
use finesine::{Camera, Frame, Kernels, Ray, Renderer, Scene, Target};

use super::{pick, seeds};
use crate::support::draw_sized;
use crate::wad_builder::{Corridor, PolyobjectBox, ROOM, Room, edited, over_base};

const ROOMS: i32 = 6;
/// The rooms that have a polyobject in them at the start. Each polyobject has its room's number.
const ROOMS_WITH_POLYOBJECTS: std::ops::Range<i32> = 2..ROOMS;

/// The fields of a line that moves a polyobject.
fn polyobject_special(random: &mut Rng) -> String {
    let special = pick(random, &[2, 3, 4, 6, 7, 7, 8, 8, 90, 92]);
    let number = random.i32(ROOMS_WITH_POLYOBJECTS);
    let speed = pick(random, &[8, 32, -32, 128]);
    let angle = pick(random, &[0, 32, 64, 64, 128, 192, 255]);
    let distance_or_wait = pick(random, &[0, 12, 60]);
    format!(
        "special = {special}; arg0 = {number}; arg1 = {speed}; arg2 = {angle}; arg3 = {distance_or_wait}; arg4 = 20;"
    )
}

/// The fields of a line that moves the floor, the ceiling or both of the rooms that have tag 1 or 2.
fn plane_special(random: &mut Rng) -> String {
    let special = pick(random, &[12, 20, 23, 29, 30, 40, 41, 42, 60, 62, 95, 96, 251]);
    let tag = random.i32(1..=2);
    let speed = pick(random, &[8, 32]);
    format!("special = {special}; arg0 = {tag}; arg1 = {speed}; arg2 = 16;")
}

fn any_trigger(random: &mut Rng) -> String {
    let special = if random.bool() { polyobject_special(random) } else { plane_special(random) };
    format!(
        "{special} playeruse = true; playercross = true; repeatspecial = true; passuse = {};",
        random.bool()
    )
}

/// A corridor in which every line is a trigger.
fn map_to_walk_in(random: &mut Rng) -> Scene {
    let mut rooms = Vec::new();
    let mut edits = Vec::new();
    for room in 0..ROOMS as usize {
        rooms.push(Room {
            floor: pick(random, &[0, 0, 16, -8]),
            ceiling: pick(random, &[96, 128, 200]),
            ..ROOM
        });
        edits.push(("sector", room, format!("id = {};", random.i32(0..=2))));
    }
    for line in 0..=3 * ROOMS as usize {
        edits.push(("linedef", line, any_trigger(random)));
    }
    // Side 5 is the front of line 5, which is the opening into the second room.
    let offset = pick(random, &[-180, -110, 0, 40]);
    edits.push(("sidedef", 5, format!("texturemiddle = \"STEP\"; offsety = {offset}; xscroll = 0.5;")));
    edits.push(("linedef", 5, "midtex3d = true;".into()));

    let edits: Vec<_> = edits.iter().map(|(kind, index, fields)| (*kind, *index, fields.as_str())).collect();
    let mut lumps = edited(&Corridor::new(&rooms), &edits);
    for number in ROOMS_WITH_POLYOBJECTS {
        let polyobject = PolyobjectBox {
            number,
            mirror: random.i32(0..ROOMS),
            start_spot: [128 * number + pick(random, &[0, 60]), pick(random, &[0, 0, 64])],
            size: pick(random, &[[8, 64], [8, 128], [32, 32]]),
            fields: &format!(
                "{} arg0 = {number}; playeruse = true; repeatspecial = true;",
                polyobject_special(random)
            ),
        };
        polyobject.add_to(&mut lumps);
    }
    over_base(&lumps).unwrap()
}

/// Asks the scene by rays, and so shares no code with collision.
fn is_clear(scene: &Scene, body: &Body) -> bool {
    let [x, y, feet] = body.position();
    let Some(room) = scene.sector_at([x, y]).map(|id| scene.sector(id)) else { return false };
    let is_between_planes = room.floor <= feet + 0.5 && feet + body.height <= room.ceiling + 0.5;

    // Only a wall with nothing behind it is asked for, since a body may well be under a masked one.
    let is_wall = |target| matches!(target, Target::Wall(_, None));
    let is_off_the_walls = (0..12u8).all(|step| {
        let (sin, cos) = (f32::from(step) * 30.0 + 1.0).to_radians().sin_cos();
        let ray = Ray::new([x, y, feet + body.height / 2.0], [cos, sin, 0.0]);
        scene.cast_ray(ray, is_wall).is_none_or(|hit| hit.distance > body.radius - 1.0)
    });
    is_between_planes && is_off_the_walls
}

fn kernels_agree(scene: &Scene, camera: &Camera) -> bool {
    let mut plain = Frame::new(96, 60).unwrap();
    let mut renderer = Renderer::new();
    renderer.set_kernels(Kernels::Plain);
    renderer.render(scene, camera, &mut plain);
    plain.pixels() == draw_sized(scene, camera, 96, 60).pixels()
}

#[test]
fn a_walker_is_never_inside_anything_and_the_kernels_agree() {
    let mut steps_where_a_polyobject_was = 0;
    let mut steps_under_a_moved_ceiling = 0;
    for seed in seeds(24) {
        let mut random = Rng::with_seed(seed);
        let mut scene = map_to_walk_in(&mut random);
        let at_start = scene.clone();
        let mut walker = Walker::new(&scene, Camera::new([192.0, 64.0, 57.0], 0.0));
        let mut controls = Controls::default();
        for step in 0..400 {
            if step % 16 == 0 {
                controls.forward = pick(&mut random, &[0.0, 1.0, 1.0]);
                controls.right = pick(&mut random, &[0.0, 0.0, 1.0, -1.0]);
                controls.turn = pick(&mut random, &[0.0, 0.0, 5.0, -5.0]);
                controls.run = random.bool();
            }
            controls.press = random.u8(..10) == 0;
            controls.jump = random.u8(..30) == 0;
            walker.step(&mut scene, &controls, 0.05);

            let camera = walker.camera();
            assert!(is_clear(&scene, walker.body()), "seed {seed}, step {step}: inside at {camera:?}");
            assert!(step % 20 != 0 || kernels_agree(&scene, &camera), "seed {seed}, step {step}: {camera:?}");

            let [x, y, _] = camera.position;
            match at_start.sector_at([x, y]) {
                None => steps_where_a_polyobject_was += 1,
                Some(room) if scene.sector(room).ceiling != at_start.sector(room).ceiling => {
                    steps_under_a_moved_ceiling += 1
                }
                Some(_) => {}
            }
        }
    }
    assert!(
        steps_where_a_polyobject_was > 0 && steps_under_a_moved_ceiling > 0,
        "the walker met nothing that moves"
    );
}
