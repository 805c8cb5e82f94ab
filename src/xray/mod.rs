//! Debug views, frame stepping and pixel history: tools that show how a frame was drawn.
//!
//! A [`Recording`] is a frame capture. The plain kernels draw the frame once, and log every wall that a column's ray
//! crosses and every fragment that they produce. The tools only read that log, so they show what the real renderer did.
//!
//! ```
//! use finesine::xray::{Recording, View};
//!
//! let scene = finesine::load::built_in();
//! let recording = Recording::new(&mut finesine::Renderer::new(), &scene, &scene.start(), 320, 200)?;
//! println!("{}", recording.explain(160, 190).expect("that pixel is in the frame"));
//!
//! let mut frame = recording.frame().clone();
//! recording.draw(View::Overdraw, &mut frame.canvas());
//! # Ok::<(), finesine::SizeError>(())
//! ```
//!
//! [`Switches`] choose between each old trick and its alternatives.
//! [`covers`], [`is_outside`] and [`ray_aabb`] are three tests of the plain kernels, to try on numbers of your own.

mod bounds;
mod charts;
pub(crate) mod overlay;
mod plan;
mod steps;
mod story;
mod time;
mod views;

pub use charts::{cost_plan, stage_chart};
pub use steps::Grain;
pub use story::{Opening, Story, Surface};
pub use views::View;

use crate::frame::{Frame, SizeError};
pub use crate::mesh::covers;
use crate::probe::log::{Log, LoggedFragment, Source};
pub use crate::probe::{Switch, SwitchError, Switches};
use crate::render::{Renderer, Stats};
use crate::scene::Scene;
use crate::view;
use crate::view::Camera;
pub use crate::view::is_outside;
pub use crate::voxel::ray_aabb;

/// A frame capture: one rendered frame, and the log of how it was drawn.
#[doc(alias = "frame capture", alias = "FrameCapture")]
pub struct Recording<'a> {
    scene: &'a Scene,
    frame: Frame,
    view: view::View,
    switches: Switches,
    log: Log,
    /// For each pixel, the index of the wall crossing that removed it from its column's clip window.
    closed_by: Vec<Option<u32>>,
    /// For each sector, its position in the order of the portal traversal, from 0. `None` if it was not visited.
    visit_order: Vec<Option<u32>>,
    /// The octree level that [`View::Nodes`] shows, where 0 is the root. The default is 3.
    pub level: u32,
    /// The magnification of [`View::Plan`]. At 1, everything that the frame's rays reached just fits.
    pub zoom: f32,
}

impl<'a> Recording<'a> {
    /// The most pixels that a recording can have, which is 3840x2160. It needs about 80 bytes per pixel.
    pub const MAX_PIXELS: usize = 3840 * 2160;

    /// Draws a frame with the renderer's switches, using the plain kernels on one thread.
    ///
    /// # Errors
    /// If no [`Frame`] can have that size, or it is over [`Recording::MAX_PIXELS`].
    pub fn new(
        renderer: &mut Renderer,
        scene: &'a Scene,
        camera: &Camera,
        width: usize,
        height: usize,
    ) -> Result<Self, SizeError> {
        if width.saturating_mul(height) > Self::MAX_PIXELS {
            return Err(SizeError(format!(
                "{width}x{height} is too large to X-ray: the limit is the pixel count of 3840x2160"
            )));
        }
        let mut frame = Frame::new(width, height)?.with_depth();
        let (log, view) = renderer.record(scene, camera, &mut frame);
        let (mut closed_by, mut windows) = (vec![None; width * height], vec![0..height as u16; width]);
        let (mut visit_order, mut visited) = (vec![None; scene.sectors().unwrap_or(0)], 0..);
        for (number, crossing) in (0..).zip(&log.crossings) {
            visit_order[crossing.front] = visit_order[crossing.front].or_else(|| visited.next());
            for (x, (after, _)) in (crossing.first_column..).zip(&crossing.openings) {
                let before = std::mem::replace(&mut windows[x], after.clone());
                for y in (before.start..after.start).chain(after.end..before.end) {
                    closed_by[usize::from(y) * width + x] = Some(number);
                }
            }
        }
        Ok(Self {
            scene,
            frame,
            view,
            switches: renderer.switches(),
            log,
            closed_by,
            visit_order,
            level: 3,
            zoom: 1.0,
        })
    }

    /// The normally rendered frame, with its depth buffer.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The methods below take a pixel as its row-major index, which is less than this.
    fn pixel_count(&self) -> usize {
        self.log.pixels.len()
    }

    fn pixel_of(&self, fragment: &LoggedFragment) -> usize {
        usize::from(fragment.y) * self.frame.width() + usize::from(fragment.x)
    }

    /// The `0x00RRGGBB` colour of a palette index.
    fn colour(&self, index: u8) -> u32 {
        self.scene.colormaps().palette.pixels[usize::from(index)]
    }

    /// The fragment that is visible at a pixel.
    fn winner(&self, pixel: usize) -> Option<&LoggedFragment> {
        self.log.pixels[pixel].winner.map(|number| &self.log.fragments[number as usize])
    }

    /// What drew the visible fragment.
    fn source_of(&self, pixel: usize) -> Option<Source> {
        self.winner(pixel).map(|winner| self.log.sources[winner.source as usize])
    }

    /// Distance along the view axis, in world units. `None` for sky and background.
    fn depth_of(&self, pixel: usize) -> Option<f32> {
        Some(self.winner(pixel)?.sample.inv_depth.recip()).filter(|depth| depth.is_finite())
    }

    /// The sector whose wall, floor or ceiling the portal traversal assigned to a pixel.
    fn sector_of(&self, pixel: usize) -> Option<usize> {
        self.closed_by[pixel].map(|crossing| self.log.crossings[crossing as usize].front)
    }
}

impl std::fmt::Debug for Recording<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Recording({:?}, {} fragments)", self.frame, self.log.fragments.len())
    }
}

/// Draws the left half of `frame` with the default switches, and the right half with the renderer's
/// own. Each half is labelled.
pub fn split(renderer: &mut Renderer, scene: &Scene, camera: &Camera, frame: &mut Frame) -> Stats {
    let switches = std::mem::take(renderer.switches_mut());
    renderer.render(scene, camera, frame);
    let (usual, width) = (frame.pixels().to_vec(), frame.width());
    *renderer.switches_mut() = switches;
    let stats = renderer.render(scene, camera, frame);
    for (row, usual) in frame.parts().0.chunks_mut(width).zip(usual.chunks(width)) {
        row[..width / 2].copy_from_slice(&usual[..width / 2]);
    }
    let mut canvas = frame.canvas();
    let ([width, height], scale) = (canvas.size(), overlay::text_scale(&canvas));
    canvas.fill([width / 2, 0], [(scale + 1) / 2, height], overlay::WHITE);
    let changes = switches.to_string().replace(' ', "\n");
    let right = if changes.is_empty() { "the same" } else { &changes };
    overlay::label(&mut canvas, "as usual", [width / 2 - 70 * scale, height / 8], scale);
    overlay::label(&mut canvas, right, [width / 2 + 6 * scale, height / 8], scale);
    stats
}
