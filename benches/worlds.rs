//! What slopes, slabs, mirrors, fog, coloured lights, particles and decals add to a frame on one thread:
//! `cargo bench -p benchmarks --bench worlds`.

use std::error::Error;
use std::time::Instant;

use finesine::load::Blueprint;
use finesine::{Camera, Frame, Particles, Picture, Renderer, Scene, play};

const PASSES: usize = 200;

fn main() -> Result<(), Box<dyn Error>> {
    // Each case is compared with the level hall from the same camera. From `across`, a long wall fills half the picture.
    let along = Camera::new([-420.0, -40.0, 80.0], 12.0);
    let across = Camera::new([-40.0, -160.0, 80.0], 84.0);
    let blueprints = [
        ("slopes, along the hall", hall(32.0), along),
        ("slopes, across it", hall(32.0), across),
        ("three bridges", with_bridges(), along),
        ("water over the floor", with_water(), along),
        ("fog", with_fog(), along),
        ("mipmaps", with_mipmaps(), along),
        ("eight lamps, shadows", with_lights(), along),
        ("a mirror", with_mirrors(&[256]), across),
        ("two facing mirrors", with_mirrors(&[256, -256]), across),
    ];
    let mut cases = Vec::new();
    for (name, blueprint, camera) in blueprints {
        cases.push((name, blueprint.build()?, camera));
    }
    cases.push(("5,000 particles", with_effects(&along, 5000, 0)?, along));
    cases.push(("200 decals", with_effects(&along, 0, 200)?, along));
    cases.push(("particles and decals", with_effects(&along, 5000, 200)?, along));

    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    for mut frame in [Frame::new(1920, 1080)?, Frame::new(640, 400)?] {
        let size = format!("{}x{}", frame.width(), frame.height());
        println!("{size:22} {:>8} {:>8} {:>6}", "ms", "bare ms", "ratio");
        for (name, scene, camera) in &cases {
            let mut scene = scene.clone();
            let mut bare_scene = hall(0.0).build()?;

            // The two scenes are drawn by turns as time passes.
            let mut times = Vec::new();
            let mut bare_times = Vec::new();
            for _ in 0..PASSES {
                times.push(time_next_frame(&mut renderer, &mut scene, camera, &mut frame));
                bare_times.push(time_next_frame(&mut renderer, &mut bare_scene, camera, &mut frame));
            }
            let time = median(times);
            let bare_time = median(bare_times);
            println!("{name:22} {time:8.3} {bare_time:8.3} {:6.2}", time / bare_time);
        }
    }
    Ok(())
}

/// Returns the milliseconds that drawing took.
fn time_next_frame(renderer: &mut Renderer, scene: &mut Scene, camera: &Camera, frame: &mut Frame) -> f64 {
    play::advance(scene, 0.05, None);
    let start = Instant::now();
    renderer.render(scene, camera, frame);
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A hall of four sectors, 1,024 long and 512 wide. Its floor is a valley and its ceiling a vault, if `rise` is not 0.
fn hall(rise: f32) -> Blueprint {
    let mut blueprint = Blueprint::new();
    blueprint.table("").set("mipmaps", false);
    for [x, y] in [[-512.0, -256.0], [512.0, -256.0], [-512.0, 256.0], [512.0, 256.0f32]] {
        let room = blueprint.room(&rectangle([x.min(0.0), y.min(0.0)], [x.max(0.0), y.max(0.0)]));
        room.set("floor", [[0.0, 0.0, 0.0], [x, 0.0, rise], [0.0, y, rise]]);
        room.set("ceiling", [[0.0, 0.0, 256.0], [x, 0.0, 256.0 - rise], [0.0, y, 256.0 - 2.0 * rise]]);
    }
    blueprint
}

fn with_bridges() -> Blueprint {
    let mut blueprint = hall(0.0);
    for (x, top) in [(-280.0, 40), (-100.0, 140), (120.0, 100)] {
        blueprint.add("slab").set("outline", rectangle([x, -256.0], [x + 96.0, 256.0])).set("top", top);
    }
    blueprint
}

fn with_water() -> Blueprint {
    let whole_floor = rectangle([-512.0, -256.0], [512.0, 256.0]);
    let mut blueprint = hall(0.0);
    blueprint.add("slab").set("outline", whole_floor).set("top", 24).set("water", true);
    blueprint
}

fn with_fog() -> Blueprint {
    let mut blueprint = hall(0.0);
    blueprint.table("").set("fog", "b0c0d0");
    blueprint
}

fn with_mipmaps() -> Blueprint {
    let mut blueprint = hall(0.0);
    blueprint.table("").set("mipmaps", true);
    blueprint
}

/// Two rows of four pillars, each with a light that goes round it.
fn with_lights() -> Blueprint {
    const COLOURS: [&str; 4] = ["ff4020", "40ff40", "4060ff", "ffc040"];
    let mut blueprint = hall(0.0);
    for index in 0..8u8 {
        let x = f32::from(index / 2) * 200.0 - 280.0;
        let y = f32::from(index % 2) * 240.0 - 120.0;
        blueprint.pillar(&rectangle([x, y], [x + 32.0, y + 32.0]));

        let colour = COLOURS[usize::from(index) % COLOURS.len()];
        let path = [[x + 72.0, y - 40.0, 96.0], [x + 72.0, y + 72.0, 48.0], [x - 40.0, y + 72.0, 64.0]];
        let light = blueprint.add("light");
        light.set("at", [x - 40.0, y - 40.0, 64.0]).set("path", path);
        light.set("radius", 400).set("colour", colour).set("shadows", true);
    }
    blueprint
}

/// Makes a mirror of the long wall at each of these y coordinates.
fn with_mirrors(walls: &[i32]) -> Blueprint {
    let mut blueprint = hall(0.0);
    for &y in walls {
        blueprint.add("mirror").set("path", [[-512, y], [512, y]]);
    }
    blueprint
}

/// The level hall with particles one unit wide, in bursts of 100, and round decals eight units wide. A camera sees them all.
fn with_effects(camera: &Camera, particle_count: usize, decal_count: usize) -> Result<Scene, Box<dyn Error>> {
    const SIZE: [usize; 2] = [1920, 1080];
    let mut scene = hall(0.0).build()?;
    let disc = Picture::from_fn(16, 16, |[x, y]| {
        let is_inside = (x as f32 - 7.5).hypot(y as f32 - 7.5) < 8.0;
        [255, 16 * x as u8, 8 * y as u8, if is_inside { 255 } else { 0 }]
    })?;
    let ramp = Picture::from_fn(8, 8, |[x, y]| [255, 32 * y as u8, 8 * x as u8, 255])?;
    let disc = scene.add_texture(&disc);
    let ramp = scene.add_texture(&ramp);

    let mut random = fastrand::Rng::with_seed(1);
    let mut random_hit = |scene: &Scene| {
        let pixel = SIZE.map(|side| side as f32 * (0.1 + 0.8 * random.f32()));
        scene.cast_ray(scene.pixel_ray(camera, SIZE, pixel), |_| true).ok_or("a ray has left the hall")
    };
    for _ in 0..decal_count {
        let hit = random_hit(&scene)?;
        scene.add_decal(&hit, disc, 8.0, hit.distance);
    }
    for _ in 0..particle_count / 100 {
        let hit = random_hit(&scene)?;
        let position = [0, 1, 2].map(|axis| hit.position[axis] + 32.0 * hit.normal[axis]);
        // They drift so slowly that all of them live, and stay in the hall, until the last pass.
        let mut particles = Particles::new(ramp, position, 100);
        particles.spread = 1.0;
        particles.gravity = 0.0;
        particles.seconds = 100.0;
        scene.add_particles(particles);
    }
    play::advance(&mut scene, 20.0, None);
    Ok(scene)
}
