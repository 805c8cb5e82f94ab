//! What moving, colliding sprites add to a frame: `cargo bench -p benchmarks --bench sprites`.

use std::time::{Duration, Instant};

use finesine::load::{self, Blueprint};
use finesine::play::{self, Body};
use finesine::{Camera, Frame, Renderer, Scene, Sprite};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const GOLEM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../maps/shooter/golem.png");
const RUNS: usize = 5;
const FRAMES: u32 = 120;
const SECONDS_A_FRAME: f32 = 1.0 / 60.0;
/// The speed of a monster, in units a second.
const SPEED: f32 = 120.0;
const RADIUS: f32 = 20.0;

/// The totals of one run.
#[derive(Default)]
struct Run {
    moving: Duration,
    drawing: Duration,
    collisions: u32,
}

fn main() -> Outcome<()> {
    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    let mut frame = Frame::new(640, 400)?;

    println!("sprites   moving ms   drawing ms   collisions a frame");
    for count in [0, 500, 2000] {
        // Each figure is from the fastest of several runs of the same two seconds.
        let mut best = run(count, &mut renderer, &mut frame)?;
        for _ in 1..RUNS {
            let next = run(count, &mut renderer, &mut frame)?;
            best.moving = best.moving.min(next.moving);
            best.drawing = best.drawing.min(next.drawing);
        }
        let moving = (best.moving / FRAMES).as_secs_f64() * 1e3;
        let drawing = (best.drawing / FRAMES).as_secs_f64() * 1e3;
        println!("{count:7} {moving:11.3} {drawing:12.3} {:20}", best.collisions / FRAMES);
    }
    Ok(())
}

fn run(count: u16, renderer: &mut Renderer, frame: &mut Frame) -> Outcome<Run> {
    let mut scene = hall()?;
    let mut bodies = add_monsters(&mut scene, count)?;
    let mut camera = Camera::new([-1000.0, 0.0, 72.0], 0.0);
    camera.pitch = -5.0;
    renderer.render(&scene, &camera, frame);

    let mut totals = Run::default();
    for _ in 0..FRAMES {
        let start = Instant::now();
        play::advance(&mut scene, SECONDS_A_FRAME, None);
        for body in &mut bodies {
            if bounce(body, &mut scene) {
                totals.collisions += 1;
            }
        }
        totals.moving += start.elapsed();

        let start = Instant::now();
        renderer.render(&scene, &camera, frame);
        totals.drawing += start.elapsed();
    }
    Ok(totals)
}

/// A hall with five rows of five pillars.
fn hall() -> Outcome<Scene> {
    const PILLAR_LINES: [f32; 5] = [-1000.0, -488.0, 24.0, 536.0, 1048.0];
    let mut blueprint = Blueprint::new();
    blueprint.room(&square(512.0, 0.0, 1536.0)).set("ceiling", 256);
    for x in PILLAR_LINES {
        for y in PILLAR_LINES {
            blueprint.pillar(&square(x, y, 16.0));
        }
    }
    Ok(blueprint.build()?)
}

fn square(x: f32, y: f32, half_side: f32) -> [[f32; 2]; 4] {
    [
        [x - half_side, y - half_side],
        [x + half_side, y - half_side],
        [x + half_side, y + half_side],
        [x - half_side, y + half_side],
    ]
}

/// Fills the hall with golems. All of them start in view.
fn add_monsters(scene: &mut Scene, count: u16) -> Outcome<Vec<Body>> {
    let sheet = scene.add_sheet(&load::picture(GOLEM)?, 4, 8)?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut bodies = Vec::new();
    for _ in 0..count {
        let ahead = 200.0 + 2000.0 * random.f32().sqrt();
        let aside = ahead.min(1500.0) * (2.0 * random.f32() - 1.0);
        let mut sprite = Sprite::new(sheet, [ahead - 1000.0, aside, 0.0]);
        sprite.radius = RADIUS;
        sprite.frames_per_second = 8.0;
        sprite.yaw = random.f32() * 360.0;

        let (sin, cos) = sprite.yaw.to_radians().sin_cos();
        let mut body = Body::new(sprite.position, RADIUS, 64.0);
        body.velocity = [cos * SPEED, sin * SPEED, 0.0];
        body.sprite = Some(scene.add_sprite(sprite));
        bodies.push(body);
    }
    Ok(bodies)
}

/// Moves a body, and turns it away from whatever it hits. Returns whether it hit anything.
fn bounce(body: &mut Body, scene: &mut Scene) -> bool {
    let Some(hit) = body.step(scene, SECONDS_A_FRAME) else { return false };
    let [x, y, _] = hit.normal;
    body.velocity = [x * SPEED, y * SPEED, 0.0];
    if let Some(id) = body.sprite {
        scene.edit_sprite(id, |sprite| sprite.yaw = y.atan2(x).to_degrees());
    }
    true
}
