//! What is done once for a whole frame: culling, cutting it into strips, and counting the work.

use super::blobs::BlobCaster;
use super::copies::Copies;
use super::cull::InView;
use super::fade::ScreenFade;
use super::lights::list_lights;
use super::shared_frame::SharedFrame;
use super::stages::Worker;
use super::stats::Stats;
use super::strips::{StripPlan, Strips};
use super::view_frame::ViewFrame;
use super::viewmodels::ViewmodelLayer;
use crate::frame::{Background, KernelSet, ResolveTarget, expand, resolve};
use crate::light::DepthFog;
use crate::portal::{FrameLights, Rays};
use crate::probe::{Clock, Overrides, Stage, Work};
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
    lights: FrameLights,
    blob_casters: Vec<BlobCaster>,
    view_angles: ViewAngles,
    viewmodels: ViewmodelLayer,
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
        let mut clock = Clock::new(self.is_timing);
        for thread in &mut self.strips.pool.workers {
            thread.trace.clock = clock;
        }

        // Find what all views share, and then what passes this view's frustum.
        clock.switch(Some(Stage::Cull));
        self.copies.find(scene);
        list_lights(scene, overrides, &mut self.lights);
        self.blob_casters.clear();
        if settings.has_blob_shadows {
            BlobCaster::find(scene, &mut self.blob_casters);
        }
        let shared = &SharedFrame {
            scene,
            colormaps,
            copies: &self.copies,
            lights: &self.lights,
            sun: scene.sun,
            blob_casters: &self.blob_casters,
            is_true_colour: scene.is_true_colour(),
            background: background_of(scene, overrides),
            settings,
            overrides,
            kernels,
            keeps_depth: !z_buffer.is_empty(),
        };
        self.in_view.cull(shared, view, 0..view.width, None);
        if scene.has_viewmodels() {
            self.viewmodels.prepare(shared, view);
        }
        clock.switch(None);

        let in_view = &self.in_view;
        let map = sector_frame(shared, view, &mut self.view_angles);
        let frame = ViewFrame { shared, view, in_view, map, nesting: 0 };
        let palette = &colormaps.palette;
        let fade = ScreenFade::new(scene.screen_blend(view.eye));
        let background = fade.applied_to(shared.background.pixel);
        let is_large = pixels.len() > MAX_CACHED_PIXELS;
        let is_worth_threads = pixels.len() >= MIN_PIXELS_FOR_THREADS || !in_view.props.is_empty();

        // Each strip is turned into rows while it is still in the cache.
        let fragment_bytes =
            self.strips.pool.workers.iter_mut().map(|thread| thread.worker.take_fragment_bytes()).sum();
        let plan = StripPlan { is_worth_threads, is_true_colour: shared.is_true_colour, fragment_bytes };
        self.strips.for_each(view, overrides, plan, pixels, z_buffer, |worker, strip, rows| {
            let drawn = worker.draw_view(&frame, strip, &strip.rect());
            if scene.has_viewmodels() {
                worker.viewmodels.get_or_insert_default().draw_viewmodels(&frame, &self.viewmodels, strip);
            }
            strip.trace.begin(Stage::Resolve);
            if fade.is_on() {
                expand(kernels, strip, &drawn, palette);
                fade.draw(kernels, &drawn, strip);
            }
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

/// The background is as far off as the sky, and as foggy.
fn background_of(scene: &Scene, overrides: &Overrides) -> Background {
    let colormaps = scene.colormaps();
    let index = colormaps.background;
    let fog = DepthFog::new(scene.fog(), overrides);
    let pixel = fog.applied_to(colormaps.palette.table.pixels[usize::from(index)], fog.inv_sky_depth);
    Background { index, pixel }
}

/// What the sector renderer needs for the frame's own view. `None` if it has nothing to draw.
fn sector_frame<'a>(
    shared: &SharedFrame<'a>,
    view: &'a CameraView,
    view_angles: &'a mut ViewAngles,
) -> Option<SectorFrame<'a>> {
    let SharedFrame { scene, colormaps, settings, overrides, kernels, .. } = *shared;
    let map = &scene.map;
    let has_only_props = !scene.has_sectors() && map.things.is_empty() && scene.bursts.list.is_empty();
    if has_only_props && !scene.has_viewmodels() {
        return None;
    }
    Some(SectorFrame {
        map,
        colormaps: &colormaps.map_textures,
        uniform_colormaps: &colormaps.uniform,
        palette: &colormaps.palette,
        is_true_colour: shared.is_true_colour,
        lights: shared.lights,
        strip_lights: &[],
        decals: &[],
        scene_fog: scene.fog(),
        view,
        rays: Rays::new(map, view),
        zone: map.zone_at(view.eye),
        windows: &[],
        near_limits: &[],
        sky_rooms: &[],
        view_angles: view_angles.for_view(view),
        settings,
        overrides,
        background: shared.background,
        kernels,
    })
}
