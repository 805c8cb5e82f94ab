//! The program around your renderer: a window to walk in, pictures, a GIF, and a race between two weeks.

use std::process::ExitCode;
use std::time::Instant;

use finesine::window::Viewer;
use finesine::{Canvas, Frame, save};

use crate::{Camera, Draw, Screen, World, engine, vec3};

const USAGE: &str = "\
cargo run -- WEEK                 walk in that week's picture
cargo run -- WEEK picture.png     save its first frame
cargo run -- WEEK flight.gif      save a short flight
cargo run -- WEEK FILE            walk in a .wad, .toml, .obj, .vox or .kvx, which can also come before a picture's name
cargo run --release -- race A B   time two weeks by turns, on the world of the first";
const SIZE: [usize; 2] = [320, 200];

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs the command line. `yours` and `answers` hold each week's `draw`.
pub fn main(yours: [Draw; 13], answers: [Draw; 13]) -> ExitCode {
    let words = Vec::from_iter(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    let week =
        |at: usize| words.get(at)?.parse::<usize>().ok().filter(|week| (1..=yours.len()).contains(week));
    let outcome = match (week(0), week(1), week(2)) {
        (Some(week), ..) => show(week, [yours[week - 1], answers[week - 1]], &words[1..]),
        (None, Some(a), Some(b)) if words[0] == "race" => {
            race([a, b], [yours[a - 1], yours[b - 1]]);
            Ok(())
        }
        _ => Err(format!("name a week from 1 to {}:\n{USAGE}", yours.len()).into()),
    };
    ExitCode::from(u8::from(outcome.inspect_err(|error| eprintln!("error: {error}")).is_err()))
}

fn show(week: usize, draws: [Draw; 2], files: &[String]) -> Outcome {
    let ((mut world, mut camera), mut scene, mut output) = (World::for_week(week), None, None);
    for file in files {
        if [".png", ".gif"].iter().any(|kind| file.to_lowercase().ends_with(kind)) {
            output = Some(file);
        } else {
            scene = engine::load(file.as_ref(), &mut world, &mut camera)?.or(scene);
        }
    }
    let picture = |camera: &Camera| {
        let mut frame = Frame::new(2 * SIZE[0], 2 * SIZE[1])?;
        paint(&mut frame.canvas(), &world, &drawn(draws[0], &world, camera), Showing::Colours, 0);
        Ok::<_, finesine::SizeError>(frame)
    };
    match output {
        None => walk(week, draws, &world, camera, scene.map_or_else(|| engine::scene(&world, week), Ok)?),
        Some(file) if file.to_lowercase().ends_with(".png") => Ok(save::picture(&picture(&camera)?, file)?),
        Some(file) => {
            let mut animation = save::Animation::new();
            for (sin, cos) in
                (0..60u8).map(|frame| (f32::from(frame) / 60.0 * std::f32::consts::TAU).sin_cos())
            {
                let eye = camera.eye + vec3(20.0 * sin, 10.0 - 10.0 * cos, 0.0);
                animation.add(&picture(&Camera { eye, yaw: camera.yaw + 0.3 * sin, ..camera })?, 0.06)?;
            }
            Ok(animation.save(file)?)
        }
    }
}

#[derive(Clone, Copy)]
enum Showing {
    Colours,
    Depths,
    Writes,
}

fn walk(
    week: usize,
    [yours, answer]: [Draw; 2],
    world: &World,
    start: Camera,
    scene: finesine::Scene,
) -> Outcome {
    let mut viewer = Viewer::open(&format!("week {week} - finesine"), scene)?;
    viewer.set_camera(engine::to_engine(start));
    viewer.set_resolution(Some(SIZE));
    viewer.explains_clicks = false;
    viewer.set_captures_mouse(true);
    let (mut is_comparing, mut presses) = (false, 0);
    loop {
        let mut camera = engine::from_engine(viewer.camera());
        if (3..=6).contains(&week) {
            camera.pitch = 0.0;
        }
        let showing = [Showing::Colours, Showing::Depths, Showing::Writes][presses % 3];
        let start = Instant::now();
        let screen = drawn(yours, world, &camera);
        viewer.caption = format!(
            "Yours takes {} ms. The time above is the engine's.\nC the answer on the right   B depths and writes   V the engine's X-ray",
            start.elapsed().as_millis()
        );
        let is_open = viewer.next_frame_with(|canvas| {
            paint(canvas, world, &screen, showing, 0);
            if is_comparing {
                paint(canvas, world, &drawn(answer, world, &camera), showing, SIZE[0] / 2);
                canvas.fill([canvas.size()[0] / 2, 0], [1, i32::MAX], 0xff_ff_ff);
            }
        })?;
        if !is_open {
            return Ok(());
        }
        is_comparing ^= viewer.pressed('C');
        presses += usize::from(viewer.pressed('B'));
    }
}

fn drawn(draw: Draw, world: &World, camera: &Camera) -> Screen {
    let mut screen = Screen::new(SIZE[0], SIZE[1]);
    draw(&mut screen, world, camera);
    screen
}

/// Stretches a screen over the canvas, from column `first` on.
fn paint(canvas: &mut Canvas, world: &World, screen: &Screen, showing: Showing, first: usize) {
    let [width, height] = canvas.size().map(|side| side as usize);
    let corner =
        |x: usize, y: usize| [(x * width / screen.width) as i32, (y * height / screen.height) as i32];
    for (y, x) in (0..screen.height).flat_map(|y| (first..screen.width).map(move |x| (y, x))) {
        let at = y * screen.width + x;
        let [red, green, blue] = match showing {
            Showing::Colours => world.palette[usize::from(screen.pixels[at])],
            Showing::Depths => [(255.0 / (1.0 + screen.depths[at] / 200.0)) as u8; 3],
            // Black was never written, green once, yellow twice, and red more often.
            Showing::Writes => {
                [[0, 0, 0], [40, 160, 70], [240, 200, 40], [230, 50, 40]][screen.writes[at].min(3) as usize]
            }
        };
        let (low, high) = (corner(x, y), corner(x + 1, y + 1));
        canvas.fill(low, [high[0] - low[0], high[1] - low[1]], u32::from_be_bytes([0, red, green, blue]));
    }
}

/// The two take turns, so that a busy machine slows both alike.
fn race(weeks: [usize; 2], draws: [Draw; 2]) {
    let ((world, camera), mut times) = (World::for_week(weeks[0]), [Vec::new(), Vec::new()]);
    for turn in 0..2 * 41 {
        let start = Instant::now();
        std::hint::black_box(drawn(draws[turn % 2], &world, &camera));
        times[turn % 2].push(start.elapsed().as_secs_f64() * 1e3);
    }
    for ((week, times), draw) in weeks.iter().zip(&mut times).zip(draws) {
        times.sort_by(f64::total_cmp);
        let checksum = drawn(draw, &world, &camera)
            .pixels
            .iter()
            .fold(0u32, |sum, &pixel| sum.wrapping_mul(31).wrapping_add(pixel.into()));
        println!(
            "week {week}: median {:.2} ms, middle half {:.2} to {:.2} ms, checksum {checksum:08x}",
            times[20], times[10], times[30]
        );
    }
    println!("week {} is {:.2} times as fast as week {}", weeks[1], times[0][20] / times[1][20], weeks[0]);
}
