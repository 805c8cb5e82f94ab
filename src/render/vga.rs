//! The 256-colour mode: a last pass that dithers the finished frame to one palette, as a VGA card would need.
//!
//! The palette belongs to the scene and not to a frame, so nothing shimmers and GIFs compress well. Unless it is given, it
//! is chosen from tiny views of the scene in true colour, so nothing here knows of lights, fog or glass.

use std::sync::{Arc, Mutex, PoisonError};

use super::pipeline::Pipeline;
use super::sample_views::sample_cameras;
use super::stats::Stats;
use crate::frame::KernelSet;
use crate::light::threshold;
use crate::math::tuned::SimdLevel;
use crate::palette::{DitherGains, DitheredPalette};
use crate::probe::{Clock, Overrides, Stage, Work};
use crate::scene::Scene;
use crate::view::CameraView;

/// The dither's pattern repeats after this many rows.
const PATTERN_HEIGHT: usize = 4;
/// A thread takes this many rows at a time.
const BAND_HEIGHT: usize = 8 * PATTERN_HEIGHT;
/// Waking a thread takes about as long as dithering this many pixels.
const MIN_PIXELS_FOR_THREADS: usize = 100_000;

/// Dithers a finished frame to the scene's palette, and adds the time that this takes to `stats`.
#[inline(never)]
pub fn reduce_to_256_colours(
    pipeline: &mut Pipeline,
    scene: &Scene,
    view: &CameraView,
    kernels: KernelSet,
    pixels: &mut [u32],
    stats: &mut Stats,
) {
    let palette = scene.dithered_palette.get_or_init(|| Arc::new(choose_palette(scene)));
    // As on a VGA card, a fade changes the palette's colours and not the pattern.
    let (target, amount) = scene.fade_and_tint(view.eye);
    let shown = palette.faded(target, amount);
    let gains: [DitherGains; PATTERN_HEIGHT] = std::array::from_fn(|y| DitherGains::new(|x| threshold(x, y)));

    let is_timing = pipeline.is_timing;
    let pool = &mut pipeline.strips.pool;
    let threads = if pixels.len() >= MIN_PIXELS_FOR_THREADS { pool.workers.len() } else { 1 };
    let bands = Mutex::new(pixels.chunks_mut(BAND_HEIGHT * view.width));
    let next_band = || bands.lock().unwrap_or_else(PoisonError::into_inner).next();
    let stats = Mutex::new(stats);
    pool.run(threads, |_| {
        let mut clock = Clock::new(is_timing);
        clock.switch(Some(Stage::Resolve));
        while let Some(band) = next_band() {
            for (row, gains) in band.chunks_mut(view.width).zip(gains.iter().cycle()) {
                kernels.vectorise(
                    #[inline(always)]
                    || palette.dither_row(row, gains, &shown),
                );
            }
        }
        clock.switch(None);
        stats.lock().unwrap_or_else(PoisonError::into_inner).add(Work::default(), &clock);
    });
}

/// The palette does not depend on the renderer that first needs it, nor on that renderer's camera or switches.
#[cold]
fn choose_palette(scene: &Scene) -> DitheredPalette {
    const VIEW_WIDTH: usize = 64;
    const VIEW_HEIGHT: usize = 48;

    let usual = scene.palette();
    if usual.is_given {
        return DitheredPalette::new(usual);
    }

    // In so small a view, mipmaps would blur every texture to its mean colour.
    let mut overrides = Overrides::default();
    overrides.switches.set("mipmaps", "off").expect("there is such a switch");
    let kernels = KernelSet::Tuned(SimdLevel::best());

    let cameras = sample_cameras(scene);
    let mut pipeline = Pipeline::default();
    let mut pixels = vec![0; cameras.len() * VIEW_WIDTH * VIEW_HEIGHT];
    for (camera, view_pixels) in cameras.iter().zip(pixels.chunks_mut(VIEW_WIDTH * VIEW_HEIGHT)) {
        let view = CameraView::new(camera, VIEW_WIDTH, VIEW_HEIGHT, scene.tilt(), &overrides);
        pipeline.draw_frame(scene, &view, kernels, &overrides, view_pixels, &mut []);
    }
    DitheredPalette::for_pixels(pixels, usual)
}
