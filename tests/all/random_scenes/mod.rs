//! Properties that hold in any scene, tried on seeded random ones. `FINESINE_SEEDS=0..5000` tries more.
//!
//! This file has the parts that both kinds of scene are built from.

mod drawing;
mod port_maps;
mod port_walking;
mod walking;

use fastrand::Rng;
use finesine::load::{Blueprint, Table};

const CELL: f32 = 256.0;
const CELLS: u8 = 3;
/// That of the steepest slab.
const MAX_GRADIENT: f32 = 0.34;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("FINESINE_SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn anywhere(random: &mut Rng) -> [f32; 2] {
    [(); 2].map(|()| 1.0 + random.f32() * (f32::from(CELLS) * CELL - 2.0))
}

/// The lowest corner of each room of a square of rooms.
fn cells() -> impl Iterator<Item = [f32; 2]> {
    (0..CELLS * CELLS).map(|cell| [cell % CELLS, cell / CELLS].map(|at| f32::from(at) * CELL))
}

/// A plane through a height at the middle of the room whose lowest corner is at `[x, y]`. It is level half the time.
fn plane(random: &mut Rng, [x, y]: [f32; 2], height: f32, max_rise: i8) -> [[f32; 3]; 3] {
    let max_rise = pick(random, &[0, max_rise]);
    let mut point = |dx: f32, dy: f32| [x + dx, y + dy, height + f32::from(random.i8(-max_rise..=max_rise))];
    [[x + CELL / 2.0, y + CELL / 2.0, height], point(CELL, CELL / 2.0), point(CELL / 2.0, CELL)]
}

/// Puts mirrors and linked portals on the outer walls. Some lie across two rooms.
fn add_links(blueprint: &mut Blueprint, random: &mut Rng) {
    let (far, mut starts) =
        (f32::from(CELLS) * CELL, [(); 4].map(|()| pick(random, &[0.0, 40.0, 400.0, 600.0])).into_iter());
    let mut sides = [[0.0, 0.0], [far, 0.0], [0.0, 1.0], [far, 1.0]].map(|[at, is_level]| {
        let start = starts.next().unwrap();
        [start, start + 160.0].map(|along| if is_level == 1.0 { [along, at] } else { [at, along] })
    });
    random.shuffle(&mut sides);
    blueprint.add("portal").set("a", sides[0]).set("b", sides[1]).set("height", pick(random, &[70, 500]));
    blueprint.add("mirror").set("path", sides[2]);
    blueprint.add("mirror").set("path", sides[3]).set("bottom", 10).set("top", 90);
}

/// Adds concave slabs, which cross each other and the rooms. `keys` sets the rest of the keys of each.
fn add_slabs(blueprint: &mut Blueprint, random: &mut Rng, keys: impl Fn(&mut Table, &mut Rng)) {
    for _ in 0..5 {
        let ([x, y], height) = (anywhere(random).map(f32::round), pick(random, &[12.0, 30.0, 50.0, 90.0]));
        let outline = [[-90.0, -70.0], [90.0, -60.0], [100.0, 80.0], [10.0, -10.0], [-80.0, 70.0]]
            .map(|[dx, dy]| [x + dx, y + dy]);
        let slab = blueprint
            .add("slab")
            .set("outline", outline)
            .set("top", plane(random, [x - 128.0, y - 128.0], height, 30));
        keys(slab.set("walls", "trim").set("floor_texture", "column").set("ceiling_texture", "trim"), random);
    }
}
