//! `finesine render`: one picture, or one for each pose of a path, with no window.

use std::path::PathBuf;

use finesine::xray::{self, Grain, Recording, View};
use finesine::{Camera, Frame, Renderer, Scene, play, save};

use crate::options::SceneOptions;
use crate::output::{FrameWriter, Inputs, check_extension, has_extension};
use crate::{Outcome, values};

/// The most steps of each grain that `--steps` writes. A longer list is subsampled evenly.
const MAX_STEPS: usize = 14;
/// The most steps that `--steps` writes when `--by` chooses one grain.
const MAX_STEPS_OF_ONE_GRAIN: usize = 1000;

#[derive(clap::Args)]
pub struct RenderArguments {
    /// The picture to write: .png, .bmp, .tga, .jpg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write each pixel's depth along the view axis; +infinity for sky and background
    #[arg(long, value_name = "FILE.pfm")]
    depth: Option<PathBuf>,
    /// Draw each pose of a camera path as time passes, into one .gif or into numbered pictures
    #[arg(long, value_name = "FILE", conflicts_with = "pose")]
    path: Option<PathBuf>,
    /// The path's poses per second
    #[arg(long, value_name = "N", default_value = "25", value_parser = values::within(0.1..=50.0), requires = "path")]
    fps: f32,
    /// Show the scene as it is after this many seconds, up to an hour; a path starts then
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::within(0.0..=3600.0), allow_hyphen_values = true)]
    time: f32,
    /// Show an X-ray view in place of the picture
    #[arg(long, value_name = "NAME", value_parser = values::one_of(View::ALL.iter().map(|&view| (view.name(), view))), group = "xray", help_heading = "X-ray")]
    view: Option<View>,
    /// The level of the octrees that `--view nodes` shows
    #[arg(long, value_name = "N", default_value = "3", requires = "view", help_heading = "X-ray")]
    level: u8,
    /// Show what a camera at this other pose culls
    #[arg(long, value_name = "X,Y,Z,YAW[,PITCH]", value_parser = values::pose, allow_hyphen_values = true, group = "xray", help_heading = "X-ray")]
    frozen: Option<Camera>,
    /// Draw the left half with every switch at its default
    #[arg(long, requires = "set", group = "xray", help_heading = "X-ray")]
    split: bool,
    /// Write the frame step by step, into one .gif or into numbered pictures
    #[arg(long, group = "xray", conflicts_with_all = ["path", "depth"], help_heading = "X-ray")]
    steps: bool,
    /// How much each step draws [default: a few steps of each size]
    #[arg(long, value_name = "NAME", value_parser = values::one_of(Grain::ALL.iter().map(|&grain| (grain.name(), grain))), requires = "steps", help_heading = "X-ray")]
    by: Option<Grain>,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(arguments: &RenderArguments) -> Outcome {
    check_extension(&arguments.output, &["png", "bmp", "tga", "jpg", "jpeg", "gif"])?;
    if let Some(depth) = &arguments.depth {
        check_extension(depth, &["pfm"])?;
    }

    let scene = arguments.options.scene()?;
    let inputs = Inputs::new(scene.input_paths().chain(arguments.path.as_deref()));
    if arguments.steps {
        write_steps(arguments, scene, &inputs)
    } else {
        write_frames(arguments, scene, &inputs)
    }
}

/// Writes one picture, or one for each pose of the path.
fn write_frames(arguments: &RenderArguments, mut scene: Scene, inputs: &Inputs) -> Outcome {
    if has_extension(&arguments.output, &["gif"]) {
        scene.set_256_colours(true);
    }
    let options = &arguments.options;
    let cameras = match &arguments.path {
        Some(path) => options.path(path)?,
        None => vec![options.camera(&scene)],
    };
    let count = if arguments.path.is_some() { Some(cameras.len()) } else { None };

    let [width, height] = options.size();
    let mut frame = Frame::new(width, height)?;
    if let Some(depth) = &arguments.depth {
        inputs.check_numbered(depth, count)?;
        frame = frame.with_depth();
    }
    let mut writer = FrameWriter::new(&arguments.output, count, inputs)?;

    let_time_pass(&mut scene, arguments.time, &cameras[0]);
    let mut renderer = options.renderer();
    let seconds_per_frame = arguments.fps.recip();
    for camera in &cameras {
        draw(arguments, &mut renderer, &scene, camera, &mut frame)?;
        if let Some(depth) = &arguments.depth {
            save::depth(&frame, writer.next_name(depth))?;
        }
        writer.add(&frame, seconds_per_frame)?;
        play::advance(&mut scene, seconds_per_frame, Some(camera.position));
    }
    writer.finish()
}

/// Runs the scene for some seconds, while the camera waits where it is.
fn let_time_pass(scene: &mut Scene, mut seconds: f32, camera: &Camera) {
    /// One call of `play::advance` runs for no longer than this.
    const MAX_STEP: f32 = 60.0;
    while seconds > 0.0 {
        play::advance(scene, seconds.min(MAX_STEP), Some(camera.position));
        seconds -= MAX_STEP;
    }
}

/// Draws the picture, and then any X-ray view over it.
fn draw(
    arguments: &RenderArguments,
    renderer: &mut Renderer,
    scene: &Scene,
    camera: &Camera,
    frame: &mut Frame,
) -> Outcome {
    if arguments.split {
        xray::split(renderer, scene, camera, frame);
    } else {
        renderer.render(scene, camera, frame);
    }

    let width = frame.width();
    let height = frame.height();
    if let Some(view) = arguments.view {
        let mut recording = Recording::new(renderer, scene, camera, width, height)?;
        recording.level = arguments.level.into();
        recording.draw(view, &mut frame.canvas());
    } else if let Some(frozen) = arguments.frozen {
        let frozen_camera = arguments.options.with_lens(frozen);
        let recording = Recording::new(renderer, scene, camera, width, height)?;
        let frozen_recording = Recording::new(renderer, scene, &frozen_camera, width, height)?;
        recording.draw_culled(&frozen_recording, &mut frame.canvas());
    }
    Ok(())
}

/// One picture of `--steps`.
struct ShownStep {
    /// How far the drawing has got.
    step: usize,
    /// The size of the step that got it there.
    grain: Grain,
}

fn write_steps(arguments: &RenderArguments, mut scene: Scene, inputs: &Inputs) -> Outcome {
    let options = &arguments.options;
    let [width, height] = options.size();
    let camera = options.camera(&scene);
    let_time_pass(&mut scene, arguments.time, &camera);
    let recording = Recording::new(&mut options.renderer(), &scene, &camera, width, height)?;
    let steps = choose_steps(&recording, arguments.by);

    let [step_width, step_height] = recording.step_size();
    let mut frame = Frame::new(step_width, step_height).map_err(|error| {
        format!("--size is too large for --steps, which adds the plan and a caption: {error}")
    })?;
    let mut writer = FrameWriter::new(&arguments.output, Some(steps.len()), inputs)?;
    for (index, shown) in steps.iter().enumerate() {
        recording.draw_step(shown.step, shown.grain, &mut frame.canvas());
        writer.add(&frame, seconds_shown(shown.grain, index, steps.len() - 1))?;
    }
    writer.finish()
}

/// The steps of one grain, or else a few of each, in order.
fn choose_steps(recording: &Recording, only_grain: Option<Grain>) -> Vec<ShownStep> {
    let grains = only_grain.as_ref().map_or(Grain::ALL, std::slice::from_ref);
    let max_steps = if only_grain.is_some() { MAX_STEPS_OF_ONE_GRAIN } else { MAX_STEPS };

    let mut chosen = Vec::new();
    for &grain in grains {
        let steps = recording.steps(grain);
        let stride = steps.len().div_ceil(max_steps);
        for &step in steps.iter().step_by(stride).chain(steps.last()) {
            chosen.push(ShownStep { step, grain });
        }
    }
    chosen.sort_by_key(|shown| shown.step);
    chosen.dedup_by_key(|shown| shown.step);
    chosen
}

/// How long a GIF shows a step. It lingers on the end of each stage, and longer on the finished frame.
fn seconds_shown(grain: Grain, index: usize, last_index: usize) -> f32 {
    const FINISHED_SECONDS: f32 = 3.0;
    const STAGE_SECONDS: f32 = 1.5;
    /// The time that the other steps share, if each then has a time between the next two.
    const SHARED_SECONDS: f32 = 20.0;
    const MIN_SECONDS: f32 = 0.04;
    const MAX_SECONDS: f32 = 0.4;

    match grain {
        _ if index == last_index => FINISHED_SECONDS,
        Grain::Stage => STAGE_SECONDS,
        _ => (SHARED_SECONDS / last_index as f32).clamp(MIN_SECONDS, MAX_SECONDS),
    }
}
