//! What is done once for a whole frame: culling, cutting it into strips, and counting the work.

use std::time::Duration;

use super::cull::{Copies, InView};
use super::props::PropFrame;
use super::stages::{ViewFrame, Worker};
use super::strips::Strips;
use crate::frame::{KernelSet, Target, resolve};
use crate::light::FogTable;
use crate::palette::FadedPalette;
use crate::portal::Rays;
use crate::probe::{Clock, Overrides, Stage, SwitchId};
use crate::scene::Scene;
use crate::sector::{SectorFrame, ViewAngles};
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
    copies: Copies,
    view_angles: ViewAngles,
    fade: FadedPalette,
    fog: Option<Box<FogTable>>,
}

impl Pipeline {
    pub fn new(threads: usize) -> Self {
        let (in_view, copies, view_angles, fade, fog) = Default::default();
        Self { strips: Strips::new(threads), in_view, is_timing: false, copies, view_angles, fade, fog }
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
        self.copies.find(scene);
        self.in_view.cull(scene, &self.copies, view, overrides, 0..view.width, None);
        clock.switch(None);

        let (in_view, background) = (&self.in_view, colormaps.background);
        let props = PropFrame { scene, colormaps, view, in_view, copies: &self.copies, kernels, overrides };
        // Sprites are drawn with the map, so a scene that has only those uses an empty one.
        let map = Some(scene.map_or_empty()).filter(|map| scene.map.is_some() || !map.things.is_empty());
        let map = map.map(|map| SectorFrame {
            map,
            colormaps: &colormaps.map_textures,
            palette: &colormaps.palette,
            lights: in_view.lights(),
            view,
            rays: Rays::new(map, view),
            zone: map.zone_at(view.eye),
            windows: &[],
            view_angles: self.view_angles.for_view(view),
            overrides,
            background,
            kernels,
        });
        let fog = scene.fog().filter(|fog| fog.distance > 0.0 && !overrides.is_flipped(SwitchId::Fog));
        let fog = fog.map(|fog| FogTable::cached(&mut self.fog, fog, &colormaps.palette));
        let frame = ViewFrame { props, map, fog, keeps_depth, nesting: 0 };
        let palette = self.fade.apply(&colormaps.palette, scene.screen_blend(view.eye));
        // Waking a thread takes about as long as drawing a small frame of walls.
        let is_worth_threads = pixels.len() >= 100_000 || !in_view.props.is_empty();

        self.strips.for_each(view, overrides, is_worth_threads, pixels, z_buffer, |worker, strip, rows| {
            let drawn = worker.draw_view(&frame, strip, &strip.rect());
            // Palette indices become colours.
            strip.trace.begin(Stage::Resolve);
            strip.log_indices(&drawn, background);
            let is_large = view.width * view.height > 500_000;
            resolve(kernels, strip, Target { rows, palette, drawn, background, is_large });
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
