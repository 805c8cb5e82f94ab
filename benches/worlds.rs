//! What slopes, slabs, mirrors, fog and coloured lamps add to a frame on one thread: `cargo bench -p benchmarks --bench worlds`.

use std::time::Instant;

use finesine::load::Blueprint;
use finesine::{Camera, Frame, Renderer, play};

const PASSES: usize = 200;

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A hall of four rooms, 1,024 long and 512 wide. Its floor is a valley and its ceiling a vault, if `rise` is not 0.
fn hall(rise: f32) -> Blueprint {
    let mut plan = Blueprint::new();
    for [x, y] in [[-512.0, -256.0], [512.0, -256.0], [-512.0, 256.0], [512.0, 256.0f32]] {
        let room = plan.room(&rectangle([x.min(0.0), y.min(0.0)], [x.max(0.0), y.max(0.0)]));
        room.set("floor", [[0.0, 0.0, 0.0], [x, 0.0, rise], [0.0, y, rise]]);
        room.set("ceiling", [[0.0, 0.0, 256.0], [x, 0.0, 256.0 - rise], [0.0, y, 256.0 - 2.0 * rise]]);
    }
    plan
}

fn with(add: impl FnOnce(&mut Blueprint)) -> Blueprint {
    let mut plan = hall(0.0);
    add(&mut plan);
    plan
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mirror = |plan: &mut Blueprint, y: i32| _ = plan.add("mirror").set("path", [[-512, y], [512, y]]);
    let bridges = |plan: &mut Blueprint| {
        for (x, top) in [(-280.0, 40), (-100.0, 140), (120.0, 100)] {
            plan.add("slab").set("outline", rectangle([x, -256.0], [x + 96.0, 256.0])).set("top", top);
        }
    };
    let water = |plan: &mut Blueprint| {
        plan.add("slab")
            .set("outline", rectangle([-512.0, -256.0], [512.0, 256.0]))
            .set("top", 24)
            .set("water", true);
    };
    let lamps = |plan: &mut Blueprint| {
        for (number, colour) in (0..).zip(["ff4020", "40ff40", "4060ff", "ffc040"].repeat(2)) {
            let [x, y] = [number / 2 * 200 - 280, number % 2 * 240 - 120].map(|at: i16| f32::from(at));
            plan.pillar(&rectangle([x, y], [x + 32.0, y + 32.0]));
            let lamp = plan
                .add("light")
                .set("at", [x - 40.0, y - 40.0, 64.0])
                .set("radius", 400)
                .set("colour", colour);
            lamp.set("shadows", true).set(
                "path",
                [[x + 72.0, y - 40.0, 96.0], [x + 72.0, y + 72.0, 48.0], [x - 40.0, y + 72.0, 64.0]],
            );
        }
    };
    // Each case is compared with the level hall from the same camera. From the second, a long wall fills half the picture.
    let [along, across] =
        [Camera::new([-420.0, -40.0, 80.0], 12.0), Camera::new([-40.0, -160.0, 80.0], 84.0)];
    let cases = [
        ("slopes, along the hall", hall(32.0), along),
        ("slopes, across it", hall(32.0), across),
        ("three bridges", with(bridges), along),
        ("water over the floor", with(water), along),
        ("fog", with(|plan| _ = plan.table("").set("fog", "b0c0d0")), along),
        ("mipmaps", with(|plan| _ = plan.table("").set("mipmaps", true)), along),
        ("eight lamps, shadows", with(lamps), along),
        ("a mirror", with(|plan| mirror(plan, 256)), across),
        ("two facing mirrors", with(|plan| [256, -256].into_iter().for_each(|y| mirror(plan, y))), across),
    ];
    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    for mut frame in [Frame::new(1920, 1080)?, Frame::new(640, 400)?] {
        println!(
            "{:22} {:>8} {:>8} {:>6}",
            format!("{}x{}", frame.width(), frame.height()),
            "ms",
            "bare ms",
            "ratio"
        );
        for (name, plan, camera) in &cases {
            // The two scenes are drawn by turns as time passes, and each figure is that of the median frame.
            let (mut scenes, mut times) = ([plan.build()?, hall(0.0).build()?], [Vec::new(), Vec::new()]);
            for which in [0, 1].into_iter().cycle().take(2 * PASSES) {
                play::advance(&mut scenes[which], 0.05, None);
                let start = Instant::now();
                renderer.render(&scenes[which], camera, &mut frame);
                times[which].push(start.elapsed().as_secs_f64() * 1e3);
            }
            let [own, bare] = times.map(|mut own| *own.select_nth_unstable_by(PASSES / 2, f64::total_cmp).1);
            println!("{name:22} {own:8.3} {bare:8.3} {:6.2}", own / bare);
        }
    }
    Ok(())
}
