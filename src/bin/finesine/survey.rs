//! `finesine survey`: times the view from places all over a map, and draws the times on its plan.

use std::path::PathBuf;

use finesine::{Camera, Frame, Scene, save, xray};
use glam::Vec2;
use serde_json::json;

use crate::console::{self, Outcome, rounded};
use crate::options::SceneOptions;
use crate::output::{Inputs, PICTURES};
use crate::progress;
use crate::timing::{self, FrameTiming};

/// The number of directions that are timed at each place.
const DIRECTIONS: usize = 8;

#[derive(clap::Args)]
pub struct SurveyArguments {
    /// The plan to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// How many places fit along the longer side of the map
    #[arg(long, value_name = "N", default_value = "48", value_parser = clap::value_parser!(u16).range(2..=400))]
    cells: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(arguments: &SurveyArguments) -> Outcome {
    let SurveyArguments { output, cells, json, options } = arguments;
    let scene = options.scene()?;
    Inputs::new(scene.input_paths()).check(output, &PICTURES)?;

    let Some(grid) = SurveyGrid::over(&scene, *cells) else {
        return Err(console::bad_usage("a survey needs a map, so INPUT must be a WAD or a scene with rooms"));
    };
    let cameras = grid.cameras(&scene, options);
    if cameras.is_empty() {
        return Err(console::bad_usage("no place of the grid is in a room: give more --cells"));
    }
    let timings = time_views(&scene, &cameras, options)?;

    // A place costs what its slowest direction does.
    let mut places = Vec::new();
    for views in timings.chunks_exact(DIRECTIONS) {
        if let Some(&slowest) = views.iter().max_by(|first, second| first.ms.total_cmp(&second.ms)) {
            places.push(slowest);
        }
    }
    let costs: Vec<(Camera, f64)> = places.iter().map(|place| (place.camera, place.ms)).collect();
    save::picture(&xray::cost_plan(&scene, &costs, grid.cell_size), output)?;

    let report = json!({
        "places": places.len(),
        "mean_ms": rounded(timing::mean_ms(&timings), 4),
        "slowest": timing::slowest(&places),
    });
    console::print(&report, *json)
}

/// A square grid that covers a map.
struct SurveyGrid {
    /// The south-west corner of the grid.
    origin: Vec2,
    cell_size: f32,
    cells_per_side: u16,
}

impl SurveyGrid {
    /// `None` if the scene has no walls.
    fn over(scene: &Scene, cells_per_side: u16) -> Option<Self> {
        let corners: Vec<Vec2> = scene.walls().flat_map(|wall| wall.ends).map(Vec2::from).collect();
        let low = corners.iter().copied().reduce(Vec2::min)?;
        let high = corners.iter().copied().reduce(Vec2::max)?;
        let cell_size = (high - low).max_element() / f32::from(cells_per_side);
        Some(Self { origin: low, cell_size, cells_per_side })
    }

    /// A camera for each direction, in the middle of each cell where a walker could be.
    fn cameras(&self, scene: &Scene, options: &SceneOptions) -> Vec<Camera> {
        let mut cameras = Vec::new();
        for row in 0..self.cells_per_side {
            for column in 0..self.cells_per_side {
                let cell = Vec2::new(column.into(), row.into());
                let place = self.origin + (cell + 0.5) * self.cell_size;
                let Some(z) = eye_height(scene, place.into()) else { continue };
                for direction in 0..DIRECTIONS {
                    let yaw = direction as f32 * 360.0 / DIRECTIONS as f32;
                    cameras.push(options.with_lens(Camera::new([place.x, place.y, z], yaw)));
                }
            }
        }
        cameras
    }
}

/// The height of a walker's eye at a place. `None` outside the map, or in a shut door.
fn eye_height(scene: &Scene, place: [f32; 2]) -> Option<f32> {
    const EYE_ABOVE_FLOOR: f32 = 41.0;
    const EYE_BELOW_CEILING: f32 = 4.0;

    let ceiling = scene.sector(scene.sector_at(place)?).ceiling;
    let floor = scene.floor_height(place)?;
    if floor >= ceiling {
        return None;
    }
    let highest = floor.midpoint(ceiling).max(ceiling - EYE_BELOW_CEILING);
    Some(highest.min(floor + EYE_ABOVE_FLOOR))
}

/// The fastest frame of each camera.
fn time_views(scene: &Scene, cameras: &[Camera], options: &SceneOptions) -> Outcome<Vec<FrameTiming>> {
    const PASSES: usize = 2;

    timing::warn_if_debug();
    let [width, height] = options.size();
    let mut frame = Frame::new(width, height)?;
    let mut renderer = options.renderer();
    let bar = progress::frames(PASSES * cameras.len());

    let mut passes = vec![Vec::new(); PASSES];
    for pass in &mut passes {
        for camera in cameras {
            pass.push(timing::time_frame(&mut renderer, scene, camera, &mut frame));
            bar.inc(1);
        }
    }
    Ok(timing::fastest(&passes))
}
