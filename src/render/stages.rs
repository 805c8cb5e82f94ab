//! The stages of a frame, in order.

use std::time::Duration;

use super::cull::InView;
use super::props::{PropFrame, PropRenderer};
use super::strips::Strips;
use crate::frame::{KernelSet, Target, resolve};
use crate::palette::FadedPalette;
use crate::portal::Rays;
use crate::probe::{Clock, Overrides, Stage};
use crate::scene::Scene;
use crate::sector::{SectorFrame, SectorRenderer, ViewAngles};
use crate::view::View;

/// The work that went into a frame.
///
/// More threads cut the frame into more strips, and each strip repeats some work. So compare the counts of frames that
/// one thread drew, as `finesine bench` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of props in the scene.
    pub props: usize,
    /// The number of props that passed frustum culling.
    pub props_kept: usize,
    /// Triangles whose vertices were transformed, counted once for each strip of the frame that did so.
    pub triangles: usize,
    /// Walls that were crossed, counted once for each run of columns. The plain kernels count every column.
    pub walls: usize,
    /// Rays that were cast into voxel models.
    pub rays: usize,
    /// Nodes of the voxel models' trees that were visited. The tuned kernels visit a node once for all its rays.
    pub nodes: usize,
    /// Solid cubes that single rays hit, and faces that the tuned kernels drew for many rays at once.
    pub leaves: usize,
    times: [Duration; Stage::NAMES.len()],
}

impl Stats {
    /// Each stage's name, and its time summed over all threads. The times are zero unless
    /// [timing](crate::Renderer::set_timing) is on.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        Stage::NAMES.into_iter().zip(self.times)
    }
}

/// All the memory that is kept from one frame to the next.
pub struct Pipeline {
    pub strips: Strips<Worker>,
    pub in_view: InView,
    pub is_timing: bool,
    view_angles: ViewAngles,
    fade: FadedPalette,
}

/// One thread's part of that memory.
#[derive(Default)]
pub struct Worker {
    sectors: SectorRenderer,
    props: PropRenderer,
}

impl Pipeline {
    pub fn new(threads: usize) -> Self {
        let (in_view, view_angles, fade) = Default::default();
        Self { strips: Strips::new(threads), in_view, is_timing: false, view_angles, fade }
    }

    /// Draws one frame into `pixels`, and its depth into `z_buffer` unless that is empty.
    pub fn draw_frame(
        &mut self,
        scene: &Scene,
        view: &View,
        kernels: KernelSet,
        overrides: &Overrides,
        pixels: &mut [u32],
        z_buffer: &mut [f32],
    ) -> Stats {
        let (colormaps, keeps_depth) = (scene.colormaps(), !z_buffer.is_empty());
        let mut clock = Clock::new(self.is_timing);
        self.strips.pool.workers.iter_mut().for_each(|thread| thread.trace.clock = clock);

        // Reject the props and the lights whose bounding spheres are outside the frustum.
        clock.switch(Some(Stage::Cull));
        self.in_view.cull(scene, view, overrides);
        clock.switch(None);

        let (in_view, background) = (&self.in_view, colormaps.background);
        let props = PropFrame { scene, colormaps, view, in_view, kernels, overrides };
        // Sprites are drawn with the map, so a scene that has only those uses an empty one.
        let map = Some(scene.map_or_empty()).filter(|map| scene.map.is_some() || !map.things.is_empty());
        let map = map.map(|map| SectorFrame {
            map,
            colormaps: &colormaps.map_textures,
            lights: &in_view.lights,
            view,
            rays: Rays::new(map, view),
            view_angles: self.view_angles.for_view(view),
            overrides,
            background,
            kernels,
        });
        let palette = self.fade.apply(&colormaps.palette, scene.fade_now());
        // Waking a thread takes about as long as drawing a small frame of walls.
        let is_worth_threads = pixels.len() >= 100_000 || !in_view.props.is_empty();

        self.strips.for_each(view, overrides, is_worth_threads, pixels, z_buffer, |worker, strip, rows| {
            // The map: find what each column shows, and draw it. That covers every pixel once.
            if let Some(map) = &map {
                strip.trace.begin(Stage::Walk);
                strip.trace.work.walls += worker.sectors.walk(map, strip);
                strip.trace.begin(Stage::Flats);
                worker.sectors.draw_flats(map, strip);
                strip.trace.begin(Stage::Walls);
                worker.sectors.draw_walls(map, strip);
                strip.trace.begin(Stage::Sky);
                worker.sectors.draw_sky(map, strip);
            }

            // Reject the props that are outside this strip or behind its walls. Only the others need a z-buffer.
            strip.trace.begin(Stage::Cull);
            let props_rect = worker.props.choose(&props, strip, |strip, bounds| {
                map.as_ref().is_some_and(|map| worker.sectors.is_occluded(map, strip, bounds))
            });
            let depth_rect = if keeps_depth { strip.rect() } else { props_rect };
            strip.trace.begin(Stage::Depth);
            let drawn = if let Some(map) = &map {
                for rect in worker.props.parts_of(&depth_rect, keeps_depth) {
                    worker.sectors.store_depth(map, strip, rect);
                }
                // Sprites and see-through walls, from far to near.
                strip.trace.begin(Stage::Masked);
                worker.sectors.draw_masked(map, strip, &depth_rect);
                strip.rect()
            } else {
                if !keeps_depth && !worker.props.need_z_buffer(&props) {
                    strip.z_buffer = &mut [];
                }
                strip.clear(&depth_rect, background)
            };

            // Meshes and voxels, from near to far, through the z-buffer.
            strip.trace.work.triangles += worker.props.draw(&props, strip);

            // Palette indices become colours.
            strip.trace.begin(Stage::Resolve);
            let is_large = view.width * view.height > 500_000;
            let target = Target { rows, palette, drawn, background, is_large };
            resolve(kernels, strip, target);
        });
        self.collect_stats(scene, clock)
    }

    fn collect_stats(&mut self, scene: &Scene, clock: Clock) -> Stats {
        let mut sum = Stats {
            props: scene.prop_slots.count(),
            props_kept: self.in_view.kept.len(),
            times: clock.times,
            ..Stats::default()
        };
        for thread in &mut self.strips.pool.workers {
            let work = std::mem::take(&mut thread.trace.work);
            (sum.triangles, sum.walls) = (sum.triangles + work.triangles, sum.walls + work.walls);
            (sum.rays, sum.nodes, sum.leaves) =
                (sum.rays + work.rays, sum.nodes + work.nodes, sum.leaves + work.leaves);
            sum.times.iter_mut().zip(thread.trace.clock.times).for_each(|(sum, time)| *sum += time);
        }
        sum
    }
}
