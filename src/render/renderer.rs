//! The renderer as a program sees it.

use super::pipeline::Pipeline;
use super::pool::WorkerPool;
use super::stats::Stats;
use super::vga;
use crate::frame::{Frame, KernelSet, SizeError};
use crate::math::tuned::SimdLevel;
use crate::probe::{Log, Overrides, Switches};
use crate::scene::Scene;
use crate::view::{Camera, CameraView};

/// Which form of the inner loops runs. Both give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernels {
    /// One pixel, triangle or ray at a time. This is the reference code, written to be read.
    Plain,
    /// SIMD instructions, with occlusion culling.
    #[default]
    Tuned,
}

/// Draws scenes. It keeps its threads and its working memory from one frame to the next.
///
/// ```
/// use finesine::{Frame, Kernels, Renderer};
///
/// let scene = finesine::load::built_in();
/// let mut frames = [Frame::new(160, 100)?, Frame::new(160, 100)?];
/// let mut renderer = Renderer::new();
/// renderer.render(&scene, &scene.start(), &mut frames[0]);
///
/// renderer.set_kernels(Kernels::Plain);
/// renderer.render(&scene, &scene.start(), &mut frames[1]);
/// assert_eq!(frames[0].pixels(), frames[1].pixels());
/// # Ok::<(), finesine::SizeError>(())
/// ```
pub struct Renderer {
    pub(super) kernels: KernelSet,
    overrides: Overrides,
    pipeline: Pipeline,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// The most threads that a renderer uses.
    pub const MAX_THREADS: usize = 256;

    /// A renderer with tuned kernels on all cores.
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut renderer = Self {
            kernels: KernelSet::Tuned(SimdLevel::best()),
            overrides: Overrides::default(),
            pipeline: Pipeline::default(),
        };
        renderer.set_threads(cores);
        renderer
    }

    /// Sets the number of threads, the caller's included, from 1 to [`Renderer::MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) {
        self.pipeline.strips.pool = WorkerPool::new(threads.clamp(1, Self::MAX_THREADS));
    }

    /// The number of threads that a large frame is drawn with.
    pub fn threads(&self) -> usize {
        self.pipeline.strips.pool.workers.len()
    }

    /// Chooses the plain or the tuned inner loops.
    pub fn set_kernels(&mut self, kernels: Kernels) {
        self.kernels = match kernels {
            Kernels::Plain => KernelSet::Plain,
            Kernels::Tuned => KernelSet::Tuned(SimdLevel::best()),
        };
    }

    /// The instructions that the tuned kernels use here, such as `avx2`; or `none` while the plain ones run.
    pub fn vector_level(&self) -> String {
        let KernelSet::Tuned(level) = self.kernels_in_use() else { return "none".into() };
        level.name()
    }

    fn kernels_in_use(&self) -> KernelSet {
        if self.overrides.switches.suit_tuned_kernels() { self.kernels } else { KernelSet::Plain }
    }

    /// The switches that turn single techniques off, or deliberate faults on.
    pub fn switches(&self) -> Switches {
        self.overrides.switches
    }

    /// Mutable access to the [switches](Self::switches).
    pub fn switches_mut(&mut self) -> &mut Switches {
        &mut self.overrides.switches
    }

    /// Turns the [stage timers](Stats::stages) on or off. They are off by default, and the renderer then never reads a
    /// clock.
    pub fn set_timing(&mut self, is_on: bool) {
        self.pipeline.is_timing = is_on;
    }

    /// Draws `scene` as `camera` sees it, filling all of `frame`.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, frame: &mut Frame) -> Stats {
        let view = self.view(scene, camera, frame.width, frame.height);
        let (pixels, z_buffer) = frame.parts();
        self.draw(scene, &view, pixels, z_buffer)
    }

    fn view(&self, scene: &Scene, camera: &Camera, width: usize, height: usize) -> CameraView {
        CameraView::new(camera, width, height, scene.tilt(), &self.overrides)
    }

    /// Draws with the plain kernels in one strip, and returns a log of every step. The frame must keep its depth.
    pub(crate) fn record(&mut self, scene: &Scene, camera: &Camera, frame: &mut Frame) -> (Log, CameraView) {
        *self.pipeline.strips.log() = Some(Box::new(Log::new(frame.width, frame.height)));
        self.render(scene, camera, frame);
        let mut log = self.pipeline.strips.log().take().unwrap_or_default();
        log.kept.clone_from(&self.pipeline.in_view.kept);
        log.finish();
        (*log, self.view(scene, camera, frame.width, frame.height))
    }

    /// Draws into your own `0x00RRGGBB` pixels, row by row from the top, as another window library may want.
    ///
    /// ```
    /// let scene = finesine::load::built_in();
    /// let mut pixels = vec![0; 320 * 200];
    /// finesine::Renderer::new().render_into(&scene, &scene.start(), &mut pixels, 320)?;
    /// # Ok::<(), finesine::SizeError>(())
    /// ```
    ///
    /// # Errors
    /// If `pixels` is not a whole number of rows, or has a size that no [`Frame`] can have.
    pub fn render_into(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pixels: &mut [u32],
        width: usize,
    ) -> Result<Stats, SizeError> {
        let view = self.view(scene, camera, width, SizeError::rows(pixels.len(), width)?);
        Ok(self.draw(scene, &view, pixels, &mut []))
    }

    /// `z_buffer` is empty unless depth is to be kept.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        pixels: &mut [u32],
        z_buffer: &mut [f32],
    ) -> Stats {
        let kernels =
            if self.pipeline.strips.log().is_some() { KernelSet::Plain } else { self.kernels_in_use() };
        let mut stats = self.pipeline.draw_frame(scene, view, kernels, &self.overrides, pixels, z_buffer);
        if scene.has_256_colours() {
            vga::reduce_to_256_colours(&mut self.pipeline, scene, view, kernels, pixels, &mut stats);
        }
        stats
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Renderer")
            .field("threads", &self.threads())
            .field("kernels", &self.kernels)
            .finish_non_exhaustive()
    }
}
