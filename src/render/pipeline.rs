//! What is done once for a whole frame: culling, cutting it into strips, and counting the work.

use super::blobs::BlobCaster;
use super::copies::Copies;
use super::cull::InView;
use super::lights::SceneLights;
use super::shared_frame::SharedFrame;
use super::stages::Worker;
use super::stats::Stats;
use super::strips::Strips;
use super::view_frame::ViewFrame;
use crate::frame::{KernelSet, ResolveTarget, resolve};
use crate::light::FogTable;
use crate::palette::FadedPalette;
use crate::portal::Rays;
use crate::probe::{Clock, Overrides, Stage, SwitchId, Work};
use crate::scene::Scene;
use crate::sector::{SectorFrame, ViewAngles};
use crate::view::CameraView;

/// Waking a thread takes about as long as drawing this many pixels of walls.
const MIN_PIXELS_FOR_THREADS: usize = 100_000;
/// A frame of more pixels than this does not stay in the cache.
const MAX_CACHED_PIXELS: usize = 500_000;

/// All the memory that is kept from one frame to the next. On one thread, a frame like the last allocates nothing.
#[derive(Default)]
pub struct Pipeline {
    pub strips: Strips<Worker>,
    pub in_view: InView,
    pub is_timing: bool,
    copies: Copies,
    lights: SceneLights,
    blob_casters: Vec<BlobCaster>,
    view_angles: ViewAngles,
    fade: FadedPalette,
    fog: Option<Box<FogTable>>,
}

impl Pipeline {
    /// Draws one frame into `pixels`, and its depth into `z_buffer` unless that is empty.
    pub fn draw_frame(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        kernels: KernelSet,
        overrides: &Overrides,
        pixels: &mut [u32],
        z_buffer: &mut [f32],
    ) -> Stats {
        let colormaps = scene.colormaps();
        let settings = scene.settings.with_switches(overrides.switches);
        let fog = match scene.fog() {
            Some(fog) if fog.distance > 0.0 && !overrides.is_flipped(SwitchId::Fog) => {
                Some(FogTable::cached(&mut self.fog, fog, &colormaps.palette))
            }
            _ => None,
        };
        let mut clock = Clock::new(self.is_timing);
        for thread in &mut self.strips.pool.workers {
            thread.trace.clock = clock;
        }

        // Find what all views share, and then what passes this view's frustum.
        clock.switch(Some(Stage::Cull));
        self.copies.find(scene);
        self.lights.find(scene, overrides);
        self.blob_casters.clear();
        if settings.has_blob_shadows {
            BlobCaster::find(scene, &mut self.blob_casters);
        }
        let shared = &SharedFrame {
            scene,
            colormaps,
            copies: &self.copies,
            lights: &self.lights,
            blob_casters: &self.blob_casters,
            fog,
            settings,
            overrides,
            kernels,
            keeps_depth: !z_buffer.is_empty(),
        };
        self.in_view.cull(shared, view, 0..view.width, None);
        clock.switch(None);

        let in_view = &self.in_view;
        let map = sector_frame(shared, view, in_view, &mut self.view_angles);
        let frame = ViewFrame { shared, view, in_view, map, nesting: 0 };
        let palette = self.fade.apply(&colormaps.palette, scene.screen_blend(view.eye));
        let background = colormaps.background;
        let is_large = pixels.len() > MAX_CACHED_PIXELS;
        let is_worth_threads = pixels.len() >= MIN_PIXELS_FOR_THREADS || !in_view.props.is_empty();

        // Each strip is drawn as palette indices, and turned into colours while it is still in the cache.
        self.strips.for_each(view, overrides, is_worth_threads, pixels, z_buffer, |worker, strip, rows| {
            let drawn = worker.draw_view(&frame, strip, &strip.rect());
            strip.trace.begin(Stage::Resolve);
            strip.log_indices(&drawn, background);
            resolve(kernels, strip, ResolveTarget { rows, palette, drawn, background, is_large });
        });
        self.collect_stats(scene, &clock)
    }

    fn collect_stats(&mut self, scene: &Scene, clock: &Clock) -> Stats {
        let mut stats = Stats::default();
        stats.props = scene.prop_slots.count();
        stats.props_kept = self.in_view.kept.len();
        stats.add(Work::default(), clock);
        for thread in &mut self.strips.pool.workers {
            stats.add(std::mem::take(&mut thread.trace.work), &thread.trace.clock);
        }
        stats
    }
}

/// What the sector renderer needs for the frame's own view. `None` if it has nothing to draw.
fn sector_frame<'a>(
    shared: &SharedFrame<'a>,
    view: &'a CameraView,
    in_view: &'a InView,
    view_angles: &'a mut ViewAngles,
) -> Option<SectorFrame<'a>> {
    let SharedFrame { scene, colormaps, settings, overrides, kernels, .. } = *shared;
    let map = &scene.map;
    if !scene.has_sectors() && map.things.is_empty() {
        return None;
    }
    Some(SectorFrame {
        map,
        colormaps: &colormaps.map_textures,
        palette: &colormaps.palette,
        lights: in_view.lights.all(),
        view,
        rays: Rays::new(map, view),
        zone: map.zone_at(view.eye),
        windows: &[],
        view_angles: view_angles.for_view(view),
        settings,
        overrides,
        background: colormaps.background,
        kernels,
    })
}
