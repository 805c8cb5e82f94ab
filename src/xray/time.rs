//! The view of where in the picture a frame's time goes.
//!
//! No clock can time one pixel. So the tuned kernels draw each tile of the picture as a frame of its own, with the stage
//! timers on. Drawing in tiles repeats some work, so each stage's times are scaled to add up to its time in the whole
//! frame. Within a tile, a stage's time is shared among the fragments that it made there.

use glam::Vec2;

use super::overlay::{Legend, Viewport, heat};
use super::recording::Recording;
use crate::frame::Canvas;
use crate::probe::Stage;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::view::CameraView;

const STAGE_COUNT: usize = Stage::NAMES.len();

/// A number for each stage.
type ByStage = [f32; STAGE_COUNT];

/// A browser's clock ticks more slowly than a tile is drawn. There a time is the mean of several runs, and elsewhere
/// it is the fastest of a few.
const IS_CLOCK_COARSE: bool = cfg!(target_family = "wasm");
const RUNS: usize = if IS_CLOCK_COARSE { 16 } else { 4 };

/// A view cut into square tiles, which are numbered row by row.
struct TileGrid {
    view: CameraView,
    /// The side of a tile, in pixels.
    side: usize,
    /// The number of tiles in a row.
    columns: usize,
}

impl TileGrid {
    fn new(view: CameraView) -> Self {
        /// The picture's longer side has about this many tiles.
        const TILES_ALONG: usize = 16;
        /// The side of a tile is a multiple of this.
        const SIDE_STEP: usize = 32;
        let side = (view.width.max(view.height) / TILES_ALONG).next_multiple_of(SIDE_STEP).max(SIDE_STEP);
        Self { view, side, columns: view.width.div_ceil(side) }
    }

    fn tile_count(&self) -> usize {
        self.columns * self.view.height.div_ceil(self.side)
    }

    /// The number of the tile that holds a pixel.
    fn tile_at(&self, pixel: usize) -> usize {
        let x = pixel % self.view.width;
        let y = pixel / self.view.width;
        y / self.side * self.columns + x / self.side
    }

    /// The view that shows only one tile.
    fn view_of(&self, tile: usize) -> CameraView {
        let left = tile % self.columns * self.side;
        let top = tile / self.columns * self.side;
        CameraView {
            centre: self.view.centre - Vec2::new(left as f32, top as f32),
            width: self.side.min(self.view.width - left),
            height: self.side.min(self.view.height - top),
            ..self.view
        }
    }
}

/// What one tile cost.
struct TileCost {
    pixel_count: usize,
    nanoseconds: ByStage,
    fragment_counts: ByStage,
}

impl TileCost {
    /// Each pixel's share of the stages that made no fragments here, such as resolve.
    fn even_share(&self) -> f32 {
        let mut unshared = 0.0;
        for stage in 0..STAGE_COUNT {
            if self.fragment_counts[stage] == 0.0 {
                unshared += self.nanoseconds[stage];
            }
        }
        unshared / self.pixel_count as f32
    }
}

impl Recording<'_> {
    pub(super) fn draw_time(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let times = self.nanoseconds_by_pixel();
        let total: f64 = times.iter().copied().map(f64::from).sum();
        let mean = total as f32 / times.len() as f32;

        // The scale is logarithmic, from two doublings below the mean to three above it.
        let colour_of = |nanoseconds: f32| heat(((nanoseconds / mean).log2() + 2.0) / 5.0);
        viewport.paint(canvas, &self.frame, |pixel| self.tinted(pixel, colour_of(times[pixel])));

        let total_ms = total / 1e6;
        let mut legend = Legend::new("time", &format!("ns a pixel, {total_ms:.2} ms in all"));
        for factor in [0.25, 0.5, 1.0, 2.0, 4.0, 8.0] {
            let nanoseconds = mean * factor;
            legend.add_swatch(colour_of(nanoseconds), format!("{nanoseconds:.1}"));
        }
        legend
    }

    /// Each pixel's share of the frame's time on one thread.
    fn nanoseconds_by_pixel(&self) -> Vec<f32> {
        let grid = TileGrid::new(self.view);
        let mut tiles = self.time_tiles(&grid);
        for fragment in &self.log.fragments {
            let tile = &mut tiles[grid.tile_at(self.pixel_of(fragment))];
            let stage = self.source_of(fragment).stage() as usize;
            tile.fragment_counts[stage] += 1.0;
        }

        let even_shares: Vec<f32> = tiles.iter().map(TileCost::even_share).collect();
        let mut times: Vec<f32> =
            (0..self.pixel_count()).map(|pixel| even_shares[grid.tile_at(pixel)]).collect();
        for fragment in &self.log.fragments {
            let pixel = self.pixel_of(fragment);
            let tile = &tiles[grid.tile_at(pixel)];
            let stage = self.source_of(fragment).stage() as usize;
            times[pixel] += tile.nanoseconds[stage] / tile.fragment_counts[stage];
        }
        times
    }

    /// Times each tile, and scales the times to add up to those of the whole frame. No fragments are counted yet.
    fn time_tiles(&self, grid: &TileGrid) -> Vec<TileCost> {
        let mut renderer = Renderer::new();
        *renderer.switches_mut() = self.switches;
        renderer.set_threads(1);
        renderer.set_timing(true);
        let mut pixels = vec![0; self.pixel_count()];

        let whole_frame = time_stages(&mut renderer, self.scene, &self.view, &mut pixels);
        let mut tiles = Vec::new();
        for tile in 0..grid.tile_count() {
            let view = grid.view_of(tile);
            let pixel_count = view.width * view.height;
            let nanoseconds = time_stages(&mut renderer, self.scene, &view, &mut pixels[..pixel_count]);
            tiles.push(TileCost { pixel_count, nanoseconds, fragment_counts: [0.0; STAGE_COUNT] });
        }

        for (stage, in_whole_frame) in whole_frame.into_iter().enumerate() {
            let in_all_tiles: f32 = tiles.iter().map(|tile| tile.nanoseconds[stage]).sum();
            let scale = in_whole_frame / in_all_tiles.max(1.0);
            for tile in &mut tiles {
                tile.nanoseconds[stage] *= scale;
            }
        }
        tiles
    }
}

/// Draws a view several times, and returns the nanoseconds that each stage takes.
fn time_stages(renderer: &mut Renderer, scene: &Scene, view: &CameraView, pixels: &mut [u32]) -> ByStage {
    let mut totals = [0.0; STAGE_COUNT];
    let mut fastest = [f32::MAX; STAGE_COUNT];
    for _ in 0..RUNS {
        let stats = renderer.draw(scene, view, pixels, &mut []);
        let mut times = stats.stages().map(|(_, time)| time.as_nanos() as f32);
        for stage in 0..STAGE_COUNT {
            let time = times.next().unwrap_or(0.0);
            totals[stage] += time;
            fastest[stage] = fastest[stage].min(time);
        }
    }
    if IS_CLOCK_COARSE { totals.map(|total| total / RUNS as f32) } else { fastest }
}
