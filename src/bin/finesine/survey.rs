//! `finesine survey`: times the view from places all over a map, and draws the times on its plan.

use std::path::PathBuf;

use finesine::{Camera, Frame, save, xray};
use serde_json::json;

use crate::options::Options;
use crate::output::{Inputs, PICTURES};
use crate::timing::{self, mean, rounded};
use crate::{Outcome, progress};

#[derive(clap::Args)]
pub struct Arguments {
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
    options: Options,
}

pub fn run(Arguments { output, cells, json, options }: &Arguments) -> Outcome {
    const EYE_HEIGHT: f32 = 41.0;
    const DIRECTIONS: u8 = 8;
    const PASSES: usize = 2;
    let (scene, [width, height]) = (options.scene()?, options.size());
    Inputs::new(scene.files()).check(output, &PICTURES)?;
    let corners = Vec::from_iter(scene.walls().flat_map(|wall| wall.ends).map(glam::Vec2::from));
    let Some(low) = corners.iter().copied().reduce(glam::Vec2::min) else {
        return Err(crate::bad_usage("a survey needs a map, so INPUT must be a WAD or a scene with rooms"));
    };
    let cell = (corners.iter().copied().fold(low, glam::Vec2::max) - low).max_element() / f32::from(*cells);
    let eye_at = |index: u32| {
        let place =
            low + (glam::uvec2(index % u32::from(*cells), index / u32::from(*cells)).as_vec2() + 0.5) * cell;
        let mut sector = scene.sector(scene.sector_at(place.into())?);
        sector.floor = scene.floor_height(place.into()).filter(|&floor| floor < sector.ceiling)?;
        Some(place.extend(
            (sector.floor + EYE_HEIGHT).min(sector.floor.midpoint(sector.ceiling).max(sector.ceiling - 4.0)),
        ))
    };
    let turn = |eye: glam::Vec3| {
        (0..DIRECTIONS).map(move |step| {
            options.with_lens(Camera::new(eye.into(), f32::from(step) * 360.0 / f32::from(DIRECTIONS)))
        })
    };
    let cameras = Vec::from_iter((0..u32::from(*cells).pow(2)).filter_map(eye_at).flat_map(turn));
    if cameras.is_empty() {
        return Err(crate::bad_usage("no place of the grid is in a room: give more --cells"));
    }

    timing::warn_if_debug();
    let (mut renderer, mut frame, bar) =
        (options.renderer(), Frame::new(width, height)?, progress::frames(PASSES * cameras.len()));
    let mut pass = || {
        Vec::from_iter(
            bar.wrap_iter(cameras.iter())
                .map(|camera| timing::time(&mut renderer, &scene, camera, &mut frame)),
        )
    };
    let times = timing::fastest(&[(); PASSES].map(|()| pass()));
    drop(bar);
    // A place costs what its slowest direction does.
    let all = Vec::from_iter(cameras.iter().copied().zip(times.iter().map(|sample| sample.0)));
    let places = all
        .chunks(DIRECTIONS.into())
        .filter_map(|turn| turn.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)));
    let places = Vec::from_iter(places);
    save::picture(&xray::cost_plan(&scene, &places, cell), output)?;
    let slowest = timing::slowest(places.iter().map(|(camera, ms)| (camera, *ms)));
    crate::print(
        &json!({ "places": places.len(), "mean_ms": rounded(mean(&all, |own| own.1), 4), "slowest": slowest }),
        *json,
    )
}
