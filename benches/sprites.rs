//! What moving, colliding sprites add to a frame: `cargo bench -p benchmarks --bench sprites`.

use std::time::Instant;

use finesine::load::{self, Blueprint};
use finesine::play::{self, Body};
use finesine::{Camera, Frame, Renderer, Scene, Sprite};

const FRAMES: u32 = 120;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut renderer, mut frame) = (Renderer::new(), Frame::new(640, 400)?);
    renderer.set_threads(1);
    let mut camera = Camera::new([-1000.0, 0.0, 72.0], 0.0);
    camera.pitch = -5.0;
    println!("sprites   moving ms   drawing ms   collisions a frame");
    for count in [0, 500, 2000] {
        // Each figure is from the fastest of five runs of the same two seconds.
        let (mut best, mut collisions) = ([f64::INFINITY; 2], 0);
        for _ in 0..5 {
            let ((mut scene, mut bodies), mut times) = (crowd(count)?, [0.0; 2]);
            renderer.render(&scene, &camera, &mut frame);
            collisions = 0;
            for _ in 0..FRAMES {
                let start = Instant::now();
                play::advance(&mut scene, 1.0 / 60.0, None);
                collisions += bodies.iter_mut().map(|body| u32::from(bounce(body, &mut scene))).sum::<u32>();
                let moved = Instant::now();
                renderer.render(&scene, &camera, &mut frame);
                times = [times[0] + (moved - start).as_secs_f64(), times[1] + moved.elapsed().as_secs_f64()];
            }
            best = [0, 1].map(|part| best[part].min(times[part] * 1e3 / f64::from(FRAMES)));
        }
        println!("{count:7} {:11.3} {:12.3} {:20}", best[0], best[1], collisions / FRAMES);
    }
    Ok(())
}

/// A hall with pillars, full of the shooter's monsters. All of them start in view.
fn crowd(count: u16) -> Result<(Scene, Vec<Body>), Box<dyn std::error::Error>> {
    let square = |[x, y]: [f32; 2], half: f32| {
        [[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]]
    };
    let mut plan = Blueprint::new();
    plan.room(&square([512.0, 0.0], 1536.0)).set("ceiling", 256);
    for pillar in 0..25u8 {
        plan.pillar(&square([pillar / 5, pillar % 5].map(|at| f32::from(at) * 512.0 - 1000.0), 16.0));
    }
    let (mut scene, mut random) = (plan.build()?, fastrand::Rng::with_seed(1));
    let sheet = scene.add_sheet(&load::picture("maps/shooter/golem.png")?, 4, 8)?;
    let mut add = |_| {
        let ahead = 200.0 + 2000.0 * random.f32().sqrt();
        let mut sprite =
            Sprite::new(sheet, [ahead - 1000.0, ahead.min(1500.0) * (2.0 * random.f32() - 1.0), 0.0]);
        (sprite.radius, sprite.frames_per_second, sprite.yaw) = (20.0, 8.0, random.f32() * 360.0);
        let (mut body, (sin, cos)) =
            (Body::new(sprite.position, 20.0, 64.0), sprite.yaw.to_radians().sin_cos());
        (body.sprite, body.velocity) = (Some(scene.add_sprite(sprite)), [cos * 120.0, sin * 120.0, 0.0]);
        body
    };
    let bodies = (0..count).map(&mut add).collect();
    Ok((scene, bodies))
}

/// Moves a body, and turns it away from whatever it hits. Returns whether it hit anything.
fn bounce(body: &mut Body, scene: &mut Scene) -> bool {
    let Some([x, y, _]) = body.step(scene, 1.0 / 60.0).map(|hit| hit.normal) else { return false };
    body.velocity = [x * 120.0, y * 120.0, 0.0];
    body.sprite.and_then(|id| scene.edit_sprite(id, |sprite| sprite.yaw = y.atan2(x).to_degrees()));
    true
}
