//! The view of where in the picture a frame's time goes.
//!
//! No clock can time one pixel. So the tuned kernels draw each tile of the picture as a frame of its own, with the stage
//! timers on. Drawing in tiles repeats some work, so each stage's times are scaled to add up to its time in the whole
//! frame. Within a tile, a stage's time is shared among the fragments that it made there.

use glam::Vec2;

use super::Recording;
use super::overlay::{Legend, Viewport, heat};
use crate::frame::Canvas;
use crate::probe::Stage;
use crate::render::Renderer;
use crate::view::View;

/// A number for each stage.
type ByStage = [f32; Stage::NAMES.len()];

/// A browser's clock ticks more slowly than a tile is drawn. There a time is the mean of several runs, and elsewhere
/// it is the fastest of a few.
const IS_CLOCK_COARSE: bool = cfg!(target_family = "wasm");
const RUNS: usize = if IS_CLOCK_COARSE { 16 } else { 4 };

impl Recording<'_> {
    pub(super) fn draw_time(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let times = self.nanoseconds();
        let mean = times.iter().map(|&own| f64::from(own)).sum::<f64>() as f32 / times.len() as f32;
        // The scale is logarithmic, from a quarter of the mean to eight times it.
        let colour = |ns: f32| heat(((ns / mean).log2() + 2.0) / 5.0);
        viewport.paint(canvas, &self.frame, |pixel| self.tinted(pixel, colour(times[pixel])));
        let ticks =
            [0.25, 0.5, 1.0, 2.0, 4.0, 8.0].map(|part| (colour(mean * part), format!("{:.1}", mean * part)));
        Legend::new("time", format!("ns a pixel, {:.2} ms in all", mean * times.len() as f32 / 1e6), ticks)
    }

    /// Each pixel's share of the frame's time on one thread.
    fn nanoseconds(&self) -> Vec<f32> {
        let (View { width, height, .. }, mut renderer) = (self.view, Renderer::new());
        *renderer.switches_mut() = self.switches;
        renderer.set_threads(1);
        renderer.set_timing(true);
        let side = (width.max(height) / 16).next_multiple_of(32).max(32);
        let (across, down) = (width.div_ceil(side), height.div_ceil(side));
        let tile_of = |pixel: usize| pixel / width / side * across + pixel % width / side;
        let mut pixels = vec![0; width * height];
        let mut measure = |view: &View| {
            let runs = (0..RUNS).map(|_| {
                let stats = renderer.draw(self.scene, view, &mut pixels[..view.width * view.height], &mut []);
                let mut times = stats.stages().map(|stage| stage.1.as_nanos() as f32);
                std::array::from_fn(|_| times.next().unwrap_or(0.0))
            });
            let combine = |a: f32, b: f32| if IS_CLOCK_COARSE { a + b } else { a.min(b) };
            let times = runs.reduce(|a: ByStage, b| std::array::from_fn(|at| combine(a[at], b[at])));
            times.unwrap_or_default().map(|time| if IS_CLOCK_COARSE { time / RUNS as f32 } else { time })
        };
        let whole = measure(&self.view);
        let views = Vec::from_iter((0..across * down).map(|tile| {
            let (left, top) = (tile % across * side, tile / across * side);
            let centre = self.view.centre - Vec2::new(left as f32, top as f32);
            View { centre, width: side.min(width - left), height: side.min(height - top), ..self.view }
        }));
        let mut tiles = Vec::from_iter(views.iter().map(measure));
        for (stage, whole) in whole.into_iter().enumerate() {
            let scale = whole / tiles.iter().map(|tile| tile[stage]).sum::<f32>().max(1.0);
            tiles.iter_mut().for_each(|tile| tile[stage] *= scale);
        }

        let fragments = || {
            let all = self.log.fragments.iter();
            all.map(|own| (self.pixel_of(own), self.log.sources[own.source as usize].stage() as usize))
        };
        let mut counts = vec![ByStage::default(); tiles.len()];
        fragments().for_each(|(pixel, stage)| counts[tile_of(pixel)][stage] += 1.0);
        // A stage that made no fragments in a tile, such as resolve, is spread evenly over it.
        let even = Vec::from_iter((0..tiles.len()).map(|tile| {
            let unshared = tiles[tile].iter().zip(counts[tile]).filter(|&(_, count)| count == 0.0);
            unshared.map(|(time, _)| time).sum::<f32>() / (views[tile].width * views[tile].height) as f32
        }));
        let mut times = Vec::from_iter((0..width * height).map(|pixel| even[tile_of(pixel)]));
        fragments().for_each(|(pixel, stage)| {
            times[pixel] += tiles[tile_of(pixel)][stage] / counts[tile_of(pixel)][stage]
        });
        times
    }
}
