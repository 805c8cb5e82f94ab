//! What animation adds to a frame: `cargo bench -p benchmarks --bench crowd -- MODEL`. The path must be absolute, or
//! relative to `benches`. With no model it takes the built-in character.

use std::time::{Duration, Instant};

use finesine::{Camera, Frame, Model, Playback, Prop, Renderer, Scene, load, play};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const RUNS: usize = 7;
const FRAMES: u32 = 60;
const SECONDS_A_FRAME: f32 = 1.0 / 35.0;
const IN_A_ROW: usize = 10;

/// Who is in one scene.
struct Crowd {
    name: &'static str,
    in_view: usize,
    /// Whether those in view play animations. Those behind the camera always do.
    moves: bool,
    behind: usize,
}

const CROWDS: [Crowd; 5] = [
    Crowd { name: "50 at rest", in_view: 50, moves: false, behind: 0 },
    Crowd { name: "50 moving", in_view: 50, moves: true, behind: 0 },
    Crowd { name: "50 moving, 200 behind", in_view: 50, moves: true, behind: 200 },
    Crowd { name: "1 at rest", in_view: 1, moves: false, behind: 0 },
    Crowd { name: "1 at rest, 200 behind", in_view: 1, moves: false, behind: 200 },
];

fn main() -> Outcome<()> {
    let model = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(path) => load::model(path)?,
        None => load::built_in_model("warden")?,
    };
    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    let mut frame = Frame::new(1920, 1080)?;

    // The crowds take turns, so that a slow spell of the machine falls on them all.
    let mut best_times = [Duration::MAX; CROWDS.len()];
    for _ in 0..RUNS {
        for (crowd, best_time) in CROWDS.iter().zip(&mut best_times) {
            let (mut scene, camera) = stage(&model, crowd)?;
            renderer.render(&scene, &camera, &mut frame);
            let start = Instant::now();
            for _ in 0..FRAMES {
                play::advance(&mut scene, SECONDS_A_FRAME, None);
                renderer.render(&scene, &camera, &mut frame);
            }
            *best_time = (start.elapsed() / FRAMES).min(*best_time);
        }
    }

    println!("{} triangles each; ms a frame, with the passing of time and the posing", model.triangles());
    for (crowd, time) in CROWDS.iter().zip(best_times) {
        println!("{:24}{:8.3}", crowd.name, time.as_secs_f64() * 1e3);
    }
    Ok(())
}

/// Stands the crowd in rows. Each member faces its own way, and is at its own time in one of the animations.
fn stage(model: &Model, crowd: &Crowd) -> Outcome<(Scene, Camera)> {
    let animations: Vec<&str> = model.animations().map(|(name, _)| name).collect();
    if animations.is_empty() {
        return Err("the model has no animations".into());
    }
    let mut scene = Scene::new();
    let model = scene.add_model(model.clone());
    let sample = scene.add_prop(Prop::new(model, [0.0; 3]));
    let [low, high] = scene.bounds().ok_or("the model shows nothing")?;
    let height = high[2] - low[2];
    scene.remove_prop(sample);

    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..crowd.in_view + crowd.behind {
        let is_in_view = number < crowd.in_view;
        let column = (number % IN_A_ROW) as f32 - (IN_A_ROW - 1) as f32 / 2.0;
        let row = (number / IN_A_ROW) as f32;
        let y = if is_in_view { row } else { -10.0 - row };
        let prop = Prop::new(model, [column * 0.9 * height, y * height, 0.0]).turned(random.f32() * 360.0);
        let id = scene.add_prop(prop);
        let animation = animations[random.usize(..animations.len())];
        let playback = Playback::LOOP.starting_at(random.f32() * 10.0);
        if crowd.moves || !is_in_view {
            scene.play_animation(id, animation, playback);
        }
    }

    let mut camera = Camera::new([0.0, -4.5 * height, 2.9 * height], 90.0);
    camera.pitch = -25.0;
    Ok((scene, camera))
}
