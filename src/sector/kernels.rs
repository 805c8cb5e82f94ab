//! Runs each stage of the sector renderer in its plain form or in its tuned one.

use std::ops::Range;

use super::features::cross_section::cut_cross_sections;
use super::features::lights;
use super::features::slope::spans::draw_slopes;
use super::features::subview::Subviews;
use super::frame::SectorFrame;
use super::pieces::Pieces;
use super::plain;
use super::tuned::{self, FlatDrawer, RunWalker, WallDrawer};
use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::math::tuned::dispatch;

/// The tuned kernels' working memory. It is kept from frame to frame, so that they allocate nothing.
#[derive(Default)]
pub struct SectorKernels {
    walker: RunWalker,
    flats: FlatDrawer,
    walls: WallDrawer,
    /// The memory for the windows that a subview's walk starts with.
    windows: Vec<Range<u16>>,
}

impl SectorKernels {
    /// Finds what the strip shows.
    pub fn walk(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
        pieces.clear(strip.columns.clone());
        let windows = cut_cross_sections(frame, strip.columns.clone(), pieces, &mut self.windows);
        let frame = &SectorFrame { windows, ..*frame };
        match frame.kernels {
            KernelSet::Plain => plain::walk(frame, pieces, strip),
            KernelSet::Tuned(level) => dispatch!(level, simd => self.walker.walk(simd, frame, pieces, strip)),
        }
        pieces.finish();
        strip.trace.work.walls += pieces.drawsegs.len();
    }

    /// This must come before the walls, because the tuned form overwrites pixels beside the flats.
    pub fn draw_flats(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => {
                plain::draw_flats(frame, pieces, strip);
                draw_slopes(frame, pieces, strip);
            }
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.flats.draw_flats(simd, frame, pieces, strip))
            }
        }
    }

    /// The tuned form leaves out the columns that one of the `subviews` will cover.
    pub fn draw_walls(
        &mut self,
        frame: &SectorFrame,
        pieces: &Pieces,
        subviews: &Subviews,
        strip: &mut Strip,
    ) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_walls(frame, pieces, strip),
            KernelSet::Tuned(level) => {
                self.walls.begin(subviews, strip);
                dispatch!(level, simd => self.walls.draw_walls(simd, frame, pieces, strip));
            }
        }
    }

    /// Draws the sky, and the background wherever nothing covers a pixel.
    pub fn draw_sky(&mut self, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_sky(frame, pieces, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.walls.draw_sky(simd, frame, pieces, strip))
            }
        }
        for gap in &pieces.gaps {
            for (x, rows) in pieces.columns(gap) {
                strip.pixels(x)[rows].fill(frame.background);
            }
        }
    }

    /// Adds point lights and tints. The tuned form also draws the walls that have those, which it has left until now.
    pub fn draw_lights(&mut self, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => lights::plain::draw_lights(frame, pieces, strip),
            KernelSet::Tuned(level) => {
                if self.flats.has_unfinished_flats {
                    dispatch!(level, simd => self.flats.draw_lights(simd, frame, pieces, strip));
                }
                if !self.walls.lit_pieces.is_empty() {
                    dispatch!(level, simd => self.walls.draw_lit_walls(simd, frame, pieces, strip));
                }
            }
        }
    }
}

/// Fills in the z-buffer within `rect`. The plain kernels have done that as they drew, except in the gaps.
pub fn store_depth(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip, rect: &Rect) {
    match frame.kernels {
        KernelSet::Plain => {
            for gap in &pieces.gaps {
                for (x, rows) in pieces.columns(gap) {
                    let (_, z_buffer) = strip.column(x);
                    z_buffer[rows].fill(0.0);
                }
            }
        }
        KernelSet::Tuned(_) if rect.is_empty() => {}
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::store_depth(simd, frame, pieces, strip, rect))
        }
    }
}
