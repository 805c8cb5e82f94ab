//! The program around your renderer: a window to walk in, pictures, a GIF, and a race between two weeks.

use std::f32::consts::TAU;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use finesine::window::Viewer;
use finesine::{Canvas, Frame, Scene, save};

use crate::engine;
use crate::frame::{HEIGHT, WIDTH, draw_frame};
use crate::race::{Runner, race};
use crate::screen::{Camera, Draw, Screen};
use crate::vector::vec3;
use crate::world::{Rgb, World};

const USAGE: &str = "\
cargo run -- WEEK                 walk in that week's picture
cargo run -- WEEK picture.png     save its first frame
cargo run -- WEEK flight.gif      save a short flight
cargo run -- WEEK FILE            walk in a .wad, .toml, .obj, .vox or .kvx, which can also come before a picture's name
cargo run --release -- race A B   time two weeks by turns, on the world of the first";

const FLIGHT_FRAMES: u8 = 60;
const SECONDS_A_FRAME: f32 = 0.06;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs the command line. `yours` and `answers` hold each week's `draw`.
pub fn main(yours: [Draw; 13], answers: [Draw; 13]) -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if let Err(error) = run(&words, &yours, &answers) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(words: &[String], yours: &[Draw], answers: &[Draw]) -> Outcome<()> {
    let week_in_word = |index: usize| match words.get(index).map(|word| word.parse()) {
        Some(Ok(week)) if (1..=yours.len()).contains(&week) => Ok(week),
        _ => Err(format!("name a week from 1 to {}:\n{USAGE}", yours.len())),
    };
    if words.first().is_some_and(|word| word == "race") {
        let weeks = [week_in_word(1)?, week_in_word(2)?];
        race(weeks.map(|week| Runner { week, draw: yours[week - 1] }));
        return Ok(());
    }
    let week = week_in_word(0)?;
    show(week, yours[week - 1], answers[week - 1], &words[1..])
}

/// Loads any files that are not pictures. Then it saves the picture that is named, or else opens the window.
fn show(week: usize, yours: Draw, answer: Draw, files: &[String]) -> Outcome<()> {
    let (mut world, mut camera) = World::for_week(week);
    let mut loaded_scene = None;
    let mut output = None;
    for path in files.iter().map(Path::new) {
        if has_extension(path, "png") || has_extension(path, "gif") {
            output = Some(path);
        } else if let Some(scene) = engine::load(path, &mut world, &mut camera)? {
            loaded_scene = Some(scene);
        }
    }

    if let Some(path) = output {
        return save_output(path, yours, &world, &camera);
    }
    let scene = match loaded_scene {
        Some(scene) => scene,
        None => engine::scene(&world, week)?,
    };
    walk(week, yours, answer, &world, camera, scene)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Saves a PNG of the first frame, or a GIF of a flight in a small loop.
fn save_output(path: &Path, draw: Draw, world: &World, start: &Camera) -> Outcome<()> {
    // The chapters save into `target`, which is not there if cargo has been told to build elsewhere.
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    if has_extension(path, "png") {
        save::picture(&picture(draw, world, start)?, path)?;
        return Ok(());
    }

    let mut animation = save::Animation::new();
    for frame in 0..FLIGHT_FRAMES {
        let (sin, cos) = (f32::from(frame) / f32::from(FLIGHT_FRAMES) * TAU).sin_cos();
        let eye = start.eye + vec3(20.0 * sin, 10.0 - 10.0 * cos, 0.0);
        let camera = Camera { eye, yaw: start.yaw + 0.3 * sin, ..*start };
        animation.add(&picture(draw, world, &camera)?, SECONDS_A_FRAME)?;
    }
    animation.save(path)?;
    Ok(())
}

/// One frame, at twice its size.
fn picture(draw: Draw, world: &World, camera: &Camera) -> Outcome<Frame> {
    let mut frame = Frame::new(2 * WIDTH, 2 * HEIGHT)?;
    paint(&mut frame.canvas(), world, &draw_frame(draw, world, camera), Buffer::Colours, 0);
    Ok(frame)
}

/// Which of a screen's three lists is shown.
#[derive(Clone, Copy)]
enum Buffer {
    Colours,
    Depths,
    Writes,
}

impl Buffer {
    fn next(self) -> Self {
        match self {
            Self::Colours => Self::Depths,
            Self::Depths => Self::Writes,
            Self::Writes => Self::Colours,
        }
    }

    fn colour_of_pixel(self, world: &World, screen: &Screen, index: usize) -> Rgb {
        // Black was never written, green once, yellow twice, and red more often.
        const WRITE_COLOURS: [Rgb; 4] = [[0, 0, 0], [40, 160, 70], [240, 200, 40], [230, 50, 40]];
        match self {
            Self::Colours => world.palette[usize::from(screen.pixels[index])],
            Self::Depths => [(255.0 / (1.0 + screen.depths[index] / 200.0)) as u8; 3],
            Self::Writes => WRITE_COLOURS[screen.writes[index].min(3) as usize],
        }
    }
}

fn walk(week: usize, yours: Draw, answer: Draw, world: &World, start: Camera, scene: Scene) -> Outcome<()> {
    let mut viewer = Viewer::open(&format!("week {week} - finesine"), scene)?;
    viewer.set_camera(engine::to_engine(start));
    viewer.set_resolution(Some([WIDTH, HEIGHT]));
    viewer.explains_clicks = false;
    viewer.set_captures_mouse(true);

    let needs_level_camera = (3..=6).contains(&week);
    let mut is_comparing = false;
    let mut buffer = Buffer::Colours;
    loop {
        let mut camera = engine::from_engine(viewer.camera());
        if needs_level_camera {
            camera.pitch = 0.0;
        }
        let began = Instant::now();
        let screen = draw_frame(yours, world, &camera);
        let milliseconds = began.elapsed().as_secs_f64() * 1e3;
        viewer.caption = format!(
            "Yours takes {milliseconds:.1} ms. The time above is the engine's.\nC the answer on the right   B depths and writes   V the engine's X-ray"
        );

        let is_open = viewer.next_frame_with(|canvas| {
            paint(canvas, world, &screen, buffer, 0);
            if is_comparing {
                paint(canvas, world, &draw_frame(answer, world, &camera), buffer, WIDTH / 2);
                let [width, height] = canvas.size();
                canvas.fill([width / 2, 0], [1, height], 0xff_ff_ff);
            }
        })?;
        if !is_open {
            return Ok(());
        }
        if viewer.pressed('C') {
            is_comparing = !is_comparing;
        }
        if viewer.pressed('B') {
            buffer = buffer.next();
        }
    }
}

/// Stretches a screen over the canvas, from `first_column` on.
fn paint(canvas: &mut Canvas, world: &World, screen: &Screen, buffer: Buffer, first_column: usize) {
    let [width, height] = canvas.size().map(|side| side as usize);
    let corner =
        |x: usize, y: usize| [(x * width / screen.width) as i32, (y * height / screen.height) as i32];
    for y in 0..screen.height {
        for x in first_column..screen.width {
            let [red, green, blue] = buffer.colour_of_pixel(world, screen, y * screen.width + x);
            let [left, top] = corner(x, y);
            let [right, bottom] = corner(x + 1, y + 1);
            canvas.fill([left, top], [right - left, bottom - top], u32::from_be_bytes([0, red, green, blue]));
        }
    }
}
