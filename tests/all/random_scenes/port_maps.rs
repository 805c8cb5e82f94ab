//! In any of ZDoom's maps, every way of drawing gives one picture. These have what no text scene can have.

use fastrand::Rng;
use finesine::Camera;

use super::drawing::assert_one_picture;
use super::{pick, seeds};
use crate::wad_builder::*;

const ROOMS: usize = 6;
const LENGTH: i32 = 128 * ROOMS as i32;

/// Some fields to add to the block of one kind that has an index.
type Edit = (&'static str, usize, String);

fn any_room(random: &mut Rng) -> Room {
    Room {
        floor: pick(random, &[0, 0, 16, -64]),
        ceiling: pick(random, &[96, 128, 200]),
        flats: [pick(random, &["FLOOR", "NUKAGE1", "F_SKY1"]), pick(random, &["ROOF", "F_SKY1", "F_SKY1"])],
        ..ROOM
    }
}

/// The fields of a sector. Its tag is one more than its number.
fn sector_fields(random: &mut Rng, number: usize, has_colour: bool) -> String {
    let colours = ["", "lightcolor = 0x8040c0;", "fadecolor = 0x406020;"];
    let colour = if has_colour { pick(random, &colours) } else { "" };
    format!("id = {}; lightlevel = {}; {colour}", number + 1, random.i32(96..256))
}

/// The fields of a line. Its id is one more than its number.
fn line_fields(random: &mut Rng, number: usize) -> String {
    let tag = random.usize(1..=ROOMS);
    let special = match random.u8(..12) {
        0 | 1 => "special = 9;".into(),
        2 => "special = 182;".into(),
        3 | 4 => {
            let exit = random.usize(1..=3 * ROOMS);
            format!("special = 156; arg0 = {exit}; arg2 = {}; arg3 = {};", random.u8(..2), random.u8(..3))
        }
        5 => format!("special = 160; arg0 = {tag}; arg1 = 1; arg3 = {};", pick(random, &[255, 100])),
        6 => format!("special = 50; arg0 = {tag};"),
        _ => String::new(),
    };
    format!("id = {}; {special}", number + 1)
}

/// Adds sky viewpoints, pickers, pairs of things that stack sectors, and monsters.
fn add_things(random: &mut Rng, map: &mut Corridor, edits: &mut Vec<Edit>) {
    for kind in [9080, 9080, 9081, 9081, 9077, 9078, 9077, 9078, 3004, 3004, 3004] {
        let id = random.u8(..2);
        let fields = match kind {
            9080 => format!("id = {id}; height = 40; arg0 = {};", pick(random, &[0, 32])),
            9081 => format!("arg0 = {id}; arg1 = {};", random.u8(..3)),
            9077 | 9078 => format!("id = {id}; arg0 = {};", pick(random, &[0, 0, 100])),
            _ => String::new(),
        };
        edits.push(("thing", map.things.len(), fields));
        map.things.push([random.i32(1..LENGTH), random.i32(1..128), random.i32(0..360), kind]);
    }
}

fn any_camera(random: &mut Rng) -> Camera {
    let height = pick(random, &[41.0, 41.0, 80.0, 0.0]);
    let position = [random.f32() * LENGTH as f32, random.f32() * 128.0, height];
    let mut camera = Camera::new(position, random.f32() * 360.0);
    camera.pitch = random.f32() * 80.0 - 40.0;
    camera
}

#[test]
fn the_picture_of_a_port_map_is_the_same_in_every_way() {
    for seed in seeds(24) {
        let mut random = Rng::with_seed(seed);
        let rooms: [Room; ROOMS] = std::array::from_fn(|_| any_room(&mut random));
        let mut map = Corridor::new(&rooms);
        let mut edits: Vec<Edit> = Vec::new();
        for number in 0..ROOMS {
            edits.push(("sector", number, sector_fields(&mut random, number, seed % 2 == 0)));
        }
        for number in 0..=3 * ROOMS {
            edits.push(("linedef", number, line_fields(&mut random, number)));
        }
        add_things(&mut random, &mut map, &mut edits);
        // This shows only if the test fails.
        println!("{edits:?}");

        let edits: Vec<_> =
            edits.iter().map(|(kind, index, fields)| (*kind, *index, fields.as_str())).collect();
        let mut lumps = edited(&map, &edits);
        // Each shade changes every colour, and one flat has a pattern.
        let shaded = |shade: u8| (0..=255).map(move |index: u8| index.wrapping_add(3 * shade));
        lumps.push(("COLORMAP", (0..34).flat_map(shaded).collect()));
        let pattern = (0..64 * 64).map(|_| random.u8(..)).collect();
        lumps.extend([("F_START", Vec::new()), ("FLOOR", pattern), ("F_END", Vec::new())]);
        assert_one_picture(&over_base(&lumps).unwrap(), any_camera, &mut random, seed);
    }
}
