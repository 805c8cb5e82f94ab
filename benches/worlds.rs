//! What slopes, slabs, mirrors and glass add to a frame of 1920x1080 on one thread: `cargo bench --bench worlds`.

use std::time::Instant;

use finesine::load::Blueprint;
use finesine::{Camera, Frame, Renderer};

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
    // Each case is compared with the level hall from the same camera. From the second, a long wall fills half the picture.
    let [along, across] =
        [Camera::new([-420.0, -40.0, 80.0], 12.0), Camera::new([-40.0, -160.0, 80.0], 84.0)];
    let cases = [
        ("every plane sloped", hall(32.0), along),
        ("three bridges", with(bridges), along),
        ("water over the floor", with(water), along),
        ("a mirror", with(|plan| mirror(plan, 256)), across),
        ("two facing mirrors", with(|plan| [256, -256].into_iter().for_each(|y| mirror(plan, y))), across),
    ];
    let (mut renderer, mut frame) = (Renderer::new(), Frame::new(1920, 1080)?);
    renderer.set_threads(1);
    println!("{:22} {:>8} {:>8} {:>6}", "", "ms", "level ms", "ratio");
    for (name, plan, camera) in cases {
        // The two scenes are drawn by turns, and each figure is that of the fastest frame.
        let (scenes, mut best) = ([plan.build()?, hall(0.0).build()?], [f64::INFINITY; 2]);
        for which in [0, 1].into_iter().cycle().take(2 * PASSES) {
            let start = Instant::now();
            renderer.render(&scenes[which], &camera, &mut frame);
            best[which] = best[which].min(start.elapsed().as_secs_f64() * 1e3);
        }
        println!("{name:22} {:8.3} {:8.3} {:6.2}", best[0], best[1], best[0] / best[1]);
    }
    Ok(())
}
