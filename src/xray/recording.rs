//! A frame capture, and the questions about one pixel that every tool asks of it.
//!
//! Throughout the X-ray, a `pixel` is an index into the frame, row by row.

use std::fmt;

use super::overlay;
use crate::frame::{Frame, SizeError};
use crate::light::DARKEST;
use crate::palette::{TRANSPARENCY_SHIFT, pack, unpack};
use crate::probe::log::{Log, LoggedFragment, Source};
use crate::probe::{Stage, Switches};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::view::{Camera, CameraView};

/// A frame capture: one rendered frame, and the log of how it was drawn.
#[doc(alias = "frame capture", alias = "FrameCapture")]
pub struct Recording<'a> {
    pub(super) scene: &'a Scene,
    pub(super) frame: Frame,
    pub(super) view: CameraView,
    pub(super) switches: Switches,
    pub(super) log: Log,
    /// For each pixel, the index of the wall crossing that removed it from its column's clip window.
    pub(super) closed_by: Vec<Option<u32>>,
    /// For each sector, its position in the order of the portal traversal, from 0. `None` if it was not visited.
    pub(super) visit_order: Vec<Option<u32>>,
    /// The octree level that [`View::Nodes`](super::View::Nodes) shows, where 0 is the root. The default is 3.
    pub level: u32,
    /// The magnification of [`View::Plan`](super::View::Plan). At 1, everything that the frame's rays reached just fits.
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

        let closed_by = find_closing_crossings(&log, width, height);
        let visit_order = find_visit_order(&log, scene.sectors().unwrap_or(0));
        let switches = renderer.switches();
        Ok(Self { scene, frame, view, switches, log, closed_by, visit_order, level: 3, zoom: 1.0 })
    }

    /// The normally rendered frame, with its depth buffer.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(super) fn pixel_count(&self) -> usize {
        self.log.pixels.len()
    }

    pub(super) fn pixel_of(&self, fragment: &LoggedFragment) -> usize {
        usize::from(fragment.y) * self.frame.width() + usize::from(fragment.x)
    }

    /// The `0x00RRGGBB` colour of a fragment.
    pub(super) fn colour(&self, fragment: &LoggedFragment) -> u32 {
        match fragment.true_colour {
            Some(colour) => pack(unpack(colour.pixel)),
            None => self.scene.colormaps().palette.table.pixels[usize::from(fragment.sample.index)],
        }
    }

    /// A false colour for a pixel, with the brightness that the pixel has in the frame.
    pub(super) fn tinted(&self, pixel: usize, colour: u32) -> u32 {
        overlay::tinted(self.frame.pixels()[pixel], colour)
    }

    /// What made a fragment.
    pub(super) fn source_of(&self, fragment: &LoggedFragment) -> Source {
        self.log.sources[fragment.source as usize]
    }

    /// The fragment that is visible at a pixel.
    pub(super) fn winner_at(&self, pixel: usize) -> Option<&LoggedFragment> {
        let number = self.log.pixels[pixel].winner?;
        Some(&self.log.fragments[number as usize])
    }

    /// What made the fragment that is visible at a pixel.
    pub(super) fn source_at(&self, pixel: usize) -> Option<Source> {
        Some(self.source_of(self.winner_at(pixel)?))
    }

    /// A pixel's distance along the view axis, in world units. `None` for sky and background.
    pub(super) fn depth_at(&self, pixel: usize) -> Option<f32> {
        let depth = self.winner_at(pixel)?.sample.inv_depth.recip();
        if depth.is_finite() { Some(depth) } else { None }
    }

    /// The depths of all the pixels that have one.
    pub(super) fn depths(&self) -> impl Iterator<Item = f32> {
        (0..self.pixel_count()).filter_map(|pixel| self.depth_at(pixel))
    }

    /// The sector whose wall, floor or ceiling the portal traversal assigned to a pixel.
    pub(super) fn sector_at(&self, pixel: usize) -> Option<usize> {
        let crossing = self.closed_by[pixel]?;
        Some(self.log.crossings[crossing as usize].front)
    }
}

impl fmt::Debug for Recording<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Recording({:?}, {} fragments)", self.frame, self.log.fragments.len())
    }
}

/// Replays the narrowing of each column's clip window, to find the crossing that closed each pixel.
fn find_closing_crossings(log: &Log, width: usize, height: usize) -> Vec<Option<u32>> {
    let mut closed_by = vec![None; width * height];
    let mut windows = vec![0..height as u16; width];
    for (number, crossing) in log.crossings.iter().enumerate() {
        for (x, (still_open, _)) in (crossing.first_column..).zip(&crossing.openings) {
            let rows_above = windows[x].start..still_open.start;
            let rows_below = still_open.end..windows[x].end;
            for y in rows_above.chain(rows_below) {
                closed_by[usize::from(y) * width + x] = Some(number as u32);
            }
            windows[x] = still_open.clone();
        }
    }
    closed_by
}

/// Numbers the sectors in the order in which the portal traversal first came to them.
fn find_visit_order(log: &Log, sector_count: usize) -> Vec<Option<u32>> {
    let mut visit_order = vec![None; sector_count];
    let mut visited_count = 0;
    for crossing in &log.crossings {
        if visit_order[crossing.front].is_none() {
            visit_order[crossing.front] = Some(visited_count);
            visited_count += 1;
        }
    }
    visit_order
}

impl Source {
    /// The stage that draws this source.
    pub(super) fn stage(self) -> Stage {
        match self {
            Self::Wall { .. } => Stage::Walls,
            Self::Flat { .. } => Stage::Flats,
            Self::Slab { .. } => Stage::Slabs,
            Self::Sky => Stage::Sky,
            Self::Sprite { .. } | Self::MaskedWall { .. } | Self::Decal { .. } | Self::Particle => {
                Stage::Masked
            }
            Self::Triangle { .. } => Stage::Meshes,
            Self::Voxels { .. } => Stage::Voxels,
        }
    }

    /// The index of the prop that this source is part of, if any.
    pub(super) fn prop(self) -> Option<usize> {
        match self {
            Self::Triangle { prop, .. } | Self::Voxels { prop } => Some(prop),
            _ => None,
        }
    }
}

impl LoggedFragment {
    /// The shade that stands for all the fragment's light. In true colour, that of the brightest channel.
    pub(super) fn overall_shade(&self) -> f32 {
        let Some(colour) = self.true_colour else { return self.sample.shade.into() };
        let brightest = colour.light.into_iter().fold(colour.glow, u8::max);
        DARKEST * (1.0 - f32::from(brightest) / 255.0)
    }

    /// The fragment's share of its pixel's colour, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        let transparency = self.true_colour.map_or(0, |colour| colour.pixel >> TRANSPARENCY_SHIFT);
        self.opacity.unwrap_or(1.0) * (1.0 - transparency as f32 / 255.0)
    }
}
